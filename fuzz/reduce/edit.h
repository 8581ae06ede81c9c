// The reducer's edits. An edit walks the module, asks edit_picks at each place where it could
// apply, and applies where the answer is yes; with an empty range it only counts those places.
//
// An edit may leave the module ill-formed, which costs a parse and no trial. It only has to leave
// it printable. None brings in undef, poison, unreachable, a null address or a zero divisor.
#pragma once

#include "core/analysis/dominators.h"
#include "core/ir/builder.h"

typedef struct {
    Arena *arena;
    Module *module;
    bool keep_signatures;
    uint32_t first; // the places [first, end) are picked
    uint32_t end;
    uint32_t count;
    Map stand_ins; // by the address of the value that each stands for
    VEC(Argument *) new_arguments;
} Edit;

static inline bool edit_picks(Edit *edit) {
    edit->count++;
    return edit->count > edit->first && edit->count <= edit->end;
}

#define FOR_EACH_DEFINITION(function, module)                                         \
    for (uint32_t function##_index = 0; function##_index < (module)->functions.count; \
         function##_index++)                                                          \
        for (Function *function = (module)->functions.items[function##_index];        \
             function && function->first; function = NULL)

// ---- repair.c

// What takes the place of a value that goes away: a new argument, which keeps the function as
// general as it was.
Value *edit_stand_in(Edit *edit, Function *function, const Value *value);
// Erases them, and gives stand-ins to the uses that remain. The list may grow.
void edit_erase(Edit *edit, Function *function, InstrList *doomed);
// After edges have changed: erases the blocks in `removed` (a bit set, or NULL) and those that
// `before` reached and nothing reaches now, then mends the phis and dominance.
void edit_repair_flow(Edit *edit, const Cfg *before, uint64_t *removed);
// Ends the block in a branch or, for NULL, a return. Leaves the phis to edit_repair_flow.
void edit_jump(Edit *edit, Block *block, Block *target);
// Makes `ret` of `value`, or of zero for NULL, the end of the block from `first` on.
void edit_return_at(Edit *edit, Instr *first, Value *value);
void edit_invoke_to_call(Instr *invoke);
// Leaves out the arguments that are NULL.
void edit_set_signature(Edit *edit, Function *function, Type *result);
// Ends every edit: declares the new arguments, and drops stand-ins that are no longer used.
void edit_finish(Edit *edit);

// ---- edit_module.c
void edit_drop_functions(Edit *edit);
void edit_drop_unused(Edit *edit);
void edit_drop_initializers(Edit *edit);
void edit_drop_debug_info(Edit *edit);
void edit_drop_use_order(Edit *edit);
void edit_drop_settings(Edit *edit);

// ---- edit_flow.c
void edit_bypass_blocks(Edit *edit);
void edit_cut_blocks(Edit *edit);
void edit_drop_edges(Edit *edit);
void edit_fix_conditions(Edit *edit);
void edit_chain_arms(Edit *edit);
void edit_merge_blocks(Edit *edit);

// ---- edit_values.c
void edit_drop_instrs(Edit *edit);
void edit_drop_slots(Edit *edit);
void edit_drop_dead(Edit *edit);
void edit_promote_slots(Edit *edit);
void edit_forward_operands(Edit *edit);
void edit_reuse_values(Edit *edit);
void edit_fold_instrs(Edit *edit);
void edit_zero_operands(Edit *edit);
void edit_zero_constants(Edit *edit);
void edit_unit_constants(Edit *edit);

// ---- edit_signature.c
void edit_zero_arguments(Edit *edit);
void edit_merge_arguments(Edit *edit);
void edit_define_arguments(Edit *edit);
void edit_drop_results(Edit *edit);
void edit_return_early(Edit *edit);
void edit_store_early(Edit *edit);
void edit_return_other(Edit *edit);
void edit_return_copied(Edit *edit);
void edit_drop_call_arguments(Edit *edit);

// ---- edit_marks.c
void edit_drop_marks(Edit *edit);

// ---- edit_types.c
void edit_simplify_types(Edit *edit);
void edit_flatten_memory(Edit *edit);

// ---- edit_names.c
void edit_tidy_names(Edit *edit);
