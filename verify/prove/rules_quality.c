// What one needs to know about poison and undef before a value may be cut up, merged with another
// or put in the place of undef.
//
// Undef that comes from outside (an argument, a result, memory) is undef bit by bit. Only
// operations make values whose bits go together, such as `sext i1 undef`.
#include "verify/prove/claims.h"

#include "core/ir/effects.h"
#include "verify/symbolic/bytes.h"
#include "verify/symbolic/fold.h"

static bool is_noundef_result(const Node *node) {
    const Instr *instr = node->instr;
    return instr->opcode == OP_ALLOCA || instr_metadata(instr, MD_NOUNDEF) ||
           (instr_is_call(instr) && call_result_attr(instr, ATTR_NOUNDEF));
}

static bool is_defined_leaf(const Node *node) {
    return node->kind == NODE_SLOT || (node->kind == NODE_RESULT && is_noundef_result(node)) ||
           node_is_freeze(node) ||
           (node->kind == NODE_INPUT && value_is_never_undef_or_poison(node->value));
}

bool node_is_never_poison(const Node *node) {
    node = node->kind == NODE_FILL ? node->operands[0] : node;
    return node->kind == NODE_INPUT ? value_is_never_poison(node->value) : is_defined_leaf(node);
}

static bool is_computation(const Node *node) {
    return node->kind == NODE_OPERATION || node->kind == NODE_CHOICE;
}

// It only passes on parts of its operands.
static bool is_plumbing(const Node *node) {
    return node->kind == NODE_DECODE || node->kind == NODE_BITS || node->kind == NODE_ELEMENT ||
           node->kind == NODE_IF || node->kind == NODE_POINTS_TO ||
           (node->kind >= NODE_ENCODE && node->kind <= NODE_JOIN);
}

// What a read of a constant global gives, or NULL.
static Node *initial_bytes(Lockstep *lockstep, const Node *node) {
    return node->kind == NODE_READ
               ? bytes_of_constant(lockstep->graph, extent_address(extent_of(node)), node->size)
               : NULL;
}

// ---- SPOILS

uint32_t node_strict_operands(const Node *node) {
    switch (node->kind) {
    case NODE_OPERATION:
    case NODE_CHOICE: {
        Opcode opcode = node->instr->opcode;
        if (opcode == OP_SELECT)
            return 1;
        return opcode == OP_GEP || (opcode >= OP_FNEG && opcode <= OP_FCMP) ? node->count : 0;
    }
    case NODE_DECODE:
        return type_is_int(node->type) || bytes_is_whole_scalar(type_scalar(node->type));
    case NODE_GUARD:
    case NODE_BITS:
    case NODE_ENCODE:
    case NODE_FILL:
    case NODE_JOIN:
        return node->count;
    case NODE_SLICE: {
        const Node *whole = node->operands[0];
        const Type *type = whole->kind == NODE_ENCODE ? whole->operands[0]->type : NULL;
        return type && (type_is_int(type) || bytes_is_whole_scalar(type));
    }
    default:
        return 0;
    }
}

enum { MOST_CAUSES = 48 };

static uint32_t add_cause(Node **causes, uint32_t count, Node *cause) {
    if (count < MOST_CAUSES && !node_constant(cause))
        causes[count++] = cause;
    return count;
}

// The nodes whose poison reaches `node`, the nearest first.
static uint32_t list_causes(Graph *graph, Node *node, Node *causes[MOST_CAUSES]) {
    uint32_t count = add_cause(causes, 0, node);
    for (uint32_t done = 0; done < count; done++) {
        Node *cause = causes[done];
        for (uint32_t i = 0, strict = node_strict_operands(cause); i < strict; i++)
            count = add_cause(causes, count, cause->operands[i]);
        if (cause->kind != NODE_ENCODE && cause->kind != NODE_SLICE)
            continue;
        for (uint64_t start = 0, end; start < cause->size && count < MOST_CAUSES; start = end) {
            end = bytes_next_border(cause, start);
            if (end - start < cause->size)
                count = add_cause(causes, count, bytes_slice(graph, cause, start, end - start));
        }
    }
    return count;
}

// The part of a cause that the target may be; NULL for none.
static Node *counterpart(Graph *graph, Node *cause, const Node *target) {
    if (cause->kind == NODE_READ && target->kind == NODE_READ) {
        int64_t offset =
            extent_address(extent_of(target)).offset - extent_address(extent_of(cause)).offset;
        return offset >= 0 && (uint64_t)offset + target->size <= cause->size
                   ? bytes_slice(graph, cause, (uint64_t)offset, target->size)
                   : NULL;
    }
    return cause->type && cause->type == target->type ? cause : NULL;
}

