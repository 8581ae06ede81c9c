#include "verify/smt/lower.h"

// The symbols of the functions that stand for abstracted operations.
#define ABSTRACT_SYMBOLS UINT64_C(0xffab000000000000)

typedef struct {
    Terms *terms;
    SolverOptions options;
} Lowering;

// Any commutative f is g(a, b) & g(b, a) for g = f, so the second form loses nothing.
static Term uninterpreted(Terms *terms, Term a, bool commutes) {
    uint64_t symbol = ABSTRACT_SYMBOLS | a->detail << 8 | a->op;
    Term result = term_apply(terms, symbol, term_sort(a), a->count, a->args);
    if (!commutes)
        return result;
    Term swapped[3] = {a->args[1], a->args[0], a->args[a->count - 1]};
    return term_and(terms, result, term_apply(terms, symbol, term_sort(a), a->count, swapped));
}

static Term sign_of(Terms *terms, Term a) {
    return term_extract(terms, a, a->bits - 1, 1);
}

// With a constant operand, the values that do not overflow are a range.
static Term overflows_by_constant(Terms *terms, Overflow kind, Term a, Wide constant) {
    Arena *arena = terms_arena(terms);
    uint32_t bits = a->bits, wider = bits + 1;
    bool is_signed = overflow_is_signed(kind);
    Wide (*extend)(Arena *, Wide, uint32_t) = is_signed ? wide_sext : wide_zext;
    Wide least = is_signed ? wide_signed_min(arena, bits) : wide_from_u64(arena, bits, 0);
    Wide most = wide_not(arena, least);
    bool negative = is_signed && wide_is_negative(constant);
    Wide low = least, high = most;
    if (kind == OVERFLOW_UADD || kind == OVERFLOW_SADD) {
        *(negative ? &low : &high) = wide_sub(arena, negative ? least : most, constant);
    } else {
        Wide by = extend(arena, constant, wider);
        low = wide_sdiv(arena, extend(arena, negative ? most : least, wider), by);
        high = wide_sdiv(arena, extend(arena, negative ? least : most, wider), by);
        low = wide_zext(arena, low, bits);
        high = negative && wide_is_all_ones(constant) ? most : wide_zext(arena, high, bits);
    }
    Term (*less)(Terms *, Term, Term) = is_signed ? term_slt : term_ult;
    return term_or(terms, less(terms, a, term_constant(terms, low)),
                   less(terms, term_constant(terms, high), a));
}

// A product overflows where the operands' magnitudes have too many bits together; in the one
// doubtful case, a product that is one bit wider tells. That is a quarter of the full multiplier.
static Term product_overflows(Terms *terms, bool is_signed, Term a, Term b) {
    uint32_t bits = a->bits, digits = bits - is_signed;
    Term (*extend)(Terms *, Term, uint32_t) = is_signed ? term_sext : term_zext;
    Term product = term_mul(terms, extend(terms, a, bits + 1), extend(terms, b, bits + 1));
    Term result = sign_of(terms, product);
    Term none = term_bool(terms, false), high_in_b = none;
    if (is_signed)
        result = term_xor(terms, result, term_extract(terms, product, bits - 1, 1));
    Term a_sign = is_signed ? sign_of(terms, a) : none,
         b_sign = is_signed ? sign_of(terms, b) : none;
    for (uint32_t i = 1; i < digits; i++) {
        Term in_a = term_xor(terms, term_extract(terms, a, i, 1), a_sign);
        Term in_b = term_xor(terms, term_extract(terms, b, digits - i, 1), b_sign);
        high_in_b = term_or(terms, high_in_b, in_b);
        result = term_or(terms, result, term_and(terms, in_a, high_in_b));
    }
    return result;
}

static Term lower_overflow(const Lowering *lowering, Term test) {
    Terms *terms = lowering->terms;
    Overflow kind = (Overflow)test->detail;
    Term a = test->args[0], b = test->args[1];
    if (kind != OVERFLOW_USUB && kind != OVERFLOW_SSUB && term_is_constant(b))
        return overflows_by_constant(terms, kind, a, b->value);
    switch (kind) {
    case OVERFLOW_UADD:
        return term_ult(terms, term_add(terms, a, b), a);
    case OVERFLOW_USUB:
        return term_ult(terms, a, b);
    case OVERFLOW_SADD:
    case OVERFLOW_SSUB: {
        bool adds = kind == OVERFLOW_SADD;
        Term result = (adds ? term_add : term_sub)(terms, a, b);
        Term signs =
            (adds ? term_equal : term_distinct)(terms, sign_of(terms, a), sign_of(terms, b));
        return term_and(terms, signs, term_xor(terms, sign_of(terms, a), sign_of(terms, result)));
    }
    case OVERFLOW_UMUL:
    case OVERFLOW_SMUL:
        return lowering->options.abstract_nonlinear
                   ? uninterpreted(terms, test, true)
                   : product_overflows(terms, kind == OVERFLOW_SMUL, a, b);
    }
    UNREACHABLE();
}

static Term lower(void *context, Term original, Term a) {
    const Lowering *lowering = context;
    Terms *terms = lowering->terms;
    (void)original;
    switch (a->op) {
    case TERM_OVERFLOW:
        return lower_overflow(lowering, a);
    case TERM_MUL:
    case TERM_UDIV:
    case TERM_UREM:
    case TERM_SDIV:
    case TERM_SREM:
        return lowering->options.abstract_nonlinear ? uninterpreted(terms, a, a->op == TERM_MUL)
                                                    : a;
    case TERM_FLOAT: {
        FloatOperator kind = term_float_step(a).kind;
        if (!lowering->options.abstract_floats && kind != FLOAT_REM)
            return a;
        return uninterpreted(terms, a, kind == FLOAT_ADD || kind == FLOAT_MUL || kind == FLOAT_FMA);
    }
    default:
        return a;
    }
}

Term lower_term(Terms *terms, TermMap *done, Term root, SolverOptions options) {
    return term_rewrite(terms, done, root, lower, &(Lowering){terms, options});
}
