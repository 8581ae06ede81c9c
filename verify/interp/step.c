// Runs one instruction. Titles in quotes are sections of the Language Reference.
#include "verify/interp/step.h"

#include "core/ir/effects.h"
#include "verify/interp/access.h"
#include "verify/interp/constants.h"
#include "verify/interp/host.h"
#include "verify/semantics/big.h"

enum { TOIL_OF_INSTRUCTION = 6 };

static Detail *detail_of(Machine *machine, Op *op) {
    if (op->detail)
        return op->detail;
    Arena *arena = machine->shapes->arena;
    const Instr *instr = op->instr;
    Detail *detail = ARENA_NEW(arena, Detail);
    detail->operands = ARENA_ARRAY(arena, Register, instr->operand_count);
    detail->values = ARENA_ARRAY(arena, const Value *, instr->operand_count);
    for (uint32_t i = 0; instr->opcode != OP_PHI && i < instr->operand_count; i++) {
        detail->values[i] = code_operand(machine->frame->code, instr, i);
        detail->operands[i] = code_register(machine->frame->code, detail->values[i]);
    }
    if (instr->opcode == OP_LOAD || instr->opcode == OP_STORE)
        detail->shape = machine_shape(machine, instr_access_type(instr));
    else
        detail->lane_wise = operation_of(instr, &detail->operation);
    if ((instr->opcode == OP_LOAD && instr->attachments) || instr_is_call(instr))
        detail->promises = promises_of_result(instr);
    if (instr->opcode == OP_RET)
        detail->promises = promises_of_return(instr->block->function);
    if (instr_is_call(instr)) {
        detail->view = gc_call_view(instr);
        OperandRange arguments = detail->view.arguments;
        detail->argument_promises = ARENA_ARRAY(arena, ValuePromises, arguments.count);
        for (uint32_t i = 0; i < arguments.count; i++)
            detail->argument_promises[i] = promises_of_argument(instr, arguments.first - 1 + i);
    }
    op->detail = detail;
    return detail;
}

static Cell *operand_cells(const Machine *machine, const Op *op, uint32_t index) {
    return machine_register(machine, op->detail->operands[index]);
}

static Operand *gather_operands(Machine *machine, const Op *op) {
    Operand *operands = ARENA_ARRAY(&machine->scratch, Operand, op->instr->operand_count);
    for (uint32_t i = 0; i < op->instr->operand_count; i++)
        operands[i] = (Operand){op->detail->values[i], operand_cells(machine, op, i)};
    return operands;
}

static bool may_equal(Arena *arena, const Lane *lane, Wide value) {
    Wide difference = wide_xor(arena, lane->bits, value);
    if (lane->state & CELL_EITHER)
        return wide_is_zero(difference) || wide_equal(difference, lane->loose);
    return wide_is_zero(wide_and(arena, difference, wide_not(arena, lane->loose)));
}

// "'br' Instruction", "'switch' Instruction". A hidden value may take any way that it fits.
static const Op *branch(Machine *machine, const Op *op) {
    const Instr *instr = op->instr;
    Arena *arena = &machine->scratch;
    const Cell *cell = operand_cells(machine, op, 0);
    if (cell->state & (CELL_POISON | CELL_UNDEF))
        machine_misuse(machine, "branch on", cell);
    machine->fuel--;
    if (instr->opcode == OP_BR)
        return op->targets[cell->state ? machine_fork(machine, 2) : !cell->bits];
    Lane lane = lane_read(arena, cell, instr_operand(instr, 0)->type->bits);
    VEC(uint32_t) ways = {0};
    for (uint32_t i = 1; i < instr_successor_count(instr); i++)
        if (may_equal(arena, &lane, *const_as_int(instr_operand(instr, 2 * i))))
            VEC_PUSH(arena, &ways, i);
    if (ways.count == 0 || lane.state)
        VEC_PUSH(arena, &ways, 0);
    return op->table
        ->successors[ways.items[ways.count > 1 ? machine_fork(machine, ways.count) : 0]];
}

static bool is_address_of(Machine *machine, const Cell *address, const Block *block) {
    Cell cell;
    if (block->address)
        constants_evaluate(machine, block->address, &cell);
    return block->address && cell.bits == address->bits;
}

