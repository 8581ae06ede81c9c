// The guesses come from three sources: the direction in which a counter moves, the tests that the
// previous iteration passed, and the linear relations between counters that step together.
#include "verify/prove/induction/guesses.h"

enum { PAIRED_COUNTERS = 8, TESTS_USED = 24 };

void header_start(Header *header, Facts *facts) {
    const ProductBlock *block = header->block;
    header->back_edge = block->predecessors.count - 1;
    if (edge_goes_back(block->predecessors.items[header->back_edge]))
        header->passed = facts_between(facts, block,
                                       place_on_edge(block->predecessors.items[header->back_edge]));
}

bool header_is_invariant(const Header *header, Term term) {
    Support support = values_support(header->values, term);
    for (uint32_t i = 0; i < support.families.count; i++)
        if (support.families.items[i]->node->anchor >= product_index(header->block))
            return false;
    return true;
}

Counter *header_counter(Header *header, Node *phi) {
    for (uint32_t i = 0; i < header->counters.count; i++)
        if (header->counters.items[i]->phi == phi)
            return header->counters.items[i];
    Node *const *incoming = values_incoming(header->values, phi);

    Arena *arena = terms_arena(header->terms);
    Counter *counter = ARENA_NEW(arena, Counter);
    *counter = (Counter){.phi = phi, .now = values_meaning(header->values, phi)};
    Node *start = NULL;
    bool one_start = true, one_step = true;
    for (uint32_t i = 0; i < header->block->predecessors.count; i++) {
        if (edge_goes_back(header->block->predecessors.items[i])) {
            Term step = term_sub(header->terms, values_meaning(header->values, incoming[i]).bits,
                                 counter->now.bits);
            one_step &= !counter->step || counter->step == step;
            counter->step = step;
        } else {
            one_start &= !start || start == incoming[i];
            start = incoming[i];
        }
    }
    if (one_start && start && start->anchor < phi->anchor)
        counter->start = values_meaning(header->values, start);
    if (!one_step || !counter->step || !header_is_invariant(header, counter->step))
        counter->step = NULL;
    if (counter->step && term_is_constant(counter->step) && !term_is_false(counter->step))
        counter->direction = wide_is_negative(counter->step->value) ? -1 : 1;
    VEC_PUSH(arena, &header->counters, counter);
    return counter;
}

// The first counter in the term, if the term has a meaning on entry to the header; otherwise NULL.
static Counter *counter_in(Header *header, Term term) {
    Support support = values_support(header->values, term);
    Counter *first = NULL;
    for (uint32_t i = 0; i < support.families.count; i++) {
        Node *node = support.families.items[i]->node;
        if (node->anchor < product_index(header->block))
            continue;
        Counter *counter = node->anchor == product_index(header->block) && node->kind == NODE_PHI
                               ? header_counter(header, node)
                               : NULL;
        if (!counter)
            return NULL;
        first = first ? first : counter;
    }
    return first;
}

static void guess(Header *header, TermList *guesses, Term term) {
    if (!term_is_constant(term) && counter_in(header, term))
        VEC_PUSH(terms_arena(header->terms), guesses, term);
}

// The bits of a poison value mean nothing.
static void guess_about(Header *header, TermList *guesses, const Counter *counter, Term term) {
    if (!term_is_constant(term))
        guess(header, guesses, term_or(header->terms, counter->now.poison, term));
}

// How far it has come, as a positive number.
static Term distance(Header *header, const Counter *counter) {
    Term now = counter->now.bits, start = counter->start.bits;
    return counter->direction < 0 ? term_sub(header->terms, start, now)
                                  : term_sub(header->terms, now, start);
}

static Term stride(Header *header, const Counter *counter) {
    return counter->direction < 0 ? term_neg(header->terms, counter->step) : counter->step;
}

static bool has_unit_counter(Header *header) {
    for (uint32_t i = 0; i < header->counters.count; i++)
        if (header->counters.items[i]->direction &&
            wide_is_one(stride(header, header->counters.items[i])->value))
            return true;
    return false;
}

// No test and no flag keeps it from wrapping, so bounds on it are a long shot.
static bool wraps_freely(Header *header, const Counter *counter) {
    if (!counter->step || values_translate(header->values, counter->now.poison, header->block,
                                           header->back_edge) != counter->now.poison)
        return false;
    for (uint32_t i = 0; i < header->passed.count; i++) {
        Support support = values_support(header->values, header->passed.items[i]);
        for (uint32_t k = 0; k < support.families.count; k++)
            if (support.families.items[k]->copies[0] == counter->now.bits)
                return false;
    }
    return true;
}

