// Whether two functions of one module are the same but for names and debug information.
#pragma once

#include "core/ir/module.h"

bool function_same(Arena *scratch, const Function *a, const Function *b);
// The two do the same to their operands: all but the operands, a phi's blocks and the attachments
// match.
bool instr_same_operation(const Instr *a, const Instr *b);
// Debug information aside.
bool attachments_same(const Attachment *a, const Attachment *b);
