// The campaign's own process: it starts the workers, adds up their totals, writes what they find,
// and stops them. At the time limit they finish their batches, so that a resumed run repeats
// nothing.
#include "fuzz/campaign/worker.h"

#include <stdlib.h>

static const double PROGRESS_INTERVAL = 0.1;

typedef struct {
    CampaignPlan plan;
    uint32_t jobs;
    CampaignTotals *totals;
    double next_progress;
} Campaign;

static int by_count(const void *a, const void *b) {
    const WeakReason *first = a, *second = b;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return strcmp(first->text, second->text);
}

static void add_up(const Campaign *campaign) {
    const CampaignPlan *plan = &campaign->plan;
    CampaignTotals *sum = campaign->totals;
    *sum = (CampaignTotals){.findings = campaign->plan.filing.signatures.count,
                            .checker_faults = campaign->plan.filing.checker_faults,
                            .next_case = plan_batch_start(plan, plan->shared->batches_taken),
                            .seconds = clock_seconds() - plan->began};
    if (plan->options->case_limit)
        sum->next_case = MIN(sum->next_case, plan->options->case_limit);
    for (uint32_t i = 0; i < campaign->jobs; i++) {
        const WorkerState *state = &plan->shared->workers[i];
        const CampaignTotals *part = &state->totals;
        sum->cases += part->cases;
        sum->changed += part->changed;
        sum->decided += part->decided;
        sum->undefined += part->undefined;
        for (uint32_t k = 0; k < VERDICT_COUNT; k++)
            sum->verdicts[k] += part->verdicts[k];
        for (uint32_t k = 0; k < RELAXATION_COUNT; k++)
            sum->classes[k] += part->classes[k];
        for (uint32_t k = 0; k < part->reason_count; k++)
            totals_add_reason(sum, part->reasons[k].text, part->reasons[k].count);
        if (state->next_case < state->end_case)
            sum->next_case = MIN(sum->next_case, state->next_case);
    }
    qsort(sum->reasons, sum->reason_count, sizeof *sum->reasons, by_count);
}

static void work(void *context, Worker *worker) {
    worker_run(&((Campaign *)context)->plan, worker);
}

static void receive(void *context, const char *message, size_t size) {
    filing_receive(&((Campaign *)context)->plan.filing, message, size);
}

static bool tick(void *context) {
    Campaign *campaign = context;
    const CampaignOptions *options = campaign->plan.options;
    double elapsed = clock_seconds() - campaign->plan.began;
    if (options->on_progress && elapsed >= campaign->next_progress) {
        campaign->next_progress = elapsed + PROGRESS_INTERVAL;
        add_up(campaign);
        options->on_progress(options->context, campaign->totals);
    }
    if (campaign->plan.filing.failed ||
        (options->finding_limit &&
         campaign->plan.filing.signatures.count >= options->finding_limit))
        return false;
    if (options->seconds <= 0 || elapsed < options->seconds)
        return true;
    campaign->plan.shared->winding_down = true;
    bool is_reducing = campaign->plan.filing.unreduced.count;
    return elapsed <
           options->seconds + (is_reducing ? FILING_GRACE_SECONDS : CAMPAIGN_GRACE_SECONDS);
}

bool campaign_run(const CampaignOptions *options, CampaignTotals *totals, Buffer *error) {
    Campaign campaign = {.plan = {.options = options, .began = clock_seconds()},
                         .jobs = options->jobs ? options->jobs : pool_default_jobs(),
                         .totals = totals};
    CampaignPlan *plan = &campaign.plan;
    *totals = (CampaignTotals){.next_case = options->first_case};
    size_t shared_size = sizeof(SharedState) + campaign.jobs * sizeof(WorkerState);
    bool succeeded = cases_open(&plan->cases, options, error) &&
                     filing_open(&plan->filing, options, plan->began, error);
    if (succeeded) {
        plan->shared = shared_memory_new(shared_size);
        int status = pool_run(&(PoolSpec){.jobs = campaign.jobs,
                                          .memory_limit = options->subject->settings.memory_limit,
                                          .context = &campaign,
                                          .work = work,
                                          .receive = receive,
                                          .tick = tick});
        filing_finish(&plan->filing);
        add_up(&campaign);
        totals->signal = MAX(status, 0);
        if (status < 0)
            buffer_puts(error, "the workers could not be kept running");
        succeeded = status >= 0 && !plan->filing.failed;
        shared_memory_free(plan->shared, shared_size);
    }
    filing_close(&plan->filing);
    cases_close(&plan->cases);
    return succeeded;
}
