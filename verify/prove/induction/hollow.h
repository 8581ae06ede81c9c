// Loops that the target has deleted. A copy of the target gets each back as a hollow loop, with the
// source's control flow and no other instruction, so that the product can pair the two.
//
// Hollow blocks do nothing, whichever way they branch. The copy thus behaves as the target does if
// it follows the source through them, provided that the source leaves the loop.
#pragma once

#include "verify/rung.h"

typedef struct {
    Function *target;     // the copy; NULL where no loop seems to be missing
    uint32_t first_block; // the ids of hollow blocks are from here on, mixed with plain ones
    VEC(bool) is_hollow;
} Hollowed;

Hollowed hollow_restore_loops(Arena *arena, const Function *source, const Function *target);

static inline bool hollow_contains(const Hollowed *hollowed, const Block *block) {
    uint32_t index = block->value.id - hollowed->first_block;
    return hollowed->target && index < hollowed->is_hollow.count &&
           hollowed->is_hollow.items[index];
}
