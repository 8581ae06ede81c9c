// Arithmetic. A sum is a constant plus multiples of atoms in the order of their ids. A complement
// and a left shift by a constant are read as the multiples that they are, and a lone multiple of
// such a shape is written back that way, so `x * 4 + 1` and `x << 2 | 1` are one term. Products
// are not distributed over sums: that would hide equal factors from the solver.
#include "verify/symbolic/term_node.h"

typedef struct {
    Wide factor;
    Term atom;
} Multiple;

typedef struct {
    Wide constant;
    uint32_t count;
    Multiple items[2 * TERM_FLAT_LIMIT];
} Sum;

static void sum_start(Terms *terms, Sum *sum, uint32_t bits) {
    sum->constant = wide_from_u64(terms->arena, bits, 0);
    sum->count = 0;
}

static void add_atom(Terms *terms, Sum *sum, Wide factor, Term atom) {
    uint32_t at = 0;
    while (at < sum->count && sum->items[at].atom->id < atom->id)
        at++;
    Multiple *item = &sum->items[at];
    if (at < sum->count && item->atom == atom) {
        item->factor = wide_add(terms->arena, item->factor, factor);
        if (wide_is_zero(item->factor))
            memmove(item, item + 1, (--sum->count - at) * sizeof(*item));
    } else if (!wide_is_zero(factor)) {
        REQUIRE(sum->count < COUNT_OF(sum->items));
        memmove(item + 1, item, (sum->count++ - at) * sizeof(*item));
        *item = (Multiple){factor, atom};
    }
}

static void add_constant(Terms *terms, Sum *sum, Wide factor, Wide value) {
    sum->constant = wide_add(terms->arena, sum->constant, wide_mul(terms->arena, factor, value));
}

// For a concatenation that ends in a constant: a term of the full width whose low bits are the
// other parts, undoing the truncation that a shift made. NULL where there is no plain one.
static Term unshifted(Terms *terms, Term shifted) {
    Term top = shifted->args[0];
    uint32_t shift = shifted->args[shifted->count - 1]->bits;
    if (top->op == TERM_EXTRACT && top->detail == 0 && shifted->count == 2 &&
        top->args[0]->bits == shifted->bits)
        return top->args[0]->op == TERM_SUM ? NULL : top->args[0];
    if (top->op == TERM_SEXT && shifted->count == 2)
        return term_sext(terms, top, shifted->bits);
    if (term_is_false(top))
        return term_lshr(terms, shifted, term_u64(terms, shifted->bits, shift));
    return NULL;
}

// Adds factor * a, in at most TERM_FLAT_LIMIT atoms.
static void add_term(Terms *terms, Sum *sum, Wide factor, Term a) {
    Arena *arena = terms->arena;
    if (a->op == TERM_NOT) {
        sum->constant = wide_sub(arena, sum->constant, factor);
        factor = wide_neg(arena, factor);
        a = a->args[0];
    }
    if (a->op == TERM_CONCAT && term_is_constant(a->args[a->count - 1])) {
        Wide low = a->args[a->count - 1]->value;
        Term atom = unshifted(terms, a);
        if (atom) {
            add_constant(terms, sum, factor, wide_zext(arena, low, a->bits));
            factor = wide_shl(arena, factor, low.bits);
            a = atom;
        }
    }
    if (term_is_constant(a)) {
        add_constant(terms, sum, factor, a->value);
    } else if (a->op == TERM_SUM && a->count / 2 <= TERM_FLAT_LIMIT) {
        add_constant(terms, sum, factor, a->args[0]->value);
        for (uint32_t i = 1; i < a->count; i += 2)
            add_atom(terms, sum, wide_mul(arena, factor, a->args[i]->value), a->args[i + 1]);
    } else {
        add_atom(terms, sum, factor, a);
    }
}

