// Refinement between bytes, and between memories.
//
// "Equal but for these bytes" needs no relation of its own: the source's memory gets a write of
// poison there, a hole. A store that the target delays is compared with what the source's memory
// holds at that place, and leaves a hole that absorbs the source's own stores to it.
//
// Every pointer here is one that its side accesses, so it is a single value. Where the source's
// is refined by the target's, they are therefore the same.
#include "verify/prove/claims.h"

#include "core/ir/effects.h"
#include "verify/symbolic/bytes.h"

enum { LONGEST_WALK = 256 };

// The two may be one address, and then `inner` lies `*offset` bytes into `outer`.
static bool may_lie_within(Extent inner, Extent outer, uint64_t *offset) {
    Address from = extent_address(outer), to = extent_address(inner);
    *offset = (uint64_t)(to.offset - from.offset);
    bool look_alike = from.base->shape == to.base->shape ||
                      (from.base->kind == NODE_PHI) != (to.base->kind == NODE_PHI);
    return from.base->type == to.base->type && look_alike && outer.size != NODE_WHOLE_OBJECT &&
           to.offset >= from.offset && inner.size <= outer.size &&
           *offset <= outer.size - inner.size;
}

// A pointer that may never be accessed may be poison, which every other refines. The claim then
// goes the other way.
static RuleResult need_same_pointer(Lockstep *lockstep, Node *source, bool is_unsure,
                                    Node *target) {
    return is_unsure ? need_refines(lockstep, target, source)
                     : need_refines(lockstep, source, target);
}

static void need_same_base(Lockstep *lockstep, Extent source, Extent target) {
    need_same_pointer(lockstep, extent_address(source).base, source.is_unsure,
                      extent_address(target).base);
}

// ---- Reads

// What a slot holds on entry or after a lifetime marker; NULL for all else. Where it is not known
// whether that is undef or poison, undef is right for the source.
static Node *fresh_content(Graph *graph, const Node *memory, Extent extent, bool is_source) {
    const Node *slot = extent_address(extent).base;
    if (slot->kind != NODE_SLOT || extent.size == NODE_WHOLE_OBJECT)
        return NULL;
    bool is_marker = memory->kind == NODE_AFTER && instr_is_lifetime_marker(memory->instr) &&
                     memory->operands[2] == slot;
    if (is_marker && instr_intrinsic(memory->instr) == INTRINSIC_LIFETIME_END)
        return bytes_all(graph, CONST_POISON, extent.size);
    return is_marker || (memory->kind == NODE_START && (is_source || !slot->flags))
               ? bytes_all(graph, CONST_UNDEF, extent.size)
               : NULL;
}

// The latest memory that may have changed those bytes.
static Node *skip_others(Lockstep *lockstep, Node *memory, Extent extent) {
    if (alias_is_constant(&lockstep->aliasing, extent))
        return graph_start(lockstep->graph);
    for (uint32_t steps = 0; steps < LONGEST_WALK; steps++, memory = memory->operands[0]) {
        lockstep->fuel--;
        if (memory->kind == NODE_AFTER
                ? !alias_event_spares(&lockstep->aliasing, memory, extent)
                : memory->kind != NODE_WRITE ||
                      !alias_are_disjoint(&lockstep->aliasing, extent, extent_of(memory)))
            break;
    }
    return memory;
}

// A read that a write at the same base covers in part is cut where the write starts or ends.
static Node *cut_at_write(Graph *graph, Node *read, const Node *write) {
    Address from = extent_address(extent_of(read)), to = extent_address(extent_of(write));
    if (from.base != to.base || read->size == NODE_WHOLE_OBJECT)
        return read;
    int64_t start = MAX(to.offset - from.offset, 0);
    int64_t end =
        MIN(to.offset - from.offset + (int64_t)write->operands[2]->size, (int64_t)read->size);
    Node *parts[3];
    uint32_t count = 0;
    if (start > 0)
        parts[count++] = bytes_slice(graph, read, 0, (uint64_t)start);
    parts[count++] =
        bytes_slice(graph, write->operands[2], (uint64_t)(from.offset + start - to.offset),
                    (uint64_t)(end - start));
    if (end < (int64_t)read->size)
        parts[count++] = bytes_slice(graph, read, (uint64_t)end, read->size - (uint64_t)end);
    return bytes_join(graph, parts, count);
}

