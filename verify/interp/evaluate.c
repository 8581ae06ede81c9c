// One lane of an operation whose operands may be sets.
//
// The source tries every combination where there are few. Otherwise it tries the extreme members,
// which show any poison or undefined behaviour, and works out which bits are known. The target
// tries a few members and keeps two results that differ, so that it stays undef where it can.
#include "verify/interp/evaluate.h"

#include "verify/interp/trace.h"
#include "verify/interp/world.h"
#include "verify/semantics/big.h"
#include "verify/semantics/small.h"

enum { COMBINATION_LIMIT = 16, EXTREME_COUNT = 4, NAN_COUNT = 4, TARGET_SAMPLES = 5 };

typedef struct {
    uint64_t stream; // the answers, lowest bits first
    bool per_call;   // each bit of the stream answers one whole question
    bool drawn;
    uint32_t calls;
    Machine *machine; // the target, which draws its stream when first asked
} Chooser;

static uint64_t choose(void *state, ChoiceKind kind, uint32_t bits) {
    (void)kind;
    Chooser *chooser = state;
    if (chooser->machine && !chooser->drawn && chooser->machine->choices.state)
        chooser->stream = random_next(&chooser->machine->choices);
    chooser->drawn = true;
    uint32_t position = chooser->calls;
    chooser->calls += chooser->per_call ? 1 : bits;
    uint64_t answer = chooser->stream >> (position % 64);
    return chooser->per_call ? 0 - (answer & 1) : answer;
}

// The results that have been seen.
typedef struct {
    Wide first;
    Wide second;
    Wide varying;
    uint32_t count; // of different ones, up to 3
    bool poison;
    bool chose;
    bool some_nan;
    bool some_number;
} Outcomes;

static BigResult apply(Machine *machine, const Operation *operation, const Lane *operands,
                       const Wide *members, Chooser *chooser) {
    BigLane lanes[3];
    SmallLane small_lanes[3] = {0};
    uint32_t widest = operation->result_bits;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        lanes[i] = (BigLane){members[i], operands[i].state & CELL_POISON};
        small_lanes[i] = (SmallLane){{members[i].small, members[i].bits}, lanes[i].poison};
        widest = MAX(widest, members[i].bits);
    }
    chooser->calls = 0;
    machine->toil += 2 * (widest / 64 + 1);
    BigResult result;
    if (widest <= 64) {
        SmallResult small = small_apply(&(SmallContext){choose, chooser}, *operation, small_lanes);
        result = (BigResult){
            {.bits = small.bits.bits, .small = small.bits.value}, small.poison, small.undefined};
    } else {
        result = big_apply(&(BigContext){&machine->scratch, choose, chooser}, *operation, lanes);
    }
    if (!result.undefined)
        return result;
    Cell divisor = {.state = operands[1].state & (CELL_POISON | CELL_UNDEF)};
    if (divisor.state)
        machine_misuse(machine, "division by", &divisor);
    machine_fail(machine, STOP_UNDEFINED,
                 wide_is_zero(members[1]) ? "division by zero" : "signed division that overflows");
}

static void note(Machine *machine, const Operation *operation, Outcomes *seen, BigResult result) {
    Arena *arena = &machine->scratch;
    seen->poison |= result.poison;
    if (float_is_modelled(operation->to))
        *(big_is_nan(&(BigContext){.arena = arena}, operation->to, result.bits)
              ? &seen->some_nan
              : &seen->some_number) = true;
    if (seen->count == 0) {
        seen->first = result.bits;
        seen->varying = wide_from_u64(arena, result.bits.bits, 0);
        seen->count = 1;
    } else if (!wide_equal(result.bits, seen->first)) {
        if (seen->count == 1)
            seen->second = result.bits;
        seen->count = seen->count < 3 && wide_equal(result.bits, seen->second) ? 2 : 3;
        seen->varying = wide_or(arena, seen->varying, wide_xor(arena, result.bits, seen->first));
    }
}

Lane evaluate_poison(Machine *machine, uint32_t bits) {
    Wide zero = wide_from_u64(&machine->scratch, bits, 0);
    return (Lane){zero, zero, CELL_POISON, PROVENANCE_NONE};
}

static Lane set_of(Machine *machine, Wide bits, Wide loose, uint32_t states) {
    machine->coarse |= !(states & CELL_UNDEF);
    return (Lane){bits, loose, states & CELL_UNDEF ? CELL_UNDEF : CELL_HIDDEN, PROVENANCE_NONE};
}

