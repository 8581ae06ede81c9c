// The work of the coverage-guided targets, apart from any engine.
#pragma once

#include "fuzz/harness/input.h"

typedef enum {
    TRIAL_PASSED,
    TRIAL_REJECTED, // not an input for this target; an engine should not keep it
    TRIAL_FAILED,
} Trial;

// On TRIAL_FAILED, `report` says what went wrong and shows the IR.
Trial target_run(const FuzzTarget *target, Input input, Buffer *report);
