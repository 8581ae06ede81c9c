// <stdio.h>, read and write, on the three standard streams. Opening anything else fails.
#include "verify/interp/libc.h"
#include "verify/interp/step.h"

#include <errno.h>

// Variants: where the text goes or comes from, and whether the arguments are in a va_list.
enum { STANDARD, STREAM, STRING, BOUNDED_STRING, PLACE_MASK = 3, LISTED = 4 };

Cell libc_stream(Machine *machine, uint32_t descriptor) {
    Cell *stream = &machine->host->streams[descriptor];
    if (!stream->bits)
        *stream = libc_allocate(machine, 1, 8, FILL_UNDEF);
    return *stream;
}

// NULL for any other descriptor.
static FILE *host_stream(const Machine *machine, uint64_t descriptor) {
    const Launch *launch = machine->host->launch;
    return descriptor == 0   ? launch->input
           : descriptor == 1 ? launch->output
           : descriptor == 2 ? launch->errors
                             : NULL;
}

static uint32_t descriptor_of(Machine *machine, const Cell *stream) {
    for (uint32_t i = 0; !libc_is_null(machine, stream) && i < STREAM_COUNT; i++)
        if (machine->host->streams[i].bits == stream->bits)
            return i;
    machine_fail(machine, STOP_UNDEFINED,
                 "a library function is passed something that is no stream");
}

// The stream in that argument, or the standard one where the call has no such argument.
static FILE *stream_at(Machine *machine, const Call *call, uint32_t index, uint32_t standard) {
    return host_stream(machine, index < call->view->arguments.count
                                    ? descriptor_of(machine, call->arguments[index])
                                    : standard);
}

static Buffer *fresh_text(Machine *machine) {
    machine->host->text[0].length = 0;
    return &machine->host->text[0];
}

static LibcArguments arguments_after(const Call *call, uint32_t format) {
    return (LibcArguments){call, format + 1,
                           libc_variant(call) & LISTED ? call->arguments[format + 1] : NULL};
}

static void run_printf(Machine *machine, const Call *call) {
    int place = libc_variant(call) & PLACE_MASK;
    uint32_t format = place == STANDARD ? 0 : place == BOUNDED_STRING ? 2 : 1;
    LibcArguments arguments = arguments_after(call, format);
    Buffer *text = fresh_text(machine);
    libc_format(machine, text, call->arguments[format], &arguments);
    uint64_t room = place == BOUNDED_STRING ? step_number(machine, call, 1) : UINT64_MAX;
    buffer_text(text);
    if (place <= STREAM) {
        fwrite(text->data, 1, text->length,
               stream_at(machine, call, place == STREAM ? 0 : UINT32_MAX, 1));
    } else if (room > 0) {
        uint64_t length = MIN(text->length, room - 1);
        text->data[length] = 0;
        libc_write(machine, call->arguments[0], text->data, length + 1);
    }
    libc_return(call, text->length);
}

static void run_scanf(Machine *machine, const Call *call) {
    Host *host = machine->host;
    int place = libc_variant(call) & PLACE_MASK;
    uint32_t format = place != STANDARD;
    LibcArguments arguments = arguments_after(call, format);
    if (place == STRING) {
        libc_read_string(machine, call->arguments[0], UINT64_MAX, &host->scanned_text);
        host->scanned = fmemopen(host->scanned_text.data, host->scanned_text.length, "r");
    }
    FILE *stream = place == STRING ? host->scanned
                                   : stream_at(machine, call, place == STREAM ? 0 : UINT32_MAX, 0);
    libc_return(
        call,
        (uint64_t)(stream ? libc_scan(machine, stream, call->arguments[format], &arguments) : EOF));
    if (host->scanned)
        fclose(host->scanned);
    host->scanned = NULL;
}

