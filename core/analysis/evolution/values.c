// Describes values on demand, from their operands. The bits of arithmetic are always known. Its
// signed or unsigned number is the same arithmetic on the operands' numbers where a flag or a proof
// at the instruction rules out wrapping, and a wrap of the bits otherwise. Casts only choose a
// reading. The recursion has a fixed depth, below which values are leaves.
#include "core/analysis/evolution/internal.h"

enum { DEPTH_LIMIT = 40, JOIN_LIMIT = 4 };

uint32_t scev_width(const Type *type) {
    if (type_is_int(type))
        return type->bits <= 64 ? type->bits : 0;
    if (!type_is_ptr(type))
        return 0;
    uint32_t bits = type_index_bits(type);
    return bits <= 64 && bits == type_bits(type) ? bits : 0;
}

static Description *describe(Scev *scev, Value *value);

// Joins the undef leaves of an operand to those found so far. False where they overlap.
static bool join_leaves(Scev *scev, uint64_t *leaves, Value *operand) {
    uint64_t own = describe(scev, operand)->undef_leaves;
    bool independent = !(*leaves & own);
    *leaves |= own;
    return independent;
}

// ---- Arithmetic

const Poly *scev_operation(Scev *scev, Opcode opcode, Value *left, Value *right, Reading reading) {
    Algebra *algebra = &scev->algebra;
    const Poly *a = scev_read(scev, left, reading);
    const Wide *amount = const_as_int(right);
    switch (opcode) {
    case OP_ADD:
    case OP_OR:
        return poly_add(algebra, a, scev_read(scev, right, reading));
    case OP_SUB:
        return poly_subtract(algebra, a, scev_read(scev, right, reading));
    case OP_MUL:
        return poly_multiply(algebra, a, scev_read(scev, right, reading));
    case OP_SHL:
        return amount && amount->small < amount->bits
                   ? poly_affine(algebra, a, integer_power((uint32_t)amount->small), 0)
                   : NULL;
    default:
        return NULL;
    }
}

const Poly *gep_offset(Scev *scev, const Instr *gep, Reading reading, uint64_t *undef_leaves) {
    uint32_t width = scev_width(gep->value.type);
    const Poly *offset = poly_constant(&scev->algebra, 0);
    Type *type = gep->source_type;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        Value *index = instr_operand(gep, i);
        GepStep step = gep_step(&type, index, i == 1);
        uint32_t index_width = scev_width(index->type);
        if (step.scalable || step.bytes >> (width - 1) || !index_width ||
            (index_width > width && reading != READ_BITS) ||
            !join_leaves(scev, undef_leaves, index))
            return NULL;
        Reading wanted = index_width >= width && reading == READ_BITS ? READ_BITS : READ_SIGNED;
        offset = step.is_field ? poly_offset(&scev->algebra, offset, step.bytes)
                               : poly_add_scaled(&scev->algebra, offset,
                                                 scev_read(scev, index, wanted), step.bytes);
    }
    return offset;
}

bool flags_forbid_wrap(const Instr *instr, Reading reading) {
    // Language Reference, "getelementptr": nusw adds signed offsets to an unsigned address.
    if (instr->opcode == OP_GEP)
        return reading == READ_UNSIGNED && (instr->flags & FLAG_NUSW);
    return instr->flags & (FLAG_DISJOINT | (reading == READ_SIGNED ? FLAG_NSW : FLAG_NUW));
}

bool scev_is_checked_arithmetic(const Instr *instr, Opcode *opcode, bool *is_signed) {
    // The table lists them in pairs, the signed one first: add, sub and mul, then add and sub.
    static const Opcode opcodes[] = {OP_ADD, OP_SUB, OP_MUL, OP_ADD, OP_SUB};
    uint32_t place = (uint32_t)instr_intrinsic(instr) - INTRINSIC_SADD_OVERFLOW;
    if (place / 2 >= COUNT_OF(opcodes) || instr->opcode != OP_CALL)
        return false;
    *opcode = opcodes[place / 2];
    *is_signed = place % 2 == 0;
    return true;
}

const Instr *checked_arithmetic_of(const Instr *instr, Opcode *opcode) {
    if (instr->opcode != OP_EXTRACTVALUE || instr->path->indices[0])
        return NULL;
    const Instr *call = value_as_instr(instr_operand(instr, 0));
    return call && scev_is_checked_arithmetic(call, opcode, &(bool){false}) ? call : NULL;
}

