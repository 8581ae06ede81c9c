// Instruction simplification, constant folding and the removal of dead code. Every result refines
// what it replaces, also where operands are undef or poison.
#pragma once

#include "core/analysis/dominators.h"

// The constant that an instruction gives with these operands in place of its own, or NULL. The
// operands may be any values. Never folds an operation that would have undefined behaviour.
Value *fold_instr(const Instr *instr, Value *const *operands);
// An icmp of two numbers.
bool fold_compare(Predicate predicate, Wide left, Wide right);
// Reads a float or double constant that is not subnormal.
bool fold_read_float(const Value *value, double *number);

// A constant or an existing value that may replace the instruction, or NULL. Changes nothing.
// `tree` may be NULL; with it, more phis are simplified.
Value *simplify_instr(const Instr *instr, const DomTree *tree);
// The same, as if the instruction had these operands. Not for phis.
Value *simplify_with_operands(const Instr *instr, Value *const *operands);

// It has no uses and no effects.
bool dead_is_trivial(const Instr *instr);
// Erases the value if it is such an instruction, then the operands that this leaves dead, and so
// on. Debug records are salvaged. Takes any value, also an erased one. Returns how many it erased.
uint32_t dead_erase(Arena *scratch, Value *value);
// The same, but also where the instruction is used by a small web of instructions that have no
// effects and no other users, such as a counter and its increment.
uint32_t dead_erase_cycle(Arena *scratch, Instr *instr);
// Restates the debug records that use the instruction in terms of its operands, where a DWARF
// expression can. Call it before erasing an instruction that has no replacement.
void dead_salvage_debug_uses(Instr *instr);
// The same for one of its debug_uses. Returns whether it could.
bool dead_salvage_debug_use(const Instr *instr, Use *use);
