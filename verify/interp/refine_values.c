// Compares values and memory. The order is poison, undef, a value. Where the source's set is too
// large the target is accepted.
#include "verify/interp/access.h"
#include "verify/interp/aliasing.h"
#include "verify/interp/refiner.h"
#include "verify/semantics/float.h"

static bool contains(const Cell *set, uint64_t bits) {
    uint64_t away = set->bits ^ bits;
    if ((set->state & CELL_NONZERO) && bits == 0)
        return false;
    return set->state & CELL_EITHER ? away == 0 || away == set->loose : !(away & ~cell_loose(set));
}

// A fault's kind, or -1.
static int number_fault(const Cell *source, const Cell *target) {
    if (source->state & CELL_POISON)
        return -1;
    if (target->state & CELL_POISON)
        return target->state & CELL_STALE ? FAULT_STALE_REFERENCE : FAULT_POISON;
    uint64_t loose = cell_loose(target);
    if (loose && !(source->state & CELL_UNDEF))
        return FAULT_UNDEF;
    if (!contains(source, target->bits) || !contains(source, target->bits ^ loose))
        return loose ? FAULT_UNDEF : FAULT_VALUE;
    bool many = !(target->state & CELL_EITHER) && (loose & (loose - 1));
    return many && (source->state & CELL_EITHER) ? FAULT_UNDEF : -1;
}

bool refine_number(const Cell *source, const Cell *target) {
    return number_fault(source, target) < 0;
}

void refiner_visit(Refiner *refiner, Object *object) {
    if (object->compared != refiner->world->comparisons) {
        object->compared = refiner->world->comparisons;
        VEC_PUSH(&refiner->source->scratch, &refiner->work, object);
    }
}

static bool pair(Refiner *refiner, Object *source, Object *target) {
    if (source->partner == target)
        return true;
    if (source->partner || (target->partner && !target->partner->dead))
        return false;
    if (target->partner)
        target->partner->partner = NULL;
    source->partner = target;
    target->partner = source;
    source->captured = source->ended = false;
    VEC_PUSH(refiner->world->arena, &refiner->world->escaped, source);
    return true;
}

// "Pointer Capture": a parameter's provenance outlives the call.
static bool breaks_captures(const Machine *machine, const Cell *pointer, Seen seen) {
    uint64_t captures =
        attr_number(aliasing_parameter_attrs(machine, pointer), ATTR_CAPTURES, CAPTURE_ALL);
    if (seen == SEEN_RETURNED)
        captures |= captures >> CAPTURE_RESULT_SHIFT;
    uint64_t needed = CAPTURE_PROVENANCE | CAPTURE_ADDRESS;
    return machine->side == SIDE_SOURCE ? (captures & needed) != needed : !(captures & needed);
}

static bool refine_local(Refiner *refiner, const Cell *source, const Cell *target, Seen seen) {
    Object *own = machine_object(refiner->source, source->object)->base;
    Object *other = machine_object(refiner->target, target->object)->base;
    if (own->dead || (refiner->leaving && own->kind == OBJECT_KIND_STACK)) {
        refiner->source->coarse = true;
        return true;
    }
    if (target->object == PROVENANCE_ANY)
        other = memory_find(refiner->target, target->bits, 0);
    // A copy may give way to its original, and an allocation may fail.
    if (!other || other->kind == OBJECT_KIND_SHARED ||
        (own->kind == OBJECT_KIND_HEAP && !target->bits))
        refiner->difference->doubt = "a local object of the source may have been replaced";
    if (!other || !memory_is_local(other) ||
        source->bits - own->address != target->bits - other->address)
        return refiner_differ(refiner, FAULT_VALUE);
    // "'alloca' Instruction": a slot of no size need not have an address of its own.
    if (!pair(refiner, own, other) && own->size)
        return refiner_differ(refiner, FAULT_VALUE);
    if (seen != SEEN_IN_PASSING) {
        own->captured = true;
        if (refiner->deep)
            refiner_visit(refiner, own);
    }
    return true;
}

static bool is_constant_global(const Object *object) {
    return object->kind == OBJECT_KIND_SHARED && object->maker && object->constant;
}

// Both point into constants, which hold the same as far as both go.
static bool may_be_merged(Refiner *refiner, const Cell *source, const Cell *target) {
    enum { LOOKED_AT = 256 };
    Object *own = machine_object(refiner->source, source->object)->base;
    Object *other = machine_object(refiner->target, target->object)->base;
    if (!is_constant_global(own) || !is_constant_global(other))
        return false;
    for (uint64_t i = 0; i < LOOKED_AT && memory_holds(own, source->bits + i, 1) &&
                         memory_holds(other, target->bits + i, 1);
         i++) {
        Byte a = bytes_get(refiner->source, own, source->bits + i);
        Byte b = bytes_get(refiner->target, other, target->bits + i);
        if (a.state == BYTE_SET && b.state == BYTE_SET && a.bits != b.bits)
            return false;
    }
    return true;
}