// An `or` that only sets bits which are known to be clear.
static bool is_addition(Scev *scev, const Instr *instr) {
    const Wide *low = const_as_int(instr_operand(instr, 1));
    return (instr->flags & FLAG_DISJOINT) ||
           (low && poly_is_multiple(scev_read(scev, instr_operand(instr, 0), READ_BITS),
                                    integer_power(integer_length(low->small))));
}

// The instruction's arithmetic on one reading of its operands. It has the instruction's bits.
static const Poly *arithmetic(Scev *scev, const Instr *instr, Reading reading) {
    Algebra *algebra = &scev->algebra;
    Value *left = instr_operand(instr, 0);
    Opcode opcode;
    const Instr *call = checked_arithmetic_of(instr, &opcode);
    if (call)
        return scev_operation(scev, opcode, call_argument(call, 0), call_argument(call, 1),
                              reading);
    switch (instr->opcode) {
    case OP_TRUNC:
        return scev_read(scev, left, reading);
    case OP_GEP:
        return poly_add(algebra, scev_read(scev, left, reading),
                        gep_offset(scev, instr, reading, &(uint64_t){0}));
    case OP_XOR:
        if (instr_operand(instr, 1) != const_int(left->type, -1))
            return NULL;
        return poly_affine(algebra, scev_read(scev, left, reading), -1,
                           reading == READ_UNSIGNED ? integer_power(left->type->bits) - 1 : -1);
    case OP_OR:
        if (!is_addition(scev, instr))
            return NULL;
        break;
    case OP_ADD:
        // Adding a large unsigned constant is meant as a subtraction.
        if (reading == READ_UNSIGNED && !(instr->flags & FLAG_NUW) &&
            const_as_int(instr_operand(instr, 1)))
            return poly_add(algebra, scev_read(scev, left, reading),
                            scev_read(scev, instr_operand(instr, 1), READ_SIGNED));
        break;
    case OP_SUB:
    case OP_MUL:
    case OP_SHL:
        break;
    default:
        return NULL;
    }
    return scev_operation(scev, instr->opcode, left, instr_operand(instr, 1), reading);
}

// ---- Operations that give a number by nature

static const Poly *number_of_mask(Scev *scev, Value *operand, uint64_t mask, uint32_t width) {
    Algebra *algebra = &scev->algebra;
    uint32_t low = mask ? (uint32_t)__builtin_ctzll(mask) : 0, high = integer_length(mask);
    if (!mask || (mask | low_mask(low)) != low_mask(high))
        return NULL;
    const Poly *bits = scev_read(scev, operand, READ_BITS), *whole = NULL;
    if (bits->extent.iterates || high == width) {
        whole = scev_read(scev, operand, READ_UNSIGNED);
        Place place = {.block = bits->extent.home};
        if (high < width && !scev_prove_within(scev, &place, whole, interval_of_width(high, false)))
            whole = NULL;
    }
    if (!whole)
        whole = poly_wrap(algebra, bits, high, false);
    const Poly *unit = poly_constant(algebra, integer_power(low));
    return poly_multiply(algebra, unit, poly_quotient(algebra, whole, unit));
}

static const Poly *number_of_division(Scev *scev, const Instr *instr, Reading reading) {
    Value *left = instr_operand(instr, 0), *right = instr_operand(instr, 1);
    if (reading == READ_SIGNED && !(scev_prove_not_negative(scev, instr->block, right) &&
                                    scev_prove_not_negative(scev, instr->block, left)))
        return NULL;
    bool is_quotient = instr->opcode == OP_UDIV || instr->opcode == OP_SDIV;
    return (is_quotient ? poly_quotient : poly_remainder)(
        &scev->algebra, scev_read(scev, left, reading), scev_read(scev, right, reading));
}

static const Poly *number_of_extreme(Scev *scev, Predicate prefers_left, Value *left, Value *right,
                                     Reading *reading) {
    *reading = reading_of(predicate_is_signed(prefers_left));
    return poly_extreme(&scev->algebra, scev_predicate_is_less(prefers_left) ? ATOM_MIN : ATOM_MAX,
                        scev_read(scev, left, *reading), scev_read(scev, right, *reading));
}

