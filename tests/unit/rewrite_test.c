// Applies the simplifier and the graph edits all over generated functions. The checker must find
// the result well-formed, and a refinement of the original.
#include "core/ir/clone.h"
#include "core/rewrite/cfg_edit.h"
#include "core/rewrite/loop_form.h"
#include "core/rewrite/simplify.h"
#include "core/support/random.h"
#include "fuzz/gen/gen.h"
#include "verify/ladder.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { CASES = 150 };

// Returns how many edits it made.
typedef uint32_t (*Rewrite)(Arena *arena, Function *function, Random *random);

static void check_rewrite(Rewrite rewrite, const char *profiles) {
    GenOptions options = {.profiles = gen_profiles_for(profiles)};
    Module *module = gen_module(&options, 1, 0, CASES);
    Random random = {1};
    uint32_t edits = 0, decided = 0;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Function *source = module->functions.items[i];
        if (!source->first)
            continue;
        Arena arena = {0};
        Function *target = function_clone(source);
        edits += rewrite(&arena, target, &random);
        Question question = {.source = source,
                             .target = target,
                             .budget = BUDGET_DEFAULT / 10,
                             .deadline = clock_seconds() + 60};
        Answer answer = ladder_check(&arena, &question, ENGINES_SOLVER_FREE).answer;
        if (answer.verdict > VERDICT_UNKNOWN)
            fail_msg("%s is %s: %s", function_name(source), verdict_names[answer.verdict],
                     answer.reason);
        decided += answer.verdict != VERDICT_UNKNOWN && answer.verdict != VERDICT_UNCHANGED;
        arena_free(&arena);
    }
    assert_true(edits >= CASES);
    assert_true(decided >= CASES / 3);
    module_free(module);
}

static uint32_t simplify_all(Arena *arena, Function *function, Random *random) {
    const DomTree *tree = loop_form_analyze(arena, function)->tree;
    uint32_t edits = 0;
    InstrList all = {0};
    for (uint32_t i = 0; i < tree->cfg->order.count; i++) {
        FOR_EACH_INSTR (instr, tree->cfg->order.items[i]) {
            VEC_PUSH(arena, &all, instr);
            Value *value = simplify_instr(instr, random_percent(random, 50) ? tree : NULL);
            if (value)
                value_replace_uses(&instr->value, value);
            edits += value != NULL;
        }
    }
    for (uint32_t i = 0; i < all.count; i++)
        edits += dead_erase(arena, &all.items[i]->value) + dead_erase_cycle(arena, all.items[i]);
    FOR_EACH_BLOCK (block, function)
        edits += edit_fold_branch(block);
    return edits + edit_remove_unreachable(arena, function);
}

static uint32_t split_all(Arena *arena, Function *function, Random *random) {
    const Cfg *cfg = cfg_build(arena, function);
    uint32_t edits = 0;
    for (uint32_t i = 1; i < cfg->order.count; i++) {
        Block *block = cfg->order.items[i], *from = block->value.uses->user->block;
        // A new block on a back edge would need the loop's metadata.
        if (instr_metadata(from->last, MD_LOOP))
            continue;
        uint32_t choice = random_below(random, 3);
        if (choice == 0 && block_insertion_point(block) && !instr_metadata(block->last, MD_LOOP)) {
            edit_split_block(block_insertion_point(block), ".tail");
        } else if (choice == 1 && edit_can_split_edge(from, block)) {
            uint32_t index = 0;
            while (instr_successor(from->last, index) != block)
                index++;
            edit_split_edge(from->last, index, ".edge");
        } else if (edit_can_split_predecessors(block, (BlockSpan){&from, 1})) {
            edit_split_predecessors(arena, block, (BlockSpan){&from, 1}, ".split",
                                    random_below(random, 2) ? SPLIT_KEEP_LCSSA : SPLIT_FEWEST_PHIS);
        }
        edits++;
    }
    return edits;
}

static uint32_t split_and_merge_all(Arena *arena, Function *function, Random *random) {
    uint32_t edits = 0;
    split_all(arena, function, random);
    FOR_EACH_BLOCK (block, function)
        edits += edit_merge_into_predecessor(block);
    return edits;
}

static void simplifying_refines(void **state) {
    (void)state;
    check_rewrite(simplify_all, "instsimplify");
}

static void splitting_keeps_the_meaning(void **state) {
    (void)state;
    check_rewrite(split_all, "loop-simplify");
}

static void merging_keeps_the_meaning(void **state) {
    (void)state;
    check_rewrite(split_and_merge_all, "loop-simplify");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(simplifying_refines),
        cmocka_unit_test(splitting_keeps_the_meaning),
        cmocka_unit_test(merging_keeps_the_meaning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