Lane evaluate_unknown(Machine *machine, uint32_t bits, uint32_t states) {
    Wide zero = wide_from_u64(&machine->scratch, bits, 0);
    machine->coarse = true;
    return set_of(machine, zero, wide_not(&machine->scratch, zero), states);
}

static Wide least(Arena *arena, const Lane *lane) {
    return wide_and(arena, lane->bits, wide_not(arena, lane->loose));
}

static Wide greatest(Arena *arena, const Lane *lane) {
    return wide_or(arena, lane->bits, lane->loose);
}

// The member that is most like `wanted`.
static Wide nearest(Arena *arena, const Lane *lane, Wide wanted) {
    Wide other = wide_xor(arena, lane->bits, lane->loose);
    if (lane->state & CELL_EITHER)
        return wide_equal(other, wanted) ? other : lane->bits;
    return wide_or(arena, least(arena, lane), wide_and(arena, wanted, lane->loose));
}

// The least and greatest members, unsigned and then signed.
static Wide extreme(Arena *arena, const Lane *lane, uint32_t which) {
    if (lane->state & CELL_EITHER)
        return which % 2 ? wide_xor(arena, lane->bits, lane->loose) : lane->bits;
    Wide member = which % 2 ? greatest(arena, lane) : least(arena, lane);
    if (which < 2 || !wide_is_negative(lane->loose))
        return member;
    return wide_xor(arena, member, wide_signed_min(arena, member.bits));
}

static bool is_any_nan(const Operation *operation, const Lane *lane) {
    return (lane->state & CELL_NAN) &&
           float_is_modelled(operation->opcode == OP_SELECT ? operation->to : operation->from);
}

static uint32_t member_count(const Operation *operation, const Lane *lane) {
    if (!(lane->state & CELL_LOOSE))
        return 1;
    if (is_any_nan(operation, lane))
        return NAN_COUNT;
    return lane->state & CELL_EITHER ? 2 : 1U << MIN(wide_popcount(lane->loose), 8);
}

// Four NaNs stand for all: an operation tells only the sign and the quiet bit, or gives a NaN.
static Wide member(Arena *arena, const Operation *operation, const Lane *lane, uint32_t which) {
    if (!(lane->state & CELL_LOOSE) || (lane->state & CELL_EITHER))
        return which ? wide_xor(arena, lane->bits, lane->loose) : lane->bits;
    if (is_any_nan(operation, lane)) {
        TypeKind format = operation->opcode == OP_SELECT ? operation->to : operation->from;
        uint64_t nan = which & 1 ? float_infinity(format) | 1 : float_preferred_nan(format);
        return wide_from_u64(arena, lane->bits.bits, nan | (which & 2 ? float_sign(format) : 0));
    }
    Wide bits = lane->bits;
    Wide one = wide_from_u64(arena, bits.bits, 1);
    for (Wide rest = lane->loose; which; which /= 2) {
        Wide bit = wide_shl(arena, one, wide_trailing_zeros(rest));
        rest = wide_xor(arena, rest, bit);
        bits = which & 1 ? wide_xor(arena, bits, bit) : bits;
    }
    return bits;
}

static Outcomes try_all(Machine *machine, const Operation *operation, const Lane *operands,
                        bool extremes) {
    Arena *arena = &machine->scratch;
    uint32_t counts[3];
    uint32_t total = 1;
    for (uint32_t i = 0; i < operation->operand_count; i++) {
        bool loose = operands[i].state & CELL_LOOSE;
        counts[i] = extremes && loose ? EXTREME_COUNT : member_count(operation, &operands[i]);
        total *= counts[i];
    }
    Outcomes seen = {0};
    for (uint32_t combination = 0; combination < total; combination++) {
        Wide members[3];
        for (uint32_t i = 0, rest = combination; i < operation->operand_count; rest /= counts[i++])
            members[i] = extremes && counts[i] > 1
                             ? extreme(arena, &operands[i], rest % counts[i])
                             : member(arena, operation, &operands[i], rest % counts[i]);
        uint32_t questions = 0;
        for (uint64_t answers = 0; answers < UINT64_C(1) << questions; answers++) {
            Chooser chooser = {.stream = answers, .per_call = true};
            note(machine, operation, &seen, apply(machine, operation, operands, members, &chooser));
            if (machine->side == SIDE_SOURCE)
                questions = MAX(questions, chooser.calls);
        }
        seen.chose |= questions > 0;
    }
    return seen;
}

