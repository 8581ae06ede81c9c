// The rules of operation.h for lanes of any width.
#pragma once

#include "verify/semantics/operation.h"

typedef struct {
    Arena *arena;
    uint64_t (*choose)(void *state, ChoiceKind kind, uint32_t bits);
    void *state;
} BigContext;

typedef Wide BigBits;
typedef bool BigTruth;

Wide big_binary(BigContext *context, Opcode opcode, Wide a, Wide b);
bool big_compare(BigContext *context, Predicate predicate, Wide a, Wide b);
bool big_overflows(BigContext *context, Opcode opcode, bool is_signed, Wide a, Wide b);
Wide big_count(BigContext *context, Intrinsic intrinsic, Wide a);

#define RULE static inline

RULE uint32_t big_width(Wide a) {
    return a.bits;
}
RULE Wide big_number(BigContext *context, uint32_t bits, uint64_t value) {
    return wide_from_u64(context->arena, bits, value);
}
RULE Wide big_constant(BigContext *context, Wide value) {
    (void)context;
    return value;
}
RULE Wide big_resize(BigContext *context, Wide a, uint32_t bits, bool is_signed) {
    return is_signed ? wide_sext(context->arena, a, bits) : wide_zext(context->arena, a, bits);
}
RULE Wide big_extract(BigContext *context, Wide a, uint32_t low, uint32_t bits) {
    return wide_extract(context->arena, a, low, bits);
}
RULE Wide big_concat(BigContext *context, Wide high, Wide low) {
    return wide_concat(context->arena, high, low);
}
RULE Wide big_pick(BigContext *context, bool condition, Wide a, Wide b) {
    (void)context;
    return condition ? a : b;
}
RULE Wide big_float_step(BigContext *context, FloatStep step, const Wide *operands) {
    return float_evaluate(context->arena, step, operands);
}
RULE Wide big_choose(BigContext *context, ChoiceKind kind, uint32_t bits) {
    return big_number(context, bits, context->choose(context->state, kind, bits));
}

#define SEM(name) big_##name
#define SEM_TYPE(name) Big##name
#include "verify/semantics/concrete_truth.h"

#include "verify/semantics/rules.h"
