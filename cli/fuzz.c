#include "cli/settings.h"
#include "cli/terminal.h"
#include "fuzz/campaign/campaign.h"
#include "fuzz/campaign/guided.h"
#include "verify/driver/render.h"

#include <errno.h>
#include <inttypes.h>

enum { DEFAULT_SECONDS = 60, REASONS_SHOWN = 3 };

typedef struct {
    const Options *options;
    Progress progress;
    bool write_failed;
} Display;

static double percent(uint64_t part, uint64_t whole) {
    return whole ? 100.0 * (double)part / (double)whole : 0;
}

static double rate(const CampaignTotals *totals) {
    return (double)totals->cases / MAX(totals->seconds, 1e-3);
}

static void print_shares(Buffer *out, const CampaignTotals *totals) {
    buffer_printf(out, "%.0f%% changed, %.0f%% decided, %.1f%% always undefined",
                  percent(totals->changed, totals->cases), percent(totals->decided, totals->cases),
                  percent(totals->undefined, totals->cases));
}

static void print_verdicts(Buffer *out, const CampaignTotals *totals, Verdict first) {
    const char *separator = "";
    for (int verdict = first; verdict < VERDICT_COUNT; verdict++) {
        if (!totals->verdicts[verdict])
            continue;
        buffer_printf(out, "%s%" PRIu64 " %s", separator, totals->verdicts[verdict],
                      verdict_names[verdict]);
        separator = ", ";
    }
}

static void flush(Display *display, Buffer *text) {
    progress_clear(&display->progress);
    if (!display->write_failed &&
        (fputs(buffer_text(text), stdout) == EOF || fflush(stdout) == EOF))
        display->write_failed = cli_fail_output(errno);
    buffer_free(text);
}

static void show_progress(void *context, const CampaignTotals *totals) {
    Display *display = context;
    if (!progress_due(&display->progress))
        return;
    Buffer text = {0};
    print_shares(&text, totals);
    buffer_puts(&text, " | ");
    print_verdicts(&text, totals, VERDICT_PROVED);
    progress_show(&display->progress, "%.0f s | %" PRIu32 " findings | %.0f cases/s | %s",
                  totals->seconds, totals->findings, rate(totals), buffer_text(&text));
    buffer_free(&text);
}

static void show_finding(void *context, const CampaignFinding *finding) {
    Display *display = context;
    Buffer text = {0};
    const char *class = finding->known_class ? relaxation_names[finding->known_class] : NULL;
    if (display->options->json) {
        json_append_line(
            &text, json_pack("{s:o, s:o, s:o, s:s, s:s*, s:o, s:I, s:b, s:f}", "finding",
                             json_text(finding->path), "signature", json_text(finding->signature),
                             "pass", json_text(finding->pass), "verdict",
                             verdict_names[finding->verdict], "class", class, "reason",
                             json_text(finding->reason), "case", (json_int_t)finding->case_number,
                             "new", finding->is_new, "seconds", finding->seconds));
    } else {
        render_verdict(&text, finding->verdict, 9, terminal_has_colour(stdout));
        buffer_putc(&text, ' ');
        render_plain(&text, finding->pass);
        buffer_puts(&text, ": ");
        render_plain(&text, finding->reason);
        if (class)
            buffer_printf(&text, " (class %s)", class);
        buffer_puts(&text, "\n          ");
        render_plain(&text, finding->path);
        buffer_printf(&text, " (%s%.1f s)\n", finding->is_new ? "" : "filed before; ",
                      finding->seconds);
    }
    flush(display, &text);
}

static void print_totals(Buffer *out, const CampaignOptions *campaign, const CampaignTotals *totals,
                         bool has_shares) {
    buffer_printf(out, "%" PRIu64 " cases in %.1f s (%.0f a second), seed %" PRIu64, totals->cases,
                  totals->seconds, rate(totals), campaign->seed);
    if (totals->edges)
        buffer_printf(out, ", %" PRIu64 " edges covered", totals->edges);
    if (has_shares) {
        buffer_puts(out, ": ");
        print_shares(out, totals);
        buffer_puts(out, "\n");
        print_verdicts(out, totals, VERDICT_UNCHANGED);
    }
    for (int class = RELAX_NONE + 1; class < RELAXATION_COUNT; class ++)
        if (totals->classes[class])
            buffer_printf(out, "\n  %" PRIu64 " of class %s", totals->classes[class],
                          relaxation_names[class]);
    for (uint32_t i = 0; i < MIN(totals->reason_count, REASONS_SHOWN); i++) {
        buffer_printf(out, "\n  %" PRIu64 " unknown: ", totals->reasons[i].count);
        render_plain(out, totals->reasons[i].text);
    }
    if (totals->findings)
        buffer_printf(out, "\n%" PRIu32 " finding%s in %s/findings\n", totals->findings,
                      totals->findings == 1 ? "" : "s", campaign->out);
    else
        buffer_puts(out, "\nno findings\n");
}

static int exit_code(const CampaignTotals *totals) {
    if (totals->findings > totals->checker_faults)
        return EXIT_FAULT;
    return totals->checker_faults || totals->verdicts[VERDICT_ERROR] ? EXIT_CHECKER_ERROR
                                                                     : EXIT_FINE;
}

int command_fuzz(const Options *options) {
    if (options->operands.count > 1 || (!options->operands.count && !options->exec))
        return cli_fail("expected `fuzz PASSES [--time SECONDS] [--seed N] [--out DIR]`");
    const char *passes = options->operands.count ? options->operands.items[0] : NULL;
    bool is_afl = settings_lists(&options->engines, "afl");
    bool is_guided = is_afl || settings_lists(&options->engines, "libfuzzer");
    // A guided engine also has targets that are no pass, such as the parser.
    const char *target = is_guided && passes && guided_has_target(passes) ? passes : NULL;
    Subject subject;
    Display display = {.options = options};
    CampaignOptions campaign = {.subject = &subject,
                                .on_finding = show_finding,
                                .on_progress = show_progress,
                                .context = &display,
                                .stop = &display.write_failed};
    if (!settings_subject(options, target ? "verify" : passes, &subject) ||
        !settings_campaign(options, DEFAULT_SECONDS, &campaign))
        return EXIT_USAGE;
    CampaignTotals totals;
    Buffer text = {0}, error = {0};
    GuidedOptions guided = {is_afl ? GUIDED_AFL : GUIDED_LIBFUZZER, target, options->targets};
    bool ran = is_guided ? guided_run(&guided, &campaign, &totals, &error)
                         : campaign_run(&campaign, &totals, &error);
    progress_clear(&display.progress);
    if (!ran)
        return cli_fail_with(&error);
    if (options->json) {
        json_t *line = campaign_totals_json(&totals);
        json_object_set_new(line, "seed", json_integer((json_int_t)campaign.seed));
        json_append_line(&text, line);
    } else {
        print_totals(&text, &campaign, &totals, !is_guided);
    }
    flush(&display, &text);
    return display.write_failed ? EXIT_USAGE : exit_code(&totals);
}
