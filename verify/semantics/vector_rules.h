// Part of the template in rules.h: whole instructions over flattened lanes.

static inline Truth SEM(each_lane)(Context *context, const Instr *instr, Operation operation,
                                   const Lane *const *operands, Lane *result, uint32_t count) {
    uint32_t first = instr->opcode == OP_CALL;
    Truth undefined = TRUTH(false);
    for (uint32_t lane = 0; lane < count; lane++) {
        Lane inputs[3] = {operands[0][0], operands[0][0], operands[0][0]};
        for (uint32_t i = 0; i < operation.operand_count; i++) {
            const Type *type = instr_operand(instr, first + i)->type;
            inputs[i] = operands[i][type_is_vector(type) || type_is_aggregate(type) ? lane : 0];
        }
        Result one = SEM(apply)(context, operation, inputs);
        result[lane] = (Lane){one.bits, one.poison};
        undefined = EITHER(undefined, one.undefined);
    }
    return undefined;
}

// "Vector Reduction Intrinsics": in order, which is one of the orders that reassoc allows.
static inline Lane SEM(reduce)(Context *context, const Instr *instr, Operation operation,
                               const Lane *const *operands) {
    bool has_start = instr->call->argument_count == 2;
    const Lane *vector = operands[has_start];
    uint32_t count = (uint32_t)call_argument(instr, has_start)->type->count;
    Lane sum = operands[0][0];
    for (uint32_t i = !has_start; i < count; i++) {
        Lane inputs[3] = {sum, vector[i], vector[i]};
        Result step = SEM(apply)(context, operation, inputs);
        sum = (Lane){step.bits, step.poison};
    }
    if (count == 1 && !has_start && float_is_modelled(operation.to))
        sum = SEM(fast_math)(context, operation.flags, operation.to, sum);
    return sum;
}

// "'bitcast .. to' Instruction": as a store and a load, so a lane is poison where any lane that
// it overlaps is.
static inline void SEM(bitcast)(Context *context, const Type *from, const Type *to,
                                const Lane *operand, Lane *result) {
    bool big_endian = from->module->layout.big_endian;
    uint32_t from_bits = (uint32_t)type_bits(type_scalar(from));
    uint32_t to_bits = (uint32_t)type_bits(type_scalar(to));
    uint32_t from_count = lanes_count(from);
    uint32_t to_count = lanes_count(to);
    for (uint32_t lane = 0; lane < to_count; lane++) {
        uint32_t start = lanes_shift(lane, to_count, to_bits, big_endian);
        for (uint32_t at = start; at < start + to_bits;) {
            Lane source = operand[lanes_shift(at / from_bits, from_count, 1, big_endian)];
            uint32_t bits = MIN(from_bits - at % from_bits, start + to_bits - at);
            Lane piece = {EXTRACT(source.bits, at % from_bits, bits), source.poison};
            result[lane] = at == start ? piece
                                       : (Lane){CONCAT(piece.bits, result[lane].bits),
                                                EITHER(piece.poison, result[lane].poison)};
            at += bits;
        }
    }
}

// "'extractelement' Instruction", "'insertelement' Instruction"
RULE Truth SEM(misses_lanes)(Context *context, Lane index, uint32_t count) {
    return EITHER(index.poison, SEM(reaches)(context, index.bits, count));
}

static inline void SEM(rearrange)(Context *context, const Instr *instr, const Lane *const *operands,
                                  Lane *result) {
    const Type *type = instr_operand(instr, 0)->type;
    uint32_t given = lanes_count(type);
    uint32_t count = lanes_count(instr->value.type);
    switch (instr->opcode) {
    case OP_EXTRACTELEMENT:
        *result = operands[0][0];
        for (uint32_t i = 1; i < given; i++)
            *result = SEM(pick_lane)(context, SEM(names_lane)(context, operands[1]->bits, i),
                                     operands[0][i], *result);
        result->poison = EITHER(result->poison, SEM(misses_lanes)(context, *operands[1], given));
        break;
    case OP_INSERTELEMENT:
        for (uint32_t i = 0; i < count; i++) {
            result[i] = SEM(pick_lane)(context, SEM(names_lane)(context, operands[2]->bits, i),
                                       *operands[1], operands[0][i]);
            result[i].poison =
                EITHER(result[i].poison, SEM(misses_lanes)(context, *operands[2], count));
        }
        break;
    case OP_SHUFFLEVECTOR: // "'shufflevector' Instruction"
        for (uint32_t i = 0; i < count; i++) {
            int64_t source = lanes_shuffle_source(instr, i);
            result[i] = source < 0 ? (Lane){LIKE(operands[0]->bits, 0), TRUTH(true)}
                                   : operands[source >= given][source % given];
        }
        break;
    case OP_EXTRACTVALUE: {
        uint32_t first = lanes_at_path(type, instr->path);
        for (uint32_t i = 0; i < count; i++)
            result[i] = operands[0][first + i];
        break;
    }
    case OP_INSERTVALUE: {
        uint32_t first = lanes_at_path(type, instr->path);
        uint32_t inserted = lanes_count(instr_operand(instr, 1)->type);
        for (uint32_t i = 0; i < count; i++)
            result[i] = i - first < inserted ? operands[1][i - first] : operands[0][i];
        break;
    }
    default:
        UNREACHABLE();
    }
}

// `result` must not overlap an operand.
static inline Truth SEM(evaluate)(Context *context, const Instr *instr, const Lane *const *operands,
                                  Lane *result) {
    uint32_t count = lanes_count(instr->value.type);
    Operation operation;
    Operation flag;
    X86Operation x86;
    if (operation_of(instr, &operation))
        return SEM(each_lane)(context, instr, operation, operands, result, count);
    if (operation_of_overflow(instr, &operation, &flag)) {
        SEM(each_lane)(context, instr, operation, operands, result, count / 2);
        SEM(each_lane)(context, instr, flag, operands, result + count / 2, count / 2);
    } else if (operation_of_reduction(instr, &operation)) {
        *result = SEM(reduce)(context, instr, operation, operands);
    } else if (x86_operation_of(instr, &x86)) {
        for (uint32_t i = 0; i < count; i++)
            result[i] = SEM(x86_lane)(context, &x86, operands, i);
    } else if (instr->opcode == OP_BITCAST) {
        SEM(bitcast)
        (context, instr_operand(instr, 0)->type, instr->value.type, operands[0], result);
    } else {
        SEM(rearrange)(context, instr, operands, result);
    }
    return TRUTH(false);
}
