// Errors, and the small pieces of syntax that every part of the parser uses.
#include "core/text/parser.h"
#include "core/text/print.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

enum { SHOWN_TOKEN_LENGTH = 40 };

void parser_fail(Parser *parser, const char *where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    parser->text.length = 0;
    buffer_vprintf(&parser->text, format, arguments);
    va_end(arguments);
    parser->error = arena_strdup(&parser->scratch, buffer_text(&parser->text));
    parser->error_at = where;
    longjmp(parser->escape, 1);
}

void parser_expected(Parser *parser, const char *what) {
    if (at(parser, TOKEN_ERROR))
        parser_fail(parser, here(parser), "%s", token(parser)->text);
    if (at(parser, TOKEN_END))
        parser_fail(parser, here(parser), "expected %s, but the file ends here; is it cut short?",
                    what);
    int length = 0;
    while (length < SHOWN_TOKEN_LENGTH && here(parser) + length < parser->lexer.next &&
           here(parser)[length] >= ' ' && here(parser)[length] <= '~')
        length++;
    parser_fail(parser, here(parser), "expected %s, found '%.*s'", what, length, here(parser));
}

void parser_expected_character(Parser *parser, int character) {
    parser_expected(parser, arena_format(&parser->scratch, "'%c'", character));
}

const char *parser_type_text(Parser *parser, const Type *type) {
    parser->text.length = 0;
    print_type(&parser->text, type);
    return arena_strdup(&parser->scratch, buffer_text(&parser->text));
}

void expect_word(Parser *parser, const char *word) {
    if (!take_word(parser, word))
        parser_expected(parser, arena_format(&parser->scratch, "'%s'", word));
}

Token expect_token(Parser *parser, int kind, const char *what) {
    Token found = *token(parser);
    if (!take(parser, kind))
        parser_expected(parser, what);
    return found;
}

int token_index(const Token *word, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (words[i] && words[i][0] == word->text[0] && token_spells(word, words[i]))
            return (int)i;
    return -1;
}

int take_one_of(Parser *parser, const char *const *words, size_t count) {
    int index = at(parser, TOKEN_WORD) ? token_index(token(parser), words, count) : -1;
    if (index >= 0)
        advance(parser);
    return index;
}

int expect_one_of(Parser *parser, const char *const *words, size_t count, const char *what) {
    int index = take_one_of(parser, words, count);
    if (index < 0)
        parser_expected(parser, what);
    return index;
}

Token parser_peek(const Parser *parser) {
    Lexer ahead = parser->lexer;
    lexer_advance(&ahead);
    return ahead.token;
}

uint64_t parse_unsigned(Parser *parser, uint64_t limit) {
    const Token *digits = token(parser);
    if (!at(parser, TOKEN_INTEGER) || *digits->text == '-' || *digits->text == 's')
        parser_expected(parser, "a number that is not negative");
    uint64_t number = digits->number;
    bool overflows = false;
    if (!digits->numbered) {
        bool hex = *digits->text == 'u';
        errno = 0;
        number = strtoull(digits->text + hex, NULL, hex ? 16 : 10);
        overflows = errno == ERANGE;
    }
    if (overflows || number > limit)
        parser_fail(parser, here(parser), "this number is above the limit of %" PRIu64, limit);
    advance(parser);
    return number;
}

uint64_t parse_parenthesized(Parser *parser, uint64_t limit) {
    expect(parser, '(');
    uint64_t number = parse_unsigned(parser, limit);
    expect(parser, ')');
    return number;
}

uint64_t parse_alignment(Parser *parser) {
    const char *where = here(parser);
    uint64_t limit = UINT64_C(1) << 32;
    uint64_t bytes =
        at(parser, '(') ? parse_parenthesized(parser, limit) : parse_unsigned(parser, limit);
    if (bytes == 0 || (bytes & (bytes - 1)))
        parser_fail(parser, where, "an alignment must be a power of two");
    return bytes;
}

uint32_t parse_address_space(Parser *parser, uint32_t absent) {
    if (!take_word(parser, "addrspace"))
        return absent;
    expect(parser, '(');
    const DataLayout *layout = &parser->module->layout;
    uint32_t space;
    if (at(parser, TOKEN_STRING)) {
        static const char *const symbolic[] = {"A", "G", "P"};
        const uint32_t spaces[] = {layout->alloca_space, layout->global_space,
                                   layout->program_space};
        int index = token_index(token(parser), symbolic, COUNT_OF(symbolic));
        if (index < 0)
            parser_expected(parser, "a number, \"A\", \"G\" or \"P\"");
        space = spaces[index];
        advance(parser);
    } else {
        space = (uint32_t)parse_unsigned(parser, low_mask(24));
    }
    expect(parser, ')');
    return space;
}

const char *token_bytes(Parser *parser, const Token *from, uint32_t *length) {
    *length = from->length;
    if (!from->quoted || !memchr(from->text, '\\', from->length))
        return from->text;
    char *bytes = arena_alloc(&parser->scratch, from->length);
    *length = (uint32_t)lexer_unescape(from->text, from->length, bytes);
    return bytes;
}

const char *token_string(Parser *parser, const Token *from) {
    uint32_t length;
    const char *bytes = token_bytes(parser, from, &length);
    if (memchr(bytes, 0, length))
        parser_fail(parser, from->start, "this string cannot hold a zero byte");
    return module_string(parser->module, bytes, length);
}

const char *parse_string(Parser *parser) {
    Token string = expect_token(parser, TOKEN_STRING, "a string");
    return token_string(parser, &string);
}

void copy_token(Parser *parser) {
    Buffer *text = &parser->text;
    if (at(parser, TOKEN_END) || at(parser, TOKEN_ERROR))
        parser_expected(parser, "more");
    size_t length = (size_t)(parser->lexer.next - here(parser));
    if (memchr(here(parser), 0, length))
        parser_fail(parser, here(parser), "write a zero byte in a string as \\00");
    char last = text->length ? text->data[text->length - 1] : '(';
    if (last != '(' && !at(parser, ',') && !at(parser, ')') && (!at(parser, '(') || last == ','))
        buffer_putc(text, ' ');
    buffer_write(text, here(parser), length);
    advance(parser);
}

void copy_parentheses(Parser *parser) {
    if (!at(parser, '('))
        parser_expected_character(parser, '(');
    size_t open = 0;
    do {
        if (at(parser, TOKEN_END))
            parser_expected_character(parser, ')');
        open += at(parser, '(');
        open -= at(parser, ')');
        copy_token(parser);
    } while (open);
}

const char *parser_keep_text(Parser *parser) {
    size_t length = parser->text.length;
    parser->text.length = 0;
    return length ? module_string(parser->module, parser->text.data, length) : NULL;
}

void parser_descend(Parser *parser) {
    if (++parser->depth > PARSE_NESTING_LIMIT)
        parser_fail(parser, here(parser), "this nests deeper than the limit of %d levels",
                    PARSE_NESTING_LIMIT);
}
