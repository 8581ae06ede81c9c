// The two normal forms that loop passes start from.
//
// Simplified: a loop has a preheader, one back edge, and exit blocks that only the loop branches
// to. A loop stays without them where an edge cannot be split, so check with loop_is_simplified.
// Closed (LCSSA): a value that is made in a loop is used outside it only by phis in its exit
// blocks.
#pragma once

#include "core/analysis/loops.h"
#include "core/passes/pass.h"

// A new forest, with its tree and graph (forest->tree, forest->tree->cfg).
LoopForest *loop_form_analyze(Arena *arena, const Function *function);

// Returns the forest of the result, in the context's scratch arena. Sets *changed if it changed
// the function, and leaves it alone otherwise.
LoopForest *loop_form_simplify(Function *function, const PassContext *context, bool *changed);
// Adds only phis, so the forest stays valid. Returns whether it changed the function.
bool loop_form_close(Function *function, const LoopForest *forest, const PassContext *context);
// Both, as opt does before any loop pass.
LoopForest *loop_form_prepare(Function *function, const PassContext *context, bool *changed);

bool loop_is_simplified(const LoopForest *forest, const Loop *loop);
// Only the loop branches to this exit block of it.
bool loop_has_dedicated_exit(const LoopForest *forest, const Loop *loop, const Block *exit);
