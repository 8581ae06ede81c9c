// The value graph: both functions of a question as one hash-consed graph of IR-level operations.
//
// A node stands for all that an SSA value is: a set of values (several where undef is involved)
// or poison. An operation is then a monotone function of its operands, whatever its type, so
// `source refined by target` follows from the same for the operands. A node has no place in the
// code: it is a function of its leaves (phis, results of events, choices), each of which belongs
// to a block of the product and stands for its latest execution.
//
// There are four sorts. Values have a type. Bytes have a size, and keep poison and provenance byte
// by byte. A memory is all that is not a private stack slot. A check is a condition whose failure
// is undefined behaviour.
#pragma once

#include "core/ir/module.h"

typedef enum {
    // ---- Leaves. Both sides may share all but phis.
    NODE_INPUT,  // `value` is a constant, a global or an argument of the source
    NODE_SLOT,   // the address of the slot `instr`; paired slots are one node, with `number` >= 0
    NODE_PHI,    // of any sort, in the block `anchor`: see product_incoming
    NODE_RESULT, // of the event `instr`; `number` counts the events
    NODE_START,  // the memory on entry

    // ---- Values
    NODE_OPERATION, // `instr` (a pure call too) on `operands`, which are laid out as its own are
    NODE_CHOICE,    // the same where each execution picks a result: `number` names the picker.
                    // A call that reads memory has that memory as one more operand.
    NODE_GUARD,     // operands[0], or poison where it breaks the metadata or flags of `instr`
    NODE_DECODE,    // the bytes operands[0] as a value; a load is this of a NODE_READ
    NODE_BITS,      // `size` bits of the scalar operands[0], from bit `number`, as an integer
    NODE_ELEMENT,   // element `number` of the vector or aggregate operands[0]
    NODE_IF,        // of any sort: operands[0] ? operands[1] : operands[2]
    NODE_POINTS_TO, // whether the pointer operands[0] is `number` bytes into the slot operands[1]

    // ---- Bytes
    NODE_ENCODE, // the value operands[0], as a store writes it; `number` tells stores apart
    NODE_FILL,   // the i8 operands[0], `size` times
    NODE_SLICE,  // of operands[0], from byte `number`
    NODE_JOIN,   // the operands, by rising address
    NODE_READ,   // from the memory operands[0], at `number` bytes from the pointer operands[1]

    // ---- Memories
    NODE_WRITE, // operands[0] with the bytes operands[2] at `number` bytes from operands[1]
    NODE_AFTER, // operands[0] after the event `instr`, whose operands follow; `number` as above.
                // With no operands it stands for the allocations alone.

    // ---- Checks. The constant true is one that holds, false one that fails.
    NODE_IS_DEFINED,    // operands[0] is neither undef nor poison
    NODE_IS_TRUE,       // and it is true
    NODE_IS_SAFE,       // the operation operands[0], a division or a call, does not trap
    NODE_IS_ACCESSIBLE, // `size` bytes at the pointer operands[0], aligned to `number`, while the
                        // allocations are those of the memory operands[1]; `instr` has the metadata
    NODE_IS_PROMISED,   // what `instr` promises about `operands`: a load by its metadata, an assume
                        // by its bundle `number`, a copy by its attributes and that it does not
                        // overlap (that alone if `number` is 1), another call that its pointers are
                        // dereferenceable and its scopes hold. With no `instr`: a private slot
                        // happens to lie at a better alignment than it states.
} NodeKind;

// In `flags` of a NODE_IS_ACCESSIBLE; the second also of a NODE_READ and a NODE_WRITE.
enum { NODE_FLAG_WRITES = 1, NODE_FLAG_ATOMIC = 2 };
// In `flags` of a NODE_WRITE: it is a hole at a pointer that this run may never access.
enum { NODE_FLAG_UNSURE = 1 };
// In `flags` of a NODE_AFTER: no goal has compared all of the memory before the event.
enum { NODE_FLAG_PARTIAL = 1 };
// The size of a NODE_READ of all that a pointer can reach, as a callee may make it.
#define NODE_WHOLE_OBJECT (UINT64_C(1) << 40)
// In `flags` of a NODE_IF: wherever it is evaluated, its condition has been checked to be defined.
enum { NODE_FLAG_DECIDED = 1 };
// In `flags` of a NODE_SLOT: it has lifetime markers.
enum { NODE_FLAG_MARKED = 1 };

