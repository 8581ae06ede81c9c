// Writes IR as text. All calls append to `out`.
#pragma once

#include "core/ir/module.h"
#include "core/support/buffer.h"

enum { LLVM_OLDEST = 15, LLVM_NEWEST = 22 };

void print_module(Buffer *out, const Module *module);
// In the spellings that an older LLVM reads. Flags, promises and hints that it lacks are left out.
// Returns false, with the construct named in `error`, where it lacks anything else.
bool print_module_for(Buffer *out, const Module *module, int llvm_version, Buffer *error);

void print_type(Buffer *out, const Type *type);

// For messages: parts of one function, with the names and numbers that print_module gives them.
typedef struct Printer Printer;
Printer *printer_new(Arena *arena, const Function *function);
// "%x", "%3", "@g" or "42".
void print_operand(Buffer *out, Printer *printer, const Value *value);
// One instruction, with no indentation, debug information or final newline.
void print_instr(Buffer *out, Printer *printer, const Instr *instr);
// One function with its attributes spelt out, for people to read.
void print_function(Buffer *out, const Function *function);
