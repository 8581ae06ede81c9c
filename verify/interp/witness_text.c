// A witness as one word, which needs no quotes in a shell. After the version come records, with
// `/` between them and `,` between their fields. Numbers are decimal, addresses hexadecimal.
//
//   a,DATUM...                                   the arguments
//   o,NAME,ADDRESS,SIZE,SPACE,READ_ONLY,PATCH... an object; NAME is a global's, or empty
//   c,OUTCOME,FREES,(DATUM|PATCH)...             an observable call
//   f,NAME,OUTCOME[:EPOCH],ARGUMENTS,(DATUM|PATCH)...  a row of a callee: arguments, then result
//   x,INSTR,OPERAND,LANE,EXECUTION,DATUM         a choice
//   s,SEED
//
//   DATUM  iBITS:VALUE[@OBJECT], iBITS:poison, or iBITS:undef[:KNOWN:VALUE]
//   PATCH  ARGUMENT.BASE.OFFSET.SIZE=DATUM
//   NAME   has %XX for each byte that is no letter, digit, `_` or `.`; an unnamed global is +INDEX
#include "verify/interp/witness.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

static const char version[] = "w1";

enum { WIDEST_DATUM = 1 << 23 };

static void print_datum(Buffer *out, const Datum *datum) {
    buffer_printf(out, "i%u:", MAX(datum->bits.bits, 1));
    if (datum->state != DATUM_DEFINED)
        buffer_puts(out, datum->state == DATUM_POISON ? "poison" : "undef");
    if (datum->state == DATUM_POISON || (datum->state == DATUM_UNDEF && !datum->known))
        return;
    if (datum->state == DATUM_UNDEF)
        buffer_printf(out, ":%" PRIu64 ":", datum->known);
    if (datum->object)
        buffer_printf(out, "0x%" PRIx64 "@%u", wide_low(datum->bits), datum->object);
    else if (datum->bits.bits)
        wide_print(out, datum->bits, datum->bits.bits > 1);
    else
        buffer_putc(out, '0');
}

static void print_data(Buffer *out, const DatumList *data) {
    for (uint32_t i = 0; i < data->count; i++) {
        buffer_putc(out, ',');
        print_datum(out, &data->items[i]);
    }
}

static void print_patches(Buffer *out, const PatchList *patches) {
    for (uint32_t i = 0; i < patches->count; i++) {
        const Patch *patch = &patches->items[i];
        buffer_printf(out, ",%u.%u.%" PRId64 ".%u=", patch->argument, patch->base, patch->offset,
                      patch->size);
        print_datum(out, &patch->datum);
    }
}

// The unnamed global with that index, or with NULL for `wanted`, the index of `global`.
static const Global *find_unnamed(const Module *module, const Global *global, uint64_t *index) {
    uint64_t count = 0;
    for (uint32_t i = 0; i < module->globals.count + module->functions.count; i++) {
        const Global *each = module_listed(module, i);
        if (each == global || (!global && !each->value.name && count == *index)) {
            *index = count;
            return each;
        }
        count += !each->value.name;
    }
    return NULL;
}

static void print_name(Buffer *out, const Global *global) {
    uint64_t index = UINT32_MAX;
    if (global && !global->value.name) {
        find_unnamed(global->module, global, &index);
        buffer_printf(out, "+%" PRIu64, index);
    }
    for (const char *c = global ? global->value.name : NULL; c && *c; c++)
        buffer_printf(out, isalnum((unsigned char)*c) || *c == '_' || *c == '.' ? "%c" : "%%%02X",
                      (unsigned char)*c);
}

