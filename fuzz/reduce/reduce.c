// The best case is kept as text. A trial parses it, edits it, prints it and parses that again.
//
// To look ahead, the schedule is run a second time: it gets the logged answers up to the present,
// and from there on each candidate is collected and said to fail.
#include "core/text/parse.h"
#include "core/text/print.h"
#include "fuzz/reduce/reducer.h"

enum { MOST_FORESEEN = 24, MOST_FORESEEN_BYTES = 1 << 17 };

typedef struct {
    uint32_t answer;
    Reducer after;
} Event;

typedef struct {
    Buffer *best;
    Module *module; // `best`, for counting places
    Reducer start;
    Arena arena;
    Arena scratch;
    Map seen;     // the hashes of the candidates that were tested or ill-formed
    Map foreseen; // to the round of looking ahead that last collected each, plus one
    uintptr_t rounds;
    VEC(Event) log;
    Buffer error;
} Trials;

typedef struct {
    Reducer reducer;
    Trials *trials;
    bool looks_ahead;
    uint32_t replayed;
    Buffer texts[MOST_FORESEEN];
    uint32_t text_count;
    size_t bytes;
} Run;

uint32_t reduce_instr_count(const Module *module) {
    uint32_t count = 0;
    FOR_EACH_DEFINITION(function, module)
    count += function_instr_count(function);
    return count;
}

void reduce_name_arguments(Module *module) {
    FOR_EACH_DEFINITION(function, module)
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (!function->arguments[i]->name)
            function->arguments[i]->name = "arg";
}

static Module *read_back(Trials *trials, const Buffer *text, ParseMode mode) {
    trials->error.length = 0;
    return parse_module("candidate", text->data, text->length, mode, &trials->error);
}

static void adopt_best(Run *run) {
    Trials *trials = run->trials;
    module_free(trials->module);
    trials->module = read_back(trials, trials->best, PARSE_UNCHECKED);
    REQUIRE(trials->module);
    run->reducer.instrs = reduce_instr_count(trials->module);
}

static uint64_t hash_text(const Buffer *text) {
    return hash_bytes(text->data, text->length);
}

static uint32_t run_edit(Run *run, Module *module, EditFunction apply, uint32_t first,
                         uint32_t end) {
    arena_reset(&run->trials->scratch);
    Edit edit = {.arena = &run->trials->scratch,
                 .module = module,
                 .keep_signatures = run->reducer.spec->keep_signatures,
                 .first = first,
                 .end = end};
    apply(&edit);
    if (end)
        edit_finish(&edit);
    return edit.count;
}

static const Event *replay(Run *run) {
    if (!run->looks_ahead || run->replayed == run->trials->log.count)
        return NULL;
    const Event *event = &run->trials->log.items[run->replayed++];
    run->reducer = event->after;
    return event;
}

static uint32_t record(Run *run, uint32_t answer) {
    if (!run->looks_ahead && run->reducer.spec->foresee)
        VEC_PUSH(&run->trials->arena, &run->trials->log, (Event){answer, run->reducer});
    return answer;
}

uint32_t reducer_count(Reducer *reducer, EditFunction apply) {
    Run *run = (Run *)reducer;
    const Event *event = replay(run);
    if (event)
        return event->answer;
    return reducer->stopped ? 0 : record(run, run_edit(run, run->trials->module, apply, 0, 0));
}

// These would go round in circles unless each must remove an instruction.
static bool must_shrink(const Reducer *reducer, EditFunction apply) {
    if (apply == edit_store_early)
        return true;
    return (apply == edit_return_early || apply == edit_return_other) &&
           !reducer->spec->wants_result;
}

// NULL where the result is larger, was tested before or is ill-formed.
static Module *make_candidate(Run *run, EditFunction apply, uint32_t first, uint32_t end,
                              Buffer *text) {
    Trials *trials = run->trials;
    Module *module = read_back(trials, trials->best, PARSE_UNCHECKED);
    run_edit(run, module, apply, first, end);
    bool useful =
        reduce_instr_count(module) + must_shrink(&run->reducer, apply) <= run->reducer.instrs;
    if (useful)
        print_module(text, module);
    module_free(module);
    if (!useful || map_get(&trials->seen, hash_text(text)))
        return NULL;
    module = read_back(trials, text, PARSE_CHECKED);
    if (!module)
        map_put(&trials->arena, &trials->seen, hash_text(text), trials);
    return module;
}

static bool is_foreseen(const Run *run, const Buffer *text) {
    return (uintptr_t)map_get(&run->trials->foreseen, hash_text(text)) == run->trials->rounds + 1;
}

// Takes the text.
static void collect(Run *run, Buffer *text) {
    Trials *trials = run->trials;
    if (is_foreseen(run, text))
        return;
    map_put(&trials->arena, &trials->foreseen, hash_text(text), (void *)(trials->rounds + 1));
    run->bytes += text->length;
    run->texts[run->text_count++] = *text;
    *text = (Buffer){0};
    run->reducer.stopped = run->text_count == MOST_FORESEEN || run->bytes > MOST_FORESEEN_BYTES;
}

static void look_ahead(Trials *trials) {
    Run ahead = {.reducer = trials->start, .trials = trials, .looks_ahead = true};
    trials->rounds++;
    reducer_run_schedule(&ahead.reducer);
    trials->start.spec->foresee(trials->start.spec->context, ahead.texts, ahead.text_count);
    while (ahead.text_count)
        buffer_free(&ahead.texts[--ahead.text_count]);
}

// Exchanges the text with the old best one where the test holds.
static bool test(Run *run, Module *candidate, Buffer *text) {
    Trials *trials = run->trials;
    const ReduceSpec *spec = run->reducer.spec;
    if (spec->foresee && !is_foreseen(run, text))
        look_ahead(trials);
    map_put(&trials->arena, &trials->seen, hash_text(text), trials);
    ReduceAnswer answer = spec->test(spec->context, candidate, text);
    run->reducer.stopped = answer == REDUCE_STOP;
    if (answer != REDUCE_HOLDS)
        return false;
    Buffer old = *trials->best;
    *trials->best = *text;
    *text = old;
    run->reducer.successes++;
    adopt_best(run);
    return true;
}

bool reducer_try(Reducer *reducer, EditFunction apply, uint32_t first, uint32_t end) {
    Run *run = (Run *)reducer;
    const Event *event = replay(run);
    if (event)
        return event->answer;
    Buffer text = {0};
    Module *candidate = make_candidate(run, apply, first, end, &text);
    if (candidate && run->looks_ahead)
        collect(run, &text);
    bool holds = candidate && !run->looks_ahead && test(run, candidate, &text);
    module_free(candidate);
    buffer_free(&text);
    return record(run, holds);
}

bool reduce_text(const ReduceSpec *spec, Buffer *text) {
    Trials trials = {.best = text};
    Run run = {.reducer.spec = spec, .trials = &trials};
    adopt_best(&run);
    trials.start = run.reducer;
    map_put(&trials.arena, &trials.seen, hash_text(text), &trials);
    reducer_run_schedule(&run.reducer);
    module_free(trials.module);
    arena_free(&trials.arena);
    arena_free(&trials.scratch);
    buffer_free(&trials.error);
    return !run.reducer.stopped;
}
