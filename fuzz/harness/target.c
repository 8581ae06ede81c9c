// What each kind of target demands. The parser must read back what it printed. A pass must give a
// well-formed refinement, as far as the solver-free rungs can tell. And the rungs, the solver's
// too, must agree with each other about a function and a slightly damaged result of a pass.
#include "fuzz/harness/target.h"

#include "core/ir/clone.h"
#include "core/passes/pipeline.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "fuzz/harness/ssa_exercise.h"
#include "fuzz/mutate/mutate.h"
#include "verify/gc/collector.h"
#include "verify/ladder.h"

enum { TARGET_BUDGET = 4, TARGET_SECONDS = 2, MAX_FUNCTIONS = 4 };

static Trial round_trip(const Module *module, Buffer *report) {
    Buffer first = {0};
    Buffer second = {0};
    print_module(&first, module);
    Module *again =
        parse_module("printed", buffer_text(&first), first.length, PARSE_CHECKED, report);
    if (again) {
        print_module(&second, again);
        module_free(again);
    }
    bool is_same = again && first.length == second.length &&
                   !memcmp(first.data, buffer_text(&second), first.length);
    if (!is_same)
        buffer_printf(report, "printed IR does not read back the same:\n%s\n; becomes\n%s",
                      buffer_text(&first), buffer_text(&second));
    buffer_free(&first);
    buffer_free(&second);
    return is_same ? TRIAL_PASSED : TRIAL_FAILED;
}

static Trial run_parser(const FuzzTarget *target, Input input, Buffer *report) {
    Module *module =
        parse_module("input", (const char *)input.bytes, input.size, PARSE_CHECKED, report);
    report->length = 0;
    if (!module && !input_is_text(input))
        module = input_decode(target, input).module;
    if (!module)
        return TRIAL_PASSED; // how text is refused is worth covering too
    Trial trial = round_trip(module, report);
    module_free(module);
    return trial;
}

static bool check_step(const FuzzTarget *target, const Step *step, Function *function,
                       Buffer *report) {
    Arena arena = {0};
    const Function *source = function_clone(function);
    step_run(step, function, &arena, NULL);
    bool judges_checker = target->kind == TARGET_CHECKER;
    const Function *result = function;
    if (judges_checker) {
        Choices choices = choices_from_seed(function->value_count, function->block_count);
        Function *damaged = function_clone(function);
        if (choose_percent(&choices, 75))
            mutate_instr(&arena, damaged, 0, &choices);
        result = damaged;
    }
    Question question = {
        .source = source,
        .target = result,
        .moving_collector =
            gc_needs_collector(source, result, !strcmp(step->name, "rewrite-statepoints-for-gc")),
        .budget = TARGET_BUDGET,
        .deadline = clock_seconds() + TARGET_SECONDS,
    };
    Answer answer =
        ladder_check(&arena, &question,
                     judges_checker ? ENGINES_ALL | ENGINE_CROSS_CHECK : ENGINES_SOLVER_FREE)
            .answer;
    bool is_fault = answer.verdict >= (judges_checker ? VERDICT_INVALID : VERDICT_REFUTED);
    if (is_fault) {
        buffer_printf(report, "%s: %s: %s\n", step->text, verdict_names[answer.verdict],
                      answer.reason);
        print_function(report, source);
        print_function(report, result);
    }
    arena_free(&arena);
    return !is_fault;
}

static Trial run_passes(const FuzzTarget *target, const Decoded *decoded, Buffer *report) {
    Arena arena = {0};
    Pipeline pipeline = {0};
    PassRegistry registry = registry_builtin(&arena);
    Trial trial = TRIAL_REJECTED;
    bool is_known = pipeline_parse(&arena, decoded->passes, &pipeline, report) &&
                    pipeline_resolve(&pipeline, &registry, report);
    report->length = 0;
    const FunctionList *functions = &decoded->module->functions;
    for (uint32_t i = 0, done = 0;
         is_known && i < functions->count && done < MAX_FUNCTIONS && trial != TRIAL_FAILED; i++) {
        Function *function = functions->items[i];
        if (!function->first)
            continue;
        done++;
        trial = TRIAL_PASSED;
        for (uint32_t n = 0; n < pipeline.count && trial == TRIAL_PASSED; n++)
            if (!check_step(target, &pipeline.items[n], function, report))
                trial = TRIAL_FAILED;
    }
    arena_free(&arena);
    return trial;
}

Trial target_run(const FuzzTarget *target, Input input, Buffer *report) {
    if (target->kind == TARGET_PARSER)
        return run_parser(target, input, report);
    if (target->kind == TARGET_SSA_UPDATER) {
        Choices choices = choices_from_bytes(input.bytes, input.size);
        return ssa_exercise(&choices, report) ? TRIAL_PASSED : TRIAL_FAILED;
    }
    Decoded decoded = input_decode(target, input);
    if (!decoded.module)
        return TRIAL_REJECTED;
    Trial trial = run_passes(target, &decoded, report);
    module_free(decoded.module);
    return trial;
}
