// What the parts of the generator share.
//
// A function is written front to back as nested statements. The values that dominate the current
// point form a chain, the pool; where edges meet, the pool is their common part, and variables get
// phis. Each value carries facts that keep undefined behaviour rare: whether it is often undef or
// poison, and how much memory lies behind a pointer. The facts steer and never prove, so a wrong
// one costs a trivial case and nothing else.
#pragma once

#include "core/ir/builder.h"
#include "fuzz/gen/gen.h"

typedef enum {
#define FEATURE(name, ...) FEATURE_##name,
#define STATEMENT(...)
#include "fuzz/gen/profile.def"
    FEATURE_COUNT
} Feature;

typedef enum {
#define FEATURE(...)
#define STATEMENT(name, ...) STATEMENT_##name,
#include "fuzz/gen/profile.def"
    STATEMENT_COUNT
} Statement;

enum {
    MAX_VARIABLES = 24,
    MAX_ROOTS = 32,
    MAX_NESTING = 5,
    MAX_TARGETS = 4 * MAX_NESTING + 4,
    REFERENCE_SPACE = 1,
    // A collected object holds data, and then references.
    REFERENCE_DATA_BYTES = 48,
};

typedef struct Object {
    Value *base;
    bool has_markers;    // of its lifetime
    bool short_lived;    // it ends with the region that began it
    bool dead;           // that region is over
    uint8_t scope;       // its alias scope
    struct Object *next; // among the short-lived ones
} Object;

typedef struct {
    bool doubtful;  // undef or poison on most runs
    bool counted;   // derived from a loop counter
    bool wants_use; // although it has one
    uint32_t limit; // an integer is below this; 0 if unknown
    // Pointers:
    uint32_t size; // bytes that may be accessed
    uint32_t align;
    bool holds_doubt; // what is loaded is doubtful
    bool takes_doubt; // doubtful values may be stored
    bool read_only;
    bool is_base;   // a reference to the start of a collected object
    Type *pointee;  // the natural type of an access, or NULL
    Object *object; // NULL if unknown
} Facts;

typedef struct Item {
    Value *value;
    const struct Item *parent;
    uint32_t depth; // in the pool; 0 for a root
    Facts facts;
} Item;

// What a value must be like. A zeroed one accepts all.
typedef struct {
    Type *type;
    OperandClass class; // of the value or its lanes
    bool scalar;
    bool steady; // not doubtful
    bool counted;
    bool invariant; // in the innermost open loop
    bool unused;
    bool writable;
    bool lasting; // not a pointer to a short-lived object
    bool is_base;
    uint32_t size;
    uint32_t align;
    uint32_t from_depth; // in the pool; where it is not 0, no root will do
} Want;

// A name for changing values, held in SSA form, in a slot, or in both.
typedef struct {
    Type *type;
    Facts facts; // of all that it ever holds
    Value *slot;
    bool in_ssa;
    bool hidden; // nothing but its own update uses it
} Variable;

typedef struct Edge {
    struct Edge *next;
    Block *from;
    const Item *pool;
    Value *values[]; // of the variables
} Edge;

// A block that edges may reach before it is written, and for a loop header also afterwards.
typedef struct {
    Block *block;
    Edge *first_edge;
    Edge *last_edge;
    uint32_t edge_count;
    uint32_t variable_count;
    Instr **phis; // by variable; set once it is placed
} Label;

typedef struct LoopPlan LoopPlan;
typedef struct Annotations Annotations;

typedef struct {
    Arena *arena;
    Choices *choices;
    Module *module;
    Function *function;
    Builder at;
    int llvm_version;
    bool spares_opt;
    uint64_t features;
    uint64_t stressed; // the features that occur several times as often as usual
    uint16_t weights[STATEMENT_COUNT];
    uint32_t size;        // about so many instructions are wanted
    uint32_t value_limit; // statements stop at this many values
    bool is_splice;       // the code goes into a function that exists

    Type *int_types[3]; // few types, so that values meet often
    Type *float_type;
    int64_t numbers[8]; // the latest constants, which come back
    uint32_t number_count;
    uint32_t favourite;  // an integer operation that comes back, or OPCODE_COUNT
    Value *latest_bound; // the constant of the latest comparison, or NULL

    const Item *pool;
    const Item *roots[MAX_ROOTS]; // available everywhere
    uint32_t root_count;
    VEC(const Item *) items; // by value id
    Object *short_lived;

    Variable variables[MAX_VARIABLES];
    Value *current[MAX_VARIABLES];
    uint32_t variable_count;
    uint32_t assignable; // a bit for each variable

    uint32_t nesting;
    Label *targets[MAX_TARGETS]; // where a jump may go
    uint32_t target_count;
    LoopPlan *loop;
    uint32_t loop_depth; // of the pool, where that loop began
    Label *shared_pad;
    uint32_t outermost_variables;
    bool only_invariants;
    bool hides_address;      // behind a computed index, where there is room for one
    uint8_t sink_counts[11]; // by a hash of the type
    Annotations *annotations;
} Gen;

