// Scalar evolution: closed forms of integers and pointers, trip counts, and proofs about them.
// It is a snapshot. Flags may be added and instructions inserted while it is in use, but operands
// must stay as they are.
//
// Poison. A closed form describes a value wherever that value is not poison. So an instruction's
// nsw helps to describe that instruction and its users, and says nothing about its unflagged twin.
// A leaf that is poison stands for any one number in its range.
//
// Undef. What is proved holds for each way of giving every leaf one number, and the numbers that a
// value may take are exactly those of its closed form. An instruction that reads one leaf twice,
// where that leaf may be undef, is therefore a leaf itself. That is enough to replace a value. To
// add a promise about two values, or to compute with both, they must also be independent.
#pragma once

#include "core/analysis/evolution/poly.h"

typedef struct Scev Scev;

// Loops that lack a preheader or a single latch get no recurrences.
Scev *scev_new(Arena *arena, const LoopForest *forest);
Algebra *scev_algebra(Scev *scev);

// ---- Values

// That of an integer of up to 64 bits, or of a pointer that is all index; 0 for any other type,
// whose values must not be passed below.
uint32_t scev_width(const Type *type);

typedef enum {
    READ_UNSIGNED, // the number itself
    READ_SIGNED,
    READ_BITS, // some number with the same low bits, in normal form
} Reading;
static inline Reading reading_of(bool is_signed) {
    return is_signed ? READ_SIGNED : READ_UNSIGNED;
}

// Never NULL: at worst the value is a leaf. The value must be in reachable code.
const Poly *scev_read(Scev *scev, Value *value, Reading reading);
// The pointer whose provenance a pointer has, which is a leaf or null.
Value *scev_base(Scev *scev, Value *pointer);
// A bit for each leaf of the value that may be undef. Leaves may share a bit.
uint64_t scev_undef_leaves(Scev *scev, Value *value);
static inline bool scev_are_independent(Scev *scev, Value *a, Value *b) {
    return !(scev_undef_leaves(scev, a) & scev_undef_leaves(scev, b));
}
// What an add, sub, mul or shl would give if nothing wrapped, or NULL.
const Poly *scev_operation(Scev *scev, Opcode opcode, Value *left, Value *right, Reading reading);
// The compare that holds where a call of min or max gives its first argument; otherwise ICMP_EQ.
Predicate scev_extreme_predicate(const Instr *instr);

// Whether it is an add, sub or mul that reports overflow or saturates, and then which.
bool scev_is_checked_arithmetic(const Instr *instr, Opcode *opcode, bool *is_signed);

// A header's phi that adds something to itself in each iteration. It is poison if its start is.
typedef struct {
    const Loop *loop;
    Value *start;
    Value *next;
    const Poly *steps[3]; // by reading; only that of the bits, unless flags forbid wrapping
} Recurrence;
// NULL for any other value.
const Recurrence *scev_recurrence(Scev *scev, Value *value);

// ---- Trip counts. All are invariant and never negative, and each may be NULL.

typedef struct {
    Block *block; // runs in every iteration that is completed
    Block *exit;
    const Poly *count;    // the exit is taken in this iteration, and in no earlier one
    const Poly *most;     // it is taken in this iteration at the latest
    const Poly *taken_at; // if it is taken, then in this iteration
} ExitCount;

typedef struct {
    Block *preheader; // both NULL unless the loop has both
    Block *latch;
    VEC(ExitCount) exits; // each dominates the next
    bool has_other_exits;
    const Poly *count; // how often the back edge is taken
    Integer most;      // INTEGER_INFINITY where no bound is known
} TripCounts;

const TripCounts *scev_trips(const Scev *scev, const Loop *loop);
// NULL unless the block is among the `exits` of its innermost loop.
const ExitCount *scev_exit(const Scev *scev, const Block *block);
// The value as that block leaves its innermost loop. NULL unless that is invariant in the loop.
const Poly *scev_exit_value(Scev *scev, Value *value, Reading reading, const Block *exiting);
// The constant that a value is in an early iteration of a loop that starts from constants, or NULL.
Value *scev_simulate(Scev *scev, const Loop *loop, Value *value, const Poly *iteration);

// ---- Proofs, from ranges, trip counts, and the branches and assumptions that dominate a block.
// False means that no proof was found.

enum { SCEV_PREMISE_LIMIT = 8 };
typedef struct {
    const Block *block;
    const Poly *premises[SCEV_PREMISE_LIMIT]; // each is taken not to be negative
    uint32_t premise_count;
} Place;

void scev_assume(Place *place, const Poly *not_negative);
// Takes the value not to be poison, so that its closed form fits its type.
void scev_assume_defined(Scev *scev, Place *place, Value *value, Reading reading);
bool scev_prove(Scev *scev, const Place *place, const Poly *not_negative);
bool scev_prove_within(Scev *scev, const Place *place, const Poly *poly, Interval range);
// What an icmp with an ordering predicate claims not to be negative.
const Poly *scev_slack(Scev *scev, Predicate predicate, Value *left, Value *right);
// These two hold wherever the values are not poison.
bool scev_prove_compare(Scev *scev, const Block *block, Predicate predicate, Value *left,
                        Value *right);
bool scev_prove_not_negative(Scev *scev, const Block *block, Value *value);

// Of the eight ordering predicates.
static inline bool scev_predicate_is_less(Predicate predicate) {
    return (predicate - ICMP_UGT) & 2;
}
static inline bool scev_predicate_is_strict(Predicate predicate) {
    return !((predicate - ICMP_UGT) & 1);
}
static inline Predicate scev_predicate_other_sign(Predicate predicate) {
    return (Predicate)(ICMP_UGT + ((predicate - ICMP_UGT) ^ 4));
}

// ---- Poison

enum { SCEV_DEFINED_LIMIT = 48 };
typedef struct {
    Value *items[SCEV_DEFINED_LIMIT];
    uint32_t count;
} DefinedValues;

// Adds the value, and some values that cannot be poison unless it is.
void scev_add_defined(Scev *scev, DefinedValues *defined, Value *value);
// Adds values that are not poison in that block, because a branch has depended on them.
void scev_add_branched_on(Scev *scev, DefinedValues *defined, const Block *block);
// It is among them, or is never poison.
bool scev_is_defined(const DefinedValues *defined, const Value *value);
