// The values of constants, and the contents that initializers give.
#pragma once

#include "verify/interp/machine.h"

void constants_evaluate(Machine *machine, const Value *value, Cell *result);
bool constants_may_hold_address(const Value *constant);
// Writes the part of its global's initializer that lies at offsets [start, end), or more, into the
// untouched bytes of an object.
void constants_initialize(Machine *machine, Object *object, uint64_t start, uint64_t end);
