// Workers take cases from a shared counter and check each in a further process, which the pass may
// crash. A case's own witness is tried first. The caller holds back results that arrive early.
#include "fuzz/corpus/regress.h"

#include "core/ir/wellformed.h"
#include "core/text/parse.h"
#include "fuzz/corpus/observe.h"

#include <inttypes.h>
#include <stdatomic.h>

const char *const regress_state_names[] = {
#define X(id, name) name,
    REGRESS_STATES(X)
#undef X
};

typedef struct {
    uint32_t index;
    RegressState state;
    double seconds;
} Report;

typedef struct {
    const RegressSpec *spec;
    Arena arena;
    _Atomic uint32_t *next; // shared
    RegressResult *results; // with a path once they have arrived
    uint32_t delivered;
} Replayer;

static RegressState judge(const Case *item, const Sighting *seen) {
    Verdict expected = item->expected.verdict, verdict = seen->verdict;
    bool fails = verdict >= VERDICT_REFUTED, failed = expected >= VERDICT_REFUTED;
    // No repair changes a pair. What can change is that the checker sees its fault or loses it.
    if (!item->subject.passes && (item->known || verdict_is_fault(expected))) {
        if (verdict_is_fault(verdict))
            return REGRESS_STILL_FAILING;
        if (verdict <= VERDICT_PROVED || verdict == VERDICT_ERROR)
            return verdict == expected ? REGRESS_STILL_FAILING : REGRESS_NEWLY_FAILING;
        return verdict_is_fault(expected) ? REGRESS_NEWLY_FAILING : REGRESS_STILL_FAILING;
    }
    if (expected == VERDICT_ERROR && !item->subject.passes && verdict == VERDICT_REFUTED)
        return REGRESS_FIXED;
    if (fails)
        return verdict == expected ? REGRESS_STILL_FAILING : REGRESS_NEWLY_FAILING;
    if (failed)
        return verdict == VERDICT_UNKNOWN && expected == VERDICT_REFUTED ? REGRESS_UNDECIDED
                                                                         : REGRESS_FIXED;
    return verdict <= MAX(expected, VERDICT_PROVED) ? REGRESS_PASSING : REGRESS_UNDECIDED;
}

static SubjectSettings settings_for(const SubjectSettings *given, SubjectSettings stored) {
    stored.timeout = given->timeout;
    stored.memory_limit = given->memory_limit;
    if (stored.opt && given->opt)
        stored.opt = given->opt;
    if (stored.opt && given->opt_arguments.count)
        stored.opt_arguments = given->opt_arguments;
    if (stored.exec && given->exec)
        stored.exec = given->exec;
    if (stored.plugins.count && given->plugins.count)
        stored.plugins = given->plugins;
    return stored;
}

static bool read_case(Arena *arena, const char *path, Case *item, Buffer *error) {
    Buffer contents = {0};
    bool read =
        file_read(path, &contents, error) && case_parse(arena, path, &contents, item, error);
    buffer_free(&contents);
    return read;
}

// The target of a pair may be ill-formed, since that can be the very fault.
static Module *read_module(const char *path, const Case *item, Buffer *error) {
    bool is_pair = !item->subject.passes;
    Module *module = parse_module(path, item->text, strlen(item->text),
                                  is_pair ? PARSE_UNCHECKED : PARSE_CHECKED, error);
    for (uint32_t i = 0; module && is_pair && i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        if (strncmp(function_name(function), "tgt", 3) != 0 &&
            !wellformed_function(function, error, NULL)) {
            module_free(module);
            return NULL;
        }
    }
    return module;
}

static RegressState replay(Arena *arena, const RegressSpec *spec, const char *path, Sighting *seen,
                           Buffer *error) {
    Case item;
    Subject subject;
    if (!read_case(arena, path, &item, error))
        return REGRESS_UNREADABLE;
    SubjectSettings settings = settings_for(&spec->subject, item.subject);
    if (settings.passes && !subject_init(arena, &subject, &settings, error))
        return item.known && settings.opt ? REGRESS_SKIPPED : REGRESS_UNREADABLE;
    Module *module = read_module(path, &item, error);
    if (!module)
        return REGRESS_UNREADABLE;
    ObserveSpec observe = {.subject = settings.passes ? &subject : NULL,
                           .check = spec->check,
                           .function = item.function};
    observe.check.hint = item.expected.witness;
    observe.check.engines |= item.engines & ENGINE_CROSS_CHECK;
    // A witness would end the check before the rungs could disagree again.
    if (observe.check.engines & ENGINE_CROSS_CHECK)
        observe.check.hint = NULL;
    Observation observation = observe_apart(arena, &observe, module);
    module_free(module);
    if (observation.interrupt)
        raise(SIGTERM);
    if (!observation.checked) {
        buffer_printf(error, "%s defines no function to check", path);
        return REGRESS_UNREADABLE;
    }
    *seen = observation.item.expected;
    return judge(&item, seen);
}

