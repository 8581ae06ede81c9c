// Statements that touch memory. Every pointer carries the bytes and the alignment that lie behind
// it, so an access can be of any type and at any offset and still be in bounds.
#include "fuzz/gen/state.h"

enum { OTHER_SPACE = 3 };

// Somewhere to access a value of `type`.
typedef struct {
    Value *pointer;
    Type *type;
    Facts facts;
} Place;

static Type *index_type(Gen *g, const Value *pointer) {
    return type_int(g->module, gen_chance(g, 25) ? 32 : type_index_bits(pointer->type));
}

// The flags that hold of an offset that is not negative and stays in the object.
static uint32_t inward_flags(Gen *g) {
    static const uint8_t flags[] = {
        FLAG_INBOUNDS | FLAG_NUSW, FLAG_INBOUNDS | FLAG_NUSW, 0, FLAGS_GEP, FLAG_NUW, FLAG_NUSW};
    return flags[gen_below(g, g->llvm_version >= 19 ? COUNT_OF(flags) : 3)];
}

// Moves the place by up to `offset` bytes, in multiples of `grain`.
static void advance(Gen *g, Place *place, Type *over, Value *const *indices, uint32_t count,
                    uint64_t offset, uint64_t grain) {
    place->pointer = build_gep(&g->at, over, place->pointer, indices, count, inward_flags(g));
    place->facts.size -= (uint32_t)offset;
    place->facts.align = (uint32_t)align_at_offset(place->facts.align, grain);
    place->facts.is_base = false;
}

static void advance_bytes(Gen *g, Place *place, uint32_t offset) {
    if (!offset && !gen_chance(g, 8))
        return;
    Value *index = const_int(index_type(g, place->pointer), offset);
    advance(g, place, type_int(g->module, 8), &index, 1, offset, offset);
    place->facts.pointee = NULL;
}

// A computed index below `count`, or NULL.
static Value *varying_index(Gen *g, Type *type, uint32_t count) {
    if (count > 1 && gen_chance(g, g->loop ? 10 : 50)) {
        Value *condition = gen_condition(g);
        return build_select(&g->at, condition, const_int(type, gen_below(g, count)),
                            const_int(type, count - 1));
    }
    Want want = {.class = CLASS_INT, .scalar = true, .steady = true, .counted = g->loop != NULL};
    const Item *item = count > 1 ? gen_find(g, want) : NULL;
    if (!item || item->value->type->bits < 8)
        return NULL;
    Value *index = item->value;
    if (!item->facts.limit || item->facts.limit > count) {
        bool is_power = !(count & (count - 1));
        index = build_binary(&g->at, is_power ? OP_AND : OP_UREM, index,
                             const_int(index->type, count - is_power), 0);
    }
    return gen_chance(g, 25) ? index : build_resize(&g->at, index, type, gen_chance(g, 50));
}

static bool wants_varying_index(Gen *g) {
    return !g->only_invariants && gen_chance(g, g->hides_address ? 80 : g->loop ? 22 : 6);
}

// Steps into a member of the place's aggregate.
static void descend(Gen *g, Place *place) {
    Type *whole = place->type;
    uint32_t member = gen_below(g, (uint32_t)whole->count);
    Type *part = type_member(whole, member);
    // Just past the last element, where the object goes on: with padding or with the next member.
    if (whole->kind == TYPE_ARRAY &&
        type_alloc_size(whole) + type_alloc_size(part) <= place->facts.size &&
        gen_sometimes(g, FEATURE_PUNNING, 30))
        member = (uint32_t)whole->count;
    uint64_t offset = type_member_offset(whole, member);
    Type *type =
        whole->kind == TYPE_STRUCT ? type_int(g->module, 32) : index_type(g, place->pointer);
    Value *indices[] = {const_zero(type), NULL};
    if (whole->kind == TYPE_ARRAY && wants_varying_index(g))
        indices[1] = varying_index(g, type, (uint32_t)whole->count);
    if (indices[1]) {
        uint64_t stride = type_alloc_size(part);
        advance(g, place, whole, indices, 2, stride * (whole->count - 1), stride);
    } else if (gen_chance(g, 35)) {
        advance_bytes(g, place, (uint32_t)offset);
    } else {
        indices[1] = const_int(type, member);
        advance(g, place, whole, indices, 2, offset, offset);
    }
    place->type = place->facts.pointee = part;
}

