// The witness's objects. Each made-up one lies in the middle of a region of its own, so it can
// grow both ways. The regions fill the lowest quarter of the address space; local objects lie
// above.
#include "verify/interp/world.h"

#include "verify/interp/access.h"
#include "verify/interp/inputs.h"

enum { INPUT_LIMIT = 256, PATCH_LIMIT = 2048, LISTED_LIMIT = 1 << 14 };

static uint64_t reach_of(uint32_t pointer_bits) {
    return UINT64_C(1) << (pointer_bits >= 64   ? 34
                           : pointer_bits >= 32 ? 19
                                                : pointer_bits / 2 - 1);
}

static uint32_t pointer_bits(const World *world, uint32_t address_space) {
    return (uint32_t)type_bits(type_ptr(function_module(world->question->source), address_space));
}

static bool has_known_size(const Global *global) {
    return global->kind != GLOBAL_VARIABLE || global->initializer ||
           type_alloc_size(global->content_type) > 0;
}

static bool is_missing(const WitnessObject *listing) {
    return listing->global && listing->address == 0;
}

static uint64_t size_of(const WitnessObject *listing) {
    const Global *global = listing->global;
    if (is_missing(listing))
        return 0;
    if (!global || !has_known_size(global))
        return listing->size;
    return global->kind == GLOBAL_VARIABLE ? type_alloc_size(global->content_type) : 0;
}

static uint64_t align_of(const Global *global) {
    return global->align                     ? global->align
           : global->kind != GLOBAL_VARIABLE ? 1
           : global->initializer             ? type_preferred_align(global->content_type)
                                             : type_align(global->content_type);
}

const char *world_objection(const Question *question, const Witness *witness) {
    bool null_is_valid = function_has_attr(question->source, ATTR_NULL_POINTER_IS_VALID);
    if (witness->objects.count > LISTED_LIMIT)
        return "the witness has too many objects";
    uint64_t highest_end = 0; // objects mostly come in rising order, and then need no comparing
    for (uint32_t i = 0; i < witness->objects.count; i++) {
        const WitnessObject *a = &witness->objects.items[i];
        if ((a->address == 0 &&
             (a->global ? a->global->linkage != LINKAGE_EXTERN_WEAK : !null_is_valid)) ||
            size_of(a) > UINT64_MAX - a->address || size_of(a) > INT64_MAX ||
            (a->global && a->address % MAX(align_of(a->global), 1)))
            return "an object of the witness cannot lie at its address";
        for (uint32_t j = 0; a->address < highest_end && j < i; j++) {
            const WitnessObject *b = &witness->objects.items[j];
            if (a->address_space == b->address_space && a->address < b->address + size_of(b) &&
                b->address < a->address + size_of(a))
                return "two objects of the witness overlap";
        }
        highest_end = MAX(highest_end, a->address + size_of(a));
    }
    return NULL;
}

void world_begin(World *world, const Witness *witness) {
    Arena *arena = world->arena = &world->machines[SIDE_SOURCE]->arena;
    world->witness = witness ? *witness : (Witness){0};
    world->globals = (Map){0};
    memset(world->cursors, 0, sizeof(world->cursors));
    world->patch_count = world->call_count = world->hidden_writes = world->blind_calls = 0;
    world->escaped.count = world->escaped.capacity = 0;
    world->asks_for_bases = world->filling = false;
    uint32_t count = world->witness.objects.count;
    world->shared.items = ARENA_ARRAY(arena, Shared, count);
    world->shared.count = world->shared.capacity = world->witness.objects.capacity = count;
    if (count)
        world->witness.objects.items =
            arena_copy(arena, witness->objects.items, count * sizeof(WitnessObject));
    for (uint32_t i = 0; i < count; i++) {
        WitnessObject *listing = &world->witness.objects.items[i];
        listing->size = size_of(listing);
        if (listing->global)
            map_put(arena, &world->globals, listing->global->value.id, (void *)(uintptr_t)(i + 1));
    }
}

