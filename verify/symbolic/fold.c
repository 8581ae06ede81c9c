#include "verify/symbolic/fold.h"

#include "verify/semantics/big.h"
#include "verify/symbolic/bytes.h"

enum { DEEPEST = 6, MOST_OPERANDS = 4 };

static Node *fold(Graph *graph, Node *node, uint32_t depth, bool may_refine);

static bool number_of(Graph *graph, const Node *node, BigLane *lane) {
    const Constant *constant = node_constant(node) ? value_as_constant(node->value) : NULL;
    if (!constant || !node->type->bits ||
        (constant->kind > CONST_FLOAT && constant->kind != CONST_POISON))
        return false;
    bool poison = constant->kind == CONST_POISON;
    *lane = (BigLane){poison ? wide_from_u64(graph->arena, node->type->bits, 0) : constant->bits,
                      poison};
    return true;
}

static uint64_t choose_bits(void *state, ChoiceKind kind, uint32_t bits) {
    (void)kind;
    return *(const uint64_t *)state & low_mask(bits);
}

// NULL unless all operands are numbers, and the operation has one result on them.
static Node *evaluate(Graph *graph, const Node *node, Node *const *operands, bool may_refine) {
    Operation operation;
    BigLane lanes[MOST_OPERANDS];
    uint32_t first = node->instr->opcode == OP_CALL;
    if (!node->type->bits || !operation_of(node->instr, &operation) ||
        operation_may_flush(node->instr) || (!may_refine && operation_may_choose(&operation)) ||
        (!may_refine && first &&
         (node->instr->call->attrs.result || node->instr->call->attrs.parameter_count ||
          instr_metadata(node->instr, MD_RANGE))))
        return NULL;
    for (uint32_t i = first; i < node->count; i++)
        if (!number_of(graph, operands[i], &lanes[i - first]))
            return NULL;
    uint64_t choice = 0;
    BigContext context = {graph->arena, choose_bits, &choice};
    BigResult result = big_apply(&context, operation, lanes);
    choice = UINT64_MAX;
    if (result.undefined || (node->kind == NODE_CHOICE &&
                             !wide_equal(result.bits, big_apply(&context, operation, lanes).bits)))
        return NULL;
    return graph_input(graph, result.poison ? const_poison(node->type)
                                            : const_bits(node->type, result.bits));
}

static Node *extracted(Graph *graph, const Node *node) {
    Node *from = node->operands[0];
    if (node->instr->opcode == OP_EXTRACTELEMENT) {
        const Wide *index = node_as_int(node->operands[1]);
        return index && bytes_has_elements(from->type) && wide_saturate(*index) < from->type->count
                   ? bytes_element(graph, from, wide_low(*index))
                   : NULL;
    }
    for (uint32_t i = 0; i < node->instr->path->count; i++) {
        if (!bytes_has_elements(from->type))
            return NULL;
        from = bytes_element(graph, from, node->instr->path->indices[i]);
    }
    return from;
}

// Whether `x predicate bound` is the same for each x.
static Node *decided_by_bound(Graph *graph, Predicate predicate, const Node *bound) {
    const Wide *number = node_as_int(bound);
    if (!number && !node_is_constant(bound, CONST_ZERO))
        return NULL;
    bool is_signed = predicate_is_signed(predicate);
    bool is_least = !number     ? !is_signed
                    : is_signed ? wide_equal(*number, wide_signed_min(graph->arena, number->bits))
                                : wide_is_zero(*number);
    bool is_greatest =
        number && (is_signed ? wide_equal(*number, wide_signed_max(graph->arena, number->bits))
                             : wide_is_all_ones(*number));
    if (predicate == ICMP_EQ || predicate == ICMP_NE)
        return NULL;
    bool below = operation_predicate_holds(predicate, true, false);
    bool at = operation_predicate_holds(predicate, false, true);
    bool above = operation_predicate_holds(predicate, false, false);
    return (is_least && at == above) || (is_greatest && at == below) ? graph->truth[at] : NULL;
}

// Unsigned bounds of a number that is not poison.
typedef struct {
    uint64_t low;
    uint64_t high;
} Range;

