// What is known at a place in the product, and queries under it. All facts are about the source's
// run: it took the branches that lead there, and has had no undefined behaviour.
#pragma once

#include "verify/prove/induction/values.h"
#include "verify/smt/solver.h"

typedef struct {
    ProductBlock *block;
    uint32_t epoch;
    const ProductEdge *edge; // taken at the end of the block, or NULL
} Place;

static inline Place place_on_edge(const ProductEdge *edge) {
    return (Place){edge->from, UINT32_MAX, edge};
}

typedef struct {
    Term term;
    uint32_t epoch;
    bool withdrawn; // a guess that failed
} Fact;

typedef VEC(Fact *) FactList;

typedef enum { TRUTH_PROVED, TRUTH_REFUTED, TRUTH_OPEN } Truth;

typedef struct Facts Facts;

// `spent` counts the solver's units, over all attempts at one question.
Facts *facts_new(Product *product, Values *values, Terms *terms, uint64_t *spent);
void facts_free(Facts *facts);

// Whenever control is at `later`, it has been at `earlier` since that block was last entered.
bool facts_place_dominates(const Facts *facts, Place earlier, Place later);
// Holds from the entry of the block on, until it is withdrawn.
Fact *facts_add_invariant(Facts *facts, const ProductBlock *block, Term term);
// The conditions and checks on the way from the entry of `from`, which dominates it, to `to`.
TermList facts_between(Facts *facts, const ProductBlock *from, Place to);

// A query is prepared and then asked. `facts_begin` returns the atoms whose truth is known.
const TermMap *facts_begin(Facts *facts, Place place, Term assumption);
// The term with those atoms replaced.
Term facts_simplify(Facts *facts, Term term);
// Refuted only means that the facts which seem to bear on the goal do not imply it.
// One that `insists` goes on bit by bit where linear arithmetic is too coarse.
Truth facts_imply(Facts *facts, Term goal, bool insists);
// Of the last facts_imply: the variables of the goal and of the facts that it used.
Support facts_variables(const Facts *facts);
// After a refutation: whether a boolean is false in the solver's model.
bool facts_model_refutes(Facts *facts, Term term);

// NULL while there is budget and time left and the solver works; otherwise why not.
const char *facts_stopped(const Facts *facts);
void facts_stop(Facts *facts, const char *reason);
bool facts_solver_failed(const Facts *facts);
uint32_t facts_query_count(const Facts *facts);

// Names the block for a person, by the source's label and line.
void place_print(Buffer *out, const ProductBlock *block);
