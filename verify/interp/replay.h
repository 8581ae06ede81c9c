// Runs both functions of a question on a witness. The source over-approximates its choices and
// the target picks concrete ones, so a difference that is found here is real.
#pragma once

#include "verify/interp/witness.h"

typedef enum {
    REPLAY_REFUTES,
    REPLAY_AGREES,    // the target did what the source did
    REPLAY_COARSE,    // no difference shows, but the source's choices were over-approximated
    REPLAY_UNDEFINED, // the source has undefined behaviour, or breaks one of its promises
    REPLAY_UNDECIDED, // out of steps, or something without a modelled meaning may matter
} ReplayResult;

typedef struct {
    ReplayResult result;
    const char *reason; // a lower-case phrase, unless it agrees
    // For REPLAY_REFUTES. For REPLAY_COARSE it describes the two runs, and may be shown once a
    // solver has found that, on these inputs, no choice of the source matches the target.
    const Counterexample *counterexample;
} Replay;

enum {
    // Looks for a simpler witness with the same kind of fault, and marks irrelevant arguments.
    REPLAY_SIMPLIFY = 1,
    // Also tries some other choices for the target, where the witness's own show nothing.
    REPLAY_VARY_CHOICES = 2,
};

// The witness may come from another version of the functions: what does not fit is dropped,
// truncated or taken as zero.
Replay replay_witness(Arena *arena, const Question *question, const Witness *witness,
                      uint32_t options);
// Only the result of that. It describes no run and keeps no memory.
ReplayResult replay_result(const Question *question, const Witness *witness);

// The `refuted` answer for a counterexample.
Answer replay_refutation(const Counterexample *counterexample);
