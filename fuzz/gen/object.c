// The objects that memory statements work on: stack slots with their lifetimes, and globals.
#include "fuzz/gen/state.h"

enum { LARGEST_OBJECT = 128 };

Instr *gen_alloca(Gen *g, Type *type) {
    Block *entry = g->function->first;
    Builder top = {.block = entry, .before = entry->first};
    uint64_t align = type_align(type);
    return build_alloca(&top, type, gen_chance(g, 20) ? MAX(align, 8) : align);
}

void gen_marker(Gen *g, Intrinsic marker, Value *slot) {
    build_intrinsic(&g->at, marker, type_simple(g->module, TYPE_VOID), &slot, 1);
}

static Facts object_facts(Gen *g, Value *base, Type *type, Facts facts) {
    facts.object = ARENA_NEW(g->arena, Object);
    facts.object->base = base;
    facts.object->scope = (uint8_t)(g->root_count % 2);
    facts.pointee = type;
    facts.size = (uint32_t)MIN(type_alloc_size(type), LARGEST_OBJECT);
    return facts;
}

void gen_add_object(Gen *g, Value *base, Type *type, Facts facts) {
    gen_add_root(g, base, object_facts(g, base, type, facts));
}

Global *gen_global(Gen *g, const char *prefix, Type *type, uint32_t number) {
    Name name;
    name.length = 0;
    name_add(&name, prefix);
    name_add_type(&name, type);
    name_add(&name, ".");
    name_add_number(&name, number);
    Global *global;
    // A function that is being extended may have taken the name for something else.
    while ((global = module_find(g->module, name.text)) && name.length + 1 < sizeof name.text &&
           (global->kind != GLOBAL_VARIABLE || global->content_type != type))
        name_add(&name, "_");
    if (global)
        return global;
    global = global_new(g->module, GLOBAL_VARIABLE, name.text, type, 0);
    // The contents follow from the name, not from the case that happens to come first.
    Choices contents = choices_from_seed(hash_bytes(name.text, name.length), 0);
    global->initializer = gen_plain_constant(&contents, type);
    global->align = type_align(type);
    module_add(global);
    return global;
}

void gen_add_global(Gen *g) {
    bool is_constant = gen_chance(g, 15);
    Type *type = gen_type(g);
    Global *global = gen_global(g, is_constant ? "table" : "cell", type, gen_below(g, 2));
    global->is_constant |= is_constant;
    gen_add_object(g, &global->value, type,
                   (Facts){.align = (uint32_t)type_align(type), .read_only = is_constant});
}

// A slot where it is first needed, or one for several elements.
static Instr *unusual_alloca(Gen *g, Type **type) {
    Instr *slot = gen_chance(g, 60) ? build_alloca(&g->at, *type, 0) : gen_alloca(g, *type);
    Type *count_type = type_int(g->module, 32);
    if (!gen_chance(g, 50))
        return slot;
    uint32_t count = 1 + gen_below(g, 3);
    Value *operand = const_int(count_type, count);
    const Item *input = gen_find(g, (Want){.type = count_type, .steady = true});
    if (input && slot == g->at.block->last && gen_chance(g, 40)) {
        Builder before = builder_before(slot);
        Value *extra = build_binary(&before, OP_AND, input->value, const_int(count_type, 3), 0);
        operand = build_binary(&before, OP_ADD, extra, operand, 0);
    }
    instr_set_operand(slot, 0, operand);
    *type = type_array(*type, count);
    return slot;
}

static Object *begin_slot(Gen *g, Instr *slot, Type *type, bool may_have_markers) {
    bool is_dirty = gen_sometimes(g, FEATURE_UNINITIALIZED, 70);
    Facts facts = object_facts(g, &slot->value, type,
                               (Facts){.align = (uint32_t)instr_align(slot),
                                       .holds_doubt = is_dirty,
                                       .takes_doubt = is_dirty});
    Object *object = facts.object;
    object->has_markers = may_have_markers && gen_sometimes(g, FEATURE_LIFETIMES, 70);
    if (object->has_markers)
        gen_marker(g, INTRINSIC_LIFETIME_START, &slot->value);
    object->short_lived = g->nesting > 0 || g->loop;
    bool is_everywhere = g->at.block == g->function->first;
    const Item *item = is_everywhere ? gen_add_root(g, &slot->value, facts)
                                     : gen_offer_with(g, &slot->value, facts);
    if (!is_dirty || gen_chance(g, 25))
        gen_fill(g, item, facts.size);
    return object;
}

void gen_slot(Gen *g) {
    if (!gen_has(g, FEATURE_SLOTS))
        return;
    Type *type = gen_type(g);
    bool is_unusual = gen_sometimes(g, FEATURE_LATE_SLOTS, 50);
    Instr *slot = is_unusual ? unusual_alloca(g, &type) : gen_alloca(g, type);
    Object *object = begin_slot(g, slot, type, !is_unusual);
    if (object->short_lived) {
        object->next = g->short_lived;
        g->short_lived = object;
    }
}

void gen_trip_slot(Gen *g) {
    Type *type = gen_simple_type(g);
    begin_slot(g, build_alloca(&g->at, type, 0), type, !g->spares_opt);
}

void gen_end_trip_slots(Gen *g, uint32_t depth) {
    for (const Item *item = g->pool; item && item->depth > depth; item = item->parent) {
        Object *object = item->facts.object;
        if (object && object->base == item->value && object->has_markers && !object->dead) {
            object->dead = true;
            gen_marker(g, INTRINSIC_LIFETIME_END, object->base);
        }
    }
}

void gen_end_lifetimes(Gen *g, const Object *keep) {
    for (; g->short_lived != keep; g->short_lived = g->short_lived->next) {
        g->short_lived->dead = true;
        if (g->short_lived->has_markers && !gen_chance(g, 15))
            gen_marker(g, INTRINSIC_LIFETIME_END, g->short_lived->base);
    }
}

static bool has_lifetime_start(const Value *slot) {
    FOR_EACH_USE (use, slot)
        if (instr_intrinsic(use->user) == INTRINSIC_LIFETIME_START)
            return true;
    return false;
}

// A slot's life ends and begins again, which forgets what it held.
void gen_restart(Gen *g) {
    if (!gen_has(g, FEATURE_LIFETIMES))
        return;
    uint32_t index = gen_below(g, g->variable_count);
    bool of_variable =
        (g->assignable >> index) & 1 && g->variables[index].slot && !g->variables[index].facts.size;
    const Item *item = of_variable ? NULL : gen_find(g, (Want){.class = CLASS_PTR, .size = 1});
    Value *slot = of_variable ? g->variables[index].slot : item ? item->value : NULL;
    if (!slot || !value_as_op(slot, OP_ALLOCA) || !has_lifetime_start(slot))
        return;
    if (!gen_chance(g, 20))
        gen_marker(g, INTRINSIC_LIFETIME_END, slot);
    gen_marker(g, INTRINSIC_LIFETIME_START, slot);
    if (of_variable && !g->variables[index].facts.doubtful)
        gen_write(g, index, gen_constant(g, g->variables[index].type, true));
    else if (item && !item->facts.holds_doubt)
        gen_fill(g, item, item->facts.size);
}
