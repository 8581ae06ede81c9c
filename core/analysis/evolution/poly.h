// The expressions of scalar evolution: polynomials over the mathematical integers. They have no
// width and never overflow, so they carry no flags; where the IR's arithmetic may wrap, an atom
// says so. An add recurrence {a,+,b,+,c} is a + b*k + c*choose(k, 2), with k its loop's iteration.
//
// Polynomials and atoms are interned: equal ones are one pointer. Their size is limited, which
// bounds all recursion over them. Past a limit a constructor returns NULL, and every constructor
// returns NULL when it is given NULL.
#pragma once

#include "core/analysis/evolution/interval.h"
#include "core/analysis/loops.h"

enum {
    POLY_TERM_LIMIT = 10,
    POLY_FACTOR_LIMIT = 4,
    POLY_DEGREE_LIMIT = 4,
    POLY_SIZE_LIMIT = 64,
};

typedef struct Atom Atom;
typedef struct Poly Poly;

typedef enum {
    ATOM_VALUE,     // `value`, read with a sign if it is an integer and without if it is a pointer
    ATOM_ITERATION, // how often `loop` has taken its back edge since it was last entered
    ATOM_WRAP,      // the low `width` bits of `left`, read as `is_signed` says
    ATOM_QUOTIENT,  // `left` / `right`, rounded down; 0 unless `right` is positive
    ATOM_REMAINDER, // what that leaves; 0 unless `right` is positive
    ATOM_MAX,       // of `left` and `right`
    ATOM_MIN,
    ATOM_CHOOSE,  // the binomial coefficient of `left` over `width`
    ATOM_PRODUCT, // of the first `width` of `factors`, none of which is a product
} AtomKind;

// What a polynomial or an atom depends on.
typedef struct {
    const Block *home; // the last block that defines a part of it; NULL if there is none
    uint32_t size;     // as a tree
    bool iterates;     // it holds an ATOM_ITERATION
} Extent;

struct Atom {
    AtomKind kind;
    bool is_signed;
    uint32_t width;
    Value *value;
    const Loop *loop;
    const Poly *left;
    const Poly *right;
    const Atom *factors[POLY_FACTOR_LIMIT];

    Interval range; // wherever it is defined
    Extent extent;
    uint64_t rank; // unique; higher for an atom that is defined later
    const Poly *poly;
};

typedef struct {
    Integer coefficient; // never 0
    const Atom *atom;
} Summand;

typedef struct {
    Integer constant;
    const Summand *terms; // by falling rank
    uint32_t count;
} Sum;

struct Poly {
    Sum sum;
    Extent extent;
};

// Set the first two fields and leave the others zero.
typedef struct {
    Arena *arena;
    const LoopForest *forest;
    Map polys;
    Map atoms;
} Algebra;

// a * a_factor + b * b_factor, with its terms in `storage`. False past a limit.
bool sum_combine(Sum *result, Summand storage[POLY_TERM_LIMIT], const Sum *a, Integer a_factor,
                 const Sum *b, Integer b_factor);
Interval sum_range(const Sum *sum);

const Poly *poly_constant(Algebra *algebra, Integer value);
// The first range that a value is given stays. It must hold wherever the value is not poison.
const Poly *poly_value(Algebra *algebra, Value *value, uint32_t width, Interval range);
const Poly *poly_iteration(Algebra *algebra, const Loop *loop);
// Narrows the range of the loop's iteration.
void poly_limit_iteration(Algebra *algebra, const Loop *loop, Integer most);

// a + b * factor.
const Poly *poly_add_scaled(Algebra *algebra, const Poly *a, const Poly *b, Integer factor);
// a * factor + offset.
const Poly *poly_affine(Algebra *algebra, const Poly *a, Integer factor, Integer offset);
const Poly *poly_multiply(Algebra *algebra, const Poly *a, const Poly *b);
const Poly *poly_quotient(Algebra *algebra, const Poly *a, const Poly *b);
const Poly *poly_remainder(Algebra *algebra, const Poly *a, const Poly *b);
// `kind` is ATOM_MAX or ATOM_MIN.
const Poly *poly_extreme(Algebra *algebra, AtomKind kind, const Poly *a, const Poly *b);
const Poly *poly_choose(Algebra *algebra, const Poly *a, uint32_t count);
// The normal form among the polynomials with the same low `width` bits, for 1 to 64.
const Poly *poly_reduce(Algebra *algebra, const Poly *a, uint32_t width);
const Poly *poly_wrap(Algebra *algebra, const Poly *a, uint32_t width, bool is_signed);

static inline const Poly *poly_add(Algebra *algebra, const Poly *a, const Poly *b) {
    return poly_add_scaled(algebra, a, b, 1);
}
static inline const Poly *poly_subtract(Algebra *algebra, const Poly *a, const Poly *b) {
    return poly_add_scaled(algebra, a, b, -1);
}
static inline const Poly *poly_offset(Algebra *algebra, const Poly *a, Integer offset) {
    return poly_affine(algebra, a, 1, offset);
}
static inline Interval poly_range(const Poly *a) {
    return sum_range(&a->sum);
}
static inline bool poly_is_constant(const Poly *a) {
    return a && !a->sum.count;
}
static inline bool poly_equals(const Poly *a, Integer value) {
    return poly_is_constant(a) && a->sum.constant == value;
}
// NULL unless the polynomial is just one atom.
static inline const Atom *poly_as_atom(const Poly *a) {
    return a->sum.count && a->sum.terms[0].atom->poly == a ? a->sum.terms[0].atom : NULL;
}
// All its coefficients, and its constant, are multiples of the number.
bool poly_is_multiple(const Poly *a, Integer number);

// ---- Recurrences. The polynomial must be one that is defined somewhere in the loop.

static inline bool poly_is_invariant(const Algebra *algebra, const Poly *a, const Loop *loop) {
    return a && !(a->extent.home && loop_contains(algebra->forest, loop, a->extent.home));
}
// With `iteration` in the place of the loop's iteration.
const Poly *poly_at(Algebra *algebra, const Poly *a, const Loop *loop, const Poly *iteration);
// Whether it is start + step * iteration, for a start and a step that are invariant.
bool poly_as_affine(Algebra *algebra, const Poly *a, const Loop *loop, const Poly **start,
                    const Poly **step);
// The sum of its values in all the earlier iterations. NULL unless it is a polynomial in the
// iteration with invariant coefficients.
const Poly *poly_accumulate(Algebra *algebra, const Poly *a, const Loop *loop);
