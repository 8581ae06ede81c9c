// A claim tries its ways in order. Each makes it rest on smaller or earlier claims, which are
// assumed while they wait, and may leave a query. When one of those fails, the claim starts that
// way again, which now either avoids the failure or gives up for the next way. A cycle of claims
// always passes through an edge into a block, so it is an induction on the length of the run.
#include "verify/prove/induction/claim.h"

#include "verify/prove/induction/guesses.h"

enum {
    STEPS_PER_BUDGET = 2000,
    PLACES_SEARCHED = 32,
    CHECKS_SEARCHED = 64,
    CASES_LIMIT = 8,
    LOCKSTEP_STEPS = 2000
};

typedef struct {
    Node *node;
    Place place;
} PlacedCheck;
typedef VEC(PlacedCheck) CheckList;

static uint64_t check_key(Claims *claims, Node *check) {
    return hash_mix(match_fingerprint(claims->match, check), check->kind);
}

Claims *claims_new(Product *product, Values *values, Facts *facts, Invariants *invariants,
                   Terms *terms) {
    Arena *arena = terms_arena(terms);
    Claims *claims = ARENA_NEW(arena, Claims);
    *claims = (Claims){product,
                       values,
                       facts,
                       invariants,
                       terms,
                       arena,
                       .match = match_new(arena, product),
                       .lockstep = lockstep_new(product),
                       .size = product->graph.node_count};
    for (uint32_t i = 0; i < product->blocks.count; i++) {
        ProductBlock *block = product->blocks.items[i];
        for (uint32_t k = 0; k < block->checks[SOURCE].count; k++) {
            const Check *check = &block->checks[SOURCE].items[k];
            uint64_t key = check_key(claims, check->node);
            CheckList *list = map_get(&claims->source_checks, key);
            if (!list)
                map_put(arena, &claims->source_checks, key, list = ARENA_NEW(arena, CheckList));
            VEC_PUSH(arena, list, (PlacedCheck){check->node, {block, check->epoch, NULL}});
        }
    }
    return claims;
}

// ---- The graph of claims

static void enqueue(Claims *claims, ClaimQueue *queue, Claim *claim) {
    VEC_PUSH(claims->arena, &queue->all, claim);
}

static Claim *dequeue(ClaimQueue *queue) {
    return queue->next < queue->all.count ? queue->all.items[queue->next++] : NULL;
}

static void restart(Claims *claims, Claim *claim) {
    claim->generation++;
    claim->is_expanded = claim->has_query = claim->parked = false;
    bool needs_partners = !claim->source || claim->way >= WAY_ARITHMETIC;
    enqueue(claims, needs_partners ? &claims->by_partners : &claims->by_shape, claim);
}

static bool is_needed(const Claim *claim) {
    bool needed = claim->demands > 0;
    for (uint32_t i = claim->users.count; i-- && !needed;)
        needed = claim->users.items[i].generation == claim->users.items[i].user->generation;
    return needed;
}

static bool same_place(Place a, Place b) {
    return a.block == b.block && a.epoch == b.epoch && a.edge == b.edge;
}

static bool has_key(const void *item, const void *wanted) {
    const Claim *a = *(Claim *const *)item, *b = wanted;
    return a->kind == b->kind && a->source == b->source && a->target == b->target;
}

static bool plainly_holds(Node *source, Node *target, Place place) {
    return source == target || (place.block->doomed && place.epoch >= place.block->last_epoch);
}

static bool lockstep_agrees(Claims *claims, Node *source, Node *target, Place place) {
    lockstep_set_steps(claims->lockstep, LOCKSTEP_STEPS);
    return source ? lockstep_refines(claims->lockstep, source, target)
                  : lockstep_closes_check(claims->lockstep, place.block,
                                          &(Check){target, place.epoch, NULL});
}