bool refiner_break_promise(Refiner *refiner, const char *promise) {
    refiner->difference->where = WHERE_PROMISE;
    refiner->difference->promise = promise;
    return refiner_differ(refiner, FAULT_UNDEFINED);
}

static bool keeps_captures(Refiner *refiner, const Cell *source, const Cell *target, Seen seen) {
    static const char promise[] = "a parameter is captured against its promise";
    if (!refiner->leaving || seen == SEEN_IN_PASSING)
        return true;
    if (!source->state && breaks_captures(refiner->source, source, seen))
        machine_fail(refiner->source, STOP_UNDEFINED, promise);
    return target->state || !breaks_captures(refiner->target, target, seen) ||
           refiner_break_promise(refiner, promise);
}

bool refine_pointer(Refiner *refiner, const Cell *source, const Cell *target, Seen seen) {
    Object *own = machine_object(refiner->source, source->object)->base;
    const Object *other = machine_object(refiner->target, target->object)->base;
    if (!keeps_captures(refiner, source, target, seen))
        return false;
    if (!source->state && !target->state && memory_is_local(own))
        return refine_local(refiner, source, target, seen);
    if ((source->state & CELL_LOOSE) && memory_is_local(own) && !(target->state & CELL_POISON))
        return true;
    int fault = number_fault(source, target);
    if (fault == FAULT_VALUE && own->name != other->name && may_be_merged(refiner, source, target))
        refiner->difference->doubt = "constant globals may have been merged";
    if (fault >= 0)
        return refiner_differ(refiner, fault);
    if (source->state || own->kind != OBJECT_KIND_SHARED)
        return true;
    bool forgiven =
        target->object == PROVENANCE_ANY || (!target->object && refiner->target->forges_pointers);
    if (own->name != other->name && !forgiven)
        return refiner_differ(refiner, FAULT_VALUE);
    if (seen == SEEN_IN_PASSING)
        return true;
    Shared *shared = world_shared(refiner->world, own);
    const AttrSet *attrs = aliasing_parameter_attrs(refiner->source, source);
    if (attr_has(attrs, ATTR_NOALIAS) && !attr_has(attrs, ATTR_CAPTURES) &&
        own->name == other->name) {
        shared->escaped_views[SIDE_SOURCE] = source->object;
        shared->escaped_views[SIDE_TARGET] = target->object;
    }
    if (shared->fresh && refiner->deep)
        refiner_visit(refiner, own);
    shared->fresh = false;
    return true;
}

bool refine_value(Refiner *refiner, const Type *type, const Cell *source, const Cell *target,
                  Seen seen) {
    const Shape *shape = machine_shape(refiner->source, type);
    Difference *difference = refiner->difference;
    difference->type = type;
    difference->values[0] = source;
    difference->values[1] = target;
    for (uint32_t i = 0; i < shape->lanes.count; i++) {
        const Type *lane = shape->lanes.items[i].type;
        for (uint32_t at = shape->first[i]; at < shape->first[i + 1]; at++) {
            if (type_is_ptr(lane)) {
                if (!refine_pointer(refiner, &source[at], &target[at], seen))
                    return false;
                continue;
            }
            int fault = number_fault(&source[at], &target[at]);
            if (fault < 0 && (source[at].state & CELL_NAN) && !target[at].state &&
                float_is_modelled(lane->kind) &&
                !isnan(float_to_double(lane->kind, target[at].bits)))
                fault = FAULT_VALUE;
            if (fault >= 0)
                return refiner_differ(refiner, fault);
        }
    }
    return true;
}

// ---- Memory

static Cell cell_of_byte(Byte byte) {
    uint32_t state = (byte.state >> BYTE_CELL_SHIFT) & (CELL_POISON | CELL_LOOSE | CELL_EITHER);
    return (Cell){byte.bits, state | (byte.state & BYTE_STALE ? CELL_STALE : 0),
                  byte.state & BYTE_POINTER ? byte.origin : PROVENANCE_NONE,
                  byte.state & BYTE_STALE ? UINT32_MAX : byte.loose};
}

