// printf and scanf. Each conversion is taken apart, and then done by the host's function from a
// specification that is put together here, so the program's format never reaches the host.
#include "verify/interp/libc.h"

#include <ctype.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wformat-nonliteral"

enum { FIELD_LIMIT = 1 << 20, SCANNED_TEXT_LIMIT = 4096 };

typedef struct {
    Machine *machine;
    const Cell *format;
    uint64_t at;
    LibcArguments *arguments;
} Cursor;

static uint8_t peek(Cursor *cursor) {
    return libc_byte(cursor->machine, cursor->format, cursor->at);
}

static bool accept(Cursor *cursor, uint8_t wanted) {
    bool found = peek(cursor) == wanted;
    cursor->at += found;
    return found;
}

static Cell next(Cursor *cursor, Type *type) {
    return libc_next_argument(cursor->machine, cursor->arguments, type);
}

static Cell next_pointer(Cursor *cursor) {
    return next(cursor, type_ptr(cursor->machine->module, 0));
}

static int64_t next_integer(Cursor *cursor, uint32_t bits) {
    return sign_extend(next(cursor, type_int(cursor->machine->module, MAX(bits, 32))).bits, bits);
}

static int read_digits(Cursor *cursor) {
    int64_t number = 0;
    for (; isdigit(peek(cursor)); cursor->at++)
        number = MIN(10 * number + peek(cursor) - '0', FIELD_LIMIT);
    return (int)number;
}

static int read_field(Cursor *cursor) {
    if (!accept(cursor, '*'))
        return read_digits(cursor);
    int64_t number = next_integer(cursor, 32);
    return (int)MAX(MIN(number, FIELD_LIMIT), -FIELD_LIMIT);
}

// The width that a length modifier gives an integer.
static uint32_t read_length(Cursor *cursor) {
    uint32_t word = 8 * libc_pointer_size(cursor->machine);
    if (accept(cursor, 'h'))
        return accept(cursor, 'h') ? 8 : 16;
    if (accept(cursor, 'l'))
        return accept(cursor, 'l') ? 64 : word;
    if (peek(cursor) == 'L')
        machine_fail(cursor->machine, STOP_UNSUPPORTED, "long double is not modelled");
    return accept(cursor, 'j') ? 64 : accept(cursor, 'z') || accept(cursor, 't') ? word : 32;
}

static void convert(Cursor *cursor, Buffer *out, size_t start) {
    Machine *machine = cursor->machine;
    char flags[8] = "";
    for (size_t count = 0; peek(cursor) && strchr("-+ #0'", peek(cursor)); cursor->at++)
        if (!strchr(flags, peek(cursor)))
            flags[count++] = (char)peek(cursor);
    int width = read_field(cursor);
    int precision = accept(cursor, '.') ? read_field(cursor) : -1;
    uint32_t bits = read_length(cursor);
    char letter = (char)peek(cursor);
    cursor->at++;
    bool integer = letter && strchr("diouxX", letter);
    char specification[24];
    snprintf(specification, sizeof(specification), "%%%s*.*%s%c", flags, integer ? "ll" : "",
             letter);
    width = strchr(flags, '-') ? -abs(width) : width;
    if (integer) {
        int64_t number = next_integer(cursor, bits);
        buffer_printf(out, specification, width, precision,
                      letter == 'd' || letter == 'i' ? (long long)number
                                                     : (long long)(number & low_mask(bits)));
    } else if (letter && strchr("aAeEfFgG", letter)) {
        buffer_printf(
            out, specification, width, precision,
            float_to_double(TYPE_DOUBLE,
                            next(cursor, type_simple(machine->module, TYPE_DOUBLE)).bits));
    } else if (letter == 's') {
        Cell string = next_pointer(cursor);
        buffer_printf(out, "%*s", width,
                      libc_read_string(machine, &string,
                                       precision < 0 ? UINT64_MAX : (uint64_t)precision,
                                       &machine->host->text[1]));
    } else if (letter == 'c') {
        buffer_printf(out, "%*c", width, (int)next_integer(cursor, 32));
    } else if (letter == 'p') {
        buffer_printf(out, "%*p", width, (void *)(uintptr_t)next_pointer(cursor).bits);
    } else if (letter == 'n') {
        Cell place = next_pointer(cursor);
        libc_store(machine, &place, bits / 8, cell_defined(out->length - start));
    } else {
        machine_fail(machine, STOP_UNDEFINED, "a format has an unknown conversion");
    }
}

