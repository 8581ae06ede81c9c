#include "core/ir/effects.h"

uint32_t call_memory_effects(const Instr *call) {
    const Function *callee = call_callee(call);
    uint32_t effects = MEMORY_ANY;
    if (callee)
        effects = (uint32_t)attr_number(callee->global.attrs.function, ATTR_MEMORY, MEMORY_ANY);
    // Language Reference, "Operand Bundles": they override the callee's attributes, not the site's.
    for (uint32_t i = 0; i < call->call->bundle_count && instr_intrinsic(call) != INTRINSIC_ASSUME;
         i++) {
        const char *tag = call->call->bundles[i].tag;
        effects |= !strcmp(tag, "deopt") || !strcmp(tag, "funclet") ? MEMORY_READS : MEMORY_ANY;
    }
    return effects & (uint32_t)attr_number(call->call->attrs.function, ATTR_MEMORY, MEMORY_ANY);
}

uint32_t call_argument_captures(const Instr *call, uint32_t index) {
    if (call_argument_attr(call, index, ATTR_BYVAL))
        return CAPTURE_NONE;
    const Function *callee = call_callee(call);
    const AttrSet *declared = callee ? attr_list_parameter(&callee->global.attrs, index) : NULL;
    // The result is the argument then, whatever else is promised.
    uint32_t returned = call_argument_attr(call, index, ATTR_RETURNED)
                            ? (CAPTURE_ADDRESS | CAPTURE_PROVENANCE) << CAPTURE_RESULT_SHIFT
                            : CAPTURE_NONE;
    return returned | (uint32_t)(attr_number(attr_list_parameter(&call->call->attrs, index),
                                             ATTR_CAPTURES, CAPTURE_ALL) &
                                 attr_number(declared, ATTR_CAPTURES, CAPTURE_ALL));
}

static bool is_volatile_call(const Instr *call) {
    Intrinsic intrinsic = instr_intrinsic(call);
    return intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE &&
           !const_is_zero(call_argument(call, 3));
}

static bool may_access(const Instr *instr, uint32_t effect, uint32_t memory) {
    if (instr_is_call(instr))
        return (call_memory_effects(instr) & memory) || is_volatile_call(instr);
    return (opcode_table[instr->opcode].effects & effect) || (instr->flags & FLAG_VOLATILE) ||
           instr->ordering > ORDER_UNORDERED;
}

bool instr_may_read(const Instr *instr) {
    return may_access(instr, READS, MEMORY_READS);
}

bool instr_may_write(const Instr *instr) {
    return may_access(instr, WRITES, MEMORY_WRITES);
}

bool instr_may_unwind(const Instr *instr) {
    if (instr_is_call(instr))
        return !call_function_attr(instr, ATTR_NOUNWIND);
    return instr->opcode == OP_RESUME || instr->opcode == OP_CLEANUPRET ||
           instr->opcode == OP_CATCHSWITCH;
}

bool instr_is_sure_to_continue(const Instr *instr) {
    if (instr_is_call(instr))
        return call_function_attr(instr, ATTR_WILLRETURN) && !is_volatile_call(instr) &&
               (instr->opcode == OP_INVOKE || !instr_may_unwind(instr));
    return !(instr->flags & FLAG_VOLATILE) && !instr_may_unwind(instr) && instr->opcode != OP_RET &&
           instr->opcode != OP_UNREACHABLE && instr->opcode != OP_CATCHPAD;
}

bool instr_is_removable(const Instr *instr) {
    return !(opcode_table[instr->opcode].effects & (TERMINATES | IS_PAD)) &&
           !instr_may_write(instr) && instr_is_sure_to_continue(instr);
}

static bool is_safe_divisor(const Value *divisor, bool is_signed) {
    if (type_is_vector(divisor->type)) {
        for (uint64_t i = 0; i < divisor->type->count; i++) {
            const Value *lane = const_element(divisor, i);
            if (!lane || !is_safe_divisor(lane, is_signed))
                return false;
        }
        return true;
    }
    const Wide *number = const_as_int(divisor);
    return number && !wide_is_zero(*number) && !(is_signed && wide_is_all_ones(*number));
}

static bool has_trapping_attr(const AttrSet *set) {
    return attr_has(set, ATTR_NOUNDEF) || attr_has(set, ATTR_DEREFERENCEABLE) ||
           attr_has(set, ATTR_DEREFERENCEABLE_OR_NULL);
}

static bool any_attr_set(const AttrList *attrs, bool (*test)(const AttrSet *)) {
    for (uint32_t i = 0; i < attrs->parameter_count; i++)
        if (test(attrs->parameters[i]))
            return true;
    return test(attrs->result);
}

static bool any_call_attr_set(const Instr *call, bool (*test)(const AttrSet *)) {
    const Function *callee = call_callee(call);
    return any_attr_set(&call->call->attrs, test) ||
           (callee && any_attr_set(&callee->global.attrs, test));
}

