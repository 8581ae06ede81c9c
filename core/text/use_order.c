// Reading leaves a value's uses with the latest first. Those before its definition went to a
// placeholder and were moved over one by one, so they come last, with the earliest first.
#include "core/text/use_order.h"

#include <stdlib.h>

void use_order_apply(Arena *scratch, Value *value, const uint32_t *places, uint32_t count) {
    Use **sorted = ARENA_ARRAY(scratch, Use *, count);
    uint32_t index = 0;
    for (Use *use = value->uses; use; use = use->next, index++) {
        if (index == count || places[index] >= count || sorted[places[index]])
            return;
        sorted[places[index]] = use;
    }
    // Setting a use again moves it to the front.
    for (uint32_t i = index == count ? count : 0; i--;)
        use_set(sorted[i], value);
}

typedef struct {
    int64_t rank; // grows along the list that reading leaves
    uint32_t place;
} RankedUse;

static int by_rank(const void *a, const void *b) {
    int64_t left = ((const RankedUse *)a)->rank, right = ((const RankedUse *)b)->rank;
    return (left > right) - (left < right);
}

// `starts` has the number of operands in the text before each instruction.
static void plan_value(Arena *arena, UseOrders *orders, const int64_t *starts, const Value *value) {
    const Instr *definition = value_as_instr(value);
    int64_t defined = definition ? starts[value->id] + definition->operand_count : 0;
    VEC(RankedUse) uses = {0};
    bool in_order = true;
    for (const Use *use = value->uses; use && !value_has_one_use(value); use = use->next) {
        int64_t position = starts[use->user->value.id] + use_index(use);
        RankedUse ranked = {position < defined ? position : -1 - position, uses.count};
        in_order &= !uses.count || VEC_LAST(&uses).rank < ranked.rank;
        VEC_PUSH(arena, &uses, ranked);
    }
    if (in_order)
        return;
    qsort(uses.items, uses.count, sizeof(RankedUse), by_rank);
    uint32_t *places = ARENA_ARRAY(arena, uint32_t, uses.count);
    for (uint32_t i = 0; i < uses.count; i++)
        places[i] = uses.items[i].place;
    VEC_PUSH(arena, orders, (UseOrder){value, places, uses.count});
}

UseOrders use_order_plan(Arena *arena, const Function *function) {
    int64_t *starts = ARENA_ARRAY(arena, int64_t, function->value_count), position = 0;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            starts[instr->value.id] = position;
            position += instr->operand_count;
        }
    }
    UseOrders orders = {0};
    for (uint32_t i = 0; i < function->argument_count; i++)
        plan_value(arena, &orders, starts, function->arguments[i]);
    FOR_EACH_BLOCK (block, function) {
        // LLVM counts a blockaddress as one more use.
        if (!block->address)
            plan_value(arena, &orders, starts, &block->value);
        FOR_EACH_INSTR (instr, block)
            plan_value(arena, &orders, starts, &instr->value);
    }
    return orders;
}
