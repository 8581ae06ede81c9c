// Mutable state over the product's control flow, in SSA form: the cells of private slots, the
// memory, and the values of instructions that the product runs in several places.
//
// First every block that may write a variable is declared, in order. Then the blocks run, in the
// same order. A variable costs nothing more until a block reads it without having written it.
#pragma once

#include "verify/prove/product.h"

typedef struct Variable Variable;
typedef struct Frontiers Frontiers;

Frontiers *frontiers_new(Product *product);

// `initial` is its content on entry, and gives its sort.
Variable *variable_new(Frontiers *frontiers, Node *initial);
void variable_declare_write(Variable *variable, const ProductBlock *block);
void variable_write(Variable *variable, const ProductBlock *block, Node *content);
// What it holds now, in the block that is running, or at the end of one that has run.
Node *variable_read(Variable *variable, const ProductBlock *block);

// A new phi in `block`, of the sort of `like`.
Node *phi_new(Graph *graph, const ProductBlock *block, const Node *like, PhiInputs inputs);
