// Where the target does something that the source does not.
#pragma once

#include "verify/prove/bounded/encoding.h"

// Over the whole of both runs: their events, how they end, and what they leave.
Term refine_runs_differ(Encoding *encoding);

Term refine_values_differ(Side *target, Scalars source_values, Scalars target_values);
// In the memory that `event` may read. With one side for both, any difference counts.
Term refine_memory_differs(Side *source, Event *event, Side *target, Event *other);
