// Part of the template in rules.h: integer operations. Each gives the poison that it creates;
// lane_rules.h adds that of the operands. Quoted titles are sections of the Language Reference.

RULE Result SEM(result)(Context *context, Bits bits, Truth poison) {
    return (Result){bits, poison, TRUTH(false)};
}
RULE Result SEM(plain)(Context *context, Bits bits) {
    return SEM(result)(context, bits, TRUTH(false));
}
RULE Bits SEM(bit)(Context *context, Truth truth) {
    return PICK(truth, NUMBER(1, 1), NUMBER(1, 0));
}
RULE Truth SEM(pick_truth)(Context *context, Truth condition, Truth a, Truth b) {
    return EITHER(BOTH(condition, a), BOTH(NEGATE(condition), b));
}
RULE Truth SEM(is_zero)(Context *context, Bits a) {
    return COMPARE(ICMP_EQ, a, LIKE(a, 0));
}
RULE Truth SEM(is_set)(Context *context, Bits a) {
    return COMPARE(ICMP_NE, a, LIKE(a, 0));
}
RULE Truth SEM(is_negative)(Context *context, Bits a) {
    return COMPARE(ICMP_SLT, a, LIKE(a, 0));
}
RULE Bits SEM(all_ones)(Context *context, uint32_t bits) {
    return RESIZE(NUMBER(1, 1), bits, true);
}
RULE Bits SEM(signed_max)(Context *context, uint32_t bits) {
    return BINARY(OP_LSHR, SEM(all_ones)(context, bits), NUMBER(bits, 1));
}
RULE Bits SEM(signed_min)(Context *context, uint32_t bits) {
    return BINARY(OP_XOR, SEM(signed_max)(context, bits), SEM(all_ones)(context, bits));
}
RULE Bits SEM(signed_limit)(Context *context, Truth negative, uint32_t bits) {
    return PICK(negative, SEM(signed_min)(context, bits), SEM(signed_max)(context, bits));
}
// The unsigned value is at least `bound`, which need not fit the width.
RULE Truth SEM(reaches)(Context *context, Bits a, uint64_t bound) {
    return bound > low_mask(WIDTH(a)) ? TRUTH(false) : COMPARE(ICMP_UGE, a, LIKE(a, bound));
}

// "'add' Instruction", "'sub' Instruction", "'mul' Instruction"
RULE Result SEM(arithmetic)(Context *context, Opcode opcode, uint32_t flags, Bits a, Bits b) {
    Truth poison = TRUTH(false);
    if (flags & FLAG_NSW)
        poison = OVERFLOWS(opcode, true, a, b);
    if (flags & FLAG_NUW)
        poison = EITHER(poison, OVERFLOWS(opcode, false, a, b));
    return SEM(result)(context, BINARY(opcode, a, b), poison);
}

// "'udiv' Instruction" to "'srem' Instruction". A poison operand may be any value, so it is
// undefined wherever some value would be ("Poison Values").
RULE Result SEM(divide)(Context *context, Opcode opcode, uint32_t flags, Lane a, Lane b) {
    bool is_signed = opcode == OP_SDIV || opcode == OP_SREM;
    uint32_t bits = WIDTH(a.bits);
    Result result = SEM(plain)(context, BINARY(opcode, a.bits, b.bits));
    result.undefined = EITHER(b.poison, SEM(is_zero)(context, b.bits));
    if (is_signed) {
        Truth least = EITHER(a.poison, COMPARE(ICMP_EQ, a.bits, SEM(signed_min)(context, bits)));
        Truth minus_one = COMPARE(ICMP_EQ, b.bits, SEM(all_ones)(context, bits));
        result.undefined = EITHER(result.undefined, BOTH(least, minus_one));
    }
    if (flags & FLAG_EXACT)
        result.poison = SEM(is_set)(context, BINARY(is_signed ? OP_SREM : OP_UREM, a.bits, b.bits));
    return result;
}

