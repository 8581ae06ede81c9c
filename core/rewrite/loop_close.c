// Closes loops: a value that is used outside its innermost loop gets a phi in the exit blocks. Most
// uses lie under a single exit, which a binary search finds; the SSA updater serves the others. New
// phis may lie in a loop themselves, so they are closed in turn, as are old ones with new uses.
#include "core/ir/effects.h"
#include "core/rewrite/loop_form.h"
#include "core/rewrite/ssa_updater.h"

#include <stdlib.h>

typedef struct {
    Block *block;
    uint32_t place; // in the dominator tree's preorder
    bool dedicated;
    const Instr *closed; // the value for which `phi` is valid
    Instr *phi;
} Exit;
typedef VEC(Exit) ExitList;

typedef struct {
    Arena *arena;
    const LoopForest *forest;
    ExitList *exits; // by loop, sorted by place; made on demand
    SsaUpdater *ssa;
    VEC(Use *) uses;
    InstrList made; // for the current value
    InstrList work;
    uint32_t inserted;
    bool changed;
} Closer;

static int compare_exits(const void *a, const void *b) {
    uint32_t left = ((const Exit *)a)->place, right = ((const Exit *)b)->place;
    return (left > right) - (left < right);
}

static void find_exits(Closer *closer, const Loop *loop) {
    ExitList *exits = &closer->exits[loop->index];
    BlockSpan blocks = loop_exit_blocks(closer->arena, closer->forest, loop);
    for (uint32_t i = 0; i < blocks.count; i++) {
        Block *block = blocks.items[i];
        VEC_PUSH(closer->arena, exits,
                 (Exit){.block = block,
                        .place = closer->forest->tree->enter[block->value.id],
                        .dedicated = loop_has_dedicated_exit(closer->forest, loop, block)});
    }
    qsort(exits->items, exits->count, sizeof(Exit), compare_exits);
}