// Any type that fits, at any offset.
static void pun(Gen *g, Place *place) {
    uint32_t room = place->facts.size;
    Type *type = gen_chance(g, 12) ? gen_type(g) : gen_simple_type(g);
    if (place->type && type_is_vector(place->type) && gen_chance(g, 50))
        type =
            gen_chance(g, 30) ? type_vector(place->type->element, 2, false) : place->type->element;
    else if (room <= 16 && gen_chance(g, 15))
        type = type_int(g->module, 8 * room);
    // The collector must be able to tell what is a pointer.
    if (type_store_size(type) > room || !type_store_size(type) ||
        (type_is_reference(place->pointer->type) && !type_is_int(type) && !type_is_float(type)))
        type = type_int(g->module, 8U << gen_below(g, 32 - __builtin_clz(MIN(room, 8))));
    uint32_t size = (uint32_t)type_store_size(type);
    uint32_t stride = (uint32_t)type_alloc_size(type);
    uint32_t count = (room - size) / stride + 1;
    Value *index =
        wants_varying_index(g) ? varying_index(g, index_type(g, place->pointer), count) : NULL;
    if (index)
        advance(g, place, type, &index, 1, stride * (count - 1), stride);
    else if (gen_chance(g, 15))
        advance_bytes(g, place, gen_below(g, room - size + 1));
    else
        advance_bytes(g, place, stride * gen_below(g, gen_chance(g, 50) ? count : MIN(count, 2)));
    place->type = place->facts.pointee = type;
}

// Moves the place partly or wholly out of its object, and leaves its facts as they were. It must be
// used on some paths only, where a pass may drop the access but must not run it elsewhere.
static void stray(Gen *g, Place *place) {
    int64_t size = place->facts.size;
    int64_t offsets[] = {size, size - 1, size + 8, -1, -8};
    Type *type = index_type(g, place->pointer);
    Value *index = const_int(type, GEN_PICK(g, offsets));
    place->pointer = build_gep(&g->at, type_int(g->module, 8), place->pointer, &index, 1, 0);
    place->facts.align = 1;
}

static Place place_in(Gen *g, const Item *item) {
    Place place = {item->value, item->facts.pointee, item->facts};
    if (!place.type || type_alloc_size(place.type) > place.facts.size ||
        gen_sometimes(g, FEATURE_PUNNING, 45)) {
        pun(g, &place);
    } else {
        while (type_is_aggregate(place.type) && place.type->count && !gen_chance(g, 15))
            descend(g, &place);
    }
    if (place.pointer != item->value && gen_chance(g, 40))
        gen_offer_with(g, place.pointer, place.facts);
    if (g->nesting > (g->loop != NULL) && gen_sometimes(g, FEATURE_STRAY_POINTERS, 25))
        stray(g, &place);
    return place;
}

static const Item *find_memory(Gen *g, bool writable) {
    Want want = {.class = CLASS_PTR, .scalar = true, .steady = true, .size = 1};
    want.writable = writable;
    return gen_find(g, want);
}

static uint64_t access_align(Gen *g, const Place *place) {
    uint32_t way = gen_below(g, 10);
    return way == 9   ? 1
           : way == 8 ? place->facts.align
                      : MIN(place->facts.align, type_align(place->type));
}

