// Satisfiability of terms, by Z3. The library is loaded by the first query that needs it, from the
// path in the environment variable VERIFY_PASS_Z3 or else the one chosen at build time.
//
//   Solver *solver = solver_new(terms, question, "bounded");
//   if (solver_check(solver, formula, (SolverOptions){.effort = 100000}) == SOLVER_SAT)
//       Term value = solver_value(solver, x);
//   solver_free(solver);
#pragma once

#include "verify/rung.h"
#include "verify/symbolic/term.h"

typedef struct Solver Solver;

typedef enum {
    SOLVER_UNSAT,
    SOLVER_SAT,
    SOLVER_UNKNOWN, // out of effort or time, or Z3 is not installed
    SOLVER_ERROR,   // Z3 failed: the verdict is `error`
} SolverResult;

typedef struct {
    // Z3's resource units, so that an answer repeats. Ten million take roughly a second.
    uint64_t effort;
    // These make operations uninterpreted functions. UNSAT then still holds; SAT may be spurious.
    bool abstract_floats;    // frem is always one: Z3 runs out of memory on it
    bool abstract_nonlinear; // products of two unknowns, and all divisions
    // Asks in linear integer arithmetic, which is far quicker on counters and comparisons, and
    // abstracts all else. solver_value then takes only booleans that occur in the formula.
    bool as_integers;
} SolverOptions;

// Such as "4.8.12.0"; NULL where Z3 cannot be loaded.
const char *solver_version(Arena *arena);

// Costs nothing until the first query. The question gives the deadline and the folder for dumps;
// `purpose` goes into their file names.
Solver *solver_new(Terms *terms, const Question *question, const char *purpose);
void solver_free(Solver *solver);

// Can the boolean `formula` be true? Queries are independent, but share their translation.
SolverResult solver_check(Solver *solver, Term formula, SolverOptions options);
// Whether the last query was asked as integers and needed no abstraction.
bool solver_was_linear(const Solver *solver);
// After SOLVER_UNKNOWN or SOLVER_ERROR: why, as a lower-case phrase in the arena of the terms.
const char *solver_reason(const Solver *solver);
// The units that all queries so far have used.
uint64_t solver_spent(const Solver *solver);

// After SOLVER_SAT and until the next query: the constant value of any bit vector term, which need
// not occur in the formula. What the model leaves open gets some value, the same each time. NULL
// where Z3 gives no constant, as for a quantifier.
Term solver_value(Solver *solver, Term term);
