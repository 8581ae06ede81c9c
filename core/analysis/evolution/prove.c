// Proves that a sum is not negative, by a search of bounded size. It takes the term that is defined
// last and removes it with something that bounds its atom on the right side: a known inequality,
// the atom's definition, or its range. It succeeds when the ranges of what is left suffice.
#include "core/analysis/evolution/internal.h"

enum { FACT_LIMIT = 56, STEP_BUDGET = 120, CLIMB_BUDGET = 6, SEARCH_DEPTH = 10, EXIT_LIMIT = 16 };

typedef struct {
    Scev *scev;
    const Place *place;
    const Fact *facts;
    uint32_t budget;
    uint32_t climbs;
} Search;

typedef struct {
    uint64_t used; // the inequalities on the way here
    uint32_t depth;
    bool has_climbed; // one of them brought in an atom that is defined later
} Path;

static bool search(Search *s, const Sum *goal, Path path);

static Integer coefficient_of(const Sum *sum, const Atom *atom) {
    for (uint32_t i = 0; i < sum->count; i++) {
        if (sum->terms[i].atom == atom)
            return sum->terms[i].coefficient;
    }
    return 0;
}

// Cancels the goal's first term against a sum that is not negative.
static bool cancel(Search *s, const Sum *goal, const Sum *known, Path path) {
    Integer wanted = goal->terms[0].coefficient, given = coefficient_of(known, goal->terms[0].atom);
    if (!given || (given < 0) != (wanted < 0))
        return false;
    Sum rest;
    Summand storage[POLY_TERM_LIMIT];
    Integer scale = integer_magnitude(given);
    if (!sum_combine(&rest, storage, goal, scale, known, -integer_magnitude(wanted)))
        return false;
    // The goal is an integer, so it is enough that it exceeds -1.
    rest.constant += scale - 1;
    return search(s, &rest, path);
}

// Goes on as if `scale` times the first atom were `poly` + `offset`.
static bool substitute(Search *s, const Sum *goal, Integer scale, const Poly *poly, Integer offset,
                       Path path) {
    Integer sign = goal->terms[0].coefficient < 0 ? -1 : 1;
    Sum known;
    Summand storage[POLY_TERM_LIMIT];
    Sum atom = {-offset, &(Summand){scale, goal->terms[0].atom}, 1};
    return poly && sum_combine(&known, storage, &atom, sign, &poly->sum, -sign) &&
           cancel(s, goal, &known, path);
}

// Proves sign * poly + offset not to be negative.
static bool side_goal(Search *s, const Poly *poly, Integer sign, Integer offset, Path path) {
    Sum goal;
    Summand storage[POLY_TERM_LIMIT];
    return sum_combine(&goal, storage, &poly->sum, sign, &(Sum){.constant = offset}, 1) &&
           search(s, &goal, (Path){.depth = path.depth});
}

static bool use_wrap(Search *s, const Sum *goal, const Atom *atom, bool from_below, Path path) {
    // Wrapping adds a multiple of 2^width, which is not negative unless the operand is too large.
    if (from_below)
        return side_goal(s, atom->left, -1, atom->range.high, path) &&
               substitute(s, goal, 1, atom->left, 0, path);
    return side_goal(s, atom->left, 1, -atom->range.low, path) &&
           substitute(s, goal, 1, atom->left, 0, path);
}

