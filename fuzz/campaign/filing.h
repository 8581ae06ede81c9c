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

// Where a failure was met.
typedef struct {
    const Filing *filing;
    Worker *worker;
    uint64_t case_number;
    const CheckSettings *settings;
} Failure;

// Reduces and files the one definition in `module`, whose fault `found` describes. Where it looks
// known, nothing is filed unless the reduction ends. Returns the ingredients of the reduced case.
Ingredients filing_reduce(const Failure *failure, const Module *module, Case found,
                          bool looks_known);