// What a read gives, told by the memory further back; the read itself if nothing is known. A write
// at another node's pointer answers it only on the source's side.
static Node *look_back(Lockstep *lockstep, Node *read, bool is_source) {
    Graph *graph = lockstep->graph;
    Extent extent = extent_of(read);
    Node *known = bytes_of_constant(graph, extent_address(extent), extent.size);
    Node *memory = known ? NULL : skip_others(lockstep, read->operands[0], extent);
    if (known || (known = fresh_content(graph, memory, extent, is_source)))
        return known;
    Node *operands[] = {memory, read->operands[1]};
    if (memory != read->operands[0])
        return graph_rebuild(graph, read, operands);
    if (memory->kind == NODE_WRITE) {
        uint64_t offset = 0;
        if (!is_source || !may_lie_within(extent, extent_of(memory), &offset))
            return cut_at_write(graph, read, memory);
        need_same_base(lockstep, extent_of(memory), extent);
        return bytes_slice(graph, memory->operands[2], offset, extent.size);
    }
    if (memory->kind != NODE_IF)
        return read;
    Node *arms[2];
    for (uint32_t i = 0; i < 2; i++) {
        operands[0] = memory->operands[1 + i];
        arms[i] = graph_rebuild(graph, read, operands);
    }
    return graph_with_arms(graph, memory, arms[0], arms[1]);
}

static Node *forwarded(Lockstep *lockstep, Node *node, bool is_source) {
    Node *bytes = node->kind == NODE_DECODE ? node->operands[0] : node;
    if (bytes->kind != NODE_READ)
        return node;
    // Reading through such a pointer is undefined, so the source never gets this far.
    if (is_source && bytes->size != NODE_WHOLE_OBJECT &&
        (node_is_all(bytes->operands[1], CONST_UNDEF) ||
         node_is_all(bytes->operands[1], CONST_POISON)))
        bytes = bytes_all(lockstep->graph, CONST_POISON, bytes->size);
    else
        bytes = look_back(lockstep, bytes, is_source);
    return node->kind == NODE_DECODE ? bytes_decode(lockstep->graph, node->type, bytes) : bytes;
}

// Variant 0 looks back from the source's read, variant 1 from the target's.
RuleResult rule_forward_load(Lockstep *lockstep, Claim claim, uint32_t variant) {
    Node *source = variant ? claim.source : forwarded(lockstep, claim.source, true);
    if (source != claim.source) {
        need_refines(lockstep, source, claim.target);
        return RULE_HAS_VARIANTS;
    }
    Node *target = forwarded(lockstep, claim.target, false);
    return target == claim.target ? RULE_FAILS : need_refines(lockstep, source, target);
}

// Variant 0 compares the bases, variant 1 the pointers as they are.
static RuleResult need_same_place(Lockstep *lockstep, Extent source, Extent target,
                                  uint32_t variant) {
    Address from = extent_address(source), to = extent_address(target);
    bool by_base = from.offset == to.offset && from.base->type == to.base->type;
    bool by_pointer =
        source.offset == target.offset && source.pointer->type == target.pointer->type;
    if (source.size != target.size || (!by_base && !by_pointer))
        return RULE_FAILS;
    if (!by_base || variant)
        return need_same_pointer(lockstep, source.pointer, source.is_unsure, target.pointer);
    need_same_base(lockstep, source, target);
    return by_pointer && (source.pointer->base || target.pointer->base) &&
                   from.base->shape != to.base->shape
               ? RULE_HAS_VARIANTS
               : RULE_APPLIES;
}

