// A fingerprint evaluates a node modulo 2^32, with conversions as the identity and a hash for all
// that is not a ring operation. A phi of the target takes the fingerprint of its likeliest partner:
// the phi of the source that best agrees with it on entry, in its step, in type and in name.
#include "verify/prove/induction/match.h"

#include "verify/prove/induction/guesses.h"

enum { PARTNER_LIMIT = 3, PHIS_COMPARED = 512 };

typedef struct {
    uint32_t fingerprint;
    bool has_fingerprint;
    bool in_source;
    NodeList partners;
    Node *suggested;
} Info;

struct Match {
    Arena *arena;
    Product *product;
    Map infos;
    Map by_fingerprint; // the source's nodes that are not phis
    NodeList *phis;     // the source's, by block
    NodeList work;
    bool *seems_dead; // by block
};

static Info *info_of(Match *match, const Node *node) {
    Info *info = map_get(&match->infos, node->id);
    if (!info)
        map_put(match->arena, &match->infos, node->id, info = ARENA_NEW(match->arena, Info));
    return info;
}

bool match_in_source(const Match *match, const Node *node) {
    const Info *info = map_get(&match->infos, node->id);
    return node->kind == NODE_INPUT || (info && info->in_source);
}

static const ProductBlock *block_of(const Match *match, const Node *phi) {
    return match->product->blocks.items[phi->anchor];
}

bool match_seems_dead(const Match *match, const ProductBlock *block, const ProductEdge *edge) {
    return match->seems_dead[product_index(block)] ||
           (edge && block->successors.count == 2 &&
            block->condition[TARGET] == match->product->graph.truth[edge->successor] &&
            VEC_LAST(&block->runs[TARGET])->last->opcode == OP_BR);
}

// Whether all edges into the block that go back, or all that do not, seem dead.
static bool edges_seem_dead(const Match *match, const ProductBlock *block, bool back) {
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const ProductEdge *edge = block->predecessors.items[i];
        if (edge_goes_back(edge) == back && !match_seems_dead(match, edge->from, edge))
            return false;
    }
    return block->predecessors.count > 0;
}

// ---- Fingerprints

static uint32_t known_fingerprint(Match *match, const Node *node) {
    return info_of(match, node)->fingerprint;
}

static bool is_conversion(const Node *node) {
    return node->kind == NODE_GUARD || (node->kind == NODE_BITS && node->number == 0) ||
           ((node->kind == NODE_OPERATION || node->kind == NODE_CHOICE) &&
            opcode_table[node->instr->opcode].form == FORM_CAST);
}

static uint32_t constant_fingerprint(const Node *node) {
    const Value *value = node->value;
    if (const_is(value, CONST_INT))
        return (uint32_t)wide_low_signed(*const_as_int(value));
    if (const_is(value, CONST_FLOAT) && float_is_modelled(value->type->kind)) {
        double number =
            float_to_double(value->type->kind, wide_low(value_as_constant(value)->bits));
        if (fabs(number) < 0x1p62)
            return (uint32_t)(int64_t)number;
    }
    return (uint32_t)hash_mix(1, node->id);
}

static uint32_t address_fingerprint(Match *match, const Node *gep) {
    uint32_t address = known_fingerprint(match, gep->operands[0]);
    Type *type = gep->instr->source_type;
    for (uint32_t i = 1; i < gep->count; i++) {
        GepStep step = gep_step(&type, instr_operand(gep->instr, i), i == 1);
        address +=
            (uint32_t)step.bytes * (step.is_field ? 1 : known_fingerprint(match, gep->operands[i]));
    }
    return address;
}

