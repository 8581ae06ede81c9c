// One input of a batch, loaded: the things to check in one file, or in a pair of files.
#pragma once

#include "verify/driver/batch.h"

typedef struct {
    const char *name;
    Function *source;       // either may be NULL in a comparison
    const Function *target; // in `target_module`, or else in `module`
    const char *obstacle;   // why it cannot be checked, or NULL
} UnitItem;

typedef struct {
    Arena arena;
    Module *module;
    Module *target_module;
    Pairing *pairing;
    VEC(UnitItem) items;
} Unit;

// The contents are those of files that can be read only once, or NULL.
bool unit_load(Unit *unit, const BatchSpec *spec, const BatchInput *input,
               const Buffer *const contents[2], Buffer *error);
// The item's target, ready for check_pair.
Transformed unit_target(Unit *unit, const UnitItem *item);
void unit_free(Unit *unit);
