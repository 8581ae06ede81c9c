// Decides exits ahead of time: those that are always or never taken, those that only the first
// iteration can take, and those of a loop that does nothing but count.
#include "core/passes/indvars/indvars.h"
#include "core/rewrite/expander.h"

static void fold_exit(IndVars *pass, const ExitCount *exit, bool is_taken, const char *counter) {
    indvars_set_use(pass, exit->block->last->operands,
                    const_bool(function_module(pass->function), is_taken == exit_is_taken_if(exit)),
                    counter);
}

static bool fold_by_count(IndVars *pass, const Loop *loop, const ExitCount *exit) {
    Place place = {.block = exit->block};
    const Poly *iteration = poly_iteration(pass->algebra, loop);
    const Poly *left = poly_subtract(pass->algebra, exit->count, iteration);
    bool always =
        scev_prove(pass->scev, &place, poly_subtract(pass->algebra, iteration, exit->most));
    if (!always && !scev_prove(pass->scev, &place, poly_offset(pass->algebra, left, -1)))
        return false;
    fold_exit(pass, exit, always, "indvars.exits folded");
    return true;
}

// Users of counters have been tried already; this is for what dominating branches decide.
static bool fold_invariant_test(IndVars *pass, const ExitCount *exit, const Instr *compare) {
    Value *left = instr_operand(compare, 0), *right = instr_operand(compare, 1);
    for (uint32_t holds = 0; holds < 2; holds++) {
        Predicate claim = holds ? compare->predicate : predicate_inverse(compare->predicate);
        if (scev_prove_compare(pass->scev, exit->block, claim, left, right)) {
            fold_exit(pass, exit, holds == exit_is_taken_if(exit), "indvars.exits folded");
            return true;
        }
    }
    return false;
}

// A test that passes in every iteration if it passes in the first is that first test.
static void hoist_test(IndVars *pass, const Loop *loop, const ExitCount *exit, Instr *compare,
                       uint32_t side) {
    Scev *scev = pass->scev;
    Value *operands[] = {instr_operand(compare, 0), instr_operand(compare, 1)};
    Predicate stays =
        exit_is_taken_if(exit) ? predicate_inverse(compare->predicate) : compare->predicate;
    const Poly *slack = scev_slack(scev, stays, operands[0], operands[1]), *first, *step;
    if (!poly_as_affine(pass->algebra, slack, loop, &first, &step))
        return;
    Place place = {.block = exit->block};
    scev_assume(&place, first);
    Value *moving = operands[side];
    if (!scev_prove(scev, &place, slack) ||
        !poly_as_affine(pass->algebra, scev_read(scev, moving, READ_BITS), loop, &first, &step))
        return;
    Instr *before = scev_trips(scev, loop)->preheader->last;
    Expansion expansion;
    expansion_start(&expansion, scev, before, exit->block, &compare->value);
    expansion.undef_leaves = scev_undef_leaves(scev, operands[!side]);
    operands[side] = expand_value(&expansion, first, moving->type, NULL);
    if (!operands[side])
        return;
    Builder builder = builder_before(before);
    Value *test = build_compare(&builder, compare->predicate, operands[0], operands[1]);
    value_name_after(test, &compare->value, ".first");
    indvars_set_use(pass, exit->block->last->operands, test, "indvars.exit tests hoisted");
}

void indvars_fold_exits(IndVars *pass, const Loop *loop) {
    const TripCounts *trips = scev_trips(pass->scev, loop);
    for (uint32_t i = 0; i < trips->exits.count; i++) {
        const ExitCount *exit = &trips->exits.items[i];
        Value *condition = indvars_open_condition(pass, exit);
        if (!condition || fold_by_count(pass, loop, exit))
            continue;
        Instr *compare = value_as_op(condition, OP_ICMP);
        if (!compare || !scev_width(instr_operand(compare, 0)->type))
            continue;
        bool left_stays = loop_is_invariant(pass->forest, loop, instr_operand(compare, 0));
        bool right_stays = loop_is_invariant(pass->forest, loop, instr_operand(compare, 1));
        if (left_stays && right_stays)
            fold_invariant_test(pass, exit, compare);
        else if ((left_stays || right_stays) && compare->predicate > ICMP_NE)
            hoist_test(pass, loop, exit, compare, left_stays);
    }
    const Poly *iteration = poly_iteration(pass->algebra, loop);
    if (!scev_prove(pass->scev, &(Place){.block = loop->header},
                    poly_affine(pass->algebra, iteration, -1, 0)))
        return;
    FOR_EACH_PHI (phi, loop->header) {
        if (!indvars_queued(pass, phi))
            indvars_replace(pass, phi, phi_value_for(phi, trips->preheader),
                            "indvars.phis of single iterations folded");
    }
}

static bool passes_values_out(const IndVars *pass, const Loop *loop, const Block *exit) {
    FOR_EACH_PHI (phi, exit) {
        for (uint32_t i = 0; i < phi->operand_count; i++) {
            if (!loop_is_invariant(pass->forest, loop, instr_operand(phi, i)))
                return true;
        }
    }
    return false;
}

// Nothing tells the iterations of such a loop apart, so an exit that passes no value out may be
// taken in the first if it is taken at all. That is so for the first exit whose count no later one
// undercuts.
void indvars_predicate_exits(IndVars *pass, const Loop *loop) {
    enum { EXIT_LIMIT = 8 };
    const TripCounts *trips = scev_trips(pass->scev, loop);
    const ExitCount *exits = trips->exits.items;
    if (!trips->count || poly_equals(trips->count, 0) || trips->exits.count > EXIT_LIMIT ||
        !indvars_loop_is_pure(pass, loop))
        return;
    const Poly *later[EXIT_LIMIT] = {0};
    for (uint32_t i = trips->exits.count - 1; i; i--)
        later[i - 1] = i == trips->exits.count - 1
                           ? exits[i].count
                           : poly_extreme(pass->algebra, ATOM_MIN, exits[i].count, later[i]);
    Expansion expansion;
    expansion_start(&expansion, pass->scev, trips->preheader->last, trips->preheader,
                    instr_operand(exits[0].block->last, 0));
    expansion.budget = 3 * EXPAND_CHEAP;
    for (uint32_t i = 0; i < trips->exits.count; i++) {
        if (!indvars_open_condition(pass, &exits[i]) ||
            passes_values_out(pass, loop, exits[i].exit))
            return;
        if (i == trips->exits.count - 1) {
            fold_exit(pass, &exits[i], true, "indvars.exits predicated");
            return;
        }
        Instr *test = (Instr *)expand_at_most(&expansion, exits[i].count, later[i]);
        if (!test)
            return;
        if (!exit_is_taken_if(&exits[i]))
            test->predicate = predicate_inverse(test->predicate);
        indvars_set_use(pass, exits[i].block->last->operands, &test->value,
                        "indvars.exits predicated");
    }
}
