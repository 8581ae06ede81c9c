// Builds the instructions that read and write parts of the value that holds a partition. Each uses
// its operands once, so the choices of an undef value are never multiplied.
#include "core/passes/sroa/sroa.h"

#include <string.h>

static Value *cast_to(Builder *builder, Opcode opcode, Value *value, Type *type) {
    return value->type == type ? value : build_cast(builder, opcode, value, type);
}

static Value *lane_index(const Builder *builder, uint64_t index) {
    return const_int(type_int(builder_module(builder), 32), (int64_t)index);
}

Type *sroa_bytes_type(Module *module, uint64_t size) {
    return type_int(module, (uint32_t)(8 * size));
}

// The type with the same bytes that a bitcast accepts.
static Type *number_type(Type *type) {
    const Type *scalar = type_scalar(type);
    if (type_is_ptr(scalar))
        return type_with_scalar(type, type_int(type->module, (uint32_t)type_bits(scalar)));
    return type_is_int(type) ? sroa_bytes_type(type->module, type_store_size(type)) : type;
}

Value *sroa_convert(Builder *builder, Value *value, Type *type) {
    Type *from = value->type;
    if (from == type)
        return value;
    if (const_is_zero(value))
        return const_zero(type);
    if (const_is(value, CONST_UNDEF) && type_bits(from) % 8 == 0)
        return const_undef(type);
    if (type_is_vector(from) && from->count == 1 && from->element == type)
        return build_extract_element(builder, value, lane_index(builder, 0));
    if (type_is_vector(type) && type->count == 1 && type->element == from)
        return build_insert_element(builder, const_poison(type), value, lane_index(builder, 0));
    bool from_pointer = type_is_ptr(type_scalar(from));
    value = cast_to(builder, from_pointer ? OP_PTRTOINT : OP_ZEXT, value, number_type(from));
    value = cast_to(builder, OP_BITCAST, value, number_type(type));
    return cast_to(builder, type_is_ptr(type_scalar(type)) ? OP_INTTOPTR : OP_TRUNC, value, type);
}

// The position of the lowest bit of those bytes in an integer.
static uint32_t shift_of(const Type *whole, uint64_t offset, uint64_t size) {
    return (uint32_t)(whole->module->layout.big_endian ? whole->bits - 8 * (offset + size)
                                                       : 8 * offset);
}

static Value *shifted(Builder *builder, Opcode opcode, Value *value, uint32_t amount) {
    if (!amount)
        return value;
    return build_binary(builder, opcode, value, const_int(value->type, amount), 0);
}

Value *sroa_extract_bytes(Builder *builder, Value *whole, uint64_t offset, uint64_t size) {
    Module *module = builder_module(builder);
    if (const_is(whole, CONST_UNDEF))
        return const_undef(sroa_bytes_type(module, size));
    whole = sroa_convert(builder, whole, sroa_bytes_type(module, type_store_size(whole->type)));
    whole = shifted(builder, OP_LSHR, whole, shift_of(whole->type, offset, size));
    return cast_to(builder, OP_TRUNC, whole, sroa_bytes_type(module, size));
}

Value *sroa_merge_bytes(Builder *builder, Value *whole, uint64_t offset, Value *part) {
    uint64_t size = type_store_size(part->type);
    part = sroa_convert(builder, part, sroa_bytes_type(builder_module(builder), size));
    part = cast_to(builder, OP_ZEXT, part, whole->type);
    part = shifted(builder, OP_SHL, part, shift_of(whole->type, offset, size));
    if (const_is_zero(whole) || const_is_zero(part))
        return const_is_zero(whole) ? part : whole;
    return build_binary(builder, OP_OR, whole, part, 0);
}

static Value *insert_bytes(Sroa *sroa, Builder *builder, Value *old, uint64_t offset, Value *part) {
    Arena *arena = &sroa->local;
    uint64_t size = type_store_size(part->type);
    Type *type = sroa_bytes_type(sroa->module, type_store_size(old->type));
    Wide ones = wide_zext(arena, wide_from_i64(arena, (uint32_t)(8 * size), -1), type->bits);
    Wide mask = wide_not(arena, wide_shl(arena, ones, shift_of(type, offset, size)));
    Value *rest =
        build_binary(builder, OP_AND, sroa_convert(builder, old, type), const_bits(type, mask), 0);
    return sroa_convert(builder, sroa_merge_bytes(builder, rest, offset, part), old->type);
}

