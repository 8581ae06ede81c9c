// Rung 4: both functions unrolled into terms, and refinement put to the solver.
#pragma once

#include "verify/rung.h"

// `proved` where every defined run ends within the unrolling, `bounded` where some do not,
// `refuted` for a model that the interpreter has replayed, and otherwise `unknown` with the cause.
Answer bounded_search(Arena *arena, const Question *question);
