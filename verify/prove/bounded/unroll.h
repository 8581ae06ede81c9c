// Runs both functions of a question symbolically, with their loops unrolled.
#pragma once

#include "verify/prove/bounded/encoding.h"

// Fills both sides of an encoding in which only the fields before `provenance_bits` are set.
// May leave through `escape`.
void unroll_functions(Encoding *encoding);
