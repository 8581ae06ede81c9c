// Each edit takes time in the size of what it changes: the edges into one block and its phis.
#include "core/rewrite/cfg_edit.h"

#include "core/ir/builder.h"

void edit_rename_predecessor(Block *block, const Block *old, Block *replacement) {
    FOR_EACH_PHI (phi, block) {
        for (uint32_t i = 0; i < phi->operand_count; i++) {
            if (phi->incoming[i] == old)
                phi->incoming[i] = replacement;
        }
    }
}

static void rename_in_successors(const Instr *terminator, const Block *old, Block *replacement) {
    Arena arena = {0};
    Map seen = {0};
    uint32_t count = instr_successor_count(terminator);
    for (uint32_t i = 0; i < count; i++) {
        Block *successor = instr_successor(terminator, i);
        if (successor->first->opcode != OP_PHI || map_get(&seen, successor->value.id))
            continue;
        if (count > 2)
            map_put(&arena, &seen, successor->value.id, successor);
        edit_rename_predecessor(successor, old, replacement);
    }
    arena_free(&arena);
}

// Moves `first` and all after it to the end of `block`, each with its own debug records.
static void move_tail(Instr *first, Block *block) {
    FOR_EACH_LINKED_(Instr, instr, first, true) {
        DebugRecord *records = instr->records;
        instr->records = NULL;
        instr_insert(instr, block, NULL);
        DebugRecord **end = &instr->records;
        while (*end)
            end = &(*end)->next;
        *end = records;
    }
}

static Block *new_block_after(const Block *model, const char *suffix, Block *before) {
    Block *block = block_new(model->function, NULL, before);
    value_name_after(&block->value, &model->value, suffix);
    return block;
}

static void end_with_branch(Block *block, Block *target, const Instr *located_like) {
    Builder builder = builder_at_end(block);
    builder.location = instr_metadata(located_like, MD_DBG);
    build_br(&builder, target);
}

Block *edit_split_block(Instr *first, const char *suffix) {
    Block *head = first->block, *tail = new_block_after(head, suffix, head->next);
    move_tail(first, tail);
    end_with_branch(head, tail, first);
    rename_in_successors(tail->last, head, tail);
    return tail;
}

static bool can_retarget(const Block *from) {
    return from->last->opcode != OP_INDIRECTBR && from->last->opcode != OP_CALLBR;
}

bool edit_can_split_edge(const Block *from, const Block *to) {
    // Only these terminators can lead to a pad, and finding the end of many phis takes time.
    if (from->last->opcode == OP_BR || from->last->opcode == OP_SWITCH)
        return true;
    return can_retarget(from) && !(opcode_table[block_first_non_phi(to)->opcode].effects & IS_PAD);
}

bool edit_can_split_predecessors(const Block *block, BlockSpan sources) {
    for (uint32_t i = 0; i < sources.count; i++) {
        if (!can_retarget(sources.items[i]))
            return false;
    }
    const Instr *pad = block_first_non_phi(block);
    return !(opcode_table[pad->opcode].effects & IS_PAD) ||
           (pad->opcode == OP_LANDINGPAD && pad->value.type->kind != TYPE_TOKEN);
}

Block *edit_split_edge(Instr *terminator, uint32_t successor, const char *suffix) {
    Block *from = terminator->block, *to = instr_successor(terminator, successor);
    Block *middle = new_block_after(from, suffix, from->next);
    end_with_branch(middle, to, terminator);
    use_set(instr_successor_use(terminator, successor), &middle->value);
    FOR_EACH_PHI (phi, to) {
        uint32_t i = 0;
        while (phi->incoming[i] != from)
            i++;
        phi->incoming[i] = middle;
    }
    return middle;
}

// ---- Splitting predecessors

typedef struct {
    Block *block;
    Value *common; // of the current phi's entries in this group
    bool differ;
    Instr *phi;
} Group;

static void split_phi(Instr *phi, const Map *group_of, Group *groups, uint32_t count,
                      SplitPhis phis) {
    for (uint32_t i = 0; i < count; i++)
        groups[i] = (Group){.block = groups[i].block};
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        Group *group = map_get(group_of, phi->incoming[i]->value.id);
        Value *value = instr_operand(phi, i);
        if (!group)
            continue;
        group->differ |= group->common && group->common != value;
        group->differ |= phis == SPLIT_KEEP_LCSSA && value_as_instr(value);
        group->common = value;
    }
    uint32_t kept = 0;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        Block *from = phi->incoming[i];
        Group *group = map_get(group_of, from->value.id);
        if (!group) {
            phi->incoming[kept] = from;
            instr_set_operand(phi, kept++, instr_operand(phi, i));
        } else if (group->differ) {
            if (!group->phi) {
                group->phi = instr_new(from->function, OP_PHI, phi->value.type, 0);
                instr_insert(group->phi, group->block, group->block->last);
                value_name_after(&group->phi->value, &phi->value, ".ph");
            }
            phi_add(group->phi, instr_operand(phi, i), from);
        }
    }
    while (phi->operand_count > kept)
        phi_remove(phi, phi->operand_count - 1);
    for (uint32_t i = 0; i < count; i++)
        phi_add(phi, groups[i].phi ? &groups[i].phi->value : groups[i].common, groups[i].block);
}

static void copy_landing_pad(Instr *pad, const Group *groups, uint32_t count) {
    Instr *merged = build_phi(pad->block, pad->value.type, count);
    value_name_after(&merged->value, &pad->value, ".merged");
    for (uint32_t i = 0; i < count; i++) {
        Instr *copy = instr_clone(pad->block->function, pad);
        instr_insert(copy, groups[i].block, groups[i].block->last);
        phi_add(merged, &copy->value, groups[i].block);
    }
    instr_replace(pad, &merged->value);
    if (!merged->value.uses)
        instr_erase(merged);
}

