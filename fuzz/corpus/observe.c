// A worker sends what it saw as a case's text. When it is lost, it is started again at the function
// that it was checking, and the driver reports the loss as that function's result.
#include "fuzz/corpus/observe.h"

#include "fuzz/corpus/shape.h"

enum { EXTERNAL_BATCH = 64 };

typedef struct {
    Arena *arena;
    const ObserveSpec *spec;
    Module *module;
    FunctionList functions;
    uint32_t first; // of those that the driver is checking
    uint32_t *done; // how many functions are checked
    Worker *worker; // or NULL
    Observation seen;
    bool is_final;
} Observer;

bool sighting_is_fault(const Sighting *sighting, uint32_t allowed_classes) {
    return sighting->verdict > VERDICT_REFUTED || (sighting->verdict == VERDICT_REFUTED &&
                                                   !(allowed_classes >> sighting->known_class & 1));
}

static void consider(Observer *observer, const Observation *next) {
    bool is_fault = sighting_is_fault(&next->item.expected, observer->spec->allowed_classes);
    if (observer->is_final || (!is_fault && observer->seen.checked &&
                               next->item.expected.verdict <= observer->seen.item.expected.verdict))
        return;
    observer->seen = *next;
    observer->is_final = is_fault;
    if (!observer->worker)
        return;
    Buffer message = {0};
    buffer_write(&message, &next->step, sizeof next->step);
    case_print(&message, &next->item);
    worker_send(observer->worker, message.data, message.length);
    buffer_free(&message);
}

static void on_result(void *context, const CheckResult *result) {
    Observer *observer = context;
    const ObserveSpec *spec = observer->spec;
    *observer->done = observer->first + result->index + result->is_last;
    if (observer->is_final)
        return;
    Observation next = {.checked = true,
                        .step = result->step,
                        .item.expected = sighting_of(observer->arena, result)};
    if (sighting_is_fault(&next.item.expected, spec->allowed_classes)) {
        if (spec->wants_case)
            next.item = case_of_result(observer->arena, spec->subject, result);
        if (spec->wants_shape)
            next.item.signature = shape_of(observer->arena, &next.item.expected,
                                           result->question.source, result->question.target);
    }
    next.item.function = arena_strdup(observer->arena, function_name(result->question.source));
    consider(observer, &next);
}

static Function *target_of(Arena *arena, const Function *source) {
    const char *name = function_name(source);
    Function *target =
        strncmp(name, "src", 3) != 0
            ? NULL
            : module_find_function(function_module(source), arena_format(arena, "tgt%s", name + 3));
    return target && target->first ? target : NULL;
}

static void check_all(Observer *observer, const CheckSettings *settings) {
    const ObserveSpec *spec = observer->spec;
    pairing_name_globals(observer->module);
    for (uint32_t i = 0; i < observer->module->functions.count; i++) {
        Function *function = observer->module->functions.items[i];
        if (function->first &&
            (!spec->function || !strcmp(spec->function, function_name(function))) &&
            (spec->subject || target_of(observer->arena, function)))
            VEC_PUSH(observer->arena, &observer->functions, function);
    }
    uint32_t batch = spec->subject && subject_is_external(spec->subject) ? EXTERNAL_BATCH : 1;
    for (observer->first = *observer->done;
         observer->first < observer->functions.count && !observer->is_final;
         observer->first += batch) {
        Function **functions = observer->functions.items + observer->first;
        if (spec->subject)
            check_functions(spec->subject, settings, functions,
                            MIN(batch, observer->functions.count - observer->first), on_result,
                            observer);
        else
            check_pair(settings, *functions,
                       (Transformed){.target = target_of(observer->arena, *functions)}, on_result,
                       observer);
    }
}

Observation observe_here(Arena *arena, const ObserveSpec *spec, Module *module) {
    Observer observer = {.arena = arena, .spec = spec, .module = module, .done = &(uint32_t){0}};
    check_all(&observer, &spec->check);
    return observer.seen;
}

Observation observe_transformed(Arena *arena, const ObserveSpec *spec, const Function *source,
                                Transformed transformed) {
    Observer observer = {.arena = arena, .spec = spec, .done = &(uint32_t){0}};
    check_pair(&spec->check, source, transformed, on_result, &observer);
    return observer.seen;
}

static void work(void *context, Worker *worker) {
    Observer *observer = context;
    CheckSettings settings = observer->spec->check;
    settings.watch = worker_watch(worker);
    observer->worker = worker;
    observer->done = worker_state(worker);
    check_all(observer, &settings);
}

static void receive(void *context, const char *message, size_t size) {
    Observer *observer = context;
    Observation next = {.checked = true};
    memcpy(&next.step, message, sizeof next.step);
    Buffer error = {0},
           text = {.data = (char *)message + sizeof next.step, .length = size - sizeof next.step};
    REQUIRE(case_parse(observer->arena, "message", &text, &next.item, &error));
    consider(observer, &next);
}

static bool goes_on(void *context) {
    return !((const Observer *)context)->is_final;
}

Observation observe_apart(Arena *arena, const ObserveSpec *spec, Module *module) {
    Observer observer = {.arena = arena, .spec = spec, .module = module};
    int status = pool_run(
        &(PoolSpec){.jobs = 1,
                    .memory_limit = spec->subject ? spec->subject->settings.memory_limit : 0,
                    .state_size = sizeof(uint32_t),
                    .context = &observer,
                    .work = work,
                    .receive = receive,
                    .tick = goes_on});
    if (status < 0 && !observer.is_final)
        observer.seen = (Observation){
            .checked = true,
            .item.expected = {.verdict = VERDICT_ERROR, .reason = "the worker keeps failing"}};
    observer.seen.interrupt = MAX(status, 0);
    return observer.seen;
}
