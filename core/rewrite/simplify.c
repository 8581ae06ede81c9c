// Identities that need no new instruction. Each use of an undef value may choose anew, so a rule
// may drop uses of a value or make two of them agree, but never picks an operand that may be poison
// where the original had a value (Language Reference: "Undefined Values", "Poison Values").
#include "core/rewrite/simplify.h"

#include "core/ir/effects.h"

enum { OPERAND_LIMIT = 8 };

static bool is_number(Value *value, int64_t number) {
    const Wide *bits = const_as_int(value);
    if (bits)
        return number == 0   ? wide_is_zero(*bits)
               : number == 1 ? wide_is_one(*bits)
                             : wide_is_all_ones(*bits);
    return value_as_constant(value) && type_is_int(type_scalar(value->type)) &&
           value == const_int(value->type, number);
}

// The other operand, where `value` is that operation on `known`.
static Value *other_operand(const Value *value, Opcode opcode, const Value *known) {
    const Instr *instr = value_as_op(value, opcode);
    if (instr && instr_operand(instr, 1) == known)
        return instr_operand(instr, 0);
    if (instr && instr_operand(instr, 0) == known && (opcode_table[opcode].effects & COMMUTES))
        return instr_operand(instr, 1);
    return NULL;
}

// Tried both ways round for an operation that commutes.
static Value *simplify_binary(Opcode opcode, Value *a, Value *b) {
    switch (opcode) {
    case OP_ADD:
        return is_number(b, 0) ? a : other_operand(a, OP_SUB, b);
    case OP_SUB:
        return is_number(b, 0) ? a : a == b ? const_zero(a->type) : other_operand(a, OP_ADD, b);
    case OP_MUL:
        return is_number(b, 1) ? a : is_number(b, 0) ? b : NULL;
    case OP_UDIV:
    case OP_SDIV:
        return is_number(b, 1) || is_number(a, 0) ? a : a == b ? const_int(a->type, 1) : NULL;
    case OP_UREM:
    case OP_SREM:
        return is_number(b, 1) || is_number(a, 0) || a == b ? const_zero(a->type) : NULL;
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return is_number(b, 0) || is_number(a, 0) ? a : NULL;
    case OP_AND:
        return a == b || is_number(b, -1) ? a : is_number(b, 0) ? b : NULL;
    case OP_OR:
        return a == b || is_number(b, 0) ? a : is_number(b, -1) ? b : NULL;
    case OP_XOR:
        return is_number(b, 0) ? a : a == b ? const_zero(a->type) : other_operand(a, OP_XOR, b);
    default:
        return NULL;
    }
}

static Value *simplify_compare(Type *type, Predicate predicate, Value *a, Value *b) {
    Arena *arena = &type->module->arena;
    Wide zero = wide_from_u64(arena, 1, 0);
    if (a == b)
        return const_int(type, fold_compare(predicate, zero, zero));
    const Wide *bound = const_as_int(b);
    if (!bound)
        return NULL;
    if (predicate == ICMP_EQ || predicate == ICMP_NE)
        return bound->bits == 1 && wide_is_one(*bound) == (predicate == ICMP_EQ) ? a : NULL;
    // An ordering that holds, or fails, at both ends of the range does so everywhere.
    Wide least = predicate_is_signed(predicate) ? wide_signed_min(arena, bound->bits)
                                                : wide_from_u64(arena, bound->bits, 0);
    bool holds = fold_compare(predicate, least, *bound);
    return holds == fold_compare(predicate, wide_not(arena, least), *bound) ? const_int(type, holds)
                                                                            : NULL;
}

static bool may_replace_arm(const Value *kept, const Value *arm) {
    return const_is(arm, CONST_POISON) ||
           (const_is(arm, CONST_UNDEF) && value_is_never_poison(kept));
}

static Value *simplify_select(Value *condition, Value *if_true, Value *if_false) {
    if (is_number(condition, 1) || if_true == if_false || may_replace_arm(if_true, if_false))
        return if_true;
    if (is_number(condition, 0) || may_replace_arm(if_false, if_true))
        return if_false;
    if (const_is(condition, CONST_POISON))
        return const_poison(if_true->type);
    if (condition->type == if_true->type && is_number(if_true, 1) && is_number(if_false, 0))
        return condition;
    return NULL;
}

