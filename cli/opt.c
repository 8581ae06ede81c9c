#include "cli/settings.h"
#include "core/text/print.h"
#include "verify/driver/input.h"

#include <stdio.h>

static bool write_piece(void *descriptor, const char *bytes, size_t size) {
    return file_write_all(*(int *)descriptor, bytes, size);
}

static bool write_module(int descriptor, const void *module) {
    return print_module_to(write_piece, &descriptor, module);
}

static int transform(const Options *options, const Subject *subject, const char *path,
                     Module *module) {
    Buffer text = {0}, error = {0};
    Stats *stats = options->stats ? ARENA_NEW(options->arena, Stats) : NULL;
    const char *output = options->output ? options->output : "-";
    bool external = subject_is_external(subject);
    int code = EXIT_FINE;
    if (options->function && !module_find_function(module, options->function)) {
        code = cli_fail("%s has no function '%s'", path, options->function);
    } else if (external
                   ? !subject_filter_module(subject, module, &text, &error)
                   : !pipeline_run(&subject->steps, module, options->function, stats, &error)) {
        cli_fail_with(&error);
        code = EXIT_FAULT;
    } else if (external ? !file_write(output, text.data, text.length, &error)
                        : !file_write_with(output, write_module, module, &error)) {
        code = cli_fail_with(&error);
    } else if (stats) {
        text.length = 0;
        stats_print(&text, stats);
        fputs(buffer_text(&text), stderr);
    }
    buffer_free(&text);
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
    Buffer error = {0};
    Module *module = input_load(path, options->opt, &error);
    if (!module)
        return cli_fail_with(&error);
    buffer_free(&error);
    int code = transform(options, &subject, path, module);
    module_free(module);
    return code;
}
