// Each worker runs one instance of the engine on a shared corpus. libFuzzer ends at its first
// failure, so it is started again while time remains. Afterwards one more worker goes through the
// saved inputs. What shows in this program too is reduced like any failure; what only the
// instrumented target sees, such as a sanitizer's report, is filed as it is.
#include "fuzz/campaign/guided.h"

#include "core/text/print.h"
#include "fuzz/campaign/filing.h"
#include "fuzz/harness/seeds.h"
#include "verify/driver/input.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    INPUT_SECONDS = 25,
    MOST_RESTARTS = 8,
    MOST_ARTIFACTS = 32,
    REDUCTION_SECONDS = 10,
    // An engine first runs its whole corpus, and only then looks at the clock.
    OVERRUN_SECONDS = 60,
};
static const char *const engine_names[] = {"libfuzzer", "afl"};

typedef struct {
    _Atomic uint64_t runs;
    _Atomic uint64_t edges;
    char failure[600]; // why an engine could not work
} Outcomes;

typedef struct {
    const CampaignOptions *options;
    GuidedEngine engine;
    FuzzTarget target;
    Arena arena;
    const char *programs; // the folder
    const char *program;
    const char *work; // the folder of this engine and target
    Outcomes *outcomes;
    Filing filing;
    PathList artifacts;
    CampaignTotals *totals;
} Guided;

bool guided_has_target(const char *name) {
    const FuzzTarget *target = target_find(name);
    return target && (!target->passes || strcmp(target->passes, name) != 0);
}

// ---- Running the engine

#define ADD(words, ...) VEC_PUSH(arena, (words), arena_format(arena, __VA_ARGS__))

// The words that run any program with the target's settings in its environment.
static PathList command_start(Arena *arena, const Guided *guided) {
    PathList words = {0};
    ADD(&words, "env");
    ADD(&words, TARGET_VARIABLE "=%s", guided->target.name);
    if (guided->target.passes)
        ADD(&words, PASSES_VARIABLE "=%s", guided->target.passes);
    return words;
}

static PathList libfuzzer_command(Arena *arena, const Guided *guided, uint64_t seed, int seconds) {
    PathList words = command_start(arena, guided);
    ADD(&words, "%s", guided->program);
    ADD(&words, "-seed=%" PRIu64, seed % INT_MAX + 1);
    ADD(&words, "-max_total_time=%d", seconds);
    if (guided->options->case_limit)
        ADD(&words, "-runs=%" PRIu64,
            MIN(guided->options->case_limit / MAX(guided->options->jobs, 1), INT_MAX));
    ADD(&words, "-max_len=%d", LONGEST_INPUT);
    // With so many features, the entropic schedule's bookkeeping costs as much as the runs.
    ADD(&words, "-entropic=%d", 0);
    ADD(&words, "-timeout=%d", INPUT_SECONDS);

    ADD(&words, "-print_final_stats=1");
    ADD(&words, "-dict=%s/ir.dict", guided->work);
    ADD(&words, "-artifact_prefix=%s/crashes/", guided->work);
    ADD(&words, "%s/corpus", guided->work);
    ADD(&words, "%s/seeds", guided->work);
    return words;
}

static PathList afl_command(Arena *arena, const Guided *guided, uint64_t seed, int seconds,
                            uint32_t instance) {
    static const char *const switches[] = {"NO_UI",
                                           "SKIP_CPUFREQ",
                                           "NO_AFFINITY",
                                           "AUTORESUME",
                                           "FAST_CAL",
                                           "I_DONT_CARE_ABOUT_MISSING_CRASHES",
                                           "CRASHING_SEEDS_AS_NEW_CRASH"};
    PathList words = command_start(arena, guided);
    for (uint32_t i = 0; i < COUNT_OF(switches); i++)
        ADD(&words, "AFL_%s=1", switches[i]);
    ADD(&words, "AFL_CUSTOM_MUTATOR_LIBRARY=%s/mutator.so", guided->programs);
    ADD(&words, "afl-fuzz");
    ADD(&words, "-Sworker%u", instance);
    ADD(&words, "-s%" PRIu64, seed % INT_MAX);
    ADD(&words, "-V%d", seconds);
    if (guided->options->case_limit)
        ADD(&words, "-E%" PRIu64, guided->options->case_limit / MAX(guided->options->jobs, 1));
    ADD(&words, "-G%d", LONGEST_INPUT);
    ADD(&words, "-t%d", 1000 * INPUT_SECONDS);
    ADD(&words, "-x%s/ir.dict", guided->work);
    ADD(&words, "-i%s/seeds", guided->work);
    ADD(&words, "-o%s/state", guided->work);
    ADD(&words, "--");
    ADD(&words, "%s", guided->program);
    return words;
}

