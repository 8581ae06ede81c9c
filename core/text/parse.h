// Reads LLVM's textual IR, of versions 14 to 22, and upgrades it to 22's. See docs/input.md.
#pragma once

#include "core/ir/module.h"
#include "core/support/buffer.h"

typedef enum { PARSE_CHECKED, PARSE_UNCHECKED } ParseMode;

// Input beyond these is refused, so all other code may recurse on types and constants.
enum {
    PARSE_NESTING_LIMIT = 256,
    PARSE_INTEGER_BITS_LIMIT = 1 << 23,
    PARSE_VECTOR_LENGTH_LIMIT = 1 << 16,
};

// Returns a module that does not point into `text`, or NULL with "NAME:line:column: error: ...",
// the line and a caret appended to `error`. PARSE_CHECKED also refuses ill-formed IR, in the same
// form. The text needs no terminating zero.
Module *parse_module(const char *name, const char *text, size_t length, ParseMode mode,
                     Buffer *error);
