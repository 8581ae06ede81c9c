// Keeps debug records right when a slot is cut. Each variable that was declared in the slot is
// declared again in each new slot, as a DW_OP_LLVM_fragment; promotion then makes value records of
// those. A variable whose expression does more than name a fragment loses its location.
#include "core/passes/sroa/sroa.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { TYPE_CHAIN_LIMIT = 64 };

typedef struct {
    uint64_t offset; // bits
    uint64_t size;
    bool is_whole; // it is all of the variable
} Fragment;

static bool is_word(const Metadata *node) {
    return node && node->kind == METADATA_WORD;
}

static uint64_t number_of(const Metadata *word) {
    return is_word(word) ? strtoull(word->text, NULL, 10) : 0;
}

// In bits; 0 where it is not known. Typedefs and qualifiers have their base type's.
static uint64_t variable_size(const Metadata *variable) {
    const Metadata *type = metadata_field(variable, "type");
    for (int i = 0; type && type->kind == METADATA_SPECIAL && i < TYPE_CHAIN_LIMIT; i++) {
        uint64_t size = number_of(metadata_field(type, "size"));
        if (size)
            return size;
        type = metadata_field(type, "baseType");
    }
    return 0;
}

// The part of its variable that the record places at the start of the slot.
static bool declared_fragment(const Slot *slot, const DebugRecord *record, Fragment *fragment) {
    const Metadata *expression = record->expression;
    if (record->kind == DEBUG_ASSIGN && record->address_expression->count)
        return false;
    if (expression->count == 0) {
        uint64_t size = variable_size(record->variable);
        *fragment = (Fragment){0, size ? size : 8 * slot->size, true};
        return true;
    }
    if (expression->count != 3 || !is_word(expression->operands[0]) ||
        strcmp(expression->operands[0]->text, "DW_OP_LLVM_fragment") != 0)
        return false;
    *fragment =
        (Fragment){number_of(expression->operands[1]), number_of(expression->operands[2]), false};
    return true;
}

static Metadata *make_expression(Sroa *sroa, uint64_t address_offset, Fragment fragment) {
    const char *words[5];
    uint32_t count = 0;
    if (address_offset) {
        words[count++] = "DW_OP_plus_uconst";
        words[count++] = arena_format(&sroa->local, "%" PRIu64, address_offset);
    }
    if (!fragment.is_whole) {
        words[count++] = "DW_OP_LLVM_fragment";
        words[count++] = arena_format(&sroa->local, "%" PRIu64, fragment.offset);
        words[count++] = arena_format(&sroa->local, "%" PRIu64, fragment.size);
    }
    Metadata *expression = metadata_new(sroa->module, METADATA_SPECIAL, count);
    expression->text = "DIExpression";
    for (uint32_t i = 0; i < count; i++)
        expression->operands[i] =
            metadata_text(sroa->module, METADATA_WORD, words[i], strlen(words[i]));
    return expression;
}

void sroa_find_declarations(Sroa *sroa, Slot *slot) {
    for (const Use *use = slot->alloca->value.debug_uses; use; use = use->next) {
        DebugRecord *record = debug_record_of(use);
        bool is_address = use == &record->operands[record->count - 1].use;
        if (is_address && (record->kind == DEBUG_DECLARE || record->kind == DEBUG_ASSIGN))
            VEC_PUSH(&sroa->local, &slot->declarations, record);
    }
}

void sroa_declare_fragment(Sroa *sroa, const Slot *slot, Instr *home, uint64_t offset,
                           const Partition *partition) {
    for (uint32_t i = 0; i < slot->declarations.count; i++) {
        const DebugRecord *old = slot->declarations.items[i];
        Fragment whole;
        // Of a tracked variable's assignments, the one that is linked to the slot declares it.
        if ((old->kind == DEBUG_ASSIGN &&
             old->assign_id != instr_metadata(slot->alloca, MD_ASSIGN_ID)) ||
            !declared_fragment(slot, old, &whole) || partition->begin >= (whole.size + 7) / 8)
            continue;
        Fragment part = {whole.offset + 8 * partition->begin,
                         MIN(8 * partition->end, whole.size) - 8 * partition->begin, false};
        part.is_whole = whole.is_whole && part.size == whole.size;
        DebugRecord *record = debug_record_new(sroa->module, DEBUG_DECLARE, 1);
        record->variable = old->variable;
        record->location = old->location;
        record->expression = make_expression(sroa, offset, part);
        use_set(&record->operands[0].use, &home->value);
        debug_record_insert(record, old->instr);
    }
}

void sroa_forget_declarations(const Slot *slot) {
    for (uint32_t i = 0; i < slot->declarations.count; i++)
        debug_record_erase(slot->declarations.items[i]);
}
