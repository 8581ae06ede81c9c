// Constructors put their result in normal form: like terms are collected, products are multiplied
// out, and an atom is only made where intervals do not decide it.
#include "core/analysis/evolution/poly.h"

static const Sum empty_sum;

bool sum_combine(Sum *result, Summand storage[POLY_TERM_LIMIT], const Sum *a, Integer a_factor,
                 const Sum *b, Integer b_factor) {
    uint32_t count = 0;
    // The last round is for the constants.
    for (uint32_t i = 0, k = 0;;) {
        const Atom *left = i < a->count ? a->terms[i].atom : NULL;
        const Atom *right = k < b->count ? b->terms[k].atom : NULL;
        const Atom *atom = !left || (right && right->rank > left->rank) ? right : left;
        Integer x = !atom ? a->constant : atom == left ? a->terms[i++].coefficient : 0;
        Integer y = !atom ? b->constant : atom == right ? b->terms[k++].coefficient : 0;
        x = x ? integer_multiply(x, a_factor) : 0;
        y = y ? integer_multiply(y, b_factor) : 0;
        if (!integer_is_finite(x) || !integer_is_finite(y) || !integer_is_finite(x + y))
            return false;
        if (!atom) {
            *result = (Sum){x + y, storage, count};
            return true;
        }
        if (x + y == 0)
            continue;
        if (count == POLY_TERM_LIMIT)
            return false;
        storage[count++] = (Summand){x + y, atom};
    }
}

Interval sum_range(const Sum *sum) {
    Interval range = {sum->constant, sum->constant};
    for (uint32_t i = 0; i < sum->count; i++)
        range = interval_add(range,
                             interval_scale(sum->terms[i].atom->range, sum->terms[i].coefficient));
    return range;
}

// ---- Interning

static uint32_t home_depth(const Algebra *algebra, const Block *home) {
    return home ? algebra->forest->tree->depth[home->value.id] + 1 : 0;
}

// The definitions of the parts all dominate one point, so the deepest of them is the last.
static void extend(const Algebra *algebra, Extent *extent, const Extent *part) {
    if (home_depth(algebra, part->home) > home_depth(algebra, extent->home))
        extent->home = part->home;
    extent->size += part->size;
    extent->iterates |= part->iterates;
}

static bool is_same_sum(const void *item, const void *wanted) {
    const Sum *a = &((const Poly *)item)->sum, *b = wanted;
    if (a->constant != b->constant || a->count != b->count)
        return false;
    for (uint32_t i = 0; i < a->count; i++) {
        if (a->terms[i].atom != b->terms[i].atom ||
            a->terms[i].coefficient != b->terms[i].coefficient)
            return false;
    }
    return true;
}

static const Poly *intern_sum(Algebra *algebra, const Sum *sum) {
    uint64_t hash = hash_mix(hash_mix(1, (uint64_t)sum->constant), (uint64_t)(sum->constant >> 64));
    for (uint32_t i = 0; i < sum->count; i++)
        hash =
            hash_mix(hash_mix(hash, sum->terms[i].atom->rank), (uint64_t)sum->terms[i].coefficient);
    Poly *poly = map_find(&algebra->polys, hash, is_same_sum, sum);
    if (poly)
        return poly;
    Extent extent = {0};
    for (uint32_t i = 0; i < sum->count; i++)
        extend(algebra, &extent, &sum->terms[i].atom->extent);
    if (extent.size > POLY_SIZE_LIMIT)
        return NULL;
    poly = ARENA_NEW(algebra->arena, Poly);
    *poly = (Poly){*sum, extent};
    poly->sum.terms =
        sum->count ? arena_copy(algebra->arena, sum->terms, sum->count * sizeof(Summand)) : NULL;
    map_add(algebra->arena, &algebra->polys, hash, poly);
    return poly;
}

static bool is_same_atom(const void *item, const void *wanted) {
    const Atom *a = item, *b = wanted;
    return a->kind == b->kind && a->is_signed == b->is_signed && a->width == b->width &&
           a->value == b->value && a->loop == b->loop && a->left == b->left &&
           a->right == b->right && !memcmp(a->factors, b->factors, sizeof(a->factors));
}

