// Delta debugging over several kinds of edit. While the case is large, the coarse edits take turns
// at one granularity, which doubles only when none of them helps; so the cost is a few trials for
// each halving. Then the fine edits run until no instruction goes, and the cosmetic ones once.
//
// The best case is kept as text. A trial parses it, edits it, prints it and parses that again.
#include "fuzz/reduce/reduce.h"

#include "core/text/parse.h"
#include "core/text/print.h"
#include "fuzz/reduce/edit.h"

typedef void (*EditFunction)(Edit *edit);

typedef struct {
    const ReduceSpec *spec;
    Buffer *best;
    Module *module; // `best`, for counting places
    uint32_t instrs;
    uint32_t successes;
    bool stopped;
    Arena arena;
    Map seen; // the hashes of all candidates
    Arena scratch;
    Buffer candidate;
    Buffer error;
} Reducer;

uint32_t reduce_instr_count(const Module *module) {
    uint32_t count = 0;
    FOR_EACH_DEFINITION(function, module)
    count += function_instr_count(function);
    return count;
}

void reduce_name_arguments(Module *module) {
    FOR_EACH_DEFINITION(function, module)
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (!function->arguments[i]->name)
            function->arguments[i]->name = "arg";
}

static Module *read_back(Reducer *reducer, const Buffer *text, ParseMode mode) {
    reducer->error.length = 0;
    return parse_module("candidate", text->data, text->length, mode, &reducer->error);
}

static void adopt_best(Reducer *reducer) {
    module_free(reducer->module);
    reducer->module = read_back(reducer, reducer->best, PARSE_UNCHECKED);
    REQUIRE(reducer->module);
    reducer->instrs = reduce_instr_count(reducer->module);
}

static bool is_new(Reducer *reducer, const Buffer *text) {
    uint64_t hash = hash_bytes(text->data, text->length);
    if (map_get(&reducer->seen, hash))
        return false;
    map_put(&reducer->arena, &reducer->seen, hash, reducer);
    return true;
}

static uint32_t run_edit(Reducer *reducer, Module *module, EditFunction apply, uint32_t first,
                         uint32_t end) {
    arena_reset(&reducer->scratch);
    Edit edit = {.arena = &reducer->scratch,
                 .module = module,
                 .keep_signatures = reducer->spec->keep_signatures,
                 .first = first,
                 .end = end};
    apply(&edit);
    if (end)
        edit_finish(&edit);
    return edit.count;
}

static uint32_t count_places(Reducer *reducer, EditFunction apply) {
    return reducer->stopped ? 0 : run_edit(reducer, reducer->module, apply, 0, 0);
}

// These would go round in circles unless each must remove an instruction.
static bool must_shrink(const Reducer *reducer, EditFunction apply) {
    return (apply == edit_return_early && !reducer->spec->wants_result) ||
           apply == edit_return_other;
}

static bool try_edit(Reducer *reducer, EditFunction apply, uint32_t first, uint32_t end) {
    Module *module = read_back(reducer, reducer->best, PARSE_UNCHECKED);
    run_edit(reducer, module, apply, first, end);
    bool useful = reduce_instr_count(module) + must_shrink(reducer, apply) <= reducer->instrs;
    reducer->candidate.length = 0;
    if (useful)
        print_module(&reducer->candidate, module);
    module_free(module);
    module = useful && is_new(reducer, &reducer->candidate)
                 ? read_back(reducer, &reducer->candidate, PARSE_CHECKED)
                 : NULL;
    ReduceAnswer trial =
        module ? reducer->spec->test(reducer->spec->context, module, &reducer->candidate)
               : REDUCE_LOST;
    module_free(module);
    reducer->stopped = trial == REDUCE_STOP;
    if (trial != REDUCE_HOLDS)
        return false;
    Buffer old = *reducer->best;
    *reducer->best = reducer->candidate;
    reducer->candidate = old;
    reducer->successes++;
    adopt_best(reducer);
    return true;
}

// Tries the places in groups, the last first, since a success renumbers only what follows it.
static void sweep(Reducer *reducer, EditFunction apply, uint32_t group) {
    for (uint32_t end = count_places(reducer, apply); end && !reducer->stopped;) {
        uint32_t first = end > group ? end - group : 0;
        end =
            try_edit(reducer, apply, first, end) ? MIN(first, count_places(reducer, apply)) : first;
    }
}

// Halves each range that cannot go as a whole. The cache answers for a second half that must fail.
static void bisect_range(Reducer *reducer, EditFunction apply, uint32_t first, uint32_t end) {
    if (first == end || reducer->stopped || try_edit(reducer, apply, first, end) ||
        end - first == 1)
        return;
    uint32_t middle = first + (end - first) / 2;
    bisect_range(reducer, apply, middle, end);
    bisect_range(reducer, apply, first, middle);
}

static void bisect(Reducer *reducer, EditFunction apply) {
    bisect_range(reducer, apply, 0, count_places(reducer, apply));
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
            uint32_t count = count_places(reducer, coarse[i]), successes = reducer->successes;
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
    sweep(reducer, edit_return_early, 1);
    sweep(reducer, edit_return_other, 1);
    sweep(reducer, edit_forward_operands, 1);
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

static void run(Reducer *reducer) {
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
        if (!reducer->spec->is_cheap)
            break;
        shrink_singly(reducer);
        shrink_to_fixed_point(reducer);
    }
    bisect(reducer, edit_drop_functions);
    drop_unused(reducer);
    bisect(reducer, edit_drop_settings);
    try_all(reducer, edit_drop_debug_info);
    try_all(reducer, edit_drop_use_order);
    bisect(reducer, edit_tidy_names);
}

bool reduce_text(const ReduceSpec *spec, Buffer *text) {
    Reducer reducer = {.spec = spec, .best = text};
    adopt_best(&reducer);
    is_new(&reducer, text);
    run(&reducer);
    module_free(reducer.module);
    arena_free(&reducer.arena);
    arena_free(&reducer.scratch);
    buffer_free(&reducer.candidate);
    buffer_free(&reducer.error);
    return !reducer.stopped;
}
