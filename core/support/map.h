// Hash tables in an arena. A zeroed one is empty. Where ids are dense, an array is better.
#pragma once

#include "core/support/arena.h"

uint64_t hash_bytes(const void *bytes, size_t size);

static inline uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 29);
}

typedef struct {
    uint64_t key;
    void *value; // NULL in a free slot
} MapSlot;

// From any 64-bit key to a pointer that is not NULL.
typedef struct {
    MapSlot *slots;
    uint32_t count;
    uint32_t capacity;
} Map;

// Makes room for so many items in an empty table, so that it need not grow.
void map_reserve(Arena *arena, Map *map, size_t count);
void *map_get(const Map *map, uint64_t key);
void map_put(Arena *arena, Map *map, uint64_t key, void *value);

// The same table as a set of items that are found by content: `hash` is the content's hash.
typedef bool (*MapMatch)(const void *item, const void *wanted);
void *map_find(const Map *map, uint64_t hash, MapMatch match, const void *wanted);
void map_add(Arena *arena, Map *map, uint64_t hash, void *item);