static bool use_definition(Search *s, const Sum *goal, Path path) {
    const Atom *atom = goal->terms[0].atom;
    bool from_below = goal->terms[0].coefficient > 0;
    const Poly *left = atom->left, *right = atom->right;
    switch (atom->kind) {
    case ATOM_ITERATION: {
        const TripCounts *trips = scev_trips(s->scev, atom->loop);
        for (uint32_t i = trips->exits.count; !from_below && i--;) {
            const Poly *most = trips->exits.items[i].most;
            if (trips->exits.count - i > EXIT_LIMIT)
                break;
            if (!poly_is_constant(most) && substitute(s, goal, 1, most, 0, path))
                return true;
        }
        return false;
    }
    case ATOM_WRAP:
        return use_wrap(s, goal, atom, from_below, path);
    case ATOM_MAX:
    case ATOM_MIN:
        if (from_below == (atom->kind == ATOM_MAX))
            return substitute(s, goal, 1, left, 0, path) || substitute(s, goal, 1, right, 0, path);
        return substitute(s, goal, 1, left, 0, path) && substitute(s, goal, 1, right, 0, path);
    case ATOM_QUOTIENT:
        if (poly_is_constant(right))
            return substitute(s, goal, right->sum.constant, left,
                              from_below ? 1 - right->sum.constant : 0, path);
        return side_goal(s, left, 1, 0, path) &&
               substitute(s, goal, 1, from_below ? poly_constant(&s->scev->algebra, 0) : left, 0,
                          path);
    case ATOM_REMAINDER:
        return !from_below &&
               ((side_goal(s, right, 1, -1, path) && substitute(s, goal, 1, right, -1, path)) ||
                (side_goal(s, left, 1, 0, path) && substitute(s, goal, 1, left, 0, path)));
    case ATOM_PRODUCT:
        for (uint32_t i = 0; i < atom->width; i++) {
            if (!from_below || atom->range.low >= 0 ||
                !side_goal(s, atom->factors[i]->poly, 1, 0, path))
                return false;
        }
        return substitute(s, goal, 1, poly_constant(&s->scev->algebra, 0), 0, path);
    case ATOM_VALUE:
    case ATOM_CHOOSE:
        return false;
    }
    UNREACHABLE();
}

static bool use_known(Search *s, const Sum *goal, const Poly *known, uint32_t index, Path path) {
    uint64_t bit = UINT64_C(1) << index;
    const Summand *term = &goal->terms[0];
    Integer given = coefficient_of(&known->sum, term->atom);
    if ((path.used & bit) || !given || (given < 0) != (term->coefficient < 0))
        return false;
    // Many branches may mention a bound, and few of them say anything about it.
    if (known->sum.terms[0].atom != term->atom) {
        if (path.has_climbed || !s->climbs)
            return false;
        path.has_climbed = true;
        s->climbs--;
    }
    path.used |= bit;
    return cancel(s, goal, &known->sum, path);
}

static bool search(Search *s, const Sum *goal, Path path) {
    if (sum_range(goal).low >= 0)
        return true;
    if (!goal->count || !s->budget || path.depth++ == SEARCH_DEPTH)
        return false;
    s->budget--;
    const Summand *term = &goal->terms[0];
    if (use_definition(s, goal, path))
        return true;
    for (uint32_t i = 0; i < s->place->premise_count; i++) {
        if (use_known(s, goal, s->place->premises[i], FACT_LIMIT + i, path))
            return true;
    }
    uint32_t index = 0;
    for (const Fact *fact = s->facts; fact && index < FACT_LIMIT; fact = fact->next, index++) {
        if ((fact->atoms & atom_bit(term->atom)) && use_known(s, goal, fact->poly, index, path))
            return true;
    }

    Integer least = interval_scale(term->atom->range, term->coefficient).low;
    return goal->count > 1 && integer_is_finite(least) &&
           integer_is_finite(goal->constant + least) &&
           search(s, &(Sum){goal->constant + least, goal->terms + 1, goal->count - 1}, path);
}

void scev_assume(Place *place, const Poly *not_negative) {
    if (not_negative && place->premise_count < SCEV_PREMISE_LIMIT)
        place->premises[place->premise_count++] = not_negative;
}

void scev_assume_defined(Scev *scev, Place *place, Value *value, Reading reading) {
    if (!scev_width(value->type))
        return;
    const Poly *number = scev_read(scev, value, reading);
    Interval known = poly_range(number);
    Interval limits = interval_of_width(scev_width(value->type), reading == READ_SIGNED);
    if (known.low < limits.low)
        scev_assume(place, poly_offset(&scev->algebra, number, -limits.low));
    if (known.high > limits.high)
        scev_assume(place, poly_affine(&scev->algebra, number, -1, limits.high));
}

