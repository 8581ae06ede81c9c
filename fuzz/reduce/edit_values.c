// Edits of instructions and their operands.
#include "core/ir/effects.h"
#include "core/rewrite/promote.h"
#include "core/rewrite/simplify.h"
#include "core/support/bitset.h"
#include "fuzz/reduce/edit.h"

static bool can_go(const Instr *instr) {
    return !(opcode_table[instr->opcode].effects & (TERMINATES | IS_PAD));
}

void edit_drop_instrs(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        InstrList doomed = {0};
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTR (instr, block)
                if (can_go(instr) && edit_picks(edit))
                    VEC_PUSH(edit->arena, &doomed, instr);
        edit_erase(edit, function, &doomed);
    }
}

static bool derives_address(const Instr *instr) {
    return instr->opcode == OP_ALLOCA || instr->opcode == OP_GEP || instr->opcode == OP_BITCAST;
}

// A slot with all that reads or writes it: these lie far apart, so no range of instructions has
// them.
void edit_drop_slots(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        InstrList doomed = {0};
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTR (instr, block)
                if (instr->opcode == OP_ALLOCA && edit_picks(edit))
                    VEC_PUSH(edit->arena, &doomed, instr);
        uint64_t *listed = doomed.count ? bitset_new(edit->arena, function->value_count) : NULL;
        for (uint32_t i = 0; i < doomed.count; i++) {
            if (!derives_address(doomed.items[i]))
                continue;
            FOR_EACH_USE (use, &doomed.items[i]->value) {
                Instr *user = use->user;
                bool accesses = (user->opcode == OP_LOAD || user->opcode == OP_STORE) &&
                                instr_address(user) == use->value;
                if ((accesses || derives_address(user) ||
                     (user->opcode == OP_CALL && instr_intrinsic(user))) &&
                    bitset_add(listed, user->value.id))
                    VEC_PUSH(edit->arena, &doomed, user);
            }
        }
        edit_erase(edit, function, &doomed);
    }
}

// Marks what the instructions with effects need, and offers the rest.
static void drop_dead_instrs(Edit *edit, Function *function) {
    uint64_t *live = bitset_new(edit->arena, function->value_count);
    InstrList work = {0};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (!instr_is_removable(instr) && !instr_is_lifetime_marker(instr) &&
                bitset_add(live, instr->value.id))
                VEC_PUSH(edit->arena, &work, instr);
    while (work.count) {
        const Instr *instr = VEC_POP(&work);
        for (uint32_t i = 0; i < instr->operand_count; i++) {
            Instr *operand = value_as_instr(instr_operand(instr, i));
            if (operand && bitset_add(live, operand->value.id))
                VEC_PUSH(edit->arena, &work, operand);
        }
    }
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (!bitset_has(live, instr->value.id) && !instr_is_lifetime_marker(instr) &&
                edit_picks(edit))
                VEC_PUSH(edit->arena, &work, instr);
    edit_erase(edit, function, &work);
}

void edit_drop_dead(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module)
    drop_dead_instrs(edit, function);
}

// Only slots that are first written in the entry block, so that no undef comes of it.
static bool starts_written(const Instr *slot) {
    const Instr *first = NULL;
    FOR_EACH_USE (use, &slot->value)
        if (use->user->block == slot->block && !instr_is_lifetime_marker(use->user) &&
            (!first || instr_comes_before(use->user, first)))
            first = use->user;
    return first && first->opcode == OP_STORE;
}

void edit_promote_slots(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        InstrList slots = {0};
        FOR_EACH_INSTR (instr, function->first)
            if (instr->opcode == OP_ALLOCA && promote_is_possible(instr) && starts_written(instr) &&
                edit_picks(edit))
                VEC_PUSH(edit->arena, &slots, instr);
        if (slots.count)
            promote_slots(dom_build(edit->arena, cfg_build(edit->arena, function)), slots.items,
                          slots.count, &(PassContext){.scratch = edit->arena, .parameters = ""});
    }
}

