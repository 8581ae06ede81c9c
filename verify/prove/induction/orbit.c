#include "verify/prove/induction/orbit.h"

enum { STATE_LIMIT = 130, PHI_LIMIT = 8, STATE_DEPTH = 3 };

typedef struct {
    Term variable;
    Term next;                // over the back edge
    Term states[STATE_LIMIT]; // NULL from where they are not known
} Track;

static bool is_state(const Header *header, Term term) {
    return term->depth <= STATE_DEPTH && header_is_invariant(header, term);
}

static void meet_phis(Header *header, Term term) {
    Support support = values_support(header->values, term);
    for (uint32_t i = 0; i < support.families.count && header->counters.count < PHI_LIMIT; i++) {
        Node *node = support.families.items[i]->node;
        if (node->kind == NODE_PHI && node->anchor == product_index(header->block))
            header_counter(header, node);
    }
}

static uint32_t find_tracks(Header *header, Track *tracks) {
    for (uint32_t i = 0; i < header->passed.count; i++)
        meet_phis(header, header->passed.items[i]);
    uint32_t count = 0;
    for (uint32_t i = 0; i < header->counters.count && count < PHI_LIMIT; i++) {
        const Counter *counter = header->counters.items[i];
        if (!counter->start.bits || values_is_cut(header->values, counter->phi))
            continue;
        Track *track = &tracks[count++];
        track->variable = counter->now.bits;
        track->next =
            values_translate(header->values, track->variable, header->block, header->back_edge);
        track->states[0] = counter->start.bits;
        meet_phis(header, track->next);
    }
    return count;
}

// How many states there are, or 0 for too many.
static uint32_t follow(Header *header, Track *tracks, uint32_t count) {
    Terms *terms = header->terms;
    TermMap state = {0};
    for (uint32_t step = 0; step + 1 < STATE_LIMIT; step++) {
        term_map_clear(&state);
        for (uint32_t i = 0; i < count; i++)
            if (tracks[i].states[step])
                term_map_put(terms, &state, tracks[i].variable, tracks[i].states[step]);
        bool any_known = false;
        for (uint32_t i = 0; i < header->passed.count; i++) {
            Term test = values_collapse(header->values, header->passed.items[i], 0);
            if (term_is_false(term_substitute(terms, &state, test)))
                return step + 1;
        }
        for (uint32_t i = 0; i < count; i++) {
            Term next =
                tracks[i].states[step] ? term_substitute(terms, &state, tracks[i].next) : NULL;
            tracks[i].states[step + 1] = next && is_state(header, next) ? next : NULL;
            any_known |= tracks[i].states[step + 1] != NULL;
        }
        if (!any_known)
            break;
    }
    return 0;
}

Term orbit_of(Header *header) {
    Terms *terms = header->terms;
    const ProductBlock *block = header->block;
    if (!edge_goes_back(block->predecessors.items[header->back_edge]) ||
        edge_goes_back(block->predecessors.items[header->back_edge - 1]))
        return NULL;
    Track *tracks = ARENA_ARRAY(terms_arena(terms), Track, PHI_LIMIT);
    uint32_t count = find_tracks(header, tracks), states = follow(header, tracks, count);
    Term any = states ? term_bool(terms, false) : NULL;
    for (uint32_t step = 0; step < states; step++) {
        Term all = term_bool(terms, true);
        for (uint32_t i = 0; i < count; i++)
            if (tracks[i].states[states - 1])
                all = term_and(terms, all,
                               term_equal(terms, tracks[i].variable, tracks[i].states[step]));
        any = term_or(terms, any, all);
    }
    return any;
}
