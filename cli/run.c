#include "cli/settings.h"
#include "verify/driver/input.h"
#include "verify/interp/program.h"

#include <errno.h>

// Above the usual exit codes of a program, as with timeout and env.
enum { EXIT_OUT_OF_STEPS = 124, EXIT_UNDEFINED = 125, EXIT_CANNOT_RUN = 126 };

static int launch_function(const Options *options, const Function *function) {
    Launch launch = {.function = function,
                     .name = options->operands.items[0],
                     .arguments = options->operands.items + 1,
                     .argument_count = options->operands.count - 1,
                     .step_limit = options->steps ? options->steps : UINT64_MAX,
                     .allows_misalignment = options->allow_misaligned,
                     .input = stdin,
                     .output = stdout,
                     .errors = stderr,
                     .memory_limit = options->memory ? settings_memory_limit(options) : UINT64_MAX};
    Buffer report = {0};
    ProgramResult result = program_run(&launch, &report);
    int cause = result.write_error ? result.write_error : fflush(stdout) == EOF ? errno : 0;
    bool written = !cause && !ferror(stdout);
    if (!written)
        cli_fail_output(cause);
    if (report.length && !result.write_error)
        fprintf(stderr, "verify-pass: %s", buffer_text(&report));
    buffer_free(&report);
    return result.end == PROGRAM_EXHAUSTED             ? EXIT_OUT_OF_STEPS
           : result.end == PROGRAM_UNDEFINED           ? EXIT_UNDEFINED
           : result.end == PROGRAM_REFUSED || !written ? EXIT_CANNOT_RUN
                                                       : result.status;
}

int command_run(const Options *options) {
    if (options->operands.count == 0)
        return cli_fail("expected `run FILE [--function F] [ARG...]`");
    const char *path = options->operands.items[0];
    const char *name = options->function ? settings_function(options) : "main";
    Buffer text = {0}, error = {0};
    Module *module = file_read(path, &text, &error) ? input_parse(path, &text, NULL, &error) : NULL;
    buffer_free(&text);
    if (!module) {
        cli_fail_with(&error);
        return EXIT_CANNOT_RUN;
    }
    const Function *function = module_find_function(module, name);
    int code = EXIT_CANNOT_RUN;
    if (function && function->first)
        code = launch_function(options, function);
    else
        cli_fail("%s does not define @%s%s", path, name,
                 options->function ? "" : ": name a function with --function");
    module_free(module);
    return code;
}
