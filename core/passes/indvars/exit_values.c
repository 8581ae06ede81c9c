// Replaces a value that leaves a loop by its closed form at the iteration in which that exit is
// taken, computed before the loop. Other exits need not have a count.
#include "core/ir/effects.h"
#include "core/passes/indvars/indvars.h"
#include "core/rewrite/expander.h"

enum { USER_WALK_LIMIT = 24 };

// Whether the loop computes the value for an effect, so that replacing it afterwards saves nothing.
static bool is_needed_in_loop(const IndVars *pass, const Loop *loop, const Instr *instr) {
    const Instr *seen[USER_WALK_LIMIT] = {instr};
    uint32_t steps = 0;
    for (uint32_t i = 0, count = 1; i < count; i++) {
        for (const Use *use = seen[i]->value.uses; use; use = use->next) {
            if (++steps == 4 * USER_WALK_LIMIT)
                return true;
            const Instr *user = use->user;
            if (!loop_contains(pass->forest, loop, user->block) || instr_is_terminator(user))
                continue;
            uint32_t place = 0;
            while (place < count && seen[place] != user)
                place++;
            if (place == USER_WALK_LIMIT || !instr_is_removable(user))
                return true;
            if (place == count)
                seen[count++] = user;
        }
    }
    return false;
}

typedef enum { PURITY_UNKNOWN, PURITY_PURE, PURITY_IMPURE } Purity;

static uint32_t budget_for(const IndVars *pass, const Loop *loop, const Instr *instr,
                           Purity *purity) {
    if (pass->exit_values == EXIT_VALUES_ALWAYS)
        return EXPAND_ANY_COST;
    // Any price is worth paying if the loop can then go.
    if (!*purity)
        *purity = scev_trips(pass->scev, loop)->count && indvars_loop_is_pure(pass, loop)
                      ? PURITY_PURE
                      : PURITY_IMPURE;
    if (*purity == PURITY_PURE)
        return EXPAND_ANY_COST;
    return is_needed_in_loop(pass, loop, instr) ? 0 : EXPAND_CHEAP;
}

static Value *final_value(IndVars *pass, const Loop *loop, Instr *instr, const Block *exiting,
                          Purity *purity) {
    Scev *scev = pass->scev;
    const TripCounts *trips = scev_trips(scev, loop);
    const ExitCount *exit = scev_exit(scev, exiting);
    if (exit && exit->taken_at && poly_equals(exit->taken_at, 0) && instr->opcode == OP_PHI &&
        instr->block == loop->header)
        return phi_value_for(instr, trips->preheader);
    Value *value = &instr->value;
    const Poly *bits =
        scev_width(value->type) ? scev_exit_value(scev, value, READ_BITS, exiting) : NULL;
    if (!bits)
        return exit ? scev_simulate(scev, loop, value, exit->taken_at) : NULL;
    if (poly_is_constant(bits) && type_is_int(value->type))
        return const_int(value->type, (int64_t)bits->sum.constant);
    Expansion expansion;
    expansion_start(&expansion, scev, trips->preheader->last, exiting, value);
    if (exit)
        scev_add_defined(scev, &expansion.defined, instr_operand(exiting->last, 0));
    expansion.budget = budget_for(pass, loop, instr, purity);
    return expand_value(&expansion, bits, value->type, scev_base(scev, value));
}

static void rewrite_phi(IndVars *pass, Instr *phi, Purity *purities) {
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        const Block *from = phi->incoming[i];
        const Loop *loop = loop_of(pass->forest, from);
        Instr *instr = value_as_instr(instr_operand(phi, i));
        // The entries for several edges from one block would have to stay equal.
        if (!loop || !instr || loop_contains(pass->forest, loop, phi->block) ||
            !loop_contains(pass->forest, loop, instr->block) ||
            !scev_trips(pass->scev, loop)->latch ||
            (from->last->opcode != OP_BR && !scev_exit(pass->scev, from)))
            continue;
        Value *value = final_value(pass, loop, instr, from, &purities[loop->index]);
        if (value && phi->operand_count == 1)
            indvars_replace(pass, phi, value, "indvars.exit values rewritten");
        else if (value)
            indvars_set_use(pass, &phi->operands[i], value, "indvars.exit values rewritten");
    }
}

void indvars_rewrite_exit_values(IndVars *pass) {
    Purity *purities = ARENA_ARRAY(pass->arena, Purity, pass->forest->loops.count);
    BlockSpan order = pass->forest->tree->cfg->order;
    for (uint32_t i = 0; pass->exit_values != EXIT_VALUES_NEVER && i < order.count; i++) {
        FOR_EACH_PHI (phi, order.items[i]) {
            if (!indvars_queued(pass, phi))
                rewrite_phi(pass, phi, purities);
        }
    }
}
