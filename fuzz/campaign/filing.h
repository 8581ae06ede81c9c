// From a failure in a worker to a file and a report. The worker writes the files, since only it has
// the IR; the campaign hears of them and counts each signature once.
#pragma once

#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/ingredients.h"
#include "fuzz/reduce/finding.h"

// How long after the time limit a new fault may still be reduced.
enum { FILING_GRACE_SECONDS = 10 };

typedef struct {
    const CampaignOptions *options;
    const char *folder;
    double began;
    Arena arena;
    PathList signatures;
    VEC(CampaignFinding) unreduced; // filed as they were, while a worker reduces them
    uint32_t checker_faults;
    Buffer *error;
    bool failed;
} Filing;

// ---- In the campaign's process

// Makes the folder. Later failures are appended to `error` too, and set `failed`.
bool filing_open(Filing *filing, const CampaignOptions *options, double began, Buffer *error);
void filing_receive(Filing *filing, const char *message, size_t size);
// Reports the cases whose reduction never ended.
void filing_finish(Filing *filing);
void filing_close(Filing *filing);

// ---- In a worker

// Files a case that needs no more reducing.
void filing_submit(const Filing *filing, Worker *worker, const Case *item, uint64_t case_number);

typedef struct {
    const Function *function; // the case
    uint64_t case_number;
    const CheckResult *result;
    const CheckSettings *settings;
    bool looks_known; // so nothing is lost if its reduction does not end
} Failure;

// Reduces and files it. Returns the ingredients of what was filed.
Ingredients filing_reduce(const Filing *filing, Worker *worker, const Failure *failure);
