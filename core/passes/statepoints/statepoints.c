// rewrite-statepoints-for-gc: makes explicit that a collector may move objects during a call
// (Statepoints: "RewriteStatepointsForGC").
//
// After the graph is put in shape (prepare.c), each reference gets a base (bases.c). Cheap derived
// references are computed again at their uses (rematerialize.c), so that they cross no safepoint.
// What still does is listed with its base, and relocated (relocate.c, calls.c).
#include "core/passes/statepoints/statepoints.h"

#include "core/analysis/liveness.h"
#include "core/rewrite/cfg_edit.h"
#include "core/support/bitset.h"

#include <stdlib.h>

typedef struct {
    Function *function;
    const PassContext *context;
    Arena *arena;
    Bases *bases;
    ValueList values;   // at the safepoint at hand
    uint32_t *position; // by id: in `values`, where the value is there
    uint64_t *crosses;  // the ids of the values that are live across some safepoint
    SafepointList safepoints;
} Rewrite;

static bool is_managed(const Function *function) {
    return function->gc && (strcmp(function->gc, "statepoint-example") == 0 ||
                            strcmp(function->gc, "coreclr") == 0);
}

static bool has_safepoint(const Block *block) {
    FOR_EACH_INSTR (instr, block)
        if (statepoints_is_safepoint(instr))
            return true;
    return false;
}

typedef void (*SafepointVisitor)(Rewrite *rewrite, Instr *call, const ValueList *live_after);

// In layout order, backwards. What is live after a call includes its own result.
static void visit_safepoints(Rewrite *rewrite, Liveness *liveness, SafepointVisitor visit) {
    for (Block *block = rewrite->function->last; block; block = block->previous) {
        if (!has_safepoint(block))
            continue;
        liveness_enter(liveness, block);
        for (Instr *instr = block->last; instr; instr = instr->previous) {
            if (statepoints_is_safepoint(instr))
                visit(rewrite, instr, liveness_current(liveness));
            liveness_step_back(liveness, instr);
        }
    }
}

static void note_crossing(Rewrite *rewrite, Instr *call, const ValueList *live_after) {
    for (uint32_t i = 0; i < live_after->count; i++)
        if (live_after->items[i] != &call->value)
            bitset_add(rewrite->crosses, live_after->items[i]->id);
}

static bool has_live_reference(Liveness *liveness, const Block *block) {
    liveness_enter(liveness, block);
    for (const Instr *instr = block->last; instr; instr = instr->previous)
        liveness_step_back(liveness, instr);
    return liveness_current(liveness)->count;
}

// A relocation on the unwind edge names its statepoint through a landingpad of type token. All the
// pads of a function have one type, which can change only if none is used.
static bool make_pads_tokens(const Rewrite *rewrite, Liveness *liveness) {
    InstrList pads = {0};
    bool is_needed = false;
    bool is_used = false;
    FOR_EACH_BLOCK (block, rewrite->function) {
        Instr *pad = value_as_op(&block->first->value, OP_LANDINGPAD);
        if (!pad || pad->value.type->kind == TYPE_TOKEN)
            continue;
        VEC_PUSH(rewrite->arena, &pads, pad);
        is_used |= pad->value.uses != NULL;
        is_needed |= statepoints_is_safepoint(block_single_predecessor(block)->last) &&
                     has_live_reference(liveness, block);
    }
    for (uint32_t i = 0; is_needed && !is_used && i < pads.count; i++) {
        Value *pad = &pads.items[i]->value;
        value_replace_uses(pad, const_poison(pad->type)); // for debug records
        pad->type = type_simple(function_module(rewrite->function), TYPE_TOKEN);
    }
    return !(is_needed && is_used);
}

static bool is_local_reference(const Value *value) {
    return value_is_local(value) && statepoints_is_reference(value->type);
}

// Making a base may make more values live, but those are all bases.
static void make_bases(Rewrite *rewrite, uint32_t value_count) {
    FOR_EACH_BLOCK (block, rewrite->function) {
        FOR_EACH_INSTR (instr, block) {
            if (instr->value.id < value_count && bitset_has(rewrite->crosses, instr->value.id) &&
                instr->value.uses)
                statepoints_base_of(rewrite->bases, &instr->value);
            if (!statepoints_is_safepoint(instr))
                continue;
            const Instr *call = statepoints_lower_intrinsic(instr, rewrite->bases, rewrite->arena);
            for (uint32_t i = 1; i < call->operand_count; i++)
                if (is_local_reference(instr_operand(call, i)))
                    statepoints_base_of(rewrite->bases, instr_operand(call, i));
        }
    }
}

static void list_value(Rewrite *rewrite, Value *value) {
    uint32_t position = rewrite->position[value->id];
    if (position < rewrite->values.count && rewrite->values.items[position] == value)
        return;
    rewrite->position[value->id] = rewrite->values.count;
    VEC_PUSH(rewrite->arena, &rewrite->values, value);
}

