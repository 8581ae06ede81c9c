// What the files of scalar evolution share.
#pragma once

#include "core/analysis/evolution/evolution.h"

typedef struct {
    Value *value;
    const Poly *readings[3]; // the bits are there from the start, the others on demand
    bool is_leaf;
    bool busy[3];
    uint64_t undef_leaves;
    Value *base;
    const Recurrence *recurrence;
} Description;

// Something that holds in a block, and a link to all else that does.
typedef struct Fact {
    const struct Fact *next;
    const Poly *poly;
    uint32_t nonzero_width; // 0: `poly` is not negative; otherwise that many low bits are not all 0
    uint64_t atoms;         // a filter: see atom_bit
} Fact;

typedef struct {
    const Fact *facts;
    bool known;
    uint32_t exit; // 1 + its place among the exits of its loop, or 0
} BlockFacts;

struct Scev {
    Algebra algebra;
    Arena *arena;
    const LoopForest *forest;
    Description **descriptions; // by value id
    uint32_t value_count;
    Map other_descriptions; // of constants, globals and newer instructions
    uint32_t depth;         // of the recursion over operands

    BlockFacts *blocks;
    BlockList pending;
    bool has_assumptions;

    TripCounts *trips;
    // The loop whose exits are being counted. Its values are described without those counts, so
    // their descriptions are dropped afterwards.
    const Loop *counting;
    ValueList provisional;
};

static inline uint64_t atom_bit(const Atom *atom) {
    return UINT64_C(1) << (atom->rank % 64);
}

void scev_forget_provisional(Scev *scev);
const Fact *scev_facts(Scev *scev, const Block *block);

// The range of a leaf's atom.
Interval leaf_range(Scev *scev, Value *value);
bool leaf_may_be_undef(const Value *value);

// Describes a header's phi, or returns NULL.
const Poly *counter_describe(Scev *scev, Description *description, const Loop *loop);
// For the number out of an add, sub or mul with an overflow bit, the call; otherwise NULL.
const Instr *checked_arithmetic_of(const Instr *instr, Opcode *opcode);
// What a gep adds to its base, or NULL.
const Poly *gep_offset(Scev *scev, const Instr *gep, Reading reading, uint64_t *undef_leaves);
// Whether the flags of an add, sub, mul, shl, or, trunc or gep make that reading exact.
bool flags_forbid_wrap(const Instr *instr, Reading reading);

// The first iteration in which a condition differs from `stays_if`, by running the loop; or NULL.
const Poly *simulate_exit(Scev *scev, const Loop *loop, Value *condition, bool stays_if);

// Splits `a and b` (or `a or b`), also where it is written as a select.
bool condition_split(Value *condition, bool is_and, Value *parts[2]);
// The operand of a `not`, or NULL.
Value *condition_negated(Value *condition);