RULE Truth SEM(shift_loses)(Context *context, Opcode back, Bits shifted, Bits a, Bits amount) {
    return COMPARE(ICMP_NE, BINARY(back, shifted, amount), a);
}

// "'shl' Instruction", "'lshr' Instruction", "'ashr' Instruction"
RULE Result SEM(shift)(Context *context, Opcode opcode, uint32_t flags, Bits a, Bits amount) {
    Bits shifted = BINARY(opcode, a, amount);
    Truth poison = SEM(reaches)(context, amount, WIDTH(a));
    if (flags & FLAG_NUW)
        poison = EITHER(poison, SEM(shift_loses)(context, OP_LSHR, shifted, a, amount));
    if (flags & FLAG_NSW)
        poison = EITHER(poison, SEM(shift_loses)(context, OP_ASHR, shifted, a, amount));
    if (flags & FLAG_EXACT)
        poison = EITHER(poison, SEM(shift_loses)(context, OP_SHL, shifted, a, amount));
    return SEM(result)(context, shifted, poison);
}

// "'and' Instruction", "'or' Instruction", "'xor' Instruction"
RULE Result SEM(bitwise)(Context *context, Opcode opcode, uint32_t flags, Bits a, Bits b) {
    Truth poison =
        (flags & FLAG_DISJOINT) ? SEM(is_set)(context, BINARY(OP_AND, a, b)) : TRUTH(false);
    return SEM(result)(context, BINARY(opcode, a, b), poison);
}

// "'trunc .. to' Instruction"
RULE Result SEM(truncate)(Context *context, uint32_t flags, Bits a, uint32_t bits) {
    Bits narrow = RESIZE(a, bits, false);
    Truth poison = TRUTH(false);
    if (flags & FLAG_NSW)
        poison = COMPARE(ICMP_NE, RESIZE(narrow, WIDTH(a), true), a);
    if (flags & FLAG_NUW)
        poison = EITHER(poison, COMPARE(ICMP_NE, RESIZE(narrow, WIDTH(a), false), a));
    return SEM(result)(context, narrow, poison);
}

// "'zext .. to' Instruction", "'uitofp .. to' Instruction"
RULE Truth SEM(breaks_nneg)(Context *context, uint32_t flags, Bits a) {
    return (flags & FLAG_NNEG) ? SEM(is_negative)(context, a) : TRUTH(false);
}

// "'icmp' Instruction"
RULE Result SEM(icmp)(Context *context, Predicate predicate, uint32_t flags, Bits a, Bits b) {
    Truth poison =
        (flags & FLAG_SAMESIGN) ? SEM(is_negative)(context, BINARY(OP_XOR, a, b)) : TRUTH(false);
    return SEM(result)(context, SEM(bit)(context, COMPARE(predicate, a, b)), poison);
}

// "'llvm.smax.*' Intrinsic" and its kin: `a` where the predicate holds.
RULE Bits SEM(extreme)(Context *context, Predicate predicate, Bits a, Bits b) {
    return PICK(COMPARE(predicate, a, b), a, b);
}

// "'llvm.abs.*' Intrinsic"
RULE Result SEM(absolute)(Context *context, Bits a, Bits least_is_poison) {
    Truth least = COMPARE(ICMP_EQ, a, SEM(signed_min)(context, WIDTH(a)));
    Bits value = PICK(SEM(is_negative)(context, a), BINARY(OP_SUB, LIKE(a, 0), a), a);
    return SEM(result)(context, value, BOTH(SEM(is_set)(context, least_is_poison), least));
}

// "'llvm.scmp.*' Intrinsic", "'llvm.ucmp.*' Intrinsic"
RULE Bits SEM(three_way)(Context *context, Predicate less, Bits a, Bits b, uint32_t bits) {
    return PICK(COMPARE(less, a, b), SEM(all_ones)(context, bits),
                PICK(COMPARE(ICMP_EQ, a, b), NUMBER(bits, 0), NUMBER(bits, 1)));
}

