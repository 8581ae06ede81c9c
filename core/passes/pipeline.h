// The registry of passes, and lists of passes as LLVM spells them:
// "sroa<preserve-cfg>,loop-mssa(licm)".
#pragma once

#include "core/passes/pass.h"

typedef VEC(const Pass *) PassRegistry;

// The built-in passes and `verify`, which changes nothing.
PassRegistry registry_builtin(Arena *arena);
const Pass *registry_find(const PassRegistry *registry, const char *name);

typedef struct {
    const char *text;       // as written, without adaptors: "sroa<preserve-cfg>"
    const char *name;       // "sroa"
    const char *parameters; // "preserve-cfg"
    const Pass *pass;       // NULL until resolved
} Step;
typedef VEC(Step) Pipeline;

// Splits the list, and drops the adaptors module(), function(), loop() and loop-mssa().
bool pipeline_parse(Arena *arena, const char *text, Pipeline *pipeline, Buffer *error);
// Finds each step's pass and checks its parameters.
bool pipeline_resolve(Pipeline *pipeline, const PassRegistry *registry, Buffer *error);

// Runs one step on one definition, then empties `scratch`. `stats` may be NULL.
bool step_run(const Step *step, Function *function, Arena *scratch, Stats *stats);
// Runs all steps on all definitions, or only on the function named `only`. An optnone function gets
// only the required passes.
// Returns false, with the fault in `error`, where a step leaves ill-formed IR.
bool pipeline_run(const Pipeline *pipeline, Module *module, const char *only, Stats *stats,
                  Buffer *error);
// The same from text to text, one function at a time, for passes that look into no other body.
// Where it returns false, as stream_module does, the module must be read and run as a whole.
bool pipeline_stream(const Pipeline *pipeline, const Buffer *text, Stats *stats, Buffer *out);

typedef struct {
    char name[56];
    uint64_t count;
} Counter;

// Holds no pointers, so that worker processes can count into shared memory. Zeroed is empty.
struct Stats {
    uint32_t count;
    Counter counters[128];
};
void stats_add(Stats *stats, const char *name, uint64_t amount);
// Sorts the counters and appends a line for each.
void stats_print(Buffer *out, Stats *stats);
