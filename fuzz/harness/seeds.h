// What a coverage-guided engine starts from. Both calls append the cause of a failure to `error`.
#pragma once

#include "fuzz/harness/input.h"

// Makes the folder, with some streams of choices and some generated IR in it.
bool seeds_write(const FuzzTarget *target, const char *folder, Buffer *error);
// The words of the IR, from its tables, in the format of libFuzzer and AFL++.
bool seeds_write_dictionary(const char *path, Buffer *error);
