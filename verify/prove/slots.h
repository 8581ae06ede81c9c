// The stack slots of one side: which of them are private, and the cells that those are cut into.
//
// A slot is private if its address is only ever used to access it at offsets from a small, known
// set. Nothing else can then observe it, and its bytes are variables. All other slots are part of
// the memory. A scan of the uses decides most slots. Where an address is itself stored or merged,
// the slot is undecided, and counts as public until slots_follow has traced that address through
// the value graph of a run.
#pragma once

#include "verify/prove/variables.h"
#include "verify/symbolic/address.h"

typedef enum { SLOT_PRIVATE, SLOT_UNDECIDED, SLOT_PUBLIC } SlotState;

typedef struct {
    uint64_t offset;
    uint64_t size;
    Type *type; // if it is only ever loaded and stored whole, as this; else it holds bytes
    bool read_with_previous; // one access reads across its start
    const Metadata *tag;     // the !tbaa of its accesses so far
    Variable *variable;
} Cell;

typedef struct {
    const Instr *alloca;
    uint64_t size;
    SlotState state;
    bool is_scalable; // `size` is the least
    bool starts_dead; // it has a lifetime.start
    bool has_markers;
    bool has_scope; // an access so far has !alias.scope
    bool has_noalias;
    bool is_assumed;      // an assume's bundle names it
    bool escapes;         // scratch for slots_follow
    uint32_t first_touch; // 1 + an index into `touches`, or 0
    Node *address;
    Variable *alive; // true or poison, where that is tracked
    Cell *cells;
    uint32_t cell_count;
} Slot;

// What an instruction does at one of its pointers.
typedef struct {
    uint32_t operand;
    bool reads;
    bool writes;
    Type *type;      // of a load or a store
    uint32_t length; // the operand that gives the size of a copy or a fill
    uint64_t align;
} Access;

// Access `which` of an instruction may touch a slot there. A lifetime marker has no size.
typedef struct {
    const Instr *instr;
    uint32_t which;
    uint32_t next_of_slot;   // as first_touch
    uint32_t next_of_access; // the same, among the touches of private slots
    bool goes_elsewhere;     // its pointer may also be one into no slot
    Slot *slot;
    int64_t offset;
    uint64_t size;
} Touch;

// A pointer that a run accessed; with no `instr`, a node whose addresses it let escape.
typedef struct {
    Node *node;
    const Instr *instr;
    uint32_t which;
    uint64_t size;
} SlotUse;

typedef struct {
    Arena *arena;
    Side side;
    const Function *function;
    bool follows_merges;
    bool drops_variable; // the source has slots of a variable size that the target lacks
    bool has_undecided;
    bool calls_are_known;
    bool resumes;    // a call may return twice
    bool has_merged; // a slot is public only because follows_merges is not set
    Slot **by_id;    // of its alloca
    VEC(Slot *) list;
    VEC(Slot *) paired; // by the number of their NODE_SLOT, which is negative for all others
    VEC(Touch) touches;
    uint32_t *access_touches; // by 2 * id + which: the first, as first_touch
    VEC(SlotUse) uses;
} Slots;

// A load or a store has one, a fill one, a copy two: its destination, then its source. Returns
// their number; 0 for all else, and for a volatile copy or fill.
uint32_t slots_accesses(const Instr *instr, Access accesses[2]);

static inline bool slots_is_launder(const Instr *instr) {
    Intrinsic intrinsic = instr_intrinsic(instr);
    return (intrinsic == INTRINSIC_LAUNDER_INVARIANT_GROUP ||
            intrinsic == INTRINSIC_STRIP_INVARIANT_GROUP) &&
           instr->opcode == OP_CALL && !instr->call->attrs.result &&
           !instr->call->attrs.parameter_count;
}

// Its result is never used, or is a comparison that is only assumed. It observes no address.
bool slots_is_idle(const Instr *instr);

// A volatile access keeps its slot in the memory where a call may return twice: the second return
// sees what the slot then holds, along a path that the product does not have.
bool slots_is_pinned_by(Slots *slots, const Instr *access);
// How many allocas of the entry block have a variable size.
uint32_t slots_count_variable(const Function *function);
void slots_scan(Slots *slots);
// Makes public the slots that the pass seems to have left alone: those of a name and a type, and
// `by_use` of a pattern of accesses, of which both sides have as many. Returns whether it changed
// one.
bool slots_keep_survivors(Slots *source, Slots *target, bool by_use);
// Cuts the private slots into cells, without variables.
void slots_cut(Slots *slots);
void slots_add_touch(Slots *slots, Touch touch);

// From the `uses` of a run: makes private each undecided slot that does not escape. Returns whether
// there was one.
bool slots_follow(Slots *slots, Product *product);

static inline Slot *slots_find(const Slots *slots, const Node *address) {
    return address->number < 0 ? slots->by_id[address->instr->value.id]
                               : slots->paired.items[address->number];
}
static inline Touch *slots_touch(const Slots *slots, uint32_t link) {
    return link ? &slots->touches.items[link - 1] : NULL;
}
static inline Touch *slots_first_touch(const Slots *slots, const Instr *instr, uint32_t which) {
    return slots_touch(slots, slots->access_touches[2 * instr->value.id + which]);
}
static inline bool slot_holds(const Slot *slot, int64_t offset, uint64_t size) {
    return offset >= 0 && size <= slot->size && (uint64_t)offset <= slot->size - size;
}
// The index of the cell that holds that byte, for the offset of a touch that the slot holds.
uint32_t slot_cell_at(const Slot *slot, uint64_t offset);
// A gep from that offset stays in the slot, or has no flag that asks for it.
bool slot_allows_step(const Slot *slot, int64_t offset, uint32_t flags, const Stride *stride);