static Value *simplify_cast(Opcode opcode, Type *type, Value *operand) {
    if (opcode == OP_BITCAST && operand->type == type)
        return operand;
    const Instr *inner = value_as_instr(operand);
    if (!inner || opcode_table[inner->opcode].form != FORM_CAST ||
        instr_operand(inner, 0)->type != type)
        return NULL;
    bool undoes = opcode == OP_TRUNC ? inner->opcode == OP_ZEXT || inner->opcode == OP_SEXT
                                     : opcode == OP_BITCAST && inner->opcode == OP_BITCAST;
    return undoes ? instr_operand(inner, 0) : NULL;
}

static Value *simplify_gep(const Instr *gep, Value *const *operands) {
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        if (!is_number(operands[i], 0))
            return NULL;
    }
    return operands[0]->type == gep->value.type ? operands[0] : NULL;
}

static Value *simplify_extract_value(const Instr *extract, const Value *aggregate) {
    const IndexPath *path = extract->path;
    const Instr *insert = value_as_op(aggregate, OP_INSERTVALUE);
    for (uint32_t steps = 0; insert && steps < 32; steps++) {
        uint32_t shared = MIN(path->count, insert->path->count);
        if (!memcmp(path->indices, insert->path->indices, shared * sizeof(uint32_t)))
            return path->count == insert->path->count ? instr_operand(insert, 1) : NULL;
        insert = value_as_op(instr_operand(insert, 0), OP_INSERTVALUE);
    }
    return NULL;
}

Value *simplify_with_operands(const Instr *instr, Value *const *operands) {
    Value *result = fold_instr(instr, operands);
    if (result)
        return result;
    Type *type = instr->value.type;
    const OpcodeInfo *info = &opcode_table[instr->opcode];
    if (info->form == FORM_CAST)
        return simplify_cast(instr->opcode, type, operands[0]);
    if (info->form == FORM_BINARY) {
        result = simplify_binary(instr->opcode, operands[0], operands[1]);
        return !result && (info->effects & COMMUTES)
                   ? simplify_binary(instr->opcode, operands[1], operands[0])
                   : result;
    }
    switch (instr->opcode) {
    case OP_ICMP:
        result = simplify_compare(type, instr->predicate, operands[0], operands[1]);
        return result ? result
                      : simplify_compare(type, predicate_swapped(instr->predicate), operands[1],
                                         operands[0]);
    case OP_FCMP:
        return instr->predicate == FCMP_FALSE || instr->predicate == FCMP_TRUE
                   ? const_int(type, instr->predicate == FCMP_TRUE)
                   : NULL;
    case OP_SELECT:
        return simplify_select(operands[0], operands[1], operands[2]);
    case OP_FREEZE:
        return value_is_never_undef_or_poison(operands[0]) ? operands[0] : NULL;
    case OP_GEP:
        return simplify_gep(instr, operands);
    case OP_EXTRACTVALUE:
        return simplify_extract_value(instr, operands[0]);
    default:
        return NULL;
    }
}

static Value *simplify_phi(const Instr *phi, const DomTree *tree) {
    Value *common = NULL;
    bool has_undef = false, has_poison = false;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        Value *value = instr_operand(phi, i);
        if (const_is(value, CONST_UNDEF))
            has_undef = true;
        else if (const_is(value, CONST_POISON))
            has_poison = true;
        else if (value != &phi->value && common && value != common)
            return NULL;
        else if (value != &phi->value)
            common = value;
    }
    if (!common)
        return has_undef ? const_undef(phi->value.type) : const_poison(phi->value.type);
    if (has_undef && !value_is_never_poison(common))
        return NULL;
    const Instr *definition = value_as_instr(common);
    if (!definition)
        return common;
    // The value must be there on every edge, and must not be the next iteration's.
    if (definition->block == phi->block)
        return NULL;
    if (!has_undef && !has_poison)
        return common;
    return tree && !instr_is_terminator(definition) &&
                   dom_dominates(tree, definition->block, phi->block)
               ? common
               : NULL;
}

Value *simplify_instr(const Instr *instr, const DomTree *tree) {
    if (instr->opcode == OP_PHI)
        return simplify_phi(instr, tree);
    if (instr->operand_count > OPERAND_LIMIT)
        return NULL;
    Value *operands[OPERAND_LIMIT] = {0};
    for (uint32_t i = 0; i < instr->operand_count; i++)
        operands[i] = instr_operand(instr, i);
    Value *result = simplify_with_operands(instr, operands);
    // Unreachable code may use its own result.
    return result == &instr->value ? NULL : result;
}