static Range range_of(const Node *node, uint32_t depth) {
    Range any = {0, low_mask(node->type->bits)};
    const Wide *number = node_as_int(node);
    if (number)
        return (Range){wide_low(*number), wide_low(*number)};
    if (node->kind != NODE_OPERATION || !depth || !type_is_int(node->operands[0]->type) ||
        node->operands[0]->type->bits > 64)
        return any;
    Range a = range_of(node->operands[0], depth - 1);
    Range b = node->count == 2 && node->operands[1]->type == node->type
                  ? range_of(node->operands[1], depth - 1)
                  : any;
    switch (node->instr->opcode) {
    case OP_ZEXT:
    case OP_TRUNC:
        return a.high <= any.high ? a : any;
    case OP_SEXT:
        return a.high <= low_mask(node->operands[0]->type->bits - 1) ? a : any;
    case OP_AND:
        return (Range){0, MIN(a.high, b.high)};
    case OP_OR:
        return (Range){MAX(a.low, b.low), any.high};
    case OP_UREM:
        return (Range){0, b.high ? MIN(a.high, b.high - 1) : 0};
    case OP_LSHR:
        return (Range){0, b.low < 64 ? a.high >> b.low : 0};
    case OP_UDIV:
        return (Range){0, a.high / MAX(b.low, 1)};
    case OP_ADD:
        return a.high <= any.high - b.high ? (Range){a.low + b.low, a.high + b.high} : any;
    case OP_SUB:
        return a.low >= b.high ? (Range){a.low - b.high, a.high - b.low} : any;
    default:
        return any;
    }
}

static Node *decided_by_ranges(Graph *graph, Predicate predicate, const Node *left,
                               const Node *right) {
    if (!type_is_int(left->type) || left->type->bits > 64)
        return NULL;
    Range a = range_of(left, DEEPEST), b = range_of(right, DEEPEST);
    if (predicate_is_signed(predicate) && MAX(a.high, b.high) > low_mask(left->type->bits - 1))
        return NULL;
    bool possible[] = {a.low < b.high, a.low <= b.high && b.low <= a.high, a.high > b.low},
         seen[2] = {0};
    for (uint32_t order = 0; order < 3; order++)
        seen[operation_predicate_holds(predicate, order == 0, order == 1)] |= possible[order];
    return seen[false] != seen[true] ? graph->truth[seen[true]] : NULL;
}

static Node *compared(Graph *graph, const Node *node, Node *left, Node *right) {
    Predicate predicate = node->instr->predicate;
    if (!type_is_int(node->type))
        return NULL;
    if (left->type == node->type && right == graph->truth[predicate == ICMP_EQ] &&
        predicate <= ICMP_NE)
        return left;
    if (left == right)
        return graph->truth[operation_predicate_holds(predicate, false, true)];
    Node *result = decided_by_ranges(graph, predicate, left, right);
    result = result ? result : decided_by_bound(graph, predicate, right);
    return result ? result : decided_by_bound(graph, predicate_swapped(predicate), left);
}

// `left opcode right`, where `right` may be a neutral or an absorbing element.
static Node *with_element(Graph *graph, Opcode opcode, Node *left, Node *right) {
    const Wide *number = node_as_int(right);
    Node *zero = graph_input(graph, const_zero(left->type));
    if (left == right && (opcode == OP_AND || opcode == OP_OR))
        return left;
    if (left == right && (opcode == OP_SUB || opcode == OP_XOR))
        return zero;
    if (left == right && opcode >= OP_UDIV && opcode <= OP_SREM)
        return opcode >= OP_UREM ? zero : graph_input(graph, const_int(left->type, 1));
    Opcode inverse = opcode == OP_ADD ? OP_SUB : opcode == OP_SUB ? OP_ADD : OP_XOR;
    if ((opcode == OP_ADD || opcode == OP_SUB || opcode == OP_XOR) && node_is_op(left, inverse))
        for (uint32_t i = inverse == OP_SUB; i < 2; i++)
            if (left->operands[i] == right ||
                (left->operands[i]->count && fold(graph, left->operands[i], 1, false) == right))
                return left->operands[!i];
    if (left == zero && opcode >= OP_UDIV && opcode <= OP_ASHR)
        return zero;
    if (!number)
        return NULL;
    if (wide_is_zero(*number) && (opcode < OP_UDIV || opcode > OP_SREM))
        return opcode == OP_MUL || opcode == OP_AND ? zero : left;
    if (wide_is_one(*number) && opcode >= OP_MUL && opcode <= OP_SREM)
        return opcode >= OP_UREM ? zero : left;
    if (wide_is_all_ones(*number) && (opcode == OP_AND || opcode == OP_OR))
        return opcode == OP_AND ? left : right;
    return NULL;
}

