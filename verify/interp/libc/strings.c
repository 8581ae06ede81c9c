// <string.h> and <strings.h>.
#include "verify/interp/libc.h"
#include "verify/interp/step.h"

#include <ctype.h>

// Variants.
enum {
    BOUNDED = 1,
    RAW = 2,
    FOLDED = 4,
    GIVES_END = 8,
    BACKWARDS = 16,
    OVERLAPS = 32,
    EXCLUDES = 64,
    UNORDERED = 128
};

static const Cell null = {0};

static uint64_t bound(Machine *machine, const Call *call, uint32_t index) {
    return libc_variant(call) & BOUNDED ? step_number(machine, call, index) : UINT64_MAX;
}

static void run_memcpy(Machine *machine, const Call *call) {
    uint64_t size = step_number(machine, call, 2);
    access_copy(machine, call->arguments[0], call->arguments[1], size,
                libc_variant(call) & OVERLAPS);
    *call->result = libc_at(call->arguments[0], libc_variant(call) & GIVES_END ? size : 0);
}

static void run_memset(Machine *machine, const Call *call) {
    Cell byte = cell_defined(step_number(machine, call, 1) & 0xff);
    access_set(machine, call->arguments[0], &byte, step_number(machine, call, 2));
    *call->result = *call->arguments[0];
}

static void run_bzero(Machine *machine, const Call *call) {
    access_set(machine, call->arguments[0], &null, step_number(machine, call, 1));
}

static void run_strlen(Machine *machine, const Call *call) {
    libc_return(call, libc_length(machine, call->arguments[0], bound(machine, call, 1)));
}

// The standard fixes only the sign, so the source has any number of that sign.
static void give_order(Machine *machine, const Call *call, int difference) {
    libc_return(call, (uint64_t)difference);
    if (machine->side != SIDE_SOURCE || difference == 0)
        return;
    uint32_t bits = call->instr->value.type->bits;
    call->result->state = CELL_HIDDEN | CELL_NONZERO;
    call->result->loose = low_mask(libc_variant(call) & UNORDERED ? bits : bits - 1);
    machine->coarse = true;
}

static void run_strcmp(Machine *machine, const Call *call) {
    uint64_t limit = bound(machine, call, 2);
    int difference = 0;
    for (uint64_t i = 0; i < limit && difference == 0; i++) {
        int a = libc_byte(machine, call->arguments[0], i);
        int b = libc_byte(machine, call->arguments[1], i);
        difference = libc_variant(call) & FOLDED ? tolower(a) - tolower(b) : a - b;
        if (a == 0)
            break;
    }
    give_order(machine, call, difference);
}

// It may become wide loads, so in the source any byte that is not defined makes the result poison.
static void run_memcmp(Machine *machine, const Call *call) {
    uint64_t size = step_number(machine, call, 2);
    Object *objects[2] = {NULL, NULL};
    for (size_t i = 0; size && i < COUNT_OF(objects); i++)
        objects[i] = access_check(machine, call->arguments[i], size, 1, ACCESS_READ);
    bool source = machine->side == SIDE_SOURCE;
    uint32_t states = size && !(objects[0] && objects[1]) ? CELL_POISON : 0;
    int difference = 0;
    for (uint64_t at = 0; at < size && !states && (difference == 0 || source); at++) {
        Cell bytes[2];
        machine_charge(machine, machine->world ? 16 : 0);
        for (size_t i = 0; i < COUNT_OF(objects); i++) {
            bytes[i] =
                bytes_load_scalar(machine, objects[i], call->arguments[i]->bits + at, 1, false);
            states |= bytes[i].state & (machine->side == SIDE_TARGET ? CELL_POISON : UINT32_MAX);
        }
        difference = difference ? difference : (int)bytes[0].bits - (int)bytes[1].bits;
    }
    give_order(machine, call, difference);
    if (states)
        lane_fill(call->result, call->instr->value.type->bits,
                  machine->world || (states & CELL_POISON) ? CELL_POISON : CELL_UNDEF);
    machine->coarse |= (states & CELL_LOOSE) != 0;
}

