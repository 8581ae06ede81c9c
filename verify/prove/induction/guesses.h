// Templates for invariants and ranking functions. Nothing here is trusted.
#pragma once

#include "verify/prove/induction/facts.h"

// A phi of a loop's header.
typedef struct {
    Node *phi;
    Meaning now;
    Meaning start; // empty unless every entry gives the same
    Term step;     // NULL unless every back edge adds the same, which the loop does not change
    int direction; // the sign of a constant step, otherwise 0
    bool wanted;
} Counter;

typedef struct {
    Values *values;
    Terms *terms;
    ProductBlock *block;
    VEC(Counter *) counters; // the phis met so far
    TermList passed;         // what the source has tested when it takes the last back edge
    uint32_t back_edge;      // that edge
    Term rank;               // that falls in each iteration, once one is proved
    FactList invariants;
} Header;

void header_start(Header *header, Facts *facts);

Counter *header_counter(Header *header, Node *phi);
// The loop does not change it.
bool header_is_invariant(const Header *header, Term term);
// Appends guesses about the wanted counters. The thorough ones cost the solver more.
void header_guess_invariants(Header *header, bool thorough, TermList *guesses);
// Terms that may fall, as unsigned numbers, in each iteration.
TermList header_guess_ranks(Header *header);

static inline bool edge_goes_back(const ProductEdge *edge) {
    return product_index(edge->from) >= product_index(edge->to);
}
