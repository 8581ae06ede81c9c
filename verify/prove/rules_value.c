// Refinement between values.
#include "verify/prove/claims.h"

#include "verify/prove/contract.h"
#include "verify/symbolic/bytes.h"
#include "verify/symbolic/fold.h"

static RuleResult rule_undef(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    return node_is_all(claim.source, CONST_UNDEF) && lockstep_may_stand_in(lockstep, claim.target)
               ? need_spoils(lockstep, NULL, claim.target)
               : RULE_FAILS;
}

// The source's choice can follow the target's if that is made first, or at most once afterwards.
static bool can_follow(Lockstep *lockstep, Node *choice, Node *target) {
    Product *product = lockstep->product;
    // A hole puts a pointer of the target on the source's side of a claim.
    if (choice->instr->block->function != product->question->source)
        return false;
    if (product->options.share_choices)
        return target->kind == NODE_CHOICE && choice->number == target->number;
    if (!product_dominates(product, target->anchor, choice->anchor)) {
        const LoopForest *loops = product_loops(product);
        const Loop *loop = loops->innermost[target->anchor];
        if (loops->irreducible || !product_dominates(product, choice->anchor, target->anchor) ||
            (loop && !loop_contains_loop(loop, loops->innermost[choice->anchor])))
            return false;
    }
    return claims_bind(lockstep, choice, target);
}

static bool keeps_contract(const Node *source, const Node *target) {
    if (source->instr->opcode == OP_CALL)
        return !contract_compare_calls(source->instr, target->instr);
    return !target->instr->attachments ||
           !contract_compare_metadata(source->instr, target->instr, ABOUT_VALUE);
}

static bool have_same_head(Lockstep *lockstep, Node *source, Node *target) {
    if (source->kind != target->kind || source->count != target->count)
        return false;
    switch (source->kind) {
    case NODE_OPERATION:
    case NODE_CHOICE:
        return graph_same_operation(source, target) && keeps_contract(source, target) &&
               (source->kind == NODE_OPERATION || can_follow(lockstep, source, target));
    case NODE_GUARD:
        return !(target->flags & ~source->flags) && keeps_contract(source, target);
    case NODE_DECODE:
    case NODE_BITS:
    case NODE_ELEMENT:
        return source->number == target->number;
    default:
        return false;
    }
}

static bool have_same_sort(const Node *a, const Node *b) {
    return a->type == b->type && (a->type || a->size == b->size);
}

// Variant 1 exchanges the operands of an operation that commutes.
static RuleResult rule_same_head(Lockstep *lockstep, Claim claim, uint32_t variant) {
    Node *source = claim.source, *target = claim.target;
    if (node_is_constant(source, CONST_METADATA) && node_is_constant(target, CONST_METADATA))
        return metadata_equal(value_as_constant(source->value)->metadata,
                              value_as_constant(target->value)->metadata)
                   ? RULE_APPLIES
                   : RULE_FAILS;
    if (!have_same_head(lockstep, source, target))
        return RULE_FAILS;
    bool commutes = (source->kind == NODE_OPERATION || source->kind == NODE_CHOICE) &&
                    (opcode_table[source->instr->opcode].effects & COMMUTES);
    for (uint32_t i = 0; i < source->count; i++) {
        Node *from = source->operands[i], *to = target->operands[i ^ variant];
        // A gep spreads a scalar over the lanes, as a splat does.
        if (node_is_op(source, OP_GEP) && from->type == to->type->element &&
            node_is_op(to, OP_SHUFFLEVECTOR) && node_is_constant(to->operands[2], CONST_ZERO) &&
            bytes_has_elements(to->operands[0]->type))
            to = bytes_element(lockstep->graph, to->operands[0], 0);
        bool may_read_through = source->kind == NODE_CHOICE && source->instr->opcode == OP_CALL &&
                                to->type && type_is_ptr(to->type);
        if (!have_same_sort(from, to) || (may_read_through && !memory_claims_cover(lockstep, to)))
            return RULE_FAILS;
        need_refines(lockstep, from, to);
    }
    return commutes && !variant && source->operands[0]->shape == target->operands[1]->shape
               ? RULE_HAS_VARIANTS
               : RULE_APPLIES;
}

static RuleResult rule_fold(Lockstep *lockstep, Claim claim, uint32_t variant) {
    if (variant && !lockstep_may_stand_in(lockstep, claim.target))
        return RULE_FAILS;
    Node *source = (variant ? fold_refining : fold_exactly)(lockstep->graph, claim.source);
    Node *target = fold_exactly(lockstep->graph, claim.target);
    if (source == claim.source && target == claim.target)
        return variant ? RULE_FAILS : rule_fold(lockstep, claim, 1);
    need_refines(lockstep, source, target);
    return variant ? RULE_APPLIES : RULE_HAS_VARIANTS;
}

// A promise, or a way through memory, only adds poison.
static RuleResult rule_source_guard(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Node *stored = claim.source->kind == NODE_DECODE ? claim.source->operands[0] : NULL;
    if (stored && stored->kind == NODE_ENCODE && stored->operands[0]->type == claim.source->type)
        return need_refines(lockstep, stored->operands[0], claim.target);
    bool keeps_sign = claim.source->kind == NODE_CHOICE && claim.source->instr->opcode == OP_PHI &&
                      can_follow(lockstep, claim.source, claim.target);
    return claim.source->kind == NODE_GUARD || keeps_sign
               ? need_refines(lockstep, claim.source->operands[0], claim.target)
               : RULE_FAILS;
}

