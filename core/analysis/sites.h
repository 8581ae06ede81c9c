// The sites of a variable: the blocks that define it, and the joins, their iterated dominance
// frontier. Only there can its value change, so each other block has the value with which the
// nearest site above it ends. This lets a search skip any number of blocks in logarithmic time.
#pragma once

#include "core/analysis/dominators.h"

typedef struct Site {
    Block *block;
    struct Site *parent; // the nearest site above it, or NULL
    uint32_t definition; // 1 + its index among the definitions, or 0
    bool joins;
} Site;

// A zeroed one is ready. It keeps its room from one variable to the next.
typedef struct {
    const DomTree *tree;
    Site *items; // in the tree's preorder
    uint32_t count;
    uint32_t capacity;
    struct Stretch *stretches;
    uint32_t stretch_count;
} Sites;

// `frontier` is that of `tree`. The definitions are distinct; unreachable ones are left out.
void sites_find(Arena *arena, Sites *sites, const DomTree *tree, Frontier *frontier,
                BlockSpan definitions);
// The nearest site that dominates a reachable block, which may be its own; NULL if there is none.
Site *sites_nearest(const Sites *sites, const Block *block);
// The blocks whose ends give a reachable block its value: its predecessors where it is a join, and
// otherwise one that stands for them all.
BlockSpan sites_sources(const Sites *sites, const Block *block);
