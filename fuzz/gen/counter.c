// A loop's counters. A lead, which is an integer, a float or a pointer, ends the loop after a few
// trips: its bound is worked out from its start and step, or is an input. Counters like to start
// just before the point where their type wraps or rounds. Companions count alongside, copy another
// counter, lag behind it or sum it up.
#include "core/rewrite/simplify.h"
#include "fuzz/gen/loop_plan.h"

#include <math.h>

static Value *invariant_value(Gen *g, Type *type, bool steady) {
    return gen_value(g, (Want){.type = type, .steady = steady});
}

static Counter *add_counter(Gen *g, LoopPlan *plan, Counter counter, Facts facts) {
    facts.counted = true;
    counter.variable = gen_declare(g, counter.start->type, facts, counter.start);
    plan->counters[plan->counter_count] = counter;
    return &plan->counters[plan->counter_count++];
}

// How many steps lie between the start and the test that ends the loop.
static uint32_t steps_to_bound(const LoopPlan *plan) {
    return plan->trips - (!plan->tests_first && plan->tests_old_value);
}

// ---- Integer counters

static int64_t draw_step(Gen *g) {
    static const int8_t steps[] = {1, 1, 1, 1, 1, 1, 1, 1, -1, -1, -1, 2, 2, 3, 4, 7, -2, -3};
    return gen_chance(g, 4) ? gen_number(g, 8) | 1 : GEN_PICK(g, steps);
}

static int64_t draw_start(Gen *g, uint32_t bits, int64_t step, uint32_t trips) {
    uint32_t way = gen_below(g, 10);
    if (way < 4)
        return 0;
    if (way < 7)
        return gen_number(g, bits);
    uint64_t edge = way == 9 && bits <= 64 ? UINT64_C(1) << (bits - 1) : 0;
    return sign_extend(edge - (uint64_t)step * gen_below(g, trips + 2), MIN(bits, 64));
}

// The wrap flags that hold of `count` additions of `step` to `start`, which need not be constant.
static uint32_t true_flags(Gen *g, const Value *start, int64_t step, uint32_t count) {
    const Wide *first = const_as_int(start);
    if (!first)
        return step > 0 ? FLAGS_WRAP : FLAG_NSW;
    Arena *arena = g->arena;
    Wide last = wide_add(arena, *first, wide_from_i64(arena, first->bits, step * count));
    if (first->bits < 16 && ((step < 0 ? -step : step) * count) >> (first->bits - 1))
        return 0;
    bool rises = step > 0;
    return ((wide_compare_signed(last, *first) > 0) == rises ? FLAG_NSW : 0) |
           (rises && wide_compare_unsigned(last, *first) > 0 ? FLAG_NUW : 0);
}

static uint32_t some_wrap_flags(Gen *g) {
    static const uint8_t flags[] = {0, FLAG_NSW, FLAG_NSW, FLAG_NUW, FLAGS_WRAP};
    return gen_has(g, FEATURE_FLAGS) ? GEN_PICK(g, flags) : 0;
}

// An input that is small on most runs.
static Value *small_input(Gen *g, Type *type) {
    Value *value = invariant_value(g, type, true);
    if (value_is_local(value) && gen_chance(g, type->bits <= 8 ? 60 : 35))
        return value;
    static const uint8_t masks[] = {3, 7, 7, 15};
    return gen_offer(g,
                     build_binary(&g->at, OP_AND, value, const_int(type, GEN_PICK(g, masks)), 0));
}

Predicate plan_predicate(Gen *g, bool rises, bool may_be_equality) {
    static const uint8_t upward[] = {ICMP_SLT, ICMP_ULT, ICMP_SLT, ICMP_ULT, ICMP_SLE, ICMP_ULE};
    if (may_be_equality && gen_chance(g, 35))
        return ICMP_NE;
    Predicate predicate = GEN_PICK(g, upward);
    return rises ? predicate : predicate_swapped(predicate);
}

static Value *clamped(Gen *g, Value *value) {
    static const uint8_t clamps[] = {INTRINSIC_SMIN, INTRINSIC_SMAX, INTRINSIC_UMIN,
                                     INTRINSIC_UMAX};
    Value *operands[] = {value, gen_existing(g, (Want){.type = value->type, .steady = true})};
    return &build_intrinsic(&g->at, GEN_PICK(g, clamps), value->type, operands, 2)->value;
}

