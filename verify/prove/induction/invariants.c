// Houdini's algorithm, on demand. The phis of a goal become wanted, with those that their values
// depend on. All guesses about them are assumed at once, each edge into their headers is checked,
// and what fails is withdrawn, until nothing does. A goal that stays open gets a second, wider
// round: more phis, costlier guesses, and those that failed before.
#include "verify/prove/induction/invariants.h"

#include "verify/prove/induction/orbit.h"
#include "verify/prove/induction/polynomial.h"

#include <stdlib.h>

enum { PLAIN_STEPS = 1, THOROUGH_STEPS = 4 };
enum { WANTED_LIMIT = 24 }; // phis that one goal may draw in

typedef struct {
    Header header;
    FactList pending;
    TermMap proved;
    bool is_queued;
    bool was_thorough;

    uint32_t orbit_counters; // how many were known when it was last sought
} LoopState;

struct Invariants {
    Product *product;
    Values *values;
    Facts *facts;
    Terms *terms;
    Arena *arena;
    LoopState **loops; // by the header's index
    VEC(LoopState *) queue;
};

Invariants *invariants_new(Product *product, Values *values, Facts *facts, Terms *terms) {
    Arena *arena = terms_arena(terms);
    Invariants *invariants = ARENA_NEW(arena, Invariants);
    *invariants =
        (Invariants){product, values, facts,
                     terms,   arena,  ARENA_ARRAY(arena, LoopState *, product->blocks.count),
                     {0}};
    return invariants;
}

// NULL where the block is an entry of an irreducible cycle. There a guess could mention a value
// that changes while the guess is in force.
static LoopState *loop_at(Invariants *invariants, uint32_t index) {
    ProductBlock *block = invariants->product->blocks.items[index];

    for (uint32_t i = 0; i < block->predecessors.count && !invariants->loops[index]; i++) {
        const ProductEdge *edge = block->predecessors.items[i];
        if (edge_goes_back(edge) &&
            !dom_dominates(invariants->product->tree, &block->block, &edge->from->block))
            return NULL;
    }
    if (!invariants->loops[index]) {
        LoopState *loop = invariants->loops[index] = ARENA_NEW(invariants->arena, LoopState);
        loop->header =
            (Header){.values = invariants->values, .terms = invariants->terms, .block = block};
        header_start(&loop->header, invariants->facts);
    }
    return invariants->loops[index];
}

// ---- The phis that are wanted

typedef struct {
    NodeList phis;
    Map seen;
} Wanted;

static void want_all(Invariants *invariants, Wanted *wanted, Support support,
                     const ProductBlock *only) {
    for (uint32_t i = 0; i < support.families.count && wanted->phis.count < WANTED_LIMIT; i++) {
        Node *node = support.families.items[i]->node;
        if (node->kind != NODE_PHI || map_get(&wanted->seen, node->id) ||
            (only && node->anchor != product_index(only)))
            continue;
        map_put(invariants->arena, &wanted->seen, node->id, node);
        VEC_PUSH(invariants->arena, &wanted->phis, node);
    }
}

// The counters that end a loop bound the others.
static void want_exit_counters(Invariants *invariants, Wanted *wanted, Header *header) {
    for (uint32_t i = 0; i < header->passed.count; i++) {
        Term test = header->passed.items[i], atom = test->op == TERM_NOT ? test->args[0] : test;
        Support support = values_support(invariants->values, atom);
        bool usable = atom->op == TERM_EQUAL || atom->op == TERM_ULT || atom->op == TERM_SLT;
        for (uint32_t k = 0; k < support.families.count && usable; k++) {
            const Node *node = support.families.items[k]->node;
            usable = node->anchor < product_index(header->block) ||
                     (node->anchor == product_index(header->block) && node->kind == NODE_PHI);
        }
        if (usable &&
            values_collapse(invariants->values, test, 0) != term_bool(invariants->terms, true))
            want_all(invariants, wanted, support, header->block);
    }
}

