// A test case for each pass, each finding and the shards. Only new findings and gaps fail.
#include "fuzz/report/report.h"

static void add_pass(Buffer *out, const Tally *tally) {
    markup(out, "<testcase classname=\"%s\" name=\"checks\"><system-out>", tally->pass);
    for (int i = 0; i < VERDICT_COUNT; i++)
        markup(out, "%s%n %s", i ? ", " : "", tally->verdicts[i], verdict_names[i]);
    markup(out, "</system-out></testcase>\n");
}

static void add_finding(Buffer *out, const Reported *finding) {
    const json_t *record = finding->record;
    markup(out, "<testcase classname=\"%s\" name=\"%s\">", record_text(record, "pass"),
           record_text(record, "signature"));
    if (finding->status == STATUS_NEW)
        markup(out, "<failure type=\"%s\" message=\"%s\">%s\n%s</failure>",
               record_text(record, "verdict"), record_text(record, "reason"),
               record_text(record, "witness"), record_text(record, "command"));
    else if (finding->status == STATUS_KNOWN)
        markup(out, "<skipped message=\"known: %s\"/>", record_text(record, "reason"));
    markup(out, "</testcase>\n");
}

void report_junit(Buffer *out, const History *history) {
    const Night *night = VEC_LAST(&history->nights);
    Buffer gaps = {0};
    unsigned incomplete = night_describe_gaps(&gaps, night);
    markup(out,
           "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n"
           "<testsuite name=\"verify-pass %s\" tests=\"%u\" failures=\"%u\" errors=\"%u\" "
           "skipped=\"%u\">\n",
           night->name, night->tallies.count + night->findings.count + 1,
           night->by_status[STATUS_NEW], incomplete, night->by_status[STATUS_KNOWN]);
    markup(out, "<testcase classname=\"nightly\" name=\"complete\">");
    if (incomplete)
        markup(out, "<error message=\"%s\"/>", buffer_text(&gaps));
    markup(out, "</testcase>\n");
    for (uint32_t i = 0; i < night->tallies.count; i++)
        add_pass(out, night->tallies.items[i]);
    for (uint32_t i = 0; i < night->findings.count; i++)
        add_finding(out, night->findings.items[i]);
    markup(out, "</testsuite>\n</testsuites>\n");
    buffer_free(&gaps);
}
