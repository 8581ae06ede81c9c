// Starts a program, gives it its globals, and says where it went wrong.
#include "verify/interp/constants.h"
#include "verify/interp/describe.h"
#include "verify/interp/libc.h"
#include "verify/interp/step.h"

#include <inttypes.h>

enum {
    CALLBACK_DEPTH_LIMIT = 200,
    SHOWN_FRAME_LIMIT = 32,
    STATUS_OF_TRAP = 132,
    STATUS_OF_TERMINATE = 134
};

// What the C and C++ libraries would define.
static void define_external(Machine *machine, Object *object, const char *name) {
    static const char *const streams[STREAM_COUNT] = {"stdin", "stdout", "stderr"};
    object->fill = FILL_ZERO;
    for (uint32_t i = 0; i < STREAM_COUNT; i++) {
        if (strcmp(name, streams[i]) == 0 && object->size == libc_pointer_size(machine)) {
            Cell stream = libc_stream(machine, i);
            bytes_store_scalar(machine, object, object->address, (uint32_t)object->size, &stream,
                               false);
            return;
        }
    }
    object->dead = true;
}

Object *program_global(Machine *machine, const Global *global) {
    Object *object = map_get(&machine->host->globals, global->value.id);
    if (object)
        return object;
    bool variable = global->kind == GLOBAL_VARIABLE;
    const Function *function = value_as_function(&global->value);
    if (global->linkage == LINKAGE_EXTERN_WEAK &&
        !(function && libc_find(function, function_type(function))))
        return &machine->nothing;
    uint64_t align = global->align ? global->align
                     : variable    ? type_preferred_align(global->content_type)
                                   : 1;
    object = memory_allocate(machine, OBJECT_KIND_SHARED, &global->value,
                             variable ? type_alloc_size(global->content_type) : 0, MAX(align, 1),
                             (uint32_t)type_bits(global->value.type));
    map_put(&machine->arena, &machine->host->globals, global->value.id, object);
    if (variable && global->initializer)
        object->fill = const_is_zero(global->initializer) ? FILL_ZERO : FILL_INITIALIZER;
    else if (variable)
        define_external(machine, object, global->value.name ? global->value.name : "");
    object->constant = global->is_constant;
    memory_close_window(object);
    return object;
}

void program_refuse_call(Machine *machine, const Call *call) {
    Intrinsic intrinsic = call->callee ? call->callee->intrinsic : INTRINSIC_NONE;
    if (intrinsic == INTRINSIC_TRAP || intrinsic == INTRINSIC_UBSANTRAP) {
        machine->host->status = STATUS_OF_TRAP;
        machine_fail(machine, STOP_EXITED, "the program traps");
    }
    machine_fail(
        machine, STOP_UNSUPPORTED,
        call->callee
            ? arena_format(
                  &machine->arena,
                  "@%s is not defined, and the interpreter does not provide it with this type",
                  function_name(call->callee))
            : "inline assembly is not modelled");
}

// Runs a function to its end. `arguments` holds the cells of at least all its parameters.
static const Cell *run_function(Machine *machine, const Function *function, const Cell *arguments) {
    Host *host = machine->host;
    if (host->suspensions.count >= CALLBACK_DEPTH_LIMIT)
        machine_fail(machine, STOP_EXHAUSTED, "the stack is full");
    Code *code = machine_code(machine, function);
    Frame *frame = machine_frame(machine, code);
    for (uint32_t i = 0; i < function->argument_count; i++) {
        uint32_t count = machine_shape(machine, function->arguments[i]->type)->cells;
        memcpy(register_at(frame->cells, code->registers[i]), arguments, count * sizeof(Cell));
        arguments += count;
    }
    VEC_PUSH(&machine->arena, &host->suspensions, (Suspension){machine->frame, machine->op});
    machine->frame = frame;
    machine->op = code->ops;
    machine->depth++;
    step_bind_parameters(machine);
    machine_execute(machine);
    if (machine->stop == STOP_UNWOUND) {
        host->status = STATUS_OF_TERMINATE;
        machine_fail(machine, STOP_EXITED, "an exception is not caught");
    }
    step_leave_frame(machine);
    Suspension suspension = VEC_POP(&host->suspensions);
    machine->frame = suspension.frame;
    machine->op = suspension.op;
    machine->stop = STOP_NONE;
    return machine->result;
}

