#include "verify/prove/induction/polynomial.h"

enum { EQUATION_LIMIT = 12, MONOMIAL_LIMIT = 16, FACTOR_LIMIT = 6 };

static bool occurs_in(Terms *terms, Term variable, Term term) {
    TermMap seen = {0};
    TermList order = {0};
    term_collect(terms, term, &seen, &order);
    return term_map_get(&seen, variable) != NULL;
}

// Maps a variable to its value under the equation, the latest first. False where there is none.
static bool solve(Terms *terms, Term equation, TermMap *solution) {
    Term difference = term_sub(terms, equation->args[0], equation->args[1]);
    bool is_sum = difference->op == TERM_SUM;
    for (uint32_t i = is_sum ? difference->count : 2; i > 1; i -= 2) {
        Term atom = is_sum ? difference->args[i - 1] : difference;
        if (atom->op != TERM_VARIABLE)
            continue;
        Term values[] = {term_sub(terms, atom, difference), term_add(terms, atom, difference)};
        for (uint32_t k = 0; k < COUNT_OF(values); k++) {
            if (!occurs_in(terms, atom, values[k])) {
                term_map_put(terms, solution, atom, values[k]);
                return true;
            }
        }
    }
    return false;
}

static bool solve_a_conjunct(Terms *terms, Term formula, TermMap *solution) {
    TermList work = {0};
    VEC_PUSH(terms_arena(terms), &work, formula);
    for (uint32_t steps = 0; work.count && steps < 1000; steps++) {
        Term conjunct = VEC_POP(&work);
        for (uint32_t i = 0; conjunct->op == TERM_AND && i < conjunct->count; i++)
            VEC_PUSH(terms_arena(terms), &work, conjunct->args[i]);
        if (conjunct->op == TERM_EQUAL && solve(terms, conjunct, solution))
            return true;
    }
    return false;
}

// The product of two monomials, with its factors in the order of their ids.
static Term monomial(Terms *terms, Term a, Term b) {
    Term factors[FACTOR_LIMIT] = {a, b};
    uint32_t count = 2;
    for (uint32_t i = 0; i < count; i++) {
        while (factors[i]->op == TERM_MUL && count < FACTOR_LIMIT) {
            factors[count++] = factors[i]->args[1];
            factors[i] = factors[i]->args[0];
        }
        for (uint32_t k = i; k && factors[k - 1]->id > factors[k]->id; k--) {
            Term other = factors[k];
            factors[k] = factors[k - 1];
            factors[k - 1] = other;
        }
    }
    for (uint32_t i = 1; i < count; i++)
        factors[0] = term_mul(terms, factors[0], factors[i]);
    return factors[0];
}

// A term as a list of factors and atoms, where the constant is the factor of 1.
static uint32_t summands(Terms *terms, Term a, Term *list) {
    Term one = term_u64(terms, a->bits, 1), minus_one = term_i64(terms, a->bits, -1);
    if (a->op == TERM_SUM && a->count < MONOMIAL_LIMIT) {
        memcpy(list + 1, a->args, a->count * sizeof(Term));
        list[0] = a->args[0];
        list[1] = one;
        return a->count + 1;
    }
    bool is_complement = a->op == TERM_NOT;
    memcpy(
        list,
        (Term[]){is_complement ? minus_one : one, is_complement ? a->args[0] : a, minus_one, one},
        4 * sizeof(Term));
    return is_complement ? 4 : 2;
}

static Term multiply_out(void *context, Term original, Term product) {
    Terms *terms = context;
    (void)original;
    if (product->op != TERM_MUL)
        return product;
    Term left[MONOMIAL_LIMIT], right[MONOMIAL_LIMIT], total = term_u64(terms, product->bits, 0);
    uint32_t left_count = summands(terms, product->args[0], left),
             right_count = summands(terms, product->args[1], right);
    if (left_count * right_count > 4 * MONOMIAL_LIMIT)
        return product;
    for (uint32_t i = 0; i < left_count; i += 2)
        for (uint32_t k = 0; k < right_count; k += 2)
            total = term_add(terms, total,
                             term_mul(terms, term_mul(terms, left[i], right[k]),
                                      monomial(terms, left[i + 1], right[k + 1])));
    return total;
}

Term polynomial_simplify(Terms *terms, Term formula) {
    TermMap map = {0};
    for (uint32_t i = 0; i < EQUATION_LIMIT && solve_a_conjunct(terms, formula, &map); i++) {
        formula = term_substitute(terms, &map, formula);
        term_map_clear(&map);
    }
    return term_rewrite(terms, &map, formula, multiply_out, terms);
}

bool polynomial_has_product(Terms *terms, Term formula, bool multiples) {
    TermMap seen = {0};
    TermList order = {0};
    term_collect(terms, formula, &seen, &order);
    for (uint32_t i = 0; i < order.count; i++) {
        Term a = order.items[i];
        for (uint32_t k = 1; multiples && a->op == TERM_SUM && k < a->count; k += 2)
            if (!wide_is_one(a->args[k]->value) && !term_is_true(a->args[k]))
                return true;
        if (a->op == TERM_MUL)
            return true;
    }
    return false;
}
