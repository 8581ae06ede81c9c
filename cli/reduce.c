#include "fuzz/reduce/reduce.h"

#include "cli/settings.h"
#include "cli/terminal.h"
#include "fuzz/reduce/finding.h"
#include "fuzz/reduce/script.h"
#include "verify/driver/input.h"
#include "verify/driver/render.h"

#include <sys/stat.h>

typedef struct {
    const Options *options;
    const char *path;
    Module *module;
    const char *witness; // or NULL
    double began;
    Progress progress;
} Job;

static void show_progress(void *context, uint32_t instructions, uint32_t trials) {
    Job *job = context;
    if (progress_due(&job->progress))
        progress_show(&job->progress, "%u instructions after %u trials", instructions, trials);
}

// `item` is NULL under --test.
static int deliver(Job *job, const Buffer *text, const Case *item, ScriptResult counts) {
    const Options *options = job->options;
    Buffer line = {0};
    progress_clear(&job->progress);
    if ((options->output || !options->json) &&
        !file_write(options->output ? options->output : "-", text->data, text->length, &line))
        return cli_fail_with(&line);
    uint32_t before = reduce_instr_count(job->module);
    double seconds = clock_seconds() - job->began;
    if (options->json) {
        json_t *object = json_pack(
            "{so si si si sf sb so}", "file", json_text(job->path), "instructions_before", before,
            "instructions", counts.instructions, "trials", counts.trials, "seconds", seconds,
            "interrupted", counts.interrupt != 0, "text", json_text(text->data));
        if (item) {
            json_object_set_new(object, "pass",
                                json_text(item->subject.passes ? item->subject.passes : "compare"));
            json_object_set_new(object, "verdict",
                                json_text(verdict_names[item->expected.verdict]));
            json_object_set_new(object, "signature", json_text(item->signature));
        }
        json_append_line(&line, object);
        fputs(buffer_text(&line), stdout);
    } else {
        fprintf(stderr, "%s %u instructions to %u in %u trials and %.2f s\n",
                counts.interrupt ? "interrupted: reduced" : "reduced", before, counts.instructions,
                counts.trials, seconds);
    }
    buffer_free(&line);
    return counts.interrupt ? 128 + counts.interrupt : EXIT_FINE;
}

static int reduce_by_script(Job *job) {
    const Options *options = job->options;
    ScriptSettings settings = {.program = options->test,
                               .arguments = options->test_arguments,
                               .timeout = options->given.timeout ? options->timeout : 0,
                               .seconds = options->time,
                               .memory_limit = settings_memory_limit(options),
                               .on_progress = show_progress,
                               .context = job};
    ScriptResult result;
    Buffer error = {0};
    bool finished = script_reduce(&settings, job->module, &result, &error);
    buffer_text(&result.text);
    // What was reached before a failure is still worth having.
    int code =
        finished || result.trials > 1 ? deliver(job, &result.text, NULL, result) : EXIT_USAGE;
    buffer_free(&result.text);
    return finished ? code : cli_fail_with(&error);
}

static int reduce_fault(Job *job, const char *passes) {
    const Options *options = job->options;
    Subject subject;
    bool is_pair = passes && !strcmp(passes, "compare");
    FindingSettings settings = {.subject = is_pair ? NULL : &subject,
                                .function = settings_function(options),
                                .witness = options->witness ? options->witness : job->witness,
                                .seconds = options->time,
                                .skip_signature = !options->json && !options->save,
                                .on_progress = show_progress,
                                .context = job};
    if ((!is_pair && !settings_subject(options, passes, &subject)) ||
        !settings_check(options, &settings.check) ||
        !settings_allowed(options, &settings.allowed_classes))
        return EXIT_USAGE;
    Finding finding;
    if (!finding_reduce(options->arena, &settings, job->module, &finding)) {
        if (finding.interrupt)
            return 128 + finding.interrupt;
        if (!finding.item.function)
            return cli_fail("%s defines no %s to check", job->path,
                            is_pair             ? "pair @src and @tgt"
                            : options->function ? "such function"
                                                : "function");
        return cli_fail("nothing to reduce: no function of %s fails; the weakest verdict is `%s`",
                        job->path, verdict_names[finding.item.expected.verdict]);
    }
    if (settings.skip_signature)
        finding.item.signature = NULL;
    Buffer text = {0}, error = {0};
    case_print(&text, &finding.item);
    buffer_text(&text);
    int code = deliver(job, &text, &finding.item,
                       (ScriptResult){.instructions = finding.instructions,
                                      .trials = finding.trials,
                                      .interrupt = finding.interrupt});
    buffer_free(&text);
    const char *path;
    if (options->save &&
        case_file(options->arena, options->save, &finding.item, &path, &error) == FILED_NOT)
        return cli_fail_with(&error);
    return code;
}

static bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

int command_reduce(const Options *options) {
    uint32_t count = options->operands.count;
    if (options->test ? count != 1 : count != 2 && !(count == 1 && options->exec))
        return cli_fail(
            "expected `reduce PASSES FILE [-o OUT]` or `reduce --test SCRIPT FILE [-o OUT]`");
    Job job = {
        .options = options, .path = options->operands.items[count - 1], .began = clock_seconds()};
    if (options->output && is_same_file(job.path, options->output))
        return cli_fail("%s is the input, which is never overwritten; name another file",
                        options->output);
    Buffer error = {0};
    if ((options->output && !file_can_write(options->output, &error)) ||
        (options->save && !file_make_folder(options->save, &error)))
        return cli_fail_with(&error);
    Buffer contents = {0};
    Case stored;
    if (file_read(job.path, &contents, &error))
        job.module = input_parse(job.path, &contents, options->opt, &error);
    if (job.module && case_parse(options->arena, job.path, &contents, &stored, &error))
        job.witness = stored.expected.witness;
    buffer_free(&contents);
    if (!job.module)
        return cli_fail_with(&error);
    buffer_free(&error);
    int code = options->test ? reduce_by_script(&job)
                             : reduce_fault(&job, count == 2 ? options->operands.items[0] : NULL);
    module_free(job.module);
    return code;
}
