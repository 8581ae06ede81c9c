// Cheap rungs first, until one proves or refutes. Otherwise the strongest weak answer stands, with
// the reason why there is no proof.
#include "verify/ladder.h"

#include "core/ir/same.h"
#include "core/ir/wellformed.h"
#include "verify/interp/counterexample.h"
#include "verify/interp/replay.h"
#include "verify/interp/search.h"
#include "verify/objection.h"
#include "verify/prove/bounded.h"
#include "verify/prove/induction.h"
#include "verify/prove/lockstep.h"

typedef struct {
    const char *name;
    uint32_t engine;
    Rung run;
} RungEntry;

static const RungEntry rungs[] = {
    {"lockstep", ENGINE_LOCKSTEP, lockstep_prove},

    {"concrete", ENGINE_CONCRETE, concrete_search},

    {"induction", ENGINE_INDUCTION, induction_prove},

    {"bounded", ENGINE_BOUNDED, bounded_search},
};

uint32_t ladder_engine(const char *name) {
    for (size_t i = 0; i < COUNT_OF(rungs); i++)
        if (!strcmp(name, rungs[i].name))
            return rungs[i].engine;
    return !strcmp(name, "all")           ? ENGINES_ALL
           : !strcmp(name, "cross-check") ? ENGINES_ALL | ENGINE_CROSS_CHECK
                                          : 0;
}

static bool is_final(Verdict verdict) {
    return verdict == VERDICT_PROVED || verdict == VERDICT_REFUTED;
}

// Higher is what a user must hear first.
static int rank(Verdict verdict) {
    switch (verdict) {
    case VERDICT_REFUTED:
    case VERDICT_PROVED:
        return 4;
    case VERDICT_ERROR:
        return 3;
    case VERDICT_BOUNDED:
        return 2;
    case VERDICT_TESTED:
        return 1;
    default:
        return 0;
    }
}

static Outcome disagreement(Arena *arena, const Outcome *a, const Outcome *b) {
    const Outcome *proof = a->answer.verdict == VERDICT_PROVED ? a : b,
                  *refutation = proof == a ? b : a;
    Outcome outcome = *refutation;
    outcome.answer.verdict = VERDICT_ERROR;
    outcome.answer.reason = arena_format(arena, "%s proves what %s refutes: %s", proof->engine,
                                         refutation->engine, refutation->answer.reason);
    return outcome;
}

static Outcome climb(Arena *arena, const Question *question, uint32_t engines, Answer *progress) {
    Outcome best = {.answer = {.verdict = VERDICT_UNKNOWN, .reason = "no engine was run"}};
    const char *no_proof = NULL, *objection = objection_find(arena, question);
    bool vacuous = false;
    for (const RungEntry *rung = rungs; rung < rungs + COUNT_OF(rungs); rung++) {
        if (!(engines & rung->engine) || !rung->run)
            continue;
        if (best.engine && clock_seconds() > question->deadline) {
            no_proof = "the time limit was reached";
            break;
        }
        Outcome next = {.answer = rung->run(arena, question), .engine = rung->name};
        if (objection && next.answer.verdict <= VERDICT_BOUNDED)
            next.answer = (Answer){.verdict = VERDICT_UNKNOWN, .reason = objection};
        Verdict verdict = next.answer.verdict;
        vacuous |= next.answer.vacuous;
        if (is_final(verdict) && is_final(best.answer.verdict) && verdict != best.answer.verdict)
            return disagreement(arena, &best, &next);
        // Under the collector, induction has nothing to add to the reason of rung 1.
        if (verdict == VERDICT_UNKNOWN &&
            (rung->engine == ENGINE_LOCKSTEP ||
             (rung->engine == ENGINE_INDUCTION && !(no_proof && question->moving_collector))))
            no_proof = next.answer.reason;
        // Why no run was possible says more than why no proof was.
        if (!best.engine || rank(verdict) > rank(best.answer.verdict) ||
            (rung->engine == ENGINE_CONCRETE && best.answer.verdict == VERDICT_UNKNOWN))
            best = next;
        if (is_final(verdict) && !(engines & ENGINE_CROSS_CHECK))
            break;
        if (progress && !is_final(best.answer.verdict))
            *progress = best.answer;
    }
    Verdict verdict = best.answer.verdict;
    no_proof = objection ? objection : no_proof;
    best.answer.vacuous |= vacuous && verdict != VERDICT_REFUTED;
    if (no_proof && verdict >= VERDICT_BOUNDED && verdict <= VERDICT_UNKNOWN &&
        strcmp(no_proof, best.answer.reason) != 0)
        best.answer.reason = arena_format(arena, "%s; no proof: %s", best.answer.reason, no_proof);
    return best;
}