// How many bytes from `address` on, at most `room`, belong to one pointer.
static uint32_t pointer_size(Refiner *refiner, Object *object, uint64_t address, uint64_t room,
                             Byte first) {
    const Object *pointee = machine_object(refiner->source, first.origin)->base;
    if (!memory_is_local(pointee))
        return 1;
    uint32_t size = (uint32_t)type_store_size(pointee->maker->type);
    for (uint32_t i = 1; i < size; i++) {
        Byte byte = i < room ? bytes_get(refiner->source, object, address + i) : (Byte){0};
        if (byte.state != first.state || byte.origin != first.origin)
            return 0;
    }
    return size;
}

// Compares one byte, or one pointer to a local object. Gives how many bytes that was, or 0.
static uint32_t refine_place(Refiner *refiner, Object *const objects[2], const uint64_t at[2],
                             uint64_t room, Seen seen) {
    Difference *difference = refiner->difference;
    Byte byte = bytes_get(refiner->source, objects[0], at[0]);
    if (objects[0]->tainted)
        return 1;
    uint32_t size =
        byte.state & BYTE_POINTER ? pointer_size(refiner, objects[0], at[0], room, byte) : 1;
    Cell *cells = difference->bytes;
    cells[0] = cell_of_byte(byte);
    cells[1] = cell_of_byte(bytes_get(refiner->target, objects[1], at[1]));
    difference->pointers = size > 1;
    if (size == 0) { // a piece of an address that the source does not know
        refiner->source->coarse = true;
        lane_fill(cells, 8, CELL_HIDDEN);
        size = 1;
    } else if (size > 1) {
        cells[0] = bytes_load_scalar(refiner->source, objects[0], at[0], size, true);
        cells[1] = bytes_load_scalar(refiner->target, objects[1], at[1], size, true);
    }
    if (refine_pointer(refiner, &cells[0], &cells[1], seen))
        return size;
    if (difference->where != WHERE_PROMISE)
        difference->where = WHERE_MEMORY;
    difference->kind = difference->kind == FAULT_VALUE ? FAULT_MEMORY : difference->kind;
    difference->objects[0] = objects[0];
    difference->objects[1] = objects[1];
    difference->offset = at[0] - objects[0]->address;
    return 0;
}

bool refine_range(Refiner *refiner, Object *const objects[2], const uint64_t start[2],
                  uint64_t size, Seen seen) {
    machine_charge(refiner->source, size);
    for (uint64_t done = 0; done < size;) {
        uint32_t step = refine_place(
            refiner, objects, (uint64_t[]){start[0] + done, start[1] + done}, size - done, seen);
        if (!step)
            return false;
        done += step;
    }
    return true;
}

static Page *page_at(const Machine *machine, const Object *object, uint64_t address) {
    Page *page = memory_existing_page(machine, object, address);
    return page && address - page->start < page->size ? page : NULL;
}

// How many bytes from `index` on, at most `room`, are plainly the same in two pages that may be
// missing. `alike` says whether untouched bytes are.
static uint32_t count_same(const Page *own, const Page *other, uint64_t index, uint64_t room,
                           bool alike) {
    static const uint8_t untouched[sizeof(uint64_t)];
    const uint64_t plain = UINT64_MAX / 0xff * BYTE_SET;
    uint32_t count = 0;
    for (uint64_t states[2], bits[2]; alike && room - count >= sizeof(uint64_t);
         count += sizeof(uint64_t)) {
        const Page *pages[] = {own, other};
        for (size_t side = 0; side < COUNT_OF(pages); side++) {
            memcpy(&states[side], pages[side] ? pages[side]->state + index + count : untouched,
                   sizeof(uint64_t));
            memcpy(&bits[side], pages[side] ? pages[side]->bits + index + count : untouched,
                   sizeof(uint64_t));
        }
        if (states[0] != states[1] || (states[0] & ~plain) ||
            ((bits[0] ^ bits[1]) & states[0] * 0xff))
            break;
    }
    uint8_t state = own ? own->state[index] : 0;
    return count
               ? count
               : state == (other ? other->state[index] : 0) &&
                     (state ? state == BYTE_SET && own->bits[index] == other->bits[index] : alike);
}

