// Exits, jumps, callbacks and time. Time is counted in steps, so runs repeat.
#include "verify/interp/libc.h"
#include "verify/interp/step.h"

enum { STATUS_OF_ABORT = 134, STEPS_PER_MICROSECOND = 100, MICROSECONDS = 1000000 };

void libc_exit(Machine *machine, int status) {
    Host *host = machine->host;
    host->status = status;
    while (host->exit_handlers.count) {
        ExitHandler handler = VEC_POP(&host->exit_handlers);
        program_call_back(machine, &handler.function, &handler.argument, 1);
    }
    machine_fail(machine, STOP_EXITED, NULL);
}

static void run_exit(Machine *machine, const Call *call) {
    if (libc_variant(call))
        machine->host->exit_handlers.count = 0;
    libc_exit(machine, (int)libc_signed(machine, call, 0));
}

static void run_abort(Machine *machine, const Call *call) {
    const char *reason =
        arena_format(&machine->arena, "the program calls %s", function_name(call->callee));
    if (call->view->arguments.count)
        reason = arena_format(
            &machine->arena, "assertion failed: %s",
            libc_read_string(machine, call->arguments[0], UINT64_MAX, machine->host->text));
    machine->host->status = STATUS_OF_ABORT;
    machine_fail(machine, STOP_EXITED, reason);
}

static void run_atexit(Machine *machine, const Call *call) {
    Cell argument = call->view->arguments.count > 1 ? *call->arguments[1] : cell_defined(0);
    VEC_PUSH(&machine->arena, &machine->host->exit_handlers,
             (ExitHandler){*call->arguments[0], argument});
    libc_return(call, 0);
}

// The buffer holds 1 + the index of its jump point.
static void run_setjmp(Machine *machine, const Call *call) {
    Host *host = machine->host;
    while (host->jump_points.count &&
           (VEC_LAST(&host->jump_points).mark->dead ||
            VEC_LAST(&host->jump_points).mark->address != VEC_LAST(&host->jump_points).address))
        host->jump_points.count--;
    const Object *mark = step_make_slot(machine, call->view->callee, 0, 1);
    VEC_PUSH(&machine->arena, &host->jump_points,
             (JumpPoint){machine->frame, call->op, mark, mark->address, host->suspensions.count});
    libc_store(machine, call->arguments[0], sizeof(uint32_t),
               cell_defined(host->jump_points.count));
    libc_return(call, 0);
}

static void run_longjmp(Machine *machine, const Call *call) {
    Host *host = machine->host;
    uint64_t index = libc_load(machine, call->arguments[0], sizeof(uint32_t), false).bits - 1;
    uint64_t value = step_number(machine, call, 1);
    const JumpPoint *point =
        index < host->jump_points.count ? &host->jump_points.items[index] : NULL;
    if (!point || point->mark->dead || point->mark->address != point->address)
        machine_fail(machine, STOP_UNDEFINED, "longjmp to a function that has returned");
    if (point->suspensions != host->suspensions.count)
        machine_fail(machine, STOP_UNSUPPORTED, "longjmp out of a callback is not modelled");
    while (machine->frame != point->frame)
        step_leave_frame(machine);
    *machine_register(machine, point->op->result) = cell_defined(value ? value : 1);
    host->jump = point->op;
}

static int32_t compare_items(Machine *machine, const Cell *function, Cell a, Cell b) {
    Cell order = program_call_back(machine, function, (Cell[]){a, b}, 2);
    access_require_defined(machine, &order, "a comparison function returns");
    return (int32_t)order.bits;
}

// A merge sort, so equal items keep their order as they do under glibc.
static void run_qsort(Machine *machine, const Call *call) {
    Cell items = *call->arguments[0];
    Cell function = *call->arguments[3];
    uint64_t count = step_number(machine, call, 1);
    uint64_t size = step_number(machine, call, 2);
    uint64_t total = 0;
    if (count < 2 || size == 0)
        return;
    access_check(machine, &items, __builtin_mul_overflow(count, size, &total) ? UINT64_MAX : total,
                 1, ACCESS_WRITE);
    Cell spare = libc_allocate(machine, total, 16, FILL_UNDEF);
    for (uint64_t run = size; run < total; run *= 2) {
        for (uint64_t start = 0; start + run < total; start += 2 * run) {
            uint64_t ends[] = {start + run, MIN(start + 2 * run, total)};
            uint64_t heads[] = {start, start + run};
            Cell out = spare;
            for (; heads[0] < ends[0]; out.bits += size) {
                bool second = heads[1] < ends[1] &&
                              compare_items(machine, &function, libc_at(&items, heads[0]),
                                            libc_at(&items, heads[1])) > 0;
                Cell item = libc_at(&items, heads[second]);
                access_copy(machine, &out, &item, size, false);
                heads[second] += size;
            }
            Cell merged = libc_at(&items, start);
            access_copy(machine, &merged, &spare, out.bits - spare.bits, false);
        }
    }
    libc_free(machine, &spare);
}