static const Poly *intern_atom(Algebra *algebra, const Atom *model) {
    const void *parts[] = {model->value,      model->loop,       model->left,      model->right,
                           model->factors[0], model->factors[1], model->factors[2]};
    uint64_t hash = hash_mix(model->kind, model->width);
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash = parts[i] ? hash_mix(hash, (uintptr_t)parts[i]) : hash;
    Atom *atom = map_find(&algebra->atoms, hash, is_same_atom, model);
    if (atom)
        return atom->poly;
    atom = arena_copy(algebra->arena, model, sizeof(Atom));
    atom->extent.size = 1;
    if (atom->left)
        extend(algebra, &atom->extent, &atom->left->extent);
    if (atom->right)
        extend(algebra, &atom->extent, &atom->right->extent);
    for (uint32_t i = 0; i < POLY_FACTOR_LIMIT && atom->factors[i]; i++)
        extend(algebra, &atom->extent, &atom->factors[i]->extent);
    atom->rank = (uint64_t)home_depth(algebra, atom->extent.home) << 32 | algebra->atoms.count;
    map_add(algebra->arena, &algebra->atoms, hash, atom);
    return atom->poly = intern_sum(algebra, &(Sum){0, &(Summand){1, atom}, 1});
}

// ---- Leaves and sums

const Poly *poly_constant(Algebra *algebra, Integer value) {
    return integer_is_finite(value) ? intern_sum(algebra, &(Sum){.constant = value}) : NULL;
}

const Poly *poly_value(Algebra *algebra, Value *value, uint32_t width, Interval range) {
    const Instr *instr = value_as_instr(value);
    return intern_atom(algebra, &(Atom){.kind = ATOM_VALUE,
                                        .is_signed = type_is_int(value->type),
                                        .width = width,
                                        .value = value,
                                        .range = range,
                                        .extent.home = instr ? instr->block : NULL});
}

const Poly *poly_iteration(Algebra *algebra, const Loop *loop) {
    return intern_atom(algebra, &(Atom){.kind = ATOM_ITERATION,
                                        .loop = loop,
                                        .range = {0, INTEGER_INFINITY},
                                        .extent = {.home = loop->header, .iterates = true}});
}

void poly_limit_iteration(Algebra *algebra, const Loop *loop, Integer most) {
    Atom *atom = (Atom *)poly_as_atom(poly_iteration(algebra, loop));
    atom->range.high = MAX(0, MIN(atom->range.high, most));
}

static const Poly *combine(Algebra *algebra, const Sum *a, Integer a_factor, const Sum *b,
                           Integer b_factor) {
    Sum sum;
    Summand storage[POLY_TERM_LIMIT];
    return sum_combine(&sum, storage, a, a_factor, b, b_factor) ? intern_sum(algebra, &sum) : NULL;
}

const Poly *poly_add_scaled(Algebra *algebra, const Poly *a, const Poly *b, Integer factor) {
    if (!a || !b)
        return NULL;
    return poly_equals(b, 0) ? a : combine(algebra, &a->sum, 1, &b->sum, factor);
}

const Poly *poly_affine(Algebra *algebra, const Poly *a, Integer factor, Integer offset) {
    if (!a || (factor == 1 && !offset))
        return a;
    return combine(algebra, &a->sum, factor, &(Sum){.constant = offset}, 1);
}

// ---- Products

static const Poly *multiply_atoms(Algebra *algebra, const Atom *a, const Atom *b) {
    Atom model = {.kind = ATOM_PRODUCT, .range = {1, 1}};
    const Atom *sides[] = {a, b};
    for (uint32_t side = 0; side < 2; side++) {
        bool is_product = sides[side]->kind == ATOM_PRODUCT;
        for (uint32_t i = 0; i < (is_product ? sides[side]->width : 1); i++) {
            const Atom *factor = is_product ? sides[side]->factors[i] : sides[side];
            if (model.width == POLY_FACTOR_LIMIT)
                return NULL;
            uint32_t place = model.width++;
            for (; place && model.factors[place - 1]->rank > factor->rank; place--)
                model.factors[place] = model.factors[place - 1];
            model.factors[place] = factor;
            model.range = interval_multiply(model.range, factor->range);
        }
    }
    return intern_atom(algebra, &model);
}

