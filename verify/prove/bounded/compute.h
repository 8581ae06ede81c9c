// Instructions with no effects: the shared rules, extended with undef masks and provenance.
#pragma once

#include "verify/prove/bounded/encoding.h"

// The instruction in hand. False, with nothing done, where it is not of that kind.
bool compute_instruction(Side *side, Scalars *result);
Scalars compute_expression(Side *side, const Constant *expression);
// nnan, ninf and nsz on the value of a phi or a select.
Scalars compute_fast_math(Side *side, const Instr *instr, Scalars lanes);
