// A model as a witness for the interpreter.
#pragma once

#include "verify/interp/witness.h"
#include "verify/prove/bounded/strategy.h"

// The witness is in `arena` and does not point into the encoding. It keeps what it can express.
Witness *describe_model(Arena *arena, const Game *game, const Model *model);
