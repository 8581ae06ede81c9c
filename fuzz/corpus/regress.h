// Replays cases, and compares what each gives now with what its header expects.
#pragma once

#include "fuzz/corpus/case.h"

// X(enumerator, name)
#define REGRESS_STATES(X)             \
    X(PASSING, "passing")             \
    X(FIXED, "fixed")                 \
    X(STILL_FAILING, "still failing") \
    X(NEWLY_FAILING, "newly failing") \
    X(UNDECIDED, "undecided")         \
    X(SKIPPED, "skipped")             \
    X(UNREADABLE, "unreadable")

typedef enum {
#define X(id, name) REGRESS_##id,
    REGRESS_STATES(X)
#undef X
} RegressState;
enum { REGRESS_STATE_COUNT = REGRESS_UNREADABLE + 1 };
extern const char *const regress_state_names[REGRESS_STATE_COUNT];

typedef struct {
    const char *path;
    RegressState state;
    bool is_excused; // it still fails, but is marked `known` or is of an allowed class
    Case item;       // as it is stored; zeroed where its header is unreadable
    Sighting seen;   // where it is skipped or unreadable, only a reason
    double seconds;
} RegressResult;

typedef struct {
    PathList paths;
    // Its limits hold for all cases. An opt, command or plug-in in it replaces that of each case
    // that has one of the same kind.
    SubjectSettings subject;
    CheckSettings check;
    uint32_t allowed_classes;
    uint32_t jobs; // 0 for the cores available
    // In the caller's process, in the order of the paths. The result is valid during the call.
    void (*deliver)(void *context, const RegressResult *result);
    void *context;
} RegressSpec;

// Returns what pool_run returns.
int regress_run(const RegressSpec *spec);

// Rewrites a fixed case so that it must pass from now on.
bool regress_update(const RegressResult *result, Buffer *error);
// Writes the IR of a case that passes into `folder`, for the fuzzers to start from.
bool regress_save_seed(const RegressResult *result, const char *folder, Buffer *error);
