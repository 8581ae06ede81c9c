// The mutator: random edits of IR that exists. A well-formed function stays well-formed. Each call
// returns whether it changed the function, and may leave `scratch` full.
#pragma once

#include "fuzz/gen/gen.h"

// Changes one instruction and no edge: a flag, the opcode, a predicate, an operand, a constant or
// an alignment; or it drops a store or a call, or exchanges the arms of a branch. This is the way
// to plant a fault. `llvm_version` limits the flags, and may be 0.
bool mutate_instr(Arena *scratch, Function *function, int llvm_version, Choices *choices);

// A few edits of any kind: those above, moved and repeated instructions, values sent through
// slots, new phis, blocks and edges, and fresh code from the generator.
bool mutate_function(Arena *scratch, Function *function, const GenOptions *options,
                     Choices *choices);

// Inlines the body of `donor`, which belongs to another module, somewhere in `function`. It reads
// values that are there, and its result takes the place of an operand.
bool mutate_crossover(Arena *scratch, Function *function, const Function *donor, Choices *choices);
