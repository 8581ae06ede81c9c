// The values of constants, inputs and instructions, and the promises made about them.
#pragma once

#include "verify/prove/bounded/encoding.h"
#include "verify/semantics/lanes.h"

// Refuses a type that is not modelled. A token has no lanes.
LaneLayout operand_layout(Encoding *encoding, const Type *type);
Scalars operand_constant(Side *side, const Value *constant);

// The undef bits of an input.
Term operand_input_mask(Encoding *encoding, Term mask);
// A value that the adversary supplies, as a function of `arguments`.
Scalars operand_input(Side *side, const Type *type, uint64_t symbol, TermList arguments,
                      bool noundef);

void operand_define(Side *side, const Value *value, Scalars lanes);
// One use of a value, in the block in hand. The caller may change the lanes.
Scalars operand_use(Side *side, const Value *value);
// The same, as it was when `epoch` safepoints had passed.
Scalars operand_use_at(Side *side, const Value *value, Term epoch);
Term operand_epoch(const Side *side, const Value *value);
// A use of a scalar that must be well defined.
Scalar operand_settled(Side *side, const Value *value);
// A use under promises, or a new value under them.
Scalars operand_use_promised(Side *side, const Value *value, const ValuePromises *promises);
Scalars operand_promise(Side *side, const Type *type, Scalars lanes, const ValuePromises *promises);
// Where it is a reference that has moved since it was defined.
Term operand_is_stale(Side *side, const Value *value);
