#include "core/support/base.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void base_fail(const char *file, int line, const char *what) {
    fprintf(stderr, "verify-pass: internal error at %s:%d: %s\n", file, line, what);
    abort();
}

void base_out_of_memory(void) {
    fputs("verify-pass: out of memory\n", stderr);
    _Exit(4);
}

void *base_realloc(void *memory, size_t size) {
    void *resized = realloc(memory, size ? size : 1);
    if (!resized)
        base_out_of_memory();
    return resized;
}

double clock_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
