// A campaign's totals: the table of reasons, and the JSON form.
#include "fuzz/campaign/worker.h"

#include "verify/driver/render.h"

#include <stdio.h>
#include <stdlib.h>

void totals_add_reason(CampaignTotals *totals, const char *text, uint64_t count) {
    WeakReason *reason = totals->reasons;
    for (uint32_t i = 0; i < totals->reason_count; i++) {
        if (!strncmp(totals->reasons[i].text, text, sizeof reason->text - 1)) {
            totals->reasons[i].count += count;
            return;
        }
        if (totals->reasons[i].count < reason->count)
            reason = &totals->reasons[i];
    }
    if (totals->reason_count < CAMPAIGN_REASONS)
        reason = &totals->reasons[totals->reason_count++];
    reason->count = count;
    snprintf(reason->text, sizeof reason->text, "%s", text);
}

static int by_count(const void *a, const void *b) {
    const WeakReason *first = a, *second = b;
    if (first->count != second->count)
        return first->count > second->count ? -1 : 1;
    return strcmp(first->text, second->text);
}

void totals_add(CampaignTotals *sum, const CampaignTotals *part) {
    sum->cases += part->cases;
    sum->changed += part->changed;
    sum->decided += part->decided;
    sum->undefined += part->undefined;
    for (uint32_t k = 0; k < VERDICT_COUNT; k++)
        sum->verdicts[k] += part->verdicts[k];
    for (uint32_t k = 0; k < RELAXATION_COUNT; k++)
        sum->classes[k] += part->classes[k];
    for (uint32_t k = 0; k < part->reason_count; k++)
        totals_add_reason(sum, part->reasons[k].text, part->reasons[k].count);
    qsort(sum->reasons, sum->reason_count, sizeof *sum->reasons, by_count);
}

json_t *campaign_totals_json(const CampaignTotals *totals) {
    json_t *verdicts = json_object(), *classes = json_object(), *reasons = json_array();
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_object_set_new(verdicts, verdict_names[verdict],
                            json_integer((json_int_t)totals->verdicts[verdict]));
    for (int class = RELAX_NONE + 1; class < RELAXATION_COUNT; class ++)
        if (totals->classes[class])
            json_object_set_new(classes, relaxation_names[class],
                                json_integer((json_int_t)totals->classes[class]));
    for (uint32_t i = 0; i < totals->reason_count; i++)
        json_array_append_new(reasons,
                              json_pack("{s:o, s:I}", "reason", json_text(totals->reasons[i].text),
                                        "count", (json_int_t)totals->reasons[i].count));
    return json_pack("{s:I, s:I, s:I, s:I, s:I, s:f, s:I, s:I, s:o, s:o, s:o}", "cases",
                     (json_int_t)totals->cases, "changed", (json_int_t)totals->changed, "decided",
                     (json_int_t)totals->decided, "undefined", (json_int_t)totals->undefined,
                     "findings", (json_int_t)totals->findings, "seconds", totals->seconds, "edges",
                     (json_int_t)totals->edges, "next_case", (json_int_t)totals->next_case,
                     "verdicts", verdicts, "classes", classes, "reasons", reasons);
}
