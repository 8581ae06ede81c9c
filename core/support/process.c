// Between the caller and the program stands a keeper: a fork in a process group of its own, which
// adopts whatever the program leaves running. It enforces the limits, and ends all of them when the
// program or the caller ends, however that happens. The caller only collects the output.
#include "core/support/process.h"

#include "core/support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { POLL_MILLISECONDS = 50, ERRORS_KEPT = 16 << 20 };

uint64_t process_resident_bytes(int pid) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/statm", pid);
    unsigned long pages = 0;
    FILE *file = fopen(path, "re");
    if (file) {
        if (fscanf(file, "%*u %lu", &pages) != 1)
            pages = 0;
        fclose(file);
    }
    return (uint64_t)pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

typedef VEC(pid_t) Family;

// The process, then its descendants, each after its parent.
static Family list_family(Arena *arena, pid_t root) {
    Family family = {0};
    VEC_PUSH(arena, &family, root);
    for (uint32_t i = 0; i < family.count; i++) {
        glob_t threads = {0};
        glob(arena_format(arena, "/proc/%d/task/*/children", family.items[i]), GLOB_NOSORT, NULL,
             &threads);
        for (size_t k = 0; k < threads.gl_pathc; k++) {
            FILE *file = fopen(threads.gl_pathv[k], "re");
            for (pid_t child; file && fscanf(file, "%d", &child) == 1;)
                VEC_PUSH(arena, &family, child);
            if (file)
                fclose(file);
        }
        globfree(&threads);
    }
    return family;
}

void process_kill_family(int pid) {
    Arena arena = {0};
    Family family = list_family(&arena, pid);
    for (uint32_t i = 0; i < family.count; i++)
        kill(family.items[i], SIGKILL);
    arena_free(&arena);
}

void process_set_status(ProcessResult *result, int status) {
    if (result->end != PROCESS_EXITED)
        return;
    result->end = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED;
    result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
}

int process_fork_apart(void) {
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &before);
    pid_t pid = fork();
    if (pid == 0)
        setpgid(0, 0);
    else
        sigprocmask(SIG_SETMASK, &before, NULL);
    return pid;
}

// ---- In the keeper

// The child shares our memory until it executes, so it can leave errno in `failure`.
static pid_t start(const ProcessSpec *spec, const int *streams, volatile int *failure) {
    pid_t pid = vfork();
    if (pid != 0)
        return pid;
    sigset_t none;
    sigemptyset(&none);
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGINT, SIG_DFL);
    sigprocmask(SIG_SETMASK, &none, NULL);
    for (int i = 0; i < 3; i++)
        dup2(streams[i], i);
    execvp(spec->arguments[0], (char *const *)spec->arguments);
    *failure = errno;
    _exit(127);
}

static bool has_exited(pid_t pid) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

static uint64_t descendants_bytes(void) {
    Arena arena = {0};
    Family family = list_family(&arena, getpid());
    uint64_t bytes = 0;
    for (uint32_t i = 1; i < family.count; i++)
        bytes += process_resident_bytes(family.items[i]);
    arena_free(&arena);
    return bytes;
}

// Returns the limit that the program broke, if any. SIGTERM ends the wait too.
static ProcessEnd await(const ProcessSpec *spec, pid_t pid) {
    sigset_t waited;
    sigemptyset(&waited);
    sigaddset(&waited, SIGCHLD);
    sigaddset(&waited, SIGTERM);
    const struct timespec pause = {.tv_nsec = POLL_MILLISECONDS * 1000000L};
    double began = clock_seconds();
    while (sigtimedwait(&waited, NULL, &pause) != SIGTERM && !has_exited(pid)) {
        if (spec->timeout > 0 && clock_seconds() > began + spec->timeout)
            return PROCESS_TIMED_OUT;
        if (spec->memory_limit && descendants_bytes() > spec->memory_limit)
            return PROCESS_TOO_LARGE;
    }
    return PROCESS_EXITED;
}

// Those that have left the program's process group, as `timeout` and daemons do, become our
// children as their parents die.
static void end_descendants(void) {
    for (bool killed = true; killed && waitpid(-1, NULL, WNOHANG) >= 0;) {
        Arena arena = {0};
        Family family = list_family(&arena, getpid());
        killed = false;
        for (uint32_t i = 1; i < family.count; i++)
            killed |= kill(family.items[i], SIGKILL) == 0;
        arena_free(&arena);
        poll(NULL, 0, 1);
    }
}

static _Noreturn void keep(const ProcessSpec *spec, const int *streams, pid_t caller,
                           ProcessResult *outcome) {
    signal(SIGCHLD, SIG_DFL);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    volatile int failure = 0;
    pid_t pid = getppid() == caller ? start(spec, streams, &failure) : -1;
    ProcessResult result = {.end = PROCESS_NOT_STARTED, .code = failure ? failure : errno};
    if (pid > 0) {
        if (!failure)
            result = (ProcessResult){.end = await(spec, pid)};
        int status = 0;
        kill(-pid, SIGKILL);
        kill(pid, SIGKILL);
        waitpid(pid, &status, 0);
        process_set_status(&result, status);
        end_descendants();
    }
    *outcome = result;
    _exit(0);
}

