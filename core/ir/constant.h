// Constants. They are immutable and interned in their module, so equal ones are one pointer:
// an aggregate of only zeros, only undef or only poison becomes CONST_ZERO, _UNDEF or _POISON,
// and an array of i8 numbers becomes CONST_BYTES.
#pragma once

#include "core/ir/opcode.h"
#include "core/ir/value.h"
#include "core/support/wide.h"

typedef enum {
    CONST_INT,   // `bits`; always a scalar
    CONST_FLOAT, // `bits` is the bit pattern; always a scalar
    CONST_ZERO,  // null, none or zeroinitializer; never a scalar number
    CONST_UNDEF,
    CONST_POISON,
    CONST_AGGREGATE,  // a struct, array or fixed vector of `operands`
    CONST_BYTES,      // an array of i8: `text` holds type->count bytes
    CONST_SPLAT,      // a scalable vector of operands[0]
    CONST_EXPRESSION, // `opcode` on `operands`, laid out as in the instruction; `text` is a gep's
                      // inrange(...) or NULL
    CONST_BLOCK_ADDRESS, // of `block` in the function operands[0]; see Block.address
    CONST_WRAPPER,       // `text` (dso_local_equivalent, no_cfi or ptrauth) applied to `operands`
    CONST_INLINE_ASM,    // `text` is all that follows `asm`, as printed
    CONST_METADATA,      // `metadata` as a call's argument
} ConstantKind;

struct Constant {
    Value value;
    ConstantKind kind;
    Opcode opcode;
    Predicate predicate;
    uint32_t flags;
    uint32_t operand_count;
    Value **operands;  // constants and globals
    Type *source_type; // of a gep
    Wide bits;
    const char *text;
    Block *block;
    Metadata *metadata;
};

// The interned constant with the type and the fields of `model`, whose arrays are copied.
Value *const_intern(const Constant *model);

// The four below give a splat for a vector type.
Value *const_int(Type *type, int64_t value);   // truncated, or extended with its sign
Value *const_bits(Type *type, Wide bits);      // an integer, or a float from its bit pattern
Value *const_double(Type *type, double value); // of type float or double
Value *const_zero(Type *type);
Value *const_bool(Module *module, bool value);
Value *const_undef(Type *type);
Value *const_poison(Type *type);
Value *const_aggregate(Type *type, Value *const *elements);
Value *const_splat(Type *vector, Value *element);
Value *const_metadata(Module *module, Metadata *metadata);

static inline bool const_is(const Value *value, ConstantKind kind) {
    return value->kind == VALUE_CONSTANT && ((const Constant *)value)->kind == kind;
}
// The number in a CONST_INT; NULL for any other value.
static inline const Wide *const_as_int(const Value *value) {
    return const_is(value, CONST_INT) ? &((const Constant *)value)->bits : NULL;
}
// All bits are zero.
bool const_is_zero(const Value *value);
// Element `index` of a constant struct, array or vector; NULL where it is not known.
Value *const_element(const Value *aggregate, uint64_t index);