Predicate scev_extreme_predicate(const Instr *instr) {
    switch (instr_intrinsic(instr)) {
    case INTRINSIC_SMAX:
        return ICMP_SGE;
    case INTRINSIC_SMIN:
        return ICMP_SLE;
    case INTRINSIC_UMAX:
        return ICMP_UGE;
    case INTRINSIC_UMIN:
        return ICMP_ULE;
    default:
        return ICMP_EQ;
    }
}

// A select reads its operands twice, so they must not be undef.
static const Poly *number_of_select(Scev *scev, const Instr *select, Reading *reading) {
    const Instr *compare = value_as_op(instr_operand(select, 0), OP_ICMP);
    if (!compare || compare->predicate <= ICMP_NE || !type_is_int(select->value.type))
        return NULL;
    Value *left = instr_operand(compare, 0), *right = instr_operand(compare, 1);
    Value *if_true = instr_operand(select, 1), *if_false = instr_operand(select, 2);
    bool in_order = if_true == left && if_false == right;
    if ((!in_order && (if_true != right || if_false != left)) || scev_undef_leaves(scev, left) ||
        scev_undef_leaves(scev, right))
        return NULL;
    return number_of_extreme(scev,
                             in_order ? compare->predicate : predicate_inverse(compare->predicate),
                             left, right, reading);
}

static const Poly *natural_number(Scev *scev, const Instr *instr, Reading *reading) {
    Opcode opcode = instr->opcode;
    Value *left = instr_operand(instr, 0);
    *reading = reading_of(opcode == OP_SEXT || opcode == OP_ASHR || opcode == OP_SDIV ||
                          opcode == OP_SREM);
    const Wide *number = instr->operand_count == 2 ? const_as_int(instr_operand(instr, 1)) : NULL;
    switch (opcode) {
    case OP_ZEXT:
        if ((instr->flags & FLAG_NNEG) && scev_read(scev, left, READ_BITS)->extent.iterates &&
            !poly_as_atom(scev_read(scev, left, READ_SIGNED)))
            return scev_read(scev, left, READ_SIGNED);
        return scev_read(scev, left, READ_UNSIGNED);
    case OP_SEXT:
        return scev_read(scev, left, READ_SIGNED);
    case OP_LSHR:
    case OP_ASHR:
        if (!number || number->small >= number->bits)
            return NULL;
        return poly_quotient(&scev->algebra, scev_read(scev, left, *reading),
                             poly_constant(&scev->algebra, integer_power((uint32_t)number->small)));
    case OP_AND:
        return number ? number_of_mask(scev, left, number->small, number->bits) : NULL;
    case OP_UDIV:
    case OP_UREM:
    case OP_SDIV:
    case OP_SREM:
        return number_of_division(scev, instr, *reading);
    case OP_SELECT:
        return number_of_select(scev, instr, reading);
    case OP_CALL:
        return number_of_extreme(scev, scev_extreme_predicate(instr), call_argument(instr, 0),
                                 call_argument(instr, 1), reading);
    default:
        return NULL;
    }
}

// ---- Phis outside headers

const Poly *scev_exit_value(Scev *scev, Value *value, Reading reading, const Block *exiting) {
    const Loop *loop = loop_of(scev->forest, exiting);
    const ExitCount *exit = scev_exit(scev, exiting);
    const Poly *poly = scev_read(scev, value, reading);
    if (exit && exit->taken_at)
        poly = poly_at(&scev->algebra, poly, loop, exit->taken_at);
    if (reading == READ_BITS)
        poly = poly_reduce(&scev->algebra, poly, scev_width(value->type));
    return poly_is_invariant(&scev->algebra, poly, loop) ? poly : NULL;
}

// The reading that all the entries share, or NULL.
static const Poly *common_entry(Scev *scev, const Instr *phi, Reading reading) {
    const Cfg *cfg = scev->forest->tree->cfg;
    const Poly *common = NULL;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        const Block *from = phi->incoming[i];
        if (!cfg_is_reachable(cfg, from) || cfg_is_retreating(cfg, from, phi->block))
            return NULL;
        const Loop *left = loop_of(scev->forest, from);
        const Poly *entry = left && !loop_contains(scev->forest, left, phi->block)
                                ? scev_exit_value(scev, instr_operand(phi, i), reading, from)
                                : scev_read(scev, instr_operand(phi, i), reading);
        if (!entry || (common && entry != common))
            return NULL;
        common = entry;
    }
    return common;
}

