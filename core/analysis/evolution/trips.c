// Counts iterations, for each exit that is tested in every one. Loops are taken from the outside
// in, so that a count may rest on those of the loops around it and before it.
//
// A count is used at the header, before its exit has been tested even once and while its leaves may
// still be poison. So it must be non-negative by the facts at the preheader alone. All else that is
// claimed of it only matters once the test has run, when its operands are known to be defined.
#include "core/analysis/evolution/internal.h"

enum { CONDITION_BUDGET = 16, OFFSET_CHAIN_LIMIT = 4 };

typedef struct {
    Scev *scev;
    Algebra *algebra;
    const Loop *loop;
    Place entry;
    uint32_t budget;
} Counter;

static ExitCount exactly(const Poly *count) {
    return (ExitCount){.count = count, .most = count, .taken_at = count};
}

static ExitCount after(const Counter *c, Integer iterations) {
    return exactly(poly_constant(c->algebra, iterations));
}

// The number that a value with these first bits has in the first iteration.
static const Poly *first_number(const Counter *c, Value *value, const Poly *bits, Reading reading) {
    uint32_t width = scev_width(value->type);
    Value *root = value;
    for (uint32_t i = 0; i < OFFSET_CHAIN_LIMIT; i++) {
        const Instr *link = value_as_instr(root);
        if (link && (link->opcode == OP_ADD || link->opcode == OP_SUB || link->opcode == OP_GEP))
            root = instr_operand(link, 0);
    }
    const Recurrence *recurrence = scev_recurrence(c->scev, root);
    if (recurrence && recurrence->loop == c->loop) {
        const Poly *start = scev_read(c->scev, recurrence->start, reading);
        const Poly *offset = poly_reduce(c->algebra, poly_subtract(c->algebra, bits, start), width);
        const Poly *number = poly_add(c->algebra, start, offset);
        Place place = c->entry;
        scev_assume_defined(c->scev, &place, recurrence->start, reading);
        if (scev_prove_within(c->scev, &place, number,
                              interval_of_width(width, reading == READ_SIGNED)))
            return number;
    }
    return poly_wrap(c->algebra, bits, width, reading == READ_SIGNED);
}

// The least k for which first + k * step is at or past `end`, in the direction of `sign`.
static const Poly *steps_to_pass(const Counter *c, const Poly *first, const Poly *step,
                                 const Poly *end, Integer sign) {
    Algebra *algebra = c->algebra;
    const Poly *distance = poly_affine(algebra, poly_subtract(algebra, end, first), sign, 0);
    const Poly *stride = poly_affine(algebra, step, sign, 0);
    if (!scev_prove(c->scev, &c->entry, poly_offset(algebra, stride, -1)))
        return NULL;
    const Poly *rounded = poly_offset(algebra, poly_add(algebra, distance, stride), -1);
    if (!scev_prove(c->scev, &c->entry, rounded)) {
        const Poly *last = poly_extreme(algebra, sign > 0 ? ATOM_MAX : ATOM_MIN, end, first);
        rounded = poly_add_scaled(algebra, rounded, poly_subtract(algebra, last, end), sign);
    }
    return poly_quotient(algebra, rounded, stride);
}

// The loop goes on while `moving` compares so with `bound`.
static ExitCount count_order(const Counter *c, Predicate predicate, Value *moving, Value *bound) {
    Scev *scev = c->scev;
    Algebra *algebra = c->algebra;
    Reading reading = reading_of(predicate_is_signed(predicate));
    Interval range = interval_of_width(scev_width(moving->type), reading == READ_SIGNED);
    Integer sign = scev_predicate_is_less(predicate) ? 1 : -1;
    Integer edge = sign > 0 ? range.high : range.low;
    if (!scev_read(scev, moving, READ_BITS)->extent.iterates)
        return (ExitCount){0};

    Place place = c->entry;
    const Poly *end = scev_read(scev, bound, reading), *first, *step;
    bool is_exact = poly_is_invariant(algebra, end, c->loop);
    if (is_exact) {
        scev_assume_defined(scev, &place, bound, reading);
    } else {
        Interval known = poly_range(end);
        end = poly_constant(algebra, sign > 0 ? MIN(known.high, edge) : MAX(known.low, edge));
    }
    end = poly_offset(algebra, end, scev_predicate_is_strict(predicate) ? 0 : sign);

    if (!poly_as_affine(algebra, scev_read(scev, moving, reading), c->loop, &first, &step)) {
        // It may wrap. It does not before the exit, if a step from just before the end fits.
        if (!poly_as_affine(algebra, scev_read(scev, moving, READ_BITS), c->loop, &first, &step))
            return (ExitCount){0};
        const Poly *room =
            poly_affine(algebra, poly_add(algebra, end, step), -sign, sign * edge + 1);
        if (!scev_prove(scev, &place, room))
            return (ExitCount){0};
        first = first_number(c, moving, first, reading);
    }
    const Poly *count = steps_to_pass(c, first, step, end, sign);
    return is_exact ? exactly(count) : (ExitCount){.most = count};
}

