// Rung 3: closes the obligations of the product (product.h) with loop invariants and Z3, for any
// number of iterations. It uses no analysis that a pass uses.
#pragma once

#include "verify/rung.h"

// `proved`; `unknown` with the obligation that stayed open; or `error` where Z3 failed.
Answer induction_prove(Arena *arena, const Question *question);
