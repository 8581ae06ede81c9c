// The lockstep prover against the interpreter, on generated functions: it proves what the passes
// make of them, and nothing that a run refutes once faults are planted in that output.
// LOCKSTEP_CASES, LOCKSTEP_SEED and LOCKSTEP_PASS ask for a longer or another run.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/ir/clone.h"
#include "core/ir/wellformed.h"
#include "core/passes/pass.h"
#include "core/text/print.h"
#include "fuzz/mutate/mutate.h"
#include "verify/gc/collector.h"
#include "verify/interp/search.h"
#include "verify/prove/lockstep.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { CASES = 150, BATCH = 50, MUTANTS = 8, SIZE = 14, RUN_BUDGET = 12 };

typedef struct {
    const Pass *pass;
    uint32_t least_share; // of the changed functions that are proved, in percent
} Subject;

typedef struct {
    uint32_t changed;
    uint32_t proved;
    uint32_t harmless; // mutants that are proved
    uint32_t rejected;
    uint32_t unsound;
} Tally;

static uint32_t setting(const char *name, uint32_t otherwise) {
    const char *text = getenv(name);
    return text ? (uint32_t)strtoul(text, NULL, 10) : otherwise;
}

static void show(const Question *question, const char *reason) {
    Buffer text = {0};
    print_function(&text, question->source);
    print_function(&text, question->target);
    fprintf(stderr, "proved, but %s:\n%s\n", reason, buffer_text(&text));
    buffer_free(&text);
}

// Whether it is proved. A proof is put to the interpreter.
static bool try_pair(Arena *arena, const Pass *pass, const Function *source, const Function *target,
                     Tally *tally) {
    Question question = {
        .source = source, .target = target, .budget = RUN_BUDGET, .deadline = INFINITY};
    question.moving_collector = gc_needs_collector(source, target, pass == &pass_statepoints);
    bool is_proved = lockstep_prove(arena, &question).verdict == VERDICT_PROVED;
    Answer run = is_proved ? concrete_search(arena, &question) : (Answer){0};
    if (run.verdict == VERDICT_REFUTED) {
        show(&question, run.reason);
        tally->unsound++;
    }
    arena_reset(arena);
    return is_proved;
}

static void try_case(Arena *arena, const Pass *pass, const Function *source,
                     const GenOptions *options, Choices *choices, Tally *tally) {
    Function *target = function_clone(source);
    if (!pass->run(target, &(PassContext){.scratch = arena, .parameters = ""}))
        return;
    tally->changed++;
    tally->proved += try_pair(arena, pass, source, target, tally);
    for (uint32_t i = 0; i < MUTANTS; i++) {
        // A fault in the source is as good as one in the target, and lets the target add promises.
        Function *mutant = function_clone(i % 4 == 1 ? source : target);
        if (!(i % 4 == 3 ? mutate_function(arena, mutant, options, choices)
                         : mutate_instr(arena, mutant, 0, choices)))
            continue;
        bool is_proved = i % 4 == 1 ? try_pair(arena, pass, mutant, target, tally)
                                    : try_pair(arena, pass, source, mutant, tally);
        ++*(is_proved ? &tally->harmless : &tally->rejected);
    }
}

static void proves_the_pass_and_no_fault(void **state) {
    const Subject *subject = *state;
    GenOptions options = {.profiles = gen_profiles_for(subject->pass->name), .size = SIZE};
    uint32_t seed = setting("LOCKSTEP_SEED", 1);
    Tally tally = {0};
    Arena arena = {0};
    for (uint32_t first = 0; first < setting("LOCKSTEP_CASES", CASES); first += BATCH) {
        Module *module = gen_module(&options, seed, first, BATCH);
        Choices choices = choices_from_seed(~(uint64_t)seed, first);
        for (uint32_t i = 0, count = module->functions.count; i < count; i++)
            if (module->functions.items[i]->first)
                try_case(&arena, subject->pass, module->functions.items[i], &options, &choices,
                         &tally);
        module_free(module);
    }
    arena_free(&arena);
    print_message("%u of %u proved; of the mutants, %u proved and %u not\n", tally.proved,
                  tally.changed, tally.harmless, tally.rejected);
    assert_int_equal(tally.unsound, 0);
    assert_true(tally.proved * 100 >= tally.changed * subject->least_share);
    assert_true(tally.rejected > tally.changed);
}

#define SUBJECT(id, share)                                                                    \
    {                                                                                         \
        .name = #id, .test_func = proves_the_pass_and_no_fault, .initial_state = &(Subject) { \
            &pass_##id, share                                                                 \
        }                                                                                     \
    }

int main(void) {
    const struct CMUnitTest tests[] = {
        SUBJECT(mem2reg, 98),       SUBJECT(sroa, 94),        SUBJECT(lcssa, 98),
        SUBJECT(loop_simplify, 98), SUBJECT(loop_rotate, 92), SUBJECT(licm, 94),
        SUBJECT(statepoints, 96),
    };
    if (getenv("LOCKSTEP_PASS"))
        cmocka_set_test_filter(getenv("LOCKSTEP_PASS"));
    return cmocka_run_group_tests(tests, NULL, NULL);
}
