// Forward control flow: branches, switches, jumps out of nested statements, returns, and code that
// nothing reaches.
#include "fuzz/gen/state.h"

void gen_region_keeping(Gen *g, uint32_t count, bool keeps_values) {
    const Object *outer = g->short_lived;
    uint32_t depth = gen_pool_depth(g);
    g->nesting++;
    gen_statements(g, count);
    if (!keeps_values)
        gen_consume(g, depth);
    g->nesting--;
    gen_end_lifetimes(g, outer);
}

void gen_region(Gen *g, uint32_t count) {
    gen_region_keeping(g, count, false);
}

void gen_end_arm(Gen *g, uint32_t depth, Label *join) {
    g->nesting++;
    gen_consume(g, depth);
    g->nesting--;
    gen_goto(g, join);
}

void gen_return(Gen *g) {
    Type *type = function_type(g->function)->element;
    if (type->kind == TYPE_VOID) {
        build_ret(&g->at, NULL);
        return;
    }
    Want want = {.type = type, .lasting = true, .unused = true};
    const Item *item = gen_find(g, want);
    want.unused = false;
    build_ret(&g->at, item ? item->value : gen_value(g, want));
}

// A label that an enclosing statement will place, the inner ones more often; NULL if there is none.
static Label *open_target(Gen *g) {
    if (!g->target_count)
        return NULL;
    uint32_t reach = gen_chance(g, 40) ? g->target_count : MIN(g->target_count, 2);
    return g->targets[g->target_count - 1 - gen_below(g, reach)];
}

static void leave_function(Gen *g) {
    Type *nothing = type_simple(g->module, TYPE_VOID);
    uint32_t way = gen_below(g, 20);
    if (way < 14) {
        gen_return(g);
        return;
    }
    if (gen_has(g, FEATURE_REFERENCES) && !g->is_splice && way < 18) {
        gen_deoptimize(g);
        return;
    }
    if (way < 17)
        gen_call_of(g, CALLEE_STOP, nothing, NULL, 0);
    else if (way < 19)
        build_intrinsic(&g->at, INTRINSIC_TRAP, nothing, NULL, 0);
    build_unreachable(&g->at);
}

// Code with no way in, where even an instruction that uses itself is well-formed.
static void write_dead_code(Gen *g, Label *next) {
    Label *dead = gen_label(g);
    gen_place(g, dead, 0);
    if (gen_chance(g, 25)) {
        Value *zero = const_zero(gen_int_type(g));
        Value *circular = build_binary(&g->at, OP_ADD, zero, zero, 0);
        instr_set_operand(value_as_instr(circular), 0, circular);
        gen_offer_with(g, circular, (Facts){0});
    }
    gen_region(g, 1 + gen_below(g, 2));
    Label *other = gen_chance(g, 40) ? open_target(g) : NULL;
    gen_goto(g, other ? other : next);
}

// One arm of a branch or switch.
static void write_arm(Gen *g, Label *arm, Label *next) {
    gen_place(g, arm, 0);
    if (gen_chance(g, 35))
        gen_assignment(g);
    gen_region(g, gen_below(g, 4));
    gen_goto(g, next);
}

// if (d != 0) ... x / d ...
static void write_guarded_division(Gen *g, Value *divisor) {
    static const uint8_t divisions[] = {OP_UDIV, OP_UDIV, OP_UREM, OP_SDIV, OP_SREM};
    Label *join = gen_label(g);
    Label *arm = gen_label(g);
    Predicate predicate = gen_chance(g, 30) ? ICMP_SGT : ICMP_NE;
    gen_fork(g, build_compare(&g->at, predicate, divisor, const_zero(divisor->type)), arm, join);
    gen_place(g, arm, 0);
    uint32_t depth = gen_pool_depth(g);
    Value *dividend = gen_value(g, (Want){.type = divisor->type, .invariant = gen_chance(g, 50)});
    gen_offer(g, build_binary(&g->at, GEN_PICK(g, divisions), dividend, divisor, 0));
    gen_region(g, gen_below(g, 3));
    gen_consume(g, depth);
    gen_goto(g, join);
    gen_place(g, join, 0);
}

