// First the journals are sorted into nights by their first lines. Then each night is streamed into
// its tallies, so that memory grows only by a hash for each result.
#include "fuzz/report/history.h"

#include <ctype.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

enum { MOST_REASONS = 4096, MOST_OMISSIONS = 50, LONGEST_REASON = 200 };

const char *const work_names[WORK_COUNT] = {"corpus", "real", "fuzz"};
const char *const status_names[STATUS_COUNT] = {"new", "known", "fixed"};

static json_t *keep(History *history, json_t *record) {
    json_array_append(history->kept, record);
    return record;
}

#define SORT(vec, compare) \
    ((vec)->count ? qsort((vec)->items, (vec)->count, sizeof *(vec)->items, compare) : (void)0)

// ---- Sorting journals into nights

static bool take_first(void *context, const char *type, json_t *record) {
    *(json_t **)context = !strcmp(type, "run") ? json_incref(record) : json_null();
    return false;
}

// Results from plain checking have no run record: those of one day count as one night.
static json_t *invent_run(const struct stat *status) {
    char day[32], started[32];
    struct tm parts;
    gmtime_r(&status->st_mtime, &parts);
    strftime(day, sizeof day, "%Y-%m-%d", &parts);
    strftime(started, sizeof started, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return json_pack("{ss ss si si}", "night", day, "started", started, "shard", 0, "shards", 0);
}

// Two whole runs of one name are two nights; the shards of one name are one.
static bool belongs_to(const Night *night, const json_t *run) {
    if (strcmp(night->name, record_text(run, "night")) != 0 ||
        night->shard_count != record_count(run, "shards"))
        return false;
    return night->shard_count != 1 || !strcmp(night->started, record_text(run, "started"));
}

static void add_shard(History *history, Shard shard) {
    Night *night = NULL;
    for (uint32_t i = 0; i < history->nights.count; i++)
        if (belongs_to(history->nights.items[i], shard.run))
            night = history->nights.items[i];
    const char *started = record_text(shard.run, "started");
    if (!night) {
        night = ARENA_NEW(&history->arena, Night);
        *night = (Night){.name = record_text(shard.run, "night"),
                         .started = started,
                         .shard_count = (uint16_t)record_count(shard.run, "shards")};
        VEC_PUSH(&history->arena, &history->nights, night);
    }
    if (strcmp(started, night->started) < 0)
        night->started = started;
    for (uint32_t i = 0; night->shard_count && i < night->shards.count; i++) {
        Shard *other = &night->shards.items[i];
        if (record_count(other->run, "shard") != record_count(shard.run, "shard"))
            continue;
        // Of a shard that was run twice the later run counts; of two copies, the longer.
        int later = strcmp(started, record_text(other->run, "started"));
        if (later > 0 || (later == 0 && shard.size > other->size))
            *other = shard;
        night->duplicates++;
        return;
    }
    VEC_PUSH(&history->arena, &night->shards, shard);
}

static bool add_journal(History *history, const char *path, Buffer *error) {
    json_t *run = NULL;
    struct stat status = {0};
    if (!journal_read(path, take_first, &run, error))
        return false;
    if (!run)
        return true;
    stat(path, &status);
    run = json_is_null(run) ? invent_run(&status) : run;
    add_shard(history,
              (Shard){.run = keep(history, run), .path = path, .size = (uint64_t)status.st_size});
    json_decref(run);
    return true;
}

// ---- Reading one night

typedef struct {
    History *history;
    Night *night;
    Shard *shard;
    Arena scratch;
    Map tallies; // all three by a hash of what identifies an entry
    Map seen_results;
    Map findings;
    json_t *stretches; // the shard's latest totals for each stretch of fuzzing
} Reader;

static uint64_t hash_text(uint64_t hash, const char *text) {
    return hash_mix(hash, hash_bytes(text, strlen(text)));
}

static Tally *tally_of(Reader *reader, const char *pass) {
    Arena *arena = &reader->history->arena;
    Tally *tally = map_get(&reader->tallies, hash_text(0, pass));
    if (!tally) {
        tally = ARENA_NEW(arena, Tally);
        tally->pass = arena_strdup(arena, pass);
        map_put(&reader->scratch, &reader->tallies, hash_text(0, pass), tally);
        VEC_PUSH(arena, &reader->night->tallies, tally);
    }
    return tally;
}

// Reasons that differ only in numbers and local names count as one.
static void add_reason(Arena *arena, Tally *tally, const char *text, uint64_t count) {
    char general[LONGEST_REASON + 8];
    size_t length = 0;
    for (const char *at = text; *at && (length < LONGEST_REASON ||
                                        ((*at & 0xc0) == 0x80 && length < LONGEST_REASON + 4));) {
        bool starts_word = at == text || at[-1] == ' ';
        if (*at == '%' || (starts_word && isdigit((unsigned char)*at))) {
            length += (size_t)sprintf(general + length, "%s", *at == '%' ? "%x" : "N");
            for (at++; isalnum((unsigned char)*at) || *at == '.' || *at == '_';)
                at++;
        } else {
            general[length++] = *at++;
        }
    }
    general[length] = 0;
    uint64_t hash = hash_text(0, general);
    Reason *reason = map_get(&tally->reason_index, hash);
    if (!reason && tally->reasons.count < MOST_REASONS) {
        reason = arena_copy(arena, &(Reason){arena_strdup(arena, general), 0}, sizeof *reason);
        map_put(arena, &tally->reason_index, hash, reason);
        VEC_PUSH(arena, &tally->reasons, reason);
    }
    if (reason)
        reason->count += count;
}

static void add_verdicts(Tally *tally, WorkKind work, Verdict verdict, uint64_t count) {
    tally->by_work[work][verdict] += count;
    tally->verdicts[verdict] += count;
    tally->total += count;
}

static bool is_listed(const json_t *record) {
    return json_is_true(json_object_get(record, "listed"));
}

// Of several records of one finding, a listed one is shown, or else the one with the shortest
// listing.
static size_t listing_size(const json_t *record) {
    size_t size = strlen(record_text(record, "before"));
    return size ? size : SIZE_MAX;
}

static void add_omission(Reader *reader, const char *text) {
    Night *night = reader->night;
    for (uint32_t i = 0; i < night->omissions.count; i++)
        if (!strcmp(night->omissions.items[i], text))
            return;
    if (night->omissions.count < MOST_OMISSIONS)
        VEC_PUSH(&reader->history->arena, &night->omissions,
                 arena_strdup(&reader->history->arena, text));
}

static void add_finding(Reader *reader, json_t *record) {
    uint64_t hash = hash_text(0, record_text(record, "signature"));
    Reported *finding = map_get(&reader->findings, hash);
    if (!finding) {
        finding = ARENA_NEW(&reader->history->arena, Reported);
        map_put(&reader->scratch, &reader->findings, hash, finding);
        VEC_PUSH(&reader->history->arena, &reader->night->findings, finding);
        tally_of(reader, record_text(record, "pass"));
    } else if (is_listed(record) != is_listed(finding->record)
                   ? !is_listed(record)
                   : listing_size(record) >= listing_size(finding->record)) {
        return;
    }
    *finding = (Reported){
        .record = keep(reader->history, record), .since = reader->night->name, .rechecked = true};
}

static void add_result(Reader *reader, json_t *record) {
    int verdict = 0;
    const char *name = record_text(record, "verdict"), *pass = record_text(record, "pass");
    while (verdict < VERDICT_COUNT && strcmp(name, verdict_names[verdict]) != 0)
        verdict++;
    if (verdict == VERDICT_COUNT) {
        if (*name)
            add_omission(reader, arena_format(&reader->scratch,
                                              "Not counted: %s has the unknown verdict '%s'.",
                                              reader->shard->path, name));
        return;
    }
    uint64_t hash = hash_text(
        hash_text(hash_text(record_count(record, "step"), pass), record_text(record, "file")),
        record_text(record, "function"));
    if (map_get(&reader->seen_results, hash)) {
        reader->night->duplicates++;
        return;
    }
    map_add(&reader->scratch, &reader->seen_results, hash, reader);
    Tally *tally = tally_of(reader, pass);
    add_verdicts(tally, strcmp(record_text(record, "work"), "corpus") ? WORK_REAL : WORK_CORPUS,
                 verdict, 1);
    if (verdict >= VERDICT_BOUNDED && verdict <= VERDICT_UNKNOWN)
        add_reason(&reader->history->arena, tally, record_text(record, "reason"), 1);
    if (verdict >= VERDICT_REFUTED && !reader->night->shard_count) {
        const json_t *counterexample = json_object_get(record, "counterexample");
        json_object_set_new(record, "signature",
                            json_sprintf("%s %s %s%s", pass, name,
                                         record_text(counterexample, "kind"),
                                         record_text(record, "class")));
        add_finding(reader, record);
    }
}

static void add_fuzzing(Reader *reader, const json_t *record) {
    Tally *tally = tally_of(reader, record_text(record, "pass"));
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        add_verdicts(tally, WORK_FUZZ, verdict,
                     record_count(json_object_get(record, "verdicts"), verdict_names[verdict]));
    const json_t *reasons = json_object_get(record, "reasons");
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        const json_t *entry = json_array_get(reasons, i);
        add_reason(&reader->history->arena, tally, record_text(entry, "reason"),
                   record_count(entry, "count"));
    }
}

