// A worker takes batches until none is left. Built-in passes get a module for each case, which
// stays in the cache; another program gets a batch in one module, because starting it costs the
// most.
//
// Most cases get only the solver-free rungs, with few runs: more cases find more than more effort.
// A fixed share, chosen by the case's number, has all rungs checked against each other.
#include "fuzz/campaign/worker.h"

#include <stdio.h>

enum {
    // Percentages of the budget. A case from another program has cost more, so it gets more.
    BUILT_IN_EFFORT = 3,
    EXTERNAL_EFFORT = 10,
    SOLVER_EFFORT = 4,
    // One case in so many.
    CROSS_CHECK_PERIOD = 32,
    SOLVER_PERIOD = 4096,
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

static void count_case(const WorkerState *state, CampaignTotals *totals) {
    Verdict verdict = state->worst;
    totals->cases++;
    totals->verdicts[verdict]++;
    totals->changed += verdict != VERDICT_UNCHANGED;
    totals->undefined += verdict != VERDICT_UNCHANGED && state->vacuous;
    totals->decided += verdict == VERDICT_REFUTED ||
                       (verdict >= VERDICT_PROVED && verdict <= VERDICT_TESTED && !state->vacuous);
    totals->classes[state->worst_class] += state->worst_class != RELAX_NONE;
}

void worker_add_totals(const WorkerState *state, CampaignTotals *sum) {
    totals_add(sum, &state->totals);
    if (state->activity == ACTIVITY_REDUCING)
        count_case(state, sum);
}

static void finish_case(Run *run) {
    WorkerState *state = run->state;
    count_case(state, &state->totals);
    count_case(state, &state->batch.totals);
    state->worst = VERDICT_UNCHANGED;
    state->worst_class = RELAX_NONE;
    state->vacuous = false;
    if (++state->next_case == state->end_case)
        worker_send(run->worker, &state->batch, sizeof state->batch);
    set_effort(run);
}

// Without the details of the one case, which follow a semicolon or a quotation mark.
static void count_reason(WorkerState *state, const char *reason) {
    char general[sizeof state->totals.reasons->text];
    snprintf(general, sizeof general, "%.*s", (int)strcspn(reason, ";`"), reason);
    totals_add_reason(&state->totals, general, 1);
    totals_add_reason(&state->batch.totals, general, 1);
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
        count_reason(state, answer->reason);
    if (answer->verdict >= VERDICT_REFUTED &&
        !(known_class && (run->options->allowed_classes >> known_class) & 1)) {
        state->activity = ACTIVITY_REDUCING;
        // With a case limit, no finding may depend on how far the others have got.
        for (uint32_t i = 0; !run->options->case_limit && i < run->plan->worker_count; i++)
            triage_learn(&state->triage, &run->plan->shared->workers[i].triage);
        triage_failure(
            &state->triage,
            &(Failure){&run->plan->filing, run->worker, state->next_case, &run->settings},
            run->functions[result->index], result);
        state->activity = ACTIVITY_CHECKING;
    }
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
    uint64_t ordinal = shared->batches_taken++, first = plan_batch_start(run->plan, ordinal);
    if (first >= limit)
        return false;
    run->state->batch = (BatchReport){.tag = BATCH_REPORT_TAG, .ordinal = ordinal};
    run->state->next_case = first;
    run->state->end_case = MIN(first - first % CAMPAIGN_BATCH + CAMPAIGN_BATCH, limit);
    if (run->options->case_limit)
        triage_forget(&run->state->triage);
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
        count_reason(state, "the generator or the mutator crashed");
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
