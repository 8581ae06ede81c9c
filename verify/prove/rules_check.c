// When a check of the target holds because one of the source does. With the source `true`, it holds
// by itself.
#include "verify/prove/claims.h"

#include "verify/prove/contract.h"
#include "verify/symbolic/fold.h"

static RuleResult need_operands(Lockstep *lockstep, const Node *source, const Node *target) {
    if (source->count != target->count)
        return RULE_FAILS;
    for (uint32_t i = 0; i < source->count; i++) {
        if (source->operands[i]->type != target->operands[i]->type)
            return RULE_FAILS;
        need_refines(lockstep, source->operands[i], target->operands[i]);
    }
    return RULE_APPLIES;
}

static bool same_promise(const Node *source, const Node *target) {
    const Instr *from = source->instr, *to = target->instr;
    if (!from || !to || from->opcode != to->opcode)
        return false;
    if (to->opcode == OP_LOAD)
        return !contract_compare_metadata(from, to, ABOUT_POINTEE);
    if (to->opcode == OP_INTTOPTR)
        return !contract_compare_metadata(from, to, ABOUT_ALL);
    if (instr_intrinsic(from) != instr_intrinsic(to))
        return false;
    if (instr_intrinsic(to) != INTRINSIC_ASSUME)
        return target->number || !contract_compare_calls(from, to);
    return !strcmp(from->call->bundles[source->number].tag, to->call->bundles[target->number].tag);
}

static RuleResult need_same_trap(Lockstep *lockstep, const Node *source, const Node *target) {
    Opcode opcode = target->instr->opcode;
    if (source->instr->opcode != opcode || source->type != target->type ||
        (opcode == OP_CALL && contract_compare_calls(source->instr, target->instr)))
        return RULE_FAILS;
    if (opcode == OP_UDIV || opcode == OP_UREM)
        return need_refines(lockstep, source->operands[1], target->operands[1]);
    return need_operands(lockstep, source, target);
}

static RuleResult rule_same_check(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Node *source = claim.source, *target = claim.target;
    if (source->kind != target->kind || source->kind < NODE_IS_DEFINED ||
        source->kind == NODE_IS_ACCESSIBLE ||
        (source->kind == NODE_IS_PROMISED && !same_promise(source, target)))
        return RULE_FAILS;
    if (source->kind == NODE_IS_SAFE)
        return need_same_trap(lockstep, source->operands[0], target->operands[0]);
    return need_operands(lockstep, source, target);
}

// ---- Accesses

// The function's attributes let it read wherever it may write or knows to be dereferenceable.
static bool may_read_anything(const Function *function) {
    uint64_t effects = attr_number(function->global.attrs.function, ATTR_MEMORY, MEMORY_ANY);
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const AttrSet *set = attr_list_parameter(&function->global.attrs, i);
        if (attr_has(set, ATTR_WRITEONLY) || attr_has(set, ATTR_READNONE))
            return false;
    }
    uint32_t needed =
        MEMORY_AT(LOCATION_ARGUMENT, ACCESS_READ) | MEMORY_AT(LOCATION_OTHER, ACCESS_READ);
    return (effects & needed) == needed;
}

// The target's bytes start `offset` bytes into the source's.
static bool is_covered(const Lockstep *lockstep, const Node *source, const Node *target,
                       int64_t offset) {
    uint32_t added = target->flags & ~source->flags, dropped = source->flags & ~target->flags;
    if (offset < 0 || target->size > source->size ||
        (uint64_t)offset > source->size - target->size || added || (dropped & NODE_FLAG_ATOMIC) ||
        ((target->flags & NODE_FLAG_ATOMIC) && target->size != source->size) ||
        (dropped && !may_read_anything(lockstep->product->question->target)))
        return false;
    return (uint64_t)target->number <=
               align_at_offset((uint64_t)source->number, (uint64_t)offset) &&
           (!target->instr || !contract_compare_accesses(source->instr, target->instr,
                                                         (uint64_t)offset, target->size));
}

