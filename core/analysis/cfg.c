#include "core/analysis/cfg.h"

static void collect_edges(Arena *arena, Cfg *cfg) {
    size_t edges = 0;
    FOR_EACH_BLOCK (block, cfg->function) {
        const Instr *terminator = block_terminator(block);
        edges += cfg->successors[block->value.id].count =
            terminator ? instr_successor_count(terminator) : 0;
    }
    Block **next = ARENA_ARRAY(arena, Block *, 2 * edges);
    FOR_EACH_BLOCK (block, cfg->function) {
        BlockSpan *successors = &cfg->successors[block->value.id];
        successors->items = next;
        for (uint32_t i = 0; i < successors->count; i++) {
            *next = instr_successor(block->last, i);
            cfg->predecessors[(*next++)->value.id].count++;
        }
    }
    FOR_EACH_BLOCK (block, cfg->function) {
        BlockSpan *predecessors = &cfg->predecessors[block->value.id];
        predecessors->items = next;
        next += predecessors->count;
        predecessors->count = 0;
    }
    FOR_EACH_BLOCK (block, cfg->function) {
        BlockSpan successors = cfg_successors(cfg, block);
        for (uint32_t i = 0; i < successors.count; i++) {
            BlockSpan *predecessors = &cfg->predecessors[successors.items[i]->value.id];
            predecessors->items[predecessors->count++] = block;
        }
    }
}

// A depth-first search whose stack is the chain of search parents. While a block is open,
// `position` counts the successors that it has tried.
void cfg_search(Arena *arena, Cfg *cfg, Block *entry) {
    uint32_t bound = cfg->block_count, finished = 0;
    cfg->position = ARENA_ARRAY(arena, uint32_t, bound);
    cfg->search_parent = ARENA_ARRAY(arena, Block *, bound);
    Block **order = ARENA_ARRAY(arena, Block *, bound);
    cfg->preorder.items = ARENA_ARRAY(arena, Block *, bound);
    memset(cfg->position, 0xff, bound * sizeof *cfg->position);
    for (Block *block = entry; block;) {
        uint32_t *tried = &cfg->position[block->value.id];
        if (*tried == CFG_UNREACHABLE) {
            *tried = 0;
            cfg->preorder.items[cfg->preorder.count++] = block;
        }
        BlockSpan successors = cfg_successors(cfg, block);
        if (*tried == successors.count) {
            order[bound - ++finished] = block;
            block = cfg->search_parent[block->value.id];
            continue;
        }
        Block *successor = successors.items[(*tried)++];
        if (!cfg_is_reachable(cfg, successor)) {
            cfg->search_parent[successor->value.id] = block;
            block = successor;
        }
    }
    cfg->order = (BlockSpan){order + bound - finished, finished};
    for (uint32_t i = 0; i < finished; i++)
        cfg->position[cfg->order.items[i]->value.id] = i;
}

Cfg *cfg_build(Arena *arena, const Function *function) {
    Cfg *cfg = ARENA_NEW(arena, Cfg);
    cfg->function = function;
    cfg->block_count = function->block_count;
    cfg->successors = ARENA_ARRAY(arena, BlockSpan, cfg->block_count);
    cfg->predecessors = ARENA_ARRAY(arena, BlockSpan, cfg->block_count);
    collect_edges(arena, cfg);
    cfg_search(arena, cfg, function->first);
    return cfg;
}
