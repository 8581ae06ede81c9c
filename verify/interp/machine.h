// The interpreter: one thread that runs decoded functions.
//
// A machine plays one of three parts. The source of a comparison covers all its choices at once:
// it keeps sets of values, and asks its driver which way to go where a set decides a branch. The
// target picks. A whole program tracks undef as the source does, and picks everything else.
#pragma once

#include "core/support/random.h"
#include "verify/interp/code.h"
#include "verify/interp/memory.h"

#include <setjmp.h>

typedef enum { SIDE_SOURCE, SIDE_TARGET, SIDE_PROGRAM } Side;

#define PROGRAM_MEMORY_LIMIT (UINT64_C(1) << 32)
#define COMPARISON_MEMORY_LIMIT (UINT64_C(1) << 24)
enum { CALL_DEPTH_LIMIT = 1 << 20 };

typedef enum {
    STOP_NONE,
    STOP_RETURNED,
    STOP_UNWOUND,
    STOP_CALL,     // at an observable call, which waits for its reply
    STOP_VOLATILE, // after a volatile access
    STOP_ENDLESS,  // it will never again do anything that can be observed
    STOP_EXITED,   // a program called exit or abort
    STOP_UNDEFINED,
    STOP_EXHAUSTED, // out of steps or memory
    STOP_UNSUPPORTED,
} Stop;

struct Frame {
    Code *code;
    Frame *caller;
    const Op *call;  // in the caller
    Object *objects; // its stack slots, the latest first
    Cell variadic;   // points at its further arguments
    Cell cells[];
};

// A call that is being made. It lasts until the next step.
typedef struct {
    const Op *op;
    const Instr *instr;
    const CallView *view;
    const Function *callee; // NULL where the pointer is to no known function
    Cell pointer;           // of an indirect call
    Cell **arguments;       // copies, with what they promise applied
    Cell **bundle_cells;    // by operand, as they were before the collector ran; or NULL
    Cell *result;
    bool begun; // its arguments have been passed
} Call;

typedef struct {
    const Instr *instr;
    Cell pointer;
    uint64_t size;
    uint32_t access;
} VolatileAccess;

// The ways that the source takes where it cannot tell: `ways` holds the first, and then 0 follows.
enum { FORK_LIMIT = 12 };
typedef struct {
    uint32_t ways[FORK_LIMIT];
    uint32_t widths[FORK_LIMIT];
    uint32_t count;
} Forks;

// Looks for a state that comes again: see cycle.c.
typedef struct {
    uint64_t start; // the step at which the last event was
    uint64_t watch_until;
    uint64_t next_watch;
    const Op *op;
    Cell *cells;
    uint64_t digest;
    uint32_t forks;
    uint64_t progress;
    bool widened;             // that has been tried in this watch
    const struct Loop *trial; // the loop that is being run on a widened state, or NULL
} Watch;

typedef struct World World;
typedef struct Host Host;
typedef struct Trace Trace;
typedef struct AccessLog AccessLog;

struct Machine {
    Memory memory;
    Frame *frame;
    const Op *op;   // where it goes on, or where it stopped
    int64_t fuel;   // the steps until it next looks up. A step is a jump or a call.
    uint64_t steps; // those that were taken when the fuel is gone
    uint64_t step_limit;
    uint64_t toil; // other work, in units of about the time of a step; bounded by a multiple of the
                   // limit
    uint32_t depth;
    uint32_t alias_depth;

    Module *module;
    Side side;
    uint32_t relaxations; // a bit for each
    bool big_endian;
    bool forges_pointers; // an integer's bytes load as a pointer that reaches its address
    bool collects;        // it runs under the moving collector
    uint32_t decode_mode;
    Shapes *shapes; // its arena outlasts all runs
    Arena arena;    // for one run
    Arena scratch;  // for one step
    const char *scratch_start;
    Object nothing;
    World *world; // in a comparison
    Host *host;   // in a whole program
    Trace *trace;
    AccessLog *log;
    Map codes; // of a program's functions

    // Why it stopped.
    Stop stop;
    bool entering;        // it has not started, and its parameters are still to be bound
    bool repeats;         // STOP_ENDLESS: in a loop, and not in a callee
    bool halted_in_event; // or in an observable call
    const char *reason;
    const char *misuse; // completes "... poison", where the reason is the culprit's state
    Cell culprit;
    const Cell *result;
    Cell exception[2];
    Call call;
    const WitnessCall *reply;
    VolatileAccess volatile_access;
    jmp_buf *escape;

    bool coarse;            // the source's sets have held values that are not possible
    const char *unmodelled; // something ran whose meaning may be more than it was given
    uint64_t untraced;      // a bit for each pointer parameter that has no object
    bool vague_volatile;    // a volatile memcpy or memset ran, which a pass may split into accesses
    const Instr *misplaced; // the first gc.relocate whose base is of another object
    const Instr *stale_store; // the latest store of a stale reference
    uint64_t collections;
    const Op *last_safepoint; // where the collector last ran, or NULL
    uint64_t progress;        // counts what keeps an endless loop from breaking mustprogress
    Forks forks;
    Random choices;
    Watch watch;
};

// `shapes` holds the arena for all that outlasts a run.
void machine_init(Machine *machine, Module *module, Side side, Shapes *shapes);
void machine_free(Machine *machine);
// Forgets the last run.
void machine_reset(Machine *machine);
// A frame with its constants in place, which is not entered yet.
Frame *machine_frame(Machine *machine, Code *code);
// A program's decoded function.
Code *machine_code(Machine *machine, const Function *function);
// Goes on until the next stop.
Stop machine_run(Machine *machine);
static inline uint64_t machine_steps(const Machine *machine) {
    return machine->steps - (uint64_t)machine->fuel;
}

// These jump to `escape`.
_Noreturn void machine_fail(Machine *machine, Stop stop, const char *reason);
// Undefined behaviour because a value is poison or undef.
_Noreturn void machine_misuse(Machine *machine, const char *use, const Cell *value);
// Counts work on that many bytes as steps.
void machine_charge(Machine *machine, uint64_t bytes);
// One of `width` ways, for the source.
uint32_t machine_fork(Machine *machine, uint32_t width);
// Moves to the next combination of ways. False after the last.
bool forks_advance(Forks *forks);
// The reason of a stop, as a phrase.
void machine_describe_stop(Buffer *out, const Machine *machine);

static inline bool machine_relaxes(const Machine *machine, Relaxation relaxation) {
    return (machine->relaxations >> relaxation) & 1;
}
static inline Object *machine_object(const Machine *machine, uint32_t provenance) {
    return machine->memory.objects.items[provenance];
}
static inline const Shape *machine_shape(const Machine *machine, const Type *type) {
    return shapes_get(machine->shapes, type);
}
static inline Cell *machine_register(const Machine *machine, Register home) {
    return register_at(machine->frame->cells, home);
}
static inline Cell machine_pointer(const Object *object) {
    return (Cell){.bits = object->address, .object = object->id};
}

// Runs the fast handlers from machine->op until a stop (execute.c).
void machine_execute(Machine *machine);
// Called when the fuel is gone, before `op` runs. Refuels or stops the machine (cycle.c).
void machine_refuel(Machine *machine, const Op *op);