static Lane enumerate(Machine *machine, const Operation *operation, const Lane *operands,
                      uint32_t states) {
    Outcomes seen = try_all(machine, operation, operands, false);
    if (seen.poison) {
        machine->coarse |= (states & CELL_LOOSE) != 0;
        return evaluate_poison(machine, operation->result_bits);
    }
    if (seen.count == 1)
        return (Lane){.bits = seen.first, .loose = seen.varying};
    if (seen.some_nan && (seen.chose || (states & CELL_NAN))) {
        Lane lane = evaluate_unknown(machine, operation->result_bits, states);
        if (!seen.some_number) {
            lane.bits.small = float_preferred_nan(operation->to);
            lane.loose.small &= ~float_infinity(operation->to);
            lane.state |= CELL_NAN;
        }
        return lane;
    }
    Lane lane =
        set_of(machine, seen.first, seen.varying, states | (states & CELL_LOOSE ? 0 : CELL_HIDDEN));
    if (seen.count == 2)
        lane.state |= CELL_EITHER;
    else
        machine->coarse = true;
    return lane;
}

// The exact set, for operations that move or mask bits which are free of each other.
static bool track_bits(Arena *arena, const Operation *operation, const Lane *operands, Wide *bits,
                       Wide *loose) {
    const Lane *a = &operands[0];
    const Lane *b = &operands[operation->operand_count > 1];
    BigContext context = {.arena = arena};
    Opcode opcode = operation->opcode;
    if (opcode == OP_AND || opcode == OP_OR) {
        *bits = big_binary(&context, opcode, least(arena, a), least(arena, b));
        *loose = wide_xor(arena, *bits,
                          big_binary(&context, opcode, greatest(arena, a), greatest(arena, b)));
    } else if (opcode == OP_XOR) {
        *bits = wide_xor(arena, a->bits, b->bits);
        *loose = wide_or(arena, a->loose, b->loose);
    } else if ((opcode == OP_SHL || opcode == OP_LSHR) && !b->state &&
               wide_saturate(b->bits) < b->bits.bits) {
        *bits = big_binary(&context, opcode, a->bits, b->bits);
        *loose = big_binary(&context, opcode, a->loose, b->bits);
    } else if (opcode == OP_TRUNC || opcode == OP_ZEXT || opcode == OP_PTRTOINT) {
        *bits = wide_zext(arena, a->bits, operation->result_bits);
        *loose = wide_zext(arena, a->loose, operation->result_bits);
    } else {
        return false;
    }
    return true;
}

// The bits that may vary in any other integer operation.
static Wide bound_bits(Arena *arena, const Operation *operation, const Lane *operands,
                       const Outcomes *extremes) {
    const Lane *a = &operands[0];
    const Lane *b = &operands[operation->operand_count > 1];
    Wide all = wide_from_i64(arena, operation->result_bits, -1);
    switch (operation->opcode) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
        if (operation->opcode == OP_MUL &&
            (wide_is_zero(greatest(arena, a)) || wide_is_zero(greatest(arena, b))))
            return extremes->varying;
        return wide_shl(arena, all, wide_trailing_zeros(wide_or(arena, a->loose, b->loose)));
    case OP_SEXT:
        return wide_sext(arena, a->loose, operation->result_bits);
    case OP_ASHR:
        return b->state ? all : wide_ashr(arena, a->loose, wide_saturate(b->bits));
    case OP_ICMP: {
        if (operation->predicate > ICMP_NE)
            return extremes->varying;
        Wide known = wide_not(arena, wide_or(arena, a->loose, b->loose));
        return wide_is_zero(wide_and(arena, known, wide_xor(arena, a->bits, b->bits)))
                   ? all
                   : extremes->varying;
    }
    default:
        return all;
    }
}