static void guess_alone(Header *header, const Counter *counter, bool thorough, TermList *guesses) {
    Terms *terms = header->terms;
    Term now = counter->now.bits, start = counter->start.bits, zero = term_u64(terms, now->bits, 0);
    bool is_integer = type_is_int(counter->phi->type),
         has_bounds = thorough || !wraps_freely(header, counter);
    if (has_bounds || (start && term_is_false(counter->start.poison)))
        guess(header, guesses, term_not(terms, counter->now.poison));
    if (is_integer && has_bounds &&
        !(start && term_is_constant(start) && counter->direction > 0 && !thorough))
        guess_about(header, guesses, counter, term_sle(terms, zero, now));
    if (!start)
        return;
    guess(header, guesses, term_implies(terms, counter->start.poison, counter->now.poison));
    if (!term_is_constant(counter->start.poison))
        guess(header, guesses, term_implies(terms, counter->now.poison, counter->start.poison));
    if (counter->now.provenance)
        guess(header, guesses,
              term_equal(terms, counter->now.provenance, counter->start.provenance));
    if (!has_bounds)
        return;
    if (thorough || !counter->direction)
        guess(header, guesses, term_equal(terms, now, start));
    for (int direction = -1; direction <= 1 && now->bits > 1; direction += 2) {
        if (counter->direction == -direction || type_is_float(counter->phi->type))
            continue;
        Term low = direction > 0 ? start : now, high = direction > 0 ? now : start;
        if (is_integer)
            guess_about(header, guesses, counter, term_sle(terms, low, high));
        if (thorough || !is_integer || counter->direction)
            guess_about(header, guesses, counter, term_ule(terms, low, high));
    }
    if (!counter->direction)
        return;
    Term step = stride(header, counter);
    // Whatever the limit is, a counter that stays short of it cannot wrap.
    for (uint32_t is_signed = 0; is_signed < 2 && thorough && is_integer; is_signed++) {
        Overflow kind = (counter->direction > 0 ? OVERFLOW_UADD : OVERFLOW_USUB) + is_signed;
        guess_about(header, guesses, counter,
                    term_not(terms, term_overflows(terms, kind, now, step)));
    }
    // A wide counter that is tested by its low half.
    for (uint32_t is_signed = 0; is_signed < 2 && thorough && is_integer && now->bits == 64;
         is_signed++)
        guess_about(header, guesses, counter,
                    term_equal(terms, now,
                               (is_signed ? term_sext : term_zext)(
                                   terms, term_extract(terms, now, 0, 32), 64)));
    uint32_t zeros = wide_trailing_zeros(step->value);
    if (zeros)
        guess(header, guesses,
              term_equal(terms, term_extract(terms, now, 0, zeros),
                         term_extract(terms, start, 0, zeros)));
    if (thorough && wide_popcount(step->value) > 1 && !has_unit_counter(header))
        guess_about(header, guesses, counter,
                    term_equal(terms, term_urem(terms, distance(header, counter), step), zero));
}

typedef struct {
    Header *header;
    bool starts; // each counter becomes its start, and not its previous value
} Rewind;

static Term rewind_variable(void *context, Term original, Term rebuilt) {
    const Rewind *rewind = context;
    Header *header = rewind->header;
    Counter *counter = original->op == TERM_VARIABLE ? counter_in(header, original) : NULL;
    if (!counter || values_collapse(header->values, original, 0) != counter->now.bits)
        return rebuilt;
    Term other = rewind->starts ? counter->start.bits : counter->step;
    if (!other)
        return rebuilt;
    other = values_collapse(header->values, other, original->detail % WORLDS);
    return rewind->starts ? other : term_sub(header->terms, original, other);
}

static Term rewound(Header *header, Term term, bool starts, bool any_phi) {
    TermMap done = {0};
    for (uint32_t i = 0; i < header->counters.count && any_phi; i++) {
        const Counter *counter = header->counters.items[i];
        Term next =
            values_translate(header->values, counter->now.bits, header->block, header->back_edge);
        if (!counter->step && !header_is_invariant(header, next))
            term_map_put(header->terms, &done, next, counter->now.bits);
    }
    return term_rewrite(header->terms, &done, term, rewind_variable, &(Rewind){header, starts});
}

