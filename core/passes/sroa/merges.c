// Selects and phis of a slot's address. A slot can be promoted only once its accesses name it
// directly, so geps and loads are moved from a merge's result to its operands:
//
//   gep (select c, a, b), 4     ->  select c, (gep a, 4), (gep b, 4)       likewise for a phi
//   gep a, (select c, 1, 2)     ->  select c, (gep a, 1), (gep a, 2)       likewise for a phi
//   load (select c, a, b)       ->  select c, (load a), (load b)           if both are safe
//   load (phi a, b)             ->  phi (load a), (load b)                 in the predecessors
//
// Any other load or store through a select becomes a branch, where the graph may change.
#include "core/passes/sroa/sroa.h"

#include "core/analysis/pointer.h"
#include "core/ir/effects.h"
#include "core/rewrite/access_promoter.h"
#include "core/rewrite/cfg_edit.h"

enum {
    WEB_USE_LIMIT = 256,
    SCAN_LIMIT = 64, // instructions between a phi and its load, or before a speculated load
    LARGE_PHI = 32,
};

static bool is_merge(const Instr *instr) {
    return instr && (instr->opcode == OP_SELECT || instr->opcode == OP_PHI);
}

// The operands from this one on are those that it chooses from.
static uint32_t first_arm(const Instr *merge) {
    return merge->opcode == OP_SELECT;
}

static bool is_undefined(const Value *value) {
    return const_is(value, CONST_POISON) || const_is(value, CONST_UNDEF);
}

uint32_t sroa_merged_index(const Instr *gep) {
    uint32_t found = 0;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        if (const_as_int(instr_operand(gep, i)))
            continue;
        const Instr *merge = value_as_instr(instr_operand(gep, i));
        if (found || !is_merge(merge) || merge->operand_count > LARGE_PHI)
            return 0;
        for (uint32_t k = first_arm(merge); k < merge->operand_count; k++) {
            if (!const_as_int(instr_operand(merge, k)))
                return 0;
        }
        found = i;
    }
    return found;
}

static bool is_constant_gep(const Instr *instr, int64_t *offset) {
    return instr->opcode == OP_GEP && type_is_ptr(instr->value.type) &&
           gep_constant_offset(instr, offset);
}

static bool is_access_through(const Use *use) {
    const Instr *user = use->user;
    return (user->opcode == OP_LOAD || (user->opcode == OP_STORE && use_index(use) == 1)) &&
           !type_is_scalable(instr_access_type(user));
}

MergeWeb sroa_explore_merge(Sroa *sroa, Instr *merge) {
    MergeWeb web = {.moves = merge->opcode == OP_GEP};
    Map seen = {0};
    uint32_t budget = WEB_USE_LIMIT;
    VEC_PUSH(&sroa->local, &web.pointers, merge);
    map_put(&sroa->local, &seen, merge->value.id, merge);
    for (uint32_t i = 0; i < web.pointers.count; i++) {
        FOR_EACH_USE (use, &web.pointers.items[i]->value) {
            Instr *user = use->user;
            int64_t offset = 0;
            bool is_pointer =
                is_merge(user) || is_constant_gep(user, &offset) || pointer_passed_through(user);
            if (!budget-- || !(is_pointer || is_access_through(use))) {
                web.escapes = true;
                return web;
            }
            web.moves |= offset != 0;
            web.is_cyclic |= user == merge;
            if (!is_pointer) {
                uint64_t size = type_store_size(instr_access_type(user));
                // An empty access is defined even at the end of the slot.
                web.moves |= size == 0;
                web.extent = MAX(web.extent, MAX(size, 1));
            } else if (!map_get(&seen, user->value.id)) {
                map_put(&sroa->local, &seen, user->value.id, user);
                VEC_PUSH(&sroa->local, &web.pointers, user);
            }
        }
    }
    return web;
}

static void revisit_arms(Sroa *sroa, const Instr *merge) {
    for (uint32_t i = first_arm(merge); i < merge->operand_count; i++)
        sroa_revisit(sroa, instr_operand(merge, i));
}

