#include "core/support/spelling.h"

#include "core/support/base.h"

enum { LONGEST_WORD = 64 };

// Levenshtein's distance, one row at a time.
static size_t edit_distance(const char *a, const char *b) {
    size_t row[LONGEST_WORD + 1], length = strnlen(b, LONGEST_WORD);
    for (size_t k = 0; k <= length; k++)
        row[k] = k;
    for (size_t i = 0; a[i]; i++) {
        size_t diagonal = row[0]++;
        for (size_t k = 1; k <= length; k++) {
            size_t replaced = diagonal + ((a[i] | 32) != (b[k - 1] | 32));
            diagonal = row[k];
            row[k] = MIN(replaced, MIN(row[k], row[k - 1]) + 1);
        }
    }
    return row[length];
}

void suggestion_offer(Suggestion *suggestion, const char *word) {
    size_t distance = edit_distance(suggestion->typed, word);
    bool near = distance <= (strlen(word) + 1) / 2;
    if (near && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = word;
        suggestion->distance = distance;
    }
}

void suggestion_print(Buffer *out, const Suggestion *suggestion, const char *prefix) {
    if (suggestion->nearest)
        buffer_printf(out, "; did you mean '%s%s'?", prefix, suggestion->nearest);
}
