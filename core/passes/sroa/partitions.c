// Cuts a slot into partitions. Every end of a slice is a cut, unless it falls inside a slice that
// cannot be split, or between bytes that are written entangled and read together. A splittable
// slice leaves a piece in each partition that it crosses.
#include "core/passes/sroa/sroa.h"

#include "core/analysis/pointer.h"

#include <stdlib.h>

// Each of n copies of a slot with n fields becomes n accesses. This keeps the output linear.
enum { PIECES_PER_SLICE = 64, PIECES_FREE = 4096 };

static int compare_offsets(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left;
    uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool can_cut(const Slot *slot, uint64_t offset) {
    return !sroa_is_spanned(slot, SPAN_UNSPLITTABLE, offset) &&
           !(sroa_is_spanned(slot, SPAN_READ, offset) &&
             sroa_is_spanned(slot, SPAN_ENTANGLED, offset));
}

static PartitionList cut(Arena *arena, const Slot *slot) {
    uint32_t count = 2 * slot->slices.count;
    uint64_t *ends = ARENA_ARRAY(arena, uint64_t, count);
    for (uint32_t i = 0; i < slot->slices.count; i++) {
        ends[i] = slot->slices.items[i].begin;
        ends[slot->slices.count + i] = slot->slices.items[i].end;
    }
    qsort(ends, count, sizeof(uint64_t), compare_offsets);
    PartitionList partitions = {0};
    uint64_t begin = ends[0];
    uint64_t covered = 0;
    uint32_t next = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (ends[i] == ends[i - 1] || !can_cut(slot, ends[i]))
            continue;
        for (; next < slot->slices.count && slot->slices.items[next].begin < ends[i]; next++)
            covered = MAX(covered, slot->slices.items[next].end);
        if (covered > begin)
            VEC_PUSH(arena, &partitions, (Partition){.begin = begin, .end = ends[i]});
        begin = ends[i];
    }
    return partitions;
}

uint32_t sroa_partition_at(const PartitionList *partitions, uint64_t offset) {
    uint32_t low = 0;
    uint32_t high = partitions->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (partitions->items[middle].end <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

PartitionList sroa_partition(Sroa *sroa, const Slot *slot) {
    if (!slot->slices.count)
        return (PartitionList){0};
    PartitionList partitions = cut(&sroa->local, slot);
    uint64_t budget = PIECES_FREE + (uint64_t)PIECES_PER_SLICE * slot->slices.count;
    for (uint32_t i = 0; i < slot->slices.count; i++) {
        const Slice *slice = &slot->slices.items[i];
        for (uint32_t k = sroa_partition_at(&partitions, slice->begin);
             k < partitions.count && partitions.items[k].begin < slice->end; k++) {
            if (!budget--)
                return (PartitionList){0};
            Partition *partition = &partitions.items[k];
            uint64_t begin = MAX(slice->begin, partition->begin);
            Piece piece = {slice, begin - partition->begin, MIN(slice->end, partition->end) - begin,
                           slice_type(slice)};
            if (piece.type && slice->splittable)
                piece.type = sroa_bytes_type(sroa->module, piece.size);
            VEC_PUSH(&sroa->local, &partition->pieces, piece);
        }
    }
    for (uint32_t i = 0; i < partitions.count; i++)
        sroa_choose_holding(sroa, &partitions.items[i]);
    return partitions;
}

// ---- Pre-splitting. An integer that only moves bytes from one slot to another need not be put
// together and taken apart again. Its parts also tell the other slot where to cut.

static bool is_slot_access(const Sroa *sroa, const Instr *access) {
    return instr_is_simple(access) && sroa_as_slot(sroa, pointer_object(instr_address(access)));
}

// The load whose value the slice moves, or NULL. A store's cuts say nothing of the load's other
// users, so there must be none.
static Instr *carrying_load(const Sroa *sroa, const Slice *slice) {
    Instr *access = slice->use->user;
    Instr *load =
        slice->kind == SLICE_LOAD ? access : value_as_op(instr_operand(access, 0), OP_LOAD);
    if (!load || !is_slot_access(sroa, load) || !load->value.uses ||
        (load != access && !value_has_one_use(&load->value)))
        return NULL;
    FOR_EACH_USE (use, &load->value) {
        if (use->user->opcode != OP_STORE || !is_slot_access(sroa, use->user))
            return NULL;
    }
    return load;
}

static void split_carrier(Sroa *sroa, const Slice *slice, const Partition *first, Instr *load) {
    Builder builder = builder_before(load);
    for (uint64_t at = slice->begin; at < slice->end; at = first++->end) {
        Type *type = sroa_bytes_type(sroa->module, MIN(slice->end, first->end) - at);
        Instr *part = sroa_load_part(&builder, &load->operands[0], at - slice->begin, type);
        FOR_EACH_USE (use, &load->value) {
            Builder at_store = builder_before(use->user);
            sroa_store_part(&at_store, &use->user->operands[1], at - slice->begin, &part->value);
        }
    }
    FOR_EACH_USE (use, &load->value) {
        sroa_revisit(sroa, instr_address(use->user));
        instr_erase(use->user);
    }
    sroa_revisit(sroa, instr_address(load));
    instr_erase(load);
    pass_count(sroa->context, "sroa.loads pre-split", 1);
}

bool sroa_presplit(Sroa *sroa, const Slot *slot, const PartitionList *partitions) {
    bool changed = false;
    for (uint32_t i = 0; i < slot->slices.count; i++) {
        const Slice *slice = &slot->slices.items[i];
        if (!slice->splittable || slice->clamped || !slice->use->user->block || !slice_type(slice))
            continue;
        const Partition *first = &partitions->items[sroa_partition_at(partitions, slice->begin)];
        Instr *load = first->end < slice->end ? carrying_load(sroa, slice) : NULL;
        if (load)
            split_carrier(sroa, slice, first, load);
        changed |= load != NULL;
    }
    return changed;
}