// The one address that the merge yields, or NULL. It is made anew from the slot, where it must be
// available at a phi.
static Value *only_address(const Slot *slot, Instr *merge) {
    const Wide *condition = first_arm(merge) ? const_as_int(instr_operand(merge, 0)) : NULL;
    if (condition)
        return instr_operand(merge, wide_is_zero(*condition) ? 2 : 1);
    bool found = false;
    int64_t common = 0;
    for (uint32_t i = first_arm(merge); i < merge->operand_count; i++) {
        int64_t offset = 0;
        Value *base = pointer_strip_offsets(instr_operand(merge, i), &offset);
        if (base == &merge->value && offset == 0)
            continue;
        if (base != &slot->alloca->value || (found && offset != common))
            return NULL;
        found = true;
        common = offset;
    }
    if (!found || (uint64_t)common > slot->size)
        return NULL;
    Builder builder = builder_before(slot->alloca->next);
    return sroa_offset_pointer(&builder, &slot->alloca->value, (uint64_t)common);
}

bool sroa_fold_merges(Sroa *sroa, const Slot *slot) {
    bool changed = false;
    for (uint32_t i = 0; i < slot->merges.count; i++) {
        Instr *merge = slot->merges.items[i];
        Value *address = is_merge(merge) ? only_address(slot, merge) : NULL;
        if (!address || address == &merge->value)
            continue;
        revisit_arms(sroa, merge);
        instr_replace(merge, address);
        changed = true;
    }
    return changed;
}

// ---- Geps

// The pointer is at a fixed place for the whole function, so moving geps onto it ends.
static bool is_settled(const Sroa *sroa, Value *pointer) {
    int64_t offset = 0;
    const Instr *base = value_as_instr(pointer_strip_offsets(pointer, &offset));
    return !base || (base->opcode == OP_ALLOCA && base->block == sroa->function->first);
}

static bool can_precede_terminator(const Block *block) {
    return block->last->opcode != OP_CATCHSWITCH;
}

static bool can_unfold_gep(const Sroa *sroa, const Instr *gep, uint32_t operand) {
    const Instr *merge = value_as_instr(instr_operand(gep, operand));
    if (merge->opcode == OP_SELECT)
        return true;
    const Instr *base = value_as_instr(instr_operand(gep, 0));
    if (operand && base && base->block != sroa->function->first)
        return false;
    for (uint32_t i = 0; i < merge->operand_count; i++) {
        if (!can_precede_terminator(merge->incoming[i]) ||
            (!operand && !is_settled(sroa, instr_operand(merge, i))))
            return false;
    }
    return true;
}

static Value *copy_with_operand(Sroa *sroa, Instr *instr, uint32_t operand, Value *value,
                                Instr *before) {
    Instr *copy = instr_clone(sroa->function, instr);
    instr_set_operand(copy, operand, value);
    instr_insert(copy, before->block, before);
    return &copy->value;
}

static Value *select_like(Instr *select, Instr *before, Value *if_true, Value *if_false) {
    Builder builder = builder_before(before);
    Value *result = build_select(&builder, instr_operand(select, 0), if_true, if_false);
    instr_set_metadata(value_as_instr(result), MD_PROF, instr_metadata(select, MD_PROF));
    return result;
}

static void erase_if_unused(Sroa *sroa, Instr *merge) {
    revisit_arms(sroa, merge);
    if (!merge->value.uses)
        instr_erase(merge);
}

static void unfold_gep(Sroa *sroa, Instr *gep, uint32_t operand) {
    Instr *merge = value_as_instr(instr_operand(gep, operand));
    Value *result = NULL;
    if (merge->opcode == OP_SELECT) {
        Value *if_true = copy_with_operand(sroa, gep, operand, instr_operand(merge, 1), gep);
        Value *if_false = copy_with_operand(sroa, gep, operand, instr_operand(merge, 2), gep);
        result = select_like(merge, gep, if_true, if_false);
    } else {
        Instr *phi = build_phi(merge->block, gep->value.type, merge->operand_count);
        Map by_block = {0};
        for (uint32_t i = 0; i < merge->operand_count; i++) {
            Block *from = merge->incoming[i];
            Value *arm = map_get(&by_block, from->value.id);
            if (!arm) {
                arm = copy_with_operand(sroa, gep, operand, instr_operand(merge, i), from->last);
                map_put(&sroa->local, &by_block, from->value.id, arm);
            }
            phi_add(phi, arm, from);
        }
        result = &phi->value;
    }
    value_name_after(result, &gep->value, ".sroa");
    instr_replace(gep, result);
    pass_count(sroa->context, "sroa.geps unfolded", 1);
}