// "'llvm.bswap.*' Intrinsics", "'llvm.bitreverse.*' Intrinsics"
RULE Bits SEM(reverse)(Context *context, Bits a, uint32_t unit) {
    Bits reversed = EXTRACT(a, 0, unit);
    for (uint32_t low = unit; low < WIDTH(a); low += unit)
        reversed = CONCAT(reversed, EXTRACT(a, low, unit));
    return reversed;
}

// "'llvm.fshl.*' Intrinsic", "'llvm.fshr.*' Intrinsic". A shift by the whole width gives zero.
RULE Bits SEM(funnel)(Context *context, bool left, Bits high, Bits low, Bits amount) {
    Bits width = LIKE(amount, WIDTH(amount));
    Bits near = BINARY(OP_UREM, amount, width);
    Bits far = BINARY(OP_SUB, width, near);
    return BINARY(OP_OR, BINARY(OP_SHL, high, left ? near : far),
                  BINARY(OP_LSHR, low, left ? far : near));
}

// "Saturation Arithmetic Intrinsics"
RULE Bits SEM(saturate)(Context *context, Opcode opcode, bool is_signed, Bits a, Bits b) {
    uint32_t bits = WIDTH(a);
    Bits wrapped = BINARY(opcode, a, b);
    Truth overflows = opcode == OP_SHL
                          ? SEM(shift_loses)(context, is_signed ? OP_ASHR : OP_LSHR, wrapped, a, b)
                          : OVERFLOWS(opcode, is_signed, a, b);
    Bits limit = is_signed          ? SEM(signed_limit)(context, SEM(is_negative)(context, a), bits)
                 : opcode == OP_SUB ? NUMBER(bits, 0)
                                    : SEM(all_ones)(context, bits);
    return PICK(overflows, limit, wrapped);
}

// "'llvm.ptrmask' Intrinsic": the mask covers the low, index bits.
RULE Bits SEM(mask_pointer)(Context *context, Bits address, Bits mask) {
    uint32_t bits = WIDTH(address);
    if (WIDTH(mask) < bits)
        mask = CONCAT(SEM(all_ones)(context, bits - WIDTH(mask)), mask);
    return BINARY(OP_AND, address, RESIZE(mask, bits, false));
}

