#include "cli/results.h"

int command_compare(const Options *options) {
    const char *const *paths = options->operands.items;
    uint32_t count = options->operands.count;
    if (!count)
        return cli_fail(
            "expected `compare SRC TGT`, or `compare FILE` for a file with @src and @tgt");
    bool two_sides = count == 2, folders = file_is_folder(paths[0]);
    if (two_sides && folders != file_is_folder(paths[1]))
        return cli_fail("SRC and TGT must both be files or both be folders");
    if (two_sides && !strcmp(paths[0], "-") && !strcmp(paths[1], "-"))
        return cli_fail("only one side can be standard input");
    InputList inputs = {0};
    bool all_listed = results_list_inputs(options, paths, two_sides ? 1 : count, &inputs);
    for (uint32_t i = 0; two_sides && i < inputs.count; i++) {
        const char *below = inputs.items[i].path + strlen(paths[0]);
        inputs.items[i].target_path =
            folders ? arena_format(options->arena, "%s/%s", paths[1], below + (*below == '/'))
                    : paths[1];
    }
    return results_run(options, NULL, &inputs, all_listed);
}
