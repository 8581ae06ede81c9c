// Constant folding, lane by lane. Flags are ignored: where one would make the result poison, any
// value refines it. Floats are folded only where the result depends neither on NaN payloads nor on
// how the function treats subnormal numbers.
#include "core/rewrite/simplify.h"

#include <math.h>

enum { LANE_LIMIT = 64, LANE_OPERANDS = 3 };

bool fold_compare(Predicate predicate, Wide left, Wide right) {
    int order = predicate_is_signed(predicate) ? wide_compare_signed(left, right)
                                               : wide_compare_unsigned(left, right);
    switch (predicate) {
    case ICMP_EQ:
        return order == 0;
    case ICMP_NE:
        return order != 0;
    case ICMP_UGT:
    case ICMP_SGT:
        return order > 0;
    case ICMP_UGE:
    case ICMP_SGE:
        return order >= 0;
    case ICMP_ULT:
    case ICMP_SLT:
        return order < 0;
    default:
        return order <= 0;
    }
}

static Value *fold_division(Opcode opcode, Type *type, Wide a, Wide b) {
    Arena *arena = &type->module->arena;
    if (wide_is_zero(b))
        return NULL;
    if (opcode == OP_UDIV || opcode == OP_UREM)
        return const_bits(type, (opcode == OP_UDIV ? wide_udiv : wide_urem)(arena, a, b));
    if (wide_is_all_ones(b) && wide_equal(a, wide_signed_min(arena, a.bits)))
        return NULL;
    return const_bits(type, (opcode == OP_SDIV ? wide_sdiv : wide_srem)(arena, a, b));
}

static Value *fold_integers(Opcode opcode, Type *type, Wide a, Wide b) {
    Arena *arena = &type->module->arena;
    switch (opcode) {
    case OP_ADD:
        return const_bits(type, wide_add(arena, a, b));
    case OP_SUB:
        return const_bits(type, wide_sub(arena, a, b));
    case OP_MUL:
        return const_bits(type, wide_mul(arena, a, b));
    case OP_AND:
        return const_bits(type, wide_and(arena, a, b));
    case OP_OR:
        return const_bits(type, wide_or(arena, a, b));
    case OP_XOR:
        return const_bits(type, wide_xor(arena, a, b));
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        if (wide_saturate(b) >= a.bits)
            return const_poison(type);
        if (opcode == OP_SHL)
            return const_bits(type, wide_shl(arena, a, wide_low(b)));
        return const_bits(type, (opcode == OP_LSHR ? wide_lshr : wide_ashr)(arena, a, wide_low(b)));
    default:
        return fold_division(opcode, type, a, b);
    }
}

bool fold_read_float(const Value *value, double *number) {
    if (!const_is(value, CONST_FLOAT))
        return false;
    uint64_t bits = wide_low(((const Constant *)value)->bits);
    if (value->type->kind == TYPE_DOUBLE) {
        memcpy(number, &bits, sizeof(*number));
        return fpclassify(*number) != FP_SUBNORMAL;
    }
    float single;
    uint32_t low = (uint32_t)bits;
    memcpy(&single, &low, sizeof(single));
    *number = single;
    return value->type->kind == TYPE_FLOAT && fpclassify(single) != FP_SUBNORMAL;
}

// A double has over twice a float's precision, so rounding twice gives the same float.
static Value *float_result(Type *type, double number) {
    if (type->kind != TYPE_FLOAT && type->kind != TYPE_DOUBLE)
        return NULL;
    int class = type->kind == TYPE_FLOAT ? fpclassify((float)number) : fpclassify(number);
    return class == FP_NAN || class == FP_SUBNORMAL ? NULL : const_double(type, number);
}

static Value *fold_floats(const Instr *instr, Type *type, double a, double b) {
    switch (instr->opcode) {
    case OP_FADD:
        return float_result(type, a + b);
    case OP_FSUB:
        return float_result(type, a - b);
    case OP_FMUL:
        return float_result(type, a * b);
    case OP_FDIV:
        return b == 0 ? NULL : float_result(type, a / b);
    case OP_FCMP: {
        uint32_t relation = isunordered(a, b) ? FCMP_UNO
                            : a < b           ? FCMP_OLT
                            : a > b           ? FCMP_OGT
                                              : FCMP_OEQ;
        return const_bool(type->module, instr->predicate & relation);
    }
    default:
        return NULL;
    }
}

static Value *fold_cast(Opcode opcode, Type *type, Value *operand) {
    Arena *arena = &type->module->arena;
    const Wide *bits = const_as_int(operand);
    double number;
    switch (opcode) {
    case OP_TRUNC:
    case OP_ZEXT:
        return bits ? const_bits(type, wide_zext(arena, *bits, type->bits)) : NULL;
    case OP_SEXT:
        return bits ? const_bits(type, wide_sext(arena, *bits, type->bits)) : NULL;
    case OP_UITOFP:
    case OP_SITOFP:
        if (!bits || !wide_fits_i64(*bits) || (opcode == OP_UITOFP && wide_is_negative(*bits)))
            return NULL;
        number = (double)wide_low_signed(*bits);
        return fabs(number) < 0x1p53 ? float_result(type, number) : NULL;
    case OP_FPTOSI:
    case OP_FPTOUI:
        if (!fold_read_float(operand, &number) || !(fabs(number) < 0x1p63))
            return NULL;
        return const_int(type, (int64_t)number);
    case OP_FPEXT:
    case OP_FPTRUNC:
        return fold_read_float(operand, &number) ? float_result(type, number) : NULL;
    case OP_PTRTOINT:
        return const_is(operand, CONST_ZERO) && !operand->type->address_space ? const_zero(type)
                                                                              : NULL;
    default:
        return NULL;
    }
}