// One that covers the place or has failed there; otherwise a new one.
static Claim *find_claim(Claims *claims, const Claim *wanted) {
    uint64_t hash = hash_mix(hash_mix(wanted->kind + 1, wanted->target->id),
                             wanted->source ? wanted->source->id : 0);
    Claim **first = map_find(&claims->table, hash, has_key, wanted);
    uint32_t searched = 0;
    for (Claim *claim = first ? *first : NULL; claim && searched++ < PLACES_SEARCHED;
         claim = claim->next) {
        if (claim->failed ? !same_place(claim->place, wanted->place)
                          : !facts_place_dominates(claims->facts, claim->place, wanted->place))
            continue;
        claim->is_first |= wanted->is_first;
        if (claim->parked)
            restart(claims, claim);
        return claim;
    }
    Claim *claim = arena_copy(claims->arena, wanted, sizeof(Claim));
    if (first) {
        claim->next = *first;
        *first = claim;
    } else {
        map_add(claims->arena, &claims->table, hash,
                arena_copy(claims->arena, &claim, sizeof(claim)));
    }
    if (claim->kind == CLAIM_PARTNERS && claim->target->kind == NODE_PHI && claim->target->type)
        VEC_PUSH(claims->arena, &claims->relations, claim);
    restart(claims, claim);
    return claim;
}

bool claim_rests_on(Claims *claims, Claim *user, ClaimKind kind, Node *source, Node *target,
                    Place place) {
    claims->steps++;
    if (kind != CLAIM_OWN_PHI && plainly_holds(source, target, place))
        return true;
    bool is_first = kind == CLAIM_REFINES && !same_place(place, user->place);
    Claim *claim = find_claim(claims, &(Claim){kind, source, target, place, .is_first = is_first});
    if (!claim->failed)
        VEC_PUSH(claims->arena, &claim->users, (Link){user, user->generation});
    else if (!user->cause)
        user->cause = claim;
    return !claim->failed;
}

bool claims_goal_is_plain(Claims *claims, const ProductBlock *block, const Goal *goal) {
    lockstep_set_steps(claims->lockstep, LOCKSTEP_STEPS);
    return lockstep_closes_goal(claims->lockstep, block, goal);
}

Claim *claims_demand(Claims *claims, Node *source, Node *target, Place place) {
    if (plainly_holds(source, target, place))
        return NULL;
    Claim *claim =
        find_claim(claims, &(Claim){CLAIM_REFINES, source, target, place, .is_first = true});
    claim->demands++;
    if (claim->failed)
        enqueue(claims, &claims->failures, claim);
    return claim;
}

void claims_withdraw(Claim *claim) {
    claim->demands--;
}

bool claim_has_failed(const Claim *claim) {
    return claim->failed;
}

static void fail(Claims *claims, Claim *claim) {
    claim->failed = true;
    claim->generation++;
    if (claim->demands)
        enqueue(claims, &claims->failures, claim);
    for (uint32_t i = 0; i < claim->users.count; i++) {
        Link link = claim->users.items[i];
        if (link.generation == link.user->generation)
            restart(claims, link.user);
    }
}

bool claim_is_available(const Claims *claims, const Node *node, Place place) {
    return dom_dominates(claims->product->tree, &claims->product->blocks.items[node->anchor]->block,
                         &place.block->block);
}

// ---- Shapes

static bool operands_fit(const Node *source, const Node *target) {
    bool fit = source->kind == target->kind && source->count == target->count && source->count;
    if (fit && (source->kind == NODE_OPERATION || source->kind == NODE_CHOICE))
        fit = source->instr->opcode == target->instr->opcode;
    for (uint32_t i = 0; fit && i < source->count; i++)
        fit = nodes_of_one_sort(source->operands[i], target->operands[i]);
    return fit;
}

static bool may_swap(const Node *node) {
    return (node->kind == NODE_OPERATION || node->kind == NODE_CHOICE) && node->count == 2 &&
           (node->instr->opcode == OP_ICMP || node->instr->opcode == OP_FCMP ||
            opcode_table[node->instr->opcode].effects & COMMUTES);
}

// How many operands look alike; 0 where two are different constants.
static uint32_t agreement(Claims *claims, Node *const *source, const Node *target) {
    uint32_t count = 1;
    for (uint32_t i = 0; i < target->count; i++) {
        Node *a = source[i], *b = target->operands[i];
        if (a != b && node_constant(a) && node_constant(b) && const_as_int(a->value) &&
            const_as_int(b->value))
            return 0;
        count += match_fingerprint(claims->match, a) == match_fingerprint(claims->match, b);
    }
    return count;
}