// Gives the end of the copy, where it puts a zero.
static Cell copy_string(Machine *machine, Cell to, const Cell *from, uint64_t limit) {
    uint64_t length = libc_length(machine, from, limit);
    access_copy(machine, &to, from, length, false);
    to.bits += length;
    access_set(machine, &to, &null, 1);
    return to;
}

static void run_strcpy(Machine *machine, const Call *call) {
    Cell end = copy_string(machine, *call->arguments[0], call->arguments[1], UINT64_MAX);
    *call->result = libc_variant(call) & GIVES_END ? end : *call->arguments[0];
}

static void run_strncpy(Machine *machine, const Call *call) {
    uint64_t size = step_number(machine, call, 2);
    uint64_t length = libc_length(machine, call->arguments[1], size);
    Cell end = libc_at(call->arguments[0], length);
    access_copy(machine, call->arguments[0], call->arguments[1], length, false);
    access_set(machine, &end, &null, size - length);
    *call->result = *call->arguments[0];
}

static void run_strcat(Machine *machine, const Call *call) {
    const Cell *to = call->arguments[0];
    copy_string(machine, libc_at(to, libc_length(machine, to, UINT64_MAX)), call->arguments[1],
                bound(machine, call, 2));
    *call->result = *to;
}

// In the C locale it only copies.
static void run_strxfrm(Machine *machine, const Call *call) {
    uint64_t length = libc_length(machine, call->arguments[1], UINT64_MAX);
    if (length < step_number(machine, call, 2))
        copy_string(machine, *call->arguments[0], call->arguments[1], length);
    libc_return(call, length);
}

static void run_strdup(Machine *machine, const Call *call) {
    uint64_t length = libc_length(machine, call->arguments[0], bound(machine, call, 1));
    Cell copy = libc_allocate(machine, length + 1, 16, FILL_UNDEF);
    copy_string(machine, copy, call->arguments[0], length);
    *call->result = copy;
}

static void run_strchr(Machine *machine, const Call *call) {
    int variant = libc_variant(call);
    uint8_t wanted = (uint8_t)step_number(machine, call, 1);
    uint64_t limit = bound(machine, call, 2);
    Cell found = null;
    for (uint64_t i = 0; i < limit && (!found.bits || (variant & BACKWARDS)); i++) {
        uint8_t byte = libc_byte(machine, call->arguments[0], i);
        if (byte == wanted)
            found = libc_at(call->arguments[0], i);
        if (byte == 0 && !(variant & RAW))
            break;
    }
    *call->result = found;
}

static void run_strstr(Machine *machine, const Call *call) {
    Buffer *text = machine->host->text;
    const char *whole = libc_read_string(machine, call->arguments[0], UINT64_MAX, &text[0]);
    const char *found =
        strstr(whole, libc_read_string(machine, call->arguments[1], UINT64_MAX, &text[1]));
    *call->result = found ? libc_at(call->arguments[0], (uint64_t)(found - whole)) : null;
}

// The length of the beginning whose bytes are all in the set, or all outside it.
static uint64_t span(Machine *machine, const Cell *string, const Cell *set, bool excludes) {
    const char *members = libc_read_string(machine, set, UINT64_MAX, machine->host->text);
    uint64_t length = 0;
    for (uint8_t byte;
         (byte = libc_byte(machine, string, length)) && !strchr(members, byte) == excludes;)
        length++;
    return length;
}

static void run_strspn(Machine *machine, const Call *call) {
    libc_return(
        call, span(machine, call->arguments[0], call->arguments[1], libc_variant(call) & EXCLUDES));
}

static void run_strpbrk(Machine *machine, const Call *call) {
    Cell stop =
        libc_at(call->arguments[0], span(machine, call->arguments[0], call->arguments[1], true));
    *call->result = libc_byte(machine, &stop, 0) ? stop : null;
}

