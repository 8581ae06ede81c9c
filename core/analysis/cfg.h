// A snapshot of a function's control-flow graph. It, and all that is built on it, is stale once
// an edge or a block changes. Arrays are indexed by block id.
#pragma once

#include "core/ir/module.h"

#define CFG_UNREACHABLE UINT32_MAX

typedef struct {
    Block **items;
    uint32_t count;
} BlockSpan;

typedef struct {
    const Function *function;
    uint32_t block_count;    // the bound of the ids
    BlockSpan order;         // the reachable blocks in reverse postorder
    uint32_t *position;      // in `order`, or CFG_UNREACHABLE
    BlockSpan *successors;   // one entry an edge, in the terminator's order
    BlockSpan *predecessors; // one entry an edge, in layout order, unreachable ones too
    BlockSpan preorder;      // of the same depth-first search
    Block **search_parent;
} Cfg;

Cfg *cfg_build(Arena *arena, const Function *function);
// Completes a graph that is no function's, given its `block_count` and its edges.
void cfg_search(Arena *arena, Cfg *cfg, Block *entry);

static inline bool cfg_is_reachable(const Cfg *cfg, const Block *block) {
    return cfg->position[block->value.id] != CFG_UNREACHABLE;
}
static inline BlockSpan cfg_successors(const Cfg *cfg, const Block *block) {
    return cfg->successors[block->value.id];
}
static inline BlockSpan cfg_predecessors(const Cfg *cfg, const Block *block) {
    return cfg->predecessors[block->value.id];
}
// The edge goes backwards in `order`. Every cycle, irreducible ones too, has such an edge.
static inline bool cfg_is_retreating(const Cfg *cfg, const Block *from, const Block *to) {
    return cfg->position[to->value.id] <= cfg->position[from->value.id];
}
