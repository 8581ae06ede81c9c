// Everything is computed in double and rounded to the format. Where that would round twice (a
// fused multiply-add, a wide integer), the first rounding is to odd, which the second absorbs.
#include "verify/semantics/float.h"

static int least_exponent(TypeKind format) {
    return 1 - (int)(float_infinity(format) >> (float_fraction_bits(format) + 1));
}

double float_narrow_to_double(TypeKind format, uint64_t bits) {
    uint32_t fraction_bits = float_fraction_bits(format);
    uint64_t magnitude = bits & (float_sign(format) - 1);
    uint64_t field = magnitude >> fraction_bits;
    uint64_t significand = (magnitude & low_mask(fraction_bits)) | (uint64_t)(field != 0)
                                                                       << fraction_bits;
    int exponent = least_exponent(format) + (int)MAX(field, 1) - 1 - (int)fraction_bits;
    double value = magnitude < float_infinity(format)    ? ldexp((double)significand, exponent)
                   : magnitude == float_infinity(format) ? INFINITY
                                                         : NAN;
    return bits & float_sign(format) ? -value : value;
}

uint64_t float_narrow_from_double(TypeKind format, double value) {
    uint32_t fraction_bits = float_fraction_bits(format);
    uint64_t sign = signbit(value) ? float_sign(format) : 0;
    if (value == 0 || isinf(value))
        return sign | (value == 0 ? 0 : float_infinity(format));
    int exponent = MAX(ilogb(value), least_exponent(format));
    uint64_t significand = (uint64_t)nearbyint(ldexp(fabs(value), (int)fraction_bits - exponent));
    // The leading one, and a carry out of it, count into the exponent field.
    uint64_t magnitude =
        ((uint64_t)(exponent - least_exponent(format)) << fraction_bits) + significand;
    return sign | MIN(magnitude, float_infinity(format));
}

static double multiply_add(TypeKind format, double x, double y, double z) {
    if (format == TYPE_DOUBLE)
        return fma(x, y, z);
    double product = x * y; // exact
    double sum = product + z;
    if (!isfinite(sum))
        return sum;
    double from_z = sum - product;
    double error = (product - (sum - from_z)) + (z - from_z);
    if (error == 0 || (float_from_double(TYPE_DOUBLE, sum) & 1))
        return sum;
    return nextafter(sum, error > 0 ? INFINITY : -INFINITY);
}

static double from_integer(Arena *arena, TypeKind format, Wide a, bool is_signed) {
    bool negative = is_signed && wide_is_negative(a);
    Wide magnitude = negative ? wide_neg(arena, a) : a;
    uint32_t length = a.bits - wide_leading_zeros(magnitude);
    uint32_t kept = format == TYPE_DOUBLE ? 64 : 53;
    uint32_t dropped = length > kept ? length - kept : 0;
    uint64_t top = wide_low(wide_lshr(arena, magnitude, dropped));
    if (dropped && wide_trailing_zeros(magnitude) < dropped)
        top |= 1;
    double value = dropped ? ldexp((double)top, (int)dropped) : (double)top;
    return negative ? -value : value;
}

static Wide to_integer(Arena *arena, double value, uint32_t bits, bool is_signed) {
    double whole = trunc(value);
    double top = ldexp(1, (int)bits - is_signed);
    if (!isfinite(whole) || whole >= top || whole < (is_signed ? -top : 0))
        return wide_from_u64(arena, bits, 0);
    int shift = fabs(whole) < 0x1p63 ? 0 : ilogb(whole) - 52;
    Wide magnitude = wide_from_u64(arena, bits, (uint64_t)ldexp(fabs(whole), -shift));
    magnitude = wide_shl(arena, magnitude, (uint64_t)shift);
    return whole < 0 ? wide_neg(arena, magnitude) : magnitude;
}

static double in_double(FloatStep step, const Wide *operands) {
    double x[3] = {0};
    for (uint32_t i = 0; i < float_operand_count(step.kind); i++)
        x[i] = float_to_double(step.from, operands[i].small);
    switch (step.kind) {
    case FLOAT_REM:
        return fmod(x[0], x[1]);
    case FLOAT_FMA:
        return multiply_add(step.from, x[0], x[1], x[2]);
    case FLOAT_SQRT:
        return sqrt(x[0]);
    case FLOAT_FLOOR:
        return floor(x[0]);
    case FLOAT_CEIL:
        return ceil(x[0]);
    case FLOAT_TRUNC:
        return trunc(x[0]);
    case FLOAT_ROUND_EVEN:
        return nearbyint(x[0]);
    case FLOAT_ROUND_AWAY:
        return round(x[0]);
    default:
        return x[0];
    }
}

Wide float_evaluate(Arena *arena, FloatStep step, const Wide *operands) {
    if (step.to == TYPE_INT)
        return to_integer(arena, in_double(step, operands), step.result_bits,
                          step.kind == FLOAT_TO_SIGNED);
    uint64_t bits = 0;
    if (step.kind <= FLOAT_DIV)
        bits = float_basic(step.kind, step.to, operands[0].small, operands[1].small);
    else if (step.from == TYPE_INT)
        bits = float_from_double(
            step.to, from_integer(arena, step.to, operands[0], step.kind == FLOAT_FROM_SIGNED));
    else
        bits = float_from_double(step.to, in_double(step, operands));
    return wide_from_u64(arena, step.result_bits, bits);
}