static bool may_be_atomic(const Place *place) {
    uint64_t size = type_store_size(place->type);
    return place->type->kind < TYPE_VECTOR && type_bits(place->type) == 8 * size &&
           !(size & (size - 1)) && size <= place->facts.align;
}

static void qualify(Gen *g, Instr *access, const Place *place) {
    gen_tag_access(g, access, place->facts.object);
    if (!gen_sometimes(g, FEATURE_VOLATILE, 30))
        return;
    if (!may_be_atomic(place) || gen_chance(g, 50)) {
        access->flags |= FLAG_VOLATILE;
        return;
    }
    uint8_t orderings[] = {ORDER_UNORDERED, ORDER_UNORDERED, ORDER_MONOTONIC, ORDER_SEQ_CST,
                           access->opcode == OP_LOAD ? ORDER_ACQUIRE : ORDER_RELEASE};
    access->ordering = GEN_PICK(g, orderings);
    instr_set_align(access, type_store_size(place->type));
}

static Value *load_from(Gen *g, const Place *place) {
    Instr *load = build_load(&g->at, place->type, place->pointer, access_align(g, place));
    qualify(g, load, place);
    bool doubtful = place->facts.holds_doubt || type_scalar(place->type)->bits % 8;
    if (place->facts.read_only && gen_sometimes(g, FEATURE_PROMISES, 30))
        instr_set_metadata(load, MD_INVARIANT_LOAD, metadata_tuple(g->module, NULL, 0));
    doubtful |= gen_promise_load(g, load, doubtful);
    return gen_offer_with(g, &load->value, (Facts){.doubtful = doubtful})->value;
}

static void store_to(Gen *g, const Place *place, Value *value) {
    qualify(g, build_store(&g->at, value, place->pointer, access_align(g, place)), place);
}

static Value *value_for(Gen *g, const Place *place) {
    bool steady = !place->facts.takes_doubt;
    if (gen_chance(g, 25))
        return gen_constant(g, place->type, steady);
    return gen_value(g, (Want){.type = place->type, .steady = steady, .lasting = true});
}

void gen_load(Gen *g) {
    const Item *item = find_memory(g, false);
    if (item) {
        Place place = place_in(g, item);
        load_from(g, &place);
    }
}

void gen_store(Gen *g) {
    const Item *item = find_memory(g, true);
    if (item) {
        Place place = place_in(g, item);
        store_to(g, &place, value_for(g, &place));
    }
}

// Reads, changes and writes back one place.
void gen_update(Gen *g) {
    g->only_invariants = !gen_chance(g, 25);
    const Item *item = find_memory(g, true);
    Place place = item ? place_in(g, item) : (Place){0};
    g->only_invariants = false;
    if (item)
        store_to(g, &place, gen_derive(g, load_from(g, &place)));
}

static void write_rival(Gen *g, const Item *item, uint8_t scope) {
    Place place = {item->value, item->facts.pointee, item->facts};
    if (gen_sometimes(g, FEATURE_TBAA, 70))
        pun(g, &place);
    else
        place = place_in(g, item);
    g->only_invariants = g->hides_address = false;
    place.facts.object = &(Object){.scope = scope};
    uint32_t way = gen_below(g, 5);
    if (way < 2)
        store_to(g, &place, value_for(g, &place));
    else if (way < 4)
        load_from(g, &place);
    else
        store_to(g, &place, gen_derive(g, load_from(g, &place)));
}

