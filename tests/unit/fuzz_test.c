// The generator, the mutator, the SSA updater's exercise and the engines' inputs.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/ir/clone.h"
#include "core/ir/same.h"
#include "core/ir/wellformed.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "fuzz/campaign/ingredients.h"
#include "fuzz/harness/ssa_exercise.h"
#include "fuzz/harness/target.h"
#include "fuzz/mutate/mutate.h"

#include <stdio.h>
#include <stdlib.h>

// FUZZ_TEST_SCALE multiplies the number of cases, for a longer search.
static uint32_t scaled(uint32_t count) {
    const char *scale = getenv("FUZZ_TEST_SCALE");
    return scale ? count * (uint32_t)strtoul(scale, NULL, 10) : count;
}

static void assert_wellformed(const Function *function) {
    Buffer error = {0};
    if (wellformed_function(function, &error, NULL))
        return;
    buffer_putc(&error, '\n');
    print_function(&error, function);
    fprintf(stderr, "%s", buffer_text(&error));
    fail();
}

static Function *case_function(const Module *module, uint32_t number) {
    char name[16];
    snprintf(name, sizeof name, "f%u", number);
    return module_find_function(module, name);
}

static void every_profile_is_wellformed_for_every_version(void **state) {
    (void)state;
    for (uint32_t profile = 0; profile < PROFILE_COUNT; profile++) {
        for (int version = LLVM_OLDEST; version <= LLVM_NEWEST; version++) {
            GenOptions options = {1U << profile, version, 0, false};
            Module *module = gen_module(&options, version, 0, scaled(20));
            Buffer text = {0}, error = {0};
            if (!wellformed_module(module, &error, NULL) ||
                !print_module_for(&text, module, version, &error))
                fail_msg("%s", buffer_text(&error));
            buffer_free(&text);
            module_free(module);
        }
    }
}

static void a_case_does_not_depend_on_its_neighbours(void **state) {
    (void)state;
    GenOptions options = {.profiles = gen_profiles_for(NULL)};
    Module *all = gen_module(&options, 5, 0, 40);
    Arena scratch = {0};
    for (uint32_t number = 0; number < 40; number++) {
        const Function *together = case_function(all, number);
        Module *alone = importer_destination(importer_for_new_module(&scratch, all));
        Choices choices = choices_from_seed(5, number);
        const Function *function =
            gen_function(&scratch, alone, function_name(together), &options, &choices);
        Buffer first = {0}, second = {0};
        print_function(&first, together);
        print_function(&second, function);
        assert_string_equal(buffer_text(&first), buffer_text(&second));
        buffer_free(&first);
        buffer_free(&second);
        module_free(alone);
    }
    arena_free(&scratch);
    module_free(all);
}

// Two draws in one expression would make this depend on the compiler. Any change to the generator
// changes the number, too: take the new one once gcc and clang agree on it.
static void a_seed_gives_the_same_under_every_compiler(void **state) {
    (void)state;
    GenOptions options = {.profiles = (1U << PROFILE_COUNT) - 1};
    Module *module = gen_module(&options, 9, 0, 3000);
    uint32_t instructions = 0;
    for (uint32_t number = 0; number < 3000; number++)
        instructions += function_instr_count(case_function(module, number));
    assert_int_equal(instructions, 115300);
    module_free(module);
}

static void sizes_follow_the_option(void **state) {
    (void)state;
    static const uint32_t sizes[] = {20, 100, 2000};
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        GenOptions options = {.profiles = gen_profiles_for(NULL), .size = sizes[i]};
        uint32_t count = 40000 / sizes[i], total = 0;
        Module *module = gen_module(&options, 1, 0, count);
        for (uint32_t number = 0; number < count; number++) {
            assert_wellformed(case_function(module, number));
            total += function_instr_count(case_function(module, number));
        }
        assert_in_range(total / count, sizes[i] * 2 / 3, sizes[i] * 4 / 3);
        module_free(module);
    }
}

static void pass_lists_choose_profiles(void **state) {
    (void)state;
    assert_int_equal(gen_profiles_for("sroa<preserve-cfg>"), 1U << PROFILE_SROA);
    assert_int_equal(gen_profiles_for("function(loop-mssa(licm))"), 1U << PROFILE_LICM);
    assert_int_equal(gen_profiles_for("mem2reg,indvars"),
                     1U << PROFILE_MEM2REG | 1U << PROFILE_INDVARS | 1U << PROFILE_MIXED);
    assert_int_equal(gen_profiles_for("default<O2>"), gen_profiles_for(NULL));
    assert_false(gen_profiles_for("gvn") & 1U << PROFILE_STATEPOINTS);
}

static void any_bytes_give_a_wellformed_function(void **state) {
    (void)state;
    Random random = {1};
    uint8_t bytes[900];
    for (uint32_t round = 0; round < scaled(1500); round++) {
        size_t size = random_below(&random, sizeof bytes);
        // Runs of one byte are what engines like to write.
        uint8_t fill = (uint8_t)random_next(&random);
        for (size_t i = 0; i < size; i++)
            bytes[i] =
                round % 3 && random_percent(&random, 60) ? (uint8_t)random_next(&random) : fill;
        Decoded decoded = input_decode(target_find("pipeline"), (Input){bytes, size});
        assert_wellformed(module_find_function(decoded.module, "f"));
        module_free(decoded.module);
    }
}

