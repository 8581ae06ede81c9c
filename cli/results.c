#include "cli/results.h"

#include "cli/settings.h"
#include "cli/terminal.h"
#include "fuzz/corpus/case.h"
#include "verify/driver/input.h"
#include "verify/driver/render.h"
#include "verify/interp/counterexample.h"

#include <errno.h>
#include <inttypes.h>

typedef struct {
    const Options *options;
    const Subject *subject;
    uint32_t input_count;
    uint32_t allowed;
    Verdict accept;
    bool colour;
    bool unreadable;
    int write_error;
    uint64_t counts[VERDICT_COUNT];
    uint64_t allowed_count;
    uint64_t total;
    Buffer drawings;
    Progress progress;
    double flushed;
} Results;

bool results_list_inputs(const Options *options, const char *const *paths, uint32_t count,
                         InputList *inputs) {
    PathList files = {0};
    bool ok = true;
    for (uint32_t i = 0; i < count; i++) {
        Buffer error = {0};
        ok &= input_list(options->arena, paths[i], &files, &error) || !cli_fail_with(&error);
    }
    for (uint32_t i = 0; i < files.count; i++)
        VEC_PUSH(options->arena, inputs, (BatchInput){files.items[i], NULL});
    return ok;
}

static bool is_allowed(const Results *results, Verdict verdict, Relaxation known_class) {
    return verdict == VERDICT_REFUTED && (results->allowed >> known_class & 1);
}

// Makes three texts, each ended by a zero: the result, its drawing, and a failure to save it.
static void render(void *context, Buffer *out, const Origin *origin, const CheckResult *result) {
    const Results *results = context;
    const Options *options = results->options;
    const Answer *answer = &result->outcome.answer;
    Buffer save_error = {0};
    if (options->json)
        json_append_line(out, render_json(results->subject, origin, result));
    else if (!options->quiet ||
             (answer->verdict > results->accept &&
              !is_allowed(results, answer->verdict, result->outcome.known_class)))
        render_text(out, results->subject, origin, result, results->colour);
    buffer_putc(out, 0);
    if (options->dot && answer->counterexample)
        counterexample_dot(out, answer->counterexample);
    buffer_putc(out, 0);
    const char *saved;
    if (options->save && result->question.source && answer->verdict >= VERDICT_REFUTED &&
        !is_allowed(results, answer->verdict, result->outcome.known_class)) {
        Case item = case_of_result(options->arena, results->subject, result);
        item.engines = settings_lists(&options->engines, "cross-check") ? ENGINE_CROSS_CHECK : 0;
        item.note =
            arena_format(options->arena, "@%s of %s", origin->function, origin->input->path);
        case_file(options->arena, options->save, &item, &saved, &save_error);
    }
    buffer_write(out, save_error.data, save_error.length);
    buffer_putc(out, 0);
    buffer_free(&save_error);
}

static void deliver(void *context, const BatchResult *result) {
    Results *results = context;
    results->total++;
    results->counts[result->verdict]++;
    results->allowed_count += is_allowed(results, result->verdict, result->known_class);
    const char *drawing = result->text + strlen(result->text) + 1,
               *save_error = drawing + strlen(drawing) + 1;
    if (*result->text || *save_error)
        progress_clear(&results->progress);
    if (fputs(result->text, stdout) == EOF && !results->write_error)
        results->write_error = errno;
    buffer_puts(&results->drawings, drawing);
    if (*save_error)
        results->unreadable = cli_fail("%s", save_error);
}

static void unreadable(void *context, const BatchInput *input, const char *message) {
    Results *results = context;
    (void)input;
    progress_clear(&results->progress);
    results->unreadable = cli_fail("%s", message);
}

static void flush(Results *results) {
    if (fflush(stdout) == EOF && !results->write_error)
        results->write_error = errno;
}

static bool tick(void *context, uint32_t inputs_done) {
    Results *results = context;
    double now = clock_seconds();
    if (now > results->flushed + 0.04) {
        results->flushed = now;
        flush(results);
    }
    const uint64_t *counts = results->counts;
    if (progress_due(&results->progress))
        progress_show(&results->progress,
                      "%u of %u files, %" PRIu64 " checks, %" PRIu64 " proved, %" PRIu64 " faults",
                      inputs_done, results->input_count, results->total, counts[VERDICT_PROVED],
                      counts[VERDICT_REFUTED] + counts[VERDICT_INVALID] + counts[VERDICT_CRASHED]);
    return !results->write_error;
}

