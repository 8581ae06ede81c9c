// --help, the manual page and shell completion, all from the tables of commands and options.
#pragma once

#include "cli/options.h"

#include <stdio.h>

// For one command, or for the whole program where it is NULL.
void help_print(FILE *out, const Command *command);
// `kind` is "man" or "bash". Returns false for any other.
bool help_generate(FILE *out, const char *kind);
