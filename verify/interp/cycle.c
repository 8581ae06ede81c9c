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
#include "verify/interp/machine.h"

enum { FIRST_WATCH = 48, LONGEST_WATCH = 1 << 18, PROGRAM_SLICE = 1 << 30 };
enum { IDLE_SEARCH_STEPS = 400 };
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
static const Loop **find_regions(Arena *arena, const Function *function) {
    const LoopForest *forest = loops_build(arena, dom_build(arena, cfg_build(arena, function)));
    const Loop **regions = ARENA_ARRAY(arena, const Loop *, function->block_count);
    for (uint32_t i = 0; !forest->irreducible && i < forest->loops.count;
         i = forest->loops.items[i]->end) {
        const Loop *loop = forest->loops.items[i];
        for (uint32_t j = 0; j < loop->blocks.count; j++)
            regions[loop->blocks.items[j]->value.id] = loop;
    }
    return regions;
}

static void find_idle_cells(Machine *machine, Code *code) {
    Arena *arena = &machine->arena;
    const Function *function = code->function;
    const Loop **regions = find_regions(arena, function);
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
    code->idle_cells = bitset_new(machine->shapes->arena, code->value_cells + 1);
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
