// Rewrites each access of a slot, piece by piece, to the values that hold its partitions.
//
// The partitions that stay in memory share one slot, the remainder, so the pass never adds to the
// number of slots. It begins at a multiple of the old alignment, which keeps every access as
// aligned as it was.
#include "core/passes/sroa/sroa.h"

#include "core/ir/effects.h"

typedef struct {
    Sroa *sroa;
    const Slot *slot;
    const PartitionList *partitions;
    Instr *remainder; // the old slot itself where it cannot shrink; NULL if there is none
    uint64_t remainder_begin;
    Map phi_addresses; // by the id of the old address
} Rewriter;

// A stretch of a slice: a piece in one value, or all the adjoining pieces in memory.
typedef struct {
    const Partition *partition;
    uint64_t begin; // in the slot
    uint64_t size;
    uint64_t skipped; // the bytes of the slice before it
} Run;

uint64_t sroa_promised_align(const Use *address) {
    if (!instr_is_call(address->user))
        return instr_align(address->user);
    const Attr *align = call_argument_attr(address->user, use_index(address) - 1, ATTR_ALIGN);
    return align ? align->number : 1;
}

// What is promised of an access holds for each part of it, except where it speaks of the type or
// the value.
static Instr *inherit_metadata(Instr *part, const Instr *whole) {
    static const uint32_t kinds[] = {MD_ALIAS_SCOPE, MD_NOALIAS, MD_ACCESS_GROUP, MD_NONTEMPORAL};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (instr_metadata(whole, kinds[i]))
            instr_set_metadata(part, kinds[i], instr_metadata(whole, kinds[i]));
    }
    return part;
}

Instr *sroa_load_part(Builder *builder, const Use *address, uint64_t offset, Type *type) {
    Value *pointer = sroa_offset_pointer(builder, address->value, offset);
    uint64_t align = align_at_offset(sroa_promised_align(address), offset);
    return inherit_metadata(build_load(builder, type, pointer, align), address->user);
}

Instr *sroa_store_part(Builder *builder, const Use *address, uint64_t offset, Value *value) {
    Value *pointer = sroa_offset_pointer(builder, address->value, offset);
    uint64_t align = align_at_offset(sroa_promised_align(address), offset);
    return inherit_metadata(build_store(builder, value, pointer, align), address->user);
}

void sroa_set_call_address(Instr *call, uint32_t argument, Value *address, uint64_t align) {
    Module *module = address->type->module;
    Attr attr = {.kind = ATTR_ALIGN, .number = align};
    instr_set_operand(call, argument + 1, address);
    attr_list_set_parameter(module, &call->call->attrs, argument, attr_set(module, &attr, 1));
}

// Moves `run`, which starts zeroed, to the next stretch of the slice.
static bool next_run(const Rewriter *rewriter, const Slice *slice, Run *run) {
    const PartitionList *partitions = rewriter->partitions;
    run->skipped += run->size;
    run->begin = slice->begin + run->skipped;
    if (run->begin == slice->end)
        return false;
    const Partition *last = &partitions->items[sroa_partition_at(partitions, run->begin)];
    run->partition = last;
    while (last->holding == HOLD_MEMORY && last->end < slice->end && last[1].holding == HOLD_MEMORY)
        last++;
    run->size = MIN(last->end, slice->end) - run->begin;
    return true;
}

static Value *remainder_address(const Rewriter *rewriter, Builder *builder, uint64_t offset,
                                Type *type) {
    Value *address = sroa_offset_pointer(builder, &rewriter->remainder->value,
                                         offset - rewriter->remainder_begin);
    return address->type == type ? address : build_cast(builder, OP_ADDRSPACECAST, address, type);
}

static uint64_t remainder_align(const Rewriter *rewriter, const Run *run) {
    return align_at_offset(instr_align(rewriter->remainder), run->begin);
}

