#include "core/passes/pipeline.h"

#include "core/ir/wellformed.h"
#include "core/support/spelling.h"
#include "core/text/stream.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

static bool change_nothing(Function *function, const PassContext *context) {
    (void)function;
    (void)context;
    return false;
}

PassRegistry registry_builtin(Arena *arena) {
    static const Pass verify = {.name = "verify",
                                .summary = "only checks that the IR is well-formed",
                                .run = change_nothing};
    PassRegistry registry = {0};
#define PASS(id) VEC_PUSH(arena, &registry, &pass_##id);
#include "core/passes/passes.def"
    VEC_PUSH(arena, &registry, &verify);
    return registry;
}

const Pass *registry_find(const PassRegistry *registry, const char *name) {
    for (uint32_t i = registry->count; i--;)
        if (!strcmp(registry->items[i]->name, name))
            return registry->items[i];
    return NULL;
}

// Where `text` is at `open`, the position after its matching `close`, or NULL if there is none.
static const char *skip_brackets(const char *text, char open, char close) {
    if (!text || *text != open)
        return text;
    for (size_t depth = 0; *text; text++) {
        depth += *text == open;
        if (*text == close && !--depth)
            return text + 1;
    }
    return NULL;
}

static bool is_adaptor(const char *name) {
    return !strcmp(name, "module") || !strcmp(name, "function") || !strcmp(name, "loop") ||
           !strcmp(name, "loop-mssa");
}

bool pipeline_parse(Arena *arena, const char *text, Pipeline *pipeline, Buffer *error) {
    size_t depth = 0;
    for (const char *at = text;;) {
        at += strspn(at, " ");
        const char *name_end = at + strcspn(at, "<>(), ");
        const char *parameters_end = skip_brackets(name_end, '<', '>');
        if (name_end == at || !parameters_end)
            break;
        Step step = {.name = arena_strndup(arena, at, (size_t)(name_end - at)), .parameters = ""};
        if (*parameters_end == '(' && is_adaptor(step.name)) {
            depth++;
            at = parameters_end + 1;
            continue;
        }
        const char *end = skip_brackets(parameters_end, '(', ')');
        if (!end)
            break;
        if (parameters_end != name_end)
            step.parameters =
                arena_strndup(arena, name_end + 1, (size_t)(parameters_end - name_end - 2));
        step.text = arena_strndup(arena, at, (size_t)(end - at));
        VEC_PUSH(arena, pipeline, step);
        for (at = end; *at == ' ' || (*at == ')' && depth); at++)
            depth -= *at == ')';
        if (!*at && !depth)
            return true;
        if (*at++ != ',')
            break;
    }
    buffer_printf(error, "'%s' is not a list of passes such as 'sroa,loop-mssa(licm)'", text);
    return false;
}

// Steps over one word of a list that semicolons separate, and returns its length.
static size_t next_word(const char **list) {
    size_t length = strcspn(*list, ";");
    *list += length + ((*list)[length] == ';');
    return length;
}

static bool is_word(const char *text, size_t length, const char *word) {
    return strlen(word) == length && !memcmp(text, word, length);
}

bool pass_has_parameter(const PassContext *context, const char *word) {
    for (const char *rest = context->parameters, *start; *(start = rest);)
        if (is_word(start, next_word(&rest), word))
            return true;
    return false;
}

static bool check_parameters(const Step *step, Buffer *error) {
    const char *const *accepted = step->pass->parameters;
    for (const char *rest = step->parameters, *start; *(start = rest);) {
        size_t length = next_word(&rest), i = 0;
        while (accepted && accepted[i] && !is_word(start, length, accepted[i]))
            i++;
        if (accepted && accepted[i])
            continue;
        buffer_printf(error, "%s has no parameter '%.*s'", step->name, (int)length, start);
        for (i = 0; accepted && accepted[i]; i++)
            buffer_printf(error, "%s%s", i ? ", " : "; it takes ", accepted[i]);
        return false;
    }
    return true;
}

bool pipeline_resolve(Pipeline *pipeline, const PassRegistry *registry, Buffer *error) {
    for (uint32_t i = 0; i < pipeline->count; i++) {
        Step *step = &pipeline->items[i];
        step->pass = strchr(step->text, '(') ? NULL : registry_find(registry, step->name);
        if (step->pass) {
            if (!check_parameters(step, error))
                return false;
            continue;
        }
        Suggestion suggestion = {.typed = step->name};
        for (uint32_t k = 0; k < registry->count; k++)
            suggestion_offer(&suggestion, registry->items[k]->name);
        buffer_printf(error, "unknown pass '%s'", step->text);
        suggestion_print(error, &suggestion, "");
        if (!suggestion.nearest)
            buffer_puts(error, "; --help lists the built-in passes, and --opt PROGRAM runs LLVM's");
        return false;
    }
    return true;
}

