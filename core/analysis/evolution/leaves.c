// What is known of a value that has no closed form: its range, and whether it may be undef. Also
// which values cannot be poison where another is not.
#include "core/analysis/evolution/internal.h"
#include "core/ir/effects.h"

enum { UNDEF_WALK_LIMIT = 48, ARM_LIMIT = 4, BRANCH_WALK_LIMIT = 24 };

// ---- Ranges

// The signed hull of the wrapping range [low, high).
static Interval signed_hull(Wide low, Wide high) {
    Interval range = {wide_low_signed(low), sign_extend(high.small - 1, high.bits)};
    return range.low <= range.high ? range : interval_of_width(low.bits, true);
}

static Interval promised_range(const Value *value, Interval full) {
    const Instr *instr = value_as_instr(value);
    const Attr *attr = NULL;
    if (value->kind == VALUE_ARGUMENT)
        attr = attr_find(attr_list_parameter(&argument_function(value)->global.attrs, value->id),
                         ATTR_RANGE);
    else if (instr && instr_is_call(instr))
        attr = call_result_attr(instr, ATTR_RANGE);
    if (attr)
        return attr->low.bits == value->type->bits ? signed_hull(attr->low, attr->high) : full;
    const Metadata *node = instr ? instr_metadata(instr, MD_RANGE) : NULL;
    if (!node || node->kind != METADATA_TUPLE || node->count < 2 || node->count % 2)
        return full;
    Interval range = {full.high, full.low};
    for (uint32_t i = 0; i < node->count; i += 2) {
        const Wide *ends[2];
        for (uint32_t k = 0; k < 2; k++) {
            const Metadata *end = node->operands[i + k];
            ends[k] = end && end->kind == METADATA_VALUE ? const_as_int(end->value) : NULL;
            if (!ends[k] || ends[k]->bits != value->type->bits)
                return full;
        }
        range = interval_hull(range, signed_hull(*ends[0], *ends[1]));
    }
    return range;
}

static Interval operand_range(Scev *scev, const Instr *instr, uint32_t index, Interval full) {
    Interval range = poly_range(scev_read(scev, instr_operand(instr, index), READ_SIGNED));
    range = (Interval){MAX(range.low, full.low), MIN(range.high, full.high)};
    return range.low <= range.high ? range : full;
}

static Interval range_of_binary(Scev *scev, const Instr *instr, Interval full) {
    Interval a = operand_range(scev, instr, 0, full), b = operand_range(scev, instr, 1, full);
    switch (instr->opcode) {
    case OP_AND:
        if (a.low < 0 && b.low < 0)
            return full;
        return (Interval){0, MIN(a.low < 0 ? full.high : a.high, b.low < 0 ? full.high : b.high)};
    case OP_OR:
    case OP_XOR:
        if (a.low < 0 || b.low < 0)
            return full;
        return (Interval){0, integer_power(integer_length(MAX(a.high, b.high))) - 1};
    case OP_LSHR:
        return a.low >= 0 ? (Interval){0, a.high} : full;
    case OP_ASHR:
        return interval_hull(a, (Interval){0, 0});
    case OP_SDIV:
        return b.low > 0 ? (Interval){MIN(a.low / b.low, 0), MAX(a.high / b.low, 0)} : full;
    default:
        return b.low > 0 ? (Interval){1 - b.high, b.high - 1} : full;
    }
}

static Interval range_of_arms(Scev *scev, const Instr *instr, Interval full) {
    const Cfg *cfg = scev->forest->tree->cfg;
    if (instr->operand_count > ARM_LIMIT)
        return full;
    for (uint32_t i = 0; instr->opcode == OP_PHI && i < instr->operand_count; i++) {
        if (!cfg_is_reachable(cfg, instr->incoming[i]) ||
            cfg_is_retreating(cfg, instr->incoming[i], instr->block))
            return full;
    }
    Interval range = {full.high, full.low};
    for (uint32_t i = instr->opcode == OP_SELECT; i < instr->operand_count; i++)
        range = interval_hull(range, operand_range(scev, instr, i, full));
    return range;
}

