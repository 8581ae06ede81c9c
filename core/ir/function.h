// Globals, functions and blocks.
#pragma once

#include "core/ir/instr.h"

typedef enum { GLOBAL_VARIABLE, GLOBAL_FUNCTION, GLOBAL_ALIAS, GLOBAL_IFUNC } GlobalKind;
typedef enum {
    LINKAGE_EXTERNAL,
    LINKAGE_PRIVATE,
    LINKAGE_INTERNAL,
    LINKAGE_AVAILABLE_EXTERNALLY,
    LINKAGE_LINKONCE,
    LINKAGE_LINKONCE_ODR,
    LINKAGE_WEAK,
    LINKAGE_WEAK_ODR,
    LINKAGE_COMMON,
    LINKAGE_APPENDING,
    LINKAGE_EXTERN_WEAK,
} Linkage;
typedef enum { ADDRESS_NAMED, ADDRESS_LOCAL_UNNAMED, ADDRESS_UNNAMED } AddressSignificance;

typedef struct {
    const char *name;
    const char *selection;
} Comdat;

struct Global {
    Value value; // its address
    GlobalKind kind;
    Linkage linkage;
    AddressSignificance significance;
    bool is_constant;
    bool externally_initialized;
    bool keeps_use_order; // a function's text gets `uselistorder` lines where its order needs them
    Type *content_type;   // a function's own type
    Value *initializer;   // or the aliasee or resolver; NULL in a declaration
    uint64_t align;       // bytes; 0 where none is stated
    // What has no meaning here is kept as printed, or is NULL.
    const char *qualifiers;   // preemption, visibility, DLL storage: "dso_local hidden"
    const char *thread_local; // "thread_local(initialexec)"
    const char *placement;    // section, partition, code model, sanitizer marks
    Comdat *comdat;
    AttrList attrs; // a variable has only `function`
    const Attachment *attachments;
    Module *module;
    uint32_t line;
};

struct Block {
    Value value;        // its uses are the operands of terminators
    Function *function; // NULL once erased
    Block *previous;
    Block *next;
    Instr *first;
    Instr *last;
    // The CONST_BLOCK_ADDRESS that names it, or NULL. A copy of a function keeps the constants of
    // the original, so an indirectbr goes to the destination whose `address` is its operand.
    Value *address;
    Instr *newest_phi; // a hint for build_phi
    bool order_stale;
};

struct Function {
    Global global;
    Value **arguments;
    uint32_t argument_count;
    uint32_t value_count; // bounds the ids of arguments and instructions; erasing leaves gaps
    uint32_t block_count; // bounds the ids of blocks
    Intrinsic intrinsic;
    Block *first; // the entry; NULL in a declaration
    Block *last;
    const char *convention; // as in CallInfo
    const char *gc;
    Value *personality;
    Value *prefix;
    Value *prologue;
};

typedef struct {
    Value value;
    Function *function;
} Argument;

static inline Function *argument_function(const Value *argument) {
    return ((const Argument *)argument)->function;
}
static inline Function *value_as_function(const Value *value) {
    Global *global = value_as_global(value);
    return global && global->kind == GLOBAL_FUNCTION ? (Function *)global : NULL;
}
static inline Module *function_module(const Function *function) {
    return function->global.module;
}
static inline const char *function_name(const Function *function) {
    return function->global.value.name ? function->global.value.name : "";
}
static inline Type *function_type(const Function *function) {
    return function->global.content_type;
}
static inline bool function_has_attr(const Function *function, AttrKind kind) {
    return attr_has(function->global.attrs.function, kind);
}
// Another definition may take its place at link time, so its body or initializer proves nothing.
bool global_is_interposable(const Global *global);

// Closes the gaps in ids and puts them in layout order. Invalidates all analyses.
void function_renumber(Function *function);
uint32_t function_instr_count(const Function *function);
// A blockaddress names one of its blocks.
bool function_has_taken_address(const Function *function);

// A new block before `before`, or at the end for NULL. The name may be NULL.
Block *block_new(Function *function, const char *name, Block *before);
// The same in zeroed memory that lives as long as the module's `bodies`. Walks of a large graph are
// much faster where its blocks lie side by side.
Block *block_new_in(Block *room, Function *function, Block *before);
void block_move(Block *block, Block *before);
// Erases it with its instructions. The caller sees to the edges into it and the successors' phis.
void block_erase(Block *block);
// NULL while the block has none.
static inline Instr *block_terminator(const Block *block) {
    return block->last && instr_is_terminator(block->last) ? block->last : NULL;
}
Instr *block_first_non_phi(const Block *block);
// After the phis and the exception pad; NULL in a catchswitch block.
Instr *block_insertion_point(const Block *block);
// The source of the only edge into it, or NULL.
Block *block_single_predecessor(const Block *block);

// What follows an instruction in its block mostly follows it in memory, and a processor does not
// fetch that early enough by itself.
static inline bool instr_fetch_ahead(const Instr *instr) {
    enum { AHEAD = 3072, LINE = 64 };
    __builtin_prefetch((const void *)((uintptr_t)instr + AHEAD));
    __builtin_prefetch((const void *)((uintptr_t)instr + AHEAD + LINE));
    __builtin_prefetch((const void *)((uintptr_t)instr + AHEAD + LINE + LINE));
    return true;
}

// The bodies of these loops may erase or move the current item, but not the next.
#define FOR_EACH_LINKED_(T, item, head, condition)                                               \
    for (T *item = (head), *item##_next = item ? item->next : NULL; item != NULL && (condition); \
         item = item##_next, item##_next = item ? item->next : NULL)
#define FOR_EACH_BLOCK(block, function) FOR_EACH_LINKED_(Block, block, (function)->first, true)
#define FOR_EACH_INSTR(instr, block) \
    FOR_EACH_LINKED_(Instr, instr, (block)->first, instr_fetch_ahead(instr))
#define FOR_EACH_PHI(phi, block) FOR_EACH_LINKED_(Instr, phi, (block)->first, phi->opcode == OP_PHI)
