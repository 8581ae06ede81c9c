#include "verify/driver/check.h"

#include "core/ir/same.h"
#include "core/ir/wellformed.h"
#include "verify/gc/collector.h"
#include "verify/interp/counterexample.h"
#include "verify/interp/replay.h"

typedef struct {
    const Subject *subject; // NULL for a given pair
    const CheckSettings *settings;
    Watch *watch; // never NULL
    CheckCallback callback;
    void *context;
    Arena arena; // of one step
    Buffer explanation;
} Run;

CheckSettings check_defaults(void) {
    return (CheckSettings){.engines = ENGINES_ALL, .budget = BUDGET_DEFAULT, .timeout = 10};
}

static void enter(Run *run, Phase phase, uint32_t step, double now) {
    // The rungs stop by themselves at the time limit; the pool steps in only if they do not.
    double allowed =
        run->settings->timeout * (phase == PHASE_CHECK ? 1.1 : 1) + (phase == PHASE_CHECK);
    run->watch->phase = phase;
    run->watch->step = step;
    run->watch->progress = (Answer){.verdict = VERDICT_UNKNOWN};
    run->watch->deadline = phase == PHASE_OTHER ? 0 : now + allowed;
}

static Answer describe_loss(Arena *arena, const Watch *watch) {
    Answer answer = {.verdict = watch->phase == PHASE_PASS ? VERDICT_CRASHED : VERDICT_ERROR};
    if (watch->phase == PHASE_CHECK && watch->loss.end == PROCESS_TIMED_OUT)
        return (Answer){.verdict = watch->progress.verdict,
                        .count = watch->progress.count,
                        .reason = "the time limit was reached"};
    Buffer text = {0};
    buffer_puts(&text, watch->phase == PHASE_PASS ? "the pass " : "the checker ");
    process_describe(&text, &watch->loss);
    watch_print_frames(&text, watch);
    answer.reason = arena_strdup(arena, buffer_text(&text));
    buffer_free(&text);
    return answer;
}

static bool rewrites_statepoints(const Run *run, const CheckResult *result) {
    return run->subject && strstr(result->pass, "rewrite-statepoints-for-gc");
}

static Question ask(Run *run, const CheckResult *result, const Function *source,
                    const Function *target) {
    const CheckSettings *settings = run->settings;
    run->explanation.length = 0;
    return (Question){.source = source,
                      .target = target,
                      .budget = settings->budget,
                      .seed = settings->seed,
                      .moving_collector =
                          target && target->gc &&
                          gc_needs_collector(source, target, rewrites_statepoints(run, result)),
                      .dump_smt = settings->dump_smt,
                      .explanation = settings->explain ? &run->explanation : NULL};
}

// Names no engine where the witness needs the solver to rule out the source's other choices.
static Outcome replay_only(Run *run, const Question *question) {
    Buffer error = {0};
    const Witness *witness = witness_parse(&run->arena, function_module(question->source),
                                           run->settings->witness, &error);
    Answer answer = {.verdict = VERDICT_UNKNOWN};
    if (!witness) {
        answer.reason =
            arena_format(&run->arena, "cannot read the witness: %s", buffer_text(&error));
    } else {
        Replay replay = replay_witness(&run->arena, question, witness, 0);
        if (replay.result == REPLAY_COARSE)
            return (Outcome){0};
        answer.reason = replay.reason;
        if (replay.result == REPLAY_REFUTES)
            answer = replay_refutation(replay.counterexample);
        else if (replay.result == REPLAY_AGREES)
            answer = (Answer){
                .verdict = VERDICT_TESTED, .count = 1, .reason = "the witness shows no difference"};
    }
    buffer_free(&error);
    return (Outcome){.answer = answer, .engine = "replay"};
}

