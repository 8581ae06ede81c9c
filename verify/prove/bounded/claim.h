// A question as formulas. Each may mention the choices of both sides.
#pragma once

#include "verify/prove/bounded/encoding.h"

typedef struct {
    Encoding *encoding;
    Term defined;   // a real world, in which the source has no undefined behaviour
    Term cut;       // either run is longer than the unrolling
    Term fails;     // `defined`, the source ends, and the target does not refine it
    Term layout;    // objects do not overlap: true in every real world, but seldom needed
    Term plausible; // a witness can describe the world
    Term tidy;      // and its objects are small, and its memory well defined
} Claim;

// False, with `refusal` set, where something is not modelled or the budget runs out.
bool claim_encode(Encoding *encoding, Claim *claim);
