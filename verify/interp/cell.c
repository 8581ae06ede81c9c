#include "verify/interp/cell.h"

enum { SHAPE_CELL_LIMIT = 1 << 18 };

const Shape *shapes_find(Shapes *shapes, const Type *type) {
    Shape *shape = map_get(&shapes->by_type, type->id);
    if (shape)
        return shape;
    if (lanes_count(type) > LANES_LIMIT)
        return NULL;
    shape = ARENA_NEW(shapes->arena, Shape);
    shape->type = type;
    shape->lanes = lanes_layout(shapes->arena, type);
    shape->first = ARENA_ARRAY(shapes->arena, uint32_t, shape->lanes.count + 1);
    shape->size = type_store_size(type);
    uint64_t bits = 0;
    for (uint32_t i = 0; i < shape->lanes.count; i++) {
        LaneSlot *slot = &shape->lanes.items[i];
        bits += slot->bits;
        shape->ragged |= slot->bits % 8 != 0;
        if (slot->bits == 0) // a token, or another type with no size
            slot->bits = 1;
        shape->cells += cells_for_bits(slot->bits);
        shape->first[i + 1] = shape->cells;
        if (shape->cells > SHAPE_CELL_LIMIT || (type_is_ptr(slot->type) && slot->bits > 64))
            return NULL;
    }
    shape->ragged |= bits != 8 * shape->size;
    map_put(shapes->arena, &shapes->by_type, type->id, shape);
    return shape;
}

Lane lane_read(Arena *arena, const Cell *cells, uint32_t bits) {
    Lane lane = {{.bits = bits}, {.bits = bits}, cells->state, cells->object};
    if (bits <= 64) {
        lane.bits.small = cells->bits;
        lane.loose.small = cell_loose(cells);
        return lane;
    }
    uint32_t count = cells_for_bits(bits);
    uint64_t *words = ARENA_ARRAY(arena, uint64_t, 2 * count);
    for (uint32_t i = 0; i < count; i++) {
        words[i] = cells[i].bits;
        words[count + i] = cell_loose(&cells[i]);
    }
    lane.bits.words = words;
    lane.loose.words = words + count;
    return lane;
}

void lane_write(Cell *cells, const Lane *lane) {
    uint32_t state = lane->state;
    if (state & CELL_POISON)
        state &= CELL_POISON | CELL_STALE;
    else if (state && wide_is_zero(lane->loose))
        state = 0;
    const uint64_t *bits = wide_words(&lane->bits);
    for (uint32_t i = 0; i < cells_for_bits(lane->bits.bits); i++) {
        uint64_t loose = state & CELL_LOOSE   ? wide_words(&lane->loose)[i]
                         : state & CELL_STALE ? UINT32_MAX
                                              : 0;
        cells[i] = (Cell){bits[i], state, lane->object, loose};
    }
}

void lane_fill(Cell *cells, uint32_t bits, uint32_t state) {
    for (uint32_t i = 0; i < cells_for_bits(bits); i++)
        cells[i] = (Cell){0, state, PROVENANCE_NONE, low_mask(bits - 64 * i)};
}

void cells_fill(Cell *cells, const Shape *shape, uint32_t state) {
    for (uint32_t i = 0; i < shape->lanes.count; i++)
        lane_fill(cells + shape->first[i], shape->lanes.items[i].bits, state);
}