static Value *fold_intrinsic(Intrinsic intrinsic, Type *type, Value *const *arguments) {
    const Wide *a = const_as_int(arguments[0]), *b = const_as_int(arguments[1]);
    if (!a || !b)
        return NULL;
    switch (intrinsic) {
    case INTRINSIC_SMAX:
        return arguments[wide_compare_signed(*a, *b) < 0];
    case INTRINSIC_SMIN:
        return arguments[wide_compare_signed(*a, *b) > 0];
    case INTRINSIC_UMAX:
        return arguments[wide_compare_unsigned(*a, *b) < 0];
    case INTRINSIC_UMIN:
        return arguments[wide_compare_unsigned(*a, *b) > 0];
    case INTRINSIC_ABS:
        return wide_is_negative(*a) ? const_bits(type, wide_neg(&type->module->arena, *a))
                                    : arguments[0];
    case INTRINSIC_CTLZ:
        return const_int(type, wide_leading_zeros(*a));
    case INTRINSIC_CTTZ:
        return const_int(type, wide_trailing_zeros(*a));
    default:
        return NULL;
    }
}

static Value *fold_lane(const Instr *instr, Type *type, Value *const *operands) {
    const OpcodeInfo *info = &opcode_table[instr->opcode];
    if (const_is(operands[0], CONST_POISON) && !(info->effects & TRAPS))
        return const_poison(type);
    double x, y;
    if (info->form == FORM_CAST)
        return fold_cast(instr->opcode, type, operands[0]);
    if (instr->opcode == OP_FNEG)
        return fold_read_float(operands[0], &x) ? float_result(type, -x) : NULL;
    if (const_is(operands[1], CONST_POISON) && !(info->effects & TRAPS))
        return const_poison(type);
    if (info->operand_class == CLASS_FLOAT)
        return fold_read_float(operands[0], &x) && fold_read_float(operands[1], &y)
                   ? fold_floats(instr, type, x, y)
                   : NULL;
    const Wide *a = const_as_int(operands[0]), *b = const_as_int(operands[1]);
    if (!a || !b)
        return NULL;
    return instr->opcode == OP_ICMP
               ? const_bool(type->module, fold_compare(instr->predicate, *a, *b))
               : fold_integers(instr->opcode, type, *a, *b);
}

static Value *fold_lanes(const Instr *instr, Value *const *operands) {
    Type *type = instr->value.type;
    if (!type_is_vector(type))
        return fold_lane(instr, type, operands);
    if (type->scalable || type->count > LANE_LIMIT)
        return NULL;
    Value *lanes[LANE_LIMIT];
    for (uint32_t lane = 0; lane < type->count; lane++) {
        Value *parts[LANE_OPERANDS] = {0};
        for (uint32_t i = 0; i < instr->operand_count; i++) {
            parts[i] = value_as_constant(operands[i]) ? const_element(operands[i], lane) : NULL;
            if (!parts[i])
                return NULL;
        }
        lanes[lane] = fold_lane(instr, type->element, parts);
        if (!lanes[lane])
            return NULL;
    }
    return const_aggregate(type, lanes);
}

static Value *fold_bitcast(Type *type, Value *operand) {
    if (const_is(operand, CONST_POISON))
        return const_poison(type);
    if (const_is(operand, CONST_UNDEF))
        return const_undef(type);
    bool is_number = type_is_int(type) || type_is_float(type);
    if (const_is_zero(operand) && (is_number || type_is_vector(type)))
        return const_zero(type);
    if (is_number && (const_is(operand, CONST_INT) || const_is(operand, CONST_FLOAT)))
        return const_bits(type, ((const Constant *)operand)->bits);
    return NULL;
}

Value *fold_instr(const Instr *instr, Value *const *operands) {
    switch (instr->opcode) {
    case OP_BITCAST:
        return value_as_constant(operands[0]) ? fold_bitcast(instr->value.type, operands[0]) : NULL;
    case OP_FREEZE:
        return NULL;
    case OP_EXTRACTVALUE: {
        Value *part = operands[0];
        for (uint32_t i = 0; part && i < instr->path->count; i++)
            part = value_as_constant(part) ? const_element(part, instr->path->indices[i]) : NULL;
        return part;
    }
    case OP_EXTRACTELEMENT: {
        const Wide *index = const_as_int(operands[1]);
        if (!index || !value_as_constant(operands[0]) || operands[0]->type->scalable)
            return NULL;
        return wide_saturate(*index) < operands[0]->type->count
                   ? const_element(operands[0], wide_low(*index))
                   : const_poison(instr->value.type);
    }
    case OP_CALL:
        return instr->call->argument_count == 2
                   ? fold_intrinsic(instr_intrinsic(instr), instr->value.type, operands + 1)
                   : NULL;
    default:
        return opcode_table[instr->opcode].form <= FORM_COMPARE ? fold_lanes(instr, operands)
                                                                : NULL;
    }
}
