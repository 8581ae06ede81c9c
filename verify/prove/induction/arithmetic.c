#include "verify/prove/induction/arithmetic.h"

// Whether an address is within the bounds of an object: a function of the two that is left open.
#define SYMBOL_IN_BOUNDS UINT64_C(1)

static bool describe_call(const Node *call, Arithmetic *arithmetic) {
    arithmetic->instr = call->instr;
    arithmetic->operands = call->operands + 1;
    arithmetic->count = arithmetic->operation.operand_count;
    for (uint32_t i = 0; i < call->instr->call->argument_count; i++)
        if (call_argument_attr(call->instr, i, ATTR_RETURNED))
            return false;
    return call->count == call->instr->call->argument_count + 1;
}

// Whether the rules know every promise that makes it poison. Those of a loaded float they do not.
static bool is_known_guard(const Node *guard) {
    return guard->instr->opcode == OP_PHI ? !(guard->flags & ~FLAGS_POISON)
                                          : !type_is_float(guard->type);
}

static bool describe_operation(const Node *node, Arithmetic *arithmetic) {
    const Instr *instr = node->instr;
    Operation *operation = &arithmetic->operation;
    if (instr->opcode == OP_GEP) {
        Type *type = instr->source_type;
        bool fixed = true;
        for (uint32_t i = 1; i < instr->operand_count; i++)
            fixed &= !gep_step(&type, instr_operand(instr, i), i == 1).scalable;
        return fixed;
    }
    if (instr->opcode == OP_EXTRACTVALUE) {
        const Node *pair = node->operands[0];
        Operation flag;
        if (!node_is_op(pair, OP_CALL) || !operation_of_overflow(pair->instr, operation, &flag))
            return false;
        if (instr->path->indices[0] == 1)
            *operation = flag;
        return describe_call(pair, arithmetic);
    }
    // It has the value of a ptrtoint, but may not take its place: it captures no provenance.
    if (instr->opcode == OP_PTRTOADDR)
        return false;
    if (!operation_of(instr, operation) || operation_may_choose(operation) ||
        operation_may_flush(instr) || operation_allows_rewrites(operation->flags))
        return false;
    if (float_is_modelled(operation->from) && instr->opcode == OP_CALL)
        return false;
    return instr->opcode != OP_CALL || describe_call(node, arithmetic);
}

bool arithmetic_of(const Node *node, Arithmetic *arithmetic) {
    *arithmetic = (Arithmetic){.node = node, .operands = node->operands, .count = node->count};
    if (!node_is_scalar(node) || (node->kind == NODE_GUARD && !is_known_guard(node)))
        return false;
    if (node->kind == NODE_OPERATION
            ? !describe_operation(node, arithmetic)
            : node->kind != NODE_GUARD && node->kind != NODE_IF && node->kind != NODE_BITS)
        return false;
    for (uint32_t i = 0; i < arithmetic->count; i++)
        if (!node_is_scalar(arithmetic->operands[i]))
            return false;
    return arithmetic->count <= ARITHMETIC_OPERANDS;
}

static Term outside(Terms *terms, Term provenance, Term address) {
    return term_not(
        terms, term_apply(terms, SYMBOL_IN_BOUNDS, sort_bits(1), 2, (Term[]){provenance, address}));
}

// "'getelementptr' Instruction": `inbounds` holds the base and every step to the object, unless
// all indices are zero.
static Meaning address(SymbolicContext *context, const Node *gep, const Meaning *operands) {
    Terms *terms = context->terms;
    const Instr *instr = gep->instr;
    Meaning result = operands[0];
    uint32_t index_bits = type_index_bits(gep->type);
    Term total = term_u64(terms, index_bits, 0), moves = term_bool(terms, false);
    Term leaves = outside(terms, result.provenance, result.bits);
    Type *type = instr->source_type;
    for (uint32_t i = 1; i < gep->count; i++) {
        GepStep step = gep_step(&type, instr_operand(instr, i), i == 1);
        Term index = step.is_field ? term_u64(terms, index_bits, 1) : operands[i].bits;
        SymbolicResult next =
            symbolic_gep_step(context, instr->flags, result.bits, &total, index, step.bytes);
        result.bits = next.bits;
        result.poison =
            term_or(terms, result.poison, term_or(terms, operands[i].poison, next.poison));
        moves = term_or(
            terms, moves,
            term_distinct(terms, operands[i].bits, term_u64(terms, operands[i].bits->bits, 0)));
        leaves = term_or(terms, leaves, outside(terms, result.provenance, result.bits));
    }
    if (instr->flags & FLAG_INBOUNDS)
        result.poison = term_or(terms, result.poison, term_and(terms, moves, leaves));
    return result;
}