static void run_puts(Machine *machine, const Call *call) {
    Buffer *text = fresh_text(machine);
    libc_read_string(machine, call->arguments[0], UINT64_MAX, text);
    buffer_puts(text, call->view->arguments.count == 1 ? "\n" : "");
    libc_return(call, fwrite(buffer_text(text), 1, text->length, stream_at(machine, call, 1, 1)));
}

static void run_putc(Machine *machine, const Call *call) {
    libc_return(call,
                (uint64_t)putc((int)libc_signed(machine, call, 0), stream_at(machine, call, 1, 1)));
}

static void run_getc(Machine *machine, const Call *call) {
    libc_return(call, (uint64_t)getc(stream_at(machine, call, 0, 0)));
}

static void run_ungetc(Machine *machine, const Call *call) {
    libc_return(
        call, (uint64_t)ungetc((int)libc_signed(machine, call, 0), stream_at(machine, call, 1, 0)));
}

static void run_fgets(Machine *machine, const Call *call) {
    FILE *stream = stream_at(machine, call, 2, 0);
    int64_t room = libc_signed(machine, call, 1);
    Buffer *text = fresh_text(machine);
    for (int byte = 0;
         byte != '\n' && (int64_t)text->length + 1 < room && (byte = getc(stream)) != EOF;)
        buffer_putc(text, (char)byte);
    if (text->length)
        libc_write(machine, call->arguments[0], buffer_text(text), text->length + 1);
    *call->result = text->length ? *call->arguments[0] : cell_defined(0);
}

// Gives the bytes that were moved. Padding and other undef bytes are written as what they hold.
static uint64_t transfer(Machine *machine, FILE *stream, const Cell *data, uint64_t size,
                         bool writes) {
    if (size == 0)
        return 0;
    Object *object = access_check(machine, data, size, 1, writes ? ACCESS_READ : ACCESS_WRITE);
    for (uint64_t done = 0; done < size; done++) {
        int byte =
            writes ? putc(object ? bytes_get(machine, object, data->bits + done).bits : 0, stream)
                   : getc(stream);
        if (byte == EOF)
            return done;
        if (!writes)
            memory_put(machine, object, data->bits + done,
                       (Byte){.bits = (uint8_t)byte, .state = BYTE_SET});
    }
    return size;
}

// In these two the variant says whether it writes.
static void run_fwrite(Machine *machine, const Call *call) {
    uint64_t item = step_number(machine, call, 1);
    uint64_t size = 0;
    if (__builtin_mul_overflow(item, step_number(machine, call, 2), &size))
        size = UINT64_MAX;
    uint64_t done = transfer(machine, stream_at(machine, call, 3, 0), call->arguments[0], size,
                             libc_variant(call));
    libc_return(call, item ? done / item : 0);
}

static void run_write(Machine *machine, const Call *call) {
    FILE *stream = host_stream(machine, step_number(machine, call, 0));
    libc_return(call, stream ? transfer(machine, stream, call->arguments[1],
                                        step_number(machine, call, 2), libc_variant(call))
                             : UINT64_MAX);
}

static void run_fflush(Machine *machine, const Call *call) {
    bool all = libc_is_null(machine, call->arguments[0]);
    libc_return(call, (uint64_t)fflush(stream_at(machine, call, all ? UINT32_MAX : 0, 1)));
}

enum { ASKS_END, ASKS_ERROR, ASKS_DESCRIPTOR, ASKS_NOTHING };

static void run_query(Machine *machine, const Call *call) {
    uint32_t descriptor = descriptor_of(machine, call->arguments[0]);
    FILE *stream = host_stream(machine, descriptor);
    int question = libc_variant(call);
    libc_return(call, question == ASKS_END          ? feof(stream) != 0
                      : question == ASKS_ERROR      ? ferror(stream) != 0
                      : question == ASKS_DESCRIPTOR ? descriptor
                                                    : 0);
}

