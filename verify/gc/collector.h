// The moving collector's rules (Statepoints: "Explicit Representation"), shared by all rungs.
//
// References are pointers in address space 1. In the source they never move. In a target under the
// collector, each safepoint moves each object by a distance of its own, and turns every reference
// to it that is held in a value or a stack slot into poison. gc.relocate gives its derived pointer
// moved by its base's distance. Null and constants do not move, references in other memory are
// updated, and references compare by object and offset. So a rung may leave objects where they
// are: a relocation is its derived pointer where that and the base point into one object (or
// neither moves), and a wrong pointer otherwise.
#pragma once

#include "core/ir/module.h"

enum { GC_ADDRESS_SPACE = 1 };

// A reference, or a vector of them.
static inline bool gc_is_reference(const Type *type) {
    const Type *scalar = type_scalar(type);
    return type_is_ptr(scalar) && scalar->address_space == GC_ADDRESS_SPACE;
}
// The same, or an aggregate with one inside.
bool gc_holds_reference(const Type *type);
// The pointers in its result are those among its operands, or derived from them.
bool gc_passes_pointer_on(const Instr *instr);

// Whether the collector may run during this call or invoke. Leaves are calls marked
// "gc-leaf-function", inline assembly, recognized library functions, and all intrinsics but
// statepoints, deoptimize and element-atomic copies.
bool gc_is_safepoint(const Instr *call);

// How many bytes of no-ops stand in the place of the call: a statepoint's operand, or what another
// call asks of the rewrite.
uint64_t gc_patch_bytes(const Instr *call);
// Where the source's call states or asks for an ID in the stack map, the target's has the same.
bool gc_keeps_id(const Instr *source, const Instr *target);

// Whether the target is to run under the collector: it has a managed strategy and the source has no
// statepoint, and either the target has one or `rewritten` says that the statepoint rewrite made
// it; or the rewrite was given statepoints and plain safepoints. Where both hold statepoints, both
// sides run under it: see gc_holds_statepoint.
bool gc_needs_collector(const Function *source, const Function *target, bool rewritten);
bool gc_holds_statepoint(const Function *function);
// The first safepoint that is no statepoint, or NULL.
const Instr *gc_plain_safepoint(const Function *function);

typedef struct {
    uint32_t first; // an index into the instruction's operands
    uint32_t count;
} OperandRange;

// The call that an instruction makes, seen through a statepoint where it is one.
typedef struct {
    bool is_statepoint;
    Value *callee;
    Type *type;             // the callee's function type
    OperandRange arguments; // the attributes of argument i are those of parameter first - 1 + i
    bool has_deopt;         // an empty bundle counts
    OperandRange deopt;
    OperandRange transition;
    OperandRange live;
} CallView;
CallView gc_call_view(const Instr *call);

// The statepoint of a gc.result or gc.relocate, through a landing pad too; NULL where the token is
// undef or poison.
const Instr *gc_statepoint_of(const Instr *projection);
// The operands of the statepoint that a gc.relocate names. False where there are none.
bool gc_relocated_values(const Instr *relocate, Value **base, Value **derived);

// The intrinsic that a runtime function stands for in a rewritten function, or INTRINSIC_NONE:
// - __llvm_deoptimize has deoptimize's arguments and never returns;
// - __llvm_mem{cpy,move}_element_unordered_atomic_safepoint_N takes the destination's base and
//   offset, the source's base and offset, and the length. `element_size` gets N.
Intrinsic gc_runtime_intrinsic(const Function *callee, uint32_t *element_size);

// The name of the first precondition of the rewrite that the source may break, or NULL:
//   "derived-reference-in-deopt"  a reference in a deopt bundle is not a base
//   "reference-in-stack-slot"     one lives across a safepoint in a stack slot
//   "reference-in-aggregate"      one lives across a safepoint in a struct or array value
// A difference between such a source and its target is no refutation.
const char *gc_broken_precondition(Arena *arena, const Function *source);

// NULL, or a phrase that says which rule for the explicit form the function may break, although no
// run need show it. With `is_rewritten`, it must also have no plain safepoint.
const char *gc_broken_rule(Arena *arena, const Function *function, bool is_rewritten);
