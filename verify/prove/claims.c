// A depth-first search over rules, on a stack of its own. What an attempt has proved may rest on
// assumptions, so it is on a trail, and is forgotten if the attempt fails. Assumptions only help,
// so a failure is final. Each claim that holds is proved once unless an attempt around it fails.
#include "verify/prove/claims.h"

typedef enum { CLAIM_UNKNOWN, CLAIM_ASSUMED, CLAIM_PROVED, CLAIM_FAILED } ClaimState;

// A claim; or a binding, whose `claim.target` is what the choice picks.
struct ClaimEntry {
    Claim claim;
    ClaimState state;
    ClaimEntry *cause; // of a failure: what its first attempt could not get
    uint32_t splits;   // while assumed: how many splits are under way above it
};

struct ClaimFrame {
    ClaimEntry *entry;
    const Rule *rule; // the next to try
    uint32_t variant;
    uint32_t first; // of what the attempt needs
    uint32_t next;
    uint32_t trail;
    uint32_t splits;     // under way, with this attempt
    uint32_t unrollings; // splits of arithmetic since the latest split of plain phis
    bool is_circular;    // an attempt failed only because it led back to an assumption
};

static const Rule *rules_for(Claim claim) {
    switch (claim.relation) {
    case REFINES:
        return claim.source->type            ? value_rules
               : node_is_bytes(claim.source) ? bytes_rules
                                             : memory_rules;
    case IMPLIES:
        return check_rules;
    case SPOILS:
        return spoils_rules;
    case STEADY:
        return steady_rules;
    case SEPARABLE:
        return separable_rules;
    case BASED:
        return based_rules;
    case ROOTED:
        return rooted_rules;
    }
    UNREACHABLE();
}

static bool is_evident(Lockstep *lockstep, Claim claim) {
    switch (claim.relation) {
    case REFINES:
        return claim.source == claim.target || (node_is_all(claim.source, CONST_POISON) &&
                                                lockstep_may_stand_in(lockstep, claim.target));
    case IMPLIES:
        return claim.source == claim.target || claim.target == lockstep->graph->truth[true] ||
               claim.source == lockstep->graph->truth[false];
    case SPOILS:
        return claim.source == claim.target || node_is_never_poison(claim.target) ||
               (claim.source && node_is_all(claim.source, CONST_POISON));
    case STEADY:
    case SEPARABLE:
        return is_relaxed(lockstep, RELAX_UNDEF_DUPLICATED);
    case BASED:
    case ROOTED:
        return false;
    }
    UNREACHABLE();
}

void claims_need(Lockstep *lockstep, Claim claim) {
    if (!is_evident(lockstep, claim))
        VEC_PUSH(lockstep->arena, &lockstep->needed, claim);
}

static bool entry_matches(const void *item, const void *wanted) {
    const Claim *a = item, *b = wanted;
    return a->source == b->source && a->target == b->target && a->relation == b->relation &&
           a->cut == b->cut;
}

static ClaimEntry *entry_of(Lockstep *lockstep, Claim claim) {
    uint64_t nodes = (uint64_t)(claim.source ? claim.source->id : 0) << 32 |
                     (claim.target ? claim.target->id : 0);
    uint64_t hash = hash_mix(nodes, (uint64_t)claim.cut << 8 | claim.relation);
    ClaimEntry *entry = map_find(&lockstep->entries, hash, entry_matches, &claim);
    if (!entry) {
        entry = ARENA_NEW(lockstep->arena, ClaimEntry);
        entry->claim = claim;
        map_add(lockstep->arena, &lockstep->entries, hash, entry);
    }
    return entry;
}

