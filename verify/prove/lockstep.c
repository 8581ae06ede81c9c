// Rung 1. A goal is a claim. A check of the target needs a check of the source that implies it: in
// its own block, in one that dominates it, or on every path onward before anything that may not
// return. The product is built under the cheapest guesses first, and again under others if the
// proof fails and they would make a difference.
#include "verify/prove/claims.h"
#include "verify/prove/contract.h"

#include "core/text/print.h"

static Node *const *incoming_of(void *context, Node *phi, uint32_t *count) {
    Product *product = context;
    *count = product->blocks.items[phi->anchor]->predecessors.count;
    return product_incoming(product, phi);
}

static const Value *twin_of(void *context, const Node *object) {
    const Product *product = context;
    return object->kind == NODE_INPUT ? product->question->target->arguments[object->value->id]
                                      : map_get(&product->twins, object->id);
}

Lockstep *lockstep_new(Product *product) {
    enum { LEAST_FUEL = 20000, FUEL_PER_NODE = 60 };
    Lockstep *lockstep = ARENA_NEW(product->graph.arena, Lockstep);
    lockstep->product = product;
    lockstep->graph = &product->graph;
    lockstep->arena = product->graph.arena;
    lockstep->aliasing = (Aliasing){
        .graph = &product->graph, .incoming = incoming_of, .twin = twin_of, .context = product};
    map_reserve(lockstep->arena, &lockstep->entries, product->graph.node_count / 2);
    const Question *question = product->question;
    int64_t size = product->graph.node_count + product->blocks.count;
    FOR_EACH_BLOCK (block, question->target)
        FOR_EACH_PHI (phi, block)
            size += phi->operand_count;
    lockstep->fuel = (LEAST_FUEL + FUEL_PER_NODE * size) * MAX(question->budget, BUDGET_DEFAULT) /
                     BUDGET_DEFAULT;
    return lockstep;
}

void lockstep_set_steps(Lockstep *lockstep, int64_t steps) {
    lockstep->fuel = steps;
}

bool lockstep_refines(Lockstep *lockstep, Node *source, Node *target) {
    return claims_prove(lockstep, (Claim){REFINES, 0, source, target});
}

static Claim claim_of(const Goal *goal) {
    if (goal->kind == GOAL_SEPARABLE)
        return (Claim){SEPARABLE, 1, goal->source, NULL};
    return (Claim){goal->kind == GOAL_BASE ? BASED : REFINES, 0, goal->source, goal->target};
}

bool lockstep_closes_goal(Lockstep *lockstep, const ProductBlock *block, const Goal *goal) {
    const Block *above = lockstep->product->tree->parent[product_index(block)];
    return claims_prove(lockstep, claim_of(goal)) ||
           (goal->kind == GOAL_VALUE && node_is_all(goal->source, CONST_UNDEF) && above &&
            lockstep_may_stand_in(lockstep, goal->target) &&
            lockstep_is_defined_in(lockstep, goal->target, above->value.id));
}

// ---- Facts about the target. They hold by induction over time, like all earlier obligations.

static void mark_defined(Lockstep *lockstep, const Node *node, ProductBlock *block,
                         uint32_t depth) {
    if (map_get(&lockstep->defined, node->id))
        return;
    map_put(lockstep->arena, &lockstep->defined, node->id, block);
    for (uint32_t i = 0, count = depth ? node_strict_operands(node) : 0; i < count; i++)
        mark_defined(lockstep, node->operands[i], block, depth - 1);
}

bool lockstep_is_defined_in(Lockstep *lockstep, const Node *node, uint32_t block) {
    enum { DEEPEST = 8 };
    const Product *product = lockstep->product;
    for (uint32_t i = 0; !lockstep->has_defined && i < product->blocks.count; i++) {
        ProductBlock *at = product->blocks.items[i];
        for (uint32_t k = 0; k < at->checks[TARGET].count; k++) {
            const Node *check = at->checks[TARGET].items[k].node;
            if (check->kind == NODE_IS_SAFE && check->operands[0]->instr->opcode != OP_CALL)
                mark_defined(lockstep, check->operands[0]->operands[1], at, DEEPEST);
            else if (check->kind == NODE_IS_DEFINED || check->kind == NODE_IS_TRUE ||
                     (check->kind == NODE_IS_ACCESSIBLE && check->size))
                mark_defined(lockstep, check->operands[0], at, DEEPEST);
        }
        for (uint32_t k = 0; k < at->goals.count; k++)
            if (at->goals.items[k].is_defined)
                mark_defined(lockstep, at->goals.items[k].target, at, DEEPEST);
        if (at->condition[TARGET] && !at->doomed)
            mark_defined(lockstep, at->condition[TARGET], at, DEEPEST);
    }
    lockstep->has_defined = true;
    const ProductBlock *known = map_get(&lockstep->defined, node->id);
    return known && product_dominates(product, product_index(known), block);
}

