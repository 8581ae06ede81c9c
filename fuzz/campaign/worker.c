// A worker takes batches until none is left. Built-in passes get a module for each case, which
// stays in the cache; another program gets a batch in one module, because starting it costs the
// most.
//
// Most cases get only the solver-free rungs, with few runs: more cases find more than more effort.
// A fixed share, chosen by the case's number, has all rungs checked against each other.
#include "fuzz/campaign/worker.h"

#include "verify/interp/counterexample.h"

#include <stdio.h>

enum {
    // Percentages of the budget. A case from another program has cost more, so it gets more.
    BUILT_IN_EFFORT = 3,
    EXTERNAL_EFFORT = 10,
    SOLVER_EFFORT = 4,
    // One case in so many.
    CROSS_CHECK_PERIOD = 32,
    SOLVER_PERIOD = 4096,
    // A fault that looks known is reduced again so often, and later within this share of the time.
    FREE_REPEATS = 2,
    REPEAT_PERCENT = 15,
};

typedef struct {
    const CampaignPlan *plan;
    const CampaignOptions *options;
    Worker *worker;
    WorkerState *state;
    CheckSettings settings;
    Function *functions[CAMPAIGN_BATCH];
    Arena scratch;
} Run;

uint64_t plan_batch_start(const CampaignPlan *plan, uint64_t taken) {
    const CampaignOptions *options = plan->options;
    uint64_t shards = MAX(options->shard_count, 1);
    uint64_t first = options->first_case / CAMPAIGN_BATCH;
    first += (options->shard + shards - first % shards) % shards;
    return MAX((first + taken * shards) * CAMPAIGN_BATCH, options->first_case);
}

// ---- Faults

static uint64_t symptom_of(const CheckResult *result) {
    const Answer *answer = &result->outcome.answer;
    uint64_t hash = hash_mix(hash_mix(1, result->step), answer->verdict);
    if (result->outcome.known_class)
        return hash_mix(hash, result->outcome.known_class << 8);
    if (answer->counterexample)
        return hash_mix(hash, answer->counterexample->kind);
    // The words of the reason, without the numbers and names that differ from case to case.
    for (const char *at = answer->reason; *at; at++) {
        if (*at == '%' || *at == '@' || *at == '\'')
            break;
        if (*at < '0' || *at > '9')
            hash = hash_mix(hash, (uint8_t)*at);
    }
    return hash;
}

static KnownFault *find_known(WorkerState *state, uint64_t symptom, const Function *function) {
    Ingredients ingredients = ingredients_of(function);
    for (uint32_t i = 0; i < state->known_count; i++)
        if (state->known[i].symptom == symptom &&
            (state->known[i].has_class ||
             ingredients_contain(&ingredients, &state->known[i].ingredients)))
            return &state->known[i];
    return NULL;
}

// With a case limit, what is reduced must not depend on the clock or on other batches.
static bool is_repeatable(const Run *run) {
    return run->options->case_limit;
}

static bool deserves_repeat(const Run *run, const KnownFault *known) {
    double elapsed = clock_seconds() - run->plan->began;
    return !known->has_class && !is_repeatable(run) && !run->plan->shared->winding_down &&
           run->state->seconds_on_repeats <
               elapsed * REPEAT_PERCENT / 100 * (known->reductions < FREE_REPEATS ? 2 : 1);
}

static void triage(Run *run, const CheckResult *result) {
    WorkerState *state = run->state;
    const Function *function = run->functions[result->index];
    uint64_t symptom = symptom_of(result);
    KnownFault *known = find_known(state, symptom, function);
    if (known && !deserves_repeat(run, known))
        return;
    double began = clock_seconds();
    state->activity = ACTIVITY_REDUCING;
    Failure failure = {function, state->next_case, result, &run->settings, known != NULL};
    Ingredients ingredients = filing_reduce(&run->plan->filing, run->worker, &failure);
    state->activity = ACTIVITY_CHECKING;
    if (known) {
        known->reductions++;
        state->seconds_on_repeats += clock_seconds() - began;
    }
    bool has_class = result->outcome.known_class != RELAX_NONE;
    if ((!known || !ingredients_contain(&ingredients, &known->ingredients)) &&
        state->known_count < MOST_KNOWN_FAULTS)
        state->known[state->known_count++] =
            (KnownFault){.symptom = symptom, .ingredients = ingredients, .has_class = has_class};
}

static void forget_unclassed(WorkerState *state) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < state->known_count; i++)
        if (state->known[i].has_class)
            state->known[kept++] = state->known[i];
    state->known_count = kept;
}

// ---- Cases

