// Part of the template in rules.h: floating-point operations. Classes and comparisons are read
// from the bits, so only arithmetic needs a theory of floats.

RULE Bits SEM(magnitude)(Context *context, TypeKind format, Bits a) {
    return BINARY(OP_AND, a, LIKE(a, float_sign(format) - 1));
}
RULE Truth SEM(magnitude_is)(Context *context, TypeKind format, Bits a, Predicate predicate,
                             uint64_t bound) {
    return COMPARE(predicate, SEM(magnitude)(context, format, a), LIKE(a, bound));
}
RULE Truth SEM(is_nan)(Context *context, TypeKind format, Bits a) {
    return SEM(magnitude_is)(context, format, a, ICMP_UGT, float_infinity(format));
}
RULE Truth SEM(is_quiet_nan)(Context *context, TypeKind format, Bits a) {
    return SEM(magnitude_is)(context, format, a, ICMP_UGE, float_preferred_nan(format));
}
RULE Truth SEM(is_signaling)(Context *context, TypeKind format, Bits a) {
    return BOTH(SEM(is_nan)(context, format, a), NEGATE(SEM(is_quiet_nan)(context, format, a)));
}
RULE Truth SEM(is_infinite)(Context *context, TypeKind format, Bits a) {
    return SEM(magnitude_is)(context, format, a, ICMP_EQ, float_infinity(format));
}

// "'llvm.is.fpclass' Intrinsic". After the two NaNs, the mask runs from -inf to +inf.
RULE Truth SEM(in_classes)(Context *context, TypeKind format, Bits a, Bits mask) {
    uint64_t least_normal = UINT64_C(1) << float_fraction_bits(format);
    Truth negative = SEM(is_negative)(context, a);
    Bits class_bit = PICK(negative, LIKE(mask, 1 << 3), LIKE(mask, 1 << 8));
    class_bit = PICK(SEM(magnitude_is)(context, format, a, ICMP_ULT, least_normal),
                     PICK(negative, LIKE(mask, 1 << 4), LIKE(mask, 1 << 7)), class_bit);
    class_bit = PICK(SEM(magnitude_is)(context, format, a, ICMP_EQ, 0),
                     PICK(negative, LIKE(mask, 1 << 5), LIKE(mask, 1 << 6)), class_bit);
    class_bit = PICK(SEM(is_infinite)(context, format, a),
                     PICK(negative, LIKE(mask, 1 << 2), LIKE(mask, 1 << 9)), class_bit);
    class_bit =
        PICK(SEM(is_nan)(context, format, a),
             PICK(SEM(is_quiet_nan)(context, format, a), LIKE(mask, 2), LIKE(mask, 1)), class_bit);
    return SEM(is_set)(context, BINARY(OP_AND, class_bit, mask));
}

// "Fast-Math Flags": nnan, ninf and nsz, on an operand or a result. Phis and calls use it too.
RULE Lane SEM(fast_math)(Context *context, uint32_t flags, TypeKind format, Lane a) {
    if (flags & FLAG_NNAN)
        a.poison = EITHER(a.poison, SEM(is_nan)(context, format, a.bits));
    if (flags & FLAG_NINF)
        a.poison = EITHER(a.poison, SEM(is_infinite)(context, format, a.bits));
    if (flags & FLAG_NSZ) {
        Truth zero = SEM(magnitude_is)(context, format, a.bits, ICMP_EQ, 0);
        if (!SEM(never)(zero)) {
            Bits flip = SEM(choose)(context, CHOICE_ZERO_SIGN, 1);
            a.bits = PICK(BOTH(zero, SEM(is_set)(context, flip)),
                          BINARY(OP_XOR, a.bits, LIKE(a.bits, float_sign(format))), a.bits);
        }
    }
    return a;
}

