// The stages in order. Files get at most half the time; each stage gets an equal share of what is
// left for those still to come, so that what one does not need goes to the others.
#include "fuzz/nightly/shift.h"

#include "core/text/source.h"
#include "verify/driver/input.h"

#include <unistd.h>

enum { CHECKPOINT_SECONDS = 2 };

void shift_progress(const NightShift *shift, const char *stage, const char *pass) {
    if (shift->options->on_progress)
        shift->options->on_progress(shift->options->context, stage, pass,
                                    clock_seconds() - shift->began);
}

const Subject *shift_find_subject(NightShift *shift, const char *passes, Buffer *error) {
    uint64_t hash = hash_bytes(passes, strlen(passes));
    Subject *subject = map_get(&shift->subjects, hash);
    if (subject)
        return subject;
    SubjectSettings settings = shift->options->subject;
    settings.passes = arena_strdup(&shift->arena, passes);
    subject = ARENA_NEW(&shift->arena, Subject);
    if (!subject_init(&shift->arena, subject, &settings, error))
        return NULL;
    map_put(&shift->arena, &shift->subjects, hash, subject);
    return subject;
}

const Subject *shift_subject(NightShift *shift, const char *passes) {
    const Subject *subject = shift_find_subject(shift, passes, shift->error);
    shift->failed |= !subject;
    return subject;
}

static bool list_passes(NightShift *shift) {
    const SubjectSettings *settings = &shift->options->subject;
    const char *passes = settings->passes ? settings->passes : settings->exec ? "exec" : NULL;
    PassRegistry registry = {0};
    if (settings->exec)
        VEC_PUSH(&shift->arena, &shift->passes, (Step){passes, passes, "", NULL});
    else if (passes ? !pipeline_parse(&shift->arena, passes, &shift->passes, shift->error)
                    : !subject_registry(&shift->arena, settings, &registry, shift->error))
        return false;
    for (uint32_t i = 0; i < registry.count; i++) {
        const char *name = registry.items[i]->name;
        if (strcmp(name, "verify") != 0 && registry_find(&registry, name) == registry.items[i])
            VEC_PUSH(&shift->arena, &shift->passes, (Step){name, name, "", NULL});
    }
    for (uint32_t i = 0; i < shift->passes.count && !shift->failed; i++)
        shift_subject(shift, shift->passes.items[i].text);
    return !shift->failed;
}

static bool read_known(NightShift *shift) {
    const NightlyOptions *options = shift->options;
    const char *path = options->known
                           ? options->known
                           : arena_format(&shift->arena, "%s/known.txt", options->campaign.out);
    if (!options->known && access(path, F_OK) != 0)
        return true;
    Buffer contents = {0};
    Source source = {0};
    bool ok = file_read(path, &contents, shift->error) &&
              source_open(&source, path, contents.data, contents.length, shift->error);
    char *rest = ok ? arena_strndup(&shift->arena, source.text, source.length) : NULL;
    source_close(&source);
    for (char *line; (line = strsep(&rest, "\r\n"));) {
        line += strspn(line, " \t");
        for (size_t length = strlen(line); length && strchr(" \t", line[length - 1]);)
            line[--length] = 0;
        json_object_set_new_nocheck(shift->known, line, json_true());
    }
    buffer_free(&contents);
    return ok;
}

// A mistake in the options should show now, and not in the morning.
static bool prepare(NightShift *shift) {
    const NightlyOptions *options = shift->options;
    Arena *arena = &shift->arena;
    PathList paths = {0};
    for (uint32_t i = 0; i < options->real.count; i++)
        if (!input_list(arena, options->real.items[i], &paths, shift->error))
            return false;
    shift->findings = arena_format(arena, "%s/findings", options->campaign.out);
    return (!options->corpus ||
            file_list(arena, options->corpus, (const char *[]){NULL}, &paths, shift->error)) &&
           list_passes(shift) && read_known(shift) &&
           file_make_folder(shift->findings, shift->error) &&
           file_make_folder(arena_format(arena, "%s/results", options->campaign.out),
                            shift->error) &&
           shift_open_journal(shift);
}

// When the first of `stages` more stages must end, if all end at `fraction` of the night; or 0.
static double deadline_for(const NightShift *shift, double fraction, uint32_t stages) {
    double seconds = shift->options->campaign.seconds, now = clock_seconds();
    return seconds > 0 ? now + MAX(shift->began + seconds * fraction - now, 0) / stages : 0;
}

static void check_files(NightShift *shift) {
    if (!shift_is_done(shift, "corpus", ""))
        shift_mark_done(shift, "corpus", "",
                        shift_replay_corpus(shift, deadline_for(shift, 0.5, 1)));
    for (uint32_t i = 0;
         shift->options->real.count && i < shift->passes.count && !shift_is_over(shift); i++) {
        const char *pass = shift->passes.items[i].text;
        if (shift_is_done(shift, "real", pass))
            continue;
        bool complete = shift_check_real(shift, shift_subject(shift, pass),
                                         deadline_for(shift, 0.5, shift->passes.count - i));
        shift_replay_findings(shift);
        shift_mark_done(shift, "real", pass, complete);
    }
}