static const Node *unguarded(const Node *check) {
    while (check->kind == NODE_IF)
        check = check->operands[check->operands[1]->kind == NODE_INPUT ? 2 : 1];
    return check;
}

static bool is_store(const Node *check) {
    return check->kind == NODE_IS_ACCESSIBLE && (check->flags & NODE_FLAG_WRITES);
}

void lockstep_find_sunk_stores(Lockstep *lockstep) {
    const Product *product = lockstep->product;
    Map stores = {0}; // how many more the source has, by block and shape, from 1
    for (uint32_t i = 0; !lockstep->has_sunk_stores && i < product->blocks.count; i++) {
        for (Side side = SOURCE; side < SIDE_COUNT; side++) {
            const ProductBlock *block = product->blocks.items[i];
            for (uint32_t k = 0; k < block->checks[side].count; k++) {
                const Node *check = block->checks[side].items[k].node, *store = unguarded(check);
                if (is_store(store))
                    VEC_PUSH(lockstep->arena, &lockstep->stores,
                             (Extent){store->operands[0], 0, store->size, store->instr, false});
                if (!is_store(check))
                    continue;
                uint64_t key = (uint64_t)i << 32 | check->operands[0]->shape;
                uintptr_t spare = MAX((uintptr_t)map_get(&stores, key), 1);
                if (side == SOURCE || spare > 1)
                    map_put(lockstep->arena, &stores, key,
                            (void *)(side == SOURCE ? spare + 1 : spare - 1));
                else
                    VEC_PUSH(
                        lockstep->arena, &lockstep->sunk_stores,
                        (SunkStore){{check->operands[0], 0, check->size, check->instr, true}, i});
            }
        }
    }
    for (uint32_t i = 0; !lockstep->has_sunk_stores && i < lockstep->sunk_stores.count; i++) {
        Node *pointer = lockstep->sunk_stores.items[i].extent.pointer;
        map_put(lockstep->arena, &lockstep->sunk_pointers, pointer->id, pointer);
    }
    lockstep->has_sunk_stores = true;
}

bool lockstep_is_sunk(Lockstep *lockstep, const Node *write) {
    lockstep_find_sunk_stores(lockstep);
    return map_get(&lockstep->sunk_pointers, write->operands[1]->id);
}

// ---- Checks

static bool implies(Lockstep *lockstep, Node *source, Node *target) {
    return claims_prove(lockstep, (Claim){IMPLIES, 0, source, target});
}

// What two checks share if they are about the same thing.
static uint32_t subject_of(const Node *check) {
    check = unguarded(check);
    if (check->kind == NODE_IS_ACCESSIBLE)
        return address_of(check->operands[0]).base->shape;
    if (check->kind == NODE_IS_TRUE && node_is_op(check->operands[0], OP_ICMP))
        return check->operands[0]->operands[0]->shape;
    return check->kind == NODE_IS_DEFINED ? check->operands[0]->shape : check->shape;
}

static bool is_candidate(const Node *source, const Node *target, bool by_subject) {
    NodeKind from = unguarded(source)->kind, to = unguarded(target)->kind;
    if (from != to && (from != NODE_IS_DEFINED || to != NODE_IS_TRUE))
        return false;
    return (subject_of(source) == subject_of(target)) == by_subject;
}

