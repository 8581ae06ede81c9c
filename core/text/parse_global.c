// Variables, aliases, functions' headers and comdats. Constants keep no use lists, so a global is
// made at its first mention, with room to become a function, and is filled in by its definition.
#include "core/text/parser.h"

// What stands between a global's "=" or "define" and its own syntax.
typedef struct {
    Linkage linkage;
    bool states_external;
    const char *qualifiers;
} Prefix;

static void require_type(Parser *parser, const Global *global, const Type *type,
                         const char *where) {
    if (type && global->value.type != type)
        parser_fail(parser, where, "this global has the type '%s' here and '%s' elsewhere",
                    parser_type_text(parser, type), parser_type_text(parser, global->value.type));
}

Global *parse_global_mention(Parser *parser, Type *type) {
    if (!at(parser, TOKEN_GLOBAL))
        parser_expected(parser, "a global's name");
    Symbol *symbol = symbol_mention(parser, &parser->globals, token(parser));
    if (!symbol->item)
        symbol->item =
            function_new(parser->module, symbol_name(parser, symbol), NULL,
                         type ? type->address_space : parser->module->layout.program_space);
    require_type(parser, symbol->item, type, here(parser));
    advance(parser);
    return symbol->item;
}

static Global *define_global(Parser *parser, const Token *name, GlobalKind kind,
                             const Prefix *prefix, uint32_t address_space) {
    Module *module = parser->module;
    Symbol *symbol = symbol_define_in_order(parser, &parser->globals, name, '@');
    if (!symbol->item && kind == GLOBAL_FUNCTION)
        symbol->item = function_new(module, symbol_name(parser, symbol), NULL, address_space);
    else if (!symbol->item)
        symbol->item = global_new(module, kind, symbol_name(parser, symbol), NULL, address_space);
    Global *global = symbol->item;
    require_type(parser, global, type_ptr(module, address_space), name->start);
    global->kind = kind;
    global->linkage = prefix->linkage;
    global->qualifiers = prefix->qualifiers;
    global->line = name->line;
    module_add(global);
    return global;
}

static Prefix parse_prefix(Parser *parser) {
    static const char *const kept[] = {"dso_local", "hidden", "protected", "dllimport",
                                       "dllexport"};
    int linkage = take_one_of(parser, spelling_linkages, COUNT_OF(spelling_linkages));
    while (at(parser, TOKEN_WORD)) {
        if (token_index(token(parser), kept, COUNT_OF(kept)) >= 0)
            copy_token(parser);
        else if (!take_word(parser, "dso_preemptable") && !take_word(parser, "default"))
            break;
    }
    return (Prefix){linkage < 0 ? LINKAGE_EXTERNAL : (Linkage)linkage,
                    linkage == LINKAGE_EXTERNAL || linkage == LINKAGE_EXTERN_WEAK,
                    parser_keep_text(parser)};
}

static AddressSignificance parse_significance(Parser *parser) {
    if (take_word(parser, "unnamed_addr"))
        return ADDRESS_UNNAMED;
    return take_word(parser, "local_unnamed_addr") ? ADDRESS_LOCAL_UNNAMED : ADDRESS_NAMED;
}

static Comdat *comdat_of(Parser *parser, Symbol *symbol) {
    if (!symbol->item) {
        Module *module = parser->module;
        if (!symbol->text)
            parser_fail(parser, symbol->mention, "a comdat needs a name");
        Comdat *comdat = symbol->item = ARENA_NEW(&module->arena, Comdat);
        comdat->name = symbol_name(parser, symbol);
        VEC_PUSH(&module->arena, &module->comdats, comdat);
    }
    return symbol->item;
}

