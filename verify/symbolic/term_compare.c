// Comparisons and overflow tests. Operands that are both extended are compared at the width that
// holds them, so a widened comparison is the narrow one.
#include "verify/symbolic/term_node.h"

// One step of an equality towards its simplest operands. False where there is none.
static bool narrow_equality(Terms *terms, Term *a, Term *b) {
    Term left = *a, right = *b;
    if (left->op == TERM_NOT && (right->op == TERM_NOT || term_is_constant(right))) {
        *a = left->args[0];
        *b = term_not(terms, right);
        return true;
    }
    if (left->op == TERM_XOR && left->count == 2 && term_is_false(right)) {
        *a = left->args[0];
        *b = left->args[1];
        return true;
    }
    uint32_t bits = MAX(MAX(term_unsigned_bits(left), term_unsigned_bits(right)), 1);
    bits = MIN(bits, MAX(term_signed_bits(left), term_signed_bits(right)));
    if (bits < left->bits) {
        *a = term_extract(terms, left, 0, bits);
        *b = term_extract(terms, right, 0, bits);
        return true;
    }
    term_cancel(terms, a, b);
    return *a != left || *b != right;
}

// a = constant, where the constant parts of a decide it or can be left out. Otherwise NULL.
static Term equal_by_parts(Terms *terms, Term a, Term constant) {
    Term unknown = NULL;
    uint32_t unknown_count = 0, unknown_low = 0, low = a->bits;
    for (uint32_t i = 0; i < a->count; i++) {
        Term part = a->args[i];
        low -= part->bits;
        if (!term_is_constant(part)) {
            unknown = part;
            unknown_low = low;
            unknown_count++;
        } else if (part != term_extract(terms, constant, low, part->bits)) {
            return term_bool(terms, false);
        }
    }
    // Only a part that ends the descent: any other could lead to a concatenation again.
    if (unknown_count != 1 || unknown->op == TERM_SUM || unknown->op == TERM_NOT ||
        unknown->op == TERM_XOR)
        return NULL;
    return term_equal(terms, unknown, term_extract(terms, constant, unknown_low, unknown->bits));
}

Term term_equal(Terms *terms, Term a, Term b) {
    REQUIRE(a->bits == b->bits && a->index_bits == b->index_bits);
    bool is_vector = a->bits && !a->index_bits;
    uint32_t steps = 0;
    do {
        term_order_pair(&a, &b);
        if (a == b || term_is_constant(a))
            return term_bool(terms, a == b);
        if (is_vector && a->bits == 1)
            return term_not(terms, term_xor(terms, a, b));
    } while (is_vector && steps++ < TERM_FLAT_LIMIT && narrow_equality(terms, &a, &b));
    if (term_is_constant(b)) {
        if (term_signed_bits(b) > term_signed_bits(a))
            return term_bool(terms, false);
        if (a->op == TERM_ITE && term_is_constant(a->args[1]) && term_is_constant(a->args[2]))
            return term_ite(terms, a->args[0], term_bool(terms, a->args[1] == b),
                            term_bool(terms, a->args[2] == b));
        Term simpler = a->op == TERM_CONCAT ? equal_by_parts(terms, a, b) : NULL;
        if (simpler)
            return simpler;
    }
    return term_intern_pair(terms, TERM_EQUAL, 1, a, b);
}

Term term_distinct(Terms *terms, Term a, Term b) {
    return term_not(terms, term_equal(terms, a, b));
}

// The least or the greatest value that the outermost operation allows.
static Wide bound_of(Arena *arena, Term a, bool is_signed, bool upper) {
    if (term_is_constant(a))
        return a->value;
    uint32_t bits = term_unsigned_bits(a);
    if (!is_signed || bits < a->bits)
        return wide_zext(arena, wide_from_i64(arena, bits, upper ? -1 : 0), a->bits);
    bits = term_signed_bits(a);
    return wide_sext(arena, (upper ? wide_signed_max : wide_signed_min)(arena, bits), a->bits);
}

