// What the stages of `indvars` share. A stage reasons about the function as it was when its scalar
// evolution was made, so it only inserts instructions and adds flags. It queues all other edits.
#pragma once

#include "core/analysis/evolution/evolution.h"
#include "core/ir/builder.h"
#include "core/passes/pass.h"

typedef enum { EXIT_VALUES_NEVER, EXIT_VALUES_CHEAP, EXIT_VALUES_ALWAYS } ExitValueMode;

typedef struct {
    Instr *instr; // whose uses all change, or NULL
    Use *use;     // otherwise the one that does
    Value *value;
} Edit;

typedef struct {
    Function *function;
    const PassContext *context;
    Arena *arena;
    const LoopForest *forest;
    Arena evolution; // holds only the current `scev`
    Scev *scev;
    Algebra *algebra;
    ExitValueMode exit_values;
    VEC(Edit) edits;
    Instr **last_phis; // by loop; a cache
    Map settled;       // from an instruction or a use with a queued edit, to its new value
    bool changed;
} IndVars;

// Counts a change for --stats.
void indvars_note(IndVars *pass, const char *counter);
void indvars_replace(IndVars *pass, Instr *instr, Value *value, const char *counter);
void indvars_set_use(IndVars *pass, Use *use, Value *value, const char *counter);
// What is queued for the instruction or use, or NULL.
static inline Value *indvars_queued(const IndVars *pass, const void *instr_or_use) {
    return map_get(&pass->settled, (uintptr_t)instr_or_use);
}
// The condition of an exit's branch, unless it is a switch, is constant or has an edit queued.
Value *indvars_open_condition(const IndVars *pass, const ExitCount *exit);
// The value of that condition for which the exit is taken.
static inline bool exit_is_taken_if(const ExitCount *exit) {
    return instr_successor(exit->block->last, 0) == exit->exit;
}
// After the header's phis, of which there must be one. Constant time, amortized.
Builder indvars_after_phis(IndVars *pass, const Loop *loop);
// A sext or zext before the builder's position; a constant or a recent twin where there is one.
Value *indvars_extend(Builder *builder, Value *value, Type *type, bool is_signed);
// Nothing in the loop has an effect, and it holds no other cycle.
bool indvars_loop_is_pure(const IndVars *pass, const Loop *loop);

// The stages, in order. Those that take a loop need it to have a preheader and one latch.
void indvars_convert_floats(IndVars *pass, const Loop *loop);
void indvars_merge_counters(IndVars *pass, const Loop *loop);
void indvars_simplify_users(IndVars *pass);
void indvars_fold_exits(IndVars *pass, const Loop *loop);
void indvars_rewrite_exit_values(IndVars *pass);
void indvars_rewrite_exit_tests(IndVars *pass, const Loop *loop);
void indvars_predicate_exits(IndVars *pass, const Loop *loop);
// The extensions in loops that widening may remove. Needs no scalar evolution.
InstrList indvars_find_extensions(const IndVars *pass);
void indvars_widen(IndVars *pass, const InstrList *extensions);
void indvars_sink_invariants(IndVars *pass, const Loop *loop);
