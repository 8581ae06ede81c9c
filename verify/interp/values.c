// Instructions on whole values: lane by lane, or moving lanes and bits about.
#include "verify/interp/access.h"
#include "verify/interp/evaluate.h"
#include "verify/interp/world.h"
#include "verify/semantics/big.h"

// A freeze among two values is followed both ways while the source has made few such choices.
enum { EXACT_FREEZES = 4 };

static uint32_t lane_bits(const Type *type) {
    return MAX((uint32_t)type_bits(type_scalar(type)), 1);
}

static Lane read_lane(Machine *machine, const Shape *shape, const Cell *cells, uint32_t index) {
    return lane_read(&machine->scratch, cells + shape->first[index],
                     shape->lanes.items[index].bits);
}

void values_lane_wise(Machine *machine, const Operation *operation, const Operand *operands,
                      const Type *type, Cell *result) {
    const Shape *shape = type_is_aggregate(type) ? machine_shape(machine, type) : NULL;
    uint32_t count = shape ? shape->lanes.count : type_is_vector(type) ? (uint32_t)type->count : 1;
    Operation each = *operation;
    Lane lanes[3];
    Lane scalars[3];
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        const Type *own = operands[i].value->type;
        if (type_is_vector(own) || type_is_aggregate(own))
            continue;
        scalars[i] = lane_read(&machine->scratch, operands[i].cells, lane_bits(own));
        // One use has one value, however many lanes it serves.
        if (count > 1 && machine->side == SIDE_TARGET && (scalars[i].state & CELL_LOOSE))
            scalars[i] = (Lane){.bits = evaluate_pick(machine, &scalars[i], 1 + i, 0)};
    }
    for (uint32_t lane = 0; lane < count; lane++) {
        for (uint32_t i = 0; i < operation->operand_count; i++) {
            const Type *own = operands[i].value->type;
            uint32_t bits = shape && i ? 0 : lane_bits(own);
            lanes[i] = shape && i ? read_lane(machine, shape, operands[i].cells, lane)
                       : type_is_vector(own)
                           ? lane_read(&machine->scratch,
                                       operands[i].cells + lane * cells_for_bits(bits), bits)
                           : scalars[i];
        }
        if (shape) {
            each.to = shape->lanes.items[lane].type->kind;
            each.result_bits = shape->lanes.items[lane].bits;
        }
        Lane value = evaluate_lane(machine, &each, lanes, lane);
        lane_write(result + (shape ? shape->first[lane] : lane * cells_for_bits(value.bits.bits)),
                   &value);
    }
}

// "'bitcast .. to' Instruction": lane `index` of `to`, cut from the lanes of `from` that it covers.
static Lane regroup(Machine *machine, const Shape *from, const Cell *cells, const Shape *to,
                    uint32_t index) {
    Arena *arena = &machine->scratch;
    uint32_t piece = from->lanes.items[0].bits;
    uint32_t bits = to->lanes.items[0].bits;
    uint32_t low = lanes_shift(index, to->lanes.count, bits, machine->big_endian);
    Lane lane = evaluate_poison(machine, bits);
    lane.state = 0;
    uint32_t loose_pieces = 0;
    for (uint32_t at = low / piece; at * piece < low + bits; at++) {
        Lane part =
            read_lane(machine, from, cells, machine->big_endian ? from->lanes.count - 1 - at : at);
        uint32_t skipped = low > at * piece ? low - at * piece : 0;
        uint32_t position = at * piece + skipped - low;
        Wide *sums[] = {&lane.bits, &lane.loose};
        Wide parts[] = {part.bits, part.loose};
        for (size_t i = 0; i < COUNT_OF(parts); i++) {
            Wide moved = wide_zext(arena, wide_lshr(arena, parts[i], skipped), bits);
            *sums[i] = wide_or(arena, *sums[i], wide_shl(arena, moved, position));
        }
        lane.state |= part.state & (CELL_POISON | CELL_LOOSE | CELL_EITHER);
        loose_pieces += (part.state & CELL_LOOSE) != 0;
    }
    if (lane.state & CELL_UNDEF)
        lane.state &= ~CELL_HIDDEN;
    if (machine->side != SIDE_TARGET && (lane.state & CELL_EITHER)) {
        machine->coarse |= from->lanes.count != to->lanes.count;
        if (loose_pieces > 1)
            lane.state &= ~CELL_EITHER;
    }
    return lane;
}