static void rebase(const World *world, PatchList *patches, ObjectName own) {
    for (uint32_t i = 0; i < patches->count; i++) {
        Patch *patch = &patches->items[i];
        ObjectName name = own ? own : patch->argument ? OBJECT_NONE : patch->base;
        const Object *object =
            name && name <= world->shared.count ? world->shared.items[name - 1].sides[0] : NULL;
        if (object)
            patch->offset += (int64_t)(object->anchor - object->address);
    }
}

// While an input grows, offsets count from its anchor and not from its start.
Witness *world_freeze(Arena *arena, const World *world) {
    Witness *witness = witness_copy(arena, &world->witness);
    for (uint32_t i = 0; i < witness->objects.count; i++)
        rebase(world, &witness->objects.items[i].contents, i + 1);
    for (uint32_t i = 0; i < witness->calls.count; i++)
        rebase(world, &witness->calls.items[i].writes, OBJECT_NONE);
    for (uint32_t i = 0; i < witness->answers.count; i++)
        rebase(world, &witness->answers.items[i].reads, OBJECT_NONE);
    return witness;
}

uint64_t world_obstacle(const World *world, uint64_t address, uint64_t size) {
    for (uint32_t i = 0; !world->generator && i < world->witness.objects.count; i++) {
        const WitnessObject *other = &world->witness.objects.items[i];
        if (address <= other->address + other->size && other->address <= address + size)
            return other->address + other->size + 1;
    }
    return 0;
}

// 0 where there is no room.
static uint64_t find_room(World *world, uint32_t bits, uint64_t size, uint64_t align) {
    uint64_t reach = reach_of(bits);
    uint64_t *cursor = &world->cursors[bits / 8];
    uint64_t top = low_mask(bits) / 4;
    for (;;) {
        if (*cursor > top)
            return 0;
        uint64_t address = align_up(*cursor + reach + 1, MAX(reach, align));
        if (address > top || size > top - address)
            return 0;
        *cursor = world_obstacle(world, address, size);
        if (*cursor == 0) {
            *cursor = address + MAX(size, reach) - 1;
            return address;
        }
    }
}

static ObjectName add_listing(World *world, WitnessObject listing) {
    VEC_PUSH(world->arena, &world->witness.objects, listing);
    VEC_PUSH(world->arena, &world->shared, (Shared){0});
    return world->shared.count;
}

static void instantiate(World *world, ObjectName name) {
    const WitnessObject *listing = &world->witness.objects.items[name - 1];
    const Global *global = listing->global;
    bool initialized = global && global->kind == GLOBAL_VARIABLE && global->is_constant &&
                       global->initializer && !global_is_interposable(global) &&
                       !global->externally_initialized;
    uint32_t number = 0;
    for (uint32_t i = 0; !world->generator && !global && i < name; i++)
        number += !world->witness.objects.items[i].global;
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        Object *object = memory_object(world->machines[side], OBJECT_KIND_SHARED,
                                       global ? &global->value : NULL);
        object->name = name;
        object->number = number;
        object->address = object->anchor = listing->address;
        object->size = listing->size;
        object->fill = initialized ? FILL_INITIALIZER : FILL_INPUT;
        object->constant = global ? global->is_constant : listing->read_only;
        object->growable = world->generator && !(global && has_known_size(global));
        object->forbidden = global && global->is_constant ? 0 : world->forbidden[side];
        world->shared.items[name - 1].sides[side] = object;
    }
}

Object *world_object(World *world, Side side, ObjectName name) {
    if (name & OBJECT_SLOT) {
        for (uint32_t i = world->escaped.count; i-- > 0;) {
            Object *object = world->escaped.items[i];
            if (object->partner && object->captured && object->maker->id == (name & ~OBJECT_SLOT))
                return side == SIDE_SOURCE ? object : object->partner;
        }
        return NULL;
    }
    if (name == OBJECT_NONE || name > world->shared.count ||
        is_missing(&world->witness.objects.items[name - 1]))
        return NULL;
    if (!world->shared.items[name - 1].sides[side])
        instantiate(world, name);
    return world->shared.items[name - 1].sides[side];
}

