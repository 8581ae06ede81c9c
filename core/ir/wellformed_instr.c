// The rules that one instruction must keep by itself (Language Reference: "Instruction Reference").
#include "core/ir/typing.h"
#include "core/ir/wellformed_rules.h"

#include <stdlib.h>

static const char wrong_operands[] = "its operands are not of the number and types that it takes";
static const char wrong_result[] = "its result has the wrong type";

static Type *operand_type(const Instr *instr, uint32_t index) {
    return instr_operand(instr, index)->type;
}

static bool are_labels(const Instr *instr, uint32_t first) {
    for (uint32_t i = first; i < instr->operand_count; i++)
        if (instr_operand(instr, i)->kind != VALUE_BLOCK)
            return false;
    return first <= instr->operand_count;
}

static const char *computation_rule(const Instr *instr) {
    enum { USUAL_OPERANDS = 8 };
    Value *usual[USUAL_OPERANDS];
    Value **operands = instr->operand_count <= USUAL_OPERANDS
                           ? usual
                           : base_realloc(NULL, instr->operand_count * sizeof(Value *));
    for (uint32_t i = 0; i < instr->operand_count; i++)
        operands[i] = instr_operand(instr, i);
    const char *fault = NULL;
    Operation operation = {instr->opcode, instr->predicate, instr->value.type,   instr->source_type,
                           instr->path,   operands,         instr->operand_count};
    const Type *result = typing_result(&operation, &fault);
    if (operands != usual)
        free(operands);
    if (result && instr->opcode == OP_GEP && instr->operand_count > 1 &&
        !type_is_sized(instr->source_type))
        return "the type that it steps over has no size";
    return !result ? fault : result == instr->value.type ? NULL : wrong_result;
}

static const char *switch_rule(const Instr *instr) {
    if (instr->operand_count < 2 || instr->operand_count % 2 ||
        !type_is_int(operand_type(instr, 0)))
        return wrong_operands;
    Arena scratch = {0};
    Map seen = {0};
    const char *fault = NULL;
    for (uint32_t i = 0; !fault && i < instr->operand_count; i += 2) {
        Value *value = instr_operand(instr, i);
        if (instr_operand(instr, i + 1)->kind != VALUE_BLOCK)
            fault = wrong_operands;
        else if (i && (!const_as_int(value) || value->type != operand_type(instr, 0)))
            fault = "each case must be an integer of the condition's type";
        else if (i && map_get(&seen, value->id))
            fault = "two of its cases have one value";
        else if (i)
            map_put(&scratch, &seen, value->id, value);
    }
    arena_free(&scratch);
    return fault;
}

static const char *atomic_rule(const Instr *instr, const Type *type) {
    Ordering ordering = instr->ordering;
    const Type *scalar = type_scalar(type);
    uint64_t bits = type_bits(type);
    if (!(scalar->bits || type_is_ptr(scalar)) || type->scalable || bits < 8 || (bits & (bits - 1)))
        return "an atomic access takes a number or pointer whose size in bytes is a power of two";
    if (instr->opcode == OP_LOAD || instr->opcode == OP_STORE)
        return ordering == ORDER_ACQ_REL ||
                       ordering == (instr->opcode == OP_LOAD ? ORDER_RELEASE : ORDER_ACQUIRE)
                   ? "it cannot have this ordering"
                   : NULL;
    if (ordering < ORDER_MONOTONIC)
        return "its ordering must be monotonic or stronger";
    if (instr->opcode == OP_CMPXCHG) {
        if (instr->predicate != ORDER_MONOTONIC && instr->predicate != ORDER_ACQUIRE &&
            instr->predicate != ORDER_SEQ_CST)
            return "it cannot have this ordering for a failure";
        const Type *result = instr->value.type;
        if (operand_type(instr, 2) != type || !(type_is_int(type) || type_is_ptr(type)))
            return wrong_operands;
        return result->kind == TYPE_STRUCT && result->count == 2 && result->members[0] == type &&
                       result->members[1]->bits == 1
                   ? NULL
                   : wrong_result;
    }
    bool on_floats = instr->predicate >= RMW_FADD && instr->predicate <= RMW_FMINIMUM;
    if (instr->predicate >= RMW_COUNT || (instr->predicate == RMW_XCHG ? type_is_vector(type)
                                          : on_floats                  ? !type_is_float(scalar)
                                                                       : !type_is_int(type)))
        return "its operation does not take this type";
    return instr->value.type == type ? NULL : wrong_result;
}

static const char *access_rule(const Instr *instr) {
    uint32_t count = instr->opcode == OP_LOAD ? 1 : instr->opcode == OP_CMPXCHG ? 3 : 2;
    if (instr->operand_count != count)
        return wrong_operands;
    if (!type_is_ptr(instr_address(instr)->type))
        return "its address must be a pointer";
    const Type *type = instr_access_type(instr);
    if (!type->bits && !type_is_ptr(type) && !type_is_sized(type))
        return "the type that it accesses has no size";
    if (instr->align_log2 > 32 || instr->ordering >= ORDERING_COUNT)
        return "its alignment or ordering is out of range";
    bool plain =
        instr->ordering == ORDER_NONE && (instr->opcode == OP_LOAD || instr->opcode == OP_STORE);
    return plain ? NULL : atomic_rule(instr, type);
}