// The loop goes on while the slack is not negative, and both sides move.
static ExitCount count_closing(const Counter *c, const Poly *slack) {
    const Poly *first, *step;
    if (!poly_as_affine(c->algebra, slack, c->loop, &first, &step))
        return (ExitCount){0};
    return exactly(steps_to_pass(c, first, step, poly_constant(c->algebra, -1), -1));
}

static uint64_t odd_inverse(uint64_t odd) {
    uint64_t inverse = odd; // right in three bits, and each of Newton's steps doubles that
    for (int i = 0; i < 5; i++)
        inverse *= 2 - odd * inverse;
    return inverse;
}

// The distance between a counter of unit step and its bound, where that needs no wrap.
static const Poly *plain_distance(const Counter *c, Value *moving, Value *bound) {
    const Poly *bits, *step, *first;
    if (!poly_as_affine(c->algebra, scev_read(c->scev, moving, READ_BITS), c->loop, &bits, &step) ||
        !(poly_equals(step, 1) || poly_equals(step, -1)))
        return NULL;
    Integer sign = step->sum.constant;
    for (uint32_t i = 1u + type_is_int(moving->type); i--;) {
        const Poly *end = scev_read(c->scev, bound, (Reading)i);
        if (!poly_as_affine(c->algebra, scev_read(c->scev, moving, (Reading)i), c->loop, &first,
                            &step))
            first = first_number(c, moving, bits, (Reading)i);
        const Poly *distance =
            poly_affine(c->algebra, poly_subtract(c->algebra, end, first), sign, 0);
        if (poly_is_invariant(c->algebra, end, c->loop) && scev_prove(c->scev, &c->entry, distance))
            return distance;
    }
    return NULL;
}

static ExitCount count_equality(const Counter *c, bool while_equal, Value *left, Value *right) {
    Algebra *algebra = c->algebra;
    uint32_t width = scev_width(left->type);
    const Poly *gap = scev_operation(c->scev, OP_SUB, left, right, READ_BITS), *first, *step;
    if (!poly_as_affine(algebra, poly_reduce(algebra, gap, width), c->loop, &first, &step) ||
        !poly_is_constant(step) || poly_equals(step, 0))
        return (ExitCount){0};
    if (while_equal)
        return poly_is_constant(first) ? after(c, poly_equals(first, 0))
                                       : (ExitCount){.most = poly_constant(algebra, 1)};
    const Poly *distance = plain_distance(c, left, right);
    if (distance || (distance = plain_distance(c, right, left)))
        return exactly(distance);
    // Solves first + k * step = 0 modulo 2^width.
    uint32_t twos = (uint32_t)__builtin_ctzll((uint64_t)step->sum.constant);
    if (!poly_is_multiple(first, integer_power(twos)))
        return (ExitCount){0};
    first = poly_quotient(algebra, first, poly_constant(algebra, integer_power(twos)));
    Integer factor =
        integer_wrap(odd_inverse((uint64_t)(step->sum.constant >> twos)), width - twos, true);
    if (poly_is_constant(first))
        return after(c, integer_wrap(-first->sum.constant * factor, width - twos, false));
    return exactly(
        poly_wrap(algebra, poly_affine(algebra, first, -factor, 0), width - twos, false));
}

static ExitCount count_compare(const Counter *c, Predicate stays, Value *left, Value *right) {
    if (!scev_width(left->type))
        return (ExitCount){0};
    if (stays <= ICMP_NE)
        return count_equality(c, stays == ICMP_EQ, left, right);
    ExitCount found = count_order(c, stays, left, right);
    if (found.count)
        return found;
    ExitCount swapped = count_order(c, predicate_swapped(stays), right, left);
    if (swapped.count)
        return swapped;
    ExitCount closing = count_closing(c, scev_slack(c->scev, stays, left, right));
    return closing.count ? closing : found.most ? found : swapped;
}

static ExitCount count_condition(Counter *c, Value *condition, bool stays_if) {
    if (!c->budget)
        return (ExitCount){0};
    c->budget--;
    if (const_as_int(condition))
        return const_is_zero(condition) == stays_if ? after(c, 0) : (ExitCount){0};
    if (condition_negated(condition))
        return count_condition(c, condition_negated(condition), !stays_if);
    Value *parts[2];
    if (condition_split(condition, stays_if, parts)) {
        for (uint32_t i = 0; i < 2; i++) {
            if (parts[i] == const_int(condition->type, stays_if))
                return count_condition(c, parts[!i], stays_if);
        }
        ExitCount a = count_condition(c, parts[0], stays_if);
        ExitCount b = count_condition(c, parts[1], stays_if);
        ExitCount both = exactly(poly_extreme(c->algebra, ATOM_MIN, a.count, b.count));
        both.most = poly_extreme(c->algebra, ATOM_MIN, a.most, b.most);
        if (!both.most)
            both.most = a.most ? a.most : b.most;
        return both;
    }
    const Instr *compare = value_as_op(condition, OP_ICMP);
    if (!compare)
        return (ExitCount){0};
    Predicate stays = stays_if ? compare->predicate : predicate_inverse(compare->predicate);
    Value *left = instr_operand(compare, 0), *right = instr_operand(compare, 1);
    ExitCount found = count_compare(c, stays, left, right);
    if (!found.count && (compare->flags & FLAG_SAMESIGN) && stays > ICMP_NE) {
        ExitCount twin = count_compare(c, scev_predicate_other_sign(stays), left, right);
        return twin.count ? twin : found;
    }
    return found;
}

