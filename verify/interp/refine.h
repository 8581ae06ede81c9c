// Does the state at which the target stopped refine the source's? Pointers into local objects pair
// those objects, and what they reach is compared in turn.
#pragma once

#include "verify/interp/counterexample.h"
#include "verify/interp/world.h"

typedef enum {
    WHERE_STOP, // the two stopped in different ways
    WHERE_RESULT,
    WHERE_EXCEPTION,
    WHERE_CALLEE,
    WHERE_ARGUMENT, // `index` says which
    WHERE_PASSING,  // how argument `index` is passed
    WHERE_BUNDLE,
    WHERE_VOLATILE,
    WHERE_MEMORY,
    WHERE_FREED,
    WHERE_PROMISE, // the target breaks `promise`
} Where;

typedef struct {
    FaultKind kind;
    Where where;
    uint32_t index;
    const char *promise;
    const char *doubt; // why it may be no fault after all, or NULL
    // The values that differ, or the bytes in memory.
    const Type *type;
    const Cell *values[2];
    Cell bytes[2];
    bool pointers; // `bytes` holds whole pointers
    const Object *objects[2];
    uint64_t offset; // from the start of each object
} Difference;

// For two machines that have stopped. False with the first difference.
bool refine_stops(World *world, Difference *difference);

// Whether the target's set lies within the source's, for a scalar in one cell that is no pointer.
bool refine_number(const Cell *source, const Cell *target);

// A comparison ends at the first difference, and so may miss that the source breaks a promise about
// the pointers that it leaves behind. For a source that has stopped:
void refine_note_result(World *world);  // marks it as unmodelled; call it before any comparison
bool refine_source_leaks(World *world); // a `captures` parameter, or a `noalias` result
