// Faults of a target that no run need show. They refute nothing, and stand in the way of each
// proof.
#pragma once

#include "verify/rung.h"

// NULL, or a phrase that says why no proof of equal behaviour is enough.
const char *objection_find(Arena *arena, const Question *question);
