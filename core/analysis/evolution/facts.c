// Turns the branches and assumptions that dominate a block into inequalities. A block's list is
// its own facts followed by those of its immediate dominator, and is built once, from the top down.
// A condition that was branched on is neither poison nor undef, so its operands' closed forms hold.
#include "core/analysis/evolution/internal.h"

enum { CONDITION_BUDGET = 16 };

typedef struct {
    Scev *scev;
    const Block *block;
    uint32_t budget;
} Learner;

bool condition_split(Value *condition, bool is_and, Value *parts[2]) {
    const Instr *instr = value_as_op(condition, is_and ? OP_AND : OP_OR);
    uint32_t second = 1;
    if (!instr) {
        instr = value_as_op(condition, OP_SELECT);
        second = is_and ? 1 : 2;
        if (!instr || instr_operand(instr, 3 - second) != const_int(condition->type, !is_and))
            return false;
    }
    parts[0] = instr_operand(instr, 0);
    parts[1] = instr_operand(instr, second);
    return true;
}

Value *condition_negated(Value *condition) {
    const Instr *instr = value_as_op(condition, OP_XOR);
    return instr && instr_operand(instr, 1) == const_int(condition->type, 1)
               ? instr_operand(instr, 0)
               : NULL;
}

static void add_fact(Learner *learner, const Poly *poly, uint32_t nonzero_width) {
    if (!poly || poly_is_constant(poly) || (!nonzero_width && poly_range(poly).low >= 0))
        return;
    BlockFacts *block = &learner->scev->blocks[learner->block->value.id];
    Fact *fact = ARENA_NEW(learner->scev->arena, Fact);
    *fact = (Fact){block->facts, poly, nonzero_width, 0};
    for (uint32_t i = 0; !nonzero_width && i < poly->sum.count; i++)
        fact->atoms |= atom_bit(poly->sum.terms[i].atom);
    block->facts = fact;
}

static void learn_defined(Learner *learner, Value *value, Reading reading) {
    Place place = {0};
    scev_assume_defined(learner->scev, &place, value, reading);
    for (uint32_t i = 0; i < place.premise_count; i++)
        add_fact(learner, place.premises[i], 0);
}

static void learn_equality(Learner *learner, bool equal, Value *left, Value *right) {
    Scev *scev = learner->scev;
    Algebra *algebra = &scev->algebra;
    Place place = {.block = learner->block};
    const Poly *last = NULL;
    for (uint32_t i = 0; i < 1u + type_is_int(left->type); i++) {
        const Poly *difference = scev_operation(scev, OP_SUB, left, right, (Reading)i);
        if (difference == last)
            continue;
        last = difference;
        for (int sign = -1; sign <= 1; sign += 2) {
            const Poly *slack = poly_affine(algebra, difference, sign, 0);
            if (equal)
                add_fact(learner, slack, 0);
            else if (scev_prove(scev, &place, slack))
                add_fact(learner, poly_offset(algebra, slack, -1), 0);
        }
    }
    uint32_t width = scev_width(left->type);
    if (!equal)
        add_fact(learner,
                 poly_reduce(algebra, scev_operation(scev, OP_SUB, left, right, READ_BITS), width),
                 width);
}

static void learn_order(Learner *learner, Predicate predicate, bool same_sign, Value *left,
                        Value *right) {
    Scev *scev = learner->scev;
    bool is_signed = predicate_is_signed(predicate);
    learn_defined(learner, left, reading_of(is_signed));
    learn_defined(learner, right, reading_of(is_signed));
    const Poly *slack = scev_slack(scev, predicate, left, right);
    add_fact(learner, slack, 0);
    if (!type_is_int(left->type))
        return;
    // Both orders agree where the sign bits do. One side being clear may force the other.
    bool left_is_less = scev_predicate_is_less(predicate);
    Value *lesser = left_is_less ? left : right, *greater = left_is_less ? right : left;
    if (!same_sign) {
        if (!scev_prove_not_negative(scev, learner->block, is_signed ? lesser : greater))
            return;
        if (!is_signed)
            add_fact(learner, scev_read(scev, lesser, READ_SIGNED), 0);
    }
    const Poly *twin = scev_slack(scev, scev_predicate_other_sign(predicate), left, right);
    if (twin != slack)
        add_fact(learner, twin, 0);
}

static void learn_condition(Learner *learner, Value *condition, bool holds) {
    if (!learner->budget)
        return;
    learner->budget--;
    Value *parts[2];
    const Instr *compare = value_as_op(condition, OP_ICMP);
    if (condition_split(condition, holds, parts)) {
        learn_condition(learner, parts[0], holds);
        learn_condition(learner, parts[1], holds);
    } else if (condition_negated(condition)) {
        learn_condition(learner, condition_negated(condition), !holds);
    } else if (compare && scev_width(instr_operand(compare, 0)->type)) {
        Predicate predicate = holds ? compare->predicate : predicate_inverse(compare->predicate);
        Value *left = instr_operand(compare, 0), *right = instr_operand(compare, 1);
        if (predicate <= ICMP_NE)
            learn_equality(learner, predicate == ICMP_EQ, left, right);
        else
            learn_order(learner, predicate, compare->flags & FLAG_SAMESIGN, left, right);
    }
}

static void learn_from_dominator(Learner *learner, const Block *dominator) {
    Scev *scev = learner->scev;
    for (const Instr *instr = dominator->first; scev->has_assumptions && instr;
         instr = instr->next) {
        if (instr_intrinsic(instr) == INTRINSIC_ASSUME)
            learn_condition(learner, call_argument(instr, 0), true);
    }
    if (cfg_predecessors(scev->forest->tree->cfg, learner->block).count != 1)
        return;
    const ExitCount *exit = scev_exit(scev, dominator);
    if (exit && exit->exit != learner->block) {
        const Poly *iteration = poly_iteration(&scev->algebra, loop_of(scev->forest, dominator));
        add_fact(
            learner,
            poly_offset(&scev->algebra, poly_subtract(&scev->algebra, exit->most, iteration), -1),
            0);
    }
    const Instr *last = dominator->last;
    if (last->opcode == OP_BR && last->operand_count > 1)
        learn_condition(learner, instr_operand(last, 0),
                        instr_successor(last, 0) == learner->block);
    if (last->opcode != OP_SWITCH || !scev_width(instr_operand(last, 0)->type))
        return;
    uint32_t index = use_index(learner->block->value.uses);
    if (index > 1)
        learn_equality(learner, true, instr_operand(last, 0), instr_operand(last, index - 1));
}

const Fact *scev_facts(Scev *scev, const Block *block) {
    if (!block)
        return NULL;
    if (scev->counting && loop_contains(scev->forest, scev->counting, block))
        block = scev->counting->header;
    Block *const *parents = scev->forest->tree->parent;
    uint32_t floor = scev->pending.count;
    for (const Block *at = block; at && !scev->blocks[at->value.id].known;
         at = parents[at->value.id])
        VEC_PUSH(scev->arena, &scev->pending, (Block *)at);
    // Learning may come back here, for any block. It then sees the facts that are there so far.
    while (scev->pending.count > floor) {
        const Block *at = VEC_POP(&scev->pending), *parent = parents[at->value.id];
        BlockFacts *facts = &scev->blocks[at->value.id];
        if (facts->known)
            continue;
        facts->known = true;
        if (parent) {
            facts->facts = scev->blocks[parent->value.id].facts;
            learn_from_dominator(&(Learner){scev, at, CONDITION_BUDGET}, parent);
        }
    }
    return scev->blocks[block->value.id].facts;
}
