// Splits loads and stores of structs and arrays into accesses of their scalar leaves.
//
// A store also writes undef to its padding (Language Reference: "store"), or older poison would
// show through. An access is split only where that separates no entangled bytes; one that stays
// whole is held as an aggregate value or, failing that, freed by freezing what is stored.
#include "core/passes/sroa/sroa.h"

#include <string.h>

enum { LEAF_LIMIT = 256 };

typedef struct {
    Type *type;
    uint64_t offset;
    MemberPath path;
} Leaf;

typedef VEC(Leaf) LeafList;

bool sroa_find_member(Type *aggregate, uint64_t offset, const Type *type, MemberPath *path) {
    path->count = 0;
    while (offset || aggregate != type) {
        if (!type_is_aggregate(aggregate) || path->count == MEMBER_DEPTH_LIMIT ||
            offset >= type_store_size(aggregate))
            return false;
        uint64_t index = 0;
        if (aggregate->kind == TYPE_ARRAY) {
            index = offset / type_alloc_size(aggregate->element);
        } else {
            for (uint64_t end = aggregate->count; end - index > 1;) {
                uint64_t middle = (index + end) / 2;
                *(type_member_offset(aggregate, middle) <= offset ? &index : &end) = middle;
            }
        }
        if (index > UINT32_MAX)
            return false;
        path->indices[path->count++] = (uint32_t)index;
        offset -= type_member_offset(aggregate, index);
        aggregate = type_member(aggregate, index);
    }
    return true;
}

static bool collect_leaves(Arena *arena, Leaf leaf, LeafList *leaves) {
    if (type_store_size(leaf.type) == 0)
        return true;
    if (!type_is_aggregate(leaf.type)) {
        VEC_PUSH(arena, leaves, leaf);
        return leaves->count <= LEAF_LIMIT;
    }
    if (leaf.path.count == MEMBER_DEPTH_LIMIT)
        return false;
    for (uint32_t i = 0; i < leaf.type->count; i++) {
        Leaf member = leaf;
        member.type = type_member(leaf.type, i);
        member.offset += type_member_offset(leaf.type, i);
        member.path.indices[member.path.count++] = i;
        if (!collect_leaves(arena, member, leaves))
            return false;
    }
    return true;
}

static bool is_aggregate_access(const Slice *slice) {
    Type *type = slice_type(slice);
    return type && type_is_aggregate(type) && !slice->pinned;
}

static bool leaves_of(Sroa *sroa, const Slice *slice, LeafList *leaves) {
    return is_aggregate_access(slice) &&
           collect_leaves(&sroa->local, (Leaf){.type = slice_type(slice)}, leaves);
}

static bool separates(const Slot *slot, const Slice *slice, const LeafList *leaves,
                      SpanClass span) {
    for (uint32_t i = 1; i < leaves->count; i++) {
        if (sroa_is_spanned(slot, span, slice->begin + leaves->items[i].offset))
            return true;
    }
    return false;
}

static bool starts_with(const uint32_t *indices, uint32_t count, const IndexPath *prefix) {
    return prefix->count <= count &&
           memcmp(indices, prefix->indices, prefix->count * sizeof(uint32_t)) == 0;
}

// Takes the leaf from the insertvalue or the constant that gave it, where there is one.
static Value *leaf_value(Builder *builder, Value *aggregate, const Leaf *leaf) {
    const uint32_t *indices = leaf->path.indices;
    uint32_t count = leaf->path.count;
    for (int step = 0; count && step < 4 * LEAF_LIMIT; step++) {
        const Instr *insert = value_as_op(aggregate, OP_INSERTVALUE);
        Value *element = value_as_constant(aggregate) ? const_element(aggregate, *indices) : NULL;
        if (!insert && !element)
            break;
        uint32_t taken = element                                     ? 1
                         : starts_with(indices, count, insert->path) ? insert->path->count
                                                                     : 0;
        aggregate = element ? element : instr_operand(insert, taken != 0);
        indices += taken;
        count -= taken;
    }
    return count ? build_extract_value(builder, aggregate, indices, count) : aggregate;
}

static void store_padding(Builder *builder, const Use *address, uint64_t begin, uint64_t end) {
    enum { CHUNK = 1024 };
    for (; begin < end; begin += CHUNK) {
        Type *type = sroa_bytes_type(builder_module(builder), MIN(end - begin, CHUNK));
        sroa_store_part(builder, address, begin, const_undef(type));
    }
}

static void split_store(Sroa *sroa, const Slice *slice, const LeafList *leaves) {
    Instr *store = slice->use->user;
    Value *value = instr_operand(store, 0);
    Builder builder = builder_before(store);
    uint64_t written = 0;
    for (uint32_t i = 0; i < leaves->count; i++) {
        const Leaf *leaf = &leaves->items[i];
        store_padding(&builder, slice->use, written, leaf->offset);
        sroa_store_part(&builder, slice->use, leaf->offset, leaf_value(&builder, value, leaf));
        written = leaf->offset + type_store_size(leaf->type);
    }
    store_padding(&builder, slice->use, written, slice->end - slice->begin);
    instr_erase(store);
    while (value_as_op(value, OP_INSERTVALUE) && !value->uses && !value->debug_uses) {
        Instr *insert = value_as_instr(value);
        value = instr_operand(insert, 0);
        instr_erase(insert);
    }
    pass_count(sroa->context, "sroa.aggregate accesses split", 1);
}