// check_functions reads the settings afresh for each step.
static void set_effort(Run *run) {
    const CampaignOptions *options = run->options;
    uint64_t number = run->state->next_case;
    uint32_t percent = subject_is_external(options->subject) ? EXTERNAL_EFFORT : BUILT_IN_EFFORT;
    run->settings.engines = ENGINES_SOLVER_FREE;
    if (options->engines) {
        run->settings.engines = options->engines;
    } else if (number % SOLVER_PERIOD == SOLVER_PERIOD - 1) {
        run->settings.engines = ENGINES_ALL | ENGINE_CROSS_CHECK;
        percent = SOLVER_EFFORT;
    } else if (number % CROSS_CHECK_PERIOD == CROSS_CHECK_PERIOD - 1) {
        run->settings.engines |= ENGINE_CROSS_CHECK;
    }
    uint64_t budget = options->budget ? options->budget : BUDGET_DEFAULT;
    run->settings.budget = (uint32_t)MAX(budget * percent / 100, 1);
    run->settings.seed = hash_mix(options->seed, number);
}

static void finish_case(Run *run) {
    WorkerState *state = run->state;
    CampaignTotals *totals = &state->totals;
    Verdict verdict = state->worst;
    totals->cases++;
    totals->verdicts[verdict]++;
    totals->changed += verdict != VERDICT_UNCHANGED;
    totals->undefined += verdict != VERDICT_UNCHANGED && state->vacuous;
    totals->decided += verdict == VERDICT_REFUTED ||
                       (verdict >= VERDICT_PROVED && verdict <= VERDICT_TESTED && !state->vacuous);
    totals->classes[state->worst_class] += state->worst_class != RELAX_NONE;
    state->worst = VERDICT_UNCHANGED;
    state->worst_class = RELAX_NONE;
    state->vacuous = false;
    state->next_case++;
    set_effort(run);
}

// Without the details of the one case, which follow a semicolon or a quotation mark.
static void count_reason(CampaignTotals *totals, const char *reason) {
    char general[sizeof totals->reasons->text];
    snprintf(general, sizeof general, "%.*s", (int)strcspn(reason, ";`"), reason);
    totals_add_reason(totals, general, 1);
}

static void take_result(void *context, const CheckResult *result) {
    Run *run = context;
    WorkerState *state = run->state;
    const Answer *answer = &result->outcome.answer;
    Relaxation known_class = result->outcome.known_class;
    if (answer->verdict > state->worst) {
        state->worst = answer->verdict;
        state->worst_class = known_class;
    }
    state->vacuous |= answer->vacuous;
    if (answer->verdict == VERDICT_UNKNOWN)
        count_reason(&state->totals, answer->reason);
    if (answer->verdict >= VERDICT_REFUTED &&
        !(known_class && (run->options->allowed_classes >> known_class) & 1))
        triage(run, result);
    if (result->is_last)
        finish_case(run);
}

static void run_cases(Run *run, uint32_t count) {
    WorkerState *state = run->state;
    const Cases *cases = &run->plan->cases;
    state->activity = ACTIVITY_MAKING;
    Module *module = cases_new_module(cases, &run->scratch, state->next_case);
    for (uint32_t i = 0; i < count; i++) {
        run->functions[i] = cases_add(cases, &run->scratch, module, state->next_case + i);
        arena_reset(&run->scratch);
    }
    state->activity = ACTIVITY_CHECKING;
    set_effort(run);
    check_functions(run->options->subject, &run->settings, run->functions, count, take_result, run);
    module_free(module);
}

static bool take_batch(Run *run) {
    SharedState *shared = run->plan->shared;
    uint64_t limit = run->options->case_limit ? run->options->case_limit : UINT64_MAX;
    if (shared->winding_down)
        return false;
    uint64_t first = plan_batch_start(run->plan, shared->batches_taken++);
    if (first >= limit)
        return false;
    run->state->next_case = first;
    run->state->end_case = MIN(first - first % CAMPAIGN_BATCH + CAMPAIGN_BATCH, limit);
    if (is_repeatable(run))
        forget_unclassed(run->state);
    return true;
}

// check_functions reports a loss in a pass or in the checker. After any other, the case is given
// up.
static void recover(Run *run) {
    Watch *watch = run->settings.watch;
    WorkerState *state = run->state;
    if (!watch->losses || state->activity == ACTIVITY_CHECKING)
        return;
    if (state->activity == ACTIVITY_MAKING) {
        state->worst = VERDICT_ERROR;
        totals_add_reason(&state->totals, "the generator or the mutator crashed", 1);
    }
    watch->losses = 0;
    finish_case(run);
}

void worker_run(const CampaignPlan *plan, Worker *worker) {
    const CampaignOptions *options = plan->options;
    WorkerState *state = &plan->shared->workers[worker_index(worker)];
    Run run = {.plan = plan, .options = options, .worker = worker, .state = state};
    run.settings = check_defaults();
    run.settings.watch = worker_watch(worker);
    if (options->timeout > 0)
        run.settings.timeout = options->timeout;
    recover(&run);
    while (state->next_case < state->end_case || take_batch(&run)) {
        bool is_external = subject_is_external(options->subject);
        run_cases(&run, is_external ? (uint32_t)(state->end_case - state->next_case) : 1);
    }
    arena_free(&run.scratch);
}