static void send_report(Worker *worker, Report report, const Sighting *seen) {
    Buffer message = {0};
    buffer_write(&message, &report, sizeof report);
    case_print(&message, &(Case){.expected = *seen});
    worker_send(worker, message.data, message.length);
    buffer_free(&message);
}

static void work(void *context, Worker *worker) {
    const Replayer *replayer = context;
    const RegressSpec *spec = replayer->spec;
    uint32_t *index = worker_state(worker);
    Watch *watch = worker_watch(worker);
    if (watch->losses)
        send_report(worker, (Report){*index, REGRESS_NEWLY_FAILING, 0},
                    &(Sighting){.verdict = VERDICT_CRASHED,
                                .reason = "reading the case or loading its passes crashed"});
    watch->losses = 0;
    while ((*index = atomic_fetch_add(replayer->next, 1)) < spec->paths.count) {
        Arena arena = {0};
        Buffer error = {0};
        Sighting seen = {.verdict = VERDICT_UNKNOWN};
        double began = clock_seconds();
        RegressState state = replay(&arena, spec, spec->paths.items[*index], &seen, &error);
        if (state >= REGRESS_SKIPPED)
            seen.reason = buffer_text(&error);
        send_report(worker, (Report){*index, state, clock_seconds() - began}, &seen);
        buffer_free(&error);
        arena_free(&arena);
    }
}

static void deliver(const RegressSpec *spec, RegressResult result) {
    Arena arena = {0};
    Buffer error = {0};
    if (!read_case(&arena, result.path, &result.item, &error))
        result.item = (Case){0};
    result.is_excused =
        result.state == REGRESS_STILL_FAILING &&
        (result.item.known || !sighting_is_fault(&result.seen, spec->allowed_classes));
    spec->deliver(spec->context, &result);
    buffer_free(&error);
    arena_free(&arena);
}

static void receive(void *context, const char *message, size_t size) {
    Replayer *replayer = context;
    const RegressSpec *spec = replayer->spec;
    Report report;
    memcpy(&report, message, sizeof report);
    Case carrier;
    Buffer error = {0},
           text = {.data = (char *)message + sizeof report, .length = size - sizeof report};
    REQUIRE(case_parse(&replayer->arena, "message", &text, &carrier, &error));
    replayer->results[report.index] = (RegressResult){.path = spec->paths.items[report.index],
                                                      .state = report.state,
                                                      .seen = carrier.expected,
                                                      .seconds = report.seconds};
    while (replayer->delivered < spec->paths.count && replayer->results[replayer->delivered].path)
        deliver(spec, replayer->results[replayer->delivered++]);
}

int regress_run(const RegressSpec *spec) {
    Replayer replayer = {.spec = spec, .next = shared_memory_new(sizeof *replayer.next)};
    replayer.results = ARENA_ARRAY(&replayer.arena, RegressResult, spec->paths.count);
    int status = pool_run(&(PoolSpec){.jobs = spec->jobs,
                                      .shared_queue = true,
                                      .state_size = sizeof(uint32_t),
                                      .context = &replayer,
                                      .work = work,
                                      .receive = receive});
    shared_memory_free((void *)replayer.next, sizeof *replayer.next);
    arena_free(&replayer.arena);
    return status;
}

bool regress_update(const RegressResult *result, Buffer *error) {
    Case item = result->item;
    // The old reason and witness say what went wrong, and the witness guards against its return.
    item.expected.verdict = result->seen.verdict;
    item.expected.known_class = result->seen.known_class;
    item.known = result->seen.verdict == VERDICT_REFUTED ? "the pair is wrong" : NULL;
    Buffer text = {0};
    case_print(&text, &item);
    bool written = file_write(result->path, text.data, text.length, error);
    buffer_free(&text);
    return written;
}

bool regress_save_seed(const RegressResult *result, const char *folder, Buffer *error) {
    Buffer path = {0}, text = {0};
    if (result->item.subject.passes && !result->item.subject.exec)
        buffer_printf(&text, "; passes: %.*s\n", (int)strcspn(result->item.subject.passes, "\r\n"),
                      result->item.subject.passes);
    buffer_puts(&text, case_body(&result->item));
    // Named by its contents, a seed never replaces another.
    buffer_printf(&path, "%s/regression-%012" PRIx64 ".ll", folder,
                  hash_bytes(text.data, text.length) >> 16);
    bool written = file_make_folder(folder, error) &&
                   file_write(buffer_text(&path), text.data, text.length, error);
    buffer_free(&path);
    buffer_free(&text);
    return written;
}
