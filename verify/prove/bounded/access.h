// Instructions that touch memory, and what makes an access undefined.
#pragma once

#include "verify/prove/bounded/history.h"

// An alloca, load, store, fence, cmpxchg or atomicrmw: the instruction in hand.
Scalars access_instruction(Side *side);
// memcpy, memmove and memset, as intrinsics or as library calls. Returns the destination.
Scalar access_block(Side *side, bool copies, bool may_overlap, bool is_volatile);
// Checks a read of `place` where its guard holds. Returns where the object is a dead stack slot.
Term access_check_read(Side *side, Place place, const Type *pointer_type);
// A checked read of bytes.
Scalar access_read(Side *side, Scalar pointer, const Type *pointer_type, uint64_t align,
                   uint64_t size);
void access_require_dereferenceable(Side *side, Term condition, Scalar pointer,
                                    const Type *pointer_type, Term length);
// A load of a type that does not fill its last byte.
bool access_is_ragged(const Instr *instr);
// The attributes of the parameter that a pointer may be based on: where it has `kind`.
Term access_based_on(const Side *side, Scalar pointer, AttrKind kind);
// Makes the side undefined where its accesses break a noalias parameter.
void access_check_noalias(Side *side);
// The side takes or calls one address, or compares two. The target may not be alone in so
// capturing a parameter.
void access_show_address(Side *side, const Scalar *pointers, uint32_t count);