// ext(a) op ext(b) = ext(a op b) where the narrow operation is known not to overflow; else NULL.
static Term extended_outside(SymbolicContext *context, Opcode opcode, Term a, Term b,
                             const TermMap *known) {
    Terms *terms = context->terms;
    for (uint32_t is_signed = 2; is_signed--;) {
        uint32_t (*bits_of)(Term) = is_signed ? term_signed_bits : term_unsigned_bits;
        uint32_t least = MAX(MAX(bits_of(a), bits_of(b)), 2);
        for (uint32_t bits = least; bits < a->bits;
             bits = UINT32_C(2) << (31 - __builtin_clz(bits))) {
            Term left = term_extract(terms, a, 0, bits), right = term_extract(terms, b, 0, bits);
            Term overflows = symbolic_overflows(context, opcode, is_signed, left, right);
            Term value = term_is_constant(overflows) ? NULL : term_map_get(known, overflows);
            if ((value && term_is_false(value)) || (term_is_false(overflows) && bits >= 32))
                return symbolic_resize(context, symbolic_binary(context, opcode, left, right),
                                       a->bits, is_signed);
        }
    }
    return NULL;
}

static Term breaks(SymbolicContext *context, ValuePromises promises, const Type *type, Term bits) {
    return symbolic_breaks(context, &promises, type, bits);
}

static SymbolicResult apply(SymbolicContext *context, const Arithmetic *arithmetic,
                            const Meaning *operands) {
    SymbolicLane lanes[ARITHMETIC_OPERANDS] = {0};
    const Instr *call = arithmetic->instr;
    for (uint32_t i = 0; i < arithmetic->count; i++) {
        lanes[i] = (SymbolicLane){operands[i].bits, operands[i].poison};
        if (call)
            lanes[i].poison = term_or(context->terms, lanes[i].poison,
                                      breaks(context, promises_of_argument(call, i),
                                             arithmetic->operands[i]->type, lanes[i].bits));
    }
    SymbolicResult result = symbolic_apply(context, arithmetic->operation, lanes);
    if (call && call == arithmetic->node->instr)
        result.poison =
            term_or(context->terms, result.poison,
                    breaks(context, promises_of_result(call), arithmetic->node->type, result.bits));
    return result;
}

static Meaning guarded(SymbolicContext *context, const Node *guard, Meaning value) {
    const Instr *instr = guard->instr;
    SymbolicLane lane = {value.bits, value.poison};
    if (float_is_modelled(guard->type->kind))
        lane = symbolic_fast_math(context, instr->flags & (FLAG_NNAN | FLAG_NINF),
                                  guard->type->kind, lane);
    if (instr->opcode != OP_PHI)
        lane.poison = term_or(context->terms, lane.poison,
                              breaks(context, promises_of_result(instr), guard->type, value.bits));
    value.poison = lane.poison;
    return value;
}

Meaning arithmetic_meaning(Terms *terms, const Arithmetic *arithmetic, const Meaning *operands,
                           const TermMap *known) {
    SymbolicContext context = {.terms = terms};
    const Node *node = arithmetic->node;
    Opcode opcode = arithmetic->operation.opcode;
    if (node->kind == NODE_GUARD)
        return guarded(&context, node, operands[0]);
    if (node->kind == NODE_BITS)
        return (Meaning){term_extract(terms, operands[0].bits, node->number, node->size),
                         operands[0].poison, NULL};
    if (node_is_op(node, OP_GEP))
        return address(&context, node, operands);
    Meaning result = {0};
    if (node->kind == NODE_IF) {
        Term condition = operands[0].bits;
        result.bits = term_ite(terms, condition, operands[1].bits, operands[2].bits);
        result.poison = term_or(terms, operands[0].poison,
                                term_ite(terms, condition, operands[1].poison, operands[2].poison));
    } else {
        SymbolicResult applied = apply(&context, arithmetic, operands);
        result = (Meaning){applied.bits, applied.poison, NULL};
    }
    if (type_is_ptr(node->type))
        result.provenance =
            node->kind == NODE_IF || opcode == OP_SELECT
                ? term_ite(terms, operands[0].bits, operands[1].provenance, operands[2].provenance)
                : operands[0].provenance;
    if (known && (opcode == OP_ADD || opcode == OP_SUB || opcode == OP_MUL)) {
        Term extended =
            extended_outside(&context, opcode, operands[0].bits, operands[1].bits, known);
        result.bits = extended ? extended : result.bits;
    }
    return result;
}

Term arithmetic_traps(Terms *terms, const Arithmetic *arithmetic, const Meaning *operands) {
    const Node *node = arithmetic->node;
    if (node->kind != NODE_OPERATION || !(opcode_table[node->instr->opcode].effects & TRAPS))
        return NULL;
    return apply(&(SymbolicContext){.terms = terms}, arithmetic, operands).undefined;
}