typedef struct {
    NightShift *shift;
    const char *stage;
    const GuidedOptions *guided; // NULL for our own generator
    CampaignOptions campaign;
    double next_checkpoint;
    CampaignTotals settled;
} Fuzzing;

static void write_totals(Fuzzing *fuzzing, const CampaignTotals *totals) {
    NightShift *shift = fuzzing->shift;
    json_t *record = campaign_totals_json(totals);
    json_object_set_new(record, "pass", json_text(fuzzing->campaign.subject->settings.passes));
    json_object_set_new(record, "first_case",
                        json_integer((json_int_t)fuzzing->campaign.first_case));
    json_object_set_new(record, "elapsed", json_real(clock_seconds() - shift->began));
    journal_write(&shift->journal, "fuzz", record);
}

static void on_progress(void *context, const CampaignTotals *totals) {
    Fuzzing *fuzzing = context;
    (void)totals;
    shift_progress(fuzzing->shift, fuzzing->stage, fuzzing->campaign.subject->settings.passes);
}

static void on_settled(void *context, const CampaignTotals *totals) {
    Fuzzing *fuzzing = context;
    fuzzing->settled = *totals;
    if (totals->seconds < fuzzing->next_checkpoint)
        return;
    // Long nights write few records, and a kill still loses little.
    fuzzing->next_checkpoint = totals->seconds + MAX(CHECKPOINT_SECONDS, totals->seconds / 20);
    write_totals(fuzzing, totals);
}

static void on_finding(void *context, const CampaignFinding *finding) {
    shift_note_finding(((Fuzzing *)context)->shift, finding);
}

static void fuzz(NightShift *shift, const char *pass, const GuidedOptions *guided,
                 double deadline) {
    const char *stage = !guided ? "fuzz" : guided->engine == GUIDED_AFL ? "afl" : "libfuzzer";
    if (shift_is_done(shift, stage, pass))
        return;
    Fuzzing fuzzing = {shift, stage, guided, shift->options->campaign, CHECKPOINT_SECONDS, {0}};
    CampaignOptions *campaign = &fuzzing.campaign;
    campaign->subject = shift_subject(shift, pass);
    campaign->seed = shift->seed + (guided ? campaign->shard : 0);
    campaign->seconds = deadline > 0 ? MAX(deadline - clock_seconds(), 0.05) : 0;
    campaign->first_case =
        guided ? 0 : record_count(json_object_get(shift->fuzzed, pass), "next_case");
    campaign->on_finding = on_finding;
    campaign->on_progress = on_progress;
    campaign->on_settled = on_settled;
    campaign->context = &fuzzing;
    CampaignTotals totals;
    if (guided ? !guided_run(guided, campaign, &totals, shift->error)
               : !campaign_run(campaign, &totals, shift->error)) {
        shift->failed = true;
        return;
    }
    shift->signal = totals.signal;
    if (guided)
        journal_write(&shift->journal, "engine",
                      json_pack("{so ss sI sI}", "pass", json_text(pass), "engine", stage, "cases",
                                (json_int_t)totals.cases, "edges", (json_int_t)totals.edges));
    else if (fuzzing.settled.cases)
        write_totals(&fuzzing, &fuzzing.settled);
    shift_replay_findings(shift);
    // What a deadline cut off in the middle of a batch counts only where nothing will repeat it.
    if (!guided && !shift_is_over(shift) &&
        (!totals.cases || totals.cases != fuzzing.settled.cases))
        write_totals(&fuzzing, &totals);
    shift_mark_done(shift, stage, pass, true);
}

static void fuzz_all(NightShift *shift) {
    const NightlyOptions *options = shift->options;
    uint32_t count = shift->passes.count, stages = count * (1 + options->guided_count);
    for (uint32_t i = 0; i < stages && !shift_is_over(shift); i++)
        fuzz(shift, shift->passes.items[i % count].text,
             i < count ? NULL : &options->guided[i / count - 1],
             deadline_for(shift, 1, stages - i));
}

bool nightly_run(const NightlyOptions *options, int *signal, Buffer *error) {
    NightShift shift = {.options = options,
                        .error = error,
                        .began = clock_seconds(),
                        .known = json_object(),
                        .replayed = json_object()};
    bool ok = prepare(&shift);
    if (ok) {
        shift_replay_findings(&shift);
        check_files(&shift);
        fuzz_all(&shift);
        if (!shift_is_over(&shift))
            journal_write(&shift.journal, "end", json_object());
        ok = journal_close(&shift.journal, error) && !shift.failed;
    }
    *signal = shift.signal;
    json_decref(shift.known);
    json_decref(shift.replayed);
    json_decref(shift.done);
    json_decref(shift.fuzzed);
    arena_free(&shift.arena);
    return ok;
}