static const char *phi_rule(const Instr *phi) {
    if (!typing_is_first_class(phi->value.type) || phi->value.type->kind == TYPE_TOKEN)
        return "a phi cannot have this type";
    for (uint32_t i = 0; i < phi->operand_count; i++)
        if (operand_type(phi, i) != phi->value.type)
            return "an incoming value does not have the phi's type";
    return NULL;
}

static const char *funclet_rule(const Instr *instr) {
    if (!instr->operand_count || operand_type(instr, 0)->kind != TYPE_TOKEN)
        return wrong_operands;
    const Value *parent = instr_operand(instr, 0);
    bool in_pad = const_is(parent, CONST_ZERO) || value_as_op(parent, OP_CATCHPAD) ||
                  value_as_op(parent, OP_CLEANUPPAD);
    switch (instr->opcode) {
    case OP_CATCHSWITCH:
        in_pad &=
            instr->operand_count >= (instr->flags & FLAG_UNWINDS ? 3 : 2) && are_labels(instr, 1);
        return in_pad ? NULL : "it takes none or a pad, and at least one handler";
    case OP_CATCHPAD:
        return value_as_op(parent, OP_CATCHSWITCH) ? NULL : "it must be within a catchswitch";
    case OP_CLEANUPPAD:
        return in_pad ? NULL : "it must be within none or another pad";
    case OP_CATCHRET:
        return value_as_op(parent, OP_CATCHPAD) && instr->operand_count == 2 && are_labels(instr, 1)
                   ? NULL
                   : "it takes a catchpad and a block";
    default:
        return value_as_op(parent, OP_CLEANUPPAD) && instr->operand_count <= 2 &&
                       are_labels(instr, 1)
                   ? NULL
                   : "it takes a cleanuppad";
    }
}

static const char *opcode_rule(const Instr *instr) {
    uint32_t count = instr->operand_count;
    switch (instr->opcode) {
    case OP_LOAD:
    case OP_STORE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
        return access_rule(instr);
    case OP_BR:
        if (count == 3 && operand_type(instr, 0)->bits != 1)
            return "its condition must be an i1";
        return (count == 1 || count == 3) && are_labels(instr, count / 2) ? NULL : wrong_operands;
    case OP_RET: {
        const Type *result = function_type(instr->block->function)->element;
        return (result->kind == TYPE_VOID ? count == 0
                                          : count == 1 && operand_type(instr, 0) == result)
                   ? NULL
                   : "it does not return the function's result type";
    }
    case OP_SWITCH:
        return switch_rule(instr);
    case OP_INDIRECTBR:
        return are_labels(instr, 1) && type_is_ptr(operand_type(instr, 0)) ? NULL : wrong_operands;
    case OP_PHI:
        return phi_rule(instr);
    case OP_ALLOCA:
        if (!instr->source_type || !type_is_sized(instr->source_type))
            return "the type that it holds has no size";
        if (count != 1 || !type_is_int(operand_type(instr, 0)) || instr->align_log2 > 32)
            return wrong_operands;
        return type_is_ptr(instr->value.type) ? NULL : wrong_result;
    case OP_CALL:
    case OP_INVOKE:
    case OP_CALLBR:
        return wellformed_call_rule(instr);
    case OP_FENCE:
        return !count && instr->ordering >= ORDER_ACQUIRE && instr->ordering < ORDERING_COUNT
                   ? NULL
                   : "it cannot have this ordering";
    case OP_UNREACHABLE:
        return count ? wrong_operands : NULL;
    case OP_RESUME:
    case OP_VA_ARG:
        return count == 1 && typing_is_first_class(operand_type(instr, 0)) ? NULL : wrong_operands;
    case OP_LANDINGPAD:
        for (uint32_t i = 0; i < count; i++)
            if (value_is_local(instr_operand(instr, i)))
                return "its clauses must be constants";
        return count || (instr->flags & FLAG_CLEANUP) ? NULL : "it needs a clause or 'cleanup'";
    default:
        return typing_covers(instr->opcode) ? computation_rule(instr) : funclet_rule(instr);
    }
}

static bool gives_no_value(Opcode opcode) {
    if (opcode_table[opcode].effects & TERMINATES)
        return opcode_table[opcode].form != FORM_CALL && opcode != OP_CATCHSWITCH;
    return opcode == OP_STORE || opcode == OP_FENCE;
}

bool wellformed_holds_floats(const Type *type) {
    if (type->kind == TYPE_STRUCT && !type->name && type->count) {
        for (uint64_t i = 1; i < type->count; i++)
            if (type->members[i] != type->members[0])
                return false;
        type = type->members[0];
    }
    while (type->kind == TYPE_ARRAY)
        type = type->element;
    return type_is_float(type_scalar(type));
}

static const char *flags_rule(const Instr *instr) {
    if (instr->flags & ~opcode_table[instr->opcode].flags)
        return "it has a flag that its opcode does not take";
    if ((instr->flags & FLAGS_FAST) && instr->opcode != OP_FCMP &&
        !wellformed_holds_floats(instr->value.type))
        return "it has fast-math flags but its result is not a float";
    return NULL;
}

const char *wellformed_instr_rule(const Instr *instr) {
    const char *fault = opcode_rule(instr);
    if (!fault && !instr_is_call(instr) &&
        (instr->value.type->kind == TYPE_VOID) != gives_no_value(instr->opcode))
        fault = wrong_result;
    if (!fault && instr->flags)
        fault = flags_rule(instr);
    for (const Attachment *item = instr->attachments; !fault && item; item = item->next)
        fault = wellformed_attachment_rule(instr, item);
    return fault;
}
