// Brings what older versions of LLVM wrote, and what a file may leave out, to LLVM 22's form.
#pragma once

#include "core/ir/module.h"

// Gives the intrinsics their present names, signatures and attributes, and declares those that are
// only called. Such a callee comes as a function with no type that the module does not list.
// Returns whether a declaration was replaced, so that each function needs upgrade_calls.
bool upgrade_intrinsics(Module *module, bool some_are_undeclared);
void upgrade_calls(Function *function);
// The DebugKind whose records stand for calls of the intrinsic with this name, or -1.
int upgrade_debug_kind(const char *name, size_t length);
// Up to LLVM 14 a callbr passed the addresses of its blocks, where a constraint now has a "!".
void upgrade_callbr(Instr *callbr);
// Turns the constant expressions that LLVM 22 lacks into instructions, wherever those can stand.
void upgrade_expressions(Function *function);
// LLVM lets `metadata i32 %x` stand anywhere, but here it is a use of %x. Where %x does not
// dominate it, it names poison instead.
void upgrade_wrapped_values(Function *function);
// The data layout that LLVM gives a module with only this triple; NULL for an uncommon target.
const char *upgrade_triple_layout(Arena *arena, const char *triple);