Object *world_object_at_null(World *world, Side side) {
    for (uint32_t i = 0; i < world->shared.count; i++)
        if (world->witness.objects.items[i].address == 0 && !world->witness.objects.items[i].global)
            return world_object(world, side, i + 1);
    return world->generator ? world_object(world, side, add_listing(world, (WitnessObject){0}))
                            : NULL;
}

Object *world_global(Machine *machine, const Global *global) {
    World *world = machine->world;
    if (global == &world->question->target->global)
        global = &world->question->source->global;
    for (const Attachment *item = global->attachments; item; item = item->next)
        if (!strcmp(attachment_kind_name(global->module, item->kind), "absolute_symbol"))
            machine->unmodelled = "the address of an absolute symbol is not modelled";
    ObjectName name = (ObjectName)(uintptr_t)map_get(&world->globals, global->value.id);
    if (!name) {
        WitnessObject listing = {
            .global = global, .address = 1, .address_space = global->value.type->address_space};
        listing.size = size_of(&listing);
        listing.address = find_room(world, (uint32_t)type_bits(global->value.type), listing.size,
                                    align_of(global));
        if (!listing.address)
            machine_fail(machine, STOP_EXHAUSTED, "the address space is full");
        if (global->linkage == LINKAGE_EXTERN_WEAK && inputs_omits_weak(world))
            listing.address = listing.size = 0;
        name = add_listing(world, listing);
        map_put(world->arena, &world->globals, global->value.id, (void *)(uintptr_t)name);
    }
    Object *object = world_object(world, machine->side, name);
    return object ? object : &machine->nothing;
}

ObjectName world_add_input(World *world, const Type *pointer, uint64_t misalignment,
                           bool read_only) {
    uint64_t address = world->shared.count < INPUT_LIMIT
                           ? find_room(world, (uint32_t)type_bits(pointer), 0, 1)
                           : 0;
    if (!address)
        return OBJECT_NONE;
    return add_listing(world, (WitnessObject){.address = address + misalignment,
                                              .address_space = pointer->address_space,
                                              .read_only = read_only});
}

void world_lane(World *world, Side side, const Datum *datum, uint32_t bits, bool is_pointer,
                Cell *cells) {
    DatumState state = datum ? datum->state : DATUM_DEFINED;
    if (state == DATUM_UNDEF && machine_relaxes(world->machines[side], RELAX_UNDEF_DUPLICATED))
        state = DATUM_DEFINED;
    lane_fill(cells, bits,
              state == DATUM_POISON  ? CELL_POISON
              : state == DATUM_UNDEF ? CELL_UNDEF
                                     : 0);
    if (!datum || state == DATUM_POISON || datum->bits.bits == 0)
        return;
    for (uint32_t i = 0; i < MIN(cells_for_bits(bits), cells_for_bits(datum->bits.bits)); i++)
        cells[i].bits = wide_words(&datum->bits)[i] & low_mask(bits - 64 * i);
    if (state == DATUM_UNDEF && bits <= 64) {
        cells->loose &= ~datum->known;
        cells->state = cells->loose ? CELL_UNDEF : 0;
    }
    if (!is_pointer || state == DATUM_UNDEF)
        return;
    const Object *object = world_object(world, side, datum->object);
    cells->object = object                        ? world_provenance(world, side, object)
                    : datum->object == OBJECT_ANY ? PROVENANCE_ANY
                                                  : PROVENANCE_NONE;
    if (datum->object & OBJECT_SLOT)
        cells->bits = object ? (object->address + cells->bits) & low_mask(bits) : 0;
}

