// The well-formedness check: types, terminators, phis, dominance, exception pads and calls.
#pragma once

#include "core/ir/module.h"
#include "core/support/buffer.h"

// Returns false at the first fault and appends a sentence about it to `error`. `culprit` may be
// NULL; it receives the instruction at fault, or NULL where there is none.
bool wellformed_function(const Function *function, Buffer *error, const Instr **culprit);
bool wellformed_module(const Module *module, Buffer *error, const Instr **culprit);
// The same, and *global receives the function or other global at fault.
bool wellformed_locate(const Module *module, Buffer *error, const Global **global,
                       const Instr **culprit);