void parse_comdat(Parser *parser) {
    static const char *const selections[] = {"any", "exactmatch", "largest", "nodeduplicate",
                                             "samesize"};
    Token name = expect_token(parser, TOKEN_COMDAT, "a comdat");
    expect(parser, '=');
    expect_word(parser, "comdat");
    const char *selection = selections[expect_one_of(parser, selections, COUNT_OF(selections),
                                                     "a kind of selection, such as 'any'")];
    comdat_of(parser, symbol_define(parser, &parser->comdats, &name, '$'))->selection = selection;
}

// One property that variables and functions share.
static bool take_property(Parser *parser, Global *global, const Token *name) {
    static const char *const placements[] = {"section",
                                             "partition",
                                             "code_model",
                                             "no_sanitize_address",
                                             "no_sanitize_hwaddress",
                                             "sanitize_address_dyninit",
                                             "sanitize_memtag"};
    if (take_word(parser, "align")) {
        global->align = parse_alignment(parser);
    } else if (take_word(parser, "comdat")) {
        Token comdat = *name;
        if (take(parser, '(')) {
            comdat = expect_token(parser, TOKEN_COMDAT, "a comdat");
            expect(parser, ')');
        }
        global->comdat = comdat_of(parser, symbol_mention(parser, &parser->comdats, &comdat));
    } else if (at(parser, TOKEN_WORD) &&
               token_index(token(parser), placements, COUNT_OF(placements)) >= 0) {
        if (global->placement)
            buffer_printf(&parser->text, "%s%s", global->placement,
                          global->kind == GLOBAL_FUNCTION ? "" : ",");
        copy_token(parser);
        if (at(parser, TOKEN_STRING))
            copy_token(parser);
        global->placement = parser_keep_text(parser);
    } else {
        return false;
    }
    return true;
}

static Global *parse_variable(Parser *parser, const Token *name, const Prefix *prefix) {
    Global *global =
        define_global(parser, name, GLOBAL_VARIABLE, prefix, parse_address_space(parser, 0));
    global->externally_initialized = take_word(parser, "externally_initialized");
    global->is_constant = take_word(parser, "constant");
    if (!global->is_constant && !take_word(parser, "global"))
        parser_expected(parser, "'global', 'constant', 'alias' or 'ifunc'");
    global->content_type = parse_type(parser);
    if (!prefix->states_external)
        global->initializer = parse_constant(parser, global->content_type);
    return global;
}

static Global *parse_alias(Parser *parser, const Token *name, const Prefix *prefix,
                           GlobalKind kind) {
    Type *content_type = parse_type(parser);
    expect(parser, ',');
    const char *where = here(parser);
    Value *target = parse_expression(parser);
    if (!target)
        target = parse_typed_constant(parser);
    if (!type_is_ptr(target->type))
        parser_fail(parser, where, "an alias or ifunc must name a pointer");
    Global *global = define_global(parser, name, kind, prefix, target->type->address_space);
    global->content_type = content_type;
    global->initializer = target;
    return global;
}

void parse_global(Parser *parser) {
    Token name = expect_token(parser, TOKEN_GLOBAL, "a global");
    expect(parser, '=');
    Prefix prefix = parse_prefix(parser);
    if (at_word(parser, "thread_local")) {
        copy_token(parser);
        if (at(parser, '('))
            copy_parentheses(parser);
    }
    const char *thread_local = parser_keep_text(parser);
    AddressSignificance significance = parse_significance(parser);
    Global *global = take_word(parser, "alias") ? parse_alias(parser, &name, &prefix, GLOBAL_ALIAS)
                     : take_word(parser, "ifunc")
                         ? parse_alias(parser, &name, &prefix, GLOBAL_IFUNC)
                         : parse_variable(parser, &name, &prefix);
    global->thread_local = thread_local;
    global->significance = significance;
    while (take(parser, ','))
        if (at(parser, TOKEN_METADATA))
            parse_attachment(parser, &global->attachments, true);
        else if (!take_property(parser, global, &name))
            parser_expected(parser, "a property of a global");
    parse_function_attrs(parser, &global->attrs.function, global);
}

