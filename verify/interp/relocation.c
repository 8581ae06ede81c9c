// The moving collector, by the rules of verify/gc/collector.h. Objects keep their addresses: a
// reference that was not relocated turns stale, and one that is relocated against a base in another
// object is off by the difference of the two distances.
#include "verify/interp/access.h"
#include "verify/interp/step.h"
#include "verify/interp/world.h"

enum { DISTANCE_UNIT = 16, DISTANCE_RANGE = 1 << 12 };

// The object that a reference points into, where that moves.
static const Object *moving_object(const Machine *machine, uint32_t provenance) {
    if (provenance >= machine->memory.objects.count) // in a register that this run has not set
        return NULL;
    const Object *object = machine_object(machine, provenance)->base;
    return object->kind == OBJECT_KIND_SHARED && !object->maker ? object : NULL;
}

static void spoil(const Machine *machine, Cell *cell, const Instr *safepoint) {
    if (!(cell->state & CELL_POISON) && moving_object(machine, cell->object))
        *cell = (Cell){cell->bits, CELL_POISON | CELL_STALE, cell->object, safepoint->value.id};
}

static void spoil_slots(Machine *machine) {
    for (const Object *slot = machine->frame->objects; slot; slot = slot->next) {
        for (Page *page = slot->pages; page; page = page->next) {
            for (uint64_t i = 0; page->origin && i < page->size; i++) {
                const Object *object =
                    page->state[i] & BYTE_POINTER ? moving_object(machine, page->origin[i]) : NULL;
                if (object &&
                    world_listing(machine->world, object)->address_space == GC_ADDRESS_SPACE)
                    page->state[i] = BYTE_SET | BYTE_POISON | BYTE_STALE;
            }
        }
    }
}

// The callee sees the deopt state as it is now.
static void save_bundles(Machine *machine) {
    Call *call = &machine->call;
    const OperandRange ranges[] = {call->view->deopt, call->view->transition};
    call->bundle_cells = ARENA_ARRAY(&machine->scratch, Cell *, call->instr->operand_count);
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        for (uint32_t at = ranges[i].first; at < ranges[i].first + ranges[i].count; at++) {
            Register home = call->op->detail->operands[at];
            if (home != REGISTER_NONE)
                call->bundle_cells[at] =
                    arena_copy(&machine->scratch, machine_register(machine, home),
                               machine_shape(machine, instr_operand(call->instr, at)->type)->cells *
                                   sizeof(Cell));
        }
    }
}

// The first of the references, which are in layout order, that lies at or after a register.
static uint32_t find_reference(const Code *code, Register home) {
    uint32_t low = 0;
    for (uint32_t high = code->references.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (code->references.items[middle] < home)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// Where the last safepoint is earlier in this block, only the values between the two are new.
static void spoil_registers(Machine *machine, const Op *op) {
    const Code *code = machine->frame->code;
    const Op *last = machine->last_safepoint;
    bool follows = last && last < op && last->instr->block == op->instr->block;
    uint32_t first = follows ? find_reference(code, last->result) : 0;
    uint32_t end = follows ? find_reference(code, op->result) : code->references.count;
    for (uint32_t i = first; i < end; i++)
        spoil(machine, machine_register(machine, code->references.items[i]), op->instr);
    machine->last_safepoint = op;
    machine->toil += (end - first) / 8;
}

void step_safepoint(Machine *machine, const Call *call) {
    const Instr *instr = call->instr;
    machine->collections += machine->collects;
    if (call->view->is_statepoint) {
        Cell *token = machine_register(machine, call->op->result);
        // The count lies where the search for a repeated state does not look.
        *token = (Cell){.loose = machine->collections};
        token += code_token_cell(machine->shapes, instr, 0);
        OperandRange live = call->view->live;
        for (uint32_t i = live.first; i < live.first + live.count; i++) {
            uint32_t count = machine_shape(machine, instr_operand(instr, i)->type)->cells;
            memcpy(token, machine_register(machine, call->op->detail->operands[i]),
                   count * sizeof(Cell));
            token += count;
        }
    }
    if (!machine->collects)
        return;
    save_bundles(machine);
    spoil_registers(machine, call->op);
    spoil_slots(machine);
}

static uint64_t distance(const Machine *machine, const Object *object) {
    // Different for any two objects of one run.
    uint64_t units = 1 + hash_mix(1, machine->collections) % DISTANCE_RANGE;
    return object ? DISTANCE_UNIT * units * object->name : 0;
}

static Cell relocate(Machine *machine, const Instr *instr, const Cell *base, Cell derived) {
    const Object *own = moving_object(machine, derived.object);
    if (!machine->collects || (derived.state & CELL_POISON) || (base->state && !own))
        return derived;
    const Object *followed = base->state ? NULL : moving_object(machine, base->object);
    if (own == followed || (!own && derived.state))
        return derived;
    if (!machine->misplaced)
        machine->misplaced = instr;
    derived.bits += distance(machine, followed) - distance(machine, own);
    derived.bits &= low_mask(type_bits(type_scalar(instr->value.type)));
    return derived;
}

static void find_base(Machine *machine, const Call *call, bool offset) {
    const Cell *pointer = call->arguments[0];
    const Object *object = machine_object(machine, pointer->object)->base;
    if (machine->world)
        machine->world->asks_for_bases = true;
    if (pointer->state || object->kind != OBJECT_KIND_SHARED || object->maker)
        machine->unmodelled = "the base of a reference outside the collected heap is not modelled";
    *call->result = offset ? cell_defined(pointer->bits - object->anchor) : *pointer;
    if (!offset)
        call->result->bits = object->anchor;
    if (pointer->state)
        lane_fill(call->result, 64, CELL_POISON);
}

void step_projection(Machine *machine, const Call *call, Intrinsic intrinsic) {
    if (intrinsic == INTRINSIC_GC_POINTER_BASE || intrinsic == INTRINSIC_GC_POINTER_OFFSET) {
        find_base(machine, call, intrinsic == INTRINSIC_GC_POINTER_OFFSET);
        return;
    }
    const Instr *instr = call->instr;
    const Shape *shape = machine_shape(machine, instr->value.type);
    const Instr *statepoint = gc_statepoint_of(instr);
    Value *base = NULL;
    Value *derived = NULL;
    bool relocates = intrinsic == INTRINSIC_GC_RELOCATE;
    if (!statepoint) {
        cells_fill(call->result, shape, CELL_POISON);
        return;
    }
    if (relocates ? !gc_relocated_values(instr, &base, &derived) ||
                        machine_shape(machine, derived->type)->cells != shape->cells
                  : gc_call_view(statepoint).type->element != instr->value.type)
        machine_fail(machine, STOP_UNSUPPORTED, "a projection does not fit its statepoint");
    const Cell *token =
        machine_register(machine, machine->frame->code->registers[statepoint->value.id]);
    Detail *detail = call->op->detail;
    for (uint32_t i = 0; relocates && i < 2 && !detail->token_cells[i]; i++)
        detail->token_cells[i] =
            code_token_cell(machine->shapes, statepoint, (uint32_t)call->arguments[1 + i]->bits);
    for (uint32_t i = 0; i < shape->cells; i++) {
        bool own_base = relocates && machine_shape(machine, base->type)->cells > i;
        call->result[i] = relocates ? relocate(machine, instr,
                                               &token[detail->token_cells[0] + (own_base ? i : 0)],
                                               token[detail->token_cells[1] + i])
                                    : token[1 + i];
        if (token->loose != machine->collections && gc_is_reference(instr->value.type))
            spoil(machine, &call->result[i], statepoint);
    }
}