void edit_split_groups(Arena *scratch, Block *block, const BlockSpan *sources, uint32_t count,
                       const char *suffix, SplitPhis phis, Block **results) {
    Group *groups = ARENA_ARRAY(scratch, Group, count + 1);
    Map group_of = {0};
    for (uint32_t i = 0; i < count; i++) {
        results[i] = groups[i].block = new_block_after(block, suffix, block);
        for (uint32_t k = 0; k < sources[i].count; k++)
            map_put(scratch, &group_of, sources[i].items[k]->value.id, &groups[i]);
    }
    Instr *first = block_first_non_phi(block);
    Group *rest = &groups[count];
    FOR_EACH_USE (use, &block->value) {
        uint32_t from = use->user->block->value.id;
        Group *group = map_get(&group_of, from);
        if (!group && first->opcode == OP_LANDINGPAD) {
            if (!rest->block)
                rest->block = new_block_after(block, ".split-lp", block);
            map_put(scratch, &group_of, from, group = rest);
        }
        if (group)
            use_set(use, &group->block->value);
    }
    count += rest->block != NULL;
    for (uint32_t i = 0; i < count; i++)
        end_with_branch(groups[i].block, block, first);
    FOR_EACH_PHI (phi, block)
        split_phi(phi, &group_of, groups, count, phis);
    if (first->opcode == OP_LANDINGPAD)
        copy_landing_pad(first, groups, count);
}

Block *edit_split_predecessors(Arena *scratch, Block *block, BlockSpan sources, const char *suffix,
                               SplitPhis phis) {
    Block *result;
    edit_split_groups(scratch, block, &sources, 1, suffix, phis, &result);
    return result;
}

// ---- Removing edges and blocks

// Drops up to `count` of the entries for `from`.
static void remove_entries(const Block *from, Block *to, uint32_t count) {
    FOR_EACH_PHI (phi, to) {
        uint32_t left = count;
        for (uint32_t i = phi->operand_count; left && i--;) {
            if (phi->incoming[i] == from) {
                phi_remove(phi, i);
                left--;
            }
        }
        if (!phi->operand_count)
            instr_erase(phi);
    }
}

void edit_remove_edge(Block *from, Block *to) {
    remove_entries(from, to, 1);
}

void edit_branch_to(Block *block, Block *target) {
    Instr *old = block->last;
    Arena arena = {0};
    Map seen = {0};
    uint32_t edges_to_target = 0;
    for (uint32_t i = 0; i < instr_successor_count(old); i++) {
        Block *successor = instr_successor(old, i);
        if (successor == target) {
            edges_to_target++;
        } else if (successor->first->opcode == OP_PHI && !map_get(&seen, successor->value.id)) {
            map_put(&arena, &seen, successor->value.id, successor);
            remove_entries(block, successor, UINT32_MAX);
        }
    }
    arena_free(&arena);
    remove_entries(block, target, edges_to_target - 1);
    end_with_branch(block, target, old);
    instr_set_metadata(block->last, MD_LOOP, instr_metadata(old, MD_LOOP));
    instr_erase(old);
}

static Block *only_target(const Instr *terminator) {
    const Value *condition = instr_operand(terminator, 0);
    if (const_as_int(condition) && terminator->opcode == OP_BR)
        return instr_successor(terminator, const_is_zero(condition));
    Block *target = instr_successor(terminator, 0);
    for (uint32_t i = 1; i < instr_successor_count(terminator); i++) {
        if (!const_as_int(condition) && instr_successor(terminator, i) != target)
            return NULL;
        if (const_as_int(condition) && instr_operand(terminator, 2 * i) == condition)
            return instr_successor(terminator, i);
    }
    return target;
}

bool edit_fold_branch(Block *block) {
    const Instr *last = block->last;
    if (last->opcode != OP_SWITCH && (last->opcode != OP_BR || last->operand_count == 1))
        return false;
    Block *target = only_target(last);
    if (target)
        edit_branch_to(block, target);
    return target != NULL;
}

uint32_t edit_remove_unreachable(Arena *scratch, Function *function) {
    const Cfg *cfg = cfg_build(scratch, function);
    BlockList dead = {0};
    FOR_EACH_BLOCK (block, function) {
        if (!cfg_is_reachable(cfg, block))
            VEC_PUSH(scratch, &dead, block);
    }
    for (uint32_t i = 0; dead.count && i < cfg->order.count; i++) {
        FOR_EACH_PHI (phi, cfg->order.items[i]) {
            for (uint32_t k = phi->operand_count; k--;) {
                if (!cfg_is_reachable(cfg, phi->incoming[k]))
                    phi_remove(phi, k);
            }
        }
    }
    for (uint32_t i = 0; i < dead.count; i++)
        instr_erase(dead.items[i]->last);
    uint32_t erased = 0;
    for (uint32_t i = 0; i < dead.count; i++) {
        Block *block = dead.items[i];
        if (block->address) {
            while (block->last)
                instr_erase(block->last);
            Builder builder = builder_at_end(block);
            build_unreachable(&builder);
        } else {
            block_erase(block);
            erased++;
        }
    }
    return erased;
}

bool edit_merge_into_predecessor(Block *block) {
    Block *from = block_single_predecessor(block);
    if (!from || from == block || block->address || from->last->opcode != OP_BR ||
        from->last->operand_count != 1)
        return false;
    FOR_EACH_PHI (phi, block) {
        Value *value = instr_operand(phi, 0);
        instr_replace(phi, value == &phi->value ? const_poison(value->type) : value);
    }
    Instr *branch = from->last;
    move_tail(block->first, from);
    instr_erase(branch);
    rename_in_successors(from->last, block, from);
    block_erase(block);
    return true;
}