static void run_bsearch(Machine *machine, const Call *call) {
    Cell key = *call->arguments[0];
    Cell items = *call->arguments[1];
    Cell function = *call->arguments[4];
    uint64_t size = step_number(machine, call, 3);
    Cell found = cell_defined(0);
    for (uint64_t low = 0, high = step_number(machine, call, 2); low < high && !found.bits;) {
        uint64_t middle = low + (high - low) / 2;
        int32_t order = compare_items(machine, &function, key, libc_at(&items, middle * size));
        if (order == 0)
            found = libc_at(&items, middle * size);
        else if (order < 0)
            high = middle;
        else
            low = middle + 1;
    }
    *call->result = found;
}

static uint64_t microseconds(const Machine *machine) {
    return machine_steps(machine) / STEPS_PER_MICROSECOND;
}

static void run_clock(Machine *machine, const Call *call) {
    libc_return(call, microseconds(machine));
}

static void run_time(Machine *machine, const Call *call) {
    uint64_t seconds = microseconds(machine) / MICROSECONDS;
    if (!libc_is_null(machine, call->arguments[0]))
        libc_store(machine, call->arguments[0], libc_pointer_size(machine), cell_defined(seconds));
    libc_return(call, seconds);
}

// The variant is the argument to fill: 0 counts in microseconds, and 1 in nanoseconds.
static void run_time_of_day(Machine *machine, const Call *call) {
    uint32_t size = libc_pointer_size(machine);
    const Cell *seconds = call->arguments[libc_variant(call)];
    Cell fraction = libc_at(seconds, size);
    libc_store(machine, seconds, size, cell_defined(microseconds(machine) / MICROSECONDS));
    libc_store(
        machine, &fraction, size,
        cell_defined(microseconds(machine) % MICROSECONDS * (libc_variant(call) ? 1000 : 1)));
    libc_return(call, 0);
}

static void run_errno(Machine *machine, const Call *call) {
    *call->result = libc_errno(machine);
}

static void run_nothing(Machine *machine, const Call *call) {
    (void)machine;
    libc_return(call, 0);
}

const LibcFunction libc_control[] = {
    HOSTED("exit", "vi", run_exit, false),
    HOSTED("_exit", "vi", run_exit, true),
    HOSTED("_Exit", "vi", run_exit, true),
    HOSTED("abort", "v", run_abort, 0),
    HOSTED("_ZSt9terminatev", "v", run_abort, 0),
    HOSTED("__cxa_pure_virtual", "v", run_abort, 0),
    HOSTED("__assert_fail", "vppip", run_abort, 0),
    HOSTED("atexit", "ip", run_atexit, 0),
    HOSTED("__cxa_atexit", "ippp", run_atexit, 0),
    HOSTED("setjmp", "ip", run_setjmp, 0),
    HOSTED("_setjmp", "ip", run_setjmp, 0),
    HOSTED("__sigsetjmp", "ipi", run_setjmp, 0),
    HOSTED("longjmp", "vpi", run_longjmp, 0),
    HOSTED("_longjmp", "vpi", run_longjmp, 0),
    HOSTED("siglongjmp", "vpi", run_longjmp, 0),
    HOSTED("qsort", "vpiip", run_qsort, 0),
    HOSTED("bsearch", "pppiip", run_bsearch, 0),
    HOSTED("clock", "i", run_clock, 0),
    HOSTED("time", "ip", run_time, 0),
    HOSTED("gettimeofday", "ipp", run_time_of_day, 0),
    HOSTED("clock_gettime", "iip", run_time_of_day, 1),
    HOSTED("__errno_location", "p", run_errno, 0),
    HOSTED("getenv", "pp", run_nothing, 0),
    HOSTED("signal", "pip", run_nothing, 0),
    HOSTED("isatty", "ii", run_nothing, 0),
    {0},
};
