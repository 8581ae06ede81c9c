// Copies, within a module and into another, are the same as their originals and apart from them.
#include "core/ir/clone.h"
#include "core/ir/same.h"
#include "core/ir/wellformed.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "fuzz/gen/gen.h"
#include "verify/subject/pairing.h"

#include <setjmp.h>

#include <cmocka.h>

static Module *generate(uint64_t seed) {
    return gen_module(&(GenOptions){.profiles = (1U << PROFILE_COUNT) - 1}, seed, 0, 40);
}

static void test_module_clone_prints_the_same(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++) {
        Module *module = generate(seed), *copy = module_clone(module);
        Buffer before = {0}, after = {0};
        print_module(&before, module);
        module_free(module);
        print_module(&after, copy);
        assert_string_equal(buffer_text(&before), buffer_text(&after));
        module_free(copy);
        buffer_free(&before);
        buffer_free(&after);
    }
}

static void test_copies_are_the_same_function(void **state) {
    (void)state;
    Module *module = generate(11), *twin = generate(11);
    Arena arena = {0};
    Buffer error = {0};
    Pairing *pairing = pairing_new(&arena, module, twin, true);
    for (uint32_t i = 0; i < twin->functions.count; i++) {
        Function *function = module->functions.items[i];
        if (!function->first)
            continue;
        Transformed imported = pairing_import(pairing, function, twin->functions.items[i]);
        assert_true(!imported.no_proof && function_same(&arena, function, imported.target));
        Module *alone = module_extract(&function, 1);
        assert_true(wellformed_module(alone, &error, NULL));
        module_free(alone);
        Function *copy = function_clone(function);
        assert_true(function_same(&arena, function, copy));
        instr_erase(copy->first->last);
        assert_false(function_same(&arena, function, copy));
        assert_true(wellformed_function(function, &error, NULL));
    }
    buffer_free(&error);
    arena_free(&arena);
    module_free(module);
    module_free(twin);
}

static Module *with_scopes(const char *first, const char *second) {
    Buffer text = {0};
    buffer_printf(&text,
                  "define void @f(ptr %%p) {\n store i8 0, ptr %%p, !alias.scope !{%s}\n"
                  " store i8 1, ptr %%p, !noalias !{%s}\n ret void\n}\n"
                  "!0 = distinct !{!0}\n!1 = distinct !{!1, !0}\n!2 = distinct !{!2, !0}\n",
                  first, second);
    Module *module = parse_module("scopes", text.data, text.length, PARSE_CHECKED, &text);
    assert_non_null(module);
    buffer_free(&text);
    return module;
}

static bool scopes_are_same(const char *first, const char *second) {
    Module *source = with_scopes("!1", "!2"), *target = with_scopes(first, second);
    Arena arena = {0};
    const Function *function = source->functions.items[0];
    Transformed imported = pairing_import(pairing_new(&arena, source, target, true), function,
                                          target->functions.items[0]);
    bool same = function_same(&arena, function, imported.target);
    arena_free(&arena);
    module_free(source);
    module_free(target);
    return same;
}

static void test_scopes_may_be_renamed_but_not_merged(void **state) {
    (void)state;
    assert_true(scopes_are_same("!2", "!1"));
    assert_false(scopes_are_same("!1", "!1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_module_clone_prints_the_same),
        cmocka_unit_test(test_copies_are_the_same_function),
        cmocka_unit_test(test_scopes_may_be_renamed_but_not_merged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
