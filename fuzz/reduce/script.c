// One worker reduces and sends each better case back, so that the caller outlives an interrupt
// and still has the best case. A third process removes the folder in which the candidates were
// written, even where the other two are killed.
#include "fuzz/reduce/script.h"

#include "core/text/print.h"
#include "fuzz/reduce/reduce.h"
#include "verify/driver/pool.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

typedef struct {
    bool failed; // the text that follows says why
    uint32_t instructions;
    uint32_t trials;
} Report;

typedef struct {
    const ScriptSettings *settings;
    const Module *module;
    ScriptResult *result;
    Buffer *error;
    PathList command;
    const char *path;
    double timeout;
    double deadline; // or 0
    bool failed;
    Worker *worker;
} Run;

static void send_report(Run *run, bool failed, const Buffer *text) {
    Buffer message = {0};
    buffer_write(&message, &(Report){failed, run->result->instructions, run->result->trials},
                 sizeof(Report));
    buffer_write(&message, text->data, text->length);
    worker_send(run->worker, message.data, message.length);
    buffer_free(&message);
}

static void explain_refusal(const Run *run, const ProcessResult *process, Buffer *why) {
    buffer_printf(why, "%s%s ",
                  process->end == PROCESS_NOT_STARTED ? "" : "the input is not interesting: ",
                  run->settings->program);
    process_describe(why, process);
    int length = process->errors.length ? (int)strcspn(process->errors.data, "\n") : 0;
    if (length)
        buffer_printf(why, ": %.*s", MIN(length, 300), process->errors.data);
}

static ReduceAnswer run_script(void *context, Module *candidate, const Buffer *text) {
    Run *run = context;
    Buffer why = {0};
    ProcessResult process = {0};
    bool written = file_write(run->path, text->data, text->length, &why);
    bool holds = written && process_run(&(ProcessSpec){.arguments = run->command.items,
                                                       .timeout = run->timeout,
                                                       .memory_limit = run->settings->memory_limit},
                                        &process);
    bool failed =
        !written || (!holds && (!run->result->trials || process.end == PROCESS_NOT_STARTED));
    run->result->trials++;
    if (failed && written)
        explain_refusal(run, &process, &why);
    if (holds)
        run->result->instructions = reduce_instr_count(candidate);
    send_report(run, failed, holds ? text : &why);
    process_result_free(&process);
    buffer_free(&why);
    return failed ? REDUCE_STOP : holds ? REDUCE_HOLDS : REDUCE_LOST;
}

static void work(void *context, Worker *worker) {
    Run *run = context;
    run->worker = worker;
    Buffer text = {0};
    print_module(&text, run->module);
    double began = clock_seconds();
    if (run_script(run, (Module *)run->module, &text) != REDUCE_HOLDS)
        return;
    if (run->timeout <= 0)
        run->timeout = MAX(10 * (clock_seconds() - began), 60);
    reduce_text(&(ReduceSpec){.test = run_script, .context = run}, &text);
}

static void receive(void *context, const char *message, size_t size) {
    Run *run = context;
    Report report;
    memcpy(&report, message, sizeof report);
    run->result->instructions = report.instructions;
    run->result->trials = report.trials;
    run->failed |= report.failed;
    if (size == sizeof report)
        return;
    if (!report.failed)
        run->result->text.length = 0;
    buffer_write(report.failed ? run->error : &run->result->text, message + sizeof report,
                 size - sizeof report);
}

static bool lost(void *context, Watch *watch, void *state) {
    Run *run = context;
    (void)state;
    buffer_puts(run->error, "the reducer ");
    process_describe(run->error, &watch->loss);
    watch_print_frames(run->error, watch);
    run->failed = true;
    return false;
}

static bool tick(void *context) {
    Run *run = context;
    if (run->settings->on_progress)
        run->settings->on_progress(run->settings->context, run->result->instructions,
                                   run->result->trials);
    return run->deadline <= 0 || clock_seconds() < run->deadline;
}

// Scripts often write beside their input.
static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status;
    (void)kind;
    (void)walk;
    return remove(path);
}

// The janitor removes the folder once all have closed `*lifeline`, which workers inherit.
static pid_t start_janitor(const char *folder, int *lifeline) {
    enum { OPEN_FOLDERS = 8 };
    int ends[2] = {-1, -1};
    pid_t pid = pipe2(ends, O_CLOEXEC) == 0 ? process_fork_apart() : -1;
    if (pid == 0) {
        close(ends[1]);
        while (read(ends[0], &(char){0}, 1) > 0)
            ;
        _exit(nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0);
    }
    close(ends[0]);
    *lifeline = ends[1];
    return pid;
}

bool script_reduce(const ScriptSettings *settings, const Module *module, ScriptResult *result,
                   Buffer *error) {
    Arena arena = {0};
    *result = (ScriptResult){.instructions = reduce_instr_count(module)};
    print_module(&result->text, module);
    const char *temporary = getenv("TMPDIR");
    char *folder =
        arena_format(&arena, "%s/verify-pass-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    Run run = {.settings = settings,
               .module = module,
               .result = result,
               .error = error,
               .timeout = settings->timeout,
               .deadline = settings->seconds > 0 ? clock_seconds() + settings->seconds : 0};
    if (!mkdtemp(folder)) {
        buffer_printf(error, "cannot make the folder %s: %s", folder, strerror(errno));
        arena_free(&arena);
        return false;
    }
    // As for llvm-reduce, a bare name is a file here before it is a program in PATH.
    bool is_here = !strchr(settings->program, '/') && access(settings->program, F_OK) == 0;
    VEC_PUSH(&arena, &run.command,
             arena_format(&arena, "%s%s", is_here ? "./" : "", settings->program));
    for (uint32_t i = 0; i < settings->arguments.count; i++)
        VEC_PUSH(&arena, &run.command, settings->arguments.items[i]);
    VEC_PUSH(&arena, &run.command, run.path = arena_format(&arena, "%s/candidate.ll", folder));
    VEC_PUSH(&arena, &run.command, NULL);
    int lifeline;
    pid_t janitor = start_janitor(folder, &lifeline);
    PoolSpec pool = {
        .jobs = 1, .context = &run, .work = work, .receive = receive, .lost = lost, .tick = tick};
    int status = janitor > 0 ? pool_run(&pool) : -1;
    result->interrupt = MAX(status, 0);
    if (status < 0)
        buffer_puts(error, "cannot start a worker");
    close(lifeline);
    if (janitor > 0)
        waitpid(janitor, NULL, 0);
    else
        rmdir(folder);
    arena_free(&arena);
    return !run.failed && status >= 0;
}
