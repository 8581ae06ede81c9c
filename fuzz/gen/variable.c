// Variables, which give phis and promotable slots their work, and the uses that make computed
// values part of a function's behaviour.
#include "fuzz/gen/state.h"

enum { POINTER_VARIABLE_BYTES = 4, SINKS_PER_TYPE = 16, CONSUME_DEPTH = 24 };

uint32_t gen_declare(Gen *g, Type *type, Facts facts, Value *start) {
    uint32_t index = g->variable_count++;
    Variable *variable = &g->variables[index];
    *variable = (Variable){.type = type, .facts = facts, .in_ssa = true};
    if (!type_is_reference(type) && gen_sometimes(g, FEATURE_SLOT_VARIABLES, index ? 80 : 100)) {
        variable->slot = &gen_alloca(g, type)->value;
        variable->in_ssa = gen_sometimes(g, FEATURE_MIRRORS, 60);
        if (gen_sometimes(g, FEATURE_LIFETIMES, 50))
            gen_marker(g, INTRINSIC_LIFETIME_START, variable->slot);
    }
    g->current[index] = const_undef(type);
    if (start)
        gen_write(g, index, start);
    return index;
}

// What the variable may be given.
static Want contract_of(const Variable *variable) {
    const Facts *facts = &variable->facts;
    return (Want){.type = variable->type,
                  .steady = !facts->doubtful,
                  .size = facts->size,
                  .align = facts->align,
                  .writable = facts->size > 0,
                  .is_base = facts->is_base,
                  .lasting = true};
}

void gen_declare_random(Gen *g) {
    Variable model = {.type = gen_chance(g, 20) ? gen_type(g) : gen_simple_type(g)};
    if (gen_sometimes(g, FEATURE_REFERENCES, 70)) {
        model.type = type_ptr(g->module, REFERENCE_SPACE);
        if (gen_chance(g, 40))
            model.facts = gen_base_facts();
    }
    if (type_is_ptr(model.type) && !model.facts.size) {
        const Item *first = gen_find(
            g, (Want){.type = model.type, .size = POINTER_VARIABLE_BYTES, .writable = true});
        if (first && !gen_chance(g, 30))
            model.facts = (Facts){.size = POINTER_VARIABLE_BYTES,
                                  .align = MIN(first->facts.align, POINTER_VARIABLE_BYTES),
                                  .holds_doubt = gen_has(g, FEATURE_UNINITIALIZED)};
    }
    bool may_doubt = !model.facts.size && !type_is_reference(model.type);
    model.facts.doubtful = may_doubt && gen_sometimes(g, FEATURE_UNINITIALIZED, 50);
    Value *start = NULL;
    if (!model.facts.size && gen_chance(g, 35))
        start = gen_constant(g, model.type, true);
    else if (!model.facts.doubtful)
        start = gen_existing(g, contract_of(&model));
    uint32_t index = gen_declare(g, model.type, model.facts, start);
    g->assignable |= 1U << index;
    Value *slot = g->variables[index].slot;
    if (slot && may_doubt && gen_chance(g, 35))
        gen_add_object(g, slot, model.type,
                       (Facts){.align = (uint32_t)instr_align(value_as_instr(slot)),
                               .holds_doubt = model.facts.doubtful,
                               .takes_doubt = model.facts.doubtful});
}

Value *gen_read(Gen *g, uint32_t index) {
    const Variable *variable = &g->variables[index];
    if (!variable->slot)
        return g->current[index];
    if (gen_sometimes(g, FEATURE_BORROWED_SLOTS, 35))
        gen_call_of(g, CALLEE_LOOK, type_simple(g->module, TYPE_VOID), &variable->slot, 1);
    Instr *load = build_load(&g->at, variable->type, variable->slot, 0);
    Facts facts = variable->facts;
    if ((g->assignable >> index) & 1 && !facts.size)
        facts.doubtful |= gen_promise_load(g, load, facts.doubtful);
    if (!variable->hidden)
        gen_offer_with(g, &load->value, facts);
    return &load->value;
}

