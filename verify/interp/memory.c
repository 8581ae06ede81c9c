// Objects, their addresses and their pages.
//
// Local objects take rising addresses that are never given out again, so a dangling pointer misses
// whatever comes to have its object's id. When two functions are compared, each gets the least
// alignment that it was promised.
#include "verify/interp/access.h"
#include "verify/interp/world.h"

#include <stdlib.h>

enum { ARENA_PAGE_LIMIT = 1 << (SIZE_CLASSES - 1), OBJECT_GAP = 16 };
// A program's small objects get all their arrays at once, and so side by side.
enum { EAGER_SIZE_CLASS = 6 };

// Has the next allocation start a line of the cache. A program's access then reads one line of the
// object's record and one of each array.
static void skip_to_line(Machine *machine) {
    if (machine->side == SIDE_PROGRAM)
        arena_alloc(&machine->arena, -(uintptr_t)machine->arena.next % CACHE_LINE);
}

static void *page_array(Machine *machine, const Page *page, size_t item_size) {
    if (page->size <= ARENA_PAGE_LIMIT)
        return arena_alloc(&machine->arena, page->size * item_size);
    void *array = calloc(page->size, item_size);
    if (!array)
        machine_fail(machine, STOP_EXHAUSTED, "out of memory");
    return array;
}

static void unmap(Page *page) {
    free(page->bits);
    free(page->loose);
    free(page->origin);
    *page = (Page){.next = page->next};
}

void memory_reset(Machine *machine) {
    Memory *memory = &machine->memory;
    for (uint32_t i = 0; i < memory->mapped.count; i++)
        unmap(memory->mapped.items[i]);
    arena_reset(&machine->arena);
    bool program = machine->side == SIDE_PROGRAM;
    *memory = (Memory){.page_shift = program ? PROGRAM_PAGE_SHIFT : COMPARISON_PAGE_SHIFT,
                       .limit = program ? PROGRAM_MEMORY_LIMIT : COMPARISON_MEMORY_LIMIT};
    memory->objects.capacity = 16;
    memory->objects.items = ARENA_ARRAY(&machine->arena, Object *, memory->objects.capacity);
    machine->nothing = (Object){.base = &machine->nothing};
    memory->objects.items[memory->objects.count++] = &machine->nothing; // PROVENANCE_NONE
    memory->objects.items[memory->objects.count++] = &machine->nothing; // PROVENANCE_ANY
}

static void charge(Machine *machine, uint64_t bytes) {
    machine->memory.used += bytes;
    if (machine->memory.used > machine->memory.limit)
        machine_fail(machine, STOP_EXHAUSTED, "the interpreter's memory limit is reached");
}

Object *memory_object(Machine *machine, ObjectKind kind, const Value *maker) {
    charge(machine, sizeof(Object));
    skip_to_line(machine);
    Object *object = ARENA_NEW(&machine->arena, Object);
    object->id = machine->memory.objects.count;
    object->kind = kind;
    object->maker = maker;
    object->base = object;
    VEC_PUSH(&machine->arena, &machine->memory.objects, object);
    return object;
}

// The end of something that lies there, or 0. Only a listed choice puts a slot out of order.
static uint64_t obstacle(const Machine *machine, uint64_t address, uint64_t size) {
    const Memory *memory = &machine->memory;
    for (uint32_t id = 0; machine->world->witness.choices.count && id < memory->objects.count;
         id++) {
        const Object *other = memory->objects.items[id];
        if (memory_is_local(other) && address < other->address + other->size &&
            other->address < address + size)
            return other->address + other->size;
    }
    return world_obstacle(machine->world, address, size);
}

static uint64_t place(Machine *machine, uint64_t size, uint64_t align, uint32_t bits) {
    bool program = machine->side == SIDE_PROGRAM;
    uint64_t *cursor = &machine->memory.cursors[bits / 8];
    uint64_t top = low_mask(bits);
    uint64_t gap = bits > 16 ? OBJECT_GAP : 1;
    if (*cursor == 0)
        *cursor = program ? MIN(top / 16 + 1, 1 << 24) : top / 4 + 1;
    for (;;) {
        uint64_t address = align_up(*cursor, align);
        if (!program && !(address & align))
            address += align;
        if (address < *cursor || address > top - gap || size > top - gap - address)
            machine_fail(machine, STOP_EXHAUSTED, "the address space is full");
        *cursor = program ? 0 : obstacle(machine, address, size);
        if (*cursor == 0) {
            *cursor = address + size + gap;
            return address;
        }
    }
}

