// The search deepens the unrolling while the budget lasts. At each depth the adversary and the
// source take turns: the solver looks for a world that beats all of the source's strategies, the
// interpreter replays it, and if that shows nothing the source learns a strategy that answers it.
#include "verify/prove/bounded.h"

#include "verify/interp/replay.h"
#include "verify/prove/bounded/describe.h"
#include "verify/prove/bounded/survey.h"

enum {
    EFFORT_PER_UNIT = 250000,
    COST_OF_DOUBLING = 16,
    INSTRUCTIONS_PER_UNIT = 10,
    FIRST_DEPTH = 2,
    LAST_DEPTH = 32,
    MOST_TURNS = 20,
    REPLAY_INTERVAL = 4,
};

typedef enum { FOUND_NOTHING, FOUND_BOUND, FOUND_PROOF, FOUND_FAULT, FOUND_ERROR } Found;

typedef struct {
    Arena *arena; // of the answer
    const Question *question;
    const Survey *survey;
    Oracle oracle;
    const char *reason;
    const Witness *candidate; // the latest that was replayed
    const Counterexample *counterexample;
} Search;

// One way to encode the question, and what came of it.
typedef struct {
    bool undef_inputs;
    bool keeps_masks;
    Found found;
    uint32_t bound;       // the greatest depth with no counterexample
    const char *obstacle; // why there is no greater one, unless that is only the solver's budget
    bool has_inputs;
    bool kept_mask;
} Approach;

static Found give_up(Search *search, const char *reason) {
    search->reason = arena_strdup(search->arena, reason);
    return FOUND_NOTHING;
}

static bool holds_in(const Game *game, const Model *model, Term condition) {
    Term instance = strategy_apply(game, game->strategies.items[0], condition);
    return term_is_true(model_apply(game->oracle->terms, model, &(TermMap){0}, instance));
}