void gen_write(Gen *g, uint32_t index, Value *value) {
    if (g->variables[index].slot)
        build_store(&g->at, value, g->variables[index].slot, 0);
    if (g->variables[index].in_ssa)
        g->current[index] = value;
}

void gen_assign(Gen *g, uint32_t index) {
    const Variable *variable = &g->variables[index];
    Value *value;
    uint32_t way = gen_below(g, 10);
    if (variable->facts.size) {
        const Item *item = gen_find(g, contract_of(variable));
        if (!item)
            return;
        value = item->value;
    } else if (way < 4 && !type_is_ptr(variable->type)) {
        value = gen_derive(g, gen_read(g, index));
    } else if (way < 6) {
        value = gen_constant(g, variable->type, !variable->facts.doubtful);
    } else {
        value = gen_value(g, contract_of(variable));
    }
    gen_write(g, index, value);
}

// UINT32_MAX where there is none.
static uint32_t assignable_variable(Gen *g) {
    if (!g->assignable)
        return UINT32_MAX;
    uint32_t rest = g->assignable;
    for (uint32_t skip = gen_below(g, __builtin_popcount(rest)); skip; skip--)
        rest &= rest - 1;
    return __builtin_ctz(rest);
}

void gen_assignment(Gen *g) {
    uint32_t index = assignable_variable(g);
    if (index != UINT32_MAX)
        gen_assign(g, index);
}

void gen_variable_read(Gen *g) {
    uint32_t index = gen_below(g, g->variable_count);
    if (index < g->variable_count && !g->variables[index].hidden)
        gen_read(g, index);
}

void gen_observe(Gen *g, Value *value) {
    Type *type = value->type;
    if (type_is_reference(type) || gen_sometimes(g, FEATURE_CALLS_OBSERVE, 85)) {
        gen_call_of(g, CALLEE_USE, type_simple(g->module, TYPE_VOID), &value, 1);
        return;
    }
    uint32_t number = g->sink_counts[(type->bits + type->kind) % COUNT_OF(g->sink_counts)]++;
    build_store(&g->at, value, &gen_global(g, "out", type, number % SINKS_PER_TYPE)->value, 0);
}

// Handing out the address of a slot would keep most passes from touching it.
static bool is_worth_observing(const Item *item) {
    return value_is_local(item->value) &&
           (!item->facts.size || type_is_reference(item->value->type));
}

static bool is_quiet(const Gen *g) {
    return g->loop && gen_has(g, FEATURE_QUIET_LOOPS);
}

void gen_observation(Gen *g) {
    const Item *item = gen_find(g, (Want){.unused = true});
    if (!item)
        item = gen_find(g, (Want){0});
    if (item && is_worth_observing(item) && !is_quiet(g))
        gen_observe(g, item->value);
}

// Folds the value into a variable, which keeps the effects of a loop's body inside the function.
static bool accumulate(Gen *g, const Item *item) {
    uint32_t index = assignable_variable(g);
    if (index == UINT32_MAX || (item->facts.doubtful && !g->variables[index].facts.doubtful))
        return false;
    Type *type = g->variables[index].type;
    Value *value = item->value;
    if (type_is_int(type) && type_is_int(value->type)) {
        value = build_resize(&g->at, value, type, gen_chance(g, 50));
        Value *old = gen_read(g, index);
        value = build_binary(&g->at, gen_chance(g, 40) ? OP_XOR : OP_ADD, old, value, 0);
    } else if (type != value->type || type_is_ptr(type)) {
        return false;
    }
    gen_write(g, index, value);
    return true;
}

void gen_consume(Gen *g, uint32_t depth) {
    const Item *item = g->pool;
    for (uint32_t i = 0; item && item->depth > depth && i < CONSUME_DEPTH; i++) {
        if ((!item->value->uses || item->facts.wants_use) && is_worth_observing(item) &&
            !gen_chance(g, 12) &&
            !(g->nesting && (is_quiet(g) || gen_chance(g, 60)) && accumulate(g, item)) &&
            !is_quiet(g))
            gen_observe(g, item->value);
        item = item->parent;
    }
}