// The quiet bit and payload of a NaN, aligned at the top of another format's fraction
// ("'fptrunc .. to' Instruction", "'fpext .. to' Instruction").
RULE Bits SEM(payload)(Context *context, TypeKind from, TypeKind to, Bits nan) {
    uint32_t have = float_fraction_bits(from);
    uint32_t want = float_fraction_bits(to);
    Bits kept = EXTRACT(nan, have - MIN(have, want), MIN(have, want));
    return RESIZE(want > have ? CONCAT(kept, NUMBER(want - have, 0)) : kept, float_bits(to), false);
}

// "Behavior of Floating-Point NaN values". Two bits of the choice name the operand whose payload
// is copied, one leaves it unquieted, and one is the sign. Zero is the preferred NaN.
RULE Bits SEM(any_nan)(Context *context, TypeKind from, TypeKind to, const Bits *operands,
                       uint32_t count) {
    uint32_t bits = float_bits(to);
    Bits choice = SEM(choose)(context, CHOICE_NAN, 4);
    Bits fraction = NUMBER(bits, 0);
    for (uint32_t i = 0; i < count; i++) {
        Truth named = COMPARE(ICMP_EQ, EXTRACT(choice, 0, 2), NUMBER(2, i + 1));
        fraction = PICK(BOTH(named, SEM(is_nan)(context, from, operands[i])),
                        SEM(payload)(context, from, to, operands[i]), fraction);
    }
    Truth unchanged =
        BOTH(SEM(is_set)(context, EXTRACT(choice, 2, 1)), SEM(is_set)(context, fraction));
    Bits exponent =
        PICK(unchanged, NUMBER(bits, float_infinity(to)), NUMBER(bits, float_preferred_nan(to)));
    return CONCAT(EXTRACT(choice, 3, 1), EXTRACT(BINARY(OP_OR, exponent, fraction), 0, bits - 1));
}

RULE Bits SEM(or_nan)(Context *context, Operation operation, Truth is_nan, Bits value,
                      const Bits *operands) {
    // Under nnan the result is poison whichever NaN it is.
    if (SEM(never)(is_nan))
        return value;
    if (operation.flags & FLAG_NNAN)
        return PICK(is_nan, LIKE(value, float_preferred_nan(operation.to)), value);
    Bits nan =
        SEM(any_nan)(context, operation.from, operation.to, operands, operation.operand_count);
    return PICK(is_nan, nan, value);
}

RULE Bits SEM(float_exact)(Context *context, Operation operation, FloatOperator kind,
                           const Bits *operands) {
    FloatStep step = {kind, operation.from, operation.to, operation.result_bits};
    return SEM(float_step)(context, step, operands);
}

// "Floating-Point Semantics"
RULE Bits SEM(float_math)(Context *context, Operation operation, FloatOperator kind,
                          const Bits *operands) {
    Bits value = SEM(float_exact)(context, operation, kind, operands);
    return SEM(or_nan)(context, operation, SEM(is_nan)(context, operation.to, value), value,
                       operands);
}

// "'llvm.fmuladd.*' Intrinsic"
RULE Bits SEM(multiply_add)(Context *context, Operation operation, const Bits *operands) {
    Bits fuse = SEM(choose)(context, CHOICE_FUSION, 1);
    Bits sum[2] = {SEM(float_exact)(context, operation, FLOAT_MUL, operands), operands[2]};
    Bits value = SEM(float_exact)(context, operation, FLOAT_ADD, sum);
    Truth fused = SEM(is_set)(context, fuse);
    if (!SEM(never)(fused))
        value = PICK(fused, SEM(float_exact)(context, operation, FLOAT_FMA, operands), value);
    return SEM(or_nan)(context, operation, SEM(is_nan)(context, operation.to, value), value,
                       operands);
}

// A signed integer that orders the numbers as floats do, with -0 below +0.
RULE Bits SEM(rank)(Context *context, TypeKind format, Bits a) {
    return PICK(SEM(is_negative)(context, a), BINARY(OP_XOR, a, LIKE(a, float_sign(format) - 1)),
                a);
}