const Poly *poly_multiply(Algebra *algebra, const Poly *a, const Poly *b) {
    if (!a || !b)
        return NULL;
    if (poly_is_constant(a))
        return poly_affine(algebra, b, a->sum.constant, 0);
    Sum variable = {0, b->sum.terms, b->sum.count};
    const Poly *result = combine(algebra, &a->sum, b->sum.constant,
                                 a->sum.constant ? &variable : &empty_sum, a->sum.constant);
    for (uint32_t i = 0; i < a->sum.count; i++) {
        for (uint32_t k = 0; result && k < b->sum.count; k++) {
            const Summand *x = &a->sum.terms[i], *y = &b->sum.terms[k];
            result = poly_add_scaled(algebra, result, multiply_atoms(algebra, x->atom, y->atom),
                                     integer_multiply(x->coefficient, y->coefficient));
        }
    }
    return result;
}

const Poly *poly_choose(Algebra *algebra, const Poly *a, uint32_t count) {
    if (!a || count == 1)
        return a;
    if (poly_is_constant(a)) {
        Integer result = 1;
        for (uint32_t i = 0; i < count; i++) {
            result = integer_multiply(result, a->sum.constant - i);
            if (!integer_is_finite(result))
                return NULL;
            result /= i + 1;
        }
        return poly_constant(algebra, result);
    }
    Interval operand = poly_range(a), range = {-INTEGER_INFINITY, INTEGER_INFINITY};
    if (operand.low >= 0) {
        range = (Interval){0, 1};
        for (uint32_t i = 0; i < count; i++)
            range.high = integer_multiply(range.high, operand.high);
    }
    return intern_atom(algebra,
                       &(Atom){.kind = ATOM_CHOOSE, .width = count, .left = a, .range = range});
}

// ---- Division, minimum and maximum

static bool terms_are_multiples(const Sum *sum, Integer number) {
    for (uint32_t i = 0; i < sum->count; i++) {
        if (sum->terms[i].coefficient % number)
            return false;
    }
    return true;
}

bool poly_is_multiple(const Poly *a, Integer number) {
    return a && a->sum.constant % number == 0 && terms_are_multiples(&a->sum, number);
}

static Integer divide_bound(Integer bound, Integer divisor, Integer none) {
    return bound == none ? none : integer_divide(bound, divisor);
}

const Poly *poly_quotient(Algebra *algebra, const Poly *a, const Poly *b) {
    if (!a || !b || poly_range(b).high < 1)
        return NULL;
    Interval range = poly_range(a);
    if (!poly_is_constant(b)) {
        range = interval_hull(range, (Interval){0, 0});
    } else if (terms_are_multiples(&a->sum, b->sum.constant)) {
        Summand terms[POLY_TERM_LIMIT];
        for (uint32_t i = 0; i < a->sum.count; i++)
            terms[i] =
                (Summand){a->sum.terms[i].coefficient / b->sum.constant, a->sum.terms[i].atom};
        return intern_sum(
            algebra, &(Sum){integer_divide(a->sum.constant, b->sum.constant), terms, a->sum.count});
    } else {
        range = (Interval){divide_bound(range.low, b->sum.constant, -INTEGER_INFINITY),
                           divide_bound(range.high, b->sum.constant, INTEGER_INFINITY)};
    }
    if (range.low == range.high && integer_is_finite(poly_range(a).low) &&
        integer_is_finite(poly_range(a).high))
        return poly_constant(algebra, range.low);
    return intern_atom(algebra,
                       &(Atom){.kind = ATOM_QUOTIENT, .left = a, .right = b, .range = range});
}

const Poly *poly_remainder(Algebra *algebra, const Poly *a, const Poly *b) {
    if (!a || !b || poly_range(b).high < 1)
        return NULL;
    Interval divisor = poly_range(b);
    if (poly_is_constant(b)) {
        if (divisor.low > 1 && divisor.low <= integer_power(64) &&
            integer_is_power_of_two(divisor.low))
            return poly_wrap(algebra, a, integer_length(divisor.low) - 1, false);
        const Poly *quotient = poly_quotient(algebra, a, b);
        if (poly_is_constant(quotient) || terms_are_multiples(&a->sum, divisor.low))
            return poly_add_scaled(algebra, a, quotient, -divisor.low);
    }
    Interval range = {0, divisor.high - integer_is_finite(divisor.high)};
    return intern_atom(algebra,
                       &(Atom){.kind = ATOM_REMAINDER, .left = a, .right = b, .range = range});
}

