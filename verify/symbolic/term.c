// The table of terms, the leaves, and the operations that have no algebra of their own: floats,
// arrays and binders.
#include "verify/symbolic/term_node.h"

// A select gives up on a longer chain of stores, so that n accesses cost linear time.
enum { STORES_SEARCHED = 128 };

typedef struct {
    TermOp op;
    Sort sort;
    uint64_t detail;
    uint32_t count;
    const Term *arguments;
} Shape;

static struct TermNode *new_node(Terms *terms, TermOp op, Sort sort, uint32_t count) {
    struct TermNode *node = arena_alloc(terms->arena, sizeof(*node) + count * sizeof(Term));
    node->op = op;
    node->id = terms->count++;
    node->bits = sort.bits;
    node->index_bits = sort.index_bits;
    node->count = count;
    return node;
}

Terms *terms_new(Arena *arena) {
    Terms *terms = ARENA_NEW(arena, Terms);
    terms->arena = arena;
    for (uint32_t i = 0; i < 2; i++) {
        struct TermNode *node = new_node(terms, TERM_CONSTANT, sort_bits(1), 0);
        node->value = wide_from_u64(arena, 1, i);
        terms->booleans[i] = node;
    }
    return terms;
}

Arena *terms_arena(const Terms *terms) {
    return terms->arena;
}

uint32_t terms_count(const Terms *terms) {
    return terms->count;
}

static bool has_shape(const void *item, const void *wanted) {
    Term node = item;
    const Shape *shape = wanted;
    if (node->op != shape->op || node->count != shape->count || node->detail != shape->detail ||
        node->bits != shape->sort.bits || node->index_bits != shape->sort.index_bits)
        return false;
    for (uint32_t i = 0; i < shape->count; i++)
        if (node->args[i] != shape->arguments[i])
            return false;
    return true;
}

Term term_intern(Terms *terms, TermOp op, Sort sort, uint64_t detail, uint32_t count,
                 const Term *arguments) {
    uint64_t hash = hash_mix(hash_mix(1, (uint64_t)sort.bits << 8 | op), detail);
    for (uint32_t i = 0; i < count; i++)
        hash = hash_mix(hash, arguments[i]->id);
    Term known =
        map_find(&terms->table, hash, has_shape, &(Shape){op, sort, detail, count, arguments});
    if (known)
        return known;
    struct TermNode *node = new_node(terms, op, sort, count);
    node->detail = detail;
    for (uint32_t i = 0; i < count; i++) {
        node->args[i] = arguments[i];
        node->depth = MAX(node->depth, arguments[i]->depth + 1);
    }
    map_add(terms->arena, &terms->table, hash, node);
    return node;
}

static bool has_value(const void *item, const void *wanted) {
    Term node = item;
    const Wide *value = wanted;
    return term_is_constant(node) && node->bits == value->bits &&
           (value->bits <= 64 ? node->value.small == value->small
                              : wide_equal(node->value, *value));
}

Term term_constant(Terms *terms, Wide value) {
    if (value.bits == 1)
        return terms->booleans[value.small];
    uint64_t hash =
        hash_mix(hash_mix(2, value.bits), value.bits <= 64 ? value.small : wide_hash(value));
    Term known = map_find(&terms->table, hash, has_value, &value);
    if (known)
        return known;
    struct TermNode *node = new_node(terms, TERM_CONSTANT, sort_bits(value.bits), 0);
    node->value = wide_copy(terms->arena, value);
    map_add(terms->arena, &terms->table, hash, node);
    return node;
}

Term term_u64(Terms *terms, uint32_t bits, uint64_t value) {
    return term_constant(terms, wide_from_u64(terms->arena, bits, value));
}

Term term_i64(Terms *terms, uint32_t bits, int64_t value) {
    return term_constant(terms, wide_from_i64(terms->arena, bits, value));
}

Term term_bool(Terms *terms, bool value) {
    return terms->booleans[value];
}

Term term_tagged_variable(Terms *terms, Sort sort, const char *name, uint64_t tag) {
    struct TermNode *node = new_node(terms, TERM_VARIABLE, sort, 0);
    node->detail = tag;
    node->name = name;
    return node;
}

