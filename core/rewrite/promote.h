// Turns stack slots into SSA values: the heart of mem2reg, also used by other passes.
#pragma once

#include "core/analysis/dominators.h"
#include "core/passes/pass.h"

// Only whole loads and stores of one type, lifetime markers and droppable uses touch the slot.
bool promote_is_possible(const Instr *alloca);
// Promotes and erases the slots, which must all be promotable. Changes no edge.
void promote_slots(const DomTree *tree, Instr *const *allocas, uint32_t count,
                   const PassContext *context);
// Replaces an operand in a bundle of llvm.assume by poison, and makes that bundle say nothing.
void promote_drop_use(Use *use);
