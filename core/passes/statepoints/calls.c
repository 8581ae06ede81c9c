// Builds gc.statepoint and gc.result (Language Reference: "'llvm.experimental.gc.statepoint'
// Intrinsic"), and replaces the intrinsics that have no meaning once statepoints are explicit.
#include "core/passes/statepoints/statepoints.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#define DEFAULT_STATEPOINT_ID UINT64_C(0xabcdef00)
enum { FLAG_GC_TRANSITION = 1, FLAG_DEOPT_LIVE_IN = 2 };
// The id, the patch bytes, the callee, the argument count and the flags come before the arguments,
// and two zeros that are no longer used after them.
enum { LEADING_OPERANDS = 5, CALLEE_POSITION = 2, TRAILING_OPERANDS = 2 };

static Value *add_offsets(Builder *builder, Value *sum, Value *term) {
    if (const_is_zero(sum) || const_is_zero(term))
        return const_is_zero(sum) ? term : sum;
    return build_binary(builder, OP_ADD, sum, term, 0);
}

// Adds what the gep adds. False, with nothing built, for a stride that depends on vscale.
static bool add_gep_offset(Builder *builder, const Instr *gep, Value **sum) {
    Type *type = gep->source_type;
    if (type_is_scalable(type))
        return false;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        Value *index = instr_operand(gep, i);
        GepStep step = gep_step(&type, index, i == 1);
        Value *term = const_int((*sum)->type, (int64_t)step.bytes);
        if (!step.is_field && const_as_int(index)) {
            uint64_t count = (uint64_t)wide_low_signed(*const_as_int(index));
            term = const_int(term->type, (int64_t)(count * step.bytes));
        } else if (!step.is_field) {
            index = build_resize(builder, index, term->type, true);
            term = step.bytes == 1 ? index : build_binary(builder, OP_MUL, index, term, 0);
        }
        *sum = add_offsets(builder, *sum, term);
    }
    return true;
}

// The distance in bytes. A non-integral pointer has no stable address, so its distance is read off
// the geps as far as they lead to the base.
static Value *offset_from(Builder *builder, Value *reference, Value *base) {
    enum { CHAIN_LIMIT = 32 };
    Type *type = type_int(builder_module(builder), type_index_bits(reference->type));
    Value *sum = const_zero(type);
    for (int i = 0; i < CHAIN_LIMIT && reference != base && type_is_non_integral(base->type); i++) {
        const Instr *gep = value_as_op(reference, OP_GEP);
        if (!gep || !add_gep_offset(builder, gep, &sum))
            break;
        reference = instr_operand(gep, 0);
    }
    if (reference == base)
        return sum;
    Value *end = build_cast(builder, OP_PTRTOINT, reference, type);
    Value *start = build_cast(builder, OP_PTRTOINT, base, type);
    return add_offsets(builder, sum, build_binary(builder, OP_SUB, end, start, 0));
}

bool statepoints_is_query(const Instr *instr) {
    Intrinsic intrinsic = instr_intrinsic(instr);
    if (instr->opcode != OP_CALL ||
        (intrinsic != INTRINSIC_GC_POINTER_BASE && intrinsic != INTRINSIC_GC_POINTER_OFFSET))
        return false;
    const Type *type = call_argument(instr, 0)->type;
    return statepoints_is_reference(type) &&
           (intrinsic == INTRINSIC_GC_POINTER_OFFSET || type == instr->value.type);
}

void statepoints_lower_queries(Function *function, Bases *bases) {
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (query, block) {
            if (!statepoints_is_query(query))
                continue;
            Builder builder = builder_before(query);
            Value *reference = call_argument(query, 0);
            Value *answer = statepoints_base_of(bases, reference);
            if (instr_intrinsic(query) == INTRINSIC_GC_POINTER_OFFSET)
                answer = build_resize(&builder, offset_from(&builder, reference, answer),
                                      query->value.type, true);
            instr_replace(query, answer);
        }
    }
}

