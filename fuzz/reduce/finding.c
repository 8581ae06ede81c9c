// The caller finds the first fault, then one worker reduces it and sends each better case back, so
// an interrupt or the time limit loses nothing. Trials run in that worker itself, which makes them
// cheap. Where the fault is a crash, or once a trial has cost the worker, each gets its own
// process.
//
// A trial replays the last witness first, then makes a short search. Only a fault that these cannot
// bring down to a few instructions is reduced once more with the solver. The result must then fail
// for a user too, who has no witness; if it does not, the work is redone with the user's own
// settings.
#include "fuzz/reduce/finding.h"

#include "core/text/parse.h"
#include "core/text/print.h"
#include "fuzz/corpus/observe.h"
#include "fuzz/corpus/shape.h"
#include "fuzz/reduce/hint.h"
#include "fuzz/reduce/prefetch.h"
#include "fuzz/reduce/reduce.h"

#include <inttypes.h>

enum { TRIAL_BUDGET = 16, SMALL_ENOUGH = 16 };

// The last two use no witness, and the user's own limits.
typedef enum { EFFORT_QUICK, EFFORT_SOLVER, EFFORT_UNAIDED, EFFORT_FULL } Effort;

typedef struct {
    uint32_t instructions;
    uint32_t trials;
} Report;

typedef struct {
    Arena *arena;
    const FindingSettings *settings;
    Finding *finding;
    Subject step;           // the subject, cut down to the pass at fault
    const Subject *subject; // that, or NULL for a pair
    Case first;             // as it was found
    const char *cause;
    double deadline; // or 0
    bool isolated;

    // In the worker.
    Worker *worker;
    Arena trial_arena;
    Effort effort;
    bool any_kind; // the search is for the signature, and its cases are not kept
    int spread;
    Hint hint;
    Prefetch prefetch;
    Case latest;
} Search;

static Module *read_case(const char *text) {
    Buffer error = {0};
    Module *module = parse_module("case", text, strlen(text), PARSE_UNCHECKED, &error);
    buffer_free(&error);
    return module;
}

static ObserveSpec spec_for(const FindingSettings *settings, const Subject *subject) {
    ObserveSpec spec = {
        .subject = subject, .check = settings->check, .allowed_classes = settings->allowed_classes};
    spec.check.watch = NULL;
    spec.check.stats = NULL;
    spec.check.witness = spec.check.dump_smt = NULL;
    spec.check.explain = spec.check.find_guilty = false;
    return spec;
}

// ---- In the worker

// Every trial that keeps a hang costs this long.
static double trial_timeout(const Search *search, uint32_t instructions) {
    bool hangs = strstr(search->cause, "did not finish in time");
    bool external = search->subject && subject_is_external(search->subject);
    return (!hangs ? 2 : external ? 0.5 : 0.04) + instructions * (hangs ? 2e-5 : 2e-4);
}

static ObserveSpec trial_spec(const Search *search, uint32_t instructions) {
    ObserveSpec spec = spec_for(search->settings, search->subject);
    spec.wants_shape = true;
    Verdict verdict = search->first.expected.verdict;
    if (search->effort == EFFORT_UNAIDED)
        spec.check.engines &= ENGINES_SOLVER_FREE;
    if (search->effort >= EFFORT_UNAIDED || verdict == VERDICT_ERROR)
        return spec;
    spec.check.timeout = MIN(spec.check.timeout, trial_timeout(search, instructions));
    spec.check.engines &= verdict != VERDICT_REFUTED       ? 0
                          : search->effort == EFFORT_QUICK ? ENGINES_SOLVER_FREE
                                                           : ENGINES_SOLVER_FREE | ENGINE_BOUNDED;
    if (search->effort == EFFORT_QUICK)
        spec.check.budget = MIN(spec.check.budget, TRIAL_BUDGET);
    return spec;
}

// How far a fault has spread from the value that is wrong.
static int spread_of(const char *kind) {
    static const char *const in_values[] = {"wrong-value", "more-undef", "more-poison"};
    for (size_t i = 0; i < COUNT_OF(in_values); i++)
        if (!strcmp(kind, in_values[i]))
            return 0;
    return 1;
}

static bool is_same_fault(Search *search, const Observation *seen) {
    const Sighting *wanted = &search->first.expected, *got = &seen->item.expected;
    if (!seen->checked || got->verdict != wanted->verdict ||
        got->known_class != wanted->known_class)
        return false;
    if (search->any_kind)
        return got->kind && spread_of(got->kind) <= search->spread;
    return !strcmp(shape_cause(&search->trial_arena, got), search->cause);
}

