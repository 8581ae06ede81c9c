// What the mutator's files share.
#pragma once

#include "core/analysis/dominators.h"
#include "core/ir/builder.h"
#include "fuzz/mutate/mutate.h"

// A view of the function for one edit.
typedef struct {
    Arena *arena;
    Choices *choices;
    Function *function;
    Module *module;
    int llvm_version;
    const DomTree *tree;
    InstrList instrs; // the reachable ones; never empty
    bool is_rigid;    // has tokens or the like, which tie instructions to their places
} Mutation;

Mutation mutation_begin(Arena *scratch, Function *function, int llvm_version, Choices *choices);

static inline Instr *mutation_any_instr(const Mutation *m) {
    return m->instrs.items[choose_below(m->choices, m->instrs.count)];
}
// An instruction before which others may go; NULL if the draw was not one.
Instr *mutation_any_point(const Mutation *m);
// Some of the values that are available before `point`, the nearest first.
ValueList mutation_available(const Mutation *m, const Instr *point);
// One of those with that type, or a constant.
Value *mutation_value(const Mutation *m, const Instr *point, Type *type);
// Whether any other value of its type may take the operand's place.
bool mutation_is_free_use(const Use *use);
// Makes one operand at or after `point`, in its block, read `value`.
bool mutation_use_value(const Mutation *m, Instr *point, Value *value);