// What is made from constants never moves.
static void list_reference(Rewrite *rewrite, Value *reference, bool only_base) {
    Value *base = statepoints_base_of(rewrite->bases, reference);
    if (!value_is_local(base))
        return;
    list_value(rewrite, base);
    if (!only_base)
        list_value(rewrite, reference);
}

static int by_id(const void *left, const void *right) {
    uint32_t a = (*(Value *const *)left)->id;
    uint32_t b = (*(Value *const *)right)->id;
    return (a > b) - (a < b);
}

// The objects that are passed stay alive during the call, and the runtime reads the deoptimization
// state after any collection.
static void record_safepoint(Rewrite *rewrite, Instr *call, const ValueList *live_after) {
    ValueList *values = &rewrite->values;
    values->count = 0;
    for (uint32_t i = 0; i < live_after->count; i++)
        if (live_after->items[i] != &call->value)
            list_reference(rewrite, live_after->items[i], false);
    for (uint32_t i = 1; i < call->operand_count; i++)
        if (is_local_reference(instr_operand(call, i)))
            list_reference(rewrite, instr_operand(call, i), i <= call->call->argument_count);
    if (values->count)
        qsort(values->items, values->count, sizeof(Value *), by_id);
    for (uint32_t i = 0; i < values->count; i++)
        rewrite->position[values->items[i]->id] = i;
    LiveReference *live = ARENA_ARRAY(rewrite->arena, LiveReference, values->count);
    for (uint32_t i = 0; i < values->count; i++) {
        const Value *base = statepoints_base_of(rewrite->bases, values->items[i]);
        live[i] = (LiveReference){values->items[i], rewrite->position[base->id]};
    }
    VEC_PUSH(rewrite->arena, &rewrite->safepoints, (Safepoint){call, live, values->count});
}

// Of the blocks where liveness is asked for.
static Sites find_sites(const Rewrite *rewrite) {
    Arena *arena = rewrite->arena;
    BlockList blocks = {0};
    FOR_EACH_BLOCK (block, rewrite->function)
        if (block->first->opcode == OP_LANDINGPAD || has_safepoint(block))
            VEC_PUSH(arena, &blocks, block);
    const DomTree *tree = dom_build(arena, cfg_build(arena, rewrite->function));
    Sites sites = {0};
    sites_find(arena, &sites, tree, frontier_new(arena, tree),
               (BlockSpan){blocks.items, blocks.count});
    return sites;
}

static bool rewrite_safepoints(Rewrite *rewrite) {
    Function *function = rewrite->function;
    Sites sites = find_sites(rewrite);
    Liveness *liveness = liveness_build_at(rewrite->arena, &sites, statepoints_is_reference);
    if (!make_pads_tokens(rewrite, liveness))
        return false;
    uint32_t value_count = function->value_count;
    rewrite->crosses = bitset_new(rewrite->arena, value_count);
    visit_safepoints(rewrite, liveness, note_crossing);
    statepoints_rematerialize(function, rewrite->bases, rewrite->crosses, rewrite->context);
    make_bases(rewrite, value_count);

    liveness = liveness_build_at(rewrite->arena, &sites, statepoints_is_reference);
    rewrite->position = ARENA_ARRAY(rewrite->arena, uint32_t, function->value_count);
    visit_safepoints(rewrite, liveness, record_safepoint);
    statepoints_relocate(sites.tree, &rewrite->safepoints, rewrite->context);
    return true;
}

static bool run(Function *function, const PassContext *context) {
    if (!is_managed(function))
        return false;
    bool changed = statepoints_strip(function);
    changed |= edit_remove_unreachable(context->scratch, function) > 0;
    bool has_work = false;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            has_work |= statepoints_is_safepoint(instr) || statepoints_is_query(instr);
    if (!has_work)
        return changed;
    if (!statepoints_can_express(function)) {
        pass_count(context, "rewrite-statepoints-for-gc.functions left alone", 1);
        return changed;
    }
    statepoints_prepare(function, context);
    Rewrite rewrite = {.function = function,
                       .context = context,
                       .arena = context->scratch,
                       .bases = statepoints_find_bases(function, context)};
    statepoints_lower_queries(function, rewrite.bases);
    if (!rewrite_safepoints(&rewrite))
        pass_count(context, "rewrite-statepoints-for-gc.functions left alone", 1);
    return true;
}

// A collection may now happen below any function, whether it is managed or not.
static bool needs_finish(const Module *module) {
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->first && is_managed(module->functions.items[i]))
            return true;
    return false;
}

static void finish(Function *function) {
    if (function->intrinsic == INTRINSIC_NONE && !(function->first && is_managed(function)))
        statepoints_strip(function);
}

const Pass pass_statepoints = {
    .name = "rewrite-statepoints-for-gc",
    .summary = "makes calls into statepoints that relocate the live references",
    .run = run,
    .needs_finish = needs_finish,
    .finish = finish,
    .is_required = true,
};
