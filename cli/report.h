// What `nightly` shares with `report`.
#pragma once

#include "cli/options.h"

// Merges the results below the paths, writes the report into `folder` and prints its headline.
// `new_findings` gets their number in the latest night. Returns false after a message.
bool report_publish(const Options *options, const char *const *paths, uint32_t count,
                    const char *folder, uint32_t *new_findings);