static uint32_t operation_fingerprint(Match *match, const Node *node, uint64_t mixed) {
    uint32_t a = node->count ? known_fingerprint(match, node->operands[0]) : 0;
    uint32_t b = node->count > 1 ? known_fingerprint(match, node->operands[1]) : 0;
    Opcode opcode = node->instr->opcode;
    switch (opcode) {
    case OP_ADD:
    case OP_FADD:
        return a + b;
    case OP_OR:
        return node->instr->flags & FLAG_DISJOINT ? a + b : (uint32_t)hash_mix(opcode, a + b);
    case OP_SUB:
    case OP_FSUB:
        return a - b;
    case OP_MUL:
        return a * b;
    case OP_GEP:
        return address_fingerprint(match, node);
    case OP_SHL:
        return b < 32 ? a << b : (uint32_t)mixed;
    case OP_ICMP:
    case OP_FCMP:
    case OP_AND:
    case OP_XOR:
    case OP_FMUL:
        return (uint32_t)hash_mix(opcode, a + b);
    case OP_SDIV:
    case OP_SREM:
    case OP_ASHR:
        return (uint32_t)hash_mix(mixed, opcode == OP_SDIV   ? OP_UDIV
                                         : opcode == OP_SREM ? OP_UREM
                                                             : OP_LSHR);
    default:
        return (uint32_t)hash_mix(mixed, opcode);
    }
}

// The operands have theirs. A memory is known by its position alone, so that one store which
// differs does not hide every later load.
static uint32_t compute_fingerprint(Match *match, Node *node) {
    if (node->kind == NODE_INPUT)
        return constant_fingerprint(node);
    if (node->kind == NODE_PHI && !node->type && !node->size)
        return (uint32_t)hash_mix(2, node->anchor);
    const ProductBlock *block = block_of(match, node);
    if (node->kind == NODE_PHI && block->predecessors.count > 1 &&
        edge_goes_back(block->predecessors.items[1]) && edges_seem_dead(match, block, true))
        return known_fingerprint(match, product_incoming(match->product, node)[0]);
    if (!node->count)
        return (uint32_t)hash_mix(1, node->id);
    if (is_conversion(node))
        return known_fingerprint(match, node->operands[0]);
    bool first_only =
        node->kind == NODE_WRITE || node->kind == NODE_AFTER || node->kind == NODE_IS_ACCESSIBLE;
    uint64_t mixed = 3;
    for (uint32_t i = 0; i < (first_only ? 1 : node->count); i++)
        mixed = hash_mix(mixed, known_fingerprint(match, node->operands[i]));
    if (node->kind == NODE_OPERATION || node->kind == NODE_CHOICE)
        return operation_fingerprint(match, node, mixed);
    return (uint32_t)hash_mix(hash_mix(mixed, node->kind),
                              node->kind == NODE_READ ? node->number : 0);
}

// ---- Partners of phis

static const Node *without_conversions(const Node *node) {
    while (is_conversion(node))
        node = node->operands[0];
    return node;
}

// What a back edge does to the phi, as far as one operation shows.
static uint64_t step_of(const Node *phi, const Node *next) {
    next = without_conversions(next);
    if (next->kind != NODE_OPERATION && next->kind != NODE_CHOICE)
        return hash_mix(next == phi, next->kind == NODE_PHI ? next->anchor : next->kind);
    Opcode opcode = next->instr->opcode;
    bool subtracts = opcode == OP_SUB || opcode == OP_FSUB;
    bool linear = subtracts || opcode == OP_ADD || opcode == OP_FADD;
    for (uint32_t i = 0; i < next->count; i++) {
        const Node *operand = without_conversions(next->operands[i]);
        if (operand->kind == NODE_INPUT)
            return hash_mix(linear ? OP_ADD : opcode, subtracts ? -constant_fingerprint(operand)
                                                                : constant_fingerprint(operand));
    }
    return opcode;
}

static uint32_t likeness(Match *match, Node *source, Node *target) {
    const ProductBlock *block = block_of(match, target);
    bool same_sort = nodes_of_one_sort(source, target);
    if (!same_sort &&
        !(source->type && target->type && type_is_int(source->type) && type_is_int(target->type)))
        return 0;
    Node *const *left = product_incoming(match->product, source), *const *right = product_incoming(
                                                                      match->product, target);
    uint32_t agreeing = 0;
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        agreeing += edge_goes_back(block->predecessors.items[i])
                        ? step_of(source, left[i]) == step_of(target, right[i])
                        : known_fingerprint(match, left[i]) == known_fingerprint(match, right[i]);
    return agreeing || !target->type ? 4 * agreeing + 2 * same_sort + 1 : 0;
}