// The number after the last `label` and any spaces and colons; 0 where there is none.
static uint64_t number_after(const char *text, const char *label) {
    const char *found = NULL;
    for (; text && (text = strstr(text, label)); text++)
        found = text;
    if (!found)
        return 0;
    found += strlen(label);
    return strtoull(found + strspn(found, " :"), NULL, 10);
}

static uint64_t afl_figure(Arena *arena, const Guided *guided, uint32_t instance,
                           const char *label) {
    Buffer stats = {0}, error = {0};
    file_read(arena_format(arena, "%s/state/worker%u/fuzzer_stats", guided->work, instance), &stats,
              &error);
    uint64_t figure = number_after(buffer_text(&stats), label);
    buffer_free(&stats);
    buffer_free(&error);
    return figure;
}

static void note_failure(Guided *guided, ProcessResult *result) {
    Buffer text = {0};
    Buffer *said = result->errors.length ? &result->errors : &result->output;
    size_t shown = MIN(said->length, sizeof guided->outcomes->failure - 100);
    buffer_printf(&text, "%s ", engine_names[guided->engine]);
    process_describe(&text, result);
    snprintf(guided->outcomes->failure, sizeof guided->outcomes->failure, "%s:\n%s",
             buffer_text(&text), buffer_text(said) + said->length - shown);
    buffer_free(&text);
}

static void run_engine(void *context, Worker *worker) {
    Guided *guided = context;
    const CampaignOptions *options = guided->options;
    Arena *arena = &guided->arena;
    uint32_t instance = worker_index(worker);
    double end = guided->filing.began + (options->seconds > 0 ? options->seconds : INT_MAX / 2.0);
    bool is_afl = guided->engine == GUIDED_AFL;
    for (uint32_t round = 0; round < MOST_RESTARTS && (!round || clock_seconds() < end); round++) {
        uint64_t seed =
            hash_mix(hash_mix(hash_mix(options->seed, options->shard), instance), round);
        int seconds = MAX((int)(end - clock_seconds() + 0.5), 1);
        PathList words = is_afl ? afl_command(arena, guided, seed, seconds, instance)
                                : libfuzzer_command(arena, guided, seed, seconds);
        VEC_PUSH(arena, &words, NULL);
        uint64_t earlier = is_afl ? afl_figure(arena, guided, instance, "execs_done") : 0;
        ProcessResult result;
        bool is_clean = process_run(
            &(ProcessSpec){.arguments = words.items, .timeout = seconds + OVERRUN_SECONDS},
            &result);
        uint64_t runs = is_afl ? afl_figure(arena, guided, instance, "execs_done")
                               : number_after(result.errors.data, "number_of_executed_units");
        guided->outcomes->runs += runs >= earlier ? runs - earlier : runs;
        uint64_t edges = is_afl ? afl_figure(arena, guided, instance, "edges_found")
                                : number_after(result.errors.data, " cov:");
        if (edges > guided->outcomes->edges)
            guided->outcomes->edges = edges;
        bool has_failed = !is_clean && result.end != PROCESS_TIMED_OUT && (is_afl || !runs);
        if (has_failed)
            note_failure(guided, &result);
        process_result_free(&result);
        if (is_clean || has_failed || is_afl)
            break;
    }
}

// ---- What it saved

static void list_artifacts(Guided *guided) {
    PathList all = {0};
    Buffer error = {0};
    const char *folder = arena_format(&guided->arena, "%s/%s", guided->work,
                                      guided->engine == GUIDED_AFL ? "state" : "crashes");
    file_list(&guided->arena, folder, (const char *[]){"", NULL}, &all, &error);
    for (uint32_t i = 0; i < all.count && guided->artifacts.count < MOST_ARTIFACTS; i++) {
        const char *name = all.items[i] + strlen(folder);
        if (guided->engine == GUIDED_AFL
                ? strstr(name, "/id:") && (strstr(name, "/crashes") || strstr(name, "/hangs"))
                : !strstr(name, "/slow-unit"))
            VEC_PUSH(&guided->arena, &guided->artifacts, all.items[i]);
    }
    buffer_free(&error);
}

static bool file_reduced(Arena *arena, Guided *guided, Worker *worker, const Decoded *decoded,
                         uint32_t index) {
    SubjectSettings chosen = guided->options->subject->settings;
    chosen.passes = decoded->passes;
    Subject subject;
    Buffer error = {0};
    bool is_known = subject_init(arena, &subject, &chosen, &error);
    buffer_free(&error);
    FindingSettings settings = {
        .subject = &subject, .check = check_defaults(), .seconds = REDUCTION_SECONDS};
    settings.check.engines = ENGINES_SOLVER_FREE;
    Finding finding;
    if (!is_known || !finding_reduce(arena, &settings, decoded->module, &finding))
        return false;
    filing_submit(&guided->filing, worker, &finding.item, index);
    return true;
}

