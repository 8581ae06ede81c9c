// The rules of calls: signatures, bundles, intrinsics and statepoints.
#include "core/ir/wellformed_rules.h"

#include <string.h>

// A statepoint's arguments: id, patch bytes, callee, argument count, flags, the callee's own
// arguments, and two zeros.
enum { STATEPOINT_CALLEE = 2, STATEPOINT_COUNT = 3, STATEPOINT_FIXED = 5, STATEPOINT_ZEROS = 2 };

// Takes no time in the number of operands, as each relocation asks it of its statepoint.
static const char *count_rule(const Instr *instr) {
    const CallInfo *call = instr->call;
    uint32_t end = 1 + call->argument_count;
    for (uint32_t i = 0; i < call->bundle_count; i++) {
        if (call->bundles[i].first != end)
            return "its bundles do not follow its arguments";
        end += call->bundles[i].count;
    }
    if (instr->opcode == OP_CALLBR
            ? instr->operand_count <= end
            : instr->operand_count != end + (instr->opcode == OP_INVOKE ? 2 : 0))
        return "it has the wrong number of operands";
    return NULL;
}

static const char *layout_rule(const Instr *instr) {
    const char *fault = count_rule(instr);
    if (fault)
        return fault;
    const CallInfo *call = instr->call;
    const Bundle *last = call->bundle_count ? &call->bundles[call->bundle_count - 1] : NULL;
    uint32_t end = last ? last->first + last->count : 1 + call->argument_count;
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if ((instr_operand(instr, i)->kind == VALUE_BLOCK) != (i >= end))
            return "its blocks must be its last operands";
    return NULL;
}

static bool arguments_fit(const Instr *call, uint32_t first, uint64_t count, const Type *type) {
    if (type->variadic ? count < type->count : count != type->count)
        return false;
    for (uint32_t i = 0; i < type->count; i++)
        if (call_argument(call, first + i)->type != type->members[i] &&
            !call_wraps_argument(call, first + i))
            return false;
    return true;
}

// The type of the function that a statepoint calls; NULL where it states none.
static const Type *wrapped_type(const Instr *statepoint) {
    const Attr *attr = attr_find(attr_list_parameter(&statepoint->call->attrs, STATEPOINT_CALLEE),
                                 ATTR_ELEMENTTYPE);
    return attr && attr->type->kind == TYPE_FUNCTION ? attr->type : NULL;
}

static const char *statepoint_rule(const Instr *call) {
    const Type *type = wrapped_type(call);
    uint64_t count = wide_saturate(*const_as_int(call_argument(call, STATEPOINT_COUNT)));
    if (!type)
        return "a statepoint's callee needs the attribute elementtype with a function type";
    if (call->call->argument_count != STATEPOINT_FIXED + count + STATEPOINT_ZEROS ||
        !const_is_zero(call_argument(call, STATEPOINT_FIXED + count)) ||
        !const_is_zero(call_argument(call, STATEPOINT_FIXED + count + 1)))
        return "a statepoint takes as many arguments as it states, then two zeros";
    return arguments_fit(call, STATEPOINT_FIXED, count, type)
               ? NULL
               : "the statepoint's arguments do not fit its callee";
}

