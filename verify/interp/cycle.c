// Counts steps, and notices a run that never ends: one whose state comes again with no event in
// between. At growing intervals the state is saved, and then compared after every step for as long
// as the run has lasted, so any period is found at a bounded share of the time.
//
// The source's states stand for sets of states. Where one comes again and no branch was in doubt,
// all that it stands for go round the same way.
//
// A counter that nothing in its loop depends on is left out of the state.
#include "core/analysis/loops.h"
#include "core/support/bitset.h"
#include "verify/interp/trace.h"

enum { FIRST_WATCH = 48, LONGEST_WATCH = 1 << 18, PROGRAM_SLICE = 1 << 30 };
enum { IDLE_SEARCH_STEPS = 400, TRIAL_STEPS = 64 };
enum { TOIL_PER_STEP = 4, TOIL_ALLOWANCE = 1 << 15, LONGEST_SLICE = 1 << 12 };

static bool same_cell(const Cell *a, const Cell *b) {
    if (a->state & b->state & CELL_POISON)
        return true;
    return a->bits == b->bits && a->state == b->state && a->object == b->object &&
           cell_loose(a) == cell_loose(b);
}

// It neither decides nor does anything.
static bool only_computes(const Instr *instr) {
    Operation operation;
    return instr->opcode == OP_PHI || instr->opcode == OP_GEP ||
           (instr->opcode != OP_CALL && operation_of(instr, &operation) &&
            !(opcode_table[instr->opcode].effects & TRAPS));
}

// A run that comes back to a block has stayed within its region: its outermost loop.
static const Loop **find_regions(Arena *arena, const LoopForest *forest) {
    const Loop **regions = ARENA_ARRAY(arena, const Loop *, forest->tree->cfg->block_count);
    for (uint32_t i = 0; !forest->irreducible && i < forest->loops.count;
         i = forest->loops.items[i]->end) {
        const Loop *loop = forest->loops.items[i];
        for (uint32_t j = 0; j < loop->blocks.count; j++)
            regions[loop->blocks.items[j]->value.id] = loop;
    }
    return regions;
}

static const Loop **find_plain_loops(Arena *arena, const LoopForest *forest) {
    const Loop **plain = ARENA_ARRAY(arena, const Loop *, forest->tree->cfg->block_count);
    for (uint32_t i = 0; i < forest->loops.count; i++) {
        const Loop *loop = forest->loops.items[i];
        bool is_plain = loop->children.count == 0;
        for (uint32_t j = 0; is_plain && j < loop->blocks.count; j++)
            FOR_EACH_INSTR (instr, loop->blocks.items[j])
                is_plain &= instr->opcode == OP_BR || instr->opcode == OP_SWITCH ||
                            (only_computes(instr) && instr->opcode != OP_GEP);
        for (uint32_t j = 0; is_plain && j < loop->blocks.count; j++)
            plain[loop->blocks.items[j]->value.id] = loop;
    }
    return plain;
}

static void find_idle_cells(Machine *machine, Code *code) {
    Arena *arena = &machine->arena;
    const Function *function = code->function;
    Arena *lasting = machine->shapes->arena;
    const LoopForest *forest =
        loops_build(lasting, dom_build(lasting, cfg_build(lasting, function)));
    const Loop **regions = find_regions(arena, forest);
    code->plain_loops = find_plain_loops(lasting, forest);
    uint64_t *needed = bitset_new(arena, function->value_count);
    InstrList work = {0};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (!only_computes(instr) && bitset_add(needed, instr->value.id))
                VEC_PUSH(arena, &work, instr);
    while (work.count) {
        const Instr *user = VEC_POP(&work);
        for (uint32_t i = 0; i < user->operand_count; i++) {
            Instr *instr = value_as_instr(instr_operand(user, i));
            if (instr && regions[instr->block->value.id] == regions[user->block->value.id] &&
                bitset_add(needed, instr->value.id))
                VEC_PUSH(arena, &work, instr);
        }
    }
    code->idle_cells = bitset_new(lasting, code->value_cells + 1);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            uint32_t count = bitset_has(needed, instr->value.id)
                                 ? 0
                                 : machine_shape(machine, instr->value.type)->cells;
            for (uint32_t i = 0; i < count; i++)
                bitset_add(code->idle_cells, code->registers[instr->value.id] / sizeof(Cell) + i);
        }
    }
}

static bool has_come_again(Machine *machine, const Op *op) {
    const Watch *watch = &machine->watch;
    if (op != watch->op || machine->forks.count != watch->forks)
        return false;
    const Code *code = machine->frame->code;
    for (uint32_t i = 0; i < code->value_cells; i++)
        if (!same_cell(&machine->frame->cells[i], &watch->cells[i]) &&
            !(code->idle_cells && bitset_has(code->idle_cells, i)))
            return false;
    machine->toil += machine->memory.used / 32;
    return memory_digest(machine) == watch->digest;
}