// `leaving` is the index of the only edge that leaves the loop.
static ExitCount count_exit(Counter *c, const Instr *last, uint32_t leaving) {
    Value *condition = instr_operand(last, 0);
    c->budget = CONDITION_BUDGET;
    ExitCount found = {0};
    if (last->opcode == OP_BR)
        found = count_condition(c, condition, leaving == 1);
    else if (leaving)
        found = count_compare(c, ICMP_NE, condition, instr_operand(last, 2 * leaving));
    if (!found.count && last->opcode == OP_BR) {
        const Poly *count = simulate_exit(c->scev, c->loop, condition, leaving == 1);
        found = count ? exactly(count) : found;
    }
    if (!found.taken_at && last->opcode == OP_BR &&
        loop_is_invariant(c->scev->forest, c->loop, condition))
        found.taken_at = poly_constant(c->algebra, 0);
    return found;
}

static void count_loop(Scev *scev, const Loop *loop) {
    const LoopForest *forest = scev->forest;
    TripCounts *trips = &scev->trips[loop->index];
    Counter counter = {scev, &scev->algebra, loop, {.block = trips->preheader}, 0};
    scev->counting = loop;
    __typeof__(trips->exits) exits = {0};
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        Block *block = loop->blocks.items[i];
        BlockSpan targets = cfg_successors(forest->tree->cfg, block);
        uint32_t leaving = 0, leaving_count = 0;
        for (uint32_t k = 0; k < targets.count; k++) {
            if (!loop_contains(forest, loop, targets.items[k])) {
                leaving = k;
                leaving_count++;
            }
        }
        Opcode opcode = block->last->opcode;
        if (leaving_count != 1 || (opcode != OP_BR && opcode != OP_SWITCH) ||
            loop_of(forest, block) != loop || !dom_dominates(forest->tree, block, trips->latch)) {
            trips->has_other_exits |= leaving_count > 0;
            continue;
        }
        ExitCount exit = count_exit(&counter, block->last, leaving);
        exit.block = block;
        exit.exit = targets.items[leaving];
        VEC_PUSH(scev->arena, &exits, exit);
    }
    scev->counting = NULL;
    scev_forget_provisional(scev);

    trips->exits = exits;
    for (uint32_t i = 0; i < exits.count; i++) {
        const ExitCount *exit = &exits.items[i];
        scev->blocks[exit->block->value.id].exit = i + 1;
        trips->count =
            i ? poly_extreme(&scev->algebra, ATOM_MIN, trips->count, exit->count) : exit->count;
        Integer most = exit->most ? poly_range(exit->most).high : INTEGER_INFINITY;
        trips->most = MIN(trips->most, most);
    }
    if (trips->has_other_exits)
        trips->count = NULL;
    poly_limit_iteration(&scev->algebra, loop, trips->most);
}

Scev *scev_new(Arena *arena, const LoopForest *forest) {
    const Cfg *cfg = forest->tree->cfg;
    Scev *scev = ARENA_NEW(arena, Scev);
    scev->algebra = (Algebra){.arena = arena, .forest = forest};
    scev->arena = arena;
    scev->forest = forest;
    scev->value_count = cfg->function->value_count;
    scev->descriptions = ARENA_ARRAY(arena, Description *, scev->value_count);
    scev->blocks = ARENA_ARRAY(arena, BlockFacts, cfg->block_count);
    scev->has_assumptions = module_find(function_module(cfg->function), "llvm.assume") != NULL;
    scev->trips = ARENA_ARRAY(arena, TripCounts, forest->loops.count);
    for (uint32_t i = 0; i < forest->loops.count; i++) {
        Block *preheader = loop_preheader(forest, forest->loops.items[i]);
        Block *latch = preheader ? loop_latch(forest, forest->loops.items[i]) : NULL;
        scev->trips[i] = (TripCounts){
            .preheader = latch ? preheader : NULL, .latch = latch, .most = INTEGER_INFINITY};
    }
    for (uint32_t i = 0; i < forest->loops.count; i++) {
        if (scev->trips[i].latch)
            count_loop(scev, forest->loops.items[i]);
    }
    return scev;
}

Algebra *scev_algebra(Scev *scev) {
    return &scev->algebra;
}

const TripCounts *scev_trips(const Scev *scev, const Loop *loop) {
    return &scev->trips[loop->index];
}

const ExitCount *scev_exit(const Scev *scev, const Block *block) {
    uint32_t place = scev->blocks[block->value.id].exit;
    return place ? &scev_trips(scev, loop_of(scev->forest, block))->exits.items[place - 1] : NULL;
}