// "'fcmp' Instruction"
RULE Truth SEM(fcmp)(Context *context, TypeKind format, Predicate predicate, Bits a, Bits b) {
    Truth unordered = EITHER(SEM(is_nan)(context, format, a), SEM(is_nan)(context, format, b));
    Truth zeros = SEM(magnitude_is)(context, format, BINARY(OP_OR, a, b), ICMP_EQ, 0);
    Bits left = SEM(rank)(context, format, a);
    Bits right = SEM(rank)(context, format, b);
    Truth holds = TRUTH(false);
    if (predicate & FCMP_OGT)
        holds = COMPARE(ICMP_SGT, left, right);
    if (predicate & FCMP_OLT)
        holds = EITHER(holds, COMPARE(ICMP_SLT, left, right));
    holds = (predicate & FCMP_OEQ) ? EITHER(EITHER(holds, zeros), COMPARE(ICMP_EQ, a, b))
                                   : BOTH(holds, NEGATE(zeros));
    return (predicate & FCMP_UNO) ? EITHER(unordered, holds) : BOTH(NEGATE(unordered), holds);
}

// "'llvm.minimum.*' Intrinsic", "'llvm.minnum.*' Intrinsic" and the two for the maximum. minnum
// gives a NaN for a signaling one, unless it treats that as quiet, which any operation may.
RULE Bits SEM(float_extreme)(Context *context, Operation operation, const Bits *operands) {
    TypeKind format = operation.from;
    Intrinsic intrinsic = operation.intrinsic;
    Bits a = operands[0];
    Bits b = operands[1];
    Truth a_nan = SEM(is_nan)(context, format, a);
    Truth b_nan = SEM(is_nan)(context, format, b);
    bool least = intrinsic == INTRINSIC_MINNUM || intrinsic == INTRINSIC_MINIMUM;
    Truth first = COMPARE(least ? ICMP_SLT : ICMP_SGT, SEM(rank)(context, format, a),
                          SEM(rank)(context, format, b));
    Bits value = PICK(first, a, b);
    if (intrinsic == INTRINSIC_MINIMUM || intrinsic == INTRINSIC_MAXIMUM)
        return SEM(or_nan)(context, operation, EITHER(a_nan, b_nan), value, operands);
    Truth signals =
        EITHER(SEM(is_signaling)(context, format, a), SEM(is_signaling)(context, format, b));
    if (!SEM(never)(signals)) {
        Bits heeded = SEM(choose)(context, CHOICE_NAN, 1);
        signals = BOTH(signals, SEM(is_set)(context, heeded));
    }
    return SEM(or_nan)(context, operation, EITHER(BOTH(a_nan, b_nan), signals),
                       PICK(a_nan, b, PICK(b_nan, a, value)), operands);
}

// "'fptosi .. to' Instruction", "'fptoui .. to' Instruction", and "Saturating floating-point to
// integer conversions".
RULE Result SEM(to_integer)(Context *context, Operation operation, bool is_signed, Bits a) {
    TypeKind format = operation.from;
    uint32_t bits = operation.result_bits;
    uint64_t top = float_power_of_two(format, bits - is_signed);
    Truth negative = SEM(is_negative)(context, a);
    Truth fits_below = SEM(magnitude_is)(context, format, a, ICMP_ULT,
                                         is_signed ? float_beyond_power(format, bits - 1)
                                                   : float_power_of_two(format, 0));
    Truth fits = SEM(pick_truth)(context, negative, fits_below,
                                 SEM(magnitude_is)(context, format, a, ICMP_ULT, top));
    Bits value =
        SEM(float_exact)(context, operation, is_signed ? FLOAT_TO_SIGNED : FLOAT_TO_UNSIGNED, &a);
    if (operation.opcode != OP_CALL)
        return SEM(result)(context, value, NEGATE(fits));
    Bits limit = is_signed ? SEM(signed_limit)(context, negative, bits)
                           : PICK(negative, NUMBER(bits, 0), SEM(all_ones)(context, bits));
    return SEM(plain)(
        context, PICK(fits, value, PICK(SEM(is_nan)(context, format, a), NUMBER(bits, 0), limit)));
}