// For a use that stays as it is.
static void move_to_remainder(Rewriter *rewriter, const Slice *slice) {
    Use *use = slice->use;
    if (rewriter->remainder == rewriter->slot->alloca)
        return;
    // A phi needs one value for all the edges from a block.
    bool is_phi = use->user->opcode == OP_PHI;
    Value *address = is_phi ? map_get(&rewriter->phi_addresses, use->value->id) : NULL;
    if (!address) {
        Builder builder = builder_before(is_phi ? rewriter->slot->alloca : use->user);
        address = remainder_address(rewriter, &builder, slice->begin, use->value->type);
    }
    if (is_phi)
        map_put(&rewriter->sroa->local, &rewriter->phi_addresses, use->value->id, address);
    use_set(use, address);
    instr_set_metadata(use->user, MD_INVARIANT_GROUP, NULL);
    if (instr_is_call(use->user))
        sroa_set_call_address(use->user, use_index(use) - 1, address, sroa_promised_align(use));
}

static Value *read_run(Rewriter *rewriter, Builder *builder, const Run *run, Type *type) {
    const Partition *partition = run->partition;
    if (partition->holding != HOLD_MEMORY)
        return sroa_read(rewriter->sroa, builder, partition, run->begin - partition->begin, type);
    Value *address =
        remainder_address(rewriter, builder, run->begin, rewriter->remainder->value.type);
    return &build_load(builder, type, address, remainder_align(rewriter, run))->value;
}

static void write_run(Rewriter *rewriter, Builder *builder, const Run *run, Value *value) {
    const Partition *partition = run->partition;
    if (partition->holding != HOLD_MEMORY) {
        sroa_write(rewriter->sroa, builder, partition, run->begin - partition->begin, value);
        return;
    }
    Value *address =
        remainder_address(rewriter, builder, run->begin, rewriter->remainder->value.type);
    build_store(builder, value, address, remainder_align(rewriter, run));
}

static bool is_all_of(const Run *run, const Slice *slice) {
    return run->size == slice->end - slice->begin && !slice->clamped;
}

static void rewrite_load(Rewriter *rewriter, const Slice *slice) {
    Instr *load = slice->use->user;
    Builder builder = builder_before(load);
    Value *value = const_zero(load->value.type);
    for (Run run = {0}; next_run(rewriter, slice, &run);) {
        if (is_all_of(&run, slice)) {
            value = read_run(rewriter, &builder, &run, load->value.type);
        } else {
            Type *type = sroa_bytes_type(rewriter->sroa->module, run.size);
            value = sroa_merge_bytes(&builder, value, run.skipped,
                                     read_run(rewriter, &builder, &run, type));
        }
    }
    if (value_is_local(value))
        value_set_name(value, load->value.name);
    instr_replace(load, value);
}

static void rewrite_store(Rewriter *rewriter, const Slice *slice) {
    Instr *store = slice->use->user;
    Builder builder = builder_before(store);
    for (Run run = {0}; next_run(rewriter, slice, &run);) {
        if (run.partition->holding == HOLD_NOTHING)
            continue;
        Value *value = instr_operand(store, 0);
        if (!is_all_of(&run, slice))
            value = sroa_extract_bytes(&builder, value, run.skipped, run.size);
        write_run(rewriter, &builder, &run, value);
    }
    instr_erase(store);
}

// The address outside the slot that a copy reads or writes.
static const Use *far_side(const Slice *slice) {
    return &slice->use->user->operands[slice->kind == SLICE_COPY_IN ? 2 : 1];
}

// A shorter copy or fill for a run that stays in memory.
static void narrow_call(Rewriter *rewriter, Builder *builder, const Slice *slice, const Run *run) {
    const Instr *call = slice->use->user;
    Instr *part = instr_clone(rewriter->sroa->function, call);
    part->attachments = NULL;
    part->call->tail = TAIL_NONE;
    instr_set_metadata(inherit_metadata(part, call), MD_DBG, builder->location);
    sroa_set_call_address(part, use_index(slice->use) - 1,
                          remainder_address(rewriter, builder, run->begin, slice->use->value->type),
                          remainder_align(rewriter, run));
    if (slice_is_copy(slice)) {
        const Use *far = far_side(slice);
        sroa_set_call_address(part, use_index(far) - 1,
                              sroa_offset_pointer(builder, far->value, run->skipped),
                              align_at_offset(sroa_promised_align(far), run->skipped));
    }
    instr_set_operand(part, 3, const_int(call_argument(call, 2)->type, (int64_t)run->size));
    attr_list_set_parameter(rewriter->sroa->module, &part->call->attrs, 2, NULL);
    instr_insert(part, builder->block, builder->before);
}