static void mutations_stay_wellformed(void **state) {
    (void)state;
    GenOptions options = {.profiles = (1U << PROFILE_COUNT) - 1};
    uint32_t count = scaled(300), changed = 0, crossed = 0;
    Module *module = gen_module(&options, 2, 0, count);
    Module *donors = gen_module(&options, 3, 0, count);
    Arena scratch = {0};
    for (uint32_t number = 0; number < count; number++) {
        Function *function = case_function(module, number);
        Choices choices = choices_from_seed(4, number);
        for (uint32_t round = 0; round < 4; round++) {
            changed += mutate_function(&scratch, function, &options, &choices);
            assert_wellformed(function);
        }
        crossed += mutate_crossover(&scratch, function, case_function(donors, number), &choices);
        assert_wellformed(function);
        arena_reset(&scratch);
    }
    assert_true(changed > 3 * count);
    assert_true(crossed > count / 2);
    arena_free(&scratch);
    module_free(module);
    module_free(donors);
}

static void one_instruction_mutations_change_the_function(void **state) {
    (void)state;
    GenOptions options = {.profiles = gen_profiles_for(NULL)};
    Module *module = gen_module(&options, 6, 0, 300);
    Arena scratch = {0};
    uint32_t changed = 0;
    for (uint32_t number = 0; number < 300; number++) {
        const Function *function = case_function(module, number);
        Function *copy = function_clone(function);
        Choices choices = choices_from_seed(7, number);
        bool claims = mutate_instr(&scratch, copy, 0, &choices);
        assert_int_equal(claims, !function_same(&scratch, function, copy));
        assert_wellformed(copy);
        changed += claims;
    }
    assert_true(changed > 290);
    arena_free(&scratch);
    module_free(module);
}

static void the_ssa_updater_answers_rightly(void **state) {
    (void)state;
    Buffer error = {0};
    for (uint32_t round = 0; round < scaled(3000); round++) {
        Choices choices = choices_from_seed(8, round);
        if (!ssa_exercise(&choices, &error))
            fail_msg("round %u: %s", round, buffer_text(&error));
    }
}

static void mutated_inputs_are_accepted_by_their_target(void **state) {
    (void)state;
    static const char *const names[] = {"parser", "pipeline"};
    static const char start[] = "define i8 @f(i8 %x) {\n  %y = add i8 %x, 1\n  ret i8 %y\n}\n";
    for (uint32_t i = 0; i < COUNT_OF(names); i++) {
        const FuzzTarget *target = target_find(names[i]);
        Buffer input = {0}, report = {0};
        uint32_t accepted = 0;
        buffer_puts(&input, start);
        for (uint32_t seed = 0; seed < 60; seed++) {
            Buffer next = {0};
            if (!input_mutate(target, (Input){(uint8_t *)input.data, input.length}, (Input){0},
                              seed, &next))
                continue;
            buffer_free(&input);
            input = next;
            if (target_run(target, (Input){(uint8_t *)input.data, input.length}, &report) !=
                TRIAL_PASSED)
                fail_msg("%s", buffer_text(&report));
            accepted++;
        }
        assert_true(accepted > 8);
        buffer_free(&input);
        buffer_free(&report);
    }
}

static void ingredients_tell_faults_apart(void **state) {
    (void)state;
    static const char text[] =
        "define i8 @small(i8 %x) { %y = add nsw i8 %x, 1  ret i8 %y }\n"
        "define i32 @with(i32 %x) { %y = add nsw i32 %x, 7  %z = mul i32 %y, %y  ret i32 %z }\n"
        "define i32 @without(i32 %x) { %y = add i32 %x, 7  ret i32 %y }\n";
    Buffer error = {0};
    Module *module = parse_module("test", text, sizeof text - 1, PARSE_CHECKED, &error);
    Ingredients small = ingredients_of(module_find_function(module, "small"));
    Ingredients with = ingredients_of(module_find_function(module, "with"));
    Ingredients without = ingredients_of(module_find_function(module, "without"));
    assert_true(ingredients_contain(&with, &small));
    assert_false(ingredients_contain(&without, &small));
    assert_true(ingredients_strip(module_find_function(module, "with"), &small));
    assert_false(ingredients_strip(module_find_function(module, "with"), &small));
    with = ingredients_of(module_find_function(module, "with"));
    assert_false(ingredients_contain(&with, &small));
    buffer_free(&error);
    module_free(module);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_profile_is_wellformed_for_every_version),
        cmocka_unit_test(a_case_does_not_depend_on_its_neighbours),
        cmocka_unit_test(a_seed_gives_the_same_under_every_compiler),
        cmocka_unit_test(sizes_follow_the_option),
        cmocka_unit_test(pass_lists_choose_profiles),
        cmocka_unit_test(any_bytes_give_a_wellformed_function),
        cmocka_unit_test(mutations_stay_wellformed),
        cmocka_unit_test(one_instruction_mutations_change_the_function),
        cmocka_unit_test(the_ssa_updater_answers_rightly),
        cmocka_unit_test(mutated_inputs_are_accepted_by_their_target),
        cmocka_unit_test(ingredients_tell_faults_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
