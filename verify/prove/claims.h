// The lockstep prover's search. A claim relates two nodes at all times at which both have a
// meaning. A rule reduces a claim to others; the search tries the rules in turn.
//
// Every rule but one makes its claims simpler. That one splits a claim about the phis of a block
// into a claim for each edge into it, which is about an earlier time. So a claim may be assumed
// while it is being proved, provided that a split lies in between: that is induction over time, and
// covers every number of iterations.
#pragma once

#include "verify/prove/lockstep.h"
#include "verify/symbolic/alias.h"

typedef enum {
    REFINES,   // `target` refines `source`
    IMPLIES,   // the check `target` holds where the check `source` does
    SPOILS,    // if any part of `target` is poison, some part of `source` is; NULL is never poison
    STEADY,    // `source` is one value or poison, and not one of several
    SEPARABLE, // `source` is the same to a reader who takes it apart at `cut`
    BASED,     // `target` is in the object that `source` points into
    ROOTED,    // `target` refines the base that the source's pointer is derived from
} Relation;

// Otherwise a cut is an offset into bytes, or into those that a scalar is stored as.
enum { CUT_EVERYWHERE = 0, CUT_BETWEEN_ELEMENTS = INT32_MAX };

typedef struct {
    Relation relation;
    uint32_t cut;
    Node *source;
    Node *target;
} Claim;

typedef enum {
    RULE_FAILS,        // does not apply
    RULE_APPLIES,      // the claim holds if those that the rule needs do
    RULE_HAS_VARIANTS, // the same, and the next variant is worth trying
} RuleResult;
typedef RuleResult (*Rule)(Lockstep *lockstep, Claim claim, uint32_t variant);

typedef struct ClaimEntry ClaimEntry;
typedef struct ClaimFrame ClaimFrame;
typedef struct Risks Risks;

// A store of the target for which the source has none nearby.
typedef struct {
    Extent extent;
    uint32_t block;
} SunkStore;

struct Lockstep {
    Product *product;
    Graph *graph;
    Arena *arena;
    Aliasing aliasing;
    Risks *risks; // see stand_in.c
    Map entries;
    Map bindings; // by the id of a choice of the source
    VEC(ClaimFrame) frames;
    VEC(Claim) needed;
    VEC(ClaimEntry *) trail; // what rests on the attempts that are under way
    int64_t fuel;
    Map defined; // by node id: a block in which the target needs it to be defined
    bool has_defined;
    VEC(SunkStore) sunk_stores;
    Map sunk_pointers;  // by node id
    VEC(Extent) stores; // all of both sides
    bool has_sunk_stores;
    const ProductBlock *cursor_block; // the source's check after the latest that matched
    uint32_t cursor;
    uint32_t onward_cursor; // the same in a later block
};

bool claims_prove(Lockstep *lockstep, Claim claim);
// Says where the search for a claim that failed came to an end.
void claims_explain(Lockstep *lockstep, Claim claim, Buffer *out);
// For rules.
void claims_need(Lockstep *lockstep, Claim claim);
// The source's choice picks what `target` is, from now on. False if it picks something else.
bool claims_bind(Lockstep *lockstep, Node *choice, Node *target);
RuleResult rule_split(Lockstep *lockstep, Claim claim, uint32_t variant);

static inline RuleResult need_refines(Lockstep *lockstep, Node *source, Node *target) {
    claims_need(lockstep, (Claim){REFINES, 0, source, target});
    return RULE_APPLIES;
}
static inline RuleResult need_spoils(Lockstep *lockstep, Node *source, Node *target) {
    claims_need(lockstep, (Claim){SPOILS, 0, source, target});
    return RULE_APPLIES;
}
static inline RuleResult need_steady(Lockstep *lockstep, Node *node) {
    claims_need(lockstep, (Claim){STEADY, 0, node, NULL});
    return RULE_APPLIES;
}
static inline RuleResult need_separable(Lockstep *lockstep, Node *node, uint64_t cut) {
    claims_need(lockstep,
                (Claim){SEPARABLE, cut <= CUT_BETWEEN_ELEMENTS ? (uint32_t)cut : 0, node, NULL});
    return RULE_APPLIES;
}
// A write of poison, which any bytes refine: see rules_memory.c.
static inline bool node_is_hole(const Node *memory) {
    return memory->kind == NODE_WRITE && node_is_all(memory->operands[2], CONST_POISON);
}
static inline bool is_relaxed(const Lockstep *lockstep, Relaxation relaxation) {
    return lockstep->product->question->relaxation == relaxation;
}

// The rules, each list ending in NULL.
extern const Rule value_rules[];     // rules_value.c
extern const Rule bytes_rules[];     // rules_memory.c
extern const Rule memory_rules[];    // rules_memory.c
extern const Rule check_rules[];     // rules_check.c
extern const Rule spoils_rules[];    // rules_quality.c
extern const Rule steady_rules[];    // rules_quality.c
extern const Rule separable_rules[]; // rules_quality.c
extern const Rule based_rules[];     // rules_base.c

extern const Rule rooted_rules[]; // rules_base.c

// Rules that serve several sorts, or are in another file than their list.
RuleResult rule_same_sum(Lockstep *lockstep, Claim claim, uint32_t variant);
RuleResult rule_base_or_offset(Lockstep *lockstep, Claim claim, uint32_t variant);
RuleResult rule_same_condition(Lockstep *lockstep, Claim claim, uint32_t variant);
RuleResult rule_cases(Lockstep *lockstep, Claim claim, uint32_t variant);
RuleResult rule_either_arm(Lockstep *lockstep, Claim claim, uint32_t variant);
RuleResult rule_forward_load(Lockstep *lockstep, Claim claim, uint32_t variant);
RuleResult rule_bits(Lockstep *lockstep, Claim claim, uint32_t variant);

// By a look at them, they carry no provenance.
bool bytes_hold_numbers(const Node *bytes);
// A claim between memories says nothing about a slot that only one side has. Two reads of that side
// may meet in a claim too, so what reads through a pointer must ask.
bool memory_claims_cover(Lockstep *lockstep, Node *pointer);
// By a look at the node alone.
bool node_is_never_poison(const Node *node);
// How many of its first operands make some part of the node poison when any part of them is.
uint32_t node_strict_operands(const Node *node);
// The target has undefined behaviour unless it is defined at the end of that block.
bool lockstep_is_defined_in(Lockstep *lockstep, const Node *node, uint32_t block);
// The stores that a loop may have left to its exits.
void lockstep_find_sunk_stores(Lockstep *lockstep);
bool lockstep_is_sunk(Lockstep *lockstep, const Node *write);
