#include "core/ir/same.h"

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && !strcmp(a, b));
}

static bool same_call(const CallInfo *a, const CallInfo *b) {
    if (a->argument_count != b->argument_count || a->bundle_count != b->bundle_count ||
        a->tail != b->tail || !same_text(a->convention, b->convention))
        return false;
    for (uint32_t i = 0; i < a->bundle_count; i++)
        if (a->bundles[i].count != b->bundles[i].count ||
            !same_text(a->bundles[i].tag, b->bundles[i].tag))
            return false;
    return attr_list_equal(&a->attrs, &b->attrs);
}

bool instr_same_operation(const Instr *a, const Instr *b) {
    if (a->opcode != b->opcode || a->value.type != b->value.type || a->flags != b->flags ||
        a->predicate != b->predicate || a->ordering != b->ordering ||
        a->align_log2 != b->align_log2 || a->operand_count != b->operand_count)
        return false;
    if (a->opcode == OP_EXTRACTVALUE || a->opcode == OP_INSERTVALUE)
        return a->path->count == b->path->count &&
               !memcmp(a->path->indices, b->path->indices, a->path->count * sizeof(uint32_t));
    if (a->ordering != ORDER_NONE)
        return same_text(a->sync_scope, b->sync_scope);
    return a->source_type == b->source_type && (!instr_is_call(a) || same_call(a->call, b->call));
}

static const Attachment *skip_debug(const Attachment *list) {
    while (list && (list->kind == MD_DBG || list->kind == MD_ASSIGN_ID))
        list = list->next;
    return list;
}

bool attachments_same(const Attachment *a, const Attachment *b) {
    for (; (a = skip_debug(a)) != (b = skip_debug(b)); a = a->next, b = b->next)
        if (!a || !b || a->kind != b->kind || !metadata_equal(a->node, b->node))
            return false;
    return true;
}

typedef struct {
    const Value **values; // the second function's, by the first one's ids
    const Value **blocks;
} Twins;

static bool same_operand(const Twins *twins, const Value *a, const Value *b) {
    if (value_is_local(a))
        return (a->kind == VALUE_BLOCK ? twins->blocks : twins->values)[a->id] == b;
    return a == b ||
           (const_is(a, CONST_METADATA) && const_is(b, CONST_METADATA) &&
            metadata_equal(((const Constant *)a)->metadata, ((const Constant *)b)->metadata));
}

static bool pair_by_position(Twins *twins, const Function *a, const Function *b) {
    for (uint32_t i = 0; i < a->argument_count; i++)
        twins->values[i] = b->arguments[i];
    const Block *other = b->first;
    FOR_EACH_BLOCK (block, a) {
        if (!other || block->address != other->address)
            return false;
        twins->blocks[block->value.id] = &other->value;
        const Instr *twin = other->first;
        FOR_EACH_INSTR (instr, block) {
            if (!twin || !instr_same_operation(instr, twin) ||
                !attachments_same(instr->attachments, twin->attachments))
                return false;
            twins->values[instr->value.id] = &twin->value;
            twin = twin->next;
        }
        if (twin)
            return false;
        other = other->next;
    }
    return !other;
}

bool function_same(Arena *scratch, const Function *a, const Function *b) {
    if (function_type(a) != function_type(b) ||
        !attr_list_equal(&a->global.attrs, &b->global.attrs) ||
        !same_text(a->convention, b->convention) || !same_text(a->gc, b->gc) ||
        a->personality != b->personality || a->prefix != b->prefix || a->prologue != b->prologue)
        return false;
    Twins twins = {ARENA_ARRAY(scratch, const Value *, a->value_count),
                   ARENA_ARRAY(scratch, const Value *, a->block_count)};
    if (!pair_by_position(&twins, a, b))
        return false;
    FOR_EACH_BLOCK (block, a) {
        FOR_EACH_INSTR (instr, block) {
            const Instr *twin = (const Instr *)twins.values[instr->value.id];
            for (uint32_t i = 0; i < instr->operand_count; i++)
                if (!same_operand(&twins, instr_operand(instr, i), instr_operand(twin, i)) ||
                    (instr->opcode == OP_PHI &&
                     twins.blocks[instr->incoming[i]->value.id] != &twin->incoming[i]->value))
                    return false;
        }
    }
    return true;
}
