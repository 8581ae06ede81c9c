// All nights in some folders, with their shards merged and their findings told apart as new, known
// or fixed.
#pragma once

#include "fuzz/report/journal.h"

// Where the functions that were checked come from.
typedef enum { WORK_CORPUS, WORK_REAL, WORK_FUZZ, WORK_COUNT } WorkKind;
extern const char *const work_names[WORK_COUNT];

typedef struct {
    const char *text;
    uint64_t count;
} Reason;

// One pass in one night.
typedef struct {
    const char *pass;
    uint64_t verdicts[VERDICT_COUNT];
    uint64_t by_work[WORK_COUNT][VERDICT_COUNT];
    uint64_t total;
    VEC(Reason *) reasons; // of weak verdicts, the most frequent first
    VEC(json_t *) engines; // the records of coverage-guided runs
    uint32_t new_findings; // without the checker's own
    Map reason_index;
} Tally;

typedef enum { STATUS_NEW, STATUS_KNOWN, STATUS_FIXED, STATUS_COUNT } FindingStatus;
extern const char *const status_names[STATUS_COUNT];

typedef struct {
    json_t *record; // from the last night that met it
    FindingStatus status;
    const char *since; // the first night of its latest appearance
    bool rechecked;    // false where this night could not tell whether it is still there
} Reported;

typedef struct {
    json_t *run; // the journal's first record
    const char *path;
    uint64_t size;
    bool finished;
} Shard;

typedef struct {
    const char *name;
    const char *started;
    uint32_t shard_count;
    VEC(Shard) shards;     // by their number
    VEC(uint32_t) missing; // numbers, from 1
    VEC(uint32_t) unfinished;
    PathList omissions;       // sentences on what was left unchecked
    VEC(Tally *) tallies;     // by the pass's name
    VEC(Reported *) findings; // by status, then pass
    uint32_t by_status[STATUS_COUNT];
    uint32_t new_errors; // the new findings that are the checker's own
    uint64_t duplicates; // results and shards that were met twice and counted once
} Night;

typedef struct {
    Arena arena;
    VEC(Night *) nights; // the oldest first
    json_t *kept;        // owns the records
} History;

// Reads each .jsonl file below the paths. Free the history whether or not it succeeds.
bool history_load(History *history, const char *const *paths, uint32_t count, Buffer *error);
void history_free(History *history);

bool finding_is_checkers(const Reported *finding);
// NULL where the night did not run the pass.
const Tally *night_tally(const Night *night, const char *pass);
// Appends a sentence on missing and unfinished shards; returns false where there are none.
bool night_describe_gaps(Buffer *out, const Night *night);
