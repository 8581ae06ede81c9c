// Rung 1: closes the obligations of the product (product.h) without a solver.
#pragma once

#include "verify/prove/product.h"

// `proved`, or `unknown` with the first obligation that stayed open.
Answer lockstep_prove(Arena *arena, const Question *question);

// The same reasoning, one obligation at a time, for a rung that closes the rest by other means.
// A `true` is a theorem that rests on no open obligation of the same or a later time.
typedef struct Lockstep Lockstep;
Lockstep *lockstep_new(Product *product);
// Gives the calls that follow this many steps in all, in place of what is left.
void lockstep_set_steps(Lockstep *lockstep, int64_t steps);
// Wherever both nodes have a meaning, `target` refines `source`. They are of one sort.
bool lockstep_refines(Lockstep *lockstep, Node *source, Node *target);
// Where it takes the place of undef or poison, it breaks no promise of the function by that.
bool lockstep_may_stand_in(Lockstep *lockstep, Node *target);
bool lockstep_closes_goal(Lockstep *lockstep, const ProductBlock *block, const Goal *goal);
// For a check of the target.
bool lockstep_closes_check(Lockstep *lockstep, const ProductBlock *block, const Check *check);
