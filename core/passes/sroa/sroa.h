// What the files of the sroa pass share. sroa.c describes the algorithm.
//
// One notion runs through all of them. A value that holds undef may stand for a set such as
// {0, 0xffff}, and each use of it picks a member anew. Its bytes are then *entangled*: two halves
// that travel apart and meet again can form a value outside the set. So no rewrite may separate
// bytes that one entangled write put there and one read takes out together.
#pragma once

#include "core/ir/builder.h"
#include "core/passes/pass.h"

typedef enum {
    SLICE_LOAD,
    SLICE_COPY_OUT,
    SLICE_STORE, // the kinds from here on write
    SLICE_COPY_IN,
    SLICE_FILL,
    SLICE_INDIRECT, // loads and stores through a select or a phi
} SliceKind;

// The bytes of a slot that one use touches.
typedef struct {
    uint64_t begin;
    uint64_t end;
    Use *use;
    uint32_t sequence; // breaks ties in the order
    SliceKind kind;
    bool splittable;
    bool pinned;  // its bytes must stay in memory
    bool clamped; // the access goes on past the end of the slot
} Slice;

typedef enum { SPAN_UNSPLITTABLE, SPAN_READ, SPAN_ENTANGLED, SPAN_COUNT } SpanClass;

// A snapshot of all the uses of one alloca.
typedef struct {
    Instr *alloca;
    uint64_t size;
    VEC(Slice) slices;           // sorted by their beginning
    uint64_t *reach[SPAN_COUNT]; // the furthest end of such a slice among slices[0, i]
    VEC(Use *) dead;             // uses that do nothing, or have undefined behaviour
    InstrList markers;           // of its lifetime
    InstrList merges;            // selects and phis of its address, and geps that they index
    InstrList addresses;         // geps and casts, each after its operand
    VEC(DebugRecord *) declarations;
    bool escapes; // the rest is then incomplete
    bool is_lent; // a call reads it, and keeps no pointer to it
} Slot;

// The part of a slice that lies in one partition.
typedef struct {
    const Slice *slice;
    uint64_t offset; // in the partition
    uint64_t size;
    Type *type; // of a load or store; otherwise NULL
} Piece;

typedef enum {
    HOLD_MEMORY,  // it stays in a slot
    HOLD_NOTHING, // it is never read
    HOLD_SCALAR,  // one value, whose parts are reached with shifts and masks
    HOLD_LANES,   // a vector, whose lanes are poison each on its own
    HOLD_MEMBERS, // an aggregate
} Holding;

typedef struct {
    uint64_t begin;
    uint64_t end;
    VEC(Piece) pieces;
    Holding holding;
    Type *type;    // of the value that holds it
    Instr *alloca; // the promotable slot for that value
} Partition;

typedef VEC(Partition) PartitionList;

typedef struct {
    Function *function;
    Module *module;
    const PassContext *context;
    Arena local; // emptied before each look at a slot
    bool may_branch;
    enum { FREES_UNKNOWN, FREES_NOTHING, FREES_MAYBE } frees; // found when first needed
    InstrList promotable;
    InstrList queue;    // the slots to look at in the next wave
    Map queued;         // by id: the slot while it is in the queue, the function otherwise
    InstrList branches; // accesses through a select that wait for their branch
    uint64_t fuel;      // bounds the unfolding of merges, which can multiply accesses
    Map refused;        // by id: the large phis whose loads cannot be moved
} Sroa;

// ---- sroa.c

// Has the slot behind the pointer, if there is one, looked at again.
void sroa_revisit(Sroa *sroa, Value *pointer);
// A new slot beside `slot`, which the caller must leave promotable.
Instr *sroa_new_register(Sroa *sroa, const Slot *slot, Type *type, uint64_t offset);

// ---- slices.c

// The value as an alloca that the pass may work on, or NULL.
Instr *sroa_as_slot(const Sroa *sroa, Value *value);
// Follows at most *budget uses, which it counts down; past that the slot escapes.
Slot *sroa_slice(Sroa *sroa, Instr *alloca, uint32_t *budget);
// Removes the dead uses, which makes the snapshot stale. Returns whether there were any.
bool sroa_remove_dead_uses(Sroa *sroa, const Slot *slot);
// A slice of that class has bytes on both sides of the offset.
bool sroa_is_spanned(const Slot *slot, SpanClass span, uint64_t offset);
bool sroa_is_entangled(const Slice *slice);

static inline bool slice_reads(const Slice *slice) {
    return slice->kind <= SLICE_COPY_OUT || slice->kind == SLICE_INDIRECT;
}
static inline bool slice_is_copy(const Slice *slice) {
    return slice->kind == SLICE_COPY_IN || slice->kind == SLICE_COPY_OUT;
}
// Of a load or store; otherwise NULL.
static inline Type *slice_type(const Slice *slice) {
    bool is_typed = slice->kind == SLICE_LOAD || slice->kind == SLICE_STORE;
    return is_typed ? instr_access_type(slice->use->user) : NULL;
}

