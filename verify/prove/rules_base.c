// When a relocation's base is in the object of its derived pointer, or neither moves. The derived
// pointer is stripped of its geps. Where it is a merge, the base must be the same merge of bases.
#include "verify/gc/collector.h"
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

static bool is_passed_through_call(const Node *pointer) {
    return (pointer->kind == NODE_RESULT || pointer->kind == NODE_OPERATION ||
            pointer->kind == NODE_CHOICE) &&
           pointer->instr->opcode == OP_CALL && gc_passes_pointer_on(pointer->instr);
}

// The pointer that such a call is given. An event's result has no operands, so that side is asked.
static Node *passed_pointer(Product *product, Side side, Node *call) {
    if (call->kind != NODE_RESULT)
        return call->operands[1];
    const Value *own = side == SOURCE ? &call->instr->value : map_get(&product->twins, call->id);
    return own ? product_value(product, side, call_argument((const Instr *)own, 0),
                               product->blocks.items[call->anchor])
               : call;
}

static Node *stripped(Lockstep *lockstep, Side side, Node *pointer) {
    Graph *graph = lockstep->graph;
    if (is_passed_through_call(pointer))
        return passed_pointer(lockstep->product, side, pointer);
    if (node_is_op(pointer, OP_GEP) && pointer->operands[0]->type == pointer->type)
        return pointer->operands[0];
    if (pointer->kind == NODE_GUARD ||
        (node_is_op(pointer, OP_BITCAST) && pointer->operands[0]->type == pointer->type))
        return pointer->operands[0];
    const Node *inner = node_is_op(pointer, OP_ADDRSPACECAST) ? pointer->operands[0] : NULL;
    while (inner && inner->base)
        inner = inner->base;
    if (inner && node_is_op(inner, OP_ADDRSPACECAST) && inner->operands[0]->type == pointer->type)
        return inner->operands[0];
    if (pointer->kind != NODE_ELEMENT || !node_is_op(pointer->operands[0], OP_GEP))
        return fold_exactly(graph, pointer);
    Node *from = pointer->operands[0]->operands[0];
    return type_is_vector(from->type) ? bytes_element(graph, from, (uint64_t)pointer->number)
                                      : from;
}

static RuleResult rule_strip(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *derived = stripped(lockstep, TARGET, claim.source);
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
    if (node_is_freeze(claim.target) && !node_is_freeze(derived)) {
        need_spoils(lockstep, NULL, claim.target->operands[0]);
        need_steady(lockstep, claim.target->operands[0]);
        return need_based(lockstep, derived, claim.target->operands[0]);
    }
    if (!node_is_freeze(derived))
        return RULE_FAILS;
    need_spoils(lockstep, NULL, derived->operands[0]);
    return need_based(lockstep, derived->operands[0], claim.target);
}

const Rule based_rules[] = {
    rule_is_base, rule_strip, rule_same_merge, rule_one_base, rule_each_lane, rule_split, NULL};

// ---- gc.get.pointer.base and gc.get.pointer.offset (Statepoints: "Base & Derived Pointers")

static RuleResult need_rooted(Lockstep *lockstep, Node *pointer, Node *base) {
    claims_need(lockstep, (Claim){ROOTED, 0, pointer, base});
    return RULE_APPLIES;
}

static bool is_intrinsic(const Node *node, Intrinsic intrinsic) {
    return node_is_op(node, OP_CALL) && instr_intrinsic(node->instr) == intrinsic;
}

// What comes from an argument, a call or the memory is a base.
static RuleResult rule_root(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *pointer = claim.source, *base = claim.target,
         *inner = stripped(lockstep, SOURCE, pointer);
    if (inner != pointer || is_intrinsic(pointer, INTRINSIC_GC_POINTER_BASE))
        return need_rooted(lockstep, inner != pointer ? inner : pointer->operands[1], base);
    if (node_is_if(pointer)) {
        bool in_step = node_is_if(base);
        if (in_step)
            need_refines(lockstep, pointer->operands[0], base->operands[0]);
        need_rooted(lockstep, pointer->operands[1], in_step ? base->operands[1] : base);
        return need_rooted(lockstep, pointer->operands[2], in_step ? base->operands[2] : base);
    }
    bool is_base = pointer->kind == NODE_RESULT || node_is_all(pointer, CONST_POISON) ||
                   node_is_constant(pointer, CONST_ZERO) ||
                   (pointer->kind == NODE_INPUT && pointer->value->kind == VALUE_ARGUMENT) ||
                   (pointer->kind == NODE_DECODE && pointer->operands[0]->kind == NODE_READ);
    return is_base && pointer->type == base->type ? need_refines(lockstep, pointer, base)
                                                  : RULE_FAILS;
}

const Rule rooted_rules[] = {rule_root, rule_split, NULL};

// ---- Sums

enum { MOST_TERMS = 16, DEEPEST_SUM = 16 };

// An offset in the width of an index, as a constant and multiples of numbers. A narrower number is
// extended with its sign.
typedef struct {
    uint32_t bits;
    uint32_t count;
    uint64_t constant;
    Node *terms[MOST_TERMS];
    uint64_t scales[MOST_TERMS];
} Sum;

