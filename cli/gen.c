#include "fuzz/gen/gen.h"
#include "cli/settings.h"
#include "core/text/print.h"

int command_gen(const Options *options) {
    if (options->operands.count != 1)
        return cli_fail("expected `gen PASSES [--seed N] [--count K]`");
    if (!options->count || options->count > 10000000)
        return cli_fail("--count takes a number from 1 to 10000000");
    if (options->size > GEN_LARGEST_SIZE)
        return cli_fail("--size takes a number up to %d", GEN_LARGEST_SIZE);
    Subject subject;
    if (!settings_subject(options, options->operands.items[0], &subject))
        return EXIT_USAGE;
    GenOptions settings = {gen_profiles_for(subject.settings.passes), subject.llvm_version,
                           (uint32_t)options->size, true};
    Module *module = gen_module(&settings, options->seed, 0, (uint32_t)options->count);
    Buffer text = {0}, error = {0};
    bool written =
        print_module_for(&text, module, subject.llvm_version, &error) &&
        file_write(options->output ? options->output : "-", text.data, text.length, &error);
    buffer_free(&text);
    module_free(module);
    return written ? EXIT_FINE : cli_fail_with(&error);
}