static const Poly *describe_join(Scev *scev, Description *description, const Instr *phi) {
    const Poly *bits = phi->operand_count <= JOIN_LIMIT ? common_entry(scev, phi, READ_BITS) : NULL;
    for (uint32_t i = 0; bits && i < phi->operand_count; i++) {
        const Description *entry = describe(scev, instr_operand(phi, i));
        if (i && entry->base != description->base)
            return NULL;
        description->base = entry->base;
        description->undef_leaves |= entry->undef_leaves;
    }
    return bits;
}

// ---- Descriptions

static bool has_closed_form(const Instr *instr) {
    Opcode opcode = instr->opcode;
    return (opcode >= OP_ADD && opcode <= OP_XOR) || (opcode >= OP_TRUNC && opcode <= OP_SEXT) ||
           opcode == OP_GEP || opcode == OP_SELECT ||
           (opcode == OP_CALL && scev_extreme_predicate(instr) != ICMP_EQ);
}

static const Poly *describe_instr(Scev *scev, Description *description, const Instr *instr) {
    if (instr->opcode == OP_PHI) {
        const Loop *loop = loop_of(scev->forest, instr->block);
        return loop && loop->header == instr->block ? counter_describe(scev, description, loop)
                                                    : describe_join(scev, description, instr);
    }
    const Instr *call = checked_arithmetic_of(instr, &(Opcode){OP_ADD}),
                *reader = call ? call : instr;
    if (!call && !has_closed_form(instr))
        return NULL;
    uint32_t first = reader->opcode == OP_CALL || reader->opcode == OP_SELECT;
    for (uint32_t i = first; i < reader->operand_count; i++) {
        Value *operand = instr_operand(reader, i);
        if (!scev_width(operand->type) || !join_leaves(scev, &description->undef_leaves, operand))
            return NULL;
    }
    if (instr->opcode == OP_GEP)
        description->base = scev_base(scev, instr_operand(instr, 0));
    Reading reading;
    const Poly *number = natural_number(scev, instr, &reading);
    if (!number)
        return arithmetic(scev, instr, READ_BITS);
    description->readings[reading] = number;
    if (instr->opcode == OP_ZEXT)
        description->readings[READ_SIGNED] = number;
    return number;
}

static void describe_as_leaf(Scev *scev, Description *description, Interval range) {
    Value *value = description->value;
    uint32_t width = scev_width(value->type);
    *description = (Description){
        .value = value, .is_leaf = true, .base = type_is_ptr(value->type) ? value : NULL};
    description->readings[READ_BITS] = poly_value(&scev->algebra, value, width, range);
    description->readings[reading_of(type_is_int(value->type))] = description->readings[READ_BITS];
    if (leaf_may_be_undef(value))
        description->undef_leaves = atom_bit(poly_as_atom(description->readings[READ_BITS]));
}

static bool has_slot(const Scev *scev, const Value *value) {
    return value_is_local(value) && value->id < scev->value_count;
}

static Description *new_description(Scev *scev, Value *value) {
    Description *description = ARENA_NEW(scev->arena, Description);
    description->value = value;
    const Instr *instr = value_as_instr(value);
    if (!has_slot(scev, value))
        map_put(scev->arena, &scev->other_descriptions, (uintptr_t)value, description);
    else
        scev->descriptions[value->id] = description;
    if (instr && scev->counting && loop_contains(scev->forest, scev->counting, instr->block))
        VEC_PUSH(scev->arena, &scev->provisional, value);
    return description;
}

static Description *describe(Scev *scev, Value *value) {
    Description *description = has_slot(scev, value)
                                   ? scev->descriptions[value->id]
                                   : map_get(&scev->other_descriptions, (uintptr_t)value);
    if (description && description->readings[READ_BITS])
        return description;
    uint32_t width = scev_width(value->type);
    Interval range = interval_of_width(width, type_is_int(value->type));
    if (description) {
        // It depends on itself. Those who ask meanwhile see a leaf, and it stays one.
        describe_as_leaf(scev, description, range);
        return description;
    }
    description = new_description(scev, value);
    Description found = {.value = value};
    const Poly *bits = NULL;
    const Instr *instr = value_as_instr(value);
    if (const_as_int(value)) {
        bits = poly_constant(&scev->algebra, const_as_int(value)->small);
    } else if (const_is(value, CONST_ZERO) && !value->type->address_space) {
        bits = poly_constant(&scev->algebra, 0);
        found.base = value;
    } else if (scev->depth < DEPTH_LIMIT) {
        scev->depth++;
        bits = instr ? describe_instr(scev, &found, instr) : NULL;
        if (!bits && type_is_int(value->type))
            range = leaf_range(scev, value);
        scev->depth--;
    }
    bits = found.readings[READ_BITS] = poly_reduce(&scev->algebra, bits, width);
    if (description->is_leaf)
        return description;
    // There must be room left to wrap it.
    if (bits && bits->extent.size <= POLY_SIZE_LIMIT / 2)
        *description = found;
    else
        describe_as_leaf(scev, description, range);
    return description;
}