static Term less(Terms *terms, bool is_signed, Term a, Term b) {
    REQUIRE(a->bits == b->bits);
    Arena *arena = terms->arena;
    int (*compare)(Wide, Wide) = is_signed ? wide_compare_signed : wide_compare_unsigned;
    if (compare(bound_of(arena, a, is_signed, true), bound_of(arena, b, is_signed, false)) < 0)
        return term_bool(terms, true);
    if (a == b ||
        compare(bound_of(arena, a, is_signed, false), bound_of(arena, b, is_signed, true)) >= 0)
        return term_bool(terms, false);
    if (a->bits == 1)
        return is_signed ? term_and(terms, a, term_not(terms, b))
                         : term_and(terms, term_not(terms, a), b);
    uint32_t bits = MAX(term_unsigned_bits(a), term_unsigned_bits(b));
    if (bits < a->bits)
        is_signed = false;
    else
        bits = MAX(term_signed_bits(a), term_signed_bits(b));
    if (bits < a->bits)
        return less(terms, is_signed, term_extract(terms, a, 0, bits),
                    term_extract(terms, b, 0, bits));
    // A constant goes to the right: c < x is not x < c + 1, where c is not the greatest value.
    if (term_is_constant(a))
        return term_not(terms,
                        less(terms, is_signed, b, term_add(terms, a, term_u64(terms, bits, 1))));
    if (!is_signed && term_is_constant(b) && wide_is_one(b->value))
        return term_equal(terms, a, term_u64(terms, bits, 0));
    return term_intern_pair(terms, is_signed ? TERM_SLT : TERM_ULT, 1, a, b);
}

Term term_ult(Terms *terms, Term a, Term b) {
    return less(terms, false, a, b);
}

Term term_ule(Terms *terms, Term a, Term b) {
    return term_not(terms, less(terms, false, b, a));
}

Term term_slt(Terms *terms, Term a, Term b) {
    return less(terms, true, a, b);
}

Term term_sle(Terms *terms, Term a, Term b) {
    return term_not(terms, less(terms, true, b, a));
}

static bool constants_overflow(Arena *arena, Overflow kind, Wide a, Wide b) {
    Wide (*extend)(Arena *, Wide, uint32_t) = overflow_is_signed(kind) ? wide_sext : wide_zext;
    Wide (*apply)(Arena *, Wide, Wide) = kind <= OVERFLOW_SADD   ? wide_add
                                         : kind <= OVERFLOW_SSUB ? wide_sub
                                                                 : wide_mul;
    uint32_t bits = kind >= OVERFLOW_UMUL ? 2 * a.bits : a.bits + 1;
    Wide exact = apply(arena, extend(arena, a, bits), extend(arena, b, bits));
    return !wide_equal(exact, extend(arena, apply(arena, a, b), bits));
}

Term term_overflows(Terms *terms, Overflow kind, Term a, Term b) {
    REQUIRE(a->bits == b->bits);
    bool is_signed = overflow_is_signed(kind), product = kind >= OVERFLOW_UMUL;
    bool difference = kind == OVERFLOW_USUB || kind == OVERFLOW_SSUB;
    if (!difference)
        term_order_pair(&a, &b);
    if (term_is_constant(a) && term_is_constant(b))
        return term_bool(terms, constants_overflow(terms->arena, kind, a->value, b->value));
    if (term_is_false(b) || (difference && a == b))
        return term_bool(terms, false);
    if (product && a->bits > 1 && term_is_constant(b) && wide_is_one(b->value))
        return term_bool(terms, false);
    if (kind == OVERFLOW_SSUB && term_is_constant(b) && wide_trailing_zeros(b->value) < b->bits - 1)
        return term_overflows(terms, OVERFLOW_SADD, a, term_neg(terms, b));
    uint32_t (*bits_of)(Term) = is_signed ? term_signed_bits : term_unsigned_bits;
    uint32_t needed = product ? bits_of(a) + bits_of(b) : MAX(bits_of(a), bits_of(b)) + 1;
    if (kind != OVERFLOW_USUB && needed <= a->bits)
        return term_bool(terms, false);
    return term_intern(terms, TERM_OVERFLOW, sort_bits(1), kind, 2, (Term[]){a, b});
}
