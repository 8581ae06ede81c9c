#include "cli/results.h"
#include "cli/settings.h"

#include <unistd.h>

int command_check(const Options *options) {
    const char *const *operands = options->operands.items;
    uint32_t count = options->operands.count;
    // With --exec the passes are only a label, which may be left out.
    bool has_passes = count && !(options->exec && (count == 1 || access(operands[0], F_OK) == 0));
    if (!count)
        return cli_fail("expected PASSES FILE...; see `verify-pass --help`");
    Subject subject;
    if (!settings_subject(options, has_passes ? operands[0] : NULL, &subject))
        return EXIT_USAGE;
    if (count == has_passes)
        return cli_fail("no input: name a FILE or a folder, or - for standard input");
    InputList inputs = {0};
    bool all_listed =
        results_list_inputs(options, operands + has_passes, count - has_passes, &inputs);
    return results_run(options, &subject, &inputs, all_listed);
}
