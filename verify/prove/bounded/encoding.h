// The state of one encoding of a question, shared by the files of this folder.
//
// Each function runs symbolically, all paths at once, against one world: the inputs, the initial
// memory and the callees, which are variables and uninterpreted functions. Wherever the real world
// is not described exactly, the encoding allows more, so that no counterexample is lost and an
// unsatisfiable formula is a proof. A model may therefore be spurious, and is only a candidate.
#pragma once

#include "core/analysis/loops.h"
#include "verify/rung.h"
#include "verify/semantics/promises.h"
#include "verify/symbolic/term.h"

#include <setjmp.h>

typedef struct Encoding Encoding;
typedef struct Side Side;

// ---- Values

// A provenance is an object's number, below the tag of the parameter that the pointer is based on.
// Object 0 reaches nothing. Objects that the function allocates are "local", and have the top bit
// set; a source's and a target's that correspond have one number.
enum { OBJECT_BITS = 12, TAG_BITS = 4, FIRST_LOCAL = 1 << (OBJECT_BITS - 1), EVENT_BITS = 16 };

// A set of regions, as a mask in which distant regions share a bit. Region 0 is all the memory that
// is neither local nor constant.
typedef uint64_t Reach;
enum { REACH_EXTERNAL = 1 };
static inline Reach reach_of(uint32_t region) {
    return region ? UINT64_C(2) << ((region - 1) % 63) : REACH_EXTERNAL;
}

// One lane of a value. It stands for a set: each bit of `undef` is free, and so is each open choice
// (choice.h) in its terms. A pointer's bits are an offset if its object is local, else an address.
//
// A run of bytes has the same form. There byte i is bits 8i and up, a pointer is its address, and
// `poison` and `provenance` hold either one entry for all bytes or one for each.
typedef struct {
    Term bits;
    Term undef;
    Term poison;
    Term provenance;
    Reach reach;
} Scalar;

typedef VEC(Scalar) Scalars;

// ---- Choices

typedef enum {
    CHOSEN_UNDEF,
    CHOSEN_FREEZE,
    CHOSEN_FLOAT,
    CHOSEN_LIBRARY,
    CHOSEN_ARGUMENT, // what a callee takes a poison argument for
    CHOSEN_LOCATION, // a byte at which two memories are compared; always the adversary's
} ChosenKind;

typedef enum {
    LIFE_OPEN,   // made anew at each use of a value that holds it
    LIFE_PINNED, // in a value that is the same for every choice, unless the run is undefined
    LIFE_FROZEN,
} ChoiceLife;

// One execution of an operand or a result.
typedef struct {
    const Instr *instr;
    uint32_t operand; // 1 + its index, or 0
    uint32_t lane;
    Term guard;
} Origin;

typedef struct {
    Term value; // a variable; the target may also offer a term, for the source to copy
    Term about; // a source's choice is first tried as the target's choice about the same term
    ChosenKind kind;
    ChoiceLife life;
    bool is_source;
    const Origin *origin; // or NULL
} Choice;

// ---- Memory

typedef struct History History;

typedef struct {
    Term object; // a constant
    const Global *global;
    const Instr *site; // NULL for a constant and a byval parameter
    Term size;
    Term address;
    Term address_variable;
    uint64_t align;
    bool is_heap;
    bool is_private; // only ever loaded from and stored to
    bool is_paired;
    bool is_mortal;
    uint32_t starts; // of its lifetime, on all paths that are encoded so far
    Term popped;     // where llvm.stackrestore has released it, or NULL
    Term born;       // where it is allocated
    Reach holds;     // what pointers in it may reach
    const History *constant;
} Region;

typedef struct {
    const History *history; // NULL before the first write
    Term alive;
} RegionState;

// A conjunction as a path in a tree, so that paths that meet find what they share.
typedef struct Path {
    const struct Path *parent;
    Term step;
    Term whole;
    uint32_t depth;
} Path;

// One execution's value.
typedef struct {
    Scalars lanes;
    Term epoch; // the safepoints before it
    bool used;
    Scalars settled; // the value with no freedom left, on the paths through `settled_at`
    const Path *settled_at;
} Held;

