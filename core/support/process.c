// The child leads a process group of its own, so that what it starts can be killed with it.
#include "core/support/process.h"

#include "core/support/file.h"

#include <errno.h>
#include <fcntl.h>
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

static bool has_exited(pid_t pid) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid;
}

// Returns the signal that interrupted the wait, or 0.
static int supervise(const ProcessSpec *spec, pid_t pid, struct pollfd *watched,
                     ProcessResult *result) {
    double start_time = clock_seconds(), next_look = start_time + POLL_MILLISECONDS / 1e3;
    while (result->end == PROCESS_EXITED) {
        poll(watched, 3, POLL_MILLISECONDS);
        struct signalfd_siginfo info;
        bool signalled = read(watched[2].fd, &info, sizeof info) == sizeof info;
        if (signalled && info.ssi_signo != SIGCHLD)
            return (int)info.ssi_signo;
        if (has_exited(pid))
            break;
        drain(&watched[0], &result->output);
        drain(&watched[1], &result->errors);
        result->errors.length = MIN(result->errors.length, ERRORS_KEPT);
        double now = clock_seconds();
        if (spec->timeout > 0 && now > start_time + spec->timeout)
            result->end = PROCESS_TIMED_OUT;
        if (result->output.length > FILE_SIZE_LIMIT)
            result->end = PROCESS_TOO_LARGE;
        if (spec->memory_limit && now > next_look) {
            next_look = now + POLL_MILLISECONDS / 1e3;
            if (process_resident_bytes(pid) > spec->memory_limit)
                result->end = PROCESS_TOO_LARGE;
        }
    }
    return 0;
}

void process_set_status(ProcessResult *result, int status) {
    if (result->end != PROCESS_EXITED)
        return;
    result->end = WIFEXITED(status) ? PROCESS_EXITED : PROCESS_SIGNALLED;
    result->code = WIFEXITED(status) ? WEXITSTATUS(status) : WTERMSIG(status);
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
    *result = (ProcessResult){0};
    sigset_t waited, before;
    process_interrupt_signals(&waited);
    sigaddset(&waited, SIGCHLD);
    sigprocmask(SIG_BLOCK, &waited, &before);
    int signal_stream = signalfd(-1, &waited, SFD_CLOEXEC | SFD_NONBLOCK);
    int input = memfd_create("input", MFD_CLOEXEC), output[2] = {-1, -1}, errors[2] = {-1, -1};
    volatile int failure = 0;
    pid_t pid = -1;
    if (signal_stream >= 0 && input >= 0 && file_write_all(input, spec->input, spec->input_size) &&
        lseek(input, 0, SEEK_SET) == 0 && pipe2(output, O_CLOEXEC) == 0 &&
        pipe2(errors, O_CLOEXEC) == 0)
        pid = start(spec, (int[]){input, output[1], errors[1]}, &failure);
    if (pid < 0 || failure) {
        result->end = PROCESS_NOT_STARTED;
        result->code = failure ? failure : errno;
    }
    close(input);
    close(output[1]);
    close(errors[1]);
    int interrupt = 0;
    if (pid > 0) {
        fcntl(output[0], F_SETFL, O_NONBLOCK);
        fcntl(errors[0], F_SETFL, O_NONBLOCK);
        struct pollfd watched[] = {
            {output[0], POLLIN, 0}, {errors[0], POLLIN, 0}, {signal_stream, POLLIN, 0}};
        interrupt = supervise(spec, pid, watched, result);
        int status = 0;
        kill(-pid, SIGKILL);
        waitpid(pid, &status, 0);
        process_set_status(result, status);
        while (result->end <= PROCESS_SIGNALLED &&
               (drain(&watched[0], &result->output) || drain(&watched[1], &result->errors)))
            ;
    }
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