RULE Result SEM(float_intrinsic)(Context *context, Operation operation, const Bits *operands) {
    TypeKind format = operation.from;
    Bits a = operands[0];
    switch (operation.intrinsic) {
    case INTRINSIC_FABS: // "'llvm.fabs.*' Intrinsic"
        return SEM(plain)(context, SEM(magnitude)(context, format, a));
    case INTRINSIC_COPYSIGN: // "'llvm.copysign.*' Intrinsic"
        return SEM(plain)(context,
                          BINARY(OP_OR, SEM(magnitude)(context, format, a),
                                 BINARY(OP_AND, operands[1], LIKE(a, float_sign(format)))));
    case INTRINSIC_FMULADD:
        return SEM(plain)(context, SEM(multiply_add)(context, operation, operands));
    case INTRINSIC_MINNUM:
    case INTRINSIC_MAXNUM:
    case INTRINSIC_MINIMUM:
    case INTRINSIC_MAXIMUM:
        return SEM(plain)(context, SEM(float_extreme)(context, operation, operands));
    case INTRINSIC_CANONICALIZE: { // "'llvm.canonicalize.*' Intrinsic"
        Truth is_nan = SEM(is_nan)(context, format, a);
        Bits value = SEM(or_nan)(context, operation, is_nan, a, operands);
        return SEM(plain)(context,
                          PICK(is_nan, BINARY(OP_OR, value, LIKE(a, float_quiet_bit(format))), a));
    }
    case INTRINSIC_IS_FPCLASS:
        return SEM(plain)(context,
                          SEM(bit)(context, SEM(in_classes)(context, format, a, operands[1])));
    case INTRINSIC_FPTOSI_SAT:
    case INTRINSIC_FPTOUI_SAT:
        return SEM(to_integer)(context, operation, operation.intrinsic == INTRINSIC_FPTOSI_SAT, a);
    default:
        return SEM(plain)(context, SEM(float_math)(context, operation,
                                                   operation_float_operator(operation), operands));
    }
}

// Any operation but select whose first operand is a float. Includes the operands' poison.
RULE Result SEM(float_operation)(Context *context, Operation operation, const Lane *lanes) {
    TypeKind format = operation.from;
    // The sign of a zero cannot change a comparison.
    uint32_t flags = operation.opcode == OP_FCMP ? operation.flags & ~FLAG_NSZ : operation.flags;
    Bits operands[3] = {lanes[0].bits, lanes[0].bits, lanes[0].bits};
    Truth poison = TRUTH(false);
    for (uint32_t i = 0; i < operation.operand_count; i++) {
        Lane lane = SEM(fast_math)(context, flags, format, lanes[i]);
        operands[i] = lane.bits;
        poison = EITHER(poison, lane.poison);
    }
    Bits a = operands[0];
    Result result;
    if (operation.opcode == OP_FNEG) // "'fneg' Instruction"
        result = SEM(plain)(context, BINARY(OP_XOR, a, LIKE(a, float_sign(format))));
    else if (operation.opcode == OP_FCMP)
        result = SEM(plain)(
            context,
            SEM(bit)(context, SEM(fcmp)(context, format, operation.predicate, a, operands[1])));
    else if (operation.opcode == OP_FPTOSI || operation.opcode == OP_FPTOUI)
        result = SEM(to_integer)(context, operation, operation.opcode == OP_FPTOSI, a);
    else if (operation.opcode == OP_CALL)
        result = SEM(float_intrinsic)(context, operation, operands);
    else
        result =
            SEM(plain)(context, SEM(float_math)(context, operation,
                                                operation_float_operator(operation), operands));
    Lane lane = {result.bits, EITHER(poison, result.poison)};
    if (operation.to != TYPE_INT)
        lane = SEM(fast_math)(context, flags, operation.to, lane);
    return SEM(result)(context, lane.bits, lane.poison);
}