// Tries the source's checks from the cursor outwards, up to `reach` in each direction.
static bool match_nearby(Lockstep *lockstep, const ProductBlock *block, const Check *check,
                         uint32_t reach, bool by_subject) {
    uint32_t count = block->checks[SOURCE].count, cursor = lockstep->cursor;
    for (uint32_t step = 0; step < 2 * MIN(reach, count) && lockstep->fuel > 0; step++) {
        uint32_t index = step % 2 ? cursor - 1 - step / 2 : cursor + step / 2;
        lockstep->fuel -= step % 16 == 15;
        if (index >= count)
            continue;
        const Check *candidate = &block->checks[SOURCE].items[index];
        if (candidate->epoch <= check->epoch &&
            is_candidate(candidate->node, check->node, by_subject) &&
            implies(lockstep, candidate->node, check->node)) {
            lockstep->cursor = index + 1;
            return true;
        }
    }
    return false;
}

// A phi may be the same pointer in disguise.
static bool is_through_phi(const Node *source, const Node *target) {
    return source->kind == NODE_IS_ACCESSIBLE && target->kind == source->kind &&
           source->size == target->size && address_of(source->operands[0]).base->kind == NODE_PHI;
}

static bool match_above(Lockstep *lockstep, const ProductBlock *block, Node *check) {
    const DomTree *tree = lockstep->product->tree;
    for (const Block *above = tree->parent[product_index(block)]; above && --lockstep->fuel > 0;
         above = tree->parent[above->value.id]) {
        const ProductBlock *at = product_block(above);
        lockstep->fuel -= at->checks[SOURCE].count / 8;
        for (uint32_t i = at->checks[SOURCE].count; i--;) {
            Node *candidate = at->checks[SOURCE].items[i].node;
            if ((is_candidate(candidate, check, true) || is_through_phi(candidate, check)) &&
                implies(lockstep, candidate, check))
                return true;
        }
    }
    return false;
}

// A path from the block of a check, by its last edge.
typedef struct Path {
    const struct Path *before;
    const ProductBlock *block;
    uint32_t edge; // among the block's predecessors
    uint32_t length;
} Path;

// A read means the same at any time, unless it is in a scope that only the allocations date.
static bool is_timeless(const Node *check) {
    return check->kind == NODE_IS_ACCESSIBLE && !is_store(check) &&
           (!check->instr || !contract_has_metadata(check->instr, ABOUT_SCOPE) ||
            (check->count > 2 && !contract_is_about_contents(check->instr)));
}

static bool match_at_end(Lockstep *lockstep, const Path *path, Node *check) {
    Node *start = graph_start(lockstep->graph);
    if (is_timeless(check))
        check =
            graph_rebuild(lockstep->graph, check,
                          (Node *[]){check->operands[0], start, check->operands[check->count - 1]});
    const ProductBlock *block = path->block;
    for (uint32_t step = 0, count = block->checks[SOURCE].count; step < count; step++) {
        uint32_t index = (lockstep->onward_cursor + step) % count;
        if (block->checks[SOURCE].items[index].epoch)
            continue;
        Node *candidate = block->checks[SOURCE].items[index].node;
        if (candidate == lockstep->graph->truth[false])
            return true;
        if (unguarded(candidate)->kind != unguarded(check)->kind || --lockstep->fuel < 0)
            continue;
        // What a pointer reaches later, it reaches now: only a slot begins again, and may be read
        // before it does.
        if (candidate->kind == NODE_IS_ACCESSIBLE && is_timeless(check))
            candidate = graph_rebuild(lockstep->graph, candidate,
                                      (Node *[]){candidate->operands[0], start,
                                                 candidate->operands[candidate->count - 1]});
        for (const Path *at = path; at && candidate; at = at->before)
            candidate = product_translate(lockstep->product, candidate, at->block, at->edge);
        if (candidate && candidate->kind == check->kind &&
            (block->checks[SOURCE].count < 8 || is_candidate(candidate, check, true)) &&
            implies(lockstep, candidate, check)) {
            lockstep->onward_cursor = index + 1;
            return true;
        }
    }
    return false;
}

// Every path from the end of the block soon meets such a check of the source.
static bool match_onward(Lockstep *lockstep, const ProductBlock *block, const Path *before,
                         Node *check, uint32_t *visits) {
    enum { LONGEST_PATH = 32 };
    for (uint32_t i = 0; i < block->successors.count; i++) {
        const ProductEdge *edge = block->successors.items[i];
        Path path = {before, edge->to, edge->index, before ? before->length + 1 : 1};
        if (!*visits || path.length > LONGEST_PATH)
            return false;
        --*visits;
        if (!match_at_end(lockstep, &path, check) &&
            (edge->to->last_epoch || !match_onward(lockstep, edge->to, &path, check, visits)))
            return false;
    }
    return block->successors.count;
}