static bool is_earlier_operand(const Instr *instr, uint32_t index) {
    enum { LOOKED_BACK = 4 };
    for (uint32_t i = index > LOOKED_BACK ? index - LOOKED_BACK : 0; i < index; i++)
        if (instr_operand(instr, i) == instr_operand(instr, index))
            return true;
    return false;
}

// An instruction gives way to one of its operands.
void edit_forward_operands(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        FOR_EACH_BLOCK (block, function) {
            FOR_EACH_INSTR (instr, block) {
                Value *heir = NULL;
                for (uint32_t i = instr->opcode == OP_CALL;
                     instr->value.uses && can_go(instr) && i < instr->operand_count; i++) {
                    Value *operand = instr_operand(instr, i);
                    if (value_as_instr(operand) && operand->type == instr->value.type &&
                        operand != &instr->value && !is_earlier_operand(instr, i) &&
                        edit_picks(edit))
                        heir = operand;
                }
                if (heir)
                    instr_replace(instr, heir);
            }
        }
    }
}

// An instruction gives way to the latest earlier one with its opcode and type.
void edit_reuse_values(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        const DomTree *tree = dom_build(edit->arena, cfg_build(edit->arena, function));
        Map latest = {0};
        for (uint32_t i = 0; i < tree->preorder.count; i++) {
            FOR_EACH_INSTR (instr, tree->preorder.items[i]) {
                uint64_t key = (uint64_t)instr->value.type->id << 8 | instr->opcode;
                Value *earlier = map_get(&latest, key);
                if (earlier && instr->value.uses && can_go(instr) &&
                    dom_value_dominates(tree, earlier, instr) && edit_picks(edit))
                    instr_replace(instr, earlier);
                else
                    map_put(edit->arena, &latest, key, instr);
            }
        }
    }
}

void edit_fold_instrs(Edit *edit) {
    FOR_EACH_DEFINITION(function, edit->module) {
        FOR_EACH_BLOCK (block, function) {
            FOR_EACH_INSTR (instr, block) {
                Value *folded =
                    instr->value.uses && can_go(instr) ? simplify_instr(instr, NULL) : NULL;
                if (folded && folded != &instr->value && !const_is(folded, CONST_UNDEF) &&
                    !const_is(folded, CONST_POISON) && edit_picks(edit))
                    instr_replace(instr, folded);
            }
        }
    }
}

static bool is_number(const Value *value) {
    return type_scalar(value->type)->bits != 0;
}

static bool is_divisor(const Use *use) {
    return opcode_table[use->user->opcode].form == FORM_BINARY &&
           (opcode_table[use->user->opcode].effects & TRAPS) && use_index(use) == 1;
}

static void replace_operands(Edit *edit, bool (*applies)(const Use *), int64_t number) {
    FOR_EACH_DEFINITION(function, edit->module) {
        FOR_EACH_BLOCK (block, function) {
            FOR_EACH_INSTR (instr, block) {
                for (uint32_t i = 0; i < instr->operand_count; i++) {
                    Use *use = &instr->operands[i];
                    if (is_number(use->value) && instr->opcode != OP_ALLOCA &&
                        instr->opcode != OP_SWITCH && applies(use) && edit_picks(edit))
                        use_set(use, number || is_divisor(use) ? const_int(use->value->type, 1)
                                                               : const_zero(use->value->type));
                }
            }
        }
    }
}

// With one use, dropping the instruction does the same.
static bool is_shared_instr(const Use *use) {
    return use->value->kind == VALUE_INSTR && !value_has_one_use(use->value);
}

static bool is_elaborate(const Use *use) {
    const Wide *number = const_as_int(use->value);
    return use->value->kind == VALUE_CONSTANT && !const_is_zero(use->value) &&
           !(number && wide_is_one(*number));
}

static bool is_elaborate_integer(const Use *use) {
    return is_elaborate(use) && type_is_int(use->value->type);
}

void edit_zero_operands(Edit *edit) {
    replace_operands(edit, is_shared_instr, 0);
}

void edit_zero_constants(Edit *edit) {
    replace_operands(edit, is_elaborate, 0);
}

void edit_unit_constants(Edit *edit) {
    replace_operands(edit, is_elaborate_integer, 1);
}
