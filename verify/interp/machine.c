#include "verify/interp/machine.h"

#include "verify/interp/constants.h"
#include "verify/interp/step.h"

enum { BYTES_PER_STEP = 16 };

void machine_init(Machine *machine, Module *module, Side side, Shapes *shapes) {
    *machine = (Machine){.module = module,
                         .side = side,
                         .big_endian = module->layout.big_endian,
                         .forges_pointers = side == SIDE_PROGRAM,
                         .shapes = shapes};
}

void machine_free(Machine *machine) {
    if (machine->memory.mapped.count)
        memory_reset(machine);
    arena_free(&machine->arena);
    arena_free(&machine->scratch);
}

void machine_reset(Machine *machine) {
    memory_reset(machine);
    machine->frame = NULL;
    machine->op = NULL;
    machine->fuel = 0;
    machine->alias_depth = 0;
    machine->steps = machine->toil = 0;
    machine->untraced = 0;
    machine->stop = STOP_NONE;
    machine->reason = machine->misuse = machine->unmodelled = NULL;
    machine->culprit = machine->exception[0] = machine->exception[1] = (Cell){0};
    machine->reply = NULL;
    machine->coarse = machine->vague_volatile = machine->repeats = false;
    machine->misplaced = machine->stale_store = NULL;
    machine->collections = 0;
    machine->last_safepoint = NULL;
    machine->forks.count = 0;
    machine->log = NULL;
    machine->watch = (Watch){0};
}

Code *machine_code(Machine *machine, const Function *function) {
    Code *code = map_get(&machine->codes, function->global.value.id);
    if (!code) {
        code = ARENA_NEW(machine->shapes->arena, Code);
        code->function = function;
        code_decode(code, machine->shapes, machine->decode_mode);
        map_put(machine->shapes->arena, &machine->codes, function->global.value.id, code);
    }
    return code;
}

Frame *machine_frame(Machine *machine, Code *code) {
    if (code->unsupported)
        machine_fail(machine, STOP_UNSUPPORTED, code->unsupported);
    Frame *frame = code->spare_frames;
    bool fresh = frame == NULL;
    if (fresh) {
        size_t size = sizeof(Frame) + (code->cell_count + 1) * sizeof(Cell);
        machine->memory.used += size;
        if (machine->side == SIDE_PROGRAM && machine->memory.used > machine->memory.limit / 2 &&
            machine->depth > 1000)
            machine_fail(machine, STOP_EXHAUSTED, "the stack is full");
        frame = arena_alloc(machine->shapes->arena, size);
        frame->code = code;
    }
    // In a comparison each run has its own objects, so the addresses of globals are found anew.
    for (uint32_t i = 0; (fresh || machine->world) && i < code->constants.count; i++) {
        const ConstantRegister *constant = &code->constants.items[i];
        if (fresh || constants_may_hold_address(constant->value))
            constants_evaluate(machine, constant->value, register_at(frame->cells, constant->home));
    }
    code->spare_frames = machine->world ? frame : fresh ? NULL : frame->caller;
    frame->caller = NULL;
    frame->objects = NULL;
    return frame;
}

Stop machine_run(Machine *machine) {
    jmp_buf escape;
    jmp_buf *outer = machine->escape;
    machine->escape = &escape;
    machine->stop = STOP_NONE;
    if (setjmp(escape) == 0) {
        if (machine->entering) {
            step_bind_parameters(machine);
            machine->entering = false;
        }
        const Op *next = machine->reply ? step_take_reply(machine) : machine->op;
        if (next) {
            machine->op = next;
            machine_execute(machine);
        }
    }
    machine->escape = outer;
    return machine->stop;
}

void machine_fail(Machine *machine, Stop stop, const char *reason) {
    machine->stop = stop;
    machine->reason = reason;
    longjmp(*machine->escape, 1);
}

void machine_misuse(Machine *machine, const char *use, const Cell *value) {
    machine->misuse = use;
    machine->culprit = *value;
    machine_fail(machine, STOP_UNDEFINED, "use of a value that is not defined");
}

void machine_describe_stop(Buffer *out, const Machine *machine) {
    if (!machine->misuse) {
        buffer_puts(out, machine->reason);
        return;
    }
    uint32_t state = machine->culprit.state;
    buffer_printf(out, "%s %s", machine->misuse,
                  state & CELL_STALE    ? "a stale reference"
                  : state & CELL_POISON ? "poison"
                                        : "undef");
}

void machine_charge(Machine *machine, uint64_t bytes) {
    uint64_t steps = bytes / BYTES_PER_STEP;
    uint64_t taken = machine_steps(machine);
    if (taken > machine->step_limit || steps > machine->step_limit - taken)
        machine_fail(machine, STOP_EXHAUSTED, "out of steps");
    machine->fuel -= (int64_t)MIN(steps, INT32_MAX);
}

uint32_t machine_fork(Machine *machine, uint32_t width) {
    Forks *forks = &machine->forks;
    if (forks->count == FORK_LIMIT)
        machine_fail(machine, STOP_UNSUPPORTED, "the source makes too many choices");
    forks->widths[forks->count] = width;
    uint32_t way = forks->ways[forks->count++];
    return MIN(way, width - 1);
}

bool forks_advance(Forks *forks) {
    for (uint32_t i = FORK_LIMIT; i-- > 0;) {
        if (i < forks->count && forks->ways[i] + 1 < forks->widths[i]) {
            forks->ways[i]++;
            return true;
        }
        forks->ways[i] = 0;
    }
    return false;
}
