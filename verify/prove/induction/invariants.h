// Loop invariants, guessed for the phis that a query is about and kept where they are inductive.
// Outside these calls every invariant among the facts is a theorem.
#pragma once

#include "verify/prove/induction/facts.h"

typedef struct Invariants Invariants;

Invariants *invariants_new(Product *product, Values *values, Facts *facts, Terms *terms);

// A goal in a query that has begun. It is called again after each change of the facts.
typedef Term (*GoalMaker)(void *context, const TermMap *known);
// Proves the goal at that place under the assumption, finding the invariants that it needs.
bool invariants_prove(Invariants *invariants, Place place, Term assumption, GoalMaker make,
                      void *context);
// The source cannot stay in this loop forever: a ranking function falls on each back edge.
bool invariants_loop_ends(Invariants *invariants, const Loop *loop);
void invariants_print(const Invariants *invariants, Buffer *out);
