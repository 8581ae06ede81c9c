#include "cli/settings.h"
#include "core/text/print.h"
#include "verify/driver/input.h"

#include <stdio.h>

typedef struct {
    const Options *options;
    const Subject *subject;
    const char *path;
    Buffer input;
    Buffer text;
    Stats *stats;
    Watch *watch; // in a worker
    int code;
} Job;

static bool run_passes(Job *job, Module *module, Buffer *error) {
    if (subject_is_external(job->subject))
        return subject_filter_module(job->subject, module, &job->text, error);
    if (job->watch)
        job->watch->deadline = clock_seconds() + subject_module_timeout(job->subject, module);
    if (!pipeline_run(&job->subject->steps, module, settings_function(job->options), job->stats,
                      error))
        return false;
    print_module(&job->text, module);
    return true;
}

// Frees the input as soon as it is read.
static int transform(Job *job) {
    const Options *options = job->options;
    // Plug-ins, which may look into their callees' bodies, run in a worker.
    bool streams = !subject_is_external(job->subject) && !job->watch && !options->function;
    if (streams && job->input.length &&
        pipeline_stream(&job->subject->steps, &job->input, job->stats, &job->text))
        return EXIT_FINE;
    Buffer error = {0};
    Module *module = input_parse(job->path, &job->input, options->opt, &error);
    buffer_free(&job->input);
    int code = EXIT_FINE;
    if (!module) {
        code = cli_fail_with(&error);
    } else if (options->function && !module_find_function(module, settings_function(options))) {
        code = cli_fail("%s has no function '%s'", job->path, options->function);
    } else if (!run_passes(job, module, &error)) {
        cli_fail_with(&error);
        code = EXIT_FAULT;
    }
    module_free(module);
    buffer_free(&error);
    return code;
}

// The one message is the text, then the exit code.
static void work(void *context, Worker *worker) {
    Job *job = context;
    job->watch = worker_watch(worker);
    char code = (char)transform(job);
    job->watch->deadline = 0;
    buffer_putc(&job->text, code);
    worker_send(worker, job->text.data, job->text.length);
}

static void receive(void *context, const char *message, size_t size) {
    Job *job = context;
    buffer_write(&job->text, message, size - 1);
    job->code = (unsigned char)message[size - 1];
}

static bool lost(void *context, Watch *watch, void *state) {
    Job *job = context;
    (void)state;
    Buffer error = {0};
    buffer_puts(&error, "the pass ");
    process_describe(&error, &watch->loss);
    watch_print_frames(&error, watch);
    cli_fail_with(&error);
    job->code = EXIT_FAULT;
    return false;
}

static int transform_in_worker(Job *job) {
    job->code = EXIT_CHECKER_ERROR;
    int status = pool_run(&(PoolSpec){.jobs = 1,
                                      .memory_limit = settings_memory_limit(job->options),
                                      .context = job,
                                      .work = work,
                                      .receive = receive,
                                      .lost = lost});
    return status > 0 ? 128 + status : job->code;
}

int command_opt(const Options *options) {
    uint32_t count = options->operands.count;
    if (count != 2 && !(count == 1 && options->exec))
        return cli_fail("expected `opt PASSES FILE [-o OUT]`");
    const char *path = options->operands.items[count - 1];
    Subject subject;
    if (!settings_subject(options, count == 2 ? options->operands.items[0] : NULL, &subject))
        return EXIT_USAGE;
    if (options->function && subject_is_external(&subject))
        return cli_fail("`opt --function` works with built-in passes and plug-ins only");
    Job job = {.options = options,
               .subject = &subject,
               .path = path,
               .stats = options->stats ? shared_memory_new(sizeof(Stats)) : NULL};
    // Our own passes are faster without a worker, so they get one only where a limit is asked for.
    bool apart = !subject_is_external(&subject) &&
                 (options->plugins.count || options->given.timeout || options->given.memory);
    Buffer *text = &job.text, error = {0};
    int code = !file_read(path, &job.input, &error) ? cli_fail_with(&error)
               : apart                              ? transform_in_worker(&job)
                                                    : transform(&job);
    if (code == EXIT_FINE &&
        !file_write(options->output ? options->output : "-", text->data, text->length, &error))
        code = cli_fail_with(&error);
    if (code == EXIT_FINE && job.stats) {
        text->length = 0;
        stats_print(text, job.stats);
        fputs(buffer_text(text), stderr);
    }
    if (job.stats)
        shared_memory_free(job.stats, sizeof(Stats));
    buffer_free(&job.input);
    buffer_free(text);
    return code;
}
