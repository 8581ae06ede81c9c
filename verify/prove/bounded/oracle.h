// The solver as this rung uses it: under one budget, with models that outlive their queries.
#pragma once

#include "verify/smt/solver.h"

// A value for every variable and function: zero where nothing else is listed.
typedef struct {
    TermMap values;        // of variables, and of applications to constants
    TermList applications; // those applications
} Model;

typedef struct {
    Terms *terms;
    Solver *solver;
    uint64_t effort; // that remains
    const char *reason;
    bool ran_out;
    bool failed; // the solver had an error
} Oracle;

// Counts the making of so many terms against the effort.
void oracle_charge(Oracle *oracle, uint32_t term_count);
// May use one part in `share` of the remaining effort. `model` may be NULL.
SolverResult oracle_check(Oracle *oracle, Term formula, uint32_t share, Model **model);
// For a formula with quantifiers.
SolverResult oracle_check_quantified(Oracle *oracle, Term formula, uint32_t share);

// Puts the model's values into a term. The keys of `cache` that map to themselves stay variables.
// One cache serves any number of terms.
Term model_apply(Terms *terms, const Model *model, TermMap *cache, Term term);
