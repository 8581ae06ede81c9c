// Hash-consed terms over bit vectors. Equal terms are equal pointers, and every constructor returns
// a normal form, so many equal values are equal terms too. Constants fold; each operation is total,
// as in SMT-LIB. A boolean is a bit vector of width 1. Nothing recurses on the depth of a term.
//
//   Terms *terms = terms_new(arena);
//   Term x = term_variable(terms, sort_bits(32), "x");
//   term_sub(terms, term_add(terms, x, y), y) == x
#pragma once

#include "core/support/vec.h"
#include "verify/semantics/float.h"

typedef struct Terms Terms;
typedef const struct TermNode *Term;
typedef VEC(Term) TermList;

typedef struct {
    uint32_t bits;       // of a bit vector or of an array's elements; 0 for a token
    uint32_t index_bits; // 0 unless it is an array
} Sort;

static inline Sort sort_bits(uint32_t bits) {
    return (Sort){bits, 0};
}
static inline Sort sort_array(uint32_t index_bits, uint32_t element_bits) {
    return (Sort){element_bits, index_bits};
}
// Opaque values, such as states of memory. They allow term_equal, term_ite and term_apply.
static inline Sort sort_token(void) {
    return (Sort){0, 0};
}

// The nodes of the normal form. The other operations are spelt with these.
typedef enum {
    TERM_CONSTANT, // value
    TERM_VARIABLE, // name
    TERM_APPLY,    // the uninterpreted function `detail` of the arguments
    TERM_SUM,      // arguments c0, c1, x1, c2, x2...: c0 + c1 * x1 + c2 * x2..., c constants
    TERM_MUL,
    TERM_UDIV,
    TERM_UREM,
    TERM_SDIV,
    TERM_SREM,
    TERM_SHL,
    TERM_LSHR,
    TERM_ASHR,
    TERM_NOT,
    TERM_AND,
    TERM_OR,
    TERM_XOR,
    TERM_CONCAT,  // two or more arguments, the most significant first
    TERM_EXTRACT, // `bits` bits from bit `detail` upwards
    TERM_SEXT,
    TERM_ITE,
    TERM_EQUAL,
    TERM_ULT,
    TERM_SLT,
    TERM_OVERFLOW, // `detail` is an Overflow
    TERM_FLOAT,    // see term_float_step
    TERM_FILL,     // the array whose every element is the argument
    TERM_SELECT,   // array, index
    TERM_STORE,    // array, index, element
    TERM_LAMBDA,   // variable, element
    TERM_FORALL,   // variables..., body
} TermOp;

struct TermNode {
    TermOp op;
    uint32_t id;         // dense, and greater than the ids of the arguments
    uint32_t bits;       // as in Sort
    uint32_t index_bits; // as in Sort
    uint32_t count;      // of arguments
    uint32_t depth;      // 0 for a leaf
    union {
        Wide value;
        struct {
            uint64_t detail; // in a variable: its tag
            const char *name;
        };
    };
    Term args[];
};

// Everything lives in the arena. Making one costs a few hundred bytes.
Terms *terms_new(Arena *arena);
Arena *terms_arena(const Terms *terms);
// Every id is below this.
uint32_t terms_count(const Terms *terms);

static inline Sort term_sort(Term a) {
    return (Sort){a->bits, a->index_bits};
}
static inline bool term_is_constant(Term a) {
    return a->op == TERM_CONSTANT;
}
// All ones and all zeros, of any width.
static inline bool term_is_true(Term a) {
    return term_is_constant(a) && wide_is_all_ones(a->value);
}
static inline bool term_is_false(Term a) {
    return term_is_constant(a) && wide_is_zero(a->value);
}

// How many low bits hold the value, as far as its outermost operation shows.
uint32_t term_unsigned_bits(Term a);
uint32_t term_signed_bits(Term a);

// Leaves ------------------------------------------------------------------------------------------

Term term_constant(Terms *terms, Wide value);
Term term_u64(Terms *terms, uint32_t bits, uint64_t value);
Term term_i64(Terms *terms, uint32_t bits, int64_t value);
Term term_bool(Terms *terms, bool value);
// A new variable at each call. The name is only for printing, is not copied, and may be NULL.
Term term_variable(Terms *terms, Sort sort, const char *name);
// The same with a number of the caller's in `detail`.
Term term_tagged_variable(Terms *terms, Sort sort, const char *name, uint64_t tag);
// A function is known by its symbol together with its sorts. With no arguments this is a variable
// that can be found again by its symbol.
Term term_apply(Terms *terms, uint64_t symbol, Sort result, uint32_t count, const Term *arguments);

// Bit vectors. Both operands have one width.
// -------------------------------------------------------

