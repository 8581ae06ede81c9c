// Many short runs on made-up inputs, and then a few long ones: the short runs in which only one
// side ended are taken up again, and where there were loops some get large trip counts.
//
// The runs use optimized code and make their inputs as they go. A difference is only a candidate
// until its witness has been replayed, on plain code and with every promise checked.
#include "verify/interp/search.h"

#include "verify/interp/duel.h"
#include "verify/interp/inputs.h"

enum {
    RUNS_PER_BUDGET = 4,
    SHORT_STEPS = 1200,
    SHORT_STEPS_PER_OPERATION = 10,
    SHORT_STEPS_PER_BUDGET = 5000,
    RESUMED_LIMIT = 3,
    RESUMED_STEPS_PER_BUDGET = 3000,
    LONE_STEPS_PER_BUDGET = 1 << 17, // for a function that takes no input
    LONG_RUNS = 8,
    LONG_STEPS_PER_BUDGET = 4000,
    FALSE_ALARM_LIMIT = 24,
    LOGGED_SHARE = 8,
    CHOICE_RUNS = 8,
    LOOPING_CALLS = 16,
    SIMPLIFIED_STEP_LIMIT = 1 << 20,
};

typedef struct {
    Arena *arena;
    const Question *question;
    Duel *duel;
    Generator generator;
    uint32_t runs;
    uint32_t defined;
    uint32_t undefined;
    uint32_t false_alarms;
    uint64_t steps;
    uint64_t short_steps; // the limit of a short run, which lets it cross the whole function
    const char *obstacle; // why a run decided nothing
    bool doubted;         // a run differed, but something that is not modelled may explain it
    const Counterexample *counterexample;
} Search;

static void confirm(Search *search, Bout *bout, const Round *round) {
    Duel *duel = search->duel;
    Witness *witness = world_freeze(search->arena, &duel->world);
    duel->world.generator = NULL;
    Round again = *round;
    again.logs = true;
    *bout = duel_decide(duel, witness, again);
    duel->world.generator = &search->generator;
    if (bout->result == REPLAY_REFUTES) {
        Replay replay = replay_witness(search->arena, search->question, witness,
                                       search->question->budget >= BUDGET_DEFAULT &&
                                               bout->steps < SIMPLIFIED_STEP_LIMIT
                                           ? REPLAY_SIMPLIFY
                                           : 0);
        search->counterexample = replay.result == REPLAY_REFUTES ? replay.counterexample : NULL;
        *bout = (Bout){.result = replay.result,
                       .reason = replay.reason,
                       .defined = replay.result == REPLAY_AGREES || replay.result == REPLAY_COARSE};
        search->false_alarms++;
    }
}

// The number fixes the run's inputs.
static Bout run(Search *search, uint32_t number, uint64_t step_limit, bool long_run) {
    Generator *generator = &search->generator;
    generator->random.state = hash_mix(hash_mix(search->question->seed, 1), number);
    inputs_begin(generator, number, long_run);
    Round round = {.choice_seed = number % 3 ? 1 + number : 0,
                   .step_limit = step_limit,
                   .target_step_limit = 2 * step_limit,
                   .logs = number % LOGGED_SHARE == 4 && step_limit == search->short_steps};
    search->duel->machines[SIDE_SOURCE].forks = (Forks){0};
    Bout bout = duel_run(search->duel, &round);
    search->steps += bout.steps;
    search->runs++;
    if (bout.result == REPLAY_REFUTES)
        confirm(search, &bout, &round);
    search->defined += bout.defined;
    search->undefined += bout.result == REPLAY_UNDEFINED;
    if (bout.result == REPLAY_UNDECIDED && (bout.doubted || !search->doubted))
        search->obstacle = bout.reason;
    search->doubted |= bout.doubted;
    return bout;
}

static bool goes_on(const Search *search) {
    return !search->counterexample && search->false_alarms < FALSE_ALARM_LIMIT;
}

static bool is_late(const Search *search) {
    return search->question->deadline > 0 && clock_seconds() > search->question->deadline;
}

static void search_runs(Search *search) {
    uint64_t budget = MAX(search->question->budget, 1);
    const Duel *duel = search->duel;
    uint32_t resumed[RESUMED_LIMIT];
    uint32_t resumed_count = 0;
    bool loops = false; // some run may have gone round one
    bool takes_input = false;
    for (uint32_t number = 0; number < RUNS_PER_BUDGET * budget && goes_on(search); number++) {
        Bout bout = run(search, number, search->short_steps, false);
        takes_input |= search->generator.draws > 0;
        loops |= bout.exhausted || duel->machines[SIDE_SOURCE].watch.op ||
                 (duel->codes[SIDE_SOURCE].jumps_back && duel->world.call_count > LOOPING_CALLS);
        if (bout.exhausted && (bout.one_side_ended || !takes_input) &&
            resumed_count < RESUMED_LIMIT)
            resumed[resumed_count++] = number;
        bool repeats_itself = !takes_input && (bout.exhausted || number >= CHOICE_RUNS);
        if (repeats_itself || duel->codes[SIDE_SOURCE].unsupported ||
            duel->codes[SIDE_TARGET].unsupported ||
            search->steps > SHORT_STEPS_PER_BUDGET * budget * (search->defined ? 1 : 4) ||
            (number % 64 == 63 && is_late(search)))
            break;
    }
    bool thorough = budget >= BUDGET_DEFAULT;
    uint64_t end = search->steps + (thorough ? 4 * budget * RESUMED_STEPS_PER_BUDGET : 1);
    uint64_t limit =
        budget * (takes_input || !thorough ? RESUMED_STEPS_PER_BUDGET : LONE_STEPS_PER_BUDGET);
    for (uint32_t i = 0; i < resumed_count && search->steps < end && goes_on(search); i++)
        run(search, resumed[i], limit, false);
    end = search->steps + 4 * budget * LONG_STEPS_PER_BUDGET;
    for (uint32_t i = 0;
         thorough && takes_input && loops && i < LONG_RUNS * budget / BUDGET_DEFAULT &&
         search->steps < end && goes_on(search) && !is_late(search);
         i++)
        run(search, i, budget * LONG_STEPS_PER_BUDGET, true);
}

Answer concrete_search(Arena *arena, const Question *question) {
    Search search = {
        .arena = arena, .question = question, .duel = duel_new(arena, question, false)};
    search.generator.random.state = question->seed;
    inputs_study(&search.generator, question->source);
    inputs_study(&search.generator, question->target);
    search.short_steps = SHORT_STEPS + (uint64_t)SHORT_STEPS_PER_OPERATION *
                                           MAX(search.duel->codes[SIDE_SOURCE].op_count,
                                               search.duel->codes[SIDE_TARGET].op_count);
    search.duel->world.generator = &search.generator;
    search_runs(&search);
    duel_free(search.duel);
    if (search.counterexample)
        return replay_refutation(search.counterexample);
    if (search.doubted)
        return (Answer){.verdict = VERDICT_UNKNOWN,
                        .reason = arena_format(arena, "a run differed, but %s", search.obstacle)};
    if (search.defined)
        return (Answer){.verdict = VERDICT_TESTED,
                        .count = search.defined,
                        .reason = arena_format(arena, "no difference in %u run%s", search.defined,
                                               search.defined == 1 ? "" : "s")};
    return (Answer){.verdict = VERDICT_UNKNOWN,
                    .vacuous = search.undefined == search.runs,
                    .reason =
                        search.obstacle
                            ? search.obstacle
                            : "the source has undefined behaviour on every input that was tried"};
}
