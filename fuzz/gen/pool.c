// The values at hand and what is known of them. A search looks at a bounded part of the pool, so
// the time to write a function is linear in its size.
#include "core/ir/typing.h"
#include "fuzz/gen/state.h"

enum { SEARCH_DEPTH = 40, FACTS_DEPTH = 3 };

static Item *item_new(Gen *g, Value *value, Facts facts) {
    Item *item = ARENA_NEW(g->arena, Item);
    item->value = value;
    item->facts = facts;
    if (value_is_local(value)) {
        while (g->items.count <= value->id)
            VEC_PUSH(g->arena, &g->items, NULL);
        g->items.items[value->id] = item;
    }
    return item;
}

const Item *gen_offer_with(Gen *g, Value *value, Facts facts) {
    Item *item = item_new(g, value, facts);
    item->parent = g->pool;
    item->depth = gen_pool_depth(g) + 1;
    return g->pool = item;
}

const Item *gen_add_root(Gen *g, Value *value, Facts facts) {
    if (g->root_count == MAX_ROOTS)
        return gen_offer_with(g, value, facts);
    return g->roots[g->root_count++] = item_new(g, value, facts);
}

static Facts infer_facts(const Gen *g, const Value *value, uint32_t depth) {
    if (!value_is_local(value)) {
        for (uint32_t i = 0; value->kind == VALUE_GLOBAL && i < g->root_count; i++)
            if (g->roots[i]->value == value)
                return g->roots[i]->facts;
        return (Facts){.doubtful = const_is(value, CONST_UNDEF) || const_is(value, CONST_POISON)};
    }
    if (value->id < g->items.count && g->items.items[value->id])
        return g->items.items[value->id]->facts;
    Facts facts = {0};
    const Instr *instr = value_as_instr(value);
    if (!instr || !depth || instr->opcode == OP_FREEZE || instr_is_terminator(instr))
        return facts;
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        Facts operand = infer_facts(g, instr_operand(instr, i), depth - 1);
        facts.doubtful |= operand.doubtful;
        facts.counted |= operand.counted;
    }
    return facts;
}

Facts gen_facts(const Gen *g, const Value *value) {
    return infer_facts(g, value, FACTS_DEPTH);
}

Value *gen_offer(Gen *g, Value *value) {
    if (value_is_local(value))
        gen_offer_with(g, value, gen_facts(g, value));
    return value;
}

Facts facts_merge(Facts a, Facts b) {
    // Of two objects, the one that dies first decides how long the pointer is of use.
    Object *object = a.object == b.object ? a.object : NULL;
    if (a.object && a.object->short_lived)
        object = a.object;
    if (b.object && b.object->short_lived)
        object = b.object;
    return (Facts){
        .doubtful = a.doubtful || b.doubtful,
        .counted = a.counted || b.counted,
        .size = MIN(a.size, b.size),
        .align = MIN(a.align, b.align),
        .holds_doubt = a.holds_doubt || b.holds_doubt,
        .takes_doubt = a.takes_doubt && b.takes_doubt,
        .read_only = a.read_only || b.read_only,
        .is_base = a.is_base && b.is_base,
        .pointee = a.size <= b.size ? a.pointee : b.pointee,
        .object = object,
    };
}

static inline bool fits(const Item *item, const Want *want) {
    const Type *type = item->value->type;
    const Facts *facts = &item->facts;
    if (want->type ? type != want->type : !typing_in_class(type, want->class))
        return false;
    if (want->class == CLASS_FLOAT && !type_is_computable(type))
        return false;
    if ((want->scalar && type->kind >= TYPE_VECTOR) || (want->steady && facts->doubtful) ||
        (want->counted && !facts->counted) || (want->unused && item->value->uses))
        return false;
    if (facts->object && (facts->object->dead || (want->lasting && facts->object->short_lived)))
        return false;
    return facts->size >= want->size && facts->align >= want->align &&
           !(want->writable && facts->read_only) && (facts->is_base || !want->is_base);
}

const Item *gen_find(Gen *g, Want want) {
    const Item *found[SEARCH_DEPTH + MAX_ROOTS];
    uint32_t count = 0;
    uint32_t deepest =
        (want.invariant || g->only_invariants) && g->loop ? g->loop_depth : UINT32_MAX;
    const Item *item = g->pool;
    for (uint32_t i = 0; item && item->depth >= want.from_depth && i < SEARCH_DEPTH; i++) {
        if (item->depth <= deepest && fits(item, &want))
            found[count++] = item;
        item = item->parent;
    }
    for (uint32_t i = g->root_count; i-- > 0 && !want.from_depth;)
        if (fits(g->roots[i], &want))
            found[count++] = g->roots[i];
    if (!count)
        return NULL;
    // Leaning towards the latest values makes long chains of dependence.
    uint32_t index = gen_below(g, count + count / 2 + 1);
    return found[index < count ? index : (index - count) % 2 % count];
}

Value *gen_existing(Gen *g, Want want) {
    const Item *item = gen_find(g, want);
    return item ? item->value : gen_constant(g, want.type, want.steady);
}

Value *gen_value(Gen *g, Want want) {
    Type *type = want.type;
    const Item *item = gen_find(g, want);
    if (item)
        return item->value;
    if (type_is_vector(type) || !type_is_computable(type))
        return gen_constant(g, type, want.steady);
    want.type = NULL;
    want.class = CLASS_INT;
    want.scalar = true;
    item = gen_chance(g, 75) ? gen_find(g, want) : NULL;
    if (!item)
        return gen_constant(g, type, want.steady);
    if (type_is_float(type))
        return gen_offer(g, build_cast(&g->at, OP_SITOFP, item->value, type));
    return gen_offer(g, build_resize(&g->at, item->value, type, gen_chance(g, 50)));
}
