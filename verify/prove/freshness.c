// Each point of the target has an era, named after the latest safepoint or, where paths from
// different eras meet, after that block. Those blocks are the iterated dominance frontier of the
// safepoints, as for a variable in SSA form. A reference is fresh in the era of its definition.
#include "verify/prove/freshness.h"

#include "core/text/print.h"
#include "verify/gc/collector.h"

typedef struct {
    Arena *arena;
    const Function *function;
    const DomTree *tree;
    const Value **era_at_end; // by block id
    const Value **era_of;     // by value id
    bool *moves;              // by value id: it may be a reference that is no constant
} Freshness;

static bool is_safepoint(const Instr *instr) {
    return instr_is_call(instr) && gc_is_safepoint(instr);
}

// Its references are derived from those among its operands.
static bool derives(const Instr *instr) {
    Opcode opcode = instr->opcode;
    return opcode == OP_GEP || opcode == OP_BITCAST ||
           (opcode >= OP_SELECT && opcode <= OP_INSERTVALUE);
}

static void find_moving_values(Freshness *freshness) {
    const Function *function = freshness->function;
    ValueList work = {0};
    for (uint32_t i = 0; i < function->argument_count; i++)
        VEC_PUSH(freshness->arena, &work, function->arguments[i]);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (!derives(instr) && gc_holds_reference(instr->value.type))
                VEC_PUSH(freshness->arena, &work, &instr->value);
    while (work.count) {
        const Value *value = VEC_POP(&work);
        if (freshness->moves[value->id] || !gc_holds_reference(value->type))
            continue;
        freshness->moves[value->id] = true;
        for (const Use *use = value->uses; use; use = use->next)
            if (derives(use->user))
                VEC_PUSH(freshness->arena, &work, &use->user->value);
    }
}

static bool is_stale(const Freshness *freshness, const Value *value, const Value *era) {
    return value->kind <= VALUE_ARGUMENT && freshness->moves[value->id] &&
           freshness->era_of[value->id] != era;
}

static const char *describe(const Freshness *freshness, const Value *stale, const Instr *user) {
    Printer *printer = printer_new(freshness->arena, freshness->function);
    Buffer text = {0};
    print_operand(&text, printer, stale);
    buffer_puts(&text, " may be stale after a safepoint at `");
    print_instr(&text, printer, user);
    const char *reason = arena_format(freshness->arena, "%.160s`", buffer_text(&text));
    buffer_free(&text);
    return reason;
}

static const char *check_block(Freshness *freshness, const Block *block, const Value *era) {
    FOR_EACH_INSTR (instr, block) {
        bool matters = instr->opcode != OP_PHI && (instr->value.uses || !derives(instr));
        for (uint32_t i = 0; matters && i < instr->operand_count; i++)
            if (is_stale(freshness, instr_operand(instr, i), era))
                return describe(freshness, instr_operand(instr, i), instr);
        era = is_safepoint(instr) ? &instr->value : era;
        Intrinsic intrinsic = instr_intrinsic(instr);
        const Instr *origin = intrinsic == INTRINSIC_GC_RELOCATE || intrinsic == INTRINSIC_GC_RESULT
                                  ? gc_statepoint_of(instr)
                                  : NULL;
        freshness->era_of[instr->value.id] = origin ? &origin->value : era;
    }
    freshness->era_at_end[block->value.id] = era;
    return NULL;
}

static const char *check_phis(const Freshness *freshness, const Block *block) {
    FOR_EACH_PHI (phi, block)
        for (uint32_t i = 0; phi->value.uses && i < phi->operand_count; i++)
            if (cfg_is_reachable(freshness->tree->cfg, phi->incoming[i]) &&
                is_stale(freshness, instr_operand(phi, i),
                         freshness->era_at_end[phi->incoming[i]->value.id]))
                return describe(freshness, instr_operand(phi, i), phi);
    return NULL;
}

static bool *find_meetings(const Freshness *freshness) {
    BlockSpan order = freshness->tree->cfg->order;
    BlockList polling = {0};
    for (uint32_t i = 0; i < order.count; i++) {
        const Instr *instr = order.items[i]->first;
        while (instr && !is_safepoint(instr))
            instr = instr->next;
        if (instr)
            VEC_PUSH(freshness->arena, &polling, order.items[i]);
    }
    bool *meets = ARENA_ARRAY(freshness->arena, bool, freshness->function->block_count);
    BlockSpan joins = frontier_iterated(frontier_new(freshness->arena, freshness->tree),
                                        (BlockSpan){polling.items, polling.count}, NULL, 0);
    for (uint32_t i = 0; i < joins.count; i++)
        meets[joins.items[i]->value.id] = true;
    return meets;
}

const char *freshness_check(Product *product) {
    Arena *arena = product->graph.arena;
    const Function *target = product->question->target;
    if (!product->question->moving_collector && !(target->gc && gc_holds_statepoint(target)))
        return NULL;
    Freshness freshness = {.arena = arena,
                           .function = target,
                           .tree = dom_build(arena, cfg_build(arena, target)),
                           .era_at_end = ARENA_ARRAY(arena, const Value *, target->block_count),
                           .era_of = ARENA_ARRAY(arena, const Value *, target->value_count),
                           .moves = ARENA_ARRAY(arena, bool, target->value_count)};
    find_moving_values(&freshness);
    const bool *meets = find_meetings(&freshness);
    BlockSpan order = freshness.tree->cfg->order;
    const char *reason = NULL;
    for (uint32_t i = 0; i < order.count && !reason; i++) {
        const Block *block = order.items[i], *parent = freshness.tree->parent[block->value.id];
        const Value *era = meets[block->value.id] ? &block->value
                           : parent               ? freshness.era_at_end[parent->value.id]
                                                  : NULL;
        reason = check_block(&freshness, block, era);
    }
    for (uint32_t i = 0; i < order.count && !reason; i++)
        reason = check_phis(&freshness, order.items[i]);
    const char *broken = reason ? NULL : gc_broken_precondition(arena, target);
    if (broken && !strcmp(broken, "reference-in-stack-slot"))
        return "a reference lives across a safepoint in a stack slot";
    return reason;
}
