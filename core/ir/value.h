// Values and their uses. Constants, globals, blocks and instructions all begin with a Value.
#pragma once

#include "core/ir/type.h"

typedef struct Block Block;
typedef struct Constant Constant;
typedef struct DebugRecord DebugRecord;
typedef struct Function Function;
typedef struct Global Global;
typedef struct Instr Instr;
typedef struct Metadata Metadata;
typedef struct Use Use;

typedef enum {
    VALUE_INSTR,
    VALUE_ARGUMENT, // its id is its position
    VALUE_BLOCK,
    // The kinds from here on belong to the module and keep no use lists.
    VALUE_CONSTANT,
    VALUE_GLOBAL,
} ValueKind;

typedef struct Value {
    ValueKind kind;
    // Arguments and instructions: below their function's value_count. Blocks: below its
    // block_count. Constants and globals: below their module's constant_count and global_count.
    uint32_t id;
    Type *type;
    const char *name; // no sigil or quotes; NULL if unnamed. The printer makes local names unique.
    Use *uses;        // the latest first
    Use *debug_uses;  // by debug records, which must never change what a pass does
} Value;

struct Use {
    Value *value;
    Use *next;
    Use **link;  // what points at this use
    Instr *user; // NULL in a debug record
};

// `value` may be NULL.
void use_set(Use *use, Value *value);
// Debug uses move too.
void value_replace_uses(Value *old, Value *replacement);
// Copies the name; NULL or "" removes it.
void value_set_name(Value *value, const char *name);
// Names `value` as `base` with a suffix, where `base` has a name.
void value_name_after(Value *value, const Value *base, const char *suffix);

static inline bool value_is_local(const Value *value) {
    return value->kind <= VALUE_BLOCK;
}
static inline bool value_has_one_use(const Value *value) {
    return value->uses && !value->uses->next;
}

// Checked casts: NULL for another kind.
static inline Instr *value_as_instr(const Value *value) {
    return value->kind == VALUE_INSTR ? (Instr *)value : NULL;
}
static inline Block *value_as_block(const Value *value) {
    return value->kind == VALUE_BLOCK ? (Block *)value : NULL;
}
static inline Constant *value_as_constant(const Value *value) {
    return value->kind == VALUE_CONSTANT ? (Constant *)value : NULL;
}
static inline Global *value_as_global(const Value *value) {
    return value->kind == VALUE_GLOBAL ? (Global *)value : NULL;
}

// The body may change or remove the current use, but no other.
#define FOR_EACH_USE(use, of)                                                      \
    for (Use *use = (of)->uses, *use##_next = use ? use->next : NULL; use != NULL; \
         use = use##_next, use##_next = use ? use->next : NULL)
