// The source's first strategy: make each choice as the target makes the corresponding one.
#pragma once

#include "verify/prove/bounded/encoding.h"

// A term for each choice of the source, by index. `mentioned` marks the choices that matter.
const Term *imitate_target(Encoding *encoding, const bool *mentioned);
// Whether the source, in making that choice, can know the value.
bool imitate_may_use(Encoding *encoding, const Choice *choice, Term value);