bool memory_claims_cover(Lockstep *lockstep, Node *pointer) {
    return !lockstep->product->has_unpaired_slots ||
           !alias_may_be_unpaired_slot(&lockstep->aliasing, pointer);
}

static uint32_t loop_depth(Product *product, Side side, const Instr *instr) {
    const Loop *loop = loop_of(product_side_loops(product, side), instr->block);
    return loop ? loop->depth : 0;
}

// In a race, two executions of an atomic load may differ. So one of the source's stands for one of
// the target's, which does not run more often.
static bool is_repeated(Lockstep *lockstep, Node *source, Node *target) {
    Product *product = lockstep->product;
    return source->instr->block->function != product->question->source ||
           target->instr->block->function != product->question->target ||
           loop_depth(product, TARGET, target->instr) >
               loop_depth(product, SOURCE, source->instr) ||
           !claims_bind(lockstep, source, target);
}

// In a race, a read that is not atomic gives undef.
static bool are_reads(Lockstep *lockstep, Claim claim) {
    return claim.source->kind == NODE_READ && claim.target->kind == NODE_READ &&
           !(claim.source->flags & ~claim.target->flags) &&
           memory_claims_cover(lockstep, claim.target->operands[1]) &&
           !(claim.source->flags && is_repeated(lockstep, claim.source, claim.target));
}

static RuleResult rule_same_read(Lockstep *lockstep, Claim claim, uint32_t variant) {
    if (!are_reads(lockstep, claim))
        return RULE_FAILS;
    RuleResult result =
        need_same_place(lockstep, extent_of(claim.source), extent_of(claim.target), variant);
    need_refines(lockstep, claim.source->operands[0], claim.target->operands[0]);
    return result;
}

static Node *with_hole(Lockstep *lockstep, Node *memory, Extent extent) {
    for (const Node *hole = memory; node_is_hole(hole); hole = hole->operands[0])
        if (hole->operands[1] == extent.pointer && hole->number == extent.offset &&
            hole->operands[2]->size == extent.size)
            return memory;
    Node model = {.kind = NODE_WRITE,
                  .number = extent.offset,
                  .flags = extent.is_unsure ? NODE_FLAG_UNSURE : 0,
                  .count = 3};
    Node *poison = bytes_all(lockstep->graph, CONST_POISON, extent.size);
    return graph_intern(lockstep->graph, &model, (Node *[]){memory, extent.pointer, poison});
}

// A type keeps a store apart only in the runs that make it. The hole also hides all other stores to
// its place, so each of those must be apart from the read too.
static bool hole_spares(Lockstep *lockstep, Extent hole, Extent read) {
    Aliasing *aliasing = &lockstep->aliasing;
    if (!alias_are_disjoint(aliasing, hole, read))
        return false;
    hole.instr = NULL;
    if (alias_are_disjoint(aliasing, hole, read))
        return true;
    uint64_t offset = 0;
    for (uint32_t i = 0; i < lockstep->stores.count; i++) {
        Extent store = lockstep->stores.items[i];
        if ((may_lie_within(store, hole, &offset) || may_lie_within(hole, store, &offset)) &&
            !alias_are_disjoint(aliasing, store, hole) &&
            !alias_are_disjoint(aliasing, store, read))
            return false;
    }
    lockstep->fuel -= lockstep->stores.count / 16;
    return true;
}

// The memories need not agree where the target delays stores, if the read is elsewhere.
static RuleResult rule_read_beside_holes(Lockstep *lockstep, Claim claim, uint32_t variant) {
    enum { MOST_HOLES = 200 };
    if (!are_reads(lockstep, claim))
        return RULE_FAILS;
    lockstep_find_sunk_stores(lockstep);
    Node *memory = claim.source->operands[0];
    uint32_t anchor = MAX(memory->anchor, claim.target->operands[0]->anchor), holes = 0;
    for (uint32_t i = 0; i < lockstep->sunk_stores.count && holes < MOST_HOLES; i++) {
        const SunkStore *store = &lockstep->sunk_stores.items[i];
        lockstep->fuel--;
        if (store->extent.pointer->anchor == anchor || store->block < anchor ||
            !product_dominates(lockstep->product, store->extent.pointer->anchor, anchor) ||
            !(hole_spares(lockstep, store->extent, extent_of(claim.source)) ||
              hole_spares(lockstep, store->extent, extent_of(claim.target))))
            continue;
        memory = with_hole(lockstep, memory, store->extent);
        holes++;
    }
    if (!holes)
        return RULE_FAILS;
    RuleResult result =
        need_same_place(lockstep, extent_of(claim.source), extent_of(claim.target), variant);
    need_refines(lockstep, memory, claim.target->operands[0]);
    return result;
}