// Bisects the passes that a step of an opt stands for, on the step's own witness.
static const char *find_guilty(Run *run, const CheckResult *result) {
    Question question = result->question;
    const Counterexample *counterexample = result->outcome.answer.counterexample;
    const char *guilty = NULL, *last = NULL;
    // To opt, the largest int means no bisection at all.
    enum { ALL = INT32_MAX - 1 };
    uint32_t sound = 0, faulty = ALL, ran = 0;
    for (uint32_t limit = faulty; faulty - sound > 1; limit = sound + (faulty - sound) / 2) {
        Transformed partial = subject_apply_limited(&run->arena, run->subject, result->step,
                                                    question.source, limit, &ran, &last);
        question.target = partial.target;
        question.deadline = clock_seconds() + run->settings->timeout;
        bool shows = partial.target ? counterexample && replay_witness(&run->arena, &question,
                                                                       counterexample->witness,
                                                                       REPLAY_VARY_CHOICES)
                                                                .result == REPLAY_REFUTES
                                    : partial.verdict == result->outcome.answer.verdict;
        if (!shows && limit == ALL)
            break;
        *(shows ? &faulty : &sound) = MIN(limit, shows ? ran : limit);
        guilty = shows ? last : guilty;
    }
    return guilty;
}

static bool stands_for_several_passes(const Run *run, const CheckResult *result) {
    return run->subject && run->subject->settings.opt &&
           (strpbrk(result->pass, ",(") || strstr(result->pass, "<O"));
}

static const Witness *read_hint(Run *run, const Question *question) {
    Buffer error = {0};
    const char *text = run->settings->hint;
    const Witness *hint =
        text ? witness_parse(&run->arena, function_module(question->source), text, &error) : NULL;
    buffer_free(&error);
    return hint;
}

static void decide(Run *run, const Transformed *transformed, CheckResult *result) {
    double now = clock_seconds();
    enter(run, PHASE_CHECK, result->step, now);
    result->question.deadline = now + run->settings->timeout;
    const Question *question = &result->question;
    bool replays = run->settings->witness && result->is_last &&
                   function_type(question->source) == function_type(question->target);
    if (replays && wellformed_function(question->target, &run->explanation, NULL))
        result->outcome = replay_only(run, question);
    if (!result->outcome.engine)
        result->outcome = ladder_check_watched(&run->arena, question, run->settings->engines,
                                               read_hint(run, question), &run->watch->progress);
    Verdict verdict = result->outcome.answer.verdict;
    const char *doubt = verdict == VERDICT_REFUTED  ? transformed->no_refutation
                        : verdict <= VERDICT_TESTED ? transformed->no_proof
                                                    : NULL;
    if (doubt)
        result->outcome = (Outcome){.answer = {.verdict = VERDICT_UNKNOWN, .reason = doubt}};
    result->seconds += clock_seconds() - now;
}

// Returns whether the next step can start from the target.
static bool report_step(Run *run, const Function *source, const Transformed *transformed,
                        CheckResult result) {
    Watch *watch = run->watch;
    result.question = ask(run, &result, source, transformed->target);
    result.seconds = transformed->seconds;
    if (watch->losses) {
        result.outcome.answer = describe_loss(&run->arena, watch);
        result.seconds = watch->loss.end == PROCESS_TIMED_OUT ? run->settings->timeout : 0;
    } else if (!transformed->target) {
        result.outcome.answer =
            (Answer){.verdict = transformed->verdict, .reason = transformed->reason};
    } else {
        decide(run, transformed, &result);
    }
    bool usable = transformed->target && result.outcome.answer.verdict != VERDICT_INVALID;
    result.is_last |= !usable;
    result.explanation = run->explanation.length ? buffer_text(&run->explanation) : NULL;
    enter(run, PHASE_OTHER, result.step, 0);
    if (verdict_is_fault(result.outcome.answer.verdict) && run->settings->find_guilty &&
        stands_for_several_passes(run, &result))
        result.guilty = find_guilty(run, &result);
    run->callback(run->context, &result);
    watch->losses = 0;
    arena_reset(&run->arena);
    return usable;
}

static void finish(Run *run) {
    arena_free(&run->arena);
    buffer_free(&run->explanation);
}

void check_pair(const CheckSettings *settings, const Function *source, Transformed transformed,
                CheckCallback callback, void *context) {
    Run run = {.settings = settings,
               .watch = settings->watch ? settings->watch : &(Watch){0},
               .callback = callback,
               .context = context};
    report_step(&run, source, &transformed, (CheckResult){.pass = "compare", .is_last = true});
    finish(&run);
}