void world_value(World *world, Side side, const DatumList *data, uint32_t *next, const Type *type,
                 Cell *cells) {
    const Shape *shape = machine_shape(world->machines[side], type);
    for (uint32_t i = 0; i < shape->lanes.count; i++, ++*next) {
        const LaneSlot *slot = &shape->lanes.items[i];
        world_lane(world, side, *next < data->count ? &data->items[*next] : NULL, slot->bits,
                   type_is_ptr(slot->type), cells + shape->first[i]);
    }
}

bool world_grow(World *world, Object *object, uint64_t address, uint64_t size) {
    WitnessObject *listing = world_listing(world, object);
    uint64_t reach = reach_of(pointer_bits(world, listing->address_space));
    uint64_t middle = object->anchor & ~(reach - 1);
    uint64_t lowest = listing->global || !middle ? object->anchor : middle - reach + 1;
    if (address < lowest || address >= middle + reach || size >= middle + reach - address)
        return false;
    uint64_t start = MIN(address, object->address);
    listing->size = MAX(address + size, object->address + object->size) - start;
    listing->address = start;
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        Object *twin = world_shared(world, object)->sides[side];
        twin->address = start;
        twin->size = listing->size;
        memory_close_window(twin);
    }
    return true;
}

Object *world_grow_any(World *world, uint64_t address, uint64_t size) {
    for (uint32_t i = 0; world->generator && i < world->shared.count; i++) {
        Object *object = world->shared.items[i].sides[SIDE_SOURCE];
        if (object && object->growable && !object->dead && world_grow(world, object, address, size))
            return object;
    }
    return NULL;
}

bool world_unprotect(const Machine *machine, Object *object) {
    World *world = machine->world;
    if (!world->generator || machine->side != SIDE_SOURCE || object->maker)
        return false;
    world_listing(world, object)->read_only = false;
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        Object *twin = world_shared(world, object)->sides[side];
        twin->constant = false;
        memory_close_window(twin);
    }
    return true;
}

static void apply_contents(World *world, ObjectName name, Patch patch) {
    if (patch.size < 1 || patch.size > 8)
        return;
    if (patch.datum.object & OBJECT_SLOT) // no slot is there yet when the function begins
        patch.datum.object = OBJECT_NONE;
    world->filling = true;
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        Cell cell;
        world_lane(world, side, &patch.datum, 8 * patch.size, true, &cell);
        Object *object = world_object(world, side, name);
        bytes_store_scalar(world->machines[side], object, object->anchor + patch.offset, patch.size,
                           &cell, true);
    }
    world->filling = false;
}

bool world_make_contents(World *world, Object *object, uint64_t address, const LaneSlot *lane) {
    if (world->generator) {
        if (world->patch_count++ >= PATCH_LIMIT)
            return false;
        Patch patch = inputs_contents(world, object, address, lane);
        VEC_PUSH(world->arena, &world_listing(world, object)->contents, patch);
        apply_contents(world, object->name, patch);
        return true;
    }
    if (world_shared(world, object)->loaded)
        return false;
    world_shared(world, object)->loaded = true;
    PatchList contents = world_listing(world, object)->contents;
    for (uint32_t i = 0; i < contents.count; i++)
        apply_contents(world, object->name, contents.items[i]);
    return false;
}

static bool is_interior(const World *world, const Datum *datum) {
    if (datum->object == OBJECT_NONE || datum->object > world->witness.objects.count)
        return false;
    const WitnessObject *listing = &world->witness.objects.items[datum->object - 1];
    return listing->address_space == GC_ADDRESS_SPACE && listing->address != wide_low(datum->bits);
}

bool world_has_interior_reference(const World *world) {
    Arena arena = {0};
    Witness *copy = witness_copy(&arena, &world->witness);
    WitnessData data = witness_data(&arena, copy);
    bool found = false;
    for (uint32_t i = 0; i < data.count; i++)
        found |= is_interior(world, data.items[i]);
    arena_free(&arena);
    return found;
}
