// What both sides of a comparison meet: the witness's objects and the callees. In a replay the
// witness is given. In a search it starts empty and is written as the runs ask for more, so that
// its replay goes the same way.
#pragma once

#include "verify/interp/machine.h"

typedef struct Generator Generator;
typedef struct Contracts Contracts;

// What is known of one of the witness's objects.
typedef struct {
    Object *sides[2];          // NULL until something points to it
    bool loaded;               // it has the contents that the witness lists
    bool pinned;               // the source is promised that it stays dereferenceable
    bool fresh;                // a noalias result that has not escaped
    bool restricted;           // a noalias parameter points into it
    uint32_t escaped_views[2]; // the provenance of that parameter, once callees have it
    bool abandoned[2];         // its contents are dead on return, and on unwinding
} Shared;

struct World {
    const Question *question;
    Machine *machines[2];
    Arena *arena;         // for one run
    Witness witness;      // its lists are the run's own where they change
    Generator *generator; // NULL in a replay
    Contracts *contracts;
    uint8_t forbidden[2]; // what each function promises not to do to memory outside its arguments
    bool null_is_valid;
    bool filling; // an object is getting its first contents
    VEC(Shared) shared;
    Map globals;         // from a global's id to its name
    uint64_t cursors[9]; // where the next object may lie, for each pointer width in bytes
    uint32_t patch_count;
    uint32_t call_count;
    uint32_t blind_calls;   // of callees that write memory and read none
    uint32_t hidden_writes; // the calls that may have written inaccessible memory
    uint32_t comparisons;
    WitnessCall reply;     // to the latest observable call
    VEC(Object *) escaped; // the source's local objects that have had a partner
    bool asks_for_bases;   // a function has asked for the base of a reference
};

// Starts a run, after both machines have been reset. `witness` is NULL in a search.
void world_begin(World *world, const Witness *witness);
// Why a witness describes no possible memory, or NULL.
const char *world_objection(const Question *question, const Witness *witness);
// The witness of the run so far, fit for a replay.
Witness *world_freeze(Arena *arena, const World *world);

static inline Shared *world_shared(const World *world, const Object *object) {
    return &world->shared.items[object->name - 1];
}
static inline WitnessObject *world_listing(const World *world, const Object *object) {
    return &world->witness.objects.items[object->name - 1];
}
// One side's object for a name; NULL where the name stands for none.
Object *world_object(World *world, Side side, ObjectName name);
// The provenance that a callee has for an object.
static inline uint32_t world_provenance(const World *world, Side side, const Object *object) {
    uint32_t view =
        object->name && !world->filling ? world_shared(world, object)->escaped_views[side] : 0;
    return view ? view : object->id;
}
// The object at address 0, or NULL.
Object *world_object_at_null(World *world, Side side);
Object *world_global(Machine *machine, const Global *global);
// A new input of no size, to which `pointer` points. OBJECT_NONE where there is no room.
ObjectName world_add_input(World *world, const Type *pointer, uint64_t misalignment,
                           bool read_only);
// Writes the lane that a datum stands for on one side. A missing datum is zero.
void world_lane(World *world, Side side, const Datum *datum, uint32_t bits, bool is_pointer,
                Cell *cells);
// The same for a value, from data->items[*next] on.
void world_value(World *world, Side side, const DatumList *data, uint32_t *next, const Type *type,
                 Cell *cells);

// Makes a growing input hold those bytes, if it can.
bool world_grow(World *world, Object *object, uint64_t address, uint64_t size);
// The same for whichever input lies near; NULL where none does.
Object *world_grow_any(World *world, uint64_t address, uint64_t size);
// In a search, an input is read-only until the source writes to it. Whether it may now be written.
bool world_unprotect(const Machine *machine, Object *object);
// Gives the untouched byte at `address` its contents on both sides; false where those are zero.
// `lane` is what is being loaded from there, or NULL.
bool world_make_contents(World *world, Object *object, uint64_t address, const LaneSlot *lane);
// The end of a listed object that lies in the way of a local one, or 0.
uint64_t world_obstacle(const World *world, uint64_t address, uint64_t size);
// Some reference of the witness points into the middle of an object.
bool world_has_interior_reference(const World *world);