static Lane approximate(Machine *machine, const Operation *operation, Lane *operands,
                        uint32_t states) {
    Arena *arena = &machine->scratch;
    uint32_t width = operation->result_bits;
    for (uint32_t i = 0; i < operation->operand_count; i++)
        operands[i].state &= ~(CELL_EITHER | CELL_NAN);
    Wide bits;
    Wide loose;
    bool tracked = track_bits(arena, operation, operands, &bits, &loose);
    if (tracked && !operation->flags && !(states & CELL_EITHER))
        return set_of(machine, bits, loose, states);
    machine->coarse = true;
    if (float_is_modelled(operation->from) || operation->opcode == OP_SELECT) {
        bool may_poison = (operation->flags & FLAGS_POISON) || operation->opcode == OP_FPTOSI ||
                          operation->opcode == OP_FPTOUI;
        return may_poison ? evaluate_poison(machine, width)
                          : evaluate_unknown(machine, width, states);
    }
    Outcomes seen = try_all(machine, operation, operands, true);
    bool divides = opcode_table[operation->opcode].effects & TRAPS;
    if (seen.poison || (divides && (operation->flags & FLAG_EXACT)))
        return evaluate_poison(machine, width);
    if (tracked)
        return set_of(machine, bits, loose, states);
    return set_of(machine, seen.first, bound_bits(arena, operation, operands, &seen), states);
}

const Wide *evaluate_listed_choice(const Machine *machine, uint32_t operand, uint32_t index) {
    if (!machine->trace || machine->side != SIDE_TARGET || !machine->op)
        return NULL;
    const Instr *instr = machine->op->instr;
    const Witness *witness = &machine->world->witness;
    uint64_t execution = machine->trace->visits[instr->block->value.id] - 1;
    for (uint32_t i = 0; i < witness->choices.count; i++) {
        const WitnessChoice *choice = &witness->choices.items[i];
        if (choice->instr == instr->value.id && choice->operand == operand &&
            choice->lane == index && choice->execution == execution)
            return &choice->bits;
    }
    return NULL;
}

Wide evaluate_pick(Machine *machine, const Lane *lane, uint32_t operand, uint32_t index) {
    Arena *arena = &machine->scratch;
    uint32_t bits = lane->bits.bits;
    const Wide *listed = evaluate_listed_choice(machine, operand, index);
    if (listed || !machine->choices.state)
        return nearest(arena, lane,
                       listed ? wide_zext(arena, *listed, bits) : wide_from_u64(arena, bits, 0));
    uint64_t draw = random_next(&machine->choices);
    if ((lane->state & CELL_EITHER) || (draw & 4))
        return extreme(arena, lane, draw % EXTREME_COUNT);
    return nearest(arena, lane, wide_from_i64(arena, bits, (int64_t)draw >> (draw & 8 ? 60 : 4)));
}

// Finds the answers under which the rule gives the result that the witness lists.
static void follow_listed_result(Machine *machine, const Operation *operation, const Lane *operands,
                                 const Wide *members, Chooser *chooser, Wide wanted) {
    for (uint64_t stream = 0; stream < 256; stream++) {
        Chooser trial = {.stream = stream, .drawn = true};
        Wide bits = apply(machine, operation, operands, members, &trial).bits;
        if (wide_low(bits) == wide_low(wanted)) {
            *chooser = trial;
            return;
        }
    }
}

static Lane sample(Machine *machine, const Operation *operation, const Lane *operands,
                   uint32_t states, uint32_t index) {
    Arena *arena = &machine->scratch;
    uint32_t count = operation->operand_count;
    uint32_t first_operand = 1 + (operation->opcode == OP_CALL);
    bool once = !(states & CELL_LOOSE) || machine_relaxes(machine, RELAX_UNDEF_DUPLICATED);
    Wide picks[3];
    for (uint32_t i = 0; i < count; i++) {
        bool loose = operands[i].state & CELL_LOOSE;
        picks[i] = loose ? evaluate_pick(machine, &operands[i], first_operand + i, index)
                         : operands[i].bits;
        once |= loose && evaluate_listed_choice(machine, first_operand + i, index);
    }
    Chooser chooser = {.machine = machine};
    const Wide *wanted = evaluate_listed_choice(machine, 0, index);
    if (wanted && operation_may_choose(operation))
        follow_listed_result(machine, operation, operands, picks, &chooser, *wanted);
    Outcomes seen = {0};
    note(machine, operation, &seen, apply(machine, operation, operands, picks, &chooser));
    for (uint32_t round = 0; !once && round < TARGET_SAMPLES && seen.count < 2; round++) {
        Wide members[3];
        for (uint32_t i = 0; i < count; i++) {
            const Wide *other = &picks[(i + 1) % count];
            members[i] =
                !(operands[i].state & CELL_LOOSE) ? picks[i]
                : round < EXTREME_COUNT
                    ? extreme(arena, &operands[i], (round + 1) % EXTREME_COUNT)
                    : nearest(arena, &operands[i], wide_zext(arena, *other, picks[i].bits));
        }
        note(machine, operation, &seen, apply(machine, operation, operands, members, &chooser));
    }
    if (seen.poison)
        return evaluate_poison(machine, operation->result_bits);
    return (Lane){seen.first, seen.varying, CELL_UNDEF | CELL_EITHER, PROVENANCE_NONE};
}

