#include "cli/options.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>

int main(int argc, char **argv) {
    // A closed pipe or a file size limit is then a failed write, which gets its message.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    Arena arena = {0};
    Options options = {.arena = &arena};
    int code;
    const Command *command = options_parse(&options, argc, argv, &code);
    if (command)
        code = command->run(&options);
    errno = 0;
    if (fflush(stdout) != 0 || ferror(stdout))
        code = cli_fail_output(errno);
    arena_free(&arena);
    return code;
}
