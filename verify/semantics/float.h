// IEEE 754 arithmetic on bit patterns, for half, bfloat, float and double, rounding to nearest
// even. These are plain functions: a NaN result is always the positive quiet NaN with an empty
// payload. What LLVM adds (payloads, fast-math flags) is in float_rules.h.
#pragma once

#include "core/ir/type.h"
#include "core/support/wide.h"

#include <math.h>
#include <string.h>

typedef enum {
    FLOAT_ADD,
    FLOAT_SUB,
    FLOAT_MUL,
    FLOAT_DIV,
    FLOAT_REM, // C's fmod
    FLOAT_FMA,
    FLOAT_SQRT,
    FLOAT_FLOOR,
    FLOAT_CEIL,
    FLOAT_TRUNC,
    FLOAT_ROUND_EVEN,
    FLOAT_ROUND_AWAY,
    // The conversions. One to an integer rounds toward zero, and gives 0 where that does not fit.
    FLOAT_CONVERT,
    FLOAT_FROM_SIGNED,
    FLOAT_FROM_UNSIGNED,
    FLOAT_TO_SIGNED,
    FLOAT_TO_UNSIGNED,
} FloatOperator;

// `from` is the operands' kind and `to` the result's: TYPE_INT or a modelled float.
typedef struct {
    FloatOperator kind;
    TypeKind from;
    TypeKind to;
    uint32_t result_bits;
} FloatStep;

static inline bool float_is_modelled(TypeKind format) {
    return format >= TYPE_HALF && format <= TYPE_DOUBLE;
}
static inline uint32_t float_bits(TypeKind format) {
    return format == TYPE_DOUBLE ? 64 : format == TYPE_FLOAT ? 32 : 16;
}
// The stored bits of the significand.
static inline uint32_t float_fraction_bits(TypeKind format) {
    return format == TYPE_DOUBLE ? 52 : format == TYPE_FLOAT ? 23 : format == TYPE_HALF ? 10 : 7;
}
static inline uint64_t float_sign(TypeKind format) {
    return UINT64_C(1) << (float_bits(format) - 1);
}
static inline uint64_t float_infinity(TypeKind format) {
    return (float_sign(format) - 1) & ~low_mask(float_fraction_bits(format));
}
static inline uint64_t float_quiet_bit(TypeKind format) {
    return UINT64_C(1) << (float_fraction_bits(format) - 1);
}
static inline uint64_t float_preferred_nan(TypeKind format) {
    return float_infinity(format) | float_quiet_bit(format);
}
static inline uint32_t float_operand_count(FloatOperator kind) {
    return kind == FLOAT_FMA ? 3 : kind <= FLOAT_REM ? 2 : 1;
}
// 2^exponent, or infinity where that is too large.
static inline uint64_t float_power_of_two(TypeKind format, uint32_t exponent) {
    uint64_t bias = float_infinity(format) >> (float_fraction_bits(format) + 1);
    return exponent > bias ? float_infinity(format)
                           : (bias + exponent) << float_fraction_bits(format);
}
// The least float that is at least 2^exponent + 1.
static inline uint64_t float_beyond_power(TypeKind format, uint32_t exponent) {
    uint32_t fraction = float_fraction_bits(format);
    uint64_t one = UINT64_C(1) << (exponent < fraction ? fraction - exponent : 0);
    return MIN(float_power_of_two(format, exponent) + one, float_infinity(format));
}

double float_narrow_to_double(TypeKind format, uint64_t bits);
uint64_t float_narrow_from_double(TypeKind format, double value);

// Exact, but for a NaN's payload.
static inline double float_to_double(TypeKind format, uint64_t bits) {
    if (format == TYPE_DOUBLE) {
        double value = 0;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (format != TYPE_FLOAT)
        return float_narrow_to_double(format, bits);
    uint32_t word = (uint32_t)bits;
    float value = 0;
    memcpy(&value, &word, sizeof value);
    return value;
}

static inline uint64_t float_from_double(TypeKind format, double value) {
    if (isnan(value))
        return float_preferred_nan(format);
    if (format == TYPE_DOUBLE) {
        uint64_t bits = 0;
        memcpy(&bits, &value, sizeof bits);
        return bits;
    }
    if (format != TYPE_FLOAT)
        return float_narrow_from_double(format, value);
    float rounded = (float)value;
    uint32_t word = 0;
    memcpy(&word, &rounded, sizeof word);
    return word;
}

// Add, subtract, multiply or divide. A double has over twice the precision of the narrower
// formats, so rounding twice gives the same result as rounding once.
static inline uint64_t float_basic(FloatOperator kind, TypeKind format, uint64_t a, uint64_t b) {
    double x = float_to_double(format, a);
    double y = float_to_double(format, b);
    return float_from_double(format, kind == FLOAT_ADD   ? x + y
                                     : kind == FLOAT_SUB ? x - y
                                     : kind == FLOAT_MUL ? x * y
                                                         : x / y);
}

// Reads float_operand_count operands. The arena is touched only for integers past 64 bits.
Wide float_evaluate(Arena *arena, FloatStep step, const Wide *operands);
