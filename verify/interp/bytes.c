// Turns cells into bytes and back, bit by bit, and gives untouched bytes their first contents.
#include "verify/interp/access.h"
#include "verify/interp/constants.h"
#include "verify/interp/world.h"

// A block lies within one page.
enum { FILL_BLOCK = 1 << COMPARISON_PAGE_SHIFT, BYTE_LOOSE = BYTE_UNDEF | BYTE_HIDDEN };

static const Byte undef_byte = {.state = BYTE_SET | BYTE_UNDEF, .loose = 0xff};

// `lane` is what is being loaded from that address, or NULL.
static void fill(Machine *machine, Object *object, uint64_t address, const LaneSlot *lane) {
    if (object->fill == FILL_INPUT && world_make_contents(machine->world, object, address, lane))
        return;
    uint64_t start = address;
    uint64_t end = address + 1;
    if (object->fill != FILL_INPUT) {
        start -= (address - object->address) % FILL_BLOCK;
        end = start + MIN(FILL_BLOCK, object->address + object->size - start);
    }
    if (object->fill == FILL_INITIALIZER)
        constants_initialize(machine, object, start - object->address, end - object->address);
    // What remains of an initializer is padding.
    bool zero = object->fill != FILL_INITIALIZER || machine->side == SIDE_PROGRAM;
    Page *page = memory_page(machine, object, address);
    for (uint64_t i = start - page->start; i < end - page->start; i++) {
        if (page->state[i] == 0 && zero) {
            page->bits[i] = 0;
            page->state[i] = BYTE_SET;
        } else if (page->state[i] == 0) {
            memory_put(machine, object, page->start + i, undef_byte);
        }
    }
}

static Byte get(Machine *machine, Object *object, uint64_t address, const LaneSlot *lane) {
    Page *page = memory_page(machine, object, address);
    if (page->state[address - page->start] == 0) {
        if (object->fill == FILL_UNDEF)
            return undef_byte;
        fill(machine, object, address, lane);
    }
    return memory_page_byte(page, address - page->start);
}

Byte bytes_get(Machine *machine, Object *object, uint64_t address) {
    return get(machine, object, address, NULL);
}

// The bits of byte `index` of a slot's integer that belong to its lane.
static uint8_t lane_mask(const LaneSlot *slot, uint32_t index) {
    uint32_t low = MAX(slot->shift, 8 * index) - 8 * index;
    uint32_t high = MIN(slot->shift + slot->bits, 8 * index + 8) - 8 * index;
    return (uint8_t)(low_mask(high) & ~low_mask(low));
}

// Adds a byte whose lowest bit is bit `position` of a lane; the position may be negative.
static void deposit(Cell *cells, int64_t position, uint64_t bits, uint64_t loose) {
    if (position < 0) {
        bits >>= -position;
        loose >>= -position;
        position = 0;
    }
    Cell *cell = &cells[position / 64];
    uint32_t shift = position % 64;
    cell->bits |= bits << shift;
    cell->loose |= loose << shift;
    if (shift > 56 && ((bits | loose) >> (64 - shift))) {
        cell[1].bits |= bits >> (64 - shift);
        cell[1].loose |= loose >> (64 - shift);
    }
}

static Byte withdraw(const Cell *cells, uint32_t count, int64_t position) {
    if (position < 0)
        return (Byte){.bits = (uint8_t)(cells->bits << -position),
                      .loose = (uint8_t)(cell_loose(cells) << -position)};
    const Cell *cell = &cells[position / 64];
    uint32_t shift = position % 64;
    Byte byte = {.bits = (uint8_t)(cell->bits >> shift),
                 .loose = (uint8_t)(cell_loose(cell) >> shift)};
    if (shift > 56 && cell + 1 < cells + count) {
        byte.bits |= (uint8_t)(cell[1].bits << (64 - shift));
        byte.loose |= (uint8_t)(cell_loose(&cell[1]) << (64 - shift));
    }
    return byte;
}

// What the bytes of one lane have in common.
typedef struct {
    uint8_t any;
    uint8_t every_loose; // the flags that all loose bytes have
    bool one_store;      // those come from one store
    bool one_pointer;    // all bytes have the provenance `object`
    bool local;          // some byte is part of a local object's address
    bool dirty_padding;
    uint32_t object;
} Survey;