Cell program_call_back(Machine *machine, const Cell *pointer, const Cell *arguments,
                       uint32_t count) {
    access_require_defined(machine, pointer, "call of");
    const Object *object = access_resolve(machine, pointer, 0);
    const Function *function = object && object->maker ? value_as_function(object->maker) : NULL;
    if (!function)
        machine_fail(machine, STOP_UNDEFINED, "call of something that is no function");
    if (!function->first)
        machine_fail(machine, STOP_UNSUPPORTED, "a library function is passed as a callback");
    bool fits = function->argument_count <= count;
    for (uint32_t i = 0; i < function->argument_count; i++)
        fits &= type_is_ptr(function->arguments[i]->type);
    if (!fits)
        machine_fail(machine, STOP_UNDEFINED, "a call does not have the type of its callee");
    const Cell *result = run_function(machine, function, arguments);
    return result ? *result : (Cell){.state = CELL_POISON};
}

// llvm.global_ctors and llvm.global_dtors list {priority, function, data}.
static uint64_t priority_of(const Value *entry) {
    const Value *priority = const_element(entry, 0);
    return priority && const_as_int(priority) ? wide_low(*const_as_int(priority)) : 0;
}

static void take_up_list(Machine *machine, const char *name, bool at_exit) {
    const Global *list = module_find(machine->module, name);
    const Constant *entries =
        list && list->initializer ? value_as_constant(list->initializer) : NULL;
    for (uint64_t priority = 0, next = 0; entries && next != UINT64_MAX; priority = next) {
        next = UINT64_MAX;
        for (uint32_t i = 0; i < entries->operand_count; i++) {
            uint64_t own = priority_of(entries->operands[i]);
            const Value *function = const_element(entries->operands[i], 1);
            next = own > priority ? MIN(next, own) : next;
            if (own != priority || !function || !type_is_ptr(function->type))
                continue;
            ExitHandler handler = {0};
            constants_evaluate(machine, function, &handler.function);
            if (at_exit)
                VEC_PUSH(&machine->arena, &machine->host->exit_handlers, handler);
            else
                program_call_back(machine, &handler.function, NULL, 0);
        }
    }
}

static Cell make_string(Machine *machine, const char *text) {
    Cell string = libc_allocate(machine, strlen(text) + 1, 1, FILL_ZERO);
    libc_write(machine, &string, text, strlen(text));
    return string;
}

static void make_main_arguments(Machine *machine, const Launch *launch, Cell *cells) {
    const Function *function = launch->function;
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (i > 2 || (i == 0 ? function->arguments[i]->type->bits != 32
                             : !type_is_ptr(function->arguments[i]->type)))
            machine_fail(machine, STOP_UNSUPPORTED,
                         "main does not have the parameters (i32, ptr, ptr)");
    uint32_t word = libc_pointer_size(machine);
    uint32_t count = launch->argument_count + 1;
    cells[0] = cell_defined(count);
    cells[1] = libc_allocate(machine, (uint64_t)(count + 1) * word, word, FILL_ZERO);
    cells[2] = libc_allocate(machine, word, word, FILL_ZERO);
    for (uint32_t i = 0; i < count; i++) {
        Cell place = libc_at(&cells[1], (uint64_t)i * word);
        libc_store(machine, &place, word,
                   make_string(machine, i ? launch->arguments[i - 1] : launch->name));
    }
}