static void send_case(Search *search, const Case *item) {
    Buffer message = {0};
    buffer_write(&message, &(Report){search->finding->instructions, search->finding->trials},
                 sizeof(Report));
    case_print(&message, item);
    worker_send(search->worker, message.data, message.length);
    buffer_free(&message);
}

static const char *copy_text(Arena *arena, const char *text) {
    return text ? arena_strdup(arena, text) : NULL;
}

// The passes and whose they are, without the paths that differ from one machine to the next.
static const char *subject_label(Arena *arena, const Case *item) {
    const SubjectSettings *subject = &item->subject;
    const char *passes = subject->passes ? subject->passes : "compare";
    if (subject->exec)
        return arena_format(arena, "%s of command %08" PRIx32, passes,
                            (uint32_t)hash_bytes(subject->exec, strlen(subject->exec)));
    const char *owner = subject->opt             ? subject->opt
                        : subject->plugins.count ? subject->plugins.items[0]
                                                 : NULL;
    return owner ? arena_format(arena, "%s of %s", passes, basename(owner)) : passes;
}

static ReduceAnswer run_trial(void *context, Module *candidate, const Buffer *text) {
    Search *search = context;
    if (search->deadline > 0 && clock_seconds() > search->deadline)
        return REDUCE_STOP;
    arena_reset(&search->trial_arena);
    uint32_t instructions = reduce_instr_count(candidate);
    ObserveSpec spec = trial_spec(search, instructions);
    if (search->effort < EFFORT_UNAIDED)
        spec.check.hint = hint_for(&search->trial_arena, &search->hint, candidate);
    spec.check.watch = search->isolated ? NULL : worker_watch(search->worker);
    const Prefetched *known = search->isolated ? NULL : prefetch_find(&search->prefetch, text);
    Observation seen =
        known ? observe_transformed(&search->trial_arena, &spec, known->source, known->transformed)
              : (search->isolated ? observe_apart : observe_here)(&search->trial_arena, &spec,
                                                                  candidate);
    search->finding->trials++;
    if (seen.interrupt)
        return REDUCE_STOP;
    if (!is_same_fault(search, &seen))
        return REDUCE_LOST;
    Arena *arena = search->arena;
    const Sighting *got = &seen.item.expected;
    hint_remember(arena, &search->hint, got->witness,
                  known ? known->source : module_find_function(candidate, seen.item.function));
    search->latest.signature =
        arena_format(arena, "%s %s", subject_label(arena, &search->latest), seen.item.signature);
    search->spread = got->kind ? spread_of(got->kind) : 0;
    if (search->any_kind)
        return REDUCE_HOLDS;
    search->latest.expected =
        (Sighting){got->verdict, got->known_class, copy_text(arena, got->kind),
                   copy_text(arena, got->reason), copy_text(arena, got->witness)};
    search->latest.text = arena_strndup(arena, text->data, text->length);
    search->finding->instructions = instructions;
    send_case(search, &search->latest);
    return REDUCE_HOLDS;
}

static ReduceAnswer try_text(Search *search, const char *text, Effort effort) {
    Module *module = read_case(text);
    search->effort = effort;
    ReduceAnswer answer =
        module ? run_trial(search, module, &(Buffer){.data = (char *)text, .length = strlen(text)})
               : REDUCE_LOST;
    module_free(module);
    return answer;
}

static void foresee(void *context, const Buffer *texts, uint32_t count) {
    Search *search = context;
    prefetch_run(&search->prefetch, search->subject, texts, count);
}

// Returns false where it was stopped.
static bool shrink(Search *search, Effort effort) {
    Buffer text = {0};
    buffer_puts(&text, search->latest.text);
    search->effort = effort;
    bool is_external = search->subject && subject_is_external(search->subject);
    // A crash would take the whole batch with it, and a pair alone does not say that it is to be
    // checked under the moving collector.
    bool batches = is_external && effort != EFFORT_FULL && !search->isolated &&
                   search->first.expected.verdict == VERDICT_REFUTED &&
                   !strstr(search->step.settings.passes, "statepoints");
    ReduceSpec spec = {.test = run_trial,
                       .foresee = batches ? foresee : NULL,
                       .context = search,
                       .keep_signatures = !search->subject,
                       .wants_result = search->any_kind};
    bool finished = reduce_text(&spec, &text);
    prefetch_free(&search->prefetch);
    buffer_free(&text);
    return finished;
}

