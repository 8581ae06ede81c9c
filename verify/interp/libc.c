#include "verify/interp/libc.h"

#include "verify/interp/step.h"

#include <errno.h>

static bool fits_letter(char letter, const Type *type) {
    switch (letter) {
    case 'i':
        return type_is_int(type) && type->bits <= 64;
    case 'p':
        return type_is_ptr(type);
    default:
        return type->kind == (letter == 'v' ? TYPE_VOID : letter == 'f' ? TYPE_FLOAT : TYPE_DOUBLE);
    }
}

static bool fits(const char *signature, const Type *type) {
    size_t count = strcspn(signature, ".") - 1;
    if (type->count < count || !fits_letter(signature[0], type->element))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!fits_letter(signature[i + 1], type->members[i]))
            return false;
    return type->count == count || signature[count + 1] == '.';
}

const LibcFunction *libc_find(const Function *callee, const Type *type) {
    const LibcFunction *const tables[] = {libc_heap, libc_strings, libc_numbers,   libc_streams,
                                          libc_math, libc_control, libc_exceptions};
    const char *name = function_name(callee);
    char plain[32];
    // llvm.sin.f32 is sinf, and glibc's headers rename some functions.
    if (callee->intrinsic) {
        name = callee->global.value.name + strlen("llvm.");
        snprintf(plain, sizeof(plain), "%.*s%s", (int)strcspn(name, "."), name,
                 type->element->kind == TYPE_FLOAT ? "f" : "");
        name = plain;
    } else if (strncmp(name, "__isoc99_", 9) == 0 || strncmp(name, "__isoc23_", 9) == 0) {
        name += 9;
    }
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        for (const LibcFunction *entry = tables[i]; entry->name; entry++)
            if ((!callee->intrinsic || tables[i] == libc_math) && entry->name[0] == name[0] &&
                strcmp(entry->name, name) == 0 && fits(entry->signature, type))
                return entry;
    return NULL;
}

bool libc_run(Machine *machine, const Call *call, const LibcFunction *function) {
    if (!function || call->view->is_statepoint)
        return false;
    if (machine->world) {
        bool built_in = call->op->detail->known_to_llvm && !call->callee->first &&

                        function_type(call->callee) == call->view->type;
        if (function->kind == LIBC_HOSTED || !built_in)
            return false;
        if (function->kind == LIBC_ONE_WAY)
            machine->unmodelled = "the meaning of a library function is not modelled in full";
    }
    step_note_tail(machine, call);
    // A callback makes other calls meanwhile.
    Call own = *call;
    function->run(machine, &own);
    // No SIGPIPE would end a program that prints for ever.
    if (machine->host && ferror_unlocked(machine->host->launch->output)) {
        machine->host->write_error = errno;
        machine_fail(machine, STOP_UNSUPPORTED, "the output cannot be written");
    }
    return true;
}

int64_t libc_signed(Machine *machine, const Call *call, uint32_t index) {
    return sign_extend(step_number(machine, call, index),
                       call_argument(call->instr, index)->type->bits);
}

bool libc_is_null(Machine *machine, const Cell *pointer) {
    access_require_defined(machine, pointer, "a library function is passed");
    return pointer->bits == 0;
}

void libc_return(const Call *call, uint64_t number) {
    const Type *type = call->instr->value.type;
    if (type->kind != TYPE_VOID)
        *call->result = cell_defined(type->bits ? number & low_mask(type->bits) : number);
}

Cell libc_load(Machine *machine, const Cell *from, uint32_t size, bool is_pointer) {
    Object *object = access_check(machine, from, size, 1, ACCESS_READ);
    Cell cell = object ? bytes_load_scalar(machine, object, from->bits, size, is_pointer)
                       : (Cell){.state = CELL_POISON};
    access_require_defined(machine, &cell, "a library function reads");
    return cell;
}

void libc_store(Machine *machine, const Cell *to, uint32_t size, Cell value) {
    value.bits &= low_mask(8 * size);
    bytes_store_scalar(machine, access_check(machine, to, size, 1, ACCESS_WRITE), to->bits, size,
                       &value, false);
}

uint8_t libc_byte(Machine *machine, const Cell *pointer, uint64_t index) {
    const Object *object = machine_object(machine, pointer->object);
    uint64_t at = pointer->bits + index - object->window;
    if (!pointer->state && at < object->readable && object->state[at] == BYTE_SET)
        return object->bits[at];
    Cell moved = libc_at(pointer, index);
    machine_charge(machine, machine->world ? 16 : 0);
    return (uint8_t)libc_load(machine, &moved, 1, false).bits;
}

uint64_t libc_length(Machine *machine, const Cell *string, uint64_t limit) {
    uint64_t length = 0;
    while (length < limit && libc_byte(machine, string, length))
        length++;
    return length;
}

const char *libc_read_string(Machine *machine, const Cell *string, uint64_t limit, Buffer *out) {
    out->length = 0;
    for (uint8_t byte; out->length < limit && (byte = libc_byte(machine, string, out->length));)
        buffer_putc(out, (char)byte);
    return buffer_text(out);
}

void libc_write(Machine *machine, const Cell *to, const void *bytes, uint64_t size) {
    Object *object = size ? access_check(machine, to, size, 1, ACCESS_WRITE) : NULL;
    for (uint64_t i = 0; i < size; i++)
        memory_put(machine, object, to->bits + i,
                   (Byte){.bits = ((const uint8_t *)bytes)[i], .state = BYTE_SET});
}

uint32_t libc_pointer_size(const Machine *machine) {
    return (uint32_t)type_store_size(type_ptr(machine->module, 0));
}

Cell libc_errno(Machine *machine) {
    Host *host = machine->host;
    if (!host->error_number.bits)
        host->error_number = libc_allocate(machine, sizeof(int32_t), 4, FILL_ZERO);
    return host->error_number;
}

Cell libc_next_argument(Machine *machine, LibcArguments *arguments, Type *type) {
    Cell cell;
    const Call *call = arguments->call;
    if (arguments->list) {
        program_next_variadic(machine, arguments->list, type, &cell);
    } else {
        const Type *given = arguments->next < call->view->arguments.count
                                ? call_argument(call->instr, arguments->next)->type
                                : NULL;
        if (!given)
            machine_fail(machine, STOP_UNDEFINED,
                         "a format asks for more arguments than there are");
        if (type_is_float(given) != type_is_float(type) || type_bits(given) > 64)
            machine_fail(machine, STOP_UNDEFINED,
                         "an argument does not have the type that its format says");
        cell = *call->arguments[arguments->next++];
    }
    access_require_defined(machine, &cell, "a library function is passed");
    return cell;
}
