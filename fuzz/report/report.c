#include "fuzz/report/report.h"

#include <inttypes.h>

// XML forbids control characters and U+FFFE and U+FFFF even as references.
static void escape_markup(Buffer *out, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (at[0] == 0xef && at[1] == 0xbf && at[2] >= 0xbe) {
            buffer_printf(out, "\\EF\\BF\\%02X", at[2]);
            at += 2;
        } else if (strchr("<>&\"'", *at)) {
            buffer_printf(out, "&#%d;", *at);
        } else if (*at < ' ' && *at != '\n' && *at != '\t') {
            buffer_printf(out, "\\%02X", *at);
        } else {
            buffer_putc(out, (char)*at);
        }
    }
}

void markup(Buffer *out, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format != '%' || *++format == '%')
            buffer_putc(out, *format);
        else if (*format == 's')
            escape_markup(out, va_arg(arguments, const char *));
        else if (*format == 'u')
            buffer_printf(out, "%u", va_arg(arguments, unsigned));
        else if (*format == 'n')
            buffer_printf(out, "%" PRIu64, va_arg(arguments, uint64_t));
        else
            buffer_printf(out, "%.1f", va_arg(arguments, double));
    }
    va_end(arguments);
}

void report_headline(Buffer *out, const Night *night) {
    const uint32_t *counts = night->by_status;
    buffer_printf(out, "%u new finding%s, %u known, %u fixed", counts[STATUS_NEW],
                  counts[STATUS_NEW] == 1 ? "" : "s", counts[STATUS_KNOWN], counts[STATUS_FIXED]);
}

const char *report_pass_state(const Night *night, const Tally *tally) {
    if (tally->new_findings)
        return "new faults";
    for (uint32_t i = 0; i < night->findings.count; i++)
        if (night->findings.items[i]->status == STATUS_KNOWN &&
            !finding_is_checkers(night->findings.items[i]) &&
            !strcmp(record_text(night->findings.items[i]->record, "pass"), tally->pass))
            return "known faults";
    for (int verdict = VERDICT_REFUTED; verdict <= VERDICT_CRASHED; verdict++)
        if (tally->verdicts[verdict])
            return "known faults";
    return tally->verdicts[VERDICT_PROVED] + tally->verdicts[VERDICT_BOUNDED] +
                   tally->verdicts[VERDICT_TESTED]
               ? "no fault found"
               : "not exercised";
}

double tally_share(const Tally *tally, Verdict verdict) {
    uint64_t changed = tally->total - tally->verdicts[VERDICT_UNCHANGED];
    return changed ? 100.0 * (double)tally->verdicts[verdict] / (double)changed : 0;
}

static json_t *verdicts_json(const uint64_t *verdicts) {
    json_t *object = json_object();
    for (int i = 0; i < VERDICT_COUNT; i++)
        json_object_set_new(object, verdict_names[i], json_integer((json_int_t)verdicts[i]));
    return object;
}

static json_t *numbers_json(const uint32_t *numbers, uint32_t count) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        json_array_append_new(array, json_integer(numbers[i]));
    return array;
}

static json_t *tally_json(const Night *night, const Tally *tally) {
    enum { REASONS_KEPT = 50 };
    json_t *work = json_object(), *reasons = json_array(), *engines = json_array();
    for (int i = 0; i < WORK_COUNT; i++)
        json_object_set_new(work, work_names[i], verdicts_json(tally->by_work[i]));
    for (uint32_t i = 0; i < MIN(tally->reasons.count, REASONS_KEPT); i++)
        json_array_append_new(reasons, json_pack("{so sI}", "reason",
                                                 json_text(tally->reasons.items[i]->text), "count",
                                                 (json_int_t)tally->reasons.items[i]->count));
    for (uint32_t i = 0; i < tally->engines.count; i++)
        json_array_append(engines, tally->engines.items[i]);
    return json_pack("{ss ss so so so so}", "pass", tally->pass, "state",
                     report_pass_state(night, tally), "verdicts", verdicts_json(tally->verdicts),
                     "by_work", work, "reasons", reasons, "engines", engines);
}

static json_t *night_json(const Night *night) {
    json_t *passes = json_object();
    for (uint32_t i = 0; i < night->tallies.count; i++)
        json_object_set_new(passes, night->tallies.items[i]->pass,
                            verdicts_json(night->tallies.items[i]->verdicts));
    json_t *object = json_pack("{ss so}", "night", night->name, "verdicts", passes);
    for (int i = 0; i < STATUS_COUNT; i++)
        json_object_set_new(object, status_names[i], json_integer(night->by_status[i]));
    return object;
}

json_t *report_json(const History *history) {
    const Night *night = VEC_LAST(&history->nights);
    json_t *runs = json_array(), *passes = json_array(), *findings = json_array(),
           *nights = json_array();
    json_t *omissions = json_array();
    for (uint32_t i = 0; i < night->omissions.count; i++)
        json_array_append_new(omissions, json_text(night->omissions.items[i]));
    for (uint32_t i = 0; i < night->shards.count; i++)
        json_array_append(runs, night->shards.items[i].run);
    for (uint32_t i = 0; i < night->tallies.count; i++)
        json_array_append_new(passes, tally_json(night, night->tallies.items[i]));
    for (uint32_t i = 0; i < night->findings.count; i++) {
        const Reported *finding = night->findings.items[i];
        json_t *entry = json_pack("{ss ss sb}", "status", status_names[finding->status], "since",
                                  finding->since, "rechecked", finding->rechecked);
        json_object_update_missing(entry, finding->record);
        json_array_append_new(findings, entry);
    }
    for (uint32_t i = 0; i < history->nights.count; i++)
        json_array_append_new(nights, night_json(history->nights.items[i]));
    return json_pack("{si ss so so sI so so so so so}", "format", JOURNAL_FORMAT, "night",
                     night->name, "missing_shards",
                     numbers_json(night->missing.items, night->missing.count), "unfinished_shards",
                     numbers_json(night->unfinished.items, night->unfinished.count), "duplicates",
                     (json_int_t)night->duplicates, "omissions", omissions, "passes", passes,
                     "findings", findings, "runs", runs, "nights", nights);
}

static void render_json_file(Buffer *out, const History *history) {
    json_append_line(out, report_json(history));
}

bool report_write(const History *history, const char *folder, Buffer *error) {
    static const struct {
        const char *name;
        void (*render)(Buffer *out, const History *history);
    } files[] = {{"index.html", report_html},
                 {"report.json", render_json_file},
                 {"junit.xml", report_junit},
                 {"summary.md", report_markdown}};
    Buffer text = {0}, path = {0};
    bool ok = file_make_folder(folder, error);
    for (size_t i = 0; ok && i < COUNT_OF(files); i++) {
        text.length = path.length = 0;
        files[i].render(&text, history);
        buffer_printf(&path, "%s/%s", folder, files[i].name);
        ok = file_write(buffer_text(&path), text.data, text.length, error);
    }
    buffer_free(&text);
    buffer_free(&path);
    return ok;
}
