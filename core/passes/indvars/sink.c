// Moves what a preheader computes only for the code after the loop into the loop's one exit block,
// so that it is not live across the loop.
#include "core/ir/effects.h"
#include "core/passes/indvars/indvars.h"
#include "core/rewrite/loop_form.h"
#include "core/rewrite/simplify.h"

static bool can_sink(const IndVars *pass, const Loop *loop, const Instr *instr) {
    if (instr->opcode == OP_ALLOCA || !instr_is_removable(instr) || instr_may_read(instr) ||
        instr->value.type->kind == TYPE_TOKEN ||
        (instr->opcode == OP_CALL && !instr_is_speculatable(instr)))
        return false;
    for (const Use *use = instr->value.uses; use; use = use->next) {
        if (use_block(use) == instr->block || loop_contains(pass->forest, loop, use_block(use)))
            return false;
    }
    return true;
}

// The variables that it described in the loop are now described by its operands, or not at all.
static void fix_debug_uses(const IndVars *pass, Instr *instr) {
    for (Use *use = instr->value.debug_uses, *next; use; use = next) {
        next = use->next;
        if (!dom_value_dominates(pass->forest->tree, &instr->value, debug_record_of(use)->instr) &&
            !dead_salvage_debug_use(instr, use))
            use_set(use, const_poison(instr->value.type));
    }
}

void indvars_sink_invariants(IndVars *pass, const Loop *loop) {
    Block *preheader = loop_preheader(pass->forest, loop), *exit = NULL;
    Instr *before = NULL;
    for (Instr *instr = preheader->last->previous, *previous; instr && instr->opcode != OP_PHI;
         instr = previous) {
        previous = instr->previous;
        if (!can_sink(pass, loop, instr))
            continue;
        if (!exit) {
            BlockSpan exits = loop_exit_blocks(pass->arena, pass->forest, loop);
            exit = exits.count == 1 ? exits.items[0] : NULL;
            if (!exit || !loop_has_dedicated_exit(pass->forest, loop, exit) ||
                !(before = block_insertion_point(exit)))
                return;
        }
        instr_insert(instr, exit, before);
        before = instr;
        fix_debug_uses(pass, instr);
        indvars_note(pass, "indvars.invariants sunk");
    }
}