// ---- Loads

// The alignment with which a load of `type` may be put before `place`, or 0 where it may not.
static uint64_t safe_alignment(Sroa *sroa, Value *pointer, Type *type, const Instr *place) {
    if (is_undefined(pointer))
        return 1; // no load is made
    if (pointer_speculation_is_barred(sroa->function) &&
        !sroa_as_slot(sroa, pointer_object(pointer)))
        return 0;
    if (sroa->frees == FREES_UNKNOWN)
        sroa->frees = pointer_function_may_free(sroa->function) ? FREES_MAYBE : FREES_NOTHING;
    uint64_t size = type_store_size(type);
    uint64_t align =
        pointer_safe_alignment(pointer, size, sroa->function, sroa->frees == FREES_MAYBE);
    const Instr *earlier = place->previous;
    for (int i = 0; !align && earlier && i < SCAN_LIMIT; i++, earlier = earlier->previous) {
        if (instr_is_call(earlier) && instr_may_write(earlier) &&
            !instr_is_lifetime_marker(earlier))
            break;
        if ((earlier->opcode == OP_LOAD || earlier->opcode == OP_STORE) &&
            instr_is_simple(earlier) && instr_address(earlier) == pointer &&
            type_store_size(instr_access_type(earlier)) >= size)
            align = instr_align(earlier);
    }
    return align;
}

static uint64_t safe_alignment_of_arms(Sroa *sroa, Value *pointer, Type *type, const Instr *place,
                                       int depth) {
    uint64_t align = safe_alignment(sroa, pointer, type, place);
    const Instr *select = value_as_op(pointer, OP_SELECT);
    if (align || !select || !depth)
        return align;
    uint64_t first = safe_alignment_of_arms(sroa, instr_operand(select, 1), type, place, depth - 1);
    uint64_t other = safe_alignment_of_arms(sroa, instr_operand(select, 2), type, place, depth - 1);
    return MIN(first, other);
}

// The load keeps no metadata: what that promises holds only for the arm that is chosen. A nested
// select is unfolded at once, since a load through it would be undefined for a poison condition.
static Value *load_arm(Sroa *sroa, Value *pointer, const Instr *load, Instr *place,
                       uint64_t align) {
    if (is_undefined(pointer))
        return const_poison(load->value.type);
    Instr *select = value_as_op(pointer, OP_SELECT);
    if (select && !safe_alignment(sroa, pointer, load->value.type, place)) {
        Value *if_true = load_arm(sroa, instr_operand(select, 1), load, place, align);
        Value *if_false = load_arm(sroa, instr_operand(select, 2), load, place, align);
        return select_like(select, place, if_true, if_false);
    }
    Builder builder = {place->block, place, instr_metadata(load, MD_DBG)};
    sroa_revisit(sroa, pointer);
    Value *value = &build_load(&builder, load->value.type, pointer, align)->value;
    value_name_after(value, &load->value, ".sroa.speculated");
    return value;
}

static bool speculate_select_load(Sroa *sroa, Instr *select, Instr *load) {
    enum { NESTING = 3 };
    Value *arms[] = {instr_operand(select, 1), instr_operand(select, 2)};
    uint64_t aligns[2];
    for (int i = 0; i < 2; i++) {
        aligns[i] = safe_alignment_of_arms(sroa, arms[i], load->value.type, load, NESTING);
        if (!aligns[i])
            return false;
    }
    for (int i = 0; i < 2; i++)
        arms[i] = load_arm(sroa, arms[i], load, load, MIN(aligns[i], instr_align(load)));
    Value *result = select_like(select, load, arms[0], arms[1]);
    value_set_name(result, load->value.name);
    instr_replace(load, result);
    pass_count(sroa->context, "sroa.loads speculated", 1);
    return true;
}

