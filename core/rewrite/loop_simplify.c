// Puts loops in simplified form. All the edits for a block concern only the edges into it, so one
// forest serves the whole function:
//   1. Predecessors that leave a loop are grouped by their innermost loop, and each group gets its
//      own exit block.
//   2. A header's remaining edges from outside get a preheader, and its back edges one latch.
// Before that, a header that two nested loops share is split, which shows in a phi that some back
// edges leave as it is.
#include "core/rewrite/cfg_edit.h"
#include "core/rewrite/loop_form.h"
#include "core/rewrite/simplify.h"

// With this many back edges, a loop is more likely an interpreter's than a nest.
enum { NEST_EDGE_LIMIT = 8 };

typedef struct {
    const PassContext *context;
    Arena *arena;
    const LoopForest *forest;
    BlockList *by_loop; // scratch for grouping
    bool changed;
} Simplifier;

// A header's predecessors.
typedef struct {
    BlockList entering;
    BlockList latches;
} Sources;

static BlockSpan span_of(const BlockList *list) {
    return (BlockSpan){list->items, list->count};
}

// The !llvm.loop node that all the back edges carry; otherwise NULL, with *mixed set if any has
// one.
static Metadata *loop_identity(const LoopForest *forest, const Loop *loop, bool *mixed) {
    BlockSpan sources = cfg_predecessors(forest->tree->cfg, loop->header);
    Metadata *identity = NULL;
    bool first = true;
    *mixed = false;
    for (uint32_t i = 0; i < sources.count; i++) {
        if (!loop_contains(forest, loop, sources.items[i]))
            continue;
        Metadata *node = instr_metadata(sources.items[i]->last, MD_LOOP);
        *mixed |= !first && node != identity;
        identity = node;
        first = false;
    }
    return *mixed ? NULL : identity;
}

// ---- Nests that share a header

static bool has_convergent_call(const Loop *loop) {
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        FOR_EACH_INSTR (instr, loop->blocks.items[i]) {
            if (instr_is_call(instr) && call_function_attr(instr, ATTR_CONVERGENT))
                return true;
        }
    }
    return false;
}

static bool separate_nest(Simplifier *s, const Loop *loop) {
    Block *header = loop->header;
    BlockSpan sources = cfg_predecessors(s->forest->tree->cfg, header);
    if (sources.count < 3 || sources.count > NEST_EDGE_LIMIT)
        return false;
    FOR_EACH_PHI (phi, header) {
        Block *outer[NEST_EDGE_LIMIT];
        BlockSpan span = {outer, 0};
        bool outer_loops = false, mixed;
        for (uint32_t i = 0; i < phi->operand_count; i++) {
            bool is_back_edge = loop_contains(s->forest, loop, phi->incoming[i]);
            if (is_back_edge && instr_operand(phi, i) == &phi->value)
                continue;
            outer[span.count++] = phi->incoming[i];
            outer_loops |= is_back_edge;
        }
        if (!outer_loops || span.count == phi->operand_count)
            continue;
        loop_identity(s->forest, loop, &mixed);
        if (mixed || !edit_can_split_edge(outer[0], header) ||
            !edit_can_split_predecessors(header, span) || has_convergent_call(loop))
            return false;
        edit_split_predecessors(s->arena, header, span, ".outer", SPLIT_FEWEST_PHIS);
        pass_count(s->context, "loop-simplify.nests separated", 1);
        return true;
    }
    return false;
}

// ---- Exits, preheaders and latches

static void note_source(Simplifier *s, const Loop *headed, Sources *sources, const Block *origin,
                        Block *source) {
    if (!headed)
        return;
    BlockList *list =
        loop_contains(s->forest, headed, origin) ? &sources->latches : &sources->entering;
    VEC_PUSH(s->arena, list, source);
}

// Fills `sources` with the predecessors that the block has afterwards, if it heads a loop.
static void dedicate_exit(Simplifier *s, Block *block, const Loop *headed, Sources *sources) {
    BlockSpan all = cfg_predecessors(s->forest->tree->cfg, block);
    VEC(const Loop *) left = {0};
    for (uint32_t i = 0; i < all.count; i++) {
        const Loop *loop = loop_of(s->forest, all.items[i]);
        if (!loop || loop_contains(s->forest, loop, block)) {
            note_source(s, headed, sources, all.items[i], all.items[i]);
            continue;
        }
        if (!s->by_loop[loop->index].count)
            VEC_PUSH(s->arena, &left, loop);
        VEC_PUSH(s->arena, &s->by_loop[loop->index], all.items[i]);
    }
    VEC(BlockSpan) groups = {0};
    for (uint32_t i = 0; i < left.count; i++) {
        BlockSpan group = span_of(&s->by_loop[left.items[i]->index]);
        s->by_loop[left.items[i]->index].count = 0;
        if (group.count < all.count && edit_can_split_predecessors(block, group)) {
            VEC_PUSH(s->arena, &groups, group);
            continue;
        }
        for (uint32_t k = 0; k < group.count; k++)
            note_source(s, headed, sources, group.items[k], group.items[k]);
    }
    if (!groups.count)
        return;
    Block **exits = ARENA_ARRAY(s->arena, Block *, groups.count);
    edit_split_groups(s->arena, block, groups.items, groups.count, ".loopexit", SPLIT_FEWEST_PHIS,
                      exits);
    for (uint32_t i = 0; i < groups.count; i++)
        note_source(s, headed, sources, groups.items[i].items[0], exits[i]);
    pass_count(s->context, "loop-simplify.exit blocks inserted", groups.count);
    s->changed = true;
}