// Tries each cause of the source that looks like the target or, with `any`, each other.
static RuleResult need_cause(Lockstep *lockstep, Claim claim, uint32_t variant, bool any) {
    Node *causes[MOST_CAUSES];
    uint32_t count = claim.source ? list_causes(lockstep->graph, claim.source, causes) : 0;
    lockstep->fuel -= count / 4;
    for (uint32_t i = 0; i < count; i++) {
        Node *cause = counterpart(lockstep->graph, causes[i], claim.target);
        if (!cause || (cause->shape == claim.target->shape) == any || variant--)
            continue;
        need_refines(lockstep, cause, claim.target);
        return RULE_HAS_VARIANTS;
    }
    return RULE_FAILS;
}

static RuleResult rule_like_cause(Lockstep *lockstep, Claim claim, uint32_t variant) {
    return need_cause(lockstep, claim, variant, false);
}

static RuleResult rule_other_cause(Lockstep *lockstep, Claim claim, uint32_t variant) {
    return need_cause(lockstep, claim, variant, true);
}

static bool is_within_object(Node *gep) {
    int64_t lowest = 0, highest = 0;
    address_known_bounds(gep->base, &lowest, &highest);
    return address_stays_within(gep, gep->base, lowest, highest);
}

static bool creates_poison(Node *node) {
    if (node->base && is_within_object(node))
        return false;
    if (is_computation(node))
        return node->instr->opcode == OP_LANDINGPAD || instr_may_create_poison(node->instr);
    // What is not stored as such a type cannot be loaded as one.
    if (node->kind == NODE_DECODE)
        return !bytes_is_whole_scalar(type_scalar(node->type));
    return !is_plumbing(node);
}

static RuleResult rule_spoiled_by_operands(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *target = fold_exactly(lockstep->graph, claim.target);
    if (target != claim.target)
        return need_spoils(lockstep, claim.source, target);
    if (node_is_op(target, OP_BITCAST) && type_is_vector(target->operands[0]->type) &&
        bytes_is_whole_scalar(target->operands[0]->type->element))
        return need_spoils(lockstep, claim.source,
                           bytes_encode(lockstep->graph, target->operands[0], 0));
    Node *initial = initial_bytes(lockstep, target);
    if (initial)
        return need_spoils(lockstep, claim.source, initial);
    // Parts that are cut off or overwritten do not count.
    if ((target->kind == NODE_ENCODE || target->kind == NODE_SLICE) &&
        bytes_next_border(target, 0) < target->size) {
        for (uint64_t start = 0, end; start < target->size; start = end) {
            end = bytes_next_border(target, start);
            need_spoils(lockstep, claim.source,
                        bytes_slice(lockstep->graph, target, start, end - start));
        }
        return RULE_APPLIES;
    }
    if ((node_is_op(target, OP_SHUFFLEVECTOR) || node_is_op(target, OP_INSERTELEMENT) ||
         node_is_op(target, OP_INSERTVALUE)) &&
        bytes_has_elements(target->type) &&
        (!node_is_op(target, OP_INSERTELEMENT) || node_as_int(target->operands[2]))) {
        for (uint64_t i = 0; i < target->type->count; i++)
            need_spoils(lockstep, claim.source, bytes_element(lockstep->graph, target, i));
        return RULE_APPLIES;
    }
    if (creates_poison(target))
        return RULE_FAILS;
    for (uint32_t i = 0; i < target->count; i++)
        need_spoils(lockstep, claim.source, target->operands[i]);
    return RULE_APPLIES;
}

// A source that depends on an event of the block cannot be split there, but its causes may.
static RuleResult rule_spoils_a_cause(Lockstep *lockstep, Claim claim, uint32_t variant) {
    Node *causes[MOST_CAUSES];
    if (!claim.source || claim.target->pinned)
        return RULE_FAILS;
    uint32_t count = list_causes(lockstep->graph, claim.source, causes);
    for (uint32_t i = 1; i < count; i++) {
        if (causes[i]->kind == NODE_PHI && causes[i]->anchor == claim.target->anchor &&
            !variant--) {
            need_spoils(lockstep, causes[i], claim.target);
            return RULE_HAS_VARIANTS;
        }
    }
    return need_spoils(lockstep, NULL, claim.target);
}