typedef struct Node Node;
struct Node {
    uint8_t kind;    // NodeKind
    uint8_t height;  // above the leaves of `anchor`, up to 255
    bool pinned;     // one of those leaves is not a phi
    bool has_slot;   // it may depend on the address of a slot
    uint32_t id;     // dense; operands have lower ids
    uint32_t anchor; // the index of the latest product block that holds one of its leaves
    uint32_t flags;
    uint32_t shape; // a hash that ignores which side a leaf belongs to; only ever a hint
    uint32_t count;
    Type *type; // NULL unless it is a value
    union {
        const Instr *instr; // one of the instructions that it stands for
        const Value *value;
        struct PhiInputs *inputs;
    };
    int64_t number;
    uint64_t size;
    Node *base; // a gep with constant indices is this pointer plus `number` bytes; otherwise NULL
    Node *first_user; // of those whose newest operand it is; for graph_intern alone
    Node *operands[];
};

typedef VEC(Node *) NodeList;

// Where the inputs of a NODE_PHI come from: a variable, a phi instruction of one side, or an
// expression over the other phis of its block.
typedef struct PhiInputs {
    struct Variable *variable;
    const Instr *instr;
    Node *expression;
    uint32_t side;   // 0 for the source
    Node **incoming; // once they are asked for
} PhiInputs;

typedef struct {
    Arena *arena;
    Module *module;
    uint32_t node_count;
    Map nodes;
    Map inputs;      // rows of them, by kind and id
    Map expressions; // by the id of a constant
    Node *truth[2];  // false and true
} Graph;

// With room for about `size` nodes.
void graph_init(Graph *graph, Arena *arena, Module *module, size_t size);

// The one node with the fields of `model` and these operands. A leaf's anchor is the model's.
Node *graph_intern(Graph *graph, const Node *model, Node *const *operands);
// A node with no operands that equals no other.
Node *graph_leaf(Graph *graph, const Node *model);
Node *graph_input(Graph *graph, const Value *value);
// The memory on entry.
Node *graph_start(Graph *graph);
// `instr` need not be in a block.
Node *graph_operation(Graph *graph, const Instr *instr, Node *const *operands);
// The operation `model`, which no function holds: it gives the opcode, the type and what else the
// opcode needs, but no operands.
Node *graph_invented(Graph *graph, const Instr *model, Node *const *operands, uint32_t count);
Node *graph_unary(Graph *graph, NodeKind kind, Node *operand);
Node *graph_if(Graph *graph, Node *condition, Node *when_true, Node *when_false);
// The same with NODE_FLAG_DECIDED.
Node *graph_decided_if(Graph *graph, Node *condition, Node *when_true, Node *when_false);
// An `if` like that one, on other arms.
Node *graph_with_arms(Graph *graph, const Node *choice, Node *when_true, Node *when_false);
// Like `node` with other operands, and simplified.
Node *graph_rebuild(Graph *graph, const Node *node, Node *const *operands);
// Two operations or choices do the same to their operands, and `target` has no flag that `source`
// lacks. Attributes and metadata are not compared: see contract.h.
bool graph_same_operation(const Node *source, const Node *target);
// A few levels of it, for a person to read.
void graph_print(Buffer *out, const Node *node);

// The constant that it is, or NULL.
static inline const Value *node_constant(const Node *node) {
    return node->kind == NODE_INPUT && node->value->kind == VALUE_CONSTANT ? node->value : NULL;
}
static inline bool node_is_op(const Node *node, Opcode opcode) {
    return node->kind == NODE_OPERATION && node->instr->opcode == opcode;
}
static inline bool node_is_constant(const Node *node, ConstantKind kind) {
    return node->kind == NODE_INPUT && const_is(node->value, kind);
}
static inline const Wide *node_as_int(const Node *node) {
    return node->kind == NODE_INPUT ? const_as_int(node->value) : NULL;
}
// A value or bytes that are all poison, or all undef.
static inline bool node_is_all(const Node *node, ConstantKind kind) {
    return node_is_constant(node->kind == NODE_FILL ? node->operands[0] : node, kind);
}
// A NODE_IF, or a select that is no more than one.
static inline bool node_is_if(const Node *node) {
    return node->kind == NODE_IF ||
           (node_is_op(node, OP_SELECT) && !node->flags && type_is_int(node->operands[0]->type));
}
static inline bool node_is_bytes(const Node *node) {
    return !node->type && node->size && node->kind != NODE_IS_ACCESSIBLE;
}
static inline bool node_is_freeze(const Node *node) {
    return node->kind == NODE_CHOICE && node->instr->opcode == OP_FREEZE;
}