// The call's bundles but gc-live, with room for one more.
static BundleSpec *copy_bundles(const Instr *call, Arena *arena, uint32_t *count) {
    BundleSpec *bundles = ARENA_ARRAY(arena, BundleSpec, call->call->bundle_count + 1);
    *count = 0;
    for (uint32_t i = 0; i < call->call->bundle_count; i++) {
        const Bundle *bundle = &call->call->bundles[i];
        if (strcmp(bundle->tag, "gc-live") == 0)
            continue;
        Value **operands = ARENA_ARRAY(arena, Value *, bundle->count);
        for (uint32_t k = 0; k < bundle->count; k++)
            operands[k] = instr_operand(call, bundle->first + k);
        bundles[(*count)++] = (BundleSpec){bundle->tag, operands, bundle->count};
    }
    return bundles;
}

// A call or invoke like `old`, before it.
static Instr *build_like(Instr *old, CallSpec *spec) {
    Builder builder = builder_before(old);
    if (old->opcode == OP_INVOKE) {
        spec->normal = instr_successor(old, 0);
        spec->unwind = instr_successor(old, 1);
    }
    Instr *call = build_call(&builder, spec);
    call->call->convention = old->call->convention;
    call->call->attrs.function = old->call->attrs.function;
    call->line = old->line;
    return call;
}

static Instr *call_runtime(Instr *old, const char *name, Value *const *arguments, uint32_t count,
                           Arena *arena) {
    Module *module = old->value.type->module;
    Type **types = ARENA_ARRAY(arena, Type *, count);
    for (uint32_t i = 0; i < count; i++)
        types[i] = arguments[i]->type;
    CallSpec spec = {.type = type_function(type_simple(module, TYPE_VOID), types, count, false),
                     .arguments = arguments,
                     .argument_count = count};
    spec.callee = &module_declare(module, name, spec.type)->global.value;
    spec.bundles = copy_bundles(old, arena, &spec.bundle_count);
    Instr *call = build_like(old, &spec);
    instr_erase(old);
    return call;
}