bool claims_bind(Lockstep *lockstep, Node *choice, Node *target) {
    ClaimEntry *entry = map_get(&lockstep->bindings, choice->id);
    if (!entry) {
        entry = ARENA_NEW(lockstep->arena, ClaimEntry);
        map_put(lockstep->arena, &lockstep->bindings, choice->id, entry);
    }
    if (entry->state == CLAIM_UNKNOWN) {
        *entry = (ClaimEntry){.claim.target = target, .state = CLAIM_PROVED};
        VEC_PUSH(lockstep->arena, &lockstep->trail, entry);
    }
    return entry->claim.target == target;
}

// ---- The split

// Between the node and the phis of that block, values are computed and not only moved about.
static bool computes(const Node *node, uint32_t anchor) {
    enum { HIGHEST_PLUMBING = 5 };
    while (node && node_is_hole(node))
        node = node->operands[0];
    if (!node || node->anchor != anchor)
        return false;
    if (node->height > HIGHEST_PLUMBING ||
        (node->kind == NODE_OPERATION && opcode_table[node->instr->opcode].form != FORM_CAST &&
         node->instr->opcode != OP_EXTRACTELEMENT && node->instr->opcode != OP_EXTRACTVALUE))
        return true;
    for (uint32_t i = 0; i < node->count; i++)
        if (computes(node->operands[i], anchor))
            return true;
    return false;
}

static bool is_splittable(const Node *node, uint32_t anchor) {
    enum { HIGHEST = 24 };
    if (!node || node->anchor != anchor)
        return true;
    return !node->pinned && node->height < (node_is_hole(node) ? UINT8_MAX : HIGHEST);
}

static void need_on_edge(Lockstep *lockstep, Claim claim, const ProductBlock *block,
                         uint32_t edge) {
    Product *product = lockstep->product;
    if (claim.source)
        claim.source = product_translate(product, claim.source, block, edge);
    if (claim.target)
        claim.target = product_translate(product, claim.target, block, edge);
    bool asks_no_poison = claim.relation == SPOILS ||
                          (claim.relation == REFINES && node_is_all(claim.source, CONST_UNDEF) &&
                           lockstep_may_stand_in(lockstep, claim.target));
    uint32_t from = product_index(block->predecessors.items[edge]->from);
    if (!asks_no_poison || node_is_never_poison(claim.target) ||
        !lockstep_is_defined_in(lockstep, claim.target, from))
        claims_need(lockstep, claim);
}

RuleResult rule_split(Lockstep *lockstep, Claim claim, uint32_t variant) {
    // Around a loop, a computation grows with each split, so only a few in a row are tried.
    enum { MOST_UNROLLINGS = 3 };
    (void)variant;
    uint32_t anchor =
        MAX(claim.source ? claim.source->anchor : 0, claim.target ? claim.target->anchor : 0);
    if (!anchor || !is_splittable(claim.source, anchor) || !is_splittable(claim.target, anchor))
        return RULE_FAILS;
    ClaimFrame *frame = &VEC_LAST(&lockstep->frames);
    bool unrolls = computes(claim.source, anchor) || computes(claim.target, anchor);
    if (unrolls && frame->unrollings == MOST_UNROLLINGS)
        return RULE_FAILS;
    frame->unrollings = unrolls ? frame->unrollings + 1 : 0;
    frame->splits++;
    const ProductBlock *block = lockstep->product->blocks.items[anchor];
    lockstep->fuel -= block->predecessors.count;
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        if (!block->predecessors.items[i]->from->doomed)
            need_on_edge(lockstep, claim, block, i);
    return RULE_APPLIES;
}

// ---- The search

static void undo_attempt(Lockstep *lockstep, ClaimFrame *frame) {
    while (lockstep->trail.count > frame->trail)
        VEC_POP(&lockstep->trail)->state = CLAIM_UNKNOWN;
    lockstep->needed.count = frame->next = frame->first;
    frame->splits = frame->entry->splits;
    frame->unrollings = frame == lockstep->frames.items ? 0 : frame[-1].unrollings;
}