// ---- Bytes

static RuleResult rule_same_bytes(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *source = claim.source, *target = claim.target;
    if (node_is_all(source, CONST_UNDEF) && lockstep_may_stand_in(lockstep, target))
        return need_spoils(lockstep, NULL, target);
    if (source->kind == NODE_ENCODE && node_is_all(target, CONST_UNDEF) &&
        bytes_is_whole_scalar(type_scalar(source->operands[0]->type)))
        return need_refines(lockstep, source->operands[0],
                            bytes_decode(lockstep->graph, source->operands[0]->type, target));
    if (source->kind != target->kind ||
        (source->kind != NODE_ENCODE && source->kind != NODE_FILL && source->kind != NODE_SLICE))
        return RULE_FAILS;
    Node *from = source->operands[0], *to = target->operands[0];
    if (from->type != to->type || (source->kind == NODE_SLICE &&
                                   (source->number != target->number || from->size != to->size)))
        return RULE_FAILS;
    return need_refines(lockstep, from, to);
}

// Where to halve a long join, so that taking it apart does not take quadratic time; otherwise 0.
static uint64_t middle_of(const Node *bytes) {
    enum { FEW = 16 };
    uint64_t middle = 0;
    for (uint32_t i = 0; bytes->kind == NODE_JOIN && bytes->count > FEW && i < bytes->count / 2;
         i++)
        middle += bytes->operands[i]->size;
    return middle;
}

static RuleResult rule_parts(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Graph *graph = lockstep->graph;
    uint64_t middle = middle_of(claim.source) ? middle_of(claim.source) : middle_of(claim.target);
    for (uint64_t start = 0, end; start < claim.source->size; start = end) {
        end = middle ? (start ? claim.source->size : middle)
                     : MIN(bytes_next_border(claim.source, start),
                           bytes_next_border(claim.target, start));
        lockstep->fuel--;
        if (end - start == claim.source->size || lockstep->fuel < 0)
            return RULE_FAILS;
        if (start)
            need_separable(lockstep, claim.source, start);
        need_refines(lockstep, bytes_slice(graph, claim.source, start, end - start),
                     bytes_slice(graph, claim.target, start, end - start));
    }
    return RULE_APPLIES;
}

// They are poison all together or not at all, and carry no provenance.
static bool hold_a_number(const Node *bytes) {
    bytes = bytes->kind == NODE_SLICE ? bytes->operands[0] : bytes;
    if (bytes->kind != NODE_ENCODE)
        return bytes->kind == NODE_FILL;
    const Node *value = bytes->operands[0];
    return type_is_int(value->type) || (value->type->bits && bytes_is_whole_scalar(value->type)) ||
           (type_is_ptr(value->type) && node_is_constant(value, CONST_ZERO) &&
            !type_is_non_integral(value->type));
}

bool bytes_hold_numbers(const Node *bytes) {
    for (uint32_t i = 0; bytes->kind == NODE_JOIN && i < bytes->count; i++)
        if (!hold_a_number(bytes->operands[i]))
            return false;
    const Node *whole = bytes->kind == NODE_SLICE ? bytes->operands[0] : bytes;
    return bytes->kind == NODE_JOIN || hold_a_number(bytes) ||
           (whole->kind == NODE_ENCODE && type_scalar(whole->operands[0]->type)->bits);
}

