// Rewrites that the prover tries where two nodes do not look alike. They are not applied as the
// graph is built, where they would fire on one side and not on the other.
#pragma once

#include "verify/symbolic/graph.h"

// A simpler node that means the same, or the node itself: operations on constants are done, and
// elements are taken from where they were put.
Node *fold_exactly(Graph *graph, Node *node);
// A simpler node that refines it, or the node itself: x + 0 is x, x * 0 is 0, x <= x is true.
Node *fold_refining(Graph *graph, Node *node);