static Lane integer_to_pointer(Machine *machine, Lane lane, uint32_t bits) {
    bool follows = (lane.state & CELL_ADDRESS) && lane.bits.bits == bits;
    return (Lane){wide_zext(&machine->scratch, lane.bits, bits),
                  wide_zext(&machine->scratch, lane.loose, bits),
                  follows ? 0 : lane.state & ~(CELL_ADDRESS | CELL_NONZERO),
                  follows ? lane.object : PROVENANCE_ANY};
}

void values_cast(Machine *machine, Opcode opcode, Operand operand, const Type *type, Cell *result) {
    const Shape *from = machine_shape(machine, operand.value->type);
    const Shape *to = machine_shape(machine, type);
    bool pointers = type_is_ptr(type_scalar(type));
    if (!from || !to ||
        (opcode == OP_ADDRSPACECAST && lane_bits(type) != lane_bits(operand.value->type)))
        machine_fail(machine, STOP_UNSUPPORTED, "this cast is not modelled");
    for (uint32_t i = 0; i < to->lanes.count; i++) {
        if (pointers && opcode != OP_INTTOPTR) {
            result[i] = operand.cells[i];
            continue;
        }
        Lane lane = pointers
                        ? integer_to_pointer(machine, read_lane(machine, from, operand.cells, i),
                                             lane_bits(type))
                        : regroup(machine, from, operand.cells, to, i);
        // Two members with one provenance could not be told from a pointer's bytes in memory.
        if (pointers && ((lane.state & CELL_EITHER) || (!lane.state && wide_is_zero(lane.bits))))
            lane.object = PROVENANCE_NONE;
        lane_write(result + to->first[i], &lane);
    }
}

// "'freeze' Instruction"
void values_freeze(Machine *machine, const Type *type, const Cell *operand, Cell *result) {
    const Shape *shape = machine_shape(machine, type);
    Arena *arena = &machine->scratch;
    for (uint32_t i = 0; i < shape->lanes.count; i++) {
        Lane lane = read_lane(machine, shape, operand, i);
        if (lane.state & CELL_POISON) {
            lane = evaluate_poison(machine, lane.bits.bits);
            lane.loose = wide_not(arena, lane.loose);
            lane.state = CELL_UNDEF;
        }
        if (!(lane.state & CELL_UNDEF)) {
            lane_write(result + shape->first[i], &lane);
            continue;
        }
        bool two = (lane.state & CELL_EITHER) || wide_popcount(lane.loose) == 1;
        if (machine->side != SIDE_SOURCE) {
            lane.bits = evaluate_pick(machine, &lane, 0, i);
            lane.state = 0;
        } else if (two && machine->forks.count < EXACT_FREEZES) {
            lane.bits =
                machine_fork(machine, 2) ? wide_xor(arena, lane.bits, lane.loose) : lane.bits;
            lane.state = 0;
        } else {
            lane.state ^= CELL_UNDEF | CELL_HIDDEN;
            machine->coarse = true;
        }
        lane_write(result + shape->first[i], &lane);
    }
}

// The lane that an index names, or -1 where the result is poison.
static int64_t named_lane(Machine *machine, const Operand *index, uint32_t position,
                          uint64_t count) {
    Arena *arena = &machine->scratch;
    Lane lane = lane_read(arena, index->cells, lane_bits(index->value->type));
    if (lane.state & CELL_POISON)
        return -1;
    if (lane.state && machine->side == SIDE_SOURCE) {
        machine->coarse = true;
        return -1;
    }
    uint64_t number =
        wide_saturate(lane.state ? evaluate_pick(machine, &lane, 1 + position, 0) : lane.bits);
    return number < count ? (int64_t)number : -1;
}