static bool read_literal(Machine *machine, const char *word, const Type *type, Cell *cells) {
    const Shape *shape = machine_shape(machine, type);
    uint32_t state = strcmp(word, "poison") == 0  ? CELL_POISON
                     : strcmp(word, "undef") == 0 ? CELL_UNDEF
                                                  : 0;
    cells_fill(cells, shape, state);
    if (state || strcmp(word, type_is_ptr(type) ? "null" : "zeroinitializer") == 0)
        return true;
    if (type_is_ptr(type)) {
        *cells = make_string(machine, word);
        return true;
    }
    if (float_is_modelled(type->kind)) {
        char *end = NULL;
        cells->bits = float_from_double(type->kind, strtod(word, &end));
        return end != word && !*end;
    }
    word = strcmp(word, "true") == 0 ? "1" : strcmp(word, "false") == 0 ? "0" : word;
    bool hexadecimal = strncmp(word, "0x", 2) == 0;
    const char *digits = word + (hexadecimal ? 2 : *word == '-');
    if (!type_is_int(type) || !*digits ||
        digits[strspn(digits, hexadecimal ? "0123456789abcdefABCDEF" : "0123456789")])
        return false;
    word = hexadecimal ? digits : word;
    // Wide enough for any digits, so that a number which fits neither signed nor unsigned shows.
    Arena *arena = &machine->arena;
    Wide exact = wide_parse(arena, type->bits + 4 * (uint32_t)strlen(word), word, strlen(word),
                            hexadecimal ? 16 : 10);
    Wide value = wide_extract(arena, exact, 0, type->bits);
    lane_write(cells, &(Lane){.bits = value});
    return wide_equal(exact, (*word == '-' ? wide_sext : wide_zext)(arena, value, exact.bits));
}

static void read_arguments(Machine *machine, const Launch *launch, Cell *cells) {
    const Function *function = launch->function;
    if (launch->argument_count != function->argument_count)
        machine_fail(machine, STOP_UNSUPPORTED,
                     arena_format(&machine->arena, "@%s takes %u argument%s, not %u",
                                  function_name(function), function->argument_count,
                                  function->argument_count == 1 ? "" : "s",
                                  launch->argument_count));
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const Type *type = function->arguments[i]->type;
        if (!read_literal(machine, launch->arguments[i], type, cells))
            machine_fail(machine, STOP_UNSUPPORTED,
                         arena_format(&machine->arena, "'%s' is no value for parameter %u",
                                      launch->arguments[i], i + 1));
        cells += machine_shape(machine, type)->cells;
    }
}

static _Noreturn void run_all(Machine *machine, const Launch *launch) {
    const Function *function = launch->function;
    const Code *code = machine_code(machine, function);
    if (code->unsupported)
        machine_fail(machine, STOP_UNSUPPORTED, code->unsupported);
    bool is_main = strcmp(function_name(function), "main") == 0;
    Cell *arguments = ARENA_ARRAY(&machine->arena, Cell, code->cell_count + 3);
    if (is_main)
        make_main_arguments(machine, launch, arguments);
    else
        read_arguments(machine, launch, arguments);
    take_up_list(machine, "llvm.global_dtors", true);
    take_up_list(machine, "llvm.global_ctors", false);
    const Cell *result = run_function(machine, function, arguments);
    const Type *type = function_type(function)->element;
    if (result && !is_main) {
        Buffer *text = machine->host->text;
        text->length = 0;
        describe_value(text, printer_new(&machine->arena, function), machine, type, result);
        fprintf(launch->output, "%s\n", buffer_text(text));
    }
    if (result && is_main && (result->state & CELL_POISON || cell_loose(result) & 0xff))
        machine_misuse(machine, "main returns", result);
    libc_exit(machine, result && is_main ? (int)(result->bits & 0xff) : 0);
}

static void report_place(Buffer *report, Arena *arena, const Instr *instr) {
    const Function *function = instr->block->function;
    Printer *printer = printer_new(arena, function);

    print_operand(report, printer, &function->global.value);
    buffer_puts(report, " at ");
    if (!describe_position(report, instr))
        buffer_printf(report, "line %u", instr->line);
    buffer_puts(report, ": ");
    print_instr(report, printer, instr);
    buffer_putc(report, '\n');
}

