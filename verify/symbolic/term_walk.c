// Maps of terms, and the walks that collect, substitute and rewrite. The walks share one explicit
// stack, each using the part above where it began, so a rewriter may start another walk.
#include "verify/symbolic/term_node.h"

struct TermMapSlot {
    Term key;
    Term value;
};

struct TermVisit {
    Term term;
    uint32_t next; // argument
};

static struct TermMapSlot *find_slot(const TermMap *map, Term key) {
    uint32_t mask = map->capacity - 1;
    uint32_t index = (key->id * UINT32_C(0x9e3779b1)) >> __builtin_clz(mask);
    while (map->slots[index].key && map->slots[index].key != key)
        index = (index + 1) & mask;
    return &map->slots[index];
}

Term term_map_get(const TermMap *map, Term key) {
    return map->count ? find_slot(map, key)->value : NULL;
}

void term_map_put(Terms *terms, TermMap *map, Term key, Term value) {
    if (map->count * 2 >= map->capacity) {
        TermMap old = *map;
        map->capacity = old.capacity ? old.capacity * 4 : 16;
        map->slots = ARENA_ARRAY(terms->arena, struct TermMapSlot, map->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.slots[i].key)
                *find_slot(map, old.slots[i].key) = old.slots[i];
    }
    struct TermMapSlot *slot = find_slot(map, key);
    map->count += !slot->key;
    *slot = (struct TermMapSlot){key, value};
}

void term_map_clear(TermMap *map) {
    if (map->count)
        memset(map->slots, 0, map->capacity * sizeof(*map->slots));
    map->count = 0;
}

// The next term in postorder that `done` lacks, or NULL once the stack is back at `base`. The
// caller puts it into `done`.
static Term next_in_postorder(Terms *terms, uint32_t base, const TermMap *done, uint32_t oldest) {
    while (terms->walk.count > base) {
        struct TermVisit *top = &VEC_LAST(&terms->walk);
        if (top->next == top->term->count)
            return VEC_POP(&terms->walk).term;
        Term argument = top->term->args[top->next++];
        if (argument->id >= oldest && !term_map_get(done, argument))
            VEC_PUSH(terms->arena, &terms->walk, (struct TermVisit){argument, 0});
    }
    return NULL;
}

static uint32_t start_walk(Terms *terms, Term root, const TermMap *done) {
    uint32_t base = terms->walk.count;
    if (!term_map_get(done, root))
        VEC_PUSH(terms->arena, &terms->walk, (struct TermVisit){root, 0});
    return base;
}

void term_collect(Terms *terms, Term root, TermMap *seen, TermList *order) {
    uint32_t base = start_walk(terms, root, seen);
    for (Term term; (term = next_in_postorder(terms, base, seen, 0));) {
        term_map_put(terms, seen, term, term);
        VEC_PUSH(terms->arena, order, term);
    }
}

typedef Term (*Binary)(Terms *terms, Term a, Term b);
static const Binary binary_constructors[] = {
    [TERM_MUL] = term_mul,       [TERM_UDIV] = term_udiv, [TERM_UREM] = term_urem,
    [TERM_SDIV] = term_sdiv,     [TERM_SREM] = term_srem, [TERM_SHL] = term_shl,
    [TERM_LSHR] = term_lshr,     [TERM_ASHR] = term_ashr, [TERM_AND] = term_and,
    [TERM_OR] = term_or,         [TERM_XOR] = term_xor,   [TERM_EQUAL] = term_equal,
    [TERM_ULT] = term_ult,       [TERM_SLT] = term_slt,   [TERM_SELECT] = term_select,
    [TERM_LAMBDA] = term_lambda,
};

Term term_rebuild(Terms *terms, Term like, const Term *arguments) {
    switch (like->op) {
    case TERM_CONSTANT:
    case TERM_VARIABLE:
        return like;
    case TERM_APPLY:
        return term_apply(terms, like->detail, term_sort(like), like->count, arguments);
    case TERM_SUM:
        return term_sum(terms, like->count, arguments);
    case TERM_NOT:
        return term_not(terms, arguments[0]);
    case TERM_CONCAT:
        return term_concat_all(terms, like->count, arguments);
    case TERM_EXTRACT:
        return term_extract(terms, arguments[0], (uint32_t)like->detail, like->bits);
    case TERM_SEXT:
        return term_sext(terms, arguments[0], like->bits);
    case TERM_ITE:
        return term_ite(terms, arguments[0], arguments[1], arguments[2]);
    case TERM_OVERFLOW:
        return term_overflows(terms, (Overflow)like->detail, arguments[0], arguments[1]);
    case TERM_FLOAT:
        return term_float(terms, term_float_step(like), arguments);
    case TERM_FILL:
        return term_fill(terms, like->index_bits, arguments[0]);
    case TERM_STORE:
        return term_store(terms, arguments[0], arguments[1], arguments[2]);
    case TERM_FORALL:
        return term_forall(terms, like->count - 1, arguments, arguments[like->count - 1]);
    default: {
        Term result = arguments[0];
        for (uint32_t i = 1; i < like->count; i++)
            result = binary_constructors[like->op](terms, result, arguments[i]);
        return result;
    }
    }
}

static Term rebuild_from(Terms *terms, const TermMap *map, Term term) {
    Term few[2 * TERM_FLAT_LIMIT + 1];
    Term *arguments =
        term->count <= COUNT_OF(few) ? few : ARENA_ARRAY(terms->arena, Term, term->count);
    bool changed = false;
    for (uint32_t i = 0; i < term->count; i++) {
        Term replacement = term_map_get(map, term->args[i]);
        arguments[i] = replacement ? replacement : term->args[i];
        changed |= arguments[i] != term->args[i];
    }
    return changed ? term_rebuild(terms, term, arguments) : term;
}

Term term_instantiate(Terms *terms, TermMap *map, Term root, uint32_t oldest) {
    uint32_t base = start_walk(terms, root, map);
    for (Term term; (term = next_in_postorder(terms, base, map, oldest));)
        term_map_put(terms, map, term, rebuild_from(terms, map, term));
    return term_map_get(map, root);
}

Term term_substitute(Terms *terms, TermMap *map, Term root) {
    return term_instantiate(terms, map, root, 0);
}

Term term_rewrite(Terms *terms, TermMap *map, Term root, TermRewriter rewriter, void *context) {
    uint32_t base = start_walk(terms, root, map);
    for (Term term; (term = next_in_postorder(terms, base, map, 0));)
        term_map_put(terms, map, term, rewriter(context, term, rebuild_from(terms, map, term)));
    return term_map_get(map, root);
}