static const char *projection_rule(const Instr *call, Intrinsic intrinsic) {
    const Instr *statepoint = value_as_instr(call_argument(call, 0));
    if (const_is(call_argument(call, 0), CONST_UNDEF) ||
        const_is(call_argument(call, 0), CONST_POISON))
        return NULL;
    if (statepoint && statepoint->opcode == OP_LANDINGPAD && intrinsic == INTRINSIC_GC_RELOCATE) {
        const Block *from = block_single_predecessor(statepoint->block);
        statepoint = from ? from->last : NULL;
    }
    if (!statepoint || !instr_is_call(statepoint) || count_rule(statepoint) ||
        instr_intrinsic(statepoint) != INTRINSIC_GC_STATEPOINT)
        return "its token must come from one statepoint";
    if (intrinsic == INTRINSIC_GC_RESULT)
        return wrapped_type(statepoint) && wrapped_type(statepoint)->element == call->value.type
                   ? NULL
                   : "its type is not the result type of the statepoint's callee";
    const Bundle *live = call_bundle(statepoint, "gc-live");
    const Type *type = NULL;
    for (uint32_t i = 1; i <= 2; i++) {
        uint64_t index = wide_saturate(*const_as_int(call_argument(call, i)));
        if (!live || index >= live->count)
            return "its indices must name operands of the statepoint's gc-live bundle";
        type = instr_operand(statepoint, live->first + (uint32_t)index)->type;
        if (!type_is_ptr(type_scalar(type)))
            return "only pointers can be relocated";
    }
    return type == call->value.type ? NULL
                                    : "its type is not that of the pointer that it relocates";
}

static bool returns_at_once(const Instr *call) {
    const Instr *next = call->next;
    const Value *result = &call->value;
    if (next && next->opcode == OP_BITCAST) {
        result = &next->value;
        next = next->next;
    }
    return next && next->opcode == OP_RET &&
           (!next->operand_count || instr_operand(next, 0) == result ||
            const_is(instr_operand(next, 0), CONST_UNDEF) ||
            const_is(instr_operand(next, 0), CONST_POISON));
}

// Its pointers are the arguments before `pointers`.
static const char *element_atomic_rule(const Instr *call, uint32_t pointers) {
    enum { ELEMENT_SIZE = 3 };
    uint64_t size = wide_saturate(*const_as_int(call_argument(call, ELEMENT_SIZE)));
    for (uint32_t i = 0; i < pointers; i++)
        if (attr_number(attr_list_parameter(&call->call->attrs, i), ATTR_ALIGN, 0) < size)
            return "its pointers must be marked as aligned to the size of an element";
    return NULL;
}

static const char *intrinsic_rule(const Instr *call, const Function *callee) {
    static const char not_constant[] =
        "an argument that the intrinsic wants as a constant is not one";
    Intrinsic intrinsic = callee->intrinsic;
    for (uint32_t i = 0; i < call->call->argument_count; i++)
        if (attr_has(attr_list_parameter(&callee->global.attrs, i), ATTR_IMMARG) &&
            value_is_local(call_argument(call, i)))
            return not_constant;
    if (intrinsic == INTRINSIC_OTHER)
        return NULL;
    if (function_type(callee) != call->source_type || !intrinsic_fits(intrinsic, call->source_type))
        return "the intrinsic does not have this signature";
    const char *shape = intrinsic_table[intrinsic].shape + 1;
    for (uint32_t i = 0; shape[i] && shape[i] != '*'; i++)
        if (strchr("BWQ", shape[i]) && !const_as_int(call_argument(call, i)))
            return not_constant;
    if (call->opcode == OP_INVOKE && intrinsic != INTRINSIC_DONOTHING &&
        intrinsic != INTRINSIC_GC_STATEPOINT)
        return "this intrinsic cannot be invoked";
    switch (intrinsic) {
    case INTRINSIC_GUARD:
        return call_bundle(call, "deopt") ? NULL : "a guard needs a deopt bundle";
    case INTRINSIC_DEOPTIMIZE:
        return call_bundle(call, "deopt") && returns_at_once(call)
                   ? NULL
                   : "deoptimize needs a deopt bundle, and its result must be returned at once";
    case INTRINSIC_THREADLOCAL_ADDRESS:
        return value_is_local(call_argument(call, 0)) ? "it must name a global itself" : NULL;
    case INTRINSIC_MEMCPY_ATOMIC:
    case INTRINSIC_MEMMOVE_ATOMIC:
    case INTRINSIC_MEMSET_ATOMIC:
        return element_atomic_rule(call, intrinsic == INTRINSIC_MEMSET_ATOMIC ? 1 : 2);
    case INTRINSIC_LIFETIME_START:
    case INTRINSIC_LIFETIME_END:
        return value_as_op(call_argument(call, 0), OP_ALLOCA) ||
                       const_is(call_argument(call, 0), CONST_POISON)
                   ? NULL
                   : "a lifetime marker takes an alloca or poison";
    case INTRINSIC_BSWAP:
        return type_scalar(call->value.type)->bits % 16 ? "bswap takes an even number of bytes"
                                                        : NULL;
    case INTRINSIC_GC_STATEPOINT:
        return call->block->function->gc ? statepoint_rule(call)
                                         : "a statepoint's function must name a collector";
    case INTRINSIC_GC_RESULT:
    case INTRINSIC_GC_RELOCATE:
        return projection_rule(call, intrinsic);
    default:
        return NULL;
    }
}

