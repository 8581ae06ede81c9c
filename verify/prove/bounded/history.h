// The contents of memory. Each region has a history: a graph of the writes that may have reached
// it, which a read walks backwards. Bytes travel in runs (see Scalar), so that a value that is
// stored and loaded whole stays one term.
#pragma once

#include "verify/prove/bounded/encoding.h"

enum { LONGEST_RUN = 4096 };

// Bytes of memory, with what is known of their address.
typedef struct {
    Scalar pointer;
    uint64_t align;
    Term length;
    Term guard; // where a write to them happened
} Place;
typedef VEC(Place) PlaceList;

RegionState history_state(const Side *side, const State *state, uint32_t region);
void history_set_alive(Side *side, uint32_t region, Term alive);
const History *history_merge(Side *side, Term condition, const History *then,
                             const History *otherwise);

// These check nothing. The pointers are settled, and aligned as stated.
Scalar history_read(Side *side, const State *state, Scalar pointer, uint64_t align, uint32_t size);
void history_store(Side *side, Term condition, Scalar pointer, uint64_t align, Scalar bytes);
void history_fill(Side *side, Place place, Scalar byte);
void history_copy(Side *side, Place place, Scalar from, uint64_t from_align);
// The whole of a local region becomes uninitialized.
void history_reset(Side *side, uint32_t region);
// Event number `event` may write the region; of external memory only `objects`, if any are listed.
// With `all`, nothing that it held before can be told apart from what the callee leaves.
void history_clobber(Side *side, uint32_t region, Term event, TermList objects, bool all);

// Adds the places that the function itself wrote since the region was last replaced.
void history_writes(Side *side, const State *state, uint32_t region, PlaceList *places);

// A byte that the adversary supplies, as the fields of one uninterpreted value.
typedef struct {
    Term bits;
    Term undef;
    Term poison;
    Term provenance;
    Term written;
} ForeignByte;
ForeignByte history_unpack(Terms *terms, Term packed);
