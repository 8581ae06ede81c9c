// The rules of operation.h for terms. A truth value is a term of width 1.
#pragma once

#include "verify/semantics/operation.h"
#include "verify/symbolic/term.h"

typedef struct {
    Terms *terms;
    Term (*choose)(void *state, ChoiceKind kind, uint32_t bits);
    void *state;
} SymbolicContext;

typedef Term SymbolicBits;
typedef Term SymbolicTruth;

Term symbolic_binary(SymbolicContext *context, Opcode opcode, Term a, Term b);
Term symbolic_compare(SymbolicContext *context, Predicate predicate, Term a, Term b);
Term symbolic_overflows(SymbolicContext *context, Opcode opcode, bool is_signed, Term a, Term b);
Term symbolic_count(SymbolicContext *context, Intrinsic intrinsic, Term a);

#define RULE static inline

RULE uint32_t symbolic_width(Term a) {
    return a->bits;
}
RULE Term symbolic_number(SymbolicContext *context, uint32_t bits, uint64_t value) {
    return term_u64(context->terms, bits, value);
}
RULE Term symbolic_constant(SymbolicContext *context, Wide value) {
    return term_constant(context->terms, value);
}
RULE Term symbolic_resize(SymbolicContext *context, Term a, uint32_t bits, bool is_signed) {
    return is_signed ? term_sext(context->terms, a, bits) : term_zext(context->terms, a, bits);
}
RULE Term symbolic_extract(SymbolicContext *context, Term a, uint32_t low, uint32_t bits) {
    return term_extract(context->terms, a, low, bits);
}
RULE Term symbolic_concat(SymbolicContext *context, Term high, Term low) {
    return term_concat(context->terms, high, low);
}
RULE Term symbolic_pick(SymbolicContext *context, Term condition, Term a, Term b) {
    return term_ite(context->terms, condition, a, b);
}
RULE Term symbolic_float_step(SymbolicContext *context, FloatStep step, const Term *operands) {
    return term_float(context->terms, step, operands);
}
RULE Term symbolic_choose(SymbolicContext *context, ChoiceKind kind, uint32_t bits) {
    return context->choose(context->state, kind, bits);
}
RULE Term symbolic_truth(SymbolicContext *context, bool value) {
    return term_bool(context->terms, value);
}
RULE Term symbolic_both(SymbolicContext *context, Term a, Term b) {
    return term_and(context->terms, a, b);
}
RULE Term symbolic_either(SymbolicContext *context, Term a, Term b) {
    return term_or(context->terms, a, b);
}
RULE Term symbolic_negate(SymbolicContext *context, Term a) {
    return term_not(context->terms, a);
}
RULE bool symbolic_never(Term a) {
    return term_is_false(a);
}

#define SEM(name) symbolic_##name
#define SEM_TYPE(name) Symbolic##name
#include "verify/semantics/rules.h"