// For a comparison in which a counter moves one side: what it lacks to reach the other. Else NULL.
static Term gap(Header *header, Term test) {
    Term atom = test->op == TERM_NOT ? test->args[0] : test;
    if (atom->op != TERM_EQUAL && atom->op != TERM_ULT && atom->op != TERM_SLT)
        return NULL;
    if (!counter_in(header, atom))
        return NULL;
    Terms *terms = header->terms;
    Term difference = term_sub(terms, atom->args[0], atom->args[1]);
    Term next = values_translate(header->values, difference, header->block, header->back_edge);
    if (!next)
        return NULL;
    Term change = term_sub(terms, next, difference);
    if (!term_is_constant(change)) {
        bool left = !header_is_invariant(header, atom->args[0]);
        int direction = counter_in(header, atom)->direction;
        return !direction                ? NULL
               : (direction < 0) == left ? difference
                                         : term_neg(terms, difference);
    }
    return wide_is_negative(change->value) ? difference : term_neg(terms, difference);
}

// A counter that tells the first iteration from the others, or NULL.
static const Counter *clock_of(const Header *header) {
    for (uint32_t i = 0; i < header->counters.count; i++) {
        const Counter *counter = header->counters.items[i];
        if (counter->wanted && counter->direction && counter->start.bits)
            return counter;
    }
    return NULL;
}

// Either this is the first iteration or the one before has passed the test.
static void guess_passed_before(Header *header, Term test, TermList *guesses) {
    Terms *terms = header->terms;
    Support support = values_support(header->values, test);
    for (uint32_t i = 0; i < support.families.count; i++)
        if (type_is_ptr(support.families.items[i]->node->type) && support.families.count > 1)
            return;
    const Counter *clock = clock_of(header);
    if (clock)
        guess_about(header, guesses, clock,
                    term_or(terms, term_equal(terms, clock->now.bits, clock->start.bits), test));
}

static void guess_from_test(Header *header, Term test, bool thorough, TermList *guesses) {
    Terms *terms = header->terms;
    Term before = rewound(header, test, false, true);
    const Counter *counter = counter_in(header, before);
    Term atom = test->op == TERM_NOT ? test->args[0] : test;
    bool is_comparison = atom->op == TERM_EQUAL || atom->op == TERM_ULT || atom->op == TERM_SLT;
    if (term_is_true(values_collapse(header->values, test, 0)))
        return;
    if (thorough && (!is_comparison || !counter))
        guess_passed_before(header, before, guesses);
    if (!counter || !counter->wanted || !is_comparison)
        return;
    // A test that the first iteration has passed may settle it for all.
    if (thorough && counter->start.bits)
        guess_passed_before(header, rewound(header, test, true, false), guesses);
    if (atom->op != TERM_EQUAL || !counter->direction)
        guess_about(header, guesses, counter, before);
    if (counter->start.bits && (atom->op != TERM_EQUAL || thorough))
        guess_about(
            header, guesses, counter,
            term_or(terms, term_equal(terms, counter->now.bits, counter->start.bits), before));
    Term left = atom->op == TERM_EQUAL ? gap(header, test) : NULL;
    if (!left)
        return;
    guess_about(header, guesses, counter,
                term_ule(terms, left, rewound(header, left, true, false)));
    // A counter that runs until it meets a limit mostly stays on one side of it.
    if (counter->now.bits->bits != left->bits)
        return;
    Term limit =
        term_add(terms, counter->now.bits, counter->direction < 0 ? term_neg(terms, left) : left);
    if (!header_is_invariant(header, limit))
        return;
    Term low = counter->direction < 0 ? limit : counter->now.bits,
         high = counter->direction < 0 ? counter->now.bits : limit;
    guess_about(header, guesses, counter, term_ule(terms, low, high));
    guess_about(header, guesses, counter, term_sle(terms, low, high));
}

// A phi that trails the counters: it is what the iteration before has computed from them.
static void guess_trailing(Header *header, const Counter *counter, TermList *guesses) {
    Terms *terms = header->terms;
    Term next =
        values_translate(header->values, counter->now.bits, header->block, header->back_edge);
    Term trails = term_equal(terms, counter->now.bits, rewound(header, next, false, false));
    guess_about(header, guesses, counter, trails);
    const Counter *clock = clock_of(header);
    if (clock && counter->start.bits)
        guess_about(header, guesses, clock,
                    term_ite(terms, term_equal(terms, clock->now.bits, clock->start.bits),
                             term_equal(terms, counter->now.bits, counter->start.bits), trails));
}

