// Terms as Z3's linear integer arithmetic. Counters, comparisons and extensions are then a small
// linear problem, where bit by bit they would take a long search.
//
// A bit vector has a signed and an unsigned reading, and wrapping subtracts a multiple of 2^width,
// so all that is linear is exact. Products, bitwise operations and the like become uninterpreted
// functions with a few true bounds. The result thus has every solution that the term has.
#pragma once

#include "verify/smt/translate.h"

typedef struct {
    Translator *translator; // for its context and its errors
    TermMap seen;
    TermList order;
    VEC(struct Readings *) readings; // by term id
    Map quotients;
} IntegerTranslator;

// Whether integers_translate takes the term: it has no arrays, binders or very wide vectors.
// `exact` tells whether every solution over the integers is one of the term.
bool integers_apply(IntegerTranslator *self, Term root, bool *exact);
// The boolean term, and with `bounded` the constraints on the unknowns that it brings in.
Z3_ast integers_translate(IntegerTranslator *self, Term root, bool bounded);
