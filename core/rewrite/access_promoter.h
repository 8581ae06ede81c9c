// The load/store promoter: turns the loads and stores of one place in memory into SSA values, on
// top of the SSA updater. Unlike promote.h it works on any chosen set of accesses, such as those in
// one loop, and leaves it to the caller to know that nothing else touches the place between them.
#pragma once

#include "core/rewrite/ssa_updater.h"

// Each hook is optional.
typedef struct {
    void *data; // passed to the hooks
    // Runs when all the stores are known to the updater and nothing is changed yet. It may ask the
    // updater for values, and add instructions that use them.
    void (*before_rewriting)(void *data, SsaUpdater *ssa);
    // Runs before the uses of a load are given its value.
    void (*replacing_load)(void *data, Instr *load, Value *value);
    // Whether an access is erased. Without this hook all are.
    bool (*should_erase)(void *data, const Instr *access);
} AccessHooks;

// Call ssa_begin first, and ssa_define for what the place holds on the way in. All the accesses
// have the updater's type. Those of one block stand together, in the order in which they run.
void access_promote(Arena *scratch, SsaUpdater *ssa, Instr *const *accesses, uint32_t count,
                    const AccessHooks *hooks);
// Puts them in such an order.
void access_sort(Instr **accesses, uint32_t count);