// The two arms of a branch access what may be one place: the first plainly, the second by an index
// or by another pointer. Only one runs at a time, so their types and alias scopes may differ
// without a promise being broken.
void gen_rivals(Gen *g) {
    g->only_invariants = true;
    const Item *item = gen_find(
        g, (Want){.class = CLASS_PTR, .scalar = true, .steady = true, .writable = true, .size = 4});
    // A scope's promise holds for one trip, and a type's for the whole run.
    g->only_invariants = gen_sometimes(g, FEATURE_TBAA, 70);
    Value *condition =
        item && g->loop && !g->only_invariants && gen_chance(g, 70) ? gen_trip_test(g) : NULL;
    if (item && !condition)
        condition = gen_condition(g);
    g->only_invariants = false;
    if (!item)
        return;
    Label *arms[] = {gen_label(g), gen_label(g)};
    Label *join = gen_label(g);
    gen_fork(g, condition, arms[0], arms[1]);
    for (uint8_t i = 0; i < 2; i++) {
        gen_place(g, arms[i], 0);
        uint32_t depth = gen_pool_depth(g);
        const Item *other = i && gen_chance(g, 45) ? find_memory(g, true) : NULL;
        g->only_invariants = !i;
        g->hides_address = i && (!other || other == item);
        write_rival(g, other ? other : item, i);
        gen_end_arm(g, depth, join);
    }
    gen_place(g, join, 0);
}

void gen_atomic(Gen *g) {
    Type *nothing = type_simple(g->module, TYPE_VOID);
    const Item *item = gen_has(g, FEATURE_VOLATILE) ? find_memory(g, true) : NULL;
    if (!item)
        return;
    Place place = place_in(g, item);
    if (!may_be_atomic(&place) || !type_is_int(place.type) || place.facts.holds_doubt) {
        build_instr(&g->at, OP_FENCE, nothing, NULL, 0)->ordering = ORDER_SEQ_CST;
        return;
    }
    Value *operands[] = {place.pointer, value_for(g, &place), NULL};
    Instr *instr;
    if (gen_chance(g, 30)) {
        operands[2] = value_for(g, &place);
        Type *pair =
            type_struct(g->module, (Type *[]){place.type, type_int(g->module, 1)}, 2, false);
        instr = build_instr(&g->at, OP_CMPXCHG, pair, operands, 3);
        instr->predicate = ORDER_MONOTONIC;
    } else {
        instr = build_instr(&g->at, OP_ATOMICRMW, place.type, operands, 2);
        instr->predicate = (uint8_t)gen_below(g, RMW_UMIN + 1);
    }
    instr->ordering = gen_chance(g, 50) ? ORDER_SEQ_CST : ORDER_MONOTONIC;
    instr_set_align(instr, type_store_size(place.type));
    gen_offer(g, &instr->value);
}

// ---- Copies and fills

// `second` is the source, or the byte to fill with.
static void write_transfer(Gen *g, Intrinsic intrinsic, const Place *target, const Place *second,
                           Value *length) {
    Value *is_volatile = const_bool(g->module, gen_sometimes(g, FEATURE_VOLATILE, 20));
    Instr *call =
        build_intrinsic(&g->at, intrinsic, type_simple(g->module, TYPE_VOID),
                        (Value *[]){target->pointer, second->pointer, length, is_volatile}, 4);
    if (gen_chance(g, 30))
        return;
    const Place *places[] = {target, second};
    for (uint32_t i = 0; i < 2; i++)
        if (places[i]->facts.align)
            attr_list_set_parameter(
                g->module, &call->call->attrs, i,
                attr_set(g->module, &(Attr){.kind = ATTR_ALIGN, .number = places[i]->facts.align},
                         1));
}

static void write_fill(Gen *g, const Place *target, Value *length) {
    Place byte = {.type = type_int(g->module, 8), .facts.takes_doubt = target->facts.takes_doubt};
    byte.pointer = gen_chance(g, 35) ? const_zero(byte.type) : value_for(g, &byte);
    write_transfer(g, INTRINSIC_MEMSET, target, &byte, length);
}

// Returns false where the source will not do.
static bool write_copy(Gen *g, const Place *target, const Place *source, Value *length) {
    if (source->facts.holds_doubt && !target->facts.takes_doubt && target->facts.object &&
        value_as_op(target->facts.object->base, OP_ALLOCA))
        return false;
    bool may_overlap = !target->facts.object || !source->facts.object ||
                       target->facts.object == source->facts.object;
    bool moves = (may_overlap && target->pointer != source->pointer) || gen_chance(g, 15);
    write_transfer(g, moves ? INTRINSIC_MEMMOVE : INTRINSIC_MEMCPY, target, source, length);
    return true;
}

