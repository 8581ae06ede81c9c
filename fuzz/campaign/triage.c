// A failure looks known where it has the symptom of a reduced case and all of its ingredients. It
// then gets a second chance: the flags and metadata that the known faults need are taken out, and
// what still fails without them is another fault, which can no longer drift into a known one while
// it is reduced. So is one that needs a flag or metadata which they do not. The rest are reduced
// within a share of the time.
#include "fuzz/campaign/triage.h"

#include "core/ir/clone.h"
#include "fuzz/corpus/observe.h"
#include "fuzz/corpus/shape.h"

enum {
    // Of the time. A second chance costs a small part of a reduction, and tells the most.
    RETRY_PERCENT = 20,
    REPEAT_PERCENT = 8,
    EARLY_REPEAT_PERCENT = 20,
    // The larger share is for a fault that was reduced fewer times than this, and for a failure
    // that no second chance explains.
    EARLY_REPEATS = 2,
};

static uint64_t hash_text(const char *text) {
    return text ? hash_bytes(text, strlen(text)) : 0;
}

static KnownFault describe(Arena *arena, uint32_t step, const Sighting *seen,
                           const Function *function) {
    KnownFault fault = {.kinds = UINT64_C(1) << hash_text(seen->kind) % 64,
                        .has_class = seen->known_class != RELAX_NONE};
    uint64_t cause =
        seen->verdict == VERDICT_REFUTED ? seen->known_class : hash_text(shape_cause(arena, seen));
    fault.symptom = hash_mix(hash_mix(step + 1, seen->verdict), cause);
    if (!fault.has_class)
        fault.ingredients = ingredients_of(function);
    return fault;
}

// The first known fault of that kind which may explain the failure, or NULL. `suspects` gets the
// ingredients of all that may, of whatever kind.
static KnownFault *find_known(Triage *triage, const KnownFault *failure, Ingredients *suspects) {
    KnownFault *found = NULL;
    for (KnownFault *known = triage->known; known < triage->known + triage->count; known++) {
        if (known->symptom != failure->symptom ||
            !ingredients_contain(&failure->ingredients, &known->ingredients))
            continue;
        ingredients_add(suspects, &known->ingredients);
        if (!found && (known->has_class || known->kinds & failure->kinds))
            found = known;
    }
    return found;
}

static bool has_time(const Filing *filing, double spent, uint32_t percent) {
    double elapsed = clock_seconds() - filing->began;
    return !filing->options->case_limit && spent < elapsed * percent / 100 &&
           (filing->options->seconds <= 0 || elapsed < filing->options->seconds);
}

static Function *definition_in(const Module *module, const Function *original) {
    return module_find_function(module, function_name(original));
}

typedef struct {
    Module *module; // of the case alone
    Case found;     // as it can be filed without reducing
    KnownFault fault;
} Candidate;

typedef enum { RETRY_NOTHING_TO_STRIP, RETRY_PASSES, RETRY_FAILS } Retry;

// On RETRY_FAILS, the stripped case takes the candidate's place.
static Retry retry_without(Arena *arena, const Failure *failure, const Function *function,
                           const Ingredients *suspects, Candidate *candidate) {
    const CampaignOptions *options = failure->filing->options;
    Module *module = module_extract((Function *[]){(Function *)function}, 1);
    Retry retry = RETRY_NOTHING_TO_STRIP;
    if (ingredients_strip(definition_in(module, function), suspects)) {
        ObserveSpec spec = {.subject = options->subject,
                            .check = *failure->settings,
                            .allowed_classes = options->allowed_classes,
                            .wants_case = true};
        spec.check.watch = NULL;
        spec.check.engines &= ENGINES_SOLVER_FREE;
        Observation seen = observe_apart(arena, &spec, module);
        if (seen.interrupt)
            raise(seen.interrupt);
        bool fails = seen.checked && seen.item.text &&
                     sighting_is_fault(&seen.item.expected, options->allowed_classes);
        retry = fails ? RETRY_FAILS : RETRY_PASSES;
        if (fails)
            *candidate = (Candidate){
                module, seen.item,
                describe(arena, seen.step, &seen.item.expected, definition_in(module, function))};
    }
    if (retry != RETRY_FAILS)
        module_free(module);
    return retry;
}

// The failure goes away with the flags, metadata and undef operands that are left.
static bool needs_promise(Arena *arena, const Failure *failure, const Function *function) {
    Ingredients all = ingredients_of(function);
    Candidate bare = {0};
    Retry retry = retry_without(arena, failure, function, &all, &bare);
    module_free(bare.module);
    return retry == RETRY_PASSES;
}

static void remember(Triage *triage, KnownFault fault) {
    for (KnownFault *known = triage->known; known < triage->known + triage->count; known++) {
        if (known->symptom == fault.symptom &&
            ingredients_contain(&fault.ingredients, &known->ingredients) &&
            known->kinds & fault.kinds)
            return;
    }
    if (triage->count == COUNT_OF(triage->known))
        return;
    triage->known[triage->count] = fault;
    triage->count++;
}

void triage_learn(Triage *triage, const Triage *other) {
    for (uint32_t i = 0; i < other->count; i++)
        remember(triage, other->known[i]);
}

void triage_failure(Triage *triage, const Failure *failure, Function *function,
                    const CheckResult *result) {
    const Filing *filing = failure->filing;
    Arena arena = {0};
    Sighting seen = sighting_of(&arena, result);
    Candidate candidate = {.fault = describe(&arena, result->step, &seen, function)};
    Ingredients suspects = {0};
    KnownFault *known = find_known(triage, &candidate.fault, &suspects);
    bool looks_known = known, explained = false;
    if (seen.verdict == VERDICT_REFUTED && !seen.known_class &&
        (!known || has_time(filing, triage->seconds_on_retries, RETRY_PERCENT))) {
        double began = clock_seconds();
        Retry retry = retry_without(&arena, failure, function, &suspects, &candidate);
        explained = retry == RETRY_PASSES;
        if (retry == RETRY_FAILS)
            known = find_known(triage, &candidate.fault, &suspects);
        if (known && !explained &&
            needs_promise(&arena, failure,
                          candidate.module ? definition_in(candidate.module, function) : function))
            known = NULL;
        triage->seconds_on_retries += clock_seconds() - began;
        looks_known = known || (explained && !filing->options->case_limit);
    }
    uint32_t share = !known || !explained || known->repeats < EARLY_REPEATS ? EARLY_REPEAT_PERCENT
                                                                            : REPEAT_PERCENT;
    if (!looks_known ||
        (!candidate.fault.has_class && has_time(filing, triage->seconds_on_repeats, share))) {
        double began = clock_seconds();
        if (!candidate.module) {
            candidate.module = module_extract(&function, 1);
            candidate.found = case_of_result(&arena, filing->options->subject, result);
        }
        candidate.fault.ingredients =
            filing_reduce(failure, candidate.module, candidate.found, looks_known);
        if (candidate.fault.has_class)
            candidate.fault.ingredients = (Ingredients){0};
        remember(triage, candidate.fault);
        if (known)
            known->repeats++;
        if (looks_known)
            triage->seconds_on_repeats += clock_seconds() - began;
    }
    module_free(candidate.module);
    arena_free(&arena);
}

void triage_forget(Triage *triage) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < triage->count; i++)
        if (triage->known[i].has_class)
            triage->known[kept++] = triage->known[i];
    triage->count = kept;
}
