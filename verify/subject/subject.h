// The passes under test: built in, from a plug-in, LLVM's own, or any filter.
#pragma once

#include "core/passes/pipeline.h"
#include "core/support/file.h"
#include "verify/subject/pairing.h"

typedef struct {
    const char *passes;     // with `exec`, only a label
    const char *opt;        // an LLVM opt, or NULL
    PathList opt_arguments; // passed through to it
    const char *exec;       // a shell command from IR to IR, or NULL
    PathList plugins;
    double timeout;        // for one function, in seconds
    uint64_t memory_limit; // bytes; 0 for none
} SubjectSettings;

typedef struct {
    SubjectSettings settings;
    Pipeline steps;
    int llvm_version;         // the newest IR that it reads
    const char *version_text; // "LLVM 19.1.7" for an opt; otherwise NULL
    // For an opt, the -passes= value of each step. With several steps, one more entry runs them all
    // at once, since a fault may need what an earlier pass left in opt's analyses.
    PathList spellings;
} Subject;

// Loads the plug-ins, or asks the opt for its version, and checks the pass names.
bool subject_init(Arena *arena, Subject *subject, const SubjectSettings *settings, Buffer *error);

// The built-in passes, then those of the plug-ins.
bool subject_registry(Arena *arena, const SubjectSettings *settings, PassRegistry *registry,
                      Buffer *error);

// An external subject starts a program for each call, so it wants many functions at a time.
static inline bool subject_is_external(const Subject *subject) {
    return subject->settings.opt || subject->settings.exec;
}

// Runs one step on copies of definitions of one module. `stats` may be NULL. A built-in pass runs
// in this process and may crash it. A batch on which a program crashes or hangs is bisected.
void subject_apply(Arena *arena, const Subject *subject, uint32_t step,
                   const Function *const *sources, uint32_t count, Stats *stats,
                   Transformed *results);

// For an opt: runs only the first `limit` of the passes that the step stands for. `passes` gets the
// number that ran, and `last` the name of the last one.
Transformed subject_apply_limited(Arena *arena, const Subject *subject, uint32_t step,
                                  const Function *source, uint32_t limit, uint32_t *passes,
                                  const char **last);

// The seconds allowed for a whole module: the timeout for each definition.
double subject_module_timeout(const Subject *subject, const Module *module);

// For an external subject: runs the whole pipeline on a whole module, and appends its output.
// A filter's must be well-formed.
bool subject_filter_module(const Subject *subject, const Module *module, Buffer *out,
                           Buffer *error);

// Appends, quoted for a shell, the options that choose this subject: " --opt opt-19", or nothing.
void subject_print_options(Buffer *out, const Subject *subject);
// Appends the opt command that runs a step, without its input file.
void subject_print_opt_command(Buffer *out, const Subject *subject, uint32_t step);