// Leaves the arguments' names in the parser, and their attributes on its stack.
static Type *parse_parameters(Parser *parser, Type *result) {
    const char *where = here(parser);
    uint32_t first = parser->type_stack.count;
    bool variadic = false;
    parser->argument_names.count = 0;
    for (bool more = list_opens(parser, '(', ')'); more; more = list_continues(parser, ')')) {
        if (variadic)
            parser_expected_character(parser, ')');
        variadic = take(parser, TOKEN_ELLIPSIS);
        if (variadic)
            continue;
        VEC_PUSH(&parser->scratch, &parser->type_stack, parse_type(parser));
        VEC_PUSH(&parser->scratch, &parser->attr_sets, parse_value_attrs(parser));
        Token name = *token(parser);
        VEC_PUSH(&parser->scratch, &parser->argument_names,
                 take(parser, TOKEN_LOCAL) ? name : (Token){.start = name.start});
    }
    parser_check_signature(parser, result, first, where);
    uint32_t count = parser->type_stack.count - first;
    parser->type_stack.count = first;
    return type_function(result, count ? parser->type_stack.items + first : NULL, count, variadic);
}

static void parse_function_suffix(Parser *parser, Function *function, const Token *name) {
    Global *global = &function->global;
    parse_function_attrs(parser, &global->attrs.function, global);
    for (;;) {
        if (take_word(parser, "gc"))
            function->gc = parse_string(parser);
        else if (take_word(parser, "prefix"))
            function->prefix = parse_typed_constant(parser);
        else if (take_word(parser, "prologue"))
            function->prologue = parse_typed_constant(parser);
        else if (take_word(parser, "personality"))
            function->personality = parse_typed_constant(parser);
        else if (!take_property(parser, global, name))
            break;
    }
}

void parse_function(Parser *parser) {
    bool has_body = at_word(parser, "define");
    advance(parser);
    const Attachment *attachments = NULL;
    while (!has_body && at(parser, TOKEN_METADATA))
        parse_attachment(parser, &attachments, true);
    Prefix prefix = parse_prefix(parser);
    const char *convention = parse_convention(parser);
    const AttrSet *result_attrs = parse_value_attrs(parser);
    Type *result = parse_result_type(parser);
    Token name = expect_token(parser, TOKEN_GLOBAL, "a function's name");
    Type *type = parse_parameters(parser, result);
    AddressSignificance significance = parse_significance(parser);
    uint32_t space = parse_address_space(parser, parser->module->layout.program_space);

    Global *global = define_global(parser, &name, GLOBAL_FUNCTION, &prefix, space);
    Function *function = (Function *)global;
    function_set_type(function, type);
    function->convention = convention;
    global->significance = significance;
    global->attachments = attachments;
    global->attrs.result = result_attrs;
    parser_keep_parameter_attrs(parser, &global->attrs, 0);
    parse_function_suffix(parser, function, &name);
    if (!has_body)
        return;
    while (at(parser, TOKEN_METADATA))
        parse_attachment(parser, &global->attachments, true);
    if (parser->skips_bodies)
        parser_skip_body(parser, function);
    else
        parse_body(parser, function);
}

void parser_finish_globals(Parser *parser) {
    Symbols *table = &parser->globals;
    for (uint32_t i = 0; table->undefined && i < table->count; i++) {
        Symbol *symbol = &table->items[i];
        const Function *function = symbol->item;
        if (function && !symbol->defined && function->intrinsic != INTRINSIC_NONE) {
            symbol->defined = parser->has_undeclared_intrinsic = true;
            table->undefined--;
        }
    }
    symbols_require_defined(parser, table, "global", '@');
    symbols_require_defined(parser, &parser->comdats, "comdat", '$');
    for (uint32_t i = 0; i < parser->addressed.count; i++)
        if (!parser->addressed.items[i]->block->first)
            parser_fail(parser, parser->addressed.items[i]->name.start,
                        "this block is not in a function that the file defines");
}