RULE Result SEM(integer_intrinsic)(Context *context, Operation operation, const Lane *operands) {
    Intrinsic intrinsic = operation.intrinsic;
    Bits a = operands[0].bits;
    Bits b = operands[operation.operand_count > 1].bits;
    switch (intrinsic) {
    case INTRINSIC_ABS:
        return SEM(absolute)(context, a, b);
    case INTRINSIC_SMAX:
        return SEM(plain)(context, SEM(extreme)(context, ICMP_SGT, a, b));
    case INTRINSIC_SMIN:
        return SEM(plain)(context, SEM(extreme)(context, ICMP_SLT, a, b));
    case INTRINSIC_UMAX:
        return SEM(plain)(context, SEM(extreme)(context, ICMP_UGT, a, b));
    case INTRINSIC_UMIN:
        return SEM(plain)(context, SEM(extreme)(context, ICMP_ULT, a, b));
    case INTRINSIC_SCMP:
    case INTRINSIC_UCMP: {
        Predicate less = intrinsic == INTRINSIC_SCMP ? ICMP_SLT : ICMP_ULT;
        return SEM(plain)(context, SEM(three_way)(context, less, a, b, operation.result_bits));
    }
    case INTRINSIC_CTPOP:
        return SEM(plain)(context, SEM(count)(context, intrinsic, a));
    case INTRINSIC_CTLZ: // "'llvm.ctlz.*' Intrinsic", "'llvm.cttz.*' Intrinsic"
    case INTRINSIC_CTTZ:
        return SEM(result)(context, SEM(count)(context, intrinsic, a),
                           BOTH(SEM(is_set)(context, b), SEM(is_zero)(context, a)));
    case INTRINSIC_BSWAP:
        return SEM(plain)(context, SEM(reverse)(context, a, 8));
    case INTRINSIC_BITREVERSE:
        return SEM(plain)(context, SEM(reverse)(context, a, 1));
    case INTRINSIC_FSHL:
    case INTRINSIC_FSHR:
        return SEM(plain)(
            context, SEM(funnel)(context, intrinsic == INTRINSIC_FSHL, a, b, operands[2].bits));
    case INTRINSIC_SADD_OVERFLOW: // "Arithmetic with Overflow Intrinsics"
    case INTRINSIC_UADD_OVERFLOW:
    case INTRINSIC_SSUB_OVERFLOW:
    case INTRINSIC_USUB_OVERFLOW:
    case INTRINSIC_SMUL_OVERFLOW:
    case INTRINSIC_UMUL_OVERFLOW: {
        Truth flag =
            OVERFLOWS(operation_inner_opcode(intrinsic), operation_is_signed(intrinsic), a, b);
        return SEM(plain)(context, SEM(bit)(context, flag));
    }
    case INTRINSIC_SADD_SAT:
    case INTRINSIC_UADD_SAT:
    case INTRINSIC_SSUB_SAT:
    case INTRINSIC_USUB_SAT:
    case INTRINSIC_SSHL_SAT:
    case INTRINSIC_USHL_SAT: {
        Opcode opcode = operation_inner_opcode(intrinsic);
        Bits value = SEM(saturate)(context, opcode, operation_is_signed(intrinsic), a, b);
        return SEM(result)(context, value,
                           opcode == OP_SHL ? SEM(reaches)(context, b, WIDTH(b)) : TRUTH(false));
    }
    case INTRINSIC_PTRMASK:
        return SEM(plain)(context, SEM(mask_pointer)(context, a, b));
    case INTRINSIC_EXPECT: // "'llvm.expect' Intrinsic"
    case INTRINSIC_EXPECT_PROBABILITY:
        return SEM(plain)(context, a);
    default:
        UNREACHABLE();
    }
}

// "'getelementptr' Instruction": adds index * stride to the address, and to `total`, the sum of
// the offsets so far, which has the index width. A field is an index of 1 with its offset as the
// stride. Address bits above the index width stay as they are.
RULE Result SEM(gep_step)(Context *context, uint32_t flags, Bits address, Bits *total, Bits index,
                          uint64_t stride) {
    uint32_t bits = WIDTH(*total);
    uint32_t wrap = ((flags & FLAG_NUSW) ? FLAG_NSW : 0) | (flags & FLAG_NUW);
    Result fitted = WIDTH(index) > bits ? SEM(truncate)(context, wrap, index, bits)
                                        : SEM(plain)(context, RESIZE(index, bits, true));
    Result offset = stride == 1
                        ? fitted
                        : SEM(arithmetic)(context, OP_MUL, wrap, fitted.bits, NUMBER(bits, stride));
    Result sum = SEM(arithmetic)(context, OP_ADD, wrap, *total, offset.bits);
    Bits low = RESIZE(address, bits, false);
    Result moved = SEM(arithmetic)(context, OP_ADD, flags & FLAG_NUW, low, offset.bits);
    Truth poison = EITHER(EITHER(fitted.poison, offset.poison), EITHER(sum.poison, moved.poison));
    if (flags & FLAG_NUSW)
        poison = EITHER(poison, SEM(pick_truth)(context, SEM(is_negative)(context, offset.bits),
                                                COMPARE(ICMP_UGT, moved.bits, low),
                                                COMPARE(ICMP_ULT, moved.bits, low)));
    *total = sum.bits;
    if (WIDTH(address) > bits)
        moved.bits = CONCAT(EXTRACT(address, bits, WIDTH(address) - bits), moved.bits);
    return SEM(result)(context, moved.bits, poison);
}