// In a loop, some paths are taken in certain trips only.
static Value *path_condition(Gen *g) {
    Value *condition = g->loop && gen_chance(g, 30) ? gen_trip_test(g) : NULL;
    return condition ? condition : gen_condition(g);
}

void gen_branch(Gen *g) {
    if (g->nesting >= MAX_NESTING)
        return;
    Want divisor = {
        .class = CLASS_INT, .scalar = true, .steady = true, .invariant = gen_chance(g, 60)};
    const Item *guarded = gen_sometimes(g, FEATURE_RAW_DIVISORS, 30) ? gen_find(g, divisor) : NULL;
    if (guarded) {
        write_guarded_division(g, guarded->value);
        return;
    }
    Value *condition = path_condition(g);
    uint32_t depth = gen_pool_depth(g);
    Label *join = gen_label(g);
    Label *first = gen_label(g);
    Label *second = gen_chance(g, 50) ? gen_label(g) : join;
    bool swap = gen_chance(g, 50);
    gen_fork(g, condition, swap ? second : first, swap ? first : second);
    g->targets[g->target_count++] = join;
    if (second != join) {
        g->targets[g->target_count++] = second;
        write_arm(g, first, join);
        g->target_count--;
        first = second;
    }
    write_arm(g, first, join);
    if (gen_sometimes(g, FEATURE_UNREACHABLE, 40))
        write_dead_code(g, join);
    g->target_count--;
    gen_place(g, join, 0);
    gen_use_joined_pointer(g, depth);
}

void gen_multiway(Gen *g) {
    enum { MAX_ARMS = 3 };
    if (g->nesting >= MAX_NESTING)
        return;
    Value *subject = gen_value(g, (Want){.type = gen_int_type(g), .steady = true});
    Label *labels[MAX_ARMS + 2];
    uint32_t arms = gen_below(g, MAX_ARMS + 1);
    for (uint32_t i = 0; i <= arms; i++)
        labels[i] = gen_label(g);
    Label *join = labels[arms];
    labels[arms + 1] = g->target_count ? open_target(g) : join;

    Instr *instr = build_switch(&g->at, subject, gen_edge(g, gen_chance(g, 50) ? labels[0] : join));
    uint32_t cases = arms + gen_below(g, 4);
    if (subject->type->bits < 3)
        cases = MIN(cases, 1U << subject->type->bits);
    int64_t base = gen_chance(g, 30) ? gen_number(g, 8) : 0;
    for (uint32_t i = 0; i < cases; i++) {
        Label *label = labels[i < arms ? i : gen_below(g, arms + 2)];
        switch_add_case(instr, const_int(subject->type, base + i), gen_edge(g, label));
    }
    g->targets[g->target_count++] = join;
    for (uint32_t i = 0; i < arms; i++)
        write_arm(g, labels[i], gen_chance(g, 25) ? labels[i + 1] : join);
    g->target_count--;
    gen_place(g, join, 0);
}

void gen_jump(Gen *g) {
    if (g->nesting < MAX_NESTING && (g->target_count || !gen_chance(g, 60)))
        gen_jump_if(g, path_condition(g));
}

void gen_jump_if(Gen *g, Value *condition) {
    Label *target = gen_chance(g, 22) ? NULL : open_target(g);
    bool repeats = g->loop && gen_sometimes(g, FEATURE_ROUGH_LOOPS, 30);
    Label *away = target && !repeats && !gen_chance(g, 45) ? target : gen_label(g);
    Label *onward = gen_label(g);
    Instr *test = condition->uses ? NULL : value_as_op(condition, OP_ICMP);
    bool swap = gen_chance(g, 50);
    if (swap && test)
        test->predicate = predicate_inverse(test->predicate);
    gen_fork(g, condition, swap ? onward : away, swap ? away : onward);
    if (away != target) {
        gen_place(g, away, 0);
        gen_region(g, gen_below(g, 3));
        if (repeats)
            gen_next_iteration(g);
        else if (target)
            gen_goto(g, target);
        else
            leave_function(g);
    }
    if (gen_sometimes(g, FEATURE_UNREACHABLE, 15))
        write_dead_code(g, onward);
    gen_place(g, onward, 0);
}
