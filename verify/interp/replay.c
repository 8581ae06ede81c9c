#include "verify/interp/replay.h"

#include "verify/interp/simplify.h"
#include "verify/interp/story.h"

enum { STEPS_PER_BUDGET = 1 << 18, LEAST_STEPS = 1 << 16, CHOICE_SEEDS = 12 };

static Bout vary_choices(Duel *duel, Witness *witness, Round round, Bout bout) {
    uint32_t listed = witness->choices.count;
    uint64_t seed = witness->choice_seed;
    uint64_t steps = bout.steps;
    for (uint32_t i = 1; i <= CHOICE_SEEDS && steps < round.step_limit; i++) {
        witness->choice_seed = i;
        witness->choices.count = i % 2 ? 0 : listed;
        Bout varied = duel_decide(duel, witness, round);
        if (varied.result == REPLAY_REFUTES)
            return varied;
        steps += varied.steps;
    }
    witness->choices.count = listed;
    witness->choice_seed = seed;
    return bout;
}

static Round full_round(const Question *question) {
    uint64_t limit = MAX((uint64_t)question->budget * STEPS_PER_BUDGET, LEAST_STEPS);
    return (Round){.step_limit = limit, .target_step_limit = limit, .logs = true};
}

static Replay replay_in(Duel *duel, Witness *witness, uint32_t options) {
    const Question *question = duel->question;
    Round round = full_round(question);
    round.tells = !options;
    Bout bout = duel_decide(duel, witness, round);
    bool passes = bout.result == REPLAY_AGREES || bout.result == REPLAY_COARSE;
    if (passes && (options & REPLAY_VARY_CHOICES))
        bout = vary_choices(duel, witness, round, bout);
    if (bout.result != REPLAY_REFUTES && bout.result != REPLAY_COARSE)
        return (Replay){bout.result, bout.reason, NULL};
    bool *irrelevant = ARENA_ARRAY(duel->arena, bool, question->source->argument_count);
    if (bout.result == REPLAY_REFUTES && (options & REPLAY_SIMPLIFY))
        simplify_witness(duel, witness, round, bout.kind, bout.steps, irrelevant);
    if (!round.tells) {
        round.tells = true;
        bout = duel_decide(duel, witness, round);
    }
    if (!bout.story || (bout.result != REPLAY_REFUTES && bout.result != REPLAY_COARSE))
        return (Replay){bout.result, bout.reason, NULL};
    bout.story->irrelevant = irrelevant;
    Counterexample *counterexample = ARENA_NEW(duel->arena, Counterexample);
    *counterexample = (Counterexample){bout.kind, bout.story->summary, witness, bout.story};
    return (Replay){bout.result, bout.result == REPLAY_REFUTES ? bout.story->summary : bout.reason,
                    counterexample};
}

Replay replay_witness(Arena *arena, const Question *question, const Witness *witness,
                      uint32_t options) {
    const char *objection = world_objection(question, witness);
    if (objection)
        return (Replay){REPLAY_UNDECIDED, objection, NULL};
    Duel *duel = duel_new(arena, question, true);
    Replay replay = replay_in(duel, witness_copy(arena, witness), options);
    duel_free(duel);
    return replay;
}

ReplayResult replay_result(const Question *question, const Witness *witness) {
    if (world_objection(question, witness))
        return REPLAY_UNDEFINED;
    Arena arena = {0};
    Duel *duel = duel_new(&arena, question, true);
    ReplayResult result =
        duel_decide(duel, witness_copy(&arena, witness), full_round(question)).result;
    duel_free(duel);
    arena_free(&arena);
    return result;
}

Answer replay_refutation(const Counterexample *counterexample) {
    return (Answer){.verdict = VERDICT_REFUTED,
                    .reason = counterexample->summary,
                    .counterexample = counterexample};
}
