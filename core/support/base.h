// Small things that every file needs.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))

// For our own bugs only: bad input gets a diagnostic. Stays on in optimized builds.
#define REQUIRE(condition) ((condition) ? (void)0 : base_fail(__FILE__, __LINE__, #condition))
#define UNREACHABLE() base_fail(__FILE__, __LINE__, "unreachable")
_Noreturn void base_fail(const char *file, int line, const char *what);

_Noreturn void base_out_of_memory(void);
// realloc that ends the process with a message when memory runs out.
void *base_realloc(void *memory, size_t size);

// The low `bits` bits set, for 0 to 64.
static inline uint64_t low_mask(uint32_t bits) {
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

// Reads the low `bits` bits (1 to 64) as a signed number.
static inline int64_t sign_extend(uint64_t value, uint32_t bits) {
    return (int64_t)(value << (64 - bits)) >> (64 - bits);
}

static inline uint64_t align_up(uint64_t value, uint64_t power_of_two) {
    return (value + power_of_two - 1) & ~(power_of_two - 1);
}

// The alignment that remains `offset` bytes after an address aligned to `alignment`.
static inline uint64_t align_at_offset(uint64_t alignment, uint64_t offset) {
    uint64_t both = alignment | offset;
    return both & (~both + 1);
}

// Seconds on a monotonic clock.
double clock_seconds(void);
