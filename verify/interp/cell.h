// Values in the interpreter. A value is a run of cells: one for each 64 bits of each of its lanes.
//
// A cell that is not defined stands for a set of values. In the source the set holds at least the
// values that are possible, and in the target only such values.
#pragma once

#include "core/support/map.h"
#include "verify/semantics/lanes.h"

enum {
    CELL_POISON = 1,
    CELL_UNDEF = 2,     // each use may see other values in the `loose` bits
    CELL_HIDDEN = 4,    // the `loose` bits are a choice of the source: fixed, but not known
    CELL_EITHER = 8,    // the loose bits flip together, so the set has two members
    CELL_NAN = 16,      // hidden, and sure to be a NaN
    CELL_ADDRESS = 32,  // hidden, and at a known distance from the address of `object`
    CELL_STALE = 64,    // poison because the collector ran; `loose` is the id of the safepoint
    CELL_DEAD = 128,    // poison because it stands for a stack slot outside its lifetime
    CELL_NONZERO = 256, // hidden, and not zero
    CELL_BLAMED = 512,  // poison in a program; `loose` is the address of the Instr that made it
    CELL_LOOSE = CELL_UNDEF | CELL_HIDDEN,
};

typedef struct {
    uint64_t bits;   // a member of the set; zero above the width
    uint32_t state;  // 0 where it is defined; the same in all cells of a lane
    uint32_t object; // a pointer's provenance, as an index into its machine's objects
    uint64_t loose;  // meaningless where it is defined
} Cell;

enum { PROVENANCE_NONE = 0, PROVENANCE_ANY = 1 };

static inline Cell cell_defined(uint64_t bits) {
    return (Cell){.bits = bits};
}
static inline uint64_t cell_loose(const Cell *cell) {
    return cell->state & CELL_LOOSE ? cell->loose : 0;
}
static inline uint32_t cells_for_bits(uint32_t bits) {
    return bits <= 64 ? 1 : (bits + 63) / 64;
}

// How the values of a type lie in cells and in memory.
typedef struct {
    const Type *type;
    LaneLayout lanes;
    uint32_t *first; // the cell where each lane begins, and then `cells`
    uint32_t cells;
    uint64_t size; // that a store writes
    bool ragged;   // some of those bytes do not belong to one lane alone
} Shape;

enum { RECENT_SHAPES = 32 };

typedef struct {
    Arena *arena;
    Map by_type;
    const Shape *recent[RECENT_SHAPES]; // by the low bits of the type's id
} Shapes;

// NULL for a type that is scalable or too large to hold.
const Shape *shapes_find(Shapes *shapes, const Type *type);
static inline const Shape *shapes_get(Shapes *shapes, const Type *type) {
    const Shape **recent = &shapes->recent[type->id % RECENT_SHAPES];
    if (!*recent || (*recent)->type != type)
        *recent = shapes_find(shapes, type);
    return *recent;
}

// One lane, of any width.
typedef struct {
    Wide bits;
    Wide loose; // zero unless the state says otherwise
    uint32_t state;
    uint32_t object;
} Lane;

Lane lane_read(Arena *arena, const Cell *cells, uint32_t bits);
// Drops the marks of a set with one member.
void lane_write(Cell *cells, const Lane *lane);
// Gives all cells of a lane one state: defined zero, poison, or loose in every bit.
void lane_fill(Cell *cells, uint32_t bits, uint32_t state);
void cells_fill(Cell *cells, const Shape *shape, uint32_t state);
