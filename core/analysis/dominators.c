// Immediate dominators by Lengauer and Tarjan's algorithm with path compression, on the numbers of
// a depth-first preorder. It is near-linear on every shape of graph.
#include "core/analysis/dominators.h"

#define NONE UINT32_MAX

typedef struct {
    uint32_t semi;     // the semidominator
    uint32_t ancestor; // in the forest of the nodes that are done
    uint32_t best;     // on the path to `ancestor`, the node with the least semidominator
    uint32_t dominator;
    uint32_t bucket; // the first node that has this one as its semidominator
    uint32_t next_in_bucket;
} Node;

static uint32_t evaluate(Node *nodes, uint32_t *stack, uint32_t start) {
    uint32_t depth = 0;
    for (uint32_t at = start;
         nodes[at].ancestor != NONE && nodes[nodes[at].ancestor].ancestor != NONE;
         at = nodes[at].ancestor)
        stack[depth++] = at;
    while (depth) {
        Node *node = &nodes[stack[--depth]];
        const Node *ancestor = &nodes[node->ancestor];
        if (nodes[ancestor->best].semi < nodes[node->best].semi)
            node->best = ancestor->best;
        node->ancestor = ancestor->ancestor;
    }
    return nodes[start].best;
}

// Borrows the tree's `enter` and `leave` as scratch space.
static void find_parents(Arena *arena, DomTree *tree) {
    const Cfg *cfg = tree->cfg;
    Block **blocks = cfg->preorder.items;
    uint32_t count = cfg->preorder.count, *number = tree->enter, *stack = tree->leave;
    Node *nodes = ARENA_ARRAY(arena, Node, count);
    for (uint32_t i = 0; i < count; i++) {
        number[blocks[i]->value.id] = i;
        nodes[i] = (Node){.semi = i, .ancestor = NONE, .best = i, .bucket = NONE};
    }
    for (uint32_t i = count; i-- > 1;) {
        Node *node = &nodes[i];
        BlockSpan predecessors = cfg_predecessors(cfg, blocks[i]);
        for (uint32_t k = 0; k < predecessors.count; k++) {
            if (!cfg_is_reachable(cfg, predecessors.items[k]))
                continue;
            uint32_t best = evaluate(nodes, stack, number[predecessors.items[k]->value.id]);
            node->semi = MIN(node->semi, nodes[best].semi);
        }
        node->next_in_bucket = nodes[node->semi].bucket;
        nodes[node->semi].bucket = i;
        uint32_t parent = node->ancestor =
            number[cfg->search_parent[blocks[i]->value.id]->value.id];
        for (uint32_t k = nodes[parent].bucket; k != NONE; k = nodes[k].next_in_bucket) {
            uint32_t best = evaluate(nodes, stack, k);
            nodes[k].dominator = nodes[best].semi < nodes[k].semi ? best : parent;
        }
        nodes[parent].bucket = NONE;
    }
    for (uint32_t i = 1; i < count; i++) {
        if (nodes[i].dominator != nodes[i].semi)
            nodes[i].dominator = nodes[nodes[i].dominator].dominator;
        tree->parent[blocks[i]->value.id] = blocks[nodes[i].dominator];
    }
}