static void rewrite_call(Rewriter *rewriter, const Slice *slice) {
    Sroa *sroa = rewriter->sroa;
    Instr *call = slice->use->user;
    Builder builder = builder_before(call);
    for (Run run = {0}; next_run(rewriter, slice, &run);) {
        if (run.partition->holding == HOLD_NOTHING)
            continue;
        if (run.partition->holding == HOLD_MEMORY) {
            narrow_call(rewriter, &builder, slice, &run);
            continue;
        }
        Type *type = sroa_part_type(run.partition, run.size);
        if (slice->kind == SLICE_COPY_OUT) {
            Value *value = read_run(rewriter, &builder, &run, type);
            sroa_store_part(&builder, far_side(slice), run.skipped, value);
        } else if (slice->kind == SLICE_COPY_IN) {
            Instr *load = sroa_load_part(&builder, far_side(slice), run.skipped, type);
            value_name_after(&load->value, &run.partition->alloca->value, ".copy");
            write_run(rewriter, &builder, &run, &load->value);
        } else {
            Value *byte = call_argument(call, 1);
            write_run(rewriter, &builder, &run,
                      const_is_zero(byte) ? const_zero(type)
                                          : sroa_repeat_byte(sroa, &builder, byte, run.size));
        }
    }
    if (slice_is_copy(slice))
        sroa_revisit(sroa, far_side(slice)->value);
    instr_erase(call);
}

// The access keeps its metadata, which promotion turns into assumptions.
static void move_to_register(Use *address, Instr *alloca) {
    use_set(address, &alloca->value);
    address->user->ordering = ORDER_NONE;
    address->user->sync_scope = NULL;
    instr_set_align(address->user, instr_align(alloca));
}

static void rewrite_slice(Rewriter *rewriter, const Slice *slice) {
    Run first = {0};
    next_run(rewriter, slice, &first);
    const Partition *partition = first.partition;
    if (partition->holding == HOLD_MEMORY && (slice->pinned || is_all_of(&first, slice)))
        move_to_remainder(rewriter, slice);
    else if (partition->type && partition->type == slice_type(slice) && is_all_of(&first, slice))
        move_to_register(slice->use, partition->alloca);
    else if (slice->kind == SLICE_LOAD)
        rewrite_load(rewriter, slice);
    else if (slice->kind == SLICE_STORE)
        rewrite_store(rewriter, slice);
    else
        rewrite_call(rewriter, slice);
}

// Each start of the slot's life makes the register uninitialized again.
static void copy_lifetime_starts(const Slot *slot, Instr *alloca) {
    for (uint32_t i = 0; i < slot->markers.count; i++) {
        Instr *marker = slot->markers.items[i];
        if (instr_intrinsic(marker) != INTRINSIC_LIFETIME_START)
            continue;
        Builder builder = builder_before(marker);
        build_store(&builder, const_undef(alloca->source_type), &alloca->value, 0);
    }
}

static void make_remainder(Rewriter *rewriter, uint64_t begin, uint64_t end) {
    Instr *alloca = rewriter->slot->alloca;
    begin -= begin % instr_align(alloca);
    rewriter->remainder = alloca;
    rewriter->remainder_begin = begin;
    if (begin == 0 && end == rewriter->slot->size)
        return;
    Builder builder = builder_before(alloca);
    Type *bytes = type_array(type_int(rewriter->sroa->module, 8), end - begin);
    rewriter->remainder = build_alloca(&builder, bytes, instr_align(alloca));
    rewriter->remainder->value.type = alloca->value.type;
    value_name_after(&rewriter->remainder->value, &alloca->value, ".sroa.rest");
}

// Returns false where there is nothing to gain.
static bool make_slots(Rewriter *rewriter, PartitionList *partitions) {
    Sroa *sroa = rewriter->sroa;
    const Slot *slot = rewriter->slot;
    uint32_t kept = 0;
    uint64_t begin = 0;
    uint64_t end = 0;
    for (uint32_t i = 0; i < partitions->count; i++) {
        Partition *partition = &partitions->items[i];
        if (partition->holding == HOLD_MEMORY) {
            begin = kept++ ? begin : partition->begin;
            end = partition->end;
        } else if (partition->holding != HOLD_NOTHING) {
            partition->alloca = sroa_new_register(sroa, slot, partition->type, partition->begin);
            sroa_declare_fragment(sroa, slot, partition->alloca, 0, partition);
            copy_lifetime_starts(slot, partition->alloca);
            pass_count(sroa->context,
                       partition->holding == HOLD_LANES ? "sroa.partitions held in vectors"
                                                        : "sroa.partitions held in other values",
                       1);
        }
    }
    if (kept && kept == partitions->count)
        return false;
    if (kept)
        make_remainder(rewriter, begin, end);
    pass_count(sroa->context, "sroa.partitions left in memory", kept);
    return true;
}