// A select that keeps provenance and sets. False where the general rule is still to be applied.
static bool settle_select(Machine *machine, const Operation *operation, Lane *operands,
                          uint32_t index, Lane *result) {
    Arena *arena = &machine->scratch;
    Lane *condition = &operands[0];
    const Lane *a = &operands[1];
    const Lane *b = &operands[2];
    bool plain_arms = !(a->state | b->state | a->object | b->object);
    if ((condition->state & CELL_LOOSE) && !plain_arms && machine->side == SIDE_TARGET)
        *condition = (Lane){.bits = evaluate_pick(machine, condition, 1, index)};
    if (!condition->state) {
        *result = operands[1] = operands[2] = wide_is_zero(condition->bits) ? *b : *a;
        operands[1 + !wide_is_zero(condition->bits)].state = 0;
        return !operation->flags || (result->state & CELL_POISON);
    }
    uint32_t states = condition->state | a->state | b->state;
    if (!(states & CELL_POISON) && (plain_arms || operation->flags))
        return false;
    machine->coarse |= !(condition->state & CELL_POISON);
    if ((states & CELL_POISON) || a->object != b->object) {
        *result = evaluate_poison(machine, operation->result_bits);
        return true;
    }
    Wide loose =
        wide_or(arena, wide_xor(arena, a->bits, b->bits), wide_or(arena, a->loose, b->loose));
    *result = set_of(machine, a->bits, loose, states);
    result->object = operation->to == TYPE_PTR ? a->object : PROVENANCE_NONE;
    return true;
}

static uint32_t states_of(const Operation *operation, const Lane *operands) {
    uint32_t states = 0;
    for (uint32_t i = 0; i < operation->operand_count; i++)
        states |= operands[i].state;
    return states;
}

static Lane evaluate_sets(Machine *machine, const Operation *operation, Lane *operands,
                          uint32_t index) {
    uint32_t states = states_of(operation, operands);
    if (machine->side == SIDE_TARGET) {
        Lane lane = {.state = CELL_UNDEF};
        if (states == CELL_UNDEF && !operation->flags &&
            track_bits(&machine->scratch, operation, operands, &lane.bits, &lane.loose))
            return lane;
        return sample(machine, operation, operands, states, index);
    }
    uint32_t combinations = 1;
    for (uint32_t i = 0; i < operation->operand_count; i++)
        combinations *= member_count(operation, &operands[i]);
    return combinations <= COMBINATION_LIMIT ? enumerate(machine, operation, operands, states)
                                             : approximate(machine, operation, operands, states);
}

Lane evaluate_lane(Machine *machine, const Operation *operation, Lane *operands, uint32_t index) {
    Lane result;
    if (machine->side == SIDE_SOURCE && operation_allows_rewrites(operation->flags))
        machine->unmodelled = "fast-math flags allow rewrites";
    if (operation->opcode == OP_SELECT &&
        settle_select(machine, operation, operands, index, &result))
        return result;
    // All that a library function's order can be asked is how it compares with zero.
    if ((operands[0].state & CELL_NONZERO) && operation->opcode == OP_ICMP && !operands[1].state &&
        wide_is_zero(operands[1].bits) &&
        (operation->predicate <= ICMP_NE || !wide_is_negative(operands[0].loose)))
        operands[0].state = 0;
    uint32_t states = states_of(operation, operands);
    if ((states & CELL_POISON) && !(opcode_table[operation->opcode].effects & TRAPS)) {
        result = evaluate_poison(machine, operation->result_bits);
        result.state |= states & CELL_STALE;
        return result;
    }
    uint32_t object =
        operation->intrinsic == INTRINSIC_PTRMASK ? operands[0].object : PROVENANCE_NONE;
    if (machine->side != SIDE_SOURCE || !pointers_evaluate(machine, operation, operands, &result)) {
        result = evaluate_sets(machine, operation, operands, index);
        result.object = object;
    }
    return result;
}