static uint32_t loose_state(const Machine *machine, const Survey *survey, const Type *type,
                            const Cell *cells) {
    uint32_t state = survey->any & BYTE_UNDEF ? CELL_UNDEF : CELL_HIDDEN;
    // Any two members will do for the target; the source must not lose one.
    if (machine->side == SIDE_TARGET ? survey->any & BYTE_EITHER
                                     : (survey->every_loose & BYTE_EITHER) && survey->one_store)
        state |= CELL_EITHER;
    if (type && float_is_modelled(type->kind) && (survey->every_loose & BYTE_NAN)) {
        uint64_t exponent = float_infinity(type->kind);
        if ((cells->bits & ~cells->loose & exponent) == exponent)
            state |= CELL_NAN;
    }
    return state;
}

// The page that holds all of a lane of whole bytes in one cell, or NULL.
static Page *page_of_plain_lane(Machine *machine, Object *object, uint64_t address,
                                const LaneSlot *slot) {
    if (slot->bits != 8 * slot->size || slot->size > 8 ||
        !memory_holds(object, address, slot->size))
        return NULL;
    Page *page = memory_page(machine, object, address);
    return page->size - (address - page->start) >= slot->size ? page : NULL;
}

static bool read_defined(const Machine *machine, const Page *page, uint64_t index, uint32_t size,
                         Cell *cell) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < size; i++) {
        if (page->state[index + i] != BYTE_SET)
            return false;
        bits |= (uint64_t)page->bits[index + i] << 8 * (machine->big_endian ? size - 1 - i : i);
    }
    *cell = cell_defined(bits);
    return true;
}

// A byte does not say which part of a pointer it is. Those of two stores that overlap make an
// address far from their object, at a distance that depends on where the object lies.
static bool lies_near(Machine *machine, const Cell *pointer) {
    enum { REACH = 1 << 16 };
    const Object *object = machine_object(machine, pointer->object);
    return pointer->bits - object->address + REACH <= object->size + 2 * (uint64_t)REACH;
}

static void read_lane(Machine *machine, Object *object, uint64_t address, const LaneSlot *slot,
                      bool is_pointer, bool alone, Cell *cells) {
    if (object->fill == FILL_INPUT && slot->type)
        get(machine, object, address + slot->offset, slot);
    const Page *page = is_pointer || object->tainted
                           ? NULL
                           : page_of_plain_lane(machine, object, address + slot->offset, slot);
    if (page &&
        read_defined(machine, page, address + slot->offset - page->start, slot->size, cells))
        return;
    uint32_t count = cells_for_bits(slot->bits);
    memset(cells, 0, count * sizeof(Cell));
    Survey survey = {.every_loose = 0xff, .one_store = true, .one_pointer = true};
    uint32_t store = 0;
    uint32_t first = slot->shift / 8;
    for (uint32_t index = first; 8 * index < slot->shift + slot->bits; index++) {
        Byte byte = get(machine, object,
                        address + lanes_byte_offset(slot, index, machine->big_endian), NULL);
        uint8_t mask = lane_mask(slot, index);
        deposit(cells, 8 * (int64_t)index - slot->shift, byte.bits & mask, byte.loose & mask);
        survey.dirty_padding |= (byte.bits & ~byte.loose & ~mask) != 0;
        if (byte.loose & mask) {
            survey.every_loose &= byte.state;
            survey.one_store &= !(survey.any & BYTE_LOOSE) || store == byte.origin;
            store = byte.origin;
        } else {
            byte.state &= ~(BYTE_LOOSE | BYTE_EITHER | BYTE_NAN);
        }
        survey.any |= byte.state;
        uint32_t origin = byte.state & BYTE_POINTER ? byte.origin : PROVENANCE_NONE;
        survey.one_pointer &= index == first || origin == survey.object;
        survey.object = origin;
        survey.local |= origin && memory_is_local(machine_object(machine, origin));
    }
    uint32_t state = 0;
    if ((survey.any & BYTE_POISON) || object->tainted) {
        state = CELL_POISON | (survey.any & BYTE_STALE ? CELL_STALE : 0);
        cells->loose = UINT32_MAX;
    } else if (survey.any & BYTE_LOOSE) {
        state = loose_state(machine, &survey, slot->type, cells);
    }
    for (uint32_t i = 0; i < count; i++)
        cells[i].state = state;
    if (is_pointer && survey.one_pointer)
        cells->object = survey.object;
    if (is_pointer && !cells->object && cells->bits && machine->forges_pointers)
        cells->object = PROVENANCE_ANY;
    if (machine->side != SIDE_SOURCE || (state & CELL_POISON))
        return;
    if (survey.dirty_padding && alone) {
        // "'load' Instruction": it was not written by a store of this type.
        lane_fill(cells, slot->bits, CELL_UNDEF);
        machine->coarse = true;
    } else if (survey.local && !(is_pointer && survey.one_pointer && lies_near(machine, cells))) {
        uint64_t bits = cells->bits;
        lane_fill(cells, slot->bits, state & CELL_UNDEF ? CELL_UNDEF : CELL_HIDDEN);
        machine->coarse = true;
        if (!state && !is_pointer && survey.one_pointer && count == 1 &&
            slot->bits == type_bits(machine_object(machine, survey.object)->maker->type))
            *cells = (Cell){bits, CELL_HIDDEN | CELL_ADDRESS, survey.object, cells->loose};
    }
}

