// Loops that end after a few iterations whatever the inputs are, such as those that shift a value
// out or square a counter. Their states can be listed, which needs no template.
#pragma once

#include "verify/prove/induction/guesses.h"

// That the header's phis are in one of the listed states. NULL unless the source surely leaves the
// loop in one of them. Unlike a guess this is a theorem: each state is the successor of the one
// before, and the last fails a test that every further iteration has to pass.
Term orbit_of(Header *header);
