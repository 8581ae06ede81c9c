// Address arithmetic, and what the source may know about the addresses of its local objects: their
// alignment, distances within one, and that live ones overlap nothing.
#include "verify/interp/access.h"
#include "verify/interp/aliasing.h"
#include "verify/interp/evaluate.h"
#include "verify/semantics/big.h"
#include "verify/semantics/small.h"

static const Object *local_object(const Machine *machine, const Lane *lane) {
    const Object *object = machine_object(machine, lane->object);
    return memory_is_local(object) ? object->base : NULL;
}

// "'getelementptr' Instruction". The object need not be alive.
static bool stays_inside(Machine *machine, uint32_t provenance, uint64_t from, uint64_t to) {
    const Object *object = machine_object(machine, provenance)->base;
    if (machine->side != SIDE_SOURCE && from != 0 &&
        (provenance <= PROVENANCE_ANY || (object->recycled && from < object->address)))
        return true;
    Cell low = {.bits = MIN(from, to), .object = provenance};
    return access_resolve(machine, &low, MAX(from, to) - low.bits) != NULL;
}

static Lane read_operand(Machine *machine, const Operand *operand, uint32_t lane,
                         uint32_t position) {
    const Type *type = operand->value->type;
    uint32_t bits = (uint32_t)type_bits(type_scalar(type));
    Lane read =
        lane_read(&machine->scratch,
                  operand->cells + (type_is_vector(type) ? lane * cells_for_bits(bits) : 0), bits);
    if (machine->side == SIDE_TARGET && (read.state & CELL_LOOSE)) {
        read.bits = evaluate_pick(machine, &read, 1 + position, lane);
        read.state = 0;
    }
    return read;
}

static BigResult take_step(Machine *machine, uint32_t flags, Wide address, Wide *total, Wide index,
                           uint64_t stride) {
    if (index.bits > 64)
        return big_gep_step(&(BigContext){.arena = &machine->scratch}, flags, address, total, index,
                            stride);
    SmallBits sum = {total->small, total->bits};
    SmallResult moved = small_gep_step(NULL, flags, (SmallBits){address.small, address.bits}, &sum,
                                       (SmallBits){index.small, index.bits}, stride);
    total->small = sum.value;
    return (BigResult){{.bits = address.bits, .small = moved.bits.value}, moved.poison, false};
}

static Lane gep_lane(Machine *machine, uint32_t flags, Type *type, const Operand *operands,
                     uint32_t count, uint32_t lane) {
    Lane pointer = read_operand(machine, &operands[0], lane, 0);
    uint32_t states = pointer.state;
    Wide total = {.bits = type_index_bits(operands[0].value->type)};
    const Object *unplaced = machine->side == SIDE_SOURCE ? local_object(machine, &pointer) : NULL;
    bool bounded = (flags & FLAG_INBOUNDS) || (flags && unplaced);
    bool nonzero = false;
    bool broken = false;
    uint64_t base = pointer.bits.small;
    for (uint32_t i = 1; i < count; i++) {
        GepStep step = gep_step(&type, operands[i].value, i == 1);
        if (step.scalable)
            machine_fail(machine, STOP_UNSUPPORTED, "scalable vectors are not modelled");
        Lane index = read_operand(machine, &operands[i], lane, i);
        states |= index.state;
        nonzero |= !wide_is_zero(index.bits);
        BigResult moved =
            take_step(machine, flags, pointer.bits, &total,
                      step.is_field ? (Wide){.bits = 2, .small = 1} : index.bits, step.bytes);
        broken |= moved.poison;
        if (bounded && !broken && !states && moved.bits.small != pointer.bits.small)
            broken = !stays_inside(machine, pointer.object, pointer.bits.small, moved.bits.small);
        pointer.bits = moved.bits;
    }
    // Indices that are not zero but move nothing: the target is given the benefit of the doubt.
    if (bounded && nonzero && !states && !broken && machine->side == SIDE_SOURCE)
        broken = !stays_inside(machine, pointer.object, base, base);
    uint32_t width = pointer.bits.bits;
    if ((states & CELL_POISON) || (states ? flags != 0 : broken)) {
        machine->coarse |= !(states & CELL_POISON) && (states || !(flags & FLAG_INBOUNDS));
        Lane poison = evaluate_poison(machine, width);
        poison.state |= states & CELL_STALE;
        return poison;
    }
    Lane result = states ? evaluate_unknown(machine, width, states) : pointer;
    result.object = pointer.object;
    result.state = states ? result.state : 0;
    return result;
}

void pointers_gep(Machine *machine, uint32_t flags, Type *source_type, const Operand *operands,
                  uint32_t count, const Type *type, Cell *result) {
    uint32_t lanes = type_is_vector(type) ? (uint32_t)type->count : 1;
    for (uint32_t i = 0; i < lanes; i++) {
        Lane lane = gep_lane(machine, flags, source_type, operands, count, i);
        lane_write(&result[i], &lane);
    }
}

