// Symbolic bytes, and values taken apart and put together through them. Each constructor gives
// the simplest node that means exactly the same, so it serves both sides.
#pragma once

#include "verify/symbolic/address.h"

// Each bit of its memory image belongs to the value: a pointer, or a number of whole bytes.
static inline bool bytes_is_whole_scalar(const Type *type) {
    return type_is_ptr(type) || (type->bits && type->bits % 8 == 0 && type->kind != TYPE_PPC_FP128);
}
// It has lanes that share a byte, so a store spreads the poison of one to the others.
bool bytes_are_shared(const Type *type);
// A vector or an aggregate that is small enough to be taken element by element.
bool bytes_has_elements(const Type *type);
// Where element `index` lies in the memory image of such a type; false where it shares a byte.
bool bytes_element_offset(const Type *type, uint64_t index, uint64_t *offset);

Node *bytes_fill(Graph *graph, Node *byte, uint64_t size);
// Of CONST_UNDEF or CONST_POISON.
Node *bytes_all(Graph *graph, ConstantKind kind, uint64_t size);
// The bytes of one store go together where the value is one of several; those of two stores do
// not. `store` tells them apart.
Node *bytes_encode(Graph *graph, Node *value, int64_t store);
Node *bytes_decode(Graph *graph, Type *type, Node *bytes);
Node *bytes_slice(Graph *graph, Node *bytes, uint64_t offset, uint64_t size);
Node *bytes_join(Graph *graph, Node *const *parts, uint32_t count);
// The first offset past `offset` at which one part, element or run of padding ends.
uint64_t bytes_next_border(const Node *bytes, uint64_t offset);
Node *bytes_read(Graph *graph, Node *memory, Node *pointer, int64_t offset, uint64_t size);
// What a constant global holds there; NULL for any other address.
Node *bytes_of_constant(Graph *graph, Address address, uint64_t size);
Node *bytes_write(Graph *graph, Node *memory, Node *pointer, int64_t offset, Node *bytes);

// An element of a value whose type has elements.
Node *bytes_element(Graph *graph, Node *value, uint64_t index);