// ---- merges.c. Those that return bool say whether they changed the function.

// What can be done with the result of a merge.
typedef struct {
    InstrList pointers; // the merge and all that is made from it
    uint64_t extent;    // the size of the largest access; 0 where there is none
    bool moves;         // an access may be at another offset
    bool is_cyclic;     // the merge feeds itself
    bool escapes;
} MergeWeb;
MergeWeb sroa_explore_merge(Sroa *sroa, Instr *merge);
// The index of the gep's only variable operand, where that is a select or phi of numbers; else 0.
uint32_t sroa_merged_index(const Instr *gep);
// Replaces the merges that can yield only one address.
bool sroa_fold_merges(Sroa *sroa, const Slot *slot);
// Moves geps and loads to the operands of merges. Adds to `branches` what needs a branch.
bool sroa_unfold_merges(Sroa *sroa, const Slot *slot);
void sroa_make_branches(Sroa *sroa);

// ---- aggregates.c

enum { MEMBER_DEPTH_LIMIT = 16 };
typedef struct {
    uint32_t count;
    uint32_t indices[MEMBER_DEPTH_LIMIT];
} MemberPath;
// Finds the member of that type at that offset.
bool sroa_find_member(Type *aggregate, uint64_t offset, const Type *type, MemberPath *path);
// Splits the loads and stores of aggregates that can be split as they are.
bool sroa_split_aggregates(Sroa *sroa, const Slot *slot);
// Freezes the writes that keep an aggregate in memory.
bool sroa_disentangle(Sroa *sroa, const Partition *partition);

// ---- partitions.c

// The ranges that some slice touches, in order, with their holdings. Empty where the slot would
// fall into unreasonably many pieces.
PartitionList sroa_partition(Sroa *sroa, const Slot *slot);
// The first partition that ends after the offset.
uint32_t sroa_partition_at(const PartitionList *partitions, uint64_t offset);
// Splits the integer loads that only carry bytes to or from another slot, with their stores.
bool sroa_presplit(Sroa *sroa, const Slot *slot, const PartitionList *partitions);

// ---- holding.c

void sroa_choose_holding(Sroa *sroa, Partition *partition);
// Every bit of its bytes belongs to the value, and a cast gives the value as an integer.
bool sroa_is_plain(const Type *type);

// ---- convert.c. Offsets count bytes in memory order, for either endianness.

Type *sroa_bytes_type(Module *module, uint64_t size);
// The value as a store and a load of `type`, which has the same size, would give it.
Value *sroa_convert(Builder *builder, Value *value, Type *type);
Value *sroa_extract_bytes(Builder *builder, Value *whole, uint64_t offset, uint64_t size);
// `whole` is an integer whose bytes at that place are zero.
Value *sroa_merge_bytes(Builder *builder, Value *whole, uint64_t offset, Value *part);
// `size` copies of a byte, as a value of any type.
Value *sroa_repeat_byte(Sroa *sroa, Builder *builder, Value *byte, uint64_t size);
// The type in which the partition's value holds that many bytes without loss.
Type *sroa_part_type(const Partition *partition, uint64_t size);
Value *sroa_read(Sroa *sroa, Builder *builder, const Partition *partition, uint64_t offset,
                 Type *type);
void sroa_write(Sroa *sroa, Builder *builder, const Partition *partition, uint64_t offset,
                Value *value);
Value *sroa_offset_pointer(Builder *builder, Value *pointer, uint64_t offset);

// ---- rewrite.c

// Gives the partitions their own slots and erases the old one. False if all stay in memory.
bool sroa_rewrite(Sroa *sroa, const Slot *slot, PartitionList *partitions);
// Lets the loads of a lent slot take their values from its stores.
bool sroa_forward_stores(Sroa *sroa, const Slot *slot);
// A load, or a store of `value`, that does part of the work of `whole`, `offset` bytes behind the
// operand `address` of it.
Instr *sroa_load_part(Builder *builder, const Use *address, uint64_t offset, Type *type);
Instr *sroa_store_part(Builder *builder, const Use *address, uint64_t offset, Value *value);
// The alignment that an access promises for that operand.
uint64_t sroa_promised_align(const Use *address);
// Sets an address operand of a memory intrinsic, and forgets all that was said of the old one.
void sroa_set_call_address(Instr *call, uint32_t argument, Value *address, uint64_t align);

// ---- copies.c

// Replaces the copies that keep the partition in memory, where their content is known.
bool sroa_resolve_copies(Sroa *sroa, const Slot *slot, const Partition *partition);

// ---- fragments.c

// Records that the partition's fragment of each of the slot's variables lies at `offset` in `home`.
void sroa_declare_fragment(Sroa *sroa, const Slot *slot, Instr *home, uint64_t offset,
                           const Partition *partition);
void sroa_find_declarations(Sroa *sroa, Slot *slot);
void sroa_forget_declarations(const Slot *slot);