// Immutable but for the copy in Side.state, so a snapshot is an assignment.
typedef struct {
    const Path *path; // NULL where nothing gets here
    const RegionState *regions;
    uint32_t region_count;
    Held *const *carried; // the values that are used outside their loop, and so depend on the path
    uint32_t free_count;  // of Side.frees
    Reach escaped;
    Term events; // how many there were
    uint32_t fewest_events;
    uint32_t most_events;
    Term era; // how many of the events may have synchronized with another thread
    Term safepoints;
    Term exception;
} State;

// ---- Calls

// What a callee may do.
typedef struct {
    uint32_t memory;
    bool frees;
    bool only_others_free; // not the callee, but a thread that it synchronizes with
    uint32_t count;
    uint8_t *access;   // for each argument
    uint8_t *captures; // the same
} Licence;

typedef enum { OUTCOME_RETURNS, OUTCOME_UNWINDS, OUTCOME_HANGS, OUTCOME_UNDEFINED } CallEnd;

// An observable call or access, or a call that writes nothing.
typedef struct {
    const Instr *instr;
    const Function *callee;
    bool is_call;
    State state;        // before it
    uint64_t signature; // all that must be the same on both sides and is not a value
    uint64_t pad;       // the same for what catches its exceptions
    Scalars observed;
    Scalars arguments; // for witnesses
    Licence licence;
    Reach readable;        // the regions that it may read
    Reach writable;        // and those that it may write
    TermList read_objects; // where it reads external memory only through its arguments
    bool overwrites;       // it may replace all external memory
    bool sees_stack;
    Term unwinds;
    Term hangs;
    Scalars result;
    Term version;     // of the memory that a call that writes nothing reads
    Scalars contents; // of that memory, where it was compared: a pointer, its bytes, and so on
    Term lent;        // a call of the target has taken that version
} Event;
typedef VEC(Event *) EventList;

typedef enum { EXIT_RETURN, EXIT_RESUME, EXIT_UNWIND, EXIT_COUNT } ExitKind;

// The paths that have reached one place so far, with the values that they carry there.
typedef struct {
    State state;
    Scalars values;
} Arrival;

typedef struct {
    Term guard;
    Term object; // or NULL: whatever the callee frees
    Term event;
} Free;

typedef struct {
    const Instr *instr;
    Term guard;
    Scalar pointer;
    Term length;
    bool writes;
    bool is_private;
    Term era;
    uint32_t restarts; // of the slots that it may reach: tells their lifetimes apart
    Term exclusive;    // of the target: where no other thread can reach the bytes
} Access;

typedef struct {
    uint32_t first;
    uint32_t second;
    Term guard;
} Coexistence;

typedef struct {
    Term condition;
    const char *reason;
} Doubt;

typedef struct {
    Held *held;     // unless it is carried
    uint32_t carry; // 1 + its index in State.carried, or 0
    uint32_t executions;
} Slot;

struct Side {
    Encoding *encoding;
    Terms *terms;
    Arena *arena;
    const Function *function;
    const LoopForest *forest;
    bool is_source;
    bool collected; // it runs under the moving collector

    State state;
    const Instr *instr;
    const Block *block;
    Slot *slots;
    uint32_t carried_count;
    VEC(Region *) regions;
    Map constant_regions;
    Reach exposed; // as integers
    VEC(Free) frees;
    Map freed;
    Map reads;
    VEC(Access) accesses;
    VEC(Coexistence) coexisting;
    Map stack_marks;

    Term shows; // the address of a parameter that has `captures`
    Term undefined;
    Term cut; // the run is longer than the unrolling
    Arrival exits[EXIT_COUNT];
    EventList events;
    EventList queries; // the calls that write nothing
    TermList computed;
};

// ---- The world

// The low byte of a symbol; the rest is a detail such as a lane.
typedef enum {
    SYMBOL_OBJECT = 1,
    SYMBOL_OBJECT_AT,
    SYMBOL_INITIAL_BYTE,
    SYMBOL_WRITTEN_BYTE,
    SYMBOL_FREES,
    SYMBOL_OUTCOME,
    SYMBOL_RESULT,
    SYMBOL_EXCEPTION,
    SYMBOL_VOLATILE,
    SYMBOL_OPAQUE,
    SYMBOL_ADDRESS,
    SYMBOL_EXHAUSTED,
} Symbol;

