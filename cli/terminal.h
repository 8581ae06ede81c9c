// Colour and the progress line, both on a terminal only.
#pragma once

#include <stdbool.h>
#include <stdio.h>

// Honours NO_COLOR and TERM=dumb.
bool terminal_has_colour(FILE *stream);

// One line on standard error that is rewritten in place. A zeroed one is ready.
typedef struct {
    double next_time;
    bool shown;
} Progress;

// Whether it is time for a new line: ten times a second, from shortly after the first call.
bool progress_due(Progress *progress);
void progress_show(Progress *progress, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Call it before any other output.
void progress_clear(Progress *progress);