static ReduceAnswer try_unaided(Search *search, const char *text, Effort effort) {
    Hint hint = search->hint;
    search->hint = (Hint){0};
    ReduceAnswer answer = try_text(search, text, effort);
    if (answer != REDUCE_HOLDS)
        search->hint = hint;
    return answer;
}

// Only an opt's whole pipeline gets here with several passes: each of its steps was right alone.
static void shorten_pipeline(Search *search) {
    for (uint32_t dropped = search->subject ? search->step.steps.count : 0;
         dropped-- && search->step.steps.count > 1;) {
        Subject before = search->step;
        SubjectSettings settings = before.settings;
        settings.passes = "";
        for (uint32_t i = 0; i < before.steps.count; i++)
            if (i != dropped)
                settings.passes =
                    arena_format(search->arena, "%s%s%s", settings.passes,
                                 *settings.passes ? "," : "", before.steps.items[i].text);
        Buffer error = {0};
        search->latest.subject.passes = settings.passes;
        if (!subject_init(search->arena, &search->step, &settings, &error) ||
            try_text(search, search->latest.text, search->effort) != REDUCE_HOLDS) {
            search->step = before;
            search->latest.subject.passes = before.settings.passes;
        }
        buffer_free(&error);
    }
}

static bool reduce_fault(Search *search) {
    bool refuted = search->first.expected.verdict == VERDICT_REFUTED;
    const char *start = search->latest.text;
    ReduceAnswer answer = try_text(search, start, EFFORT_QUICK);
    if (answer == REDUCE_STOP || (answer == REDUCE_HOLDS && !shrink(search, EFFORT_QUICK)))
        return false;
    // A witness is lost where the arguments change their meaning, which can end the work early.
    bool needs_solver =
        refuted && (answer == REDUCE_LOST ||
                    (search->finding->instructions > SMALL_ENOUGH &&
                     try_unaided(search, search->latest.text, EFFORT_QUICK) == REDUCE_LOST));
    if (needs_solver && try_text(search, search->latest.text, EFFORT_SOLVER) == REDUCE_HOLDS) {
        answer = REDUCE_HOLDS;
        if (!shrink(search, EFFORT_SOLVER))
            return false;
    }
    shorten_pipeline(search);
    Effort effort = search->effort;
    if (answer == REDUCE_HOLDS &&
        try_text(search, search->latest.text, EFFORT_FULL) != REDUCE_LOST) {
        search->effort = effort;
        return true;
    }
    effort = refuted && try_text(search, start, EFFORT_UNAIDED) == REDUCE_HOLDS ? EFFORT_UNAIDED
                                                                                : EFFORT_FULL;
    // The last trial is made alone: in a batch, its reason and witness have the batch's names.
    return (effort == EFFORT_UNAIDED || try_text(search, start, effort) == REDUCE_HOLDS) &&
           shrink(search, effort) && try_text(search, search->latest.text, effort) != REDUCE_STOP;
}

static void add_report(Search *search) {
    Module *module = read_case(search->latest.text);
    uint32_t step = search->step.spellings.count - 1;
    Transformed result = {0};
    for (uint32_t i = 0; i < module->functions.count && !result.target; i++) {
        const Function *source = module->functions.items[i];
        if (source->first && search->latest.expected.verdict == VERDICT_REFUTED)
            subject_apply(search->arena, &search->step, step, &source, 1, NULL, &result);
    }
    Buffer text = {0};
    buffer_puts(&text, search->latest.text);
    case_append_report(&text, &search->step, step, result.target);
    Case item = search->latest;
    item.text = buffer_text(&text);
    send_case(search, &item);
    buffer_free(&text);
    module_free(module);
}