void bytes_load(Machine *machine, Object *object, uint64_t address, const Shape *shape,
                Cell *result) {
    for (uint32_t i = 0; i < shape->lanes.count; i++) {
        const LaneSlot *slot = &shape->lanes.items[i];
        read_lane(machine, object, address, slot, type_is_ptr(slot->type), shape->lanes.count == 1,
                  result + shape->first[i]);
    }
}

Cell bytes_load_scalar(Machine *machine, Object *object, uint64_t address, uint32_t size,
                       bool is_pointer) {
    Cell cell;
    read_lane(machine, object, address, &(LaneSlot){.bits = 8 * size, .size = size}, is_pointer,
              true, &cell);
    return cell;
}

static uint8_t byte_state(uint32_t state) {
    uint32_t kept = CELL_POISON | CELL_LOOSE | CELL_EITHER | CELL_NAN;
    return (uint8_t)(BYTE_SET | (state & kept) << BYTE_CELL_SHIFT |
                     (state & CELL_STALE ? BYTE_STALE : 0));
}

Byte bytes_of_cell(const Cell *cell) {
    return (Byte){(uint8_t)cell->bits, byte_state(cell->state), (uint8_t)cell_loose(cell), 0};
}

// Puts part of a lane into a byte that it shares with padding or with other lanes.
static Byte blend(const Machine *machine, Byte old, Byte part, uint8_t mask) {
    // Such a byte cannot say that bits flip together: the source widens, and the target picks.
    if ((part.state & BYTE_EITHER) && machine->side == SIDE_TARGET)
        part.loose = 0;
    Byte byte = {.bits = (old.bits & ~mask) | (part.bits & mask),
                 .state = (old.state | part.state) & (BYTE_SET | BYTE_POISON),
                 .loose = (old.loose & ~mask) | (part.loose & mask)};
    if (byte.loose)
        byte.state |= BYTE_UNDEF;
    return byte;
}

static void write_lane(Machine *machine, Object *object, uint64_t address, const LaneSlot *slot,
                       bool is_pointer, const Cell *cells, bool initial) {
    uint8_t state = byte_state(cells->state);
    uint32_t origin = 0;
    if (state & BYTE_EITHER) {
        origin = ++machine->memory.stores;
    } else if (is_pointer && cells->object && !(state & BYTE_POISON)) {
        state |= BYTE_POINTER;
        origin = cells->object;
    }
    Page *whole = cells->state & CELL_LOOSE
                      ? NULL
                      : page_of_plain_lane(machine, object, address + slot->offset, slot);
    if (whole) {
        if (origin)
            memory_make_origins(machine, object, whole);
        for (uint32_t i = 0; i < slot->size; i++) {
            uint64_t at = address + lanes_byte_offset(slot, i, machine->big_endian) - whole->start;
            if (initial && whole->state[at])
                continue;
            whole->bits[at] = (uint8_t)(cells->bits >> 8 * i);
            whole->state[at] = state;
            if (origin)
                whole->origin[at] = origin;
        }
        return;
    }
    for (uint32_t index = slot->shift / 8; 8 * index < slot->shift + slot->bits; index++) {
        uint64_t at = address + lanes_byte_offset(slot, index, machine->big_endian);
        if (initial && !memory_holds(object, at, 1))
            continue;
        Page *page = memory_page(machine, object, at);
        Byte byte = withdraw(cells, cells_for_bits(slot->bits), 8 * (int64_t)index - slot->shift);
        byte.state = byte.loose ? state : state & ~(BYTE_LOOSE | BYTE_EITHER | BYTE_NAN);
        byte.origin = origin;
        uint8_t mask = lane_mask(slot, index);
        bool touched = page->state[at - page->start] != 0;
        if (mask != 0xff)
            byte = blend(machine, touched ? memory_page_byte(page, at - page->start) : undef_byte,
                         byte, mask);
        if (!initial || !touched)
            memory_put(machine, object, at, byte);
    }
}

