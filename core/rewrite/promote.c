// A slot that is never read, is stored once before all loads, or is used in one block is rewritten
// directly. For the rest, phis go on the iterated dominance frontier of the definitions, pruned to
// the blocks where the slot is live, and one walk of the dominator tree renames all slots at once.
//
// The alloca and each lifetime.start define the slot as undef. A lifetime.end defines nothing: a
// load after it is poison, which any value refines.
#include "core/rewrite/promote.h"

#include "core/analysis/sites.h"
#include "core/ir/builder.h"
#include "core/ir/effects.h"
#include "core/rewrite/slot_debug.h"

#include <stdlib.h>

typedef struct {
    Instr *alloca;
    SlotDebug debug;
    Value *current; // while renaming
} Slot;

typedef struct NewPhi {
    Instr *phi;
    Slot *slot;
    struct NewPhi *next; // in the same block
} NewPhi;

// What is known of a block for the slot whose number is in `mark`.
typedef struct {
    uint32_t mark;
    Instr *first_access;
    bool defines;
} BlockUse;

typedef struct {
    const PassContext *context;
    Arena *arena;
    const DomTree *tree;
    Function *function;
    InstrList accesses; // of the slot at hand: loads, stores, lifetime starts and the alloca
    BlockList definitions;
    BlockList work;
    // Made for the first slot that needs renaming.
    Frontier *frontier;
    Sites sites;
    BlockUse *block_uses;
    uint32_t *live_in;
    NewPhi **block_phis;
    Slot **slot_of; // by the id of an access
    uint32_t slot_of_count;
    uint32_t mark;
    InstrList phis;
} Promoter;

static bool is_droppable(const Use *use) {
    return instr_intrinsic(use->user) == INTRINSIC_ASSUME && use_index(use) > 1;
}

// Another name for the slot's address that only markers use.
static bool is_marker_alias(const Instr *instr) {
    if (instr->opcode != OP_BITCAST && instr->opcode != OP_ADDRSPACECAST && instr->opcode != OP_GEP)
        return false;
    for (uint32_t i = 1; i < instr->operand_count; i++)
        if (!const_is_zero(instr_operand(instr, i)))
            return false;
    FOR_EACH_USE (use, &instr->value)
        if (!instr_is_lifetime_marker(use->user) && !is_droppable(use))
            return false;
    return true;
}

bool promote_is_possible(const Instr *alloca) {
    FOR_EACH_USE (use, &alloca->value) {
        const Instr *user = use->user;
        // No other thread sees the slot, so an atomic access is a plain one.
        if (user->opcode == OP_LOAD || (user->opcode == OP_STORE && use_index(use) == 1)) {
            if ((user->flags & FLAG_VOLATILE) || instr_access_type(user) != alloca->source_type)
                return false;
        } else if (!instr_is_lifetime_marker(user) && !is_droppable(use) &&
                   !is_marker_alias(user)) {
            return false;
        }
    }
    return true;
}

void promote_drop_use(Use *use) {
    CallInfo *call = use->user->call;
    Module *module = use->value->type->module;
    Bundle *bundles =
        arena_copy(&module->arena, call->bundles, call->bundle_count * sizeof *bundles);
    for (uint32_t i = 0; i < call->bundle_count; i++)
        if (use_index(use) - bundles[i].first < bundles[i].count)
            bundles[i].tag = module_string(module, "ignore", strlen("ignore"));
    call->bundles = bundles;
    use_set(use, const_poison(use->value->type));
}

// Gathers the accesses through `address`, and clears away what has no effect on the contents.
static void gather(Promoter *promoter, Value *address) {
    FOR_EACH_USE (use, address) {
        Instr *user = use->user;
        if (is_droppable(use)) {
            promote_drop_use(use);
        } else if (user->opcode != OP_LOAD && user->opcode != OP_STORE && user->opcode != OP_CALL) {
            gather(promoter, &user->value);
            instr_replace(user, const_poison(user->value.type));
        } else if (instr_intrinsic(user) == INTRINSIC_LIFETIME_END ||
                   !cfg_is_reachable(promoter->tree->cfg, user->block)) {
            instr_erase(user);
        } else {
            VEC_PUSH(promoter->arena, &promoter->accesses, user);
        }
    }
}

static bool is_never_null(const Value *value) {
    if (value->kind == VALUE_ARGUMENT)
        return attr_has(attr_list_parameter(&argument_function(value)->global.attrs, value->id),
                        ATTR_NONNULL);
    const Global *global = value_as_global(value);
    const Instr *instr = value_as_instr(value);
    return (global && global->linkage != LINKAGE_EXTERN_WEAK) ||
           (instr && (instr->opcode == OP_ALLOCA || instr_metadata(instr, MD_NONNULL)));
}

