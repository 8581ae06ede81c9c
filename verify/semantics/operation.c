#include "verify/semantics/operation.h"

#include "verify/semantics/lanes.h"
#include "verify/semantics/x86.h"

static bool is_opaque_float(const Type *type) {
    return type_is_float(type) && !float_is_modelled(type->kind);
}

static bool describe(Operation *operation, const Type *operand, const Type *result) {
    if (lanes_count(operand) > LANES_LIMIT || lanes_count(result) > LANES_LIMIT)
        return false;
    operand = type_scalar(operand);
    result = type_scalar(result);
    operation->from = operand->kind;
    operation->to = result->kind;
    operation->result_bits = (uint32_t)type_bits(result);
    if (operation->opcode == OP_SELECT) // which only moves bits, unless it has flags
        return !operation->flags || float_is_modelled(result->kind);
    return !is_opaque_float(operand) && !is_opaque_float(result);
}

static bool is_lane_wise(Opcode opcode) {
    switch (opcode_table[opcode].form) {
    case FORM_UNARY:
        return opcode != OP_FREEZE;
    case FORM_BINARY:
    case FORM_COMPARE:
        return true;
    case FORM_CAST:
        return opcode != OP_BITCAST && opcode != OP_INTTOPTR && opcode != OP_ADDRSPACECAST;
    default:
        return opcode == OP_SELECT;
    }
}

static bool is_overflow(Intrinsic intrinsic) {
    return intrinsic >= INTRINSIC_SADD_OVERFLOW && intrinsic <= INTRINSIC_UMUL_OVERFLOW;
}

// INTRINSIC_NONE unless it is a plain call whose type has the intrinsic's shape.
static Intrinsic fitting_intrinsic(const Instr *instr) {
    Intrinsic intrinsic = instr->opcode == OP_CALL ? instr_intrinsic(instr) : INTRINSIC_NONE;
    return intrinsic > INTRINSIC_OTHER && intrinsic_fits(intrinsic, instr->source_type)
               ? intrinsic
               : INTRINSIC_NONE;
}

bool operation_of(const Instr *instr, Operation *operation) {
    *operation = (Operation){.opcode = instr->opcode, .flags = instr->flags};
    if (instr->opcode != OP_CALL) {
        operation->predicate = instr->predicate;
        operation->operand_count = instr->operand_count;
        return is_lane_wise(instr->opcode) &&
               describe(operation, instr_operand(instr, 0)->type, instr->value.type);
    }
    Intrinsic intrinsic = operation->intrinsic = fitting_intrinsic(instr);
    operation->operand_count = instr->call->argument_count;
    if (intrinsic == INTRINSIC_EXPECT || intrinsic == INTRINSIC_EXPECT_PROBABILITY)
        operation->operand_count = 1;
    else if (intrinsic != INTRINSIC_PTRMASK &&
             (intrinsic < INTRINSIC_ABS || intrinsic > INTRINSIC_FPTOUI_SAT ||
              is_overflow(intrinsic)))
        return false;
    return describe(operation, call_argument(instr, 0)->type, instr->value.type);
}

bool operation_of_constant(const Constant *expression, Operation *operation) {
    *operation = (Operation){.opcode = expression->opcode,
                             .predicate = expression->predicate,
                             .flags = expression->flags,
                             .operand_count = expression->operand_count};
    return expression->kind == CONST_EXPRESSION && is_lane_wise(expression->opcode) &&
           describe(operation, expression->operands[0]->type, expression->value.type);
}

bool operation_of_overflow(const Instr *instr, Operation *value, Operation *flag) {
    Intrinsic intrinsic = fitting_intrinsic(instr);
    if (!is_overflow(intrinsic) || lanes_count(instr->value.type) > LANES_LIMIT)
        return false;
    Type *const *members = instr->value.type->members;
    *value = (Operation){.opcode = operation_inner_opcode(intrinsic), .operand_count = 2};
    *flag = (Operation){.opcode = OP_CALL, .intrinsic = intrinsic, .operand_count = 2};
    return describe(value, members[0], members[0]) && describe(flag, members[0], members[1]);
}

typedef struct {
    Opcode opcode;
    Intrinsic intrinsic;
} Step;

static bool describe_step(Operation *operation, Step step, uint32_t flags, const Type *type) {
    *operation = (Operation){
        .opcode = step.opcode, .intrinsic = step.intrinsic, .flags = flags, .operand_count = 2};
    return describe(operation, type, type);
}

