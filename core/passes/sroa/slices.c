// Follows a slot's address through geps and casts, and records the bytes that each use touches.
// A use that is not understood makes the slot escape. An access that begins outside the slot has
// undefined behaviour and is dead.
#include "core/passes/sroa/sroa.h"

#include "core/analysis/pointer.h"
#include "core/ir/effects.h"

#include <stdlib.h>

typedef struct {
    Value *pointer;
    int64_t offset;
} Address;

typedef struct {
    Sroa *sroa;
    Arena *arena;
    Slot *slot;
    VEC(Address) work;
    Map seen; // by id: a copy's first slice, counted from 1; a merge's web
} Walk;

Instr *sroa_as_slot(const Sroa *sroa, Value *value) {
    Instr *alloca = value_as_op(value, OP_ALLOCA);
    uint64_t size = 0;
    if (!alloca || alloca->block != sroa->function->first || alloca->flags ||
        !alloca_size(alloca, &size))
        return NULL;
    return size <= INT64_MAX ? alloca : NULL;
}

static void add_dead(Walk *walk, Use *use) {
    VEC_PUSH(walk->arena, &walk->slot->dead, use);
}

static void add_slice(Walk *walk, Slice slice, int64_t offset, uint64_t size) {
    Slot *slot = walk->slot;
    bool starts_inside = offset >= 0 && (uint64_t)offset < slot->size;
    slice.begin = (uint64_t)offset;
    slice.clamped = starts_inside && size > slot->size - slice.begin;
    if (slice.pinned && (!starts_inside || !size)) {
        slot->escapes = true;
    } else if (!starts_inside || !size || (slice.clamped && !slice.splittable && !slice.pinned)) {
        add_dead(walk, slice.use);
    } else {
        slice.end = slice.clamped ? slot->size : slice.begin + size;
        slice.sequence = slot->slices.count;
        slice.splittable &= !slice.pinned;
        VEC_PUSH(walk->arena, &slot->slices, slice);
    }
}

static void visit_access(Walk *walk, Use *use, int64_t offset) {
    const Instr *access = use->user;
    Type *type = instr_access_type(access);
    bool is_store = access->opcode == OP_STORE;
    if ((is_store && use_index(use) == 0) || type_is_scalable(type)) {
        walk->slot->escapes = true;
        return;
    }
    Slice slice = {.use = use,
                   .kind = is_store ? SLICE_STORE : SLICE_LOAD,
                   .splittable = type_is_int(type) && type->bits % 8 == 0,
                   .pinned = access->flags & FLAG_VOLATILE};
    slice.splittable &= instr_is_simple(access);
    add_slice(walk, slice, offset, type_store_size(type));
}

// A copy within one slot ties two of its ranges together.
static void pin_inner_copy(Walk *walk, const Instr *call) {
    Slot *slot = walk->slot;
    uintptr_t number = (uintptr_t)map_get(&walk->seen, call->value.id);
    if (!number) {
        map_put(walk->arena, &walk->seen, call->value.id, (void *)(uintptr_t)slot->slices.count);
        return;
    }
    Slice *first = &slot->slices.items[number - 1];
    Slice *second = &VEC_LAST(&slot->slices);
    if (!first->pinned && first->begin == second->begin)
        add_dead(walk, first->use);
    first->pinned = second->pinned = true;
    first->splittable = second->splittable = false;
}

static void visit_memory_intrinsic(Walk *walk, Use *use, int64_t offset, bool is_fill) {
    const Instr *call = use->user;
    const Wide *length = const_as_int(call_argument(call, 2));
    Slice slice = {.use = use, .splittable = true};
    slice.kind = is_fill ? SLICE_FILL : use_index(use) == 1 ? SLICE_COPY_IN : SLICE_COPY_OUT;
    slice.pinned = !length || !const_is_zero(call_argument(call, 3));
    uint32_t count = walk->slot->slices.count;
    add_slice(walk, slice, offset, length ? wide_saturate(*length) : UINT64_MAX);
    if (!is_fill && walk->slot->slices.count > count)
        pin_inner_copy(walk, call);
}