// Keeps what the load's metadata promised. Without !noundef a broken !nonnull is only poison, so
// it must not become an assumption.
static void replace_load(Instr *load, Value *value) {
    if (instr_metadata(load, MD_NOUNDEF)) {
        Builder builder = builder_before(load);
        Module *module = builder_module(&builder);
        if (const_is(value, CONST_UNDEF) || const_is(value, CONST_POISON)) {
            build_store(&builder, const_bool(module, true), const_poison(type_ptr(module, 0)), 1);
        } else if (instr_metadata(load, MD_NONNULL) && type_is_ptr(value->type) &&
                   !is_never_null(value)) {
            Value *holds = build_compare(&builder, ICMP_NE, value, const_zero(value->type));
            build_intrinsic(&builder, INTRINSIC_ASSUME, type_simple(module, TYPE_VOID), &holds, 1);
        }
    }
    instr_replace(load, value);
}

// Performs one access on the slot's current value, and erases it.
static void apply(Slot *slot, Instr *access) {
    if (access->opcode == OP_LOAD) {
        replace_load(access, slot->current);
        return;
    }
    if (access->opcode == OP_STORE) {
        slot->current = instr_operand(access, 0);
        slot_debug_stored(&slot->debug, slot->current, access);
    } else {
        slot->current = const_undef(slot->alloca->source_type);
    }
    if (access != slot->alloca)
        instr_erase(access);
}

static bool promote_unread(Promoter *promoter, Slot *slot) {
    const InstrList *accesses = &promoter->accesses;
    for (uint32_t i = 0; i < accesses->count; i++)
        if (accesses->items[i]->opcode == OP_LOAD)
            return false;
    for (uint32_t i = 0; i < accesses->count; i++)
        apply(slot, accesses->items[i]);
    return true;
}

// Where each restart dominates the store and the store each load, no load can see a restart.
static bool promote_single_store(Promoter *promoter, Slot *slot) {
    const InstrList *accesses = &promoter->accesses;
    Instr *store = NULL;
    for (uint32_t i = 0; i < accesses->count; i++) {
        if (accesses->items[i]->opcode != OP_STORE)
            continue;
        if (store)
            return false;
        store = accesses->items[i];
    }
    if (!store)
        return false;
    for (uint32_t i = 0; i < accesses->count; i++) {
        const Instr *access = accesses->items[i];
        bool reads = access->opcode == OP_LOAD;
        if (access != store &&
            !dom_value_dominates(promoter->tree, reads ? &store->value : &access->value,
                                 reads ? access : store))
            return false;
    }
    Value *stored = instr_operand(store, 0);
    for (uint32_t i = 0; i < accesses->count; i++) {
        slot->current = stored;
        apply(slot, accesses->items[i]);
    }
    return true;
}

static int by_order(const void *a, const void *b) {
    return instr_comes_before(*(Instr *const *)a, *(Instr *const *)b) ? -1 : 1;
}

// The first access is the alloca, which may be in another block.
static bool promote_single_block(Promoter *promoter, Slot *slot) {
    Instr **accesses = promoter->accesses.items + 1;
    uint32_t count = promoter->accesses.count - 1;
    for (uint32_t i = 1; i < count; i++)
        if (accesses[i]->block != accesses[0]->block)
            return false;
    qsort(accesses, count, sizeof *accesses, by_order);
    // In a loop, a first load could see the last store.
    if (accesses[0]->opcode == OP_LOAD && accesses[0]->block != slot->alloca->block)
        return false;
    for (uint32_t i = 0; i <= count; i++)
        apply(slot, promoter->accesses.items[i]);
    return true;
}

static void prepare_renaming(Promoter *promoter) {
    uint32_t blocks = promoter->tree->cfg->block_count;
    promoter->frontier = frontier_new(promoter->arena, promoter->tree);
    promoter->block_uses = ARENA_ARRAY(promoter->arena, BlockUse, blocks);
    promoter->live_in = ARENA_ARRAY(promoter->arena, uint32_t, blocks);
    promoter->block_phis = ARENA_ARRAY(promoter->arena, NewPhi *, blocks);
    promoter->slot_of_count = promoter->function->value_count;
    promoter->slot_of = ARENA_ARRAY(promoter->arena, Slot *, promoter->slot_of_count);
}

static void mark_live_in(Promoter *promoter, Block *block) {
    if (promoter->live_in[block->value.id] == promoter->mark)
        return;
    promoter->live_in[block->value.id] = promoter->mark;
    VEC_PUSH(promoter->arena, &promoter->work, block);
}