void bytes_store(Machine *machine, Object *object, uint64_t address, const Shape *shape,
                 const Cell *value, bool initial) {
    if (initial && shape->ragged) { // lanes that share a byte would each take it for touched
        Page *page = memory_page(machine, object, address);
        if (page->state[address - page->start] != 0)
            return;
        initial = false;
    }
    bool poisons = machine->side == SIDE_SOURCE &&
                   machine_relaxes(machine, RELAX_UNDEF_STORE_ELIDED) &&
                   type_is_aggregate(shape->type) && object->kind != OBJECT_KIND_STACK;
    if (shape->ragged)
        bytes_set(machine, object, address, poisons ? poison_byte : undef_byte, shape->size);
    // A byte that holds part of a lane is never left as it was, so no old poison stays in it.
    for (uint32_t i = 0; shape->ragged && machine_relaxes(machine, RELAX_UNDEF_STORE_ELIDED) &&
                         i < shape->lanes.count;
         i++) {
        const LaneSlot *slot = &shape->lanes.items[i];
        if (slot->bits % 8 == 0 || (i && slot[-1].offset == slot->offset) ||
            (value[shape->first[i]].state & CELL_UNDEF))
            continue;
        bytes_set(machine, object, address + slot->offset, (Byte){.state = BYTE_SET}, slot->size);
        bytes_set(machine, object, address + slot->offset, undef_byte, slot->size);
    }
    for (uint32_t i = 0; i < shape->lanes.count; i++) {
        const LaneSlot *slot = &shape->lanes.items[i];
        write_lane(machine, object, address, slot, type_is_ptr(slot->type), value + shape->first[i],
                   initial);
    }
}

void bytes_store_scalar(Machine *machine, Object *object, uint64_t address, uint32_t size,
                        const Cell *value, bool initial) {
    write_lane(machine, object, address, &(LaneSlot){.bits = 8 * size, .size = size},
               !(value->state & CELL_ADDRESS), value, initial);
}

void bytes_set(Machine *machine, Object *object, uint64_t address, Byte byte, uint64_t size) {
    for (uint64_t done = 0; done < size;) {
        Page *page = memory_page(machine, object, address + done);
        uint64_t index = address + done - page->start;
        uint64_t length = MIN(size - done, page->size - index);
        if (byte.state == BYTE_SET) {
            memset(page->bits + index, byte.bits, length);
            memset(page->state + index, BYTE_SET, length);
        } else {
            for (uint64_t i = 0; i < length; i++) {
                if (byte.state & BYTE_EITHER)
                    byte.origin = ++machine->memory.stores;
                memory_put(machine, object, address + done + i, byte);
            }
        }
        done += length;
    }
}

// The flags in a run of bytes, with BYTE_STALE where one is untouched.
static uint8_t survey_run(const uint8_t *state, uint64_t length) {
    uint8_t any = 0;
    uint8_t every = BYTE_SET;
    for (uint64_t i = 0; i < length; i++) {
        any |= state[i];
        every &= state[i];
    }
    return every ? any : any | BYTE_STALE;
}

void bytes_copy(Machine *machine, Object *to, uint64_t to_address, Object *from,
                uint64_t from_address, uint64_t size) {
    bool backwards = to == from && to_address - from_address < size;
    // Each copy of an undef is resolved apart.
    uint32_t renumber = (uint32_t)hash_mix(1, machine->memory.stores + 1);
    for (uint64_t done = 0; done < size;) {
        uint64_t at = backwards ? size - 1 - done : done;
        Page *source = memory_page(machine, from, from_address + at);
        Page *target = memory_page(machine, to, to_address + at);
        uint64_t read = from_address + at - source->start;
        uint64_t write = to_address + at - target->start;
        uint64_t length = backwards
                              ? MIN(size - done, MIN(read, write) + 1)
                              : MIN(size - done, MIN(source->size - read, target->size - write));
        uint64_t back = backwards ? length - 1 : 0;
        uint8_t flags = survey_run(source->state + read - back, length);
        if (flags <= (BYTE_SET | BYTE_POINTER)) {
            memmove(target->bits + write - back, source->bits + read - back, length);
            memmove(target->state + write - back, source->state + read - back, length);
            if (flags & BYTE_POINTER) {
                memory_make_origins(machine, to, target);
                memmove(target->origin + write - back, source->origin + read - back,
                        length * sizeof(uint32_t));
            }
        } else {
            for (uint64_t i = 0; i < length; i++) {
                uint64_t offset = backwards ? at - i : at + i;
                Byte byte = bytes_get(machine, from, from_address + offset);
                if (byte.state & BYTE_EITHER) {
                    byte.origin += renumber;
                    machine->memory.stores++;
                }
                memory_put(machine, to, to_address + offset, byte);
            }
        }
        done += length;
    }
}