const Rule spoils_rules[] = {rule_like_cause,
                             rule_spoiled_by_operands,
                             rule_other_cause,
                             rule_spoils_a_cause,
                             rule_cases,
                             rule_split,
                             NULL};

// ---- STEADY

static RuleResult rule_steady(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Node *node = claim.source;
    if (is_defined_leaf(node) || node_is_all(node, CONST_POISON) ||
        (node->kind == NODE_GUARD && instr_metadata(node->instr, MD_NOUNDEF)))
        return RULE_APPLIES;
    Node *initial = initial_bytes(lockstep, node);
    if (initial)
        return need_steady(lockstep, initial);
    // A store leaves undef in padding, and in the rest of an odd number's last byte.
    if (node->kind == NODE_ENCODE && !bytes_is_whole_scalar(type_scalar(node->operands[0]->type)))
        return RULE_FAILS;
    if (node->kind == NODE_DECODE && !bytes_is_whole_scalar(type_scalar(node->type)))
        return RULE_FAILS;
    if (is_computation(node) ? node->instr->opcode == OP_LANDINGPAD ||
                                   (node->instr->opcode == OP_CALL &&
                                    instr_intrinsic(node->instr) <= INTRINSIC_OTHER)
                             : !is_plumbing(node) && node->kind != NODE_GUARD)
        return RULE_FAILS;
    for (uint32_t i = 0; i < node->count - node_is_op(node, OP_SHUFFLEVECTOR); i++)
        need_steady(lockstep, node->operands[i]);
    return RULE_APPLIES;
}

static RuleResult rule_split_phi(Lockstep *lockstep, Claim claim, uint32_t variant) {
    return claim.source->kind == NODE_PHI ? rule_split(lockstep, claim, variant) : RULE_FAILS;
}

const Rule steady_rules[] = {rule_steady, rule_split_phi, NULL};

// ---- SEPARABLE

static RuleResult need_parts_separable(Lockstep *lockstep, Node *join, uint32_t cut) {
    uint64_t start = 0;
    for (uint32_t i = 0; i < join->count; start += join->operands[i++]->size) {
        Node *part = join->operands[i];
        if (cut == CUT_EVERYWHERE || (start < cut && cut < start + part->size))
            need_separable(lockstep, part, cut ? cut - start : CUT_EVERYWHERE);
        if ((part->kind != NODE_SLICE && part->kind != NODE_FILL) ||
            node_constant(part->operands[0]))
            continue;
        // Two parts of one thing, with something else between them.
        lockstep->fuel -= join->count / 8;
        for (uint32_t k = 0; k < i; k++) {
            const Node *other = join->operands[k];
            if (other->kind != part->kind || other->operands[0] != part->operands[0])
                continue;
            if (part->kind == NODE_FILL || other->number + (int64_t)other->size > part->number)
                need_steady(lockstep, part->operands[0]);
            else
                need_separable(lockstep, part->operands[0], (uint64_t)part->number);
        }
    }
    return RULE_APPLIES;
}

static RuleResult need_encoding_separable(Lockstep *lockstep, Node *bytes, uint32_t cut) {
    Node *value = bytes->operands[0];
    bool is_border = cut && bytes_next_border(bytes, cut - 1) == cut;
    if (bytes_is_whole_scalar(value->type))
        return need_separable(lockstep, value, cut);
    if (!cut || is_border || !bytes_has_elements(value->type))
        return need_separable(lockstep, value, is_border ? CUT_BETWEEN_ELEMENTS : CUT_EVERYWHERE);
    uint64_t start = 0, end = 0;
    while ((end = bytes_next_border(bytes, start)) < cut)
        start = end;
    if (end - start == bytes->size)
        return need_separable(lockstep, value, CUT_EVERYWHERE);
    need_separable(lockstep, value, CUT_BETWEEN_ELEMENTS);
    return need_separable(lockstep, bytes_slice(lockstep->graph, bytes, start, end - start),
                          cut - start);
}

static RuleResult need_decoding_separable(Lockstep *lockstep, const Node *value, uint32_t cut) {
    Node *bytes = value->operands[0];
    if (cut != CUT_BETWEEN_ELEMENTS)
        return need_separable(lockstep, bytes, cut);
    for (uint64_t i = 1, offset = 0; i < value->type->count; i++) {
        if (!bytes_has_elements(value->type) || !bytes_element_offset(value->type, i, &offset))
            return need_separable(lockstep, bytes, CUT_EVERYWHERE);
        if (offset && offset < bytes->size)
            need_separable(lockstep, bytes, offset);
    }
    return RULE_APPLIES;
}