static Node *converted(Match *match, Opcode opcode, Node *operand, Type *type) {
    const Instr *instr =
        instr_stand_in(match->arena, opcode, type, 1, (Value *[]){const_poison(operand->type)});
    Node *node = graph_operation(&match->product->graph, instr, &operand);
    Info *info = info_of(match, node);
    info->in_source = info->has_fingerprint = true;
    info->fingerprint = known_fingerprint(match, operand);
    return node;
}

// A counter that starts from a zero extension, or that may wrap as a signed number, is unsigned.
static bool seems_unsigned(Match *match, Node *source, Node *target) {
    const ProductBlock *block = block_of(match, target);
    bool is_unsigned = false;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const Node *narrow = product_incoming(match->product, source)[i],
                   *wide = product_incoming(match->product, target)[i];
        const Value *start = node_constant(wide), *narrow_start = node_constant(narrow);
        if (node_is_op(wide, OP_SEXT) || (node_is_op(wide, OP_ZEXT) && !wide->flags))
            return node_is_op(wide, OP_ZEXT);
        if (start && narrow_start && const_as_int(start) && const_as_int(narrow_start) &&
            wide_is_negative(*const_as_int(narrow_start)))
            return !wide_is_negative(*const_as_int(start));
        is_unsigned |= narrow->kind == NODE_OPERATION &&
                       edge_goes_back(block->predecessors.items[i]) &&
                       !(narrow->instr->flags & FLAG_NSW);
    }
    return is_unsigned;
}

static void add_partner(Match *match, Info *info, Node *source, Node *target) {
    if (nodes_of_one_sort(source, target)) {
        VEC_PUSH(match->arena, &info->partners, source);
    } else if (source->type->bits > target->type->bits) {
        VEC_PUSH(match->arena, &info->partners, converted(match, OP_TRUNC, source, target->type));
    } else {
        bool is_unsigned = seems_unsigned(match, source, target);
        VEC_PUSH(match->arena, &info->partners,
                 converted(match, is_unsigned ? OP_ZEXT : OP_SEXT, source, target->type));
        VEC_PUSH(match->arena, &info->partners,
                 converted(match, is_unsigned ? OP_SEXT : OP_ZEXT, source, target->type));
    }
}

static void find_phi_partners(Match *match, Node *phi) {
    Info *info = info_of(match, phi);
    const NodeList *phis = &match->phis[phi->anchor];
    Node *best[PARTNER_LIMIT] = {0};
    uint32_t scores[PARTNER_LIMIT] = {0};
    for (uint32_t i = 0; i < MIN(phis->count, PHIS_COMPARED); i++) {
        Node *candidate = phis->items[i];
        uint32_t score = 2 * likeness(match, candidate, phi);
        // A phi that has its own counterpart is less likely to have been widened.
        const Node *taken = info_of(match, candidate)->suggested;
        score += score && (taken == phi || !taken);
        score += score && taken == phi ? 8 : 0;
        for (uint32_t k = 0; k < PARTNER_LIMIT; k++) {
            if (score <= scores[k])
                continue;
            Node *displaced = best[k];
            uint32_t lower = scores[k];
            best[k] = candidate;
            scores[k] = score;
            candidate = displaced;
            score = lower;
        }
    }
    // Those that agree on fewer edges than the best are not worth a proof.
    for (uint32_t k = 0; k < PARTNER_LIMIT && best[k] && scores[k] / 8 == scores[0] / 8; k++)
        add_partner(match, info, best[k], phi);
    info->fingerprint =
        best[0] ? known_fingerprint(match, best[0]) : compute_fingerprint(match, phi);
}

// ---- The interface

// Pushes what the node's fingerprint needs and lacks. Those are never on a cycle.
static bool push_missing(Match *match, Node *node) {
    uint32_t before = match->work.count;
    bool is_phi = node->kind == NODE_PHI;
    const ProductBlock *block = block_of(match, node);
    uint32_t count;
    Node *const *inputs = product_inputs(match->product, node, &count);
    for (uint32_t i = 0; i < count; i++)
        if (!(is_phi && edge_goes_back(block->predecessors.items[i])) &&
            !info_of(match, inputs[i])->has_fingerprint)
            VEC_PUSH(match->arena, &match->work, inputs[i]);
    return match->work.count > before;
}

