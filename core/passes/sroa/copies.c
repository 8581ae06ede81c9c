// Bytes that are copied into a slot and out again fit no type. Two things still free such a slot:
//
// - Where nothing is written between the two copies, the second reads from the first's source.
// - Where the source is a slot whose bytes were all stored as scalars of one layout, directly or
//   through more such copies, the copy becomes loads and stores of those scalars. This resolves
//   cycles of copies, such as a swap of two structs.
#include "core/passes/sroa/sroa.h"

#include "core/analysis/pointer.h"
#include "core/ir/effects.h"

enum { SCAN_LIMIT = 32, USE_BUDGET = 1024, CONTENT_LIMIT = 256, WORD = 8 };

static bool is_plain_copy(const Instr *instr) {
    Intrinsic intrinsic = instr_intrinsic(instr);
    return (intrinsic == INTRINSIC_MEMCPY || intrinsic == INTRINSIC_MEMMOVE) &&
           const_as_int(call_argument(instr, 2)) && const_is_zero(call_argument(instr, 3));
}

static uint64_t copy_length(const Instr *copy) {
    return wide_saturate(*const_as_int(call_argument(copy, 2)));
}

static bool forward_copy(Sroa *sroa, const Slot *slot, const Slice *slice) {
    Instr *second = slice->use->user;
    Instr *first = second->previous;
    for (int i = 0; first && !instr_may_write(first); i++)
        first = i < SCAN_LIMIT ? first->previous : NULL;
    int64_t begin = 0;
    if (!first || !is_plain_copy(first) || slice->clamped ||
        pointer_strip_offsets(call_argument(first, 0), &begin) != &slot->alloca->value ||
        pointer_object(call_argument(first, 1)) == &slot->alloca->value ||
        (uint64_t)begin > slice->begin || slice->end - (uint64_t)begin > copy_length(first))
        return false;
    uint64_t skipped = slice->begin - (uint64_t)begin;
    Builder builder = builder_before(second);
    Value *arguments[] = {call_argument(second, 0),
                          sroa_offset_pointer(&builder, call_argument(first, 1), skipped),
                          call_argument(second, 2), call_argument(second, 3)};
    // The two ends may overlap now that no slot lies between them.
    Instr *move = build_intrinsic(&builder, INTRINSIC_MEMMOVE, second->value.type, arguments, 4);
    sroa_set_call_address(move, 0, arguments[0], sroa_promised_align(&second->operands[1]));
    sroa_set_call_address(move, 1, arguments[1],
                          align_at_offset(sroa_promised_align(&first->operands[2]), skipped));
    instr_erase(second);
    sroa_revisit(sroa, arguments[1]);
    pass_count(sroa->context, "sroa.copies forwarded", 1);
    return true;
}

// Bytes [begin, begin + size) of a slot, which end up at `position` in the copy.
typedef struct {
    Instr *alloca;
    uint64_t begin;
    uint64_t size;
    uint64_t position;
} Source;

// What may reach the bytes of one copy.
typedef struct {
    Sroa *sroa;
    VEC(Source) sources;
    Type *field[CONTENT_LIMIT];      // the type of the stores that begin at a byte
    bool is_edge[CONTENT_LIMIT + 1]; // some write begins or ends before that byte
    bool has_pattern;                // bytes are filled with a number other than zero
} Content;

static bool add_source(Content *content, Value *pointer, Source source) {
    int64_t offset = 0;
    source.alloca = sroa_as_slot(content->sroa, pointer_strip_offsets(pointer, &offset));
    source.begin += (uint64_t)offset;
    if (!source.alloca || offset < 0)
        return false;
    for (uint32_t i = 0; i < content->sources.count; i++) {
        const Source *known = &content->sources.items[i];
        if (known->alloca == source.alloca && known->begin == source.begin &&
            known->size == source.size && known->position == source.position)
            return true;
    }
    VEC_PUSH(&content->sroa->local, &content->sources, source);
    return content->sources.count <= SCAN_LIMIT;
}

