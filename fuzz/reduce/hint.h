// Carries a witness from one version of a function to the next, whose arguments may have changed.
#pragma once

#include "core/ir/module.h"

typedef struct {
    const char *name;
    uint64_t scalars;
} HintArgument;

// A zeroed one gives no hint.
typedef struct {
    const char *witness;
    VEC(HintArgument) arguments;
} Hint;

// Either may be NULL.
void hint_remember(Arena *arena, Hint *hint, const char *witness, const Function *function);
// The witness for the module's first definition, whose arguments are matched by name; or NULL.
const char *hint_for(Arena *arena, const Hint *hint, const Module *module);
