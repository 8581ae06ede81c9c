// Drives the SSA updater's interface on a random graph and checks every answer.
#pragma once

#include "core/support/buffer.h"
#include "fuzz/gen/choices.h"

// Returns false, with the fault and the function appended to `error`, where an answer is wrong.
bool ssa_exercise(Choices *choices, Buffer *error);
