// Copies of functions and modules. Copies keep block order, names, lines and debug records.
#pragma once

#include "core/ir/module.h"

// A copy in the same module, under the same name, which the module does not list. Calls of the
// original stay calls of the original. Values keep their ids, and use lists their order.
Function *function_clone(const Function *function);

// Copies things from one module into another, each at most once. Both must outlive it.
// A global becomes the destination's global of the same name or, where there is none, is copied.
typedef struct Importer Importer;
Importer *importer_new(Arena *arena, Module *destination, const Module *origin);
// Decides what a global of the origin becomes, before anything that refers to it is imported.
void importer_bind(Importer *importer, const Global *origin, Global *destination);
// Functions that are copied because something refers to them come as declarations unless this is
// set.
void importer_copy_bodies(Importer *importer, bool copy);
void importer_bind_metadata(Importer *importer, const Metadata *origin, Metadata *destination);
// Makes the address of a block of the origin the address of `destination`.
void importer_bind_block(Importer *importer, const Block *origin, Block *destination);
// Binds the global to a copy of its own under another name, which the next import fills.
Global *import_global_apart(Importer *importer, const Global *origin, const char *name);
// An importer into a new, empty module with the origin's triple and data layout.
Importer *importer_for_new_module(Arena *arena, const Module *origin);
Module *importer_destination(const Importer *importer);
// Copies the functions under their own names, and the origin's named metadata.
void import_listed(Importer *importer, const Function *const *functions, uint32_t count);
Metadata *import_metadata(Importer *importer, const Metadata *node);
Type *import_type(Importer *importer, const Type *type);
// A constant or global.
Value *import_constant(Importer *importer, const Value *value);
AttrList import_attrs(Importer *importer, const AttrList *attrs);
// A copy that the destination does not list.
Function *import_function(Importer *importer, const Function *function);

Module *module_clone(const Module *module);
// A new module with these functions of one module, and what they refer to. Other functions become
// declarations.
Module *module_extract(Function *const *functions, uint32_t count);