static bool visit(void *context, const char *type, json_t *record) {
    Reader *reader = context;
    if (!strcmp(type, "result")) {
        add_result(reader, record);
    } else if (!strcmp(type, "finding")) {
        add_finding(reader, record);
    } else if (!strcmp(type, "fuzz")) {
        const char *key = arena_format(&reader->scratch, "%llu %s",
                                       (unsigned long long)record_count(record, "first_case"),
                                       record_text(record, "pass"));
        json_object_set(reader->stretches, key, record);
    } else if (!strcmp(type, "engine")) {
        Tally *tally = tally_of(reader, record_text(record, "pass"));
        VEC_PUSH(&reader->history->arena, &tally->engines, keep(reader->history, record));
    } else if (!strcmp(type, "unreadable")) {
        const char *message = record_text(record, "message");
        add_omission(reader, arena_format(&reader->scratch, "Not checked: %.*s",
                                          (int)strcspn(message, "\n"), message));
    } else if (!strcmp(type, "done") && json_is_false(json_object_get(record, "complete"))) {
        const char *pass = record_text(record, "pass");
        add_omission(reader, *pass ? arena_format(&reader->scratch,
                                                  "Time ran out in the real code for %s.", pass)
                                   : "Time ran out in the corpus.");
    } else if (!strcmp(type, "end")) {
        reader->shard->finished = true;
    }
    return true;
}

