// Edges and the places where they meet. Each edge remembers its pool and its variables, so placing
// a label needs no analysis: what all pools share dominates it, and variables that differ get phis.
// A later edge, which only a loop header has, must come from code that extends the header's pool.
#include "fuzz/gen/state.h"

Label *gen_label(Gen *g) {
    Label *label = ARENA_NEW(g->arena, Label);
    label->block = block_new(g->function, NULL, NULL);
    label->variable_count = g->variable_count;
    return label;
}

Block *gen_edge(Gen *g, Label *label) {
    if (label->phis) {
        for (uint32_t i = 0; i < label->variable_count; i++)
            if (label->phis[i])
                phi_add(label->phis[i], g->current[i], g->at.block);
        return label->block;
    }
    size_t bytes = label->variable_count * sizeof(Value *);
    Edge *edge = arena_alloc(g->arena, sizeof(Edge) + bytes);
    edge->from = g->at.block;
    edge->pool = g->pool;
    memcpy(edge->values, g->current, bytes);
    *(label->last_edge ? &label->last_edge->next : &label->first_edge) = edge;
    label->last_edge = edge;
    label->edge_count++;
    return label->block;
}

void gen_goto(Gen *g, Label *label) {
    build_br(&g->at, gen_edge(g, label));
}

static Value *address_of(Gen *g, Block *block) {
    Value *function = &g->function->global.value;
    if (!block->address)
        block->address = const_intern(&(Constant){.value.type = function->type,
                                                  .value.kind = VALUE_CONSTANT,
                                                  .kind = CONST_BLOCK_ADDRESS,
                                                  .operand_count = 1,
                                                  .operands = &function,
                                                  .block = block});
    return block->address;
}

void gen_fork(Gen *g, Value *condition, Label *if_true, Label *if_false) {
    Block *yes = gen_edge(g, if_true);
    Block *no = gen_edge(g, if_false);
    if (!gen_sometimes(g, FEATURE_INDIRECT_BRANCHES, 35)) {
        build_cond_br(&g->at, condition, yes, no);
        // Left over from a loop that is gone. They mean nothing, unless a pass makes this a latch.
        if (g->loop && gen_sometimes(g, FEATURE_MUST_PROGRESS, 25))
            instr_set_metadata(g->at.block->last, MD_LOOP, gen_loop_properties(g));
        return;
    }
    Value *first = address_of(g, yes);
    Value *address = build_select(&g->at, condition, first, address_of(g, no));
    build_instr(&g->at, OP_INDIRECTBR, type_simple(g->module, TYPE_VOID),
                (Value *[]){address, &yes->value, &no->value}, 3);
}

static const Item *common_pool(const Item *a, const Item *b) {
    while (a && b && a != b) {
        if (a->depth >= b->depth)
            a = a->parent;
        else
            b = b->parent;
    }
    return a == b ? a : NULL;
}

static void merge_variable(Gen *g, Label *label, uint32_t index, bool carried) {
    const Variable *variable = &g->variables[index];
    Value *first = label->first_edge->values[index];
    bool differs = false;
    for (const Edge *edge = label->first_edge; edge; edge = edge->next)
        differs |= edge->values[index] != first;
    g->current[index] = first;
    if (!variable->in_ssa || !(differs || carried))
        return;
    Instr *phi = build_phi(label->block, variable->type, label->edge_count + carried);
    for (const Edge *edge = label->first_edge; edge; edge = edge->next)
        phi_add(phi, edge->values[index], edge->from);
    label->phis[index] = phi;
    g->current[index] = gen_flagged(g, &phi->value);
    if (!variable->hidden)
        gen_offer_with(g, &phi->value, variable->facts);
}

// A phi that belongs to no variable: of whatever each edge has, or of one value on all of them.
static void add_extra_phi(Gen *g, const Label *label) {
    const Item *pool = g->pool;
    bool is_redundant = gen_chance(g, 35);
    if (!is_redundant)
        g->pool = label->last_edge->pool;
    // Only a float's phi takes flags, and so can differ from the value that it repeats.
    const Item *model = is_redundant && gen_has(g, FEATURE_FLAGS)
                            ? gen_find(g, (Want){.class = CLASS_FLOAT})
                            : NULL;
    if (!model && gen_sometimes(g, FEATURE_SLOTS, 40))
        model = gen_find(g, (Want){.class = CLASS_PTR, .size = 1, .steady = true});
    if (!model)
        model = gen_find(g, (Want){0});
    if (!model) {
        g->pool = pool;
        return;
    }
    Want want = {.type = model->value->type, .steady = model->facts.size > 0};
    want.size = MIN(model->facts.size, 4);
    Instr *phi = build_phi(label->block, want.type, label->edge_count);
    Facts facts = model->facts;
    Value *value = model->value;
    const Block *previous = NULL;
    for (const Edge *edge = label->first_edge; edge; previous = edge->from, edge = edge->next) {
        if (!is_redundant && edge->from != previous) {
            g->pool = edge->pool;
            const Item *item = edge->from == label->last_edge->from ? model
                               : !want.size && gen_chance(g, 25)    ? NULL
                                                                    : gen_find(g, want);
            value = item ? item->value : gen_constant(g, want.type, type_is_reference(want.type));
            facts = facts_merge(facts, item ? item->facts : gen_facts(g, value));
        }
        phi_add(phi, value, edge->from);
    }
    g->pool = pool;
    if (is_redundant) {
        gen_flagged(g, &phi->value);
        Facts again = facts;
        again.wants_use = true;
        gen_offer_with(g, value, again);
    }
    gen_offer_with(g, gen_flagged(g, &phi->value), facts);
}

void gen_place(Gen *g, Label *label, uint32_t carried) {
    block_move(label->block, NULL);
    g->at = builder_at_end(label->block);
    g->variable_count = label->variable_count;
    label->phis = ARENA_ARRAY(g->arena, Instr *, label->variable_count + 1);
    if (!label->first_edge)
        return; // everything dominates an unreachable block
    g->pool = label->first_edge->pool;
    for (const Edge *edge = label->first_edge->next; edge; edge = edge->next)
        g->pool = common_pool(g->pool, edge->pool);
    if (!carried && gen_sometimes(g, FEATURE_EXTRA_PHIS, label->edge_count > 1 ? 60 : 5)) {
        add_extra_phi(g, label);
    }
    for (uint32_t i = 0; i < label->variable_count; i++)
        merge_variable(g, label, i, (carried >> i) & 1);
}
