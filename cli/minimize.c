#include "fuzz/corpus/minimize.h"

#include "cli/settings.h"
#include "fuzz/campaign/guided.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

// A file keeps its name unless another has it.
static bool copy_into(Arena *arena, const char *folder, const char *path, Buffer *error) {
    Buffer bytes = {0};
    bool copied = file_read(path, &bytes, error);
    const char *name = arena_format(arena, "%s/%s", folder, basename(path));
    if (access(name, F_OK) == 0)
        name = arena_format(arena, "%s/%016" PRIx64 "-%s", folder,
                            hash_bytes(bytes.data, bytes.length), basename(path));
    copied = copied && file_write(name, bytes.data, bytes.length, error);
    buffer_free(&bytes);
    return copied;
}

static bool list_files(const Options *options, const char *folder, PathList *paths) {
    Buffer error = {0};
    return file_list(options->arena, folder, (const char *[]){"", NULL}, paths, &error) ||
           !cli_fail_with(&error);
}

static int merge_by_edges(const Options *options, const MinimizeSpec *spec) {
    Buffer error = {0};
    PathList folders = {options->operands.items + 1, options->operands.count - 1, 0}, kept = {0};
    if (!guided_merge(&(GuidedOptions){.engine = GUIDED_LIBFUZZER, .folder = options->targets},
                      spec->subject, folders, options->out, &error))
        return cli_fail_with(&error);
    if (!list_files(options, options->out, &kept))
        return EXIT_USAGE;
    printf("kept %u of %u files, which cover the same edges\n", kept.count, spec->paths.count);
    return EXIT_FINE;
}

int command_minimize(const Options *options) {
    if (options->operands.count < 2 || !options->out)
        return cli_fail("expected `minimize PASSES DIR... --out DIR`");
    if (options->engines.count && !settings_lists(&options->engines, "libfuzzer"))
        return cli_fail("the only engine for `minimize` is libfuzzer");
    Subject subject;
    MinimizeSpec spec = {.subject = &subject, .jobs = settings_jobs(options)};
    PathList present = {0};
    Buffer error = {0};
    if (!settings_subject(options, options->operands.items[0], &subject))
        return EXIT_USAGE;
    for (uint32_t i = 1; i < options->operands.count; i++)
        if (!list_files(options, options->operands.items[i], &spec.paths))
            return EXIT_USAGE;
    if (!spec.paths.count)
        return cli_fail("%s holds no files", options->operands.items[1]);
    if (!file_make_folder(options->out, &error))
        return cli_fail_with(&error);
    if (!list_files(options, options->out, &present))
        return EXIT_USAGE;
    if (present.count)
        return cli_fail("%s is not empty; the seeds that are kept go to a new folder",
                        options->out);
    if (options->engines.count)
        return merge_by_edges(options, &spec);
    Minimized result;
    int status = minimize_run(options->arena, &spec, &result);
    if (status)
        return status > 0 ? 128 + status : EXIT_CHECKER_ERROR;
    if (result.unreadable == spec.paths.count)
        return cli_fail("%s holds no well-formed IR; `verify-pass verify` shows the errors",
                        options->operands.count == 2 ? options->operands.items[1] : "the input");
    for (uint32_t i = 0; i < result.kept.count; i++)
        if (!copy_into(options->arena, options->out, result.kept.items[i], &error))
            return cli_fail_with(&error);
    printf("kept %u of %u files, which cover the same %u features\n", result.kept.count,
           spec.paths.count, result.features);
    if (result.unreadable)
        printf("left out %u that are not well-formed IR\n", result.unreadable);
    if (result.failing)
        printf("the passes crash or hang on %u of those kept\n", result.failing);
    return result.failing ? EXIT_FAULT : EXIT_FINE;
}
