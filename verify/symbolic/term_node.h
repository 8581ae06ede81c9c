// What the files that build terms share. Others use term.h.
#pragma once

#include "core/support/map.h"
#include "verify/symbolic/term.h"

// Sums, conjunctions and the like are flattened up to this many operands and nested beyond it, so
// that a long chain costs linear time.
enum { TERM_FLAT_LIMIT = 16 };

struct Terms {
    Arena *arena;
    Map table;
    uint32_t count;
    Term booleans[2];
    // Truncation moves into arithmetic by recursion, which these two keep shallow.
    uint32_t truncations_open;
    uint32_t truncations_left;
    uint32_t lambdas_open;
    TermList parts;             // a stack of operands, for calls that nest
    VEC(struct TermVisit) walk; // the stack of term_collect and term_rewrite
};

// The node with exactly these contents, which the caller has normalized.
Term term_intern(Terms *terms, TermOp op, Sort sort, uint64_t detail, uint32_t count,
                 const Term *arguments);

static inline Term term_intern_pair(Terms *terms, TermOp op, uint32_t bits, Term a, Term b) {
    return term_intern(terms, op, sort_bits(bits), 0, 2, (Term[]){a, b});
}

// The order of the operands of a commutative operation: a constant comes last.
static inline void term_order_pair(Term *a, Term *b) {
    bool first = term_is_constant(*a);
    if (first != term_is_constant(*b) ? first : (*a)->id > (*b)->id) {
        Term other = *a;
        *a = *b;
        *b = other;
    }
}

// The parts of a concatenation, or the term itself as its only part.
static inline const Term *term_parts(const Term *a, uint32_t *count) {
    *count = (*a)->op == TERM_CONCAT ? (*a)->count : 1;
    return (*a)->op == TERM_CONCAT ? (*a)->args : a;
}

// A sum or a product, on its low `bits` bits.
Term term_truncate_arithmetic(Terms *terms, Term a, uint32_t bits);
// The sum with the arguments of a TERM_SUM.
Term term_sum(Terms *terms, uint32_t count, const Term *arguments);
// Where a = b comes down to a comparison of constants, of a term with a constant or of two terms,
// replaces the two sides by those.
void term_cancel(Terms *terms, Term *a, Term *b);
// term_substitute that leaves alone the terms whose id is below `oldest`.
Term term_instantiate(Terms *terms, TermMap *map, Term root, uint32_t oldest);
