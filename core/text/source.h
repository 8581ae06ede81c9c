// A file's bytes as people save them: their encoding, what else they may be, and places in them.
#pragma once

#include "core/support/buffer.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name;
    const char *text; // UTF-8 with no byte-order mark, ending in a newline
    size_t length;
    Buffer converted; // holds the text where the bytes given would not do
} Source;

// Converts UTF-16. Refuses bitcode and other binary formats, and names them in `error`.
bool source_open(Source *source, const char *name, const char *bytes, size_t size, Buffer *error);
void source_close(Source *source);
// A sentence for text that is not IR but looks like another language; otherwise NULL.
const char *source_guess(const Source *source);
// The first character on that line that is not a space.
const char *source_line(const Source *source, uint32_t line);
// Appends "NAME:line:column: error: MESSAGE", the line and a caret.
void source_report(const Source *source, const char *where, const char *message, Buffer *error);