static Instr *lower_deoptimize(Instr *old, Arena *arena) {
    uint32_t count = old->call->argument_count;
    Value **arguments = ARENA_ARRAY(arena, Value *, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = call_argument(old, i);
    AttrList attrs = old->call->attrs;
    attrs.result = NULL;
    Instr *call = call_runtime(old, "__llvm_deoptimize", arguments, count, arena);
    call->call->attrs = attrs;
    // The runtime does not come back. The return becomes `unreachable` in place.
    Instr *end = call->next;
    if (end->opcode == OP_RET) {
        while (end->operand_count)
            instr_remove_operand(end, 0);
        end->opcode = OP_UNREACHABLE;
    }
    return call;
}

// The collector may run during the copy, so the runtime needs the bases of both ends.
static Instr *lower_atomic_copy(Instr *old, Bases *bases, Arena *arena) {
    Builder builder = builder_before(old);
    Value *arguments[5];
    for (size_t i = 0; i < 2; i++) {
        Value *pointer = call_argument(old, i);
        Value *base =
            statepoints_is_reference(pointer->type) ? statepoints_base_of(bases, pointer) : pointer;
        arguments[2 * i] = value_is_local(base) ? base : pointer;
        arguments[2 * i + 1] = offset_from(&builder, pointer, arguments[2 * i]);
    }
    arguments[4] = call_argument(old, 2);
    const char *name =
        arena_format(arena, "__llvm_%s_element_unordered_atomic_safepoint_%" PRIu64,
                     instr_intrinsic(old) == INTRINSIC_MEMCPY_ATOMIC ? "memcpy" : "memmove",
                     wide_saturate(*const_as_int(call_argument(old, 3))));
    return call_runtime(old, name, arguments, COUNT_OF(arguments), arena);
}

Instr *statepoints_lower_intrinsic(Instr *call, Bases *bases, Arena *scratch) {
    Intrinsic intrinsic = instr_intrinsic(call);
    if (intrinsic == INTRINSIC_NONE)
        return call;
    return intrinsic == INTRINSIC_DEOPTIMIZE ? lower_deoptimize(call, scratch)
                                             : lower_atomic_copy(call, bases, scratch);
}

// The value of an attribute such as "statepoint-id"="7". One that is no number is ignored.
static uint64_t directive(const Instr *call, const char *key, uint64_t limit, uint64_t absent) {
    const Attr *attr = attr_find_string(call->call->attrs.function, key);
    if (!attr || !attr->text || attr->text[0] < '0' || attr->text[0] > '9')
        return absent;
    char *end = NULL;
    errno = 0;
    uint64_t number = strtoull(attr->text, &end, 10);
    return *end || errno || number > limit ? absent : number;
}

static uint32_t flags_of(const Instr *call) {
    const Attr *lowering = call_string_attr(call, "deopt-lowering");
    bool is_live_in = lowering && lowering->text && strcmp(lowering->text, "live-in") == 0;
    return (call_bundle(call, "gc-transition") ? FLAG_GC_TRANSITION : 0) |
           (is_live_in ? FLAG_DEOPT_LIVE_IN : 0);
}

static void move_attrs(const Instr *call, Instr *statepoint, Arena *arena) {
    Module *module = call->value.type->module;
    const AttrSet *function = statepoints_strip_function_attrs(module, call->call->attrs.function);
    function = attr_without_string(module, function, "statepoint-id");
    function = attr_without_string(module, function, "statepoint-num-patch-bytes");
    // These speak of the result or of positions among the arguments.
    function = attr_without(module, attr_without(module, function, ATTR_ALLOCSIZE), ATTR_ALLOCKIND);
    uint32_t count = LEADING_OPERANDS + call->call->attrs.parameter_count;
    const AttrSet **parameters = ARENA_ARRAY(arena, const AttrSet *, count);
    parameters[CALLEE_POSITION] =
        attr_set(module, &(Attr){.kind = ATTR_ELEMENTTYPE, .type = call->source_type}, 1);
    for (uint32_t i = LEADING_OPERANDS; i < count; i++)
        parameters[i] =
            attr_without(module, call->call->attrs.parameters[i - LEADING_OPERANDS], ATTR_RETURNED);
    statepoint->call->attrs = (AttrList){function, NULL, parameters, count};
}

static void replace_result(Instr *call, Instr *statepoint) {
    if (call->value.uses || call->value.debug_uses) {
        Instr *place = call->opcode == OP_INVOKE ? instr_successor(call, 0)->first : call;
        Builder builder = {place->block, place, instr_metadata(call, MD_DBG)};
        Value *token = &statepoint->value;
        Instr *result = build_intrinsic(&builder, INTRINSIC_GC_RESULT, call->value.type, &token, 1);
        result->call->attrs.result = call->call->attrs.result;
        result->value.name = call->value.name;
        value_replace_uses(&call->value, &result->value);
    }
    instr_erase(call);
}

Instr *statepoints_wrap_call(Instr *call, Value *const *live, uint32_t live_count, Arena *scratch) {
    Module *module = call->value.type->module;
    Type *word = type_int(module, 32);
    uint32_t count = call->call->argument_count;
    CallSpec spec = {.argument_count = LEADING_OPERANDS + count + TRAILING_OPERANDS};
    Value **arguments = ARENA_ARRAY(scratch, Value *, spec.argument_count);
    arguments[0] =
        const_int(type_int(module, 64),
                  (int64_t)directive(call, "statepoint-id", UINT64_MAX, DEFAULT_STATEPOINT_ID));
    arguments[1] =
        const_int(word, (int64_t)directive(call, "statepoint-num-patch-bytes", INT32_MAX, 0));
    arguments[CALLEE_POSITION] = instr_operand(call, 0);
    arguments[3] = const_int(word, count);
    arguments[4] = const_int(word, flags_of(call));
    for (uint32_t i = 0; i < count + TRAILING_OPERANDS; i++)
        arguments[LEADING_OPERANDS + i] = i < count ? call_argument(call, i) : const_zero(word);
    spec.arguments = arguments;

    Type *types[LEADING_OPERANDS];
    for (uint32_t i = 0; i < LEADING_OPERANDS; i++)
        types[i] = arguments[i]->type;
    Type *type = type_function(type_simple(module, TYPE_TOKEN), types, LEADING_OPERANDS, true);
    spec.callee = &intrinsic_declare(INTRINSIC_GC_STATEPOINT, type)->global.value;

    BundleSpec *bundles = copy_bundles(call, scratch, &spec.bundle_count);
    if (live_count)
        bundles[spec.bundle_count++] = (BundleSpec){"gc-live", live, live_count};
    spec.bundles = bundles;

    Instr *statepoint = build_like(call, &spec);
    statepoint->call->tail = call->call->tail;
    statepoint->value.name = "statepoint_token";
    move_attrs(call, statepoint, &module->bodies);
    replace_result(call, statepoint);
    return statepoint;
}
