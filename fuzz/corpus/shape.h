// Triage: what two failures share when they come from one fault.
#pragma once

#include "fuzz/corpus/case.h"

// The kind of a refutation, or the reason of any other fault without the names and numbers of the
// particular case: the broken rule, the signal with the top stack frames, or an assertion.
const char *shape_cause(Arena *arena, const Sighting *sighting);
// The verdict, the class and what tells this fault from others of its pass. It is meant for a
// reduced case. `target` may be NULL.
const char *shape_of(Arena *arena, const Sighting *sighting, const Function *source,
                     const Function *target);