static void run_perror(Machine *machine, const Call *call) {
    Cell place = libc_errno(machine);
    const char *prefix =
        libc_is_null(machine, call->arguments[0])
            ? ""
            : libc_read_string(machine, call->arguments[0], UINT64_MAX, fresh_text(machine));
    fprintf(host_stream(machine, 2), "%s%s%s\n", prefix, *prefix ? ": " : "",
            strerror((int)libc_load(machine, &place, sizeof(int32_t), false).bits));
}

static void run_denied(Machine *machine, const Call *call) {
    Cell place = libc_errno(machine);
    libc_store(machine, &place, sizeof(int32_t), cell_defined(EACCES));
    libc_return(call, type_is_ptr(call->instr->value.type) ? 0 : UINT64_MAX);
}

const LibcFunction libc_streams[] = {
    HOSTED("printf", "ip.", run_printf, STANDARD),
    HOSTED("fprintf", "ipp.", run_printf, STREAM),
    HOSTED("sprintf", "ipp.", run_printf, STRING),
    HOSTED("snprintf", "ipip.", run_printf, BOUNDED_STRING),
    HOSTED("vprintf", "ipp", run_printf, STANDARD | LISTED),
    HOSTED("vfprintf", "ippp", run_printf, STREAM | LISTED),
    HOSTED("vsprintf", "ippp", run_printf, STRING | LISTED),
    HOSTED("vsnprintf", "ipipp", run_printf, BOUNDED_STRING | LISTED),
    HOSTED("scanf", "ip.", run_scanf, STANDARD),
    HOSTED("fscanf", "ipp.", run_scanf, STREAM),
    HOSTED("sscanf", "ipp.", run_scanf, STRING),
    HOSTED("vscanf", "ipp", run_scanf, STANDARD | LISTED),
    HOSTED("vfscanf", "ippp", run_scanf, STREAM | LISTED),
    HOSTED("vsscanf", "ippp", run_scanf, STRING | LISTED),
    HOSTED("puts", "ip", run_puts, 0),
    HOSTED("fputs", "ipp", run_puts, 0),
    HOSTED("putchar", "ii", run_putc, 0),
    HOSTED("putc", "iip", run_putc, 0),
    HOSTED("fputc", "iip", run_putc, 0),
    HOSTED("getchar", "i", run_getc, 0),
    HOSTED("getc", "ip", run_getc, 0),
    HOSTED("fgetc", "ip", run_getc, 0),
    HOSTED("ungetc", "iip", run_ungetc, 0),
    HOSTED("fgets", "ppip", run_fgets, 0),
    HOSTED("fwrite", "ipiip", run_fwrite, true),
    HOSTED("fread", "ipiip", run_fwrite, false),
    HOSTED("write", "iipi", run_write, true),
    HOSTED("read", "iipi", run_write, false),
    HOSTED("fflush", "ip", run_fflush, 0),
    HOSTED("fclose", "ip", run_fflush, 0),
    HOSTED("feof", "ip", run_query, ASKS_END),
    HOSTED("ferror", "ip", run_query, ASKS_ERROR),
    HOSTED("fileno", "ip", run_query, ASKS_DESCRIPTOR),
    HOSTED("setvbuf", "ippii", run_query, ASKS_NOTHING),
    HOSTED("setbuf", "vpp", run_query, ASKS_NOTHING),
    HOSTED("perror", "vp", run_perror, 0),
    HOSTED("fopen", "ppp", run_denied, 0),
    HOSTED("fopen64", "ppp", run_denied, 0),
    HOSTED("freopen", "pppp", run_denied, 0),
    HOSTED("popen", "ppp", run_denied, 0),
    HOSTED("tmpfile", "p", run_denied, 0),
    HOSTED("open", "ipi.", run_denied, 0),
    HOSTED("remove", "ip", run_denied, 0),
    HOSTED("unlink", "ip", run_denied, 0),
    HOSTED("rename", "ipp", run_denied, 0),
    HOSTED("system", "ip", run_denied, 0),
    HOSTED("fork", "i", run_denied, 0),
    {0},
};
