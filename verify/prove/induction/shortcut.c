#include "verify/prove/induction/shortcut.h"

#include "core/ir/effects.h"
#include "verify/prove/induction/guesses.h"
#include "verify/prove/induction/match.h"

static bool is_silent(const Instr *instr) {
    switch (instr->opcode) {
    case OP_BR:
    case OP_SWITCH:
        return true;
    case OP_LOAD:
    case OP_STORE:
        return instr_is_simple(instr);
    case OP_ALLOCA:
        return false;
    default:
        return instr_is_removable(instr) || instr_intrinsic(instr) == INTRINSIC_ASSUME;
    }
}

static bool loop_is_silent(const Loop *loop) {
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        const ProductBlock *block = product_block(loop->blocks.items[i]);
        for (Side side = SOURCE; side < SIDE_COUNT; side++)
            for (uint32_t k = 0; k < block->runs[side].count; k++)
                FOR_EACH_INSTR (instr, block->runs[side].items[k])
                    if (!is_silent(instr))
                        return false;
    }
    return true;
}

static bool holds(const LoopForest *forest, const Loop *loop, uint32_t block) {
    return loop_contains_loop(loop, forest->innermost[block]);
}

// Whether the target, outside the loop, uses a value or a memory that was made in it.
static bool target_leaks(Arena *arena, Product *product, const Loop *loop) {
    const LoopForest *forest = product_loops(product);
    NodeList work = {0};
    Map seen = {0};
    for (uint32_t i = 0; i < product->blocks.count; i++)
        if (!holds(forest, loop, i))
            match_roots(product->blocks.items[i], TARGET, arena, &work);
    while (work.count) {
        Node *node = VEC_POP(&work);
        if (map_get(&seen, node->id))
            continue;
        map_put(arena, &seen, node->id, node);
        if (holds(forest, loop, node->anchor))
            return true;
        uint32_t count;
        Node *const *inputs = node_inputs(product, node, &count);
        for (uint32_t i = 0; i < count; i++)
            VEC_PUSH(arena, &work, inputs[i]);
    }
    return false;
}

// "'llvm.loop.mustprogress' Metadata": staying in such a loop unseen is undefined behaviour.
static bool source_must_leave(const LoopForest *sources, const Loop *loop) {
    const Loop *around = NULL;
    bool first = true;
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        BlockSpan run = product_block(loop->blocks.items[i])->runs[SOURCE];
        for (uint32_t k = 0; k < run.count; k++, first = false) {
            const Loop *inner = loop_of(sources, run.items[k]);
            around = first ? inner : around;
            while (around && !loop_contains_loop(around, inner))
                around = around->parent;
        }
    }
    while (around && !loop_must_progress(sources, around))
        around = around->parent;
    return around != NULL;
}

static bool source_leaves(Product *product, Invariants *invariants, const Loop *loop) {
    const LoopForest *forest = product_loops(product);
    const LoopForest *sources = product_side_loops(product, SOURCE);
    for (uint32_t i = loop->index; i < loop->end;) {
        const Loop *inner = forest->loops.items[i];
        bool promised = source_must_leave(sources, inner);
        if (!promised && !invariants_loop_ends(invariants, inner))
            return false;
        i = promised ? inner->end : i + 1;
    }
    return true;
}

static bool runs_in_every_iteration(const Product *product, const Loop *loop,
                                    const ProductBlock *block) {
    const ProductBlock *header = product_block(loop->header);
    for (uint32_t i = 0; i < header->predecessors.count; i++) {
        const ProductEdge *edge = header->predecessors.items[i];
        if (edge_goes_back(edge) &&
            !dom_dominates(product->tree, &block->block, &edge->from->block))
            return false;
    }
    return true;
}

// NULL for a block with no edge out of the loop.
static const ProductEdge *exit_of(const LoopForest *forest, const Loop *loop,
                                  const ProductBlock *block) {
    for (uint32_t i = 0; i < block->successors.count; i++)
        if (!holds(forest, loop, product_index(block->successors.items[i]->to)))
            return block->successors.items[i];
    return NULL;
}

Shortcut shortcut_of(Arena *arena, Product *product, Invariants *invariants, const Loop *loop) {
    enum { EXIT_LIMIT = 32 };
    const LoopForest *forest = product_loops(product);
    Shortcut shortcut = {.failure = "the target's exits depend on the iteration"};
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        ProductBlock *block = product_block(loop->blocks.items[i]);
        const ProductEdge *exit = exit_of(forest, loop, block);
        if (!exit)
            continue;
        Node *condition = block->condition[TARGET];
        if (!condition || block_terminator(VEC_LAST(&block->runs[TARGET]))->opcode != OP_BR ||
            holds(forest, loop, condition->anchor) || shortcut.exiting.count == EXIT_LIMIT ||
            (!runs_in_every_iteration(product, loop, block) &&
             condition != product->graph.truth[exit->successor != 0]))
            return shortcut;
        VEC_PUSH(arena, &shortcut.exiting, block);
    }
    shortcut.failure =
        forest->irreducible                         ? "the control flow is irreducible"
        : !loop_is_silent(loop)                     ? "the loop has effects"
        : target_leaks(arena, product, loop)        ? "the target uses what the loop computes"
        : !source_leaves(product, invariants, loop) ? "the source may never leave the loop"
                                                    : NULL;
    for (uint32_t i = 0; i < shortcut.exiting.count && !shortcut.failure; i++) {
        const ProductEdge *taken = exit_of(forest, loop, shortcut.exiting.items[i]);
        for (uint32_t k = 0; k < shortcut.exiting.count; k++) {
            const ProductBlock *other = shortcut.exiting.items[k];
            bool leaves_on = exit_of(forest, loop, other)->successor == 0;
            if (dom_dominates(product->tree, &other->block, &taken->from->block))
                VEC_PUSH(arena, &shortcut.demands,
                         (ExitDemand){product->graph.truth[leaves_on == (i == k)],
                                      other->condition[TARGET], place_on_edge(taken)});
        }
    }
    return shortcut;
}