static void copy_lane(Cell *to, const Cell *vector, int64_t lane, uint32_t bits) {
    if (lane < 0)
        lane_fill(to, bits, CELL_POISON);
    else
        memcpy(to, vector + lane * cells_for_bits(bits), cells_for_bits(bits) * sizeof(Cell));
}

void values_rearrange(Machine *machine, const Instr *instr, const Operand *operands, Cell *result) {
    const Type *type = operands[0].value->type;
    const Shape *shape = machine_shape(machine, type);
    const Cell *cells = operands[0].cells;
    if (instr->opcode == OP_INSERTELEMENT || instr->opcode == OP_INSERTVALUE)
        memmove(result, cells, shape->cells * sizeof(Cell));
    if (type_is_aggregate(type)) {
        uint32_t first = shape->first[lanes_at_path(type, instr->path)];
        bool inserts = instr->opcode == OP_INSERTVALUE;
        const Type *member = inserts ? operands[1].value->type : instr->value.type;
        memmove(inserts ? result + first : result, inserts ? operands[1].cells : cells + first,
                machine_shape(machine, member)->cells * sizeof(Cell));
        return;
    }
    uint32_t bits = lane_bits(type);
    int64_t count = (int64_t)type->count;
    if (instr->opcode == OP_EXTRACTELEMENT) {
        copy_lane(result, cells, named_lane(machine, &operands[1], 1, count), bits);
    } else if (instr->opcode == OP_INSERTELEMENT) {
        int64_t lane = named_lane(machine, &operands[2], 2, count);
        if (lane < 0)
            cells_fill(result, shape, CELL_POISON);
        else
            copy_lane(result + shape->first[lane], operands[1].cells, 0, bits);
    } else {
        for (uint32_t i = 0; i < instr->value.type->count; i++) {
            int64_t lane = lanes_shuffle_source(instr, i);
            copy_lane(result + i * cells_for_bits(bits), operands[lane >= count].cells,
                      lane >= count ? lane - count : lane, bits);
        }
    }
}

static uint64_t note_question(void *asked, ChoiceKind kind, uint32_t bits) {
    (void)kind;
    (void)bits;
    *(bool *)asked = true;
    return 0;
}

void values_combine(Machine *machine, const Instr *instr, const Operand *operands, uint32_t count,
                    Cell *result) {
    Arena *arena = &machine->scratch;
    const BigLane **inputs = ARENA_ARRAY(arena, const BigLane *, count);
    uint32_t states = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Shape *shape = machine_shape(machine, operands[i].value->type);
        BigLane *lanes = ARENA_ARRAY(arena, BigLane, shape->lanes.count);
        for (uint32_t j = 0; j < shape->lanes.count; j++) {
            Lane lane = read_lane(machine, shape, operands[i].cells, j);
            bool picks = (lane.state & CELL_LOOSE) && machine->side != SIDE_SOURCE;
            lanes[j] = (BigLane){picks ? evaluate_pick(machine, &lane, 2 + i, j) : lane.bits,
                                 lane.state & CELL_POISON};
            states |= lane.state & CELL_LOOSE;
        }
        inputs[i] = lanes;
    }
    const Shape *shape = machine_shape(machine, instr->value.type);
    BigLane *outputs = ARENA_ARRAY(arena, BigLane, shape->lanes.count);
    bool asked = false;
    if (big_evaluate(&(BigContext){arena, note_question, &asked}, instr, inputs, outputs))
        machine_fail(machine, STOP_UNDEFINED, "an intrinsic is used outside its domain");
    bool source = machine->side == SIDE_SOURCE;
    if (source && operation_allows_rewrites(instr->flags))
        machine->unmodelled = "fast-math flags allow rewrites";
    for (uint32_t i = 0; i < shape->lanes.count; i++) {
        Lane lane = {.bits = outputs[i].bits};
        bool x86 = instr_intrinsic(instr) == INTRINSIC_OTHER;
        if (outputs[i].poison || (source && states && (x86 || (instr->flags & FLAGS_POISON)))) {
            lane = evaluate_poison(machine, lane.bits.bits);
            machine->coarse |= states != 0;
        } else if (source && (states || asked)) {
            lane = evaluate_unknown(machine, lane.bits.bits, states);
        }
        lane_write(result + shape->first[i], &lane);
    }
}

