// libFuzzer's entry points, which AFL++'s driver calls too. Built once for each FUZZ_TARGET.
#include "fuzz/harness/target.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t limit, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t limit);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    FuzzTarget target = target_from_environment(FUZZ_TARGET);
    Buffer report = {0};
    Trial trial = target_run(&target, (Input){bytes, size}, &report);
    if (trial == TRIAL_FAILED) {
        fprintf(stderr, TARGET_FAILURE_MARK "%s\n", buffer_text(&report));
        abort();
    }
    buffer_free(&report);
    return trial == TRIAL_REJECTED ? -1 : 0;
}

// libFuzzer calls this and the mutator below in turn, and none of its own mutations.
size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t limit, unsigned seed);

// Returns 0 where the mutator declines, or where its result would have to be cut.
static size_t mutate(Input input, Input other, uint8_t *out, size_t limit, unsigned seed) {
    FuzzTarget target = target_from_environment(FUZZ_TARGET);
    Buffer result = {0};
    bool fits = input_mutate(&target, input, other, seed, &result) && result.length <= limit;
    size_t size = fits ? result.length : 0;
    if (fits)
        memcpy(out, result.data, size);
    buffer_free(&result);
    return size;
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t first_size, const uint8_t *second,
                                 size_t second_size, uint8_t *out, size_t limit, unsigned seed) {
    return mutate((Input){first, first_size}, (Input){second, second_size}, out, limit, seed);
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t limit, unsigned seed) {
    size_t mutated = mutate((Input){bytes, size}, (Input){0}, bytes, limit, seed);
    return mutated ? mutated : LLVMFuzzerMutate(bytes, size, limit);
}
