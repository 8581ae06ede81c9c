// Chunks: runs of bytes (see Scalar), and values as they lie in memory.
#pragma once

#include "verify/prove/bounded/encoding.h"

static inline uint32_t chunk_size(Scalar bytes) {
    return bytes.bits->bits / 8;
}
Scalar chunk_slice(Encoding *encoding, Scalar bytes, uint32_t from, uint32_t size);
// The lowest address comes first.
Scalar chunk_join(Encoding *encoding, const Scalar *parts, uint32_t count);
Scalar chunk_repeat(Encoding *encoding, Scalar byte, uint32_t count);

// The type's store size must not be 0. Padding is undef.
Scalar chunk_of_value(Side *side, const Type *type, Scalars lanes);
Scalars chunk_to_value(Side *side, const Type *type, Scalar bytes);
