// Which bytes two pointers of the value graph cannot share. It is the prover's own reasoning, and
// rests on nothing that a pass computes.
#pragma once

#include "verify/symbolic/address.h"

typedef struct {
    Graph *graph;
    // What a phi may be; sets *count.
    Node *const *(*incoming)(void *context, Node *phi, uint32_t *count);
    // The target's value for an argument, a paired slot or the result of an event; or NULL.
    const Value *(*twin)(void *context, const Node *object);
    void *context;
    Map origins;  // by node id
    Map captures; // by the address of an object's value
} Aliasing;

// Bytes that are accessed, so the pointer is one value and not poison.
typedef struct {
    Node *pointer;
    int64_t offset;
    uint64_t size;      // UINT64_MAX for any bytes of the pointer's object
    const Instr *instr; // the source's access, if it has metadata; or NULL
    bool is_unsure;     // see NODE_FLAG_UNSURE
} Extent;

// Of a NODE_READ or a NODE_WRITE.
static inline Extent extent_of(const Node *access) {
    uint64_t size = access->kind == NODE_READ ? access->size : access->operands[2]->size;
    return (Extent){access->operands[1], access->number, size, access->instr,
                    access->kind == NODE_WRITE && (access->flags & NODE_FLAG_UNSURE)};
}
static inline Address extent_address(Extent extent) {
    Address address = address_accessed(extent.pointer);
    return (Address){address.base, address.offset + extent.offset};
}

bool alias_are_disjoint(Aliasing *aliasing, Extent a, Extent b);
// The event of a NODE_AFTER leaves those bytes as they were.
bool alias_event_spares(Aliasing *aliasing, const Node *after, Extent extent);
// Nothing can change those bytes.
bool alias_is_constant(Aliasing *aliasing, Extent extent);
// It points into slots that the other side does not have, and that nothing captures.
bool alias_is_unpaired_slot(Aliasing *aliasing, Node *pointer);
// It may point into a slot that the other side does not have.
bool alias_may_be_unpaired_slot(Aliasing *aliasing, Node *pointer);
// A pointer to the slot may come back out of memory or from a call.
bool alias_is_captured(Aliasing *aliasing, const Node *object);

// Its result is a pointer that is derived from those among its operands.
static inline bool alias_passes_pointer_on(const Instr *instr) {
    Opcode opcode = instr->opcode;
    return type_is_ptr(instr->value.type) &&
           (opcode == OP_GEP || opcode == OP_PHI || opcode == OP_SELECT ||
            (opcode == OP_BITCAST && type_is_ptr(instr_operand(instr, 0)->type)));
}