static void run_strtok(Machine *machine, const Call *call) {
    const Cell *kept = call->view->arguments.count == 3 ? call->arguments[2] : NULL;
    uint32_t size = libc_pointer_size(machine);
    Cell start = *call->arguments[0];
    if (libc_is_null(machine, &start))
        start = kept ? libc_load(machine, kept, size, true) : machine->host->token_rest;
    start.bits += span(machine, &start, call->arguments[1], false);
    Cell rest = libc_at(&start, span(machine, &start, call->arguments[1], true));
    *call->result = rest.bits == start.bits ? null : start;
    if (libc_byte(machine, &rest, 0)) {
        access_set(machine, &rest, &null, 1);
        rest.bits++;
    }
    if (kept)
        libc_store(machine, kept, size, rest);
    else
        machine->host->token_rest = rest;
}

static void run_strerror(Machine *machine, const Call *call) {
    const char *text = strerror((int)libc_signed(machine, call, 0));
    *call->result = libc_allocate(machine, strlen(text) + 1, 1, FILL_ZERO);
    libc_write(machine, call->result, text, strlen(text));
}

const LibcFunction libc_strings[] = {
    {"memcpy", "pppi", run_memcpy, LIBC_EXACT, 0},
    {"memmove", "pppi", run_memcpy, LIBC_EXACT, OVERLAPS},
    {"mempcpy", "pppi", run_memcpy, LIBC_EXACT, GIVES_END},
    {"memset", "ppii", run_memset, LIBC_EXACT, 0},
    {"bzero", "vpi", run_bzero, LIBC_EXACT, 0},
    {"strlen", "ip", run_strlen, LIBC_EXACT, 0},
    {"strnlen", "ipi", run_strlen, LIBC_EXACT, BOUNDED},
    {"memcmp", "ippi", run_memcmp, LIBC_EXACT, 0},
    {"bcmp", "ippi", run_memcmp, LIBC_EXACT, UNORDERED},
    {"strcmp", "ipp", run_strcmp, LIBC_EXACT, 0},
    {"strcoll", "ipp", run_strcmp, LIBC_HOSTED, 0},
    {"strxfrm", "ippi", run_strxfrm, LIBC_HOSTED, 0},
    {"strncmp", "ippi", run_strcmp, LIBC_EXACT, BOUNDED},
    {"strcasecmp", "ipp", run_strcmp, LIBC_ONE_WAY, FOLDED},
    {"strncasecmp", "ippi", run_strcmp, LIBC_ONE_WAY, BOUNDED | FOLDED},
    {"strcpy", "ppp", run_strcpy, LIBC_EXACT, 0},
    {"stpcpy", "ppp", run_strcpy, LIBC_EXACT, GIVES_END},
    {"strncpy", "pppi", run_strncpy, LIBC_EXACT, 0},
    {"strcat", "ppp", run_strcat, LIBC_EXACT, 0},
    {"strncat", "pppi", run_strcat, LIBC_EXACT, BOUNDED},
    {"strdup", "pp", run_strdup, LIBC_ONE_WAY, 0},
    {"strndup", "ppi", run_strdup, LIBC_ONE_WAY, BOUNDED},
    {"strchr", "ppi", run_strchr, LIBC_EXACT, 0},
    {"strrchr", "ppi", run_strchr, LIBC_EXACT, BACKWARDS},
    {"memchr", "ppii", run_strchr, LIBC_EXACT, BOUNDED | RAW},
    {"memrchr", "ppii", run_strchr, LIBC_ONE_WAY, BOUNDED | RAW | BACKWARDS},
    {"strstr", "ppp", run_strstr, LIBC_HOSTED, 0},
    {"strspn", "ipp", run_strspn, LIBC_HOSTED, 0},
    {"strcspn", "ipp", run_strspn, LIBC_HOSTED, EXCLUDES},
    {"strpbrk", "ppp", run_strpbrk, LIBC_HOSTED, 0},
    {"strtok", "ppp", run_strtok, LIBC_HOSTED, 0},
    {"strtok_r", "pppp", run_strtok, LIBC_HOSTED, 0},
    {"strerror", "pi", run_strerror, LIBC_HOSTED, 0},
    {0},
};
