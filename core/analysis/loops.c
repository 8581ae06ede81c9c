// Headers are taken from the innermost out. Each loop is flooded backwards from its back edges,
// stepping over inner loops by their headers, so every edge is seen once.
#include "core/analysis/loops.h"

typedef struct {
    Loop loop;
    Loop *outermost;     // a shortcut along `parent`, or NULL
    uint32_t loop_count; // itself and all in it
    uint32_t block_count;
} Found;

static Loop *outermost(Loop *loop) {
    Loop *root = loop;
    while (((Found *)root)->outermost)
        root = ((Found *)root)->outermost;
    for (Loop *next; loop != root; loop = next) {
        next = ((Found *)loop)->outermost;
        ((Found *)loop)->outermost = root;
    }
    return root;
}

static void push_predecessors(Arena *arena, BlockList *work, const Cfg *cfg, const Block *block) {
    BlockSpan predecessors = cfg_predecessors(cfg, block);
    for (uint32_t i = 0; i < predecessors.count; i++)
        if (cfg_is_reachable(cfg, predecessors.items[i]))
            VEC_PUSH(arena, work, predecessors.items[i]);
}

static void flood(Arena *arena, LoopForest *forest, Block *header, BlockList *work) {
    Found *found = ARENA_NEW(arena, Found);
    Loop *loop = &found->loop;
    loop->header = header;
    found->loop_count = found->block_count = 1;
    forest->innermost[header->value.id] = loop;
    VEC_PUSH(arena, &forest->loops, loop);
    while (work->count) {
        Block *block = VEC_POP(work);
        Loop *inner = forest->innermost[block->value.id];
        if (!inner) {
            forest->innermost[block->value.id] = loop;
            found->block_count++;
        } else if ((inner = outermost(inner)) != loop) {
            inner->parent = ((Found *)inner)->outermost = loop;
            found->loop_count += ((Found *)inner)->loop_count;
            found->block_count += ((Found *)inner)->block_count;
            block = inner->header;
        } else {
            continue;
        }
        push_predecessors(arena, work, forest->tree->cfg, block);
    }
}

// In reverse postorder a header comes before its loop's blocks, and so before its inner loops.
// Each loop's blocks are a stretch of one array, inside the stretch of its parent.
static void arrange(Arena *arena, LoopForest *forest) {
    BlockSpan order = forest->tree->cfg->order;
    Loop top = {.blocks.items = ARENA_ARRAY(arena, Block *, order.count)};
    for (uint32_t i = 0; i < order.count; i++) {
        Block *block = order.items[i];
        Loop *loop = forest->innermost[block->value.id];
        if (!loop)
            continue;
        if (loop->header == block) {
            Loop *parent = loop->parent ? loop->parent : &top;
            loop->depth = parent->depth + 1;
            loop->index = parent->end;
            loop->end = loop->index + 1;
            loop->blocks.items = parent->blocks.items + parent->blocks.count;
            parent->end += ((Found *)loop)->loop_count;
            parent->blocks.count += ((Found *)loop)->block_count;
            forest->loops.items[loop->index] = loop;
            VEC_PUSH(arena, &parent->children, loop);
        }
        loop->blocks.items[loop->blocks.count++] = block;
    }
}

LoopForest *loops_build(Arena *arena, const DomTree *tree) {
    const Cfg *cfg = tree->cfg;
    LoopForest *forest = ARENA_NEW(arena, LoopForest);
    forest->tree = tree;
    forest->innermost = ARENA_ARRAY(arena, Loop *, cfg->block_count);
    BlockList work = {0};
    for (uint32_t i = cfg->order.count; i--;) {
        Block *header = cfg->order.items[i];
        BlockSpan predecessors = cfg_predecessors(cfg, header);
        for (uint32_t k = 0; k < predecessors.count; k++) {
            Block *from = predecessors.items[k];
            if (!cfg_is_reachable(cfg, from) || !cfg_is_retreating(cfg, from, header))
                continue;
            if (dom_dominates(tree, header, from))
                VEC_PUSH(arena, &work, from);
            else
                forest->irreducible = true;
        }
        if (work.count)
            flood(arena, forest, header, &work);
    }
    if (forest->loops.count)
        arrange(arena, forest);
    return forest;
}

bool loop_is_invariant(const LoopForest *forest, const Loop *loop, const Value *value) {
    const Instr *instr = value_as_instr(value);
    return !instr || !loop_contains(forest, loop, instr->block);
}

// The source of the only edge to the header from inside the loop, or from outside.
static Block *only_edge(const LoopForest *forest, const Loop *loop, bool inside) {
    BlockSpan predecessors = cfg_predecessors(forest->tree->cfg, loop->header);
    Block *only = NULL;
    for (uint32_t i = 0; i < predecessors.count; i++) {
        if (loop_contains(forest, loop, predecessors.items[i]) != inside)
            continue;
        if (only)
            return NULL;
        only = predecessors.items[i];
    }
    return only;
}

Block *loop_preheader(const LoopForest *forest, const Loop *loop) {
    Block *block = only_edge(forest, loop, false);
    return block && block->last->opcode == OP_BR && block->last->operand_count == 1 ? block : NULL;
}

Block *loop_latch(const LoopForest *forest, const Loop *loop) {
    return only_edge(forest, loop, true);
}

BlockSpan loop_exit_blocks(Arena *arena, const LoopForest *forest, const Loop *loop) {
    BlockList ends = {0};
    Map seen = {0};
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        BlockSpan successors = cfg_successors(forest->tree->cfg, loop->blocks.items[i]);
        for (uint32_t k = 0; k < successors.count; k++) {
            Block *end = successors.items[k];
            if (loop_contains(forest, loop, end) || map_get(&seen, end->value.id))
                continue;
            map_put(arena, &seen, end->value.id, end);
            VEC_PUSH(arena, &ends, end);
        }
    }
    return (BlockSpan){ends.items, ends.count};
}

bool loop_id_must_progress(const Metadata *id) {
    for (uint32_t i = 0; id && id->kind == METADATA_TUPLE && i < id->count; i++) {
        const Metadata *property = id->operands[i];
        const Metadata *name = property && property->kind == METADATA_TUPLE && property->count
                                   ? property->operands[0]
                                   : NULL;
        if (name && name->kind == METADATA_STRING && !strcmp(name->text, "llvm.loop.mustprogress"))
            return true;
    }
    return false;
}

bool loop_must_progress(const LoopForest *forest, const Loop *loop) {
    const Cfg *cfg = forest->tree->cfg;
    if (function_has_attr(cfg->function, ATTR_MUSTPROGRESS) ||
        function_has_attr(cfg->function, ATTR_WILLRETURN))
        return true;
    BlockSpan predecessors = cfg_predecessors(cfg, loop->header);
    for (uint32_t i = 0; i < predecessors.count; i++)
        if (loop_contains(forest, loop, predecessors.items[i]) &&
            !loop_id_must_progress(instr_metadata(predecessors.items[i]->last, MD_LOOP)))
            return false;
    return true;
}