bool instr_is_speculatable(const Instr *instr) {
    Opcode opcode = instr->opcode;
    if (opcode >= OP_UDIV && opcode <= OP_SREM)
        return is_safe_divisor(instr_operand(instr, 1), opcode == OP_SDIV || opcode == OP_SREM);
    if (opcode == OP_CALL)
        return call_function_attr(instr, ATTR_SPECULATABLE) &&
               call_memory_effects(instr) == MEMORY_NONE && instr_is_sure_to_continue(instr) &&
               !any_call_attr_set(instr, has_trapping_attr) &&
               !call_function_attr(instr, ATTR_CONVERGENT) && !instr_metadata(instr, MD_NOUNDEF);
    return opcode != OP_PHI && opcode != OP_ALLOCA && !(opcode_table[opcode].effects & ~COMMUTES);
}

static bool is_constant_below(const Value *value, uint64_t bound) {
    const Wide *number = const_as_int(value);
    return number && wide_saturate(*number) < bound;
}

static bool has_poisoning_attr(const AttrSet *set) {
    return attr_has(set, ATTR_RANGE) || attr_has(set, ATTR_NONNULL) || attr_has(set, ATTR_ALIGN) ||
           attr_has(set, ATTR_NOFPCLASS);
}

static bool call_may_create_poison(const Instr *call) {
    if (any_call_attr_set(call, has_poisoning_attr) || instr_metadata(call, MD_RANGE))
        return true;
    Intrinsic intrinsic = instr_intrinsic(call);
    if (intrinsic == INTRINSIC_ABS || intrinsic == INTRINSIC_CTLZ || intrinsic == INTRINSIC_CTTZ)
        return !const_is_zero(call_argument(call, 1));
    return intrinsic < INTRINSIC_ABS || intrinsic > INTRINSIC_USUB_SAT;
}

bool instr_may_create_poison(const Instr *instr) {
    if (instr->flags & FLAGS_POISON)
        return true;
    switch (instr->opcode) {
    case OP_SHL:
    case OP_LSHR:
    case OP_ASHR:
        return !is_constant_below(instr_operand(instr, 1), instr->value.type->bits);
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
        return !is_constant_below(instr_operand(instr, instr->operand_count - 1),
                                  instr_operand(instr, 0)->type->count);
    case OP_SHUFFLEVECTOR:
        return !value_is_never_undef_or_poison(instr_operand(instr, 2));
    case OP_FPTOUI:
    case OP_FPTOSI:
    case OP_ADDRSPACECAST:
        return true;
    default:
        if (instr_is_call(instr))
            return call_may_create_poison(instr);
        return opcode_table[instr->opcode].effects & (READS | IS_PAD);
    }
}

static bool is_defined(const Value *value, bool allow_undef, uint32_t *steps);

static bool constant_is_defined(const Constant *constant, bool allow_undef, uint32_t depth) {
    if (constant->kind == CONST_UNDEF)
        return allow_undef;
    if (constant->kind == CONST_POISON || constant->kind == CONST_EXPRESSION || !depth)
        return false;
    for (uint32_t i = 0; i < constant->operand_count; i++) {
        const Constant *element = value_as_constant(constant->operands[i]);
        if (element && !constant_is_defined(element, allow_undef, depth - 1))
            return false;
    }
    return true;
}

static bool instr_is_defined(const Instr *instr, bool allow_undef, uint32_t *steps) {
    if (instr->opcode == OP_FREEZE || instr->opcode == OP_ALLOCA)
        return true;
    if (instr->opcode == OP_LOAD && instr_metadata(instr, MD_NOUNDEF))
        return true;
    if (instr_is_call(instr) && !(instr->flags & FLAGS_POISON) &&
        call_result_attr(instr, ATTR_NOUNDEF))
        return true;
    if (instr_may_create_poison(instr))
        return false;
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (!instr_operand(instr, i) || !is_defined(instr_operand(instr, i), allow_undef, steps))
            return false;
    return true;
}

static bool is_defined(const Value *value, bool allow_undef, uint32_t *steps) {
    enum { DEEPEST_CONSTANT = 8 };
    switch (value->kind) {
    case VALUE_CONSTANT:
        return constant_is_defined((const Constant *)value, allow_undef, DEEPEST_CONSTANT);
    case VALUE_ARGUMENT:
        return has_trapping_attr(
            attr_list_parameter(&argument_function(value)->global.attrs, value->id));
    case VALUE_INSTR:
        if (!*steps)
            return false;
        --*steps;
        return instr_is_defined((const Instr *)value, allow_undef, steps);
    case VALUE_BLOCK:
    case VALUE_GLOBAL:
        return true;
    }
    UNREACHABLE();
}

enum { WALK_STEPS = 16 };

bool value_is_never_poison(const Value *value) {
    return is_defined(value, true, &(uint32_t){WALK_STEPS});
}

bool value_is_never_undef_or_poison(const Value *value) {
    return is_defined(value, false, &(uint32_t){WALK_STEPS});
}