Term term_variable(Terms *terms, Sort sort, const char *name) {
    return term_tagged_variable(terms, sort, name, 0);
}

Term term_apply(Terms *terms, uint64_t symbol, Sort result, uint32_t count, const Term *arguments) {
    return term_intern(terms, TERM_APPLY, result, symbol, count, arguments);
}

Term term_float(Terms *terms, FloatStep step, const Term *operands) {
    uint32_t count = float_operand_count(step.kind);
    Term arguments[3] = {0};
    Wide values[3] = {0};
    bool constant = true;
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] = operands[i];
        constant &= term_is_constant(operands[i]);
        if (constant)
            values[i] = operands[i]->value;
    }
    if (constant)
        return term_constant(terms, float_evaluate(terms->arena, step, values));
    if (step.kind == FLOAT_FROM_SIGNED && operands[0]->op == TERM_SEXT)
        arguments[0] = operands[0]->args[0];
    // These commute exactly, because every NaN result is the same NaN.
    if (step.kind == FLOAT_ADD || step.kind == FLOAT_MUL || step.kind == FLOAT_FMA)
        term_order_pair(&arguments[0], &arguments[1]);
    uint64_t detail = step.kind | (uint64_t)step.from << 8 | (uint64_t)step.to << 16;
    return term_intern(terms, TERM_FLOAT, sort_bits(step.result_bits), detail, count, arguments);
}

FloatStep term_float_step(Term a) {
    return (FloatStep){(FloatOperator)(a->detail & 0xff), (TypeKind)(a->detail >> 8 & 0xff),
                       (TypeKind)(a->detail >> 16), a->bits};
}

Term term_fill(Terms *terms, uint32_t index_bits, Term element) {
    return term_intern(terms, TERM_FILL, sort_array(index_bits, element->bits), 0, 1, &element);
}

Term term_select(Terms *terms, Term array, Term index) {
    REQUIRE(array->index_bits == index->bits);
    for (uint32_t step = 0; step < STORES_SEARCHED && array->op == TERM_STORE; step++) {
        Term stored = array->args[1], wanted = index;
        term_cancel(terms, &stored, &wanted);
        if (stored == wanted)
            return array->args[2];
        if (!term_is_constant(stored) || !term_is_constant(wanted))
            break;
        array = array->args[0];
    }
    if (array->op == TERM_FILL)
        return array->args[0];
    // The body may select from another lambda, so this nests, up to a limit.
    if (array->op == TERM_LAMBDA && terms->lambdas_open < TERM_FLAT_LIMIT) {
        TermMap map = {0};
        term_map_put(terms, &map, array->args[0], index);
        terms->lambdas_open++;
        Term element = term_instantiate(terms, &map, array->args[1], array->args[0]->id);
        terms->lambdas_open--;
        return element;
    }
    return term_intern_pair(terms, TERM_SELECT, array->bits, array, index);
}

Term term_store(Terms *terms, Term array, Term index, Term element) {
    REQUIRE(array->index_bits == index->bits && array->bits == element->bits);
    if (array->op == TERM_STORE && array->args[1] == index)
        array = array->args[0];
    if (element->op == TERM_SELECT && element->args[0] == array && element->args[1] == index)
        return array;
    if (array->op == TERM_FILL && array->args[0] == element)
        return array;
    return term_intern(terms, TERM_STORE, term_sort(array), 0, 3, (Term[]){array, index, element});
}

Term term_lambda(Terms *terms, Term index_variable, Term element) {
    REQUIRE(index_variable->op == TERM_VARIABLE);
    if (element->id < index_variable->id || term_is_constant(element))
        return term_fill(terms, index_variable->bits, element);
    return term_intern(terms, TERM_LAMBDA, sort_array(index_variable->bits, element->bits), 0, 2,
                       (Term[]){index_variable, element});
}

Term term_forall(Terms *terms, uint32_t count, const Term *variables, Term body) {
    if (!count || term_is_constant(body))
        return body;
    Term *arguments = ARENA_ARRAY(terms->arena, Term, count + 1);
    memcpy(arguments, variables, count * sizeof(Term));
    arguments[count] = body;
    return term_intern(terms, TERM_FORALL, sort_bits(1), 0, count + 1, arguments);
}
