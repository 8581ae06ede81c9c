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