static bool defines(const Promoter *promoter, const Block *block) {
    const BlockUse *use = &promoter->block_uses[block->value.id];
    return use->mark == promoter->mark && use->defines;
}

// With the sites, the search goes straight to the nearest one.
static void mark_live_out(Promoter *promoter, Block *block, const Sites *sites) {
    if (!cfg_is_reachable(promoter->tree->cfg, block))
        return;
    if (sites) {
        const Site *site = sites_nearest(sites, block);
        block = site ? site->block : NULL;
    }
    if (block && !defines(promoter, block))
        mark_live_in(promoter, block);
}

// A walk over all the blocks where the slot is live suits a short life. Many long lives would take
// quadratic time, so those are followed from site to site. That marks the same joins.
static void spread_liveness(Promoter *promoter, BlockSpan definitions) {
    enum { LEAST_STEPS = 64, STEPS_AN_ACCESS = 4 };
    uint64_t steps = LEAST_STEPS + (uint64_t)STEPS_AN_ACCESS * promoter->accesses.count;
    const Sites *sites = NULL;
    while (promoter->work.count) {
        Block *block = VEC_POP(&promoter->work);
        BlockSpan from = cfg_predecessors(promoter->tree->cfg, block);
        if (!sites && from.count > steps) {
            sites_find(promoter->arena, &promoter->sites, promoter->tree, promoter->frontier,
                       definitions);
            sites = &promoter->sites;
        }
        if (sites)
            from = sites_sources(sites, block);
        else
            steps -= from.count;
        for (uint32_t i = 0; i < from.count; i++)
            mark_live_out(promoter, from.items[i], sites);
    }
}

static void find_definitions_and_uses(Promoter *promoter) {
    const InstrList *accesses = &promoter->accesses;
    uint32_t mark = ++promoter->mark;
    promoter->definitions.count = 0;
    for (uint32_t i = 0; i < accesses->count; i++) {
        Instr *access = accesses->items[i];
        BlockUse *use = &promoter->block_uses[access->block->value.id];
        if (use->mark != mark)
            *use = (BlockUse){.mark = mark, .first_access = access};
        else if (instr_comes_before(access, use->first_access))
            use->first_access = access;
        if (access->opcode != OP_LOAD && !use->defines) {
            use->defines = true;
            VEC_PUSH(promoter->arena, &promoter->definitions, access->block);
        }
    }
    for (uint32_t i = 0; i < accesses->count; i++) {
        Block *block = accesses->items[i]->block;
        if (promoter->block_uses[block->value.id].first_access->opcode == OP_LOAD)
            mark_live_in(promoter, block);
    }
}

static void place_phis(Promoter *promoter, Slot *slot) {
    if (!promoter->frontier)
        prepare_renaming(promoter);
    for (uint32_t i = 0; i < promoter->accesses.count; i++)
        promoter->slot_of[promoter->accesses.items[i]->value.id] = slot;
    find_definitions_and_uses(promoter);
    BlockSpan definitions = {promoter->definitions.items, promoter->definitions.count};
    spread_liveness(promoter, definitions);
    BlockSpan joins =
        frontier_iterated(promoter->frontier, definitions, promoter->live_in, promoter->mark);
    for (uint32_t i = 0; i < joins.count; i++) {
        Block *join = joins.items[i];
        Instr *phi = build_phi(join, slot->alloca->source_type,
                               cfg_predecessors(promoter->tree->cfg, join).count);
        if (slot->alloca->value.name)
            value_name_after(&phi->value, &slot->alloca->value,
                             arena_format(promoter->arena, ".%u", i));
        NewPhi **list = &promoter->block_phis[join->value.id];
        *list = arena_copy(promoter->arena, &(NewPhi){phi, slot, *list}, sizeof **list);
        VEC_PUSH(promoter->arena, &promoter->phis, phi);
    }
}

static void feed_successors(Promoter *promoter, Block *block) {
    const Cfg *cfg = promoter->tree->cfg;
    BlockSpan successors = cfg_successors(cfg, block);
    for (uint32_t i = 0; i < successors.count; i++)
        for (NewPhi *new = promoter->block_phis[successors.items[i]->value.id]; new;
             new = new->next)
            phi_add(new->phi,
                    cfg_is_reachable(cfg, block) ? new->slot->current
                                                 : const_poison(new->phi->value.type),
                    block);
}

// A slot's earlier value, to be restored when the walk leaves a dominator subtree.
typedef struct {
    Slot *slot;
    Value *value;
    uint32_t until;
} Undo;

