// Checks a case's functions and says what was seen, in this process or in a worker of its own.
#pragma once

#include "fuzz/corpus/case.h"

typedef struct {
    const Subject *subject; // NULL for pairs, @src and @tgt
    CheckSettings check;
    const char *function;     // or NULL for all
    uint32_t allowed_classes; // a bit for each Relaxation that does not count as a fault
    bool wants_case;          // a fault is to come as case_of_result gives it
    bool wants_shape;
} ObserveSpec;

typedef struct {
    bool checked; // false where there was no function to check
    uint32_t step;
    // Of the first fault or, without one, of the weakest verdict. Only `function` and `expected`
    // are set, unless the spec wants the case. `signature` is then the shape.
    Case item;
    int interrupt; // the signal that stopped the worker, or 0
} Observation;

// The pass may crash this process, or hang it until the pool acts on spec->check.watch.
Observation observe_here(Arena *arena, const ObserveSpec *spec, Module *module);
// The same for a function that the subject has already transformed. It cannot give the case.
Observation observe_transformed(Arena *arena, const ObserveSpec *spec, const Function *source,
                                Transformed transformed);
Observation observe_apart(Arena *arena, const ObserveSpec *spec, Module *module);

// Refuted outside the allowed classes, invalid, crashed or error.
bool sighting_is_fault(const Sighting *sighting, uint32_t allowed_classes);
