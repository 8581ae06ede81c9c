// One comparison of two stops, between refine.c and refine_values.c. Each test is false once it has
// filled in the difference.
#pragma once

#include "verify/interp/refine.h"

typedef struct {
    World *world;
    Machine *source;
    Machine *target;
    Difference *difference;
    bool leaving; // the function is left, so its slots are gone
    bool deep;    // what pointers in compared memory reach is compared too
    VEC(Object *) work;
} Refiner;

// How a pointer that is being compared is seen.
typedef enum {
    SEEN_IN_PASSING, // only for now
    SEEN_CAPTURED,   // from now on
    SEEN_RETURNED,
} Seen;

static inline bool refiner_differ(Refiner *refiner, FaultKind kind) {
    refiner->difference->kind = kind;
    return false;
}

// Has the memory of one of the source's objects compared by refine_visited.
void refiner_visit(Refiner *refiner, Object *object);
// Always false, as refiner_differ is.
bool refiner_break_promise(Refiner *refiner, const char *promise);
bool refine_pointer(Refiner *refiner, const Cell *source, const Cell *target, Seen seen);
bool refine_value(Refiner *refiner, const Type *type, const Cell *source, const Cell *target,
                  Seen seen);
// Each side's bytes from `start`.
bool refine_range(Refiner *refiner, Object *const objects[2], const uint64_t start[2],
                  uint64_t size, Seen seen);
bool refine_visited(Refiner *refiner);
