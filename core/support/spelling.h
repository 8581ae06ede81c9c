// Finds the word that a user probably meant.
#pragma once

#include "core/support/buffer.h"

typedef struct {
    const char *typed;
    const char *nearest; // NULL while nothing is near
    size_t distance;
} Suggestion;

void suggestion_offer(Suggestion *suggestion, const char *word);
// Appends "; did you mean 'PREFIX...'?" where there is a near word.
void suggestion_print(Buffer *out, const Suggestion *suggestion, const char *prefix);