static void want(Invariants *invariants, Support support, bool thorough, const ProductBlock *user) {
    Wanted wanted = {0};
    want_all(invariants, &wanted, support, NULL);
    // The phis that feed those of the goal matter less with each step back.
    uint32_t steps_left = thorough ? THOROUGH_STEPS : PLAIN_STEPS;
    for (uint32_t i = 0, step_end = wanted.phis.count; i < wanted.phis.count; i++) {
        if (i == step_end && !steps_left--)
            break;
        step_end = i == step_end ? wanted.phis.count : step_end;
        Node *phi = wanted.phis.items[i];
        const ProductBlock *block = invariants->product->blocks.items[phi->anchor];
        // The facts define the other phis of a join exactly.
        bool needs_guesses = edge_goes_back(VEC_LAST(&block->predecessors)) ||
                             values_is_cut(invariants->values, phi);
        LoopState *loop = needs_guesses ? loop_at(invariants, phi->anchor) : NULL;
        Node *const *incoming = values_incoming(invariants->values, phi);

        Counter *counter = loop ? header_counter(&loop->header, phi) : NULL;
        // After a loop, a counter is known by way of those that ended it.
        const LoopForest *forest = product_loops(invariants->product);
        const Loop *around = loop_of(forest, &block->block);
        if (counter &&
            (thorough || (counter->step && around && !loop_contains(forest, around, &user->block))))
            want_exit_counters(invariants, &wanted, &loop->header);
        if (counter && counter->wanted && !thorough)
            continue;
        for (uint32_t k = 0; k < block->predecessors.count; k++)
            want_all(invariants, &wanted,
                     values_support(invariants->values,
                                    values_meaning(invariants->values, incoming[k]).bits),
                     NULL);
        if (!counter || (counter->wanted && loop->was_thorough))
            continue;
        counter->wanted = true;
        if (loop->is_queued)
            continue;
        loop->is_queued = true;
        VEC_PUSH(invariants->arena, &invariants->queue, loop);
    }
}

// ---- The fixed point

static bool holds_on_edge(Invariants *invariants, const ProductEdge *edge, Term goal,
                          Truth *truth) {
    facts_begin(invariants->facts, place_on_edge(edge), NULL);
    *truth = facts_imply(invariants->facts, goal, false);
    return *truth == TRUTH_PROVED;
}

// Withdraws the guesses that fail on one edge, and returns whether there were any.
static bool check_edge(Invariants *invariants, LoopState *loop, uint32_t index) {
    Terms *terms = invariants->terms;
    Facts *facts = invariants->facts;
    const ProductEdge *edge = loop->header.block->predecessors.items[index];
    uint32_t count = loop->pending.count;
    Term *goals = ARENA_ARRAY(invariants->arena, Term, count);
    bool changed = false;
    for (uint32_t i = 0; i < count; i++) {
        Fact *guess = loop->pending.items[i];
        if (!guess->withdrawn &&
            !(goals[i] = values_translate(invariants->values, guess->term, edge->to, index)))
            changed = guess->withdrawn = true;
    }
    for (;; changed = true) {
        facts_begin(facts, place_on_edge(edge), NULL);
        Term all = term_bool(terms, true);
        uint32_t withdrawn = 0;
        for (uint32_t i = 0; i < count; i++) {
            Fact *guess = loop->pending.items[i];
            Term goal = guess->withdrawn ? NULL : facts_simplify(facts, goals[i]);
            if (goal && term_is_false(goal) && !edge_goes_back(edge)) {
                guess->withdrawn = true;
                changed = true;
            } else if (goal) {
                all = term_and(terms, all, goal);
            }
        }
        Truth truth = facts_imply(facts, all, false);
        if (truth == TRUTH_PROVED)
            return changed;
        for (uint32_t i = 0; i < count && truth == TRUTH_REFUTED; i++) {
            Fact *guess = loop->pending.items[i];
            if (!guess->withdrawn && facts_model_refutes(facts, goals[i])) {
                guess->withdrawn = true;
                withdrawn++;
            }
        }
        if (withdrawn)
            continue;
        for (uint32_t i = 0; i < count; i++) {
            Fact *guess = loop->pending.items[i];
            if (!guess->withdrawn && !holds_on_edge(invariants, edge, goals[i], &truth))
                changed = guess->withdrawn = true;
        }
        return changed;
    }
}

