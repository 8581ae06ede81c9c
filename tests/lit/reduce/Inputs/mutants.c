// Passes with one planted fault each, for the reducer and triage.
#include "core/ir/effects.h"
#include "verify/subject/plugin.h"

#include <stdlib.h>

static bool wraps_no_more(Instr *instr) {
    bool applies = instr->opcode == OP_ADD || instr->opcode == OP_MUL;
    instr->flags |= applies ? FLAG_NSW : 0;
    return applies;
}

static bool loses_the_sign(Instr *instr) {
    bool applies = instr->opcode == OP_SEXT;
    instr->opcode = applies ? OP_ZEXT : instr->opcode;
    return applies;
}

static bool is_off_by_one(Instr *instr) {
    bool applies = instr->opcode == OP_ICMP && instr->predicate == ICMP_SLT;
    instr->predicate = applies ? ICMP_SLE : instr->predicate;
    return applies;
}

// Forgets that a call in between may write.
static bool forwards_over_calls(Instr *load) {
    bool saw_call = false;
    for (Instr *at = load->previous; load->opcode == OP_LOAD && instr_is_simple(load) && at;
         at = at->previous) {
        if (saw_call && at->opcode == OP_STORE && instr_address(at) == instr_address(load) &&
            instr_access_type(at) == load->value.type) {
            instr_replace(load, instr_operand(at, 0));
            return true;
        }
        saw_call |= at->opcode == OP_CALL;
        if (at->opcode != OP_CALL && instr_may_write(at))
            break;
    }
    return false;
}

static bool takes_one_arm(Instr *instr) {
    if (instr->opcode != OP_SELECT || instr_operand(instr, 1) == &instr->value)
        return false;
    instr_replace(instr, instr_operand(instr, 1));
    return true;
}

static bool hoists_too_far(Instr *instr) {
    const Instr *operand = instr->opcode == OP_XOR ? value_as_instr(instr_operand(instr, 0)) : NULL;
    if (!operand || operand->block != instr->block || operand->opcode == OP_PHI)
        return false;
    instr_insert(instr, instr->block, (Instr *)operand);
    return true;
}

static bool crashes(Instr *instr) {
    if (instr->opcode == OP_LSHR && value_as_op(instr_operand(instr, 0), OP_LOAD))
        abort();
    return false;
}

static bool hangs(Instr *instr) {
    for (volatile bool stuck = instr->opcode == OP_UDIV; stuck;)
        continue;
    return false;
}

// Goes wrong only where an argument's first use is not its latest, which plain text never gives.
static bool trusts_use_order(Instr *instr) {
    const Use *first = instr->opcode == OP_SUB ? instr_operand(instr, 0)->uses : NULL;
    if (!first || first->user != instr || !first->next ||
        first->next->user->block != instr->block || !instr_comes_before(instr, first->next->user))
        return false;
    instr->opcode = OP_ADD;
    return true;
}

#define MUTANT(id, rule)                                                   \
    static bool run_##id(Function *function, const PassContext *context) { \
        bool changed = false;                                              \
        (void)context;                                                     \
        FOR_EACH_BLOCK (block, function)                                   \
            FOR_EACH_INSTR (instr, block)                                  \
                changed |= rule(instr);                                    \
        return changed;                                                    \
    }                                                                      \
    static const Pass id = {.name = #id, .summary = #rule, .run = run_##id};

MUTANT(nsw, wraps_no_more)
MUTANT(zext, loses_the_sign)
MUTANT(sle, is_off_by_one)
MUTANT(forward, forwards_over_calls)
MUTANT(arm, takes_one_arm)
MUTANT(hoist, hoists_too_far)
MUTANT(crash, crashes)
MUTANT(hang, hangs)
MUTANT(order, trusts_use_order)

VERIFY_PASS_PLUGIN(&nsw, &zext, &sle, &forward, &arm, &hoist, &crash, &hang, &order);
