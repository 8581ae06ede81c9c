// One token at a time, chosen by its first character (Language Reference: "Identifiers").
#include "core/text/lexer.h"

#include "core/text/spelling.h"

#include <ctype.h>

enum { EXACT_DIGITS = 18 };

static const char *skip(const char *at, uint8_t kind) {
    while (char_is(*at, kind))
        at++;
    return at;
}

static const char *skip_hex(const char *at) {
    while (isxdigit((unsigned char)*at))
        at++;
    return at;
}

static void finish(Lexer *lexer, int kind, const char *text, const char *end) {
    lexer->token.kind = kind;
    lexer->token.text = text;
    lexer->token.length = (uint32_t)(end - text);
    lexer->next = end;
}

static void fail(Lexer *lexer, const char *message) {
    finish(lexer, TOKEN_ERROR, message, message + strlen(message));
    lexer->next = lexer->end;
}

// A number that is too long reads as UINT64_MAX, and is not `numbered`.
static const char *read_digits(Token *token, const char *text) {
    const char *at = text;
    uint64_t number = 0;
    for (; char_is(*at, CHAR_DIGIT); at++)
        number = number * 10 + (uint64_t)(*at - '0');
    token->numbered = at - text <= EXACT_DIGITS;
    token->number = token->numbered ? number : UINT64_MAX;
    return at;
}

static void count_lines(Lexer *lexer, const char *from, const char *to) {
    for (; (from = memchr(from, '\n', (size_t)(to - from))); from++)
        lexer->line++;
}

static void lex_quoted(Lexer *lexer, int kind, const char *text) {
    const char *close = memchr(text, '"', (size_t)(lexer->end - text));
    if (!close) {
        fail(lexer, "the file ends inside this string");
        return;
    }
    count_lines(lexer, text, close);
    finish(lexer, kind, text, close);
    lexer->token.quoted = true;
    lexer->next++;
    if (kind == TOKEN_STRING && *lexer->next == ':') {
        lexer->token.kind = TOKEN_LABEL;
        lexer->next++;
    }
}

static void lex_name(Lexer *lexer, int kind, const char *text) {
    if (char_is(*text, CHAR_DIGIT)) {
        finish(lexer, kind, text, read_digits(&lexer->token, text));
        if (lexer->token.number >= UINT32_MAX)
            fail(lexer, "this number is too large for a name");
    } else if (char_is(*text, CHAR_NAME)) {
        finish(lexer, kind, text, skip(text, CHAR_NAME));
    } else if (*text == '"') {
        lex_quoted(lexer, kind, text + 1);
    } else {
        fail(lexer, "expected a name after this character");
    }
}

static void lex_metadata(Lexer *lexer, const char *text) {
    if (char_is(*text, CHAR_DIGIT)) {
        lex_name(lexer, TOKEN_METADATA, text);
        return;
    }
    const char *at = text;
    while (char_is(*at, CHAR_NAME) || *at == '\\')
        lexer->token.quoted |= *at++ == '\\';
    finish(lexer, at == text ? '!' : TOKEN_METADATA, text, at);
}

// Takes a label where one starts at `text`. All before `from` is known to fit in a name.
static bool lex_label(Lexer *lexer, const char *text, const char *from) {
    const char *end = skip(from, CHAR_NAME);
    if (*end != ':')
        return false;
    finish(lexer, TOKEN_LABEL, text, end);
    lexer->token.numbered =
        read_digits(&lexer->token, text) == end && lexer->token.number < UINT32_MAX;
    lexer->next++;
    return true;
}

static void lex_number(Lexer *lexer, const char *text) {
    Token *token = &lexer->token;
    const char *digits = text + (*text == '-' || *text == '+');
    const char *at = read_digits(token, digits);
    if (*text != '+' && lex_label(lexer, text, at))
        return;
    if (at == digits) {
        fail(lexer, "expected a number after this sign");
    } else if (*at == 'x' && *text == '0' && at == text + 1 && char_is(at[1], CHAR_WORD)) {
        finish(lexer, TOKEN_FLOAT, text, skip_hex(at + 1 + (strchr("HRKLM", at[1]) != NULL)));
    } else if (*at == '.') {
        at = skip(at + 1, CHAR_DIGIT);
        if (*at == 'e' || *at == 'E') {
            const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
            if (char_is(*exponent, CHAR_DIGIT))
                at = skip(exponent, CHAR_DIGIT);
        }
        finish(lexer, TOKEN_FLOAT, text, at);
    } else {
        if (*text == '-')
            token->number = 0 - token->number;
        finish(lexer, TOKEN_INTEGER, text, at);
    }
}

