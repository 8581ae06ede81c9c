// Shrinks a module for as long as a test holds. The test sees only well-formed candidates, each at
// most once, and each as it reads back from its text; so what held for it holds for the saved file.
#pragma once

#include "core/ir/module.h"
#include "core/support/buffer.h"

typedef enum { REDUCE_LOST, REDUCE_HOLDS, REDUCE_STOP } ReduceAnswer;

typedef struct {
    // It may change the candidate. After REDUCE_HOLDS, `text` is the best case so far.
    ReduceAnswer (*test)(void *context, Module *candidate, const Buffer *text);
    // Optional: gets the candidate that is about to be tested, and those that follow if all fail.
    void (*foresee)(void *context, const Buffer *texts, uint32_t count);
    void *context;
    bool keep_signatures; // of the definitions, and their names
    bool wants_result;    // shows the fault in a returned value where it can, even at the same size
} ReduceSpec;

// `text` is well-formed IR for which the test holds, and is replaced by the result. The same input
// and answers give the same trials. Returns false where the test asked to stop.
bool reduce_text(const ReduceSpec *spec, Buffer *text);

uint32_t reduce_instr_count(const Module *module);
// Gives each unnamed argument a name. The reducer keeps arguments' names until its last step.
void reduce_name_arguments(Module *module);
