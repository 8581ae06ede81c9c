// Names the night, and finds out from its journal how far an earlier attempt got.
#include "fuzz/nightly/shift.h"

#include "verify/smt/solver.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { DAY_SECONDS = 24 * 60 * 60, LONGEST_PAUSE_SECONDS = 12 * 60 * 60 };

typedef struct {
    json_t *run;
    json_t *done;
    json_t *fuzzed;
    double elapsed;
    bool finished;
} Attempt;

static const char *format_time(Arena *arena, const char *unit, time_t seconds) {
    char text[32];
    struct tm parts;
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%S", gmtime_r(&seconds, &parts));
    return arena_strndup(arena, text, strcspn(text, unit));
}

static const char *stage_key(Arena *arena, const char *stage, const char *pass) {
    return arena_format(arena, "%s %s", stage, pass);
}

static bool visit(void *context, const char *type, json_t *record) {
    Attempt *attempt = context;
    attempt->elapsed = MAX(attempt->elapsed, json_number_value(json_object_get(record, "elapsed")));
    attempt->finished |= !strcmp(type, "end");
    if (!strcmp(type, "run") && !attempt->run)
        attempt->run = json_incref(record);
    else if (!strcmp(type, "fuzz"))
        json_object_set(attempt->fuzzed, record_text(record, "pass"), record);
    else if (!strcmp(type, "done"))
        json_array_append(attempt->done, record);
    return true;
}

static void attempt_free(Attempt *attempt) {
    json_decref(attempt->run);
    json_decref(attempt->done);
    json_decref(attempt->fuzzed);
}

static json_t *describe_run(NightShift *shift, const char *night) {
    const NightlyOptions *options = shift->options;
    const CampaignOptions *campaign = &options->campaign;
    const Subject *subject = shift_subject(shift, shift->passes.items[0].text);
    json_t *passes = json_array();
    for (uint32_t i = 0; i < shift->passes.count; i++)
        json_array_append_new(passes, json_text(shift->passes.items[i].text));
    Buffer chosen = {0};
    subject_print_options(&chosen, subject);
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const char *started =
        arena_format(&shift->arena, "%s.%03ldZ", format_time(&shift->arena, "", now.tv_sec),
                     now.tv_nsec / 1000000);
    uint64_t seed = options->has_seed ? campaign->seed : (uint32_t)hash_bytes(night, strlen(night));
    json_t *run = json_pack("{so si si ss ss so so ss ss si sf sf sI}", "night", json_text(night),
                            "shard", campaign->shard + 1, "shards", campaign->shard_count,
                            "started", started, "version", VERIFY_PASS_VERSION, "passes", passes,
                            "subject", json_text(buffer_text(&chosen) + (chosen.length > 0)),
                            "llvm", subject->version_text ? subject->version_text : "", "seed",
                            arena_format(&shift->arena, "%" PRIu64, seed), "budget",
                            options->check.budget, "timeout", options->check.timeout, "seconds",
                            campaign->seconds, "cases", (json_int_t)campaign->case_limit);
    const char *z3 = solver_version(&shift->arena);
    json_object_set_new(run, "z3", json_text(z3 ? z3 : "missing"));
    buffer_free(&chosen);
    return run;
}

// The time may differ: it only says when to stop.
static bool same_settings(const json_t *a, const json_t *b) {
    static const char *const keys[] = {"passes", "subject", "llvm", "seed", "budget", "cases"};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (!json_equal(json_object_get(a, keys[i]), json_object_get(b, keys[i])))
            return false;
    return true;
}

typedef enum { NIGHT_UNUSED, NIGHT_TAKEN, NIGHT_OPENED } NightState;

// Opens the night's journal if it can be resumed or, with `may_begin`, does not exist.
static NightState try_night(NightShift *shift, const char *night, bool may_begin) {
    const CampaignOptions *campaign = &shift->options->campaign;
    const char *path = arena_format(&shift->arena, "%s/results/%s.%u-of-%u.jsonl", campaign->out,
                                    night, campaign->shard + 1, campaign->shard_count);
    bool exists = access(path, F_OK) == 0;
    if (!exists && !may_begin)
        return NIGHT_UNUSED;
    Attempt attempt = {.done = json_array(), .fuzzed = json_object()};
    json_t *run = describe_run(shift, night);
    shift->failed = exists && !journal_read(path, visit, &attempt, shift->error);
    // A night that the user names is never begun again.
    bool usable = !attempt.run ||
                  (same_settings(run, attempt.run) && (!attempt.finished || shift->options->night));
    if (usable && !may_begin && attempt.run)
        usable = strcmp(record_text(attempt.run, "started"),
                        format_time(&shift->arena, "", time(NULL) - LONGEST_PAUSE_SECONDS)) > 0;
    if (usable && !shift->failed)
        shift->failed = !journal_open(&shift->journal, path, shift->error);
    if (usable && !shift->failed) {
        shift->seed = strtoull(record_text(run, "seed"), NULL, 10);
        shift->began -= attempt.elapsed;
        shift->done = json_object();
        for (size_t i = 0; i < json_array_size(attempt.done); i++) {
            json_t *record = json_array_get(attempt.done, i);
            json_object_set(
                shift->done,
                stage_key(&shift->arena, record_text(record, "stage"), record_text(record, "pass")),
                record);
        }
        shift->fuzzed = json_incref(attempt.fuzzed);
        if (!attempt.run)
            journal_write(&shift->journal, "run", json_incref(run));
    }
    json_decref(run);
    attempt_free(&attempt);
    return usable || shift->failed ? NIGHT_OPENED : NIGHT_TAKEN;
}

static NightState try_day(NightShift *shift, time_t when, bool may_begin) {
    const char *day = format_time(&shift->arena, "T", when);
    NightState state = try_night(shift, day, may_begin);
    for (uint32_t number = 2; state == NIGHT_TAKEN; number++)
        state = try_night(shift, arena_format(&shift->arena, "%s.%u", day, number), may_begin);
    return state;
}

bool shift_open_journal(NightShift *shift) {
    const char *night = shift->options->night;
    if (night && try_night(shift, night, true) == NIGHT_TAKEN) {
        buffer_printf(shift->error,
                      "night %s was begun with other passes or limits; choose another --night",
                      night);
        return false;
    }
    // A run that began before midnight resumes after it.
    if (!night && try_day(shift, time(NULL) - DAY_SECONDS, false) != NIGHT_OPENED)
        try_day(shift, time(NULL), true);
    return !shift->failed;
}

bool shift_is_done(const NightShift *shift, const char *stage, const char *pass) {
    Arena arena = {0};
    bool done = json_object_get(shift->done, stage_key(&arena, stage, pass));
    arena_free(&arena);
    return done;
}

void shift_mark_done(NightShift *shift, const char *stage, const char *pass, bool complete) {
    if (!shift_is_over(shift))
        journal_write(&shift->journal, "done",
                      json_pack("{ss so sb sf}", "stage", stage, "pass", json_text(pass),
                                "complete", complete, "elapsed", clock_seconds() - shift->began));
}