static int by_shard(const void *a, const void *b) {
    const Shard *left = a, *right = b;
    int order = (int)(uint16_t)record_count(left->run, "shard") -
                (int)(uint16_t)record_count(right->run, "shard");
    return order ? order : strcmp(left->path, right->path);
}

static int by_frequency(const void *a, const void *b) {
    const Reason *left = *(Reason *const *)a, *right = *(Reason *const *)b;
    return left->count != right->count ? (left->count < right->count) - (left->count > right->count)
                                       : strcmp(left->text, right->text);
}

static int by_pass(const void *a, const void *b) {
    return strcmp((*(Tally *const *)a)->pass, (*(Tally *const *)b)->pass);
}

static void find_gaps(Arena *arena, Night *night) {
    const Shard *shard = night->shards.items, *end = shard + night->shards.count;
    for (uint32_t number = 1; number <= night->shard_count; number++) {
        if (shard == end || record_count(shard->run, "shard") != number)
            VEC_PUSH(arena, &night->missing, number);
        else if (!shard++->finished)
            VEC_PUSH(arena, &night->unfinished, number);
    }
}

static bool read_night(History *history, Night *night, Buffer *error) {
    Reader reader = {.history = history, .night = night, .stretches = json_object()};
    SORT(&night->shards, by_shard);
    bool ok = true;
    for (uint32_t i = 0; ok && i < night->shards.count; i++) {
        reader.shard = &night->shards.items[i];
        ok = journal_read(reader.shard->path, visit, &reader, error);
        const char *key;
        json_t *record;
        json_object_foreach(reader.stretches, key, record) add_fuzzing(&reader, record);
        json_object_clear(reader.stretches);
    }
    SORT(&night->tallies, by_pass);
    for (uint32_t i = 0; i < night->tallies.count; i++)
        SORT(&night->tallies.items[i]->reasons, by_frequency);
    find_gaps(&history->arena, night);
    json_decref(reader.stretches);
    arena_free(&reader.scratch);
    return ok;
}

// ---- From night to night

const Tally *night_tally(const Night *night, const char *pass) {
    Tally *const *found = night->tallies.count ? bsearch(&(const Tally *){&(Tally){.pass = pass}},
                                                         night->tallies.items, night->tallies.count,
                                                         sizeof(Tally *), by_pass)
                                               : NULL;
    return found ? *found : NULL;
}