// Language Reference, "'freeze' Instruction": it picks one of the values that its operand allows.
static Node *thawed(Graph *graph, Node *node) {
    if (node_is_freeze(node))
        return node->operands[0];
    Node *whole = node->kind == NODE_BITS || node->kind == NODE_ELEMENT
                      ? thawed(graph, node->operands[0])
                      : NULL;
    return whole ? graph_rebuild(graph, node, &whole) : NULL;
}

static RuleResult rule_target_freeze(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *target = thawed(lockstep->graph, claim.target);
    return target ? need_refines(lockstep, claim.source, target) : RULE_FAILS;
}

static RuleResult rule_source_freeze(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    if (!node_is_freeze(claim.source) || claim.target->kind != NODE_INPUT ||
        !can_follow(lockstep, claim.source, claim.target))
        return RULE_FAILS;
    need_spoils(lockstep, NULL, claim.target);
    need_steady(lockstep, claim.target);
    return need_refines(lockstep, claim.source->operands[0], claim.target);
}

// Two chains of geps that reach one offset.
static RuleResult rule_same_address(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Address source = address_of(claim.source), target = address_of(claim.target);
    int64_t lowest = 0, highest = 0;
    if ((!claim.source->base && !claim.target->base) || source.offset != target.offset)
        return RULE_FAILS;
    address_known_bounds(claim.source, &lowest, &highest);
    return address_stays_within(claim.target, target.base, lowest, highest)
               ? need_refines(lockstep, source.base, target.base)
               : RULE_FAILS;
}

static bool is_bare_element(const Node *element, const Node *whole) {
    return element->kind == NODE_ELEMENT && element->operands[0] == whole;
}

static RuleResult rule_elements(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Type *type = claim.source->type;
    if (!bytes_has_elements(type))
        return (type_is_aggregate(type) && !type->count) ? RULE_APPLIES : RULE_FAILS;
    bool is_simpler = false;
    for (uint64_t i = 0; i < type->count; i++) {
        Node *source = bytes_element(lockstep->graph, claim.source, i);
        Node *target = bytes_element(lockstep->graph, claim.target, i);
        is_simpler |=
            !is_bare_element(source, claim.source) || !is_bare_element(target, claim.target);
        need_refines(lockstep, source, target);
    }
    lockstep->fuel -= (int64_t)type->count;
    if (type->count > 1)
        need_separable(lockstep, claim.source, CUT_BETWEEN_ELEMENTS);
    return is_simpler ? RULE_APPLIES : RULE_FAILS;
}

static Node *as_decoded(Graph *graph, Node *node) {
    if (!node_is_op(node, OP_BITCAST) || !bytes_is_whole_scalar(type_scalar(node->type)) ||
        !bytes_is_whole_scalar(type_scalar(node->operands[0]->type)) ||
        type_is_scalable(node->type) || type_is_ptr(type_scalar(node->type)))
        return node;
    return bytes_decode(graph, node->type, bytes_encode(graph, node->operands[0], 0));
}

// Language Reference, "'bitcast .. to' Instruction": it is a store and a load.
static RuleResult rule_reinterpreted(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *target = claim.source->kind == NODE_DECODE ? as_decoded(lockstep->graph, claim.target)
                                                     : claim.target;
    return target == claim.target ? RULE_FAILS : need_refines(lockstep, claim.source, target);
}

// A pointer that is made of numbers reaches nothing; one from inttoptr reaches no less.
static RuleResult rule_pointer_from_number(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Graph *graph = lockstep->graph;
    Node *source = claim.source, *target = claim.target;
    if (!type_is_ptr(source->type) || type_is_non_integral(source->type))
        return RULE_FAILS;
    bool is_null = node_is_constant(source, CONST_ZERO);
    bool is_number =
        is_null || (source->kind == NODE_DECODE && bytes_hold_numbers(source->operands[0]));
    if (!is_number &&
        !(is_relaxed(lockstep, RELAX_COPY_AS_INTEGER) && node_is_op(target, OP_INTTOPTR)))
        return RULE_FAILS;
    Type *type = type_int(graph->module, (uint32_t)type_bits(source->type));
    return need_refines(lockstep, bytes_decode(graph, type, bytes_encode(graph, source, 0)),
                        bytes_decode(graph, type, bytes_encode(graph, target, 0)));
}

const Rule value_rules[] = {rule_undef,
                            rule_same_head,
                            rule_same_condition,
                            rule_source_guard,
                            rule_forward_load,
                            rule_fold,
                            rule_target_freeze,
                            rule_same_address,
                            rule_same_sum,
                            rule_base_or_offset,
                            rule_reinterpreted,
                            rule_bits,
                            rule_elements,
                            rule_pointer_from_number,
                            rule_source_freeze,
                            rule_cases,
                            rule_split,
                            rule_either_arm,
                            NULL};
