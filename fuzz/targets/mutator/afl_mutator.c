// The mutator library for AFL++ (AFL_CUSTOM_MUTATOR_LIBRARY). VERIFY_PASS_TARGET names the target
// that is being fuzzed. AFL++'s own mutations run beside it, and serve the streams of choices.
#include "fuzz/harness/input.h"

#include <stdlib.h>

typedef struct {
    FuzzTarget target;
    Random random;
    Buffer result;
} Mutator;

void *afl_custom_init(void *afl, unsigned seed);
void afl_custom_deinit(Mutator *mutator);
size_t afl_custom_fuzz(Mutator *mutator, uint8_t *bytes, size_t size, uint8_t **out,
                       const uint8_t *other, size_t other_size, size_t limit);
int32_t afl_custom_init_trim(Mutator *mutator, const uint8_t *bytes, size_t size);
size_t afl_custom_trim(Mutator *mutator, uint8_t **out);
int32_t afl_custom_post_trim(Mutator *mutator, uint8_t success);

void *afl_custom_init(void *afl, unsigned seed) {
    (void)afl;
    Mutator *mutator = base_realloc(NULL, sizeof(Mutator));
    *mutator =
        (Mutator){.target = target_from_environment(getenv(TARGET_VARIABLE)), .random = {seed}};
    return mutator;
}

void afl_custom_deinit(Mutator *mutator) {
    buffer_free(&mutator->result);
    free(mutator);
}

size_t afl_custom_fuzz(Mutator *mutator, uint8_t *bytes, size_t size, uint8_t **out,
                       const uint8_t *other, size_t other_size, size_t limit) {
    Input second = {other, other && random_percent(&mutator->random, 15) ? other_size : 0};
    Buffer *result = &mutator->result;
    result->length = 0;
    *out = bytes;
    if (!input_mutate(&mutator->target, (Input){bytes, size}, second, random_next(&mutator->random),
                      result) ||
        result->length > limit)
        return 0;
    *out = (uint8_t *)result->data;
    return result->length;
}

// Cutting bytes out of IR only breaks it, so trimming has no steps.
int32_t afl_custom_init_trim(Mutator *mutator, const uint8_t *bytes, size_t size) {
    (void)mutator;
    (void)bytes;
    (void)size;
    return 0;
}

size_t afl_custom_trim(Mutator *mutator, uint8_t **out) {
    *out = (uint8_t *)buffer_text(&mutator->result);
    return 0;
}

int32_t afl_custom_post_trim(Mutator *mutator, uint8_t success) {
    (void)mutator;
    (void)success;
    return 0;
}