bool finding_is_checkers(const Reported *finding) {
    return !strcmp(record_text(finding->record, "verdict"), verdict_names[VERDICT_ERROR]);
}

static int by_status(const void *a, const void *b) {
    const Reported *left = *(Reported *const *)a, *right = *(Reported *const *)b;
    int order = (int)left->status - (int)right->status;
    order = order ? order
                  : strcmp(record_text(left->record, "pass"), record_text(right->record, "pass"));
    return order ? order
                 : strcmp(record_text(left->record, "signature"),
                          record_text(right->record, "signature"));
}

// Each night replays the findings of earlier ones, so one that a whole night lacks is fixed.
static void judge_findings(Arena *arena, Night *night, const Night *before) {
    Map tonight = {0};
    for (uint32_t i = 0; i < night->findings.count; i++) {
        Reported *finding = night->findings.items[i];
        finding->status = is_listed(finding->record) ? STATUS_KNOWN : STATUS_NEW;
        map_put(arena, &tonight, hash_text(0, record_text(finding->record, "signature")), finding);
    }
    for (uint32_t i = 0; before && i < before->findings.count; i++) {
        const Reported *old = before->findings.items[i];
        if (old->status == STATUS_FIXED)
            continue;
        Reported *finding = map_get(&tonight, hash_text(0, record_text(old->record, "signature")));
        bool gone = !finding;
        if (gone) {
            finding = arena_copy(arena, old, sizeof *old);
            finding->rechecked = !night->missing.count && !night->unfinished.count &&
                                 night_tally(night, record_text(old->record, "pass"));
            VEC_PUSH(arena, &night->findings, finding);
        }
        finding->status = gone && finding->rechecked ? STATUS_FIXED : STATUS_KNOWN;
        finding->since = old->since;
    }
    SORT(&night->findings, by_status);
    for (uint32_t i = 0; i < night->findings.count; i++) {
        const Reported *finding = night->findings.items[i];
        night->by_status[finding->status]++;
        if (finding->status == STATUS_NEW && finding_is_checkers(finding))
            night->new_errors++;
        else if (finding->status == STATUS_NEW)
            ((Tally *)night_tally(night, record_text(finding->record, "pass")))->new_findings++;
    }
}

static int by_start(const void *a, const void *b) {
    const Night *left = *(Night *const *)a, *right = *(Night *const *)b;
    int order = strcmp(left->started, right->started);
    return order ? order : strverscmp(left->name, right->name);
}

bool history_load(History *history, const char *const *paths, uint32_t count, Buffer *error) {
    *history = (History){.kept = json_array()};
    PathList files = {0};
    for (uint32_t i = 0; i < count; i++)
        if (!file_list(&history->arena, paths[i], (const char *[]){".jsonl", NULL}, &files, error))
            return false;
    for (uint32_t i = 0; i < files.count; i++)
        if (!add_journal(history, files.items[i], error))
            return false;
    SORT(&history->nights, by_start);
    for (uint32_t i = 0; i < history->nights.count; i++) {
        if (!read_night(history, history->nights.items[i], error))
            return false;
        judge_findings(&history->arena, history->nights.items[i],
                       i ? history->nights.items[i - 1] : NULL);
    }
    return true;
}

void history_free(History *history) {
    json_decref(history->kept);
    arena_free(&history->arena);
}

static void list_shards(Buffer *out, const uint32_t *numbers, uint32_t count, uint32_t of,
                        const char *state) {
    for (uint32_t i = 0; i < count; i++)
        buffer_printf(out, "%s%u", i ? ", " : count > 1 ? "Shards " : "Shard ", numbers[i]);
    if (count)
        buffer_printf(out, " of %u %s %s.", of, count > 1 ? "are" : "is", state);
}

bool night_describe_gaps(Buffer *out, const Night *night) {
    if (night->shard_count == 1 && night->unfinished.count) {
        buffer_puts(out, "The run is unfinished.");
        return true;
    }
    list_shards(out, night->missing.items, night->missing.count, night->shard_count, "missing");
    buffer_puts(out, night->missing.count && night->unfinished.count ? " " : "");
    list_shards(out, night->unfinished.items, night->unfinished.count, night->shard_count,
                "unfinished");
    return night->missing.count || night->unfinished.count;
}
