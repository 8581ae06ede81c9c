// How the source answers the target. Refinement says that for all choices of the target some choice
// of the source matches. A strategy names that choice, as a term for each of the source's
// variables, so that a query needs no quantifier.
#pragma once

#include "verify/prove/bounded/claim.h"
#include "verify/prove/bounded/oracle.h"

// The source's frozen choices cannot depend on the target's late ones. So the adversary gets a new
// set of those for each way of making the frozen choices: a round.
typedef struct {
    const Term *values; // by choice: the first strategy of the round
    TermMap late;       // from the target's late choices to this round's
} Round;

typedef struct {
    const Term *values; // by choice; NULL for the target's
    Round *round;
    TermMap cache;
} Strategy;

typedef struct {
    const Claim *claim;
    Oracle *oracle;
    VEC(uint32_t) open; // the source's choices that the claim mentions
    bool *mentioned;    // by choice
    VEC(Strategy *) strategies;
    VEC(Round *) rounds;
    VEC(const Model *) beaten; // the models that earlier strategies lost to
    Strategy *probe;           // looks only for undefined behaviour in the source; or NULL
} Game;

// Starts with the strategy that copies the target's corresponding choices.
Game strategy_begin(const Claim *claim, Oracle *oracle);
Term strategy_apply(const Game *game, Strategy *strategy, Term term);
// `term` under every strategy so far.
Term strategy_apply_all(const Game *game, Term term);

// SOLVER_SAT: it has added a strategy that answers the model. SOLVER_UNSAT: there is none, so the
// model is a counterexample whatever the source chooses.
SolverResult strategy_answer(Game *game, const Model *model);
// `fails`, for all choices of the source.
Term strategy_quantify(const Game *game, Term fails);
