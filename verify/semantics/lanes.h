// Values as flat lists of lanes, and where those lie in memory. A lane is an integer, a float, a
// pointer or an opaque scalar. Vectors and aggregates list their elements in order, depth first.
#pragma once

#include "core/ir/module.h"

// A lane occupies bits [shift, shift + bits) of an integer of `size` bytes, which is stored
// `offset` bytes into the value, in the module's byte order. Only the lanes of a vector whose
// elements are not whole bytes share that integer (Language Reference: "Vector Type").
typedef struct {
    Type *type;
    uint32_t bits;
    uint32_t shift;
    uint64_t offset;
    uint32_t size;
} LaneSlot;

typedef struct {
    LaneSlot *items;
    uint32_t count;
} LaneLayout;

enum { LANES_LIMIT = 1 << 16 };
// 0 for void. Above LANES_LIMIT for a type that is scalable or has too many lanes to list.
uint32_t lanes_count(const Type *type);
// The type must have at most LANES_LIMIT lanes.
LaneLayout lanes_layout(Arena *arena, const Type *type);
// The first lane of the member that an extractvalue or insertvalue names.
uint32_t lanes_at_path(const Type *aggregate, const IndexPath *path);
// The scalar constant, global or constant expression in each lane of `constant`. False where a
// vector or aggregate has no known elements (an expression).
bool lanes_of_constant(const Value *constant, Value **lanes);
// The lane of both operands together that a shufflevector puts in `lane`; negative for poison.
int64_t lanes_shuffle_source(const Instr *shuffle, uint32_t lane);

// Where byte `index` (0 is the least significant) of a slot's integer lies in the value.
static inline uint64_t lanes_byte_offset(const LaneSlot *slot, uint32_t index, bool big_endian) {
    return slot->offset + (big_endian ? slot->size - 1 - index : index);
}
// The lowest bit of lane `index` when a vector of `count` lanes is read as one integer.
static inline uint32_t lanes_shift(uint32_t index, uint32_t count, uint32_t bits, bool big_endian) {
    return (big_endian ? count - 1 - index : index) * bits;
}
