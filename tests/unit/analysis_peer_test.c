// Dominators and loops against what opt prints, on generated functions. Each side becomes a sorted
// list of facts: "B under A" for the tree, and "B in HEADER at DEPTH" for each block of each loop.
#include "core/analysis/loops.h"
#include "core/support/file.h"
#include "core/support/process.h"
#include "core/text/print.h"
#include "fuzz/gen/gen.h"

#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

enum { FUNCTIONS = 400, DEEPEST_TREE = 1024 };

// Blocks are named f3.b2, since opt's listings do not always say which function they are about.
static void list_our_facts(Arena *arena, Function *function, PathList *facts) {
    FOR_EACH_BLOCK (block, function)
        block->value.name = arena_format(arena, "%s.b%u", function_name(function), block->value.id);
    const LoopForest *forest = loops_build(arena, dom_build(arena, cfg_build(arena, function)));
    FOR_EACH_BLOCK (block, function) {
        const Block *parent = forest->tree->parent[block->value.id];
        if (parent)
            VEC_PUSH(arena, facts,
                     arena_format(arena, "%s under %s", block->value.name, parent->value.name));
        for (const Loop *loop = loop_of(forest, block); loop; loop = loop->parent)
            VEC_PUSH(arena, facts,
                     arena_format(arena, "%s in %s at %u", block->value.name,
                                  loop->header->value.name, loop->depth));
    }
}

static const char *name_at(Arena *arena, const char *sigil) {
    return arena_strndup(arena, sigil + 1, strcspn(sigil + 1, " ,<"));
}

// "  [2] %f3.b2 {1,2} [1]" and "Loop at depth 1 containing: %f3.b1<header><exiting>,%f3.b4<latch>".
static void list_their_facts(Arena *arena, char *listing, PathList *facts) {
    const char *path[DEEPEST_TREE] = {0};
    for (char *line; (line = strsep(&listing, "\n"));) {
        const char *loop = strstr(line, "Loop at depth "), *first = strchr(line, '%');
        line += strspn(line, " ");
        if (loop) {
            long depth = strtol(loop + strlen("Loop at depth "), NULL, 10);
            for (const char *block = first; block; block = strchr(block + 1, '%'))
                VEC_PUSH(arena, facts,
                         arena_format(arena, "%s in %s at %ld", name_at(arena, block),
                                      name_at(arena, first), depth));
        } else if (*line == '[') {
            long level = strtol(line + 1, NULL, 10);
            assert_in_range(level, 1, DEEPEST_TREE - 1);
            path[level] = name_at(arena, first);
            if (level > 1)
                VEC_PUSH(arena, facts,
                         arena_format(arena, "%s under %s", path[level], path[level - 1]));
        }
    }
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static void opt_agrees(void **state) {
    (void)state;
    Arena arena = {0};
    Module *module =
        gen_module(&(GenOptions){.profiles = gen_profiles_for("loop-simplify,lcssa"), .size = 80},
                   11, 0, FUNCTIONS);
    PathList ours = {0}, theirs = {0};
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->first)
            list_our_facts(&arena, module->functions.items[i], &ours);
    Buffer text = {0};
    print_module(&text, module);
    module_free(module);
    ProcessResult result;
    const char *command[] = {"opt-22", "-disable-output", "-passes=print<domtree>,print<loops>",
                             NULL};
    bool ran = process_run(
        &(ProcessSpec){.arguments = command, .input = text.data, .input_size = text.length},
        &result);
    if (ran) {
        list_their_facts(&arena, result.errors.data, &theirs);
        assert_true(ours.count > 10 * FUNCTIONS);
        assert_int_equal(ours.count, theirs.count);
        qsort(ours.items, ours.count, sizeof(char *), by_text);
        qsort(theirs.items, theirs.count, sizeof(char *), by_text);
        for (uint32_t i = 0; i < ours.count; i++)
            assert_string_equal(ours.items[i], theirs.items[i]);
    }
    assert_true(ran || result.end == PROCESS_NOT_STARTED);
    process_result_free(&result);
    buffer_free(&text);
    arena_free(&arena);
    if (!ran)
        skip();
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(opt_agrees)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
