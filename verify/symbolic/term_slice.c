// Concatenation, extraction, extension and shifts. A zero extension and a shift by a constant are
// concatenations. Those are flat, and neighbours that continue each other are joined, so the bytes
// of a value put side by side are that value again. A truncation moves into sums and products.
#include "verify/symbolic/term_node.h"

// The operations that one truncation may pass through.
enum { TRUNCATION_STEPS = 24 };

uint32_t term_unsigned_bits(Term a) {
    Term top = a->op == TERM_CONCAT ? a->args[0] : a;
    return a->bits - (term_is_constant(top) ? wide_leading_zeros(top->value) : 0);
}

uint32_t term_signed_bits(Term a) {
    Term top = a->op == TERM_CONCAT ? a->args[0] : a;
    if (top->op == TERM_SEXT)
        return a->bits - (top->bits - top->args[0]->bits);
    if (!term_is_constant(top))
        return a->bits;
    uint32_t copies = 1;
    if (!wide_is_negative(top->value))
        copies = wide_leading_zeros(top->value);
    else
        while (copies < top->bits && wide_bit(top->value, top->bits - 1 - copies))
            copies++;
    return a->bits - copies + 1;
}

static bool is_arithmetic(Term a) {
    return a->op == TERM_SUM || a->op == TERM_MUL;
}

static Term sign_of(Terms *terms, Term a) {
    return term_extract(terms, a, a->bits - 1, 1);
}

// The one part that `high` and `low` make together, or NULL.
static Term join(Terms *terms, Term high, Term low) {
    uint32_t bits = high->bits + low->bits;
    if (term_is_constant(high))
        return term_is_constant(low)
                   ? term_constant(terms, wide_concat(terms->arena, high->value, low->value))
                   : NULL;
    Term extended = high->op == TERM_SEXT ? high->args[0] : high;
    Term joined = NULL;
    if (extended->op == TERM_EXTRACT && extended->detail >= low->bits) {
        Term whole = extended->args[0];
        uint32_t from = (uint32_t)extended->detail - low->bits;
        if (low->op == TERM_EXTRACT && low->args[0] == whole
                ? low->detail == from
                : from == 0 && is_arithmetic(whole) &&
                      low == term_extract(terms, whole, 0, low->bits))
            joined = term_extract(terms, whole, from, extended->bits + low->bits);
    }
    if (!joined && extended->bits == 1 && !term_is_constant(low)) {
        Term inner = low->op == TERM_SEXT ? low->args[0] : low;
        bool related =
            extended == inner || (extended->op == TERM_EXTRACT &&
                                  (extended->args[0] == inner || inner->op == TERM_EXTRACT));
        if (related && extended == sign_of(terms, inner))
            joined = low;
    }
    return joined ? term_sext(terms, joined, bits) : NULL;
}

Term term_concat_all(Terms *terms, uint32_t count, const Term *parts) {
    TermList *stack = &terms->parts;
    uint32_t base = stack->count, bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t piece_count;
        const Term *pieces = term_parts(&parts[i], &piece_count);
        bits += parts[i]->bits;
        for (uint32_t k = 0; k < piece_count; k++) {
            Term piece = pieces[k];
            // Within one concatenation nothing is left to join.
            while (stack->count > base &&
                   (k == 0 || piece != pieces[k] || VEC_LAST(stack) != pieces[k - 1])) {
                Term joined = join(terms, VEC_LAST(stack), piece);
                if (!joined)
                    break;
                stack->count--;
                piece = joined;
            }
            uint32_t joined_count;
            const Term *joined = term_parts(&piece, &joined_count);
            for (uint32_t j = 0; j < joined_count; j++)
                VEC_PUSH(terms->arena, stack, joined[j]);
        }
    }
    count = stack->count - base;
    stack->count = base;
    return count == 1
               ? stack->items[base]
               : term_intern(terms, TERM_CONCAT, sort_bits(bits), 0, count, stack->items + base);
}

Term term_concat(Terms *terms, Term high, Term low) {
    return term_concat_all(terms, 2, (Term[]){high, low});
}

