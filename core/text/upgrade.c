// Outdated declarations leave the module first, which frees their names. Then one walk over all
// calls points each at its new declaration, and rebuilds it where the arguments have changed.
#include "core/text/upgrade.h"

#include "core/analysis/dominators.h"
#include "core/ir/builder.h"
#include "core/text/lexer.h"
#include "core/text/spelling.h"

#include <stdlib.h>

enum { MOST_ARGUMENTS = 4, OLD_ALIGN_ARGUMENT = 3 };

static bool is_lifetime(Intrinsic intrinsic) {
    return intrinsic == INTRINSIC_LIFETIME_START || intrinsic == INTRINSIC_LIFETIME_END;
}

// The position of a parameter that the present signature lacks; otherwise the parameter count.
static uint64_t dropped_parameter(Intrinsic intrinsic, const Type *type) {
    bool fills = intrinsic == INTRINSIC_MEMCPY || intrinsic == INTRINSIC_MEMMOVE ||
                 intrinsic == INTRINSIC_MEMSET;
    if (is_lifetime(intrinsic) && type->count == 2)
        return 0;
    return fills && type->count == MOST_ARGUMENTS + 1 ? OLD_ALIGN_ARGUMENT : type->count;
}

// Signatures have lost a parameter, or gained flags at the end whose old meaning is `false`.
static Type *present_type(Intrinsic intrinsic, Type *type) {
    uint64_t dropped = dropped_parameter(intrinsic, type);
    uint32_t wanted = intrinsic == INTRINSIC_OBJECTSIZE                            ? 4
                      : intrinsic == INTRINSIC_CTLZ || intrinsic == INTRINSIC_CTTZ ? 2
                                                                                   : 0;
    if (dropped == type->count && type->count >= wanted)
        return type;
    Type *parameters[MOST_ARGUMENTS];
    uint32_t count = 0;
    for (uint64_t i = 0; i < type->count; i++)
        if (i != dropped)
            parameters[count++] = type->members[i];
    while (count < wanted)
        parameters[count++] = type_int(type->module, 1);
    return type_function(type->element, parameters, count, false);
}

// NULL where the type is wrong for the intrinsic, which the well-formedness check then reports.
static Function *present_declaration(const Function *old, Type *type) {
    if (old->intrinsic == INTRINSIC_OTHER ||
        !intrinsic_fits(old->intrinsic, present_type(old->intrinsic, type)))
        return NULL;
    return intrinsic_declare(old->intrinsic, present_type(old->intrinsic, type));
}

static Value *strip_casts(Value *pointer) {
    // Unreachable code may hold a cycle of casts.
    enum { LONGEST_CHAIN = 64 };
    for (int step = 0; step < LONGEST_CHAIN; step++) {
        const Instr *instr = value_as_instr(pointer);
        if (!instr || (instr->opcode != OP_BITCAST && instr->opcode != OP_ADDRSPACECAST &&
                       instr->opcode != OP_GEP))
            break;
        for (uint32_t i = 1; i < instr->operand_count; i++)
            if (!const_is_zero(instr_operand(instr, i)))
                return pointer;
        pointer = instr_operand(instr, 0);
    }
    return pointer;
}

static void rebuild_call(Instr *call, Function *callee) {
    Module *module = function_module(callee);
    Intrinsic intrinsic = callee->intrinsic;
    uint64_t dropped = dropped_parameter(intrinsic, call->source_type);
    Value *arguments[MOST_ARGUMENTS] = {0};
    AttrList attrs = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->source_type->count; i++) {
        if (i == dropped)
            continue;
        const AttrSet *set = attr_list_parameter(&call->call->attrs, i);
        const Wide *align = dropped == OLD_ALIGN_ARGUMENT && intrinsic != INTRINSIC_OBJECTSIZE
                                ? const_as_int(call_argument(call, OLD_ALIGN_ARGUMENT))
                                : NULL;
        if (align && wide_popcount(*align) == 1 && align->bits == 32 &&
            type_is_ptr(call_argument(call, i)->type))
            set = attr_with(module, set, (Attr){.kind = ATTR_ALIGN, .number = align->small});
        if (!is_lifetime(intrinsic))
            attr_list_set_parameter(module, &attrs, count, set);
        arguments[count++] = call_argument(call, i);
    }
    while (count < callee->argument_count)
        arguments[count++] = const_bool(module, false);
    if (is_lifetime(intrinsic)) {
        // A marker on anything but a whole slot has no meaning any more.
        arguments[0] = strip_casts(arguments[0]);
        if (!value_as_op(arguments[0], OP_ALLOCA)) {
            instr_erase(call);
            return;
        }
    }
    Builder builder = builder_before(call);
    Instr *rebuilt = build_intrinsic(&builder, intrinsic, call->value.type, arguments, count);
    rebuilt->value.name = call->value.name;
    rebuilt->line = call->line;
    rebuilt->call->attrs = attrs;
    debug_records_move(call, rebuilt);
    instr_replace(call, &rebuilt->value);
}

