// Loops. A lead counter, which is an integer, a float or a pointer, ends the loop after a few
// trips: its bound is worked out from its start and step, or is an input. Counters like to start
// just before the point where their type wraps or rounds. Companions count alongside, copy another
// counter, lag behind it or sum it up.
#include "fuzz/gen/state.h"

enum { MAX_COUNTERS = 4 };

typedef enum {
    UPDATE_STEP,   // counter = counter `opcode` step
    UPDATE_FOLLOW, // counter = counter `opcode` the value that `leader` had in this trip
    UPDATE_LAG,    // counter = that value, or something made of it
} UpdateKind;

typedef struct {
    uint32_t variable;
    UpdateKind kind;
    Opcode opcode;
    uint32_t flags;
    uint32_t leader;
    Value *start;
    Value *step;
} Counter;

struct LoopPlan {
    Label *header;
    Label *exit;
    Label *bypass; // for the guard and for breaks, where they do not share the exit; or NULL
    Metadata *properties;
    Counter counters[MAX_COUNTERS];
    uint32_t counter_count;
    uint32_t trips; // at most, where the bound is not an input
    bool is_open;   // has no lead counter
    bool tests_first;
    bool tests_old_value; // of a test at the bottom
    // The loop goes on while `widen(lead + offset) predicate bound`.
    Value *offset;
    uint32_t offset_flags;
    Type *test_type;
    Predicate predicate;
    Value *bound;
    Facts body_facts; // of the lead counter, once the test has passed
};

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

static Predicate draw_predicate(Gen *g, bool rises, bool may_be_equality) {
    static const uint8_t upward[] = {ICMP_SLT, ICMP_ULT, ICMP_SLT, ICMP_ULT, ICMP_SLE, ICMP_ULE};
    if (may_be_equality && gen_chance(g, 35))
        return ICMP_NE;
    Predicate predicate = GEN_PICK(g, upward);
    return rises ? predicate : predicate_swapped(predicate);
}

static void plan_integer_lead(Gen *g, LoopPlan *plan) {
    Type *type = gen_int_type(g);
    if (type->bits < 3)
        type = type_int(g->module, 8);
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
    } else if (!free_start) {
        plan->bound = const_int(type, (int64_t)((uint64_t)first + (uint64_t)distance));
    } else if (gen_chance(g, 35)) {
        plan->bound = build_binary(&g->at, OP_ADD, start, const_int(type, distance), 0);
    } else {
        plan->bound = const_int(type, step < 0 ? offset : offset + 4 + gen_below(g, 12));
        is_exact = false;
    }
    bool hits_bound = is_exact || ((step == 1 || step == -1) && (type->bits <= 8 || !offset));
    plan->predicate = draw_predicate(g, step > 0, hits_bound);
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
    add_counter(g, plan, counter, (Facts){0});
}

// ---- Other counters

