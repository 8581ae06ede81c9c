#include "core/ir/module.h"

bool global_is_interposable(const Global *global) {
    return global->linkage == LINKAGE_LINKONCE || global->linkage == LINKAGE_WEAK ||
           global->linkage == LINKAGE_COMMON || global->linkage == LINKAGE_EXTERN_WEAK;
}

void function_renumber(Function *function) {
    function->value_count = function->argument_count;
    function->block_count = 0;
    FOR_EACH_BLOCK (block, function) {
        block->value.id = function->block_count++;
        FOR_EACH_INSTR (instr, block)
            instr->value.id = function->value_count++;
    }
}

uint32_t function_instr_count(const Function *function) {
    uint32_t count = 0;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            count++;
    return count;
}

bool function_has_taken_address(const Function *function) {
    FOR_EACH_BLOCK (block, function)
        if (block->address)
            return true;
    return false;
}

static void link_block(Block *block, Block *before) {
    Function *function = block->function;
    block->next = before;
    block->previous = before ? before->previous : function->last;
    *(block->previous ? &block->previous->next : &function->first) = block;
    *(before ? &before->previous : &function->last) = block;
}

static void unlink_block(Block *block) {
    *(block->previous ? &block->previous->next : &block->function->first) = block->next;
    *(block->next ? &block->next->previous : &block->function->last) = block->previous;
}

Block *block_new_in(Block *room, Function *function, Block *before) {
    room->value.kind = VALUE_BLOCK;
    room->value.id = function->block_count++;
    room->value.type = type_simple(function_module(function), TYPE_LABEL);
    room->function = function;
    link_block(room, before);
    return room;
}

Block *block_new(Function *function, const char *name, Block *before) {
    Block *block =
        block_new_in(ARENA_NEW(&function_module(function)->bodies, Block), function, before);
    value_set_name(&block->value, name);
    return block;
}

void block_move(Block *block, Block *before) {
    if (block == before)
        return;
    unlink_block(block);
    link_block(block, before);
}

void block_erase(Block *block) {
    while (block->last)
        instr_erase(block->last);
    unlink_block(block);
    block->function = NULL;
}

Instr *block_first_non_phi(const Block *block) {
    Instr *instr = block->first;
    while (instr && instr->opcode == OP_PHI)
        instr = instr->next;
    return instr;
}

Instr *block_insertion_point(const Block *block) {
    Instr *instr = block_first_non_phi(block);
    return instr && (opcode_table[instr->opcode].effects & IS_PAD) ? instr->next : instr;
}

Block *block_single_predecessor(const Block *block) {
    return value_has_one_use(&block->value) ? block->value.uses->user->block : NULL;
}