static inline uint32_t gen_below(Gen *g, uint32_t bound) {
    return choose_below(g->choices, bound);
}
static inline bool gen_chance(Gen *g, uint32_t percent) {
    return choose_percent(g->choices, percent);
}
static inline bool gen_has(const Gen *g, Feature feature) {
    return (g->features >> feature) & 1;
}
static inline bool gen_sometimes(Gen *g, Feature feature, uint32_t percent) {
    if ((g->stressed >> feature) & 1)
        percent = MAX(percent, MIN(3 * percent, 85));
    return gen_has(g, feature) && gen_chance(g, percent);
}
static inline bool gen_has_room(const Gen *g) {
    return g->function->value_count < g->value_limit;
}
static inline uint32_t gen_pool_depth(const Gen *g) {
    return g->pool ? g->pool->depth : 0;
}
static inline bool type_is_reference(const Type *type) {
    const Type *scalar = type_scalar(type);
    return type_is_ptr(scalar) && scalar->address_space == REFERENCE_SPACE;
}
// The other floats are only moved about: their arithmetic is not modelled.
static inline bool type_is_computable(const Type *type) {
    const Type *scalar = type_scalar(type);
    return type_is_int(scalar) || scalar->kind == TYPE_FLOAT || scalar->kind == TYPE_DOUBLE;
}
#define GEN_PICK(g, array) CHOOSE_FROM((g)->choices, array)

// The statements. One that does not fit where it is drawn writes nothing.
#define FEATURE(...)
#define STATEMENT(name, ...) void gen_##name(Gen *g);
#include "fuzz/gen/profile.def"

// ---- profile.c
void gen_draw_profile(Gen *g, uint32_t profiles);
// Up to `count` statements.
void gen_statements(Gen *g, uint32_t count);

// ---- constant.c
void gen_draw_types(Gen *g);
Type *gen_int_type(Gen *g);
// An integer, a float or a vector of them.
Type *gen_number_type(Gen *g);
// Those, or a pointer.
Type *gen_simple_type(Gen *g);
// Those, or an aggregate.
Type *gen_type(Gen *g);
int64_t gen_number(Gen *g, uint32_t bits);
// Makes later constants likely to be this number or near it.
void gen_remember(Gen *g, int64_t number);
Value *gen_constant(Gen *g, Type *type, bool steady);

// ---- pool.c
// Puts a value in the pool, with facts that follow from its operands.
Value *gen_offer(Gen *g, Value *value);
const Item *gen_offer_with(Gen *g, Value *value, Facts facts);
const Item *gen_add_root(Gen *g, Value *value, Facts facts);
Facts gen_facts(const Gen *g, const Value *value);
// What holds of a value that is one or the other.
Facts facts_merge(Facts a, Facts b);
// NULL where nothing fits.
const Item *gen_find(Gen *g, Want want);
// A value of want.type from the pool, or else a constant. Writes no instruction.
Value *gen_existing(Gen *g, Want want);
// The same, but may convert a value of another type.
Value *gen_value(Gen *g, Want want);

// ---- scalar.c
// Gives the instruction random flags in the cases that have them.
Value *gen_flagged(Gen *g, Value *value);
// An i1 that is safe to branch on.
Value *gen_condition(Gen *g);
// Something like `value` with which the operation mostly neither traps nor gives poison.
Value *gen_right_operand(Gen *g, Opcode opcode, Value *value);
Value *gen_binary(Gen *g, Opcode opcode, Value *left, Value *right);
// A new value of the same type that depends on `value`.
Value *gen_derive(Gen *g, Value *value);
// An integer or a float to compute with.
Value *gen_lead_number(Gen *g, bool steady);
// Any for the type, but most often one that analyses see through.
Opcode gen_binary_opcode(Gen *g, const Type *type);
Predicate gen_predicate(Gen *g, const Type *type);
Value *gen_compare(Gen *g, Predicate predicate, Value *left, Value *right);
// `and` or `or` of two conditions, also in the spelling that stops poison.
Value *gen_combine(Gen *g, Opcode opcode, Value *a, Value *b);
// In that percentage of them the condition is a constant.
void gen_select_between(Gen *g, Value *a, Value *b, uint32_t decided_percent);

// ---- echo.c
// The same computation with other flags, here or in an operand; the value itself where there is
// none.
Value *gen_twin_of(Gen *g, Value *value);
// A test that the condition nearly decides; NULL unless that compares two integers.
Value *gen_echo_test(Gen *g, Value *condition);