// Nothing writes between the top of the block and the load. *is_certain says that the load runs
// whenever the block is entered.
static bool reads_entry_state(const Instr *load, bool *is_certain) {
    *is_certain = true;
    const Instr *earlier = load->previous;
    for (int i = 0; earlier && earlier->opcode != OP_PHI; i++, earlier = earlier->previous) {
        if (i == SCAN_LIMIT || instr_may_write(earlier))
            return false;
        *is_certain &= instr_is_sure_to_continue(earlier);
    }
    return true;
}

static uint64_t alignment_in_predecessor(Sroa *sroa, const Instr *phi, uint32_t index,
                                         const Instr *load, bool is_certain) {
    const Instr *branch = phi->incoming[index]->last;
    if (branch->opcode != OP_BR && branch->opcode != OP_SWITCH && branch->opcode != OP_INDIRECTBR)
        return 0;
    if (is_certain && instr_successor_count(branch) == 1)
        return instr_align(load);
    uint64_t align = safe_alignment(sroa, instr_operand(phi, index), load->value.type, branch);
    return MIN(align, instr_align(load));
}

static bool speculate_phi_load(Sroa *sroa, Instr *phi, Instr *load) {
    bool is_certain = false;
    if (load->block != phi->block || map_get(&sroa->refused, phi->value.id) ||
        !reads_entry_state(load, &is_certain))
        return false;
    uint64_t *aligns = ARENA_ARRAY(&sroa->local, uint64_t, phi->operand_count);
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        aligns[i] = alignment_in_predecessor(sroa, phi, i, load, is_certain);
        if (aligns[i])
            continue;
        if (phi->operand_count > LARGE_PHI)
            map_put(sroa->context->scratch, &sroa->refused, phi->value.id, phi);
        return false;
    }
    Instr *result = build_phi(phi->block, load->value.type, phi->operand_count);
    Map by_block = {0};
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        Block *from = phi->incoming[i];
        Value *arm = map_get(&by_block, from->value.id);
        if (!arm) {
            Value *pointer = instr_operand(phi, i);
            Builder builder = {from, from->last, instr_metadata(load, MD_DBG)};
            arm = is_undefined(pointer)
                      ? const_poison(load->value.type)
                      : &build_load(&builder, load->value.type, pointer, aligns[i])->value;
            map_put(&sroa->local, &by_block, from->value.id, arm);
        }
        phi_add(result, arm, from);
    }
    value_set_name(&result->value, load->value.name);
    instr_replace(load, &result->value);
    pass_count(sroa->context, "sroa.loads speculated", 1);
    return true;
}

static bool unfold_user(Sroa *sroa, Instr *merge, Instr *user) {
    int64_t offset = 0;
    if (is_constant_gep(user, &offset) || user->opcode == OP_ADDRSPACECAST) {
        if (!can_unfold_gep(sroa, user, 0))
            return false;
        unfold_gep(sroa, user, 0);
        return true;
    }
    if (user->opcode == OP_LOAD && instr_is_simple(user) &&
        (merge->opcode == OP_PHI ? speculate_phi_load(sroa, merge, user)
                                 : speculate_select_load(sroa, merge, user)))
        return true;
    bool is_access = user->opcode == OP_LOAD || user->opcode == OP_STORE;
    if (is_access && merge->opcode == OP_SELECT && sroa->may_branch &&
        !(user->flags & FLAG_VOLATILE))
        VEC_PUSH(sroa->context->scratch, &sroa->branches, user);
    return false;
}

static bool unfold_users(Sroa *sroa, Instr *merge) {
    // An access would travel round a cycle for ever.
    if (sroa_explore_merge(sroa, merge).is_cyclic)
        return false;
    InstrList users = {0};
    FOR_EACH_USE (use, &merge->value) {
        VEC_PUSH(&sroa->local, &users, use->user);
    }
    bool changed = false;
    while (users.count && sroa->fuel) {
        Instr *user = VEC_POP(&users);
        uint32_t waiting = sroa->branches.count;
        bool unfolded = user->block && unfold_user(sroa, merge, user);
        sroa->fuel -= unfolded || sroa->branches.count > waiting;
        changed |= unfolded;
    }
    if (changed)
        erase_if_unused(sroa, merge);
    return changed;
}

