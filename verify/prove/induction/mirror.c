#include "verify/prove/induction/mirror.h"

#include "core/ir/builder.h"
#include "core/ir/clone.h"
#include "verify/prove/pairing.h"

static uint32_t *positions_of(Arena *arena, const Function *function, uint32_t *count) {
    uint32_t *positions = ARENA_ARRAY(arena, uint32_t, function->block_count);
    FOR_EACH_BLOCK (block, function)
        positions[block->value.id] = (*count)++;
    return positions;
}

static void turn(Instr *branch) {
    Builder builder = builder_before(branch);
    Value *first = instr_operand(branch, 1), *truth = const_bool(builder_module(&builder), true);
    instr_set_operand(branch, 0,
                      build_binary(&builder, OP_XOR, instr_operand(branch, 0), truth, 0));
    instr_set_operand(branch, 1, instr_operand(branch, 2));
    instr_set_operand(branch, 2, first);
}

Function *mirror_branches_back(Arena *arena, const Function *source, const Function *target) {
    uint32_t counts[2] = {0};
    const uint32_t *ours = positions_of(arena, source, &counts[0]),
                   *theirs = positions_of(arena, target, &counts[1]);
    Function *copy = NULL;
    // A copy keeps the ids, so the walk can move over to it.
    for (Block *a = source->first, *b = target->first; a && counts[0] == counts[1];
         a = a->next, b = b->next) {
        bool is_turned = instr_is_conditional_branch(a->last) &&
                         instr_is_conditional_branch(b->last) &&
                         instr_successor(a->last, 0) != instr_successor(a->last, 1);
        for (uint32_t i = 0; i < 2 && is_turned; i++)
            is_turned = ours[instr_successor(a->last, i)->value.id] ==
                        theirs[instr_successor(b->last, !i)->value.id];
        if (is_turned && !copy) {
            uint32_t id = b->value.id;
            copy = function_clone(target);
            for (b = copy->first; b->value.id != id;)
                b = b->next;
        }
        if (is_turned)
            turn(b->last);
    }
    return copy;
}
