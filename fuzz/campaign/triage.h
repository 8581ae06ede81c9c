// Which failures are worth reducing. A common fault must not use up the time in which a rare one
// would have been found.
#pragma once

#include "fuzz/campaign/filing.h"

// A fault that this worker has reduced.
typedef struct {
    uint64_t symptom; // a hash of the step, the verdict, and the class or the cause of a crash
    uint64_t kinds;   // a bit for the hash of each kind of refutation that it has shown
    Ingredients ingredients;
    uint32_t repeats;
    bool has_class;
} KnownFault;

// Holds no pointers, so that it can outlive a worker. A zeroed one knows nothing.
typedef struct {
    double seconds_on_repeats;
    double seconds_on_retries;
    _Atomic uint32_t count;
    KnownFault known[256];
} Triage;

// Reduces and files the failure of `function`, unless it looks like a known fault. In a campaign
// with a case limit, the clock has no part in that.
void triage_failure(Triage *triage, const Failure *failure, Function *function,
                    const CheckResult *result);
// Takes over what another worker knows. That one may be adding to it just then.
void triage_learn(Triage *triage, const Triage *other);
// Forgets all but the known classes, which are one finding whatever case shows them.
void triage_forget(Triage *triage);
