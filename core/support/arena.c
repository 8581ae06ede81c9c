// Chunks double in size up to a limit. Under AddressSanitizer, all that is not handed out is
// poisoned and each allocation is followed by a gap, so overruns and stale pointers are seen.
#include "core/support/arena.h"

#include "core/support/base.h"
#include "core/support/vec.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#if defined(__has_feature)
#if __has_feature(address_sanitizer)
#define UNDER_ASAN
#endif
#endif
#if defined(__SANITIZE_ADDRESS__) || defined(UNDER_ASAN)
#include <sanitizer/asan_interface.h>
enum { GAP = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)0)
enum { GAP = 0 };
#endif

enum { SMALLEST_CHUNK = 16 << 10, HUGE_PAGE = 2 << 20 };

struct ArenaChunk {
    ArenaChunk *next;
    size_t size;
    char bytes[];
};

static void use_chunk(Arena *arena, ArenaChunk *chunk) {
    ASAN_POISON_MEMORY_REGION(chunk->bytes, chunk->size);
    arena->next = chunk->bytes;
    arena->end = chunk->bytes + chunk->size;
}

// AddressSanitizer sees only what malloc gives.
static bool is_mapped(size_t size) {
    return !GAP && size >= HUGE_PAGE;
}

// Huge pages save most of the page faults and TLB misses of a large module. The C library's
// aligned_alloc cannot reuse its own freed blocks, so its heap would grow with each module.
static void *map_huge_pages(size_t size) {
    char *start =
        mmap(NULL, size + HUGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED)
        return NULL;
    size_t before = align_up((uintptr_t)start, HUGE_PAGE) - (uintptr_t)start;
    if (before)
        munmap(start, before);
    munmap(start + before + size, HUGE_PAGE - before);
    madvise(start + before, size, MADV_HUGEPAGE);
    return start + before;
}

static ArenaChunk *allocate_chunk(size_t size) {
    size = is_mapped(size) ? align_up(size, HUGE_PAGE) : size;
    ArenaChunk *chunk = is_mapped(size) ? map_huge_pages(size) : malloc(size);
    if (!chunk)
        base_out_of_memory();
    chunk->size = size - sizeof *chunk;
    return chunk;
}

static void free_chunk(ArenaChunk *chunk) {
    if (is_mapped(chunk->size + sizeof *chunk))
        munmap(chunk, chunk->size + sizeof *chunk);
    else
        free(chunk);
}

static __attribute__((noinline)) void add_chunk(Arena *arena, size_t needed) {
    size_t size = arena->chunks ? MIN((arena->chunks->size + sizeof(ArenaChunk)) * 2, HUGE_PAGE)
                                : SMALLEST_CHUNK;
    size = MAX(size, needed + sizeof(ArenaChunk));
    if (size > SIZE_MAX / 2)
        base_out_of_memory();
    ArenaChunk *chunk = allocate_chunk(size);
    chunk->next = arena->chunks;
    arena->chunks = chunk;
    use_chunk(arena, chunk);
}

static inline void *take(Arena *arena, size_t size) {
    size_t padded = size > SIZE_MAX / 2 ? size : align_up(size, 8) + GAP;
    if (padded >= (uintptr_t)arena->end - (uintptr_t)arena->next)
        add_chunk(arena, padded);
    char *memory = arena->next;
    arena->next += padded;
    ASAN_UNPOISON_MEMORY_REGION(memory, size);
    return memory;
}

void *arena_alloc(Arena *arena, size_t size) {
    return memset(take(arena, size), 0, size);
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    void *copy = take(arena, size);
    return size ? memcpy(copy, bytes, size) : copy;
}

char *arena_strndup(Arena *arena, const char *text, size_t length) {
    char *copy = take(arena, length + 1);
    if (length)
        memcpy(copy, text, length);
    copy[length] = 0;
    return copy;
}

char *arena_strdup(Arena *arena, const char *text) {
    return arena_strndup(arena, text, strlen(text));
}

char *arena_format(Arena *arena, const char *format, ...) {
    char small[256];
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(small, sizeof small, format, arguments);
    va_end(arguments);
    if (length < sizeof small)
        return arena_strndup(arena, small, length);
    char *text = take(arena, length + 1);
    va_start(arguments, format);
    vsnprintf(text, length + 1, format, arguments);
    va_end(arguments);
    return text;
}

static void free_chunks_but(Arena *arena, const ArenaChunk *kept) {
    for (ArenaChunk *chunk = arena->chunks, *next; chunk; chunk = next) {
        next = chunk->next;
        if (chunk != kept)
            free_chunk(chunk);
    }
    *arena = (Arena){0};
}

void arena_reset(Arena *arena) {
    ArenaChunk *largest = arena->chunks;
    if (!largest)
        return;
    for (ArenaChunk *chunk = largest->next; chunk; chunk = chunk->next)
        if (chunk->size > largest->size)
            largest = chunk;
    free_chunks_but(arena, largest);
    largest->next = NULL;
    arena->chunks = largest;
    use_chunk(arena, largest);
}

void arena_free(Arena *arena) {
    free_chunks_but(arena, NULL);
}

void *vec_grow(Arena *arena, const void *items, uint32_t *capacity, size_t item_size) {
    size_t old = *capacity;
    REQUIRE(old <= UINT32_MAX / 2);
    *capacity = old ? *capacity * 2 : 8;
    void *grown = take(arena, *capacity * item_size);
    return old ? memcpy(grown, items, old * item_size) : grown;
}
