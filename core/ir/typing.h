// The typing rules that instructions and constant expressions share.
#pragma once

#include "core/ir/module.h"

// The types of an operation's operands and result. Both the check of instructions and the parser's
// check of constant expressions fill one in.
typedef struct {
    Opcode opcode;
    Predicate predicate;
    const Type *type;
    Type *source_type;
    const IndexPath *path;
    Value *const *operands;
    uint32_t count;
} Operation;

// Whether the opcode is one that only computes: typing_result covers exactly these.
bool typing_covers(Opcode opcode);
// The type of the result, or NULL with the broken rule in *fault. `type` is read only for a cast.
Type *typing_result(const Operation *operation, const char **fault);
bool typing_cast_is_valid(Opcode opcode, const Type *from, const Type *to);
// Whether the type, or each of its lanes, is of that class.
bool typing_in_class(const Type *type, OperandClass operand_class);
// A type that an instruction can take or give.
bool typing_is_first_class(const Type *type);