// The remainder holds a variable's bytes only where they were not taken out.
static void declare_remainder(const Rewriter *rewriter) {
    const PartitionList *partitions = rewriter->partitions;
    for (uint32_t i = 0; i < partitions->count; i++) {
        const Partition *partition = &partitions->items[i];
        if (partition->holding == HOLD_MEMORY)
            sroa_declare_fragment(rewriter->sroa, rewriter->slot, rewriter->remainder,
                                  partition->begin - rewriter->remainder_begin, partition);
    }
}

bool sroa_rewrite(Sroa *sroa, const Slot *slot, PartitionList *partitions) {
    Rewriter rewriter = {.sroa = sroa, .slot = slot, .partitions = partitions};
    if (!make_slots(&rewriter, partitions))
        return false;
    declare_remainder(&rewriter);
    sroa_forget_declarations(slot);
    for (uint32_t i = 0; i < slot->slices.count; i++)
        rewrite_slice(&rewriter, &slot->slices.items[i]);
    for (uint32_t i = 0; i < slot->markers.count; i++) {
        Instr *marker = slot->markers.items[i];
        if (rewriter.remainder) {
            instr_set_operand(marker, 1, &rewriter.remainder->value);
            attr_list_set_parameter(sroa->module, &marker->call->attrs, 0, NULL);
        } else {
            instr_erase(marker);
        }
    }
    for (uint32_t i = slot->addresses.count; i-- > 0;) {
        if (!slot->addresses.items[i]->value.uses)
            instr_erase(slot->addresses.items[i]);
    }
    if (rewriter.remainder != slot->alloca) {
        REQUIRE(!slot->alloca->value.uses);
        instr_erase(slot->alloca);
    }
    pass_count(sroa->context, "sroa.slots split", 1);
    return true;
}

// ---- Lent slots. The stores stay for the callee, and are repeated into a register for the loads.

static bool forward_group(Sroa *sroa, const Slot *slot, const Slice *slices, uint32_t count) {
    const Slice *load = NULL;
    for (uint32_t i = 0; i < count && !load; i++)
        load = slices[i].kind == SLICE_LOAD ? &slices[i] : NULL;
    if (!load)
        return false;
    Type *type = slice_type(load);
    for (uint32_t i = 0; i < count; i++) {
        const Slice *slice = &slices[i];
        if (slice->kind != SLICE_COPY_OUT &&
            (slice->pinned || slice->clamped || slice->begin != load->begin ||
             slice_type(slice) != type))
            return false;
    }
    Instr *alloca = sroa_new_register(sroa, slot, type, load->begin);
    copy_lifetime_starts(slot, alloca);
    for (uint32_t i = 0; i < count; i++) {
        Instr *access = slices[i].use->user;
        Builder builder = builder_before(access);
        if (slices[i].kind == SLICE_LOAD)
            move_to_register(slices[i].use, alloca);
        else if (slices[i].kind == SLICE_STORE)
            build_store(&builder, instr_operand(access, 0), &alloca->value, 0);
    }
    pass_count(sroa->context, "sroa.fields of lent slots forwarded", 1);
    return true;
}

bool sroa_forward_stores(Sroa *sroa, const Slot *slot) {
    const Slice *slices = slot->slices.items;
    bool changed = false;
    for (uint32_t first = 0, next = 0; first < slot->slices.count; first = next) {
        uint64_t end = slices[first].kind == SLICE_COPY_OUT ? 0 : slices[first].end;
        for (next = first + 1; next < slot->slices.count && slices[next].begin < end; next++)
            end = slices[next].kind == SLICE_COPY_OUT ? end : MAX(end, slices[next].end);
        changed |= forward_group(sroa, slot, slices + first, next - first);
    }
    return changed;
}
