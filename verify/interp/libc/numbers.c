// Conversions from text, <ctype.h>, and random numbers. The host's own functions do the work, on
// copies of the program's strings.
#include "verify/interp/libc.h"
#include "verify/interp/step.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>

enum { SIGNED, UNSIGNED, FLOATING };

// No number goes on past one of these, and the string may be far longer than its number.
static const char *read_number_text(Machine *machine, const Cell *string) {
    Buffer *text = machine->host->text;
    text->length = 0;
    bool begun = false;
    for (uint8_t byte; (byte = libc_byte(machine, string, text->length));) {
        if (isspace(byte) ? begun : !isalnum(byte) && !strchr("+-.()_", byte))
            break;
        begun |= !isspace(byte);
        buffer_putc(text, (char)byte);
    }
    return buffer_text(text);
}

static void run_convert(Machine *machine, const Call *call) {
    uint32_t count = call->view->arguments.count;
    const char *text = read_number_text(machine, call->arguments[0]);
    int base = count == 3 ? (int)libc_signed(machine, call, 2) : 10;
    TypeKind kind = call->instr->value.type->kind;
    char *end = (char *)text;
    errno = 0;
    libc_return(call, libc_variant(call) == SIGNED ? (uint64_t)strtoll(text, &end, base)
                      : libc_variant(call) == UNSIGNED
                          ? strtoull(text, &end, base)
                          : float_from_double(kind, kind == TYPE_FLOAT ? strtof(text, &end)
                                                                       : strtod(text, &end)));
    int error = errno;
    if (error) {
        Cell place = libc_errno(machine);
        libc_store(machine, &place, sizeof(int32_t), cell_defined((uint64_t)error));
    }
    if (count > 1 && !libc_is_null(machine, call->arguments[1]))
        libc_store(machine, call->arguments[1], libc_pointer_size(machine),
                   libc_at(call->arguments[0], (uint64_t)(end - text)));
}

static void run_abs(Machine *machine, const Call *call) {
    int64_t value = libc_signed(machine, call, 0);
    uint64_t magnitude = value < 0 ? 0 - (uint64_t)value : (uint64_t)value;
    if (magnitude >> (call->instr->value.type->bits - 1))
        machine_fail(machine, STOP_UNDEFINED, "abs of the least integer");
    libc_return(call, magnitude);
}

static void run_ffs(Machine *machine, const Call *call) {
    libc_return(call, (uint64_t)__builtin_ffsll((long long)step_number(machine, call, 0)));
}

// In the order of glibc's class bits; then the two that change case.
static int (*const character_functions[])(int) = {isupper, islower, isalpha, isdigit, isxdigit,
                                                  isspace, isprint, isgraph, isblank, iscntrl,
                                                  ispunct, isalnum, tolower, toupper};
enum { CLASS_COUNT = 12, TABLE_START = -128, TABLE_END = 256 };

static void run_character(Machine *machine, const Call *call) {
    int64_t character = libc_signed(machine, call, 0);
    if (character < TABLE_START || character >= TABLE_END)
        machine_fail(machine, STOP_UNDEFINED, "a character is out of range");
    int variant = libc_variant(call);
    libc_return(call, (uint64_t)(character >= 0 ? character_functions[variant]((int)character)
                                 : variant < CLASS_COUNT ? 0
                                                         : character));
}

// glibc's macros index these tables. The class bits are stored with their bytes in big-endian
// order.
static void run_character_table(Machine *machine, const Call *call) {
    int which = libc_variant(call);
    Cell *holder = &machine->host->ctype_tables[which];
    if (!holder->bits) {
        uint32_t size = which == 0 ? 2 : 4;
        Cell table = libc_allocate(machine, size * (TABLE_END - TABLE_START), size, FILL_ZERO);
        table.bits -= (uint64_t)TABLE_START * size;
        for (int c = TABLE_START; c < TABLE_END; c++) {
            uint64_t entry =
                which == 0
                    ? 0
                    : (uint64_t)(c < 0 ? c : character_functions[CLASS_COUNT + which - 1](c));
            for (int bit = 0; which == 0 && c >= 0 && bit < CLASS_COUNT; bit++)
                entry |= (uint64_t)(character_functions[bit](c) != 0)
                         << (machine->big_endian ? bit : bit ^ 8);
            Cell place = libc_at(&table, (uint64_t)c * size);
            libc_store(machine, &place, size, cell_defined(entry));
        }
        *holder = libc_allocate(machine, libc_pointer_size(machine), 8, FILL_ZERO);
        libc_store(machine, holder, libc_pointer_size(machine), table);
    }
    *call->result = *holder;
}