uint32_t match_fingerprint(Match *match, Node *node) {
    VEC_PUSH(match->arena, &match->work, node);
    while (match->work.count) {
        Node *top = VEC_LAST(&match->work);
        Info *info = info_of(match, top);
        if (!info->has_fingerprint && push_missing(match, top))
            continue;
        match->work.count--;
        if (!info->has_fingerprint && top->kind == NODE_PHI)
            find_phi_partners(match, top);
        else if (!info->has_fingerprint)
            info->fingerprint = compute_fingerprint(match, top);
        info->has_fingerprint = true;
    }
    return known_fingerprint(match, node);
}

NodeList match_partners(Match *match, Node *node) {
    const NodeList *alike = map_get(&match->by_fingerprint, match_fingerprint(match, node));
    const Info *info = info_of(match, node);
    NodeList partners = {0};
    if (info->suggested)
        VEC_PUSH(match->arena, &partners, info->suggested);
    for (uint32_t i = 0; i < info->partners.count; i++)
        VEC_PUSH(match->arena, &partners, info->partners.items[i]);
    for (uint32_t i = 0; alike && node->kind != NODE_PHI && i < MIN(alike->count, PHIS_COMPARED) &&
                         partners.count < PARTNER_LIMIT;
         i++)
        if (alike->items[i]->kind == node->kind && nodes_of_one_sort(alike->items[i], node))
            VEC_PUSH(match->arena, &partners, alike->items[i]);
    return partners;
}

void match_suggest(Match *match, Node *source, Node *target) {
    if (match_in_source(match, target) || source->kind != target->kind)
        return;
    if (!info_of(match, target)->suggested)
        info_of(match, target)->suggested = source;
    if (!info_of(match, source)->suggested)
        info_of(match, source)->suggested = target;
}

void match_roots(const ProductBlock *block, Side side, Arena *arena, NodeList *roots) {
    for (uint32_t i = 0; i < block->goals.count; i++)
        VEC_PUSH(arena, roots,
                 side == SOURCE ? block->goals.items[i].source : block->goals.items[i].target);
    for (uint32_t i = 0; i < block->checks[side].count; i++)
        VEC_PUSH(arena, roots, block->checks[side].items[i].node);
    if (block->condition[side])
        VEC_PUSH(arena, roots, block->condition[side]);
}

Match *match_new(Arena *arena, Product *product) {
    Match *match = ARENA_NEW(arena, Match);
    *match = (Match){.arena = arena,
                     .product = product,
                     .phis = ARENA_ARRAY(arena, NodeList, product->blocks.count)};
    match->seems_dead = ARENA_ARRAY(arena, bool, product->blocks.count);
    NodeList work = {0}, found = {0};
    for (uint32_t i = 0; i < product->blocks.count; i++) {
        match->seems_dead[i] = edges_seem_dead(match, product->blocks.items[i], false);
        match_roots(product->blocks.items[i], SOURCE, arena, &work);
    }
    while (work.count) {
        Node *node = VEC_POP(&work);
        if (info_of(match, node)->in_source)
            continue;
        info_of(match, node)->in_source = true;
        VEC_PUSH(arena, &found, node);
        uint32_t count;
        Node *const *inputs = product_inputs(product, node, &count);
        for (uint32_t i = 0; i < count; i++)
            VEC_PUSH(arena, &work, inputs[i]);
    }
    nodes_sort(&found);
    for (uint32_t i = 0; i < found.count; i++) {
        Node *node = found.items[i];
        Info *info = info_of(match, node);
        info->fingerprint = compute_fingerprint(match, node);
        info->has_fingerprint = true;
        NodeList *list = node->kind == NODE_PHI
                             ? &match->phis[node->anchor]
                             : map_get(&match->by_fingerprint, info->fingerprint);
        if (!list)
            map_put(arena, &match->by_fingerprint, info->fingerprint,
                    list = ARENA_NEW(arena, NodeList));
        VEC_PUSH(arena, list, node);
    }
    return match;
}
