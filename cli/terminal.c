#include "cli/terminal.h"

#include "core/support/base.h"
#include "core/support/buffer.h"

#include <math.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

static bool is_terminal(FILE *stream) {
    const char *kind = getenv("TERM");
    return isatty(fileno(stream)) && !(kind && !strcmp(kind, "dumb"));
}

bool terminal_has_colour(FILE *stream) {
    const char *refusal = getenv("NO_COLOR");
    return is_terminal(stream) && !(refusal && *refusal);
}

bool progress_due(Progress *progress) {
    double now = clock_seconds();
    if (progress->next_time == 0)
        progress->next_time = is_terminal(stderr) ? now + 0.2 : INFINITY;
    if (now < progress->next_time)
        return false;
    progress->next_time = now + 0.1;
    return true;
}

void progress_show(Progress *progress, const char *format, ...) {
    Buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    // A line that wraps cannot be rewritten.
    struct winsize window;
    int width =
        ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col ? window.ws_col - 1 : 79;
    fflush(stdout);
    fprintf(stderr, "\r%.*s\033[K", width, buffer_text(&line));
    progress->shown = true;
    buffer_free(&line);
}

void progress_clear(Progress *progress) {
    if (progress->shown)
        fputs("\r\033[K", stderr);
    progress->shown = false;
}