static bool next_attempt(Lockstep *lockstep, ClaimFrame *frame) {
    while (*frame->rule && --lockstep->fuel > 0) {
        undo_attempt(lockstep, frame);
        RuleResult result = (*frame->rule)(lockstep, frame->entry->claim, frame->variant++);
        if (result != RULE_HAS_VARIANTS) {
            frame->rule++;
            frame->variant = 0;
        }
        if (result != RULE_FAILS)
            return true;
    }
    undo_attempt(lockstep, frame);
    return false;
}

// Whether the claim is settled, or its first attempt is under way.
static bool open_claim(Lockstep *lockstep, Claim claim) {
    ClaimEntry *entry = entry_of(lockstep, claim);
    ClaimFrame *parent = lockstep->frames.count ? &VEC_LAST(&lockstep->frames) : NULL;
    uint32_t splits = parent ? parent->splits : 0;
    if (entry->state == CLAIM_ASSUMED && entry->splits == splits) {
        parent->is_circular = true;
        return false;
    }
    if (entry->state == CLAIM_FAILED && parent && !parent->entry->cause)
        parent->entry->cause = entry;
    if (entry->state != CLAIM_UNKNOWN)
        return entry->state != CLAIM_FAILED;
    entry->cause = NULL;
    entry->state = CLAIM_ASSUMED;
    entry->splits = splits;
    VEC_PUSH(lockstep->arena, &lockstep->frames,
             (ClaimFrame){.entry = entry,
                          .rule = rules_for(claim),
                          .first = lockstep->needed.count,
                          .trail = lockstep->trail.count});
    // As if an attempt had failed: the search then starts the first.
    return false;
}

bool claims_prove(Lockstep *lockstep, Claim claim) {
    if (is_evident(lockstep, claim))
        return true;
    bool holds = open_claim(lockstep, claim);
    while (lockstep->frames.count) {
        ClaimFrame *frame = &VEC_LAST(&lockstep->frames);
        ClaimEntry *entry = frame->entry;
        if (!holds && !(holds = next_attempt(lockstep, frame))) {
            entry->state = frame->is_circular ? CLAIM_UNKNOWN : CLAIM_FAILED;
            if (--lockstep->frames.count && !frame[-1].entry->cause)
                frame[-1].entry->cause = entry;
        } else if (frame->next < lockstep->needed.count) {
            holds = open_claim(lockstep, lockstep->needed.items[frame->next++]);
        } else {
            entry->state = CLAIM_PROVED;
            VEC_PUSH(lockstep->arena, &lockstep->trail, entry);
            lockstep->needed.count = frame->first;
            lockstep->frames.count--;
        }
    }
    lockstep->trail.count = 0;
    return holds;
}

void claims_explain(Lockstep *lockstep, Claim claim, Buffer *out) {
    static const char *const relations[] = {
        [REFINES] = "is refined by", [IMPLIES] = "implies",         [SPOILS] = "is poison with",
        [STEADY] = "is never undef", [SEPARABLE] = "may be cut up", [BASED] = "is in the object of",
        [ROOTED] = "has the base"};
    enum { LONGEST_CHAIN = 1000, SHOWN = 3 };
    const ClaimEntry *chain[LONGEST_CHAIN];
    uint32_t count = 0;
    for (const ClaimEntry *at = entry_of(lockstep, claim); at && count < LONGEST_CHAIN;
         at = at->cause)
        chain[count++] = at;
    for (uint32_t i = 0; i < count; i++) {
        Claim open = chain[i]->claim;
        if (i && i + SHOWN < count)
            continue;
        buffer_puts(out, i ? "  for want of: " : "  open: ");
        if (open.source)
            graph_print(out, open.source);
        buffer_printf(out, "%s %s", open.source ? "\n     " : "nothing", relations[open.relation]);
        if (open.target) {
            buffer_putc(out, ' ');
            graph_print(out, open.target);
        }
        buffer_putc(out, '\n');
    }
}