static void split_load(Sroa *sroa, const Slice *slice, const LeafList *leaves) {
    Instr *load = slice->use->user;
    Builder builder = builder_before(load);
    Value **parts = ARENA_ARRAY(&sroa->local, Value *, leaves->count);
    for (uint32_t i = 0; i < leaves->count; i++) {
        const Leaf *leaf = &leaves->items[i];
        parts[i] = &sroa_load_part(&builder, slice->use, leaf->offset, leaf->type)->value;
    }
    FOR_EACH_USE (use, &load->value) {
        for (uint32_t i = 0; use->user->opcode == OP_EXTRACTVALUE && i < leaves->count; i++) {
            const MemberPath *path = &leaves->items[i].path;
            if (path->count == use->user->path->count &&
                starts_with(path->indices, path->count, use->user->path)) {
                instr_replace(use->user, parts[i]);
                break;
            }
        }
    }
    Value *whole = const_poison(load->value.type);
    for (uint32_t i = 0; load->value.uses && i < leaves->count; i++) {
        const MemberPath *path = &leaves->items[i].path;
        whole = build_insert_value(&builder, whole, parts[i], path->indices, path->count);
    }
    instr_replace(load, whole);
    pass_count(sroa->context, "sroa.aggregate accesses split", 1);
}

static bool split_accesses(Sroa *sroa, const Slot *slot, SliceKind kind) {
    bool changed = false;
    LeafList leaves = {0};
    for (uint32_t i = 0; i < slot->slices.count; i++) {
        const Slice *slice = &slot->slices.items[i];
        leaves.count = 0;
        if (slice->kind != kind || !leaves_of(sroa, slice, &leaves))
            continue;
        if (kind == SLICE_LOAD && !separates(slot, slice, &leaves, SPAN_ENTANGLED))
            split_load(sroa, slice, &leaves);
        else if (kind == SLICE_STORE &&
                 !(sroa_is_entangled(slice) && separates(slot, slice, &leaves, SPAN_READ)))
            split_store(sroa, slice, &leaves);
        else
            continue;
        changed = true;
    }
    return changed;
}

// The loads wait for new slices, which show what each leaf of a store entangles.
bool sroa_split_aggregates(Sroa *sroa, const Slot *slot) {
    return split_accesses(sroa, slot, SLICE_STORE) || split_accesses(sroa, slot, SLICE_LOAD);
}

static bool is_number(const Type *type) {
    return type_is_int(type_scalar(type)) || type_is_float(type_scalar(type));
}

// Bytes that are copied in can be frozen as a vector, where nothing wants their provenance.
static bool can_disentangle(Sroa *sroa, const Partition *partition) {
    bool has_aggregate = false;
    bool has_copy_in = false;
    bool needs_bytes = false;
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Piece *piece = &partition->pieces.items[i];
        const Slice *slice = piece->slice;
        if (slice->pinned || !slice->use->user->block)
            return false;
        if (slice->kind == SLICE_COPY_IN &&
            (slice->clamped || piece->size < slice->end - slice->begin || piece->size > LEAF_LIMIT))
            return false;
        LeafList leaves = {0};
        bool is_split = leaves_of(sroa, slice, &leaves);
        has_aggregate |= is_split;
        has_copy_in |= slice->kind == SLICE_COPY_IN;
        if (!is_split && slice_reads(slice))
            needs_bytes |= !piece->type || !is_number(piece->type);
        for (uint32_t k = 0; is_split && slice_reads(slice) && k < leaves.count; k++)
            needs_bytes |= !is_number(leaves.items[k].type);
    }
    return has_aggregate && !(has_copy_in && needs_bytes);
}

static void freeze_write(Sroa *sroa, const Slice *slice) {
    Instr *write = slice->use->user;
    Builder builder = builder_before(write);
    if (slice->kind != SLICE_COPY_IN) {
        Use *written = &write->operands[slice->kind == SLICE_FILL ? 2 : 0];
        use_set(written, build_unary(&builder, OP_FREEZE, written->value));
        return;
    }
    Type *type = type_vector(type_int(sroa->module, 8), slice->end - slice->begin, false);
    Instr *bytes = sroa_load_part(&builder, &write->operands[2], 0, type);
    Value *frozen = build_unary(&builder, OP_FREEZE, &bytes->value);
    // As an integer it can be cut anywhere.
    type = sroa_bytes_type(sroa->module, type->count);
    sroa_store_part(&builder, slice->use, 0, sroa_convert(&builder, frozen, type));
    sroa_revisit(sroa, call_argument(write, 1));
    instr_erase(write);
}

bool sroa_disentangle(Sroa *sroa, const Partition *partition) {
    if (!can_disentangle(sroa, partition))
        return false;
    bool changed = false;
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Slice *slice = partition->pieces.items[i].slice;
        if (!sroa_is_entangled(slice))
            continue;
        freeze_write(sroa, slice);
        pass_count(sroa->context, "sroa.values frozen", 1);
        changed = true;
    }
    return changed;
}
