// Between clone.c and import.c. The public interface is clone.h.
#pragma once

#include "core/ir/clone.h"

// Fills `copy`, which has no body. The importer is NULL within one module.
void function_copy_body(Importer *importer, Function *copy, const Function *function);

// Appends to `function` the block that stands for `block`.
Block *import_block(Importer *importer, const Block *block, Function *function);
// These replace the origin's types, strings and metadata in a shallow copy.
void import_instr_fields(Importer *importer, Instr *instr);
void import_record_fields(Importer *importer, DebugRecord *record);