Interval leaf_range(Scev *scev, Value *value) {
    uint32_t width = value->type->bits;
    Interval full = interval_of_width(width, true);
    const Instr *instr = value_as_instr(value);
    if (!instr)
        return promised_range(value, full);
    switch (instr->opcode) {
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_LSHR:
    case OP_ASHR:
    case OP_SDIV:
    case OP_SREM:
        return range_of_binary(scev, instr, full);
    case OP_PHI:
    case OP_SELECT:
        return range_of_arms(scev, instr, full);
    default:
        break;
    }
    Intrinsic intrinsic = instr_intrinsic(instr);
    if (intrinsic >= INTRINSIC_CTPOP && intrinsic <= INTRINSIC_CTTZ && width <= full.high)
        return (Interval){0, width};
    if (intrinsic == INTRINSIC_ABS && !const_is_zero(call_argument(instr, 1)))
        return (Interval){0, full.high};
    return promised_range(value, full);
}

// ---- Undef and poison

// Its result is poison if any operand is, and undef only if one is.
static bool is_strict(const Instr *instr) {
    Opcode opcode = instr->opcode;
    Intrinsic intrinsic = instr_intrinsic(instr);
    return (opcode >= OP_ADD && opcode <= OP_XOR) || (opcode >= OP_TRUNC && opcode <= OP_SEXT) ||
           opcode == OP_ICMP || opcode == OP_GEP || opcode == OP_PTRTOINT ||
           (intrinsic >= INTRINSIC_ABS && intrinsic <= INTRINSIC_BITREVERSE) ||
           (intrinsic >= INTRINSIC_SADD_OVERFLOW && intrinsic <= INTRINSIC_USUB_SAT) ||
           checked_arithmetic_of(instr, &opcode);
}

static bool contains(Value *const *values, uint32_t count, const Value *value) {
    for (uint32_t i = 0; i < count; i++) {
        if (values[i] == value)
            return true;
    }
    return false;
}

bool leaf_may_be_undef(const Value *value) {
    Value *seen[UNDEF_WALK_LIMIT];
    seen[0] = (Value *)value;
    for (uint32_t i = 0, count = 1; i < count; i++) {
        const Instr *instr = value_as_instr(seen[i]);
        if (!instr ||
            !(is_strict(instr) || instr->opcode == OP_PHI || instr->opcode == OP_SELECT)) {
            if (!const_is(seen[i], CONST_POISON) && !value_is_never_undef_or_poison(seen[i]))
                return true;
            continue;
        }
        if (instr->operand_count > UNDEF_WALK_LIMIT)
            return true;
        for (uint32_t k = 0; k < instr->operand_count; k++) {
            Value *operand = instr_operand(instr, k);
            if (const_as_int(operand) || contains(seen, count, operand))
                continue;
            if (count == UNDEF_WALK_LIMIT)
                return true;
            seen[count++] = operand;
        }
    }
    return false;
}

static void add_one(DefinedValues *defined, Value *value) {
    if (!const_as_int(value) && defined->count < SCEV_DEFINED_LIMIT &&
        !contains(defined->items, defined->count, value))
        defined->items[defined->count++] = value;
}

void scev_add_defined(Scev *scev, DefinedValues *defined, Value *value) {
    uint32_t next = defined->count;
    for (add_one(defined, value); next < defined->count; next++) {
        Instr *instr = value_as_instr(defined->items[next]);
        if (!instr)
            continue;
        const Recurrence *recurrence = scev_recurrence(scev, &instr->value);
        if (recurrence) {
            add_one(defined, recurrence->start);
        } else if (instr->opcode == OP_SELECT ||
                   (instr->opcode == OP_PHI && instr->operand_count == 1)) {
            add_one(defined, instr_operand(instr, 0));
        } else if (is_strict(instr) && !type_is_vector(instr->value.type)) {
            for (uint32_t i = instr->opcode == OP_CALL; i < instr->operand_count; i++)
                add_one(defined, instr_operand(instr, i));
        }
    }
}

void scev_add_branched_on(Scev *scev, DefinedValues *defined, const Block *block) {
    const DomTree *tree = scev->forest->tree;
    for (uint32_t steps = 0; steps < BRANCH_WALK_LIMIT; steps++) {
        block = tree->parent[block->value.id];
        if (!block)
            return;
        const Instr *last = block->last;
        if (last->opcode == OP_SWITCH || (last->opcode == OP_BR && last->operand_count > 1))
            scev_add_defined(scev, defined, instr_operand(last, 0));
    }
}

bool scev_is_defined(const DefinedValues *defined, const Value *value) {
    return contains(defined->items, defined->count, value) || value_is_never_poison(value);
}
