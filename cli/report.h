// What `nightly` shares with `report`.
#pragma once

#include "cli/options.h"

// Merges the results below the paths, writes the report into `folder` and prints its headline.
// Returns the exit code for the latest night's new findings, or EXIT_USAGE after a message.
int report_publish(const Options *options, const char *const *paths, uint32_t count,
                   const char *folder);
