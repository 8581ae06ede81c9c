// The nodes whose meaning is a function of scalar operands, and that function, by the rules of
// verify/semantics.
#pragma once

#include "verify/prove/induction/values.h"
#include "verify/semantics/symbolic.h"

enum { ARITHMETIC_OPERANDS = 8 };

typedef struct {
    const Node *node;
    const Instr *instr; // whose attributes and metadata apply, or NULL
    Operation operation;
    Node *const *operands;
    uint32_t count;
} Arithmetic;

bool arithmetic_of(const Node *node, Arithmetic *arithmetic);
// `known` is as for values_narrowed, or NULL.
Meaning arithmetic_meaning(Terms *terms, const Arithmetic *arithmetic, const Meaning *operands,
                           const TermMap *known);
// NULL where it is not modelled.
Term arithmetic_traps(Terms *terms, const Arithmetic *arithmetic, const Meaning *operands);
