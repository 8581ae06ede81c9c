// Algebra that neither linear arithmetic nor a search over bits does well.
#pragma once

#include "verify/symbolic/term.h"

// A formula that is satisfiable if and only if the given one is. Equations among its conjuncts are
// solved for a variable, and products are multiplied out, so equal polynomials become equal terms.
Term polynomial_simplify(Terms *terms, Term formula);
// With `multiples`, a product with a constant counts too.
bool polynomial_has_product(Terms *terms, Term formula, bool multiples);