static void lex_word(Lexer *lexer, const char *text) {
    const char *end = skip(text + 1, CHAR_WORD);
    if (lex_label(lexer, text, end))
        return;
    if (*text == 'i' && char_is(text[1], CHAR_DIGIT))
        finish(lexer, TOKEN_INT_TYPE, text, read_digits(&lexer->token, text + 1));
    else if (text[1] == '0' && (*text == 'u' || *text == 's') && text[2] == 'x' &&
             isxdigit((unsigned char)text[3]))
        finish(lexer, TOKEN_INTEGER, text, skip_hex(text + 3));
    else
        finish(lexer, TOKEN_WORD, text, end);
}

// The start of the next token, or the end of the text.
static const char *skip_space(Lexer *lexer) {
    const char *at = lexer->next;
    for (; at != lexer->end; at++) {
        char c = *at;
        if (c == ' ')
            continue;
        if (c == '\n') {
            lexer->line++;
        } else if (c == ';') {
            // A lone carriage return ends a comment too.
            const char *stop = memchr(at, '\n', (size_t)(lexer->end - at));
            const char *earlier = memchr(at, '\r', (size_t)(stop - at));
            at = (earlier ? earlier : stop) - 1;
        } else if (c == '/' && at[1] == '*') {
            const char *close = memmem(at + 2, (size_t)(lexer->end - at - 2), "*/", 2);
            if (!close)
                break;
            count_lines(lexer, at, close);
            at = close + 1;
        } else if (c > ' ' || (c != '\t' && c != '\r' && c != '\0')) {
            break;
        }
    }
    return at;
}

void lexer_advance(Lexer *lexer) {
    const char *at = skip_space(lexer);
    Token *token = &lexer->token;
    token->start = at;
    token->line = lexer->line;
    token->quoted = token->numbered = false;
    if (at == lexer->end) {
        finish(lexer, TOKEN_END, at, at);
        return;
    }
    switch (*at) {
    case '=':
    case ',':
    case '*':
    case '(':
    case ')':
    case '[':
    case ']':
    case '{':
    case '}':
    case '<':
    case '>':
    case '|':
    case ':':
        finish(lexer, *at, at, at + 1);
        break;
    case '%':
        lex_name(lexer, TOKEN_LOCAL, at + 1);
        break;
    case '@':
        lex_name(lexer, TOKEN_GLOBAL, at + 1);
        break;
    case '#':
        lex_name(lexer, TOKEN_HASH, at + 1);
        break;
    case '^':
        lex_name(lexer, TOKEN_SUMMARY, at + 1);
        break;
    case '$':
        if (!lex_label(lexer, at, at))
            lex_name(lexer, TOKEN_COMDAT, at + 1);
        break;
    case '!':
        lex_metadata(lexer, at + 1);
        break;
    case '"':
        lex_quoted(lexer, TOKEN_STRING, at + 1);
        break;
    case '.':
        if (lex_label(lexer, at, at))
            break;
        if (at[1] == '.' && at[2] == '.')
            finish(lexer, TOKEN_ELLIPSIS, at, at + 3);
        else
            fail(lexer, "unexpected '.'");
        break;
    default:
        if (char_is(*at, CHAR_DIGIT) || *at == '-' || *at == '+')
            lex_number(lexer, at);
        else if (char_is(*at, CHAR_WORD))
            lex_word(lexer, at);
        else if (*at == '/' && at[1] == '*')
            fail(lexer, "the file ends inside this comment");
        else if (*at == '\033')
            fail(lexer, "this is a terminal's colour code; save the IR without colours");
        else
            fail(lexer, "this character cannot stand outside a string or comment");
    }
}

void lexer_start(Lexer *lexer, const char *text, size_t length) {
    *lexer = (Lexer){.next = text, .end = text + length, .line = 1};
    lexer_advance(lexer);
}

static int hex_value(char digit) {
    return digit <= '9' ? digit - '0' : (digit | ' ') - 'a' + 10;
}

size_t lexer_unescape(const char *text, size_t length, char *out) {
    size_t count = 0;
    for (size_t i = 0; i < length; i++) {
        char c = text[i];
        if (c == '\\' && i + 1 < length && text[i + 1] == '\\') {
            i++;
        } else if (c == '\\' && i + 2 < length && isxdigit((unsigned char)text[i + 1]) &&
                   isxdigit((unsigned char)text[i + 2])) {
            c = (char)(hex_value(text[i + 1]) << 4 | hex_value(text[i + 2]));
            i += 2;
        }
        out[count++] = c;
    }
    return count;
}
