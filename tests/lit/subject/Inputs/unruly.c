// A pass that misbehaves in the way that the function's name says.
#include "verify/subject/plugin.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static bool run(Function *function, const PassContext *context) {
    const char *name = function_name(function);
    if (!strcmp(name, "aborts"))
        abort();
    if (!strcmp(name, "exits"))
        _exit(0);
    if (!strcmp(name, "waits")) {
        close(creat("waiting", 0666));
        while (access("go-on", F_OK) != 0)
            usleep(1000);
    }
    while (!strcmp(name, "hangs"))
        pause();
    for (int i = 0; i < 1024 && !strcmp(name, "eats"); i++) {
        arena_alloc(context->scratch, 1 << 20);
        usleep(100);
    }
    if (!strcmp(name, "breaks"))
        instr_erase(function->first->last);
    return true;
}

static const Pass unruly = {.name = "unruly", .summary = "misbehaves", .run = run};

VERIFY_PASS_PLUGIN(&unruly);