// The simpler spelling of a sum with one atom, or NULL.
static Term lone_multiple(Terms *terms, Multiple item, Wide constant) {
    uint32_t bits = constant.bits, shift = wide_trailing_zeros(item.factor);
    if (wide_is_one(item.factor) && wide_is_zero(constant))
        return item.atom;
    if (item.atom->op == TERM_SUM)
        return NULL;
    if (wide_is_all_ones(item.factor) && wide_is_all_ones(constant))
        return term_not(terms, item.atom);
    if (!shift || wide_popcount(item.factor) != 1 || bits - wide_leading_zeros(constant) > shift ||
        item.atom->op == TERM_MUL)
        return NULL;
    return term_concat(terms, term_extract(terms, item.atom, 0, bits - shift),
                       term_constant(terms, wide_zext(terms->arena, constant, shift)));
}

static Term sum_finish(Terms *terms, const Sum *sum) {
    if (!sum->count)
        return term_constant(terms, sum->constant);
    Term simpler = sum->count == 1 ? lone_multiple(terms, sum->items[0], sum->constant) : NULL;
    if (simpler)
        return simpler;
    Term arguments[2 * COUNT_OF(sum->items) + 1];
    arguments[0] = term_constant(terms, sum->constant);
    for (uint32_t i = 0; i < sum->count; i++) {
        arguments[2 * i + 1] = term_constant(terms, sum->items[i].factor);
        arguments[2 * i + 2] = sum->items[i].atom;
    }
    return term_intern(terms, TERM_SUM, sort_bits(sum->constant.bits), 0, 2 * sum->count + 1,
                       arguments);
}

static void sum_of_pair(Terms *terms, Sum *sum, Term a, int64_t sign, Term b) {
    sum_start(terms, sum, a->bits);
    add_term(terms, sum, wide_from_u64(terms->arena, a->bits, 1), a);
    add_term(terms, sum, wide_from_i64(terms->arena, a->bits, sign), b);
}

static Term add_or_subtract(Terms *terms, Term a, int64_t sign, Term b) {
    REQUIRE(a->bits == b->bits);
    if (term_is_false(b))
        return a;
    if (a->bits == 1)
        return term_xor(terms, a, b);
    Sum sum;
    sum_of_pair(terms, &sum, a, sign, b);
    return sum_finish(terms, &sum);
}

Term term_add(Terms *terms, Term a, Term b) {
    term_order_pair(&a, &b);
    return add_or_subtract(terms, a, 1, b);
}

Term term_sub(Terms *terms, Term a, Term b) {
    return a == b ? term_u64(terms, a->bits, 0) : add_or_subtract(terms, a, -1, b);
}

Term term_neg(Terms *terms, Term a) {
    return term_sub(terms, term_u64(terms, a->bits, 0), a);
}

Term term_sum(Terms *terms, uint32_t count, const Term *arguments) {
    Term result = arguments[0];
    if (result->bits == 1) {
        for (uint32_t i = 1; i < count; i += 2)
            result = term_xor(terms, result, term_and(terms, arguments[i], arguments[i + 1]));
        return result;
    }
    Sum sum = {.constant = result->value};
    for (uint32_t i = 1; i < count; i += 2) {
        if (sum.count > TERM_FLAT_LIMIT) {
            Term full = sum_finish(terms, &sum);
            sum_start(terms, &sum, full->bits);
            add_atom(terms, &sum, wide_from_u64(terms->arena, full->bits, 1), full);
        }
        add_term(terms, &sum, arguments[i]->value, arguments[i + 1]);
    }
    return sum_finish(terms, &sum);
}

static Term scale(Terms *terms, Wide factor, Term a) {
    if (wide_is_one(factor))
        return a;
    Sum sum;
    sum_start(terms, &sum, a->bits);
    add_term(terms, &sum, factor, a);
    return sum_finish(terms, &sum);
}

