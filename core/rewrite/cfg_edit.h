// Edits of the control-flow graph that keep phis right. They need no analysis and make all
// analyses stale. New blocks are named after an old one, with the suffix.
#pragma once

#include "core/analysis/cfg.h"

// Moves `first`, which is neither a phi nor a pad, and all that follows it to a new block, to which
// the old one branches. Returns the new block.
Block *edit_split_block(Instr *first, const char *suffix);

// Whether a block can be put on the edges from `from` to `to`. It cannot after an indirectbr or a
// callbr, or before an exception pad.
bool edit_can_split_edge(const Block *from, const Block *to);
// Puts a new block on one edge, given by its index among the terminator's successors.
Block *edit_split_edge(Instr *terminator, uint32_t successor, const char *suffix);

typedef enum {
    SPLIT_FEWEST_PHIS, // the new block gets a phi only where the values differ
    SPLIT_KEEP_LCSSA,  // also where they are one instruction, as a loop's exit needs
} SplitPhis;
// Whether the two calls below can take these edges. Of the pads, they split only a landingpad.
bool edit_can_split_predecessors(const Block *block, BlockSpan sources);
// Leads all the edges from `sources` to `block` through one new block, placed before `block`. A
// source may be listed twice. Where `block` begins with a landingpad, the other predecessors get a
// new block too; each new block has a copy of the pad, and `block` merges their results.
Block *edit_split_predecessors(Arena *scratch, Block *block, BlockSpan sources, const char *suffix,
                               SplitPhis phis);
// The same for several disjoint groups of sources, in the time of one. Fills `results`.
void edit_split_groups(Arena *scratch, Block *block, const BlockSpan *sources, uint32_t count,
                       const char *suffix, SplitPhis phis, Block **results);

// Drops one entry for `from` from each phi of `to`. The caller changes the terminator. Phis that
// are left with one entry stay; those with none are erased.
void edit_remove_edge(Block *from, Block *to);
// Makes the phis of `block` name `replacement` where they named `old`.
void edit_rename_predecessor(Block *block, const Block *old, Block *replacement);
// Replaces the terminator, a br or a switch, by a branch to one of its successors.
void edit_branch_to(Block *block, Block *target);
// Does so where the condition is a number, or all the successors are one block.
bool edit_fold_branch(Block *block);
// Returns how many blocks it erased. Those whose address is taken are emptied instead.
uint32_t edit_remove_unreachable(Arena *scratch, Function *function);
// Appends the block to its only predecessor, if that ends in a plain branch, and erases it.
bool edit_merge_into_predecessor(Block *block);