// Hides, in each integer of the loop that has changed, the lowest bit that did and all above it.
static void widen(const Code *code, const Loop *loop, Cell *cells, const Cell *earlier) {
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        FOR_EACH_INSTR (instr, loop->blocks.items[i]) {
            const Type *type = instr->value.type;
            uint32_t at = code->registers[instr->value.id] / sizeof(Cell);
            // A comparison that is joined to its branch leaves no result.
            if (instr->opcode == OP_ICMP && type_is_int(type))
                lane_fill(&cells[at], 1, CELL_HIDDEN);
            if (!type_is_int(type) || type->bits > 64 || cells[at].state ||
                cells[at].bits == earlier[at].bits)
                continue;
            cells[at].state = CELL_HIDDEN;
            cells[at].loose = low_mask(type->bits) &
                              ~low_mask(__builtin_ctzll(cells[at].bits ^ earlier[at].bits));
        }
    }
}

// Called at each step of a trial.
static void judge_trial(Machine *machine, const Op *op) {
    const Watch *watch = &machine->watch;
    const Code *code = machine->frame->code;
    if (code->plain_loops[op->instr->block->value.id] != watch->trial ||
        machine_steps(machine) > TRIAL_STEPS)
        machine_fail(machine, STOP_EXHAUSTED, NULL);
    if (op != watch->op || machine_steps(machine) == 0)
        return;
    for (uint32_t i = 0; i < code->value_cells; i++) {
        const Cell *cell = &machine->frame->cells[i];
        const Cell *set = &watch->cells[i];
        bool within = set->state == CELL_HIDDEN && !(cell->state & (CELL_POISON | CELL_UNDEF)) &&
                      !(((cell->bits ^ set->bits) | cell_loose(cell)) & ~set->loose);
        if (!within && !same_cell(cell, set) && !bitset_has(code->idle_cells, i))
            machine_fail(machine, STOP_EXHAUSTED, NULL);
    }
    machine_fail(machine, STOP_ENDLESS, NULL);
}

// Goes round a loop once with a set of states, on a copy of the machine. If no branch is in doubt
// and the result lies within the set, the loop never ends: a counter of even numbers, say, never
// meets an odd bound.
static bool stays_within_widened_state(Machine *machine, const Op *op) {
    const Code *code = machine->frame->code;
    const Loop *loop = code->plain_loops ? code->plain_loops[op->instr->block->value.id] : NULL;
    if (!loop || op != machine->watch.op || machine->watch.widened)
        return false;
    machine->watch.widened = true;
    Machine trial = *machine;
    trial.frame = arena_copy(&machine->arena, machine->frame,
                             sizeof(Frame) + code->cell_count * sizeof(Cell));
    widen(code, loop, trial.frame->cells, machine->watch.cells);
    trial.watch.cells =
        arena_copy(&machine->arena, trial.frame->cells, code->cell_count * sizeof(Cell));
    trial.watch.trial = loop;
    trial.side = SIDE_SOURCE;
    trial.forks.count = FORK_LIMIT;
    trial.trace = machine->trace ? trace_new(&machine->arena, code->function, false) : NULL;
    trial.scratch = (Arena){0};
    trial.steps = 0;
    Stop stop = machine_run(&trial);
    arena_free(&trial.scratch);
    machine->unmodelled = stop == STOP_ENDLESS ? trial.unmodelled : machine->unmodelled;
    return stop == STOP_ENDLESS;
}

static void begin_watch(Machine *machine, const Op *op, uint64_t steps) {
    Watch *watch = &machine->watch;
    Code *code = machine->frame->code;
    size_t size = code->value_cells * sizeof(Cell);
    if (!code->idle_cells && steps - watch->start > IDLE_SEARCH_STEPS)
        find_idle_cells(machine, code);
    if (!watch->cells)
        watch->cells = arena_alloc(&machine->arena, size + sizeof(Cell));
    memcpy(watch->cells, machine->frame->cells, size);
    watch->op = op;
    watch->widened = false;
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
    if (watch->trial) {
        judge_trial(machine, op);
        machine->fuel = 1;
        machine->steps++;
        return;
    }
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
        } else if (steps <= watch->watch_until &&
                   (has_come_again(machine, op) || stays_within_widened_state(machine, op))) {
            machine->repeats = true;
            machine_fail(machine, STOP_ENDLESS, "its state comes again");
        }
        slice = steps < watch->watch_until ? 1 : MIN(watch->next_watch - steps, LONGEST_SLICE);
    }
    slice = MIN(slice, machine->step_limit - steps);
    machine->fuel = (int64_t)slice;
    machine->steps += slice;
}