// Mostly not zero.
static Value *small_step(Gen *g, Type *type) {
    Value *step = small_input(g, type);
    if (!value_is_local(step) || !gen_chance(g, 25))
        step =
            build_binary(&g->at, gen_chance(g, 50) ? OP_OR : OP_ADD, step, const_int(type, 1), 0);
    return step;
}

static Type *lead_type(Gen *g) {
    Type *type = gen_int_type(g);
    return type->bits < 3 ? type_int(g->module, 8) : type;
}

static void plan_integer_lead(Gen *g, LoopPlan *plan) {
    Type *type = lead_type(g);
    int64_t step = draw_step(g);
    bool free_start = gen_sometimes(g, FEATURE_SYMBOLIC_BOUNDS, 30);
    bool free_bound = gen_sometimes(g, FEATURE_SYMBOLIC_BOUNDS, 65);
    int64_t first = free_bound && step > 0 && !gen_chance(g, 25)
                        ? 0
                        : draw_start(g, type->bits, step, plan->trips);
    // A loop that counts down to an input would run far more often than one that starts there.
    if (free_bound && step < 0 && type->bits > 8) {
        free_start = true;
        free_bound = false;
    }
    Value *start = free_start ? small_input(g, type) : const_int(type, first);
    int64_t offset = gen_chance(g, 20) ? gen_number(g, MIN(type->bits, 8)) : 0;
    int64_t distance = step * steps_to_bound(plan) + offset;
    bool is_exact = !free_bound;
    if (free_bound) {
        plan->bound = small_input(g, type);
        // Whatever a narrow bound is made of, the loop ends soon enough.
        if (type->bits <= 8 && gen_chance(g, 25))
            plan->bound = gen_chance(g, 35) ? clamped(g, plan->bound) : gen_derive(g, plan->bound);
    } else if (!free_start) {
        plan->bound = const_int(type, (int64_t)((uint64_t)first + (uint64_t)distance));
    } else if (gen_chance(g, 35)) {
        plan->bound = build_binary(&g->at, OP_ADD, start, const_int(type, distance), 0);
    } else {
        plan->bound = const_int(type, step < 0 ? offset : offset + 4 + gen_below(g, 12));
        is_exact = false;
    }
    bool hits_bound = is_exact || ((step == 1 || step == -1) && (type->bits <= 8 || !offset));
    plan->predicate = plan_predicate(g, step > 0, hits_bound);
    if (offset) {
        plan->offset = const_int(type, offset);
        plan->offset_flags = some_wrap_flags(g) & (offset > 0 ? FLAGS_WRAP : FLAG_NSW);
    }
    if (gen_chance(g, 12)) {
        plan->test_type = type_int(g->module, type->bits < 64 ? 64 : 32);
        plan->bound = build_resize(&g->at, plan->bound, plan->test_type,
                                   predicate_is_signed(plan->predicate));
    }
    gen_remember(g, first);
    gen_remember(g, (int64_t)((uint64_t)first + (uint64_t)step * gen_below(g, plan->trips + 1)));

    Counter counter = {.opcode = OP_ADD, .start = start, .step = const_int(type, step)};
    counter.flags = some_wrap_flags(g) & true_flags(g, start, step, plan->trips + 1);
    if (step < 0 && gen_chance(g, 25)) {
        counter.opcode = OP_SUB;
        counter.step = const_int(type, -step);
    }
    if (is_exact && !free_start && first >= 0 && first < 8 && step > 0)
        plan->body_facts.limit = (uint32_t)(first + step * plan->trips + 1);
    else if (free_bound && step > 0 && plan->predicate != ICMP_NE && gen_chance(g, 20))
        counter.step = small_step(g, type);
    if (counter.opcode == OP_ADD && gen_chance(g, 4))
        counter.kind = UPDATE_CHECKED;
    plan->is_exact = is_exact;
    add_counter(g, plan, counter, (Facts){0});
}

// A counter that is shifted or multiplied until it runs out of bits.
static void plan_geometric_lead(Gen *g, LoopPlan *plan) {
    static const uint8_t opcodes[] = {OP_LSHR, OP_LSHR, OP_ASHR, OP_SHL,
                                      OP_SHL,  OP_MUL,  OP_UDIV, OP_SDIV};
    Type *type = lead_type(g);
    Counter counter = {.opcode = GEN_PICK(g, opcodes)};
    counter.start = invariant_value(g, type, true);
    counter.step = const_int(type, 2 << (type->bits > 4 && gen_chance(g, 30)));
    plan->predicate = counter.opcode == OP_ASHR || gen_chance(g, 30) ? ICMP_SGT : ICMP_NE;
    plan->bound = const_zero(type);
    add_counter(g, plan, counter, (Facts){0});
}

