// Between a campaign and its worker processes.
#pragma once

#include "fuzz/campaign/cases.h"
#include "fuzz/campaign/triage.h"

typedef enum { ACTIVITY_MAKING, ACTIVITY_CHECKING, ACTIVITY_REDUCING } Activity;

// A worker's message at the end of each batch. All others are for filing.h, and have no such tag.
enum { BATCH_REPORT_TAG = INT32_MAX };
typedef struct {
    uint32_t tag;
    uint64_t ordinal; // as for plan_batch_start
    CampaignTotals totals;
} BatchReport;

// In shared memory: the campaign reads it, and a worker that was lost goes on from it.
typedef struct {
    uint64_t next_case;
    uint64_t end_case; // of the batch
    Activity activity;
    Verdict worst; // of the steps of the current case
    Relaxation worst_class;
    bool vacuous;
    CampaignTotals totals;
    BatchReport batch;
    Triage triage;
} WorkerState;

typedef struct {
    _Atomic uint64_t batches_taken;
    _Atomic bool winding_down; // workers finish their batch and take no other
    WorkerState workers[];
} SharedState;

typedef struct {
    const CampaignOptions *options;
    Cases cases;
    Filing filing;
    SharedState *shared;
    uint32_t worker_count;
    double began;
} CampaignPlan;

// The first case of this shard's batch number `taken`, counted from where the campaign begins.
uint64_t plan_batch_start(const CampaignPlan *plan, uint64_t taken);
void worker_run(const CampaignPlan *plan, Worker *worker);
// With the case that it is reducing, whose finding may be the one that ends the campaign.
void worker_add_totals(const WorkerState *state, CampaignTotals *sum);

// Adds the counts of cases, and sorts the reasons.
void totals_add(CampaignTotals *sum, const CampaignTotals *part);
// Adds to the count of a reason. Where the table is full, the rarest reason gives way.
void totals_add_reason(CampaignTotals *totals, const char *text, uint64_t count);
