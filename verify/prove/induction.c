// Every goal and every check of the target becomes a claim (induction/claims.h). Where the two
// sides fail to agree on an exit of a loop, the loop may be one that the target cuts short
// (induction/shortcut.h), whose demands then take the place of those goals. Deleted loops and
// floating-point counters are first brought into a shape that the product can pair.
#include "verify/prove/induction.h"

#include "verify/prove/induction/claims.h"
#include "verify/prove/induction/float_counter.h"
#include "verify/prove/induction/hollow.h"
#include "verify/prove/induction/mirror.h"
#include "verify/prove/induction/shortcut.h"

typedef struct {
    Claim *claim;
    const char *what;
    const Instr *instr;
    ProductBlock *decision; // the block, for a goal on its condition
} Root;

typedef struct {
    Arena *arena;
    Product *product;
    const Hollowed *hollowed;
    Facts *facts;
    Invariants *invariants;
    Claims *claims;
    VEC(Root) roots;
    bool *is_cut_short; // by the index of a loop
    const char *failure;
    const char *note; // why the last loop could not be cut short
} Prover;

static void demand(Prover *prover, Node *source, Node *target, Place place, Root root) {
    root.claim = claims_demand(prover->claims, source, target, place);
    if (root.claim)
        VEC_PUSH(prover->arena, &prover->roots, root);
}

static void demand_block(Prover *prover, ProductBlock *block) {
    static const char *const goals[] = {
        [GOAL_VALUE] = "the target passes on the same value",
        [GOAL_MEMORY] = "the target leaves the same memory",
        [GOAL_CONDITION] = "both sides branch alike",
    };
    for (uint32_t i = 0; i < block->goals.count; i++) {
        const Goal *goal = &block->goals.items[i];
        if (goal->kind == GOAL_CONDITION && hollow_contains(prover->hollowed, goal->instr->block))
            continue;
        if (goal->kind >= COUNT_OF(goals)) {
            if (!claims_goal_is_plain(prover->claims, block, goal))
                prover->failure = "no proof that a value which may be undef can be cut up";
            continue;
        }
        demand(prover, goal->source, goal->target, (Place){block, goal->epoch, NULL},
               (Root){NULL, goals[goal->kind], goal->instr,
                      goal->kind == GOAL_CONDITION ? block : NULL});
    }
    for (uint32_t i = 0; i < block->checks[TARGET].count; i++) {
        const Check *check = &block->checks[TARGET].items[i];
        demand(prover, NULL, check->node, (Place){block, check->epoch, NULL},
               (Root){NULL, "the target has no undefined behaviour", check->instr, NULL});
    }
}

// A run that stays among hollow blocks for ever keeps coming to the header of such a loop.
static bool hollow_loops_end(Prover *prover) {
    const LoopForest *forest = product_loops(prover->product);
    for (uint32_t i = 0; i < forest->loops.count;) {
        const Loop *loop = forest->loops.items[i];
        bool is_hollow =
            hollow_contains(prover->hollowed, product_block(loop->header)->position[TARGET]);
        if (is_hollow && !shortcut_source_leaves(prover->product, prover->invariants, loop))
            return false;
        i = is_hollow ? loop->end : i + 1;
    }
    return !forest->irreducible;
}

// The demands lie on the edges into a block, so that they rest on no step that may be inexact.
static void demand_exactness(Prover *prover, const IntegerCounters *counters) {
    Product *product = prover->product;
    for (uint32_t i = 0; i < counters->exact.count; i++) {
        const Instr *test = counters->exact.items[i];
        for (uint32_t k = 0; k < product->blocks.count; k++) {
            const ProductBlock *block = product->blocks.items[k];
            for (uint32_t run = 0; run < block->runs[SOURCE].count; run++) {
                if (block->runs[SOURCE].items[run] != test->block)
                    continue;
                Node *exact = product_value(product, SOURCE, &test->value, block);
                for (uint32_t edge = 0; edge < block->predecessors.count; edge++) {
                    Node *before = product_translate(product, exact, block, edge);
                    demand(prover, product->graph.truth[true],
                           before ? before : product->graph.truth[false],
                           place_on_edge(block->predecessors.items[edge]),
                           (Root){NULL, "a floating-point counter stays exact", test->block->last,
                                  NULL});
                }
                if (!k)
                    prover->failure = "no proof that a floating-point counter stays exact";
            }
        }
    }
}

static void cut_short(Prover *prover, const ProductBlock *decision) {
    const LoopForest *forest = product_loops(prover->product);
    if (!prover->is_cut_short)
        prover->is_cut_short = ARENA_ARRAY(prover->arena, bool, forest->loops.count);
    // The outermost loop that the decision can leave.
    const Loop *loop = NULL;
    for (const Loop *around = loop_of(forest, &decision->block); around; around = around->parent)
        for (uint32_t i = 0; i < decision->successors.count; i++)
            if (!loop_contains(forest, around, &decision->successors.items[i]->to->block))
                loop = around;
    if (!loop || prover->is_cut_short[loop->index])
        return;
    prover->is_cut_short[loop->index] = true;
    Shortcut shortcut = shortcut_of(prover->arena, prover->product, prover->invariants, loop);
    prover->note = shortcut.failure;
    if (shortcut.failure)
        return;
    for (uint32_t i = 0; i < prover->roots.count; i++) {
        Root *root = &prover->roots.items[i];
        for (uint32_t k = 0; k < shortcut.early.count && root->claim; k++) {
            if (root->decision != shortcut.early.items[k]->from)
                continue;
            claims_withdraw(root->claim);
            root->claim = NULL;
        }
    }
    for (uint32_t i = 0; i < shortcut.demands.count; i++) {
        const ExitDemand *exit = &shortcut.demands.items[i];
        demand(prover, exit->value, exit->condition, exit->place,
               (Root){NULL, "both sides leave a loop by the same exit",
                      block_terminator(VEC_LAST(&exit->place.block->runs[TARGET])), NULL});
    }
}

