// A module: one file of IR. All that it holds lives in its arena and dies with it.
// Including this header gives the whole IR.
#pragma once

#include "core/ir/constant.h"
#include "core/ir/debug.h"
#include "core/ir/function.h"
#include "core/ir/layout.h"
#include "core/support/map.h"
#include "core/support/vec.h"

typedef VEC(Value *) ValueList;
typedef VEC(Instr *) InstrList;
typedef VEC(Block *) BlockList;
typedef VEC(Function *) FunctionList;

typedef struct {
    const char *name;
    Metadata *operands; // a tuple
} NamedMetadata;

struct Module {
    Arena arena;
    Arena bodies; // blocks, instructions, debug records and local names: see core/text/stream.h
    const char *source_filename;
    const char *triple;
    DataLayout layout;
    VEC(const char *) assembly; // the strings of `module asm`, as written
    VEC(Type *) named_types;
    VEC(Comdat *) comdats;
    VEC(Global *) globals; // variables, aliases and ifuncs, in order
    FunctionList functions;
    VEC(NamedMetadata) named_metadata;
    VEC(const char *) attachment_names; // of the kinds from MD_KNOWN_COUNT on

    // Bounds of the dense ids.
    uint32_t type_count;
    uint32_t constant_count;
    uint32_t global_count;
    uint32_t metadata_count;
    uint32_t attr_set_count;

    // Interning.
    Type *simple_types[TYPE_INT];
    Type *small_ints[65];
    Type *plain_pointer;
    Map types;
    Map constants;
    Map attr_sets;
    Map strings;
    Map symbols;
    Map intrinsics;
};

Module *module_new(void);
void module_free(Module *module);
// The module's one copy of that text.
const char *module_string(Module *module, const char *text, size_t length);

Global *module_find(const Module *module, const char *name);
Function *module_find_function(const Module *module, const char *name);

// Both make a declaration that the module does not list yet. The name may be NULL.
Global *global_new(Module *module, GlobalKind kind, const char *name, Type *content_type,
                   uint32_t address_space);
Function *function_new(Module *module, const char *name, Type *type, uint32_t address_space);
// Gives a function with no body another type and new arguments.
void function_set_type(Function *function, Type *type);
// Appends a global or function to the module, under a name that must be free.
void module_add(Global *global);
// Takes it off the module's lists. The caller sees to what refers to it.
void module_remove(Global *global);
void module_rename(Global *global, const char *name);
// The function of that name, declared with `type` if the name is free.
Function *module_declare(Module *module, const char *name, Type *type);

// The globals, then the functions, as one list.
static inline uint32_t module_listed_count(const Module *module) {
    return module->globals.count + module->functions.count;
}
static inline Global *module_listed(const Module *module, uint32_t index) {
    return index < module->globals.count
               ? module->globals.items[index]
               : &module->functions.items[index - module->globals.count]->global;
}
