#include "verify/gc/collector.h"

#include "core/ir/library.h"

#include <errno.h>
#include <stdlib.h>

// Operands of a statepoint, after the callee (Statepoints: "'llvm.experimental.gc.statepoint'").
enum {
    STATEPOINT_ID = 0,
    STATEPOINT_PATCH = 1,
    STATEPOINT_CALLEE = 2,
    STATEPOINT_COUNT = 3,
    STATEPOINT_ARGUMENTS = 5
};

bool gc_holds_reference(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return gc_holds_reference(type->element);
    for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        if (gc_holds_reference(type->members[i]))
            return true;
    return gc_is_reference(type);
}

bool gc_passes_pointer_on(const Instr *instr) {
    switch (instr->opcode) {
    case OP_GEP:
    case OP_BITCAST:
    case OP_ADDRSPACECAST:
    case OP_FREEZE:
    case OP_PHI:
    case OP_SELECT:
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR:
        return true;
    case OP_CALL:
        return instr_intrinsic(instr) == INTRINSIC_PTRMASK ||
               instr_intrinsic(instr) == INTRINSIC_LAUNDER_INVARIANT_GROUP ||
               instr_intrinsic(instr) == INTRINSIC_STRIP_INVARIANT_GROUP;
    default:
        return false;
    }
}

bool gc_is_safepoint(const Instr *call) {
    Intrinsic intrinsic = instr_intrinsic(call);
    if (intrinsic == INTRINSIC_GC_STATEPOINT)
        return true;
    if (call->opcode == OP_CALLBR || call_string_attr(call, "gc-leaf-function") ||
        const_is(instr_operand(call, 0), CONST_INLINE_ASM))
        return false;
    if (intrinsic != INTRINSIC_NONE)
        return intrinsic == INTRINSIC_DEOPTIMIZE || intrinsic == INTRINSIC_MEMCPY_ATOMIC ||
               intrinsic == INTRINSIC_MEMMOVE_ATOMIC;
    const Function *callee = call_callee(call);
    return !callee || !library_is_known(callee) || call_function_attr(call, ATTR_NOBUILTIN);
}

static bool is_statepoint(const Instr *instr) {
    return instr && instr_intrinsic(instr) == INTRINSIC_GC_STATEPOINT;
}

uint64_t gc_patch_bytes(const Instr *call) {
    if (is_statepoint(call) && call->call->argument_count > STATEPOINT_PATCH) {
        const Wide *stated = const_as_int(call_argument(call, STATEPOINT_PATCH));
        return stated ? wide_saturate(*stated) : UINT64_MAX;
    }
    const Attr *asked = attr_find_string(call->call->attrs.function, "statepoint-num-patch-bytes");
    return asked && asked->text ? strtoull(asked->text, NULL, 10) : 0;
}

static bool states_id(const Instr *call, uint64_t *id) {
    if (is_statepoint(call) && call->call->argument_count > STATEPOINT_ID) {
        const Wide *stated = const_as_int(call_argument(call, STATEPOINT_ID));
        *id = stated ? wide_saturate(*stated) : 0;
        return stated;
    }
    const Attr *asked = attr_find_string(call->call->attrs.function, "statepoint-id");
    const char *text = asked && asked->text ? asked->text : "";
    errno = 0;
    *id = strtoull(text, NULL, 10);
    return *text && !errno && !text[strspn(text, "0123456789")];
}

bool gc_keeps_id(const Instr *source, const Instr *target) {
    uint64_t asked = 0, given = 0;
    return !states_id(source, &asked) || (states_id(target, &given) && asked == given);
}

bool gc_holds_statepoint(const Function *function) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (is_statepoint(instr))
                return true;
    return false;
}

const Instr *gc_plain_safepoint(const Function *function) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (instr_is_call(instr) && !is_statepoint(instr) && gc_is_safepoint(instr))
                return instr;
    return NULL;
}