static bool operands_refine(Claims *claims, Claim *claim, Node *const *source, const Node *target) {
    for (uint32_t i = 0; i < target->count; i++)
        if (!claim_rests_on(claims, claim, CLAIM_REFINES, source[i], target->operands[i],
                            claim->place))
            return false;
    return true;
}

// Where the target's operation differs, in flags say, a query compares the two on the source's
// operands.
static bool by_shape(Claims *claims, Claim *claim) {
    Node *source = claim->source, *target = claim->target;
    if (!operands_fit(source, target) || claim->way == WAY_LAST_SHAPE ||
        (claim->way == WAY_OTHER_SHAPE && !may_swap(target)))
        return false;
    Node *const *operands = source->operands;
    Node *swapped[2] = {operands[source->count - 1], operands[0]};
    uint32_t alike = agreement(claims, operands, target);
    uint32_t crossed = may_swap(target) ? agreement(claims, swapped, target) : 0;
    if ((crossed > alike) == (claim->way == WAY_SHAPE)) {
        operands = swapped;
        alike = crossed;
    }
    if (!alike || (claim->way == WAY_OTHER_SHAPE && alike == 1 &&
                   MAX(crossed, agreement(claims, source->operands, target)) > 1))
        return false;
    // A closed form is often a sum too, but of other terms.
    if (node_is_op(target, OP_ADD) && node_is_scalar(target) && source->anchor > target->anchor &&
        alike <= target->count)
        return false;
    Node *rebuilt = graph_rebuild(&claims->product->graph, target, operands);
    bool same = source == rebuilt || lockstep_agrees(claims, source, rebuilt, claim->place);
    if (values_is_arithmetic(target) && claim->kind == CLAIM_REFINES && alike <= target->count &&
        (!same ||
         match_fingerprint(claims->match, source) == match_fingerprint(claims->match, target)))
        return false;
    if (!same && !(node_is_scalar(source) && values_is_arithmetic(rebuilt)))
        return false;
    if (!operands_refine(claims, claim, operands, target))
        return false;
    match_suggest(claims->match, source, target);
    claim->has_query = !same;
    claim->asked = rebuilt;
    return true;
}

// The checks of the source that the target's may be a copy of, the likeliest first.
static Node *similar_check(Claims *claims, const Claim *claim, uint32_t skipped) {
    Node *target = claim->target;
    const ProductBlock *block = claim->place.block;
    const CheckList *alike = map_get(&claims->source_checks, check_key(claims, target));
    uint32_t end = 0;
    for (uint32_t high = alike ? alike->count : 0; end < high;) {
        uint32_t middle = (end + high) / 2;
        if (product_index(alike->items[middle].place.block) <= product_index(block))
            end = middle + 1;
        else
            high = middle;
    }
    for (uint32_t i = end; i-- && end - i < CHECKS_SEARCHED;)
        if (facts_place_dominates(claims->facts, alike->items[i].place, claim->place) &&
            operands_fit(alike->items[i].node, target) &&
            alike->items[i].node->size >= target->size && !skipped--)
            return alike->items[i].node;
    // Otherwise the one that has as many of its kind after it in the block.
    uint32_t later = 0;
    const Check *checks = block->checks[TARGET].items;
    for (uint32_t i = block->checks[TARGET].count; i-- && checks[i].node != target;)
        later += checks[i].node->kind == target->kind;
    checks = block->checks[SOURCE].items;
    for (uint32_t i = block->checks[SOURCE].count; i-- && !skipped;)
        if (checks[i].node->kind == target->kind && !later--)
            return operands_fit(checks[i].node, target) ? checks[i].node : NULL;
    return NULL;
}

static bool by_similar_check(Claims *claims, Claim *claim) {
    Graph *graph = &claims->product->graph;
    Node *target = claim->target, *source = similar_check(claims, claim, claim->way - WAY_SHAPE);
    if (!source)
        return false;
    Node *rebuilt;
    if (target->kind == NODE_IS_SAFE) {
        // An operation that has a value may still trap, so this goes down to its operands.
        source = source->operands[0];
        target = target->operands[0];
        if (!operands_fit(source, target))
            return false;
        Node *operation = graph_rebuild(graph, target, source->operands);
        if (!operands_fit(operation, target) ||
            memcmp(operation->operands, source->operands, source->count * sizeof(Node *)) != 0)
            return false;
        rebuilt = graph_rebuild(graph, claim->target, &operation);
    } else {
        rebuilt = graph_rebuild(graph, target, source->operands);
    }
    return lockstep_agrees(claims, NULL, rebuilt, claim->place) &&
           operands_refine(claims, claim, source->operands, target);
}

