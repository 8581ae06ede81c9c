// Runs another program to its end, with no shell, and leaves none of its processes behind.
#pragma once

#include "core/support/base.h"
#include "core/support/buffer.h"

#include <signal.h>

typedef struct {
    const char *const
        *arguments; // the program, which is looked up in PATH, then the rest, then NULL
    const char *input;
    size_t input_size;
    double timeout;        // seconds; 0 for none
    uint64_t memory_limit; // resident bytes, with all that it starts; 0 for none
} ProcessSpec;

typedef enum {
    PROCESS_EXITED,
    PROCESS_SIGNALLED,
    PROCESS_TIMED_OUT,
    PROCESS_TOO_LARGE,
    PROCESS_NOT_STARTED
} ProcessEnd;

typedef struct {
    ProcessEnd end;
    int code; // the exit code, the signal, or errno
    Buffer output;
    Buffer errors;
} ProcessResult;

// Returns whether it exited with 0. A signal that ends this process ends the program first.
bool process_run(const ProcessSpec *spec, ProcessResult *result);
void process_result_free(ProcessResult *result);
// Fills in how a child ended, from its wait status.
void process_set_status(ProcessResult *result, int status);
// Appends "exited with code 3", "was killed by SIGSEGV", "did not finish in time"...
void process_describe(Buffer *out, const ProcessResult *result);
// The signals that ask this process to end, less those that it ignores.
void process_interrupt_signals(sigset_t *set);
uint64_t process_resident_bytes(int pid);
// Kills a process and its descendants.
void process_kill_family(int pid);
// As fork(), but the child has all signals blocked and a process group of its own, so that it can
// clean up after whatever ends the caller.
int process_fork_apart(void);

// Zeroed memory that processes forked later share with the caller.
void *shared_memory_new(size_t size);
void shared_memory_free(void *memory, size_t size);