static void hide(Machine *machine, Lane *lane, const Object *object) {
    lane->loose.small |= low_mask(lane->bits.bits) & ~(object->align - 1);
    lane->state = lane->state & CELL_UNDEF ? CELL_UNDEF : CELL_HIDDEN;
    machine->coarse = true;
}

static bool points_into(const Machine *machine, const Lane *lane) {
    const Object *object = machine_object(machine, lane->object)->base;
    // An input that may still grow is as good as one that has.
    return !object->dead && (object->growable || memory_holds(object, lane->bits.small, 1));
}

// Whether the made-up addresses compare as all others would.
static bool compare_alike(const Machine *machine, const Operation *operation, const Lane *a,
                          const Lane *b) {
    const Object *left = local_object(machine, a);
    const Object *right = local_object(machine, b);
    bool equality = operation->predicate <= ICMP_NE;
    if (operation->flags || predicate_is_signed(operation->predicate))
        return false;
    if (left == right)
        return equality ||
               (memory_holds(left, a->bits.small, 0) && memory_holds(left, b->bits.small, 0));
    const Lane *other = left ? b : a;
    if (!(left && right) && other->bits.small == 0)
        return memory_holds(left ? left : right, (left ? a : b)->bits.small, 0);
    return equality && points_into(machine, a) && points_into(machine, b);
}

// Sums and differences of integers that came from addresses.
static bool follow_address(const Operation *operation, Lane *operands, Lane *result) {
    Lane *a = &operands[0];
    Lane *b = &operands[1];
    Opcode opcode = operation->opcode;
    if (operation->flags || operation->operand_count != 2 ||
        !((a->state | b->state) & CELL_ADDRESS))
        return false;
    if ((a->state & b->state & CELL_ADDRESS) && a->object == b->object &&
        (opcode == OP_SUB || (opcode == OP_ICMP && operation->predicate <= ICMP_NE))) {
        a->state = b->state = 0;
        return false;
    }
    if (!(opcode == OP_ADD && !(a->state && b->state)) && !(opcode == OP_SUB && !b->state))
        return false;
    *result = a->state ? *a : *b;
    result->bits = big_binary(&(BigContext){0}, opcode, a->bits, b->bits);
    return true;
}

// "Pointer Capture": whether a comparison or a cast shows more of a parameter's address than its
// `captures` allows. Two pointers into one parameter show only their distance.
static bool shows_address(const Machine *machine, const Operation *operation,
                          const Lane *operands) {
    bool compares = operation->opcode == OP_ICMP;
    if (operation->to != TYPE_INT || (compares && operands[0].object == operands[1].object))
        return false;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        const AttrSet *attrs =
            aliasing_parameter_attrs(machine, &(Cell){.object = operands[i].object});
        bool tests_null = compares && !operands[!i].state && wide_is_zero(operands[!i].bits);
        if (tests_null && (attr_has(attrs, ATTR_NONNULL) || attr_has(attrs, ATTR_DEREFERENCEABLE) ||
                           attr_has(attrs, ATTR_DEREFERENCEABLE_OR_NULL)))
            continue;
        uint64_t shown = tests_null ? CAPTURE_ADDRESS_IS_NULL : CAPTURE_ADDRESS;
        if (shown & ~attr_number(attrs, ATTR_CAPTURES, CAPTURE_ALL))
            return true;
    }
    return false;
}

bool pointers_evaluate(Machine *machine, const Operation *operation, Lane *operands, Lane *result) {
    if (operation->from != TYPE_PTR)
        return follow_address(operation, operands, result);
    if (shows_address(machine, operation, operands))
        machine->unmodelled = "the source looks at an address against its captures";
    bool compares = operation->opcode == OP_ICMP;
    const Object *first = local_object(machine, &operands[0]);
    const Object *second = compares ? local_object(machine, &operands[1]) : NULL;
    if (!first && !second)
        return false;
    bool exact = !operands[0].state && (!compares || !operands[1].state);
    if (compares && exact && compare_alike(machine, operation, &operands[0], &operands[1]))
        return false;
    if (operation->intrinsic == INTRINSIC_PTRMASK && exact && !operands[1].state &&
        (~operands[1].bits.small & low_mask(operands[1].bits.bits)) < first->align)
        return false;
    if (first)
        hide(machine, &operands[0], first);
    if (second)
        hide(machine, &operands[1], second);
    if (!exact || compares || operation->opcode == OP_CALL ||
        operation->result_bits != operands[0].bits.bits)
        return false;
    *result = operands[0];
    result->state |= CELL_ADDRESS;
    return true;
}
