// Edits of blocks and edges. Blocks keep their order, since a fault may depend on it.
#include "core/rewrite/cfg_edit.h"
#include "core/rewrite/simplify.h"
#include "core/support/bitset.h"
#include "fuzz/reduce/edit.h"

static bool is_pad(const Block *block) {
    return block_insertion_point(block) != block_first_non_phi(block);
}

// NULL where none is picked.
static uint64_t *pick_blocks(Edit *edit, const Function *function) {
    uint64_t *picked = NULL;
    for (const Block *block = function->first->next; block; block = block->next) {
        if (!edit_picks(edit))
            continue;
        picked = picked ? picked : bitset_new(edit->arena, function->block_count);
        bitset_add(picked, block->value.id);
    }
    return picked;
}

// For each removed block, the nearest block that stays and that it reaches; forwards if possible.
static Block **nearest_kept(Edit *edit, const Cfg *cfg, const uint64_t *removed) {
    Block **nearest = ARENA_ARRAY(edit->arena, Block *, cfg->block_count);
    BlockList queue = {0};
    for (uint32_t i = 0; i < cfg->order.count; i++) {
        Block *block = cfg->order.items[i];
        if (!bitset_has(removed, block->value.id) && !is_pad(block))
            VEC_PUSH(edit->arena, &queue, nearest[block->value.id] = block);
    }
    for (int backwards = 0; backwards < 2; backwards++) {
        for (uint32_t i = 0; i < queue.count; i++) {
            BlockSpan predecessors = cfg_predecessors(cfg, queue.items[i]);
            for (uint32_t k = 0; k < predecessors.count; k++) {
                Block *from = predecessors.items[k];
                if (nearest[from->value.id] || !bitset_has(removed, from->value.id) ||
                    (!backwards && cfg_is_retreating(cfg, from, queue.items[i])))
                    continue;
                nearest[from->value.id] = nearest[queue.items[i]->value.id];
                VEC_PUSH(edit->arena, &queue, from);
            }
        }
    }
    return nearest;
}

// Edges into the picked blocks go on to where those led.
void edit_bypass_blocks(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        uint64_t *removed = pick_blocks(edit, function);
        if (!removed)
            continue;
        const Cfg *cfg = cfg_build(edit->arena, function);
        Block **nearest = nearest_kept(edit, cfg, removed);
        FOR_EACH_BLOCK (block, function) {
            if (!bitset_has(removed, block->value.id) || !nearest[block->value.id] || is_pad(block))
                continue;
            value_replace_uses(&block->value, &nearest[block->value.id]->value);
        }
        edit_repair_flow(edit, cfg, removed);
    }
}

// Edges into the picked blocks go away.
void edit_cut_blocks(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        uint64_t *removed = pick_blocks(edit, function);
        if (removed)
            edit_repair_flow(edit, cfg_build(edit->arena, function), removed);
    }
}

static bool drop_edges_of(Edit *edit, Block *block) {
    Instr *terminator = block->last;
    if (terminator->opcode == OP_INVOKE) {
        if (!edit_picks(edit))
            return false;
        edit_invoke_to_call(terminator);
        return true;
    }
    uint32_t count = instr_successor_count(terminator);
    if (terminator->opcode == OP_UNREACHABLE || terminator->opcode == OP_RESUME || count == 1) {
        // A back edge is the only way out of some loops.
        bool picked = (count == 0 || instr_successor(terminator, 0)->value.id <= block->value.id) &&
                      edit_picks(edit);
        if (picked)
            edit_return_at(edit, terminator, NULL);
        return picked;
    }
    if (terminator->opcode != OP_BR && terminator->opcode != OP_SWITCH &&
        terminator->opcode != OP_INDIRECTBR)
        return false;
    Block *target = NULL;
    for (uint32_t i = 0; i < count; i++)
        if (edit_picks(edit))
            target = instr_successor(terminator, i);
    if (!target)
        return false;
    edit_jump(edit, block, target);
    return true;
}

// Leaves a terminator with one of its edges, or with none.
void edit_drop_edges(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        const Cfg *cfg = edit->end ? cfg_build(edit->arena, function) : NULL;
        bool changed = false;
        FOR_EACH_BLOCK (block, function)
            changed |= drop_edges_of(edit, block);
        if (changed)
            edit_repair_flow(edit, cfg, NULL);
    }
}

// A fork keeps both of its edges, but always takes one. A switch with one case becomes a branch.
void edit_fix_conditions(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        FOR_EACH_BLOCK (block, function) {
            Instr *fork = block->last;
            bool is_open = fork->opcode == OP_SWITCH ||
                           (fork->opcode == OP_BR && value_as_instr(instr_operand(fork, 0)));
            for (int taken = 0; is_open && instr_successor_count(fork) == 2 && taken < 2; taken++) {
                if (!edit_picks(edit))
                    continue;
                Value *condition = instr_operand(fork, 0);
                Builder builder = builder_at_end(block);
                build_cond_br(&builder, const_bool(edit->module, taken), instr_successor(fork, 0),
                              instr_successor(fork, 1));
                instr_erase(fork);
                dead_erase(edit->arena, condition);
                break;
            }
        }
    }
}

// Runs both arms of a branch, one after the other, for a fault that needs what is in each.
void edit_chain_arms(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        Block *fork = NULL, *first = NULL, *second = NULL;
        FOR_EACH_BLOCK (block, function) {
            for (uint32_t i = 0;
                 block->last->opcode == OP_BR && block->last->operand_count > 1 && i < 2; i++) {
                Block *arm = instr_successor(block->last, i);
                if (block_single_predecessor(arm) && arm->first != arm->last &&
                    instr_successor_count(arm->last) <= 1 && edit_picks(edit)) {
                    fork = block;
                    first = arm;
                    second = instr_successor(block->last, !i);
                }
            }
        }
        if (!fork)
            continue;
        const Cfg *cfg = cfg_build(edit->arena, function);
        edit_jump(edit, fork, first);
        edit_jump(edit, first, second);
        edit_repair_flow(edit, cfg, NULL);
    }
}

// Also folds the branches that have only one way to go.
void edit_merge_blocks(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        const Cfg *cfg = edit->end ? cfg_build(edit->arena, function) : NULL;
        bool folded = false;
        FOR_EACH_BLOCK (block, function) {
            const Instr *last = block->last;
            bool forks =
                last->opcode == OP_SWITCH || (last->opcode == OP_BR && last->operand_count > 1);
            bool is_plain =
                forks &&
                (const_as_int(instr_operand(last, 0)) || last->operand_count == 2 ||
                 (last->opcode == OP_BR && instr_operand(last, 1) == instr_operand(last, 2)));
            if (is_plain && edit_picks(edit))
                folded |= edit_fold_branch(block);
        }
        if (folded)
            edit_repair_flow(edit, cfg, NULL);
        FOR_EACH_BLOCK (block, function) {
            const Block *from = block_single_predecessor(block);
            if (from && from != block && from->last->opcode == OP_BR &&
                from->last->operand_count == 1 && edit_picks(edit))
                edit_merge_into_predecessor(block);
        }
    }
}