static void report_culprit(Buffer *report, Arena *arena, const Machine *machine) {
    if (machine->culprit.state & CELL_BLAMED) {
        buffer_puts(report, "  the poison comes from ");
        report_place(report, arena, (const Instr *)(uintptr_t)machine->culprit.loose);
    }
    const Object *object = machine_object(machine, machine->culprit.object);
    if (machine->misuse || !object->maker ||
        (object->recycled && machine->culprit.bits + 4096 < object->address))
        return;
    const Instr *maker = value_as_instr(object->maker);
    const Function *function = maker ? maker->block->function : machine->host->launch->function;
    buffer_printf(report, "  the pointer is at offset %" PRId64 " of ",
                  (int64_t)(machine->culprit.bits - object->address));
    if (object->maker->kind == VALUE_ARGUMENT)
        buffer_puts(report, "a byval argument");
    else
        describe_object(report, printer_new(arena, function), object);
    buffer_printf(report, " (%" PRIu64 " byte%s", object->size, object->size == 1 ? "" : "s");
    if (maker) {
        buffer_printf(report, ", made in @%s at ", function_name(function));
        if (!describe_position(report, maker))
            buffer_printf(report, "line %u", maker->line);
    }
    buffer_puts(report, ")\n");
}

static void report_stop(Buffer *report, const Machine *machine) {
    Arena arena = {0};
    buffer_puts(report, machine->stop == STOP_UNDEFINED     ? "undefined behaviour: "
                        : machine->stop == STOP_UNSUPPORTED ? "cannot run: "
                                                            : "");
    machine_describe_stop(report, machine);
    buffer_putc(report, '\n');
    report_culprit(report, &arena, machine);
    uint64_t number = 0;
    Suspension at = {machine->frame, machine->op};
    for (uint32_t outer = machine->host->suspensions.count; at.frame; number++) {
        if (number < SHOWN_FRAME_LIMIT) {
            buffer_printf(report, "  #%" PRIu64 " ", number);
            report_place(report, &arena, at.op->instr);
        }
        at = at.frame->caller ? (Suspension){at.frame->caller, at.frame->call}
                              : machine->host->suspensions.items[--outer];
    }
    if (number > SHOWN_FRAME_LIMIT)
        buffer_printf(report, "  and %" PRIu64 " more frames\n", number - SHOWN_FRAME_LIMIT);
    arena_free(&arena);
}

// Its own function, so that the jump disturbs no variable.
static void run_guarded(Machine *machine, const Launch *launch) {
    jmp_buf escape;
    machine->escape = &escape;
    if (setjmp(escape) == 0)
        run_all(machine, launch);
    machine->escape = NULL;
}

ProgramResult program_run(const Launch *launch, Buffer *report) {
    Arena lasting = {0};
    Shapes shapes = {.arena = &lasting};
    Host host = {.launch = launch};
    Machine *machine = ARENA_NEW(&lasting, Machine);
    machine_init(machine, function_module(launch->function), SIDE_PROGRAM, &shapes);
    machine_reset(machine);
    machine->host = &host;
    machine->decode_mode =
        DECODE_OPTIMIZED | DECODE_PROGRAM | (launch->allows_misalignment ? DECODE_MISALIGNED : 0);
    if (launch->memory_limit)
        machine->memory.limit = launch->memory_limit;
    machine->step_limit = launch->step_limit;
    run_guarded(machine, launch);
    if (machine->reason)
        report_stop(report, machine);
    ProgramResult result = {machine->stop == STOP_EXITED      ? PROGRAM_ENDED
                            : machine->stop == STOP_EXHAUSTED ? PROGRAM_EXHAUSTED
                            : machine->stop == STOP_UNDEFINED ? PROGRAM_UNDEFINED
                                                              : PROGRAM_REFUSED,
                            host.status, machine_steps(machine), host.write_error};
    if (host.scanned)
        fclose(host.scanned);
    buffer_free(&host.scanned_text);
    buffer_free(&host.text[0]);
    buffer_free(&host.text[1]);
    machine_free(machine);
    arena_free(&lasting);
    return result;
}
