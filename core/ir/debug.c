#include "core/ir/module.h"

#include <stdlib.h>

DebugRecord *debug_record_new(Module *module, DebugKind kind, uint32_t count) {
    DebugRecord *record = ARENA_NEW(&module->bodies, DebugRecord);
    record->kind = kind;
    record->count = count;
    record->operands = ARENA_ARRAY(&module->bodies, DebugUse, count);
    for (uint32_t i = 0; i < count; i++)
        record->operands[i].record = record;
    return record;
}

DebugRecord *debug_record_clone_bare(Module *module, const DebugRecord *record) {
    DebugRecord *copy = debug_record_new(module, record->kind, record->count);
    DebugUse *operands = copy->operands;
    *copy = *record;
    copy->operands = operands;
    copy->instr = NULL;
    copy->next = copy->previous = NULL;
    return copy;
}

DebugRecord *debug_record_clone(Module *module, const DebugRecord *record) {
    DebugRecord *copy = debug_record_clone_bare(module, record);
    for (uint32_t i = 0; i < record->count; i++)
        use_set(&copy->operands[i].use, record->operands[i].use.value);
    return copy;
}

// Joins two lists, each of which may be empty.
static DebugRecord *join(DebugRecord *front, DebugRecord *back) {
    if (!front || !back)
        return front ? front : back;
    DebugRecord *last = back->previous;
    back->previous = front->previous;
    back->previous->next = back;
    front->previous = last;
    return front;
}

void debug_record_insert(DebugRecord *record, Instr *instr) {
    record->instr = instr;
    record->next = NULL;
    record->previous = record;
    instr->records = join(instr->records, record);
}

void debug_records_move(Instr *from, Instr *to) {
    for (DebugRecord *record = from->records; record; record = record->next)
        record->instr = to;
    to->records = join(from->records, to->records);
    from->records = NULL;
}

void debug_record_erase(DebugRecord *record) {
    for (uint32_t i = 0; i < record->count; i++)
        use_set(&record->operands[i].use, NULL);
    if (!record->instr)
        return;
    DebugRecord **first = &record->instr->records;
    (record->next ? record->next : *first)->previous = record->previous;
    *(record == *first ? first : &record->previous->next) = record->next;
    record->instr = NULL;
}

static const char *word_field(const Metadata *node, const char *field) {
    const Metadata *word = metadata_field(node, field);
    return word && word->kind == METADATA_WORD ? word->text : NULL;
}

static uint32_t number_field(const Metadata *node, const char *field) {
    const char *word = word_field(node, field);
    return word ? (uint32_t)strtoul(word, NULL, 10) : 0;
}

SourcePosition debug_position(const Instr *instr) {
    const Metadata *location = instr_metadata(instr, MD_DBG);
    const Metadata *file = metadata_field(metadata_field(location, "scope"), "file");
    return (SourcePosition){word_field(file, "filename"), number_field(location, "line"),
                            number_field(location, "column")};
}
