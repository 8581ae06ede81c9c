// Pure instructions on sets of values. The rules for single values are those of verify/semantics.
#pragma once

#include "verify/interp/machine.h"

typedef struct {
    const Value *value;
    const Cell *cells;
} Operand;

// ---- One lane (evaluate.c). `index` says which, for the target's listed choices.

// May change the operands.
Lane evaluate_lane(Machine *machine, const Operation *operation, Lane *operands, uint32_t index);
// The target's pick from a set. `operand` is 1 + the operand's index, or 0 for the result.
Wide evaluate_pick(Machine *machine, const Lane *lane, uint32_t operand, uint32_t index);
// The choice that the witness lists for the running instruction, or NULL.
const Wide *evaluate_listed_choice(const Machine *machine, uint32_t operand, uint32_t index);
Lane evaluate_poison(Machine *machine, uint32_t bits);
// Any value at all, as a set that is undef if `states` has that, and otherwise hidden.
Lane evaluate_unknown(Machine *machine, uint32_t bits, uint32_t states);

// ---- Whole values (values.c)

void values_lane_wise(Machine *machine, const Operation *operation, const Operand *operands,
                      const Type *type, Cell *result);
// bitcast, inttoptr and addrspacecast.
void values_cast(Machine *machine, Opcode opcode, Operand operand, const Type *type, Cell *result);
void values_freeze(Machine *machine, const Type *type, const Cell *operand, Cell *result);
// The vector and aggregate instructions.
void values_rearrange(Machine *machine, const Instr *instr, const Operand *operands, Cell *result);
// Any other instruction for which operation_covers holds.
void values_combine(Machine *machine, const Instr *instr, const Operand *operands, uint32_t count,
                    Cell *result);
// Applies the fast-math flags of a phi or a call to its result.
void values_fast_math(Machine *machine, uint32_t flags, const Type *type, Cell *value);
// Makes poison what breaks a promise, and stops the machine where that is undefined. `use`
// completes "... poison".
void values_keep_promises(Machine *machine, const ValuePromises *promises, const Type *type,
                          Cell *value, const char *use);

// ---- Addresses (pointers.c)

void pointers_gep(Machine *machine, uint32_t flags, Type *source_type, const Operand *operands,
                  uint32_t count, const Type *type, Cell *result);
// For the source, which does not know where its local objects lie. Either gives the result, or
// hides the addresses among the operands and returns false.
bool pointers_evaluate(Machine *machine, const Operation *operation, Lane *operands, Lane *result);
