// The `initializes` attribute of a function's own parameters. The provers take its bytes for
// ordinary memory, which is right only if the function stores to each before it could show.
#pragma once

#include "core/ir/module.h"

// On every path, each promised byte gets a plain store through its parameter before the function
// returns, loads it, or lets the pointer out of sight.
bool initializes_is_kept(Arena *arena, const Function *function);