static Node *identity(Graph *graph, const Node *node, Node *const *operands) {
    Opcode opcode = node->instr->opcode;
    if (opcode == OP_ICMP)
        return compared(graph, node, operands[0], operands[1]);
    if (opcode == OP_SELECT && operands[1] == operands[2])
        return operands[1];
    if (opcode == OP_SELECT && operands[1] == graph->truth[true] &&
        operands[2] == graph->truth[false])
        return operands[0];
    for (uint32_t i = 1; opcode == OP_SELECT && i <= 2; i++)
        if (node_is_all(operands[i], CONST_POISON))
            return operands[3 - i];
    if (opcode == OP_FCMP && type_is_int(node->type) &&
        (node->instr->predicate == FCMP_FALSE || node->instr->predicate == FCMP_TRUE))
        return graph->truth[node->instr->predicate == FCMP_TRUE];
    if (opcode == OP_TRUNC &&
        (node_is_op(operands[0], OP_SEXT) || node_is_op(operands[0], OP_ZEXT)) &&
        operands[0]->operands[0]->type == node->type)
        return operands[0]->operands[0];
    if (opcode < OP_ADD || opcode > OP_XOR || !type_is_int(node->type))
        return NULL;
    Node *result = with_element(graph, opcode, operands[0], operands[1]);
    if (!result && (opcode_table[opcode].effects & COMMUTES))
        result = with_element(graph, opcode, operands[1], operands[0]);
    return result;
}

// Whether an identity gives operand `index` even if that is not folded. One that needs the fold,
// as `select c, x + z - z, x` does, says nothing of the operand itself, which may be less defined.
static bool passes_on(Graph *graph, const Node *node, Node *const *folded, uint32_t index) {
    Node *operand = node->operands[index], *operands[MOST_OPERANDS] = {0};
    for (uint32_t i = 0; i < node->count; i++)
        operands[i] = node->operands[i] == operand ? operand : folded[i];
    return identity(graph, node, operands) == operand;
}

static Node *fold(Graph *graph, Node *node, uint32_t depth, bool may_refine) {
    if (node->kind == NODE_GUARD && may_refine && depth)
        return fold(graph, node->operands[0], depth - 1, true);
    if ((node->kind != NODE_OPERATION && node->kind != NODE_CHOICE && node->kind != NODE_IF) ||
        !depth || !node->type || node->count > MOST_OPERANDS)
        return node;
    Node *operands[MOST_OPERANDS] = {0}, *result = NULL;
    if (node_is_op(node, OP_EXTRACTELEMENT) || node_is_op(node, OP_EXTRACTVALUE)) {
        result = extracted(graph, node);
        return result ? fold(graph, result, depth - 1, may_refine) : node;
    }
    for (uint32_t i = 0; i < node->count; i++)
        operands[i] = fold(graph, node->operands[i], depth - 1, may_refine);
    if (node_is_if(node) && node_as_int(operands[0]))
        return operands[operands[0] == graph->truth[true] ? 1 : 2];
    if (node->kind == NODE_IF)
        return node;
    result = evaluate(graph, node, operands, may_refine);
    if (!result && may_refine && node->kind == NODE_OPERATION)
        result = identity(graph, node, operands);
    // An operand that is passed on may be simpler than the target's; a later fold finds that again.
    for (uint32_t i = 0; result && depth == DEEPEST && i < node->count; i++)
        if (result == operands[i] && !node_constant(result) && passes_on(graph, node, operands, i))
            return node->operands[i];
    if (!result && node_is_op(node, OP_GEP))
        result = graph_rebuild(graph, node, operands);
    return result ? result : node;
}

Node *fold_exactly(Graph *graph, Node *node) {
    return fold(graph, node, DEEPEST, false);
}

Node *fold_refining(Graph *graph, Node *node) {
    return fold(graph, node, DEEPEST, true);
}