void gen_fill(Gen *g, const Item *target, uint32_t size) {
    Place place = {target->value, target->facts.pointee, target->facts};
    Value *length = const_int(type_int(g->module, 64), size);
    bool has_transfers = g->weights[STATEMENT_transfer] > 2;
    const Item *source =
        has_transfers && gen_chance(g, 40)
            ? gen_find(g, (Want){.type = target->value->type, .size = MAX(size, 1), .steady = true})
            : NULL;
    if (source && source->facts.object != target->facts.object &&
        write_copy(g, &place, &(Place){source->value, NULL, source->facts}, length))
        return;
    if (!place.type || (has_transfers && gen_chance(g, type_is_aggregate(place.type) ? 50 : 15)))
        write_fill(g, &place, length);
    else
        store_to(g, &place, value_for(g, &place));
}

// The start of an object, of a member, or anywhere.
static Place transfer_place(Gen *g, const Item *item) {
    Place place = {item->value, item->facts.pointee, item->facts};
    uint32_t way = gen_below(g, 10);
    if (way >= 8)
        advance_bytes(g, &place, gen_below(g, place.facts.size));
    else if (way >= 6)
        place = place_in(g, item);
    return place;
}

void gen_transfer(Gen *g) {
    Want want = {.type = type_ptr(g->module, 0), .steady = true, .size = 1};
    const Item *from = gen_chance(g, 25) ? NULL : gen_find(g, want);
    want.writable = true;
    const Item *to = gen_find(g, want);
    if (to && from && to->facts.object == from->facts.object && !gen_chance(g, 25))
        to = gen_find(g, want);
    if (!to)
        return;
    Place target = transfer_place(g, to);
    Place source = from ? transfer_place(g, from) : target;
    uint32_t size = MIN(target.facts.size, source.facts.size);
    if (gen_chance(g, 35))
        size = gen_below(g, size + 1);
    Type *type = index_type(g, target.pointer);
    Value *length = gen_chance(g, 6) ? varying_index(g, type, size + 1) : NULL;
    length = length ? build_resize(&g->at, length, type, false) : const_int(type, size);
    if (!from || !write_copy(g, &target, &source, length))
        write_fill(g, &target, length);
}

// ---- Pointers

static void select_pointer(Gen *g, const Item *item) {
    Place places[2] = {place_in(g, item)};
    Want want = {.type = item->value->type, .steady = true, .size = MIN(places[0].facts.size, 8)};
    const Item *other = want.size ? gen_find(g, want) : NULL;
    if (!other)
        return;
    places[1] = other == item || gen_chance(g, 40) ? place_in(g, other)
                                                   : (Place){other->value, NULL, other->facts};
    if (gen_sometimes(g, FEATURE_STRAY_POINTERS, 40))
        stray(g, &places[1]);
    Value *choice = build_select(&g->at, gen_condition(g), places[0].pointer, places[1].pointer);
    const Item *merged = gen_offer_with(g, choice, facts_merge(places[0].facts, places[1].facts));
    if (merged->facts.size && gen_chance(g, 60)) {
        Place place = place_in(g, merged);
        if (!merged->facts.read_only && gen_chance(g, 35))
            store_to(g, &place, value_for(g, &place));
        else
            load_from(g, &place);
    }
}

void gen_use_joined_pointer(Gen *g, uint32_t depth) {
    Want want = {
        .class = CLASS_PTR, .scalar = true, .steady = true, .size = 1, .from_depth = depth + 1};
    const Item *item = gen_find(g, want);
    if (!item || !value_as_op(item->value, OP_PHI) || gen_chance(g, 30))
        return;
    if (gen_chance(g, 40))
        gen_store(g);
    Place place = place_in(g, item);
    load_from(g, &place);
}

