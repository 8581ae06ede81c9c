// Insertion sort for as long as it takes linear time, then the C library's.
#include "core/support/sort.h"

#include <stdbool.h>
#include <stdlib.h>

static int compare_numbers(const void *a, const void *b) {
    uint64_t left = *(const uint64_t *)a, right = *(const uint64_t *)b;
    return (left > right) - (left < right);
}

void sort_numbers(uint64_t *numbers, size_t count) {
    enum { MOVES_EACH = 8 };
    bool falls = count && numbers[0] > numbers[count - 1];
    for (size_t i = 0; falls && i < count / 2; i++) {
        uint64_t number = numbers[i];
        numbers[i] = numbers[count - 1 - i];
        numbers[count - 1 - i] = number;
    }
    size_t moves = 0;
    for (size_t i = 1; i < count; i++) {
        uint64_t number = numbers[i];
        size_t at = i;
        for (; at && numbers[at - 1] > number; at--)
            numbers[at] = numbers[at - 1];
        numbers[at] = number;
        moves += i - at;
        if (moves > MOVES_EACH * count) {
            qsort(numbers, count, sizeof *numbers, compare_numbers);
            return;
        }
    }
}
