// Runs a subject's passes on functions and checks each step.
#pragma once

#include "verify/driver/pool.h"
#include "verify/ladder.h"
#include "verify/subject/subject.h"

typedef struct {
    uint32_t engines;
    uint32_t budget;
    double timeout; // for one function and step, in seconds
    uint64_t seed;
    const char *dump_smt;
    const char *witness; // replays only this witness, or is NULL
    const char *hint;    // a witness to try before any rung, or NULL
    bool explain;
    bool find_guilty; // names the guilty pass within a step of an opt, at the cost of more calls
    Stats *stats;     // may be NULL
    // In a worker: its watch, which gives each step a deadline. When a worker that was lost calls
    // again with the function that it was at as the first, the lost step is reported as `crashed`
    // (in the pass) or as `error` or a weak verdict (in the checker), and earlier steps are not
    // reported again. May be NULL.
    Watch *watch;
} CheckSettings;

// Valid during the callback only; the two functions live as long as their module.
typedef struct {
    uint32_t index; // of the function
    uint32_t step;  // the number of steps for an opt's whole pipeline
    bool is_last;   // for this function
    const char *pass;
    Question question; // its source is the step's input; its target may be NULL
    Outcome outcome;
    const char *guilty;      // the pass within the step that brings in the fault, or NULL
    const char *explanation; // or NULL
    double seconds;
} CheckResult;

typedef void (*CheckCallback)(void *context, const CheckResult *result);

// The functions are definitions of one module. They lose `optnone` and stay otherwise as they are.
// Results come in the order of functions, then steps. A step that leaves no usable target is the
// last.
void check_functions(const Subject *subject, const CheckSettings *settings,
                     Function *const *functions, uint32_t count, CheckCallback callback,
                     void *context);

// Checks a given pair, as one step named "compare".
void check_pair(const CheckSettings *settings, const Function *source, Transformed transformed,
                CheckCallback callback, void *context);

// All engines, the default budget and ten seconds.
CheckSettings check_defaults(void);

static inline bool verdict_is_fault(Verdict verdict) {
    return verdict >= VERDICT_REFUTED && verdict <= VERDICT_CRASHED;
}
