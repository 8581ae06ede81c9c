// Type-based aliasing (Language Reference, "'tbaa' Metadata").
#pragma once

#include "core/ir/module.h"

// The !tbaa tags of two accesses promise that they share no byte.
bool types_are_apart(const Instr *a, const Instr *b);