static void upgrade_call(Instr *call, Function *old) {
    Type *type = call->source_type;
    Function *callee = present_declaration(old, type);
    if (!callee) {
        if (function_type(old))
            return;
        callee = module_declare(function_module(old), function_name(old), type);
    }
    if (function_type(callee) == type || callee->intrinsic == INTRINSIC_OTHER)
        instr_set_operand(call, 0, &callee->global.value);
    else if (call->opcode == OP_CALL && call->call->argument_count == type->count &&
             present_type(old->intrinsic, type) != type && present_declaration(old, type))
        rebuild_call(call, callee);
}

int upgrade_debug_kind(const char *name, size_t length) {
    static const char prefix[] = "llvm.dbg.";
    Token rest = {.text = name, .length = (uint32_t)length};
    if (!token_starts_with(&rest, prefix))
        return -1;
    rest.text += strlen(prefix);
    rest.length -= (uint32_t)strlen(prefix);
    for (int kind = 0; kind <= DEBUG_LABEL; kind++)
        if (token_spells(&rest, spelling_debug_kinds[kind]))
            return kind;
    return token_spells(&rest, "addr") ? DEBUG_VALUE : -1;
}

static bool is_outdated(const Function *function, Buffer *name) {
    if (function->intrinsic == INTRINSIC_OTHER)
        return upgrade_debug_kind(function_name(function), strlen(function_name(function))) >= 0;
    Type *type = present_type(function->intrinsic, function_type(function));
    if (!intrinsic_fits(function->intrinsic, type))
        return false;
    name->length = 0;
    intrinsic_name(name, function->intrinsic, type);
    return type != function_type(function) ||
           strcmp(buffer_text(name), function_name(function)) != 0;
}

static void redirect_calls(Function *function, bool undeclared) {
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            Function *callee =
                instr_is_call(instr) ? value_as_function(instr_operand(instr, 0)) : NULL;
            if (callee && callee->intrinsic != INTRINSIC_NONE &&
                !function_type(callee) == undeclared &&
                module_find_function(function_module(function), function_name(callee)) != callee)
                upgrade_call(instr, callee);
        }
    }
    function_renumber(function);
}

void upgrade_calls(Function *function) {
    redirect_calls(function, false);
}

static int by_name(const void *a, const void *b) {
    return strcmp(function_name(*(Function *const *)a), function_name(*(Function *const *)b));
}

// New declarations come in LLVM's order: the undeclared by name, then the outdated.
bool upgrade_intrinsics(Module *module, bool some_are_undeclared) {
    Arena scratch = {0};
    Buffer name = {0};
    FunctionList outdated = {0};
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        if (function->intrinsic == INTRINSIC_NONE || function->first)
            continue;
        if (is_outdated(function, &name))
            VEC_PUSH(&scratch, &outdated, function);
        else if (intrinsic_fits(function->intrinsic, function_type(function)))
            intrinsic_add_attrs(function);
    }
    for (uint32_t i = 0; i < outdated.count; i++)
        module_remove(&outdated.items[i]->global);
    if (some_are_undeclared) {
        uint32_t first = module->functions.count;
        for (uint32_t i = 0; i < first; i++)
            redirect_calls(module->functions.items[i], true);
        if (module->functions.count > first)
            qsort(module->functions.items + first, module->functions.count - first,
                  sizeof(Function *), by_name);
    }
    for (uint32_t i = 0; i < outdated.count; i++)
        present_declaration(outdated.items[i], function_type(outdated.items[i]));
    buffer_free(&name);
    arena_free(&scratch);
    return outdated.count > 0;
}

