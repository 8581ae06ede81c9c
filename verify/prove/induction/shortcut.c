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

// NULL for a block with no edge out of the loop.
static const ProductEdge *exit_of(const LoopForest *forest, const Loop *loop,
                                  const ProductBlock *block) {
    for (uint32_t i = 0; i < block->successors.count; i++)
        if (!holds(forest, loop, product_index(block->successors.items[i]->to)))
            return block->successors.items[i];
    return NULL;
}

typedef struct {
    Arena *arena;
    Product *product;
    const Loop *loop;
    const Shortcut *shortcut;
    bool *after; // the blocks that an early exit leads to before the loop is entered again
} Exits;

static bool is_early_exit(const Exits *exits, const ProductEdge *edge) {
    for (uint32_t i = 0; i < exits->shortcut->early.count; i++)
        if (exits->shortcut->early.items[i] == edge)
            return true;
    return false;
}

static void mark_blocks_after(Exits *exits) {
    const LoopForest *forest = product_loops(exits->product);
    VEC(const ProductEdge *) work = {0};
    for (uint32_t i = 0; i < exits->shortcut->early.count; i++)
        VEC_PUSH(exits->arena, &work, exits->shortcut->early.items[i]);
    while (work.count) {
        const ProductBlock *block = VEC_POP(&work)->to;
        if (exits->after[product_index(block)] || holds(forest, exits->loop, product_index(block)))
            continue;
        exits->after[product_index(block)] = true;
        for (uint32_t i = 0; i < block->successors.count; i++)
            VEC_PUSH(exits->arena, &work, block->successors.items[i]);
    }
}

// Whether the target, after an early exit, uses a value or a memory that was made in the loop.
static bool target_leaks(Exits *exits) {
    Arena *arena = exits->arena;
    Product *product = exits->product;
    NodeList all = {0}, used = {0};
    Map seen = {0}, seen_used = {0};
    mark_blocks_after(exits);
    for (uint32_t i = 0; i < product->blocks.count; i++) {
        match_roots(product->blocks.items[i], TARGET, arena, &all);
        if (exits->after[i])
            match_roots(product->blocks.items[i], TARGET, arena, &used);
    }
    while (all.count) {
        Node *node = VEC_POP(&all);
        if (map_get(&seen, node->id))
            continue;
        map_put(arena, &seen, node->id, node);
        uint32_t count;
        Node *const *inputs = product_inputs(product, node, &count);
        for (uint32_t i = 0; i < count; i++) {
            VEC_PUSH(arena, &all, inputs[i]);
            const ProductEdge *edge =
                node->kind == NODE_PHI ? product->blocks.items[node->anchor]->predecessors.items[i]
                                       : NULL;
            if (edge && (exits->after[product_index(edge->from)] || is_early_exit(exits, edge)))
                VEC_PUSH(arena, &used, inputs[i]);
        }
    }
    while (used.count) {
        const Node *node = VEC_POP(&used);
        if (holds(product_loops(product), exits->loop, node->anchor))
            return true;
        for (uint32_t i = 0; i < node->count && !map_get(&seen_used, node->id); i++)
            VEC_PUSH(arena, &used, node->operands[i]);
        map_put(arena, &seen_used, node->id, exits);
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

bool shortcut_source_leaves(Product *product, Invariants *invariants, const Loop *loop) {
    const LoopForest *forest = product_loops(product);
    if (forest->irreducible || !loop_is_silent(loop))
        return false;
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

// An exit that the target, in an iteration, either always takes or never. Where the source has a
// switch, the product's condition and successors are not those of the target's branch.
static bool may_be_early(const Product *product, const LoopForest *forest, const Loop *loop,
                         const ProductEdge *exit) {
    const Node *condition = exit->from->condition[TARGET];
    return condition && block_terminator(VEC_LAST(&exit->from->runs[SOURCE]))->opcode == OP_BR &&
           block_terminator(VEC_LAST(&exit->from->runs[TARGET]))->opcode == OP_BR &&
           !holds(forest, loop, condition->anchor) &&
           condition != product->graph.truth[exit->successor != 0] &&
           runs_in_every_iteration(product, loop, exit->from);
}

// Where the source takes an early exit, that is the first that the target takes. Where it takes
// another, the target takes no early one.
static void demand_at(Arena *arena, Product *product, Shortcut *shortcut, const ProductEdge *taken,
                      bool is_early) {
    for (uint32_t i = 0; i < shortcut->early.count; i++) {
        const ProductEdge *exit = shortcut->early.items[i];
        if (!is_early || dom_dominates(product->tree, &exit->from->block, &taken->from->block))
            VEC_PUSH(arena, &shortcut->demands,
                     (ExitDemand){product->graph.truth[(exit->successor == 0) == (exit == taken)],
                                  exit->from->condition[TARGET], place_on_edge(taken)});
    }
}

Shortcut shortcut_of(Arena *arena, Product *product, Invariants *invariants, const Loop *loop) {
    enum { EXIT_LIMIT = 32 };
    const LoopForest *forest = product_loops(product);
    Shortcut shortcut = {0};
    for (uint32_t i = 0; i < loop->blocks.count && shortcut.early.count < EXIT_LIMIT; i++) {
        const ProductEdge *exit = exit_of(forest, loop, product_block(loop->blocks.items[i]));
        if (exit && may_be_early(product, forest, loop, exit))
            VEC_PUSH(arena, &shortcut.early, exit);
    }
    Exits exits = {arena, product, loop, &shortcut,
                   ARENA_ARRAY(arena, bool, product->blocks.count)};
    shortcut.failure = !shortcut.early.count ? "the target's exits depend on the iteration"

                       : !loop_is_silent(loop) ? "the loop has effects"
                       : target_leaks(&exits)  ? "the target uses what the loop computes"
                       : !shortcut_source_leaves(product, invariants, loop)
                           ? "the source may never leave the loop"
                           : NULL;
    for (uint32_t i = 0; i < loop->blocks.count && !shortcut.failure; i++) {
        const ProductBlock *block = product_block(loop->blocks.items[i]);
        for (uint32_t k = 0; k < block->successors.count; k++) {
            const ProductEdge *edge = block->successors.items[k];
            if (!holds(forest, loop, product_index(edge->to)))
                demand_at(arena, product, &shortcut, edge, is_early_exit(&exits, edge));
        }
    }
    return shortcut;
}
