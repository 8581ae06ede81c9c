// Reads, changes and prints a module one function at a time. Only one body is in memory at once,
// which takes a fraction of the memory and stays in the cache.
#pragma once

#include "core/ir/module.h"
#include "core/support/buffer.h"

typedef struct {
    // Once, before any function. Each body is a stub, except during its own turn.
    bool (*begin)(void *context, Module *module);
    // For each function in order, declarations too. It may add declarations, and nothing else.
    bool (*visit)(void *context, Function *function);
    void *context;
} StreamSpec;

// Appends what print_module would. Returns false, with `out` as it was, where a callback does, or
// where the text has an error or needs reading as a whole (block addresses, undeclared intrinsics,
// a body whose "}" does not begin a line). parse_module then gives the answer or the message.
bool stream_module(const char *text, size_t length, const StreamSpec *spec, Buffer *out);