static bool repeats_a_lane(const Node *shuffle) {
    const Value *mask = shuffle->operands[2]->value;
    if (!bytes_has_elements(mask->type))
        return true;
    for (uint64_t i = 0; i < mask->type->count; i++)
        for (uint64_t k = 0; k < i; k++)
            if (const_as_int(const_element(mask, i)) &&
                const_element(mask, i) == const_element(mask, k))
                return true;
    return false;
}

// Each bit or, for a cut between elements, each element of the result comes from bits or elements
// of the operands that no other does.
static bool keeps_apart(const Node *node, uint32_t cut) {
    Opcode opcode = node->instr->opcode;
    if (opcode == OP_SHUFFLEVECTOR)
        return !repeats_a_lane(node);
    if (opcode == OP_INSERTELEMENT || opcode == OP_EXTRACTELEMENT || opcode == OP_SHL ||
        opcode == OP_LSHR)
        if (node_constant(node->operands[node->count - 1]) &&
            is_defined_leaf(node->operands[node->count - 1]))
            return true;
    if (opcode == OP_INSERTVALUE || opcode == OP_EXTRACTVALUE || opcode == OP_BITCAST)
        return true;
    if (cut)
        return type_is_vector(node->type) && opcode >= OP_FNEG && opcode <= OP_SELECT &&
               type_is_vector(node->operands[0]->type);
    return !node->flags && (opcode == OP_TRUNC || opcode == OP_ZEXT || opcode == OP_AND ||
                            opcode == OP_OR || opcode == OP_XOR || opcode == OP_FNEG);
}

static RuleResult need_operands_separable(Lockstep *lockstep, const Node *node, uint32_t cut) {
    Opcode opcode = node->instr->opcode;
    if (!keeps_apart(node, cut))
        return RULE_FAILS;
    bool reshapes = opcode == OP_EXTRACTVALUE || opcode == OP_EXTRACTELEMENT ||
                    (opcode == OP_BITCAST && node->type->count != node->operands[0]->type->count);
    bool inserts = opcode == OP_INSERTELEMENT || opcode == OP_INSERTVALUE;
    for (uint32_t i = 0; i < (inserts && cut ? 1 : node->count); i++)
        need_separable(lockstep, node->operands[i], reshapes ? CUT_EVERYWHERE : cut);
    return RULE_APPLIES;
}

// A memory on the way back from a read.
typedef struct {
    Node *memory;
    enum {
        FROM_ADDRESS, // the read's base is what it was then
        FROM_OBJECT,  // it may be that of another iteration
        FROM_ANYWHERE // a copy lies in between
    } origin;
} Past;

static void need_write_separable(Lockstep *lockstep, Past past, Extent read, uint32_t cut) {
    Address from = extent_address(read), to = extent_address(extent_of(past.memory));
    Node *bytes = past.memory->operands[2];
    int64_t low = from.offset + cut, high = cut ? low : from.offset + (int64_t)read.size;
    if (past.origin == FROM_ADDRESS && to.base == from.base) {
        if (to.offset < high && low < to.offset + (int64_t)bytes->size)
            need_separable(lockstep, bytes, cut ? (uint64_t)(low - to.offset) : CUT_EVERYWHERE);
    } else if (bytes->size > 1 &&
               (past.origin == FROM_ANYWHERE || to.base == from.base ||
                !alias_are_disjoint(&lockstep->aliasing, read, extent_of(past.memory)))) {
        need_separable(lockstep, bytes, CUT_EVERYWHERE);
    }
}

// An event that is no callee stores its operands, or copies other memory. Returns whether it
// copies.
static bool need_event_separable(Lockstep *lockstep, Past past, Extent read) {
    const Node *after = past.memory;
    Intrinsic intrinsic = instr_intrinsic(after->instr);
    Opcode opcode = after->instr->opcode;
    bool copies = (intrinsic >= INTRINSIC_MEMCPY && intrinsic < INTRINSIC_MEMSET) ||
                  intrinsic == INTRINSIC_MEMCPY_ATOMIC || intrinsic == INTRINSIC_MEMMOVE_ATOMIC;
    if (past.origin != FROM_ANYWHERE && alias_event_spares(&lockstep->aliasing, after, read))
        return false;
    if (opcode == OP_STORE || opcode == OP_CMPXCHG || opcode == OP_ATOMICRMW)
        need_separable(lockstep, after->operands[opcode == OP_STORE ? 1 : after->count - 1],
                       CUT_EVERYWHERE);
    else if (intrinsic == INTRINSIC_MEMSET || intrinsic == INTRINSIC_MEMSET_INLINE)
        need_steady(lockstep, after->operands[3]);
    return copies;
}

