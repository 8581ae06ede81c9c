// Pointers in the value graph as a base and a constant offset.
#pragma once

#include "verify/symbolic/graph.h"

// It says where a pointer points if it is not poison: the flags of its geps are left out.
typedef struct {
    Node *base;
    int64_t offset;
} Address;

static inline Address address_of(Node *pointer) {
    return pointer->base ? (Address){pointer->base, pointer->number} : (Address){pointer, 0};
}

// The same for a pointer that is accessed, and so keeps the promises that guard it.
static inline Address address_accessed(Node *pointer) {
    Address address = address_of(pointer);
    while (address.base->kind == NODE_GUARD && !address.base->operands[0]->base)
        address.base = address.base->operands[0];
    return address;
}

// Offsets and sizes that fit are small enough to be added to each other without wrapping.
bool address_offset_fits(const Type *pointer, int64_t offset);

// What the indices of a gep add to its pointer.
typedef struct {
    int64_t total;
    int64_t lowest; // of the partial sums, the empty one too
    int64_t highest;
    bool descends; // an index is negative
} Stride;

// False unless it gives one pointer and its indices are constants that fit. They are taken from
// `operands` or, for NULL, from the instruction.
bool address_stride(const Instr *gep, Node *const *operands, Stride *stride);

// The geps from `ancestor` to `pointer` add no poison, given that the offsets from `lowest` to
// `highest` from the ancestor are within one object.
bool address_stays_within(const Node *pointer, const Node *ancestor, int64_t lowest,
                          int64_t highest);

// What is known of the object that a node is the address of: a slot, a global variable or a
// dereferenceable argument. The size is 0 for all else.
typedef struct {
    uint64_t size; // at least
    uint64_t align;
} Object;
Object address_object(const Node *base);

// Widens [*lowest, *highest] by the offsets from its base that lie in one object if the pointer is
// not poison.
void address_known_bounds(Node *pointer, int64_t *lowest, int64_t *highest);

// The i1 that tells whether a pointer is a place in a private slot.
Node *address_points_to(Graph *graph, Node *pointer, Address place);
