// The C library, run on the interpreter's memory with all its checks. Its functions are in libc/.
// No file but the standard streams can be opened, and no process started.
#pragma once

#include "verify/interp/access.h"
#include "verify/interp/host.h"

#include <stdlib.h>

typedef enum {
    LIBC_HOSTED,  // only for a whole program
    LIBC_EXACT,   // a comparison may rely on it
    LIBC_ONE_WAY, // it does one of the things that the standard allows, so no run of it refutes
} LibcKind;

typedef struct LibcFunction {
    const char *name;
    // The result, then the parameters: v void, i an integer, p a pointer, f float, d double. A
    // final `.` stands for any more.
    const char *signature;
    void (*run)(Machine *machine, const Call *call);
    LibcKind kind;
    int variant; // tells apart the functions that share a `run`
} LibcFunction;

// NULL where there is none of that name and type.
const LibcFunction *libc_find(const Function *callee, const Type *type);
// False where `function` is NULL or must not stand in for this call.
bool libc_run(Machine *machine, const Call *call, const LibcFunction *function);

// ---- For the files in libc/

#define HOSTED(name, signature, run, variant) \
    { name, signature, run, LIBC_HOSTED, variant }

// Each ends with an entry that has no name.
extern const LibcFunction libc_heap[], libc_strings[], libc_numbers[], libc_streams[], libc_math[],
    libc_control[], libc_exceptions[];

typedef struct {
    Cell function;
    Cell argument;
} ExitHandler;

typedef struct {
    Frame *frame;
    const Op *op;
    const Object *mark; // a slot of no size, which dies with the frame
    uint64_t address;   // of the mark, as its Object may be used again
    uint32_t suspensions;
} JumpPoint;

// The frame and the call from which a library function called the program back.
typedef struct {
    Frame *frame;
    const Op *op;
} Suspension;

enum { STREAM_COUNT = 3, CTYPE_TABLES = 3 };

struct Host {
    const Launch *launch;
    Map globals; // by id
    Cell streams[STREAM_COUNT];
    Cell error_number;
    Cell ctype_tables[CTYPE_TABLES];
    Cell token_rest; // of strtok
    struct random_data random;
    int32_t random_state[32];
    VEC(ExitHandler) exit_handlers;
    VEC(JumpPoint) jump_points;
    const Op *jump; // the setjmp that a longjmp returns from
    VEC(Suspension) suspensions;
    VEC(Cell) caught; // the exceptions whose handlers are running
    Buffer text[2];   // scratch space
    Buffer scanned_text;
    FILE *scanned; // the string that sscanf is reading
    int write_error;
    int status;
};

static inline int libc_variant(const Call *call) {
    return call->op->detail->libc->variant;
}
static inline Cell libc_at(const Cell *pointer, uint64_t offset) {
    Cell moved = *pointer;
    moved.bits += offset;
    return moved;
}
// A defined argument, with its sign extended.
int64_t libc_signed(Machine *machine, const Call *call, uint32_t index);
bool libc_is_null(Machine *machine, const Cell *pointer);
// Truncates to the result's type; does nothing for void.
void libc_return(const Call *call, uint64_t number);

// A byte that must be defined.
uint8_t libc_byte(Machine *machine, const Cell *pointer, uint64_t index);
// The bytes before the first zero, but at most `limit`.
uint64_t libc_length(Machine *machine, const Cell *string, uint64_t limit);
// Replaces the contents of `out`.
const char *libc_read_string(Machine *machine, const Cell *string, uint64_t limit, Buffer *out);
void libc_write(Machine *machine, const Cell *to, const void *bytes, uint64_t size);
Cell libc_load(Machine *machine, const Cell *from, uint32_t size, bool is_pointer);
void libc_store(Machine *machine, const Cell *to, uint32_t size, Cell value);
uint32_t libc_pointer_size(const Machine *machine);
// Null where a program asks for too much.
Cell libc_allocate(Machine *machine, uint64_t size, uint64_t align, Fill fill);
void libc_free(Machine *machine, const Cell *pointer);
Cell libc_errno(Machine *machine);
// The pointer that stdin, stdout or stderr holds, by descriptor.
Cell libc_stream(Machine *machine, uint32_t descriptor);
// Runs the exit handlers and stops the machine.
_Noreturn void libc_exit(Machine *machine, int status);

// The further arguments of printf or scanf: those of the call, or of a va_list.
typedef struct {
    const Call *call;
    uint32_t next;
    const Cell *list;
} LibcArguments;
Cell libc_next_argument(Machine *machine, LibcArguments *arguments, Type *type);
// Appends what printf would print (libc/format.c).
void libc_format(Machine *machine, Buffer *out, const Cell *format, LibcArguments *arguments);
// scanf on a host stream. Gives its result.
int libc_scan(Machine *machine, FILE *stream, const Cell *format, LibcArguments *arguments);
