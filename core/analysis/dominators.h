// The dominator tree and iterated dominance frontiers. As in LLVM, every block dominates an
// unreachable one. Arrays are indexed by block id.
#pragma once

#include "core/analysis/cfg.h"

typedef struct {
    const Cfg *cfg;
    Block **parent; // the immediate dominator; NULL for the entry and for unreachable blocks
    BlockSpan *children;
    uint32_t *depth;
    BlockSpan preorder; // of the tree
    uint32_t *enter;    // a block's subtree is preorder[enter, leave)
    uint32_t *leave;
} DomTree;

DomTree *dom_build(Arena *arena, const Cfg *cfg);

// A block dominates itself. Constant time.
bool dom_dominates(const DomTree *tree, const Block *a, const Block *b);
// Every path to `block` takes this edge. False where `from` branches to `to` twice.
bool dom_edge_dominates(const DomTree *tree, const Block *from, const Block *to,
                        const Block *block);
// The value is available directly before `instr`.
bool dom_value_dominates(const DomTree *tree, const Value *value, const Instr *instr);
// The value is available at that use, which for a phi is the end of the incoming edge.
bool dom_value_dominates_use(const DomTree *tree, const Value *value, const Use *use);
// Both must be reachable.
Block *dom_common(const DomTree *tree, const Block *a, const Block *b);

// Scratch space for any number of frontier queries on one tree.
typedef struct Frontier Frontier;
Frontier *frontier_new(Arena *arena, const DomTree *tree);
// The iterated dominance frontier of `definitions`, in reverse postorder, valid until the next
// query. With `live_in`, only the blocks whose entry there equals `live_mark`.
BlockSpan frontier_iterated(Frontier *frontier, BlockSpan definitions, const uint32_t *live_in,
                            uint32_t live_mark);
