#include "core/rewrite/slot_debug.h"

static bool is_assigned_address(const Use *use) {
    const DebugRecord *record = debug_record_of(use);
    return record->kind == DEBUG_ASSIGN && use == &record->operands[record->count - 1].use;
}

SlotDebug slot_debug_begin(Arena *arena, const Instr *alloca) {
    SlotDebug debug = {0};
    for (const Use *use = alloca->value.debug_uses; use; use = use->next) {
        DebugRecord *record = debug_record_of(use);
        bool wanted = record->kind == DEBUG_DECLARE || is_assigned_address(use);
        for (uint32_t i = 0; wanted && i < debug.count; i++)
            wanted = debug.items[i]->variable != record->variable ||
                     !metadata_equal(debug.items[i]->expression, record->expression);
        if (wanted)
            VEC_PUSH(arena, &debug, record);
    }
    return debug;
}

static bool starts_with(const Metadata *expression, const char *operation) {
    const Metadata *first = expression->operands[0];
    return first && first->kind == METADATA_WORD && !strcmp(first->text, operation);
}

// Arithmetic on the slot's address means something else on its contents.
static bool applies_to_contents(const Metadata *expression) {
    return !expression || !expression->count || starts_with(expression, "DW_OP_LLVM_fragment") ||
           (expression->count == 1 && starts_with(expression, "DW_OP_deref"));
}

static void describe(const DebugRecord *place, Value *value, Instr *before) {
    DebugRecord *record = debug_record_new(value->type->module, DEBUG_VALUE, 1);
    record->variable = place->variable;
    record->expression = place->expression;
    record->location = place->location;
    use_set(&record->operands[0].use,
            applies_to_contents(place->expression) ? value : const_poison(value->type));
    debug_record_insert(record, before);
}

void slot_debug_stored(const SlotDebug *debug, Value *value, Instr *store) {
    // A tracked assignment has a record of its own.
    for (uint32_t i = 0; i < debug->count; i++)
        if (debug->items[i]->kind == DEBUG_DECLARE || !instr_metadata(store, MD_ASSIGN_ID))
            describe(debug->items[i], value, store);
}

void slot_debug_joined(const SlotDebug *debug, Instr *phi) {
    Instr *before = debug->count ? block_insertion_point(phi->block) : NULL;
    for (uint32_t i = 0; before && i < debug->count; i++)
        describe(debug->items[i], &phi->value, before);
}

void slot_debug_end(Instr *alloca) {
    for (Use *use; (use = alloca->value.debug_uses);) {
        DebugRecord *record = debug_record_of(use);
        if (record->kind == DEBUG_DECLARE) {
            debug_record_erase(record);
        } else if (is_assigned_address(use)) {
            use_set(use, NULL);
            record->kind = DEBUG_VALUE;
            record->count--;
            record->assign_id = record->address_expression = NULL;
        } else {
            use_set(use, const_poison(alloca->value.type));
        }
    }
}