// A sanitizer's summary, or else the first line that the target itself wrote.
static const char *failure_line(Arena *arena, const char *errors) {
    const char *line = strstr(errors, TARGET_FAILURE_MARK);
    if (line)
        line += strlen(TARGET_FAILURE_MARK);
    else if ((line = strstr(errors, "SUMMARY: ")))
        line += strlen("SUMMARY: ");
    else
        line = "the target crashed";
    return arena_strndup(arena, line, strcspn(line, "\n"));
}

// The decoded module may be NULL.
static void file_as_saved(Arena *arena, Guided *guided, Worker *worker, const Decoded *decoded,
                          uint32_t index) {
    const char *path = guided->artifacts.items[index];
    PathList words = command_start(arena, guided);
    ADD(&words, "%s", guided->program);
    ADD(&words, "%s", path);
    VEC_PUSH(arena, &words, NULL);
    ProcessResult result;
    if (!process_run(&(ProcessSpec){.arguments = words.items, .timeout = INPUT_SECONDS}, &result)) {
        Buffer text = {0};
        if (decoded->module)
            print_module(&text, decoded->module);
        const char *reason = result.end == PROCESS_TIMED_OUT
                                 ? "the target did not finish in time"
                                 : failure_line(arena, result.errors.data);
        Case item = {
            .subject.passes = decoded->passes[0] ? decoded->passes : "verify",
            .expected = {.verdict = guided->target.kind == TARGET_CHECKER ? VERDICT_ERROR
                                                                          : VERDICT_CRASHED,
                         .reason = reason},
            .signature =
                arena_format(arena, "%s target: %s", guided->target.name,
                             strstr(result.errors.data, TARGET_FAILURE_MARK)
                                 ? arena_strndup(arena, reason, strcspn(reason, "0123456789%@`"))
                                 : reason),
            .note = arena_format(arena, "shows with: %s %s", guided->program, path),
            .text = buffer_text(&text)};
        filing_submit(&guided->filing, worker, &item, index);
        buffer_free(&text);
    }
    process_result_free(&result);
}

static void collect(void *context, Worker *worker) {
    Guided *guided = context;
    uint32_t *next = worker_state(worker);
    for (; *next < guided->artifacts.count; ++*next) {
        Arena arena = {0};
        Buffer bytes = {0}, error = {0};
        Decoded decoded = {0};
        // After a loss, it is reading this very input that crashes.
        if (!worker_watch(worker)->losses && guided->target.kind != TARGET_SSA_UPDATER &&
            file_read(guided->artifacts.items[*next], &bytes, &error))
            decoded =
                input_decode(&guided->target, (Input){(const uint8_t *)bytes.data, bytes.length});
        if (guided->target.kind == TARGET_PARSER)
            decoded.passes[0] = '\0';
        if (guided->target.kind != TARGET_PASSES || !decoded.module ||
            !file_reduced(&arena, guided, worker, &decoded, *next))
            file_as_saved(&arena, guided, worker, &decoded, *next);
        worker_watch(worker)->losses = 0;
        module_free(decoded.module);
        buffer_free(&bytes);
        buffer_free(&error);
        arena_free(&arena);
    }
}

static void receive(void *context, const char *message, size_t size) {
    filing_receive(&((Guided *)context)->filing, message, size);
}

// ---- Setting up

static bool find_program(Guided *guided, const char *folder, Buffer *error) {
    Arena *arena = &guided->arena;
    const char *engine = engine_names[guided->engine];
    if (!folder)
        folder = arena_format(arena, "%s/fuzz-targets", file_program_folder(arena));
    guided->programs = arena_format(arena, "%s/%s", folder, engine);
    guided->program = arena_format(arena, "%s/fuzz-%s", guided->programs, guided->target.name);
    if (access(guided->program, X_OK) == 0)
        return true;
    buffer_printf(error, "%s is not built; in the source tree, run: fuzz/targets/build.sh %s ",
                  guided->program, engine);
    buffer_shell_word(error, folder);
    return false;
}

static bool copy_seeds(Guided *guided, const char *folder, Buffer *error) {
    PathList paths = {0};
    bool copied = input_list(&guided->arena, guided->options->seeds, &paths, error);
    for (uint32_t i = 0; copied && i < paths.count; i++) {
        Buffer text = {0};
        copied = file_read(paths.items[i], &text, error);
        const char *name = arena_format(&guided->arena, "%s/%016" PRIx64, folder,
                                        hash_bytes(text.data, text.length));
        if (copied && text.length <= LONGEST_INPUT)
            copied = file_write(name, text.data, text.length, error);
        buffer_free(&text);
    }
    return copied;
}