// ---- Edges

static bool is_phi_or_conversion(const Node *node) {
    return node->kind == NODE_PHI || (node->kind == NODE_OPERATION && node->count == 1 &&
                                      node->operands[0]->kind == NODE_PHI);
}

static ProductBlock *latest_block(const Claims *claims, const Claim *claim) {
    return claims->product->blocks
        .items[MAX(claim->source ? claim->source->anchor : 0, claim->target->anchor)];
}

static bool on_each_edge(Claims *claims, Claim *claim, const ProductBlock *block) {
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        Node *source = product_translate(claims->product, claim->source, block, i);
        Node *target = product_translate(claims->product, claim->target, block, i);
        if (!source || !target ||
            !claim_rests_on(claims, claim, CLAIM_REFINES, source, target,
                            place_on_edge(block->predecessors.items[i])))
            return false;
    }
    return block->predecessors.count > 0;
}

static bool by_edges(Claims *claims, Claim *claim) {
    ProductBlock *block = latest_block(claims, claim);
    Node *source = claim->source, *target = claim->target;
    if (claim->kind == CLAIM_PARTNERS)
        return (target->kind == NODE_PHI || source->kind == NODE_PHI) &&
               on_each_edge(claims, claim, block);
    bool source_here = source->anchor == product_index(block),
         target_here = target->anchor == product_index(block);
    if ((source_here && !is_phi_or_conversion(source)) ||
        (target_here && target->kind != NODE_PHI) || !product_index(block))
        return false;
    // What a loop computes is seldom a closed form in every iteration, unless that is its start.
    if (node_is_scalar(source) && source_here && !target_here &&
        edge_goes_back(VEC_LAST(&block->predecessors))) {
        Node *start = product_translate(claims->product, source, block, 0);
        if (!start ||
            match_fingerprint(claims->match, start) != match_fingerprint(claims->match, target))
            return false;
    }
    if (source_here && target_here)
        match_suggest(claims->match, source, target);
    return claim_rests_on(claims, claim, CLAIM_PARTNERS, source, target, (Place){block, 0, NULL});
}

static bool by_cases(Claims *claims, Claim *claim) {
    const ProductBlock *block = latest_block(claims, claim);
    bool is_join = block->predecessors.count > 1 && block->predecessors.count <= CASES_LIMIT;
    for (uint32_t i = 0; is_join && i < block->predecessors.count; i++)
        is_join = !edge_goes_back(block->predecessors.items[i]);
    return is_join && claim->is_first && on_each_edge(claims, claim, block);
}

// ---- Settling

static bool by_arithmetic(Claims *claims, Claim *claim) {
    Node *target = claim->target;
    bool is_check = !claim->source;
    if (is_check ? target->kind != NODE_IS_DEFINED && target->kind != NODE_IS_TRUE &&
                       target->kind != NODE_IS_SAFE
                 : !node_is_scalar(target))
        return false;
    if (is_check && !node_is_scalar(target->operands[0]))
        return false;
    Node *earlier = claim->asked;
    claim->asked = claim_replace_leaves(claims, claim, is_check ? target->operands[0] : target,
                                        claim->place, claim->way == WAY_OWN_PHIS);
    claim->has_query = claim->asked && (claim->asked != claim->source);
    return claim->asked && (claim->way == WAY_ARITHMETIC || claim->asked != earlier);
}