void witness_print(Buffer *out, const Witness *witness) {
    buffer_puts(out, version);
    buffer_puts(out, witness->arguments.count ? "/a" : "");
    print_data(out, &witness->arguments);
    for (uint32_t i = 0; i < witness->objects.count; i++) {
        const WitnessObject *object = &witness->objects.items[i];
        buffer_puts(out, "/o,");
        print_name(out, object->global);
        buffer_printf(out, ",0x%" PRIx64 ",%" PRIu64 ",%u,%d", object->address, object->size,
                      object->address_space, object->read_only);
        print_patches(out, &object->contents);
    }
    for (uint32_t i = 0; i < witness->calls.count; i++) {
        const WitnessCall *call = &witness->calls.items[i];
        buffer_printf(out, "/c,%d,%u", call->outcome, call->frees);
        print_data(out, &call->result);
        print_patches(out, &call->writes);
    }
    for (uint32_t i = 0; i < witness->answers.count; i++) {
        const WitnessAnswer *row = &witness->answers.items[i];
        buffer_puts(out, "/f,");
        print_name(out, row->callee ? &row->callee->global : NULL);
        buffer_printf(out, row->epoch ? ",%d:%u" : ",%d", row->outcome, row->epoch);
        buffer_printf(out, ",%u", row->arguments.count);
        print_data(out, &row->arguments);
        print_data(out, &row->result);
        print_patches(out, &row->reads);
    }
    for (uint32_t i = 0; i < witness->choices.count; i++) {
        const WitnessChoice *choice = &witness->choices.items[i];
        buffer_printf(out, "/x,%u,%u,%u,%u,", choice->instr, choice->operand, choice->lane,
                      choice->execution);
        print_datum(out, &(Datum){.bits = choice->bits});
    }
    if (witness->choice_seed)
        buffer_printf(out, "/s,%" PRIu64, witness->choice_seed);
}

// After a failure `at` stays where it was, and all that is read is zero.
typedef struct {
    Arena *arena;
    const Module *module;
    const char *at;
    bool failed;
} Reader;

static bool accept(Reader *reader, const char *text) {
    size_t length = strlen(text);
    if (reader->failed || strncmp(reader->at, text, length) != 0)
        return false;
    reader->at += length;
    return true;
}

static void expect(Reader *reader, const char *text) {
    reader->failed = !accept(reader, text);
}

static Wide read_wide(Reader *reader, uint32_t bits) {
    int base = accept(reader, "0x") ? 16 : 10;
    size_t sign = *reader->at == '-';
    size_t digits = strspn(reader->at + sign, base == 16 ? "0123456789abcdefABCDEF" : "0123456789");
    reader->failed |= digits == 0;
    if (reader->failed)
        return (Wide){.bits = 1};
    reader->at += sign + digits;
    return wide_parse(reader->arena, bits, reader->at - sign - digits, sign + digits, base);
}

static uint64_t read_number(Reader *reader, const char *before, uint64_t most) {
    expect(reader, before);
    uint64_t number = wide_low(read_wide(reader, 64));
    reader->failed |= number > most;
    return reader->failed ? 0 : number;
}

static Datum read_datum(Reader *reader) {
    uint64_t width = read_number(reader, "i", WIDEST_DATUM);
    uint32_t bits = (uint32_t)MAX(width, 1);
    Datum datum = {.bits = wide_from_u64(reader->arena, bits, 0)};
    expect(reader, ":");
    datum.state = accept(reader, "poison")  ? DATUM_POISON
                  : accept(reader, "undef") ? DATUM_UNDEF
                                            : DATUM_DEFINED;
    if (datum.state == DATUM_UNDEF && *reader->at == ':') {
        datum.known = read_number(reader, ":", UINT64_MAX);
        expect(reader, ":");
    } else if (datum.state != DATUM_DEFINED) {
        return datum;
    }
    datum.bits = read_wide(reader, bits);
    if (*reader->at == '@')
        datum.object = (ObjectName)read_number(reader, "@", UINT32_MAX);
    return datum;
}

// Either list may be NULL, where the record has none.
static void read_items(Reader *reader, DatumList *data, PatchList *patches) {
    while (accept(reader, ",")) {
        if (data && (*reader->at == 'i' || !patches)) {
            VEC_PUSH(reader->arena, data, read_datum(reader));
            continue;
        }
        Patch patch = {.argument = (uint32_t)read_number(reader, "", UINT32_MAX)};
        patch.base = (ObjectName)read_number(reader, ".", UINT32_MAX);
        patch.offset = (int64_t)read_number(reader, ".", UINT64_MAX);
        patch.size = (uint32_t)read_number(reader, ".", 8);
        expect(reader, "=");
        patch.datum = read_datum(reader);
        VEC_PUSH(reader->arena, patches, patch);
    }
}

