// Worker processes. Each is a fork of the caller that runs `work` and sends messages back. One that
// crashes, overruns its deadline or takes too much memory is killed and started again with the
// state that it had, so it can report what happened and go on. No worker outlives pool_run.
#pragma once

#include "core/support/process.h"
#include "verify/rung.h"

typedef enum { PHASE_OTHER, PHASE_PASS, PHASE_CHECK } Phase;

// What a worker is doing, in memory that the pool sees and that survives the worker.
typedef struct {
    _Atomic double deadline; // on clock_seconds(); 0 for none
    Phase phase;
    uint32_t step;
    Answer progress; // only the verdict and the count survive
    // Set by the pool; whoever reports the loss clears `losses`.
    uint32_t losses;
    ProcessResult loss; // without its buffers
    int frame_count;
    void *frames[12]; // of a crash, innermost first
} Watch;

typedef struct Worker Worker;

typedef struct {
    uint32_t jobs;         // 0 for the cores available
    uint64_t memory_limit; // resident bytes for each worker; 0 for none
    bool shared_queue;     // any one worker can do all the work, so the others may never start
    size_t state_size;
    void *context;
    // In a worker. Returning ends that worker. Workers ignore SIGINT.
    void (*work)(void *context, Worker *worker);
    // The others run in the caller, and may be NULL.
    void (*receive)(void *context, const char *message, size_t size);
    // Returns whether to start the worker again. Without it, a worker is always started again,
    // unless it is lost several times without clearing `losses`.
    bool (*lost)(void *context, Watch *watch, void *state);
    // After messages, and about 20 times a second. Returning false stops all workers.
    bool (*tick)(void *context);
} PoolSpec;

// Returns 0 when all workers have ended or `tick` has stopped them, SIGINT, SIGTERM or SIGHUP where
// that signal did, and -1 where workers could not be started or kept failing.
int pool_run(const PoolSpec *spec);
uint32_t pool_default_jobs(void);

// From 0 to jobs - 1.
uint32_t worker_index(const Worker *worker);
Watch *worker_watch(Worker *worker);
// `state_size` bytes, zero at first, that survive the worker.
void *worker_state(Worker *worker);
// A message arrives whole or, if the worker dies meanwhile, not at all.
void worker_send(Worker *worker, const void *message, size_t size);

// Appends the names of the functions at the top of a crashed worker's stack: " in f < g".
void watch_print_frames(Buffer *out, const Watch *watch);
