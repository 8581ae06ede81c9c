// Crossover by inlining: a whole function, with its control flow and phis, moves into another.
#include "fuzz/mutate/mutation.h"

#include "core/ir/import.h"
#include "core/rewrite/cfg_edit.h"

static bool can_inline(const Function *donor, const Function *into) {
    if (function_type(donor)->variadic || !donor->gc != !into->gc)
        return false;
    for (uint32_t i = 0; i < donor->argument_count; i++)
        if (!type_is_sized(donor->arguments[i]->type) ||
            attr_has(attr_list_parameter(&donor->global.attrs, i), ATTR_SWIFTERROR))
            return false;
    FOR_EACH_BLOCK (block, donor) {
        if (block->address)
            return false;
        FOR_EACH_INSTR (instr, block) {
            Intrinsic intrinsic = instr_intrinsic(instr);
            // All the pads of a function must be of one type.
            if ((opcode_table[instr->opcode].effects & IS_PAD && into->personality) ||
                intrinsic == INTRINSIC_DEOPTIMIZE || intrinsic == INTRINSIC_OTHER ||
                (instr_is_call(instr) && instr->call->tail == TAIL_MUST))
                return false;
        }
    }
    return true;
}

// A copy of the donor's instruction that is at home in the function of `block`.
static void adopt(Instr *instr, Block *block, Metadata *location) {
    while (instr->records)
        debug_record_erase(instr->records);
    instr_set_metadata(instr, MD_DBG, location);
    instr_set_metadata(instr, MD_LOOP, NULL);
    instr_set_metadata(instr, MD_ASSIGN_ID, NULL);
    Function *function = block->function;
    bool is_static_slot = instr->opcode == OP_ALLOCA && !instr->block->previous &&
                          !value_is_local(instr_operand(instr, 0));
    if (instr->opcode == OP_CALL)
        instr->call->tail = TAIL_NONE;
    instr->value.id = function->value_count++;
    if (is_static_slot)
        instr_insert(instr, function->first, function->first->first);
    else
        instr_insert(instr, block, NULL);
}

// Moves the blocks of `body` before `rest`, where its returns now lead. Returns the first.
static Block *move_body(const Mutation *m, Function *body, Block *rest, Instr *result) {
    Block **copies = ARENA_ARRAY(m->arena, Block *, body->block_count);
    Metadata *location = instr_metadata(rest->last, MD_DBG);
    FOR_EACH_BLOCK (block, body) {
        copies[block->value.id] = block_new(m->function, NULL, rest);
        value_replace_uses(&block->value, &copies[block->value.id]->value);
    }
    FOR_EACH_BLOCK (block, body) {
        Block *copy = copies[block->value.id];
        FOR_EACH_INSTR (instr, block) {
            for (uint32_t i = 0; instr->opcode == OP_PHI && i < instr->operand_count; i++)
                instr->incoming[i] = copies[instr->incoming[i]->value.id];
            adopt(instr, copy, location);
        }
        Instr *last = copy->last;
        if (last->opcode != OP_RET)
            continue;
        if (result)
            phi_add(result, instr_operand(last, 0), copy);
        instr_erase(last);
        Builder at = builder_at_end(copy);
        build_br(&at, rest);
    }
    return copies[body->first->value.id];
}

bool mutate_crossover(Arena *scratch, Function *function, const Function *donor, Choices *choices) {
    Mutation m = mutation_begin(scratch, function, 0, choices);
    Instr *point = mutation_any_point(&m);
    if (!point || m.is_rigid || !can_inline(donor, function))
        return false;
    while (point->opcode == OP_ALLOCA)
        point = point->next;
    Module *origin = function_module(donor);
    if (origin->layout.alloca_space != m.module->layout.alloca_space ||
        origin->layout.program_space != m.module->layout.program_space)
        return false;
    Function *body = import_function(importer_new(scratch, m.module, origin), donor);
    if (!function->personality)
        function->personality = body->personality;
    for (uint32_t i = 0; i < body->argument_count; i++)
        value_replace_uses(body->arguments[i], mutation_value(&m, point, body->arguments[i]->type));

    Block *head = point->block;
    Block *rest = edit_split_block(point, ".rest");
    Type *type = function_type(body)->element;
    Instr *result = type_is_sized(type) ? build_phi(rest, type, 2) : NULL;
    instr_set_operand(head->last, 0, &move_body(&m, body, rest, result)->value);
    if (result && !result->operand_count)
        instr_erase(result);
    else if (result)
        mutation_use_value(&m, point, &result->value);
    function_renumber(function);
    return true;
}