// ---- Other counters

// A companion may get stuck where its step is rounded away, since the loop does not wait for it.
static void plan_float_counter(Gen *g, LoopPlan *plan, bool leads) {
    Type *type = g->float_type;
    double step = (double)draw_step(g);
    double start = (double)gen_number(g, 8);
    if (!leads && gen_chance(g, 60)) {
        // It passes the end of its own exact integers, or of 32-bit ones, while the loop runs.
        double edge = copysign(type->kind == TYPE_FLOAT ? 0x1p24 : 0x1p31, step);
        start = edge - step * (plan->trips > 3 ? 2 + gen_below(g, 2) : gen_below(g, plan->trips));
    } else if (gen_chance(g, 15)) {
        // Around the end of exact integers, and of 32-bit ones.
        static const double edges[] = {0x1p24, 0x1p24, 0x1p25, 0x1p23, 0x1p31, -0x1p24, -0x1p31};
        double edge = GEN_PICK(g, edges);
        start = edge - step * gen_below(g, plan->trips + 1);
        if (type->kind == TYPE_FLOAT && (float)edge + (float)step == (float)edge)
            step *= edge * edge > 0x1p52 ? 200 : 3;
    } else if (gen_chance(g, 12)) {
        step /= 2;
    }
    if (leads) {
        static const uint8_t upward[] = {FCMP_OLT, FCMP_ULT, FCMP_OLE,
                                         FCMP_ULE, FCMP_OLT, FCMP_UNE};
        plan->predicate = GEN_PICK(g, upward);
        if (step < 0)
            plan->predicate = predicate_swapped(plan->predicate);
        plan->bound = const_double(type, start + step * steps_to_bound(plan));
    }
    Counter counter = {.opcode = gen_chance(g, 20) ? OP_FSUB : OP_FADD,
                       .start = const_double(type, start)};
    counter.step = const_double(type, counter.opcode == OP_FSUB ? -step : step);
    add_counter(g, plan, counter, (Facts){0});
}

static Value *offset_pointer(Gen *g, Value *pointer, Value *bytes, uint32_t flags) {
    return build_gep(&g->at, type_int(g->module, 8), pointer, &bytes, 1, flags);
}

// A pointer that walks through an object. Returns false where none is large enough.
static bool plan_pointer_counter(Gen *g, LoopPlan *plan, bool leads) {
    uint32_t stride = 1U << gen_below(g, 3);
    Want want = {.class = CLASS_PTR, .scalar = true, .steady = true, .size = 2 * stride};
    const Item *base = gen_find(g, want);
    if (!base)
        return false;
    Type *index_type = type_int(g->module, type_index_bits(base->value->type));
    Counter counter = {
        .opcode = OP_GEP, .start = base->value, .step = const_int(index_type, stride)};
    if (leads) {
        plan->trips = MIN(plan->trips, base->facts.size / stride);
        counter.flags = gen_chance(g, 60) ? FLAG_INBOUNDS | FLAG_NUSW : 0;
        Value *length = const_int(index_type, stride * steps_to_bound(plan));
        plan->bound = offset_pointer(g, base->value, length, counter.flags);
        plan->predicate = gen_chance(g, 40) ? ICMP_ULT : ICMP_NE;
        plan->body_facts = base->facts;
        plan->body_facts.size = stride;
        plan->body_facts.align = MIN(base->facts.align, stride);
        plan->body_facts.pointee = NULL;
        plan->body_facts.is_base = false;
    }
    add_counter(g, plan, counter, (Facts){.object = base->facts.object});
    return true;
}

// The same sequence as another counter, or as the lead with the offset of its test.
static void copy_sequence(Gen *g, const LoopPlan *plan, const Counter *model, Counter *counter) {
    counter->opcode = model->opcode;
    counter->step = model->step;
    counter->start = model->start;
    const Wide *start = const_as_int(model->start);
    if (start && model == plan->counters && plan->offset && gen_chance(g, 70))
        counter->start =
            const_bits(model->start->type, wide_add(g->arena, *start, *const_as_int(plan->offset)));
    else if (start && gen_chance(g, 30)) {
        Type *type = gen_int_type(g);
        const Wide *step = const_as_int(model->step);
        counter->start = const_int(type, wide_low_signed(*start));
        counter->step = const_int(type, step ? wide_low_signed(*step) : 1);
    }
}

