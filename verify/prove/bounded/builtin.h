// Calls whose meaning is known: intrinsics with effects, the heap, and common library functions.
#pragma once

#include "verify/prove/bounded/encoding.h"

// The call in hand. False, with nothing done, where it is not one of these.
bool builtin_call(Side *side, Scalars *result);
bool builtin_allocates(const Instr *instr);
