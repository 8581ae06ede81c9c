// The state of a nightly run, shared by its parts. nightly.h is the public interface.
#pragma once

#include "fuzz/nightly/nightly.h"
#include "fuzz/report/journal.h"

typedef struct {
    const NightlyOptions *options;
    Arena arena;
    Buffer *error;
    bool failed;
    int signal;
    Pipeline passes;
    Map subjects; // by the hash of their passes
    Journal journal;
    const char *findings; // the folder
    uint64_t seed;
    double began;     // moved back by the time of earlier attempts
    json_t *known;    // signatures, as keys
    json_t *replayed; // paths of findings, as keys
    json_t *done;     // the `done` and the last `fuzz` records of earlier attempts
    json_t *fuzzed;
} NightShift;

// The run should end: something failed, or a signal came.
static inline bool shift_is_over(const NightShift *shift) {
    return shift->failed || shift->signal || shift->journal.failure;
}
void shift_progress(const NightShift *shift, const char *stage, const char *pass);
// Tonight's subject for a list of passes; NULL on failure.
const Subject *shift_subject(NightShift *shift, const char *passes);
// The same, where failing does not end the night.
const Subject *shift_find_subject(NightShift *shift, const char *passes, Buffer *error);

// ---- resume.c

// Opens the journal of an unfinished night with these settings, or begins a new one.
bool shift_open_journal(NightShift *shift);
bool shift_is_done(const NightShift *shift, const char *stage, const char *pass);
// `complete` is false where the stage ran out of time.
void shift_mark_done(NightShift *shift, const char *stage, const char *pass, bool complete);

// ---- replay.c. Those with a deadline (0 for none) return whether they got through.

bool shift_replay_corpus(NightShift *shift, double deadline);
bool shift_check_real(NightShift *shift, const Subject *subject, double deadline);
// Replays the findings in the folder that this run has not replayed, and records those that fail.
void shift_replay_findings(NightShift *shift);
// Records a finding at once, with what is known of it before it is replayed.
void shift_note_finding(NightShift *shift, const CampaignFinding *finding);
