// Polynomials as functions of one loop's iteration. Sums use Newton's forward differences: the sum
// of f(0) to f(k - 1) is the sum over j of (the j-th difference of f at 0) * choose(k, j + 1).
#include "core/analysis/evolution/poly.h"

enum { NOT_POLYNOMIAL = POLY_DEGREE_LIMIT + 1 };

static const Poly *atom_at(Algebra *algebra, const Atom *atom, const Loop *loop,
                           const Poly *iteration) {
    if (!atom->extent.iterates || poly_is_invariant(algebra, atom->poly, loop))
        return atom->poly;
    const Poly *left = poly_at(algebra, atom->left, loop, iteration);
    const Poly *right = poly_at(algebra, atom->right, loop, iteration);
    switch (atom->kind) {
    case ATOM_VALUE:
    case ATOM_ITERATION:
        return atom->loop == loop ? iteration : atom->poly;
    case ATOM_WRAP:
        return poly_wrap(algebra, left, atom->width, atom->is_signed);
    case ATOM_QUOTIENT:
        return poly_quotient(algebra, left, right);
    case ATOM_REMAINDER:
        return poly_remainder(algebra, left, right);
    case ATOM_MAX:
    case ATOM_MIN:
        return poly_extreme(algebra, atom->kind, left, right);
    case ATOM_CHOOSE:
        return poly_choose(algebra, left, atom->width);
    case ATOM_PRODUCT:
        left = atom_at(algebra, atom->factors[0], loop, iteration);
        for (uint32_t i = 1; i < atom->width; i++)
            left =
                poly_multiply(algebra, left, atom_at(algebra, atom->factors[i], loop, iteration));
        return left;
    }
    UNREACHABLE();
}

const Poly *poly_at(Algebra *algebra, const Poly *a, const Loop *loop, const Poly *iteration) {
    if (!a || !a->extent.iterates)
        return a;
    const Poly *result = poly_constant(algebra, a->sum.constant);
    for (uint32_t i = 0; i < a->sum.count; i++)
        result = poly_add_scaled(algebra, result,
                                 atom_at(algebra, a->sum.terms[i].atom, loop, iteration),
                                 a->sum.terms[i].coefficient);
    return result;
}

static uint32_t degree(const Algebra *algebra, const Poly *a, const Loop *loop);

static uint32_t atom_degree(const Algebra *algebra, const Atom *atom, const Loop *loop) {
    if (poly_is_invariant(algebra, atom->poly, loop))
        return 0;
    if (atom->kind == ATOM_CHOOSE)
        return atom->width * degree(algebra, atom->left, loop);
    if (atom->kind != ATOM_PRODUCT)
        return atom->loop == loop ? 1 : NOT_POLYNOMIAL;
    uint32_t total = 0;
    for (uint32_t i = 0; i < atom->width; i++)
        total += atom_degree(algebra, atom->factors[i], loop);
    return total;
}

static uint32_t degree(const Algebra *algebra, const Poly *a, const Loop *loop) {
    uint32_t highest = a ? 0 : NOT_POLYNOMIAL;
    for (uint32_t i = 0; a && i < a->sum.count; i++) {
        uint32_t own = atom_degree(algebra, a->sum.terms[i].atom, loop);
        highest = MAX(highest, own);
    }
    return MIN(highest, NOT_POLYNOMIAL);
}

static void find_differences(Algebra *algebra, const Poly *a, const Loop *loop, uint32_t highest,
                             const Poly **differences) {
    for (uint32_t i = 0; i <= highest; i++)
        differences[i] = poly_at(algebra, a, loop, poly_constant(algebra, i));
    for (uint32_t round = 1; round <= highest; round++) {
        for (uint32_t i = highest; i >= round; i--)
            differences[i] = poly_subtract(algebra, differences[i], differences[i - 1]);
    }
}

bool poly_as_affine(Algebra *algebra, const Poly *a, const Loop *loop, const Poly **start,
                    const Poly **step) {
    if (degree(algebra, a, loop) > 1)
        return false;
    const Poly *differences[2];
    find_differences(algebra, a, loop, 1, differences);
    *start = differences[0];
    *step = differences[1];
    return *step != NULL;
}

const Poly *poly_accumulate(Algebra *algebra, const Poly *a, const Loop *loop) {
    uint32_t highest = degree(algebra, a, loop);
    if (highest >= POLY_DEGREE_LIMIT)
        return NULL;
    const Poly *differences[POLY_DEGREE_LIMIT], *iteration = poly_iteration(algebra, loop);
    find_differences(algebra, a, loop, highest, differences);
    const Poly *total = poly_multiply(algebra, differences[0], iteration);
    for (uint32_t i = 1; i <= highest; i++)
        total = poly_add(
            algebra, total,
            poly_multiply(algebra, differences[i], poly_choose(algebra, iteration, i + 1)));
    return total;
}
