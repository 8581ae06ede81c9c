#include "cli/report.h"

#include "fuzz/report/report.h"

static void print_outcome(const Options *options, const History *history, const char *folder) {
    const Night *night = VEC_LAST(&history->nights);
    Buffer text = {0};
    if (options->json) {
        json_append_line(&text, report_json(history));
        fputs(buffer_text(&text), stdout);
    } else {
        Buffer plain = {0};
        buffer_printf(&text, "Night %s: ", night->name);
        report_headline(&text, night);
        buffer_puts(&text, ". ");
        bool gaps = night_describe_gaps(&text, night);
        buffer_printf(&text, "%sSee %s/index.html", gaps ? " " : "", folder);
        render_plain(&plain, buffer_text(&text));
        puts(buffer_text(&plain));
        buffer_free(&plain);
    }
    buffer_free(&text);
}

bool report_publish(const Options *options, const char *const *paths, uint32_t count,
                    const char *folder, uint32_t *new_findings) {
    History history;
    Buffer error = {0};
    bool ok = history_load(&history, paths, count, &error);
    if (ok && !history.nights.count)
        buffer_printf(&error, "%s holds no results; `verify-pass nightly --out DIR` writes them",
                      count == 1 ? paths[0] : "the input");
    ok = ok && history.nights.count && report_write(&history, folder, &error);
    if (ok) {
        *new_findings = VEC_LAST(&history.nights)->by_status[STATUS_NEW];
        print_outcome(options, &history, folder);
    }
    history_free(&history);
    return ok || !cli_fail_with(&error);
}

int command_report(const Options *options) {
    if (!options->operands.count)
        return cli_fail("expected `report DIR... [--out DIR]`");
    const char *folder = options->out ? options->out : options->operands.items[0];
    return report_publish(options, options->operands.items, options->operands.count, folder,
                          &(uint32_t){0})
               ? EXIT_FINE
               : EXIT_USAGE;
}
