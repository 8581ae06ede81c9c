// The hash of the parser's and the printer's tables of names. Names that differ only a little in a
// final number get slots side by side. The text mentions those together, so a table that is far
// larger than the processor's cache stays fast.
#pragma once

#include "core/text/spelling.h"

// From a slot that is taken to the next one to try. A step of 1 would join the runs of neighbours.
#define NAME_HASH_STEP UINT32_C(0x9e3779b1)

static inline uint32_t name_hash_numbered(uint64_t stem, uint32_t number) {
    enum { NEIGHBOURS = 64 };
    return (uint32_t)(hash_mix(stem, number / NEIGHBOURS) >> 32) + number % NEIGHBOURS;
}

static inline uint32_t name_hash(const char *name, size_t length) {
    enum { MOST_SCALE = 1000000000 };
    uint32_t number = 0, scale = 1;
    for (; length && scale < MOST_SCALE && char_is(name[length - 1], CHAR_DIGIT); scale *= 10)
        number += (uint32_t)(name[--length] - '0') * scale;
    return name_hash_numbered(hash_bytes(name, length) + ((uint64_t)scale << 32), number);
}
