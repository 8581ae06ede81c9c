// What a whole program has that a comparison lacks: real globals, callees and exceptions.
#pragma once

#include "verify/interp/machine.h"
#include "verify/interp/program.h"

Object *program_global(Machine *machine, const Global *global);
_Noreturn void program_refuse_call(Machine *machine, const Call *call);
// Calls a function of the program from a library function. The arguments are pointers.
Cell program_call_back(Machine *machine, const Cell *pointer, const Cell *arguments,
                       uint32_t count);

// Variadic arguments (variadic.c). They lie in a stack slot, as the target's ABI would have them
// once all argument registers are used up.
Cell program_pack_variadic(Machine *machine, const Call *call, uint32_t first);
// va_start, or va_copy where `from` is not NULL.
void program_start_variadic(Machine *machine, const Cell *list, const Cell *from);
void program_next_variadic(Machine *machine, const Cell *list, const Type *type, Cell *result);

// Exceptions (libc/exceptions.c). Whether a landing pad takes the exception; sets its selector if
// so.
bool program_lands(Machine *machine, const Block *pad);
uint32_t program_type_id(Machine *machine, const Cell *type_info);
