// Strategies are found by counterexample-guided synthesis. Given a model that beats them all, the
// solver picks for each choice one of a few candidate terms, so that the source matches in that
// model. A term answers many more models than the constant that it has in this one.
#include "verify/prove/bounded/strategy.h"

#include "verify/prove/bounded/choice.h"
#include "verify/prove/bounded/imitate.h"

enum { SELECTOR_BITS = 4, MOST_CANDIDATES = 1 << SELECTOR_BITS, REMEMBERED_MODELS = 4 };
// A choice this narrow has so few values that trying each of them beats finding a term.
enum { NARROW_BITS = 4 };

static Encoding *encoding_of(const Game *game) {
    return game->claim->encoding;
}

Term strategy_apply(const Game *game, Strategy *strategy, Term term) {
    Terms *terms = encoding_of(game)->terms;
    term = strategy->cache.count ? term_substitute(terms, &strategy->cache, term) : term;
    return strategy->round->late.count ? term_substitute(terms, &strategy->round->late, term)
                                       : term;
}

Term strategy_apply_all(const Game *game, Term term) {
    Terms *terms = encoding_of(game)->terms;
    Term all = term_bool(terms, true);
    for (uint32_t i = 0; i < game->strategies.count; i++)
        all = term_and(terms, all, strategy_apply(game, game->strategies.items[i], term));
    return all;
}

static Strategy *strategy_new(const Game *game, const Term *values, Round *round) {
    Encoding *encoding = encoding_of(game);
    Strategy *strategy = ARENA_NEW(encoding->arena, Strategy);
    *strategy = (Strategy){values, round, {0}};
    for (uint32_t i = 0; i < encoding->choices.count; i++)
        if (values[i])
            term_map_put(encoding->terms, &strategy->cache, encoding->choices.items[i].value,
                         values[i]);
    return strategy;
}

static Round *round_for(Game *game, const Term *values) {
    Encoding *encoding = encoding_of(game);
    for (uint32_t i = 0; i < game->rounds.count; i++) {
        bool same = true;
        for (uint32_t k = 0; same && k < game->open.count; k++) {
            uint32_t index = game->open.items[k];
            same = choice_is_late(&encoding->choices.items[index]) ||
                   game->rounds.items[i]->values[index] == values[index];
        }
        if (same)
            return game->rounds.items[i];
    }
    Round *round = ARENA_NEW(encoding->arena, Round);
    round->values = values;
    for (uint32_t i = 0; game->rounds.count && i < encoding->choices.count; i++) {
        const Choice *choice = &encoding->choices.items[i];
        if (!choice->is_source && choice_is_late(choice))
            term_map_put(encoding->terms, &round->late, choice->value,
                         term_variable(encoding->terms, term_sort(choice->value), "late"));
    }
    VEC_PUSH(encoding->arena, &game->rounds, round);
    return round;
}

static void adopt(Game *game, const Term *values) {
    VEC_PUSH(encoding_of(game)->arena, &game->strategies,
             strategy_new(game, values, round_for(game, values)));
}

// ---- The first strategy

// Where a value must be well defined, opposite choices for its two copies usually show if it is
// not.
static Strategy *probe_for(const Game *game) {
    Encoding *encoding = encoding_of(game);
    const Strategy *first = game->strategies.items[0];
    Term *values =
        arena_copy(encoding->arena, first->values, encoding->choices.count * sizeof(Term));
    bool pins = false;
    for (uint32_t i = 0; i < game->open.count; i++) {
        const Choice *choice = &encoding->choices.items[game->open.items[i]];
        pins |= choice->life == LIFE_PINNED && choice->kind == CHOSEN_UNDEF;
        if (choice_is_late(choice))
            values[game->open.items[i]] = term_i64(encoding->terms, choice->value->bits,
                                                   choice->life == LIFE_PINNED ? 0 : -1);
    }
    return pins ? strategy_new(game, values, first->round) : NULL;
}

// A yes or no that the target does not have, such as whether to fuse, is best tried both ways at
// once: either may leave the solver nothing to do.
static void try_other_answers(Game *game) {
    Encoding *encoding = encoding_of(game);
    Term *values = arena_copy(encoding->arena, game->strategies.items[0]->values,
                              encoding->choices.count * sizeof(Term));
    bool differs = false;
    for (uint32_t i = 0; i < game->open.count; i++) {
        uint32_t index = game->open.items[i];
        if (values[index] == encoding->no && encoding->choices.items[index].kind >= CHOSEN_FLOAT) {
            values[index] = encoding->yes;
            differs = true;
        }
    }
    if (differs)
        adopt(game, values);
}

