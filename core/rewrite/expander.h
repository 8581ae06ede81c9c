// Turns the polynomials of scalar evolution back into instructions.
//
// What it builds has no flags and cannot trap, so it may stand anywhere that its leaves are
// available. It is poison only if one of the `defined` values is: only those are reused, and other
// leaves are frozen. A leaf that may be undef is read once, or is frozen.
#pragma once

#include "core/analysis/evolution/evolution.h"

enum { EXPAND_CHEAP = 4, EXPAND_ANY_COST = 1000 };

typedef struct {
    Scev *scev;
    Instr *before;
    // The result need only be right where all of these hold.
    Place place;
    DefinedValues defined;
    uint64_t undef_leaves; // of what the result will be combined with; it may read none of them
    uint32_t budget;       // in instructions, not counting casts; a division counts for several
} Expansion;

// Sets up an expansion before `before`, whose result matters only as `value` does in `block`.
void expansion_start(Expansion *expansion, Scev *scev, Instr *before, const Block *block,
                     Value *value);

// Both return NULL, and insert nothing, where they cannot do it within the budget.

// A value with the polynomial's bits. A pointer gets the provenance of `base`, or any for NULL.
Value *expand_value(const Expansion *expansion, const Poly *poly, Type *type, Value *base);
// Whether the number a is at most the number b.
Value *expand_at_most(const Expansion *expansion, const Poly *a, const Poly *b);
