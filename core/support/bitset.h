// Sets of dense ids, as arrays of words.
#pragma once

#include "core/support/arena.h"

static inline size_t bitset_words(size_t bits) {
    return (bits + 63) / 64;
}
static inline uint64_t *bitset_new(Arena *arena, size_t bits) {
    return ARENA_ARRAY(arena, uint64_t, bitset_words(bits));
}
static inline bool bitset_has(const uint64_t *set, size_t id) {
    return (set[id / 64] >> (id % 64)) & 1;
}
// Returns whether the id is new.
static inline bool bitset_add(uint64_t *set, size_t id) {
    bool added = !bitset_has(set, id);
    set[id / 64] |= UINT64_C(1) << (id % 64);
    return added;
}
static inline void bitset_remove(uint64_t *set, size_t id) {
    set[id / 64] &= ~(UINT64_C(1) << (id % 64));
}
