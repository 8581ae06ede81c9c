// Delta debugging over several kinds of edit. While the case is large, the coarse edits take turns
// at one granularity, which doubles only when none of them helps; so the cost is a few trials for
// each halving. Then the fine edits and the cosmetic ones take turns until no instruction goes.
#include "fuzz/reduce/reducer.h"

// Tries the places in groups, the last first, since a success renumbers only what follows it.
static void sweep(Reducer *reducer, EditFunction apply, uint32_t group) {
    for (uint32_t end = reducer_count(reducer, apply); end && !reducer->stopped;) {
        uint32_t first = end > group ? end - group : 0;
        end = reducer_try(reducer, apply, first, end) ? MIN(first, reducer_count(reducer, apply))
                                                      : first;
    }
}

// Halves each range that cannot go as a whole. The cache answers for a second half that must fail.
static void bisect_range(Reducer *reducer, EditFunction apply, uint32_t first, uint32_t end) {
    if (first == end || reducer->stopped || reducer_try(reducer, apply, first, end) ||
        end - first == 1)
        return;
    uint32_t middle = first + (end - first) / 2;
    bisect_range(reducer, apply, middle, end);
    bisect_range(reducer, apply, first, middle);
}

static void bisect(Reducer *reducer, EditFunction apply) {
    bisect_range(reducer, apply, 0, reducer_count(reducer, apply));
}

static void try_all(Reducer *reducer, EditFunction apply) {
    sweep(reducer, apply, UINT32_MAX);
}

static void clean_up(Reducer *reducer) {
    try_all(reducer, edit_drop_dead);
    try_all(reducer, edit_merge_blocks);
}

static void shrink_coarsely(Reducer *reducer) {
    static const EditFunction coarse[] = {edit_drop_slots, edit_cut_blocks, edit_bypass_blocks,
                                          edit_drop_instrs};
    for (uint32_t parts = 1; !reducer->stopped;) {
        uint32_t before = reducer->instrs;
        bool finest = true;
        for (size_t i = 0; i < COUNT_OF(coarse); i++) {
            uint32_t count = reducer_count(reducer, coarse[i]), successes = reducer->successes;
            finest &= count <= parts;
            sweep(reducer, coarse[i], MAX((count + parts - 1) / parts, 1));
            if (reducer->successes > successes)
                clean_up(reducer);
        }
        if (finest)
            return;
        if (reducer->instrs > before / 2)
            parts *= 2;
    }
}

static void shrink_finely(Reducer *reducer) {
    bisect(reducer, edit_promote_slots);
    bisect(reducer, edit_merge_blocks);
    sweep(reducer, edit_drop_edges, 1);
    sweep(reducer, edit_fix_conditions, 1);
    sweep(reducer, edit_chain_arms, 1);
    sweep(reducer, edit_return_early, 1);
    sweep(reducer, edit_store_early, 1);
    sweep(reducer, edit_return_other, 1);
    sweep(reducer, edit_forward_operands, 1);
    sweep(reducer, edit_reuse_values, 1);
    bisect(reducer, edit_fold_instrs);
    if (reducer->spec->wants_result)
        sweep(reducer, edit_return_copied, 1);
    else
        bisect(reducer, edit_drop_results);
    bisect(reducer, edit_drop_call_arguments);
    bisect(reducer, edit_zero_operands);
    clean_up(reducer);
}

static void shrink_singly(Reducer *reducer) {
    sweep(reducer, edit_cut_blocks, 1);
    sweep(reducer, edit_bypass_blocks, 1);
    sweep(reducer, edit_drop_instrs, 1);
}

static void shrink_to_fixed_point(Reducer *reducer) {
    for (uint32_t before = UINT32_MAX; reducer->instrs < before && !reducer->stopped;) {
        before = reducer->instrs;
        uint32_t successes = reducer->successes;
        shrink_finely(reducer);
        if (reducer->successes > successes)
            shrink_singly(reducer);
    }
}

static void drop_unused(Reducer *reducer) {
    for (uint32_t successes = UINT32_MAX; successes != reducer->successes;) {
        successes = reducer->successes;
        bisect(reducer, edit_drop_unused);
    }
}

static void simplify(Reducer *reducer) {
    drop_unused(reducer);
    bisect(reducer, edit_drop_initializers);
    bisect(reducer, edit_zero_arguments);
    bisect(reducer, edit_merge_arguments);
    bisect(reducer, edit_drop_marks);
    bisect(reducer, edit_flatten_memory);
    sweep(reducer, edit_simplify_types, 1);
    bisect(reducer, edit_zero_constants);
    bisect(reducer, edit_unit_constants);
}

void reducer_run_schedule(Reducer *reducer) {
    try_all(reducer, edit_drop_use_order);
    try_all(reducer, edit_drop_debug_info);
    bisect(reducer, edit_drop_functions);
    try_all(reducer, edit_drop_initializers);
    try_all(reducer, edit_drop_unused);
    shrink_coarsely(reducer);
    shrink_to_fixed_point(reducer);
    for (uint32_t before = UINT32_MAX; reducer->instrs < before && !reducer->stopped;) {
        before = reducer->instrs;
        simplify(reducer);
        clean_up(reducer);
        shrink_singly(reducer);
        shrink_to_fixed_point(reducer);
    }
    bisect(reducer, edit_drop_functions);
    drop_unused(reducer);
    bisect(reducer, edit_drop_settings);
    try_all(reducer, edit_drop_debug_info);
    try_all(reducer, edit_drop_use_order);
    if (reducer->spec->wants_result)
        try_all(reducer, edit_define_arguments);
    else
        bisect(reducer, edit_tidy_names);
}
