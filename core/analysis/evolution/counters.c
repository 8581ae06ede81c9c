// Recognizes recurrences. The value on the back edge must be the phi plus a step, by a short chain
// of additions; the closed form is then the start plus the sum of the steps so far. Where each link
// of the chain has a flag against wrapping, the phi is poison from the first wrap on, so that sum
// is also its exact number.
#include "core/analysis/evolution/internal.h"

enum { CHAIN_BUDGET = 32 };

typedef struct {
    Scev *scev;
    const Loop *loop;
    const Instr *phi;
    uint32_t budget;
} Chain;

// A link's operands. Those of checked arithmetic are the arguments of its call.
static Value *link_operand(const Instr *link, uint32_t index) {
    return link->opcode == OP_EXTRACTVALUE
               ? call_argument((const Instr *)instr_operand(link, 0), index)
               : instr_operand(link, index);
}

static Opcode link_opcode(const Instr *link) {
    Opcode opcode = link->opcode;
    checked_arithmetic_of(link, &opcode);
    return opcode;
}

// Which operands may lead on to the phi: the first so many.
static uint32_t link_operands(const Chain *chain, const Instr *link) {
    const LoopForest *forest = chain->scev->forest;
    if (!link || !loop_contains(forest, chain->loop, link->block) ||
        scev_width(link->value.type) < scev_width(chain->phi->value.type))
        return 0;
    switch (link_opcode(link)) {
    case OP_OR:
        return link->flags & FLAG_DISJOINT ? 2 : 0;
    case OP_ADD:
        return 2;
    case OP_SUB:
    case OP_GEP:
    case OP_TRUNC:
    case OP_SEXT:
    case OP_ZEXT:
        return 1;
    case OP_PHI:
        return loop_of(forest, link->block)->header == link->block ? 0 : link->operand_count;
    default:
        return 0;
    }
}

// Looks only at the shape, since describing a value that depends on the phi would make it a leaf.
static bool leads_to_phi(const Chain *chain, const Value *value, uint32_t *budget) {
    if (value == &chain->phi->value)
        return true;
    const Instr *link = value_as_instr(value);
    uint32_t count = link_operands(chain, link);
    for (uint32_t i = 0; i < count; i++) {
        if (!*budget)
            return false;
        --*budget;
        bool leads = leads_to_phi(chain, link_operand(link, i), budget);
        if (leads != (link->opcode == OP_PHI))
            return leads;
    }
    return count && link->opcode == OP_PHI;
}

// An undef step could differ in each iteration.
static const Poly *link_step(const Chain *chain, const Instr *link, uint32_t onward,
                             Reading reading) {
    Scev *scev = chain->scev;
    if (opcode_table[link->opcode].form == FORM_CAST)
        return reading == READ_BITS ? poly_constant(&scev->algebra, 0) : NULL;
    if (reading != READ_BITS && !flags_forbid_wrap(link, reading))
        return NULL;
    if (link->opcode == OP_GEP) {
        uint64_t undef_leaves = 0;
        const Poly *offset = gep_offset(scev, link, reading, &undef_leaves);
        return undef_leaves ? NULL : offset;
    }
    Value *step = link_operand(link, !onward);
    return scev_undef_leaves(scev, step)
               ? NULL
               : poly_affine(&scev->algebra, scev_read(scev, step, reading),
                             link_opcode(link) == OP_SUB ? -1 : 1, 0);
}

// How much more than the phi the value is, which leads to it.
static const Poly *distance(Chain *chain, const Value *value, Reading reading) {
    if (value == &chain->phi->value)
        return poly_constant(&chain->scev->algebra, 0);
    const Instr *link = value_as_instr(value);
    if (!chain->budget || !link_operands(chain, link))
        return NULL;
    chain->budget--;
    if (link->opcode == OP_PHI) {
        const Poly *common = distance(chain, instr_operand(link, 0), reading);
        for (uint32_t i = 1; common && i < link->operand_count; i++)
            common = distance(chain, instr_operand(link, i), reading) == common ? common : NULL;
        return common;
    }
    uint32_t onward = link_operands(chain, link) == 2 &&
                      !leads_to_phi(chain, link_operand(link, 0), &(uint32_t){CHAIN_BUDGET});
    const Poly *before = distance(chain, link_operand(link, onward), reading);
    return before ? poly_add(&chain->scev->algebra, before, link_step(chain, link, onward, reading))
                  : NULL;
}

// A phi that holds what another counter was in the last iteration, and starts one step before it.
static const Poly *describe_follower(Scev *scev, const Loop *loop, Value *start, Value *next) {
    const Instr *leader = value_as_instr(next);
    if (leader && leader->opcode == OP_ADD)
        leader = value_as_instr(instr_operand(leader, 0));
    if (!leader || leader->opcode != OP_PHI || leader->block != loop->header ||
        !type_is_int(next->type) || scev_undef_leaves(scev, next) || scev_undef_leaves(scev, start))
        return NULL;
    Algebra *algebra = &scev->algebra;
    const Poly *bits = scev_read(scev, next, READ_BITS), *first, *step;
    if (!poly_as_affine(algebra, bits, loop, &first, &step) ||
        poly_reduce(algebra, poly_subtract(algebra, first, step), next->type->bits) !=
            scev_read(scev, start, READ_BITS))
        return NULL;
    return poly_subtract(algebra, bits, step);
}

const Poly *counter_describe(Scev *scev, Description *description, const Loop *loop) {
    const TripCounts *trips = scev_trips(scev, loop);
    const Instr *phi = (const Instr *)description->value;
    if (!trips->latch)
        return NULL;
    Recurrence recurrence = {.loop = loop,
                             .start = phi_value_for(phi, trips->preheader),
                             .next = phi_value_for(phi, trips->latch)};
    Chain chain = {scev, loop, phi, CHAIN_BUDGET};
    if (!leads_to_phi(&chain, recurrence.next, &(uint32_t){CHAIN_BUDGET}))
        return describe_follower(scev, loop, recurrence.start, recurrence.next);

    Algebra *algebra = &scev->algebra;
    recurrence.steps[READ_BITS] = poly_reduce(algebra, distance(&chain, recurrence.next, READ_BITS),
                                              scev_width(phi->value.type));
    const Poly *total = poly_accumulate(algebra, recurrence.steps[READ_BITS], loop);
    if (!total)
        return NULL;
    for (Reading reading = READ_UNSIGNED; reading <= READ_SIGNED; reading++) {
        chain.budget = CHAIN_BUDGET;
        recurrence.steps[reading] = distance(&chain, recurrence.next, reading);
    }
    description->recurrence = arena_copy(scev->arena, &recurrence, sizeof(recurrence));
    description->undef_leaves = scev_undef_leaves(scev, recurrence.start);
    description->base = scev_base(scev, recurrence.start);
    return poly_add(algebra, scev_read(scev, recurrence.start, READ_BITS), total);
}
