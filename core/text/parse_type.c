// Types (Language Reference: "Type System"). Every typed pointer reads as `ptr`.
#include "core/text/parser.h"

bool at_type(const Parser *parser) {
    if (!at(parser, TOKEN_WORD))
        return at(parser, TOKEN_INT_TYPE) || at(parser, TOKEN_LOCAL) || at(parser, '[') ||
               at(parser, '<') || at(parser, '{');
    return at_word(parser, "ptr") || at_word(parser, "target") || at_word(parser, "x86_mmx") ||
           token_index(token(parser), spelling_simple_types, TYPE_INT) >= 0;
}

static Type *parse_member(Parser *parser) {
    const char *where = here(parser);
    Type *type = parse_type(parser);
    if (type->kind == TYPE_FUNCTION || (type->kind >= TYPE_LABEL && type->kind <= TYPE_TOKEN))
        parser_fail(parser, where, "'%s' cannot be part of another type",
                    parser_type_text(parser, type));
    return type;
}

static void push_type(Parser *parser, Type *type) {
    VEC_PUSH(&parser->scratch, &parser->type_stack, type);
}

// Valid until the next push.
static Type **pop_types(Parser *parser, uint32_t first, uint32_t *count) {
    *count = parser->type_stack.count - first;
    parser->type_stack.count = first;
    return *count ? parser->type_stack.items + first : NULL;
}

// From "{" on. Gives `named` that body or, for NULL, makes a literal struct.
static Type *parse_struct(Parser *parser, bool packed, Type *named) {
    uint32_t first = parser->type_stack.count, count;
    for (bool more = list_opens(parser, '{', '}'); more; more = list_continues(parser, '}'))
        push_type(parser, parse_member(parser));
    if (packed)
        expect(parser, '>');
    Type **fields = pop_types(parser, first, &count);
    if (!named)
        return type_struct(parser->module, fields, count, packed);
    type_set_body(named, fields, count, packed);
    return named;
}

static Type *parse_vector(Parser *parser) {
    const char *where = here(parser);
    bool scalable = take_word(parser, "vscale");
    if (scalable)
        expect_word(parser, "x");
    uint64_t count = parse_unsigned(parser, PARSE_VECTOR_LENGTH_LIMIT);
    expect_word(parser, "x");
    Type *element = parse_type(parser);
    if (count == 0 || !(type_is_int(element) || type_is_float(element) || type_is_ptr(element) ||
                        element->kind == TYPE_TARGET))
        parser_fail(parser, where, "a vector holds one or more integers, floats or pointers");
    expect(parser, '>');
    return type_vector(element, count, scalable);
}

static Type *parse_target_type(Parser *parser) {
    expect(parser, '(');
    const char *name = parse_string(parser);
    uint32_t first = parser->type_stack.count, first_number = parser->numbers.count, count;
    while (list_continues(parser, ')')) {
        if (at(parser, TOKEN_INTEGER) || parser->numbers.count > first_number)
            VEC_PUSH(&parser->scratch, &parser->numbers,
                     (uint32_t)parse_unsigned(parser, UINT32_MAX));
        else
            push_type(parser, parse_result_type(parser));
    }
    Type **types = pop_types(parser, first, &count);
    uint32_t number_count = parser->numbers.count - first_number;
    parser->numbers.count = first_number;
    return type_target(parser->module, name, types, count,
                       number_count ? parser->numbers.items + first_number : NULL, number_count);
}

static Type *named_struct(Parser *parser, Symbol *symbol) {
    if (!symbol->item)
        symbol->item =
            type_named_struct(parser->module, symbol->text ? symbol_name(parser, symbol) : "");
    return symbol->item;
}

static Type *parse_nested_type(Parser *parser) {
    if (take(parser, '<'))
        return at(parser, '{') ? parse_struct(parser, true, NULL) : parse_vector(parser);
    if (at(parser, '{'))
        return parse_struct(parser, false, NULL);
    if (take_word(parser, "target"))
        return parse_target_type(parser);
    if (!take(parser, '['))
        parser_expected(parser, "a type");
    uint64_t count = parse_unsigned(parser, UINT64_MAX);
    expect_word(parser, "x");
    Type *element = parse_member(parser);
    expect(parser, ']');
    return type_array(element, count);
}

static Type *parse_base_type(Parser *parser) {
    Module *module = parser->module;
    if (at(parser, TOKEN_INT_TYPE)) {
        uint64_t bits = token(parser)->number;
        if (bits == 0 || bits > PARSE_INTEGER_BITS_LIMIT)
            parser_fail(parser, here(parser),
                        "an integer's width must be between 1 and the limit of %d bits",
                        PARSE_INTEGER_BITS_LIMIT);
        advance(parser);
        return type_int(module, (uint32_t)bits);
    }
    if (take_word(parser, "ptr"))
        return at_word(parser, "addrspace") ? type_ptr(module, parse_address_space(parser, 0))
                                            : parser->pointer;
    if (at(parser, TOKEN_LOCAL)) {
        Type *type = named_struct(parser, symbol_mention(parser, &parser->types, token(parser)));
        advance(parser);
        return type;
    }
    int simple = take_one_of(parser, spelling_simple_types, TYPE_INT);
    if (simple >= 0)
        return type_simple(module, (TypeKind)simple);
    if (take_word(parser, "x86_mmx"))
        return type_vector(type_int(module, 64), 1, false);
    parser_descend(parser);
    Type *type = parse_nested_type(parser);
    parser_ascend(parser);
    return type;
}