static void work(void *context, Worker *worker) {
    Search *search = context;
    search->worker = worker;
    search->latest = search->finding->item;
    worker_watch(worker)->losses = 0;
    Module *module = read_case(search->latest.text);
    if (!module)
        return;
    reduce_name_arguments(module);
    Buffer text = {0};
    print_module(&text, module);
    search->latest.text = buffer_text(&text);
    // Only the text has the names made unique.
    module_free(module);
    module = read_case(search->latest.text);
    for (uint32_t i = 0; i < module->functions.count && !search->hint.witness; i++)
        if (module->functions.items[i]->first)
            hint_remember(search->arena, &search->hint, search->latest.expected.witness,
                          module->functions.items[i]);
    module_free(module);
    if (!reduce_fault(search))
        return;
    if (!search->settings->skip_signature && search->first.expected.verdict == VERDICT_REFUTED &&
        !search->first.expected.known_class) {
        // One fault shows in several ways. With the kind left free, they shrink to nearly one case.
        search->any_kind = true;
        if (search->effort != EFFORT_FULL && !shrink(search, EFFORT_QUICK))
            return;
        send_case(search, &search->latest);
    }
    if (search->step.version_text)
        add_report(search);
}

// ---- In the caller

static void receive(void *context, const char *message, size_t size) {
    Search *search = context;
    Report report;
    memcpy(&report, message, sizeof report);
    Buffer error = {0},
           text = {.data = (char *)message + sizeof report, .length = size - sizeof report};
    Finding *finding = search->finding;
    REQUIRE(case_parse(search->arena, "message", &text, &finding->item, &error));
    finding->item.text = case_body(&finding->item);
    finding->instructions = report.instructions;
    finding->trials = report.trials;
}

static bool lost(void *context, Watch *watch, void *state) {
    Search *search = context;
    (void)watch;
    (void)state;
    bool again = !search->isolated;
    search->isolated = true;
    return again;
}

static bool tick(void *context) {
    Search *search = context;
    const FindingSettings *settings = search->settings;
    if (settings->on_progress)
        settings->on_progress(settings->context, search->finding->instructions,
                              search->finding->trials);
    return search->deadline <= 0 || clock_seconds() < search->deadline;
}

// Most faults need no solver, which would spend long on the functions that are right.
static Observation locate(Arena *arena, const FindingSettings *settings, Module *module) {
    ObserveSpec spec = spec_for(settings, settings->subject);
    spec.function = settings->function;
    spec.check.hint = settings->witness;
    spec.wants_case = true;
    uint32_t engines = spec.check.engines;
    if (!(engines & ENGINE_CROSS_CHECK))
        spec.check.engines &= ENGINES_SOLVER_FREE;
    Observation seen = observe_apart(arena, &spec, module);
    if (seen.interrupt || spec.check.engines == engines ||
        sighting_is_fault(&seen.item.expected, spec.allowed_classes))
        return seen;
    spec.check.engines = engines;
    return observe_apart(arena, &spec, module);
}

static Subject only_step(const Subject *subject, uint32_t step) {
    Subject one = *subject;
    if (step >= subject->steps.count)
        return one;
    one.steps.items += step;
    one.steps.count = 1;
    one.settings.passes = one.steps.items[0].text;
    if (one.spellings.count) {
        one.spellings.items += step;
        one.spellings.count = 1;
    }
    return one;
}

bool finding_reduce(Arena *arena, const FindingSettings *settings, const Module *module,
                    Finding *finding) {
    Search search = {.arena = arena,
                     .settings = settings,
                     .finding = finding,
                     .deadline = settings->seconds > 0 ? clock_seconds() + settings->seconds : 0};
    // Only the worker's copy of the module changes.
    Observation seen = locate(arena, settings, (Module *)module);
    *finding = (Finding){.item = seen.item,
                         .interrupt = seen.interrupt,
                         .instructions_before = reduce_instr_count(module)};
    const Sighting *fault = &seen.item.expected;
    if (!seen.checked || !sighting_is_fault(fault, settings->allowed_classes) || !seen.item.text)
        return false;
    finding->instructions = finding->instructions_before;
    finding->item.text = case_body(&seen.item);
    finding->item.function = NULL;
    finding->item.engines = fault->verdict == VERDICT_ERROR ? settings->check.engines : 0;
    search.first = finding->item;
    search.cause = shape_cause(arena, fault);
    search.isolated = fault->verdict >= VERDICT_CRASHED &&
                      !(settings->subject && subject_is_external(settings->subject));
    if (settings->subject) {
        search.step = only_step(settings->subject, seen.step);
        search.subject = &search.step;
    }
    if (!seen.interrupt) {
        int status = pool_run(&(PoolSpec){.jobs = 1,
                                          .memory_limit = search.step.settings.memory_limit,
                                          .context = &search,
                                          .work = work,
                                          .receive = receive,
                                          .lost = lost,
                                          .tick = tick});
        finding->interrupt = MAX(status, 0);
    }
    return true;
}