static const Op *branch_indirectly(Machine *machine, const Op *op) {
    const Cell *address = operand_cells(machine, op, 0);
    access_require_defined(machine, address, "branch on");
    machine->fuel--;
    for (uint32_t i = 0; i < instr_successor_count(op->instr); i++)
        if (is_address_of(machine, address, instr_successor(op->instr, i)))
            return op->table->successors[i];
    // The target may have been given the address of a block of the source.
    bool is_certain = machine->side != SIDE_TARGET;
    FOR_EACH_BLOCK (block, op->instr->block->function)
        is_certain |= is_address_of(machine, address, block);
    machine_fail(machine, is_certain ? STOP_UNDEFINED : STOP_UNSUPPORTED,
                 "indirectbr to an address that is not among its destinations");
}

Object *step_make_slot(Machine *machine, const Value *maker, uint64_t size, uint64_t align) {
    Object *object = memory_allocate(machine, OBJECT_KIND_STACK, maker, size, align,
                                     (uint32_t)type_bits(maker->type));
    object->next = machine->frame->objects;
    machine->frame->objects = object;
    return object;
}

// The target's slot lies where the witness says, if it may.
static void follow_listed_address(Machine *machine, Object *slot) {
    const Wide *listed = evaluate_listed_choice(machine, 0, 0);
    uint64_t address = listed ? wide_low(*listed) : 0;
    if (address && address % slot->align == 0 &&
        slot->size < low_mask(type_bits(slot->maker->type)) - address &&
        memory_is_vacant(machine, address, slot->size))
        slot->address = slot->anchor = address;
}

// "'alloca' Instruction"
static void allocate(Machine *machine, const Op *op, Cell *result) {
    const Instr *instr = op->instr;
    Detail *detail = op->detail;
    if (!detail->examined) {
        detail->examined = true;
        detail->element_size = type_alloc_size(instr->source_type);
        FOR_EACH_USE (use, &instr->value)
            detail->starts_dead |= instr_intrinsic(use->user) == INTRINSIC_LIFETIME_START;
    }
    const Cell *count = operand_cells(machine, op, 0);
    if (count->state || type_is_scalable(instr->source_type) ||
        instr_operand(instr, 0)->type->bits > 64)
        machine_fail(machine, STOP_UNSUPPORTED, "the size of a stack slot is not known");
    uint64_t size = 0;
    if (__builtin_mul_overflow(count->bits, detail->element_size, &size))
        machine_fail(machine, STOP_EXHAUSTED, "the address space is full");
    Object *object = step_make_slot(machine, &instr->value, size, instr_align(instr));
    if (machine->trace)
        follow_listed_address(machine, object);
    if (detail->starts_dead) {
        object->dead = true;
        memory_close_window(object);
    }
    *result = machine_pointer(object);
}

static const Op *after_access(Machine *machine, const Op *op, bool is_volatile,
                              VolatileAccess access) {
    if (!is_volatile || !machine->world || access.size == 0)
        return op + 1;
    access.instr = op->instr;
    machine->volatile_access = access;
    machine->stop = STOP_VOLATILE;
    machine->op = op + 1;
    machine->fuel--;
    return NULL;
}

// "'atomicrmw' Instruction"
static void update(Machine *machine, const Instr *instr, const Shape *shape, const Cell *old,
                   const Cell *operand, Cell *stored) {
    if (instr->predicate == RMW_XCHG) {
        memcpy(stored, operand, shape->cells * sizeof(Cell));
        return;
    }
    Arena *arena = &machine->scratch;
    for (uint32_t i = 0; i < shape->lanes.count; i++) {
        const LaneSlot *slot = &shape->lanes.items[i];
        Lane lanes[] = {lane_read(arena, old + shape->first[i], slot->bits),
                        lane_read(arena, operand + shape->first[i], slot->bits)};
        uint32_t states = lanes[0].state | lanes[1].state;
        Operation operation;
        Lane lane = evaluate_poison(machine, slot->bits);
        if (instr->predicate != RMW_NAND &&
            operation_of_update(instr->predicate, slot->type, &operation))
            lane = evaluate_lane(machine, &operation, lanes, i);
        else if (!type_is_int(slot->type))
            machine_fail(machine, STOP_UNSUPPORTED,
                         "arithmetic on this float type is not modelled");
        else if (machine->side == SIDE_SOURCE && states && !(states & CELL_POISON))
            lane = evaluate_unknown(machine, slot->bits, states);
        else if (!(states & CELL_POISON))
            lane = (Lane){.bits = big_update(&(BigContext){.arena = arena}, instr->predicate,
                                             slot->type, (BigLane){lanes[0].bits, false},
                                             (BigLane){lanes[1].bits, false})
                                      .bits};
        lane_write(stored + shape->first[i], &lane);
    }
}