static bool is_latch_of_inner_loop(const LoopForest *forest, const Loop *loop, const Block *block) {
    BlockSpan targets = cfg_successors(forest->tree->cfg, block);
    for (uint32_t i = 0; i < targets.count; i++) {
        const Loop *other = loop_of(forest, targets.items[i]);
        if (other && other != loop && other->header == targets.items[i] &&
            loop_contains(forest, other, block))
            return true;
    }
    return false;
}

static void move_identity(const Simplifier *s, const Loop *loop, Block *latch) {
    bool mixed;
    Metadata *identity = loop_identity(s->forest, loop, &mixed);
    BlockSpan old = cfg_predecessors(s->forest->tree->cfg, loop->header);
    for (uint32_t i = 0; i < old.count; i++) {
        Block *block = old.items[i];
        if (loop_contains(s->forest, loop, block) && instr_metadata(block->last, MD_LOOP) &&
            !is_latch_of_inner_loop(s->forest, loop, block))
            instr_set_metadata(block->last, MD_LOOP, NULL);
    }
    instr_set_metadata(latch->last, MD_LOOP, identity);
}

static void shape_header(Simplifier *s, const Loop *loop, const Sources *sources) {
    Block *header = loop->header;
    BlockSpan entering = span_of(&sources->entering), latches = span_of(&sources->latches);
    const Instr *entry = entering.items[0]->last;
    if (entering.count > 1 || entry->opcode != OP_BR || entry->operand_count > 1) {
        if (!edit_can_split_predecessors(header, entering))
            return;
        edit_split_predecessors(s->arena, header, entering, ".preheader", SPLIT_FEWEST_PHIS);
        pass_count(s->context, "loop-simplify.preheaders inserted", 1);
        s->changed = true;
    }
    Block *latch = latches.items[0];
    if (latches.count > 1) {
        if (!edit_can_split_predecessors(header, latches))
            return;
        Block *last = latches.items[latches.count - 1];
        latch = edit_split_predecessors(s->arena, header, latches, ".backedge", SPLIT_FEWEST_PHIS);
        if (last->next != latch)
            block_move(latch, last->next);
        pass_count(s->context, "loop-simplify.latches inserted", 1);
        s->changed = true;
    }
    if (!loop_of(s->forest, latch))
        move_identity(s, loop, latch);
}

// A header that is a landing pad loses the pad first, since splitting one changes all its edges.
static bool split_pad_header(Simplifier *s, const Loop *loop) {
    BlockSpan all = cfg_predecessors(s->forest->tree->cfg, loop->header);
    if (all.items[0]->last->opcode != OP_INVOKE ||
        block_first_non_phi(loop->header)->opcode != OP_LANDINGPAD ||
        !edit_can_split_predecessors(loop->header, all))
        return false;
    Sources sources = {0};
    for (uint32_t i = 0; i < all.count; i++)
        note_source(s, loop, &sources, all.items[i], all.items[i]);
    edit_split_predecessors(s->arena, loop->header, span_of(&sources.entering), ".preheader",
                            SPLIT_FEWEST_PHIS);
    return true;
}

static bool is_entered_from_unreachable(const LoopForest *forest, const Function *function) {
    const Cfg *cfg = forest->tree->cfg;
    FOR_EACH_BLOCK (block, function) {
        BlockSpan targets = cfg_successors(cfg, block);
        for (uint32_t i = 0; !cfg_is_reachable(cfg, block) && i < targets.count; i++) {
            if (loop_of(forest, targets.items[i]))
                return true;
        }
    }
    return false;
}

LoopForest *loop_form_simplify(Function *function, const PassContext *context, bool *changed) {
    Arena *arena = context->scratch;
    LoopForest *forest = loop_form_analyze(arena, function);
    if (!forest->loops.count)
        return forest;
    Simplifier s = {.context = context, .arena = arena};
    bool again = is_entered_from_unreachable(forest, function);
    if (again)
        edit_remove_unreachable(arena, function);
    do {
        if (again)
            forest = loop_form_analyze(arena, function);
        *changed |= again;
        again = false;
        s.forest = forest;
        for (uint32_t i = 0; i < forest->loops.count; i++)
            again |= split_pad_header(&s, forest->loops.items[i]) ||
                     separate_nest(&s, forest->loops.items[i]);
    } while (again);

    s.by_loop = ARENA_ARRAY(arena, BlockList, forest->loops.count);
    BlockSpan order = forest->tree->cfg->order;
    for (uint32_t i = 0; i < order.count; i++) {
        const Loop *loop = loop_of(forest, order.items[i]);
        const Loop *headed = loop && loop->header == order.items[i] ? loop : NULL;
        Sources sources = {0};
        if (cfg_predecessors(forest->tree->cfg, order.items[i]).count > 1)
            dedicate_exit(&s, order.items[i], headed, &sources);
        if (headed)
            shape_header(&s, headed, &sources);
    }
    if (s.changed)
        forest = loop_form_analyze(arena, function);

    for (uint32_t i = 0; i < forest->loops.count; i++) {
        FOR_EACH_PHI (phi, forest->loops.items[i]->header) {
            Value *value = simplify_instr(phi, forest->tree);
            if (value) {
                instr_replace(phi, value);
                s.changed = true;
            }
        }
    }
    *changed |= s.changed;
    return forest;
}
