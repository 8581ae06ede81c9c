// What an instruction may do, from the opcode table and from attributes. The answers are safe:
// "may" is true and "is" is false where nothing is known.
#pragma once

#include "core/ir/module.h"

// The memory(...) bits of a call: its site and its callee together, widened by its bundles.
uint32_t call_memory_effects(const Instr *call);
// The captures(...) bits of an argument.
uint32_t call_argument_captures(const Instr *call, uint32_t index);

// Volatile and ordered accesses both read and write.
bool instr_may_read(const Instr *instr);
bool instr_may_write(const Instr *instr);
bool instr_may_unwind(const Instr *instr);
// Unless it has undefined behaviour, control goes on to the next instruction or a successor.
bool instr_is_sure_to_continue(const Instr *instr);
// It may be erased when its result is unused.
bool instr_is_removable(const Instr *instr);
// It may run where it did not before: it has no effects and no undefined behaviour, whatever its
// operands are. False for loads, phis and allocas.
bool instr_is_speculatable(const Instr *instr);
// It may give poison although no operand is poison.
bool instr_may_create_poison(const Instr *instr);

// By a short walk over the operands.
bool value_is_never_poison(const Value *value);
bool value_is_never_undef_or_poison(const Value *value);

static inline bool instr_is_lifetime_marker(const Instr *instr) {
    Intrinsic intrinsic = instr_intrinsic(instr);
    return intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END;
}
