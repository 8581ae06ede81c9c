#include "cli/settings.h"
#include "core/text/print.h"
#include "verify/driver/input.h"

#include <stdio.h>

// Frees `input` as soon as it is read.
static int transform(const Options *options, const Subject *subject, const char *path,
                     Buffer *input, Stats *stats, Buffer *text) {
    if (!input->length)
        return cli_fail("%s is empty", strcmp(path, "-") ? path : "standard input");
    // A plug-in may look into its callees' bodies.
    bool is_built_in = !subject_is_external(subject) && !subject->settings.plugins.count;
    if (is_built_in && !options->function && pipeline_stream(&subject->steps, input, stats, text))
        return EXIT_FINE;
    Buffer error = {0};
    Module *module = input_parse(path, input, options->opt, &error);
    buffer_free(input);
    int code = EXIT_FINE;
    if (!module) {
        code = cli_fail_with(&error);
    } else if (options->function && !module_find_function(module, options->function)) {
        code = cli_fail("%s has no function '%s'", path, options->function);
    } else if (subject_is_external(subject)
                   ? !subject_filter_module(subject, module, text, &error)
                   : !pipeline_run(&subject->steps, module, options->function, stats, &error)) {
        cli_fail_with(&error);
        code = EXIT_FAULT;
    } else if (!subject_is_external(subject)) {
        print_module(text, module);
    }
    module_free(module);
    buffer_free(&error);
    return code;
}

int command_opt(const Options *options) {
    if (options->operands.count != 2)
        return cli_fail("expected `opt PASSES FILE [-o OUT]`");
    const char *path = options->operands.items[1];
    Subject subject;
    if (!settings_subject(options, options->operands.items[0], &subject))
        return EXIT_USAGE;
    if (options->function && subject_is_external(&subject))
        return cli_fail("`opt --function` works with built-in passes and plug-ins only");
    Buffer input = {0}, text = {0}, error = {0};
    Stats *stats = options->stats ? ARENA_NEW(options->arena, Stats) : NULL;
    int code = file_read(path, &input, &error)
                   ? transform(options, &subject, path, &input, stats, &text)
                   : cli_fail_with(&error);
    if (code == EXIT_FINE &&
        !file_write(options->output ? options->output : "-", text.data, text.length, &error))
        code = cli_fail_with(&error);
    if (code == EXIT_FINE && stats) {
        text.length = 0;
        stats_print(&text, stats);
        fputs(buffer_text(&text), stderr);
    }
    buffer_free(&input);
    buffer_free(&text);
    return code;
}
