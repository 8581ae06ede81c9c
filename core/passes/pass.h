// What a pass is. Plug-ins define passes in the same way.
#pragma once

#include "core/ir/module.h"

typedef struct Stats Stats;

typedef struct {
    Arena *scratch;         // emptied after each run
    const char *parameters; // the text between < and > after the pass's name, or ""
    Stats *stats;           // NULL unless counters are wanted
} PassContext;

typedef struct {
    const char *name;
    const char *summary;
    // Transforms one well-formed definition and returns whether it changed. It may add
    // declarations to the module, and must change nothing else outside the function.
    bool (*run)(Function *function, const PassContext *context);
    // Optional, for when a whole module is written: if `needs_finish` says so of the module,
    // `finish` runs on each function and declaration, after `run` where that runs.
    bool (*needs_finish)(const Module *module);
    void (*finish)(Function *function);
    // Optional: the parameters that it accepts, ending with NULL.
    const char *const *parameters;
    // It is no optimization, so it also runs on functions that are marked optnone.
    bool is_required;
} Pass;

// Adds to a counter that --stats prints. The name is a string literal: "mem2reg.phis inserted".
void pass_count(const PassContext *context, const char *name, uint64_t amount);
// Whether the word is among the parameters, which semicolons separate.
bool pass_has_parameter(const PassContext *context, const char *word);

#define PASS(id) extern const Pass pass_##id;
#include "core/passes/passes.def"