Value *sroa_repeat_byte(Sroa *sroa, Builder *builder, Value *byte, uint64_t size) {
    Type *type = sroa_bytes_type(sroa->module, size);
    if (size == 1)
        return byte;
    if (const_is(byte, CONST_UNDEF))
        return const_undef(type);
    if (const_as_int(byte)) {
        size_t count = (size + 7) / 8;
        uint64_t *words = ARENA_ARRAY(&sroa->local, uint64_t, count);
        memset(words, (int)wide_low(*const_as_int(byte)), count * sizeof(uint64_t));
        return const_bits(type, wide_from_words(&sroa->local, type->bits, words, count));
    }
    Value *empty = const_poison(type_vector(byte->type, 1, false));
    Value *one = build_insert_element(builder, empty, byte, lane_index(builder, 0));
    return build_shuffle(builder, one, empty, ARENA_ARRAY(&sroa->local, int32_t, size),
                         (uint32_t)size);
}

static uint32_t lanes_in(const Partition *partition, uint64_t bytes) {
    return (uint32_t)(bytes / type_store_size(partition->type->element));
}

Type *sroa_part_type(const Partition *partition, uint64_t size) {
    if (size == partition->end - partition->begin)
        return partition->type;
    if (partition->holding != HOLD_LANES)
        return sroa_bytes_type(partition->type->module, size);
    uint32_t count = lanes_in(partition, size);
    Type *lane = partition->type->element;
    return count == 1 ? lane : type_vector(lane, count, false);
}

static Value *extract_lanes(Sroa *sroa, Builder *builder, Value *vector, uint32_t first,
                            uint32_t count) {
    if (count == 1)
        return build_extract_element(builder, vector, lane_index(builder, first));
    int32_t *mask = ARENA_ARRAY(&sroa->local, int32_t, count);
    for (uint32_t i = 0; i < count; i++)
        mask[i] = (int32_t)(first + i);
    return build_shuffle(builder, vector, const_poison(vector->type), mask, count);
}

static Value *insert_lanes(Sroa *sroa, Builder *builder, Value *vector, uint32_t first,
                           Value *part) {
    if (!type_is_vector(part->type))
        return build_insert_element(builder, vector, part, lane_index(builder, first));
    uint32_t total = (uint32_t)vector->type->count;
    int32_t *spread = ARENA_ARRAY(&sroa->local, int32_t, total);
    int32_t *blend = ARENA_ARRAY(&sroa->local, int32_t, total);
    for (uint32_t i = 0; i < total; i++) {
        bool is_new = i >= first && i - first < part->type->count;
        spread[i] = is_new ? (int32_t)(i - first) : -1;
        blend[i] = (int32_t)(is_new ? total + i : i);
    }
    part = build_shuffle(builder, part, const_poison(part->type), spread, total);
    return build_shuffle(builder, vector, part, blend, total);
}

static Value *load_holder(Builder *builder, const Partition *partition) {
    return &build_load(builder, partition->type, &partition->alloca->value, 0)->value;
}

Value *sroa_read(Sroa *sroa, Builder *builder, const Partition *partition, uint64_t offset,
                 Type *type) {
    Value *value = load_holder(builder, partition);
    uint64_t size = type_store_size(type);
    MemberPath path;
    if (type == partition->type)
        return value;
    if (partition->holding == HOLD_MEMBERS) {
        REQUIRE(sroa_find_member(partition->type, offset, type, &path));
        return build_extract_value(builder, value, path.indices, path.count);
    }
    if (size < partition->end - partition->begin)
        value = partition->holding == HOLD_LANES
                    ? extract_lanes(sroa, builder, value, lanes_in(partition, offset),
                                    lanes_in(partition, size))
                    : sroa_extract_bytes(builder, value, offset, size);
    return sroa_convert(builder, value, type);
}

void sroa_write(Sroa *sroa, Builder *builder, const Partition *partition, uint64_t offset,
                Value *value) {
    uint64_t size = type_store_size(value->type);
    MemberPath path;
    if (partition->holding == HOLD_MEMBERS && value->type != partition->type) {
        REQUIRE(sroa_find_member(partition->type, offset, value->type, &path));
        value = build_insert_value(builder, load_holder(builder, partition), value, path.indices,
                                   path.count);
    } else if (size == partition->end - partition->begin) {
        value = sroa_convert(builder, value, partition->type);
    } else if (partition->holding == HOLD_LANES) {
        value = sroa_convert(builder, value, sroa_part_type(partition, size));
        value = insert_lanes(sroa, builder, load_holder(builder, partition),
                             lanes_in(partition, offset), value);
    } else {
        value = insert_bytes(sroa, builder, load_holder(builder, partition), offset, value);
    }
    build_store(builder, value, &partition->alloca->value, 0);
}

Value *sroa_offset_pointer(Builder *builder, Value *pointer, uint64_t offset) {
    if (!offset)
        return pointer;
    Module *module = builder_module(builder);
    Value *index = const_int(type_int(module, type_index_bits(pointer->type)), (int64_t)offset);
    return build_gep(builder, type_int(module, 8), pointer, &index, 1, FLAG_INBOUNDS | FLAG_NUSW);
}