// Memory keeps together what the function has stored across the cut.
static RuleResult need_stores_separable(Lockstep *lockstep, const Node *read, uint32_t cut) {
    enum { STEPS_PER_FUEL = 16 };
    Extent extent = extent_of(read);
    uint32_t anchor = extent_address(extent).base->anchor;
    Arena scratch = {0};
    VEC(Past) work = {0};
    Map seen = {0};
    VEC_PUSH(&scratch, &work, (Past){read->operands[0], FROM_ADDRESS});
    while (work.count) {
        Past past = VEC_POP(&work);
        Node *memory = past.memory;
        uint64_t key = (uint64_t)memory->id << 2 | past.origin;
        if (map_get(&seen, key))
            continue;
        map_put(&scratch, &seen, key, memory);
        if (memory->kind == NODE_WRITE)
            need_write_separable(lockstep, past, extent, cut);
        if (memory->kind == NODE_AFTER && need_event_separable(lockstep, past, extent))
            past.origin = FROM_ANYWHERE;
        if (memory->kind == NODE_PHI && memory->anchor <= anchor)
            past.origin = MAX(past.origin, FROM_OBJECT);
        uint32_t count;
        Node *const *inputs = product_inputs(lockstep->product, memory, &count);
        count = memory->kind == NODE_PHI || memory->kind == NODE_IF ? count : count > 0;
        for (uint32_t i = memory->kind == NODE_IF; i < count; i++)
            VEC_PUSH(&scratch, &work, (Past){inputs[i], past.origin});
    }
    lockstep->fuel -= seen.count / STEPS_PER_FUEL;
    arena_free(&scratch);
    return RULE_APPLIES;
}

// Its result is then no better than that argument.
static bool returns_argument(const Instr *instr) {
    for (uint32_t i = 0; instr_is_call(instr) && i < instr->call->argument_count; i++)
        if (call_argument_attr(instr, i, ATTR_RETURNED))
            return true;
    return false;
}

static RuleResult rule_separable(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *node = claim.source;
    uint32_t cut = claim.cut;
    if (node_is_if(node)) {
        need_steady(lockstep, node->operands[0]);
        need_separable(lockstep, node->operands[1], cut);
        return need_separable(lockstep, node->operands[2], cut);
    }
    switch (node->kind) {
    case NODE_INPUT:
    case NODE_SLOT:
        return RULE_APPLIES;
    case NODE_RESULT:
        return returns_argument(node->instr) ? RULE_FAILS : RULE_APPLIES;
    case NODE_READ:
        return need_stores_separable(lockstep, node, cut);
    case NODE_FILL:
        return node_constant(node->operands[0]) ? RULE_APPLIES : RULE_FAILS;
    case NODE_JOIN:
        return need_parts_separable(lockstep, node, cut);
    case NODE_SLICE:
        return need_separable(lockstep, node->operands[0],
                              cut ? cut + (uint64_t)node->number : cut);
    case NODE_ENCODE:
        return need_encoding_separable(lockstep, node, cut);
    case NODE_DECODE:
        return need_decoding_separable(lockstep, node, cut);
    case NODE_BITS:
    case NODE_ELEMENT:
        return need_separable(lockstep, node->operands[0], CUT_EVERYWHERE);
    case NODE_OPERATION:
    case NODE_CHOICE:
        if (node->instr->opcode == OP_CALL && instr_intrinsic(node->instr) == INTRINSIC_NONE)
            return returns_argument(node->instr) ? RULE_FAILS : RULE_APPLIES;
        return need_operands_separable(lockstep, node,
                                       cut == CUT_BETWEEN_ELEMENTS ? cut : CUT_EVERYWHERE);
    default:
        return RULE_FAILS;
    }
}

static RuleResult rule_steady_is_separable(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    return claim.source->kind == NODE_PHI ? RULE_FAILS : need_steady(lockstep, claim.source);
}

const Rule separable_rules[] = {rule_separable, rule_steady_is_separable, rule_split_phi, NULL};