// "'llvm.access.group' Metadata": it promises that no other iteration depends on the access, which
// an access of the source at another time does not.
static bool is_tied_to_iteration(Lockstep *lockstep, const ProductBlock *block, const Node *check) {
    check = unguarded(check);
    return check->kind == NODE_IS_ACCESSIBLE && check->instr &&
           instr_metadata(check->instr, MD_ACCESS_GROUP) &&
           loop_of(product_loops(lockstep->product), &block->block);
}

bool lockstep_closes_check(Lockstep *lockstep, const ProductBlock *block, const Check *check) {
    enum { NEAR = 4, FAR = 24, MOST_VISITS = 512 };
    if (lockstep->cursor_block != block)
        lockstep->cursor = 0;
    lockstep->cursor_block = block;
    bool may_move = !is_tied_to_iteration(lockstep, block, check->node);
    return match_nearby(lockstep, block, check, NEAR, true) ||
           match_nearby(lockstep, block, check, 1, false) ||
           match_nearby(lockstep, block, check, UINT32_MAX / 2, true) ||
           implies(lockstep, lockstep->graph->truth[true], check->node) ||
           (may_move && check->epoch == block->last_epoch &&
            match_onward(lockstep, block, NULL, check->node, &(uint32_t){MOST_VISITS})) ||
           match_nearby(lockstep, block, check, FAR, false) ||
           (may_move && match_above(lockstep, block, check->node));
}

// ---- The rung

static const char *failure_at(Lockstep *lockstep, const Instr *instr, const char *what,
                              Claim open) {
    enum { LONGEST_QUOTE = 100 };
    Buffer text = {0};
    print_instr(&text, printer_new(lockstep->arena, instr->block->function), instr);
    size_t length = strcspn(buffer_text(&text), "\n");
    const char *reason =
        arena_format(lockstep->arena, "%s `%.*s%s`",
                     lockstep->fuel > 0 ? what : "the lockstep proof ran out of steps at",
                     (int)MIN(length, LONGEST_QUOTE), text.data,
                     MIN(length, LONGEST_QUOTE) < text.length ? " ..." : "");
    buffer_free(&text);
    if (lockstep->product->question->explanation)
        claims_explain(lockstep, open, lockstep->product->question->explanation);
    return reason;
}

// NULL, or the first obligation that stays open.
static const char *close_obligations(Product *product) {
    static const char *const goal_failures[] = {[GOAL_VALUE] = "a value may differ at",
                                                [GOAL_MEMORY] = "memory may differ at",
                                                [GOAL_CONDITION] = "the condition may differ at",
                                                [GOAL_BASE] = "the base may be another object at",
                                                [GOAL_SEPARABLE] =
                                                    "a value that may involve undef is cut up at"};
    Lockstep *lockstep = lockstep_new(product);
    for (uint32_t i = 0; i < product->blocks.count; i++) {
        const ProductBlock *block = product->blocks.items[i];
        for (uint32_t k = 0; k < block->goals.count; k++) {
            const Goal *goal = &block->goals.items[k];
            if (!lockstep_closes_goal(lockstep, block, goal))
                return failure_at(lockstep, goal->instr, goal_failures[goal->kind], claim_of(goal));
        }
        for (uint32_t k = 0; k < block->checks[TARGET].count; k++) {
            const Check *check = &block->checks[TARGET].items[k];
            if (!lockstep_closes_check(lockstep, block, check))
                return failure_at(lockstep, check->instr,
                                  "only the target may have undefined behaviour at",
                                  (Claim){IMPLIES, 0, product->graph.truth[true], check->node});
        }
    }
    return NULL;
}

enum {
    GUESS_MERGES = 1,
    GUESS_ROTATION = 2,
    GUESS_NARROW = 4,
    GUESS_DISSOLVE = 8,
    GUESS_KEEP = 16,
    GUESS_FOLDING = 32,
    GUESS_LATCHES = 64,
    GUESSES = 128
};