static bool try_way(Claims *claims, Claim *claim) {
    if (claim->kind == CLAIM_OWN_PHI)
        return claim->way == WAY_SHAPE && claim_define_phi(claims, claim);
    if (claim->kind == CLAIM_PARTNERS && claim->way > WAY_LOCKSTEP)
        return false;
    switch (claim->way) {
    case WAY_DEAD:
        claim->asked = NULL;
        return claim->has_query =
                   claim->is_first &&
                   match_seems_dead(claims->match, claim->place.block, claim->place.edge);
    case WAY_SHAPE:
    case WAY_OTHER_SHAPE:
    case WAY_LAST_SHAPE:
        return claim->source ? by_shape(claims, claim) : by_similar_check(claims, claim);
    case WAY_EDGES:
        return claim->source && by_edges(claims, claim);
    case WAY_LOCKSTEP:
        return lockstep_agrees(claims, claim->source, claim->target, claim->place);
    case WAY_ARITHMETIC:
    case WAY_OWN_PHIS:
        return by_arithmetic(claims, claim);
    case WAY_CASES:
        return claim->source && by_cases(claims, claim);
    case WAY_UNREACHABLE:
        claim->asked = NULL;
        return claim->has_query = claim->is_first;
    case WAY_COUNT:
        break;
    }
    UNREACHABLE();
}

static void expand(Claims *claims, Claim *claim, bool has_partners) {
    for (; claim->way < WAY_COUNT; claim->way++) {
        if (claim->way >= WAY_ARITHMETIC && !has_partners) {
            restart(claims, claim);
            return;
        }
        claim->generation++;
        claim->has_query = false;
        claim->is_expanded = try_way(claims, claim);
        if (claim->is_expanded && claim->has_query)
            enqueue(claims,
                    claim->place.edge || claim->way == WAY_DEAD ? &claims->by_edge_query
                                                                : &claims->by_query,
                    claim);
        if (claim->is_expanded)
            return;
    }
    fail(claims, claim);
}

Claim *claims_settle(Claims *claims) {
    const Question *question = claims->product->question;
    uint64_t limit = (uint64_t)question->budget * STEPS_PER_BUDGET + 50 * (uint64_t)claims->size;
    for (uint32_t turn = 1;; turn++) {
        Claim *claim = dequeue(&claims->failures);
        if (claim && claim->demands)
            return claim;
        if (claim)
            continue;
        bool by_shape = (claim = dequeue(&claims->by_shape)) != NULL;
        bool expands = by_shape || (claim = dequeue(&claims->by_partners));
        if (!expands && !(claim = dequeue(&claims->by_edge_query)) &&
            !(claim = dequeue(&claims->by_query)))
            return NULL;
        if (claim->failed || claim->parked || (expands ? claim->is_expanded : !claim->has_query))
            continue;
        if (claims->steps++ >= limit)
            facts_stop(claims->facts, "the budget ran out");
        if (turn % 256 == 0 && clock_seconds() > question->deadline)
            facts_stop(claims->facts, "the time ran out");
        if (!is_needed(claim) && claim->kind != CLAIM_OWN_PHI) {
            claim->parked = true;
        } else if (facts_stopped(claims->facts)) {
            fail(claims, claim);
        } else if (expands) {
            expand(claims, claim, !by_shape);
        } else {
            claim->has_query = false;
            if (!claim_query_holds(claims, claim)) {
                claim->way++;
                restart(claims, claim);
            }
        }
    }
}

// ---- Explanations

void claims_print_failure(const Claim *claim, Buffer *out) {
    enum { STEPS_SHOWN = 6 };
    uint32_t depth = 0;
    for (const Claim *step = claim; step && depth < 1000; step = step->cause)
        depth++;
    for (uint32_t i = 0; i < depth; i++, claim = claim->cause) {
        if (i && depth - i >= STEPS_SHOWN)
            continue;
        buffer_puts(out, i ? "  for lack of: " : "not proved: ");
        graph_print(out, claim->target);
        buffer_puts(out, claim->source ? " refines " : " holds");
        if (claim->source)
            graph_print(out, claim->source);
        buffer_puts(out, claim->place.edge ? ", on the way to " : ", in ");
        place_print(out, claim->place.edge ? claim->place.edge->to : claim->place.block);
        buffer_putc(out, '\n');
    }
}

void claims_print_relations(const Claims *claims, Buffer *out) {
    for (uint32_t i = 0; i < claims->relations.count; i++) {
        const Claim *claim = claims->relations.items[i];
        if (claim->failed || claim->parked || !is_needed(claim) || claim->source->kind == NODE_PHI)
            continue;
        buffer_puts(out, "at ");
        place_print(out, claim->place.block);
        buffer_puts(out, ": ");
        graph_print(out, claim->target);
        buffer_puts(out, " refines ");
        graph_print(out, claim->source);
        buffer_putc(out, '\n');
    }
}