static void rename_slots(Promoter *promoter) {
    const DomTree *tree = promoter->tree;
    VEC(Undo) undo = {0};
    for (uint32_t at = 0; at < tree->preorder.count; at++) {
        while (undo.count && VEC_LAST(&undo).until <= at) {
            Undo entry = VEC_POP(&undo);
            entry.slot->current = entry.value;
        }
        Block *block = tree->preorder.items[at];
        uint32_t until = tree->leave[block->value.id];
        for (NewPhi *new = promoter->block_phis[block->value.id]; new; new = new->next) {
            VEC_PUSH(promoter->arena, &undo, (Undo){new->slot, new->slot->current, until});
            new->slot->current = &new->phi->value;
            slot_debug_joined(&new->slot->debug, new->phi);
        }
        FOR_EACH_INSTR (instr, block) {
            Slot *slot = instr->value.id < promoter->slot_of_count
                             ? promoter->slot_of[instr->value.id]
                             : NULL;
            if (!slot)
                continue;
            if (instr->opcode != OP_LOAD)
                VEC_PUSH(promoter->arena, &undo, (Undo){slot, slot->current, until});
            apply(slot, instr);
        }
        feed_successors(promoter, block);
    }
    FOR_EACH_BLOCK (block, promoter->function)
        if (!cfg_is_reachable(tree->cfg, block))
            feed_successors(promoter, block);
}

// The one value that the phi can be replaced by, or NULL. An undef entry may become any value
// that is not poison.
static Value *only_value(const DomTree *tree, Instr *phi) {
    Value *only = NULL;
    bool undef = false, poison = false;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        Value *value = instr_operand(phi, i);
        if (const_is(value, CONST_UNDEF))
            undef = true;
        else if (const_is(value, CONST_POISON))
            poison = true;
        else if (value != &phi->value && only && value != only)
            return NULL;
        else if (value != &phi->value)
            only = value;
    }
    if (!only)
        return undef ? const_undef(phi->value.type) : const_poison(phi->value.type);
    const Instr *definition = value_as_instr(only);
    if (definition &&
        (definition->block == phi->block || ((undef || poison || definition->opcode == OP_INVOKE) &&
                                             !dom_value_dominates(tree, only, phi))))
        return NULL;
    return !undef || value_is_never_poison(only) ? only : NULL;
}

static void remove_trivial_phis(Promoter *promoter) {
    InstrList *work = &promoter->phis;
    uint32_t kept = work->count;
    for (uint32_t i = 0; i < work->count; i++) {
        Instr *phi = work->items[i];
        Value *value = phi->block ? only_value(promoter->tree, phi) : NULL;
        if (!value)
            continue;
        FOR_EACH_USE (use, &phi->value)
            if (use->user->opcode == OP_PHI && use->user->value.id >= promoter->slot_of_count &&
                (work->count == i + 1 || VEC_LAST(work) != use->user))
                VEC_PUSH(promoter->arena, work, use->user);
        instr_replace(phi, value);
        kept--;
    }
    pass_count(promoter->context, "mem2reg.phis inserted", kept);
}

void promote_slots(const DomTree *tree, Instr *const *allocas, uint32_t count,
                   const PassContext *context) {
    Promoter promoter = {.context = context,
                         .arena = context->scratch,
                         .tree = tree,
                         .function = (Function *)tree->cfg->function};
    Slot *slots = ARENA_ARRAY(promoter.arena, Slot, count);
    for (Slot *slot = slots; slot < slots + count; slot++) {
        slot->alloca = allocas[slot - slots];
        slot->current = const_undef(slot->alloca->source_type);
        slot->debug = slot_debug_begin(promoter.arena, slot->alloca);
        promoter.accesses.count = 0;
        VEC_PUSH(promoter.arena, &promoter.accesses, slot->alloca);
        gather(&promoter, &slot->alloca->value);
        if (promote_unread(&promoter, slot))
            pass_count(context, "mem2reg.slots never read", 1);
        else if (promote_single_store(&promoter, slot))
            pass_count(context, "mem2reg.slots with a single store", 1);
        else if (promote_single_block(&promoter, slot))
            pass_count(context, "mem2reg.slots in a single block", 1);
        else
            place_phis(&promoter, slot);
    }
    if (promoter.frontier) {
        rename_slots(&promoter);
        remove_trivial_phis(&promoter);
    }
    for (uint32_t i = 0; i < count; i++) {
        slot_debug_end(slots[i].alloca);
        instr_erase(slots[i].alloca);
    }
    pass_count(context, "mem2reg.slots promoted", count);
}
