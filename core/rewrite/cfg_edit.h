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
// Leads all the edges from `sources` to `block` through one new block, placed before `block`.
// Each must be one that can be split. A source may be listed twice.
Block *edit_split_predecessors(Arena *scratch, Block *block, BlockSpan sources, const char *suffix,
                               SplitPhis phis);
// The same for a block that begins with a landingpad. `sources` get one new pad, which is returned,
// and all other predecessors a second one; `block` merges their results and is a pad no more.
Block *edit_split_landing_pad(Arena *scratch, Block *block, BlockSpan sources, const char *suffix,
                              SplitPhis phis);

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
