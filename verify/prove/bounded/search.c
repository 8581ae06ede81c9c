// The search deepens the unrolling while the budget lasts. At each depth the adversary and the
// source take turns: the solver looks for a world that beats all of the source's strategies, the
// interpreter replays it, and if that shows nothing the source learns a strategy that answers it.
#include "verify/prove/bounded.h"

#include "verify/interp/replay.h"
#include "verify/prove/bounded/describe.h"
#include "verify/prove/bounded/survey.h"

enum {
    EFFORT_PER_UNIT = 40000,
    INSTRUCTIONS_PER_UNIT = 10,
    FIRST_DEPTH = 2,
    LAST_DEPTH = 32,
    MOST_TURNS = 10,
};

typedef enum { FOUND_NOTHING, FOUND_BOUND, FOUND_PROOF, FOUND_FAULT, FOUND_ERROR } Found;

typedef struct {
    Arena *arena; // of the answer
    const Question *question;
    const Survey *survey;
    uint64_t effort;
    const char *reason;
    const Counterexample *counterexample;
    bool vacuous;
    // Of the latest attempt.
    bool was_cut;
    bool took_undef;
} Search;

static Found give_up(Search *search, const char *reason) {
    search->reason = arena_strdup(search->arena, reason);
    return FOUND_NOTHING;
}

static bool holds_in(const Game *game, const Model *model, Term condition) {
    Term instance = strategy_apply(game, game->strategies.items[0], condition);
    return term_is_true(model_apply(game->oracle->terms, model, &(TermMap){0}, instance));
}

static Replay replay_model(Search *search, const Game *game, const Model *model) {
    Replay replay =
        replay_witness(search->arena, search->question, describe_model(search->arena, game, model),
                       REPLAY_SIMPLIFY | REPLAY_VARY_CHOICES);
    if (replay.result == REPLAY_REFUTES)
        search->counterexample = replay.counterexample;
    return replay;
}

// `term` under all strategies, in a world where the probe finds the source defined.
static Term beats_all(const Game *game, Term term) {
    Term all = strategy_apply_all(game, term);
    return game->probe ? term_and(game->oracle->terms, all,
                                  strategy_apply(game, game->probe, game->claim->defined))
                       : all;
}

// A real world in which `goal` holds: a plausible one if there is any. `*laid_out` remembers that
// the layout has been needed.
static SolverResult find_world(const Game *game, Term goal, bool *laid_out, Model **model) {
    Oracle *oracle = game->oracle;
    Terms *terms = oracle->terms;
    Term real = term_and(terms, goal, strategy_apply_all(game, game->claim->layout));
    SolverResult result = oracle_check(oracle, *laid_out ? real : goal, 1, model);
    if (result != SOLVER_SAT)
        return result;
    if (!*laid_out && !holds_in(game, *model, game->claim->layout)) {
        *laid_out = true;
        return find_world(game, goal, laid_out, model);
    }
    if (!holds_in(game, *model, game->claim->plausible))
        oracle_check(
            oracle,
            term_and(terms, real,
                     strategy_apply(game, game->strategies.items[0], game->claim->plausible)),
            3, model);
    return SOLVER_SAT;
}

// No choice of the source matches in the model, but the replay has not shown it.
static Found judge_unconfirmed(Search *search, const Game *game, const Model *model,
                               Replay replay) {
    const Encoding *encoding = game->claim->encoding;
    Relaxation relaxation = search->question->relaxation;
    bool follows_rules = relaxation != RELAX_COPY_AS_INTEGER && relaxation != RELAX_POISON_WIDENED;
    if (replay.result == REPLAY_COARSE && replay.counterexample && follows_rules &&
        !encoding->approximate && holds_in(game, model, game->claim->plausible)) {
        search->counterexample = replay.counterexample;
        return FOUND_FAULT;
    }
    for (uint32_t i = 0; i < encoding->doubts.count; i++)
        if (holds_in(game, model, encoding->doubts.items[i].condition))
            return give_up(search, encoding->doubts.items[i].reason);
    return give_up(search, replay.result == REPLAY_UNDECIDED
                               ? replay.reason
                               : "the solver's counterexample does not hold in the interpreter");
}

// With no failure within the depth: can a defined run be longer? One in which only one side is cut
// short may show that only one side ends.
static Found judge_completeness(Search *search, const Game *game, bool laid_out) {
    const Claim *claim = game->claim;
    Oracle *oracle = game->oracle;
    Terms *terms = oracle->terms;
    Term none_cut = strategy_apply_all(game, term_not(terms, claim->cut));
    Term longer = term_and(terms, beats_all(game, claim->defined), term_not(terms, none_cut));
    if (laid_out)
        longer = term_and(terms, longer, strategy_apply_all(game, claim->layout));
    Model *model = NULL;
    SolverResult result = oracle_check(oracle, longer, 4, &model);
    if (result == SOLVER_UNSAT)
        return FOUND_PROOF;
    Term uneven = term_xor(terms, claim->encoding->source.cut, claim->encoding->target.cut);
    uneven = term_and(terms, uneven, term_and(terms, claim->layout, claim->plausible));
    if (result == SOLVER_SAT && claim->encoding->depth > FIRST_DEPTH &&
        oracle_check(
            oracle,
            term_and(terms, longer, strategy_apply(game, game->strategies.items[0], uneven)), 8,
            &model) == SOLVER_SAT &&
        replay_model(search, game, model).result == REPLAY_REFUTES)
        return FOUND_FAULT;
    return FOUND_BOUND;
}