static bool is_only_read(const Use *use) {
    const Instr *call = use->user;
    uint32_t index = use_index(use) - 1;
    if (index >= call->call->argument_count)
        return false;
    if (call_argument_attr(call, index, ATTR_BYVAL))
        return true;
    return call_argument_captures(call, index) == CAPTURE_NONE &&
           (call_argument_attr(call, index, ATTR_READONLY) ||
            call_argument_attr(call, index, ATTR_READNONE) ||
            !(call_memory_effects(call) & MEMORY_WRITES));
}

static void visit_call(Walk *walk, Use *use, int64_t offset) {
    Intrinsic intrinsic = instr_intrinsic(use->user);
    bool is_fill = intrinsic == INTRINSIC_MEMSET || intrinsic == INTRINSIC_MEMSET_INLINE;
    bool is_copy = intrinsic == INTRINSIC_MEMCPY || intrinsic == INTRINSIC_MEMCPY_INLINE ||
                   intrinsic == INTRINSIC_MEMMOVE;
    bool is_ordinary = use->user->opcode == OP_CALL && !use->user->call->bundle_count;
    if (is_ordinary && (is_fill || is_copy))
        visit_memory_intrinsic(walk, use, offset, is_fill);
    else if (is_ordinary && instr_is_lifetime_marker(use->user) && offset == 0)
        VEC_PUSH(walk->arena, &walk->slot->markers, use->user);
    else if (intrinsic == INTRINSIC_ASSUME)
        add_dead(walk, use);
    else if (is_only_read(use))
        walk->slot->is_lent = true;
    else
        walk->slot->escapes = true;
}

static void visit_merge(Walk *walk, Use *use, int64_t offset) {
    Slot *slot = walk->slot;
    Instr *merge = use->user;
    MergeWeb *web = map_get(&walk->seen, merge->value.id);
    if (!web) {
        web = ARENA_NEW(walk->arena, MergeWeb);
        *web = sroa_explore_merge(walk->sroa, merge);
        map_put(walk->arena, &walk->seen, merge->value.id, web);
        VEC_PUSH(walk->arena, &slot->merges, merge);
    }
    Slice slice = {.use = use, .kind = SLICE_INDIRECT, .pinned = true};
    if (web->escapes)
        slot->escapes = true;
    else if (!web->extent || (!web->moves && (uint64_t)offset >= slot->size))
        add_dead(walk, use);
    else if (web->moves)
        add_slice(walk, slice, 0, slot->size);
    else
        add_slice(walk, slice, offset, web->extent);
}

static void follow(Walk *walk, Instr *address, uint64_t offset) {
    uint32_t bits = MIN(type_index_bits(address->value.type), 64);
    // An address space with short indices may not reach all of the slot.
    if (walk->slot->size > low_mask(bits - 1))
        walk->slot->escapes = true;
    VEC_PUSH(walk->arena, &walk->slot->addresses, address);
    VEC_PUSH(walk->arena, &walk->work, (Address){&address->value, sign_extend(offset, bits)});
}

static void visit_use(Walk *walk, Use *use, int64_t offset) {
    Instr *user = use->user;
    bool is_gep = user->opcode == OP_GEP && type_is_ptr(user->value.type);
    int64_t step = 0;
    if (user->opcode == OP_LOAD || user->opcode == OP_STORE)
        visit_access(walk, use, offset);
    else if ((is_gep && gep_constant_offset(user, &step)) || pointer_passed_through(user))
        follow(walk, user, (uint64_t)offset + (uint64_t)step);
    else if (user->opcode == OP_SELECT || user->opcode == OP_PHI ||
             (is_gep && sroa_merged_index(user)))
        visit_merge(walk, use, offset);
    else if (instr_is_call(user))
        visit_call(walk, use, offset);
    else if (!user->value.uses && instr_is_speculatable(user))
        add_dead(walk, use);
    else
        walk->slot->escapes = true;
}

