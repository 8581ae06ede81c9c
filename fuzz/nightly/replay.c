// The stages that check files. Workers render journal lines, and the caller appends them. A stored
// case is always run with tonight's subject, whatever its header names: the report is about that.
#include "fuzz/nightly/shift.h"

#include "core/text/print.h"
#include "fuzz/reduce/finding.h"
#include "verify/driver/input.h"
#include "verify/interp/counterexample.h"

#include <unistd.h>

enum { REDUCTIONS_OF_A_KIND = 8, REDUCTION_SECONDS = 20 };

typedef struct {
    NightShift *shift;
    const Subject *subject;
    const char *work;   // what to call the results; NULL to record none
    const Case *stored; // the case that is replayed, or NULL
    double deadline;
    bool cut;
    uint32_t reductions[VERDICT_COUNT][RELAXATION_COUNT]; // in this worker
} Stage;

static json_t *finding_record(const NightShift *shift, const Subject *subject, const char *path,
                              const char *signature, const char *pass, const Sighting *seen) {
    Buffer command = {0};
    buffer_puts(&command, "verify-pass ");
    buffer_shell_word(&command, subject->settings.passes);
    buffer_putc(&command, ' ');
    buffer_shell_word(&command, path);
    subject_print_options(&command, subject);
    json_t *record =
        json_pack("{so sb so ss ss* so so so}", "signature", json_text(signature), "listed",
                  json_object_get(shift->known, signature) != NULL, "pass", json_text(pass),
                  "verdict", verdict_names[seen->verdict], "class",
                  relaxation_names[seen->known_class], "reason", json_text(seen->reason), "file",
                  json_text(path), "command", json_text(buffer_text(&command)));
    buffer_free(&command);
    return record;
}

void shift_note_finding(NightShift *shift, const CampaignFinding *finding) {
    Sighting seen = {.verdict = finding->verdict,
                     .known_class = finding->known_class,
                     .reason = finding->reason};
    const Subject *subject = shift_subject(shift, finding->pass);
    if (subject)
        journal_write(&shift->journal, "finding",
                      finding_record(shift, subject, finding->path, finding->signature,
                                     finding->pass, &seen));
}

static void set_text(json_t *record, const char *key, Buffer *text) {
    json_object_set_new(record, key, json_text(buffer_text(text)));
    text->length = 0;
}

// For a corpus file with no signature. NAME.ll and NAME.opt-22.ll hold one input.
static const char *name_signature(Buffer *out, const char *pass, const char *path) {
    const char *name = basename(path), *version = strstr(name, ".opt-");
    buffer_printf(out, "%s: %.*s", pass,
                  (int)(version ? (size_t)(version - name) : strlen(name) - strlen(".ll")), name);
    return buffer_text(out);
}

static void describe_finding(Buffer *out, const Stage *stage, const Origin *origin,
                             const CheckResult *result, const Sighting *seen) {
    const Case *stored = stage->stored;
    const char *path = origin->input->path;
    Buffer name = {0};
    json_t *record = finding_record(stage->shift, stage->subject, path,
                                    stored->signature ? stored->signature
                                                      : name_signature(&name, result->pass, path),
                                    result->pass, seen);
    // A corpus file excuses the subject that it names, not ours.
    if (stored->known && !stored->subject.opt == !stage->subject->settings.opt)
        json_object_set_new(record, "listed", json_true());
    json_object_set_new(record, "function", json_text(origin->function));
    Buffer text = {0};
    print_function(&text, result->question.source);
    set_text(record, "before", &text);
    if (result->question.target && seen->verdict != VERDICT_INVALID)
        print_function(&text, result->question.target);
    set_text(record, "after", &text);
    if (result->outcome.answer.counterexample)
        counterexample_print(&text, result->outcome.answer.counterexample);
    set_text(record, "witness", &text);
    render_command(&text, stage->subject, origin, result);
    set_text(record, "command", &text);
    journal_format(out, "finding", record);
    buffer_free(&text);
    buffer_free(&name);
}