static bool is_label_argument(const Instr *callbr, uint32_t index) {
    const Value *argument =
        index < callbr->call->argument_count ? call_argument(callbr, index) : NULL;
    for (uint32_t i = 1; argument && i < instr_successor_count(callbr); i++)
        if (instr_successor(callbr, i)->address == argument)
            return true;
    return false;
}

void upgrade_callbr(Instr *callbr) {
    CallInfo *call = callbr->call;
    if (!const_is(instr_operand(callbr, 0), CONST_INLINE_ASM) || call->bundle_count)
        return;
    Constant assembly = *value_as_constant(instr_operand(callbr, 0));
    const char *constraint =
        (const char *)memrchr(assembly.text, '"', strlen(assembly.text) - 1) + 1;
    if (strchr(constraint, '!'))
        return;
    Buffer text = {0};
    buffer_write(&text, assembly.text, (size_t)(constraint - assembly.text));
    for (uint32_t argument = 0; *constraint;) {
        size_t length = strcspn(constraint, ",\"") + 1;
        bool has_argument =
            *constraint != '~' && (*constraint != '=' || memchr(constraint, '*', length));
        if (has_argument && is_label_argument(callbr, argument)) {
            buffer_putc(&text, '!');
            call_remove_argument(callbr, argument);
        } else {
            argument += has_argument;
        }
        buffer_write(&text, constraint, length);
        constraint += length;
    }
    assembly.text = buffer_text(&text);
    instr_set_operand(callbr, 0, const_intern(&assembly));
    buffer_free(&text);
}

// Returns the value itself where it holds no old expression.
static Value *expand(Value *value, Instr *before) {
    const Constant *constant = value_as_constant(value);
    if (!constant || constant->kind != CONST_EXPRESSION)
        return value;
    Instr *instr = NULL;
    Builder builder = builder_before(before);
    for (uint32_t i = 0; i < constant->operand_count; i++) {
        Value *operand = expand(constant->operands[i], instr ? instr : before);
        if (!instr &&
            (operand != constant->operands[i] || spelling_expression_until(constant->opcode))) {
            instr = build_instr(&builder, constant->opcode, value->type, constant->operands,
                                constant->operand_count);
            instr->flags = constant->flags;
            instr->predicate = (uint8_t)constant->predicate;
            instr->source_type = constant->source_type;
            instr->line = before->line;
        }
        if (instr)
            instr_set_operand(instr, i, operand);
    }
    return instr ? &instr->value : value;
}

static void expand_operands(Instr *instr) {
    if (opcode_table[instr->opcode].effects & IS_PAD)
        return;
    // Two entries for one block must keep one value.
    Arena scratch = {0};
    Map entries = {0};
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        Value *value = instr_operand(instr, i);
        if (!const_is(value, CONST_EXPRESSION))
            continue;
        if (instr->opcode != OP_PHI) {
            instr_set_operand(instr, i, expand(value, instr));
            continue;
        }
        Block *from = instr->incoming[i];
        if (!map_get(&entries, from->value.id))
            map_put(&scratch, &entries, from->value.id, expand(value, from->last));
        instr_set_operand(instr, i, map_get(&entries, from->value.id));
    }
    arena_free(&scratch);
}

void upgrade_expressions(Function *function) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            expand_operands(instr);
    function_renumber(function);
}

void upgrade_wrapped_values(Function *function) {
    Arena arena = {0};
    const DomTree *tree = NULL;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            for (uint32_t i = 0; instr_is_call(instr) && i < instr->call->argument_count; i++) {
                Use *use = &instr->operands[i + 1];
                if (!call_wraps_argument(instr, i) || use->value->kind != VALUE_INSTR)
                    continue;
                tree = tree ? tree : dom_build(&arena, cfg_build(&arena, function));
                if (!dom_value_dominates_use(tree, use->value, use))
                    use_set(use, const_metadata(function_module(function),
                                                metadata_value(const_poison(use->value->type))));
            }
    arena_free(&arena);
}