const Poly *poly_extreme(Algebra *algebra, AtomKind kind, const Poly *a, const Poly *b) {
    const Poly *difference = poly_subtract(algebra, a, b);
    if (!difference)
        return NULL;
    Interval order = poly_range(difference), x = poly_range(a), y = poly_range(b);
    if (order.low >= 0 || order.high <= 0)
        return (order.low >= 0) == (kind == ATOM_MAX) ? a : b;
    Interval range = kind == ATOM_MAX ? (Interval){MAX(x.low, y.low), MAX(x.high, y.high)}
                                      : (Interval){MIN(x.low, y.low), MIN(x.high, y.high)};
    bool swap = difference->sum.terms[0].coefficient < 0;
    return intern_atom(
        algebra,
        &(Atom){.kind = kind, .left = swap ? b : a, .right = swap ? a : b, .range = range});
}

// ---- Modular arithmetic

// An atom with the wraps removed that do not change its low bits.
static const Poly *unwrap(Algebra *algebra, const Atom *atom, uint32_t width) {
    if (atom->kind == ATOM_WRAP && atom->width >= width)
        return poly_reduce(algebra, atom->left, width);
    const Poly *product = NULL;
    for (uint32_t i = 0; atom->kind == ATOM_PRODUCT && i < atom->width; i++) {
        const Poly *factor = unwrap(algebra, atom->factors[i], width);
        product = i ? poly_multiply(algebra, product, factor) : factor;
    }
    return product ? product : atom->poly;
}

const Poly *poly_reduce(Algebra *algebra, const Poly *a, uint32_t width) {
    if (!a)
        return NULL;
    const Poly *bare = a;
    for (uint32_t i = 0; i < a->sum.count; i++) {
        const Summand *term = &a->sum.terms[i];
        const Poly *inner = unwrap(algebra, term->atom, width);
        if (inner == term->atom->poly)
            continue;
        const Poly *change = poly_subtract(algebra, inner, term->atom->poly);
        const Poly *changed = poly_add_scaled(algebra, bare, change, term->coefficient);
        bare = changed ? changed : bare;
    }
    Summand terms[POLY_TERM_LIMIT];
    Sum sum = {integer_wrap(bare->sum.constant, width, true), terms, 0};
    for (uint32_t i = 0; i < bare->sum.count; i++) {
        Integer coefficient = bare->sum.terms[i].coefficient;
        // With one bit, 1 would become -1, and a value would no longer be its own atom.
        coefficient = integer_wrap(coefficient, width, width > 1);
        if (coefficient)
            terms[sum.count++] = (Summand){coefficient, bare->sum.terms[i].atom};
    }
    return is_same_sum(bare, &sum) ? bare : intern_sum(algebra, &sum);
}

// Shifts it into the range by a multiple of 2^width, if its whole interval then fits.
static const Poly *shift_into(Algebra *algebra, const Poly *a, uint32_t width, bool is_signed) {
    Interval range = poly_range(a);
    if (!integer_is_finite(range.low) || !integer_is_finite(range.high))
        return NULL;
    Integer shift = integer_wrap(range.low, width, is_signed) - range.low;
    return range.high + shift <= interval_of_width(width, is_signed).high
               ? poly_offset(algebra, a, shift)
               : NULL;
}

const Poly *poly_wrap(Algebra *algebra, const Poly *a, uint32_t width, bool is_signed) {
    const Poly *reduced = poly_reduce(algebra, a, width);
    if (!reduced)
        return NULL;
    const Poly *fitted = shift_into(algebra, reduced, width, is_signed);
    if (!fitted && reduced != a)
        fitted = shift_into(algebra, a, width, is_signed);
    return fitted ? fitted
                  : intern_atom(algebra, &(Atom){.kind = ATOM_WRAP,
                                                 .is_signed = is_signed,
                                                 .width = width,
                                                 .left = reduced,
                                                 .range = interval_of_width(width, is_signed)});
}
