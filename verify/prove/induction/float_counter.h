// Floating-point counters that the target has made integers. A copy of the source counts with an
// integer too and converts it where the float was used. That is the same as long as every value of
// the counter is exact as a float, which is left to be proved.
#pragma once

#include "verify/rung.h"

typedef struct {
    Function *source; // the copy; NULL where no counter seems to have changed
    // Each depends on a phi of its block alone. It must be true whenever that block is entered.
    VEC(const Instr *) exact;
} IntegerCounters;

IntegerCounters float_counters_convert(Arena *arena, const Function *source,
                                       const Function *target);