Term term_add(Terms *terms, Term a, Term b);
Term term_sub(Terms *terms, Term a, Term b);
Term term_neg(Terms *terms, Term a);
Term term_mul(Terms *terms, Term a, Term b);
// By zero: as in wide.h.
Term term_udiv(Terms *terms, Term a, Term b);
Term term_urem(Terms *terms, Term a, Term b);
Term term_sdiv(Terms *terms, Term a, Term b);
Term term_srem(Terms *terms, Term a, Term b);
// A shift by the width or more moves every bit out.
Term term_shl(Terms *terms, Term a, Term amount);
Term term_lshr(Terms *terms, Term a, Term amount);
Term term_ashr(Terms *terms, Term a, Term amount);
// Bitwise, and so the connectives of booleans too.
Term term_not(Terms *terms, Term a);
Term term_and(Terms *terms, Term a, Term b);
Term term_or(Terms *terms, Term a, Term b);
Term term_xor(Terms *terms, Term a, Term b);
Term term_implies(Terms *terms, Term a, Term b);

Term term_concat(Terms *terms, Term high, Term low);
// The most significant part comes first. Cheaper than a chain of term_concat.
Term term_concat_all(Terms *terms, uint32_t count, const Term *parts);
Term term_extract(Terms *terms, Term a, uint32_t low, uint32_t bits);
// To `bits` bits. Both truncate where that is fewer.
Term term_zext(Terms *terms, Term a, uint32_t bits);
Term term_sext(Terms *terms, Term a, uint32_t bits);

// Of any sort.
Term term_ite(Terms *terms, Term condition, Term then, Term otherwise);
Term term_equal(Terms *terms, Term a, Term b);
Term term_distinct(Terms *terms, Term a, Term b);

Term term_ult(Terms *terms, Term a, Term b);
Term term_ule(Terms *terms, Term a, Term b);
Term term_slt(Terms *terms, Term a, Term b);
Term term_sle(Terms *terms, Term a, Term b);

typedef enum {
    OVERFLOW_UADD,
    OVERFLOW_SADD,
    OVERFLOW_USUB,
    OVERFLOW_SSUB,
    OVERFLOW_UMUL,
    OVERFLOW_SMUL,
} Overflow;

static inline bool overflow_is_signed(Overflow kind) {
    return kind == OVERFLOW_SADD || kind == OVERFLOW_SSUB || kind == OVERFLOW_SMUL;
}

// Whether the exact result does not fit. Use this and not an encoding of your own: the provers
// move extensions through arithmetic whose overflow they see excluded.
Term term_overflows(Terms *terms, Overflow kind, Term a, Term b);

// IEEE 754 on bit patterns: float_evaluate as a term.
Term term_float(Terms *terms, FloatStep step, const Term *operands);
FloatStep term_float_step(Term a);

// Arrays and binders
// -------------------------------------------------------------------------------

Term term_fill(Terms *terms, uint32_t index_bits, Term element);
// Looks through stores at indices that are plainly equal or plainly different, and through lambdas.
Term term_select(Terms *terms, Term array, Term index);
Term term_store(Terms *terms, Term array, Term index, Term element);
// A bound variable must not occur outside its binder, nor be substituted.
Term term_lambda(Terms *terms, Term index_variable, Term element);
Term term_forall(Terms *terms, uint32_t count, const Term *variables, Term body);

// Walking, substitution and evaluation
// -------------------------------------------------------------

// From terms to terms, in the arena of the terms. A zeroed one is empty.
typedef struct {
    struct TermMapSlot *slots;
    uint32_t count;
    uint32_t capacity;
} TermMap;

Term term_map_get(const TermMap *map, Term key); // or NULL
void term_map_put(Terms *terms, TermMap *map, Term key, Term value);
void term_map_clear(TermMap *map);

// Appends to `order` the terms below `root`, and `root`, that are not yet keys of `seen`, arguments
// first, and maps each to itself. Keys that were put there before cut the walk.
void term_collect(Terms *terms, Term root, TermMap *seen, TermList *order);
// The operation of `like` on other arguments of the same sorts.
Term term_rebuild(Terms *terms, Term like, const Term *arguments);
// Replaces the keys of `map`, which may be any terms, all at once, and normalizes. The map also
// remembers every result, so later calls with it are cheap; add no keys to it after the first.
Term term_substitute(Terms *terms, TermMap *map, Term root);

// Sees each term after its arguments have been rewritten and it has been rebuilt from them, and
// returns its replacement, or `rebuilt`. It may make terms and start other rewrites.
typedef Term (*TermRewriter)(void *context, Term original, Term rebuilt);
// term_substitute with a hook. To evaluate under an assignment, have the hook give a constant for
// each variable and application: all else folds, but for quantifiers and arrays.
Term term_rewrite(Terms *terms, TermMap *map, Term root, TermRewriter rewriter, void *context);

// In infix notation for people; what lies deeper than a few levels is elided.
void term_print(Buffer *out, Term a);
