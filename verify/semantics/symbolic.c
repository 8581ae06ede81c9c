#include "verify/semantics/symbolic.h"

Term symbolic_binary(SymbolicContext *context, Opcode opcode, Term a, Term b) {
    static Term (*const makers[OPCODE_COUNT])(Terms *, Term, Term) = {
        [OP_ADD] = term_add,   [OP_SUB] = term_sub,   [OP_MUL] = term_mul,   [OP_UDIV] = term_udiv,
        [OP_SDIV] = term_sdiv, [OP_UREM] = term_urem, [OP_SREM] = term_srem, [OP_SHL] = term_shl,
        [OP_LSHR] = term_lshr, [OP_ASHR] = term_ashr, [OP_AND] = term_and,   [OP_OR] = term_or,
        [OP_XOR] = term_xor,
    };
    return makers[opcode](context->terms, a, b);
}

Term symbolic_compare(SymbolicContext *context, Predicate predicate, Term a, Term b) {
    Terms *terms = context->terms;
    switch (predicate) {
    case ICMP_EQ:
        return term_equal(terms, a, b);
    case ICMP_NE:
        return term_distinct(terms, a, b);
    case ICMP_ULT:
        return term_ult(terms, a, b);
    case ICMP_ULE:
        return term_ule(terms, a, b);
    case ICMP_SLT:
        return term_slt(terms, a, b);
    case ICMP_SLE:
        return term_sle(terms, a, b);
    default:
        return symbolic_compare(context, predicate_swapped(predicate), b, a);
    }
}

Term symbolic_overflows(SymbolicContext *context, Opcode opcode, bool is_signed, Term a, Term b) {
    Overflow kind = opcode == OP_ADD   ? (is_signed ? OVERFLOW_SADD : OVERFLOW_UADD)
                    : opcode == OP_SUB ? (is_signed ? OVERFLOW_SSUB : OVERFLOW_USUB)
                                       : (is_signed ? OVERFLOW_SMUL : OVERFLOW_UMUL);
    return term_overflows(context->terms, kind, a, b);
}

// Counts in as few bits as hold the width, which keeps the solver's circuits small.
Term symbolic_count(SymbolicContext *context, Intrinsic intrinsic, Term a) {
    Terms *terms = context->terms;
    uint32_t bits = 32 - (uint32_t)__builtin_clz(a->bits);
    Term count = term_u64(terms, bits, intrinsic == INTRINSIC_CTPOP ? 0 : a->bits);
    for (uint32_t zeros = a->bits; zeros-- > 0;) {
        Term bit =
            term_extract(terms, a, intrinsic == INTRINSIC_CTLZ ? a->bits - 1 - zeros : zeros, 1);
        count = intrinsic == INTRINSIC_CTPOP
                    ? term_add(terms, count, term_zext(terms, bit, bits))
                    : term_ite(terms, bit, term_u64(terms, bits, zeros), count);
    }
    return term_zext(terms, count, a->bits);
}
