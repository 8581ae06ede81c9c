// Variadic arguments. Front ends read them with code for the target's va_list,
// so that list is set up with no argument left in registers and all of them on the stack.
#include "verify/interp/libc.h"
#include "verify/interp/step.h"
#include "verify/interp/world.h"

typedef struct {
    uint32_t size;
    uint32_t stack_field; // the offset of the pointer to the next argument
    uint32_t counts[2];   // offsets of the two counts of used registers
    uint32_t exhausted[2];
} ListLayout;

static ListLayout list_layout(const Machine *machine) {
    const char *triple = machine->module->triple ? machine->module->triple : "x86_64";
    bool plain = strstr(triple, "windows") != NULL;
    if (!plain && strncmp(triple, "x86_64", 6) == 0)
        return (ListLayout){24, 8, {0, 4}, {48, 304}};
    if (!plain && !strstr(triple, "apple") && strncmp(triple, "aarch64", 7) == 0)
        return (ListLayout){32, 0, {24, 28}, {0, 0}};
    return (ListLayout){.size = libc_pointer_size(machine)};
}

static uint64_t argument_align(const Machine *machine, const Type *type) {
    uint32_t word = libc_pointer_size(machine);
    return word == 8 ? MAX(type_align(type), word) : word;
}

Cell program_pack_variadic(Machine *machine, const Call *call, uint32_t first) {
    Cell area = {0};
    // Once to measure, and once to fill.
    for (int filling = 0; filling < 2; filling++) {
        uint64_t offset = 0;
        for (uint32_t i = first; i < call->view->arguments.count; i++) {
            const Attr *copied = step_argument_attr(call, i, ATTR_BYVAL);
            const Type *type =
                copied ? copied->type
                       : instr_operand(call->instr, call->view->arguments.first + i)->type;
            offset = align_up(offset, argument_align(machine, type));
            Cell place = libc_at(&area, offset);
            if (filling && copied)
                access_copy(machine, &place, call->arguments[i], type_alloc_size(type), false);
            else if (filling && call->arguments[i])
                access_store(machine, &place, 1, machine_shape(machine, type), call->arguments[i]);
            offset += align_up(type_alloc_size(type), libc_pointer_size(machine));
        }
        if (!filling)
            area = machine_pointer(step_make_slot(machine, call->view->callee, offset, 64));
    }
    return area;
}

void program_start_variadic(Machine *machine, const Cell *list, const Cell *from) {
    ListLayout layout = list_layout(machine);
    const Object *object = access_check(machine, list, libc_pointer_size(machine), 1, ACCESS_WRITE);
    // IR that only uses va_arg may keep its list in one pointer.
    if (!memory_holds(object, list->bits, layout.size))
        layout = (ListLayout){.size = libc_pointer_size(machine)};
    if (from) {
        access_copy(machine, list, from, layout.size, true);
        return;
    }
    access_set(machine, list, &(Cell){0}, layout.size);
    for (size_t i = 0; layout.counts[1] && i < COUNT_OF(layout.counts); i++) {
        Cell place = libc_at(list, layout.counts[i]);
        libc_store(machine, &place, sizeof(uint32_t), cell_defined(layout.exhausted[i]));
    }
    Cell place = libc_at(list, layout.stack_field);
    libc_store(machine, &place, libc_pointer_size(machine), machine->frame->variadic);
}

void program_next_variadic(Machine *machine, const Cell *list, const Type *type, Cell *result) {
    uint32_t word = libc_pointer_size(machine);
    ListLayout layout = list_layout(machine);
    const Object *object = access_check(machine, list, word, 1, ACCESS_WRITE);
    Cell field =
        libc_at(list, memory_holds(object, list->bits, layout.size) ? layout.stack_field : 0);
    Cell next = libc_load(machine, &field, word, true);
    // The further arguments are none of the function's parameters, nor other memory.
    if (machine->world && (machine->world->forbidden[machine->side] || machine->log))
        machine->unmodelled = "va_arg is not modelled beside promises about memory";
    next.bits = align_up(next.bits, argument_align(machine, type));
    access_load(machine, &next, 1, machine_shape(machine, type), result);
    libc_store(machine, &field, word, libc_at(&next, align_up(type_alloc_size(type), word)));
}