static RuleResult rule_as_number(Lockstep *lockstep, Claim claim, uint32_t variant) {
    enum { LARGEST = 1 << 12 };
    (void)variant;
    Graph *graph = lockstep->graph;
    if (claim.source->size > LARGEST ||
        !(hold_a_number(claim.source) || is_relaxed(lockstep, RELAX_COPY_AS_INTEGER)))
        return RULE_FAILS;
    Type *type = type_int(graph->module, (uint32_t)claim.source->size * 8);
    return need_refines(lockstep, bytes_decode(graph, type, claim.source),
                        bytes_decode(graph, type, claim.target));
}

static RuleResult rule_copied_as_value(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    if (!is_relaxed(lockstep, RELAX_COPY_AS_INTEGER) || claim.target->kind != NODE_ENCODE)
        return RULE_FAILS;
    Node *value = claim.target->operands[0];
    return need_refines(lockstep, bytes_decode(lockstep->graph, value->type, claim.source), value);
}

// A slice of an `if` is an `if` of slices.
static Node *with_if_outside(Graph *graph, Node *bytes) {
    if (bytes->kind != NODE_SLICE && bytes->kind != NODE_ENCODE)
        return bytes;
    const Node *inner = bytes->operands[0];
    if (!node_is_if(inner))
        return bytes;
    return graph_with_arms(graph, inner, graph_rebuild(graph, bytes, &inner->operands[1]),
                           graph_rebuild(graph, bytes, &inner->operands[2]));
}

static RuleResult rule_lift_if(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *source = with_if_outside(lockstep->graph, claim.source);
    Node *target = with_if_outside(lockstep->graph, claim.target);
    if ((source == claim.source && target == claim.target) || !node_is_if(source) ||
        !node_is_if(target))
        return RULE_FAILS;
    return need_refines(lockstep, source, target);
}

const Rule bytes_rules[] = {
    rule_same_read,         rule_same_bytes, rule_same_condition, rule_forward_load,
    rule_read_beside_holes, rule_parts,      rule_lift_if,        rule_as_number,
    rule_copied_as_value,   rule_cases,      rule_split,          NULL};

// ---- Memories

static Node *below_holes(Node *memory) {
    while (node_is_hole(memory))
        memory = memory->operands[0];
    return memory;
}

// The writes from `top` down to `old`, on `replacement` in its place.
static Node *replace_below(Lockstep *lockstep, Node *top, const Node *old, Node *replacement) {
    if (top == old)
        return replacement;
    NodeList above = {0};
    for (; top != old; top = top->operands[0])
        VEC_PUSH(lockstep->arena, &above, top);
    lockstep->fuel -= above.count;
    while (above.count) {
        const Node *write = VEC_POP(&above);
        replacement =
            graph_rebuild(lockstep->graph, write,
                          (Node *[]){replacement, write->operands[1], write->operands[2]});
    }
    return replacement;
}

// Unless the event is partial, its goal has compared the memories before it.
static RuleResult rule_same_event(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Node *source = below_holes(claim.source), *target = claim.target;
    if (source->kind == NODE_WRITE && (node_is_all(source->operands[1], CONST_UNDEF) ||
                                       node_is_all(source->operands[1], CONST_POISON)))
        return RULE_APPLIES;
    if (source->kind != NODE_AFTER || target->kind != NODE_AFTER ||
        source->number != target->number)
        return RULE_FAILS;
    if (!(source->flags & NODE_FLAG_PARTIAL))
        return RULE_APPLIES;
    return need_refines(lockstep,
                        replace_below(lockstep, claim.source, source, source->operands[0]),
                        target->operands[0]);
}

// A slot that only one side has is reached by no pointer that both have, so it is not compared.
static RuleResult rule_unpaired_slot(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *sides[] = {claim.source, claim.target};
    for (Side side = SOURCE; side < SIDE_COUNT; side++)
        while (sides[side]->kind == NODE_WRITE && --lockstep->fuel > 0 &&
               alias_is_unpaired_slot(&lockstep->aliasing, sides[side]->operands[1]))
            sides[side] = sides[side]->operands[0];
    return sides[SOURCE] == claim.source && sides[TARGET] == claim.target
               ? RULE_FAILS
               : need_refines(lockstep, sides[SOURCE], sides[TARGET]);
}

