// With a shared queue the first worker starts alone, and the others only if it has not finished a
// moment later: a small job then pays for one fork.
#include "verify/driver/pool.h"

#include "core/support/file.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TICK_MILLISECONDS = 50, MOST_LOSSES = 4, LONGEST_ABSENCE_SECONDS = 1 };

typedef struct {
    Watch watch;
    bool finished; // tells a worker's end from an exit(0) in a plug-in
    max_align_t state[];
} Shared;

struct Worker {
    uint32_t index;
    pid_t pid; // 0 while it does not run
    int stream;
    ProcessEnd killed_for;
    Buffer inbox;
    Shared *shared;
};

typedef struct {
    const PoolSpec *spec;
    Worker *workers;
    uint32_t jobs;
    uint32_t running;
    sigset_t signals_before;
    bool stopping;
    int status;
} Pool;

uint32_t pool_default_jobs(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

uint32_t worker_index(const Worker *worker) {
    return worker->index;
}

Watch *worker_watch(Worker *worker) {
    return &worker->shared->watch;
}

void *worker_state(Worker *worker) {
    return worker->shared->state;
}

void worker_send(Worker *worker, const void *message, size_t size) {
    Buffer *outbox = &worker->inbox;
    outbox->length = 0;
    buffer_write(outbox, &size, sizeof size);
    buffer_write(outbox, message, size);
    if (!file_write_all(worker->stream, outbox->data, outbox->length))
        _exit(1);
}

// A signal handler has no other way to find it.
static Watch *crash_watch;

static void record_crash(int signal_number) {
    crash_watch->frame_count = backtrace(crash_watch->frames, COUNT_OF(crash_watch->frames));
    raise(signal_number);
}

static void catch_crashes(Watch *watch) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP};
    static char stack[1 << 17];
    crash_watch = watch;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        struct sigaction action = {.sa_handler = record_crash,
                                   .sa_flags = SA_ONSTACK | SA_RESETHAND | SA_NODEFER};
        sigaction(fatal[i], &action, NULL);
    }
}

void watch_print_frames(Buffer *out, const Watch *watch) {
    enum { SHOWN = 3 };
    int shown = 0;
    // The first frame is the handler's.
    for (int i = 1; i < watch->frame_count && shown < SHOWN; i++) {
        Dl_info info;
        if (!dladdr(watch->frames[i], &info) || strstr(info.dli_fname, "/libc.so") ||
            (info.dli_sname && !strcmp(info.dli_sname, "base_fail")))
            continue;
        buffer_puts(out, shown++ ? " < " : " in ");
        if (info.dli_sname)
            buffer_puts(out, info.dli_sname);
        else
            buffer_printf(out, "%s+0x%tx", basename(info.dli_fname),
                          (char *)watch->frames[i] - (char *)info.dli_fbase);
    }
}

static _Noreturn void be_worker(Pool *pool, Worker *worker, pid_t parent) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent)
        _exit(1);
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_DFL);
    sigprocmask(SIG_SETMASK, &pool->signals_before, NULL);
    // What a plug-in prints must not end up among the results.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    catch_crashes(&worker->shared->watch);
    pool->spec->work(pool->spec->context, worker);
    worker->shared->finished = true;
    fflush(stdout);
    _exit(0);
}

static void start(Pool *pool, Worker *worker) {
    int ends[2] = {-1, -1};
    pid_t parent = getpid();
    fflush(NULL);
    worker->inbox.length = 0;
    worker->killed_for = PROCESS_EXITED;
    worker->shared->watch.deadline = 0;
    worker->pid = pipe2(ends, O_CLOEXEC) == 0 ? fork() : -1;
    worker->stream = ends[worker->pid == 0];
    if (worker->pid == 0) {
        close(ends[0]);
        be_worker(pool, worker, parent);
    }
    if (worker->pid < 0) {
        perror("verify-pass: cannot start a worker");
        close(ends[0]);
        worker->pid = 0;
        if (!pool->running || worker->shared->watch.losses)
            pool->status = -1;
    }
    close(ends[1]);
    pool->running += worker->pid != 0;
}

static void reap(Pool *pool, Worker *worker) {
    int status = 0;
    close(worker->stream);
    waitpid(worker->pid, &status, 0);
    worker->pid = 0;
    pool->running--;
    if (worker->shared->finished || pool->stopping)
        return;
    Watch *watch = &worker->shared->watch;
    watch->loss = (ProcessResult){.end = worker->killed_for};
    process_set_status(&watch->loss, status);
    if (watch->loss.end != PROCESS_SIGNALLED)
        watch->frame_count = 0;
    watch->losses++;
    const PoolSpec *spec = pool->spec;
    if (spec->lost && !spec->lost(spec->context, watch, worker->shared->state))
        return;
    if (watch->losses > MOST_LOSSES)
        pool->status = -1;
    else
        start(pool, worker);
}