// `left opcode right`, as a constant where that can be worked out.
static Value *folded(Gen *g, Opcode opcode, Value *left, Value *right) {
    Instr *instr = value_as_instr(build_binary(&g->at, opcode, left, right, 0));
    Value *constant = fold_instr(instr, (Value *[]){left, right});
    if (!constant && !(opcode_table[opcode].effects & TRAPS))
        return &instr->value;
    instr_erase(instr);
    return constant ? constant : const_zero(left->type);
}

// Half of them start with the value that they would have had, had there been an earlier trip. Only
// then can a pass describe them by their leader's formula.
static void plan_lag(Gen *g, const Counter *leader, Counter *counter) {
    Type *type = leader->start->type;
    counter->kind = UPDATE_LAG;
    counter->step = NULL;
    if (gen_chance(g, 40)) {
        counter->opcode = gen_binary_opcode(g, type);
        counter->step = gen_right_operand(g, counter->opcode, gen_constant(g, type, true));
    }
    if (leader->kind != UPDATE_STEP || leader->opcode != OP_ADD || !gen_chance(g, 50))
        return;
    counter->start = folded(g, OP_SUB, leader->start, leader->step);
    if (counter->step)
        counter->start = folded(g, counter->opcode, counter->start, counter->step);
}

// Computes before the loop where a counter will end, as programs do. A pass that needs that value
// may reuse this one, although it is made of instructions with other flags.
static Value *foretell_end(Gen *g, const LoopPlan *plan, const Counter *counter) {
    Type *type = counter->start->type;
    Value *trips = const_int(type, plan->trips - gen_below(g, 2));
    if (!plan->is_exact && plan->bound && plan->bound->type == type)
        trips = gen_twin_of(g, plan->bound);
    Value *distance =
        counter->step == const_int(type, 1) ? trips : folded(g, OP_MUL, trips, counter->step);
    Value *end = build_binary(&g->at, OP_ADD, gen_twin_of(g, counter->start), distance, 0);
    return gen_offer(g, gen_chance(g, 30) ? gen_flagged(g, end) : end);
}

static Value *companion_start(Gen *g, const LoopPlan *plan, const Counter *model, Type *type,
                              int64_t step) {
    if (model && model->start->type == type && model->kind == UPDATE_STEP &&
        model->opcode == OP_ADD && gen_chance(g, value_as_instr(model->start) ? 40 : 5))
        return foretell_end(g, plan, model);
    if (!gen_chance(g, 45))
        return const_int(type, draw_start(g, type->bits, step, plan->trips));
    Value *start = invariant_value(g, type, false);
    return gen_chance(g, 35) ? gen_derive(g, start) : start;
}

static void plan_companion(Gen *g, LoopPlan *plan) {
    if ((gen_sometimes(g, FEATURE_POINTER_VALUES, 25) ||
         gen_sometimes(g, FEATURE_REFERENCES, 60)) &&
        plan_pointer_counter(g, plan, false))
        return;
    if (gen_sometimes(g, FEATURE_FLOATS, 40)) {
        plan_float_counter(g, plan, false);
        return;
    }
    Counter counter = {.opcode = OP_ADD, .leader = gen_below(g, plan->counter_count)};
    const Counter *model = plan->counter_count ? &plan->counters[counter.leader] : NULL;
    uint32_t way = model && type_is_int(model->start->type) ? gen_below(g, 10) : 0;
    Type *type = way < 4 ? gen_int_type(g) : model->start->type;
    int64_t step = draw_step(g);
    counter.step = gen_chance(g, 20) ? invariant_value(g, type, true) : const_int(type, step);
    counter.start = companion_start(g, plan, model, type, step);
    if (way == 3) {
        static const uint8_t others[] = {OP_SUB, OP_SUB, OP_MUL, OP_SHL, OP_LSHR, OP_ASHR, OP_XOR};
        counter.opcode = GEN_PICK(g, others);
        counter.step = const_int(type, type->bits > 2 ? 1 + gen_below(g, 2) : 0);
    } else if (way >= 4 && way < 7 && model->kind == UPDATE_STEP) {
        copy_sequence(g, plan, model, &counter);
    } else if (way == 7) {
        counter.kind = UPDATE_FOLLOW;
    } else if (way > 7) {
        plan_lag(g, model, &counter);
    }
    counter.flags = some_wrap_flags(g) & opcode_table[counter.opcode].flags;
    uint32_t holding = true_flags(g, counter.start, step, plan->trips);
    if (counter.opcode == OP_ADD && counter.step && const_as_int(counter.step))
        holding = true_flags(g, counter.start, wide_low_signed(*const_as_int(counter.step)) % 256,
                             plan->trips);
    if (!gen_chance(g, 20))
        counter.flags &= holding;
    Facts facts = {.doubtful = gen_facts(g, counter.start).doubtful || (counter.flags & ~holding)};
    uint32_t variable = add_counter(g, plan, counter, facts)->variable;
    g->variables[variable].hidden = gen_chance(g, 20);
}

