// Starting an external pass costs far more than its work on a small case. So the candidates that
// are likely to come next go through it together, as the functions of one module.
#pragma once

#include "verify/subject/subject.h"

typedef struct {
    const Function *source;
    Transformed transformed;
} Prefetched;

// A zeroed one is empty.
typedef struct {
    Arena arena;
    Module *module;
    Map results; // by the hash of a candidate's text
} Prefetch;

// Replaces what it holds. Leaves out the candidates that cannot share a module with the first.
void prefetch_run(Prefetch *prefetch, const Subject *subject, const Buffer *texts, uint32_t count);
// NULL where that candidate was not among them.
const Prefetched *prefetch_find(const Prefetch *prefetch, const Buffer *text);
void prefetch_free(Prefetch *prefetch);
