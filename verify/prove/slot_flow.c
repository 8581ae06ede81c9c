// Escape analysis on the value graph. The carriers are the nodes through which an address passes
// unobserved: constant geps, phis, selects, and whole pointers in the cells of private slots. They
// are found backwards from what a run accessed or let escape. Then the places that each may point
// to spread forwards from the slots. A carrier with too many places lets them all escape.
#include "verify/prove/slots.h"

enum { MOST_PLACES = 8 };

typedef struct {
    Slot *slot;
    int64_t offset;
} Place;

typedef struct Carrier Carrier;
struct Carrier {
    Node *node;
    VEC(Carrier *) users;
    Place places[MOST_PLACES];
    uint32_t count;
    uint32_t sent;  // how many of the places its users have
    bool elsewhere; // it may also be something else
    bool escapes;
    bool queued;
};

typedef struct {
    Slots *slots;
    Product *product;
    Arena *arena;
    Map carriers;
    VEC(Carrier *) all;
    VEC(Carrier *) work;
} Flow;

static Carrier *carrier_of(Flow *flow, Node *node) {
    Carrier *carrier = map_get(&flow->carriers, node->id);
    if (!carrier) {
        carrier = ARENA_NEW(flow->arena, Carrier);
        carrier->node = node;
        map_put(flow->arena, &flow->carriers, node->id, carrier);
        VEC_PUSH(flow->arena, &flow->all, carrier);
    }
    return carrier;
}

static void enqueue(Flow *flow, Carrier *carrier) {
    if (!carrier->queued)
        VEC_PUSH(flow->arena, &flow->work, carrier);
    carrier->queued = true;
}

// Pointers of another address space, and parts of pointers, are not followed.
static bool passes_whole(const Node *node) {
    if (node->kind == NODE_DECODE)
        return type_is_ptr(node->type);
    return node->kind != NODE_SLICE && node->kind != NODE_JOIN;
}

static void add_inputs(Flow *flow, Carrier *carrier) {
    Node *node = carrier->node;
    Node *const *inputs = node->operands;
    uint32_t count = node->kind == NODE_JOIN ? node->count : 1;
    bool merges = node->kind == NODE_PHI || node_is_if(node);
    if (node->kind == NODE_SLOT) {
        carrier->places[carrier->count++].slot = slots_find(flow->slots, node);
        count = 0;
    } else if (node->kind == NODE_PHI) {
        inputs = product_incoming(flow->product, node);
        count = flow->product->blocks.items[node->anchor]->predecessors.count;
    } else if (merges) {
        inputs++;
        count = 2;
    }
    bool follows = passes_whole(node) && (!merges || flow->slots->follows_merges);
    for (uint32_t i = 0; i < count; i++) {
        carrier->elsewhere |= !inputs[i]->has_slot || !follows;
        if (!inputs[i]->has_slot)
            continue;
        Carrier *input = carrier_of(flow, inputs[i]);
        if (follows)
            VEC_PUSH(flow->arena, &input->users, carrier);
        else
            input->escapes = true;
        flow->slots->has_merged |=
            merges && !follows && address_of(inputs[i]).base->kind == NODE_SLOT;
    }
    enqueue(flow, carrier);
}

// False if the address cannot be followed through the node.
static bool step(const Flow *flow, const Node *node, Place *place) {
    Stride stride;
    if (node->kind == NODE_DECODE)
        return node->type == place->slot->alloca->value.type;
    if (!node->base)
        return true;
    if (!address_stride(node->instr, node->operands, &stride) ||
        (flow->slots->side == TARGET &&
         !slot_allows_step(place->slot, place->offset, node->flags, &stride)))
        return false;
    place->offset += stride.total;
    return address_offset_fits(node->type, place->offset);
}