static void plan_float_lead(Gen *g, LoopPlan *plan) {
    Type *type = g->float_type;
    double step = (double)draw_step(g);
    double start = (double)gen_number(g, 8);
    if (gen_chance(g, 15)) {
        // Around the end of exact integers, and of 32-bit ones.
        static const double edges[] = {0x1p24, 0x1p24, 0x1p25, 0x1p23, 0x1p31, -0x1p24, -0x1p31};
        double edge = GEN_PICK(g, edges);
        start = edge - step * gen_below(g, plan->trips + 1);
        if (type->kind == TYPE_FLOAT && (float)edge + (float)step == (float)edge)
            step *= edge * edge > 0x1p52 ? 200 : 3;
    } else if (gen_chance(g, 12)) {
        step /= 2;
    }
    static const uint8_t upward[] = {FCMP_OLT, FCMP_ULT, FCMP_OLE, FCMP_ULE, FCMP_OLT, FCMP_UNE};
    plan->predicate = GEN_PICK(g, upward);
    if (step < 0)
        plan->predicate = predicate_swapped(plan->predicate);
    plan->bound = const_double(type, start + step * steps_to_bound(plan));
    Counter counter = {.opcode = OP_FADD, .start = const_double(type, start)};
    counter.step = const_double(type, step);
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

static void plan_companion(Gen *g, LoopPlan *plan) {
    if ((gen_sometimes(g, FEATURE_POINTER_VALUES, 25) ||
         gen_sometimes(g, FEATURE_REFERENCES, 60)) &&
        plan_pointer_counter(g, plan, false))
        return;
    Counter counter = {.opcode = OP_ADD, .leader = gen_below(g, plan->counter_count)};
    const Counter *model = plan->counter_count ? &plan->counters[counter.leader] : NULL;
    uint32_t way = model && type_is_int(model->start->type) ? gen_below(g, 10) : 0;
    Type *type = way < 4 ? gen_int_type(g) : model->start->type;
    int64_t step = draw_step(g);
    counter.step = gen_chance(g, 20) ? invariant_value(g, type, true) : const_int(type, step);
    counter.start = gen_chance(g, 40)
                        ? invariant_value(g, type, false)
                        : const_int(type, draw_start(g, type->bits, step, plan->trips));
    if (way == 3) {
        static const uint8_t others[] = {OP_SUB, OP_SUB, OP_MUL, OP_SHL, OP_LSHR, OP_ASHR, OP_XOR};
        counter.opcode = GEN_PICK(g, others);
        counter.step = const_int(type, type->bits > 2 ? 1 + gen_below(g, 2) : 0);
    } else if (way >= 4 && way < 7 && model->kind == UPDATE_STEP) {
        copy_sequence(g, plan, model, &counter);
    } else if (way >= 7) {
        counter.kind = way == 7 ? UPDATE_FOLLOW : UPDATE_LAG;
    }
    counter.flags = some_wrap_flags(g) & opcode_table[counter.opcode].flags;
    uint32_t holding = true_flags(g, counter.start, step, plan->trips);
    if (counter.opcode == OP_ADD && const_as_int(counter.step))
        holding = true_flags(g, counter.start, wide_low_signed(*const_as_int(counter.step)) % 256,
                             plan->trips);
    if (!gen_chance(g, 20))
        counter.flags &= holding;
    Facts facts = {.doubtful = gen_facts(g, counter.start).doubtful || (counter.flags & ~holding)};
    uint32_t variable = add_counter(g, plan, counter, facts)->variable;
    g->variables[variable].hidden = gen_chance(g, 20);
}

static void plan_counters(Gen *g, LoopPlan *plan) {
    plan->trips = 1 + gen_below(g, gen_chance(g, 8) ? 20 : 5);
    plan->tests_first = gen_sometimes(g, FEATURE_TOP_TESTS, 90);
    plan->tests_old_value = gen_chance(g, 25);
    plan->is_open = gen_sometimes(g, FEATURE_OPEN_LOOPS, g->loop ? 65 : 20);
    if (plan->is_open) {
        // No lead.
    } else if (gen_sometimes(g, FEATURE_FLOATS, 30)) {
        plan_float_lead(g, plan);
    } else if (!gen_sometimes(g, FEATURE_POINTER_VALUES, 40) ||
               !plan_pointer_counter(g, plan, true)) {
        plan_integer_lead(g, plan);
    }
    while (plan->counter_count < MAX_COUNTERS &&
           gen_sometimes(g, FEATURE_COMPANIONS, plan->is_open ? 25 : 80 - 15 * plan->counter_count))
        plan_companion(g, plan);
}

// ---- Writing the loop

static Value *goes_on(Gen *g, const LoopPlan *plan, Value *value) {
    if (plan->offset)
        value = build_binary(&g->at, OP_ADD, value, plan->offset, plan->offset_flags);
    if (plan->test_type)
        value = build_resize(&g->at, value, plan->test_type, predicate_is_signed(plan->predicate));
    Value *test = gen_chance(g, 15) ? build_compare(&g->at, predicate_swapped(plan->predicate),
                                                    plan->bound, value)
                                    : build_compare(&g->at, plan->predicate, value, plan->bound);
    return gen_chance(g, 35) ? gen_flagged(g, test) : test;
}

static Value *open_condition(Gen *g) {
    if (gen_chance(g, 35))
        return &gen_call_of(g, CALLEE_USE, type_int(g->module, 1), NULL, 0)->value;
    g->only_invariants = gen_chance(g, 60);
    Value *condition = gen_condition(g);
    g->only_invariants = false;
    return condition;
}

static void write_test(Gen *g, const LoopPlan *plan, Value *lead, Label *onward) {
    Value *condition = plan->is_open ? open_condition(g) : goes_on(g, plan, lead);
    if (!plan->is_open && gen_chance(g, 40)) {
        Instr *test = value_as_instr(condition);
        test->predicate = predicate_inverse(test->predicate);
        if (gen_chance(g, 12))
            condition = build_binary(&g->at, OP_OR, condition, gen_condition(g), 0);
        gen_fork(g, condition, plan->exit, onward);
        return;
    }
    if (gen_chance(g, 6))
        condition = build_select(&g->at, condition, gen_condition(g), const_bool(g->module, false));
    gen_fork(g, condition, onward, plan->exit);
}

static Value *next_value(Gen *g, const Counter *counter, Value *old, Value *leader) {
    if (counter->kind == UPDATE_LAG)
        return gen_chance(g, 35) ? gen_derive(g, leader) : leader;
    if (counter->opcode == OP_GEP)
        return offset_pointer(g, old, counter->step, counter->flags);
    Value *step = counter->kind == UPDATE_FOLLOW ? leader : counter->step;
    return build_binary(&g->at, counter->opcode, old, step, counter->flags);
}

void gen_next_iteration(Gen *g) {
    const LoopPlan *plan = g->loop;
    Value *old[MAX_COUNTERS] = {0};
    Value *next[MAX_COUNTERS] = {0};
    for (uint32_t i = 0; i < plan->counter_count; i++)
        old[i] = gen_read(g, plan->counters[i].variable);
    bool backwards = gen_chance(g, 50);
    for (uint32_t n = 0; n < plan->counter_count; n++) {
        uint32_t i = backwards ? plan->counter_count - 1 - n : n;
        const Counter *counter = &plan->counters[i];
        const Variable *variable = &g->variables[counter->variable];
        next[i] = next_value(g, counter, old[i], old[counter->leader]);
        if (!variable->hidden && counter->kind != UPDATE_LAG)
            gen_offer_with(g, next[i], variable->facts);
        gen_write(g, counter->variable, next[i]);
    }
    if (plan->tests_first)
        gen_goto(g, plan->header);
    else
        write_test(g, plan, plan->tests_old_value ? old[0] : next[0], plan->header);
    instr_set_metadata(g->at.block->last, MD_LOOP, plan->properties);
}

// The edges into the loop. Returns the second entry of an irreducible one, or NULL.
static Label *enter(Gen *g, LoopPlan *plan) {
    if (gen_sometimes(g, FEATURE_IRREDUCIBLE, 50)) {
        Label *side = gen_label(g);
        gen_fork(g, gen_condition(g), plan->header, side);
        return side;
    }
    if (gen_sometimes(g, FEATURE_ROUGH_LOOPS, 35)) {
        Label *detour = gen_label(g);
        gen_fork(g, gen_condition(g), plan->header, detour);
        gen_place(g, detour, 0);
        gen_assignment(g);
        gen_goto(g, plan->header);
    } else if (gen_sometimes(g, FEATURE_ROUGH_LOOPS, 75) ||
               gen_sometimes(g, FEATURE_SYMBOLIC_BOUNDS, 20)) {
        Value *guard = plan->is_open ? gen_condition(g) : goes_on(g, plan, plan->counters[0].start);
        if (!plan->bypass && !gen_sometimes(g, FEATURE_ROUGH_LOOPS, 75))
            plan->bypass = gen_label(g);
        gen_fork(g, guard, plan->header, plan->bypass ? plan->bypass : plan->exit);
    } else {
        gen_goto(g, plan->header);
    }
    return NULL;
}

// As a bounds check compares the counter.
static Value *range_check(Gen *g, Value *counter) {
    Value *limit =
        gen_existing(g, (Want){.type = counter->type, .steady = true, .invariant = true});
    return build_compare(&g->at, predicate_inverse(draw_predicate(g, true, true)), counter, limit);
}

static void write_body(Gen *g, LoopPlan *plan, Label *side) {
    if (gen_sometimes(g, FEATURE_SCOPES, 50))
        gen_declare_scopes(g);
    Value *lead = plan->is_open ? NULL : gen_read(g, plan->counters[0].variable);
    if (plan->tests_first) {
        if (gen_chance(g, 45))
            gen_region(g, 1 + gen_below(g, 2));
        Label *body = gen_label(g);
        write_test(g, plan, lead, body);
        gen_place(g, body, 0);
    }
    if (plan->body_facts.size || plan->body_facts.limit) {
        plan->body_facts.counted = true;
        gen_offer_with(g, lead, plan->body_facts);
    }
    if (side) {
        gen_region(g, gen_below(g, 3));
        gen_goto(g, side);
        gen_place(g, side, 0);
    }
    Label *latch = gen_label(g);
    g->targets[g->target_count++] = latch;
    g->targets[g->target_count++] = plan->bypass ? plan->bypass : plan->exit;
    if (lead && !side && type_is_int(lead->type) && gen_sometimes(g, FEATURE_SYMBOLIC_BOUNDS, 25))
        gen_jump_if(g, range_check(g, lead));
    bool is_bare = plan->is_open && gen_chance(g, 40);
    gen_region(g, is_bare ? 0 : 1 + gen_below(g, g->nesting ? 3 : 6));
    g->target_count -= 2;
    if (latch->edge_count || gen_chance(g, 15)) {
        gen_goto(g, latch);
        gen_place(g, latch, 0);
    } else {
        block_erase(latch->block);
    }
}

// Uses values of the loop after it.
static void use_results(Gen *g, uint32_t depth) {
    for (uint32_t count = 1 + gen_below(g, 2); count; count--) {
        const Item *item = gen_find(g, (Want){.from_depth = depth + 1});
        if (item && !item->facts.object)
            gen_observe(g, gen_chance(g, 25) ? gen_derive(g, item->value) : item->value);
    }
}

void gen_loop(Gen *g) {
    if (g->nesting >= MAX_NESTING - 1 || g->variable_count + MAX_COUNTERS > MAX_VARIABLES)
        return;
    LoopPlan *outer = g->loop;
    uint32_t outer_depth = g->loop_depth;
    uint32_t outer_assignable = g->assignable;
    uint32_t outer_count = g->variable_count;
    LoopPlan plan = {0};
    plan_counters(g, &plan);
    plan.properties = gen_loop_properties(g);
    plan.header = gen_label(g);
    plan.exit = gen_label(g);
    plan.bypass = gen_chance(g, 30) ? gen_label(g) : NULL;
    Label *side = enter(g, &plan);

    uint32_t changing = 0;
    for (uint32_t i = 0; i < outer_count; i++)
        if ((outer_assignable >> i) & 1 && (!g->variables[i].in_ssa || gen_chance(g, 65)))
            changing |= 1U << i;
    uint32_t counters = ((1U << plan.counter_count) - 1) << outer_count;
    uint32_t depth = plan.header->first_edge->pool ? plan.header->first_edge->pool->depth : 0;
    gen_place(g, plan.header, changing | counters | CARRIES_NOTHING);
    g->loop = &plan;
    g->loop_depth = depth;
    g->assignable = changing;
    write_body(g, &plan, side);
    for (uint32_t i = 0; i < outer_count; i++)
        if ((changing >> i) & 1 && plan.header->phis[i] &&
            g->current[i] == &plan.header->phis[i]->value && !gen_chance(g, 10))
            gen_assign(g, i);
    gen_next_iteration(g);

    g->loop = outer;
    g->loop_depth = outer_depth;
    g->assignable = outer_assignable;
    gen_place(g, plan.exit, 0);
    bool shows_results = !gen_sometimes(g, FEATURE_QUIET_LOOPS, 25);
    if (shows_results)
        use_results(g, depth);
    if (plan.bypass) {
        gen_goto(g, plan.bypass);
        gen_place(g, plan.bypass, 0);
        if (gen_chance(g, 40)) {
            Label *further = gen_label(g);
            gen_goto(g, further);
            gen_place(g, further, 0);
        }
        if (shows_results)
            use_results(g, depth);
    }
    g->variable_count = outer_count;
}
