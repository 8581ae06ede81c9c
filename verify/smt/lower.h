// Rewrites a term into the operations that are handed to Z3: overflow tests become plain
// arithmetic, and what the options abstract becomes an uninterpreted function.
#pragma once

#include "verify/smt/solver.h"

// `done` remembers the results, so keep one for each combination of options.
Term lower_term(Terms *terms, TermMap *done, Term root, SolverOptions options);