// A copy of bytes onto themselves.
static RuleResult rule_idle_write(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Node *write = claim.source;
    if (write->kind != NODE_WRITE || write->operands[2]->kind != NODE_READ)
        return RULE_FAILS;
    Address to = extent_address(extent_of(write)),
            from = extent_address(extent_of(write->operands[2]));
    return to.base == from.base && to.offset == from.offset &&
                   write->operands[2]->operands[0] == write->operands[0]
               ? need_refines(lockstep, write->operands[0], claim.target)
               : RULE_FAILS;
}

// Another thread may see an atomic store before it is overwritten, so no hole excuses its value.
static bool is_seen_in_hole(Lockstep *lockstep, Claim claim) {
    for (const Node *hole = claim.source;
         (claim.target->flags & NODE_FLAG_ATOMIC) && node_is_hole(hole); hole = hole->operands[0])
        if (!alias_are_disjoint(&lockstep->aliasing, extent_of(hole), extent_of(claim.target)))
            return true;
    return false;
}

static RuleResult need_same_write(Lockstep *lockstep, Claim claim, Node *write, uint32_t variant) {
    Node *target = claim.target;
    if (write->kind != NODE_WRITE || target->kind != NODE_WRITE || is_seen_in_hole(lockstep, claim))
        return RULE_FAILS;
    RuleResult result = need_same_place(lockstep, extent_of(write), extent_of(target), variant);
    if (result == RULE_FAILS)
        return result;
    need_refines(lockstep, write->operands[2], target->operands[2]);
    need_refines(lockstep, replace_below(lockstep, claim.source, write, write->operands[0]),
                 target->operands[0]);
    return result;
}

static RuleResult rule_same_write(Lockstep *lockstep, Claim claim, uint32_t variant) {
    return need_same_write(lockstep, claim, claim.source, variant);
}

static RuleResult rule_same_write_below_holes(Lockstep *lockstep, Claim claim, uint32_t variant) {
    return node_is_hole(claim.source)
               ? need_same_write(lockstep, claim, below_holes(claim.source), variant)
               : RULE_FAILS;
}

// Some of the bytes of a write, on another memory.
static Node *write_part(Lockstep *lockstep, Node *memory, const Node *write, uint64_t from,
                        uint64_t to) {
    if (from == to)
        return memory;
    Node *bytes = bytes_slice(lockstep->graph, write->operands[2], from, to - from);
    uint64_t middle = middle_of(bytes);
    if (middle) {
        need_separable(lockstep, bytes, middle);
        Node model = *write;
        model.number += (int64_t)from;
        memory = graph_intern(
            lockstep->graph, &model,
            (Node *[]){memory, write->operands[1], bytes_slice(lockstep->graph, bytes, 0, middle)});
        bytes = bytes_slice(lockstep->graph, bytes, middle, bytes->size - middle);
    }
    Node model = *write;
    model.number += (int64_t)(from + middle);
    return graph_intern(lockstep->graph, &model, (Node *[]){memory, write->operands[1], bytes});
}

