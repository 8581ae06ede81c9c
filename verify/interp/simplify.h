// Makes a witness that refutes as plain as it can be: no poison or undef unless needed, small
// numbers, and no contents or effects of callees that do not matter.
#pragma once

#include "verify/interp/duel.h"

// Changes the witness in place, keeping the kind of fault. `cost` is what its replay takes, in
// steps. Marks in `irrelevant` the arguments for which other values did as well.
void simplify_witness(Duel *duel, Witness *witness, Round round, FaultKind kind, uint64_t cost,
                      bool *irrelevant);
