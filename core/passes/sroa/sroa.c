// Scalar replacement of aggregates: cuts stack slots into parts that can live in SSA values.
//
// For each slot, the uses become slices of its bytes (slices.c). Selects and phis of its address
// are unfolded (merges.c) and accesses of aggregates are split (aggregates.c). The slices then fix
// the partitions (partitions.c). Each partition gets the kind of value that holds it exactly, or
// stays in memory (holding.c), and each access is rewritten to match (rewrite.c, convert.c).
//
// Rewriting one slot turns its copies into loads and stores of others, so slots are taken in waves.
// What costs a freeze or gives an awkward value waits until no slot has a better move. After that
// all the new slots are promoted together, which may expose more, and another round begins.
#include "core/passes/sroa/sroa.h"

#include "core/analysis/pointer.h"
#include "core/ir/effects.h"
#include "core/rewrite/promote.h"
#include "core/rewrite/simplify.h"

#include <inttypes.h>

// A round undoes one level of slots that hold the address of a slot.
enum { ROUND_LIMIT = 64 };

typedef enum { STEP_DONE, STEP_AGAIN, STEP_LATER } Step;

typedef struct {
    Sroa sroa;
    InstrList deferred;
    DomTree *tree; // NULL while stale
    bool changed;  // in this round
    bool has_rewritten;
} Driver;

static void enqueue(Sroa *sroa, Instr *alloca) {
    if (map_get(&sroa->queued, alloca->value.id) == alloca)
        return;
    map_put(sroa->context->scratch, &sroa->queued, alloca->value.id, alloca);
    VEC_PUSH(sroa->context->scratch, &sroa->queue, alloca);
}

void sroa_revisit(Sroa *sroa, Value *pointer) {
    Instr *alloca = sroa_as_slot(sroa, pointer_object(pointer));
    if (alloca)
        enqueue(sroa, alloca);
}

Instr *sroa_new_register(Sroa *sroa, const Slot *slot, Type *type, uint64_t offset) {
    Builder builder = builder_before(slot->alloca);
    Instr *alloca = build_alloca(&builder, type, 0);
    if (slot->alloca->value.name)
        value_name_after(&alloca->value, &slot->alloca->value,
                         arena_format(&sroa->local, ".sroa.%" PRIu64, offset));
    VEC_PUSH(sroa->context->scratch, &sroa->promotable, alloca);
    return alloca;
}

// Its neighbours may yet give the partition a better holding.
static bool is_awkward(const Partition *partition) {
    return partition->holding == HOLD_MEMORY || partition->holding == HOLD_MEMBERS;
}

static Step step_on_partitions(Driver *driver, const Slot *slot, bool is_last_resort) {
    Sroa *sroa = &driver->sroa;
    PartitionList partitions = sroa_partition(sroa, slot);
    if (slot->slices.count && !partitions.count)
        return STEP_DONE;
    if (sroa_presplit(sroa, slot, &partitions))
        return STEP_AGAIN;
    bool helped = false;
    for (uint32_t i = 0; i < partitions.count; i++) {
        const Partition *partition = &partitions.items[i];
        if (!is_last_resort && is_awkward(partition))
            return STEP_LATER;
        if (partition->holding == HOLD_MEMORY)
            helped |=
                sroa_resolve_copies(sroa, slot, partition) || sroa_disentangle(sroa, partition);
    }
    if (helped)
        return STEP_AGAIN;
    if (sroa_rewrite(sroa, slot, &partitions))
        driver->changed = driver->has_rewritten = true;
    return STEP_DONE;
}

// STEP_AGAIN means that the function changed and the slices are stale.
static Step step(Driver *driver, Instr *alloca, bool is_last_resort) {
    Sroa *sroa = &driver->sroa;
    uint32_t budget = UINT32_MAX;
    const Slot *slot = sroa_slice(sroa, alloca, &budget);
    if (sroa_fold_merges(sroa, slot))
        return STEP_AGAIN;
    if (slot->escapes)
        return STEP_DONE;
    if (slot->is_lent) {
        driver->changed |= sroa_forward_stores(sroa, slot);
        return STEP_DONE;
    }
    uint32_t waiting = sroa->branches.count;
    if (sroa_remove_dead_uses(sroa, slot) || sroa_unfold_merges(sroa, slot))
        return STEP_AGAIN;
    if (sroa->branches.count > waiting)
        return STEP_DONE; // the branch brings it back
    if (sroa_split_aggregates(sroa, slot))
        return STEP_AGAIN;
    return step_on_partitions(driver, slot, is_last_resort);
}

