#include "cli/report.h"

#include "fuzz/report/report.h"

#include <unistd.h>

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
        for (uint32_t i = 0; i < night->omissions.count; i++)
            buffer_printf(&text, "\n  %s", night->omissions.items[i]);
        render_plain(&plain, buffer_text(&text));
        puts(buffer_text(&plain));
        buffer_free(&plain);
    }
    buffer_free(&text);
}

int report_publish(const Options *options, const char *const *paths, uint32_t count,
                   const char *folder) {
    History history;
    Buffer error = {0};
    bool ok = history_load(&history, paths, count, &error);
    if (ok && !history.nights.count)
        buffer_printf(&error, "%s holds no results; `verify-pass nightly --out DIR` writes them",
                      count == 1 ? paths[0] : "the input");
    ok = ok && history.nights.count && report_write(&history, folder, &error);
    int code = ok ? EXIT_FINE : cli_fail_with(&error);
    if (ok) {
        const Night *night = VEC_LAST(&history.nights);
        if (night->by_status[STATUS_NEW])
            code =
                night->by_status[STATUS_NEW] > night->new_errors ? EXIT_FAULT : EXIT_CHECKER_ERROR;
        print_outcome(options, &history, folder);
    }
    history_free(&history);
    return code;
}

int command_report(const Options *options) {
    if (!options->operands.count)
        return cli_fail("expected `report DIR... [--out DIR]`");
    for (uint32_t i = 0; i < options->operands.count; i++)
        if (!strcmp(options->operands.items[i], "-"))
            return cli_fail("`report` takes files and folders, not standard input");
    const char *folder = options->out ? options->out : options->operands.items[0];
    if (!options->out && access(folder, F_OK) == 0 && !file_is_folder(folder))
        return cli_fail("%s is no folder; name one for the report with --out", folder);
    int code = report_publish(options, options->operands.items, options->operands.count, folder);
    return code == EXIT_USAGE ? code : EXIT_FINE;
}
