// The objects of one machine, and their bytes.
//
// An object's bytes lie in pages that are made when they are touched, and get their first contents
// when they are read. The page that was used last is the object's window, through which the fast
// handlers reach defined bytes with no call.
#pragma once

#include "verify/interp/cell.h"
#include "verify/interp/witness.h"

typedef struct Machine Machine;
typedef struct Object Object;

// The state of a byte is 0 until it is touched. Then it has BYTE_SET, and above these two flags
// the state of the cell that was stored there.
enum {
    BYTE_SET = 1,
    BYTE_POINTER = 2,
    BYTE_CELL_SHIFT = 2,
    BYTE_POISON = CELL_POISON << BYTE_CELL_SHIFT,
    BYTE_UNDEF = CELL_UNDEF << BYTE_CELL_SHIFT,
    BYTE_HIDDEN = CELL_HIDDEN << BYTE_CELL_SHIFT,
    BYTE_EITHER = CELL_EITHER << BYTE_CELL_SHIFT,
    BYTE_NAN = CELL_NAN << BYTE_CELL_SHIFT,
    BYTE_STALE = 128,
};

typedef struct {
    uint8_t bits;
    uint8_t state;
    uint8_t loose;
    // The provenance of a pointer's byte. For BYTE_EITHER, a number for the store that wrote it.
    uint32_t origin;
} Byte;

static const Byte poison_byte = {.state = BYTE_SET | BYTE_POISON};

typedef struct Page {
    uint64_t start; // its address
    uint64_t size;
    uint8_t *bits;
    uint8_t *state;
    uint8_t *loose;   // NULL until it is needed
    uint32_t *origin; // the same
    struct Page *next;
    bool settled; // it has been compared with the other side's, and not used since
} Page;

typedef enum {
    OBJECT_KIND_NOTHING,
    OBJECT_KIND_SHARED, // a global or an input
    OBJECT_KIND_STACK,
    OBJECT_KIND_HEAP,
    OBJECT_KIND_VIEW, // another object, as seen through a parameter that promises something
} ObjectKind;

// What an untouched byte holds.
typedef enum { FILL_UNDEF, FILL_ZERO, FILL_INITIALIZER, FILL_INPUT } Fill;

struct Object {
    // The window: its address, the bytes that may be read and written there, and their arrays.
    uint64_t window;
    uint64_t readable;
    uint64_t writable;
    uint8_t *bits;
    uint8_t *state;
    uint32_t *origin;

    uint64_t address;
    uint64_t size;
    uint64_t anchor; // pages are counted from here, as an input grows both ways
    uint64_t align;  // of a local object: all that is known of its address
    uint32_t id;
    ObjectName name;   // of a shared object
    uint32_t number;   // of an input, among the inputs
    uint32_t compared; // the last comparison that has looked at it
    uint8_t kind;
    uint8_t fill;
    uint8_t forbidden; // ACCESS_READ, ACCESS_WRITE: what the function promises not to do
    uint8_t size_class;
    bool dead;
    bool constant;
    bool growable;
    bool recycled;      // pointers to an earlier object may still have its id
    bool tainted;       // under RELAX_POISON_WIDENED
    bool ended;         // its lifetime has ended since it got its partner
    bool captured;      // a local object that callees can reach without being passed it
    const Value *maker; // the global, alloca, call or parameter
    Object *base;       // of a view; otherwise itself
    Object *partner;    // on the other side, while callees can reach it
    Object *next;       // in its frame, or among the spare ones
    Page *pages;
    Page *current;
    Map page_index; // where there are several
};

enum { SIZE_CLASSES = 13, COMPARISON_PAGE_SHIFT = 7, PROGRAM_PAGE_SHIFT = 26, CACHE_LINE = 64 };

typedef struct {
    uint64_t address;
    Object *object;
} Placement;

typedef struct {
    VEC(Object *) objects;
    uint64_t cursors[9]; // the next free address, for each width in bytes
    uint32_t page_shift;
    uint64_t used; // bytes in pages
    uint64_t limit;
    uint32_t stores;    // numbers those that leave BYTE_EITHER
    bool windowless;    // every access takes the checked path
    VEC(Page *) mapped; // the pages whose arrays are on the heap
    // A whole program reuses dead objects, and finds live ones by address.
    Object *spare[SIZE_CLASSES + 1];
    VEC(Placement) placements;
} Memory;

// Forgets all objects.
void memory_reset(Machine *machine);

// An object with no address yet.
Object *memory_object(Machine *machine, ObjectKind kind, const Value *maker);
// An uninitialized object at an address of its own, which fits a pointer of `pointer_bits`.
Object *memory_allocate(Machine *machine, ObjectKind kind, const Value *maker, uint64_t size,
                        uint64_t align, uint32_t pointer_bits);
// Ends its life for good.
void memory_release(Machine *machine, Object *object);
// Makes all its bytes untouched.
void memory_forget(Object *object);
void memory_close_window(Object *object);
// The live object that holds those bytes, or NULL.
Object *memory_find(const Machine *machine, uint64_t address, uint64_t size);

// In a comparison, whether a local object of either side may lie at or near that address.
bool memory_may_be_local(const Machine *machine, uint64_t address, uint32_t pointer_bits);
// No live object, and no object of the witness, lies there.
bool memory_is_vacant(const Machine *machine, uint64_t address, uint64_t size);

static inline bool memory_is_local(const Object *object) {
    return object->base->kind == OBJECT_KIND_STACK || object->base->kind == OBJECT_KIND_HEAP;
}
static inline void memory_unpair(Object *object) {
    object->partner->partner = NULL;
    object->partner = NULL;
}
static inline bool memory_holds(const Object *object, uint64_t address, uint64_t size) {
    return address - object->address <= object->size &&
           size <= object->size - (address - object->address);
}

// The calls below check nothing: the object is no view, and holds the address.

// The page that holds an address, which becomes the window.
Page *memory_turn_page(Machine *machine, Object *object, uint64_t address);
static inline Page *memory_page(Machine *machine, Object *object, uint64_t address) {
    Page *page = object->current;
    return page && address - page->start < page->size ? page
                                                      : memory_turn_page(machine, object, address);
}
// NULL where it has not been made.
Page *memory_existing_page(const Machine *machine, const Object *object, uint64_t address);
// Gives every byte of a page room for a provenance.
void memory_make_origins(Machine *machine, Object *object, Page *page);
// The byte as it stands, untouched or not.
Byte memory_page_byte(const Page *page, uint64_t index);
void memory_put(Machine *machine, Object *object, uint64_t address, Byte byte);
// A hash of the contents and the liveness of all objects.
uint64_t memory_digest(const Machine *machine);
