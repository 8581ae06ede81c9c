// Runs the two functions of a question against each other. Each goes on to its next stop, the
// stops are compared, and a call gets one reply for both.
#pragma once

#include "verify/interp/refine.h"
#include "verify/interp/replay.h"

typedef struct {
    const Witness *witness; // NULL to let world.generator make one
    uint64_t choice_seed;
    uint64_t step_limit;
    uint64_t target_step_limit;
    bool logs;          // checks the promises about pairs of accesses
    bool keeps_witness; // a refutation that needs a change to the witness is none
    bool tells;         // builds the story of a difference; for a traced duel
} Round;

typedef struct {
    ReplayResult result;
    const char *reason;
    FaultKind kind;
    Story *story;
    bool defined;        // the source had no undefined behaviour up to a point where it might stop
    bool exhausted;      // a side ran out of steps
    bool one_side_ended; // and the other did not
    bool doubted;        // the sides differed, and the reason says why that may be no fault
    bool forked;         // the source had other ways to go
    // The refutation needs that this observable call, counted from 1, never returns; or 0.
    uint32_t halting_call;
    uint64_t steps;
} Bout;

typedef struct {
    const Question *question;
    Arena *arena;
    Shapes shapes;
    Machine machines[2];
    Code codes[2];
    World world;
    Bout bout; // of the run in progress
    bool traced;
    bool needs_log[2];
    const char *unmodelled; // a promise of the source that keeps any run from refuting
    bool studied;           // `unmodelled` is known
} Duel;

// A traced duel is slower, keeps all slots in memory and follows the witness's listed choices.
// All that the duel keeps is in `arena`, but for what duel_free releases.
Duel *duel_new(Arena *arena, const Question *question, bool traced);
void duel_free(Duel *duel);
// One run, with the source taking the ways in its `forks`.
Bout duel_run(Duel *duel, const Round *round);
// All the ways of the source, for a given witness, which is changed where a call must never return.
Bout duel_decide(Duel *duel, Witness *witness, Round round);