// A dominator comes before its children in reverse postorder, so two sweeps number the tree.
static void number_tree(Arena *arena, DomTree *tree) {
    BlockSpan order = tree->cfg->order;
    uint32_t *size = ARENA_ARRAY(arena, uint32_t, tree->cfg->block_count);
    for (uint32_t i = order.count; i--;) {
        uint32_t id = order.items[i]->value.id;
        size[id]++;
        if (i) {
            size[tree->parent[id]->value.id] += size[id];
            tree->children[tree->parent[id]->value.id].count++;
        }
    }
    tree->preorder = (BlockSpan){ARENA_ARRAY(arena, Block *, order.count), order.count};
    Block **next_children = ARENA_ARRAY(arena, Block *, order.count);
    for (uint32_t i = 0; i < order.count; i++) {
        Block *block = order.items[i];
        uint32_t id = block->value.id;
        tree->enter[id] = 0;
        if (i) {
            uint32_t parent = tree->parent[id]->value.id;
            tree->children[parent].items[tree->children[parent].count++] = block;
            tree->depth[id] = tree->depth[parent] + 1;
            tree->enter[id] = tree->leave[parent];
            tree->leave[parent] += size[id];
        }
        tree->leave[id] = tree->enter[id] + 1;
        tree->preorder.items[tree->enter[id]] = block;
        tree->children[id].items = next_children;
        next_children += tree->children[id].count;
        tree->children[id].count = 0;
    }
}

DomTree *dom_build(Arena *arena, const Cfg *cfg) {
    DomTree *tree = ARENA_NEW(arena, DomTree);
    tree->cfg = cfg;
    tree->parent = ARENA_ARRAY(arena, Block *, cfg->block_count);
    tree->children = ARENA_ARRAY(arena, BlockSpan, cfg->block_count);
    tree->depth = ARENA_ARRAY(arena, uint32_t, cfg->block_count);
    tree->enter = ARENA_ARRAY(arena, uint32_t, cfg->block_count);
    tree->leave = ARENA_ARRAY(arena, uint32_t, cfg->block_count);
    find_parents(arena, tree);
    number_tree(arena, tree);
    return tree;
}

bool dom_dominates(const DomTree *tree, const Block *a, const Block *b) {
    if (!cfg_is_reachable(tree->cfg, b))
        return true;
    uint32_t at = tree->enter[b->value.id];
    return cfg_is_reachable(tree->cfg, a) && tree->enter[a->value.id] <= at &&
           at < tree->leave[a->value.id];
}

bool dom_edge_dominates(const DomTree *tree, const Block *from, const Block *to,
                        const Block *block) {
    if (!cfg_is_reachable(tree->cfg, block))
        return true;
    if (tree->parent[to->value.id] != from || !dom_dominates(tree, to, block))
        return false;
    BlockSpan predecessors = cfg_predecessors(tree->cfg, to);
    uint32_t entries = 0;
    for (uint32_t i = 0; i < predecessors.count; i++)
        entries += !dom_dominates(tree, to, predecessors.items[i]);
    return entries == 1;
}

// The value is available at the start of `block`, which does not define it.
static bool reaches_block(const DomTree *tree, const Instr *definition, const Block *block) {
    if (definition->opcode == OP_INVOKE)
        return dom_edge_dominates(tree, definition->block, instr_successor(definition, 0), block);
    return dom_dominates(tree, definition->block, block);
}

bool dom_value_dominates(const DomTree *tree, const Value *value, const Instr *instr) {
    const Instr *definition = value_as_instr(value);
    if (!definition || !cfg_is_reachable(tree->cfg, instr->block))
        return true;
    if (definition->block == instr->block)
        return instr_comes_before(definition, instr);
    return reaches_block(tree, definition, instr->block);
}

bool dom_value_dominates_use(const DomTree *tree, const Value *value, const Use *use) {
    const Instr *definition = value_as_instr(value);
    if (!definition || use->user->opcode != OP_PHI)
        return dom_value_dominates(tree, value, use->user);
    const Block *from = use_block(use);
    if (definition->block != from)
        return reaches_block(tree, definition, from);
    return definition->opcode != OP_INVOKE || instr_successor(definition, 0) == use->user->block ||
           !cfg_is_reachable(tree->cfg, from);
}

Block *dom_common(const DomTree *tree, const Block *a, const Block *b) {
    if (tree->depth[b->value.id] < tree->depth[a->value.id]) {
        const Block *shallower = b;
        b = a;
        a = shallower;
    }
    while (!dom_dominates(tree, a, b))
        a = tree->parent[a->value.id];
    return (Block *)a;
}