static void note_placement(Machine *machine, Object *object) {
    Memory *memory = &machine->memory;
    if (memory->placements.count == memory->placements.capacity &&
        memory->placements.count > 2 * memory->objects.count) {
        uint32_t kept = 0;
        for (uint32_t i = 0; i < memory->placements.count; i++) {
            Placement placement = memory->placements.items[i];
            if (placement.object->address == placement.address)
                memory->placements.items[kept++] = placement;
        }
        memory->placements.count = kept;
    }
    VEC_PUSH(&machine->arena, &memory->placements, (Placement){object->address, object});
}

Object *memory_allocate(Machine *machine, ObjectKind kind, const Value *maker, uint64_t size,
                        uint64_t align, uint32_t pointer_bits) {
    Memory *memory = &machine->memory;
    bool program = machine->side == SIDE_PROGRAM;
    uint32_t size_class = SIZE_CLASSES;
    if (program && size <= ARENA_PAGE_LIMIT)
        size_class = size <= 16 ? 4 : 64 - __builtin_clzll(size - 1);
    Object *object = memory->spare[size_class];
    if (object) {
        memory->spare[size_class] = object->next;
        object->kind = kind;
        object->maker = maker;
        object->recycled = true;
        object->dead = false;
        object->fill = FILL_UNDEF;
    } else {
        object = memory_object(machine, kind, maker);
        object->size_class = (uint8_t)size_class;
    }
    object->size = size;
    object->align = align;
    bool pooled = size_class < SIZE_CLASSES;
    // A narrow address space would soon run out, so there an object keeps its place.
    if (!pooled || !object->recycled || pointer_bits == 64 || object->address % align) {
        uint64_t extent = pooled ? UINT64_C(1) << size_class : size;
        object->anchor = object->address =
            place(machine, extent, program ? MAX(align, 16) : align, pointer_bits);
        if (program)
            note_placement(machine, object);
    }
    if (object->pages) {
        object->pages->start = object->address;
        memset(object->pages->state, 0, size);
        memory_page(machine, object, object->address);
    } else if (pooled && size_class <= EAGER_SIZE_CLASS) {
        memory_make_origins(machine, object, memory_page(machine, object, object->address));
    }
    return object;
}

void memory_close_window(Object *object) {
    object->readable = object->writable = 0;
    object->current = NULL;
}

void memory_release(Machine *machine, Object *object) {
    object->dead = true;
    memory_close_window(object);
    if (machine->side != SIDE_PROGRAM)
        return;
    Memory *memory = &machine->memory;
    if (object->size_class == SIZE_CLASSES) {
        for (Page *page = object->pages; page; page = page->next) {
            memory->used -= page->size;
            if (page->size > ARENA_PAGE_LIMIT)
                unmap(page);
        }
        object->pages = NULL;
        object->page_index = (Map){0};
    }
    object->next = memory->spare[object->size_class];
    memory->spare[object->size_class] = object;
}

void memory_forget(Object *object) {
    for (Page *page = object->pages; page; page = page->next)
        memset(page->state, 0, page->size);
    object->tainted = false;
}

Object *memory_find(const Machine *machine, uint64_t address, uint64_t size) {
    const Memory *memory = &machine->memory;
    if (machine->side == SIDE_PROGRAM) {
        uint32_t low = 0;
        for (uint32_t high = memory->placements.count; low < high;) {
            uint32_t middle = low + (high - low) / 2;
            if (memory->placements.items[middle].address <= address)
                low = middle + 1;
            else
                high = middle;
        }
        Object *object = low ? memory->placements.items[low - 1].object : NULL;
        return object && !object->dead && memory_holds(object, address, size) ? object : NULL;
    }
    for (uint32_t id = PROVENANCE_ANY + 1; id < memory->objects.count; id++) {
        Object *object = memory->objects.items[id];
        if (object->base == object && !object->dead && memory_holds(object, address, size))
            return object;
    }
    return NULL;
}

bool memory_may_be_local(const Machine *machine, uint64_t address, uint32_t pointer_bits) {
    const Object *object = memory_find(machine, address, 0);
    uint64_t eighth = low_mask(pointer_bits) / 8;
    return object ? memory_is_local(object) : address > eighth && address < 4 * eighth;
}

bool memory_is_vacant(const Machine *machine, uint64_t address, uint64_t size) {
    return !obstacle(machine, address, size);
}

// A page counts whole towards the limit, so an object that may be used sparsely gets small ones.
static uint32_t page_shift(const Machine *machine, const Object *object) {
    enum { SPARSE_PAGE_SHIFT = 16 };
    const Memory *memory = &machine->memory;
    return object->size > memory->limit / 16 ? MIN(memory->page_shift, SPARSE_PAGE_SHIFT)
                                             : memory->page_shift;
}

