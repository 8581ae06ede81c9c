// Open addressing with linear probing, at most half full.
#include "core/support/map.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size) {
    return XXH3_64bits(bytes, size);
}

static inline MapSlot *first_slot(const Map *map, uint64_t key) {
    uint64_t spread = (key ^ (key >> 32)) * UINT64_C(0x9e3779b97f4a7c15);
    return &map->slots[(spread >> 32) & (map->capacity - 1)];
}

static inline MapSlot *next_slot(const Map *map, MapSlot *slot) {
    return slot + 1 == map->slots + map->capacity ? map->slots : slot + 1;
}

static void place(Map *map, MapSlot entry) {
    MapSlot *slot = first_slot(map, entry.key);
    while (slot->value)
        slot = next_slot(map, slot);
    *slot = entry;
}

static MapSlot *slot_of(const Map *map, uint64_t key) {
    if (!map->count)
        return NULL;
    for (MapSlot *slot = first_slot(map, key); slot->value; slot = next_slot(map, slot))
        if (slot->key == key)
            return slot;
    return NULL;
}

void *map_get(const Map *map, uint64_t key) {
    MapSlot *slot = slot_of(map, key);
    return slot ? slot->value : NULL;
}

void map_put(Arena *arena, Map *map, uint64_t key, void *value) {
    MapSlot *slot = slot_of(map, key);
    if (slot)
        slot->value = value;
    else
        map_add(arena, map, key, value);
}

void *map_find(const Map *map, uint64_t hash, MapMatch match, const void *wanted) {
    if (!map->count)
        return NULL;
    for (MapSlot *slot = first_slot(map, hash); slot->value; slot = next_slot(map, slot))
        if (slot->key == hash && match(slot->value, wanted))
            return slot->value;
    return NULL;
}

void map_add(Arena *arena, Map *map, uint64_t hash, void *item) {
    if (map->count >= map->capacity / 2) {
        Map old = *map;
        map->capacity = old.capacity ? old.capacity * (old.capacity < 1024 ? 4 : 2) : 16;
        map->slots = ARENA_ARRAY(arena, MapSlot, map->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.slots[i].value)
                place(map, old.slots[i]);
    }
    place(map, (MapSlot){hash, item});
    map->count++;
}

void map_reserve(Arena *arena, Map *map, size_t count) {
    for (map->capacity = 16; map->capacity / 2 < count && map->capacity < 1U << 30;)
        map->capacity *= 2;
    map->slots = ARENA_ARRAY(arena, MapSlot, map->capacity);
}