// The target's latest write is a part of one of the source's, which no later one disturbs.
static RuleResult rule_part_of_write(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Graph *graph = lockstep->graph;
    Node *target = claim.target, *write = claim.source;
    if (target->kind != NODE_WRITE || is_seen_in_hole(lockstep, claim))
        return RULE_FAILS;
    Extent part = extent_of(target);
    uint64_t start = 0;
    for (uint32_t steps = 0; write->kind == NODE_WRITE; write = write->operands[0]) {
        if (may_lie_within(part, extent_of(write), &start))
            break;
        if (++steps > LONGEST_WALK)
            return RULE_FAILS;
    }
    if (write->kind != NODE_WRITE)
        return RULE_FAILS;
    Extent same = extent_of(write);
    same.offset += (int64_t)start;
    same.size = part.size;
    for (const Node *later = claim.source; later != write; later = later->operands[0])
        if (--lockstep->fuel < 0 ||
            !alias_are_disjoint(&lockstep->aliasing, extent_of(later), same))
            return RULE_FAILS;
    Node *bytes = write->operands[2];
    uint64_t end = start + part.size;
    if (start)
        need_separable(lockstep, bytes, start);
    if (end < bytes->size)
        need_separable(lockstep, bytes, end);
    need_same_base(lockstep, same, part);
    need_refines(lockstep, bytes_slice(graph, bytes, start, part.size), target->operands[2]);
    Node *rest = write_part(lockstep, write_part(lockstep, write->operands[0], write, 0, start),
                            write, end, bytes->size);
    return need_refines(lockstep, replace_below(lockstep, claim.source, write, rest),
                        target->operands[0]);
}

static RuleResult rule_hole_absorbs(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *write = below_holes(claim.source);
    uint64_t offset = 0;
    for (const Node *hole = claim.source; write->kind == NODE_WRITE && hole != write;
         hole = hole->operands[0]) {
        if (!may_lie_within(extent_of(write), extent_of(hole), &offset) ||
            alias_are_disjoint(&lockstep->aliasing, extent_of(write), extent_of(hole)))
            continue;
        need_same_base(lockstep, extent_of(write), extent_of(hole));
        return need_refines(lockstep,
                            replace_below(lockstep, claim.source, write, write->operands[0]),
                            claim.target);
    }
    return RULE_FAILS;
}

static RuleResult rule_fill_holes(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    return node_is_hole(claim.source)
               ? need_refines(lockstep, below_holes(claim.source), claim.target)
               : RULE_FAILS;
}

static RuleResult rule_delayed_store(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    Node *target = claim.target;
    if (target->kind != NODE_WRITE || !lockstep_is_sunk(lockstep, target) ||
        is_seen_in_hole(lockstep, claim))
        return RULE_FAILS;
    Extent extent = extent_of(target);
    Node *held =
        bytes_read(lockstep->graph, claim.source, extent.pointer, extent.offset, extent.size);
    need_refines(lockstep, held, target->operands[2]);
    return need_refines(lockstep, with_hole(lockstep, claim.source, extent), target->operands[0]);
}

// The same, unless the store may rather be a part of a copy that was split.
static RuleResult rule_delayed_whole_store(Lockstep *lockstep, Claim claim, uint32_t variant) {
    enum { NEAR = 8 };
    const Node *write = claim.source;
    uint64_t offset = 0;
    for (uint32_t steps = 0;
         claim.target->kind == NODE_WRITE && write->kind == NODE_WRITE && steps < NEAR;
         steps++, write = write->operands[0])
        if (may_lie_within(extent_of(claim.target), extent_of(write), &offset) &&
            extent_of(write).size > extent_of(claim.target).size)
            return RULE_FAILS;
    return rule_delayed_store(lockstep, claim, variant);
}

// LLVM does not copy padding, although that may leave poison where the source has undef.
static RuleResult rule_skipped_padding(Lockstep *lockstep, Claim claim, uint32_t variant) {
    (void)variant;
    const Node *write = claim.source;
    if (write->kind != NODE_WRITE || !node_is_all(write->operands[2], CONST_UNDEF) ||
        !is_relaxed(lockstep, RELAX_UNDEF_STORE_ELIDED))
        return RULE_FAILS;
    return need_refines(lockstep, write->operands[0], claim.target);
}

const Rule memory_rules[] = {rule_same_event,     rule_same_write,
                             rule_same_condition, rule_delayed_whole_store,
                             rule_hole_absorbs,   rule_same_write_below_holes,
                             rule_part_of_write,  rule_unpaired_slot,
                             rule_fill_holes,     rule_delayed_store,
                             rule_idle_write,     rule_skipped_padding,
                             rule_cases,          rule_split,
                             rule_either_arm,     NULL};
