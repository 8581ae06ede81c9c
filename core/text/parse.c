// The top level of a file: read every entity, require that all names are defined, upgrade, check.
#include "core/ir/wellformed.h"
#include "core/text/parser.h"

// Default alignments and address spaces depend on the layout, so it must come first.
static void parse_target(Parser *parser) {
    Module *module = parser->module;
    const char *layout = NULL, *where = here(parser);
    for (;;) {
        const char **field = &module->source_filename;
        if (take_word(parser, "target")) {
            field = take_word(parser, "triple") ? &module->triple
                                                : (expect_word(parser, "datalayout"), &layout);
        } else if (!take_word(parser, "source_filename")) {
            break;
        }
        expect(parser, '=');
        if (field == &layout)
            where = here(parser);
        *field = parse_string(parser);
    }
    if (!layout || !*layout)
        layout = module->triple ? upgrade_triple_layout(&module->arena, module->triple) : NULL;
    if (layout && !layout_set(module, layout, &parser->text))
        parser_fail(parser, where, "%s", parser_keep_text(parser));
}

static void parse_module_asm(Parser *parser) {
    expect_word(parser, "asm");
    if (!at(parser, TOKEN_STRING))
        parser_expected(parser, "a string");
    copy_token(parser);
    VEC_PUSH(&parser->module->arena, &parser->module->assembly, parser_keep_text(parser));
}

// A ThinLTO summary is derived from the module, and would be stale after any pass.
static void skip_summary(Parser *parser) {
    expect(parser, '=');
    expect_token(parser, TOKEN_LABEL, "a kind of summary");
    if (!take(parser, TOKEN_INTEGER))
        copy_parentheses(parser);
    parser->text.length = 0;
}

static void parse_entity(Parser *parser) {
    if (at_word(parser, "define") || at_word(parser, "declare"))
        parse_function(parser);
    else if (at(parser, TOKEN_METADATA))
        parse_metadata_definition(parser);
    else if (at(parser, TOKEN_GLOBAL))
        parse_global(parser);
    else if (at(parser, TOKEN_LOCAL))
        parse_type_definition(parser);
    else if (at(parser, TOKEN_COMDAT))
        parse_comdat(parser);
    else if (take_word(parser, "attributes"))
        parse_attr_group(parser);
    else if (take_word(parser, "module"))
        parse_module_asm(parser);
    else if (take(parser, TOKEN_SUMMARY))
        skip_summary(parser);
    else if (at_word(parser, "uselistorder") || at_word(parser, "uselistorder_bb"))
        parse_use_list_order(parser);
    else if (take_word(parser, "source_filename"))
        parser->module->source_filename = (expect(parser, '='), parse_string(parser));
    else if (at_word(parser, "target"))
        parser_fail(parser, here(parser), "'target' must come before all definitions");
    else
        parser_expected(parser, "a definition or declaration");
}

static void check_types(Parser *parser) {
    symbols_require_defined(parser, &parser->types, "type", '%');
    for (uint32_t i = 0; i < parser->structs.count; i++)
        parser_check_nesting(parser, parser->structs.items[i].type, parser->structs.items[i].where);
}

static void check_module(Parser *parser, const Source *source) {
    const Global *global = NULL;
    const Instr *instr = NULL;
    if (wellformed_locate(parser->module, &parser->text, &global, &instr))
        return;
    uint32_t line = instr && instr->line ? instr->line : global->line;
    parser_fail(parser, source_line(source, line), "%s", parser_keep_text(parser));
}

void parser_read(Parser *parser, const Source *source, ParseMode mode) {
    Module *module = parser->module;
    parser->pointer = type_ptr(module, 0);
    lexer_start(&parser->lexer, source->text, source->length);
    parse_target(parser);
    while (!at(parser, TOKEN_END))
        parse_entity(parser);
    check_types(parser);
    parser_finish_globals(parser);
    symbols_require_defined(parser, &parser->nodes, "metadata", '!');
    parser_resolve_groups(parser);
    parser->has_outdated_intrinsic = upgrade_intrinsics(module, parser->has_undeclared_intrinsic);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        if (parser->has_outdated_intrinsic)
            upgrade_calls(module->functions.items[i]);
        if (parser->has_old_expression)
            upgrade_expressions(module->functions.items[i]);
        if (parser->has_wrapped_value)
            upgrade_wrapped_values(module->functions.items[i]);
    }
    if (mode == PARSE_CHECKED)
        check_module(parser, source);
}

void parser_free(Parser *parser) {
    arena_free(&parser->scratch);
    arena_free(&parser->stubs);
    buffer_free(&parser->text);
}

static bool parse_all(Parser *parser, const Source *source, ParseMode mode) {
    if (setjmp(parser->escape))
        return false;
    parser_read(parser, source, mode);
    return true;
}

Module *parse_module(const char *name, const char *text, size_t length, ParseMode mode,
                     Buffer *error) {
    Source source;
    if (!source_open(&source, name, text, length, error))
        return NULL;
    Parser parser = {.module = module_new()};
    if (!parse_all(&parser, &source, mode)) {
        bool nothing_read = parser.globals.count + parser.types.count + parser.nodes.count == 0 &&
                            !parser.module->triple;
        const char *guess = nothing_read ? source_guess(&source) : NULL;
        source_report(&source, parser.error_at, guess ? guess : parser.error, error);
        module_free(parser.module);
        parser.module = NULL;
    }
    parser_free(&parser);
    source_close(&source);
    return parser.module;
}
