// call, invoke and callbr, with their attributes and operand bundles.
#include "core/text/parser.h"

Value *parse_argument(Parser *parser, Type *type) {
    if (type->kind != TYPE_METADATA)
        return parse_value(parser, type);
    return const_metadata(parser->module, parse_metadata(parser));
}

// The type of a call that states only its result.
static Type *implied_type(Parser *parser, Type *result, const char *where) {
    parser_check_signature(parser, result, 0, where);
    return type_function(result, parser->type_stack.items, parser->type_stack.count, false);
}

// Leaves their attributes and types on the parser's stacks too.
static void push_arguments(Parser *parser) {
    for (bool more = list_opens(parser, '(', ')'); more; more = list_continues(parser, ')')) {
        // A musttail call passes its caller's variable arguments on.
        if (take(parser, TOKEN_ELLIPSIS))
            continue;
        Type *type = parse_type(parser);
        VEC_PUSH(&parser->scratch, &parser->attr_sets, parse_value_attrs(parser));
        bool is_wrapped = type->kind == TYPE_METADATA && at_type(parser) &&
                          parser_peek(parser).kind == TOKEN_LOCAL;
        parser->has_wrapped_value |= is_wrapped;
        push_value(parser, is_wrapped ? parse_typed_value(parser) : parse_argument(parser, type));
        VEC_PUSH(&parser->scratch, &parser->type_stack, type);
    }
}

static void push_bundles(Parser *parser, CallInfo *call, uint32_t first) {
    parser->bundles.count = 0;
    expect(parser, '[');
    do {
        Bundle bundle = {.tag = parse_string(parser), .first = parser->values.count - first};
        for (bool more = list_opens(parser, '(', ')'); more;
             more = list_continues(parser, ')'), bundle.count++)
            push_value(parser, parse_argument(parser, parse_type(parser)));
        VEC_PUSH(&parser->scratch, &parser->bundles, bundle);
    } while (list_continues(parser, ']'));
    call->bundle_count = parser->bundles.count;
    call->bundles = arena_copy(&parser->module->arena, parser->bundles.items,
                               call->bundle_count * sizeof(Bundle));
}

Instr *parse_call(Parser *parser, Opcode opcode) {
    Module *module = parser->module;
    CallInfo call = {.convention = parse_convention(parser)};
    call.attrs.result = parse_value_attrs(parser);
    uint32_t space = parse_address_space(parser, module->layout.program_space);
    const char *where = here(parser);
    Type *type = parse_result_type(parser);
    if (opcode == OP_CALL && parse_debug_call(parser))
        return NULL;
    uint32_t first = parser->values.count;
    push_value(parser, parse_value(parser, space ? type_ptr(module, space) : parser->pointer));
    push_arguments(parser);
    call.argument_count = parser->values.count - first - 1;
    parser_keep_parameter_attrs(parser, &call.attrs, 0);
    if (type->kind != TYPE_FUNCTION)
        type = implied_type(parser, type, where);
    parser->type_stack.count = 0;
    uint32_t first_group_use = parser->group_uses.count;
    parse_function_attrs(parser, &call.attrs.function, NULL);
    if (at(parser, '['))
        push_bundles(parser, &call, first);
    if (opcode != OP_CALL) {
        expect_word(parser, "to");
        push_label(parser);
    }
    if (opcode == OP_INVOKE) {
        expect_word(parser, "unwind");
        push_label(parser);
    } else if (opcode == OP_CALLBR) {
        push_labels(parser);
    }
    Instr *instr = parser_make_instr(parser, opcode, type->element, first);
    instr->source_type = type;
    *instr->call = call;
    for (uint32_t i = first_group_use; i < parser->group_uses.count; i++)
        parser->group_uses.items[i].set = &instr->call->attrs.function;
    if (opcode == OP_CALLBR)
        upgrade_callbr(instr);
    return instr;
}