static void listen_to(Pool *pool, Worker *worker) {
    Buffer *inbox = &worker->inbox;
    buffer_reserve(inbox, 1 << 15);
    ssize_t got =
        read(worker->stream, inbox->data + inbox->length, inbox->capacity - inbox->length);
    if (got <= 0) {
        if (got == 0 || errno != EINTR)
            reap(pool, worker);
        return;
    }
    inbox->length += (size_t)got;
    size_t at = 0;
    for (size_t size; inbox->length - at >= sizeof size; at += sizeof size + size) {
        memcpy(&size, inbox->data + at, sizeof size);
        if (inbox->length - at - sizeof size < size)
            break;
        if (pool->spec->receive)
            pool->spec->receive(pool->spec->context, inbox->data + at + sizeof size, size);
    }
    memmove(inbox->data, inbox->data + at, inbox->length -= at);
}

// `absence` is the time since the last call. A long one means that the whole job was stopped, as by
// Ctrl-Z, which must not count as a hang.
static void police(Pool *pool, double now, double absence) {
    uint64_t limit = pool->spec->memory_limit;
    for (Worker *worker = pool->workers; worker < pool->workers + pool->jobs; worker++) {
        double deadline = worker->shared->watch.deadline;
        if (!worker->pid || worker->killed_for != PROCESS_EXITED)
            continue;
        if (deadline > 0 && absence > LONGEST_ABSENCE_SECONDS)
            atomic_compare_exchange_strong(&worker->shared->watch.deadline, &deadline,
                                           deadline + absence);
        else if (deadline > 0 && now > deadline)
            worker->killed_for = PROCESS_TIMED_OUT;
        else if (limit && process_resident_bytes(worker->pid) > limit)
            worker->killed_for = PROCESS_TOO_LARGE;
        if (worker->killed_for != PROCESS_EXITED)
            process_kill_family(worker->pid);
    }
}

// SIGTERM lets a worker end the program that it runs; the deadline is for one that ignores it.
static void stop(Pool *pool) {
    pool->stopping = true;
    for (Worker *worker = pool->workers; worker < pool->workers + pool->jobs; worker++) {
        if (worker->pid) {
            kill(worker->pid, SIGTERM);
            worker->shared->watch.deadline = clock_seconds() + 1;
        }
    }
}

static void supervise(Pool *pool, int signal_stream) {
    const PoolSpec *spec = pool->spec;
    struct pollfd *watched = base_realloc(NULL, (pool->jobs + 1) * sizeof *watched);
    double began = clock_seconds(), policed = began;
    uint32_t started = 0;
    while (started < (spec->shared_queue ? 1 : pool->jobs))
        start(pool, &pool->workers[started++]);
    while (pool->running) {
        for (uint32_t i = 0; i < pool->jobs; i++)
            watched[i] =
                (struct pollfd){pool->workers[i].pid ? pool->workers[i].stream : -1, POLLIN, 0};
        watched[pool->jobs] = (struct pollfd){signal_stream, POLLIN, 0};
        poll(watched, pool->jobs + 1, started < pool->jobs ? 2 : TICK_MILLISECONDS);
        struct signalfd_siginfo info;
        if (watched[pool->jobs].revents && read(signal_stream, &info, sizeof info) == sizeof info) {
            pool->status = (int)info.ssi_signo;
            stop(pool);
        }
        for (uint32_t i = 0; i < pool->jobs; i++)
            if (watched[i].revents)
                listen_to(pool, &pool->workers[i]);
        if (!pool->stopping && (pool->status || (spec->tick && !spec->tick(spec->context))))
            stop(pool);
        double now = clock_seconds();
        while (now > began + 0.002 && pool->running && !pool->stopping && started < pool->jobs)
            start(pool, &pool->workers[started++]);
        if (now > policed + TICK_MILLISECONDS / 1e3) {
            police(pool, now, now - policed);
            policed = now;
        }
    }
    free(watched);
}

int pool_run(const PoolSpec *spec) {
    Pool pool = {.spec = spec, .jobs = spec->jobs ? spec->jobs : pool_default_jobs()};
    size_t stride = align_up(sizeof(Shared) + spec->state_size, 128);
    char *shared = shared_memory_new(stride * pool.jobs);
    pool.workers = base_realloc(NULL, pool.jobs * sizeof(Worker));
    for (uint32_t i = 0; i < pool.jobs; i++)
        pool.workers[i] = (Worker){.index = i, .shared = (Shared *)(shared + i * stride)};
    sigset_t interrupts;
    process_interrupt_signals(&interrupts);
    sigprocmask(SIG_BLOCK, &interrupts, &pool.signals_before);
    int signal_stream = signalfd(-1, &interrupts, SFD_CLOEXEC);
    supervise(&pool, signal_stream);
    close(signal_stream);
    sigprocmask(SIG_SETMASK, &pool.signals_before, NULL);
    for (uint32_t i = 0; i < pool.jobs; i++)
        buffer_free(&pool.workers[i].inbox);
    free(pool.workers);
    shared_memory_free(shared, stride * pool.jobs);
    return pool.status;
}
