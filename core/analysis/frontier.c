// Iterated dominance frontiers by Sreedhar and Gao's algorithm: from the deepest definition up,
// walk its dominator subtree for edges that lead no deeper than it. Subtrees with no such edge are
// skipped, so a query costs about as much as the part of the graph that it concerns.
#include "core/analysis/dominators.h"

#include <stdlib.h>

struct Frontier {
    const DomTree *tree;
    uint32_t *shallowest; // the least depth that an edge from the block's subtree leads to
    uint32_t *queued;     // these three hold the number of the last query that marked the block
    uint32_t *walked;
    uint32_t *found;
    uint32_t query;
    BlockSpan heap; // deepest first
    BlockSpan result;
};

Frontier *frontier_new(Arena *arena, const DomTree *tree) {
    uint32_t count = tree->cfg->block_count;
    Frontier *frontier = ARENA_NEW(arena, Frontier);
    frontier->tree = tree;
    frontier->shallowest = ARENA_ARRAY(arena, uint32_t, count);
    frontier->queued = ARENA_ARRAY(arena, uint32_t, count);
    frontier->walked = ARENA_ARRAY(arena, uint32_t, count);
    frontier->found = ARENA_ARRAY(arena, uint32_t, count);
    frontier->heap.items = ARENA_ARRAY(arena, Block *, count);
    frontier->result.items = ARENA_ARRAY(arena, Block *, count);
    memset(frontier->shallowest, 0xff, count * sizeof(uint32_t));
    for (uint32_t i = tree->preorder.count; i--;) {
        const Block *block = tree->preorder.items[i];
        uint32_t *own = &frontier->shallowest[block->value.id];
        BlockSpan successors = cfg_successors(tree->cfg, block);
        for (uint32_t k = 0; k < successors.count; k++)
            *own = MIN(*own, tree->depth[successors.items[k]->value.id]);
        if (i) {
            uint32_t *parent = &frontier->shallowest[tree->parent[block->value.id]->value.id];
            *parent = MIN(*parent, *own);
        }
    }
    return frontier;
}

static uint32_t depth_of(const Frontier *frontier, const Block *block) {
    return frontier->tree->depth[block->value.id];
}

static void enqueue(Frontier *frontier, Block *block) {
    if (frontier->queued[block->value.id] == frontier->query)
        return;
    frontier->queued[block->value.id] = frontier->query;
    Block **heap = frontier->heap.items;
    uint32_t at = frontier->heap.count++;
    for (; at && depth_of(frontier, heap[(at - 1) / 2]) < depth_of(frontier, block);
         at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = block;
}

static Block *dequeue(Frontier *frontier) {
    Block **heap = frontier->heap.items;
    uint32_t count = --frontier->heap.count, at = 0;
    Block *deepest = heap[0], *moved = heap[count];
    for (uint32_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count &&
                 depth_of(frontier, heap[child + 1]) > depth_of(frontier, heap[child]);
        if (depth_of(frontier, heap[child]) <= depth_of(frontier, moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return deepest;
}

static int by_position(const void *a, const void *b, void *cfg) {
    const uint32_t *position = ((const Cfg *)cfg)->position;
    return position[(*(Block *const *)a)->value.id] < position[(*(Block *const *)b)->value.id] ? -1
                                                                                               : 1;
}

static void walk_subtree(Frontier *frontier, const Block *root, const uint32_t *live_in,
                         uint32_t live_mark) {
    const DomTree *tree = frontier->tree;
    uint32_t depth = depth_of(frontier, root);
    for (uint32_t at = tree->enter[root->value.id]; at < tree->leave[root->value.id];) {
        const Block *block = tree->preorder.items[at++];
        uint32_t id = block->value.id;
        if (frontier->walked[id] == frontier->query || frontier->shallowest[id] > depth) {
            at = tree->leave[id];
            continue;
        }
        frontier->walked[id] = frontier->query;
        BlockSpan successors = cfg_successors(tree->cfg, block);
        for (uint32_t i = 0; i < successors.count; i++) {
            Block *join = successors.items[i];
            if (depth_of(frontier, join) > depth ||
                frontier->found[join->value.id] == frontier->query ||
                (live_in && live_in[join->value.id] != live_mark))
                continue;
            frontier->found[join->value.id] = frontier->query;
            frontier->result.items[frontier->result.count++] = join;
            enqueue(frontier, join);
        }
    }
}

BlockSpan frontier_iterated(Frontier *frontier, BlockSpan definitions, const uint32_t *live_in,
                            uint32_t live_mark) {
    const Cfg *cfg = frontier->tree->cfg;
    frontier->query++;
    frontier->result.count = 0;
    for (uint32_t i = 0; i < definitions.count; i++)
        if (cfg_is_reachable(cfg, definitions.items[i]))
            enqueue(frontier, definitions.items[i]);
    while (frontier->heap.count)
        walk_subtree(frontier, dequeue(frontier), live_in, live_mark);
    qsort_r(frontier->result.items, frontier->result.count, sizeof(Block *), by_position,
            (void *)cfg);
    return frontier->result;
}