// It looks `opens` levels into arithmetic that cannot be poison by itself.
static bool add_term(Sum *sum, Node *term, uint64_t scale, uint32_t opens) {
    const Wide *number = node_as_int(term);
    if (number || !scale) {
        sum->constant += number ? scale * (uint64_t)wide_low_signed(*number) : 0;
        return number;
    }
    bool is_open =
        opens && term->kind == NODE_OPERATION && !term->flags && term->type->bits == sum->bits;
    if (is_open && term->instr->opcode == OP_ADD)
        return add_term(sum, term->operands[0], scale, opens - 1) &&
               add_term(sum, term->operands[1], scale, opens - 1);
    if (is_open && term->instr->opcode == OP_MUL && node_as_int(term->operands[1]))
        return add_term(sum, term->operands[0], scale * wide_low(*node_as_int(term->operands[1])),
                        opens - 1);
    if (node_is_op(term, OP_SEXT) || (is_open && term->instr->opcode == OP_TRUNC))
        return add_term(sum, term->operands[0], scale, 0);
    if (sum->count == MOST_TERMS)
        return false;
    sum->terms[sum->count] = term;
    sum->scales[sum->count++] = scale & low_mask(sum->bits);
    return true;
}

static bool add_indices(Sum *sum, const Node *gep) {
    Type *type = gep->instr->source_type;
    for (uint32_t i = 1; i < gep->count; i++) {
        GepStep step = gep_step(&type, instr_operand(gep->instr, i), i == 1);
        sum->constant += step.is_field ? step.bytes : 0;
        if (step.scalable ||
            (!step.is_field && !add_term(sum, gep->operands[i], step.bytes, DEEPEST_SUM)))
            return false;
    }
    return true;
}

// Pairs the terms of one scale and shape.
static bool need_same_terms(Lockstep *lockstep, const Sum *source, Sum *target) {
    if (source->count != target->count ||
        ((source->constant ^ target->constant) & low_mask(source->bits)))
        return false;
    for (uint32_t i = 0; i < source->count; i++) {
        uint32_t best = MOST_TERMS;
        for (uint32_t k = 0; k < target->count; k++)
            if (target->terms[k] && target->scales[k] == source->scales[i] &&
                target->terms[k]->type == source->terms[i]->type &&
                (best == MOST_TERMS || target->terms[k]->shape == source->terms[i]->shape))
                best = k;
        if (best == MOST_TERMS)
            return false;
        need_refines(lockstep, source->terms[i], target->terms[best]);
        target->terms[best] = NULL;
    }
    return true;
}

// `offset` is `derived` less `base`, as addresses.
static bool is_distance(const Node *offset, Node **derived, Node **base) {
    if (!node_is_op(offset, OP_SUB) || offset->flags ||
        !node_is_op(offset->operands[0], OP_PTRTOINT) ||
        !node_is_op(offset->operands[1], OP_PTRTOINT))
        return false;
    *derived = offset->operands[0]->operands[0];
    *base = offset->operands[1]->operands[0];
    return (*derived)->type == (*base)->type &&
           offset->type->bits == type_index_bits((*base)->type);
}

// A distance uses the base twice, so it must not be one of several that undef selects from.
static void need_distance(Lockstep *lockstep, Node *derived, Node *base) {
    need_based(lockstep, derived, base);
    need_separable(lockstep, base, CUT_EVERYWHERE);
}

// Adds up the source's geps from the top, until what is left may be `base`.
static Node *source_sum(Sum *sum, Node *pointer, const Node *base) {
    for (; node_is_op(pointer, OP_GEP) && (!base || pointer->shape != base->shape);
         pointer = pointer->operands[0])
        if (!type_is_ptr(pointer->operands[0]->type) || !add_indices(sum, pointer))
            return NULL;
    return pointer;
}

// The target reaches the source's address in one gep without flags.
RuleResult rule_same_sum(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Node *gep = claim.target;
    if (!node_is_op(gep, OP_GEP) || gep->flags || !type_is_ptr(gep->type) ||
        type_index_bits(gep->type) > 64)
        return RULE_FAILS;
    Sum source = {.bits = type_index_bits(gep->type)}, target = source;
    Node *derived = NULL, *base = NULL;
    if (!add_indices(&target, gep))
        return RULE_FAILS;
    // Only the runtime's copy, whose gep no function holds, may go by the distance from a base. A
    // real gep would keep the provenance of a constant base, and pick anew from one that involves
    // undef.
    if (!gep->instr->block && target.count == 1 && target.scales[0] == 1 && !target.constant &&
        is_distance(target.terms[0], &derived, &base) && base == gep->operands[0]) {
        need_distance(lockstep, derived, base);
        return need_refines(lockstep, claim.source, derived);
    }
    base = source_sum(&source, claim.source, gep->operands[0]);
    return base && need_same_terms(lockstep, &source, &target)
               ? need_refines(lockstep, base, gep->operands[0])
               : RULE_FAILS;
}

RuleResult rule_base_or_offset(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *derived = NULL, *base = NULL, *call = claim.source;
    if (is_intrinsic(call, INTRINSIC_GC_POINTER_BASE))
        return need_rooted(lockstep, call->operands[1], claim.target);
    if (!is_intrinsic(call, INTRINSIC_GC_POINTER_OFFSET) ||
        type_index_bits(call->operands[1]->type) != 64)
        return RULE_FAILS;
    Node *pointer = call->operands[1];
    if (is_distance(claim.target, &derived, &base) && derived->type == pointer->type) {
        need_distance(lockstep, derived, base);
        need_rooted(lockstep, pointer, base);
        return need_refines(lockstep, pointer, derived);
    }
    Sum source = {.bits = 64}, target = source;
    base = source_sum(&source, pointer, NULL);
    if (!base || !add_term(&target, claim.target, 1, DEEPEST_SUM) ||
        !need_same_terms(lockstep, &source, &target))
        return RULE_FAILS;
    return need_rooted(lockstep, base, base);
}
