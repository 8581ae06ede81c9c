// Linear function test replacement: an exit with a known count becomes `counter != limit`, for a
// counter that steps by one. Branching on it must add no undefined behaviour, so the counter is one
// that the old test depended on, or one that provably is not poison before the count is reached.
#include "core/passes/indvars/indvars.h"
#include "core/rewrite/expander.h"

enum { SPARE_COUNTER_LIMIT = 16 };

// +1 or -1 for a phi of the loop that steps so; otherwise 0.
static Integer unit_step(const IndVars *pass, const Loop *loop, Value *phi) {
    const Recurrence *recurrence = scev_recurrence(pass->scev, phi);
    const Poly *step = recurrence && recurrence->loop == loop ? recurrence->steps[READ_BITS] : NULL;
    return poly_equals(step, 1) ? 1 : poly_equals(step, -1) ? -1 : 0;
}

// The phi of which the value is the increment, or the value itself.
static Value *counter_of(const IndVars *pass, Value *value) {
    const Instr *instr = value_as_instr(value);
    if (instr && instr->opcode == OP_EXTRACTVALUE)
        instr = value_as_op(instr_operand(instr, 0), OP_CALL);
    for (uint32_t i = 0; instr && instr->opcode != OP_PHI && i < MIN(instr->operand_count, 3);
         i++) {
        const Recurrence *recurrence = scev_recurrence(pass->scev, instr_operand(instr, i));
        if (recurrence && recurrence->next == value)
            return instr_operand(instr, i);
    }
    return value;
}

static bool is_in_final_form(const IndVars *pass, const Loop *loop, const Value *condition) {
    const Instr *compare = value_as_op(condition, OP_ICMP);
    for (uint32_t i = 0; compare && compare->predicate <= ICMP_NE && i < 2; i++) {
        if (loop_is_invariant(pass->forest, loop, instr_operand(compare, !i)) &&
            scev_recurrence(pass->scev, counter_of(pass, instr_operand(compare, i))))
            return true;
    }
    return loop_is_invariant(pass->forest, loop, condition);
}

// For a counter that goes up: its start is defined, and no flag of its increment is broken within
// `count` steps.
static bool stays_defined(const IndVars *pass, const Expansion *expansion, Instr *phi,
                          const Poly *count) {
    const Recurrence *recurrence = scev_recurrence(pass->scev, &phi->value);
    const Instr *next = value_as_instr(recurrence->next);
    if (!scev_is_defined(&expansion->defined, recurrence->start) || next->operand_count != 2 ||
        instr_operand(next, 0) != &phi->value || !const_as_int(instr_operand(next, 1)))
        return false;
    if (!next->flags)
        return true;
    if (next->opcode != OP_ADD || phi->value.type->bits == 1)
        return false;
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
        const Poly *start = scev_read(pass->scev, recurrence->start, reading_of(is_signed));
        if ((next->flags & (is_signed ? FLAG_NSW : FLAG_NUW)) &&
            !scev_prove_within(pass->scev, &expansion->place, poly_add(pass->algebra, start, count),
                               interval_of_width(phi->value.type->bits, is_signed)))
            return false;
    }
    return true;
}

static bool test_counter(IndVars *pass, const Loop *loop, const ExitCount *exit,
                         Expansion *expansion, Value *counter) {
    Scev *scev = pass->scev;
    uint32_t width = scev_width(counter->type);
    const DataLayout *layout = &function_module(pass->function)->layout;
    // It must not come round to the limit early.
    if ((layout->native_widths.count && !layout_is_native_width(layout, width)) ||
        !dom_value_dominates(pass->forest->tree, counter, exit->block->last) ||
        !scev_prove(scev, &expansion->place,
                    poly_affine(pass->algebra, exit->count, -1, integer_power(width) - 1)))
        return false;
    expansion->undef_leaves = scev_undef_leaves(scev, counter);
    const Poly *last =
        poly_at(pass->algebra, scev_read(scev, counter, READ_BITS), loop, exit->count);
    Value *limit = expand_value(expansion, last, counter->type, NULL);
    if (!limit)
        return false;
    Instr *branch = exit->block->last;
    Builder builder = builder_before(branch);
    const Instr *old = value_as_instr(instr_operand(branch, 0));
    builder.location = instr_metadata(old, MD_DBG);
    Value *test =
        build_compare(&builder, exit_is_taken_if(exit) ? ICMP_EQ : ICMP_NE, counter, limit);
    value_set_name(test, "exitcond");
    indvars_set_use(pass, branch->operands, test, "indvars.exit tests rewritten");
    return true;
}

static void rewrite_test(IndVars *pass, const Loop *loop, const ExitCount *exit, Value *condition) {
    Scev *scev = pass->scev;
    Expansion expansion;
    expansion_start(&expansion, scev, scev_trips(scev, loop)->preheader->last, exit->block,
                    condition);
    const Instr *compare = value_as_op(condition, OP_ICMP);
    for (uint32_t i = 0; compare && i < 2; i++)
        scev_assume_defined(scev, &expansion.place, instr_operand(compare, i),
                            reading_of(predicate_is_signed(compare->predicate)));

    // The values nearest to the condition come first, so an increment is preferred to its phi.
    for (uint32_t i = 0; i < expansion.defined.count; i++) {
        Value *value = expansion.defined.items[i];
        if (unit_step(pass, loop, counter_of(pass, value)) &&
            test_counter(pass, loop, exit, &expansion, value))
            return;
    }
    uint32_t tries = 0;
    FOR_EACH_PHI (phi, loop->header) {
        Integer step = unit_step(pass, loop, &phi->value);
        if (++tries > SPARE_COUNTER_LIMIT ||
            (step > 0 && stays_defined(pass, &expansion, phi, exit->count) &&
             test_counter(pass, loop, exit, &expansion, &phi->value)))
            return;
    }
}

void indvars_rewrite_exit_tests(IndVars *pass, const Loop *loop) {
    const TripCounts *trips = scev_trips(pass->scev, loop);
    for (uint32_t i = 0; i < trips->exits.count; i++) {
        const ExitCount *exit = &trips->exits.items[i];
        Value *condition = indvars_open_condition(pass, exit);
        if (condition && exit->count && !is_in_final_form(pass, loop, condition))
            rewrite_test(pass, loop, exit, condition);
    }
}