// The next replay of the findings records what is filed here.
static void reduce_and_file(Arena *arena, Stage *stage, const Origin *origin,
                            const CheckResult *result, const Sighting *seen) {
    const NightlyOptions *options = stage->shift->options;
    uint32_t *reductions = &stage->reductions[seen->verdict][seen->known_class];
    if ((*reductions)++ >= (seen->known_class ? 1 : REDUCTIONS_OF_A_KIND))
        return;
    Subject subject = *stage->subject;
    Finding finding;
    Buffer error = {0};
    Module *module = input_load(origin->input->path, subject.settings.opt, &error);
    FindingSettings settings = {.subject = &subject,
                                .check = options->check,
                                .function = origin->function,
                                .witness = seen->witness,
                                .allowed_classes = options->campaign.allowed_classes,
                                .seconds = REDUCTION_SECONDS};
    if (!module || !finding_reduce(arena, &settings, module, &finding))
        finding.item = case_of_result(arena, &subject, result);
    finding.item.note =
        arena_format(arena, "from @%s in %s", origin->function, origin->input->path);
    const char *path;
    if (case_file(arena, stage->shift->findings, &finding.item, &path, &error) == FILED_NOT)
        fprintf(stderr, "verify-pass: %s\n", buffer_text(&error));
    module_free(module);
    buffer_free(&error);
}

static void render(void *context, Buffer *out, const Origin *origin, const CheckResult *result) {
    Stage *stage = context;
    const Answer *answer = &result->outcome.answer;
    Relaxation known_class = result->outcome.known_class;
    if (stage->work)
        journal_format(
            out, "result",
            json_pack("{ss so so so si ss so* ss*}", "work", stage->work, "file",
                      json_text(origin->input->path), "function", json_text(origin->function),
                      "pass", json_text(result->pass), "step", result->step, "verdict",
                      verdict_names[answer->verdict], "reason",
                      answer->verdict > VERDICT_PROVED ? json_text(answer->reason) : NULL, "class",
                      relaxation_names[known_class]));
    if (answer->verdict < VERDICT_REFUTED ||
        (stage->shift->options->campaign.allowed_classes >> known_class & 1))
        return;
    Arena arena = {0};
    Sighting seen = sighting_of(&arena, result);
    // A finding without a signature is one whose reduction was cut short.
    if (stage->stored && (stage->stored->signature || stage->work))
        describe_finding(out, stage, origin, result, &seen);
    else
        reduce_and_file(&arena, stage, origin, result, &seen);
    arena_free(&arena);
}

static void deliver(void *context, const BatchResult *result) {
    journal_append(&((Stage *)context)->shift->journal, result->text, result->size);
}

static void note_unreadable(NightShift *shift, const char *message) {
    journal_write(&shift->journal, "unreadable", json_pack("{so}", "message", json_text(message)));
}

static void unreadable(void *context, const BatchInput *input, const char *message) {
    (void)input;
    note_unreadable(((Stage *)context)->shift, message);
}

static bool tick(void *context, uint32_t inputs_done) {
    Stage *stage = context;
    (void)inputs_done;
    shift_progress(stage->shift, stage->work ? stage->work : "findings",
                   stage->subject->settings.passes);
    stage->cut = stage->deadline > 0 && clock_seconds() > stage->deadline;
    return !stage->cut && !shift_is_over(stage->shift);
}

static bool run_stage(Stage stage, const BatchInput *inputs, uint32_t count) {
    NightShift *shift = stage.shift;
    const NightlyOptions *options = shift->options;
    BatchSpec spec = {.subject = stage.subject,
                      .check = options->check,
                      .inputs = inputs,
                      .input_count = count,
                      .jobs = stage.stored ? 1 : options->campaign.jobs,
                      .memory_limit = options->subject.memory_limit,
                      .context = &stage,
                      .render = render,
                      .deliver = deliver,
                      .unreadable = unreadable,
                      .tick = tick};
    if (stage.stored) {
        spec.function = stage.stored->function;
        spec.check.hint = stage.stored->expected.witness;
    }
    int status = count ? batch_run(&spec) : 0;
    if (status < 0)
        buffer_puts(shift->error, "the workers keep failing");
    shift->failed |= status < 0;
    shift->signal = MAX(status, shift->signal);
    return !stage.cut;
}