// "'cmpxchg' Instruction". Only the source's weak one fails for no reason.
static bool exchanges(Machine *machine, const Op *op, const Type *type, const Cell *old) {
    Operation equal = {.opcode = OP_ICMP,
                       .predicate = ICMP_EQ,
                       .from = type->kind,
                       .to = TYPE_INT,
                       .result_bits = 1,
                       .operand_count = 2};
    uint32_t bits = (uint32_t)type_bits(type);
    Lane lanes[] = {lane_read(&machine->scratch, old, bits),
                    lane_read(&machine->scratch, operand_cells(machine, op, 1), bits)};
    Lane lane = evaluate_lane(machine, &equal, lanes, 0);
    Cell same;
    lane_write(&same, &lane);
    if (same.state)
        machine_fail(machine, STOP_UNSUPPORTED, "cmpxchg compares values that are not defined");
    bool may_fail = machine->side == SIDE_SOURCE && (op->instr->flags & FLAG_WEAK);
    return same.bits && !(may_fail && machine_fork(machine, 2));
}

// No other thread sees a slot that has not escaped, so a pass may make its accesses plain.
static bool may_synchronize(const Machine *machine, const Cell *pointer) {
    const Object *object = machine_object(machine, pointer->object)->base;
    return machine->side != SIDE_SOURCE || !memory_is_local(object) || object->partner;
}

// With one thread, an atomic access is a plain one.
static const Op *access_memory(Machine *machine, const Op *op, Cell *result) {
    const Instr *instr = op->instr;
    const Type *type = instr_access_type(instr);
    const Shape *shape = op->detail->shape ? op->detail->shape : machine_shape(machine, type);
    Cell pointer = *operand_cells(machine, op, instr->opcode == OP_STORE);
    uint64_t align = machine->decode_mode & DECODE_MISALIGNED ? 1 : instr_align(instr);
    uint32_t access = ACCESS_ANY;
    if (machine->side == SIDE_SOURCE && !shape->size && (pointer.state || !pointer.bits))
        machine->unmodelled = "an access of no size through no object is not modelled";
    machine->progress += instr->ordering > ORDER_UNORDERED && may_synchronize(machine, &pointer);
    if (instr->opcode == OP_LOAD) {
        access = ACCESS_READ;
        access_load(machine, &pointer, align, shape, result);
        values_keep_promises(machine, &op->detail->promises, type, result, "a !noundef load gives");
    } else if (instr->opcode == OP_STORE) {
        access = ACCESS_WRITE;
        if (operand_cells(machine, op, 0)->state & CELL_STALE)
            machine->stale_store = instr;
        access_store(machine, &pointer, align, shape, operand_cells(machine, op, 0));
    } else {
        access_check(machine, &pointer, shape->size, align, ACCESS_WRITE);
        access_load(machine, &pointer, align, shape, result);
        if (instr->opcode == OP_ATOMICRMW) {
            Cell *stored = ARENA_ARRAY(&machine->scratch, Cell, shape->cells);
            update(machine, instr, shape, result, operand_cells(machine, op, 1), stored);
            access_store(machine, &pointer, align, shape, stored);
        } else {
            result[shape->cells] = cell_defined(exchanges(machine, op, type, result));
            if (result[shape->cells].bits)
                access_store(machine, &pointer, align, shape, operand_cells(machine, op, 2));
        }
    }
    return after_access(
        machine, op, instr->flags & FLAG_VOLATILE,
        (VolatileAccess){.pointer = pointer, .size = shape->size, .access = access});
}

// Its first two lanes are the exception's pointer and selector, where they have those types.
static void carry_exception(Machine *machine, const Type *type, Cell *cells, bool lands) {
    const Shape *shape = machine_shape(machine, type);
    if (lands)
        cells_fill(cells, shape, 0);
    for (uint32_t i = 0; i < MIN(shape->lanes.count, 2); i++) {
        const LaneSlot *slot = &shape->lanes.items[i];
        if (i == 0 ? !type_is_ptr(slot->type) : slot->bits != 32)
            continue;
        Cell *lane = cells + shape->first[i];
        *(lands ? lane : &machine->exception[i]) = lands ? machine->exception[i] : *lane;
    }
}

