// library PASSES FILE: reads, checks, transforms and prints a module through the installed headers,
// and prints the CPU time of each. A short file is done many times over. The check is the lockstep
// proof alone, since the few functions that need the solver would hide all else.
#include "core/support/file.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "verify/driver/check.h"

#include <stdio.h>
#include <time.h>

enum { READ, CHECK, TRANSFORM, PRINT, PHASES, LEAST_BYTES = 1 << 20 };

typedef struct {
    double seconds[PHASES];
    clock_t last;
    uint32_t checks;
    uint32_t sound; // proved or unchanged
} Tally;

static void lap(Tally *tally, int phase) {
    clock_t now = clock();
    tally->seconds[phase] += (double)(now - tally->last) / CLOCKS_PER_SEC;
    tally->last = now;
}

static void count(void *context, const CheckResult *result) {
    Tally *tally = context;
    Verdict verdict = result->outcome.answer.verdict;
    tally->checks++;
    tally->sound += verdict == VERDICT_PROVED || verdict == VERDICT_UNCHANGED;
}

static bool run_once(const Subject *subject, const Buffer *text, Tally *tally, Buffer *error) {
    Module *module = parse_module("input", text->data, text->length, PARSE_CHECKED, error);
    if (!module)
        return false;
    lap(tally, READ);
    CheckSettings settings = check_defaults();
    settings.engines = ENGINE_LOCKSTEP;
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        if (function->first)
            check_functions(subject, &settings, &function, 1, count, tally);
    }
    lap(tally, CHECK);
    bool is_done = pipeline_run(&subject->steps, module, NULL, NULL, error);
    lap(tally, TRANSFORM);
    Buffer out = {0};
    print_module(&out, module);
    buffer_free(&out);
    module_free(module);
    lap(tally, PRINT);
    return is_done;
}

int main(int argc, char **argv) {
    Arena arena = {0};
    Subject subject;
    Buffer text = {0}, error = {0};
    bool is_fine = argc == 3 && file_read(argv[2], &text, &error) &&
                   subject_init(&arena, &subject, &(SubjectSettings){.passes = argv[1]}, &error);
    uint32_t rounds = 1 + (uint32_t)(LEAST_BYTES / (text.length + 1));
    Tally tally = {.last = clock()};
    for (uint32_t i = 0; is_fine && i < rounds; i++)
        is_fine = run_once(&subject, &text, &tally, &error);
    static const char *const names[] = {"read", "check", "transform", "print"};
    for (int phase = 0; is_fine && phase < PHASES; phase++)
        printf("%s %8.3f ms  ", names[phase], tally.seconds[phase] * 1000 / rounds);
    if (is_fine)
        printf("%u of %u proved or unchanged\n", tally.sound / rounds, tally.checks / rounds);
    else
        fprintf(stderr, "%s\n", argc == 3 ? buffer_text(&error) : "usage: library PASSES FILE");
    buffer_free(&text);
    buffer_free(&error);
    arena_free(&arena);
    return !is_fine;
}