static const char *musttail_rule(const Instr *call, bool of_intrinsic) {
    const Function *caller = call->block->function;
    const char *convention = call->call->convention ? call->call->convention : "";
    if (!returns_at_once(call))
        return "a musttail call's result must be returned at once";
    if (strcmp(convention, caller->convention ? caller->convention : "") != 0)
        return "a musttail call must have its caller's calling convention";
    return of_intrinsic || strstr(convention, "tailcc") ||
                   call->source_type == function_type(caller)
               ? NULL
               : "a musttail call must have its caller's type";
}

static const char *bundles_rule(const Instr *call) {
    static const char *const single[] = {"deopt", "funclet", "gc-live",     "gc-transition",
                                         "kcfi",  "ptrauth", "preallocated"};
    for (uint32_t i = 0; i < call->call->bundle_count; i++) {
        const Bundle *bundle = &call->call->bundles[i];
        for (size_t k = 0; k < COUNT_OF(single); k++)
            if (!strcmp(bundle->tag, single[k]) && call_bundle(call, single[k]) != bundle)
                return "it has two bundles of one kind";
        if (!strcmp(bundle->tag, "funclet") &&
            (bundle->count != 1 ||
             !(value_as_op(instr_operand(call, bundle->first), OP_CATCHPAD) ||
               value_as_op(instr_operand(call, bundle->first), OP_CLEANUPPAD))))
            return "its funclet bundle must name one pad";
    }
    return NULL;
}

static const char *plain_call_rule(const Instr *call) {
    bool has_token = call->value.type->kind == TYPE_TOKEN;
    for (uint32_t i = 0; i < call->call->argument_count; i++) {
        const Function *passed = value_as_function(call_argument(call, i));
        if (passed && passed->intrinsic != INTRINSIC_NONE)
            return "an intrinsic can only be called";
        has_token |= call_argument(call, i)->type->kind == TYPE_TOKEN;
    }
    return has_token ? "only an intrinsic can take or give a token" : NULL;
}

const char *wellformed_call_rule(const Instr *call) {
    const Type *type = call->source_type;
    const char *fault = layout_rule(call);
    if (fault)
        return fault;
    if (!type || type->kind != TYPE_FUNCTION || type->element != call->value.type ||
        !type_is_ptr(instr_operand(call, 0)->type))
        return "it must call a pointer with a function type that gives its result";
    if (!arguments_fit(call, 0, call->call->argument_count, type))
        return "its arguments do not fit its function type";
    const Function *callee = value_as_function(instr_operand(call, 0));
    bool of_intrinsic = callee && callee->intrinsic != INTRINSIC_NONE;
    fault = of_intrinsic ? intrinsic_rule(call, callee) : plain_call_rule(call);
    if (!fault && call->call->tail == TAIL_MUST)
        fault = musttail_rule(call, of_intrinsic);
    fault = fault ? fault : bundles_rule(call);
    return fault ? fault : wellformed_attrs_rule(&call->call->attrs, type, call);
}