static Found play(Search *search, const Claim *claim, Oracle *oracle) {
    Game game = strategy_begin(claim, oracle);
    bool laid_out = false;
    for (uint32_t turn = 0; turn < MOST_TURNS; turn++) {
        Model *model = NULL;
        SolverResult result = find_world(&game, beats_all(&game, claim->fails), &laid_out, &model);
        if (result == SOLVER_UNSAT)
            return judge_completeness(search, &game, laid_out);
        if (result != SOLVER_SAT)
            return give_up(search, oracle->reason);
        Replay replay = replay_model(search, &game, model);
        if (replay.result == REPLAY_REFUTES)
            return FOUND_FAULT;
        result = strategy_answer(&game, model);
        if (result == SOLVER_UNSAT)
            return judge_unconfirmed(search, &game, model, replay);
        if (result != SOLVER_SAT)
            return give_up(search, oracle->reason);
    }
    Terms *terms = oracle->terms;
    Term unproved = term_or(terms, claim->fails, term_and(terms, claim->defined, claim->cut));
    if (oracle_check_quantified(oracle, strategy_quantify(&game, unproved), 4) == SOLVER_UNSAT)
        return FOUND_PROOF;
    return give_up(search, "no way was found for the source's undef or freeze to match the target");
}

// May use one part in `share` of the remaining effort.
static Found attempt(Search *search, uint32_t depth, bool undef_inputs, uint32_t share) {
    Arena arena = {0};
    Encoding *encoding = ARENA_NEW(&arena, Encoding);
    encoding->arena = &arena;
    encoding->terms = terms_new(&arena);
    encoding->question = search->question;
    encoding->survey = search->survey;
    encoding->depth = depth;
    encoding->undef_inputs = undef_inputs;
    Claim claim;
    Found found;
    if (claim_encode(encoding, &claim)) {
        uint64_t granted = search->effort / share;
        Oracle oracle = {encoding->terms, solver_new(encoding->terms, search->question, "bounded"),
                         granted, NULL, false};
        found = play(search, &claim, &oracle);
        if (oracle.failed && found != FOUND_FAULT) {
            give_up(search, oracle.reason);
            found = FOUND_ERROR;
        }
        search->effort -= granted - oracle.effort;
        search->was_cut = !term_is_false(claim.cut);
        solver_free(oracle.solver);
    } else {
        found = give_up(search, encoding->refusal);
        search->was_cut = false;
    }
    search->took_undef = encoding->took_undef;
    if (search->question->explanation)
        buffer_printf(search->question->explanation, "  depth %u%s: %u terms, %u choices, %s\n",
                      depth, undef_inputs ? "" : " with no undef inputs",
                      terms_count(encoding->terms), encoding->choices.count,
                      found == FOUND_FAULT                           ? "a counterexample"
                      : found == FOUND_BOUND || found == FOUND_PROOF ? "no counterexample"
                                                                     : search->reason);
    arena_free(&arena);
    return found;
}

static Answer answer_for(const Search *search, Found found, uint32_t bound) {
    if (found == FOUND_FAULT)
        return replay_refutation(search->counterexample);
    if (found == FOUND_PROOF)
        return (Answer){.verdict = VERDICT_PROVED};
    if (found == FOUND_ERROR || !bound)
        return (Answer){.verdict = found == FOUND_ERROR ? VERDICT_ERROR : VERDICT_UNKNOWN,
                        .reason = search->reason};
    return (Answer){.verdict = VERDICT_BOUNDED,
                    .reason =
                        arena_format(search->arena, "no difference in up to %u iterations", bound),
                    .count = bound};
}

Answer bounded_search(Arena *arena, const Question *question) {
    Search search = {.arena = arena,
                     .question = question,
                     .effort = (uint64_t)question->budget * EFFORT_PER_UNIT};
    uint64_t size =
        MAX(function_instr_count(question->source), function_instr_count(question->target));
    if (size > (uint64_t)question->budget * INSTRUCTIONS_PER_UNIT)
        return (Answer){.verdict = VERDICT_UNKNOWN,
                        .reason = "the function is too large for the budget"};
    search.survey = survey_question(arena, question);
    if (search.survey->refusal)
        return (Answer){.verdict = VERDICT_UNKNOWN, .reason = search.survey->refusal};

    // Undef inputs are what makes a query hard, and few faults need them.
    bool undef_inputs = question->relaxation != RELAX_UNDEF_DUPLICATED;
    uint32_t bound = 0;
    uint32_t depth = FIRST_DEPTH;
    Found found = FOUND_BOUND;
    for (; found == FOUND_BOUND && depth <= LAST_DEPTH; depth *= 2) {
        found = attempt(&search, depth, undef_inputs, 2);
        bound = found == FOUND_BOUND ? depth : bound;
    }
    if (found != FOUND_NOTHING || !undef_inputs || !search.took_undef)
        return answer_for(&search, found, bound);
    const char *reason = search.reason;
    found = FOUND_BOUND;
    for (depth /= 2; found == FOUND_BOUND && depth <= LAST_DEPTH; depth *= 2)
        found = attempt(&search, depth, false, 1);
    search.reason = reason;
    return answer_for(&search, found == FOUND_PROOF ? FOUND_NOTHING : found, bound);
}