// How many exits come before that place.
static uint32_t exits_before(const ExitList *exits, uint32_t place) {
    uint32_t low = 0;
    for (uint32_t high = exits->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (exits->items[middle].place < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static Exit *dedicated_exit_above(const Closer *closer, const ExitList *exits, const Block *block) {
    const DomTree *tree = closer->forest->tree;
    uint32_t count = exits_before(exits, tree->enter[block->value.id] + 1);
    Exit *exit = count ? &exits->items[count - 1] : NULL;
    return exit && exit->dedicated && dom_dominates(tree, exit->block, block) ? exit : NULL;
}

static Value *exit_phi(Closer *closer, Exit *exit, Instr *instr) {
    if (exit->closed == instr)
        return &exit->phi->value;
    Instr *phi = instr_new(exit->block->function, OP_PHI, instr->value.type, 0);
    instr_insert(phi, exit->block, exit->block->first);
    value_name_after(&phi->value, &instr->value, ".lcssa");
    BlockSpan sources = cfg_predecessors(closer->forest->tree->cfg, exit->block);
    for (uint32_t i = 0; i < sources.count; i++)
        phi_add(phi, &instr->value, sources.items[i]);
    exit->closed = instr;
    exit->phi = phi;
    VEC_PUSH(closer->arena, &closer->made, phi);
    return &phi->value;
}

static void adopt_existing_phis(Closer *closer, const ExitList *exits, const Loop *loop,
                                const Instr *instr) {
    for (const Use *use = instr->value.uses; use; use = use->next) {
        Instr *phi = use->user;
        if (phi->opcode != OP_PHI || use != phi->operands || phi->flags ||
            !loop_contains(closer->forest, loop, phi->incoming[0]))
            continue;
        Exit *exit = dedicated_exit_above(closer, exits, phi->block);
        bool fits = exit && exit->block == phi->block;
        for (uint32_t i = 1; fits && i < phi->operand_count; i++)
            fits = instr_operand(phi, i) == &instr->value;
        if (fits) {
            exit->closed = instr;
            exit->phi = phi;
            VEC_PUSH(closer->arena, &closer->work, phi);
        }
    }
}

// Rewrites the remaining uses, from phis in all the exits where the value is available.
static void merge_exits(Closer *closer, const ExitList *exits, const Loop *loop, Instr *instr) {
    const DomTree *tree = closer->forest->tree;
    // An invoke has its result only on the normal edge; a callbr has it on all.
    const Block *home = instr->opcode == OP_INVOKE ? instr_successor(instr, 0) : instr->block;
    ssa_begin(closer->ssa, instr->value.type, instr->value.name);
    uint32_t end = exits_before(exits, tree->leave[home->value.id]);
    for (uint32_t i = exits_before(exits, tree->enter[home->value.id]); i < end; i++) {
        Exit *exit = &exits->items[i];
        ssa_define(closer->ssa, exit->block, exit_phi(closer, exit, instr));
        for (uint32_t k = 0; !exit->dedicated && k < exit->phi->operand_count; k++) {
            if (!loop_contains(closer->forest, loop, exit->phi->incoming[k]))
                VEC_PUSH(closer->arena, &closer->uses, &exit->phi->operands[k]);
        }
    }
    for (uint32_t i = 0; i < closer->uses.count; i++) {
        ssa_rewrite_use_after_insertions(closer->ssa, closer->uses.items[i]);
        Instr *phi = value_as_instr(closer->uses.items[i]->value);
        if (phi && !(closer->work.count && VEC_LAST(&closer->work) == phi))
            VEC_PUSH(closer->arena, &closer->work, phi);
    }
    const InstrList *joins = ssa_inserted_phis(closer->ssa);
    for (uint32_t i = 0; i < joins->count; i++)
        VEC_PUSH(closer->arena, &closer->made, joins->items[i]);
}

// Some values must be used directly.
static bool can_pass_through_phi(const Instr *instr, const Use *use) {
    if (instr->opcode == OP_ALLOCA)
        return !(instr->flags & FLAG_SWIFTERROR) && !instr_is_lifetime_marker(use->user);
    return instr->value.type->kind != TYPE_TOKEN;
}

static void close_value(Closer *closer, const Loop *loop, Instr *instr) {
    const Cfg *cfg = closer->forest->tree->cfg;
    closer->uses.count = closer->made.count = 0;
    FOR_EACH_USE (use, &instr->value) {
        if (loop_contains(closer->forest, loop, use_block(use)) ||
            !can_pass_through_phi(instr, use))
            continue;
        closer->changed = true;
        if (cfg_is_reachable(cfg, use_block(use)))
            VEC_PUSH(closer->arena, &closer->uses, use);
        else
            use_set(use, const_poison(instr->value.type));
    }
    if (!closer->uses.count)
        return;
    const ExitList *exits = &closer->exits[loop->index];
    if (!exits->count)
        find_exits(closer, loop);
    adopt_existing_phis(closer, exits, loop, instr);

    uint32_t remaining = 0;
    for (uint32_t i = 0; i < closer->uses.count; i++) {
        Use *use = closer->uses.items[i];
        Exit *exit = dedicated_exit_above(closer, exits, use_block(use));
        if (exit)
            use_set(use, exit_phi(closer, exit, instr));
        else
            closer->uses.items[remaining++] = use;
    }
    closer->uses.count = remaining;
    if (remaining)
        merge_exits(closer, exits, loop, instr);

    for (Use *use = instr->value.debug_uses, *next; use; use = next) {
        next = use->next;
        const Block *block = debug_record_of(use)->instr->block;
        const Exit *exit =
            cfg_is_reachable(cfg, block) ? dedicated_exit_above(closer, exits, block) : NULL;
        if (exit && exit->closed == instr && exit->phi->value.uses)
            use_set(use, &exit->phi->value);
    }
    for (uint32_t i = 0; i < closer->made.count; i++) {
        Instr *phi = closer->made.items[i];
        if (phi->value.uses) {
            VEC_PUSH(closer->arena, &closer->work, phi);
            closer->inserted++;
        } else {
            instr_erase(phi);
        }
    }
}

bool loop_form_close(Function *function, const LoopForest *forest, const PassContext *context) {
    if (!forest->loops.count)
        return false;
    Arena *arena = context->scratch;
    Closer closer = {.arena = arena,
                     .forest = forest,
                     .exits = ARENA_ARRAY(arena, ExitList, forest->loops.count),
                     .ssa = ssa_new(arena, function)};
    ssa_use_dominators(closer.ssa, forest->tree);
    BlockSpan order = forest->tree->cfg->order;
    for (uint32_t i = 0; i < order.count; i++) {
        const Loop *loop = loop_of(forest, order.items[i]);
        for (Instr *instr = order.items[i]->first; loop && instr; instr = instr->next) {
            close_value(&closer, loop, instr);
            while (closer.work.count) {
                Instr *phi = VEC_POP(&closer.work);
                if (phi->block && loop_of(forest, phi->block))
                    close_value(&closer, loop_of(forest, phi->block), phi);
            }
        }
    }
    pass_count(context, "lcssa.phis inserted", closer.inserted);
    return closer.changed;
}