bool step_run(const Step *step, Function *function, Arena *scratch, Stats *stats) {
    bool changed = step->pass->run(function, &(PassContext){scratch, step->parameters, stats});
    arena_reset(scratch);
    return changed;
}

static bool is_chosen(const Function *function, const char *only) {
    return function->first && (!only || !strcmp(only, function_name(function)));
}

static bool needs_finish(const Step *step, const Module *module) {
    return step->pass->finish && step->pass->needs_finish(module);
}

// Takes one function through several steps while it is in the cache.
static bool run_steps(const Step *step, const Step *end, Function *function, Arena *scratch,
                      Stats *stats, Buffer *error) {
    for (; step < end; step++) {
        if (function_has_attr(function, ATTR_OPTNONE) && !step->pass->is_required)
            continue;
        if (step_run(step, function, scratch, stats) &&
            !wellformed_function(function, error, NULL)) {
            buffer_printf(error, " (after %s)", step->text);
            return false;
        }
    }
    return true;
}

bool pipeline_run(const Pipeline *pipeline, Module *module, const char *only, Stats *stats,
                  Buffer *error) {
    Arena scratch = {0};
    bool ok = true;
    const Step *first = pipeline->items, *end = first + pipeline->count;
    for (const Step *step = first; ok && step < end; step++) {
        if (!step->pass->finish && step + 1 < end)
            continue;
        for (uint32_t i = 0; ok && i < module->functions.count; i++) {
            Function *function = module->functions.items[i];
            if (is_chosen(function, only))
                ok = run_steps(first, step + 1, function, &scratch, stats, error);
        }
        for (uint32_t i = ok && needs_finish(step, module) ? module->functions.count : 0; i--;)
            step->pass->finish(module->functions.items[i]);
        first = step + 1;
    }
    arena_free(&scratch);
    return ok;
}

typedef struct {
    const Pipeline *pipeline;
    Stats *stats;
    Arena scratch;
    Buffer error;
    bool finishes;
} Streaming;

// A step must not see a function that an earlier step has yet to finish.
static bool begin_stream(void *context, Module *module) {
    Streaming *streaming = context;
    for (uint32_t i = 0; i < streaming->pipeline->count; i++) {
        if (streaming->finishes)
            return false;
        streaming->finishes = needs_finish(&streaming->pipeline->items[i], module);
    }
    return true;
}

static bool visit_function(void *context, Function *function) {
    Streaming *streaming = context;
    const Pipeline *pipeline = streaming->pipeline;
    bool ok = !is_chosen(function, NULL) ||
              run_steps(pipeline->items, pipeline->items + pipeline->count, function,
                        &streaming->scratch, streaming->stats, &streaming->error);
    if (ok && streaming->finishes)
        VEC_LAST(pipeline).pass->finish(function);
    return ok;
}

bool pipeline_stream(const Pipeline *pipeline, const Buffer *text, Stats *stats, Buffer *out) {
    Streaming streaming = {.pipeline = pipeline, .stats = stats};
    bool done = stream_module(text->data, text->length,
                              &(StreamSpec){begin_stream, visit_function, &streaming}, out);
    if (!done && stats)
        *stats = (Stats){0};
    arena_free(&streaming.scratch);
    buffer_free(&streaming.error);
    return done;
}

void stats_add(Stats *stats, const char *name, uint64_t amount) {
    Counter *counter = stats->counters, *end = counter + stats->count;
    while (counter < end && strncmp(counter->name, name, sizeof counter->name - 1) != 0)
        counter++;
    if (counter == end) {
        if (stats->count == COUNT_OF(stats->counters))
            return;
        stats->count++;
        snprintf(counter->name, sizeof counter->name, "%s", name);
    }
    counter->count += amount;
}

void pass_count(const PassContext *context, const char *name, uint64_t amount) {
    if (context->stats && amount)
        stats_add(context->stats, name, amount);
}

static int by_name(const void *a, const void *b) {
    return strcmp(((const Counter *)a)->name, ((const Counter *)b)->name);
}

void stats_print(Buffer *out, Stats *stats) {
    qsort(stats->counters, stats->count, sizeof(Counter), by_name);
    for (const Counter *counter = stats->counters; counter < stats->counters + stats->count;
         counter++) {
        int stem = (int)strcspn(counter->name, ".");
        buffer_printf(out, "%10" PRIu64 " %.*s: %s\n", counter->count, stem, counter->name,
                      counter->name + stem + (counter->name[stem] != 0));
    }
}
