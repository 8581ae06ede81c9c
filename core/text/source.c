// The encoding is told from the first bytes. Clean UTF-8 is read in place, without a copy.
#include "core/text/source.h"

#include "core/support/base.h"
#include "core/support/file.h"

#include <iconv.h>

enum { SHOWN_AROUND_ERROR = 100 };

static bool starts_with(const char *bytes, size_t size, const char *magic, size_t length) {
    return size >= length && memcmp(bytes, magic, length) == 0;
}

static const char *foreign_format(const char *bytes, size_t size) {
    static const char bitcode[] =
        "this is LLVM bitcode; turn it into text with llvm-dis, or compile with -S -emit-llvm";
    static const char object[] = "this is machine code, not LLVM IR; compile with -S -emit-llvm";
    static const char packed[] = "this file is compressed or an archive; unpack it first";
    static const struct {
        char magic[5];
        size_t length;
        const char *what;
    } formats[] = {{"BC\xc0\xde", 4, bitcode},
                   {"\xde\xc0\x17\x0b", 4, bitcode},
                   {"\177ELF", 4, object},
                   {"\xcf\xfa\xed\xfe", 4, object},
                   {"\x1f\x8b", 2, packed},
                   {"PK\3\4", 4, packed},
                   {"\xfd"
                    "7zX",
                    4, packed},
                   {"\x28\xb5\x2f\xfd", 4, packed},
                   {"!<ar", 4, packed},
                   {"\xff\xfe\0\0", 4, "this file is in UTF-32; save it as UTF-8"},
                   {"\0\0\xfe\xff", 4, "this file is in UTF-32; save it as UTF-8"}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (starts_with(bytes, size, formats[i].magic, formats[i].length))
            return formats[i].what;
    return size > FILE_SIZE_LIMIT ? "the text is above the limit of 2 GiB" : NULL;
}

// The byte-order mark tells iconv the order, and is not copied.
static bool convert_utf16(Buffer *out, const char *bytes, size_t size) {
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (converter == (iconv_t)-1)
        return false;
    size_t room = 2 * size;
    buffer_reserve(out, room);
    char *next = out->data;
    bool converted = iconv(converter, (char **)&bytes, &size, &next, &room) != (size_t)-1;
    out->length = (size_t)(next - out->data);
    iconv_close(converter);
    return converted;
}

bool source_open(Source *source, const char *name, const char *bytes, size_t size, Buffer *error) {
    *source = (Source){.name = name, .text = bytes, .length = size};
    const char *refusal = foreign_format(bytes, size);
    bool is_utf16 =
        starts_with(bytes, size, "\xff\xfe", 2) || starts_with(bytes, size, "\xfe\xff", 2);
    if (!refusal && is_utf16 && !convert_utf16(&source->converted, bytes, size))
        refusal = "this file begins as UTF-16 but is not; save it as UTF-8";
    if (refusal) {
        buffer_printf(error, "%s: error: %s", name, refusal);
        source_close(source);
        return false;
    }
    if (is_utf16 || size == 0 || bytes[size - 1] != '\n') {
        if (!is_utf16)
            buffer_write(&source->converted, bytes, size);
        buffer_putc(&source->converted, '\n');
        source->text = source->converted.data;
        source->length = source->converted.length;
    }
    if (starts_with(source->text, source->length, "\xef\xbb\xbf", 3)) {
        source->text += 3;
        source->length -= 3;
    }
    return true;
}

void source_close(Source *source) {
    buffer_free(&source->converted);
}

const char *source_guess(const Source *source) {
    static const char *const c_marks[] = {"#include", "#define", "#pragma", "#if",
                                          "typedef ", ") {",     ")\n{",    ");"};
    static const char *const rust_marks[] = {"fn main(", "pub fn ", "use std::"};
    size_t length = MIN(source->length, 1 << 16);
    if (memchr(source->text, 0, length))
        return "this file holds zero bytes: it is binary, or UTF-16 with no byte-order mark; save "
               "it as UTF-8";
    for (size_t i = 0; i < COUNT_OF(rust_marks); i++)
        if (memmem(source->text, length, rust_marks[i], strlen(rust_marks[i])))
            return "this looks like Rust source, not LLVM IR; compile it with rustc --emit=llvm-ir";
    if (memchr(source->text, '@', length) &&
        memmem(source->text, length, "define ", strlen("define ")) &&
        !memmem(source->text, length, "#define ", strlen("#define ")))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(c_marks); i++)
        if (memmem(source->text, length, c_marks[i], strlen(c_marks[i])))
            return "this looks like C or C++ source, not LLVM IR; compile it with clang -S "
                   "-emit-llvm";
    return NULL;
}

const char *source_line(const Source *source, uint32_t line) {
    const char *at = source->text, *last = source->text + source->length - 1;
    for (; line > 1 && at < last; at++)
        line -= *at == '\n';
    while (*at == ' ' || *at == '\t')
        at++;
    return at;
}

static bool continues_character(char byte) {
    return ((uint8_t)byte & 0xc0) == 0x80;
}

void source_report(const Source *source, const char *where, const char *message, Buffer *error) {
    where = MIN(where, source->text + source->length - 1);
    const char *start = source->text;
    size_t line = 1;
    for (const char *at = start; at < where; at++) {
        if (*at == '\n') {
            line++;
            start = at + 1;
        }
    }
    buffer_printf(error, "%s:%zu:%zu: error: %s\n", source->name, line, (size_t)(where - start) + 1,
                  message);
    if (where - start > SHOWN_AROUND_ERROR)
        for (start = where - SHOWN_AROUND_ERROR; start < where && continues_character(*start);)
            start++;
    for (const char *at = start;
         *at != '\n' && (at - where < SHOWN_AROUND_ERROR ||
                         (continues_character(*at) && at - where < SHOWN_AROUND_ERROR + 3));
         at++)
        if (*at != '\r')
            buffer_putc(error, ((uint8_t)*at < ' ' && *at != '\t') || *at == 0x7f ? '?' : *at);
    buffer_putc(error, '\n');
    for (const char *at = start; at < where; at++)
        if (!continues_character(*at))
            buffer_putc(error, *at == '\t' ? '\t' : ' ');
    buffer_putc(error, '^');
}
