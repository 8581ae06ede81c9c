// C++ exceptions and guarded statics, after the Itanium ABI. A handler matches the thrown type or
// its chain of single bases. Each exception has a header of its type, its destructor, and a mark
// that it has been thrown again.
#include "verify/interp/constants.h"
#include "verify/interp/libc.h"
#include "verify/interp/step.h"

enum {
    HEADER_TYPE = -32,
    HEADER_DESTRUCTOR = -24,
    HEADER_RETHROWN = -16,
    HEADER_SIZE = 32,
    BASE_CHAIN_LIMIT = 64
};

static Cell header_field(Machine *machine, const Cell *exception, int64_t field) {
    Cell place = libc_at(exception, (uint64_t)field);
    return libc_load(machine, &place, libc_pointer_size(machine), true);
}

static void set_header_field(Machine *machine, const Cell *exception, int64_t field, Cell value) {
    Cell place = libc_at(exception, (uint64_t)field);
    libc_store(machine, &place, libc_pointer_size(machine), value);
}

static const Global *global_at(const Machine *machine, const Cell *pointer) {
    const Value *maker = machine_object(machine, pointer->object)->base->maker;
    return maker ? value_as_global(maker) : NULL;
}

uint32_t program_type_id(Machine *machine, const Cell *type_info) {
    const Global *global = global_at(machine, type_info);
    // In a comparison the selectors that callees throw are small.
    return !global ? 1 : machine->world ? 1 + global->value.id % 3 : 2 + global->value.id;
}

// The type information of a class with one base is {vtable, name, base}.
static bool is_kind_of(const Global *type, const Global *wanted) {
    for (uint32_t depth = 0; type && type != wanted && depth < BASE_CHAIN_LIMIT; depth++) {
        const Constant *info = type->initializer ? value_as_constant(type->initializer) : NULL;
        type = info && info->kind == CONST_AGGREGATE && info->operand_count == 3
                   ? value_as_global(info->operands[2])
                   : NULL;
    }
    return type && type == wanted;
}

bool program_lands(Machine *machine, const Block *pad) {
    const Instr *instr = block_first_non_phi(pad);
    if (instr->opcode != OP_LANDINGPAD)
        machine_fail(machine, STOP_UNSUPPORTED, "funclets are not modelled");
    Cell thrown = header_field(machine, machine->exception, HEADER_TYPE);
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        Cell type = {0};
        if (!type_is_ptr(instr_operand(instr, i)->type))
            machine_fail(machine, STOP_UNSUPPORTED, "exception specifications are not modelled");
        constants_evaluate(machine, instr_operand(instr, i), &type);
        machine->exception[1] = cell_defined(program_type_id(machine, &type));
        if (!type.bits || is_kind_of(global_at(machine, &thrown), global_at(machine, &type)))
            return true;
    }
    machine->exception[1] = cell_defined(0);
    return instr->flags & FLAG_CLEANUP;
}

static void run_allocate(Machine *machine, const Call *call) {
    Cell start = libc_allocate(
        machine, HEADER_SIZE + MIN(step_number(machine, call, 0), UINT32_MAX), 16, FILL_ZERO);
    *call->result = libc_at(&start, HEADER_SIZE);
}

static void release(Machine *machine, const Cell *exception) {
    Cell start = libc_at(exception, (uint64_t)-HEADER_SIZE);
    libc_free(machine, &start);
}

static void run_release(Machine *machine, const Call *call) {
    release(machine, call->arguments[0]);
}

static void run_throw(Machine *machine, const Call *call) {
    set_header_field(machine, call->arguments[0], HEADER_TYPE, *call->arguments[1]);
    set_header_field(machine, call->arguments[0], HEADER_DESTRUCTOR, *call->arguments[2]);
    machine->exception[0] = *call->arguments[0];
    machine->stop = STOP_UNWOUND;
}

static Cell *current_exception(Machine *machine) {
    if (machine->host->caught.count == 0)
        machine_fail(machine, STOP_UNDEFINED, "no exception is being handled");
    return &VEC_LAST(&machine->host->caught);
}

static void run_rethrow(Machine *machine, const Call *call) {
    (void)call;
    machine->exception[0] = *current_exception(machine);
    set_header_field(machine, machine->exception, HEADER_RETHROWN, cell_defined(1));
    machine->stop = STOP_UNWOUND;
}

// The variant says whether the handler begins. A pointer is caught by its value.
static void run_begin_catch(Machine *machine, const Call *call) {
    const Cell *exception = call->arguments[0];
    Cell type = header_field(machine, exception, HEADER_TYPE);
    const Global *info = global_at(machine, &type);
    bool is_pointer = info && info->value.name && strncmp(info->value.name, "_ZTIP", 5) == 0;
    if (libc_variant(call)) {
        set_header_field(machine, exception, HEADER_RETHROWN, cell_defined(0));
        VEC_PUSH(&machine->arena, &machine->host->caught, *exception);
    }
    *call->result = is_pointer ? header_field(machine, exception, 0) : *exception;
}

static void run_end_catch(Machine *machine, const Call *call) {
    (void)call;
    Host *host = machine->host;
    Cell exception = *current_exception(machine);
    host->caught.count--;
    if (header_field(machine, &exception, HEADER_RETHROWN).bits ||
        (host->caught.count && VEC_LAST(&host->caught).bits == exception.bits))
        return;
    Cell destructor = header_field(machine, &exception, HEADER_DESTRUCTOR);
    if (destructor.bits)
        program_call_back(machine, &destructor, &exception, 1);
    release(machine, &exception);
}

static void run_guard_acquire(Machine *machine, const Call *call) {
    libc_return(call, !libc_byte(machine, call->arguments[0], 0));
}

static void run_guard_release(Machine *machine, const Call *call) {
    libc_store(machine, call->arguments[0], 1, cell_defined(libc_variant(call)));
}

const LibcFunction libc_exceptions[] = {
    HOSTED("__cxa_allocate_exception", "pi", run_allocate, 0),
    HOSTED("__cxa_free_exception", "vp", run_release, 0),
    HOSTED("__cxa_throw", "vppp", run_throw, 0),
    HOSTED("__cxa_rethrow", "v", run_rethrow, 0),
    HOSTED("__cxa_begin_catch", "pp", run_begin_catch, true),
    HOSTED("__cxa_get_exception_ptr", "pp", run_begin_catch, false),
    HOSTED("__cxa_end_catch", "v", run_end_catch, 0),
    HOSTED("__cxa_guard_acquire", "ip", run_guard_acquire, 0),
    HOSTED("__cxa_guard_release", "vp", run_guard_release, 1),
    HOSTED("__cxa_guard_abort", "vp", run_guard_release, 0),
    {0},
};