// The root that cannot be proved, or NULL.
static const Root *open_root(Prover *prover) {
    while (claims_settle(prover->claims)) {
        for (uint32_t i = 0; i < prover->roots.count; i++) {
            const Root *root = &prover->roots.items[i];
            if (!root->claim || !claim_has_failed(root->claim))
                continue;
            if (root->decision)
                cut_short(prover, root->decision);
            if (prover->roots.items[i].claim)
                return &prover->roots.items[i];
        }
    }
    return NULL;
}

static void explain(const Prover *prover, const Root *open, Buffer *out) {
    claims_print_relations(prover->claims, out);
    invariants_print(prover->invariants, out);
    if (open)
        claims_print_failure(open->claim, out);
    if (open && prover->note)
        buffer_printf(out, "nor may the target cut the loop short: %s\n", prover->note);
    buffer_printf(out, "queries to the solver: %u\n", facts_query_count(prover->facts));
}

static Answer answer_for(Arena *arena, const Prover *prover, const Root *open) {
    const char *stopped = facts_stopped(prover->facts);
    if (facts_solver_failed(prover->facts))
        return (Answer){.verdict = VERDICT_ERROR, .reason = stopped};
    if (prover->failure)
        return (Answer){.verdict = VERDICT_UNKNOWN, .reason = prover->failure};
    if (!open)
        return (Answer){.verdict = VERDICT_PROVED};
    const char *line = open->instr && open->instr->line
                           ? arena_format(arena, " at line %u", open->instr->line)
                           : "";
    return (Answer){.verdict = VERDICT_UNKNOWN,
                    .reason = arena_format(arena, "no proof that %s%s%s%s", open->what, line,
                                           stopped ? ": " : "", stopped ? stopped : "")};
}

typedef struct {
    Question question; // with the copies below in the place of the originals
    Hollowed hollowed;
    IntegerCounters counters;
    uint64_t spent;
} Attempts;

static Answer prove_product(Attempts *attempts, Product *product) {
    Arena *arena = product->graph.arena;
    if (product->failure)
        return (Answer){.verdict = VERDICT_UNKNOWN, .reason = product->failure};
    Terms *terms = terms_new(arena);
    Values *values = values_new(product, terms);
    Prover prover = {.arena = arena,
                     .product = product,
                     .hollowed = &attempts->hollowed,
                     .facts = facts_new(product, values, terms, &attempts->spent)};
    prover.invariants = invariants_new(product, values, prover.facts, terms);
    prover.claims = claims_new(product, values, prover.facts, prover.invariants, terms);
    for (uint32_t i = 0; i < product->blocks.count; i++)
        demand_block(&prover, product->blocks.items[i]);
    demand_exactness(&prover, &attempts->counters);
    if (attempts->hollowed.target && !prover.failure && !hollow_loops_end(&prover))
        prover.failure = "no proof that a loop which the target has deleted ends";
    const Root *open = prover.failure ? NULL : open_root(&prover);
    Answer answer = answer_for(arena, &prover, open);
    if (attempts->question.explanation)
        explain(&prover, open, attempts->question.explanation);
    facts_free(prover.facts);
    return answer;
}

// Tells whether another guess has paired the control flow in another way.
static uint64_t pairing_hash(const Product *product) {
    uint64_t hash = 1;
    for (uint32_t i = 0; i < product->blocks.count; i++)
        hash = hash_mix(hash, product->blocks.items[i]->successors.count);
    return hash;
}

Answer induction_prove(Arena *arena, const Question *question) {
    static const ProductOptions guesses[] = {
        {0},
        {.folds_branches = true},
        {.rotates_loops = true},
        {.rotates_loops = true, .folds_branches = true},
        {.rotates_loops = true, .trusts_latches = true},
    };
    if (question->moving_collector)
        return (Answer){.verdict = VERDICT_UNKNOWN,
                        .reason = "induction does not model the moving collector"};
    Arena scratch = {0};
    const Function *mirrored = mirror_branches_back(&scratch, question->source, question->target);
    const Function *target = mirrored ? mirrored : question->target;
    Attempts attempts = {.question = *question,
                         .hollowed = hollow_restore_loops(&scratch, question->source, target),
                         .counters =
                             float_counters_convert(&scratch, question->source, question->target)};
    attempts.question.source =
        attempts.counters.source ? attempts.counters.source : question->source;
    attempts.question.target = attempts.hollowed.target ? attempts.hollowed.target : target;
    Answer answer = {.verdict = VERDICT_UNKNOWN};
    Map tried = {0};
    bool has_product = false, is_reshaped = true;
    for (uint32_t i = 0; i < COUNT_OF(guesses) && is_reshaped && answer.verdict == VERDICT_UNKNOWN;
         i++) {
        Product *product = product_build(&scratch, &attempts.question, guesses[i]);
        is_reshaped = i || product->is_reshaped || !product->cfg;
        if (i && (product->failure || map_get(&tried, pairing_hash(product))))
            continue;
        if (!product->failure)
            map_put(&scratch, &tried, pairing_hash(product), product);
        Answer next = prove_product(&attempts, product);
        if (!has_product || next.verdict != VERDICT_UNKNOWN)
            answer = next;
        has_product |= !product->failure;
    }
    answer.reason = answer.reason ? arena_strdup(arena, answer.reason) : NULL;
    arena_free(&scratch);
    return answer;
}
