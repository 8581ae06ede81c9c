// The concrete rung: both functions on the same generated inputs.
#pragma once

#include "verify/rung.h"

// Gives `refuted`, `tested` or `unknown`. It makes about 4 * budget runs, and from BUDGET_DEFAULT
// on a few long ones. Below BUDGET_DEFAULT the witness of a refutation is not simplified.
Answer concrete_search(Arena *arena, const Question *question);