bool operation_of_reduction(const Instr *instr, Operation *step) {
    // In the order of intrinsic.def.
    static const Step steps[] = {
        {OP_ADD, INTRINSIC_NONE},    {OP_MUL, INTRINSIC_NONE},     {OP_AND, INTRINSIC_NONE},
        {OP_OR, INTRINSIC_NONE},     {OP_XOR, INTRINSIC_NONE},     {OP_CALL, INTRINSIC_SMAX},
        {OP_CALL, INTRINSIC_SMIN},   {OP_CALL, INTRINSIC_UMAX},    {OP_CALL, INTRINSIC_UMIN},
        {OP_FADD, INTRINSIC_NONE},   {OP_FMUL, INTRINSIC_NONE},    {OP_CALL, INTRINSIC_MAXNUM},
        {OP_CALL, INTRINSIC_MINNUM}, {OP_CALL, INTRINSIC_MAXIMUM}, {OP_CALL, INTRINSIC_MINIMUM},
    };
    _Static_assert(COUNT_OF(steps) == INTRINSIC_REDUCE_FMINIMUM - INTRINSIC_REDUCE_ADD + 1,
                   "a step for each reduction");
    Intrinsic intrinsic = fitting_intrinsic(instr);
    if (intrinsic < INTRINSIC_REDUCE_ADD || intrinsic > INTRINSIC_REDUCE_FMINIMUM)
        return false;
    const Type *vector = call_argument(instr, instr->call->argument_count - 1)->type;
    return type_is_vector(vector) &&
           describe_step(step, steps[intrinsic - INTRINSIC_REDUCE_ADD], instr->flags, vector);
}

bool operation_of_update(RmwOperation kind, const Type *type, Operation *operation) {
    static const Step steps[RMW_COUNT] = {
        [RMW_ADD] = {OP_ADD, INTRINSIC_NONE},
        [RMW_SUB] = {OP_SUB, INTRINSIC_NONE},
        [RMW_AND] = {OP_AND, INTRINSIC_NONE},
        [RMW_NAND] = {OP_AND, INTRINSIC_NONE},
        [RMW_OR] = {OP_OR, INTRINSIC_NONE},
        [RMW_XOR] = {OP_XOR, INTRINSIC_NONE},
        [RMW_MAX] = {OP_CALL, INTRINSIC_SMAX},
        [RMW_MIN] = {OP_CALL, INTRINSIC_SMIN},
        [RMW_UMAX] = {OP_CALL, INTRINSIC_UMAX},
        [RMW_UMIN] = {OP_CALL, INTRINSIC_UMIN},
        [RMW_FADD] = {OP_FADD, INTRINSIC_NONE},
        [RMW_FSUB] = {OP_FSUB, INTRINSIC_NONE},
        [RMW_FMAX] = {OP_CALL, INTRINSIC_MAXNUM},
        [RMW_FMIN] = {OP_CALL, INTRINSIC_MINNUM},
        [RMW_FMAXIMUM] = {OP_CALL, INTRINSIC_MAXIMUM},
        [RMW_FMINIMUM] = {OP_CALL, INTRINSIC_MINIMUM},
        [RMW_USUB_SAT] = {OP_CALL, INTRINSIC_USUB_SAT},
    };
    return steps[kind].opcode != OP_RET && describe_step(operation, steps[kind], 0, type);
}

static bool only_moves_lanes(const Instr *instr) {
    const Type *result = instr->value.type;
    switch (instr->opcode) {
    case OP_BITCAST: {
        const Type *operand = instr_operand(instr, 0)->type;
        if (type_is_ptr(type_scalar(result)) || result->kind == TYPE_X86_AMX ||
            operand->kind == TYPE_X86_AMX)
            return false;
        break;
    }
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR:
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE:
        break;
    default:
        return false;
    }
    return lanes_count(result) <= LANES_LIMIT &&
           lanes_count(instr_operand(instr, 0)->type) <= LANES_LIMIT;
}

bool operation_covers(const Instr *instr) {
    Operation operation;
    Operation flag;
    X86Operation x86;
    return operation_of(instr, &operation) || only_moves_lanes(instr) ||
           operation_of_overflow(instr, &operation, &flag) ||
           operation_of_reduction(instr, &operation) || x86_operation_of(instr, &x86);
}

bool operation_may_choose(const Operation *operation) {
    if (!float_is_modelled(operation->to))
        return false;
    if (operation->flags & FLAG_NSZ)
        return true;
    return float_is_modelled(operation->from) && operation->opcode != OP_FNEG &&
           operation->intrinsic != INTRINSIC_FABS && operation->intrinsic != INTRINSIC_COPYSIGN;
}

bool operation_may_flush(const Instr *instr) {
    static const char *const keys[] = {"denormal-fp-math", "denormal-fp-math-f32"};
    bool has_floats = false;
    for (uint32_t i = 0; i < instr->operand_count; i++)
        has_floats |= type_is_float(type_scalar(instr_operand(instr, i)->type));
    for (size_t i = 0; has_floats && instr->block && i < COUNT_OF(keys); i++) {
        const Attr *mode = attr_find_string(instr->block->function->global.attrs.function, keys[i]);
        if (mode && mode->text && strcmp(mode->text, "ieee") != 0 &&
            strcmp(mode->text, "ieee,ieee") != 0)
            return true;
    }
    return false;
}
