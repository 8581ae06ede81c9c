// Claims that a node of the target refines one of the source, or that a check of the target holds,
// each at a place. They are reduced to each other by shape, and to queries where shapes differ.
#pragma once

#include "verify/prove/induction/invariants.h"
#include "verify/prove/lockstep.h"

typedef struct Claims Claims;
typedef struct Claim Claim;

Claims *claims_new(Product *product, Values *values, Facts *facts, Invariants *invariants,
                   Terms *terms);

// By the rules of lockstep.h alone.
bool claims_goal_is_plain(Claims *claims, const ProductBlock *block, const Goal *goal);
// For a check of the target, `source` is NULL. Returns NULL where the claim plainly holds.
Claim *claims_demand(Claims *claims, Node *source, Node *target, Place place);
// Works until each demanded claim is proved or one fails, and returns that one or NULL. A claim
// may rest on others of an earlier time, so none is certain before this returns NULL. It can be
// called again, and then no longer minds the claims that failed or were withdrawn.
Claim *claims_settle(Claims *claims);
// Undoes one claims_demand.
void claims_withdraw(Claim *claim);
bool claim_has_failed(const Claim *claim);

// The step at which a claim failed, and the relations between phis that were proved.
void claims_print_failure(const Claim *claim, Buffer *out);
void claims_print_relations(const Claims *claims, Buffer *out);
