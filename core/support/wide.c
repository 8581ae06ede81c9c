// Past 64 bits each operation views its operands as GMP integers and wraps the exact result.
#include "core/support/wide.h"

#include "core/support/base.h"
#include "core/support/map.h"

#include <gmp.h>
#include <inttypes.h>

_Static_assert(GMP_LIMB_BITS == 64, "words are handed to GMP as limbs");

static size_t word_count(uint32_t bits) {
    return bits <= 64 ? 1 : ((size_t)bits + 63) / 64;
}

static Wide small(uint32_t bits, uint64_t value) {
    return (Wide){.bits = bits, .small = value & low_mask(bits)};
}

// `fill` is the word that extends the number.
static Wide extend(Arena *arena, uint32_t bits, const uint64_t *words, size_t count,
                   uint64_t fill) {
    if (bits <= 64)
        return small(bits, count ? words[0] : fill);
    size_t total = word_count(bits);
    uint64_t *copy = ARENA_ARRAY(arena, uint64_t, total);
    for (size_t i = 0; i < total; i++)
        copy[i] = i < count ? words[i] : fill;
    copy[total - 1] &= low_mask((bits - 1) % 64 + 1);
    return (Wide){.bits = bits, .words = copy};
}

Wide wide_from_words(Arena *arena, uint32_t bits, const uint64_t *words, size_t count) {
    return extend(arena, bits, words, count, 0);
}

Wide wide_from_u64(Arena *arena, uint32_t bits, uint64_t value) {
    return extend(arena, bits, &value, 1, 0);
}

Wide wide_from_i64(Arena *arena, uint32_t bits, int64_t value) {
    uint64_t word = (uint64_t)value;
    return extend(arena, bits, &word, 1, value < 0 ? UINT64_MAX : 0);
}

Wide wide_copy(Arena *arena, Wide a) {
    return wide_zext(arena, a, a.bits);
}

static void load(mpz_t number, Wide a, bool is_signed) {
    mpz_t view;
    mpz_init_set(number, mpz_roinit_n(view, wide_words(&a), (mp_size_t)word_count(a.bits)));
    if (is_signed && wide_is_negative(a)) {
        mpz_neg(number, number);
        mpz_fdiv_r_2exp(number, number, a.bits);
        mpz_neg(number, number);
    }
}

// Wraps the number to the width, and frees it.
static Wide finish(Arena *arena, mpz_t number, uint32_t bits) {
    mpz_fdiv_r_2exp(number, number, bits);
    Wide result = wide_from_words(arena, bits, mpz_limbs_read(number), mpz_size(number));
    mpz_clear(number);
    return result;
}

static Wide binary(Arena *arena, void (*operation)(mpz_ptr, mpz_srcptr, mpz_srcptr), Wide a, Wide b,
                   bool is_signed) {
    mpz_t left, right;
    load(left, a, is_signed);
    load(right, b, is_signed);
    operation(left, left, right);
    mpz_clear(right);
    return finish(arena, left, a.bits);
}

static Wide shift(Arena *arena, void (*operation)(mpz_ptr, mpz_srcptr, mp_bitcnt_t), Wide a,
                  uint64_t amount, bool is_signed, uint32_t bits) {
    mpz_t number;
    load(number, a, is_signed);
    operation(number, number, MIN(amount, a.bits));
    return finish(arena, number, bits);
}

Wide wide_parse(Arena *arena, uint32_t bits, const char *digits, size_t length, int base) {
    if (bits > 64) {
        mpz_t number;
        mpz_init_set_str(number, arena_strndup(arena, digits, length), base);
        return finish(arena, number, bits);
    }
    bool negative = length && digits[0] == '-';
    uint64_t value = 0;
    for (size_t i = negative; i < length; i++) {
        int digit = digits[i] <= '9' ? digits[i] - '0' : (digits[i] | 32) - 'a' + 10;
        value = value * (uint64_t)base + (uint64_t)digit;
    }
    return small(bits, negative ? 0 - value : value);
}

Wide wide_signed_min(Arena *arena, uint32_t bits) {
    return wide_shl(arena, wide_from_u64(arena, bits, 1), bits - 1);
}

Wide wide_signed_max(Arena *arena, uint32_t bits) {
    return wide_not(arena, wide_signed_min(arena, bits));
}

int64_t wide_low_signed(Wide a) {
    return sign_extend(wide_low(a), MIN(a.bits, 64));
}

uint64_t wide_saturate(Wide a) {
    return a.bits <= 64 || a.bits - wide_leading_zeros(a) <= 64 ? wide_low(a) : UINT64_MAX;
}

bool wide_fits_i64(Wide a) {
    if (a.bits <= 64)
        return true;
    uint32_t high_ones = wide_popcount(a) - (uint32_t)__builtin_popcountll(wide_low(a));
    return high_ones == (wide_bit(a, 63) ? a.bits - 64 : 0);
}

bool wide_is_zero(Wide a) {
    return wide_saturate(a) == 0;
}

bool wide_is_one(Wide a) {
    return wide_saturate(a) == 1;
}

bool wide_is_all_ones(Wide a) {
    return a.bits <= 64 ? a.small == low_mask(a.bits) : wide_popcount(a) == a.bits;
}

bool wide_equal(Wide a, Wide b) {
    return a.bits == b.bits && wide_compare_unsigned(a, b) == 0;
}

int wide_compare_unsigned(Wide a, Wide b) {
    if (a.bits <= 64)
        return (a.small > b.small) - (a.small < b.small);
    return mpn_cmp(a.words, b.words, (mp_size_t)word_count(a.bits));
}

