// Objects, and what pointers into them mean (Language Reference: "Allocated Objects").
#pragma once

#include "verify/prove/bounded/encoding.h"

// The width of a pointer type, which must also be that of its indices.
uint32_t pointer_width(Encoding *encoding, const Type *type);
Term provenance_object(const Encoding *encoding, Term provenance);
Term provenance_tag(const Encoding *encoding, Term provenance);
Term provenance_is_local(const Encoding *encoding, Term provenance);
static inline bool region_is_local(const Region *region) {
    return region && !region->global;
}
// The side's region for a local object of the other side, or 0.
uint32_t pointer_partner_region(const Side *side, const Region *other);

Scalar pointer_null(Side *side, const Type *type);
Scalar pointer_to_global(Side *side, const Global *global);
Scalar pointer_from_integer(Side *side, Scalar integer, const Type *type);
// A provenance that the adversary supplies: external, or one of the regions in `escaped`.
Term pointer_foreign_provenance(Side *side, Term raw, Reach escaped, bool keeps_tag);
// The adversary's pointer, where a null address has null's provenance.
Scalar pointer_normalize_null(Side *side, Scalar pointer, const Type *type);

// Whether the collector moves a reference: null and constants stay.
Term pointer_moves(Side *side, Scalar reference);

// A new local object for the instruction in hand, or for byval parameter `parameter - 1`.
Scalar pointer_allocate(Side *side, Term size, uint64_t align, bool alive, uint32_t parameter);
// The region comes alive beside all that are.
void pointer_revive(Side *side, uint32_t region);
// The region that a pointer surely points into, or 0.
uint32_t pointer_sole_region(const Side *side, Scalar pointer);
// It can only point into objects that nothing else sees.
bool pointer_is_private(const Side *side, Scalar pointer);
// The next region after `region` that is in `reach`, or 0.
uint32_t pointer_next_region(const Side *side, Reach reach, uint32_t region);
#define FOR_EACH_REGION(index, side, reach)                           \
    for (uint32_t index = pointer_next_region(side, reach, 0); index; \
         index = pointer_next_region(side, reach, index))
Term pointer_in_region(const Side *side, Scalar pointer, uint32_t region);
// Makes regions, and all that they hold, visible to callees.
void pointer_escape(Side *side, Reach reach);
Reach pointer_closure(const Side *side, Reach reach);
// Their addresses become known as integers.
void pointer_expose(Side *side, Reach reach);

// What to add to a pointer's bits to get its address.
Term pointer_origin(Side *side, Scalar pointer);
Term pointer_address(Side *side, Scalar pointer);
// Stands for the address in tests for zero and for alignment up to `align`.
Term pointer_address_for_tests(Side *side, Scalar pointer, uint64_t align);
Term pointer_misaligned(Side *side, Scalar pointer, uint64_t align);
// Bits that compare as the two addresses do.
void pointer_comparable(Side *side, Predicate predicate, uint32_t flags, Scalar *a, Scalar *b);

// In the terms of the pointer's own bits. `object` and `global` are not set.
Extent pointer_extent(Side *side, const State *state, Scalar pointer, uint32_t space);
Term pointer_spans(Terms *terms, const Extent *extent, Term bits, Term length);
Term pointer_callee_frees(Terms *terms, Term event, Term object);
// Whether an external object has been freed.
Term pointer_freed(Side *side, const State *state, Term object);
// The global with that number, or NULL.
const Extent *pointer_global_extent(const Encoding *encoding, uint64_t object);
Scalar pointer_offset(Side *side, Scalar pointer, Term bytes);
// `indices` are free of masks.
Scalar pointer_gep(Side *side, Scalar base, const Type *pointer_type, Type *source_type,
                   uint32_t flags, uint32_t count, const Value *const *operands,
                   const Scalar *indices);
