// The rules of operation.h for lanes of at most 64 bits.
#pragma once

#include "verify/semantics/operation.h"

typedef struct {
    uint64_t (*choose)(void *state, ChoiceKind kind, uint32_t bits);
    void *state;
} SmallContext;

typedef struct {
    uint64_t value; // zero above the width
    uint32_t bits;
} SmallBits;

typedef bool SmallTruth;

// Under sanitizers, inlining all the rules would take minutes to compile.
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(memory_sanitizer)
#define SMALL_IS_SANITIZED
#endif
#endif
#if defined(__OPTIMIZE__) && !defined(__SANITIZE_ADDRESS__) && !defined(SMALL_IS_SANITIZED)
#define SMALL_INLINE static inline __attribute__((always_inline))
#else
#define SMALL_INLINE static inline
#endif

#define RULE SMALL_INLINE

RULE uint32_t small_width(SmallBits a) {
    return a.bits;
}
RULE SmallBits small_number(SmallContext *context, uint32_t bits, uint64_t value) {
    (void)context;
    return (SmallBits){value & (UINT64_MAX >> (64 - bits)), bits};
}
RULE SmallBits small_constant(SmallContext *context, Wide value) {
    return small_number(context, value.bits, value.small);
}
RULE int64_t small_signed(SmallBits a) {
    return sign_extend(a.value, a.bits);
}

RULE uint64_t small_unmasked(Opcode opcode, SmallBits a, SmallBits b) {
    switch (opcode) {
    case OP_ADD:
        return a.value + b.value;
    case OP_SUB:
        return a.value - b.value;
    case OP_MUL:
        return a.value * b.value;
    case OP_UDIV:
        return b.value ? a.value / b.value : UINT64_MAX;
    case OP_UREM:
        return b.value ? a.value % b.value : a.value;
    case OP_SDIV:
        if (b.value == 0)
            return small_signed(a) < 0 ? 1 : UINT64_MAX;
        return small_signed(b) == -1 ? 0 - a.value : (uint64_t)(small_signed(a) / small_signed(b));
    case OP_SREM:
        if (b.value == 0)
            return a.value;
        return small_signed(b) == -1 ? 0 : (uint64_t)(small_signed(a) % small_signed(b));
    case OP_SHL:
        return b.value < 64 ? a.value << b.value : 0;
    case OP_LSHR:
        return b.value < 64 ? a.value >> b.value : 0;
    case OP_ASHR:
        return (uint64_t)(small_signed(a) >> MIN(b.value, 63));
    case OP_AND:
        return a.value & b.value;
    case OP_OR:
        return a.value | b.value;
    case OP_XOR:
        return a.value ^ b.value;
    default:
        UNREACHABLE();
    }
}
RULE SmallBits small_binary(SmallContext *context, Opcode opcode, SmallBits a, SmallBits b) {
    uint64_t value = small_unmasked(opcode, a, b);
    bool stays_narrow = operation_is_bitwise(opcode) || opcode == OP_LSHR || opcode == OP_UREM;
    return stays_narrow ? (SmallBits){value, a.bits} : small_number(context, a.bits, value);
}

RULE bool small_compare(SmallContext *context, Predicate predicate, SmallBits a, SmallBits b) {
    (void)context;
    bool is_signed = predicate_is_signed(predicate);
    bool less = is_signed ? small_signed(a) < small_signed(b) : a.value < b.value;
    return operation_predicate_holds(predicate, less, a.value == b.value);
}

// With one operand moved to the top of a word, the word overflows where the lane does.
RULE bool small_overflows(SmallContext *context, Opcode opcode, bool is_signed, SmallBits a,
                          SmallBits b) {
    (void)context;
    uint64_t left = a.value << (64 - a.bits);
    uint64_t right = b.value << (64 - a.bits);
    int64_t as_signed = 0;
    uint64_t as_unsigned = 0;
    if (opcode == OP_ADD)
        return is_signed ? __builtin_add_overflow((int64_t)left, (int64_t)right, &as_signed)
                         : __builtin_add_overflow(left, right, &as_unsigned);
    if (opcode == OP_SUB)
        return is_signed ? __builtin_sub_overflow((int64_t)left, (int64_t)right, &as_signed)
                         : a.value < b.value;
    return is_signed ? __builtin_mul_overflow((int64_t)left, small_signed(b), &as_signed)
                     : __builtin_mul_overflow(left, b.value, &as_unsigned);
}

RULE SmallBits small_resize(SmallContext *context, SmallBits a, uint32_t bits, bool is_signed) {
    return small_number(context, bits, is_signed ? (uint64_t)small_signed(a) : a.value);
}
RULE SmallBits small_extract(SmallContext *context, SmallBits a, uint32_t low, uint32_t bits) {
    return small_number(context, bits, a.value >> low);
}
RULE SmallBits small_concat(SmallContext *context, SmallBits high, SmallBits low) {
    (void)context;
    return (SmallBits){high.value << low.bits | low.value, high.bits + low.bits};
}
RULE SmallBits small_pick(SmallContext *context, bool condition, SmallBits a, SmallBits b) {
    (void)context;
    return (SmallBits){condition ? a.value : b.value, a.bits};
}
RULE SmallBits small_count(SmallContext *context, Intrinsic intrinsic, SmallBits a) {
    if (intrinsic == INTRINSIC_CTPOP)
        return small_number(context, a.bits, __builtin_popcountll(a.value));
    if (a.value == 0)
        return small_number(context, a.bits, a.bits);
    return small_number(context, a.bits,
                        intrinsic == INTRINSIC_CTTZ ? __builtin_ctzll(a.value)
                                                    : __builtin_clzll(a.value << (64 - a.bits)));
}

RULE SmallBits small_float_step(SmallContext *context, FloatStep step, const SmallBits *operands) {
    (void)context;
    if (step.kind <= FLOAT_DIV)
        return (SmallBits){float_basic(step.kind, step.to, operands[0].value, operands[1].value),
                           step.result_bits};
    Wide wide[3] = {{0}};
    for (uint32_t i = 0; i < float_operand_count(step.kind); i++)
        wide[i] = (Wide){.bits = operands[i].bits, .small = operands[i].value};
    return (SmallBits){float_evaluate(NULL, step, wide).small, step.result_bits};
}
RULE SmallBits small_choose(SmallContext *context, ChoiceKind kind, uint32_t bits) {
    return small_number(context, bits, context->choose(context->state, kind, bits));
}

#define SEM(name) small_##name
#define SEM_TYPE(name) Small##name
#include "verify/semantics/concrete_truth.h"

#include "verify/semantics/rules.h"
