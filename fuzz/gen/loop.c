// Loops: the ways in, the test that ends them, the body, and the uses of their values afterwards.
#include "fuzz/gen/loop_plan.h"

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

// As a bounds check compares the counter. It holds while the counter is in range.
static Value *range_check(Gen *g, Value *counter) {
    Value *limit =
        gen_existing(g, (Want){.type = counter->type, .steady = true, .invariant = true});
    return gen_compare(g, plan_predicate(g, true, true), counter, limit);
}

Value *gen_any_counter(Gen *g) {
    if (!g->loop || !g->loop->counter_count)
        return NULL;
    uint32_t index = g->loop->counters[gen_below(g, g->loop->counter_count)].variable;
    return g->variables[index].facts.doubtful ? NULL : gen_read(g, index);
}

static Value *test_in_trip(Gen *g, const LoopPlan *plan, const Counter *counter) {
    if (g->variables[counter->variable].facts.doubtful)
        return NULL;
    Value *number = counter_in_trip(counter, gen_chance(g, 40) ? 0 : gen_below(g, plan->trips));
    if (!number)
        return NULL;
    Value *value = gen_read(g, counter->variable);
    return gen_compare(g, gen_predicate(g, value->type), value, number);
}

Value *gen_trip_test(Gen *g) {
    const LoopPlan *plan = g->loop;
    return plan->counter_count
               ? test_in_trip(g, plan, &plan->counters[gen_below(g, plan->counter_count)])
               : NULL;
}

// Branches that every trip passes and a companion decides. Unlike the lead's test they need not end
// the loop: the counter may step over its bound or move away from it, or both ways may go on.
static void write_side_tests(Gen *g, const LoopPlan *plan) {
    for (uint32_t i = 1; i < plan->counter_count; i++) {
        const Counter *counter = &plan->counters[i];
        Value *test = gen_chance(g, type_is_float(counter->start->type) ? 35 : 3)
                          ? test_in_trip(g, plan, counter)
                          : NULL;
        if (!test)
            continue;
        Label *onward = gen_label(g);
        Label *away = gen_chance(g, 25) ? gen_label(g) : plan->exit;
        bool swap = gen_chance(g, 50);
        gen_fork(g, test, swap ? onward : away, swap ? away : onward);
        if (away != plan->exit) {
            gen_place(g, away, 0);
            gen_goto(g, onward);
        }
        gen_place(g, onward, 0);
    }
}

static Value *open_condition(Gen *g) {
    if (gen_chance(g, 35))
        return &gen_call_of(g, CALLEE_USE, type_int(g->module, 1), NULL, 0)->value;
    g->only_invariants = gen_chance(g, 60);
    Value *condition = gen_condition(g);
    g->only_invariants = false;
    return condition;
}

static Value *negated(Value *test) {
    Instr *instr = value_as_instr(test);
    instr->predicate = predicate_inverse(instr->predicate);
    return test;
}

// Returns false where the test is not one for a switch.
static bool write_switch_test(Gen *g, const LoopPlan *plan, Value *lead, Label *onward) {
    if (plan->predicate != ICMP_NE || plan->offset || plan->test_type || !const_as_int(plan->bound))
        return false;
    Instr *instr = build_switch(&g->at, lead, gen_edge(g, onward));
    switch_add_case(instr, plan->bound, gen_edge(g, plan->exit));
    return true;
}

static void write_test(Gen *g, const LoopPlan *plan, Value *lead, Label *onward) {
    if (!plan->is_open && gen_chance(g, 8) && write_switch_test(g, plan, lead, onward))
        return;
    Value *condition = plan->is_open ? open_condition(g) : goes_on(g, plan, lead);
    bool leaves = !plan->is_open && gen_chance(g, 40);
    if (leaves)
        negated(condition);
    if (plan->tests_first && !plan->is_open && gen_chance(g, 30))
        gen_offer(g, condition);
    if (gen_chance(g, 12)) {
        bool counts = lead && type_is_int(lead->type) && gen_chance(g, 50);
        Value *second = counts ? range_check(g, lead) : gen_condition(g);
        if (counts && leaves)
            negated(second);
        condition = gen_combine(g, leaves ? OP_OR : OP_AND, condition, second);
    }
    gen_fork(g, condition, leaves ? plan->exit : onward, leaves ? onward : plan->exit);
}

void gen_next_iteration(Gen *g) {
    const LoopPlan *plan = g->loop;
    Value *old[MAX_COUNTERS] = {0};
    Value *next[MAX_COUNTERS] = {0};
    write_side_tests(g, plan);
    for (uint32_t i = 0; i < plan->counter_count; i++)
        old[i] = gen_read(g, plan->counters[i].variable);
    bool backwards = gen_chance(g, 50);
    for (uint32_t n = 0; n < plan->counter_count; n++) {
        uint32_t i = backwards ? plan->counter_count - 1 - n : n;
        const Counter *counter = &plan->counters[i];
        const Variable *variable = &g->variables[counter->variable];
        next[i] = counter_next(g, counter, old[i], old[counter->leader]);
        if (!variable->hidden && counter->kind != UPDATE_LAG)
            gen_offer_with(g, next[i], variable->facts);
        gen_write(g, counter->variable, next[i]);
    }
    write_side_tests(g, plan);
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

// An exit with a block of its own.
static void write_break(Gen *g, Label *target) {
    Label *away = gen_label(g);
    Label *onward = gen_label(g);
    gen_fork(g, gen_condition(g), away, onward);
    gen_place(g, away, 0);
    gen_goto(g, target);
    gen_place(g, onward, 0);
}

static void write_body(Gen *g, LoopPlan *plan, Label *side) {
    Annotations *outer = g->annotations;
    if (gen_sometimes(g, FEATURE_SCOPES, 50))
        gen_declare_scopes(g);
    if (gen_sometimes(g, FEATURE_LATE_SLOTS, 1))
        gen_trip_slot(g);
    Value *lead = plan->is_open ? NULL : gen_read(g, plan->counters[0].variable);
    if (plan->tests_first) {
        if (gen_chance(g, 45))
            gen_region_keeping(g, 1 + gen_below(g, 2), plan->exports);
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
        gen_jump_if(g, negated(range_check(g, lead)));
    bool is_bare = plan->is_open && gen_chance(g, 40);
    gen_region_keeping(g, is_bare ? 0 : 1 + gen_below(g, g->nesting ? 3 : 6),
                       plan->exports && !plan->tests_first);
    g->target_count -= 2;
    gen_restore_scopes(g, outer);
    if (plan->bypass && !plan->bypass->edge_count && gen_chance(g, gen_has_room(g) ? 60 : 25))
        write_break(g, plan->bypass);
    if (latch->edge_count || gen_chance(g, 15)) {
        gen_goto(g, latch);
        gen_place(g, latch, 0);
    } else {
        block_erase(latch->block);
    }
}

// Uses values of the loop after it.
static void use_results(Gen *g, uint32_t depth) {
    for (uint32_t count = 1 + gen_below(g, gen_has_room(g) ? 3 : 2); count; count--) {
        const Item *item = gen_find(g, (Want){.from_depth = depth + 1, .unused = true});
        if (!item)
            item = gen_find(g, (Want){.from_depth = depth + 1});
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
    plan.exports = gen_chance(g, 30);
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
    gen_end_trip_slots(g, depth);
    if (plan.exports && plan.bypass)
        gen_consume(g, depth);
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