// Equal signatures are taken for equal things, so two small numbers must not cancel.
static inline uint64_t signature_add(uint64_t signature, uint64_t value) {
    return hash_bytes((uint64_t[]){signature, value}, 2 * sizeof(uint64_t));
}

static inline uint64_t symbol_with(Symbol symbol, uint64_t detail) {
    return symbol | (detail << 16 >> 8);
}

// An object that the function did not allocate: [low, high).
typedef struct {
    Term object;
    Term low;
    Term high;
    Term writable;
    Term alive; // on entry
    Term on_heap;
    const Global *global;
    uint32_t space;
} Extent;

typedef struct Survey Survey;

// Constants recurse, and so does a read where a write may overlap it. This bounds the stack.
enum { DEEPEST_NESTING = 1000 };

struct Encoding {
    Arena *arena;
    Terms *terms;
    const Question *question;
    const Survey *survey;
    uint32_t depth;
    bool undef_inputs;
    bool keeps_masks;    // through bitwise operations, where that is exact
    uint32_t first_term; // the terms before it are other encodings'
    uint32_t provenance_bits;
    Term yes;
    Term no;
    Term no_provenance;

    Side source;
    Side target;
    Scalars arguments;
    VEC(Choice) choices;
    TermList compared;   // a source's term, then the target's that must equal it, and so on
    VEC(uint8_t) traits; // by term id: see choice.c
    VEC(const Extent *) externals;
    VEC(const Extent *) globals;
    Map extents;
    Map local_numbers;

    Term assumed;   // holds in every real world
    Term layout;    // so does this
    Term plausible; // holds in the worlds that a witness can describe
    Term tidy;      // holds in those that are easiest to replay and to read
    VEC(Doubt) doubts;
    bool approximate; // some model may have no real counterpart, even a plausible one
    bool has_inputs;  // that could be undef
    bool kept_mask;

    uint64_t steps;
    uint32_t nesting;
    const char *refusal;
    jmp_buf escape;
};

// The globals, then the other external objects.
static inline const Extent *encoding_extent(const Encoding *encoding, uint32_t index) {
    return index < encoding->globals.count
               ? encoding->globals.items[index]
               : encoding->externals.items[index - encoding->globals.count];
}

// Abandons the encoding. The reason is a lower-case phrase.
_Noreturn void encoding_refuse(Encoding *encoding, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
// Abandons it once it has outgrown the budget.
void encoding_charge(Encoding *encoding, uint32_t steps);
void encoding_assume(Encoding *encoding, Term fact);
void encoding_prefer(Encoding *encoding, Term condition);

static inline bool side_is_relaxed(const Side *side, Relaxation relaxation) {
    return side->is_source && side->encoding->question->relaxation == relaxation;
}

// Where control is. These three take conditions that hold from there.
static inline Term side_guard(const Side *side) {
    return side->state.path ? side->state.path->whole : side->encoding->no;
}
void side_undefined(Side *side, Term condition);
// The target may break a promise that is not modelled. Nothing for the source.
void side_doubt(Side *side, Term condition, const char *reason);
void side_cut(Side *side, Term condition);

// NULL where the condition cannot hold.
const Path *path_extend(Side *side, const Path *path, Term condition);
bool path_passes(const Path *path, const Path *ancestor);
void arrival_add(Side *side, Arrival *arrival, State state, Scalars values);

// Values with no undef, poison or provenance.
Scalar scalar_plain(const Encoding *encoding, Term bits);
Scalar scalar_undef(const Encoding *encoding, uint32_t bits);
// Of lanes, or of runs of bytes.
Scalar scalar_select(Encoding *encoding, Term condition, Scalar then, Scalar otherwise);
Scalars scalars_select(Encoding *encoding, Term condition, Scalars then, Scalars otherwise);
Scalars scalars_of(Arena *arena, Scalar lane);
// An entry for each of `size` bytes, from a field that may have one for all.
Term scalar_spread(Terms *terms, Term field, uint32_t unit, uint32_t size);