// The bytes of the page of `objects[side]` that either side has touched.
static bool refine_page(Refiner *refiner, Object *const objects[2], Side side, const Page *page) {
    uint64_t shift = objects[1]->address - objects[0]->address;
    uint64_t limit = objects[0]->address + MIN(objects[0]->size, objects[1]->size);
    uint64_t page_start = page->start - (side == SIDE_TARGET ? shift : 0);
    uint64_t start = MAX(page_start, objects[0]->address);
    uint64_t end = MIN(page_start + page->size, limit);
    if (start >= end)
        return true;
    Page *own = page_at(refiner->source, objects[0], start);
    Page *other = page_at(refiner->target, objects[1], start + shift);
    refiner->source->toil++;
    if (objects[0]->name && (!own || own->settled) && (!other || other->settled))
        return true;
    bool alike = objects[0]->fill == objects[1]->fill;
    for (uint64_t at = start; at < end;) {
        uint32_t step = count_same(own, other, at - page_start, end - at, alike);
        refiner->source->toil += step ? 0 : 2;
        if (!step)
            step = refine_place(refiner, objects, (uint64_t[]){at, at + shift}, limit - at,
                                SEEN_CAPTURED);
        if (!step)
            return false;
        at += step;
    }
    // The page in the window may be written with no notice.
    if (own)
        own->settled = own != objects[0]->current;
    if (other)
        other->settled = other != objects[1]->current;
    return true;
}

static bool refine_object(Refiner *refiner, Object *own) {
    bool shared = own->kind == OBJECT_KIND_SHARED;
    Object *objects[] = {own, shared ? world_shared(refiner->world, own)->sides[SIDE_TARGET]
                                     : own->partner};
    if (own->dead || !objects[1] || is_constant_global(own))
        return true;
    if (objects[1]->dead) {
        *refiner->difference = (Difference){.where = WHERE_FREED, .objects = {own, objects[1]}};
        return refiner_differ(refiner, FAULT_MEMORY);
    }
    // Comparing may make pages, which go in front.
    const Page *first[] = {own->pages, objects[1]->pages};
    for (const Page *page = first[0]; page; page = page->next)
        if (!refine_page(refiner, objects, SIDE_SOURCE, page))
            return false;
    for (const Page *page = first[1]; page; page = page->next)
        if (!page_at(refiner->source, own, page->start - objects[1]->address + own->address) &&
            !refine_page(refiner, objects, SIDE_TARGET, page))
            return false;
    return true;
}

bool refine_visited(Refiner *refiner) {
    for (uint32_t i = 0; i < refiner->work.count; i++)
        if (!refine_object(refiner, refiner->work.items[i]))
            return false;
    return true;
}

// ---- The source's own promises

// The object of a result that is promised to be `noalias`, or NULL.
static const Object *noalias_result(const World *world) {
    const Machine *source = world->machines[SIDE_SOURCE];
    if (source->stop != STOP_RETURNED || !source->result || source->result->state ||
        !attr_has(world->question->source->global.attrs.result, ATTR_NOALIAS))
        return NULL;
    const Object *object = machine_object(source, source->result->object)->base;
    return object->kind == OBJECT_KIND_NOTHING ? NULL : object;
}

// "noalias": the caller reaches a result in no other way. It may have given up an object that it
// once reached, so this is a doubt and not undefined behaviour.
void refine_note_result(World *world) {
    const Object *object = noalias_result(world);
    if (object && (object->kind == OBJECT_KIND_SHARED ? !world_shared(world, object)->fresh
                                                      : object->captured))
        world->machines[SIDE_SOURCE]->unmodelled =
            "the source's noalias result may not be a new object";
}

static bool holds_leak(World *world, Object *object) {
    Machine *source = world->machines[SIDE_SOURCE];
    const Object *result = noalias_result(world);
    for (const Page *page = object->pages; object != result && page; page = page->next)
        for (uint64_t i = 0; i < page->size; i++) {
            if (!(page->state[i] & BYTE_POINTER))
                continue;
            Cell pointer = cell_of_byte(bytes_get(source, object, page->start + i));
            if (!pointer.state && (machine_object(source, pointer.object)->base == result ||
                                   breaks_captures(source, &pointer, SEEN_CAPTURED)))
                return true;
        }
    return false;
}

bool refine_source_leaks(World *world) {
    const Machine *source = world->machines[SIDE_SOURCE];
    bool unwound = source->stop == STOP_UNWOUND;
    if (source->stop != STOP_RETURNED && !unwound)
        return false;
    if (!unwound && source->result &&
        type_is_ptr(function_type(world->question->source)->element) && !source->result->state &&
        breaks_captures(source, source->result, SEEN_RETURNED))
        return true;
    for (uint32_t i = 0; i < world->shared.count; i++) {
        const Shared *shared = &world->shared.items[i];
        Object *object = shared->sides[SIDE_SOURCE];
        if (object && !object->dead && !shared->fresh && !shared->abandoned[unwound] &&
            holds_leak(world, object))
            return true;
    }
    return false;
}