static bool prepare_folders(Guided *guided, Buffer *error) {
    Arena *arena = &guided->arena;
    guided->work = arena_format(arena, "%s/%s/%s", guided->options->out,
                                engine_names[guided->engine], guided->target.name);
    const char *seeds = arena_format(arena, "%s/seeds", guided->work);
    return seeds_write(&guided->target, seeds, error) &&
           seeds_write_dictionary(arena_format(arena, "%s/ir.dict", guided->work), error) &&
           (guided->engine == GUIDED_AFL ||
            (file_make_folder(arena_format(arena, "%s/corpus", guided->work), error) &&
             file_make_folder(arena_format(arena, "%s/crashes", guided->work), error))) &&
           (!guided->options->seeds || copy_seeds(guided, seeds, error));
}

static bool run_and_collect(Guided *guided, Buffer *error) {
    CampaignTotals *totals = guided->totals;
    guided->outcomes = shared_memory_new(sizeof(Outcomes));
    int status =
        pool_run(&(PoolSpec){.jobs = guided->options->jobs, .context = guided, .work = run_engine});
    list_artifacts(guided);
    if (guided->artifacts.count)
        pool_run(&(PoolSpec){.jobs = 1,
                             .state_size = sizeof(uint32_t),
                             .context = guided,
                             .work = collect,
                             .receive = receive});
    *totals = (CampaignTotals){.cases = guided->outcomes->runs,
                               .edges = guided->outcomes->edges,
                               .findings = guided->filing.signatures.count,
                               .checker_faults = guided->filing.checker_faults,
                               .seconds = clock_seconds() - guided->filing.began,
                               .signal = MAX(status, 0)};
    bool has_failed = !totals->findings && (status < 0 || guided->outcomes->failure[0]);
    if (has_failed)
        buffer_puts(error, status < 0 ? "the workers could not be kept running"
                                      : guided->outcomes->failure);
    shared_memory_free(guided->outcomes, sizeof(Outcomes));
    return !has_failed && !guided->filing.failed;
}

bool guided_run(const GuidedOptions *choice, const CampaignOptions *options, CampaignTotals *totals,
                Buffer *error) {
    const SubjectSettings *subject = &options->subject->settings;
    if (subject_is_external(options->subject) || subject->plugins.count) {
        buffer_puts(error, "libfuzzer and afl need the built-in passes, which their targets hold");
        return false;
    }
    Guided guided = {.options = options, .engine = choice->engine, .totals = totals};
    guided.target =
        choice->target ? *target_find(choice->target) : *target_for_passes(subject->passes);
    if (!choice->target)
        guided.target.passes = subject->passes;
    bool succeeded = find_program(&guided, choice->folder, error) &&
                     prepare_folders(&guided, error) &&
                     filing_open(&guided.filing, options, clock_seconds(), error) &&
                     run_and_collect(&guided, error);
    filing_close(&guided.filing);
    arena_free(&guided.arena);
    return succeeded;
}

bool guided_merge(const GuidedOptions *chosen, const Subject *subject, PathList folders,
                  const char *out, Buffer *error) {
    if (subject_is_external(subject) || subject->settings.plugins.count) {
        buffer_puts(error, "libfuzzer sees the coverage of built-in passes only");
        return false;
    }
    Guided guided = {.engine = GUIDED_LIBFUZZER,
                     .target = *target_for_passes(subject->settings.passes)};
    guided.target.passes = subject->settings.passes;
    Arena *arena = &guided.arena;
    bool merged = find_program(&guided, chosen->folder, error);
    if (merged) {
        PathList words = command_start(arena, &guided);
        ADD(&words, "%s", guided.program);
        ADD(&words, "-merge=1");
        ADD(&words, "-timeout=%d", INPUT_SECONDS);
        ADD(&words, "-artifact_prefix=%s/", out);
        ADD(&words, "%s", out);
        for (uint32_t i = 0; i < folders.count; i++)
            ADD(&words, "%s", folders.items[i]);
        VEC_PUSH(arena, &words, NULL);
        ProcessResult result;
        merged = process_run(&(ProcessSpec){.arguments = words.items}, &result);
        if (!merged) {
            buffer_puts(error, "libfuzzer ");
            process_describe(error, &result);
            buffer_printf(error, ":\n%s", buffer_text(&result.errors));
        }
        process_result_free(&result);
    }
    arena_free(arena);
    return merged;
}