// Variant 0 compares the pointers as they are; variant 1 takes the target's from its base.
static RuleResult rule_covered_access(Lockstep *lockstep, Claim claim, uint32_t variant) {
    const Node *source = claim.source, *target = claim.target;
    if (source->kind != NODE_IS_ACCESSIBLE || target->kind != NODE_IS_ACCESSIBLE ||
        source->operands[0]->type != target->operands[0]->type)
        return RULE_FAILS;
    Node *from = source->operands[0], *to = target->operands[0];
    if (target->count > source->count)
        return RULE_FAILS;
    for (uint32_t i = 1; i < target->count; i++)
        need_refines(lockstep, source->operands[i], target->operands[i]);
    int64_t offset = address_of(to).offset - address_of(from).offset;
    if (!variant && (!offset || address_of(from).base->shape != address_of(to).base->shape) &&
        is_covered(lockstep, source, target, 0)) {
        need_refines(lockstep, from, to);
        return RULE_HAS_VARIANTS;
    }
    int64_t lowest = 0, highest = 0, start = address_of(from).offset;
    address_known_bounds(from, &lowest, &highest);
    // What is accessed lies in the object of the base, if the way there is known to.
    if (start < lowest || start > highest)
        lowest = highest = start;
    highest = MAX(highest, start + (int64_t)MIN(source->size, INT32_MAX));
    if (!is_covered(lockstep, source, target, offset))
        return RULE_FAILS;
    // The target's pointer may also go on from where the source's ends.
    Node *middle = to;
    for (uint32_t steps = 0; middle->base && middle->number != start && steps < 8; steps++)
        middle = middle->operands[0];
    if (address_stays_within(to, address_of(to).base, lowest, highest))
        return need_refines(lockstep, address_of(from).base, address_of(to).base);
    if (address_of(middle).offset != start ||
        !address_stays_within(to, middle, 0, (int64_t)MIN(source->size, INT32_MAX)))
        return RULE_FAILS;
    return need_refines(lockstep, from, middle);
}

static bool may_read_through(const Function *function, const Node *base) {
    uint64_t effects = attr_number(function->global.attrs.function, ATTR_MEMORY, MEMORY_ANY);
    if (base->kind == NODE_SLOT)
        return true;
    if (base->value->kind == VALUE_GLOBAL)
        return value_as_global(base->value)->is_constant ||
               (effects & MEMORY_AT(LOCATION_OTHER, ACCESS_READ));
    const AttrSet *set = attr_list_parameter(&function->global.attrs, base->value->id);
    return (effects & MEMORY_AT(LOCATION_ARGUMENT, ACCESS_READ)) &&
           !attr_has(set, ATTR_WRITEONLY) && !attr_has(set, ATTR_READNONE);
}

// A slot, a global or a dereferenceable argument.
static RuleResult rule_known_object(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Node *check = claim.target;
    if (check->kind != NODE_IS_ACCESSIBLE || check->instr)
        return RULE_FAILS;
    const Function *function = lockstep->product->question->source;
    Address address = address_of(check->operands[0]);
    Object object = address_object(address.base);
    if (!object.size || address.offset < 0 || check->size > object.size ||
        (uint64_t)address.offset > object.size - check->size ||
        (uint64_t)check->number > align_at_offset(object.align, (uint64_t)address.offset) ||
        !address_stays_within(check->operands[0], address.base, 0, (int64_t)object.size))
        return RULE_FAILS;
    // Another thread may see a store to anything but a slot that it cannot reach.
    if (check->flags & NODE_FLAG_WRITES)
        return address.base->kind == NODE_SLOT && !address.base->flags &&
                       !alias_is_captured(&lockstep->aliasing, address.base)
                   ? RULE_APPLIES
                   : RULE_FAILS;
    if (!may_read_through(function, address.base))
        return RULE_FAILS;
    if (address.base->kind == NODE_INPUT && address.base->value->kind == VALUE_ARGUMENT &&
        !(function_has_attr(function, ATTR_NOFREE) && function_has_attr(function, ATTR_NOSYNC)))
        need_refines(lockstep, graph_start(lockstep->graph), check->operands[1]);
    return RULE_APPLIES;
}

