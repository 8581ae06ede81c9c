// Growable arrays in an arena. A zeroed one is empty.
//
//   VEC(Block *) work = {0};
//   VEC_PUSH(arena, &work, entry);
//   while (work.count) { Block *block = VEC_POP(&work); }
#pragma once

#include "core/support/arena.h"

#define VEC(T)             \
    struct {               \
        T *items;          \
        uint32_t count;    \
        uint32_t capacity; \
    }

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size);

// Evaluates `vec` several times, and `item` once, before the vector changes.
#define VEC_PUSH(arena, vec, ...)                                                              \
    do {                                                                                       \
        __typeof__(*(vec)->items) pushed_ = (__VA_ARGS__);                                     \
        if ((vec)->count == (vec)->capacity)                                                   \
            (vec)->items = vec_grow((arena), (vec)->items, &(vec)->capacity, sizeof(pushed_)); \
        (vec)->items[(vec)->count++] = pushed_;                                                \
    } while (0)
#define VEC_POP(vec) ((vec)->items[--(vec)->count])
#define VEC_LAST(vec) ((vec)->items[(vec)->count - 1])
