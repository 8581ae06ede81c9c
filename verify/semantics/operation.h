// What pure instructions mean, written once as templates over an algebra of bit vectors.
//
//   small.h     instantiates them as small_*, for lanes of at most 64 bits: no calls, no memory
//   big.h       as big_*, for Wide
//   symbolic.h  as symbolic_*, for terms
//
// Each gives the types XLane {bits, poison} and XResult {bits, poison, undefined}, and:
//
//   XResult x_apply(context, Operation, const XLane *operands)
//       One lane of a lane-wise operation. Operand poison is part of the rule. Undef is not: the
//       caller resolves it, and may ask operation_is_bitwise to keep it bit by bit.
//   XTruth x_evaluate(context, const Instr *, const XLane *const *operands, XLane *result)
//       A whole instruction for which operation_covers holds, over flattened lanes (lanes.h). A
//       call's operands are its arguments. Returns where it has undefined behaviour.
//   XTruth x_breaks(context, const ValuePromises *, const Type *lane, XBits)
//       Where a lane breaks range, nonnull, align or nofpclass, and so is poison (promises.h).
//   XResult x_gep_step(context, flags, XBits address, XBits *total, XBits index, uint64_t stride)
//       One index of a getelementptr, but for the bounds of `inbounds`.
//   XResult x_update(context, RmwOperation, const Type *, XLane old, XLane operand)
//       What an atomicrmw stores.
//
// A pointer lane is its address. Where a result is nondeterministic (a NaN's payload, the sign of
// a zero under nsz) the rule asks its context's `choose`, and any bits that it gets are allowed.
#pragma once

#include "core/ir/module.h"
#include "verify/semantics/float.h"

// A lane-wise operation, decoded. With constant fields, small_apply folds to the one rule.
typedef struct {
    Opcode opcode;       // OP_CALL for an intrinsic
    Intrinsic intrinsic; // *.with.overflow gives the flag here; its value is the plain operation
    Predicate predicate;
    uint32_t flags;
    TypeKind from; // of the first operand's lanes
    TypeKind to;   // of the result's
    uint32_t result_bits;
    uint32_t operand_count;
} Operation;

typedef enum {
    CHOICE_NAN,       // the sign, quietness and payload of a NaN result
    CHOICE_ZERO_SIGN, // under nsz
    CHOICE_FUSION,    // whether fmuladd rounds once
} ChoiceKind;

// False unless result lane i depends on lane i of each operand alone (a scalar operand serves
// every lane). Covers arithmetic, comparisons, select, and casts but bitcast, inttoptr and
// addrspacecast; never freeze or phi.
bool operation_of(const Instr *instr, Operation *operation);
// The same for a constant expression.
bool operation_of_constant(const Constant *expression, Operation *operation);
// A *.with.overflow intrinsic: the lanes of `value`, then those of `flag`.
bool operation_of_overflow(const Instr *instr, Operation *value, Operation *flag);
// A vector reduction: the step that folds it.
bool operation_of_reduction(const Instr *instr, Operation *step);
// The atomicrmw kinds that are a lane-wise operation; nand is then still to be inverted.
bool operation_of_update(RmwOperation kind, const Type *type, Operation *operation);
// x_evaluate takes it: the above, with.overflow, reductions, bitcast of anything but pointers,
// the vector and aggregate instructions, and x86 vector intrinsics. Provenance is not carried.
bool operation_covers(const Instr *instr);
// Its rule may call `choose`.
bool operation_may_choose(const Operation *operation);
// reassoc, arcp, contract and afn allow rewrites and not only values. The rules ignore them, so a
// source with one of them has more behaviours than the rules give: do not refute on its result.
static inline bool operation_allows_rewrites(uint32_t flags) {
    return flags & (FLAG_REASSOC | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN);
}
// Each bit of the result comes from the operands' bits at that place.
static inline bool operation_is_bitwise(Opcode opcode) {
    return opcode == OP_AND || opcode == OP_OR || opcode == OP_XOR;
}

// ---- For the rules

// What a *.with.overflow or *.sat intrinsic computes.
static inline Opcode operation_inner_opcode(Intrinsic intrinsic) {
    static const Opcode pairs[] = {OP_ADD, OP_SUB, OP_MUL, OP_ADD, OP_SUB, OP_SHL};
    _Static_assert(INTRINSIC_USHL_SAT - INTRINSIC_SADD_OVERFLOW == 11, "signed, unsigned pairs");
    return pairs[(intrinsic - INTRINSIC_SADD_OVERFLOW) / 2];
}
static inline bool operation_is_signed(Intrinsic intrinsic) {
    return (intrinsic - INTRINSIC_SADD_OVERFLOW) % 2 == 0;
}

static inline bool operation_predicate_holds(Predicate predicate, bool less, bool equal) {
    switch (predicate) {
    case ICMP_EQ:
        return equal;
    case ICMP_NE:
        return !equal;
    case ICMP_ULT:
    case ICMP_SLT:
        return less;
    case ICMP_ULE:
    case ICMP_SLE:
        return less || equal;
    case ICMP_UGT:
    case ICMP_SGT:
        return !less && !equal;
    default:
        return !less;
    }
}

static inline FloatOperator operation_float_operator(Operation operation) {
    if (operation.opcode != OP_CALL)
        return operation.opcode <= OP_FREM ? (FloatOperator)(operation.opcode - OP_FADD)
                                           : FLOAT_CONVERT;
    switch (operation.intrinsic) {
    case INTRINSIC_SQRT:
        return FLOAT_SQRT;
    case INTRINSIC_FMA:
        return FLOAT_FMA;
    case INTRINSIC_FLOOR:
        return FLOAT_FLOOR;
    case INTRINSIC_CEIL:
        return FLOAT_CEIL;
    case INTRINSIC_FTRUNC:
        return FLOAT_TRUNC;
    case INTRINSIC_ROUND:
        return FLOAT_ROUND_AWAY;
    default: // rint and nearbyint, in the default environment, and roundeven
        return FLOAT_ROUND_EVEN;
    }
}

// It computes on floats in a function that may treat denormals as zero, which the rules do not.
bool operation_may_flush(const Instr *instr);
