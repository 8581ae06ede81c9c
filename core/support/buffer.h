// A growable string on the heap. A zeroed one is empty.
#pragma once

#include <stdarg.h>
#include <stddef.h>
#include <string.h>

typedef struct {
    char *data; // not terminated: use buffer_text
    size_t length;
    size_t capacity;
} Buffer;

// Makes room for `extra` more bytes and a terminating zero.
void buffer_reserve(Buffer *buffer, size_t extra);

static inline void buffer_write(Buffer *buffer, const void *bytes, size_t size) {
    if (buffer->length + size >= buffer->capacity)
        buffer_reserve(buffer, size);
    if (size)
        memcpy(buffer->data + buffer->length, bytes, size);
    buffer->length += size;
}
static inline void buffer_puts(Buffer *buffer, const char *text) {
    buffer_write(buffer, text, strlen(text));
}
static inline void buffer_putc(Buffer *buffer, char c) {
    buffer_write(buffer, &c, 1);
}
void buffer_printf(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
// Appends `word` so that a POSIX shell reads it as one literal word.
void buffer_shell_word(Buffer *buffer, const char *word);

// The contents with a terminating zero, valid until the next change.
const char *buffer_text(Buffer *buffer);
void buffer_free(Buffer *buffer);
