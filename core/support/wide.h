// Immutable integers of any fixed width, with wrapping arithmetic. Up to 64 bits nothing is
// allocated and the arena is not touched; wider ones use GMP. Both operands have one width.
#pragma once

#include "core/support/arena.h"
#include "core/support/buffer.h"

typedef struct {
    uint32_t bits;
    union {
        uint64_t small;        // bits <= 64
        const uint64_t *words; // least significant first
    };                         // bits above the width are zero
} Wide;

Wide wide_from_u64(Arena *arena, uint32_t bits, uint64_t value);
Wide wide_from_i64(Arena *arena, uint32_t bits, int64_t value);
// Copies `count` words, and truncates or extends with zeros.
Wide wide_from_words(Arena *arena, uint32_t bits, const uint64_t *words, size_t count);
// Digits in base 10 or 16 after an optional '-'; wraps to the width.
Wide wide_parse(Arena *arena, uint32_t bits, const char *digits, size_t length, int base);
Wide wide_copy(Arena *arena, Wide a);
Wide wide_signed_min(Arena *arena, uint32_t bits);
Wide wide_signed_max(Arena *arena, uint32_t bits);

static inline const uint64_t *wide_words(const Wide *a) {
    return a->bits <= 64 ? &a->small : a->words;
}
static inline uint64_t wide_low(Wide a) {
    return wide_words(&a)[0];
}
static inline bool wide_bit(Wide a, uint32_t index) {
    return (wide_words(&a)[index / 64] >> (index % 64)) & 1;
}
static inline bool wide_is_negative(Wide a) {
    return wide_bit(a, a.bits - 1);
}
// The low 64 bits, with the sign extended where the number is narrower.
int64_t wide_low_signed(Wide a);
// The unsigned value, or UINT64_MAX where it does not fit.
uint64_t wide_saturate(Wide a);
bool wide_fits_i64(Wide a);
bool wide_is_zero(Wide a);
bool wide_is_one(Wide a);
bool wide_is_all_ones(Wide a);
bool wide_equal(Wide a, Wide b);
// Negative, zero or positive.
int wide_compare_unsigned(Wide a, Wide b);
int wide_compare_signed(Wide a, Wide b);
uint32_t wide_leading_zeros(Wide a);
uint32_t wide_trailing_zeros(Wide a);
uint32_t wide_popcount(Wide a);
uint64_t wide_hash(Wide a);

Wide wide_add(Arena *arena, Wide a, Wide b);
Wide wide_sub(Arena *arena, Wide a, Wide b);
Wide wide_mul(Arena *arena, Wide a, Wide b);
// Division is total, as in SMT-LIB: x / 0 is all ones (sdiv: 1 for negative x), x % 0 is x.
Wide wide_udiv(Arena *arena, Wide a, Wide b);
Wide wide_urem(Arena *arena, Wide a, Wide b);
Wide wide_sdiv(Arena *arena, Wide a, Wide b);
Wide wide_srem(Arena *arena, Wide a, Wide b);
Wide wide_and(Arena *arena, Wide a, Wide b);
Wide wide_or(Arena *arena, Wide a, Wide b);
Wide wide_xor(Arena *arena, Wide a, Wide b);
Wide wide_not(Arena *arena, Wide a);
Wide wide_neg(Arena *arena, Wide a);
// A shift by the width or more moves every bit out.
Wide wide_shl(Arena *arena, Wide a, uint64_t amount);
Wide wide_lshr(Arena *arena, Wide a, uint64_t amount);
Wide wide_ashr(Arena *arena, Wide a, uint64_t amount);
// Both truncate where `bits` is smaller.
Wide wide_zext(Arena *arena, Wide a, uint32_t bits);
Wide wide_sext(Arena *arena, Wide a, uint32_t bits);
Wide wide_extract(Arena *arena, Wide a, uint32_t low, uint32_t bits);
Wide wide_concat(Arena *arena, Wide high, Wide low);

// In decimal.
void wide_print(Buffer *out, Wide a, bool is_signed);