static Transformed apply_here(Run *run, uint32_t step, const Function *source) {
    Transformed transformed = {0};
    Watch *watch = run->watch;
    // The watch keeps describing a loss until it is reported.
    if (watch->losses && step == watch->step && watch->phase != PHASE_CHECK)
        return transformed;
    double began = clock_seconds();
    if (watch->losses)
        watch->deadline = began + run->settings->timeout;
    else
        enter(run, PHASE_PASS, step, began);
    subject_apply(&run->arena, run->subject, step, &source, 1,
                  watch->losses ? NULL : run->settings->stats, &transformed);
    transformed.seconds = clock_seconds() - began;
    return transformed;
}

// An external subject's results for all functions, a row of `count` for each step and one more
// for an opt's whole pipeline.
static Transformed *apply_outside(Arena *arena, const Subject *subject, Function *const *functions,
                                  uint32_t count) {
    uint32_t rows = MAX(subject->steps.count, subject->spellings.count);
    Transformed *table = ARENA_ARRAY(arena, Transformed, (size_t)rows * count);
    Transformed *results = ARENA_ARRAY(arena, Transformed, count);
    const Function **sources = ARENA_ARRAY(arena, const Function *, count);
    uint32_t *places = ARENA_ARRAY(arena, uint32_t, count);
    for (uint32_t step = 0; step < rows; step++) {
        Transformed *row = table + (size_t)step * count;
        bool from_start = step == 0 || step == subject->steps.count;
        uint32_t alive = 0;
        for (uint32_t i = 0; i < count; i++) {
            places[alive] = i;
            sources[alive] = from_start ? functions[i] : (row - count)[i].target;
            alive += sources[alive] != NULL;
        }
        subject_apply(arena, subject, step, sources, alive, NULL, results);
        for (uint32_t i = 0; i < alive; i++)
            row[places[i]] = results[i];
    }
    return table;
}

// `column` is the function's first entry in the table of apply_outside, or NULL.
static void check_one(Run *run, const Function *function, uint32_t index, const Transformed *column,
                      size_t stride) {
    const Subject *subject = run->subject;
    uint32_t steps = subject->steps.count;
    const Transformed *whole = subject->spellings.count > steps ? &column[steps * stride] : NULL;
    const Function *stepwise = whole ? column[(steps - 1) * stride].target : NULL;
    if (whole &&
        (!stepwise || (whole->target && function_same(&run->arena, whole->target, stepwise))))
        whole = NULL;
    const Function *source = function;
    for (uint32_t step = 0; step < steps; step++) {
        Transformed transformed = column ? column[step * stride] : apply_here(run, step, source);
        bool reported = run->watch->losses && step < run->watch->step && transformed.target;
        CheckResult result = {.index = index,
                              .step = step,
                              .pass = subject->steps.items[step].text,
                              .is_last = step + 1 == steps && !whole};
        if (!reported && !report_step(run, source, &transformed, result))
            return;
        source = transformed.target;
    }
    if (whole)
        report_step(
            run, function, whole,
            (CheckResult){
                .index = index, .step = steps, .pass = subject->settings.passes, .is_last = true});
}

void check_functions(const Subject *subject, const CheckSettings *settings,
                     Function *const *functions, uint32_t count, CheckCallback callback,
                     void *context) {
    Run run = {.subject = subject,
               .settings = settings,
               .watch = settings->watch ? settings->watch : &(Watch){0},
               .callback = callback,
               .context = context};
    for (uint32_t i = 0; i < count; i++) {
        AttrList *attrs = &functions[i]->global.attrs;
        attrs->function =
            attr_without(function_module(functions[i]), attrs->function, ATTR_OPTNONE);
    }
    uint32_t first = 0;
    // Lost again on the way back to the lost step: give the function up.
    if (run.watch->losses > 1 && count)
        report_step(&run, functions[first++], &(Transformed){0},
                    (CheckResult){.pass = subject->settings.passes});
    if (!run.watch->losses)
        enter(&run, PHASE_OTHER, 0, 0);
    Arena outside = {0};
    const Transformed *table =
        subject_is_external(subject)
            ? apply_outside(&outside, subject, functions + first, count - first)
            : NULL;
    for (uint32_t i = first; i < count; i++)
        check_one(&run, functions[i], i, table ? table + i - first : NULL, count - first);
    arena_free(&outside);
    finish(&run);
}
