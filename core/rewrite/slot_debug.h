// Keeps a source variable visible while its stack slot is promoted: the records that give the
// slot's address become records that give the values in it.
#pragma once

#include "core/ir/module.h"

typedef VEC(DebugRecord *) SlotDebug;

// The records that place a variable in the slot, one for each variable.
SlotDebug slot_debug_begin(Arena *arena, const Instr *alloca);
void slot_debug_stored(const SlotDebug *debug, Value *value, Instr *store);
void slot_debug_joined(const SlotDebug *debug, Instr *phi);
// Leaves no record that refers to the slot.
void slot_debug_end(Instr *alloca);
