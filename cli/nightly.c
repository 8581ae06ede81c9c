#include "fuzz/nightly/nightly.h"
#include "cli/report.h"
#include "cli/settings.h"
#include "cli/terminal.h"

enum { DEFAULT_SECONDS = 600 };

static void show_progress(void *progress, const char *stage, const char *pass, double elapsed) {
    if (progress_due(progress))
        progress_show(progress, "%.0f s | %s | %s", elapsed, stage, pass);
}

static bool read_settings(const Options *options, NightlyOptions *nightly) {
    if (options->operands.count > 1 || !options->out)
        return !cli_fail("expected `nightly [PASSES] --out DIR [--time SECONDS]`");
    if (options->night && (strchr(options->night, '/') || *options->night == '.'))
        return !cli_fail(
            "--night names a file, so it can neither hold a slash nor start with a dot");
    if (!settings_check(options, &nightly->check) ||
        !settings_campaign(options, DEFAULT_SECONDS, &nightly->campaign))
        return false;
    nightly->subject =
        settings_of_subject(options, options->operands.count ? options->operands.items[0] : NULL);
    nightly->check.seed = 0;
    nightly->has_seed = options->given.seed;
    nightly->night = options->night;
    nightly->corpus = options->corpus ? options->corpus : settings_own_corpus(options);
    nightly->real = options->real;
    nightly->known = options->known;
    static const char *const engines[] = {[GUIDED_LIBFUZZER] = "libfuzzer", [GUIDED_AFL] = "afl"};
    for (size_t i = 0; i < COUNT_OF(engines); i++)
        if (settings_lists(&options->engines, engines[i]))
            nightly->guided[nightly->guided_count++] =
                (GuidedOptions){(GuidedEngine)i, NULL, options->targets};
    if (nightly->guided_count &&
        (options->opt || options->exec || options->plugins.count || nightly->campaign.seconds == 0))
        return !cli_fail(
            "libfuzzer and afl run the built-in passes only, and need --time beside --cases");
    return true;
}

int command_nightly(const Options *options) {
    Progress progress = {0};
    NightlyOptions nightly = {.on_progress = show_progress, .context = &progress};
    if (!read_settings(options, &nightly))
        return EXIT_USAGE;
    Buffer error = {0};
    int signal = 0;
    bool ran = nightly_run(&nightly, &signal, &error);
    progress_clear(&progress);
    if (!ran)
        return cli_fail_with(&error);
    buffer_free(&error);
    int code = report_publish(options, &options->out, 1, options->out);
    return code == EXIT_FINE && signal ? 128 + signal : code;
}
