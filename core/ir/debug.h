// Debug records (#dbg_value and its kin). They are not instructions: each hangs on the instruction
// that it precedes, and its operands are on their value's debug_uses. Calls of llvm.dbg.* are read
// as records. When an instruction leaves its block, its records pass to the next one; when a value
// is erased, its records get poison.
#pragma once

#include "core/ir/metadata.h"

typedef enum {
    DEBUG_VALUE,
    DEBUG_DECLARE,
    DEBUG_DECLARE_VALUE,
    DEBUG_ASSIGN,
    DEBUG_LABEL
} DebugKind;

typedef struct {
    Use use; // its value is NULL where the text has an empty node
    DebugRecord *record;
} DebugUse;

struct DebugRecord {
    DebugKind kind;
    bool is_list;   // the operands are written as !DIArgList
    uint32_t count; // of operands; the last one of a DEBUG_ASSIGN is its address
    DebugUse *operands;
    Metadata *variable; // or the label
    Metadata *expression;
    Metadata *assign_id;
    Metadata *address_expression;
    Metadata *location;
    Instr *instr;
    DebugRecord *next;     // NULL after the last
    DebugRecord *previous; // the first one's is the last
};

// A record that is not yet placed, with `count` empty operands. Set them with use_set.
DebugRecord *debug_record_new(Module *module, DebugKind kind, uint32_t count);
DebugRecord *debug_record_clone(Module *module, const DebugRecord *record);
// The same with empty operands.
DebugRecord *debug_record_clone_bare(Module *module, const DebugRecord *record);
// Places the record directly before `instr`, after the records that are there.
void debug_record_insert(DebugRecord *record, Instr *instr);
void debug_record_erase(DebugRecord *record);
// Puts the records of `from` before those of `to`.
void debug_records_move(Instr *from, Instr *to);
// The record of a use from a value's debug_uses.
static inline DebugRecord *debug_record_of(const Use *use) {
    return ((const DebugUse *)use)->record;
}

// The source position in an instruction's !dbg.
typedef struct {
    const char *file; // as written, in its quotes; NULL if unknown
    uint32_t line;    // 0 if unknown
    uint32_t column;
} SourcePosition;
SourcePosition debug_position(const Instr *instr);
