// The claims that arithmetic decides. The target's expression is first put in the source's terms:
// each phi, load or other opaque leaf gives way to a partner that it refines. Operations are
// monotone, so the result is at most as defined as the target, and it is enough that it refines.
#include "verify/prove/induction/claim.h"

static Place entry_of(const Claims *claims, const Node *phi) {
    return (Place){claims->product->blocks.items[phi->anchor], 0, NULL};
}

typedef struct {
    Claims *claims;
    Claim *user;
    Place place;
    bool keep_phis;
    Map done;
    NodeList work;
} Replacement;

// The leaves of the source's own expression that are of the same kind.
static void add_counterparts(Claims *claims, Node *source, const Node *leaf, NodeList *partners) {
    enum { NODES_SEARCHED = 32 };
    NodeList work = {0};
    VEC_PUSH(claims->arena, &work, source);
    for (uint32_t i = 0; i < MIN(work.count, NODES_SEARCHED); i++) {
        Node *node = work.items[i];
        if (node->kind == leaf->kind && node->type == leaf->type && node->anchor == leaf->anchor &&
            !values_is_arithmetic(node))
            VEC_PUSH(claims->arena, partners, node);
        for (uint32_t k = 0; k < node->count && values_is_arithmetic(node); k++)
            VEC_PUSH(claims->arena, &work, node->operands[k]);
    }
}

static Node *partner_of(Replacement *self, Node *leaf) {
    Claims *claims = self->claims;
    bool is_phi = leaf->kind == NODE_PHI;
    if (is_phi && (self->keep_phis || leaf == self->user->target) &&
        (self->keep_phis || self->user->kind == CLAIM_OWN_PHI))
        return NULL;
    NodeList partners = match_partners(claims->match, leaf);
    if (!is_phi && self->user->source)
        add_counterparts(claims, self->user->source, leaf, &partners);
    for (uint32_t i = 0; i < partners.count; i++)
        if (claim_is_available(claims, partners.items[i], self->place) &&
            (!is_phi || partners.items[i]->anchor == leaf->anchor) &&
            claim_rests_on(claims, self->user, CLAIM_PARTNERS, partners.items[i], leaf,
                           is_phi ? entry_of(claims, leaf) : self->place))
            return partners.items[i];
    return NULL;
}

// NULL on failure, and where operands were pushed that must come first.
static Node *replaced(Replacement *self, Node *node, bool is_root) {
    Claims *claims = self->claims;
    if (match_in_source(claims->match, node))
        return node;
    // The pair of a *.with.overflow is not a scalar, but arithmetic reads through it.
    bool is_pair = node_is_op(node, OP_CALL) && !node_is_scalar(node);
    if (!values_is_arithmetic(node) && !is_pair) {
        Node *partner = is_root ? NULL : partner_of(self, node);
        if (partner)
            return partner;
        if (node->kind == NODE_PHI)
            return !node_is_scalar(node) || claim_rests_on(claims, self->user, CLAIM_OWN_PHI, NULL,
                                                           node, entry_of(claims, node))
                       ? node
                       : NULL;
        if (!node_is_freeze(node))
            return node;
    }
    Node **operands = ARENA_ARRAY(claims->arena, Node *, node->count);
    uint32_t before = self->work.count;
    for (uint32_t i = 0; i < node->count; i++)
        if (!(operands[i] = map_get(&self->done, node->operands[i]->id)))
            VEC_PUSH(claims->arena, &self->work, node->operands[i]);
    return self->work.count > before ? NULL
                                     : graph_rebuild(&claims->product->graph, node, operands);
}

Node *claim_replace_leaves(Claims *claims, Claim *user, Node *node, Place place, bool keep_phis) {
    Replacement self = {claims, user, place, keep_phis, {0}, {0}};
    // Whether an operation traps depends on its operands, so it may not fold or give way.
    bool keeps_root = user->kind == CLAIM_REFINES && user->target->kind == NODE_IS_SAFE;
    VEC_PUSH(claims->arena, &self.work, node);
    while (self.work.count) {
        uint32_t count = self.work.count;
        Node *top = VEC_LAST(&self.work), *result = map_get(&self.done, top->id);
        claims->steps++;
        result = result ? result : replaced(&self, top, keeps_root && top == node);
        if (!result && self.work.count == count)
            return NULL;
        if (result) {
            self.work.count--;
            map_put(claims->arena, &self.done, top->id, result);
        }
    }
    Node *result = map_get(&self.done, node->id);
    for (uint32_t i = 0; keeps_root && result != node && i < node->count; i++)
        if (!node_is_op(result, node->instr->opcode) ||
            result->operands[i] != map_get(&self.done, node->operands[i]->id))
            return NULL;
    return result;
}

