// Natural loops. A cycle with several entries is not one: see `irreducible`.
#pragma once

#include "core/analysis/dominators.h"

typedef struct Loop Loop;
struct Loop {
    uint32_t index; // in the forest's `loops`
    uint32_t end;   // the loops in it are loops[index + 1, end)
    uint32_t depth; // 1 for an outermost loop
    Block *header;
    Loop *parent;
    VEC(Loop *) children;
    BlockSpan blocks; // those of inner loops too; each comes after its dominators, the header first
};

typedef struct {
    const DomTree *tree;
    VEC(Loop *) loops; // each before the loops in it; siblings in reverse postorder
    Loop **innermost;  // by block id; NULL outside all loops
    bool irreducible;  // the function has a cycle that is not a natural loop
} LoopForest;

LoopForest *loops_build(Arena *arena, const DomTree *tree);

// NULL outside all loops, and for a block that is newer than the forest.
static inline Loop *loop_of(const LoopForest *forest, const Block *block) {
    return block->value.id < forest->tree->cfg->block_count ? forest->innermost[block->value.id]
                                                            : NULL;
}
// A loop contains itself. `inner` may be NULL.
static inline bool loop_contains_loop(const Loop *outer, const Loop *inner) {
    return inner && inner->index >= outer->index && inner->index < outer->end;
}
static inline bool loop_contains(const LoopForest *forest, const Loop *loop, const Block *block) {
    return loop_contains_loop(loop, loop_of(forest, block));
}
// The value is defined outside the loop.
bool loop_is_invariant(const LoopForest *forest, const Loop *loop, const Value *value);
// The source of the only edge into the loop, if it ends in a plain branch; otherwise NULL.
Block *loop_preheader(const LoopForest *forest, const Loop *loop);
// The source of the only back edge; otherwise NULL.
Block *loop_latch(const LoopForest *forest, const Loop *loop);
// The blocks outside the loop that its edges reach, each once.
BlockSpan loop_exit_blocks(Arena *arena, const LoopForest *forest, const Loop *loop);
// An !llvm.loop node, which may be NULL, lists llvm.loop.mustprogress.
bool loop_id_must_progress(const Metadata *id);
// Every back edge carries that property, or the function is mustprogress or willreturn.
bool loop_must_progress(const LoopForest *forest, const Loop *loop);
