// What the files of the statepoint rewrite share. statepoints.c describes the algorithm.
//
// The checker has its own notion of references and safepoints in verify/gc. The two are kept apart
// so that a mistake here is not excused there.
#pragma once

#include "core/analysis/dominators.h"
#include "core/ir/builder.h"
#include "core/passes/pass.h"

enum { MANAGED_ADDRESS_SPACE = 1 };

// A reference, or a vector of them.
static inline bool statepoints_is_reference(const Type *type) {
    const Type *scalar = type_scalar(type);
    return type_is_ptr(scalar) && scalar->address_space == MANAGED_ADDRESS_SPACE;
}

// A reference that a safepoint must relocate.
typedef struct {
    Value *value;
    uint32_t base; // the position of its base in the same list
} LiveReference;

typedef struct {
    Instr *call;
    LiveReference *live;
    uint32_t live_count;
} Safepoint;

typedef VEC(Safepoint) SafepointList;

// ---- prepare.c

bool statepoints_is_safepoint(const Instr *instr);
// False where the function has statepoints already, or has a call that none can express.
bool statepoints_can_express(const Function *function);
// Gives both edges of each invoke a block of their own, and folds phis with one entry.
void statepoints_prepare(Function *function, const PassContext *context);

// ---- bases.c

typedef struct Bases Bases;
// The function must have no unreachable block. Geps may be added to it afterwards.
Bases *statepoints_find_bases(Function *function, const PassContext *context);
// The reference that the value is an offset from, or NULL where it is not made that way.
Value *statepoints_derived_from(const Value *value);
bool statepoints_is_base(Bases *bases, Value *reference);
// Inserts the instructions that compute it, if they are missing. A reference that is made only
// from constants has null as its base.
Value *statepoints_base_of(Bases *bases, Value *reference);

// ---- rematerialize.c

// Computes each cheap one of the derived references anew from its base wherever a safepoint may lie
// between it and a use. `crosses` holds the ids of the values that are live across a safepoint, and
// loses theirs.
void statepoints_rematerialize(Function *function, Bases *bases, uint64_t *crosses,
                               const PassContext *context);

// ---- calls.c

// A call of gc.get.pointer.base or .offset.
bool statepoints_is_query(const Instr *instr);
void statepoints_lower_queries(Function *function, Bases *bases);
// Makes a call of deoptimize or of an element-atomic copy into a call of the runtime, and returns
// that. Returns any other call as it is.
Instr *statepoints_lower_intrinsic(Instr *call, Bases *bases, Arena *scratch);
// Replaces the call by a statepoint with these values in its gc-live bundle, and a gc.result.
Instr *statepoints_wrap_call(Instr *call, Value *const *live, uint32_t live_count, Arena *scratch);

// ---- relocate.c

// Makes the safepoints statepoints, and leads each later use of a reference to its relocation.
void statepoints_relocate(const DomTree *tree, const SafepointList *safepoints,
                          const PassContext *context);

// ---- strip.c

// Removes the promises about memory that a collector breaks. Returns whether there were any.
bool statepoints_strip(Function *function);
// The same for the attributes of a function or a call.
const AttrSet *statepoints_strip_function_attrs(Module *module, const AttrSet *attrs);
