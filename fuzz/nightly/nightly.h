// One shard of one night: replays the corpus and earlier findings, checks real code, fuzzes, and
// appends it all to a journal under OUT/results. A night that was cut short resumes.
#pragma once

#include "fuzz/campaign/guided.h"
#include "verify/driver/check.h"

typedef struct {
    SubjectSettings
        subject; // each of its passes is run by itself; NULL for all that are registered
    CheckSettings check;
    // The model for each pass's campaign. Its `seconds` are for the whole night; its subject and
    // callbacks are ignored.
    CampaignOptions campaign;
    bool has_seed;
    const char *night;  // NULL for the date
    const char *corpus; // NULL where none was found
    PathList real;
    const char *known; // NULL for OUT/known.txt, where that exists
    GuidedOptions guided[2];
    uint32_t guided_count;

    // Optional: says what is going on, a few times a second.
    void (*on_progress)(void *context, const char *stage, const char *pass, double elapsed);
    void *context;
} NightlyOptions;

// Returns false with the cause in `error`. `signal` gets the one that cut the night short, or 0.
bool nightly_run(const NightlyOptions *options, int *signal, Buffer *error);