void scev_forget_provisional(Scev *scev) {
    while (scev->provisional.count) {
        uint32_t id = VEC_POP(&scev->provisional)->id;
        scev->descriptions[id] = NULL;
    }
}

// ---- Numbers

// What the instruction is if it does not wrap. Sets *exact where that needs no proof.
static const Poly *unwrapped(Scev *scev, const Description *description, Reading reading,
                             bool *exact) {
    const Instr *instr = (const Instr *)description->value;
    const Recurrence *recurrence = description->recurrence;
    if (recurrence) {
        *exact = recurrence->steps[reading] != NULL;
        const Poly *step = recurrence->steps[*exact ? reading : READ_BITS];
        return poly_add(&scev->algebra, scev_read(scev, recurrence->start, reading),
                        poly_accumulate(&scev->algebra, step, recurrence->loop));
    }
    *exact =
        instr->opcode == OP_PHI || instr->opcode == OP_XOR || flags_forbid_wrap(instr, reading);
    return instr->opcode == OP_PHI ? common_entry(scev, instr, reading)
                                   : arithmetic(scev, instr, reading);
}

static bool is_exact_by_nature(const Description *description, Reading reading) {
    if (description->recurrence)
        return description->recurrence->steps[reading] != NULL;
    return description->readings[reading] ||
           flags_forbid_wrap((const Instr *)description->value, reading);
}

static const Poly *find_number(Scev *scev, const Description *description, Reading reading) {
    const Instr *instr = (const Instr *)description->value;
    Reading other = reading_of(reading == READ_UNSIGNED);
    Interval range = interval_of_width(scev_width(instr->value.type), reading == READ_SIGNED);
    bool exact;
    const Poly *number = unwrapped(scev, description, reading, &exact);
    if (number && (exact || interval_contains(range, poly_range(number))))
        return number;

    Place place = {.block = instr->block};
    if (is_exact_by_nature(description, other)) {
        // The two readings agree between zero and the signed maximum, and one end is given.
        const Poly *twin = scev_read(scev, description->value, other);
        const Poly *slack =
            other == READ_SIGNED ? twin : poly_affine(&scev->algebra, twin, -1, range.high);
        if (scev_prove(scev, &place, slack))
            return twin;
    }
    if (!number)
        return NULL;
    if (description->recurrence)
        scev_assume_defined(scev, &place, description->recurrence->start, reading);
    for (uint32_t i = 0; !description->recurrence && i < MIN(instr->operand_count, 2); i++)
        scev_assume_defined(scev, &place, instr_operand(instr, i), reading);
    return scev_prove_within(scev, &place, number, range) ? number : NULL;
}

const Poly *scev_read(Scev *scev, Value *value, Reading reading) {
    Description *description = describe(scev, value);
    if (description->readings[reading])
        return description->readings[reading];
    const Poly *bits = description->readings[READ_BITS], *number = NULL;
    if (!description->is_leaf && !poly_is_constant(bits) && !description->busy[reading] &&
        scev->depth < DEPTH_LIMIT) {
        description->busy[reading] = true;
        scev->depth++;
        number = find_number(scev, description, reading);
        scev->depth--;
    }
    if (!number)
        number = poly_wrap(&scev->algebra, bits, scev_width(value->type), reading == READ_SIGNED);
    return description->readings[reading] = number;
}

Value *scev_base(Scev *scev, Value *pointer) {
    return describe(scev, pointer)->base;
}

uint64_t scev_undef_leaves(Scev *scev, Value *value) {
    return describe(scev, value)->undef_leaves;
}

const Recurrence *scev_recurrence(Scev *scev, Value *value) {
    return value_as_op(value, OP_PHI) && scev_width(value->type) ? describe(scev, value)->recurrence
                                                                 : NULL;
}
