// The campaign's own process: it starts the workers, adds up their totals, writes what they find,
// and stops them. At the time limit they finish their batches, so that a resumed run repeats
// nothing.
#include "fuzz/campaign/worker.h"

#include <stdlib.h>

static const double PROGRESS_INTERVAL = 0.1;

typedef struct {
    CampaignPlan plan;
    CampaignTotals *totals;
    double next_progress;
    CampaignTotals settled;
    uint64_t settled_batches;
    VEC(BatchReport) early; // behind a batch that is still running
} Campaign;

static uint64_t first_case_after(const CampaignPlan *plan, uint64_t batches) {
    uint64_t limit = plan->options->case_limit;
    return MIN(plan_batch_start(plan, batches), limit ? limit : UINT64_MAX);
}

static void add_up(const Campaign *campaign) {
    const CampaignPlan *plan = &campaign->plan;
    CampaignTotals *sum = campaign->totals;
    *sum = (CampaignTotals){.findings = campaign->plan.filing.signatures.count,
                            .checker_faults = campaign->plan.filing.checker_faults,
                            .next_case = first_case_after(plan, plan->shared->batches_taken),
                            .seconds = clock_seconds() - plan->began};
    for (uint32_t i = 0; i < campaign->plan.worker_count; i++) {
        const WorkerState *state = &plan->shared->workers[i];
        worker_add_totals(state, sum);
        if (state->next_case < state->end_case)
            sum->next_case = MIN(sum->next_case, state->next_case);
    }
}

static void work(void *context, Worker *worker) {
    worker_run(&((Campaign *)context)->plan, worker);
}

static int latest_first(const void *a, const void *b) {
    const BatchReport *first = a, *second = b;
    return (first->ordinal < second->ordinal) - (first->ordinal > second->ordinal);
}

static void settle(Campaign *campaign, const BatchReport *report) {
    CampaignPlan *plan = &campaign->plan;
    CampaignTotals *settled = &campaign->settled;
    VEC_PUSH(&plan->filing.arena, &campaign->early, *report);
    if (report->ordinal != campaign->settled_batches)
        return;
    qsort(campaign->early.items, campaign->early.count, sizeof *report, latest_first);
    while (campaign->early.count &&
           VEC_LAST(&campaign->early).ordinal == campaign->settled_batches) {
        totals_add(settled, &VEC_POP(&campaign->early).totals);
        campaign->settled_batches++;
    }
    settled->next_case = first_case_after(plan, campaign->settled_batches);
    settled->findings = plan->filing.signatures.count;
    settled->seconds = clock_seconds() - plan->began;
    plan->options->on_settled(plan->options->context, settled);
}

static void receive(void *context, const char *message, size_t size) {
    Campaign *campaign = context;
    BatchReport report = {0};
    if (size == sizeof report)
        memcpy(&report, message, size);
    if (report.tag != BATCH_REPORT_TAG)
        filing_receive(&campaign->plan.filing, message, size);
    else if (campaign->plan.options->on_settled)
        settle(campaign, &report);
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
    if (campaign->plan.filing.failed || (options->stop && *options->stop) ||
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
    Campaign campaign = {
        .plan = {.options = options,
                 .worker_count = options->jobs ? options->jobs : pool_default_jobs(),
                 .began = clock_seconds()},
        .totals = totals};
    CampaignPlan *plan = &campaign.plan;
    *totals = (CampaignTotals){.next_case = options->first_case};
    size_t shared_size = sizeof(SharedState) + plan->worker_count * sizeof(WorkerState);
    bool succeeded = cases_open(&plan->cases, options, error) &&
                     filing_open(&plan->filing, options, plan->began, error);
    if (succeeded) {
        plan->shared = shared_memory_new(shared_size);
        int status = pool_run(&(PoolSpec){.jobs = plan->worker_count,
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