// ---- In the caller

// Reads what is there; at the end of the stream, stops watching it.
static bool drain(struct pollfd *watched, Buffer *into) {
    if (watched->fd < 0)
        return false;
    buffer_reserve(into, 1 << 16);
    ssize_t got = read(watched->fd, into->data + into->length, into->capacity - into->length - 1);
    if (got > 0)
        into->length += (size_t)got;
    else if (got == 0)
        watched->fd = -1;
    return got > 0;
}

// The keeper holds both pipes open to its end. Returns the signal that interrupted the wait, or 0.
static int collect(pid_t keeper, struct pollfd *watched, ProcessResult *result) {
    while ((watched[0].fd >= 0 || watched[1].fd >= 0) && result->output.length <= FILE_SIZE_LIMIT) {
        poll(watched, 3, POLL_MILLISECONDS);
        struct signalfd_siginfo info;
        if (read(watched[2].fd, &info, sizeof info) == sizeof info)
            return (int)info.ssi_signo;
        bool ended = has_exited(keeper), more = drain(&watched[0], &result->output);
        more |= drain(&watched[1], &result->errors);
        result->errors.length = MIN(result->errors.length, ERRORS_KEPT);
        if (ended && !more)
            break;
    }
    return 0;
}

void process_interrupt_signals(sigset_t *set) {
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    sigemptyset(set);
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        if (sigaction(signals[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(set, signals[i]);
    }
}

bool process_run(const ProcessSpec *spec, ProcessResult *result) {
    sigset_t waited, before;
    process_interrupt_signals(&waited);
    sigprocmask(SIG_BLOCK, &waited, &before);
    int signal_stream = signalfd(-1, &waited, SFD_CLOEXEC | SFD_NONBLOCK);
    int input = memfd_create("input", MFD_CLOEXEC), output[2] = {-1, -1}, errors[2] = {-1, -1};
    ProcessResult *outcome = shared_memory_new(sizeof *outcome);
    // What a keeper that is killed leaves: the program dies with it.
    *outcome = (ProcessResult){.end = PROCESS_SIGNALLED, .code = SIGKILL};
    pid_t caller = getpid(), keeper = -1;
    if (signal_stream >= 0 && input >= 0 && file_write_all(input, spec->input, spec->input_size) &&
        lseek(input, 0, SEEK_SET) == 0 && pipe2(output, O_CLOEXEC) == 0 &&
        pipe2(errors, O_CLOEXEC) == 0)
        keeper = process_fork_apart();
    if (keeper == 0)
        keep(spec, (int[]){input, output[1], errors[1]}, caller, outcome);
    *result = (ProcessResult){.end = PROCESS_NOT_STARTED, .code = errno};
    close(input);
    close(output[1]);
    close(errors[1]);
    int interrupt = 0;
    if (keeper > 0) {
        fcntl(output[0], F_SETFL, O_NONBLOCK);
        fcntl(errors[0], F_SETFL, O_NONBLOCK);
        struct pollfd watched[] = {
            {output[0], POLLIN, 0}, {errors[0], POLLIN, 0}, {signal_stream, POLLIN, 0}};
        interrupt = collect(keeper, watched, result);
        kill(keeper, SIGTERM);
        while (waitpid(keeper, NULL, 0) < 0 && errno == EINTR)
            ;
        result->end = result->output.length > FILE_SIZE_LIMIT ? PROCESS_TOO_LARGE : outcome->end;
        result->code = outcome->code;
    }
    shared_memory_free(outcome, sizeof *outcome);
    close(output[0]);
    close(errors[0]);
    close(signal_stream);
    buffer_text(&result->output);
    buffer_text(&result->errors);
    if (interrupt)
        raise(interrupt);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return result->end == PROCESS_EXITED && result->code == 0;
}

void *shared_memory_new(size_t size) {
    void *memory = mmap(NULL, size + 1, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        base_out_of_memory();
    return memory;
}

void shared_memory_free(void *memory, size_t size) {
    munmap(memory, size + 1);
}

void process_result_free(ProcessResult *result) {
    buffer_free(&result->output);
    buffer_free(&result->errors);
}

void process_describe(Buffer *out, const ProcessResult *result) {
    switch (result->end) {
    case PROCESS_EXITED:
        buffer_printf(out, "exited with code %d", result->code);
        break;
    case PROCESS_SIGNALLED:
        buffer_printf(out, "was killed by SIG%s",
                      sigabbrev_np(result->code) ? sigabbrev_np(result->code) : "RT");
        break;
    case PROCESS_TIMED_OUT:
        buffer_puts(out, "did not finish in time");
        break;
    case PROCESS_TOO_LARGE:
        buffer_puts(out, "used too much memory");
        break;
    case PROCESS_NOT_STARTED:
        buffer_printf(out, "could not be started: %s", strerror(result->code));
        break;
    }
}
