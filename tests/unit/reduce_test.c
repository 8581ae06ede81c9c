// The reducer on generated modules, and the format of cases.
#include "core/ir/wellformed.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "fuzz/corpus/case.h"
#include "fuzz/gen/gen.h"
#include "fuzz/reduce/edit.h"
#include "fuzz/reduce/reduce.h"

#include <setjmp.h>

#include <cmocka.h>

typedef struct {
    Opcode wanted;
    Random random;
    uint32_t percent; // of the candidates with that opcode that are refused all the same
    uint32_t trials;
    uint32_t stop_at;
    Arena arena;
    Map seen;
    bool has_unreachable;
} Tester;

static bool has_opcode(const Module *module, Opcode opcode) {
    FOR_EACH_DEFINITION(function, module)
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (instr->opcode == opcode)
                return true;
    return false;
}

static ReduceAnswer test_candidate(void *context, Module *candidate, const Buffer *text) {
    Tester *tester = context;
    Buffer error = {0};
    assert_true(wellformed_module(candidate, &error, NULL));
    uint64_t hash = hash_bytes(text->data, text->length);
    assert_null(map_get(&tester->seen, hash));
    map_put(&tester->arena, &tester->seen, hash, tester);
    assert_true(tester->has_unreachable || !has_opcode(candidate, OP_UNREACHABLE));
    if (++tester->trials == tester->stop_at)
        return REDUCE_STOP;
    if (!has_opcode(candidate, tester->wanted) || random_percent(&tester->random, tester->percent))
        return REDUCE_LOST;
    tester->has_unreachable = has_opcode(candidate, OP_UNREACHABLE);
    return REDUCE_HOLDS;
}

// The result's size; 0 where the module lacks the opcode.
static uint32_t reduce_generated(Tester *tester, const char *passes, uint64_t seed) {
    Module *module =
        gen_module(&(GenOptions){.profiles = gen_profiles_for(passes), .size = 60}, seed, 0, 3);
    Buffer text = {0}, error = {0};
    uint32_t size = 0;
    if (has_opcode(module, tester->wanted)) {
        print_module(&text, module);
        tester->has_unreachable = has_opcode(module, OP_UNREACHABLE);
        bool finished = reduce_text(&(ReduceSpec){.test = test_candidate,
                                                  .context = tester,
                                                  .keep_signatures = seed % 4 == 0},
                                    &text);
        assert_int_equal(finished, !tester->stop_at);
        Module *result = parse_module("result", text.data, text.length, PARSE_CHECKED, &error);
        assert_true(result && has_opcode(result, tester->wanted));
        size = reduce_instr_count(result);
        module_free(result);
    }
    module_free(module);
    buffer_free(&text);
    arena_free(&tester->arena);
    return size;
}

static void one_instruction_is_left(void **state) {
    (void)state;
    static const Opcode opcodes[] = {OP_LOAD, OP_STORE, OP_ICMP, OP_CALL, OP_GEP, OP_ADD};
    uint32_t reduced = 0;
    for (uint64_t seed = 0; seed < 36; seed++) {
        Tester tester = {.wanted = opcodes[seed % COUNT_OF(opcodes)]};
        uint32_t size = reduce_generated(&tester, NULL, seed);
        // It may be a lifetime marker, which needs its slot.
        assert_in_range(size, 0, tester.wanted == OP_CALL ? 3 : 2);
        assert_in_range(tester.trials, 0, 100);
        reduced += size != 0;
    }
    assert_true(reduced > 25);
}

// A test that refuses most steps leaves large cases for the fine edits.
static void every_edit_survives_large_cases(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 8; seed++)
        reduce_generated(&(Tester){.wanted = OP_BR, .random = {seed}, .percent = 97},
                         seed % 2 ? "rewrite-statepoints-for-gc" : NULL, seed);
}

static void stopping_keeps_the_best(void **state) {
    (void)state;
    Tester tester = {.wanted = OP_RET, .stop_at = 4};
    assert_true(reduce_generated(&tester, NULL, 1) > 0);
    assert_int_equal(tester.trials, 4);
}

static void cases_keep_any_text(void **state) {
    (void)state;
    const char *odd = "sed 's/\\41\\\\/$x/' \"`a`\"\n# \xc3\xa9\\\t; \\";
    const char *plugin = "a b.so";
    Case item = {
        .subject = {.passes = "sroa<preserve-cfg>", .exec = odd, .plugins = {&plugin, 1, 1}},
        .function = "~ *",
        .engines = ENGINE_CROSS_CHECK,
        .expected = {VERDICT_REFUTED, RELAX_COPY_AS_INTEGER, "more-poison", odd, NULL},
        .text = "; a comment\n@g = global i8 0\n"};
    Arena arena = {0};
    Buffer text = {0}, again = {0}, error = {0};
    case_print(&text, &item);
    Case read;
    assert_true(case_parse(&arena, "x.ll", &text, &read, &error));
    assert_string_equal(read.subject.passes, item.subject.passes);
    assert_string_equal(read.subject.exec, odd);
    assert_string_equal(read.subject.plugins.items[0], plugin);
    assert_string_equal(read.function, item.function);
    assert_string_equal(read.expected.reason, odd);
    assert_string_equal(case_body(&read), item.text);
    case_print(&again, &read);
    assert_string_equal(buffer_text(&again), buffer_text(&text));
    buffer_free(&text);
    buffer_free(&again);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(one_instruction_is_left),
                                       cmocka_unit_test(every_edit_survives_large_cases),
                                       cmocka_unit_test(stopping_keeps_the_best),
                                       cmocka_unit_test(cases_keep_any_text)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
