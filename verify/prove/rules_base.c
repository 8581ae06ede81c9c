// When a relocation's base is in the object of its derived pointer, or neither moves. The derived
// pointer is stripped of its geps. Where it is a merge, the base must be the same merge of bases.
#include "verify/prove/claims.h"

#include "verify/symbolic/bytes.h"
#include "verify/symbolic/fold.h"

static RuleResult need_based(Lockstep *lockstep, Node *derived, Node *base) {
    claims_need(lockstep, (Claim){BASED, 0, derived, base});
    return RULE_APPLIES;
}

static bool is_missing(const Node *node) {
    return node_is_all(node, CONST_POISON) || node_is_all(node, CONST_UNDEF);
}

// It is a pointer that never moves.
static bool is_fixed(const Node *node) {
    return node->kind == NODE_INPUT && node->value->kind != VALUE_ARGUMENT && !is_missing(node) &&
           (!node_is_constant(node, CONST_AGGREGATE) || node_is_never_poison(node));
}

static RuleResult rule_is_base(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)lockstep;
    (void)variant;
    Node *derived = claim.source, *base = claim.target;
    bool is_constant = derived->kind == NODE_INPUT && derived->value->kind != VALUE_ARGUMENT;
    return derived == base || node_is_all(derived, CONST_POISON) ||
                   (is_constant && is_fixed(base)) ||
                   (is_missing(derived) && node_is_all(base, CONST_UNDEF))
               ? RULE_APPLIES
               : RULE_FAILS;
}

static Node *stripped(Graph *graph, Node *pointer) {
    if (node_is_op(pointer, OP_GEP) && pointer->operands[0]->type == pointer->type)
        return pointer->operands[0];
    if (pointer->kind == NODE_GUARD ||
        (node_is_op(pointer, OP_BITCAST) && pointer->operands[0]->type == pointer->type))
        return pointer->operands[0];
    if (pointer->kind != NODE_ELEMENT || !node_is_op(pointer->operands[0], OP_GEP))
        return fold_exactly(graph, pointer);
    Node *from = pointer->operands[0]->operands[0];
    return type_is_vector(from->type) ? bytes_element(graph, from, (uint64_t)pointer->number)
                                      : from;
}

static RuleResult rule_strip(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *derived = stripped(lockstep->graph, claim.source);
    Node *base =
        derived == claim.source ? fold_exactly(lockstep->graph, claim.target) : claim.target;
    return derived == claim.source && base == claim.target ? RULE_FAILS
                                                           : need_based(lockstep, derived, base);
}

// Both must pick alike, so what picks for them may not be undef.
static RuleResult rule_same_merge(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Node *derived = claim.source, *base = claim.target;
    if (derived->kind != base->kind || derived->count != base->count)
        return RULE_FAILS;
    bool is_merge = node_is_op(derived, OP_SELECT) || node_is_op(derived, OP_EXTRACTELEMENT) ||
                    node_is_op(derived, OP_INSERTELEMENT) || node_is_op(derived, OP_SHUFFLEVECTOR);
    if (is_merge ? !graph_same_operation(derived, base)
                 : derived->kind != NODE_IF &&
                       (derived->kind != NODE_ELEMENT || derived->number != base->number))
        return RULE_FAILS;
    for (uint32_t i = 0; i < derived->count; i++) {
        Node *from = derived->operands[i], *to = base->operands[i];
        if (from->type != to->type || (!type_is_ptr(type_scalar(from->type)) && from != to))
            return RULE_FAILS;
        if (type_is_ptr(type_scalar(from->type)))
            need_based(lockstep, from, to);
        else if (!node_is_op(derived, OP_SHUFFLEVECTOR))
            need_steady(lockstep, from);
    }
    return RULE_APPLIES;
}

static RuleResult rule_each_lane(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Type *type = claim.source->type;
    if (!bytes_has_elements(type) ||
        (claim.source->kind == NODE_PHI && claim.target->kind == NODE_PHI))
        return RULE_FAILS;
    for (uint64_t i = 0; i < type->count; i++)
        need_based(lockstep, bytes_element(lockstep->graph, claim.source, i),
                   type_is_vector(claim.target->type)
                       ? bytes_element(lockstep->graph, claim.target, i)
                       : claim.target);
    return RULE_APPLIES;
}

// All that the derived pointer may be has the one base.
static RuleResult rule_one_base(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *derived = claim.source;
    if (node_is_op(derived, OP_SELECT) || derived->kind == NODE_IF) {
        need_based(lockstep, derived->operands[1], claim.target);
        return need_based(lockstep, derived->operands[2], claim.target);
    }
    if (node_is_op(derived, OP_EXTRACTELEMENT) && !type_is_vector(claim.target->type))
        return need_based(lockstep, derived->operands[0], claim.target);
    if (derived->kind != NODE_CHOICE || derived->instr->opcode != OP_FREEZE)
        return RULE_FAILS;
    need_spoils(lockstep, NULL, derived->operands[0]);
    return need_based(lockstep, derived->operands[0], claim.target);
}

const Rule based_rules[] = {
    rule_is_base, rule_strip, rule_same_merge, rule_one_base, rule_each_lane, rule_split, NULL};