static RuleResult rule_copy_is_apart(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Node *check = claim.target;
    if (check->kind != NODE_IS_PROMISED || !check->instr || !check->number ||
        instr_intrinsic(check->instr) == INTRINSIC_ASSUME)
        return RULE_FAILS;
    uint64_t size = wide_saturate(*node_as_int(check->operands[3]));
    Extent to = {.pointer = check->operands[1], .size = size},
           from = {.pointer = check->operands[2], .size = size};
    return alias_are_disjoint(&lockstep->aliasing, to, from) ? RULE_APPLIES : RULE_FAILS;
}

// ---- Values

static bool is_nonnull_test(const Node *node) {
    return node_is_op(node, OP_ICMP) && node->instr->predicate == ICMP_NE && !node->flags &&
           node_is_constant(node->operands[1], CONST_ZERO);
}

// What mem2reg makes of a load that is !nonnull and !noundef.
static RuleResult rule_assumed_nonnull(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    if (claim.source->kind != NODE_IS_DEFINED || claim.target->kind != NODE_IS_TRUE)
        return RULE_FAILS;
    const Node *guard = claim.source->operands[0], *test = claim.target->operands[0];
    if (guard->kind != NODE_GUARD || !instr_metadata(guard->instr, MD_NONNULL) ||
        !is_nonnull_test(test) || guard->type != test->operands[0]->type)
        return RULE_FAILS;
    return need_refines(lockstep, guard->operands[0], test->operands[0]);
}

static bool is_never_null(const Lockstep *lockstep, Node *pointer) {
    Node *base = address_of(pointer).base;
    int64_t size = (int64_t)address_object(base).size, offset = address_of(pointer).offset;
    return size && offset >= 0 && offset <= size && !pointer->type->address_space &&
           !function_has_attr(lockstep->product->question->source, ATTR_NULL_POINTER_IS_VALID) &&
           address_stays_within(pointer, base, 0, size);
}

static RuleResult rule_holds_anyway(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Node *check = claim.target;
    if (claim.source != lockstep->graph->truth[true])
        return RULE_FAILS;
    if (check->kind == NODE_IS_TRUE && is_nonnull_test(check->operands[0]) &&
        is_never_null(lockstep, check->operands[0]->operands[0]))
        return RULE_APPLIES;
    if (check->kind == NODE_IS_TRUE)
        return need_refines(lockstep, claim.source, check->operands[0]);
    if (check->kind == NODE_IS_DEFINED) {
        need_steady(lockstep, check->operands[0]);
        return need_spoils(lockstep, NULL, check->operands[0]);
    }
    if (check->kind != NODE_IS_SAFE || check->operands[0]->instr->opcode == OP_CALL)
        return RULE_FAILS;
    const Node *division = check->operands[0];
    const Wide *divisor = node_as_int(fold_exactly(lockstep->graph, division->operands[1]));
    bool is_signed = division->instr->opcode == OP_SDIV || division->instr->opcode == OP_SREM;
    return divisor && !wide_is_zero(*divisor) && !(is_signed && wide_is_all_ones(*divisor))
               ? RULE_APPLIES
               : RULE_FAILS;
}

// The source's check fails on sight once a phi has become undef or poison.
static RuleResult rule_source_fails(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)lockstep;
    (void)variant;
    const Node *check = claim.source;
    if (check->kind != NODE_IS_DEFINED && check->kind != NODE_IS_TRUE &&
        (check->kind != NODE_IS_ACCESSIBLE || !check->size))
        return RULE_FAILS;
    const Node *operand = check->operands[0];
    operand = operand->kind == NODE_GUARD ? operand->operands[0] : operand;
    return node_is_all(operand, CONST_UNDEF) || node_is_all(operand, CONST_POISON) ? RULE_APPLIES
                                                                                   : RULE_FAILS;
}

const Rule check_rules[] = {rule_covered_access,  rule_same_check,   rule_same_condition,
                            rule_assumed_nonnull, rule_known_object, rule_holds_anyway,
                            rule_copy_is_apart,   rule_source_fails, rule_cases,
                            rule_either_arm,      rule_split,        NULL};
