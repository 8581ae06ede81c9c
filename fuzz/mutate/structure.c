// Edits that move instructions, add code or change the control-flow graph. A new edge may take
// dominance from a definition; the SSA updater then brings the value to its uses through phis.
#include "fuzz/mutate/mutation.h"

#include "core/ir/effects.h"
#include "core/rewrite/cfg_edit.h"
#include "core/rewrite/ssa_updater.h"

enum { ATTEMPTS = 12 };

// ---- Instructions

static bool is_movable(const Mutation *m, const Instr *instr) {
    return !m->is_rigid && instr->opcode != OP_PHI && instr->opcode != OP_ALLOCA &&
           !(opcode_table[instr->opcode].effects & (TERMINATES | IS_PAD)) &&
           instr_intrinsic(instr) != INTRINSIC_DEOPTIMIZE &&
           instr_intrinsic(instr) != INTRINSIC_NOALIAS_SCOPE_DECL &&
           instr_intrinsic(instr) != INTRINSIC_OTHER;
}

// Puts a copy somewhere else, which takes over some or all of the uses that it can.
static bool repeat_instr(const Mutation *m) {
    Instr *instr = mutation_any_instr(m);
    Instr *point = choose_percent(m->choices, 30) ? instr : mutation_any_point(m);
    if (!point || !is_movable(m, instr))
        return false;
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (!dom_value_dominates(m->tree, instr_operand(instr, i), point))
            return false;
    Instr *copy = instr_clone(m->function, instr);
    instr_insert(copy, point->block, point);
    bool moves = point != instr && choose_percent(m->choices, 60);
    if (!moves && gen_allowed_flags(copy, m->llvm_version))
        copy->flags = gen_random_flags(m->choices, copy, m->llvm_version);
    FOR_EACH_USE (use, &instr->value)
        if (use->user->opcode != OP_PHI && dom_value_dominates_use(m->tree, &copy->value, use) &&
            (moves || choose_percent(m->choices, 50)))
            use_set(use, &copy->value);
    if (moves && !instr->value.uses)
        instr_erase(instr);
    return true;
}

// Sends a value through a stack slot.
static bool demote_value(const Mutation *m) {
    Instr *instr = mutation_any_instr(m);
    Type *type = instr->value.type;
    if (m->is_rigid || !instr->value.uses || !type_is_sized(type) || type_is_scalable(type) ||
        instr_is_terminator(instr) || instr_intrinsic(instr) == INTRINSIC_DEOPTIMIZE ||
        (m->function->gc && !type_is_int(type)))
        return false;
    Builder at = builder_before(m->function->first->first);
    Value *slot = &build_alloca(&at, type, 0)->value;
    FOR_EACH_USE (use, &instr->value)
        if (use->user->opcode != OP_PHI && mutation_is_free_use(use) &&
            !choose_percent(m->choices, 20)) {
            at = builder_before(use->user);
            use_set(use, &build_load(&at, type, slot, 0)->value);
        }
    at =
        builder_before(instr->opcode == OP_PHI ? block_insertion_point(instr->block) : instr->next);
    build_store(&at, &instr->value, slot, 0);
    return true;
}

// ---- Phis, blocks and edges

// What `phi` gets on a new edge from `from`.
static Value *entry_for(const Mutation *m, const Instr *phi, const Block *from) {
    Value *known = phi_value_for(phi, from);
    if (known)
        return known;
    return cfg_is_reachable(m->tree->cfg, from) ? mutation_value(m, from->last, phi->value.type)
                                                : const_poison(phi->value.type);
}

static bool add_phi(const Mutation *m) {
    Instr *user = mutation_any_point(m);
    if (!user || !user->operand_count || !mutation_is_free_use(&user->operands[0]))
        return false;
    BlockSpan sources = cfg_predecessors(m->tree->cfg, user->block);
    if (!sources.count)
        return false;
    Instr *phi = build_phi(user->block, instr_operand(user, 0)->type, sources.count);
    for (uint32_t i = 0; i < sources.count; i++) {
        // The edges of one block are listed together.
        bool repeats = i && sources.items[i] == sources.items[i - 1];
        Value *value = repeats ? instr_operand(phi, i - 1)
                       : cfg_is_reachable(m->tree->cfg, sources.items[i])
                           ? mutation_value(m, sources.items[i]->last, phi->value.type)
                           : const_poison(phi->value.type);
        phi_add(phi, value, sources.items[i]);
    }
    instr_set_operand(user, 0, &phi->value);
    return true;
}

static void repair_dominance(const Mutation *m) {
    const DomTree *tree = dom_build(m->arena, cfg_build(m->arena, m->function));
    SsaUpdater *ssa = ssa_new(m->arena, m->function);
    VEC(Use *) broken = {0};
    for (uint32_t i = 0; i < m->instrs.count; i++) {
        Value *value = &m->instrs.items[i]->value;
        if (!m->instrs.items[i]->block)
            continue;
        FOR_EACH_USE (use, value)
            if (!dom_value_dominates_use(tree, value, use))
                VEC_PUSH(m->arena, &broken, use);
        if (!broken.count)
            continue;
        ssa_begin(ssa, value->type, NULL);
        ssa_set_initial(ssa, gen_plain_constant(m->choices, value->type));
        ssa_define(ssa, m->instrs.items[i]->block, value);
        while (broken.count) {
            Use *use = VEC_POP(&broken);
            if (use->user->opcode == OP_PHI || mutation_is_free_use(use) ||
                !instr_is_lifetime_marker(use->user))
                ssa_rewrite_use(ssa, use);
            else
                instr_erase(use->user);
        }
    }
}

