// Solves the backward dataflow problem one value at a time: liveness flows from each use up the
// edges until it meets the definition. SSA form makes one visit of a block enough, and the sets
// take room only for what they hold. With sites, it flows from each straight to those that come
// last before it.
#include "core/analysis/liveness.h"

struct Liveness {
    Arena *arena;
    const Cfg *cfg;
    const Sites *sites; // or NULL
    LivenessFilter filter;
    ValueList *live_out;   // by block id
    const Value **last_in; // by block id: the latest value that was found live on entry
    BlockList work;
    ValueList current;
    uint32_t *position; // by value id: in `current`, where the value is there
};

static bool is_followed(const Liveness *liveness, const Value *value) {
    return value->kind <= VALUE_ARGUMENT && liveness->filter(value->type);
}

static void mark_live_in(Liveness *liveness, const Value *value, Block *block) {
    const Instr *definition = value_as_instr(value);
    if ((definition && definition->block == block) || liveness->last_in[block->value.id] == value)
        return;
    liveness->last_in[block->value.id] = value;
    VEC_PUSH(liveness->arena, &liveness->work, block);
}

static void mark_live_out(Liveness *liveness, Value *value, Block *block) {
    if (liveness->sites) {
        const Site *site = sites_nearest(liveness->sites, block);
        const Instr *definition = value_as_instr(value);
        if (!site ||
            (definition && !dom_dominates(liveness->sites->tree, definition->block, site->block)))
            return;
        block = site->block;
    }
    ValueList *live = &liveness->live_out[block->value.id];
    if (!live->count || VEC_LAST(live) != value)
        VEC_PUSH(liveness->arena, live, value);
    mark_live_in(liveness, value, block);
}

static void propagate(Liveness *liveness, Value *value) {
    if (!is_followed(liveness, value))
        return;
    FOR_EACH_USE (use, value) {
        if (use->user->opcode == OP_PHI)
            mark_live_out(liveness, value, use_block(use));
        else
            mark_live_in(liveness, value, use->user->block);
    }
    while (liveness->work.count) {
        const Block *block = VEC_POP(&liveness->work);
        BlockSpan predecessors = liveness->sites ? sites_sources(liveness->sites, block)
                                                 : cfg_predecessors(liveness->cfg, block);
        for (uint32_t i = 0; i < predecessors.count; i++)
            mark_live_out(liveness, value, predecessors.items[i]);
    }
}

static Liveness *build(Arena *arena, const Cfg *cfg, const Sites *sites, LivenessFilter filter) {
    const Function *function = cfg->function;
    Liveness *liveness = ARENA_NEW(arena, Liveness);
    *liveness = (Liveness){.arena = arena,
                           .cfg = cfg,
                           .sites = sites,
                           .filter = filter,
                           .live_out = ARENA_ARRAY(arena, ValueList, cfg->block_count),
                           .last_in = ARENA_ARRAY(arena, const Value *, cfg->block_count),
                           .position = ARENA_ARRAY(arena, uint32_t, function->value_count)};
    for (uint32_t i = 0; i < function->argument_count; i++)
        propagate(liveness, function->arguments[i]);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            propagate(liveness, &instr->value);
    return liveness;
}

Liveness *liveness_build(Arena *arena, const Cfg *cfg, LivenessFilter filter) {
    return build(arena, cfg, NULL, filter);
}

Liveness *liveness_build_at(Arena *arena, const Sites *sites, LivenessFilter filter) {
    return build(arena, sites->tree->cfg, sites, filter);
}

static bool is_current(const Liveness *liveness, const Value *value) {
    uint32_t position = liveness->position[value->id];
    return position < liveness->current.count && liveness->current.items[position] == value;
}

static void add_current(Liveness *liveness, Value *value) {
    liveness->position[value->id] = liveness->current.count;
    VEC_PUSH(liveness->arena, &liveness->current, value);
}

void liveness_enter(Liveness *liveness, const Block *block) {
    const ValueList *live = &liveness->live_out[block->value.id];
    liveness->current.count = 0;
    for (uint32_t i = 0; i < live->count; i++)
        add_current(liveness, live->items[i]);
}

void liveness_step_back(Liveness *liveness, const Instr *instr) {
    if (is_current(liveness, &instr->value)) {
        uint32_t position = liveness->position[instr->value.id];
        Value *last = VEC_POP(&liveness->current);
        liveness->current.items[position] = last;
        liveness->position[last->id] = position;
    }
    for (uint32_t i = 0; instr->opcode != OP_PHI && i < instr->operand_count; i++) {
        Value *operand = instr_operand(instr, i);
        if (is_followed(liveness, operand) && !is_current(liveness, operand))
            add_current(liveness, operand);
    }
}

const ValueList *liveness_current(const Liveness *liveness) {
    return &liveness->current;
}