static void receive(Flow *flow, Carrier *carrier, Place place) {
    bool followed = place.slot->state != SLOT_PUBLIC && step(flow, carrier->node, &place);
    for (uint32_t i = 0; followed && i < carrier->count; i++)
        if (carrier->places[i].slot == place.slot && carrier->places[i].offset == place.offset)
            return;
    if (followed && carrier->count < MOST_PLACES) {
        carrier->places[carrier->count++] = place;
    } else {
        place.slot->escapes = true;
        if (carrier->elsewhere)
            return;
        carrier->elsewhere = true;
    }
    enqueue(flow, carrier);
}

static void spread(Flow *flow) {
    while (flow->work.count) {
        Carrier *carrier = VEC_POP(&flow->work);
        carrier->queued = false;
        uint32_t from = carrier->sent, to = carrier->sent = carrier->count;
        for (uint32_t i = 0; i < carrier->users.count; i++) {
            Carrier *user = carrier->users.items[i];
            if (carrier->elsewhere && !user->elsewhere) {
                user->elsewhere = true;
                enqueue(flow, user);
            }
            for (uint32_t k = from; k < to; k++)
                receive(flow, user, carrier->places[k]);
        }
    }
}

static void mark_escapes(const Flow *flow) {
    for (uint32_t i = 0; i < flow->all.count; i++) {
        const Carrier *carrier = flow->all.items[i];
        for (uint32_t k = 0; carrier->escapes && k < carrier->count; k++)
            carrier->places[k].slot->escapes = true;
    }
}

// An instruction that the product runs twice may give the same touch twice, which does no harm.
static void add_touches(Flow *flow, const SlotUse *use, bool *goes_elsewhere) {
    const Carrier *carrier = use->node->has_slot ? carrier_of(flow, use->node) : NULL;
    bool *elsewhere = &goes_elsewhere[2 * use->instr->value.id + use->which];
    *elsewhere |= !carrier || carrier->elsewhere;
    for (uint32_t i = 0; carrier && i < carrier->count; i++) {
        Place place = carrier->places[i];
        *elsewhere |= place.slot->state != SLOT_PRIVATE;
        if (place.slot->state == SLOT_PRIVATE)
            slots_add_touch(flow->slots, (Touch){.instr = use->instr,
                                                 .which = use->which,
                                                 .slot = place.slot,
                                                 .offset = place.offset,
                                                 .size = use->size});
    }
}

bool slots_follow(Slots *slots, Product *product) {
    Flow flow = {.slots = slots, .product = product, .arena = slots->arena};
    for (uint32_t i = 0; i < slots->list.count; i++)
        slots->list.items[i]->escapes = false;
    for (uint32_t i = 0; i < slots->uses.count; i++) {
        const SlotUse *use = &slots->uses.items[i];
        if (use->node->has_slot)
            carrier_of(&flow, use->node)->escapes |= !use->instr;
    }
    for (uint32_t i = 0; i < flow.all.count; i++)
        add_inputs(&flow, flow.all.items[i]);
    spread(&flow);
    mark_escapes(&flow);

    bool changed = false;
    slots->has_undecided = false;
    for (uint32_t i = 0; i < slots->list.count; i++) {
        Slot *slot = slots->list.items[i];
        if (slot->state == SLOT_PRIVATE && slot->escapes)
            product->failure = "the uses of a stack slot could not be followed";
        if (slot->state == SLOT_UNDECIDED && !slot->escapes) {
            slot->state = SLOT_PRIVATE;
            changed = true;
        }
        slots->has_undecided |= slot->state == SLOT_UNDECIDED;
    }
    if (!changed)
        return false;
    slots->touches.count = 0;
    for (uint32_t i = 0; i < slots->list.count; i++)
        slots->list.items[i]->first_touch = 0;
    bool *goes_elsewhere = ARENA_ARRAY(slots->arena, bool, 2 * slots->function->value_count);
    for (uint32_t i = 0; i < slots->uses.count; i++)
        if (slots->uses.items[i].instr)
            add_touches(&flow, &slots->uses.items[i], goes_elsewhere);
    for (uint32_t i = 0; i < slots->touches.count; i++) {
        Touch *touch = &slots->touches.items[i];
        touch->goes_elsewhere = goes_elsewhere[2 * touch->instr->value.id + touch->which];
    }
    return true;
}
