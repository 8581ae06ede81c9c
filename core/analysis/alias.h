// A basic alias analysis. It knows distinct objects, constant offsets from one pointer, locals
// whose address never escapes, and the attributes of calls. It does not read !tbaa or alias scopes.
//
// Two uses of one SSA value are taken to be one address. So across the iterations of a loop, an
// answer holds only where one of the two pointers is invariant.
#pragma once

#include "core/analysis/cfg.h"

// The bytes may lie anywhere in the pointer's object.
#define ALIAS_ANYWHERE UINT64_MAX

typedef struct {
    Value *pointer;
    uint64_t size;
} Location;

// It remembers which objects escape, so it stays valid while no new use of a pointer lets one out.
typedef struct Alias Alias;
Alias *alias_new(Arena *arena);

// Of a load, store, cmpxchg or atomicrmw.
Location alias_location(const Instr *access);
bool alias_may_overlap(Alias *alias, Location a, Location b);
// What the instruction may do to the location: ACCESS_READ and ACCESS_WRITE.
uint32_t alias_effects(Alias *alias, const Instr *instr, Location location);
// The pointer is into a stack slot that no caller, callee or other thread can reach.
bool alias_is_private_slot(Alias *alias, Value *pointer);

// The instructions of some blocks that may read, or that may write, sorted by object. Those that
// are erased later drop out.
typedef struct AccessIndex AccessIndex;
AccessIndex *alias_index(Alias *alias, Arena *arena, BlockSpan blocks, uint32_t access);
// Whether one of them may read, or write, the location. With `own_type`, the simple loads and
// stores of that type through the very same pointer do not count. Where very many would have to be
// asked, the answer is yes.
bool alias_index_touches(const AccessIndex *index, Location location, const Type *own_type);