static bool prove_scaled(Scev *scev, const Place *place, const Poly *poly, Integer sign,
                         Integer offset) {
    if (!poly)
        return false;
    Interval range = interval_scale(poly_range(poly), sign);
    if (range.low != -INTEGER_INFINITY && range.low + offset >= 0)
        return true;
    if (range.high != INTEGER_INFINITY && range.high + offset < 0)
        return false;
    Search s = {scev, place, scev_facts(scev, place->block), STEP_BUDGET, CLIMB_BUDGET};
    return side_goal(&s, poly, sign, offset, (Path){0});
}

bool scev_prove(Scev *scev, const Place *place, const Poly *not_negative) {
    return prove_scaled(scev, place, not_negative, 1, 0);
}

bool scev_prove_within(Scev *scev, const Place *place, const Poly *poly, Interval range) {
    return prove_scaled(scev, place, poly, -1, range.high) &&
           prove_scaled(scev, place, poly, 1, -range.low);
}

const Poly *scev_slack(Scev *scev, Predicate predicate, Value *left, Value *right) {
    bool less = scev_predicate_is_less(predicate);
    const Poly *difference = scev_operation(scev, OP_SUB, less ? right : left, less ? left : right,
                                            reading_of(predicate_is_signed(predicate)));
    return poly_offset(&scev->algebra, difference, -scev_predicate_is_strict(predicate));
}

static bool prove_order(Scev *scev, const Block *block, Predicate predicate, Value *left,
                        Value *right) {
    Place place = {.block = block};
    scev_assume_defined(scev, &place, left, reading_of(predicate_is_signed(predicate)));
    scev_assume_defined(scev, &place, right, reading_of(predicate_is_signed(predicate)));
    return scev_prove(scev, &place, scev_slack(scev, predicate, left, right));
}

static bool is_known_nonzero(Scev *scev, const Block *block, const Poly *bits, uint32_t width) {
    const Poly *negated =
        poly_reduce(&scev->algebra, poly_affine(&scev->algebra, bits, -1, 0), width);
    uint32_t index = 0;
    for (const Fact *fact = scev_facts(scev, block); fact && index++ < FACT_LIMIT;
         fact = fact->next) {
        if (fact->nonzero_width == width && (fact->poly == bits || fact->poly == negated))
            return true;
    }
    return false;
}

bool scev_prove_compare(Scev *scev, const Block *block, Predicate predicate, Value *left,
                        Value *right) {
    if (predicate > ICMP_NE)
        return prove_order(scev, block, predicate, left, right);
    uint32_t width = scev_width(left->type);
    const Poly *difference =
        poly_reduce(&scev->algebra, scev_operation(scev, OP_SUB, left, right, READ_BITS), width);
    if (poly_is_constant(difference))
        return poly_equals(difference, 0) == (predicate == ICMP_EQ);
    bool is_int = type_is_int(left->type);
    if (predicate == ICMP_EQ)
        return prove_order(scev, block, is_int ? ICMP_SGE : ICMP_UGE, left, right) &&
               prove_order(scev, block, is_int ? ICMP_SLE : ICMP_ULE, left, right);
    if (is_known_nonzero(scev, block, difference, width) ||
        prove_order(scev, block, ICMP_ULT, left, right) ||
        prove_order(scev, block, ICMP_UGT, left, right))
        return true;
    return is_int &&
           scev_slack(scev, ICMP_SLT, left, right) != scev_slack(scev, ICMP_ULT, left, right) &&
           (prove_order(scev, block, ICMP_SLT, left, right) ||
            prove_order(scev, block, ICMP_SGT, left, right));
}

bool scev_prove_not_negative(Scev *scev, const Block *block, Value *value) {
    return scev_prove(scev, &(Place){.block = block}, scev_read(scev, value, READ_SIGNED));
}