void libc_format(Machine *machine, Buffer *out, const Cell *format, LibcArguments *arguments) {
    Cursor cursor = {machine, format, 0, arguments};
    size_t start = out->length;
    for (uint8_t byte; (byte = peek(&cursor));) {
        cursor.at++;
        if (byte != '%' || accept(&cursor, '%'))
            buffer_putc(out, (char)byte);
        else
            convert(&cursor, out, start);
    }
}

typedef struct {
    Cursor cursor;
    FILE *stream;
    uint64_t consumed;
    int assigned;
} Scanner;

// `conversion` takes one pointer. Gives 1 where it matched, 0 where it did not, or EOF.
static int scan_one(Scanner *scanner, const char *conversion, void *place, int *length) {
    Buffer *specification = &scanner->cursor.machine->host->text[1];
    specification->length = 0;
    buffer_printf(specification, "%s%%n", conversion);
    *length = 0;
    int result = fscanf(scanner->stream, buffer_text(specification), place, length);
    scanner->consumed += (uint64_t)*length;
    return result;
}

static int scan_conversion(Scanner *scanner) {
    Cursor *cursor = &scanner->cursor;
    Machine *machine = cursor->machine;
    bool assigns = !accept(cursor, '*');
    int width = read_digits(cursor);
    uint32_t bits = read_length(cursor);
    char letter = (char)peek(cursor);
    cursor->at++;
    bool is_text = letter == 's' || letter == 'c' || letter == '[';
    bool is_float = letter && strchr("aAeEfFgG", letter);
    if (!is_text && !is_float && !(letter && strchr("diouxXn", letter)))
        machine_fail(machine, STOP_UNDEFINED, "a format has an unknown conversion");
    width = width ? MIN(width, SCANNED_TEXT_LIMIT) : letter == 'c' ? 1 : SCANNED_TEXT_LIMIT;
    Buffer *conversion = &machine->host->text[0];
    conversion->length = 0;
    buffer_printf(conversion, "%%%d%s%c", width, is_text ? "" : is_float ? "l" : "ll", letter);
    if (letter == '[') {
        buffer_puts(conversion, accept(cursor, '^') ? "^" : "");
        do {
            if (!peek(cursor))
                machine_fail(machine, STOP_UNDEFINED, "a format has a set with no end");
            buffer_putc(conversion, (char)peek(cursor));
            cursor->at++;
        } while (!accept(cursor, ']'));
        buffer_putc(conversion, ']');
    }
    union {
        char text[SCANNED_TEXT_LIMIT + 1];
        double real;
        long long integer;
    } value = {.integer = (long long)scanner->consumed};
    int length = 0;
    int result = letter == 'n' ? 1 : scan_one(scanner, buffer_text(conversion), &value, &length);
    if (result != 1 || !assigns)
        return result;
    Cell place = next_pointer(cursor);
    TypeKind format = bits == 32 ? TYPE_FLOAT : TYPE_DOUBLE;
    if (is_text)
        libc_write(machine, &place, value.text,
                   letter == 'c' ? (size_t)length : strlen(value.text) + 1);
    else
        libc_store(machine, &place, bits / 8,
                   cell_defined(is_float ? float_from_double(format, value.real)
                                         : (uint64_t)value.integer));
    scanner->assigned += letter != 'n';
    return 1;
}

static int scan_literal(Scanner *scanner, uint8_t wanted) {
    int byte = getc(scanner->stream);
    for (; isspace(wanted) && isspace(byte); byte = getc(scanner->stream))
        scanner->consumed++;
    if (byte == wanted) {
        scanner->consumed++;
        return 1;
    }
    ungetc(byte, scanner->stream);
    return isspace(wanted) ? 1 : byte == EOF ? EOF : 0;
}

int libc_scan(Machine *machine, FILE *stream, const Cell *format, LibcArguments *arguments) {
    Scanner scanner = {{machine, format, 0, arguments}, stream, 0, 0};
    int result = 1;
    for (uint8_t byte; result == 1 && (byte = peek(&scanner.cursor));) {
        scanner.cursor.at++;
        result = byte != '%' || accept(&scanner.cursor, '%') ? scan_literal(&scanner, byte)
                                                             : scan_conversion(&scanner);
    }
    return result == EOF && scanner.assigned == 0 ? EOF : scanner.assigned;
}