// A new edge could lead around an invoke, whose result no phi can carry on from its own block.
static bool has_invoke_result(const Mutation *m) {
    for (uint32_t i = 0; i < m->instrs.count; i++)
        if (m->instrs.items[i]->opcode == OP_INVOKE && m->instrs.items[i]->value.uses)
            return true;
    return false;
}

static Value *edge_condition(const Mutation *m, Instr *branch, bool goes_back) {
    Type *bit = type_int(m->module, 1);
    Builder at = builder_before(branch);
    Value *condition = goes_back ? NULL : mutation_value(m, branch, bit);
    if (condition && value_is_local(condition))
        return condition;
    // Only a callee can end a loop that has no counter.
    Type *type = type_function(bit, NULL, 0, false);
    Global *taken = module_find(m->module, "again");
    if (taken && taken->kind != GLOBAL_FUNCTION)
        return const_bool(m->module, false);
    CallSpec spec = {.callee = &module_declare(m->module, "again", type)->global.value,
                     .type = type};
    return &build_call(&at, &spec)->value;
}

static bool add_edge(const Mutation *m) {
    Instr *branch = mutation_any_instr(m)->block->last;
    Block *from = branch->block;
    Block *to = mutation_any_instr(m)->block;
    if (m->is_rigid || branch->opcode != OP_BR || branch->operand_count != 1 ||
        to == m->function->first ||
        opcode_table[block_first_non_phi(to)->opcode].effects & IS_PAD || has_invoke_result(m))
        return false;
    FOR_EACH_PHI (phi, to)
        phi_add(phi, entry_for(m, phi, from), from);
    Value *condition = edge_condition(m, branch, cfg_is_retreating(m->tree->cfg, from, to));
    Builder at = builder_before(branch);
    build_cond_br(&at, condition, to, instr_successor(branch, 0));
    instr_erase(branch);
    repair_dominance(m);
    return true;
}

static bool drop_edge(const Mutation *m) {
    Instr *branch = mutation_any_instr(m)->block->last;
    if (m->is_rigid || (branch->opcode != OP_BR && branch->opcode != OP_SWITCH) ||
        instr_successor_count(branch) < 2)
        return false;
    uint32_t kept = choose_below(m->choices, instr_successor_count(branch));
    edit_branch_to(branch->block, instr_successor(branch, kept));
    return true;
}

static bool split_block(const Mutation *m) {
    Instr *point = mutation_any_point(m);
    return point && !m->is_rigid && point->opcode != OP_ALLOCA && edit_split_block(point, ".rest");
}

static bool move_block(const Mutation *m) {
    Block *block = mutation_any_instr(m)->block;
    if (block == m->function->first || block == m->function->last)
        return false;
    block_move(block, NULL);
    return true;
}

// ---- Fresh code

static bool insert_generated(const Mutation *m, const GenOptions *options) {
    Instr *point = mutation_any_point(m);
    if (!point || m->is_rigid || point->opcode == OP_ALLOCA)
        return false;
    ValueList values = mutation_available(m, point);
    Block *head = point->block;
    Block *rest = edit_split_block(point, ".rest");
    instr_erase(head->last);
    GenOptions small = *options;
    small.size = 2 + choose_below(m->choices, 16);
    Block *end = gen_extend(m->arena, head, values.items, values.count, &small, m->choices);
    Builder at = builder_at_end(end);
    build_br(&at, rest);
    Instr *latest = end->last->previous;
    while (latest && !type_is_int(latest->value.type))
        latest = latest->previous;
    if (latest)
        mutation_use_value(m, point, &latest->value);
    return true;
}

static bool mutate_once(Arena *scratch, Function *function, const GenOptions *options,
                        Choices *choices) {
    static bool (*const edits[])(const Mutation *) = {
        repeat_instr, repeat_instr, demote_value, demote_value, add_phi,   add_edge,
        add_edge,     add_edge,     drop_edge,    split_block,  move_block};
    uint32_t way = choose_below(choices, 10);
    if (way < 4)
        return mutate_instr(scratch, function, options->llvm_version, choices);
    Mutation m = mutation_begin(scratch, function, options->llvm_version, choices);
    for (uint32_t i = 0; i < ATTEMPTS; i++)
        if (way < 6 ? insert_generated(&m, options) : CHOOSE_FROM(choices, edits)(&m))
            return true;
    return false;
}

bool mutate_function(Arena *scratch, Function *function, const GenOptions *options,
                     Choices *choices) {
    bool changed = false;
    for (uint32_t left = 1 + choose_below(choices, 4); left; left--)
        changed |= mutate_once(scratch, function, options, choices);
    function_renumber(function);
    return changed;
}
