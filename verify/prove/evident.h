// Attributes that a function's own text shows to hold, so that adding them adds no undefined
// behaviour. Callees are taken at their declarations' word, and nothing else is known about them.
#pragma once

#include "core/ir/module.h"

bool evident_of_function(Arena *arena, const Function *function, const Attr *attr);
bool evident_of_parameter(Arena *arena, const Function *function, uint32_t index, const Attr *attr);
bool evident_of_result(const Function *function, const Attr *attr);
