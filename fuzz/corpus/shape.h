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

// An instruction's form is its opcode, flags, kinds of type and what gives its operands.
typedef struct {
    uint64_t form;      // a hash of that
    int64_t difference; // how many more of it the target has
} ShapeChange;
typedef VEC(ShapeChange) ShapeChanges;

// The forms of which the two functions do not have equally many.
ShapeChanges shape_changes(Arena *arena, const Function *source, const Function *target);

// It computes the next value of a phi from that phi.
bool shape_is_step(const Instr *instr);
