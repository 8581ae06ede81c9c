// Checks the functions of many files in worker processes. Results reach the caller in the order of
// the input, whatever the number of workers.
#pragma once

#include "verify/driver/check.h"

typedef struct {
    const char *path;
    const char *target_path; // for a comparison of two files; otherwise NULL
} BatchInput;

// Where a result comes from.
typedef struct {
    const BatchInput *input;
    const char *function;
} Origin;

typedef struct {
    Verdict verdict;
    Relaxation known_class;
    const char *text; // from `render`
    size_t size;
} BatchResult;

typedef struct {
    const Subject *subject; // NULL to compare
    CheckSettings check;    // its `stats` gets the workers' sum
    const BatchInput *inputs;
    uint32_t input_count;
    const char *function; // only this one, or NULL
    uint32_t jobs;        // 0 for the cores available
    uint64_t memory_limit;
    void *context;
    // In a worker: turns a result into the bytes that `deliver` gets.
    void (*render)(void *context, Buffer *out, const Origin *origin, const CheckResult *result);
    // In the caller.
    void (*deliver)(void *context, const BatchResult *result);
    void (*unreadable)(void *context, const BatchInput *input, const char *message);
    // Optional: called often, with the number of inputs that are complete. False stops the batch.
    bool (*tick)(void *context, uint32_t inputs_done);
} BatchSpec;

// Returns what pool_run returns.
int batch_run(const BatchSpec *spec);
