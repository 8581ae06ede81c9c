// The product of the source and the target: one control-flow graph in which both run side by side,
// executed symbolically into one value graph. Building it proves nothing. It reduces the question
// to obligations, which the lockstep and induction rungs close.
//
// A product block runs a stretch of each function. Where it ends in a decision, both sides decide
// alike. Events (calls, volatile and atomic accesses, dynamic allocas) are paired in order within a
// block, and a pair shares its result. Private stack slots are dissolved into values and phis.
//
// The target refines the source if, whenever a block runs and the source has met no undefined
// behaviour up to the end of the epoch in question,
//   - each goal's target refines its source, and
//   - each check of the target holds.
// An epoch is the stretch between two events that may not return; all checks of the source in the
// same or an earlier epoch, and in dominating blocks, may be assumed. Every cycle advances both
// sides, so they end or run forever together; the target's promises of progress are checked here.
#pragma once

#include "core/analysis/loops.h"
#include "verify/rung.h"
#include "verify/symbolic/graph.h"

typedef enum { SOURCE, TARGET, SIDE_COUNT } Side;

typedef enum {
    GOAL_VALUE,     // an operand of an event, or the result
    GOAL_MEMORY,    // before an event, or at the end
    GOAL_CONDITION, // of the block's decision; the source's is also checked to be defined
    GOAL_BASE,      // `target` is the base of the object that `source` points into (both are the
                    // target's)
    GOAL_SEPARABLE, // the bytes `source` are independent where they involve undef
} GoalKind;

typedef struct {
    GoalKind kind;
    uint32_t epoch; // within the block
    Node *source;
    Node *target;
    const Instr *instr; // the target's
    bool is_defined;    // the source needs its value to be neither undef nor poison
} Goal;

typedef struct {
    Node *node;
    uint32_t epoch;
    const Instr *instr;
} Check;

typedef VEC(Goal) BlockGoals;
typedef VEC(Check) BlockChecks;

typedef struct ProductBlock ProductBlock;

typedef struct {
    ProductBlock *from;
    ProductBlock *to;
    uint32_t index;     // among the predecessors of `to`
    uint32_t successor; // which successor of the terminators of `from` it is
} ProductEdge;

struct ProductBlock {
    Block block; // stands for it in `cfg`, `tree` and `loops`; its id is its index
    // What each side runs here. One may be empty. With several successors, both end in terminators
    // of one form: a conditional branch, a switch over the same cases, an invoke, and so on.
    BlockSpan runs[SIDE_COUNT];
    Block *position[SIDE_COUNT]; // the block that each side is about to run
    VEC(ProductEdge *) predecessors;
    VEC(ProductEdge *) successors;
    Node *condition[SIDE_COUNT]; // of a conditional branch or a switch; otherwise NULL
    BlockGoals goals;
    BlockChecks checks[SIDE_COUNT];
    uint32_t last_epoch;
    bool decides; // both sides end it at a decision, and not on their way to a merge
    bool doomed;  // the source has undefined behaviour in the last epoch, so no edge is taken
};

// Which slots of both sides stay in the memory although they might be private.
typedef enum {
    SURVIVORS_BY_USE, // those that are accessed alike, and not in the simplest way
    SURVIVORS_NONE,
    SURVIVORS_BY_NAME, // those of one name and type
} SurvivorRule;

typedef struct {
    // The n-th choice of each side in a block has the same picker, so equal operands give one node.
    // Otherwise each has its own, and the prover pairs them.
    bool share_choices;

    // The rest are guesses about what the pass did. Any guess is sound; a wrong one proves less.
    bool folds_branches; // a branch on a constant is no decision, on either side
    bool rotates_loops;  // a loop's first test may be gone from the target
    bool trusts_latches; // even where the target's test at the latch looks like it
    bool splits_selects; // a small `if` that only the target has is run without a decision
    bool follows_merges; // a slot whose address passes through a phi or select may be private
    bool narrows_calls;  // a call depends only on the memory that its attributes let it read
    SurvivorRule survivors;
} ProductOptions;

typedef struct {
    const Question *question;
    ProductOptions options;
    Graph graph;
    VEC(ProductBlock *) blocks; // in reverse postorder, so the entry is first
    const Cfg *cfg;
    const DomTree *tree;
    const char *failure; // why there is no product; NULL if there is one
    Map twins; // by the id of a paired slot or a shared pointer result: the target's value
    bool has_unpaired_slots; // that stay in the memory
    // Guesses that would have made a difference.
    bool kept_survivors;      // SURVIVORS_NONE
    bool dissolved_survivors; // SURVIVORS_BY_NAME
    bool saw_narrow_calls;    // narrows_calls
    bool saw_like_tests;      // trusts_latches
    bool saw_merges;          // follows_merges
    bool is_reshaped;         // folds_branches, rotates_loops
    const LoopForest *loops;
    const LoopForest *side_loops[SIDE_COUNT];
    struct Execution *execution;
} Product;

Product *product_build(Arena *arena, const Question *question, ProductOptions options);
// Built on first use.
const LoopForest *product_loops(Product *product);
const LoopForest *product_side_loops(Product *product, Side side);

// What a phi is on each edge into its block, in the order of `predecessors`.
Node *const *product_incoming(Product *product, Node *phi);
// The same for a phi, and the operands of any other node.
Node *const *product_inputs(Product *product, Node *node, uint32_t *count);
// `node` on entry to `block`, in terms of what holds at the end of its predecessor `edge`.
// NULL where it depends on an event or a choice of that block.
Node *product_translate(Product *product, Node *node, const ProductBlock *block, uint32_t edge);
// What an argument or instruction of one side is at the end of a block that its definition
// dominates; for one of `block`'s own phis, the same all through the block.
Node *product_value(Product *product, Side side, const Value *value, const ProductBlock *block);

static inline const Function *product_function(const Product *product, Side side) {
    return side == SOURCE ? product->question->source : product->question->target;
}
static inline ProductBlock *product_block(const Block *block) {
    return (ProductBlock *)block;
}
static inline uint32_t product_index(const ProductBlock *block) {
    return block->block.value.id;
}
static inline bool product_dominates(const Product *product, uint32_t a, uint32_t b) {
    return product->tree->enter[a] <= product->tree->enter[b] &&
           product->tree->enter[b] < product->tree->leave[a];
}
