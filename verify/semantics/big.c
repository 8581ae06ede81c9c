#include "verify/semantics/big.h"

Wide big_binary(BigContext *context, Opcode opcode, Wide a, Wide b) {
    Arena *arena = context->arena;
    switch (opcode) {
    case OP_ADD:
        return wide_add(arena, a, b);
    case OP_SUB:
        return wide_sub(arena, a, b);
    case OP_MUL:
        return wide_mul(arena, a, b);
    case OP_UDIV:
        return wide_udiv(arena, a, b);
    case OP_SDIV:
        return wide_sdiv(arena, a, b);
    case OP_UREM:
        return wide_urem(arena, a, b);
    case OP_SREM:
        return wide_srem(arena, a, b);
    case OP_SHL:
        return wide_shl(arena, a, wide_saturate(b));
    case OP_LSHR:
        return wide_lshr(arena, a, wide_saturate(b));
    case OP_ASHR:
        return wide_ashr(arena, a, wide_saturate(b));
    case OP_AND:
        return wide_and(arena, a, b);
    case OP_OR:
        return wide_or(arena, a, b);
    case OP_XOR:
        return wide_xor(arena, a, b);
    default:
        UNREACHABLE();
    }
}

bool big_compare(BigContext *context, Predicate predicate, Wide a, Wide b) {
    (void)context;
    int order =
        predicate_is_signed(predicate) ? wide_compare_signed(a, b) : wide_compare_unsigned(a, b);
    return operation_predicate_holds(predicate, order < 0, order == 0);
}

bool big_overflows(BigContext *context, Opcode opcode, bool is_signed, Wide a, Wide b) {
    uint32_t twice = 2 * a.bits;
    Wide exact = big_binary(context, opcode, big_resize(context, a, twice, is_signed),
                            big_resize(context, b, twice, is_signed));
    Wide wrapped = big_resize(context, exact, a.bits, false);
    return !wide_equal(exact, big_resize(context, wrapped, twice, is_signed));
}

Wide big_count(BigContext *context, Intrinsic intrinsic, Wide a) {
    uint32_t count = intrinsic == INTRINSIC_CTPOP  ? wide_popcount(a)
                     : intrinsic == INTRINSIC_CTLZ ? wide_leading_zeros(a)
                                                   : wide_trailing_zeros(a);
    return big_number(context, a.bits, count);
}
