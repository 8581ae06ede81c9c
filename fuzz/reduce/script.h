// Reduces under a user's program, by llvm-reduce's convention: the program gets the candidate's
// path as its last argument, and exits with 0 where the candidate is still interesting.
#pragma once

#include "core/ir/module.h"
#include "core/support/file.h"

typedef struct {
    const char *program;
    PathList arguments;    // before the path
    double timeout;        // for one run; 0 for ten times the first run, and at least a minute
    double seconds;        // for the whole reduction; 0 for no limit
    uint64_t memory_limit; // bytes; 0 for none
    // Optional: called now and then.
    void (*on_progress)(void *context, uint32_t instructions, uint32_t trials);
    void *context;
} ScriptSettings;

typedef struct {
    Buffer text; // the best case; the caller frees it
    uint32_t instructions;
    uint32_t trials;
    int interrupt; // the signal that cut it short, or 0
} ScriptResult;

// Returns false, with the cause in `error`, where the program cannot run or rejects the module.
bool script_reduce(const ScriptSettings *settings, const Module *module, ScriptResult *result,
                   Buffer *error);
