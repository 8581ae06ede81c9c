// Mathematical integers, with room for sums of 64-bit values, and intervals of them.
#pragma once

#include "core/support/base.h"

// Aligned as arenas align.
__extension__ typedef __int128 Integer __attribute__((aligned(8)));

// Arithmetic saturates at this magnitude. As a bound of an interval it means that there is none.
#define INTEGER_INFINITY ((Integer)1 << 120)

typedef struct {
    Integer low; // both included
    Integer high;
} Interval;

static inline Integer integer_power(uint32_t exponent) {
    return (Integer)1 << exponent;
}
static inline Integer integer_magnitude(Integer a) {
    return a < 0 ? -a : a;
}
static inline bool integer_is_finite(Integer a) {
    return a > -INTEGER_INFINITY && a < INTEGER_INFINITY;
}
static inline Integer integer_clamp(Integer a) {
    return MAX(-INTEGER_INFINITY, MIN(a, INTEGER_INFINITY));
}
// The bits that its magnitude needs.
static inline uint32_t integer_length(Integer a) {
    Integer magnitude = integer_magnitude(a);
    uint64_t high = (uint64_t)(magnitude >> 64), low = (uint64_t)magnitude;
    return high ? 128 - __builtin_clzll(high) : low ? 64 - __builtin_clzll(low) : 0;
}
static inline bool integer_is_power_of_two(Integer a) {
    return a > 0 && !(a & (a - 1));
}
static inline Integer integer_multiply(Integer a, Integer b) {
    if (b == 1)
        return a;
    if (integer_length(a) + integer_length(b) <= 126)
        return integer_clamp(a * b);
    return (a < 0) == (b < 0) ? INTEGER_INFINITY : -INTEGER_INFINITY;
}
// Rounds down. The divisor is positive.
static inline Integer integer_divide(Integer a, Integer divisor) {
    return a / divisor - (a % divisor < 0);
}
// The number with the same low bits, of which there are at most 64.
static inline Integer integer_wrap(Integer a, uint32_t bits, bool is_signed) {
    return is_signed ? (Integer)sign_extend((uint64_t)a, bits)
                     : (Integer)((uint64_t)a & low_mask(bits));
}

static inline Interval interval_of_width(uint32_t bits, bool is_signed) {
    Integer low = is_signed ? -integer_power(bits - 1) : 0;
    return (Interval){low, low + integer_power(bits) - 1};
}
static inline bool interval_contains(Interval outer, Interval inner) {
    return outer.low <= inner.low && inner.high <= outer.high;
}
static inline Interval interval_hull(Interval a, Interval b) {
    return (Interval){MIN(a.low, b.low), MAX(a.high, b.high)};
}
static inline Interval interval_add(Interval a, Interval b) {
    bool no_low = a.low == -INTEGER_INFINITY || b.low == -INTEGER_INFINITY;
    bool no_high = a.high == INTEGER_INFINITY || b.high == INTEGER_INFINITY;
    return (Interval){no_low ? -INTEGER_INFINITY : integer_clamp(a.low + b.low),
                      no_high ? INTEGER_INFINITY : integer_clamp(a.high + b.high)};
}
static inline Interval interval_scale(Interval a, Integer factor) {
    Integer first = integer_multiply(a.low, factor), second = integer_multiply(a.high, factor);
    return factor < 0 ? (Interval){second, first} : (Interval){first, second};
}
static inline Interval interval_multiply(Interval a, Interval b) {
    return interval_hull(interval_scale(a, b.low), interval_scale(a, b.high));
}