int wide_compare_signed(Wide a, Wide b) {
    int signs = wide_is_negative(b) - wide_is_negative(a);
    return signs ? signs : wide_compare_unsigned(a, b);
}

uint32_t wide_leading_zeros(Wide a) {
    const uint64_t *words = wide_words(&a);
    for (size_t i = word_count(a.bits); i--;)
        if (words[i])
            return a.bits - (uint32_t)(i * 64 + 64) + (uint32_t)__builtin_clzll(words[i]);
    return a.bits;
}

uint32_t wide_trailing_zeros(Wide a) {
    const uint64_t *words = wide_words(&a);
    for (size_t i = 0; i < word_count(a.bits); i++)
        if (words[i])
            return (uint32_t)(i * 64) + (uint32_t)__builtin_ctzll(words[i]);
    return a.bits;
}

uint32_t wide_popcount(Wide a) {
    return (uint32_t)mpn_popcount(wide_words(&a), (mp_size_t)word_count(a.bits));
}

uint64_t wide_hash(Wide a) {
    return hash_mix(a.bits, a.bits <= 64 ? a.small : hash_bytes(a.words, word_count(a.bits) * 8));
}

#define WRAPPING(name, operator, gmp)                                 \
    Wide wide_##name(Arena *arena, Wide a, Wide b) {                  \
        return a.bits <= 64 ? small(a.bits, a.small operator b.small) \
                            : binary(arena, gmp, a, b, false);        \
    }
WRAPPING(add, +, mpz_add)
WRAPPING(sub, -, mpz_sub)
WRAPPING(mul, *, mpz_mul)
WRAPPING(and, &, mpz_and)
WRAPPING(or, |, mpz_ior)
WRAPPING(xor, ^, mpz_xor)

Wide wide_udiv(Arena *arena, Wide a, Wide b) {
    if (wide_is_zero(b))
        return wide_from_i64(arena, a.bits, -1);
    return a.bits <= 64 ? small(a.bits, a.small / b.small) : binary(arena, mpz_tdiv_q, a, b, false);
}

Wide wide_urem(Arena *arena, Wide a, Wide b) {
    if (wide_is_zero(b))
        return a;
    return a.bits <= 64 ? small(a.bits, a.small % b.small) : binary(arena, mpz_tdiv_r, a, b, false);
}

Wide wide_sdiv(Arena *arena, Wide a, Wide b) {
    if (wide_is_zero(b))
        return wide_from_i64(arena, a.bits, wide_is_negative(a) ? 1 : -1);
    if (wide_is_all_ones(b))
        return wide_neg(arena, a);
    return a.bits <= 64 ? small(a.bits, (uint64_t)(wide_low_signed(a) / wide_low_signed(b)))
                        : binary(arena, mpz_tdiv_q, a, b, true);
}

Wide wide_srem(Arena *arena, Wide a, Wide b) {
    return wide_sub(arena, a, wide_mul(arena, wide_sdiv(arena, a, b), b));
}

Wide wide_not(Arena *arena, Wide a) {
    return wide_xor(arena, a, wide_from_i64(arena, a.bits, -1));
}

Wide wide_neg(Arena *arena, Wide a) {
    return wide_sub(arena, wide_from_u64(arena, a.bits, 0), a);
}

Wide wide_shl(Arena *arena, Wide a, uint64_t amount) {
    return a.bits <= 64 ? small(a.bits, amount < 64 ? a.small << amount : 0)
                        : shift(arena, mpz_mul_2exp, a, amount, false, a.bits);
}

Wide wide_lshr(Arena *arena, Wide a, uint64_t amount) {
    return wide_extract(arena, a, (uint32_t)MIN(amount, a.bits), a.bits);
}

Wide wide_ashr(Arena *arena, Wide a, uint64_t amount) {
    return a.bits <= 64 ? small(a.bits, (uint64_t)(wide_low_signed(a) >> MIN(amount, 63)))
                        : shift(arena, mpz_fdiv_q_2exp, a, amount, true, a.bits);
}

Wide wide_zext(Arena *arena, Wide a, uint32_t bits) {
    return wide_from_words(arena, bits, wide_words(&a), word_count(a.bits));
}

Wide wide_sext(Arena *arena, Wide a, uint32_t bits) {
    return a.bits <= 64 ? wide_from_i64(arena, bits, wide_low_signed(a))
                        : shift(arena, mpz_mul_2exp, a, 0, true, bits);
}

Wide wide_extract(Arena *arena, Wide a, uint32_t low, uint32_t bits) {
    return a.bits <= 64 ? wide_from_u64(arena, bits, low < 64 ? a.small >> low : 0)
                        : shift(arena, mpz_fdiv_q_2exp, a, low, false, bits);
}

Wide wide_concat(Arena *arena, Wide high, Wide low) {
    uint32_t bits = high.bits + low.bits;
    return wide_or(arena, wide_shl(arena, wide_zext(arena, high, bits), low.bits),
                   wide_zext(arena, low, bits));
}

void wide_print(Buffer *out, Wide a, bool is_signed) {
    if (a.bits <= 64 && is_signed) {
        buffer_printf(out, "%" PRId64, wide_low_signed(a));
    } else if (a.bits <= 64) {
        buffer_printf(out, "%" PRIu64, a.small);
    } else {
        mpz_t number;
        load(number, a, is_signed);
        buffer_reserve(out, mpz_sizeinbase(number, 10) + 2);
        out->length += strlen(mpz_get_str(out->data + out->length, 10, number));
        mpz_clear(number);
    }
}
