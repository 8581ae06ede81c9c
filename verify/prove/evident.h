// Attributes that a function's own text shows to hold, so that adding them adds no undefined
// behaviour. Callees are taken at their declarations' word, and nothing else is known about them.
#pragma once

#include "core/ir/module.h"

bool evident_of_function(Arena *arena, const Function *function, const Attr *attr);
bool evident_of_parameter(Arena *arena, const Function *function, uint32_t index, const Attr *attr);
bool evident_of_result(Arena *arena, const Function *function, const Attr *attr);
// The pointer is only accessed by way of this use, which so shows nothing of its address.
bool evident_hides_address(Arena *arena, const Use *use);
// The instruction does nothing that its function's memory(...) rules out.
bool evident_within_memory(const Instr *instr);

// Any value refines undef or poison, but one that takes their place may break a promise that both
// sides make. Whether the function makes such a promise, and its text does not show it to hold:
bool evident_risks_address(Arena *arena, const Function *function, uint32_t index); // captures
bool evident_risks_noalias(Arena *arena, const Function *function);                 // of the result
bool evident_risks_returned(const Function *function);
