// Decides a question with the cheapest rung that can.
#pragma once

#include "verify/rung.h"

enum {
    ENGINE_LOCKSTEP = 1,
    ENGINE_CONCRETE = 2,
    ENGINE_INDUCTION = 4,
    ENGINE_BOUNDED = 8,
    ENGINES_SOLVER_FREE = ENGINE_LOCKSTEP | ENGINE_CONCRETE,
    ENGINES_ALL = 15,
    // Goes on after a proof or a refutation, and answers `error` where two rungs disagree.
    ENGINE_CROSS_CHECK = 16,
};

typedef struct {
    Answer answer;
    const char *engine;     // the rung that gave the answer, or NULL
    Relaxation known_class; // of a refutation
} Outcome;

// The target may be ill-formed (`invalid`), the same as the source (`unchanged`) or of another
// type.
Outcome ladder_check(Arena *arena, const Question *question, uint32_t engines);
// The same, and keeps the best weak answer so far in `progress`, for when a rung has to be killed.
// Replays `hint` first, where that is not NULL, and climbs only if it shows nothing.
Outcome ladder_check_watched(Arena *arena, const Question *question, uint32_t engines,
                             const Witness *hint, Answer *progress);
// The bit for a name such as "lockstep"; 0 for an unknown one.
uint32_t ladder_engine(const char *name);
