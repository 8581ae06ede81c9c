// The order of a local value's uses, which text does not show but a pass may depend on
// (Language Reference: "Use-list Order Directives").
#pragma once

#include "core/ir/module.h"

// Moves the i-th use to place places[i]. Does nothing unless that is a permutation of all its uses.
void use_order_apply(Arena *scratch, Value *value, const uint32_t *places, uint32_t count);

typedef struct {
    const Value *value;
    const uint32_t *places;
    uint32_t count;
} UseOrder;
typedef VEC(UseOrder) UseOrders;

// What must be applied, after reading the function's text, to get its present order back.
UseOrders use_order_plan(Arena *arena, const Function *function);