static bool is_excused(const Question *relaxed, const Witness *witness) {
    ReplayResult result = replay_result(relaxed, witness);
    return result != REPLAY_REFUTES && result != REPLAY_UNDECIDED;
}

// Some relaxations put more poison into the source, where it excuses any value. They explain only
// a fault that the target's own poison can cause.
static bool may_explain(Relaxation relaxation, const Question *question, FaultKind kind) {
    if ((relaxation != RELAX_POISON_WIDENED && relaxation != RELAX_UNDEF_STORE_ELIDED) ||
        kind == FAULT_POISON || kind == FAULT_UNDEFINED)
        return true;
    FOR_EACH_BLOCK (block, question->target)
        FOR_EACH_INSTR (instr, block)
            if (instr->opcode == OP_FREEZE)
                return true;
    return false;
}

// The first relaxation under which the witness shows nothing and no other is found.
static Relaxation classify(Arena *arena, const Question *question, const Outcome *refutation) {
    const Witness *witness = refutation->answer.counterexample->witness;
    Question relaxed = *question;
    relaxed.explanation = NULL;
    relaxed.dump_smt = NULL;
    uint32_t engines = ENGINES_SOLVER_FREE | ladder_engine(refutation->engine);
    FaultKind kind = refutation->answer.counterexample->kind;

    for (relaxed.relaxation = RELAX_NONE + 1; relaxed.relaxation < RELAXATION_COUNT;
         relaxed.relaxation++) {
        if (may_explain(relaxed.relaxation, question, kind) && is_excused(&relaxed, witness) &&
            climb(arena, &relaxed, engines, NULL).answer.verdict <= VERDICT_TESTED)
            return relaxed.relaxation;
    }
    // A function may show several known faults. It gets the class that its witness needs.
    relaxed.relaxation = RELAX_NONE;
    relaxed.also_relaxed = UINT32_MAX;
    if (ladder_engine(refutation->engine) != ENGINE_CONCRETE || !is_excused(&relaxed, witness) ||
        climb(arena, &relaxed, ENGINE_CONCRETE, NULL).answer.verdict > VERDICT_TESTED)
        return RELAX_NONE;
    for (Relaxation needed = RELAX_NONE + 1; needed < RELAXATION_COUNT; needed++) {
        relaxed.also_relaxed = ~(1U << needed);
        if (may_explain(needed, question, kind) &&
            replay_result(&relaxed, witness) == REPLAY_REFUTES)
            return needed;
    }
    return RELAX_NONE;
}

static const Counterexample *replay_hint(Arena *arena, const Question *question,
                                         const Witness *hint) {
    // A witness of another version of the function often never ends on this one.
    enum { HINT_SHARE = 16 };
    Question brief = *question;
    brief.budget /= HINT_SHARE;
    Replay replay = replay_witness(arena, &brief, hint, REPLAY_VARY_CHOICES);
    return replay.result == REPLAY_REFUTES ? replay.counterexample : NULL;
}

Outcome ladder_check_watched(Arena *arena, const Question *question, uint32_t engines,
                             const Witness *hint, Answer *progress) {
    if (function_type(question->source) != function_type(question->target))
        return (Outcome){.answer = {.verdict = VERDICT_UNKNOWN, .reason = "the signatures differ"}};
    Buffer fault = {0};
    if (!wellformed_function(question->target, &fault, NULL)) {
        const char *reason = arena_strdup(arena, buffer_text(&fault));
        buffer_free(&fault);
        return (Outcome){.answer = {.verdict = VERDICT_INVALID, .reason = reason}};
    }
    // Under the collector, leaving a safepoint as it was is a fault.
    if (!question->moving_collector && function_same(arena, question->source, question->target))
        return (Outcome){.answer.verdict = VERDICT_UNCHANGED};
    const Counterexample *hinted = hint ? replay_hint(arena, question, hint) : NULL;
    Outcome outcome = hinted ? (Outcome){.answer = replay_refutation(hinted), .engine = "replay"}
                             : climb(arena, question, engines, progress);
    if (outcome.answer.verdict == VERDICT_PROVED && question->moving_collector &&
        function_same(arena, question->source, question->target))
        return (Outcome){.answer.verdict = VERDICT_UNCHANGED};
    if (outcome.answer.verdict == VERDICT_REFUTED && question->relaxation == RELAX_NONE)
        outcome.known_class = classify(arena, question, &outcome);
    return outcome;
}

Outcome ladder_check(Arena *arena, const Question *question, uint32_t engines) {
    return ladder_check_watched(arena, question, engines, NULL, NULL);
}
