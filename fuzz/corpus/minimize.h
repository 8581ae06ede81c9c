// Picks from a seed corpus a few small files that cover what all of them cover.
#pragma once

#include "verify/subject/subject.h"

typedef struct {
    const Subject *subject;
    PathList paths; // IR, or an engine's inputs
    uint32_t jobs;  // 0 for the cores available
} MinimizeSpec;

typedef struct {
    PathList kept;
    uint32_t features;
    uint32_t unreadable; // files that are not well-formed IR
    uint32_t failing;    // files on which the passes crash or hang; these are kept
} Minimized;

// A feature is something that a pass met or did: a counter's order of magnitude, an instruction
// with its flags and types that it removed or added, or a shape of the control flow. The choice
// depends on the files' contents alone. Returns what pool_run returns.
int minimize_run(Arena *arena, const MinimizeSpec *spec, Minimized *result);
