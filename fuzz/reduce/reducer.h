// What the reducer's schedule sees of its trials. A schedule may depend on nothing else, so that
// it can be replayed to learn which trials come next.
#pragma once

#include "fuzz/reduce/edit.h"
#include "fuzz/reduce/reduce.h"

typedef void (*EditFunction)(Edit *edit);

typedef struct {
    const ReduceSpec *spec;
    uint32_t instrs; // in the best case
    uint32_t successes;
    bool stopped;
} Reducer;

// How many places the edit has in the best case.
uint32_t reducer_count(Reducer *reducer, EditFunction apply);
// Applies it at the places [first, end), and keeps the result if the test holds for it.
bool reducer_try(Reducer *reducer, EditFunction apply, uint32_t first, uint32_t end);

void reducer_run_schedule(Reducer *reducer);