// ---- variable.c
// Returns its index. `start` may be NULL, for a variable that begins uninitialized.
uint32_t gen_declare(Gen *g, Type *type, Facts facts, Value *start);
void gen_declare_random(Gen *g);
Value *gen_read(Gen *g, uint32_t index);
void gen_write(Gen *g, uint32_t index, Value *value);
void gen_assign(Gen *g, uint32_t index);
// Makes the value part of the function's behaviour.
void gen_observe(Gen *g, Value *value);
// Finds a use for most of the unused values above that depth of the pool.
void gen_consume(Gen *g, uint32_t depth);

// ---- label.c
Label *gen_label(Gen *g);
// Notes an edge from the current block, whose terminator the caller writes.
Block *gen_edge(Gen *g, Label *label);
void gen_goto(Gen *g, Label *label);
void gen_fork(Gen *g, Value *condition, Label *if_true, Label *if_false);
// Goes on writing at the label. The variables in `carried` get phis for edges that come later.
// A header without such variables says so by a bit that stands for none.
enum { CARRIES_NOTHING = 1 << MAX_VARIABLES };
void gen_place(Gen *g, Label *label, uint32_t carried);

// ---- flow.c
// Nested statements, with their own short-lived slots.
void gen_region(Gen *g, uint32_t count);
// The same, but may leave its unused values to the code that follows.
void gen_region_keeping(Gen *g, uint32_t count, bool keeps_values);
// Uses the values above that depth of the pool as a region does, and goes to the join.
void gen_end_arm(Gen *g, uint32_t depth, Label *join);
void gen_return(Gen *g);
// if (condition) break, continue, goto or return.
void gen_jump_if(Gen *g, Value *condition);

// ---- loop.c
// Ends the current block with the innermost loop's step and back edge.
void gen_next_iteration(Gen *g);
// A test of the innermost loop's counter that holds in some of its trips; NULL if none is known.
Value *gen_trip_test(Gen *g);
// The present value of a counter of that loop; NULL where the one drawn is doubtful or there is
// none.
Value *gen_any_counter(Gen *g);

// ---- object.c
Instr *gen_alloca(Gen *g, Type *type);
void gen_marker(Gen *g, Intrinsic marker, Value *slot);
// Makes a pointer that is valid in the whole function available.
void gen_add_object(Gen *g, Value *base, Type *type, Facts facts);
void gen_add_global(Gen *g);
void gen_end_lifetimes(Gen *g, const Object *keep);
// A slot that each trip of a loop makes anew. The last one outlives the loop, and ends with those
// that lie above that depth of the pool.
void gen_trip_slot(Gen *g);
void gen_end_trip_slots(Gen *g, uint32_t depth);
// The global variable "PREFIX.TYPE.NUMBER".
Global *gen_global(Gen *g, const char *prefix, Type *type, uint32_t number);

// ---- memory.c
// Reads back what the stack slots hold.
void gen_observe_slots(Gen *g);
// Loads through a phi above that depth of the pool, perhaps after a store that it may meet.
void gen_use_joined_pointer(Gen *g, uint32_t depth);
void gen_fill(Gen *g, const Item *target, uint32_t size);
// The same pointer, as the result of an intrinsic.
Value *gen_launder(Gen *g, Value *pointer);

// ---- call.c
typedef enum {
    CALLEE_ANY,
    CALLEE_USE,
    CALLEE_LOOK,
    CALLEE_PEEK,
    CALLEE_READ,
    CALLEE_FILL,
    CALLEE_WRITE,
    CALLEE_PURE,
    CALLEE_TOTAL,
    CALLEE_SPIN,
    CALLEE_THROW,
    CALLEE_MEET,
    CALLEE_LEAF,
    CALLEE_STOP,
} CalleeKind;
// Calls or invokes a declaration of that kind.
Instr *gen_call_of(Gen *g, CalleeKind kind, Type *result, Value *const *arguments, uint32_t count);
// Writes the landing pad that invokes share, once the rest of the function is done.
void gen_finish_pads(Gen *g);
// A zero-terminated name that grows in place; what does not fit is cut.
typedef struct {
    char text[240];
    uint32_t length;
} Name;
void name_add(Name *name, const char *text);
void name_add_number(Name *name, uint64_t number);
void name_add_type(Name *name, const Type *type);

// ---- reference.c
Facts gen_base_facts(void);
// Fills `bundle` with some deoptimization state.
void gen_deopt_state(Gen *g, BundleSpec *bundle);
// Ends the block by leaving compiled code.
void gen_deoptimize(Gen *g);

// ---- annotate.c
// Type-based and scoped alias tags.
void gen_tag_access(Gen *g, Instr *access, const Object *object);
void gen_declare_scopes(Gen *g);
// Goes back to the scopes of an earlier g->annotations.
void gen_restore_scopes(Gen *g, const Annotations *outer);
// !nonnull, !range and their kin. Returns whether the promise may well be broken.
bool gen_promise_load(Gen *g, Instr *load, bool doubtful);
// The !llvm.loop for all back edges of one loop, or NULL.
Metadata *gen_loop_properties(Gen *g);

// ---- debug_info.c
void gen_debug_info(Gen *g);