// x in terms of the trips that `by` has counted.
static void guess_pair(Header *header, const Counter *x, const Counter *by, bool thorough,
                       TermList *guesses) {
    Terms *terms = header->terms;
    Arena *arena = terms_arena(terms);
    uint32_t bits = x->now.bits->bits, by_bits = by->now.bits->bits;
    Term trips = distance(header, by), unit = stride(header, by),
         moved = term_sub(terms, x->now.bits, x->start.bits);
    Term step = x->step;
    if (!wide_is_one(unit->value)) {
        Term factor = term_zext(terms, unit, bits);
        if (x->direction && term_is_false(term_srem(terms, step, factor)))
            step = term_sdiv(terms, step, factor);
        else if (bits <= by_bits)
            moved = term_mul(terms, moved, factor);
        else
            return;
    }
    Term difference = term_sub(terms, moved, term_mul(terms, step, term_zext(terms, trips, bits)));
    Term related = term_equal(terms, difference, term_u64(terms, bits, 0));
    if (bits > by_bits)
        guess_about(header, guesses, by, related);
    else
        guess(header, guesses, related);
    // That x has not gone full circle, without which it would not determine the trips.
    if (x->direction && wide_is_one(unit->value) && bits <= by_bits &&
        (thorough || !wraps_freely(header, x))) {
        Wide most = wide_udiv(arena, wide_from_i64(arena, bits, -1), stride(header, x)->value);
        guess_about(header, guesses, x,
                    term_ule(terms, trips, term_zext(terms, term_constant(terms, most), by_bits)));
    }
}

static bool is_affine(const Counter *counter) {
    return counter->wanted && counter->step && counter->start.bits &&
           !type_is_float(counter->phi->type);
}

// Whether `a` is the better one to count trips by: a smaller stride, then more bits.
static bool counts_better(Header *header, const Counter *a, const Counter *b) {
    if (!a->direction || !b->direction)
        return a->direction != 0;
    uint64_t first = wide_saturate(stride(header, a)->value),
             second = wide_saturate(stride(header, b)->value);
    if (first != second)
        return first < second;
    return a->now.bits->bits != b->now.bits->bits ? a->now.bits->bits > b->now.bits->bits
                                                  : a->phi->id < b->phi->id;
}

void header_guess_invariants(Header *header, bool thorough, TermList *guesses) {
    for (uint32_t i = 0, used = 0; i < header->passed.count && used < TESTS_USED; i++) {
        uint32_t before = guesses->count;
        guess_from_test(header, header->passed.items[i], thorough, guesses);
        used += guesses->count > before;
    }
    const Counter *affine[PAIRED_COUNTERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < header->counters.count; i++) {
        const Counter *counter = header->counters.items[i];
        if (counter->wanted)
            guess_alone(header, counter, thorough, guesses);
        if (counter->wanted && !counter->step && thorough && header->passed.count)
            guess_trailing(header, counter, guesses);
        if (is_affine(counter) && count < PAIRED_COUNTERS)
            affine[count++] = counter;
    }
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < count; k++)
            if (i != k && counts_better(header, affine[k], affine[i]))
                guess_pair(header, affine[i], affine[k], thorough, guesses);
}

TermList header_guess_ranks(Header *header) {
    Terms *terms = header->terms;
    Arena *arena = terms_arena(terms);
    TermList ranks = {0};
    for (uint32_t i = 0; i < header->passed.count && ranks.count < TESTS_USED; i++) {
        Term test = values_collapse(header->values, header->passed.items[i], 0),
             left = gap(header, test);
        const Counter *counter = counter_in(header, test);
        if (left)
            VEC_PUSH(arena, &ranks, left);
        if (!counter || (test->op == TERM_NOT ? test->args[0] : test)->op == TERM_VARIABLE)
            continue;
        Term now = counter->now.bits;
        Term as_unsigned =
            term_add(terms, now, term_constant(terms, wide_signed_min(arena, now->bits)));
        for (uint32_t k = 0; k < 4; k++)
            if (counter->direction != (k & 2 ? -1 : 1))
                VEC_PUSH(arena, &ranks,
                         k & 2   ? term_not(terms, k & 1 ? as_unsigned : now)
                         : k & 1 ? as_unsigned
                                 : now);
    }
    return ranks;
}
