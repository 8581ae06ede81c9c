// Instructions. opcode.def gives each one's operands. builder.h is the easy way to make them.
#pragma once

#include "core/ir/attribute.h"
#include "core/ir/intrinsic.h"
#include "core/ir/metadata.h"
#include "core/ir/opcode.h"

typedef struct {
    const char *tag;
    uint32_t first; // an index into the call's operands
    uint32_t count;
} Bundle;

typedef enum { TAIL_NONE, TAIL_TAIL, TAIL_MUST, TAIL_NO } TailKind;

// Each call owns its CallInfo. The bundle array is shared between copies.
typedef struct {
    AttrList attrs;
    const char *convention; // as printed ("fastcc", "cc 10"); NULL for the C convention
    TailKind tail;
    uint32_t argument_count;
    uint32_t bundle_count;
    const Bundle *bundles;
} CallInfo;

typedef struct {
    uint32_t count;
    uint32_t indices[];
} IndexPath;

struct Instr {
    Value value;
    uint8_t opcode;     // Opcode
    uint8_t predicate;  // Predicate; RmwOperation for atomicrmw; the failure Ordering for cmpxchg
    uint8_t ordering;   // Ordering
    uint8_t align_log2; // alloca and memory accesses; always set
    uint32_t flags;
    uint32_t operand_count;
    uint32_t operand_capacity;
    Use *operands;
    Block *block; // NULL while outside a block, and once erased
    Instr *previous;
    Instr *next;
    union {
        Type *source_type;      // what an alloca holds or a gep steps over; a call's function type
        const char *sync_scope; // atomics; NULL for the system's
    };
    union {
        Block **incoming;      // phi
        CallInfo *call;        // call, invoke, callbr
        const IndexPath *path; // extractvalue, insertvalue
    };
    const Attachment *attachments;
    DebugRecord *records;
    uint32_t line;  // in the file that was read; 0 if made later
    uint32_t order; // grows along the block, unless the block's order_stale is set
};

// A new instruction with empty operands, not yet in a block. Calls get a zeroed CallInfo.
Instr *instr_new(Function *function, Opcode opcode, Type *type, uint32_t operand_count);
// A copy with the same operands, name and attachments, not yet in a block.
Instr *instr_clone(Function *function, const Instr *instr);
// The same with empty operands.
Instr *instr_clone_bare(Function *function, const Instr *instr);
// Puts an instruction before `before`, or at the block's end for NULL. One that is placed moves.
void instr_insert(Instr *instr, Block *block, Instr *before);
// Takes it out of its block and keeps its operands.
void instr_detach(Instr *instr);
// Takes it out and drops its operands. Any use that remains gets poison. The memory stays valid.
void instr_erase(Instr *instr);
// Moves its uses to `replacement` and erases it.
void instr_replace(Instr *instr, Value *replacement);
// Both in one block. Constant time, amortized.
bool instr_comes_before(const Instr *a, const Instr *b);

static inline Value *instr_operand(const Instr *instr, uint32_t index) {
    return instr->operands[index].value;
}
static inline void instr_set_operand(Instr *instr, uint32_t index, Value *value) {
    use_set(&instr->operands[index], value);
}
static inline uint32_t use_index(const Use *use) {
    return (uint32_t)(use - use->user->operands);
}
// Both move the operand array or its contents: a Use pointer into it does not survive them.
void instr_add_operand(Instr *instr, Value *value);
void instr_remove_operand(Instr *instr, uint32_t index);

// `value` as an instruction with that opcode, or NULL.
static inline Instr *value_as_op(const Value *value, Opcode opcode) {
    Instr *instr = value_as_instr(value);
    return instr && instr->opcode == opcode ? instr : NULL;
}
static inline bool instr_is_terminator(const Instr *instr) {
    return opcode_table[instr->opcode].effects & TERMINATES;
}
static inline bool instr_is_call(const Instr *instr) {
    return opcode_table[instr->opcode].form == FORM_CALL;
}
static inline Metadata *instr_metadata(const Instr *instr, uint32_t kind) {
    return attachment_find(instr->attachments, kind);
}
void instr_set_metadata(Instr *instr, uint32_t kind, Metadata *node);

// ---- Memory accesses

static inline uint64_t instr_align(const Instr *instr) {
    return UINT64_C(1) << instr->align_log2;
}
static inline void instr_set_align(Instr *instr, uint64_t bytes) {
    instr->align_log2 = (uint8_t)__builtin_ctzll(bytes);
}
// Of a load, store, cmpxchg or atomicrmw.
static inline Value *instr_address(const Instr *instr) {
    return instr_operand(instr, instr->opcode == OP_STORE);
}
Type *instr_access_type(const Instr *instr);
// Neither volatile nor atomic.
static inline bool instr_is_simple(const Instr *instr) {
    return !(instr->flags & FLAG_VOLATILE) && instr->ordering == ORDER_NONE;
}
// False where the count is not constant or the type is scalable.
bool alloca_size(const Instr *alloca, uint64_t *bytes);

// What one index of a gep adds to the address: index * stride, or a field's offset.
typedef struct {
    bool is_field;
    bool scalable;  // `bytes` is to be multiplied by vscale
    uint64_t bytes; // the stride, or the field's offset
} GepStep;
// Call it for each index in turn, with *type first set to the source type.
GepStep gep_step(Type **type, const Value *index, bool is_first);
// The offset, wrapped to the index width, of a scalar gep whose indices are all constant.
bool gep_constant_offset(const Instr *gep, int64_t *offset);

// ---- Phis: one entry for each edge, so a block that branches here twice appears twice.

void phi_add(Instr *phi, Value *value, Block *from);
// The last entry takes its place.
void phi_remove(Instr *phi, uint32_t index);
// NULL where `from` has no entry.
Value *phi_value_for(const Instr *phi, const Block *from);
// Where a use reads its value: for a phi, the block that it comes from.
static inline Block *use_block(const Use *use) {
    return use->user->opcode == OP_PHI ? use->user->incoming[use_index(use)] : use->user->block;
}

// ---- Terminators

uint32_t instr_successor_count(const Instr *terminator);
Use *instr_successor_use(const Instr *terminator, uint32_t index);
static inline Block *instr_successor(const Instr *terminator, uint32_t index) {
    return (Block *)instr_successor_use(terminator, index)->value;
}

// ---- Calls

static inline Value *call_argument(const Instr *call, uint32_t index) {
    return instr_operand(call, index + 1);
}
// Of a call with no bundles. Its function type follows.
void call_remove_argument(Instr *call, uint32_t index);
// The argument is a local value that the text passes as metadata: `metadata i32 %x`.
static inline bool call_wraps_argument(const Instr *call, uint32_t index) {
    const Type *type = call->source_type;
    return index < type->count && type->members[index]->kind == TYPE_METADATA &&
           call_argument(call, index)->type->kind != TYPE_METADATA;
}
// The function that a direct call with a matching type names; otherwise NULL.
Function *call_callee(const Instr *call);
// INTRINSIC_NONE for any other instruction.
Intrinsic instr_intrinsic(const Instr *instr);
const Bundle *call_bundle(const Instr *call, const char *tag);
// These look at the call site, then at the callee.
const Attr *call_function_attr(const Instr *call, AttrKind kind);
const Attr *call_result_attr(const Instr *call, AttrKind kind);
const Attr *call_argument_attr(const Instr *call, uint32_t index, AttrKind kind);
const Attr *call_string_attr(const Instr *call, const char *key);