bool gc_needs_collector(const Function *source, const Function *target, bool rewritten) {
    return target->gc &&
           (strstr(target->gc, "statepoint-example") || strstr(target->gc, "coreclr")) &&
           (gc_holds_statepoint(source) ? rewritten && gc_plain_safepoint(source)
                                        : rewritten || gc_holds_statepoint(target));
}

static OperandRange bundle_range(const Instr *call, const char *tag) {
    const Bundle *bundle = call->call->bundle_count ? call_bundle(call, tag) : NULL;
    return bundle ? (OperandRange){bundle->first, bundle->count} : (OperandRange){0};
}

CallView gc_call_view(const Instr *call) {
    uint32_t count = call->call->argument_count;
    CallView view = {.callee = instr_operand(call, 0),
                     .type = call->source_type,
                     .arguments = {1, count},
                     .has_deopt = call->call->bundle_count && call_bundle(call, "deopt"),
                     .deopt = bundle_range(call, "deopt"),
                     .transition = bundle_range(call, "gc-transition"),
                     .live = bundle_range(call, "gc-live")};
    if (!is_statepoint(call) || count < STATEPOINT_ARGUMENTS)
        return view;
    const Attr *type = call_argument_attr(call, STATEPOINT_CALLEE, ATTR_ELEMENTTYPE);
    const Wide *stated = const_as_int(call_argument(call, STATEPOINT_COUNT));
    Value *callee = call_argument(call, STATEPOINT_CALLEE);
    const Function *direct = value_as_function(callee);
    Type *callee_type = type ? type->type : direct ? function_type(direct) : NULL;
    if (!stated || !callee_type || callee_type->kind != TYPE_FUNCTION)
        return view;
    view.is_statepoint = true;
    view.callee = callee;
    view.type = callee_type;
    view.arguments =
        (OperandRange){1 + STATEPOINT_ARGUMENTS,
                       (uint32_t)MIN(wide_saturate(*stated), count - STATEPOINT_ARGUMENTS)};
    return view;
}

const Instr *gc_statepoint_of(const Instr *projection) {
    const Instr *token = value_as_instr(call_argument(projection, 0));
    if (token && token->opcode == OP_LANDINGPAD) {
        const Block *from = block_single_predecessor(token->block);
        token = from ? block_terminator(from) : NULL;
    }
    return is_statepoint(token) ? token : NULL;
}

bool gc_relocated_values(const Instr *relocate, Value **base, Value **derived) {
    const Instr *statepoint = gc_statepoint_of(relocate);
    if (!statepoint)
        return false;
    OperandRange live = bundle_range(statepoint, "gc-live");
    for (uint32_t i = 1; i <= 2; i++) {
        const Wide *index = const_as_int(call_argument(relocate, i));
        if (!index || wide_saturate(*index) >= live.count)
            return false;
        *(i == 1 ? base : derived) = instr_operand(statepoint, live.first + wide_low(*index));
    }
    return true;
}

Intrinsic gc_runtime_intrinsic(const Function *callee, uint32_t *element_size) {
    static const char copy[] = "__llvm_memcpy_element_unordered_atomic_safepoint_";
    static const char move[] = "__llvm_memmove_element_unordered_atomic_safepoint_";
    const char *name = function_name(callee);
    if (name[0] != '_')
        return INTRINSIC_NONE;
    if (strcmp(name, "__llvm_deoptimize") == 0)
        return INTRINSIC_DEOPTIMIZE;
    bool copies = strncmp(name, copy, sizeof(copy) - 1) == 0;
    if (!copies && strncmp(name, move, sizeof(move) - 1) != 0)
        return INTRINSIC_NONE;
    *element_size = (uint32_t)strtoul(strrchr(name, '_') + 1, NULL, 10);
    return copies ? INTRINSIC_MEMCPY_ATOMIC : INTRINSIC_MEMMOVE_ATOMIC;
}