static void print_summary(const Results *results, double seconds) {
    Buffer line = {0};
    buffer_printf(&line, "%" PRIu64 " check%s in %.2f s:", results->total,
                  results->total == 1 ? "" : "s", seconds);
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++) {
        if (!results->counts[verdict])
            continue;
        buffer_printf(&line, " %" PRIu64 " ", results->counts[verdict]);
        render_verdict(&line, verdict, 0, results->colour);
        if (verdict == VERDICT_REFUTED && results->allowed_count)
            buffer_printf(&line, " (%" PRIu64 " allowed)", results->allowed_count);
        buffer_putc(&line, ',');
    }
    line.length--;
    puts(buffer_text(&line));
    buffer_free(&line);
}

static int exit_code(const Results *results) {
    const uint64_t *counts = results->counts;
    if (counts[VERDICT_REFUTED] > results->allowed_count || counts[VERDICT_INVALID] ||
        counts[VERDICT_CRASHED])
        return EXIT_FAULT;
    if (results->unreadable)
        return EXIT_USAGE;
    if (counts[VERDICT_ERROR])
        return EXIT_CHECKER_ERROR;
    for (int verdict = (int)results->accept + 1; verdict <= VERDICT_UNKNOWN; verdict++)
        if (counts[verdict])
            return EXIT_WEAK;
    return EXIT_FINE;
}

static bool prepare(Results *results, CheckSettings *settings) {
    const Options *options = results->options;
    while (results->accept <= VERDICT_UNKNOWN &&
           strcmp(options->accept, verdict_names[results->accept]) != 0)
        results->accept++;
    if (results->accept > VERDICT_UNKNOWN)
        return !cli_fail("--accept takes proved, bounded, tested or unknown, not '%s'",
                         options->accept);
    if (settings_lists(&options->engines, "libfuzzer") || settings_lists(&options->engines, "afl"))
        return !cli_fail("the engines libfuzzer and afl are for `fuzz` and `nightly`");
    Buffer error = {0};
    if ((options->save && !file_make_folder(options->save, &error)) ||
        (options->dot && !file_can_write(options->dot, &error)))
        return !cli_fail_with(&error);
    return settings_check(options, settings) && settings_allowed(options, &results->allowed);
}

static int explain_emptiness(const Results *results, const InputList *inputs) {
    const char *where = inputs->count == 1 ? inputs->items[0].path : "the input";
    if (results->options->function)
        return cli_fail("%s defines no function '%s' to check", where, results->options->function);
    if (!results->subject && !inputs->items[0].target_path)
        return cli_fail("%s defines no pair of functions @src and @tgt", where);
    return cli_fail("%s defines no function to check", where);
}

int results_run(const Options *options, const Subject *subject, const InputList *inputs,
                bool all_listed) {
    double began = clock_seconds();
    Results results = {.options = options,
                       .subject = subject,
                       .input_count = inputs->count,
                       .unreadable = !all_listed,
                       .colour = terminal_has_colour(stdout),
                       .flushed = began};
    BatchSpec spec = {.subject = subject,
                      .inputs = inputs->items,
                      .input_count = inputs->count,
                      .function = options->function,
                      .jobs = settings_jobs(options),
                      .memory_limit = settings_memory_limit(options),
                      .context = &results,
                      .render = render,
                      .deliver = deliver,
                      .unreadable = unreadable,
                      .tick = tick};
    if (!prepare(&results, &spec.check) || !inputs->count)
        return EXIT_USAGE;
    spec.check.find_guilty = true;
    spec.check.stats = options->stats ? ARENA_NEW(options->arena, Stats) : NULL;
    int status = batch_run(&spec);
    progress_clear(&results.progress);
    if (results.total && !options->json)
        print_summary(&results, clock_seconds() - began);
    flush(&results);
    Buffer text = {0};
    if (spec.check.stats) {
        stats_print(&text, spec.check.stats);
        fputs(buffer_text(&text), stderr);
        buffer_free(&text);
    }
    if (options->dot && results.drawings.length &&
        !file_write(options->dot, results.drawings.data, results.drawings.length, &text))
        results.unreadable = cli_fail_with(&text);
    buffer_free(&results.drawings);
    if (results.write_error)
        return cli_fail_output(results.write_error);
    if (status > 0)
        return 128 + status;
    if (status < 0) {
        cli_fail("the workers keep failing, so some functions were not checked");
        return EXIT_CHECKER_ERROR;
    }
    return results.total || results.unreadable ? exit_code(&results)
                                               : explain_emptiness(&results, inputs);
}
