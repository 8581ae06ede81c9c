// Rules for an `if` of any sort.
#include "verify/prove/claims.h"

RuleResult rule_same_condition(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    if (!node_is_if(claim.source) || !node_is_if(claim.target))
        return RULE_FAILS;
    need_refines(lockstep, claim.source->operands[0], claim.target->operands[0]);
    for (uint32_t i = 1; i <= 2; i++)
        claims_need(lockstep, (Claim){claim.relation, 0, claim.source->operands[i],
                                      claim.target->operands[i]});
    return RULE_APPLIES;
}

// Variant 0 takes the source apart, variant 1 the target.
RuleResult rule_either_arm(Lockstep *lockstep, Claim claim, uint32_t variant) {
    bool of_source = !variant && node_is_if(claim.source);
    const Node *choice = of_source ? claim.source : claim.target;
    if (!node_is_if(choice))
        return RULE_FAILS;
    for (uint32_t i = 1; i <= 2; i++) {
        Claim part = claim;
        *(of_source ? &part.source : &part.target) = choice->operands[i];
        claims_need(lockstep, part);
    }
    // The condition of any other sort has a check of its own.
    if (!of_source && choice->type && claim.relation == REFINES)
        need_spoils(lockstep, choice->type->bits || type_is_ptr(choice->type) ? claim.source : NULL,
                    choice->operands[0]);
    return of_source ? RULE_HAS_VARIANTS : RULE_APPLIES;
}

// ---- Cases

enum { DEEPEST = 12, MOST_VISITS = 256 };

static bool is_decided(const Node *node) {
    return node->kind == NODE_IF && (node->flags & NODE_FLAG_DECIDED);
}

// A choice or an event cannot be made again on other operands.
static bool is_transparent(const Node *node) {
    return node->count && node->kind != NODE_CHOICE && node->kind != NODE_AFTER;
}

// The condition of the latest decided `if` near the top of a node, or `latest` if that is later.
static Node *latest_condition(Node *node, Node *latest, uint32_t depth, uint32_t *visits) {
    if (!node || !depth || !*visits || !is_transparent(node) || (latest && node->id < latest->id))
        return latest;
    --*visits;
    if (is_decided(node))
        return !latest || node->operands[0]->id > latest->id ? node->operands[0] : latest;
    for (uint32_t i = 0; i < node->count; i++)
        latest = latest_condition(node->operands[i], latest, depth - 1, visits);
    return latest;
}

typedef struct {
    Graph *graph;
    const Node *condition;
    bool holds;
    uint32_t visits;
} Case;

static Node *in_case(Case *given, Node *node, uint32_t depth) {
    enum { MOST_OPERANDS = 16 };
    if (!node || !given->condition || !depth || !given->visits || !is_transparent(node) ||
        node->id < given->condition->id || node->count > MOST_OPERANDS)
        return node;
    given->visits--;
    if (is_decided(node) && node->operands[0] == given->condition)
        return in_case(given, node->operands[given->holds ? 1 : 2], depth - 1);
    Node *operands[MOST_OPERANDS];
    bool changed = false;
    for (uint32_t i = 0; i < node->count; i++) {
        operands[i] = in_case(given, node->operands[i], depth - 1);
        changed |= operands[i] != node->operands[i];
    }
    return changed ? graph_rebuild(given->graph, node, operands) : node;
}

// Variant 0 takes the cases of both sides together, 1 those of the source, 2 those of the target.
RuleResult rule_cases(Lockstep *lockstep, Claim claim, uint32_t variant) {
    if (!lockstep->product->options.follows_merges)
        return RULE_FAILS;
    Node *source = latest_condition(claim.source, NULL, DEEPEST, &(uint32_t){MOST_VISITS});
    Node *target = latest_condition(claim.target, NULL, DEEPEST, &(uint32_t){MOST_VISITS});
    bool has_both = source && target;
    source = variant == 2 ? NULL : source;
    target = variant == 1 ? NULL : target;
    if (source && target)
        need_refines(lockstep, source, target);
    for (int holds = 0; holds < 2; holds++) {
        Claim part = claim;
        part.source = in_case(&(Case){lockstep->graph, source, holds, 2 * MOST_VISITS},
                              claim.source, 2 * DEEPEST);
        part.target = in_case(&(Case){lockstep->graph, target, holds, 2 * MOST_VISITS},
                              claim.target, 2 * DEEPEST);
        if (part.source == claim.source && part.target == claim.target)
            return RULE_FAILS;
        claims_need(lockstep, part);
    }
    lockstep->fuel -= DEEPEST;
    return has_both && source != target && variant < 2 ? RULE_HAS_VARIANTS : RULE_APPLIES;
}
