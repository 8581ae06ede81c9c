// From a failing function to a finding: a small case that shows the same fault, and its signature.
// All checks run in worker processes, so the pass may crash or hang. A worker may call this too.
#pragma once

#include "fuzz/corpus/case.h"

typedef struct {
    const Subject *subject; // NULL for a pair, @src and @tgt
    CheckSettings check;    // under which it failed; its `watch`, `stats` and `witness` are ignored
    const char *function;   // NULL for the first that fails
    const char *witness;    // tried before any search; or NULL
    uint32_t allowed_classes; // a bit for each Relaxation that does not count as a fault
    double seconds;           // stop reducing after so long; 0 for no limit
    bool skip_signature;
    // Optional: called in the caller's process, now and then.
    void (*on_progress)(void *context, uint32_t instructions, uint32_t trials);
    void *context;
} FindingSettings;

typedef struct {
    Case item; // ready for case_file; its `subject.passes` may be fewer than the subject's
    uint32_t instructions_before;
    uint32_t instructions;
    uint32_t trials;
    int interrupt; // the signal that cut it short, or 0; `item` is then the best so far
} Finding;

// Checks the module again, and reduces the first fault: refuted, invalid, crashed or error. Returns
// false where there is none. The order of uses is kept where the fault needs it. Without a time
// limit, the result depends on the input alone.
bool finding_reduce(Arena *arena, const FindingSettings *settings, const Module *module,
                    Finding *finding);
