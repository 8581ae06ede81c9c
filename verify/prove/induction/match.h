// Guesses which node of the source a node of the target stands for. Nothing here is trusted.
#pragma once

#include "verify/prove/product.h"

typedef struct Match Match;

Match *match_new(Arena *arena, Product *product);

// The source computes it, or it is a conversion of one of the source's phis.
bool match_in_source(const Match *match, const Node *node);
// Nodes that compute the same mostly have the same fingerprint, whatever their widths and flags.
uint32_t match_fingerprint(Match *match, Node *node);
// Nodes of the source and of the same sort, the likeliest first. For a phi they are phis of its
// block, converted where their type differs.
NodeList match_partners(Match *match, Node *node);
// The target's branches on constants never lead to the block, or over the edge if one is given.
bool match_seems_dead(const Match *match, const ProductBlock *block, const ProductEdge *edge);
// Puts a partner that the structure of both functions suggests before the others.
void match_suggest(Match *match, Node *source, Node *target);

static inline bool nodes_of_one_sort(const Node *a, const Node *b) {
    return a->type == b->type && (a->type || a->size == b->size);
}

// Appends each node of that side in a goal, a check or the decision of the block.
void match_roots(const ProductBlock *block, Side side, Arena *arena, NodeList *roots);