static bool runs_tonight(const NightShift *shift, const char *name) {
    for (uint32_t i = 0; i < shift->passes.count; i++)
        if (!strcmp(shift->passes.items[i].name, name))
            return true;
    return false;
}

// Tonight's subject for the case's passes; NULL for a pair, or where tonight leaves one out.
static const Subject *subject_for(NightShift *shift, Arena *arena, const Case *item) {
    const char *passes = item->subject.passes;
    if (!passes || shift->options->subject.exec)
        return passes && runs_tonight(shift, passes) ? shift_subject(shift, passes) : NULL;
    Pipeline steps = {0};
    Buffer ignored = {0};
    bool wanted = pipeline_parse(arena, passes, &steps, &ignored);
    for (uint32_t i = 0; i < steps.count; i++)
        wanted &= runs_tonight(shift, steps.items[i].name);
    const Subject *subject = wanted ? shift_find_subject(shift, passes, &ignored) : NULL;
    buffer_free(&ignored);
    return subject;
}

static void replay_case(NightShift *shift, const char *path, const char *work) {
    Arena arena = {0};
    Buffer contents = {0}, error = {0};
    Case item;
    if (file_read(path, &contents, &error) && case_parse(&arena, path, &contents, &item, &error)) {
        const Subject *subject = subject_for(shift, &arena, &item);
        if (subject)
            run_stage((Stage){.shift = shift, .subject = subject, .work = work, .stored = &item},
                      &(BatchInput){path, NULL}, 1);
    } else if (access(path, F_OK) == 0) {
        note_unreadable(shift, buffer_text(&error));
    }
    buffer_free(&contents);
    buffer_free(&error);
    arena_free(&arena);
}

static PathList list_cases(NightShift *shift, const char *folder) {
    PathList paths = {0};
    shift->failed |=
        !file_list(&shift->arena, folder, (const char *[]){".ll", NULL}, &paths, shift->error);
    return paths;
}

bool shift_replay_corpus(NightShift *shift, double deadline) {
    const CampaignOptions *campaign = &shift->options->campaign;
    if (!shift->options->corpus) {
        note_unreadable(shift, "the regression corpus is not installed");
        return true;
    }
    PathList paths = list_cases(shift, shift->options->corpus);
    uint32_t next = campaign->shard;
    for (; next < paths.count && !shift_is_over(shift) &&
           !(deadline > 0 && clock_seconds() > deadline);
         next += campaign->shard_count)
        replay_case(shift, paths.items[next], "corpus");
    return next >= paths.count;
}

// Returns whether there were any.
static bool replay_new_findings(NightShift *shift) {
    size_t before = json_object_size(shift->replayed);
    PathList paths = list_cases(shift, shift->findings);
    for (uint32_t i = 0; i < paths.count && !shift_is_over(shift); i++) {
        if (json_object_get(shift->replayed, paths.items[i]))
            continue;
        json_object_set_new_nocheck(shift->replayed, paths.items[i], json_true());
        replay_case(shift, paths.items[i], NULL);
    }
    return json_object_size(shift->replayed) > before;
}

void shift_replay_findings(NightShift *shift) {
    while (replay_new_findings(shift))
        continue;
}

bool shift_check_real(NightShift *shift, const Subject *subject, double deadline) {
    const NightlyOptions *options = shift->options;
    PathList paths = {0};
    VEC(BatchInput) inputs = {0};
    for (uint32_t i = 0; i < options->real.count && !shift->failed; i++)
        shift->failed = !input_list(&shift->arena, options->real.items[i], &paths, shift->error);
    for (uint32_t i = options->campaign.shard; i < paths.count; i += options->campaign.shard_count)
        VEC_PUSH(&shift->arena, &inputs, (BatchInput){paths.items[i], NULL});
    return !shift->failed &&
           run_stage(
               (Stage){.shift = shift, .subject = subject, .work = "real", .deadline = deadline},
               inputs.items, inputs.count);
}
