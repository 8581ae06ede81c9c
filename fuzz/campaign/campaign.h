// A fuzzing campaign: generates cases, runs the passes on them, checks the results, and reduces,
// groups and files the faults.
//
// Case N is a function of the seed and N alone. Cases are handed out in batches of CAMPAIGN_BATCH,
// and batch B belongs to shard B mod N, so the shards of a campaign with a case limit together give
// exactly the totals and findings of one run.
#pragma once

#include "fuzz/gen/gen.h"
#include "verify/driver/check.h"

enum {
    CAMPAIGN_BATCH = 256,
    CAMPAIGN_REASONS = 24,
    // How long after the time limit the workers may finish their batches.
    CAMPAIGN_GRACE_SECONDS = 2,
};

typedef struct {
    char text[120];
    uint64_t count;
} WeakReason;

typedef struct {
    uint64_t cases;
    uint64_t changed;   // the passes changed the function
    uint64_t decided;   // changed, and proved or run without undefined behaviour
    uint64_t undefined; // changed, and the source had undefined behaviour on every input tried
    uint64_t verdicts[VERDICT_COUNT];
    uint64_t classes[RELAXATION_COUNT]; // the refutations of each known class
    uint32_t findings;                  // distinct faults, without those of allowed classes
    uint32_t checker_faults;            // those of the findings whose verdict is `error`
    uint32_t reason_count;
    WeakReason reasons[CAMPAIGN_REASONS]; // of `unknown` verdicts, the most frequent first
    uint64_t edges;                       // that libFuzzer or AFL++ covered; otherwise 0
    uint64_t next_case; // all of this shard's cases before it are done: resume there
    double seconds;
    int signal; // that ended the run, or 0
} CampaignTotals;

// A new Jansson object.
struct json_t *campaign_totals_json(const CampaignTotals *totals);

// A distinct fault, already reduced and filed. Valid during the callback.
typedef struct {
    const char *path;
    const char *signature; // equal for the same fault, across campaigns too
    const char *pass;
    Verdict verdict;
    Relaxation known_class;
    const char *reason;
    uint64_t case_number;
    double seconds; // since the campaign began
    bool is_new;    // the folder did not hold it before
} CampaignFinding;

typedef struct {
    const Subject *subject;
    uint64_t seed;
    uint64_t first_case; // 0, or the `next_case` of a run to resume
    uint64_t case_limit; // only the cases numbered below it; 0 for no limit
    double seconds;      // 0 for no limit
    uint32_t shard;      // from 0
    uint32_t shard_count;
    uint32_t jobs;
    uint32_t size;            // instructions a function; 0 for the default
    uint32_t budget;          // as for checking; fuzzing spends a fraction of it. 0 for the default
    uint32_t engines;         // for every case; 0 for the campaign's own mix
    double timeout;           // the backstop for one case; 0 for the default
    uint32_t allowed_classes; // a bit for each Relaxation that is counted and not filed
    uint32_t finding_limit;   // stop after so many; 0 for no limit
    const char *seeds;        // IR to mutate, a file or a folder; or NULL
    const char *out;          // findings go to OUT/findings/

    // Both are optional, and are called in the caller's process. `on_progress` comes a few times
    // a second.
    void (*on_finding)(void *context, const CampaignFinding *finding);
    void (*on_progress)(void *context, const CampaignTotals *totals);
    void *context;
    // Optional too. Gets the totals of exactly the cases before their `next_case`, whenever that
    // grows: a run that resumes there counts no case twice.
    void (*on_settled)(void *context, const CampaignTotals *totals);
    const bool *stop; // ends the run once a callback has set it; or NULL
} CampaignOptions;

// Runs until a limit is reached, or SIGINT or SIGTERM comes. Returns false, with the cause in
// `error`, where it could not start or could not file a finding.
bool campaign_run(const CampaignOptions *options, CampaignTotals *totals, Buffer *error);