// The guesses that would change the product.
static uint32_t promising_guesses(const Product *product) {
    bool is_reshaped = product->is_reshaped || (!product->cfg && product->blocks.count);
    return (product->saw_merges ? GUESS_MERGES : 0) |
           (is_reshaped ? GUESS_ROTATION | GUESS_FOLDING : 0) |
           (product->saw_narrow_calls ? GUESS_NARROW : 0) |
           (product->kept_survivors ? GUESS_DISSOLVE : 0) |
           (product->dissolved_survivors ? GUESS_KEEP : 0) |
           (product->saw_like_tests ? GUESS_LATCHES : 0) |
           (is_reshaped && product->question->source->first->first->opcode == OP_ALLOCA
                ? GUESS_MERGES
                : 0);
}

static bool are_sensible(uint32_t guesses) {
    return !((guesses & GUESS_DISSOLVE) && (guesses & GUESS_KEEP)) &&
           !((guesses & GUESS_LATCHES) && !(guesses & GUESS_ROTATION));
}

typedef struct {
    bool tried[GUESSES];
    uint32_t promising;
    const char *reason;
    bool names_obligation; // which says more than a product that could not be built
} Attempts;

// The fewest guesses that are promising and untried together; GUESSES if there are none.
static uint32_t next_guesses(const Attempts *attempts) {
    uint32_t best = GUESSES;
    for (uint32_t guesses = 0; guesses <= attempts->promising; guesses++)
        if (!(guesses & ~attempts->promising) && !attempts->tried[guesses] &&
            are_sensible(guesses) &&
            (best == GUESSES || __builtin_popcount(guesses) < __builtin_popcount(best)))
            best = guesses;
    return best;
}

static bool attempt(Arena *arena, Arena *scratch, const Question *question, uint32_t guesses,
                    Attempts *attempts) {
    static const char *const names[] = {"merged slot addresses", "rotated loops", "narrow calls",
                                        "dissolved slots",       "kept slots",    "folded branches",
                                        "tests at latches"};
    Buffer *out = question->explanation;
    if (out) {
        buffer_puts(out, "lockstep");
        for (uint32_t i = 0; i < COUNT_OF(names); i++)
            if (guesses >> i & 1)
                buffer_printf(out, "%s %s", guesses & low_mask(i) ? "," : ", assuming", names[i]);
        buffer_puts(out, ":\n");
    }
    ProductOptions options = {.follows_merges = guesses & GUESS_MERGES,
                              .splits_selects = guesses & GUESS_MERGES,
                              .rotates_loops = guesses & GUESS_ROTATION,
                              .narrows_calls = guesses & GUESS_NARROW,
                              .folds_branches = guesses & GUESS_FOLDING,
                              .trusts_latches = guesses & GUESS_LATCHES,
                              .survivors = guesses & GUESS_DISSOLVE ? SURVIVORS_NONE
                                           : guesses & GUESS_KEEP   ? SURVIVORS_BY_NAME
                                                                    : SURVIVORS_BY_USE};
    Product *product = product_build(scratch, question, options);
    const char *failure = product->failure ? product->failure : close_obligations(product);
    if (out && failure)
        buffer_printf(out, "  no proof: %s\n", failure);
    else if (out)
        buffer_printf(out, "  proved over %u paired blocks and %u nodes\n", product->blocks.count,
                      product->graph.node_count);
    if (!failure)
        return true;
    if (!attempts->reason || (!attempts->names_obligation && !product->failure))
        attempts->reason = arena_strdup(arena, failure);
    attempts->names_obligation |= !product->failure;
    attempts->promising |= promising_guesses(product);
    attempts->tried[guesses] = true;
    return false;
}

Answer lockstep_prove(Arena *arena, const Question *question) {
    enum { MOST_ATTEMPTS = 16, LARGE = 1000 };
    Attempts attempts = {0};
    Arena scratch = {0}; // for the later attempts, one at a time, and for any that is large
    bool is_large = question->source->value_count > LARGE;
    bool is_proved = attempt(arena, is_large ? &scratch : arena, question, 0, &attempts);
    for (uint32_t count = 1, guesses;
         !is_proved && count < MOST_ATTEMPTS && (guesses = next_guesses(&attempts)) < GUESSES &&
         clock_seconds() < question->deadline;
         count++) {
        arena_reset(&scratch);
        is_proved = attempt(arena, &scratch, question, guesses, &attempts);
    }
    arena_free(&scratch);
    return is_proved ? (Answer){.verdict = VERDICT_PROVED}
                     : (Answer){.verdict = VERDICT_UNKNOWN, .reason = attempts.reason};
}
