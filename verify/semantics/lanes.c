#include "verify/semantics/lanes.h"

uint32_t lanes_count(const Type *type) {
    uint64_t count = 0;
    switch (type->kind) {
    case TYPE_VOID:
        return 0;
    case TYPE_VECTOR:
        count = type->scalable ? UINT64_MAX : type->count;
        break;
    case TYPE_ARRAY:
        count = MIN(type->count, LANES_LIMIT + 1) * lanes_count(type->element);
        break;
    case TYPE_STRUCT:
        // Named types that each repeat the one before have 2^N members in N lines.
        if (type_is_sized(type) && !type_store_size(type))
            return 0;
        for (uint64_t i = 0; i < type->count && count <= LANES_LIMIT; i++)
            count += lanes_count(type->members[i]);
        break;
    default:
        return 1;
    }
    return (uint32_t)MIN(count, LANES_LIMIT + 1);
}

static void place(LaneLayout *layout, const Type *type, uint64_t offset) {
    if (lanes_count(type) == 0)
        return;
    if (type_is_aggregate(type)) {
        for (uint64_t i = 0; i < type->count; i++)
            place(layout, type_member(type, i), offset + type_member_offset(type, i));
        return;
    }
    Type *scalar = type_scalar(type);
    uint32_t bits = (uint32_t)type_bits(scalar);
    uint32_t count = lanes_count(type);
    for (uint32_t i = 0; i < count; i++) {
        LaneSlot slot = {scalar, bits, 0, offset + (uint64_t)i * (bits / 8), bits / 8};
        if (bits % 8) {
            slot.shift = lanes_shift(i, count, bits, type->module->layout.big_endian);
            slot.offset = offset;
            slot.size = (uint32_t)type_store_size(type);
        }
        layout->items[layout->count++] = slot;
    }
}

LaneLayout lanes_layout(Arena *arena, const Type *type) {
    uint32_t count = lanes_count(type);
    REQUIRE(count <= LANES_LIMIT);
    LaneLayout layout = {ARENA_ARRAY(arena, LaneSlot, count), 0};
    place(&layout, type, 0);
    return layout;
}

uint32_t lanes_at_path(const Type *aggregate, const IndexPath *path) {
    uint32_t first = 0;
    for (uint32_t step = 0; step < path->count; step++) {
        uint32_t index = path->indices[step];
        if (aggregate->kind == TYPE_ARRAY)
            first += index * lanes_count(aggregate->element);
        else
            for (uint32_t i = 0; i < index; i++)
                first += lanes_count(aggregate->members[i]);
        aggregate = type_member(aggregate, index);
    }
    return first;
}

bool lanes_of_constant(const Value *constant, Value **lanes) {
    const Type *type = constant->type;
    if (lanes_count(type) == 0)
        return true;
    if (!type_is_aggregate(type) && !type_is_vector(type)) {
        *lanes = (Value *)constant;
        return true;
    }
    for (uint64_t i = 0; i < type->count; i++) {
        const Value *element = const_element(constant, i);
        if (!element || !lanes_of_constant(element, lanes))
            return false;
        lanes += lanes_count(element->type);
    }
    return true;
}

int64_t lanes_shuffle_source(const Instr *shuffle, uint32_t lane) {
    const Value *element = const_element(instr_operand(shuffle, 2), lane);
    const Wide *index = element ? const_as_int(element) : NULL;
    return index ? (int64_t)wide_low(*index) : -1;
}
