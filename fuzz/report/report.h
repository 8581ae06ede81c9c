// The report on the latest night of a history, which must have one.
#pragma once

#include "fuzz/report/history.h"

// Writes index.html, report.json, junit.xml and summary.md into the folder.
bool report_write(const History *history, const char *folder, Buffer *error);

void report_html(Buffer *out, const History *history);
void report_junit(Buffer *out, const History *history);
void report_markdown(Buffer *out, const History *history);
json_t *report_json(const History *history);
// "2 new findings, 1 known, 0 fixed"
void report_headline(Buffer *out, const Night *night);

// ---- For the renderers

// Like printf, but each %s is users' text and is escaped for HTML and XML. The only other
// conversions are %u, %n (a uint64_t), %g (a double, to one decimal) and %%.
void markup(Buffer *out, const char *format, ...);
// "new faults", "known faults", "no fault found" or "not exercised".
const char *report_pass_state(const Night *night, const Tally *tally);
// The share of the changed functions that have this verdict, in percent.
double tally_share(const Tally *tally, Verdict verdict);
