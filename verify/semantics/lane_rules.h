// Part of the template in rules.h: the entry points for one lane.

RULE Lane SEM(pick_lane)(Context *context, Truth condition, Lane a, Lane b) {
    return (Lane){PICK(condition, a.bits, b.bits),
                  SEM(pick_truth)(context, condition, a.poison, b.poison)};
}

RULE Truth SEM(names_lane)(Context *context, Bits index, uint32_t lane) {
    return lane > low_mask(WIDTH(index)) ? TRUTH(false)
                                         : COMPARE(ICMP_EQ, index, LIKE(index, lane));
}

// "'select' Instruction": the arm that is not chosen does not matter.
RULE Result SEM(select)(Context *context, Operation operation, const Lane *operands) {
    Lane lane =
        SEM(pick_lane)(context, SEM(is_set)(context, operands[0].bits), operands[1], operands[2]);
    if (float_is_modelled(operation.to))
        lane = SEM(fast_math)(context, operation.flags, operation.to, lane);
    return SEM(result)(context, lane.bits, EITHER(operands[0].poison, lane.poison));
}

RULE Result SEM(integer_operation)(Context *context, Operation operation, const Lane *operands) {
    Opcode opcode = operation.opcode;
    uint32_t flags = operation.flags;
    Bits a = operands[0].bits;
    switch (opcode) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
        return SEM(arithmetic)(context, opcode, flags, a, operands[1].bits);
    case OP_UDIV:
    case OP_SDIV:
    case OP_UREM:
    case OP_SREM:
        return SEM(divide)(context, opcode, flags, operands[0], operands[1]);
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return SEM(shift)(context, opcode, flags, a, operands[1].bits);
    case OP_AND:
    case OP_OR:
    case OP_XOR:
        return SEM(bitwise)(context, opcode, flags, a, operands[1].bits);
    case OP_TRUNC:
        return SEM(truncate)(context, flags, a, operation.result_bits);
    case OP_ZEXT:
    case OP_PTRTOINT: // "'ptrtoint .. to' Instruction", "'ptrtoaddr .. to' Instruction"
    case OP_PTRTOADDR:
        return SEM(result)(context, RESIZE(a, operation.result_bits, false),
                           SEM(breaks_nneg)(context, flags, a));
    case OP_SEXT:
        return SEM(plain)(context, RESIZE(a, operation.result_bits, true));
    case OP_UITOFP:
        return SEM(result)(context, SEM(float_exact)(context, operation, FLOAT_FROM_UNSIGNED, &a),
                           SEM(breaks_nneg)(context, flags, a));
    case OP_SITOFP:
        return SEM(plain)(context, SEM(float_exact)(context, operation, FLOAT_FROM_SIGNED, &a));
    case OP_ICMP:
        return SEM(icmp)(context, operation.predicate, flags, a, operands[1].bits);
    case OP_CALL:
        return SEM(integer_intrinsic)(context, operation, operands);
    default:
        UNREACHABLE();
    }
}

// "Poison Values": but for select, a poison operand makes the result poison.
RULE Result SEM(apply)(Context *context, Operation operation, const Lane *operands) {
    if (operation.opcode == OP_SELECT)
        return SEM(select)(context, operation, operands);
    if (float_is_modelled(operation.from))
        return SEM(float_operation)(context, operation, operands);
    Result result = SEM(integer_operation)(context, operation, operands);
    for (uint32_t i = 0; i < operation.operand_count; i++)
        result.poison = EITHER(result.poison, operands[i].poison);
    return result;
}

// "'atomicrmw' Instruction"
static inline Result SEM(update)(Context *context, RmwOperation kind, const Type *type, Lane old,
                                 Lane operand) {
    Operation operation;
    if (operation_of_update(kind, type, &operation)) {
        Lane operands[3] = {old, operand, operand};
        Result result = SEM(apply)(context, operation, operands);
        if (kind == RMW_NAND)
            result.bits = BINARY(OP_XOR, result.bits, SEM(all_ones)(context, type->bits));
        return result;
    }
    if (kind == RMW_XCHG)
        return SEM(result)(context, operand.bits, operand.poison);
    Bits a = old.bits;
    Bits b = operand.bits;
    Bits value;
    if (kind == RMW_UINC_WRAP)
        value = PICK(COMPARE(ICMP_UGE, a, b), LIKE(a, 0), BINARY(OP_ADD, a, LIKE(a, 1)));
    else if (kind == RMW_UDEC_WRAP)
        value = PICK(EITHER(SEM(is_zero)(context, a), COMPARE(ICMP_UGT, a, b)), b,
                     BINARY(OP_SUB, a, LIKE(a, 1)));
    else
        value = PICK(COMPARE(ICMP_UGE, a, b), BINARY(OP_SUB, a, b), a);
    return SEM(result)(context, value, EITHER(old.poison, operand.poison));
}

// In [low, high), which wraps. Equal ends make it empty.
RULE Truth SEM(in_range)(Context *context, Bits a, Wide low, Wide high) {
    Bits start = SEM(constant)(context, low);
    return COMPARE(ICMP_ULT, BINARY(OP_SUB, a, start),
                   BINARY(OP_SUB, SEM(constant)(context, high), start));
}

// "Parameter Attributes": range, nonnull, align and nofpclass; "'range' Metadata"; and the
// metadata of the "'load' Instruction".
static inline Truth SEM(breaks)(Context *context, const ValuePromises *promises, const Type *type,
                                Bits a) {
    Truth broken = TRUTH(false);
    if (type_is_int(type)) {
        for (size_t i = 0; i < COUNT_OF(promises->ranges) && promises->ranges[i]; i++) {
            const Attr *range = promises->ranges[i];
            broken = EITHER(broken, NEGATE(SEM(in_range)(context, a, range->low, range->high)));
        }
        const Metadata *list = promises->range_list;
        Truth listed = TRUTH(list == NULL);
        for (uint32_t i = 0; list && i + 1 < list->count; i += 2)
            listed =
                EITHER(listed, SEM(in_range)(context, a, *const_as_int(list->operands[i]->value),
                                             *const_as_int(list->operands[i + 1]->value)));
        return EITHER(broken, NEGATE(listed));
    }
    if (type_is_ptr(type)) {
        if (promises->nonnull)
            broken = SEM(is_zero)(context, a);
        if (promises->align > 1)
            broken = EITHER(broken,
                            SEM(is_set)(context, BINARY(OP_AND, a, LIKE(a, promises->align - 1))));
        return broken;
    }
    if (float_is_modelled(type->kind) && promises->excluded_classes)
        return SEM(in_classes)(context, type->kind, a, NUMBER(10, promises->excluded_classes));
    return broken;
}
