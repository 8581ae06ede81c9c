// Iterated dominance frontiers. A block's frontier is where the edges from its dominator subtree
// lead, unless it strictly dominates that place. The edges are sorted by their source's place in
// the tree's preorder, so those of a subtree are a range. An edge's key is the place of the edge
// before it with the same target, or else that of the target's immediate dominator. Those whose key
// lies before the subtree then name each block of the frontier once, and a tree of minima finds
// them. So a query takes logarithmic time for each edge that it finds, however far away that is.
#include "core/analysis/dominators.h"

#include "core/support/sort.h"

#define HIDDEN UINT32_MAX

typedef struct {
    Block *target;
    uint32_t key; // 1 + a place, or 0 before all
} Edge;

struct Frontier {
    const DomTree *tree;
    Edge *edges;          // without those of the dominator tree
    uint32_t *first_edge; // by place in the preorder
    uint32_t *least;      // the tree of minima: the root is 1, and edge i is at `width + i`
    uint32_t width;
    uint32_t *hidden; // the edges that this query has found, and must not find again
    uint32_t hidden_count;
    uint32_t *found; // by block id: the number of the last query that found it
    uint32_t query;
    uint64_t *positions; // of the result
    BlockSpan result;
};

static uint32_t list_edges(Arena *arena, Frontier *frontier) {
    const DomTree *tree = frontier->tree;
    uint32_t *latest = ARENA_ARRAY(arena, uint32_t, tree->cfg->block_count); // by target
    VEC(Edge) edges = {0};
    for (uint32_t at = 0; at < tree->preorder.count; at++) {
        const Block *block = tree->preorder.items[at];
        BlockSpan successors = cfg_successors(tree->cfg, block);
        for (uint32_t i = 0; i < successors.count; i++) {
            uint32_t id = successors.items[i]->value.id;
            const Block *above = tree->parent[id];
            if (above == block || latest[id] == at + 1)
                continue;
            uint32_t key = latest[id] || !above ? latest[id] : tree->enter[above->value.id] + 1;
            VEC_PUSH(arena, &edges, (Edge){successors.items[i], key});
            latest[id] = at + 1;
        }
        frontier->first_edge[at + 1] = edges.count;
    }
    frontier->edges = edges.items;
    return edges.count;
}

Frontier *frontier_new(Arena *arena, const DomTree *tree) {
    Frontier *frontier = ARENA_NEW(arena, Frontier);
    frontier->tree = tree;
    frontier->first_edge = ARENA_ARRAY(arena, uint32_t, tree->preorder.count + 1);
    uint32_t count = list_edges(arena, frontier), width = 1;
    while (width < count)
        width *= 2;
    uint32_t *least = frontier->least = ARENA_ARRAY(arena, uint32_t, 2 * width);
    for (uint32_t i = 0; i < width; i++)
        least[width + i] = i < count ? frontier->edges[i].key : HIDDEN;
    for (size_t i = width; --i;)
        least[i] = MIN(least[2 * i], least[2 * i + 1]);
    frontier->width = width;
    frontier->hidden = ARENA_ARRAY(arena, uint32_t, count);
    frontier->found = ARENA_ARRAY(arena, uint32_t, tree->cfg->block_count);
    frontier->positions = ARENA_ARRAY(arena, uint64_t, count);
    frontier->result.items = ARENA_ARRAY(arena, Block *, count);
    return frontier;
}

static void set_key(Frontier *frontier, uint32_t edge, uint32_t key) {
    uint32_t *least = frontier->least;
    for (uint32_t at = frontier->width + edge; at && least[at] != key; at /= 2) {
        least[at] = key;
        key = MIN(key, least[at ^ 1]);
    }
}

// The first edge from `edge` on whose key is below the bound; `width` if there is none.
static uint32_t next_below(const Frontier *frontier, uint32_t edge, uint32_t bound) {
    uint32_t at = frontier->width + edge;
    while (frontier->least[at] >= bound) {
        at++;
        at >>= __builtin_ctz(at);
        if (at == 1)
            return frontier->width;
    }
    while (at < frontier->width)
        at = 2 * at + (frontier->least[(size_t)2 * at] >= bound);
    return at - frontier->width;
}

static void add_frontier_of(Frontier *frontier, const Block *block, const uint32_t *live_in,
                            uint32_t live_mark) {
    const DomTree *tree = frontier->tree;
    uint32_t enter = tree->enter[block->value.id];
    uint32_t end = frontier->first_edge[tree->leave[block->value.id]];
    for (uint32_t edge = frontier->first_edge[enter];
         edge < end && (edge = next_below(frontier, edge, enter + 1)) < end; edge++) {
        set_key(frontier, edge, HIDDEN);
        frontier->hidden[frontier->hidden_count++] = edge;
        Block *join = frontier->edges[edge].target;
        uint32_t id = join->value.id;
        if (frontier->found[id] == frontier->query || (live_in && live_in[id] != live_mark))
            continue;
        frontier->found[id] = frontier->query;
        frontier->positions[frontier->result.count] = tree->cfg->position[id];
        frontier->result.items[frontier->result.count++] = join;
    }
}

BlockSpan frontier_iterated(Frontier *frontier, BlockSpan definitions, const uint32_t *live_in,
                            uint32_t live_mark) {
    const Cfg *cfg = frontier->tree->cfg;
    BlockSpan *result = &frontier->result;
    frontier->query++;
    result->count = 0;
    for (uint32_t i = 0; i < definitions.count; i++)
        if (cfg_is_reachable(cfg, definitions.items[i]))
            add_frontier_of(frontier, definitions.items[i], live_in, live_mark);
    for (uint32_t i = 0; i < result->count; i++)
        add_frontier_of(frontier, result->items[i], live_in, live_mark);
    while (frontier->hidden_count) {
        uint32_t edge = frontier->hidden[--frontier->hidden_count];
        set_key(frontier, edge, frontier->edges[edge].key);
    }
    sort_numbers(frontier->positions, result->count);
    for (uint32_t i = 0; i < result->count; i++)
        result->items[i] = cfg->order.items[frontier->positions[i]];
    return *result;
}
