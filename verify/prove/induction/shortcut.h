// Loops that the target cuts short: it picks its exit in the first iteration, by conditions that
// the loop does not change, while the source runs on.
//
// In the product the target follows the source through all iterations. That is harmless where the
// loop does nothing that can be seen, the target takes no value out of it by such an exit, the
// source surely leaves it, and does so by the exit that the target picks. The target's real run is
// then a prefix of its first iteration in the product.
#pragma once

#include "verify/prove/induction/invariants.h"

// At the place, the target's condition must have that value.
typedef struct {
    Node *value;
    Node *condition;
    Place place;
} ExitDemand;

typedef struct {
    VEC(const ProductEdge *) early; // the exits at which the conditions need not agree
    VEC(ExitDemand) demands;
    const char *failure; // NULL where the demands are enough
} Shortcut;

// The source, unless it has undefined behaviour, leaves the loop with nothing seen on the way.
bool shortcut_source_leaves(Product *product, Invariants *invariants, const Loop *loop);
Shortcut shortcut_of(Arena *arena, Product *product, Invariants *invariants, const Loop *loop);
