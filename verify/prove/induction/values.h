// Scalar nodes of the product as terms. Arithmetic is spelt out; all else is a variable.
//
// A value that may be undef is a set, and each use picks from it. A *world* makes one pick from
// every such set. Whatever the source is known to do, it does in every world. An operation whose
// operands share a set reads them in different worlds, so the terms of a node give exactly its
// values as the worlds range freely. Each variable that may be undef has a copy for each world.
#pragma once

#include "verify/prove/product.h"
#include "verify/symbolic/term.h"

enum {
    WORLDS_MOVING = 4, // a node that needs more is a variable
    WORLDS = 8,        // the others each hold the picks of one freeze
};

typedef struct {
    Term bits;
    Term poison;
    Term provenance; // NULL unless it is a pointer
} Meaning;

// The copies of one variable.
typedef struct {
    Node *node;
    Term copies[WORLDS];
    bool per_world;
    uint32_t mark; // for callers
} Family;

// The variables of some terms.
typedef struct {
    VEC(Family *) families;
    uint32_t worlds; // a bit for each that occurs
} Support;

typedef struct Values Values;

Values *values_new(Product *product, Terms *terms);

static inline bool node_is_scalar(const Node *node) {
    return node->type && (type_is_int(node->type) || type_is_ptr(node->type) ||
                          float_is_modelled(node->type->kind));
}
// Distinct nodes, by id, which puts operands first.
void nodes_sort(NodeList *nodes);
// An instruction in no block and no use list, for graph_operation.
Instr *instr_stand_in(Arena *arena, Opcode opcode, Type *type, uint32_t count,
                      Value *const *operands);
// Whether its terms are made from those of other nodes.
bool values_is_arithmetic(const Node *node);

Meaning values_meaning(Values *values, Node *node);
// The same, with extensions moved outwards through each operation that `is_new` accepts and whose
// overflow `known` maps to false. A wide product then is the extension of a narrow one.
Meaning values_narrowed(Values *values, Node *node, const TermMap *known,
                        bool (*is_new)(void *context, const Node *node), void *context);
// When the operation has undefined behaviour; NULL if that is not modelled.
Term values_traps(Values *values, Node *operation);
// That it is neither poison nor different from one world to another.
Term values_defined(Values *values, Node *node);

// A phi is cut where it takes values that no single world holds. It then is a set of its own.
bool values_is_cut(Values *values, Node *phi);
// What a phi is on each edge.
Node *const *values_incoming(Values *values, Node *phi);
// Gives a phi that has no terms yet other incoming values.
void values_redefine(Values *values, Node *phi, Node *const *incoming);
// The term on entry to `block`, in terms of the end of its predecessor `edge`. A cut phi ranges
// over all its values, freely of the rest of the term; NULL where it cannot.
Term values_translate(Values *values, Term term, const ProductBlock *block, uint32_t edge);

// With each moving world w replaced by `to[w]`.
Term values_move(Values *values, Term term, const uint8_t to[WORLDS_MOVING]);
// With all moving worlds replaced by one.
Term values_collapse(Values *values, Term term, uint32_t world);
Support values_support(Values *values, Term term);
