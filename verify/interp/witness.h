// A witness: inputs and an environment under which both functions of a question run.
//
// Memory. A pointer is an address and a provenance. The witness's objects (globals, and memory
// behind pointers that the caller passes) exist on both sides at one address. Stack slots and
// allocations belong to one side, and their addresses are that side's choice; one of the source and
// one of the target are paired when pointers to them become visible in the same place. Each byte is
// poison, or has bits of which any may be undef, and may carry a provenance. Loading a pointer's
// bytes as an integer gives its address; loading an integer's bytes as a pointer gives a pointer
// that reaches nothing; inttoptr gives one that reaches whatever lies at its address.
//
// Calls. A callee keeps what its declaration and the source's calls of it promise.
// - One that may write memory is observable. Both sides must make the same observable calls and
//   volatile accesses in the same order, and at each the target's arguments, and the memory that
//   the callee may read, must refine the source's. The n-th such call does `calls[n]`.
// - One that writes no memory is a function of its arguments and of the memory that it reads, so
//   calls of it may be merged, moved, or dropped where it is sure to return. `answers` tabulates
//   it.
//
// Whatever a witness leaves out is zero: bytes, results, the target's choices. A call that is left
// out returns and writes nothing. The replay ignores what would break a promise of the source, so
// every witness is safe to try.
#pragma once

#include "verify/rung.h"

// A provenance. From 1 on, it is objects[name - 1].
typedef uint32_t ObjectName;
enum {
    OBJECT_NONE = 0,
    OBJECT_ANY = 0x3fffffff,  // as from inttoptr
    OBJECT_SLOT = 0x40000000, // plus the id of the source's alloca or allocating call: its latest
                              // object, once that is visible to callees, and the target's partner
};

typedef enum { DATUM_DEFINED, DATUM_UNDEF, DATUM_POISON } DatumState;

// An integer, a float's bits or a pointer. A pointer into an OBJECT_SLOT holds an offset, any other
// its address.
typedef struct {
    DatumState state;
    ObjectName object;
    Wide bits;
    uint64_t known; // of an undef of at most 64 bits: the bits that are not undef
} Datum;

// A value's scalars in order: the lanes of a vector, the leaves of an aggregate.
typedef VEC(Datum) DatumList;

// `size` bytes from `base`, or from the call's argument `argument - 1` where that is not 0. They
// hold `datum` as a store of an integer or pointer of 8 * size bits leaves it.
typedef struct {
    uint32_t argument;
    ObjectName base;
    int64_t offset;
    uint32_t size; // 1 to 8
    Datum datum;
} Patch;
typedef VEC(Patch) PatchList;

typedef struct {
    const Global *global; // or NULL. A global that is not listed gets an address of its own.
    uint64_t address;     // objects do not overlap; 0 only under null_pointer_is_valid, or for a
                          // missing extern_weak
    uint64_t size;        // ignored for a global of known size
    uint32_t address_space;
    bool read_only;     // of an object that is no global
    PatchList contents; // `argument` and `base` are unused. Ignored for a constant's initializer.
} WitnessObject;

typedef enum {
    CALL_RETURNS,
    CALL_UNWINDS,
    CALL_NEVER_RETURNS,
    CALL_UNDEFINED, // only in the table of a callee that is not speculatable
} CallOutcome;

typedef struct {
    CallOutcome outcome;
    DatumList result;
    PatchList writes;
    uint32_t frees; // 1 + the argument whose object it frees, or 0
} WitnessCall;

// A row of the table of a callee that writes no memory. The first row that fits applies.
typedef struct {
    const Function *callee; // NULL for an indirect call
    DatumList arguments;    // the scalars of all arguments; none fits any arguments
    PatchList reads;        // what memory must hold
    uint32_t epoch;         // 0, or 1 + the calls so far that may have written inaccessible memory
    CallOutcome outcome;
    DatumList result;
} WitnessAnswer;

// Where the target has a choice: what a freeze gives, what an operand that is undef reads as, the
// bits of a NaN, or the address of an alloca.
typedef struct {
    uint32_t instr;     // the id of the target's instruction
    uint32_t operand;   // 1 + the operand's index, or 0 for the result
    uint32_t lane;      // which scalar of it
    uint32_t execution; // of the instruction, from 0
    Wide bits;
} WitnessChoice;

struct Witness {
    // The scalars of all arguments. A variadic function has one more, a pointer to the further
    // ones.
    DatumList arguments;
    VEC(WitnessObject) objects;
    VEC(WitnessCall) calls;
    VEC(WitnessAnswer) answers;
    VEC(WitnessChoice) choices;
    uint64_t choice_seed; // where not 0, the choices that are left out are drawn from it
};

Witness *witness_copy(Arena *arena, const Witness *witness);

// All the data in a witness, the arguments first.
typedef VEC(Datum *) WitnessData;
WitnessData witness_data(Arena *arena, Witness *witness);

// One line of letters, digits and punctuation, with a format version. It names globals and
// functions, so it outlives the module.
void witness_print(Buffer *out, const Witness *witness);
// NULL, with the cause appended to `error`, for text that is not a witness. What it says of
// globals that the module lacks is dropped.
Witness *witness_parse(Arena *arena, const Module *module, const char *text, Buffer *error);
