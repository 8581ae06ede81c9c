// A summary that is short enough for a CI page or a message.
#include "fuzz/report/report.h"

#include <inttypes.h>

enum { FINDINGS_LISTED = 50 };

static void put_text(Buffer *out, const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (strchr("<>&", *at))
            buffer_puts(out, *at == '<' ? "&lt;" : *at == '>' ? "&gt;" : "&amp;");
        else if (strchr("\\`*_[]()#!|~$@:", *at))
            buffer_printf(out, "\\%c", *at);
        else
            buffer_putc(out, *at < ' ' ? ' ' : (char)*at);
    }
}

static void put_table(Buffer *out, const Night *night) {
    buffer_puts(out, "\n| pass | state |");
    for (int i = 0; i < VERDICT_COUNT; i++)
        buffer_printf(out, " %s |", verdict_names[i]);
    buffer_puts(out, "\n|---|---|");
    for (int i = 0; i < VERDICT_COUNT; i++)
        buffer_puts(out, "--:|");
    for (uint32_t k = 0; k < night->tallies.count; k++) {
        const Tally *tally = night->tallies.items[k];
        buffer_puts(out, "\n| ");
        put_text(out, tally->pass);
        buffer_printf(out, " | %s |", report_pass_state(night, tally));
        for (int i = 0; i < VERDICT_COUNT; i++)
            buffer_printf(out, " %" PRIu64 " |", tally->verdicts[i]);
    }
    buffer_putc(out, '\n');
}

void report_markdown(Buffer *out, const History *history) {
    const Night *night = VEC_LAST(&history->nights);
    buffer_puts(out, "# verify-pass, night ");
    put_text(out, night->name);
    buffer_puts(out, "\n\n**");
    report_headline(out, night);
    buffer_puts(out, ".** ");
    night_describe_gaps(out, night);
    buffer_putc(out, '\n');
    put_table(out, night);
    for (uint32_t i = 0; i < MIN(night->findings.count, FINDINGS_LISTED); i++) {
        static const char *const fields[][2] = {
            {"pass", " "}, {"verdict", ", "}, {"reason", ": "}, {"file", ", in "}};
        const Reported *finding = night->findings.items[i];
        buffer_printf(out, "%s- **%s**", i ? "" : "\n", status_names[finding->status]);
        for (size_t k = 0; k < COUNT_OF(fields); k++) {
            buffer_puts(out, fields[k][1]);
            put_text(out, record_text(finding->record, fields[k][0]));
        }
        buffer_putc(out, '\n');
    }
    if (night->findings.count > FINDINGS_LISTED)
        buffer_printf(out, "- and %u more in report.json\n",
                      night->findings.count - FINDINGS_LISTED);
}
