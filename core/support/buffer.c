#include "core/support/buffer.h"

#include "core/support/base.h"

#include <stdio.h>
#include <stdlib.h>

void buffer_reserve(Buffer *buffer, size_t extra) {
    size_t needed = buffer->length + extra + 1;
    if (needed <= buffer->capacity)
        return;
    buffer->capacity = MAX(MAX(needed, 256), buffer->capacity * 2);
    buffer->data = base_realloc(buffer->data, buffer->capacity);
}

void buffer_vprintf(Buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    buffer_reserve(buffer, 64);
    size_t room = buffer->capacity - buffer->length;
    size_t length = (size_t)vsnprintf(buffer->data + buffer->length, room, format, arguments);
    if (length >= room) {
        buffer_reserve(buffer, length);
        vsnprintf(buffer->data + buffer->length, length + 1, format, again);
    }
    buffer->length += length;
    va_end(again);
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

void buffer_shell_word(Buffer *buffer, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:@%=";
    if (*word && !word[strspn(word, plain)]) {
        buffer_puts(buffer, word);
        return;
    }
    buffer_putc(buffer, '\'');
    for (; *word; word++) {
        if (*word == '\'')
            buffer_puts(buffer, "'\\''");
        else
            buffer_putc(buffer, *word);
    }
    buffer_putc(buffer, '\'');
}

const char *buffer_text(Buffer *buffer) {
    buffer_reserve(buffer, 0);
    buffer->data[buffer->length] = 0;
    return buffer->data;
}

void buffer_free(Buffer *buffer) {
    free(buffer->data);
    *buffer = (Buffer){0};
}