static void visit(Driver *driver, Instr *alloca, bool is_last_resort) {
    while (alloca->block) {
        arena_reset(&driver->sroa.local);
        Step result = step(driver, alloca, is_last_resort);
        if (result == STEP_LATER)
            VEC_PUSH(driver->sroa.context->scratch, &driver->deferred, alloca);
        if (result != STEP_AGAIN)
            return;
        driver->changed = true;
    }
}

static void run_waves(Driver *driver) {
    Sroa *sroa = &driver->sroa;
    while (sroa->queue.count || driver->deferred.count) {
        for (uint32_t i = 0; i < sroa->queue.count; i++) {
            Instr *alloca = sroa->queue.items[i];
            map_put(sroa->context->scratch, &sroa->queued, alloca->value.id, sroa->function);
            visit(driver, alloca, false);
        }
        sroa->queue.count = 0;
        if (sroa->branches.count) {
            sroa_make_branches(sroa);
            driver->tree = NULL;
            driver->changed = true;
            continue;
        }
        for (uint32_t i = 0; i < driver->deferred.count; i++)
            visit(driver, driver->deferred.items[i], true);
        driver->deferred.count = 0;
    }
}

static void promote(Driver *driver) {
    Sroa *sroa = &driver->sroa;
    if (!sroa->promotable.count)
        return;
    Arena *scratch = sroa->context->scratch;
    if (!driver->tree)
        driver->tree = dom_build(scratch, cfg_build(scratch, sroa->function));
    promote_slots(driver->tree, sroa->promotable.items, sroa->promotable.count, sroa->context);
    pass_count(sroa->context, "sroa.slots promoted", sroa->promotable.count);
    sroa->promotable.count = 0;
    driver->changed = true;
}

// Promotes the slots that need no cutting, and takes the others if there were none. So the values
// and addresses that pass through simple slots are known by the time that a slot is cut.
static void run_round(Driver *driver) {
    Sroa *sroa = &driver->sroa;
    FOR_EACH_INSTR (instr, sroa->function->first) {
        if (instr->opcode == OP_ALLOCA && promote_is_possible(instr))
            VEC_PUSH(sroa->context->scratch, &sroa->promotable, instr);
    }
    if (!sroa->promotable.count) {
        FOR_EACH_INSTR (instr, sroa->function->first) {
            if (sroa_as_slot(sroa, &instr->value))
                enqueue(sroa, instr);
        }
        run_waves(driver);
    }
    promote(driver);
}

// Promotion shows which of the shifts, casts and extractions that the pass made are needless.
static void tidy(const Sroa *sroa, uint32_t first_new_id) {
    Arena *scratch = sroa->context->scratch;
    InstrList made = {0};
    FOR_EACH_BLOCK (block, sroa->function) {
        FOR_EACH_INSTR (instr, block) {
            if (instr->value.id < first_new_id || instr->opcode == OP_PHI ||
                instr->value.type->kind == TYPE_VOID)
                continue;
            Value *simpler = instr_is_speculatable(instr) ? simplify_instr(instr, NULL) : NULL;
            if (simpler && simpler != &instr->value)
                instr_replace(instr, simpler);
            else
                VEC_PUSH(scratch, &made, instr);
        }
    }
    while (made.count) {
        Instr *instr = VEC_POP(&made);
        if (dead_is_trivial(instr)) {
            dead_salvage_debug_uses(instr);
            instr_erase(instr);
        }
    }
}

static bool run(Function *function, const PassContext *context) {
    Driver driver = {.sroa = {.function = function,
                              .module = function_module(function),
                              .context = context,
                              .fuel = 256 + 4 * (uint64_t)function->value_count,
                              .may_branch = !pass_has_parameter(context, "preserve-cfg")}};
    uint32_t first_new_id = function->value_count;
    bool changed = false;
    for (int round = 0; round < ROUND_LIMIT; round++) {
        driver.changed = false;
        run_round(&driver);
        if (!driver.changed)
            break;
        changed = true;
    }
    if (driver.has_rewritten)
        tidy(&driver.sroa, first_new_id);
    arena_free(&driver.sroa.local);
    return changed;
}

static const char *const parameters[] = {"preserve-cfg", "modify-cfg", NULL};

const Pass pass_sroa = {
    .name = "sroa",
    .summary = "cuts stack slots into parts and promotes them to SSA values",
    .run = run,
    .parameters = parameters,
};