static uint64_t page_start(const Machine *machine, const Object *object, uint64_t address) {
    return object->anchor + ((address - object->anchor) & ~low_mask(page_shift(machine, object)));
}

Page *memory_existing_page(const Machine *machine, const Object *object, uint64_t address) {
    Page *page = object->pages;
    if (!page || address - page->start < page->size)
        return page;
    return map_get(&object->page_index, page_start(machine, object, address));
}

static Page *make_page(Machine *machine, Object *object, uint64_t address) {
    Page *page = ARENA_NEW(&machine->arena, Page);
    page->start = page_start(machine, object, address);
    page->size = UINT64_C(1) << page_shift(machine, object);
    if (machine->side == SIDE_PROGRAM && object->size_class < SIZE_CLASSES)
        page->size = UINT64_C(1) << object->size_class;
    else if (!object->growable)
        page->size = MIN(page->size, object->address + object->size - page->start);
    charge(machine, page->size);
    machine->toil += page->size / 32;
    if (page->size > ARENA_PAGE_LIMIT)
        VEC_PUSH(&machine->arena, &machine->memory.mapped, page);
    skip_to_line(machine);
    page->bits = page_array(machine, page, 2);
    page->state = page->bits + page->size;
    // The newest page is found without the index.
    if (object->pages)
        map_put(&machine->arena, &object->page_index, object->pages->start, object->pages);
    page->next = object->pages;
    object->pages = page;
    return page;
}

static void open_window(Machine *machine, Object *object, Page *page) {
    object->current = page;
    page->settled = false;
    uint64_t start = MAX(page->start, object->address);
    uint64_t end = MIN(page->start + page->size, object->address + object->size);
    uint64_t index = start - page->start;
    bool closed = object->dead || machine->memory.windowless || end < start;
    object->window = start;
    object->readable = closed || (object->forbidden & ACCESS_READ) ? 0 : end - start;
    object->writable =
        closed || object->constant || (object->forbidden & ACCESS_WRITE) ? 0 : end - start;
    object->bits = page->bits + index;
    object->state = page->state + index;
    object->origin = page->origin ? page->origin + index : NULL;
}

Page *memory_turn_page(Machine *machine, Object *object, uint64_t address) {
    Page *page = memory_existing_page(machine, object, address);
    if (!page)
        page = make_page(machine, object, address);
    open_window(machine, object, page);
    return page;
}

void memory_make_origins(Machine *machine, Object *object, Page *page) {
    if (page->origin)
        return;
    page->origin = page_array(machine, page, sizeof(uint32_t));
    open_window(machine, object, page);
}

Byte memory_page_byte(const Page *page, uint64_t index) {
    Byte byte = {.bits = page->bits[index], .state = page->state[index]};
    if (byte.state & (BYTE_UNDEF | BYTE_HIDDEN))
        byte.loose = page->loose[index];
    if (byte.state & (BYTE_POINTER | BYTE_EITHER))
        byte.origin = page->origin[index];
    return byte;
}

void memory_put(Machine *machine, Object *object, uint64_t address, Byte byte) {
    Page *page = memory_page(machine, object, address);
    uint64_t index = address - page->start;
    if (machine_relaxes(machine, RELAX_UNDEF_STORE_ELIDED) && machine->side == SIDE_SOURCE &&
        (byte.state & BYTE_UNDEF) && byte.loose == 0xff) {
        if (page->state[index] == 0 && object->fill == FILL_INPUT && !machine->world->filling)
            bytes_get(machine, object, address);
        if (page->state[index] & BYTE_POISON)
            return;
    }
    page->bits[index] = byte.bits;
    page->state[index] = byte.state;
    if (byte.state & (BYTE_UNDEF | BYTE_HIDDEN)) {
        if (!page->loose)
            page->loose = page_array(machine, page, 1);
        page->loose[index] = byte.loose;
    }
    if (byte.state & (BYTE_POINTER | BYTE_EITHER)) {
        memory_make_origins(machine, object, page);
        page->origin[index] = byte.origin;
    }
}

uint64_t memory_digest(const Machine *machine) {
    uint64_t hash = 0;
    for (uint32_t id = PROVENANCE_ANY + 1; id < machine->memory.objects.count; id++) {
        const Object *object = machine->memory.objects.items[id];
        hash = hash_mix(hash, 2 * object->tainted + object->dead + 4);
        for (const Page *page = object->pages; page; page = page->next) {
            hash = hash_mix(hash, hash_bytes(page->bits, 2 * page->size));
            if (page->loose)
                hash = hash_mix(hash, hash_bytes(page->loose, page->size));
            if (page->origin)
                hash = hash_mix(hash, hash_bytes(page->origin, page->size * sizeof(uint32_t)));
        }
    }
    return hash;
}