static Replay replay_model(Search *search, const Game *game, const Model *model) {
    const Witness *witness = describe_model(search->arena, game, model);
    Replay replay = replay_witness(search->arena, search->question, witness,
                                   REPLAY_SIMPLIFY | REPLAY_VARY_CHOICES);
    search->candidate = witness;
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

// The best model of `goal` for a witness, where there is a plausible one. The solver also finds
// those sooner than one with any other layout.
static bool find_plausible(const Game *game, Term goal, Model **model) {
    Terms *terms = game->oracle->terms;
    Term plausible = term_and(terms, game->claim->layout, game->claim->plausible);
    Term wishes[] = {term_and(terms, plausible, game->claim->tidy), plausible};
    for (size_t i = 0; i < COUNT_OF(wishes) && !holds_in(game, *model, wishes[i]); i++) {
        Term wish = strategy_apply(game, game->strategies.items[0], wishes[i]);
        if (oracle_check(game->oracle, term_and(terms, goal, wish), 3 - i, model) == SOLVER_SAT)
            return true;
    }
    return false;
}

// A real world in which `goal` holds. `*laid_out` is set once only odd layouts are left.
static SolverResult find_world(const Game *game, Term goal, bool *laid_out, Model **model) {
    Oracle *oracle = game->oracle;
    if (!*laid_out) {
        SolverResult result = oracle_check(oracle, goal, 1, model);
        if (result != SOLVER_SAT || holds_in(game, *model, game->claim->layout) ||
            find_plausible(game, goal, model))
            return result;
    }
    *laid_out = true;
    return oracle_check(
        oracle, term_and(oracle->terms, goal, strategy_apply_all(game, game->claim->layout)), 1,
        model);
}

// No choice of the source matches in the model, but the replay has not shown it.
static Found judge_unconfirmed(Search *search, const Game *game, const Model *model,
                               Replay replay) {
    const Encoding *encoding = game->claim->encoding;
    Relaxation relaxation = search->question->relaxation;
    bool follows_rules = relaxation != RELAX_COPY_AS_INTEGER && relaxation != RELAX_POISON_WIDENED;
    if (replay.result == REPLAY_COARSE && replay.counterexample && follows_rules &&
        !encoding->approximate && holds_in(game, model, game->claim->plausible) &&
        holds_in(game, model, game->claim->fails)) {
        search->counterexample = replay.counterexample;
        return FOUND_FAULT;
    }
    Buffer *explanation = search->question->explanation;
    if (explanation) {
        buffer_puts(explanation, "  not confirmed: --witness ");
        witness_print(explanation, search->candidate);
        buffer_putc(explanation, '\n');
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
    SolverResult result = oracle_check(oracle, longer, 8, &model);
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
    // An encoding that kept masks has a second one behind it.
    for (uint32_t turn = 0; turn < MOST_TURNS / (claim->encoding->kept_mask ? 3 : 1); turn++) {
        Model *model = NULL;
        Term goal = beats_all(&game, claim->fails);
        SolverResult result = find_world(&game, goal, &laid_out, &model);
        if (result == SOLVER_UNSAT)
            return judge_completeness(search, &game, laid_out);
        if (result != SOLVER_SAT)
            return give_up(search, oracle->reason);
        result = strategy_answer(&game, model);
        // A fault may hide among models that can be answered, so some of those are replayed too.
        if (result == SOLVER_SAT && turn % REPLAY_INTERVAL != 1)
            continue;
        bool replaced = !laid_out && find_plausible(&game, goal, &model);
        Replay replay = replay_model(search, &game, model);
        if (replay.result == REPLAY_REFUTES)
            return FOUND_FAULT;
        if (replaced && result != SOLVER_SAT)
            result = strategy_answer(&game, model);
        if (result == SOLVER_UNSAT)
            return judge_unconfirmed(search, &game, model, replay);
        if (result != SOLVER_SAT)
            return give_up(search, oracle->reason);
    }
    Terms *terms = oracle->terms;
    Term unproved = term_or(terms, claim->fails, term_and(terms, claim->defined, claim->cut));
    if (!claim->encoding->kept_mask &&
        oracle_check_quantified(oracle, strategy_quantify(&game, unproved), 4) == SOLVER_UNSAT)
        return FOUND_PROOF;
    return give_up(search, "no way was found for the source's undef or freeze to match the target");
}

static void explain(const Search *search, const Encoding *encoding, Found found) {
    if (!search->question->explanation)
        return;
    const char *results[] = {search->reason, "no counterexample",
                             "no counterexample, and no longer run", "a counterexample",
                             search->reason};
    buffer_printf(search->question->explanation,
                  "  bounded search to depth %u, %s undef inputs: %s\n", encoding->depth,
                  encoding->undef_inputs ? "with" : "without", results[found]);
}

static void attempt(Search *search, Approach *approach, uint32_t depth) {
    Oracle *oracle = &search->oracle;
    Arena *arena = terms_arena(oracle->terms);
    Encoding *encoding = ARENA_NEW(arena, Encoding);
    encoding->arena = arena;
    encoding->terms = oracle->terms;
    encoding->question = search->question;
    encoding->survey = search->survey;
    encoding->depth = depth;
    encoding->undef_inputs = approach->undef_inputs;
    encoding->keeps_masks = approach->keeps_masks;
    encoding->first_term = terms_count(oracle->terms);
    Claim claim;
    approach->found = claim_encode(encoding, &claim) ? play(search, &claim, oracle)
                                                     : give_up(search, encoding->refusal);
    if (oracle->failed && approach->found != FOUND_FAULT) {
        give_up(search, oracle->reason);
        approach->found = FOUND_ERROR;
    }
    oracle_charge(oracle, terms_count(oracle->terms) - encoding->first_term);
    approach->has_inputs |= encoding->has_inputs;
    approach->kept_mask |= encoding->kept_mask;
    explain(search, encoding, approach->found);
}

// Deepens while the next depth looks affordable. May use one part in `share` of the effort.
static Approach deepen(Search *search, Approach approach, uint32_t last_depth, uint32_t share) {
    Oracle *oracle = &search->oracle;
    uint64_t kept = oracle->effort - oracle->effort / share;
    oracle->effort -= kept;
    for (uint32_t depth = FIRST_DEPTH; depth <= last_depth; depth *= 2) {
        uint64_t before = oracle->effort;
        attempt(search, &approach, depth);
        if (approach.found != FOUND_BOUND)
            break;
        approach.bound = depth;
        if ((before - oracle->effort) * COST_OF_DOUBLING > oracle->effort)
            break;
    }
    oracle->effort += kept;
    if (approach.found == FOUND_NOTHING && approach.bound) {
        approach.found = FOUND_BOUND;
        approach.obstacle = oracle->ran_out ? NULL : search->reason;
    }
    return approach;
}

// Undef inputs are what makes a query hard, and few faults need them, so they come second. Masks
// spare most choices, but where one side keeps a mask that the other resolves, the two sides'
// choices correspond only if neither does.
static Approach decide(Search *search) {
    Approach plain = deepen(search, (Approach){.keeps_masks = true}, LAST_DEPTH, 2);
    if (plain.found == FOUND_NOTHING && plain.kept_mask)
        plain = deepen(search, (Approach){0}, LAST_DEPTH, 2);
    if (plain.found >= FOUND_FAULT || !plain.has_inputs ||
        search->question->relaxation == RELAX_UNDEF_DUPLICATED)
        return plain;
    const char *reason = search->reason;
    uint32_t depth = plain.found == FOUND_PROOF ? LAST_DEPTH : MAX(plain.bound, FIRST_DEPTH);
    if (plain.found == FOUND_NOTHING && search->oracle.ran_out)
        return plain;
    Approach full = deepen(search, (Approach){.undef_inputs = true, .keeps_masks = true}, depth, 2);
    if (full.found == FOUND_NOTHING && plain.found != FOUND_NOTHING && full.kept_mask)
        full = deepen(search, (Approach){.undef_inputs = true}, depth, 1);
    if (full.found == FOUND_NOTHING)
        search->reason =
            plain.found == FOUND_NOTHING
                ? reason
                : arena_format(search->arena, "no difference unless an input is undef, where %s",
                               search->reason);
    return full;
}

static Answer answer_for(const Search *search, Approach approach) {
    switch (approach.found) {
    case FOUND_FAULT:
        return replay_refutation(search->counterexample);
    case FOUND_PROOF:
        return (Answer){.verdict = VERDICT_PROVED};
    case FOUND_BOUND:
        return (Answer){.verdict = VERDICT_BOUNDED,
                        .reason =
                            arena_format(search->arena, "no difference in up to %u iterations%s%s",
                                         approach.bound, approach.obstacle ? "; with more, " : "",
                                         approach.obstacle ? approach.obstacle : ""),
                        .count = approach.bound};
    default:
        return (Answer){.verdict = approach.found == FOUND_ERROR ? VERDICT_ERROR : VERDICT_UNKNOWN,
                        .reason = search->reason};
    }
}

Answer bounded_search(Arena *arena, const Question *question) {
    uint64_t size =
        MAX(function_instr_count(question->source), function_instr_count(question->target));
    if (size > (uint64_t)question->budget * INSTRUCTIONS_PER_UNIT)
        return (Answer){.verdict = VERDICT_UNKNOWN,
                        .reason = "the function is too large for the budget"};
    Search search = {
        .arena = arena, .question = question, .survey = survey_question(arena, question)};
    if (search.survey->refusal)
        return (Answer){.verdict = VERDICT_UNKNOWN, .reason = search.survey->refusal};
    Arena scratch = {0};
    Terms *terms = terms_new(&scratch);
    search.oracle = (Oracle){.terms = terms,
                             .solver = solver_new(terms, question, "bounded"),
                             .effort = (uint64_t)question->budget * EFFORT_PER_UNIT};
    Answer answer = answer_for(&search, decide(&search));
    solver_free(search.oracle.solver);
    arena_free(&scratch);
    return answer;
}
