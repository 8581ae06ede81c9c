// Campaigns under libFuzzer or AFL++: runs one of the programs of fuzz/targets, then sends what the
// engine saved through the same reduction and filing as any other failure.
#pragma once

#include "fuzz/campaign/campaign.h"

typedef enum { GUIDED_LIBFUZZER, GUIDED_AFL } GuidedEngine;

typedef struct {
    GuidedEngine engine;
    const char *target; // by name; NULL for that of the subject's passes
    // Holds a folder of built targets for each engine. NULL for fuzz-targets beside this program.
    const char *folder;
} GuidedOptions;

bool guided_has_target(const char *name);

// The subject must be built in. The engine's corpus stays in OUT/ENGINE/TARGET, where the next run
// goes on from it. Of the totals, only `cases`, `edges`, `findings`, `seconds` and `signal` are
// set.
bool guided_run(const GuidedOptions *guided, const CampaignOptions *options, CampaignTotals *totals,
                Buffer *error);
// Copies into `out`, by libFuzzer's own merge, files of the folders that cover all the edges that
// the folders cover in the subject's target.
bool guided_merge(const GuidedOptions *chosen, const Subject *subject, PathList folders,
                  const char *out, Buffer *error);