Game strategy_begin(const Claim *claim, Oracle *oracle) {
    Encoding *encoding = claim->encoding;
    Game game = {.claim = claim,
                 .oracle = oracle,
                 .mentioned = ARENA_ARRAY(encoding->arena, bool, encoding->choices.count)};
    TermMap seen = {0};
    TermList order = {0};
    term_collect(encoding->terms, claim->fails, &seen, &order);
    term_collect(encoding->terms, claim->defined, &seen, &order);
    term_collect(encoding->terms, claim->cut, &seen, &order);
    for (uint32_t i = 0; i < encoding->choices.count; i++) {
        const Choice *choice = &encoding->choices.items[i];
        game.mentioned[i] = choice->kind == CHOSEN_ARGUMENT || term_map_get(&seen, choice->value);
        if (choice->is_source && term_map_get(&seen, choice->value))
            VEC_PUSH(encoding->arena, &game.open, i);
    }
    adopt(&game, imitate_target(encoding, game.mentioned));
    try_other_answers(&game);
    game.probe = probe_for(&game);
    return game;
}

// ---- Further strategies

static void offer(Encoding *encoding, TermList *candidates, const Choice *choice, Term value) {
    bool wanted =
        candidates->count < MOST_CANDIDATES - 1 && imitate_may_use(encoding, choice, value);
    for (uint32_t i = 0; wanted && i < candidates->count; i++)
        wanted = candidates->items[i] != value;
    if (wanted)
        VEC_PUSH(encoding->arena, candidates, value);
}

static TermList candidates_for(const Game *game, uint32_t index) {
    Encoding *encoding = encoding_of(game);
    Terms *terms = encoding->terms;
    const Choice *choice = &encoding->choices.items[index];
    TermList candidates = {0};
    offer(encoding, &candidates, choice, game->strategies.items[0]->values[index]);
    offer(encoding, &candidates, choice, term_u64(terms, choice->value->bits, 0));
    offer(encoding, &candidates, choice, term_i64(terms, choice->value->bits, -1));
    for (uint32_t round = 0; round < 2; round++)
        for (uint32_t i = 0; i < encoding->choices.count && candidates.count < MOST_CANDIDATES / 2;
             i++) {
            const Choice *other = &encoding->choices.items[i];
            if (game->mentioned[i] && !other->is_source && (round || other->about == choice->about))
                offer(encoding, &candidates, choice, other->value);
        }
    Scalars returned = encoding->target.exits[EXIT_RETURN].values;
    for (uint32_t i = 0; i < returned.count && i < 2; i++)
        offer(encoding, &candidates, choice, returned.items[i].bits);
    const TermList *pools[] = {&encoding->target.computed, &encoding->source.computed};
    for (size_t k = 0; k < COUNT_OF(pools); k++)
        for (uint32_t i = pools[k]->count; i-- && candidates.count < MOST_CANDIDATES - 1;)
            offer(encoding, &candidates, choice, pools[k]->items[i]);
    for (uint32_t i = 0, count = candidates.count; i < count; i++)
        offer(encoding, &candidates, choice, term_not(terms, candidates.items[i]));
    return candidates;
}

// A strategy with unknowns in it.
typedef struct {
    Term *values;
    TermList unknowns;
} Sketch;

static Term unknown(Encoding *encoding, Sketch *sketch, uint32_t bits) {
    VEC_PUSH(encoding->arena, &sketch->unknowns,
             term_variable(encoding->terms, sort_bits(bits), "unknown"));
    return VEC_LAST(&sketch->unknowns);
}

// What a sketch may change in the first strategy.
enum { VARY_NARROW = 1, VARY_TO_TERMS = 2, VARY_TO_CONSTANTS = 4 };

static Sketch sketch_strategy(const Game *game, uint32_t freedom) {
    Encoding *encoding = encoding_of(game);
    Terms *terms = encoding->terms;
    Sketch sketch = {arena_copy(encoding->arena, game->strategies.items[0]->values,
                                encoding->choices.count * sizeof(Term)),
                     {0}};
    for (uint32_t i = 0; i < game->open.count; i++) {
        uint32_t index = game->open.items[i];
        Term *value = &sketch.values[index];
        if ((freedom & VARY_TO_CONSTANTS) ||
            ((freedom & VARY_NARROW) && (*value)->bits <= NARROW_BITS))
            *value = unknown(encoding, &sketch, (*value)->bits);
        if (!(freedom & VARY_TO_TERMS))
            continue;
        TermList candidates = candidates_for(game, index);
        Term selector = unknown(encoding, &sketch, SELECTOR_BITS);
        for (uint32_t k = candidates.count; k--;)
            *value = term_ite(terms, term_equal(terms, selector, term_u64(terms, SELECTOR_BITS, k)),
                              candidates.items[k], *value);
    }
    return sketch;
}

// Where the sketch matches the target in the model, in that round.
static Term matches(const Game *game, const Sketch *sketch, const Model *model, Round *round) {
    Terms *terms = encoding_of(game)->terms;
    TermMap cache = {0};
    for (uint32_t i = 0; i < sketch->unknowns.count; i++)
        term_map_put(terms, &cache, sketch->unknowns.items[i], sketch->unknowns.items[i]);
    Term fails =
        strategy_apply(game, strategy_new(game, sketch->values, round), game->claim->fails);
    return term_not(terms, model_apply(terms, model, &cache, fails));
}

