// What a function is made of: its opcodes, flags, intrinsics, metadata and kinds of type and
// constant, as a small hashed set. A reduced case holds only what its fault needs, so a failing
// case that lacks one of those ingredients shows some other fault.
#pragma once

#include "core/ir/module.h"

typedef struct {
    uint64_t bits[8];
} Ingredients;

Ingredients ingredients_of(const Function *function);
bool ingredients_contain(const Ingredients *whole, const Ingredients *part);
void ingredients_add(Ingredients *set, const Ingredients *more);

// Takes the flags, metadata and undef operands that are in the set out of the function, which only
// makes it more defined. Returns whether there were any.
bool ingredients_strip(Function *function, const Ingredients *unwanted);