// False for a name that the module lacks.
static bool read_name(Reader *reader, const Global **global) {
    expect(reader, ",");
    if (*reader->at == '+') {
        uint64_t index = read_number(reader, "+", UINT64_MAX);
        return (*global = find_unnamed(reader->module, NULL, &index)) != NULL;
    }
    size_t length = strcspn(reader->at, ",/");
    char *name = arena_alloc(reader->arena, length + 1);
    for (size_t i = 0, kept = 0; i < length; i++) {
        const char *c = reader->at + i;
        bool escaped = *c == '%' && isxdigit((unsigned char)c[1]) && isxdigit((unsigned char)c[2]);
        name[kept++] = escaped ? (char)strtol((char[]){c[1], c[2], 0}, NULL, 16) : *c;
        i += escaped ? 2 : 0;
    }
    reader->at += reader->failed ? 0 : length;
    *global = length ? module_find(reader->module, name) : NULL;
    return *global || length == 0;
}

static void read_object(Reader *reader, Witness *witness) {
    WitnessObject object = {0};
    read_name(reader, &object.global); // one that is gone stays as plain memory, to keep the names
    object.address = read_number(reader, ",", UINT64_MAX);
    object.size = read_number(reader, ",", UINT64_MAX);
    object.address_space = (uint32_t)read_number(reader, ",", (1 << 24) - 1);
    object.read_only = read_number(reader, ",", 1);
    read_items(reader, NULL, &object.contents);
    VEC_PUSH(reader->arena, &witness->objects, object);
}

static void read_answer(Reader *reader, Witness *witness) {
    const Global *global = NULL;
    bool known = read_name(reader, &global);
    WitnessAnswer row = {.callee = global ? value_as_function(&global->value) : NULL};
    row.outcome = (CallOutcome)read_number(reader, ",", CALL_UNDEFINED);
    if (*reader->at == ':')
        row.epoch = (uint32_t)read_number(reader, ":", UINT32_MAX);
    for (uint64_t count = read_number(reader, ",", UINT32_MAX); count > 0 && !reader->failed;
         count--) {
        expect(reader, ",");
        VEC_PUSH(reader->arena, &row.arguments, read_datum(reader));
    }
    read_items(reader, &row.result, &row.reads);
    if (known && (row.callee || !global))
        VEC_PUSH(reader->arena, &witness->answers, row);
}

static void read_record(Reader *reader, Witness *witness) {
    if (accept(reader, "/a")) {
        read_items(reader, &witness->arguments, NULL);
    } else if (accept(reader, "/o")) {
        read_object(reader, witness);
    } else if (accept(reader, "/c")) {
        WitnessCall call = {.outcome = (CallOutcome)read_number(reader, ",", CALL_NEVER_RETURNS)};
        call.frees = (uint32_t)read_number(reader, ",", UINT32_MAX);
        read_items(reader, &call.result, &call.writes);
        VEC_PUSH(reader->arena, &witness->calls, call);
    } else if (accept(reader, "/f")) {
        read_answer(reader, witness);
    } else if (accept(reader, "/x")) {
        WitnessChoice choice = {0};
        uint32_t *fields[] = {&choice.instr, &choice.operand, &choice.lane, &choice.execution};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            *fields[i] = (uint32_t)read_number(reader, ",", UINT32_MAX);
        expect(reader, ",");
        choice.bits = read_datum(reader).bits;
        VEC_PUSH(reader->arena, &witness->choices, choice);
    } else {
        witness->choice_seed = read_number(reader, "/s,", UINT64_MAX);
    }
}

Witness *witness_parse(Arena *arena, const Module *module, const char *text, Buffer *error) {
    Reader reader = {arena, module, text, false};
    if (!accept(&reader, version) || isdigit((unsigned char)*reader.at)) {
        buffer_printf(error, "not a witness of format %s", version);
        return NULL;
    }
    Witness *witness = ARENA_NEW(arena, Witness);
    while (*reader.at && !reader.failed)
        read_record(&reader, witness);
    if (!reader.failed)
        return witness;
    buffer_printf(error, "the witness is malformed at character %zu",
                  (size_t)(reader.at - text) + 1);
    return NULL;
}
