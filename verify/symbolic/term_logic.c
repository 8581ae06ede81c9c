// Bitwise operations, which are the connectives too, and if-then-else. Operands are flat sets in
// the order of their ids. Masking with a constant, and combining values whose unknown bits do not
// overlap, give concatenations: that is what turns SROA's integer arithmetic back into bytes.
#include "verify/symbolic/term_node.h"

// A constant with more runs of equal bits than this stays a mask.
enum { MASK_RUNS = 8 };

typedef struct {
    uint32_t count;
    Term items[2 * TERM_FLAT_LIMIT + 1];
} Operands;

static Term bitwise(Terms *terms, TermOp op, Term a, Term b);

Term term_not(Terms *terms, Term a) {
    if (term_is_constant(a))
        return term_constant(terms, wide_not(terms->arena, a->value));
    if (a->op == TERM_NOT)
        return a->args[0];
    if (a->op == TERM_SUM && a->count / 2 <= TERM_FLAT_LIMIT)
        return term_sub(terms, term_i64(terms, a->bits, -1), a);
    return term_intern(terms, TERM_NOT, sort_bits(a->bits), 0, 1, &a);
}

static bool are_complements(Term a, Term b) {
    return (a->op == TERM_NOT && a->args[0] == b) || (b->op == TERM_NOT && b->args[0] == a);
}

// The lowest bit of the run that holds bit `top - 1`: a part, or equal bits of a constant part.
static uint32_t run_start(Term a, uint32_t top, bool *constant) {
    uint32_t count, bottom = a->bits;
    const Term *part = term_parts(&a, &count);
    while ((bottom -= (*part)->bits) >= top)
        part++;
    *constant = term_is_constant(*part);
    if (!*constant)
        return bottom;
    uint32_t at = top - 1 - bottom;
    while (at && wide_bit((*part)->value, at - 1) == wide_bit((*part)->value, at))
        at--;
    return bottom + at;
}

// The operation run by run, where that leaves work in at most one run; otherwise NULL.
static Term by_runs(Terms *terms, TermOp op, Term a, Term b) {
    bool both = a->op == TERM_CONCAT && b->op == TERM_CONCAT;
    if (a->op != TERM_CONCAT && b->op != TERM_CONCAT && (!term_is_constant(b) || op == TERM_XOR))
        return NULL;
    uint32_t limit = MASK_RUNS + (a->op == TERM_CONCAT ? 2 * a->count : 0) +
                     (b->op == TERM_CONCAT ? 2 * b->count : 0);
    uint32_t runs = 0, unknown = 0;
    bool first, second;
    for (uint32_t top = a->bits; top; runs++) {
        uint32_t start = run_start(a, top, &first), other = run_start(b, top, &second);
        top = MAX(start, other);
        unknown += !first && !second;
        if (runs == limit || unknown > both)
            return NULL;
    }
    Term *parts = ARENA_ARRAY(terms->arena, Term, runs);
    for (uint32_t top = a->bits, i = 0; top; i++) {
        uint32_t start = run_start(a, top, &first), other = run_start(b, top, &second);
        start = MAX(start, other);
        Term left = term_extract(terms, a, start, top - start);
        Term right = term_extract(terms, b, start, top - start);
        parts[i] = bitwise(terms, op, left, right);
        top = start;
    }
    return term_concat_all(terms, runs, parts);
}

static const Term *operands_of(TermOp op, const Term *a, uint32_t *count) {
    bool flat = (*a)->op == op && (*a)->count <= TERM_FLAT_LIMIT;
    *count = flat ? (*a)->count : 1;
    return flat ? (*a)->args : a;
}

static bool contains(const Term *items, uint32_t count, Term a) {
    for (uint32_t i = 0; i < count; i++)
        if (items[i] == a)
            return true;
    return false;
}

// Under xor a second copy cancels the first.
static void insert(Operands *set, TermOp op, Term a) {
    uint32_t at = 0;
    while (at < set->count && set->items[at]->id < a->id)
        at++;
    Term *item = &set->items[at];
    if (at == set->count || *item != a) {
        memmove(item + 1, item, (set->count++ - at) * sizeof(Term));
        *item = a;
    } else if (op == TERM_XOR) {
        memmove(item, item + 1, (--set->count - at) * sizeof(Term));
    }
}

static TermOp dual_of(TermOp op) {
    return op == TERM_AND ? TERM_OR : TERM_AND;
}

// x & ~x, and x & y & ~(x & y); dually for or.
static bool has_complement(const Operands *set, TermOp op) {
    for (uint32_t i = 0; i < set->count; i++) {
        if (set->items[i]->op != TERM_NOT)
            continue;
        uint32_t count, found = 0;
        const Term *negated = operands_of(op, set->items[i]->args, &count);
        while (found < count && contains(set->items, set->count, negated[found]))
            found++;
        if (found == count)
            return true;
    }
    return false;
}

// x & (x | y) = x, and dually.
static void drop_absorbed(Operands *set, TermOp op) {
    for (uint32_t i = set->count; i--;) {
        Term item = set->items[i];
        bool absorbed = false;
        for (uint32_t k = 0; item->op == dual_of(op) && k < item->count && !absorbed; k++)
            absorbed = contains(set->items, i, item->args[k]);
        if (absorbed)
            memmove(&set->items[i], &set->items[i + 1], (--set->count - i) * sizeof(Term));
    }
}

static Term from_operands(Terms *terms, TermOp op, const Operands *set) {
    return set->count == 1
               ? set->items[0]
               : term_intern(terms, op, term_sort(set->items[0]), 0, set->count, set->items);
}

