// Counts steps, and notices a run that never ends: one whose state comes again with no event in
// between. At growing intervals the state is saved, and then compared after every step for as long
// as the run has lasted, so any period is found at a bounded share of the time.
//
// The source's states stand for sets of states. Where one comes again and no branch was in doubt,
// all that it stands for go round the same way.
#include "verify/interp/machine.h"

enum { FIRST_WATCH = 48, LONGEST_WATCH = 1 << 18, PROGRAM_SLICE = 1 << 30 };
enum { TOIL_PER_STEP = 4, TOIL_ALLOWANCE = 1 << 15, LONGEST_SLICE = 1 << 12 };

static bool same_cell(const Cell *a, const Cell *b) {
    if (a->state & b->state & CELL_POISON)
        return true;
    return a->bits == b->bits && a->state == b->state && a->object == b->object &&
           cell_loose(a) == cell_loose(b);
}

static bool has_come_again(Machine *machine, const Op *op) {
    const Watch *watch = &machine->watch;
    if (op != watch->op || machine->forks.count != watch->forks)
        return false;
    for (uint32_t i = 0; i < machine->frame->code->cell_count; i++)
        if (!same_cell(&machine->frame->cells[i], &watch->cells[i]))
            return false;
    machine->toil += machine->memory.used / 32;
    return memory_digest(machine) == watch->digest;
}

static void begin_watch(Machine *machine, const Op *op, uint64_t steps) {
    Watch *watch = &machine->watch;
    size_t size = machine->frame->code->cell_count * sizeof(Cell);
    if (!watch->cells)
        watch->cells = arena_alloc(&machine->arena, size + sizeof(Cell));
    memcpy(watch->cells, machine->frame->cells, size);
    watch->op = op;
    watch->progress = machine->progress;
    watch->forks = machine->forks.count;
    watch->digest = memory_digest(machine);
    uint64_t lasted = steps - watch->start;
    watch->watch_until = steps + MIN(lasted, LONGEST_WATCH);
    watch->next_watch = steps + 3 * lasted;
}

void machine_refuel(Machine *machine, const Op *op) {
    Watch *watch = &machine->watch;
    uint64_t steps = machine_steps(machine);
    machine->op = op;
    machine->steps = steps;
    machine->fuel = 0;
    if (steps >= machine->step_limit ||
        (machine->world && machine->toil > TOIL_PER_STEP * machine->step_limit + TOIL_ALLOWANCE))
        machine_fail(machine, STOP_EXHAUSTED, "out of steps");
    uint64_t slice = PROGRAM_SLICE;
    if (machine->side != SIDE_PROGRAM) {
        if (watch->next_watch == 0) {
            watch->start = steps;
            watch->next_watch = steps + FIRST_WATCH;
        } else if (steps >= watch->next_watch) {
            begin_watch(machine, op, steps);
        } else if (steps <= watch->watch_until && has_come_again(machine, op)) {
            machine->repeats = true;
            machine_fail(machine, STOP_ENDLESS, "its state comes again");
        }
        slice = steps < watch->watch_until ? 1 : MIN(watch->next_watch - steps, LONGEST_SLICE);
    }
    slice = MIN(slice, machine->step_limit - steps);
    machine->fuel = (int64_t)slice;
    machine->steps += slice;
}
