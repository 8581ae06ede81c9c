// What a pointer is made from, by short walks over its operands.
#pragma once

#include "core/ir/module.h"

// The pointer under all geps with constant indices. *offset receives the distance from it.
Value *pointer_strip_offsets(Value *pointer, int64_t *offset);
// The scalar pointer under all geps and pointer casts: that of the object which it is based on,
// unless it is a phi, a select or the result of some other computation.
Value *pointer_object(Value *pointer);
// The operand whose address the instruction returns as it is, or NULL.
Value *pointer_passed_through(const Instr *instr);

// A call in the function may end the life of an object that existed on entry.
bool pointer_function_may_free(const Function *function);
// If a load of `size` bytes is defined anywhere in the function, the alignment that the pointer is
// sure to have; otherwise 0. `may_free` is the answer of pointer_function_may_free.
uint64_t pointer_safe_alignment(Value *pointer, uint64_t size, const Function *function,
                                bool may_free);
// A sanitizer would report a load that the program does not make.
bool pointer_speculation_is_barred(const Function *function);