static Term extract_parts(Terms *terms, Term a, uint32_t low, uint32_t bits) {
    Term few[TERM_FLAT_LIMIT];
    Term *parts = a->count <= COUNT_OF(few) ? few : ARENA_ARRAY(terms->arena, Term, a->count);
    uint32_t count = 0, top = a->bits;
    for (uint32_t i = 0; i < a->count && top > low; i++) {
        uint32_t bottom = top - a->args[i]->bits;
        uint32_t from = MAX(bottom, low), to = MIN(top, low + bits);
        if (from < to)
            parts[count++] = term_extract(terms, a->args[i], from - bottom, to - from);
        top = bottom;
    }
    return count == 1 ? parts[0] : term_concat_all(terms, count, parts);
}

Term term_extract(Terms *terms, Term a, uint32_t low, uint32_t bits) {
    REQUIRE(bits && low + bits <= a->bits && !a->index_bits);
    if (bits == a->bits)
        return a;
    switch (a->op) {
    case TERM_CONSTANT:
        return term_constant(terms, wide_extract(terms->arena, a->value, low, bits));
    case TERM_EXTRACT:
        return term_extract(terms, a->args[0], low + (uint32_t)a->detail, bits);
    case TERM_CONCAT:
        return extract_parts(terms, a, low, bits);
    case TERM_SEXT: {
        Term inner = a->args[0];
        uint32_t from = MIN(low, inner->bits - 1);
        return term_sext(terms, term_extract(terms, inner, from, MIN(bits, inner->bits - from)),
                         bits);
    }
    case TERM_ITE:
        if (term_is_constant(a->args[1]) && term_is_constant(a->args[2]))
            return term_ite(terms, a->args[0], term_extract(terms, a->args[1], low, bits),
                            term_extract(terms, a->args[2], low, bits));
        break;
    default:
        break;
    }
    if (low == 0 && is_arithmetic(a)) {
        if (!terms->truncations_open)
            terms->truncations_left = TRUNCATION_STEPS;
        if (terms->truncations_left) {
            terms->truncations_left--;
            terms->truncations_open++;
            Term narrow = term_truncate_arithmetic(terms, a, bits);
            terms->truncations_open--;
            return narrow;
        }
    }
    return term_intern(terms, TERM_EXTRACT, sort_bits(bits), low, 1, &a);
}

Term term_zext(Terms *terms, Term a, uint32_t bits) {
    if (bits <= a->bits)
        return term_extract(terms, a, 0, bits);
    return term_concat(terms, term_u64(terms, bits - a->bits, 0), a);
}

Term term_sext(Terms *terms, Term a, uint32_t bits) {
    if (bits <= a->bits)
        return term_extract(terms, a, 0, bits);
    if (term_is_constant(a))
        return term_constant(terms, wide_sext(terms->arena, a->value, bits));
    if (a->op == TERM_CONCAT) {
        Term top = a->args[0];
        return term_concat(terms, term_sext(terms, top, top->bits + bits - a->bits),
                           term_extract(terms, a, 0, a->bits - top->bits));
    }
    return term_intern(terms, TERM_SEXT, sort_bits(bits), 0, 1, a->op == TERM_SEXT ? a->args : &a);
}

static Term shift(Terms *terms, TermOp op, Term a, Term amount) {
    REQUIRE(a->bits == amount->bits);
    if (term_is_false(a) || term_is_false(amount))
        return a;
    if (!term_is_constant(amount))
        return term_intern_pair(terms, op, a->bits, a, amount);
    uint32_t bits = a->bits, by = (uint32_t)MIN(wide_saturate(amount->value), bits);
    if (op == TERM_ASHR) {
        by = MIN(by, bits - 1);
        return term_sext(terms, term_extract(terms, a, by, bits - by), bits);
    }
    if (by == bits)
        return term_u64(terms, bits, 0);
    if (op == TERM_LSHR)
        return term_zext(terms, term_extract(terms, a, by, bits - by), bits);
    if (is_arithmetic(a) || a->op == TERM_NOT) {
        Wide factor = wide_shl(terms->arena, wide_from_u64(terms->arena, bits, 1), by);
        return term_mul(terms, a, term_constant(terms, factor));
    }
    return term_concat(terms, term_extract(terms, a, 0, bits - by), term_u64(terms, by, 0));
}

Term term_shl(Terms *terms, Term a, Term amount) {
    return shift(terms, TERM_SHL, a, amount);
}

Term term_lshr(Terms *terms, Term a, Term amount) {
    return shift(terms, TERM_LSHR, a, amount);
}

Term term_ashr(Terms *terms, Term a, Term amount) {
    return shift(terms, TERM_ASHR, a, amount);
}
