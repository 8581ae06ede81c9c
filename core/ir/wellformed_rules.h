// The rules behind wellformed.h. Each returns the rule that is broken, as a clause, or NULL.
// They may assume that all operands are set and belong to the function.
#pragma once

#include "core/ir/module.h"

const char *wellformed_instr_rule(const Instr *instr);
const char *wellformed_call_rule(const Instr *call);
// Of a call or, where `call` is NULL, of a function.
const char *wellformed_attrs_rule(const AttrList *attrs, const Type *function_type,
                                  const Instr *call);
const char *wellformed_attachment_rule(const Instr *instr, const Attachment *attachment);
// Floats, or vectors, arrays or a literal struct of one float type.
bool wellformed_holds_floats(const Type *type);