// The numbers of the host's rand, from a state of the program's own.
static void seed_random(Host *host, unsigned seed) {
    memset(&host->random, 0, sizeof(host->random));
    initstate_r(seed, (char *)host->random_state, sizeof(host->random_state), &host->random);
}

static void run_srand(Machine *machine, const Call *call) {
    seed_random(machine->host, (unsigned)step_number(machine, call, 0));
}

static void run_rand(Machine *machine, const Call *call) {
    if (!machine->host->random.state)
        seed_random(machine->host, 1);
    int32_t number = 0;
    random_r(&machine->host->random, &number);
    libc_return(call, (uint64_t)number);
}

#define CHARACTER(name, index) \
    { name, "ii", run_character, LIBC_HOSTED, index }

const LibcFunction libc_numbers[] = {
    {"atoi", "ip", run_convert, LIBC_HOSTED, SIGNED},
    {"atol", "ip", run_convert, LIBC_HOSTED, SIGNED},
    {"atoll", "ip", run_convert, LIBC_HOSTED, SIGNED},
    {"atof", "dp", run_convert, LIBC_HOSTED, FLOATING},
    {"strtol", "ippi", run_convert, LIBC_HOSTED, SIGNED},
    {"strtoll", "ippi", run_convert, LIBC_HOSTED, SIGNED},
    {"strtoul", "ippi", run_convert, LIBC_HOSTED, UNSIGNED},
    {"strtoull", "ippi", run_convert, LIBC_HOSTED, UNSIGNED},
    {"strtod", "dpp", run_convert, LIBC_HOSTED, FLOATING},
    {"strtof", "fpp", run_convert, LIBC_HOSTED, FLOATING},
    {"abs", "ii", run_abs, LIBC_EXACT, 0},
    {"labs", "ii", run_abs, LIBC_EXACT, 0},
    {"llabs", "ii", run_abs, LIBC_EXACT, 0},
    {"ffs", "ii", run_ffs, LIBC_EXACT, 0},
    {"ffsl", "ii", run_ffs, LIBC_EXACT, 0},
    {"ffsll", "ii", run_ffs, LIBC_EXACT, 0},
    CHARACTER("isupper", 0),
    CHARACTER("islower", 1),
    CHARACTER("isalpha", 2),
    CHARACTER("isdigit", 3),
    CHARACTER("isxdigit", 4),
    CHARACTER("isspace", 5),
    CHARACTER("isprint", 6),
    CHARACTER("isgraph", 7),
    CHARACTER("isblank", 8),
    CHARACTER("iscntrl", 9),
    CHARACTER("ispunct", 10),
    CHARACTER("isalnum", 11),
    CHARACTER("tolower", 12),
    CHARACTER("toupper", 13),
    {"__ctype_b_loc", "p", run_character_table, LIBC_HOSTED, 0},
    {"__ctype_tolower_loc", "p", run_character_table, LIBC_HOSTED, 1},
    {"__ctype_toupper_loc", "p", run_character_table, LIBC_HOSTED, 2},
    {"srand", "vi", run_srand, LIBC_HOSTED, 0},
    {"srandom", "vi", run_srand, LIBC_HOSTED, 0},
    {"rand", "i", run_rand, LIBC_HOSTED, 0},
    {"random", "i", run_rand, LIBC_HOSTED, 0},
    {0},
};
