// Statements that repeat an earlier one with a difference. A pass goes wrong where it takes one
// value for another, or one test for the consequence of another, and independent draws would
// almost never give it two that are so alike.
#include "fuzz/gen/state.h"

enum { DEEPEST_TWIN = 2 };

static Instr *as_repeatable(Value *value) {
    Instr *instr = value_as_instr(value);
    return instr && opcode_table[instr->opcode].form < FORM_CALL ? instr : NULL;
}

static Value *twin_to_depth(Gen *g, const Instr *first, uint32_t depth) {
    uint32_t index = gen_below(g, first->operand_count);
    const Instr *inner =
        depth && gen_chance(g, 35) ? as_repeatable(instr_operand(first, index)) : NULL;
    Value *operand = inner ? twin_to_depth(g, inner, depth - 1) : instr_operand(first, index);
    Instr *second = instr_clone(g->function, first);
    instr_set_operand(second, index, operand);
    second->flags = 0;
    for (uint32_t tries = 0; tries < 2 && !inner && !first->flags && !second->flags; tries++)
        second->flags = gen_random_flags(g->choices, second, g->llvm_version);
    instr_insert(second, g->at.block, NULL);
    return &second->value;
}

Value *gen_twin_of(Gen *g, Value *value) {
    const Instr *first = as_repeatable(value);
    return first ? twin_to_depth(g, first, DEEPEST_TWIN) : value;
}

void gen_twin(Gen *g) {
    Value *first = gen_lead_number(g, false);
    if (!as_repeatable(first))
        first = gen_derive(g, first);
    if (!as_repeatable(first))
        return;
    Value *second = gen_offer(g, gen_twin_of(g, first));
    uint32_t way = gen_below(g, 4);
    if (way == 1)
        gen_select_between(g, first, second, 35);
    else if (way == 2)
        gen_derive(g, value_as_instr(first)->flags ? first : second);
}

// ---- Tests

// Another counter, or the same one moved a little.
static Value *relative_of(Gen *g, Value *value) {
    for (uint32_t tries = gen_chance(g, 25) ? 0 : 3; tries; tries--) {
        Value *other = tries > 1 ? gen_any_counter(g)
                                 : gen_existing(g, (Want){.type = value->type, .steady = true});
        if (other && other != value && other->type == value->type)
            return other;
    }
    static const int8_t nudges[] = {1, 1, -1, -1, 2, -2};
    Value *nudge = const_int(value->type, GEN_PICK(g, nudges));
    const Wide *number = const_as_int(value);
    if (number)
        return const_bits(value->type, wide_add(g->arena, *number, *const_as_int(nudge)));
    return gen_flagged(g, build_binary(&g->at, OP_ADD, value, nudge, 0));
}

Value *gen_echo_test(Gen *g, Value *condition) {
    const Instr *model = value_as_op(condition, OP_ICMP);
    if (!model || !type_is_int(instr_operand(model, 0)->type))
        return NULL;
    Value *sides[] = {instr_operand(model, 0), instr_operand(model, 1)};
    uint32_t varying = !value_is_local(sides[0]);
    uint32_t way = gen_below(g, 10);
    if (way < 6) {
        sides[varying] = relative_of(g, sides[varying]);
    } else if (way < 8) {
        sides[!varying] = relative_of(g, sides[!varying]);
    } else if (way == 8) {
        Type *type = type_int(g->module, sides[0]->type->bits < 64 ? 64 : 32);
        for (uint32_t i = 0; i < 2; i++)
            sides[i] = gen_flagged(g, build_resize(&g->at, sides[i], type, gen_chance(g, 50)));
    }
    Predicate predicate =
        way == 9 || gen_chance(g, 40) ? gen_predicate(g, sides[0]->type) : model->predicate;
    return gen_compare(g, predicate, sides[0], sides[1]);
}

// if (a test) { tests like it }
void gen_implication(Gen *g) {
    Value *guard = g->loop && gen_chance(g, 70) ? gen_trip_test(g) : NULL;
    if (!guard)
        guard = gen_condition(g);
    if (!value_as_op(guard, OP_ICMP))
        return;
    Label *arm = gen_label(g);
    Label *join = gen_label(g);
    bool swap = gen_chance(g, 30);
    gen_fork(g, guard, swap ? join : arm, swap ? arm : join);
    gen_place(g, arm, 0);
    uint32_t depth = gen_pool_depth(g);
    do
        gen_echo_test(g, guard);
    while (gen_has_room(g) && gen_chance(g, 55));
    gen_end_arm(g, depth, join);
    gen_place(g, join, 0);
}