// (p & c) | (p & ~c) = p, which is how path conditions meet again; and dually. Otherwise NULL.
static Term resolve(Terms *terms, TermOp op, Term a, Term b) {
    if (a->op != dual_of(op) || b->op != a->op || a->count != b->count)
        return NULL;
    Operands common;
    common.count = 0;
    Term only = NULL;
    for (uint32_t i = 0; i < a->count; i++) {
        if (contains(b->args, b->count, a->args[i]))
            common.items[common.count++] = a->args[i];
        else if (only)
            return NULL;
        else
            only = a->args[i];
    }
    for (uint32_t i = 0; only && i < b->count; i++)
        if (are_complements(only, b->args[i]) && !contains(a->args, a->count, b->args[i]))
            return from_operands(terms, a->op, &common);
    return NULL;
}

static Wide fold(Arena *arena, TermOp op, Wide a, Wide b) {
    return (op == TERM_AND ? wide_and : op == TERM_OR ? wide_or : wide_xor)(arena, a, b);
}

static Term merge(Terms *terms, TermOp op, Term a, Term b) {
    Term neutral = term_i64(terms, a->bits, op == TERM_AND ? -1 : 0), constant = neutral;
    Operands set;
    set.count = 0;
    for (uint32_t side = 0; side < 2; side++) {
        uint32_t count;
        const Term *items = operands_of(op, side ? &b : &a, &count);
        for (uint32_t i = 0; i < count; i++) {
            if (term_is_constant(items[i]))
                constant =
                    term_constant(terms, fold(terms->arena, op, constant->value, items[i]->value));
            else
                insert(&set, op, items[i]);
        }
    }
    bool saturated = op == TERM_AND ? term_is_false(constant) : term_is_true(constant);
    if (op != TERM_XOR) {
        if (saturated || has_complement(&set, op))
            return term_not(terms, neutral);
        drop_absorbed(&set, op);
    }
    if (!set.count)
        return constant;
    if (constant != neutral && !saturated)
        set.items[set.count++] = constant;
    Term result = from_operands(terms, op, &set);
    return saturated ? term_not(terms, result) : result;
}

static Term bitwise(Terms *terms, TermOp op, Term a, Term b) {
    REQUIRE(a->bits == b->bits);
    term_order_pair(&a, &b);
    if (term_is_constant(b)) {
        if (wide_is_zero(b->value))
            return op == TERM_AND ? b : a;
        if (wide_is_all_ones(b->value))
            return op == TERM_AND ? a : op == TERM_OR ? b : term_not(terms, a);
        if (term_is_constant(a))
            return term_constant(terms, fold(terms->arena, op, a->value, b->value));
    }
    if (a == b)
        return op == TERM_XOR ? term_u64(terms, a->bits, 0) : a;
    Term simpler = a->bits > 1 ? by_runs(terms, op, a, b) : NULL;
    if (simpler)
        return simpler;
    if (op != TERM_XOR) {
        simpler = resolve(terms, op, a, b);
        return simpler ? simpler : merge(terms, op, a, b);
    }
    bool left = a->op == TERM_NOT, right = b->op == TERM_NOT;
    Term result = merge(terms, op, left ? a->args[0] : a, right ? b->args[0] : b);
    return left != right ? term_not(terms, result) : result;
}

Term term_and(Terms *terms, Term a, Term b) {
    return bitwise(terms, TERM_AND, a, b);
}

Term term_or(Terms *terms, Term a, Term b) {
    return bitwise(terms, TERM_OR, a, b);
}

Term term_xor(Terms *terms, Term a, Term b) {
    return bitwise(terms, TERM_XOR, a, b);
}

Term term_implies(Terms *terms, Term a, Term b) {
    return term_or(terms, term_not(terms, a), b);
}

// Choices between booleans, or between 0 and 1 or -1, need no if-then-else. Otherwise NULL.
static Term ite_as_logic(Terms *terms, Term condition, Term then, Term otherwise) {
    if (then->bits == 1) {
        if (then == condition || term_is_true(then))
            return term_or(terms, condition, otherwise);
        if (otherwise == condition || term_is_false(otherwise))
            return term_and(terms, condition, then);
        if (term_is_false(then))
            return term_and(terms, term_not(terms, condition), otherwise);
        if (term_is_true(otherwise))
            return term_implies(terms, condition, then);
        return are_complements(then, otherwise) ? term_xor(terms, condition, otherwise) : NULL;
    }
    bool negated = term_is_false(then);
    Term set = negated ? otherwise : then;
    if (!(negated || term_is_false(otherwise)) || !term_is_constant(set) ||
        !(wide_is_one(set->value) || term_is_true(set)))
        return NULL;
    Term bit = negated ? term_not(terms, condition) : condition;
    return (term_is_true(set) ? term_sext : term_zext)(terms, bit, set->bits);
}

Term term_ite(Terms *terms, Term condition, Term then, Term otherwise) {
    REQUIRE(condition->bits == 1 && then->bits == otherwise->bits &&
            then->index_bits == otherwise->index_bits);
    if (term_is_constant(condition))
        return term_is_true(condition) ? then : otherwise;
    if (condition->op == TERM_NOT)
        return term_ite(terms, condition->args[0], otherwise, then);
    if (then->op == TERM_ITE && then->args[0] == condition)
        then = then->args[1];
    if (otherwise->op == TERM_ITE && otherwise->args[0] == condition)
        otherwise = otherwise->args[2];
    if (then == otherwise)
        return then;
    if (condition->op == TERM_EQUAL && contains(condition->args, 2, then) &&
        contains(condition->args, 2, otherwise))
        return otherwise;
    Term logic = then->index_bits ? NULL : ite_as_logic(terms, condition, then, otherwise);
    return logic ? logic
                 : term_intern(terms, TERM_ITE, term_sort(then), 0, 3,
                               (Term[]){condition, then, otherwise});
}