bool claim_define_phi(Claims *claims, Claim *claim) {
    // Its invariants are about the values that it was first given, so it gets no others.
    if (claim->asked)
        return false;
    claim->asked = claim->target;
    const ProductBlock *block = claim->place.block;
    Node *const *incoming = product_incoming(claims->product, claim->target);
    Node **defined = ARENA_ARRAY(claims->arena, Node *, block->predecessors.count);
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        if (!(defined[i] = claim_replace_leaves(
                  claims, claim, incoming[i], place_on_edge(block->predecessors.items[i]), false)))
            return false;
    values_redefine(claims->values, claim->target, defined);
    return true;
}

typedef struct {
    Claims *claims;
    Claim *claim;
    uint32_t count;
    Meaning choices[WORLDS_MOVING + 1]; // what the source may pick
} Query;

static bool is_new(void *context, const Node *node) {
    return !match_in_source(((Claims *)context)->match, node);
}

static Term check_goal(Claims *claims, const Claim *claim, const TermMap *known) {
    Terms *terms = claims->terms;
    if (claim->target->kind == NODE_IS_DEFINED)
        return values_defined(claims->values, claim->asked);
    if (claim->target->kind == NODE_IS_SAFE) {
        Term traps = values_traps(claims->values, claim->asked);
        return traps ? term_not(terms, traps) : term_bool(terms, false);
    }
    Meaning meaning = values_narrowed(claims->values, claim->asked, known, is_new, claims);
    return term_and(terms, meaning.bits, term_not(terms, meaning.poison));
}

static Term make_goal(void *context, const TermMap *known) {
    const Query *query = context;
    Claims *claims = query->claims;
    Terms *terms = claims->terms;
    const Claim *claim = query->claim;
    if (!claim->asked)
        return term_bool(terms, false);
    if (!claim->source)
        return check_goal(claims, claim, known);
    Meaning target = values_narrowed(claims->values, claim->asked, known, is_new, claims);
    const Value *constant = node_constant(claim->source);
    Term matched = term_bool(terms, constant && const_is(constant, CONST_UNDEF));
    for (uint32_t i = 0; i < query->count; i++) {
        Meaning source = query->choices[i];
        Term same = term_equal(terms, source.bits, target.bits);
        if (source.provenance)
            same = term_and(terms, same, term_equal(terms, source.provenance, target.provenance));
        matched = term_or(terms, matched, same);
    }
    return term_and(terms, matched, term_not(terms, target.poison));
}

bool claim_query_holds(Claims *claims, Claim *claim) {
    Values *values = claims->values;
    Query query = {.claims = claims, .claim = claim};
    Term assumption = NULL;
    if (claim->asked && claim->source) {
        Meaning source = values_meaning(values, claim->source),
                target = values_meaning(values, claim->asked);
        uint32_t worlds = values_support(values, target.bits).worlds | 1;
        // The source may read its operands as the target does, or all of them in one world.
        if (worlds & low_mask(WORLDS_MOVING) & ~UINT32_C(1))
            query.choices[query.count++] = source;
        for (uint32_t world = 0; world < WORLDS && query.count < COUNT_OF(query.choices); world++)
            if (worlds >> world & 1)
                query.choices[query.count++] = (Meaning){
                    values_collapse(values, source.bits, world), NULL,
                    source.provenance ? values_collapse(values, source.provenance, world) : NULL};
        lockstep_set_steps(claims->lockstep, claims->size);
        if (!lockstep_may_stand_in(claims->lockstep, claim->target))
            return false;
        // Where some pick makes the source poison, it allows anything.
        assumption = term_not(claims->terms, source.poison);
        if (term_is_false(assumption))
            return true;
    }
    return invariants_prove(claims->invariants, claim->place, assumption, make_goal, &query);
}
