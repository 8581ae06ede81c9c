#include "verify/interp/access.h"

#include "verify/interp/aliasing.h"
#include "verify/interp/world.h"

void access_require_defined(Machine *machine, const Cell *cell, const char *use) {
    if (!cell->state)
        return;
    if (cell->state & CELL_HIDDEN)
        machine_fail(machine, STOP_UNSUPPORTED, "the run depends on a choice of the source");
    machine_misuse(machine, use, cell);
}

Object *access_resolve(Machine *machine, const Cell *pointer, uint64_t size) {
    if (pointer->object == PROVENANCE_NONE && machine->world && machine->world->null_is_valid) {
        const Object *zero = world_object_at_null(machine->world, machine->side);
        return zero ? access_resolve(machine, &(Cell){.bits = pointer->bits, .object = zero->id},
                                     size)
                    : NULL;
    }
    if (pointer->object == PROVENANCE_ANY) {
        Object *found = memory_find(machine, pointer->bits, size);
        if (!found && machine->side == SIDE_SOURCE)
            found = world_grow_any(machine->world, pointer->bits, size);
        // The source's own objects may lie anywhere.
        return found && machine->side == SIDE_SOURCE && memory_is_local(found) ? NULL : found;
    }
    Object *object = machine_object(machine, pointer->object)->base;
    if (pointer->object == PROVENANCE_NONE)
        return NULL;
    if (memory_holds(object, pointer->bits, size))
        return object;
    bool grows = object->growable && machine->side == SIDE_SOURCE &&
                 world_grow(machine->world, object, pointer->bits, size);
    return grows ? object : NULL;
}

static _Noreturn void refuse(Machine *machine, const Cell *pointer, const char *reason) {
    machine->culprit = *pointer;
    machine_fail(machine, STOP_UNDEFINED, reason);
}

static _Noreturn void refuse_wild(Machine *machine, const Cell *pointer, bool writes) {
    const Object *object = machine_object(machine, pointer->object)->base;
    if (pointer->object > PROVENANCE_ANY && object->recycled &&
        pointer->bits + 4096 < object->address)
        refuse(machine, pointer,
               writes ? "store through a dangling pointer" : "load through a dangling pointer");
    if (pointer->object > PROVENANCE_ANY)
        refuse(machine, pointer, writes ? "store out of bounds" : "load out of bounds");
    if (pointer->bits == 0)
        refuse(machine, pointer,
               writes ? "store through a null pointer" : "load through a null pointer");
    refuse(machine, pointer,
           writes ? "store through a pointer that has no provenance"
                  : "load through a pointer that has no provenance");
}

Object *access_check(Machine *machine, const Cell *pointer, uint64_t size, uint64_t align,
                     uint32_t access) {
    bool writes = access & ACCESS_WRITE;
    access_require_defined(machine, pointer, writes ? "store through" : "load through");
    Object *object = access_resolve(machine, pointer, size);
    if (!object)
        refuse_wild(machine, pointer, writes);
    bool unknown_address = machine->side == SIDE_SOURCE && memory_is_local(object);
    if ((pointer->bits & (align - 1)) || (unknown_address && align > object->align))
        refuse(machine, pointer, writes ? "misaligned store" : "misaligned load");
    if (object->dead) {
        if (object->kind == OBJECT_KIND_SHARED && object->maker)
            machine_fail(machine, STOP_UNSUPPORTED,
                         "a global variable is declared and not defined");
        if (object->kind != OBJECT_KIND_STACK)
            refuse(machine, pointer, writes ? "store to freed memory" : "load from freed memory");
        if (writes)
            refuse(machine, pointer, "store to a stack slot outside its lifetime");
        return NULL;
    }
    if (writes && object->constant && !(machine->world && world_unprotect(machine, object)))
        refuse(machine, pointer, "store to read-only memory");
    if (machine->world && !aliasing_check(machine, pointer, object, size, access))
        return NULL;
    return object;
}