static SolverResult fill_sketch(Game *game, const Sketch *sketch, Term goal) {
    Encoding *encoding = encoding_of(game);
    Terms *terms = encoding->terms;
    Model *solution = NULL;
    SolverResult result = oracle_check(game->oracle, goal, 4, &solution);
    if (result != SOLVER_SAT)
        return result;
    TermMap solved = {0};
    TermMap cache = {0};
    for (uint32_t i = 0; i < sketch->unknowns.count; i++)
        term_map_put(terms, &solved, sketch->unknowns.items[i],
                     model_apply(terms, solution, &cache, sketch->unknowns.items[i]));
    for (uint32_t i = 0; i < game->open.count; i++)
        sketch->values[game->open.items[i]] =
            term_substitute(terms, &solved, sketch->values[game->open.items[i]]);
    adopt(game, sketch->values);
    return SOLVER_SAT;
}

static Term matches_every_round(const Game *game, const Sketch *sketch, const Model *model) {
    Terms *terms = encoding_of(game)->terms;
    Term goal = term_bool(terms, true);
    for (uint32_t i = 0; i < game->rounds.count; i++)
        goal = term_and(terms, goal, matches(game, sketch, model, game->rounds.items[i]));
    return goal;
}

// Exact: one set of frozen choices, and late ones for each round.
static SolverResult answer_with_constants(Game *game, const Model *model) {
    Encoding *encoding = encoding_of(game);
    Sketch sketch = sketch_strategy(game, VARY_TO_CONSTANTS);
    Term goal = encoding->yes;
    for (uint32_t i = 0; i < game->rounds.count; i++) {
        for (uint32_t k = 0; i && k < game->open.count; k++) {
            const Choice *choice = &encoding->choices.items[game->open.items[k]];
            if (choice_is_late(choice))
                sketch.values[game->open.items[k]] =
                    unknown(encoding, &sketch, choice->value->bits);
        }
        goal =
            term_and(encoding->terms, goal, matches(game, &sketch, model, game->rounds.items[i]));
    }
    return fill_sketch(game, &sketch, goal);
}

// A strategy that also answers some earlier models is less likely to fit this one by accident.
static bool answer_with(Game *game, uint32_t freedom, uint32_t earlier) {
    Sketch sketch = sketch_strategy(game, freedom);
    if (!sketch.unknowns.count)
        return false;
    Term goal = matches_every_round(game, &sketch, VEC_LAST(&game->beaten));
    for (uint32_t i = 2; i < earlier + 2; i++)
        goal = term_and(encoding_of(game)->terms, goal,
                        matches(game, &sketch, game->beaten.items[game->beaten.count - i],
                                game->rounds.items[0]));
    return fill_sketch(game, &sketch, goal) == SOLVER_SAT;
}

SolverResult strategy_answer(Game *game, const Model *model) {
    if (!game->open.count)
        return SOLVER_UNSAT;
    uint32_t earlier = MIN(game->beaten.count, REMEMBERED_MODELS);
    VEC_PUSH(encoding_of(game)->arena, &game->beaten, model);
    if ((earlier && answer_with(game, VARY_NARROW, earlier)) || answer_with(game, VARY_NARROW, 0) ||
        (earlier && answer_with(game, VARY_TO_TERMS | VARY_TO_CONSTANTS, earlier)) ||
        answer_with(game, VARY_TO_TERMS, 0))
        return SOLVER_SAT;
    return answer_with_constants(game, model);
}

Term strategy_quantify(const Game *game, Term fails) {
    Encoding *encoding = encoding_of(game);
    Terms *terms = encoding->terms;
    // The source's late choices, the target's, and the source's frozen ones: from the inside out.
    TermList layers[3] = {{0}};
    TermMap bound = {0};
    for (uint32_t i = 0; i < encoding->choices.count; i++) {
        const Choice *choice = &encoding->choices.items[i];
        bool late = choice_is_late(choice);
        if (!game->mentioned[i] || !(choice->is_source || late))
            continue;
        Term variable = term_variable(terms, term_sort(choice->value), "bound");
        term_map_put(terms, &bound, choice->value, variable);
        VEC_PUSH(encoding->arena, &layers[!choice->is_source ? 1 : late ? 0 : 2], variable);
    }
    fails = term_substitute(terms, &bound, fails);
    if (layers[0].count)
        fails = term_forall(terms, layers[0].count, layers[0].items, fails);
    if (!layers[2].count)
        return fails;
    if (layers[1].count)
        fails = term_not(
            terms, term_forall(terms, layers[1].count, layers[1].items, term_not(terms, fails)));
    return term_forall(terms, layers[2].count, layers[2].items, fails);
}