void plan_counters(Gen *g, LoopPlan *plan) {
    plan->trips = 1 + gen_below(g, gen_chance(g, 8) ? 20 : 5);
    plan->tests_first = gen_sometimes(g, FEATURE_TOP_TESTS, 90);
    plan->tests_old_value = gen_chance(g, 25);
    plan->is_open = gen_sometimes(g, FEATURE_OPEN_LOOPS, g->loop ? 65 : 20);
    if (plan->is_open) {
        // No lead.
    } else if (gen_sometimes(g, FEATURE_FLOATS, 30)) {
        plan_float_counter(g, plan, true);
    } else if (gen_chance(g, 4)) {
        plan_geometric_lead(g, plan);
    } else if (!gen_sometimes(g, FEATURE_POINTER_VALUES, 40) ||
               !plan_pointer_counter(g, plan, true)) {
        plan_integer_lead(g, plan);
    }
    while (plan->counter_count < MAX_COUNTERS &&
           gen_sometimes(g, FEATURE_COMPANIONS, plan->is_open ? 25 : 80 - 15 * plan->counter_count))
        plan_companion(g, plan);
}

// As a language does that traps on overflow.
static Value *checked_sum(Gen *g, Value *left, Value *right) {
    Type *pair = type_struct(g->module, (Type *[]){left->type, type_int(g->module, 1)}, 2, false);
    Intrinsic intrinsic = gen_chance(g, 40) ? INTRINSIC_UADD_OVERFLOW : INTRINSIC_SADD_OVERFLOW;
    Value *both = &build_intrinsic(&g->at, intrinsic, pair, (Value *[]){left, right}, 2)->value;
    Value *sum = build_extract_value(&g->at, both, &(uint32_t){0}, 1);
    Label *trap = gen_label(g);
    Label *onward = gen_label(g);
    gen_fork(g, build_extract_value(&g->at, both, &(uint32_t){1}, 1), trap, onward);
    gen_place(g, trap, 0);
    build_intrinsic(&g->at, INTRINSIC_TRAP, type_simple(g->module, TYPE_VOID), NULL, 0);
    build_unreachable(&g->at);
    gen_place(g, onward, 0);
    return sum;
}

Value *counter_in_trip(const Counter *counter, uint32_t trip) {
    Type *type = counter->start->type;
    double start, step;
    if (counter->kind != UPDATE_STEP)
        return NULL;
    if (fold_read_float(counter->start, &start) && fold_read_float(counter->step, &step))
        return const_double(type, start + trip * (counter->opcode == OP_FSUB ? -step : step));
    const Wide *first = const_as_int(counter->start), *stride = const_as_int(counter->step);
    if (counter->opcode != OP_ADD || !first || !stride)
        return NULL;
    return const_int(type, (int64_t)((uint64_t)wide_low_signed(*first) +
                                     trip * (uint64_t)wide_low_signed(*stride)));
}

Value *counter_next(Gen *g, const Counter *counter, Value *old, Value *leader) {
    if (counter->kind == UPDATE_LAG)
        return counter->step
                   ? build_binary(&g->at, counter->opcode, leader, counter->step, counter->flags)
                   : leader;
    if (counter->kind == UPDATE_CHECKED)
        return checked_sum(g, old, counter->step);
    if (counter->opcode == OP_GEP)
        return offset_pointer(g, old, counter->step, counter->flags);
    Value *step = counter->kind == UPDATE_FOLLOW ? leader : counter->step;
    return build_binary(&g->at, counter->opcode, old, step, counter->flags);
}
