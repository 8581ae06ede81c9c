// The first walk reads all but the bodies, and skips to the next line that begins with "}". The
// second reads each body; that it ends at that very brace shows that the skip was right.
#include "core/text/stream.h"

#include "core/ir/builder.h"
#include "core/ir/wellformed.h"
#include "core/text/parser.h"
#include "core/text/printer.h"

struct SkippedBody {
    Lexer start;
    const char *end; // after its brace
    const Token *argument_names;
    Block *stub;
};

typedef struct {
    Parser parser;
    Printer printer;
    Source source;
    const StreamSpec *spec;
} Stream;

void parser_skip_body(Parser *parser, Function *function) {
    Lexer *lexer = &parser->lexer;
    const char *brace = here(parser);
    do
        brace = brace + 1 < lexer->end ? memchr(brace + 1, '}', (size_t)(lexer->end - brace - 1))
                                       : NULL;
    while (brace && brace[-1] != '\n');
    if (!brace)
        parser_expected_character(parser, '}');
    Builder builder = builder_at_end(block_new(function, NULL, NULL));
    build_unreachable(&builder);
    SkippedBody body = {*lexer, brace + 1,
                        arena_copy(&parser->scratch, parser->argument_names.items,
                                   function->argument_count * sizeof(Token)),
                        function->first};
    map_put(&parser->scratch, &parser->skipped, function->global.value.id,
            arena_copy(&parser->scratch, &body, sizeof body));
    lexer->next = body.end;
    advance(parser);
}

static void set_body(Function *function, Block *block) {
    function->first = function->last = block;
    function_renumber(function);
    for (uint32_t i = 0; i < function->argument_count; i++) {
        Value *argument = function->arguments[i];
        *argument = (Value){.kind = VALUE_ARGUMENT, .id = i, .type = argument->type};
    }
}

static bool read_body(Parser *parser, Function *function, const SkippedBody *body) {
    set_body(function, NULL);
    parser->lexer = body->start;
    parser->argument_names.items = (Token *)body->argument_names;
    parser->has_old_expression = parser->has_wrapped_value = false;
    const char *end = parse_body(parser, function);
    if (end != body->end || parser->types.undefined || parser->globals.undefined ||
        parser->nodes.undefined)
        return false;
    parser_resolve_groups(parser);
    if (parser->has_outdated_intrinsic)
        upgrade_calls(function);
    if (parser->has_old_expression)
        upgrade_expressions(function);
    if (parser->has_wrapped_value)
        upgrade_wrapped_values(function);
    return wellformed_function(function, &parser->text, NULL);
}

static bool run(Stream *stream) {
    Parser *parser = &stream->parser;
    Module *module = parser->module;
    if (setjmp(parser->escape))
        return false;
    parser_read(parser, &stream->source, PARSE_CHECKED);
    if (parser->has_undeclared_intrinsic || !stream->spec->begin(stream->spec->context, module))
        return false;
    // The stubs stay in the old arena, so that the new one can be emptied after each function.
    parser->stubs = module->bodies;
    module->bodies = (Arena){0};
    uint32_t types = module->named_types.count, globals = module->globals.count;
    put_module_head(&stream->printer);
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        const SkippedBody *body = map_get(&parser->skipped, function->global.value.id);
        if ((body && !read_body(parser, function, body)) ||
            !stream->spec->visit(stream->spec->context, function))
            return false;
        put_module_function(&stream->printer, function);
        if (body)
            set_body(function, body->stub);
        arena_reset(&module->bodies);
    }
    put_module_tail(&stream->printer);
    return module->named_types.count == types && module->globals.count == globals;
}

bool stream_module(const char *text, size_t length, const StreamSpec *spec, Buffer *out) {
    Stream stream = {.parser = {.module = module_new(), .skips_bodies = true}, .spec = spec};
    Arena arena = {0};
    size_t start = out->length;
    stream.printer = (Printer){
        .out = out, .arena = &arena, .module = stream.parser.module, .version = LLVM_NEWEST};
    // The result is about as long as the text, and growing in steps would copy it.
    buffer_reserve(out, length + length / 8);
    bool done = source_open(&stream.source, "", text, length, &stream.parser.text) && run(&stream);
    if (!done)
        out->length = start;
    module_free(stream.parser.module);
    parser_free(&stream.parser);
    source_close(&stream.source);
    arena_free(&stream.printer.function_arena);
    arena_free(&arena);
    return done;
}
