// The adversary: calls of unknown functions, and volatile and atomic accesses.
//
// What may write memory is an event. Events are numbered along a run, and what the n-th one returns
// and writes is a function of n, the same on both sides; refine.h requires that the n-th events be
// alike. A call that writes nothing is a function of its arguments and of the memory that it reads.
#pragma once

#include "verify/prove/bounded/encoding.h"

// The call, invoke, statepoint or va_arg in hand. Side.state becomes the state after it returns,
// and `unwound` that in which it unwinds.
Scalars event_call(Side *side, State *unwound);
// Whether the landing pad of the invoke in hand takes the exception.
Term event_is_caught(Side *side, const State *unwound);
// The value of the landingpad in hand.
Scalars event_exception(Side *side);

// Makes the access in hand an event if others can observe it. Returns the event's number where
// they may also change what it reads; else NULL.
Term event_access(Side *side, Scalars pointers, Scalars values);
Scalar event_loaded(Side *side, Term event, Scalar bytes);