void parser_check_signature(Parser *parser, const Type *result, uint32_t first_parameter,
                            const char *where) {
    if (result->kind == TYPE_FUNCTION || result->kind == TYPE_LABEL ||
        result->kind == TYPE_METADATA)
        parser_fail(parser, where, "a function cannot return '%s'",
                    parser_type_text(parser, result));
    for (uint32_t i = first_parameter; i < parser->type_stack.count; i++) {
        const Type *type = parser->type_stack.items[i];
        if (type->kind == TYPE_FUNCTION || type->kind == TYPE_LABEL)
            parser_fail(parser, where, "a function cannot take '%s'",
                        parser_type_text(parser, type));
    }
}

static Type *parse_function_type(Parser *parser, Type *result) {
    const char *where = here(parser);
    uint32_t first = parser->type_stack.count, count;
    bool variadic = false;
    parser_descend(parser);
    for (bool more = list_opens(parser, '(', ')'); more; more = list_continues(parser, ')')) {
        if (variadic)
            parser_expected_character(parser, ')');
        variadic = take(parser, TOKEN_ELLIPSIS);
        if (!variadic)
            push_type(parser, parse_type(parser));
    }
    parser_ascend(parser);
    parser_check_signature(parser, result, first, where);
    Type **parameters = pop_types(parser, first, &count);
    return type_function(result, parameters, count, variadic);
}

Type *parse_result_type(Parser *parser) {
    Type *type = parse_base_type(parser);
    for (;;) {
        if (at(parser, '(')) {
            type = parse_function_type(parser, type);
        } else if (at(parser, '*') || at_word(parser, "addrspace")) {
            if (type->kind == TYPE_VOID || type->kind == TYPE_LABEL)
                parser_fail(parser, here(parser), "there is no pointer to '%s': write 'ptr'",
                            spelling_simple_types[type->kind]);
            type = type_ptr(parser->module, parse_address_space(parser, 0));
            expect(parser, '*');
        } else {
            return type;
        }
    }
}

Type *parse_type(Parser *parser) {
    const char *where = here(parser);
    Type *type = parse_result_type(parser);
    if (type->kind == TYPE_VOID)
        parser_fail(parser, where, "only a function's result can be 'void'");
    return type;
}

void parse_type_definition(Parser *parser) {
    Token name = expect_token(parser, TOKEN_LOCAL, "a type's name");
    expect(parser, '=');
    expect_word(parser, "type");
    bool packed = at(parser, '<') && parser_peek(parser).kind == '{' && take(parser, '<');
    Type *alias = at(parser, '{') || at_word(parser, "opaque") ? NULL : parse_type(parser);
    Symbol *symbol = symbol_define(parser, &parser->types, &name, '%');
    if (alias) {
        if (symbol->item)
            parser_fail(parser, name.start, "only a struct can be used before its definition");
        parser_check_nesting(parser, alias, name.start);
        symbol->item = alias;
        return;
    }
    parser->type_era += symbol->item != NULL;
    Type *type = named_struct(parser, symbol);
    VEC_PUSH(&parser->scratch, &parser->structs, (StructDefinition){type, name.start});
    if (!take_word(parser, "opaque"))
        parse_struct(parser, packed, type);
}

typedef struct {
    uint32_t era;
    uint32_t height; // 0 while its members are being measured
} TypeHeight;

static uint32_t measure(Parser *parser, const Type *type, uint32_t depth, const char *where) {
    if (type->kind < TYPE_ARRAY)
        return 0;
    TypeHeight *known = map_get(&parser->type_heights, type->id);
    if (!known) {
        known = ARENA_NEW(&parser->scratch, TypeHeight);
        map_put(&parser->scratch, &parser->type_heights, type->id, known);
    }
    if (known->era != parser->type_era + 1 && depth <= PARSE_NESTING_LIMIT) {
        *known = (TypeHeight){parser->type_era + 1, 0};
        uint32_t height = type->element ? measure(parser, type->element, depth + 1, where) : 0;
        for (uint64_t i = 0; type->kind != TYPE_ARRAY && i < type->count; i++) {
            uint32_t member = measure(parser, type->members[i], depth + 1, where);
            height = MAX(height, member);
        }
        known->height = height + 1;
    }
    if (depth + known->height > PARSE_NESTING_LIMIT)
        parser_fail(parser, where, "this type nests deeper than the limit of %d levels",
                    PARSE_NESTING_LIMIT);
    if (known->height == 0)
        parser_fail(parser, where, "the type '%s' contains itself", parser_type_text(parser, type));
    return known->height;
}

void parser_check_nesting(Parser *parser, const Type *type, const char *where) {
    measure(parser, type, 0, where);
}