static int by_position(const void *a, const void *b) {
    return product_index((*(LoopState *const *)a)->header.block) <
                   product_index((*(LoopState *const *)b)->header.block)
               ? -1
               : 1;
}

static void add_orbit(Invariants *invariants, LoopState *loop) {
    bool is_linear = true;
    for (uint32_t i = 0; i < loop->header.counters.count; i++)
        is_linear &=
            loop->header.counters.items[i]->step || !loop->header.counters.items[i]->start.bits;
    for (uint32_t i = 0; i < loop->header.passed.count && is_linear; i++)
        is_linear = !polynomial_has_product(invariants->terms, loop->header.passed.items[i], false);
    Term orbit = is_linear || loop->orbit_counters == loop->header.counters.count
                     ? NULL
                     : orbit_of(&loop->header);
    loop->orbit_counters = is_linear ? 0 : loop->header.counters.count;
    if (!orbit)
        return;
    VEC_PUSH(invariants->arena, &loop->header.invariants,
             facts_add_invariant(invariants->facts, loop->header.block, orbit));
}

// A long list of states slows every query down, so it is the last resort.
static void add_orbits(Invariants *invariants, Support support) {
    for (uint32_t i = 0; i < support.families.count; i++) {
        const Node *node = support.families.items[i]->node;
        if (node->kind == NODE_PHI && invariants->loops[node->anchor])
            add_orbit(invariants, invariants->loops[node->anchor]);
    }
}

static void assume_guesses(Invariants *invariants, LoopState *loop, bool thorough) {
    TermList guesses = {0};
    TermMap assumed = {0};
    header_guess_invariants(&loop->header, thorough, &guesses);
    loop->pending.count = 0;
    loop->was_thorough = thorough;
    for (uint32_t i = 0; i < guesses.count; i++) {
        Term guess = guesses.items[i];
        if (term_map_get(&loop->proved, guess) || term_map_get(&assumed, guess))
            continue;
        term_map_put(invariants->terms, &assumed, guess, guess);
        VEC_PUSH(invariants->arena, &loop->pending,
                 facts_add_invariant(invariants->facts, loop->header.block, guess));
    }
}

// Returns whether an invariant was found.
static bool discover(Invariants *invariants, Support support, bool thorough, Place place) {
    want(invariants, support, thorough, place.edge ? place.edge->to : place.block);
    LoopState **queue = invariants->queue.items;
    uint32_t count = invariants->queue.count;
    if (!count)
        return false;
    qsort(queue, count, sizeof(*queue), by_position);
    for (uint32_t i = 0; i < count; i++)
        assume_guesses(invariants, queue[i], thorough);
    // Entries first: they drop most guesses, and cheaply. A loop's own guesses do not bear on its
    // entries, nor do those of later loops unless they are around it.
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t back = 0; back < 2; back++)
            for (uint32_t i = 0; i < count; i++)
                for (uint32_t k = 0; k < queue[i]->header.block->predecessors.count; k++)
                    if (edge_goes_back(queue[i]->header.block->predecessors.items[k]) == back)
                        changed |= check_edge(invariants, queue[i], k);
    }
    bool found = false;
    for (uint32_t i = 0; i < count; i++) {
        queue[i]->is_queued = false;
        for (uint32_t k = 0; k < queue[i]->pending.count; k++) {
            Fact *fact = queue[i]->pending.items[k];
            if (fact->withdrawn)
                continue;
            found = true;
            term_map_put(invariants->terms, &queue[i]->proved, fact->term, fact->term);
            VEC_PUSH(invariants->arena, &queue[i]->header.invariants, fact);
        }
    }
    invariants->queue.count = 0;
    return found;
}