void values_fast_math(Machine *machine, uint32_t flags, const Type *type, Cell *value) {
    const Shape *shape = machine_shape(machine, type);
    for (uint32_t i = 0; i < shape->lanes.count; i++) {
        const LaneSlot *slot = &shape->lanes.items[i];
        if (!float_is_modelled(slot->type->kind)) {
            machine->unmodelled = "fast-math flags on this type are not modelled";
            continue;
        }
        Operation select = {.opcode = OP_SELECT,
                            .flags = flags,
                            .from = TYPE_INT,
                            .to = slot->type->kind,
                            .result_bits = slot->bits,
                            .operand_count = 3};
        Lane lane = read_lane(machine, shape, value, i);
        Lane operands[] = {{.bits = {.bits = 1, .small = 1}}, lane, lane};
        lane = evaluate_lane(machine, &select, operands, i);
        lane_write(value + shape->first[i], &lane);
    }
}

static bool may_break(Machine *machine, const ValuePromises *promises, const Type *type,
                      const Lane *lane) {
    ValuePromises lax = *promises;
    if (machine->decode_mode & DECODE_MISALIGNED) {
        lax.align = 0;
        promises = &lax;
    }
    BigContext context = {.arena = &machine->scratch};
    if (big_breaks(&context, promises, type, lane->bits))
        return true;
    if (machine->side == SIDE_SOURCE && type_is_ptr(type) && !lane->state) {
        const Object *object = machine_object(machine, lane->object);
        return memory_is_local(object) && promises->align > object->base->align;
    }
    if (!lane->state)
        return false;
    if (machine->side == SIDE_SOURCE && !(lane->state & CELL_EITHER)) {
        machine->coarse = true;
        return true;
    }
    return big_breaks(&context, promises, type, wide_xor(context.arena, lane->bits, lane->loose));
}

static void require_dereferenceable(Machine *machine, const ValuePromises *promises,
                                    const Cell *pointer) {
    uint64_t size =
        MAX(promises->dereferenceable, pointer->bits ? promises->dereferenceable_or_null : 0);
    if (size == 0)
        return;
    access_require_defined(machine, pointer, "dereferenceable is promised of");
    Object *object = access_resolve(machine, pointer, size);
    if (!object || (object->dead && object->kind != OBJECT_KIND_STACK)) {
        machine->culprit = *pointer;
        machine_fail(machine, STOP_UNDEFINED, "a pointer is less dereferenceable than is promised");
    }
    // What is promised of an argument holds only as the call begins.
    bool lasts = !instr_is_call(machine->op->instr) || machine->entering || machine->call.begun;
    if (lasts && object->kind == OBJECT_KIND_SHARED && machine->side == SIDE_SOURCE)
        world_shared(machine->world, object)->pinned = true;
}

void values_keep_promises(Machine *machine, const ValuePromises *promises, const Type *type,
                          Cell *value, const char *use) {
    if (!promises_any(promises))
        return;
    const Shape *shape = machine_shape(machine, type);
    for (uint32_t i = 0; i < shape->lanes.count; i++) {
        const LaneSlot *slot = &shape->lanes.items[i];
        Cell *cell = value + shape->first[i];
        if (promises_may_poison(promises) && !(cell->state & CELL_POISON)) {
            Lane lane = read_lane(machine, shape, value, i);
            if (may_break(machine, promises, slot->type, &lane)) {
                if (promises->noundef)
                    machine_fail(machine, STOP_UNDEFINED,
                                 "a noundef value breaks its range, class, nonnull or align");
                lane_fill(cell, slot->bits, CELL_POISON);
            }
        }
        if (promises->noundef && (cell->state & (CELL_POISON | CELL_UNDEF)))
            machine_misuse(machine, use, cell);
        if (type_is_ptr(slot->type))
            require_dereferenceable(machine, promises, cell);
    }
}
