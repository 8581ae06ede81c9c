#include "fuzz/corpus/regress.h"

#include <unistd.h>

#include "cli/settings.h"
#include "verify/driver/render.h"

typedef struct {
    const Options *options;
    uint32_t counts[REGRESS_STATE_COUNT];
    uint32_t excused;
    uint32_t faults; // that fail the run
    uint32_t errors; // of the checker, likewise
    bool write_failed;
} Tally;

static void print_json(const RegressResult *result) {
    const Case *item = &result->item;
    json_t *object =
        json_pack("{so ss sb ss sf}", "file", json_text(result->path), "state",
                  regress_state_names[result->state], "excused", result->is_excused, "verdict",
                  verdict_names[result->seen.verdict], "seconds", result->seconds);
    const char *const optional[][2] = {
        {"pass", !item->text            ? NULL
                 : item->subject.passes ? item->subject.passes
                                        : "compare"},
        {"expected", item->text ? verdict_names[item->expected.verdict] : NULL},
        {"reason", result->seen.reason},
        {"class", relaxation_names[result->seen.known_class]},
        {"known", item->known},
    };
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (optional[i][1])
            json_object_set_new(object, optional[i][0], json_text(optional[i][1]));
    Buffer line = {0};
    json_append_line(&line, object);
    fputs(buffer_text(&line), stdout);
    buffer_free(&line);
}

static void print_text(const RegressResult *result) {
    Buffer text = {0}, line = {0};
    const Sighting *seen = &result->seen;
    buffer_printf(&text, "%-14s %s", regress_state_names[result->state], result->path);
    if (result->state < REGRESS_SKIPPED)
        buffer_printf(&text, ": %s", verdict_names[seen->verdict]);
    if (result->state < REGRESS_SKIPPED && seen->verdict != result->item.expected.verdict)
        buffer_printf(&text, ", was %s", verdict_names[result->item.expected.verdict]);
    if (result->is_excused)
        buffer_printf(&text, " (%s)", result->item.known ? result->item.known : "allowed");
    else if (seen->reason && result->state >= REGRESS_STILL_FAILING)
        buffer_printf(&text, "\n  %s", seen->reason);
    render_plain(&line, buffer_text(&text));
    puts(buffer_text(&line));
    buffer_free(&text);
    buffer_free(&line);
}

static void deliver(void *context, const RegressResult *result) {
    Tally *tally = context;
    const Options *options = tally->options;
    RegressState state = result->state;
    bool fails =
        (state == REGRESS_STILL_FAILING && !result->is_excused) || state == REGRESS_NEWLY_FAILING;
    tally->counts[state]++;
    tally->excused += result->is_excused;
    *(result->seen.verdict == VERDICT_ERROR ? &tally->errors : &tally->faults) += fails;
    if (options->json)
        print_json(result);
    else if (!options->quiet || fails || state == REGRESS_UNDECIDED || state == REGRESS_UNREADABLE)
        print_text(result);
    Buffer error = {0};
    if ((options->update && state == REGRESS_FIXED && !regress_update(result, &error)) ||
        (options->seeds_out && state <= REGRESS_FIXED &&
         !regress_save_seed(result, options->seeds_out, &error)))
        tally->write_failed = cli_fail_with(&error);
}

static void print_summary(const Tally *tally, uint32_t total) {
    printf("%u case%s", total, total == 1 ? "" : "s");
    const char *separator = ":";
    for (int state = 0; state < REGRESS_STATE_COUNT; state++) {
        if (!tally->counts[state])
            continue;
        printf("%s %u %s", separator, tally->counts[state], regress_state_names[state]);
        if (state == REGRESS_STILL_FAILING && tally->excused)
            printf(" (%u known)", tally->excused);
        separator = ",";
    }
    putchar('\n');
}

static bool list_cases(const Options *options, PathList *paths) {
    static const char *const endings[] = {".ll", ".ir", NULL};
    const char *standard = "corpus/regressions";
    if (access(standard, F_OK) != 0 && settings_own_corpus(options))
        standard = settings_own_corpus(options);
    PathList given = options->operands.count ? options->operands : (PathList){&standard, 1, 1};
    Buffer error = {0};
    for (uint32_t i = 0; i < given.count; i++) {
        if (!strcmp(given.items[i], "-"))
            return !cli_fail("`regress` takes files and folders, not standard input");
        if (!file_list(options->arena, given.items[i], endings, paths, &error))
            return !cli_fail_with(&error);
    }
    return paths->count || !cli_fail("%s holds no cases", given.items[0]);
}

int command_regress(const Options *options) {
    Tally tally = {.options = options};
    RegressSpec spec = {.subject = settings_of_subject(options, NULL),
                        .jobs = settings_jobs(options),
                        .deliver = deliver,
                        .context = &tally};
    if (!settings_check(options, &spec.check) ||
        !settings_allowed(options, &spec.allowed_classes) || !list_cases(options, &spec.paths))
        return EXIT_USAGE;
    int status = regress_run(&spec);
    if (!options->json)
        print_summary(&tally, spec.paths.count);
    if (status)
        return status > 0 ? 128 + status : EXIT_CHECKER_ERROR;
    if (tally.faults)
        return EXIT_FAULT;
    if (tally.write_failed || tally.counts[REGRESS_UNREADABLE])
        return EXIT_USAGE;
    return tally.errors                      ? EXIT_CHECKER_ERROR
           : tally.counts[REGRESS_UNDECIDED] ? EXIT_WEAK
                                             : EXIT_FINE;
}