Value *gen_launder(Gen *g, Value *pointer) {
    Intrinsic intrinsic =
        gen_chance(g, 33) ? INTRINSIC_STRIP_INVARIANT_GROUP : INTRINSIC_LAUNDER_INVARIANT_GROUP;
    return &build_intrinsic(&g->at, intrinsic, pointer->type, &pointer, 1)->value;
}

// The same address by a way that analyses must look through, or must not.
static void disguise_pointer(Gen *g, const Item *item) {
    Value *pointer = item->value;
    Type *type = pointer->type;
    Type *integer = type_int(g->module, (uint32_t)type_bits(type));
    uint32_t way = gen_below(g, 8);
    if (way < 3) {
        pointer = gen_launder(g, pointer);
    } else if (way == 3) {
        pointer = build_cast(&g->at, OP_BITCAST, pointer, type);
    } else if (way == 4 && gen_has(g, FEATURE_VECTORS) && !g->spares_opt) {
        pointer = build_cast(&g->at, OP_BITCAST, pointer, type_vector(type, 1, false));
        pointer = build_cast(&g->at, OP_BITCAST, pointer, type);
    } else if (way == 5 && gen_has(g, FEATURE_PUNNING)) {
        pointer = build_cast(&g->at, OP_PTRTOINT, pointer, integer);
        pointer = build_cast(&g->at, OP_INTTOPTR, pointer, type);
    } else if (way == 6 && gen_has(g, FEATURE_POINTER_VALUES)) {
        pointer = build_cast(&g->at, OP_ADDRSPACECAST, pointer, type_ptr(g->module, OTHER_SPACE));
        pointer = build_cast(&g->at, OP_ADDRSPACECAST, pointer, type);
    } else {
        // Out of the object and back.
        int64_t away = gen_number(g, 8);
        for (uint32_t i = 0; i < 2; i++, away = -away) {
            Value *index = const_int(integer, away);
            pointer = build_gep(&g->at, type_int(g->module, 8), pointer, &index, 1, 0);
        }
    }
    gen_offer_with(g, pointer, item->facts);
}

void gen_pointer(Gen *g) {
    const Item *item = find_memory(g, false);
    if (!item)
        return;
    uint32_t way = gen_below(g, 10);
    if (way < 4) {
        select_pointer(g, item);
    } else if (way < 6) {
        Place place = place_in(g, item);
        gen_offer_with(g, place.pointer, place.facts);
    } else if (way < 9 && !type_is_reference(item->value->type)) {
        disguise_pointer(g, item);
    } else {
        Value *other = gen_existing(g, (Want){.type = item->value->type, .steady = true});
        gen_offer(g,
                  build_compare(&g->at, gen_chance(g, 50) ? ICMP_NE : ICMP_EQ, item->value, other));
    }
}

void gen_observe_slots(Gen *g) {
    for (uint32_t i = 0; i < g->root_count; i++) {
        const Item *item = g->roots[i];
        if (!value_as_op(item->value, OP_ALLOCA) || !item->facts.size || gen_chance(g, 20))
            continue;
        // A copy has no type, so it can read back what accesses of any type have left.
        if (gen_sometimes(g, FEATURE_TBAA, 50) ||
            (g->weights[STATEMENT_transfer] > 2 && gen_chance(g, 30))) {
            Type *bytes = type_array(type_int(g->module, 8), item->facts.size);
            Place sink = {&gen_global(g, "out", bytes, i % 2)->value, NULL, {.align = 1}};
            write_transfer(g, INTRINSIC_MEMCPY, &sink, &(Place){item->value, NULL, item->facts},
                           const_int(type_int(g->module, 64), item->facts.size));
        } else {
            Place place = place_in(g, item);
            load_from(g, &place);
        }
    }
}
