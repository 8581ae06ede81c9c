// Nondeterminism. A choice is a variable: the adversary picks the target's, and the source may pick
// its own to match. Undef stays a mask for as long as a value is only moved. An operation that
// computes with it turns the mask into an open choice, and each later use of the result gets its
// own copy of that choice (Language Reference: "Undefined Values").
#pragma once

#include "verify/prove/bounded/encoding.h"

Term choice_new(Side *side, ChosenKind kind, ChoiceLife life, Term about, uint32_t bits,
                const Origin *origin);
// A value of the target that a choice of the source about the same term may copy.
void choice_offer(Side *side, ChosenKind kind, Term about, Term value);
// A place in memory, picked by the adversary after the source's frozen choices.
Term choice_location(Encoding *encoding, uint32_t bits);
// Of the instruction in hand.
const Origin *choice_origin(Side *side, uint32_t operand, uint32_t lane);
// NULL for any other term.
const Choice *choice_of(const Encoding *encoding, Term term);

// Frozen choices come first, the target's before the source's. The others are late: they answer.
bool choice_is_late(const Choice *choice);
// HAS_PER_ELEMENT: a choice that a float operation makes for each element of a set of values.
enum { HAS_OPEN = 1, HAS_LATE = 2, HAS_SOURCE_CHOICE = 4, HAS_PER_ELEMENT = 8 };
uint32_t choice_traits(Encoding *encoding, Term term);
// Where some undef that the term was computed from has a bit that is free.
Term choice_varies(Encoding *encoding, Term term);

// The lane with new choices for its open ones. Lanes renewed with one map stay correlated.
// To freeze is to pick one element, so LIFE_FROZEN also fixes the choices made for each element.
Scalar choice_renew(Side *side, TermMap *map, Scalar lane, ChoiceLife life);
Scalars choice_renew_all(Side *side, Scalars lanes);
// The lane with a choice in place of its mask.
Scalar choice_resolve(Side *side, Scalar lane, ChoiceLife life, const Origin *origin);
// The one value of a lane that must be well defined where `needed` holds, or the run is undefined.
Scalar choice_settle(Side *side, Scalar lane, Term needed);