// Leaves of an aggregate that were inserted one by one choose their undef bits apart.
static bool value_is_entangled(const Value *value) {
    enum { CHAIN_LIMIT = 256 };
    for (int i = 0; i < CHAIN_LIMIT && value_as_op(value, OP_INSERTVALUE); i++) {
        const Instr *insert = value_as_instr(value);
        const Value *member = instr_operand(insert, 1);
        if (type_is_aggregate(member->type) && value_is_local(member))
            return true;
        value = instr_operand(insert, 0);
    }
    return value_is_local(value) && !value_is_never_undef_or_poison(value);
}

bool sroa_is_entangled(const Slice *slice) {
    const Instr *user = slice->use->user;
    if (slice->kind == SLICE_STORE)
        return value_is_entangled(instr_operand(user, 0));
    if (slice->kind == SLICE_FILL)
        return value_is_entangled(call_argument(user, 1));
    return slice->kind >= SLICE_STORE;
}

static int compare_slices(const void *left, const void *right) {
    const Slice *a = left;
    const Slice *b = right;
    if (a->begin != b->begin)
        return a->begin < b->begin ? -1 : 1;
    return a->sequence > b->sequence ? -1 : 1;
}

static void index_slices(Arena *arena, Slot *slot) {
    if (!slot->slices.count)
        return;
    qsort(slot->slices.items, slot->slices.count, sizeof(Slice), compare_slices);
    uint64_t reach[SPAN_COUNT] = {0};
    for (int span = 0; span < SPAN_COUNT; span++)
        slot->reach[span] = ARENA_ARRAY(arena, uint64_t, slot->slices.count);
    for (uint32_t i = 0; i < slot->slices.count; i++) {
        const Slice *slice = &slot->slices.items[i];
        if (!slice->splittable)
            reach[SPAN_UNSPLITTABLE] = MAX(reach[SPAN_UNSPLITTABLE], slice->end);
        if (slice_reads(slice))
            reach[SPAN_READ] = MAX(reach[SPAN_READ], slice->end);
        if (slice->end > reach[SPAN_ENTANGLED] && sroa_is_entangled(slice))
            reach[SPAN_ENTANGLED] = slice->end;
        for (int span = 0; span < SPAN_COUNT; span++)
            slot->reach[span][i] = reach[span];
    }
}

Slot *sroa_slice(Sroa *sroa, Instr *alloca, uint32_t *budget) {
    Slot *slot = ARENA_NEW(&sroa->local, Slot);
    slot->alloca = alloca;
    alloca_size(alloca, &slot->size);
    Walk walk = {.sroa = sroa, .arena = &sroa->local, .slot = slot};
    VEC_PUSH(walk.arena, &walk.work, (Address){&alloca->value, 0});
    while (walk.work.count) {
        Address address = VEC_POP(&walk.work);
        FOR_EACH_USE (use, address.pointer) {
            if (*budget == 0)
                slot->escapes = true;
            else
                visit_use(&walk, use, address.offset);
            if (slot->escapes)
                return slot;
            --*budget;
        }
    }
    index_slices(walk.arena, slot);
    sroa_find_declarations(sroa, slot);
    return slot;
}

bool sroa_is_spanned(const Slot *slot, SpanClass span, uint64_t offset) {
    uint32_t low = 0;
    uint32_t high = slot->slices.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (slot->slices.items[middle].begin < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low && slot->reach[span][low - 1] > offset;
}

bool sroa_remove_dead_uses(Sroa *sroa, const Slot *slot) {
    for (uint32_t i = 0; i < slot->dead.count; i++) {
        Use *use = slot->dead.items[i];
        Instr *user = use->user;
        if (!user->block)
            continue;
        if (user->opcode == OP_SELECT || user->opcode == OP_PHI) {
            use_set(use, const_poison(use->value->type));
            continue;
        }
        for (uint32_t k = 0; k < user->operand_count; k++)
            sroa_revisit(sroa, instr_operand(user, k));
        Type *type = user->value.type;
        if (user->opcode == OP_LOAD && type_store_size(type) == 0)
            instr_replace(user, const_zero(type));
        else
            instr_erase(user);
    }
    pass_count(sroa->context, "sroa.dead uses removed", slot->dead.count);
    return slot->dead.count;
}
