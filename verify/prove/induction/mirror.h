// Branches that the target has turned around, testing the opposite and swapping the successors.
#pragma once

#include "verify/rung.h"

// An equivalent copy of the target in which they point as the source's do; NULL where there is none
// to turn. Blocks are matched by their position, so both functions must have as many.
Function *mirror_branches_back(Arena *arena, const Function *source, const Function *target);
