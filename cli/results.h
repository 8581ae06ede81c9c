// What checking and comparing share: running the batch, printing its results, and the exit code.
#pragma once

#include "cli/options.h"
#include "verify/driver/batch.h"

typedef VEC(BatchInput) InputList;

// Expands folders. A path that cannot be listed gets a message, and makes it return false.
bool results_list_inputs(const Options *options, const char *const *paths, uint32_t count,
                         InputList *inputs);
// `subject` is NULL to compare. `all_listed` is false where an input was refused already.
int results_run(const Options *options, const Subject *subject, const InputList *inputs,
                bool all_listed);