// The first operand that knows where its poison was made, or NULL.
static const Cell *blamed_operand(const Machine *machine, const Op *op) {
    for (uint32_t i = 0; op->instr->opcode != OP_PHI && i < op->instr->operand_count; i++)
        if (op->detail->operands[i] != REGISTER_NONE &&
            (operand_cells(machine, op, i)->state & CELL_BLAMED))
            return operand_cells(machine, op, i);
    return NULL;
}

static const Op *interpret(Machine *machine, Op *op) {
    const Detail *detail = op->detail;
    const Instr *instr = op->instr;
    const Type *type = instr->value.type;
    Cell *result = machine_register(machine, op->result);
    switch ((Opcode)instr->opcode) {
    case OP_RET:
        return step_return(machine, op);
    case OP_BR:
    case OP_SWITCH:
        return branch(machine, op);
    case OP_INDIRECTBR:
        return branch_indirectly(machine, op);
    case OP_CALL:
    case OP_INVOKE:
        return step_call(machine, op);
    case OP_RESUME:
        carry_exception(machine, instr_operand(instr, 0)->type, operand_cells(machine, op, 0),
                        false);
        return step_unwind(machine, op);
    case OP_LANDINGPAD:
        carry_exception(machine, type, result, true);
        break;
    case OP_UNREACHABLE:
        machine_fail(machine, STOP_UNDEFINED, "unreachable is reached");
    case OP_LOAD:
    case OP_STORE:
    case OP_CMPXCHG:
    case OP_ATOMICRMW:
        return access_memory(machine, op, result);
    case OP_FENCE:
        machine->progress++;
        break;
    case OP_ALLOCA:
        allocate(machine, op, result);
        break;
    case OP_GEP:
        pointers_gep(machine, instr->flags, instr->source_type, gather_operands(machine, op),
                     instr->operand_count, type, result);
        break;
    case OP_PHI:
        values_fast_math(machine, instr->flags, type, result);
        break;
    case OP_FREEZE:
        values_freeze(machine, type, operand_cells(machine, op, 0), result);
        break;
    case OP_BITCAST:
    case OP_INTTOPTR:
    case OP_ADDRSPACECAST:
        values_cast(machine, instr->opcode, *gather_operands(machine, op), type, result);
        break;
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR:
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE:
        values_rearrange(machine, instr, gather_operands(machine, op), result);
        break;
    case OP_VA_ARG:

        program_next_variadic(machine, operand_cells(machine, op, 0), type, result);
        break;
    case OP_CALLBR:
        machine_fail(machine, STOP_UNSUPPORTED, "callbr is not modelled");
    case OP_CATCHSWITCH:
    case OP_CATCHRET:
    case OP_CLEANUPRET:
    case OP_CATCHPAD:
    case OP_CLEANUPPAD:
        machine_fail(machine, STOP_UNSUPPORTED, "funclets are not modelled");
    default:
        if (!detail->lane_wise)
            machine_fail(machine, STOP_UNSUPPORTED,
                         "arithmetic on this float type is not modelled");
        values_lane_wise(machine, &detail->operation, gather_operands(machine, op), type, result);
        break;
    }
    return op + op->span;
}

const Op *step_instruction(Machine *machine, Op *op) {
    if (machine->scratch.next != machine->scratch_start) {
        arena_reset(&machine->scratch);
        machine->scratch_start = machine->scratch.next;
    }
    machine->op = op;
    machine->toil += TOIL_OF_INSTRUCTION;
    detail_of(machine, op);
    if (machine->world || instr_is_call(op->instr) || op->instr->value.type->kind == TYPE_VOID)
        return interpret(machine, op);
    const Cell *blamed = blamed_operand(machine, op);
    uint64_t maker = blamed ? blamed->loose : (uintptr_t)op->instr;
    const Op *next = interpret(machine, op);
    Cell *result = machine_register(machine, op->result);
    if (result->state & CELL_POISON)
        *result = (Cell){result->bits, CELL_POISON | CELL_BLAMED, result->object, maker};
    return next;
}
