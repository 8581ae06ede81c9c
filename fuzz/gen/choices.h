// A stream of choices. It comes from a seed or from a fuzzer's bytes, so that one generator serves
// both. Once the bytes run out every choice is 0, which callers make the plainest option.
//
// C leaves the order of a call's arguments open, so no expression may draw twice: a seed must give
// the same IR under every compiler.
#pragma once

#include "core/support/base.h"
#include "core/support/map.h"
#include "core/support/random.h"

typedef struct {
    Random random;
    bool from_bytes;
    const uint8_t *bytes;
    size_t remaining;
} Choices;

// Stream number `index` of a seed.
static inline Choices choices_from_seed(uint64_t seed, uint64_t index) {
    Random scramble = {seed};
    scramble.state = hash_mix(random_next(&scramble), index);
    return (Choices){.random = {random_next(&scramble)}};
}

static inline Choices choices_from_bytes(const uint8_t *bytes, size_t size) {
    return (Choices){.from_bytes = true, .bytes = bytes, .remaining = size};
}

static inline bool choices_are_spent(const Choices *choices) {
    return choices->from_bytes && !choices->remaining;
}

// In [0, bound); 0 where the bound is 0.
static inline uint32_t choose_below(Choices *choices, uint32_t bound) {
    if (!choices->from_bytes)
        return random_below(&choices->random, bound);
    if (bound < 2)
        return 0;
    uint32_t value = 0;
    for (uint32_t span = bound - 1; span && choices->remaining; span >>= 8, choices->remaining--)
        value = value << 8 | *choices->bytes++;
    return value % bound;
}

static inline bool choose_percent(Choices *choices, uint32_t percent) {
    return choose_below(choices, 100) + percent >= 100;
}

static inline uint64_t choose_bits(Choices *choices) {
    uint64_t high = choose_below(choices, UINT32_MAX);
    return high << 32 | choose_below(choices, UINT32_MAX);
}

// An index, as likely as its weight. 0 where all weights are 0.
static inline uint32_t choose_weighted(Choices *choices, const uint16_t *weights, uint32_t count) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += weights[i];
    uint32_t point = choose_below(choices, total);
    for (uint32_t i = 0; i < count; i++) {
        if (point < weights[i])
            return i;
        point -= weights[i];
    }
    return 0;
}

#define CHOOSE_FROM(choices, array) ((array)[choose_below((choices), COUNT_OF(array))])
