// One routine copies a body, within a module (with no importer) or into another.
#include "core/ir/clone.h"

#include "core/ir/import.h"

#include <stdlib.h>

typedef struct {
    Importer *importer; // NULL within one module
    Function *copy;
    Value **values; // by the original's ids
    Block **blocks;
} Copier;

static Value *copy_of(const Copier *copier, Value *value) {
    if (!value)
        return NULL;
    if (value_is_local(value))
        return value->kind == VALUE_BLOCK ? &copier->blocks[value->id]->value
                                          : copier->values[value->id];
    return copier->importer ? import_constant(copier->importer, value) : value;
}

static void copy_name(const Copier *copier, Value *copy, const Value *original) {
    if (copier->importer)
        value_set_name(copy, original->name);
    else
        copy->name = original->name;
}

static void create_block(Copier *copier, const Block *block, Block *room) {
    Block *copy = copier->importer && block->address
                      ? import_block(copier->importer, block, copier->copy)
                      : block_new_in(room, copier->copy, NULL);
    copier->blocks[block->value.id] = copy;
    copy->value.id = block->value.id;
    copy_name(copier, &copy->value, &block->value);
    copy->address = copy_of(copier, block->address);
    FOR_EACH_INSTR (instr, block) {
        Instr *twin = instr_clone_bare(copier->copy, instr);
        twin->value.id = instr->value.id;
        copier->values[instr->value.id] = &twin->value;
        instr_insert(twin, copy, NULL);
        if (copier->importer)
            import_instr_fields(copier->importer, twin);
    }
}

// Local operands are left to copy_uses.
static void fill_instr(const Copier *copier, const Instr *instr) {
    Instr *twin = (Instr *)copier->values[instr->value.id];
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        Value *operand = instr_operand(instr, i);
        if (operand && !value_is_local(operand))
            instr_set_operand(twin, i, copy_of(copier, operand));
        if (instr->opcode == OP_PHI)
            twin->incoming[i] = copier->blocks[instr->incoming[i]->value.id];
    }
    for (const DebugRecord *record = instr->records; record; record = record->next) {
        DebugRecord *copy = debug_record_clone_bare(function_module(copier->copy), record);
        for (uint32_t i = 0; i < record->count; i++)
            use_set(&copy->operands[i].use, copy_of(copier, record->operands[i].use.value));
        if (copier->importer)
            import_record_fields(copier->importer, copy);
        debug_record_insert(copy, twin);
    }
}

// Appends to the copy's list, which so keeps the original's order.
static void copy_uses(const Copier *copier, Value *value) {
    Value *copy = copy_of(copier, value);
    Use **link = &copy->uses;
    for (const Use *use = value->uses; use; use = use->next) {
        if (!use->user->block)
            continue;
        Use *twin = &((Instr *)copier->values[use->user->value.id])->operands[use_index(use)];
        twin->value = copy;
        twin->link = link;
        *link = twin;
        link = &twin->next;
    }
}

void function_copy_body(Importer *importer, Function *copy, const Function *function) {
    size_t size = ((size_t)function->value_count + function->block_count) * sizeof(void *);
    void *tables = memset(base_realloc(NULL, size), 0, size);
    Copier copier = {importer, copy, tables, (Block **)tables + function->value_count};
    for (uint32_t i = 0; i < function->argument_count; i++) {
        copier.values[i] = copy->arguments[i];
        copy_name(&copier, copy->arguments[i], function->arguments[i]);
    }
    uint32_t count = 0;
    FOR_EACH_BLOCK (block, function)
        count++;
    Block *room = ARENA_ARRAY(&function_module(copy)->bodies, Block, count);
    FOR_EACH_BLOCK (block, function)
        create_block(&copier, block, room++);
    for (uint32_t i = 0; i < function->argument_count; i++)
        copy_uses(&copier, function->arguments[i]);
    FOR_EACH_BLOCK (block, function) {
        copy_uses(&copier, &block->value);
        FOR_EACH_INSTR (instr, block) {
            copy_uses(&copier, &instr->value);
            fill_instr(&copier, instr);
        }
    }
    copy->value_count = function->value_count;
    copy->block_count = function->block_count;
    free(tables);
}

Function *function_clone(const Function *function) {
    Module *module = function_module(function);
    Function *copy = arena_copy(&module->arena, function, sizeof *function);
    copy->global.value.id = module->global_count++;
    copy->first = copy->last = NULL;
    function_set_type(copy, function_type(function));
    function_copy_body(NULL, copy, function);
    return copy;
}
