// The control flow of the product.
#pragma once

#include "verify/prove/product.h"

// Sets the product's blocks, their edges, `cfg` and `tree`; or its `failure`.
void pairing_build(Product *product);

// Both terminators pick a successor in the same way, given the same operands.
bool pairing_same_form(const Instr *source, const Instr *target);

// Where the source's switch has cases that the target leaves to its default: what the target
// switches on. Otherwise NULL.
Value *pairing_switched_value(const Product *product, const Instr *source, const Instr *target);
// Within a run, this branch opens a small `if`, whose arms come next.
bool pairing_is_fork(const Instr *branch);

static inline bool instr_is_conditional_branch(const Instr *instr) {
    return instr->opcode == OP_BR && instr->operand_count > 1;
}
static inline Block *span_last(BlockSpan span) {
    return span.items[span.count - 1];
}
