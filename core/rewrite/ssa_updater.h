// Rebuilds SSA form for one variable at a time, from the values that some blocks give it. Phis are
// made on demand, and only where different values meet. Answers are remembered, so all the queries
// for a variable together cost one walk over the blocks between its uses and its definitions.
//
//   SsaUpdater *ssa = ssa_new(arena, function);
//   ssa_begin(ssa, type, "x");
//   ssa_define(ssa, left, a);
//   ssa_define(ssa, right, b);
//   ssa_rewrite_use(ssa, use);
//
// It reads the edges from the function itself. They may change between variables, but not between
// the queries for one.
#pragma once

#include "core/analysis/dominators.h"

typedef struct SsaUpdater SsaUpdater;

// Takes time in the number of blocks: make one for a function and reuse it.
SsaUpdater *ssa_new(Arena *arena, Function *function);
// Optional. With a tree that is up to date, a query skips all the regions that hold no definition.
// NULL takes the tree away again.
void ssa_use_dominators(SsaUpdater *ssa, const DomTree *tree);

// Starts on another variable, in constant time. New phis get the name, which may be NULL.
void ssa_begin(SsaUpdater *ssa, Type *type, const char *name);
// What the variable holds on a path with no definition. ssa_begin makes it poison.
void ssa_set_initial(SsaUpdater *ssa, Value *value);
// The variable holds `value` at the end of `block`. Replaces the block's earlier definition.
void ssa_define(SsaUpdater *ssa, Block *block, Value *value);
// What ssa_define gave the block, or NULL.
Value *ssa_definition(const SsaUpdater *ssa, const Block *block);

// The updater remembers the values that it was given and those that it returned, so none of them
// may be erased before the last query. A phi that is there already is reused if it merges the
// same values and has no flags.
Value *ssa_value_at_end(SsaUpdater *ssa, Block *block);
// The value before the block's own definition, if it has one.
Value *ssa_value_in_middle(SsaUpdater *ssa, Block *block);

// For a use that comes before the definition in its own block. A phi reads at the end of the
// incoming block.
void ssa_rewrite_use(SsaUpdater *ssa, Use *use);
// For a use that comes after the definition in its own block.
void ssa_rewrite_use_after_insertions(SsaUpdater *ssa, Use *use);
// For one of a value's debug_uses, before the definition in its own block. Never makes a phi: where
// one is missing the use becomes poison.
void ssa_rewrite_debug_use(SsaUpdater *ssa, Use *use);

// The phis made since ssa_begin, in order. The list grows with later queries.
const InstrList *ssa_inserted_phis(const SsaUpdater *ssa);
