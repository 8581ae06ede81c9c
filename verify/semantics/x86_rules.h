// Part of the template in rules.h: the x86 vector intrinsics, as Intel's instruction set reference
// defines their instructions. A lane is poison where a lane that it reads is.

static inline Lane SEM(x86_shift)(Context *context, const X86Operation *operation,
                                  const Lane *const *operands, uint32_t lane) {
    uint32_t bits = operation->result_bits;
    Lane a = operands[0][lane];
    Lane amount = operands[1][operation->family == X86_SHIFT_EACH ? lane : 0];
    for (uint32_t i = 1; operation->family == X86_SHIFT_ALL && i < 64 / bits; i++)
        amount = (Lane){CONCAT(operands[1][i].bits, amount.bits),
                        EITHER(operands[1][i].poison, amount.poison)};
    Bits clamped = PICK(SEM(reaches)(context, amount.bits, bits), NUMBER(bits, bits),
                        RESIZE(amount.bits, bits, false));
    return (Lane){BINARY(operation->opcode, a.bits, clamped), EITHER(a.poison, amount.poison)};
}

static inline Lane SEM(x86_shuffle)(Context *context, const Lane *part, Lane control) {
    Lane picked = part[0];
    for (uint32_t i = 1; i < 16; i++)
        picked = SEM(pick_lane)(context, SEM(names_lane)(context, EXTRACT(control.bits, 0, 4), i),
                                part[i], picked);
    Lane zero = {NUMBER(8, 0), TRUTH(false)};
    picked = SEM(pick_lane)(context, SEM(is_negative)(context, control.bits), zero, picked);
    return (Lane){picked.bits, EITHER(picked.poison, control.poison)};
}

// Horizontal operations and packs fill each 128-bit part from that part of the first operand, then
// of the second. Returns the first of the `step` lanes that make `lane`.
static inline const Lane *SEM(x86_half)(const Lane *const *operands, uint32_t bits, uint32_t lane,
                                        uint32_t step) {
    uint32_t half = 64 / bits;
    return operands[lane / half % 2] + (lane / (2 * half) * half + lane % half) * step;
}

static inline Lane SEM(x86_pack)(Context *context, bool is_signed, uint32_t bits, Lane a) {
    Truth negative = SEM(is_negative)(context, a.bits);
    Result narrow = SEM(truncate)(context, is_signed ? FLAG_NSW : FLAG_NUW, a.bits, bits);
    Bits limit = is_signed ? SEM(signed_limit)(context, negative, bits)
                           : PICK(negative, NUMBER(bits, 0), SEM(all_ones)(context, bits));
    return (Lane){PICK(narrow.poison, limit, narrow.bits), a.poison};
}

// pmaddwd, pmaddubsw and psadbw: a sum over the lanes that the result's lane overlaps.
static inline Lane SEM(x86_sum)(Context *context, const X86Operation *operation,
                                const Lane *const *operands, uint32_t lane) {
    X86Family family = operation->family;
    uint32_t bits = operation->result_bits;
    uint32_t count = bits / WIDTH(operands[0]->bits);
    Lane sum = {NUMBER(bits, 0), TRUTH(false)};
    for (uint32_t i = lane * count; i < (lane + 1) * count; i++) {
        Bits a = RESIZE(operands[0][i].bits, bits, family == X86_MULTIPLY_ADD_WORDS);
        Bits b = RESIZE(operands[1][i].bits, bits, family != X86_SUM_OF_DIFFERENCES);
        Bits part = family == X86_SUM_OF_DIFFERENCES
                        ? SEM(absolute)(context, BINARY(OP_SUB, a, b), NUMBER(1, 0)).bits
                        : BINARY(OP_MUL, a, b);
        sum.bits = family == X86_MULTIPLY_ADD_BYTES
                       ? SEM(saturate)(context, OP_ADD, true, sum.bits, part)
                       : BINARY(OP_ADD, sum.bits, part);
        sum.poison = EITHER(sum.poison, EITHER(operands[0][i].poison, operands[1][i].poison));
    }
    return sum;
}

static inline Bits SEM(x86_binary)(Context *context, const X86Operation *operation, Bits a,
                                   Bits b) {
    switch (operation->family) {
    case X86_AVERAGE: // (a + b + 1) / 2 with no carry out
        return BINARY(OP_SUB, BINARY(OP_OR, a, b),
                      BINARY(OP_LSHR, BINARY(OP_XOR, a, b), LIKE(a, 1)));
    case X86_SIGN:
        return PICK(SEM(is_zero)(context, b), LIKE(a, 0),
                    PICK(SEM(is_negative)(context, b), BINARY(OP_SUB, LIKE(a, 0), a), a));
    case X86_HORIZONTAL:
        return BINARY(operation->opcode, a, b);
    case X86_HORIZONTAL_SATURATING:
        return SEM(saturate)(context, operation->opcode, true, a, b);
    default: {
        bool is_signed = operation->family != X86_MULTIPLY_HIGH_UNSIGNED;
        Bits product = BINARY(OP_MUL, RESIZE(a, 32, is_signed), RESIZE(b, 32, is_signed));
        return operation->family == X86_MULTIPLY_HIGH_ROUNDED
                   ? EXTRACT(BINARY(OP_ADD, product, NUMBER(32, 1 << 14)), 15, 16)
                   : EXTRACT(product, 16, 16);
    }
    }
}

static inline Lane SEM(x86_lane)(Context *context, const X86Operation *operation,
                                 const Lane *const *operands, uint32_t lane) {
    uint32_t bits = operation->result_bits;
    Lane a;
    Lane b;
    switch (operation->family) {
    case X86_SHIFT_ALL:
    case X86_SHIFT_IMMEDIATE:
    case X86_SHIFT_EACH:
        return SEM(x86_shift)(context, operation, operands, lane);
    case X86_SHUFFLE_BYTES:
        return SEM(x86_shuffle)(context, operands[0] + (lane & ~15U), operands[1][lane]);
    case X86_MULTIPLY_ADD_WORDS:
    case X86_MULTIPLY_ADD_BYTES:
    case X86_SUM_OF_DIFFERENCES:
        return SEM(x86_sum)(context, operation, operands, lane);
    case X86_PACK_SIGNED:
    case X86_PACK_UNSIGNED:
        return SEM(x86_pack)(context, operation->family == X86_PACK_SIGNED, bits,
                             *SEM(x86_half)(operands, bits, lane, 1));
    case X86_BLEND_BYTES:
        a = SEM(pick_lane)(context, SEM(is_negative)(context, operands[2][lane].bits),
                           operands[1][lane], operands[0][lane]);
        return (Lane){a.bits, EITHER(a.poison, operands[2][lane].poison)};
    case X86_HORIZONTAL:
    case X86_HORIZONTAL_SATURATING:
        a = SEM(x86_half)(operands, bits, lane, 2)[0];
        b = SEM(x86_half)(operands, bits, lane, 2)[1];
        break;
    default:
        a = operands[0][lane];
        b = operands[1][lane];
    }
    return (Lane){SEM(x86_binary)(context, operation, a.bits, b.bits), EITHER(a.poison, b.poison)};
}
