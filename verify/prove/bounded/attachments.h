// Metadata that has no rule in the encoding.
#pragma once

#include "core/ir/module.h"

// `target` has no such metadata but that of `source`, which may be NULL.
bool attachments_covered(const Instr *source, const Instr *target);
// The same metadata on an access to the same place at another time promises something else.
bool attachments_are_timed(const Instr *access);