static bool add_write(Content *content, const Source *source, const Slice *slice) {
    const Instr *write = slice->use->user;
    uint64_t begin = MAX(slice->begin, source->begin);
    uint64_t size = MIN(slice->end, source->begin + source->size) - begin;
    uint64_t position = source->position + begin - source->begin;
    content->is_edge[position] = content->is_edge[position + size] = true;
    if (slice->kind == SLICE_COPY_IN)
        return is_plain_copy(write) &&
               add_source(content, call_argument(write, 1),
                          (Source){NULL, begin - slice->begin, size, position});
    if (slice->pinned)
        return false;
    if (slice->kind == SLICE_FILL) {
        content->has_pattern |= !const_is_zero(call_argument(write, 1));
        return const_as_int(call_argument(write, 1));
    }
    const Value *value = instr_operand(write, 0);
    Type *known = content->field[position];
    if (!sroa_is_plain(value->type))
        return false;
    if (const_is_zero(value) || const_is(value, CONST_UNDEF))
        return true;
    content->field[position] = value->type;
    return size == type_store_size(value->type) && (!known || known == value->type);
}

static bool find_content(Content *content, const Instr *copy) {
    uint32_t budget = USE_BUDGET;
    if (!add_source(content, call_argument(copy, 1), (Source){.size = copy_length(copy)}))
        return false;
    for (uint32_t i = 0; i < content->sources.count; i++) {
        Source source = content->sources.items[i];
        const Slot *slot = sroa_slice(content->sroa, source.alloca, &budget);
        if (slot->escapes)
            return false;
        for (uint32_t k = 0; k < slot->slices.count; k++) {
            const Slice *slice = &slot->slices.items[k];
            if (slice->kind >= SLICE_STORE && slice->begin < source.begin + source.size &&
                slice->end > source.begin && !add_write(content, &source, slice))
                return false;
        }
    }
    return true;
}

// The type that carries the bytes from `position` on, or NULL where a write divides a field.
// Between the fields lie only numbers and undef.
static Type *carrier_at(const Content *content, uint64_t position, uint64_t length) {
    Type *field = content->field[position];
    uint64_t limit = field ? type_store_size(field) : MIN(length - position, WORD);
    uint64_t size = 1;
    while (size < limit && !content->is_edge[position + size])
        size++;
    if (!field)
        return sroa_bytes_type(content->sroa->module, size);
    return size < limit || (content->has_pattern && type_is_ptr(type_scalar(field))) ? NULL : field;
}

static bool type_copy(Sroa *sroa, Instr *copy) {
    uint64_t length = copy_length(copy);
    Content content = {.sroa = sroa};
    // A slot may have thousands of copies, so what each search builds is freed at once.
    Arena of_slot = sroa->local;
    sroa->local = (Arena){0};
    bool is_known = length <= CONTENT_LIMIT && find_content(&content, copy);
    arena_free(&sroa->local);
    sroa->local = of_slot;
    if (!is_known)
        return false;
    Type *types[CONTENT_LIMIT];
    for (uint64_t at = 0; at < length; at += type_store_size(types[at])) {
        types[at] = carrier_at(&content, at, length);
        if (!types[at])
            return false;
    }
    // All the loads come first, as the two ranges of a memmove may overlap.
    Builder builder = builder_before(copy);
    Instr *loads[CONTENT_LIMIT];
    for (uint64_t at = 0; at < length; at += type_store_size(types[at]))
        loads[at] = sroa_load_part(&builder, &copy->operands[2], at, types[at]);
    for (uint64_t at = 0; at < length; at += type_store_size(types[at]))
        sroa_store_part(&builder, &copy->operands[1], at, &loads[at]->value);
    sroa_revisit(sroa, call_argument(copy, 0));
    sroa_revisit(sroa, call_argument(copy, 1));
    instr_erase(copy);
    pass_count(sroa->context, "sroa.copies made loads and stores", 1);
    return true;
}

bool sroa_resolve_copies(Sroa *sroa, const Slot *slot, const Partition *partition) {
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Slice *slice = partition->pieces.items[i].slice;
        const Instr *user = slice->use->user;
        if (!user->block || (slice->pinned && !(slice_is_copy(slice) && is_plain_copy(user))))
            return false;
    }
    bool changed = false;
    for (uint32_t i = 0; i < partition->pieces.count; i++) {
        const Slice *slice = partition->pieces.items[i].slice;
        Instr *copy = slice->use->user;
        if (!slice_is_copy(slice) || !copy->block || !is_plain_copy(copy))
            continue;
        changed |=
            slice->kind == SLICE_COPY_IN ? type_copy(sroa, copy) : forward_copy(sroa, slot, slice);
    }
    return changed;
}
