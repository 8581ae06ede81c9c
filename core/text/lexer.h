// Splits LLVM's textual IR into tokens, which point into the text. It allocates nothing.
#pragma once

#include "core/support/base.h"

#include <string.h>

// Punctuation is its own character: = , * ( ) [ ] { } < > | ! :
typedef enum {
    TOKEN_END = 128,
    TOKEN_ERROR, // `text` is the message
    TOKEN_WORD,
    TOKEN_INT_TYPE, // i32
    TOKEN_INTEGER,  // 42, -1, u0xFF, s0xFF
    TOKEN_FLOAT,    // 1.5, 0x3FF0000000000000, 0xH3C00
    TOKEN_STRING,
    TOKEN_ELLIPSIS,
    TOKEN_LABEL,    // name:
    TOKEN_LOCAL,    // %name
    TOKEN_GLOBAL,   // @name
    TOKEN_COMDAT,   // $name
    TOKEN_METADATA, // !name
    TOKEN_HASH,     // #0, #dbg_value
    TOKEN_SUMMARY,  // ^0
} TokenKind;

typedef struct {
    int kind;
    bool quoted;   // `text` stood in quotes and may hold escapes
    bool numbered; // `number` holds the digits' value: %3, !7, 12:, i32, an integer of 18 digits or
                   // fewer
    uint32_t length;
    uint32_t line;
    const char *text;  // without sigil, quotes or colon
    const char *start; // the first character
    uint64_t number;   // negated for a negative integer
} Token;

typedef struct {
    const char *next;
    const char *end;
    uint32_t line;
    Token token;
} Lexer;

// The text must end in a newline, which stops every scan but that of a string.
void lexer_start(Lexer *lexer, const char *text, size_t length);
void lexer_advance(Lexer *lexer);
// Resolves \\ and \XX. `out` needs room for `length` bytes. Returns how many it holds.
size_t lexer_unescape(const char *text, size_t length, char *out);

// With a literal for `text`, this compiles to two comparisons of integers.
static inline __attribute__((always_inline)) bool token_spells(const Token *token,
                                                               const char *text) {
    return token->length == strlen(text) && memcmp(token->text, text, strlen(text)) == 0;
}
static inline bool token_starts_with(const Token *token, const char *prefix) {
    return token->length >= strlen(prefix) && memcmp(token->text, prefix, strlen(prefix)) == 0;
}