// Moves the constant factor of a lone multiple into `factor`.
static Term without_factor(Terms *terms, Term a, Wide *factor) {
    Sum sum;
    sum_start(terms, &sum, a->bits);
    add_term(terms, &sum, wide_from_u64(terms->arena, a->bits, 1), a);
    if (sum.count != 1 || !wide_is_zero(sum.constant))
        return a;
    *factor = wide_mul(terms->arena, *factor, sum.items[0].factor);
    return sum.items[0].atom;
}

Term term_mul(Terms *terms, Term a, Term b) {
    REQUIRE(a->bits == b->bits);
    if (a->bits == 1)
        return term_and(terms, a, b);
    term_order_pair(&a, &b);
    if (term_is_constant(b))
        return scale(terms, b->value, a);
    Wide factor = wide_from_u64(terms->arena, a->bits, 1);
    a = without_factor(terms, a, &factor);
    b = without_factor(terms, b, &factor);
    term_order_pair(&a, &b);
    return scale(terms, factor, term_intern_pair(terms, TERM_MUL, a->bits, a, b));
}

Term term_truncate_arithmetic(Terms *terms, Term a, uint32_t bits) {
    Term arguments[4 * TERM_FLAT_LIMIT + 1] = {0};
    for (uint32_t i = 0; i < a->count; i++)
        arguments[i] = term_extract(terms, a->args[i], 0, bits);
    return a->op == TERM_MUL ? term_mul(terms, arguments[0], arguments[1])
                             : term_sum(terms, a->count, arguments);
}

void term_cancel(Terms *terms, Term *a, Term *b) {
    if ((*a)->op != TERM_SUM && (*b)->op != TERM_SUM)
        return;
    Sum sum;
    sum_of_pair(terms, &sum, *a, -1, *b);
    const Multiple *items = sum.items;
    bool positive = sum.count && wide_is_one(items[0].factor);
    bool unit = positive || (sum.count && wide_is_all_ones(items[0].factor));
    if (sum.count == 0) {
        *a = term_constant(terms, sum.constant);
        *b = term_u64(terms, sum.constant.bits, 0);
    } else if (sum.count == 1 && unit) {
        *a = items[0].atom;
        *b = term_constant(terms, positive ? wide_neg(terms->arena, sum.constant) : sum.constant);
    } else if (sum.count == 2 && unit && wide_is_zero(sum.constant) &&
               wide_is_zero(wide_add(terms->arena, items[0].factor, items[1].factor))) {
        *a = items[0].atom;
        *b = items[1].atom;
    }
}

static Term divide(Terms *terms, TermOp op, Wide (*fold)(Arena *, Wide, Wide), Term a, Term b) {
    REQUIRE(a->bits == b->bits);
    if (term_is_constant(a) && term_is_constant(b))
        return term_constant(terms, fold(terms->arena, a->value, b->value));
    bool remainder = op == TERM_UREM || op == TERM_SREM;
    if (remainder && (a == b || term_is_false(a)))
        return term_u64(terms, a->bits, 0);
    if (term_is_constant(b) && wide_popcount(b->value) == 1) {
        uint32_t shift = wide_trailing_zeros(b->value);
        if (shift == 0)
            return remainder ? term_u64(terms, a->bits, 0) : a;
        if (op == TERM_UDIV)
            return term_lshr(terms, a, term_u64(terms, a->bits, shift));
        if (op == TERM_UREM)
            return term_zext(terms, term_extract(terms, a, 0, shift), a->bits);
    }
    return term_intern_pair(terms, op, a->bits, a, b);
}

Term term_udiv(Terms *terms, Term a, Term b) {
    return divide(terms, TERM_UDIV, wide_udiv, a, b);
}

Term term_urem(Terms *terms, Term a, Term b) {
    return divide(terms, TERM_UREM, wide_urem, a, b);
}

Term term_sdiv(Terms *terms, Term a, Term b) {
    return divide(terms, TERM_SDIV, wide_sdiv, a, b);
}

Term term_srem(Terms *terms, Term a, Term b) {
    return divide(terms, TERM_SREM, wide_srem, a, b);
}