void access_load(Machine *machine, const Cell *pointer, uint64_t align, const Shape *shape,
                 Cell *result) {
    Object *object =
        shape->size ? access_check(machine, pointer, shape->size, align, ACCESS_READ) : NULL;
    if (object)
        bytes_load(machine, object, pointer->bits, shape, result);
    else
        cells_fill(result, shape, CELL_POISON);
}

static bool holds_poison(Machine *machine, Object *object, uint64_t address, uint64_t size) {
    for (uint64_t i = 0; i < size; i++)
        if (bytes_get(machine, object, address + i).state & BYTE_POISON)
            return true;
    return object->tainted;
}

static bool is_relaxed(const Machine *machine, Relaxation relaxation) {
    return machine_relaxes(machine, relaxation) && machine->side == SIDE_SOURCE;
}

static void spread_poison(Machine *machine, Object *object, uint64_t address, uint64_t size) {
    if (!is_relaxed(machine, RELAX_POISON_WIDENED) || object->kind != OBJECT_KIND_STACK)
        return;
    if (size == object->size)
        object->tainted = false;
    object->tainted = holds_poison(machine, object, address, size);
}

void access_store(Machine *machine, const Cell *pointer, uint64_t align, const Shape *shape,
                  const Cell *value) {
    if (shape->size == 0)
        return;
    Object *object = access_check(machine, pointer, shape->size, align, ACCESS_WRITE);
    bytes_store(machine, object, pointer->bits, shape, value, false);
    spread_poison(machine, object, pointer->bits, shape->size);
}

// The source does not know what the pieces of a local object's address make when they are put
// together in another way.
static void hide_fragments(Machine *machine, Object *object, uint64_t address, uint64_t size) {
    for (uint64_t start = 0, end = 0; start < size; start = end) {
        Byte first = bytes_get(machine, object, address + end++);
        const Object *pointee =
            machine_object(machine, first.state & BYTE_POINTER ? first.origin : 0)->base;
        if (!memory_is_local(pointee))
            continue;
        while (end < size && (bytes_get(machine, object, address + end).state & BYTE_POINTER) &&
               bytes_get(machine, object, address + end).origin == first.origin)
            end++;
        if ((end - start) % type_store_size(pointee->maker->type) == 0)
            continue;
        machine->coarse = true;
        bytes_set(machine, object, address + start,
                  (Byte){.state = BYTE_SET | BYTE_HIDDEN, .loose = 0xff}, end - start);
    }
}

void access_copy(Machine *machine, const Cell *to, const Cell *from, uint64_t size,
                 bool may_overlap) {
    if (size == 0)
        return;
    Object *source = access_check(machine, from, size, 1, ACCESS_READ);
    Object *target = access_check(machine, to, size, 1, ACCESS_WRITE);
    uint64_t distance = to->bits > from->bits ? to->bits - from->bits : from->bits - to->bits;
    if (!may_overlap && source == target && distance != 0 && distance < size)
        refuse(machine, to, "memcpy between ranges that overlap");
    machine_charge(machine, size);
    if (!source || source->tainted ||
        (is_relaxed(machine, RELAX_COPY_AS_INTEGER) &&
         holds_poison(machine, source, from->bits, size)))
        bytes_set(machine, target, to->bits, poison_byte, size);
    else
        bytes_copy(machine, target, to->bits, source, from->bits, size);
    if (machine->side == SIDE_SOURCE && (target->pages->next || target->pages->origin))
        hide_fragments(machine, target, to->bits, size);
    spread_poison(machine, target, to->bits, size);
}

void access_set(Machine *machine, const Cell *to, const Cell *byte, uint64_t size) {
    if (size == 0)
        return;
    Object *target = access_check(machine, to, size, 1, ACCESS_WRITE);
    machine_charge(machine, size);
    bytes_set(machine, target, to->bits, bytes_of_cell(byte), size);
    spread_poison(machine, target, to->bits, size);
}
