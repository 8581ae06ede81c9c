// What the files that handle claims share.
#pragma once

#include "verify/prove/induction/claims.h"
#include "verify/prove/induction/match.h"

// The ways to prove a claim, in the order in which they are tried.
typedef enum {
    WAY_DEAD,  // the target branches on a constant and never gets there, nor then should the source
    WAY_SHAPE, // one operation, on operands that refine each other
    WAY_OTHER_SHAPE, // with the operands swapped, or like another check of the source
    WAY_LAST_SHAPE,
    WAY_EDGES,      // of a phi: by induction over the edges into its block
    WAY_LOCKSTEP,   // by the rules of rung 1, which know bytes and memory
    WAY_ARITHMETIC, // a query, with the target's phis and loads replaced by the source's
    WAY_OWN_PHIS,   // the same where the target keeps its phis, which then need invariants
    WAY_CASES,      // for each edge into the latest join
    WAY_UNREACHABLE,
    WAY_COUNT,
} Way;

typedef enum {
    CLAIM_REFINES, // or, with no source, that the check holds
    // Proved by shape or by edges only. A query may rest on these and so never on itself.
    CLAIM_PARTNERS,
    // The target's phi may be read as taking its incoming values with partners in their place.
    CLAIM_OWN_PHI,
} ClaimKind;

typedef struct {
    Claim *user;
    uint32_t generation; // the link is stale once the user has moved on
} Link;

struct Claim {
    ClaimKind kind;
    Node *source;
    Node *target;
    Place place;
    Way way;
    uint32_t generation;
    uint32_t demands;
    bool failed;
    bool parked;   // nobody needed it when its turn came
    bool is_first; // at its place, so it is worth asking whether that can be reached
    bool is_expanded;
    bool has_query;
    Node *asked; // what the query has in place of the target; NULL asks for unreachability
    VEC(Link) users;
    const Claim *cause; // the first that failed under it
    Claim *next;        // with the same kind and nodes
};

typedef struct {
    VEC(Claim *) all;
    uint32_t next;
} ClaimQueue;

struct Claims {
    Product *product;
    Values *values;
    Facts *facts;
    Invariants *invariants;
    Terms *terms;
    Arena *arena;
    Match *match;
    Lockstep *lockstep;
    Map table;
    Map source_checks; // by kind and fingerprint
    // Shapes come first, as they suggest partners for the rest.
    ClaimQueue by_shape, by_partners;
    // Queries on edges come first, as they may show a partner to be wrong.
    ClaimQueue by_edge_query, by_query;

    ClaimQueue failures; // of demanded claims
    VEC(Claim *) relations;
    uint64_t steps;
    uint32_t size; // of the graph at the start
};

// Makes `user` rest on another claim. False where that is known to fail.
bool claim_rests_on(Claims *claims, Claim *user, ClaimKind kind, Node *source, Node *target,
                    Place place);
// The target's node with partners for its leaves, on which `user` then rests; NULL on failure.
Node *claim_replace_leaves(Claims *claims, Claim *user, Node *node, Place place, bool keep_phis);
// Gives a CLAIM_OWN_PHI its incoming values.
bool claim_define_phi(Claims *claims, Claim *claim);
bool claim_query_holds(Claims *claims, Claim *claim);
bool claim_is_available(const Claims *claims, const Node *node, Place place);