bool sroa_unfold_merges(Sroa *sroa, const Slot *slot) {
    bool changed = false;
    for (uint32_t i = 0; i < slot->merges.count; i++) {
        Instr *root = slot->merges.items[i];
        if (!root->block)
            continue;
        uint32_t index = root->opcode == OP_GEP ? sroa_merged_index(root) : 0;
        if (index && can_unfold_gep(sroa, root, index)) {
            Instr *merge = value_as_instr(instr_operand(root, index));
            unfold_gep(sroa, root, index);
            if (!merge->value.uses)
                instr_erase(merge);
            changed = true;
        }
        if (root->opcode == OP_GEP)
            continue;
        // The outermost merges first, so that a load sinks through all of them in one sweep.
        MergeWeb web = sroa_explore_merge(sroa, root);
        while (!web.escapes && web.pointers.count) {
            Instr *merge = VEC_POP(&web.pointers);
            changed |= merge->block && is_merge(merge) && unfold_users(sroa, merge);
        }
    }
    return changed;
}

// ---- Branches

// An undef condition is harmless in a select of two equal addresses, but not in a branch.
static bool arms_differ(const Sroa *sroa, const Instr *select) {
    Value *first = pointer_object(instr_operand(select, 1));
    Value *second = pointer_object(instr_operand(select, 2));
    if (!sroa_as_slot(sroa, first)) {
        Value *swapped = first;
        first = second;
        second = swapped;
    }
    return sroa_as_slot(sroa, first) && first != second &&
           (second->kind != VALUE_INSTR || value_as_op(second, OP_ALLOCA));
}

static void make_branch(Sroa *sroa, Instr *access, Instr *select) {
    Block *head = access->block;
    Block *tail = edit_split_block(access, ".cont");
    // As in LLVM, it has a name even where the head has none: that tells a checker it is new.
    if (!tail->value.name)
        value_set_name(&tail->value, ".cont");
    Instr *phi = access->opcode == OP_LOAD ? build_phi(tail, access->value.type, 2) : NULL;
    Block *arms[2];
    for (uint32_t i = 0; i < 2; i++) {
        arms[i] = block_new(sroa->function, NULL, tail);
        value_name_after(&arms[i]->value, &head->value, i ? ".else" : ".then");
        Builder builder = {arms[i], NULL, instr_metadata(access, MD_DBG)};
        Value *copy = copy_with_operand(sroa, access, access->opcode == OP_STORE,
                                        instr_operand(select, i + 1), build_br(&builder, tail));
        if (phi)
            phi_add(phi, copy, arms[i]);
    }
    Builder builder = {head, head->last, instr_metadata(access, MD_DBG)};
    Value *condition = instr_operand(select, 0);
    if (!arms_differ(sroa, select) && !value_is_never_undef_or_poison(condition))
        condition = build_unary(&builder, OP_FREEZE, condition);
    Instr *branch = build_cond_br(&builder, condition, arms[0], arms[1]);
    instr_set_metadata(branch, MD_PROF, instr_metadata(select, MD_PROF));
    instr_erase(head->last);
    if (phi)
        instr_replace(access, &phi->value);
    else
        instr_erase(access);
    erase_if_unused(sroa, select);
    pass_count(sroa->context, "sroa.selects made branches", 1);
}

// Splitting a block from its end moves each instruction once.
void sroa_make_branches(Sroa *sroa) {
    InstrList *accesses = &sroa->branches;
    uint32_t count = 0;
    for (uint32_t i = 0; i < accesses->count; i++) {
        if (accesses->items[i]->block)
            accesses->items[count++] = accesses->items[i];
    }
    access_sort(accesses->items, count);
    while (count) {
        Instr *access = accesses->items[--count];
        Instr *select = access->block ? value_as_op(instr_address(access), OP_SELECT) : NULL;
        if (select)
            make_branch(sroa, access, select);
    }
    accesses->count = 0;
}