bool invariants_prove(Invariants *invariants, Place place, Term assumption, GoalMaker make,
                      void *context) {
    Facts *facts = invariants->facts;
    Term goal = facts_simplify(facts, make(context, facts_begin(facts, place, assumption)));
    if (term_is_true(goal))
        return true;
    discover(invariants, values_support(invariants->values, goal), false, place);
    for (uint32_t round = 0; round < 3; round++) {
        if (facts_imply(facts, make(context, facts_begin(facts, place, assumption)), false) ==
            TRUTH_PROVED)
            return true;
        if (!discover(invariants, facts_variables(facts), true, place))
            break;
    }
    // Most places can be reached, and showing that bit by bit is dear.
    if (term_is_false(goal))
        return false;
    add_orbits(invariants, values_support(invariants->values, goal));
    return facts_imply(facts, make(context, facts_begin(facts, place, assumption)), true) ==
           TRUTH_PROVED;
}

static Term given_goal(void *context, const TermMap *known) {
    (void)known;
    return *(Term *)context;
}

// A cut phi has no one value to follow from an iteration to the next.
static bool has_cut_phi(Invariants *invariants, Term term, const ProductBlock *block) {
    Support support = values_support(invariants->values, term);
    for (uint32_t i = 0; i < support.families.count; i++) {
        Node *node = support.families.items[i]->node;
        if (node->anchor == product_index(block) && values_is_cut(invariants->values, node))
            return true;
    }
    return false;
}

bool invariants_loop_ends(Invariants *invariants, const Loop *loop) {
    LoopState *state = loop_at(invariants, loop->header->value.id);
    if (!state)
        return false;
    Header *header = &state->header;
    const ProductBlock *block = header->block;
    if (orbit_of(header))
        return true;
    TermList ranks = header_guess_ranks(header);
    // Last, no rank at all: that holds where no back edge is ever taken.
    VEC_PUSH(invariants->arena, &ranks, term_bool(invariants->terms, false));
    for (uint32_t i = 0; i < ranks.count; i++) {
        bool falls = !has_cut_phi(invariants, ranks.items[i], block);
        for (uint32_t k = 0; k < block->predecessors.count && falls; k++) {
            if (!edge_goes_back(block->predecessors.items[k]))
                continue;
            Term next = values_translate(invariants->values, ranks.items[i], block, k);
            Term goal = term_ult(invariants->terms, next, ranks.items[i]);
            falls = invariants_prove(invariants, place_on_edge(block->predecessors.items[k]), NULL,
                                     given_goal, &goal);
        }
        if (falls) {
            header->rank = ranks.items[i];
            return true;
        }
    }
    return false;
}

static Term replace_printed(void *context, Term original, Term rebuilt) {
    (void)original;
    Term value = term_map_get(context, rebuilt);
    return value ? value : rebuilt;
}

// The plain ones come first, and simplify the others or make them needless.
static void print_invariants(Terms *terms, const FactList *list, Buffer *out) {
    enum { ROUNDS = 3 };
    TermMap printed = {0};
    for (uint32_t round = 1; round <= ROUNDS; round++) {
        for (uint32_t i = 0; i < list->count; i++) {
            TermMap done = {0};
            Term term = term_rewrite(terms, &done, list->items[i]->term, replace_printed, &printed);
            if (term_is_constant(term) || (term->op == TERM_OR && round < ROUNDS))
                continue;
            term_map_put(terms, &printed, term, term_bool(terms, true));
            term_map_put(terms, &printed, term_not(terms, term), term_bool(terms, false));
            buffer_puts(out, "  invariant ");
            term_print(out, term);
            buffer_putc(out, '\n');
        }
    }
}

void invariants_print(const Invariants *invariants, Buffer *out) {
    for (uint32_t i = 0; i < invariants->product->blocks.count; i++) {
        const Header *header = invariants->loops[i] ? &invariants->loops[i]->header : NULL;
        if (!header || !(header->invariants.count || header->rank))
            continue;
        buffer_puts(out, "in the loop at ");
        place_print(out, header->block);
        buffer_puts(out, ":\n");
        print_invariants(invariants->terms, &header->invariants, out);
        if (header->rank) {
            buffer_puts(out, "  it ends, as each iteration lowers ");
            term_print(out, header->rank);
            buffer_putc(out, '\n');
        }
    }
}
