// Accesses of the target that do no harm in a run of one thread, and are wrong because others
// reach the same bytes: another thread, a callee, or the caller afterwards.
#pragma once

#include "verify/prove/bounded/encoding.h"

// Where no other thread can reach those bytes, at the instruction in hand.
Term sharing_is_exclusive(Side *side, Scalar pointer, Term length);

// Once both sides are encoded: adds a doubt for each such access.
void sharing_doubt_accesses(Encoding *encoding);
