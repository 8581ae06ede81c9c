// One page with no script and nothing to fetch. Its size is bounded: report.json has the rest.
#include "fuzz/report/report.h"

enum {
    NIGHTS_CHARTED = 30,
    REASONS_SHOWN = 8,
    PASSES_SHOWN = 100,
    RUNS_SHOWN = 256,
    LONGEST_LISTING = 20000,
    FINDINGS_BYTES = 2500000
};

static const char style[] =
    ":root{color-scheme:light "
    "dark;--text:#1d2430;--dim:#5b6675;--back:#fff;--panel:#f4f6f9;--line:#d8dde5;"
    "--proved:#1a7f4b;--bounded:#2b7bba;--tested:#c99a12;--unknown:#8a94a3;--fault:#c62f3b}"
    "@media(prefers-color-scheme:dark){:root{--text:#e4e8ee;--dim:#9aa5b4;--back:#14181e;--panel:#"
    "1e242d;"
    "--line:#343d4a;--proved:#43b97b;--bounded:#5aa7e0;--fault:#f0656f}}"
    "*{box-sizing:border-box}"
    "body{font:15px/1.5 "
    "system-ui,sans-serif;color:var(--text);background:var(--back);max-width:76rem;"
    "margin:auto;padding:1rem;overflow-wrap:anywhere}"
    "h1{font-size:1.5rem;margin:.5rem 0}h2{font-size:1.15rem;margin:2rem 0 "
    ".5rem}h3,h4{font-size:1rem;margin:.5rem 0 .25rem}"
    "a{color:inherit}.dim,th{color:var(--dim)}"
    ".banner{padding:.6rem 1rem;background:var(--panel);border-left:5px solid "
    "var(--proved);font-size:1.1rem}"
    ".banner.bad{border-color:var(--fault)}.banner.gap{border-color:var(--tested)}"
    ".scroll{overflow-x:auto}table{border-collapse:collapse;width:100%;font-variant-numeric:"
    "tabular-nums}"
    "th,td{padding:.3rem .6rem;border-bottom:1px solid "
    "var(--line);text-align:right;white-space:nowrap}"
    "th{font-weight:500}.left{text-align:left}td.wrap{white-space:normal;text-align:left}"
    ".zero{color:var(--unknown)}.alarm{color:var(--fault);font-weight:600}"
    ".cards,.sides{display:grid;gap:1rem;grid-template-columns:repeat(auto-fit,minmax(min(100%,"
    "22rem),1fr))}"
    ".card,details{border:1px solid var(--line);border-radius:6px;padding:.5rem .9rem;min-width:0}"
    "details{margin:.5rem 0}summary{cursor:pointer}.sides>div{min-width:0}"
    "pre{background:var(--panel);padding:.6rem;margin:0 0 .5rem;overflow-x:auto;font-size:.82rem}"
    "pre.command{white-space:pre-wrap;user-select:all}"
    ".tag{border-radius:3px;padding:0 "
    ".45rem;color:var(--back);font-weight:600;background:var(--unknown)}"
    ".tag.new{background:var(--fault)}.tag.fixed{background:var(--proved)}"
    "svg{width:100%;height:auto}svg text{fill:var(--dim);font-size:11px}svg "
    "text.alarm{fill:var(--fault)}"
    ".key{display:inline-block;width:.7em;height:.7em;margin:0 .3em 0 .8em}";

static const char *colour_of(Verdict verdict) {
    return verdict >= VERDICT_REFUTED ? "fault" : verdict_names[verdict];
}

static void put_counts(Buffer *out, const uint64_t *verdicts, const Verdict *columns,
                       size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t number = verdicts[columns[i]];
        markup(out, "<td class=\"%s\">%n</td>",
               !number                         ? "zero"
               : columns[i] >= VERDICT_REFUTED ? "alarm"
                                               : "",
               number);
    }
}

static void put_headings(Buffer *out, const Verdict *columns, size_t count) {
    for (size_t i = 0; i < count; i++)
        markup(out, "<th>%s</th>", verdict_names[columns[i]]);
}

static void put_overview(Buffer *out, const Night *night) {
    static const Verdict columns[] = {VERDICT_PROVED,  VERDICT_BOUNDED, VERDICT_TESTED,
                                      VERDICT_UNKNOWN, VERDICT_REFUTED, VERDICT_INVALID,
                                      VERDICT_CRASHED, VERDICT_ERROR,   VERDICT_UNCHANGED};
    markup(out, "<h2>Passes</h2><div class=scroll><table id=passes><tr><th class=left>pass</th><th "
                "class=left>state</th><th>share proved</th>");
    put_headings(out, columns, COUNT_OF(columns));
    for (uint32_t i = 0; i < MIN(night->tallies.count, PASSES_SHOWN); i++) {
        const Tally *tally = night->tallies.items[i];
        markup(out,
               "</tr>\n<tr><td class=left><a href=\"#pass-%u\">%s</a></td><td class=\"left "
               "%s\">%s</td><td>%g%%</td>",
               i, tally->pass, tally->new_findings ? "alarm" : "", report_pass_state(night, tally),
               tally_share(tally, VERDICT_PROVED));
        put_counts(out, tally->verdicts, columns, COUNT_OF(columns));
    }
    markup(out, "</tr></table></div><p class=dim>Only <b>proved</b> covers every input and any "
                "number of iterations. <b>Bounded</b> "
                "holds up to some iterations, and <b>tested</b> for some runs. Shares are of the "
                "functions that the pass changed.</p>\n");
}

static void put_listing(Buffer *out, const char *title, const char *class_name, const char *text) {
    if (!*text)
        return;
    size_t length = strnlen(text, LONGEST_LISTING);
    while ((text[length] & 0xc0) == 0x80)
        length--;
    Buffer shown = {0};
    buffer_write(&shown, text, length);
    markup(out, "<div><h4>%s</h4><pre class=\"%s\">%s%s</pre></div>", title, class_name,
           buffer_text(&shown), text[length] ? "\n... (report.json has all of it)" : "");
    buffer_free(&shown);
}

static void put_finding(Buffer *out, const Reported *finding) {
    const json_t *record = finding->record;
    const char *status = status_names[finding->status], *known = record_text(record, "class");
    markup(out,
           "<details class=finding data-status=%s%s><summary><span class=\"tag %s\">%s</span> "
           "<b>%s</b> %s: %s</summary>",
           status, finding->status == STATUS_NEW ? " open" : "", status, status,
           record_text(record, "pass"), record_text(record, "verdict"),
           record_text(record, "reason"));
    markup(out,
           "<p class=dim>@%s in %s. First seen in night %s.%s%s%s<br>Signature: "
           "<code>%s</code></p><div class=sides>",
           record_text(record, "function"), record_text(record, "file"), finding->since,
           finding->rechecked ? "" : " This night did not check it again.",
           *known ? " Class: " : "", known, record_text(record, "signature"));
    put_listing(out, "Before", "", record_text(record, "before"));
    put_listing(out, "After", "", record_text(record, "after"));
    markup(out, "</div>");
    put_listing(out, "Witness", "", record_text(record, "witness"));
    put_listing(out, "Reproduce", "command", record_text(record, "command"));
    markup(out, "</details>\n");
}

static void put_findings(Buffer *out, const Night *night) {
    if (!night->findings.count)
        return;
    markup(out, "<h2>Findings</h2>");
    uint32_t shown = 0;
    for (size_t start = out->length;
         shown < night->findings.count && out->length - start < FINDINGS_BYTES;)
        put_finding(out, night->findings.items[shown++]);
    if (shown < night->findings.count)
        markup(out, "<p>%u more are in report.json.</p>", night->findings.count - shown);
}

// A stacked bar for each night, as high as the number of functions that the pass changed.
static void put_trend(Buffer *out, const History *history, const char *pass) {
    const double left = 58, width = 296, top = 16, height = 84;
    uint32_t count = MIN(history->nights.count, NIGHTS_CHARTED);
    Night *const *nights = history->nights.items + history->nights.count - count;
    uint64_t most = 1;
    for (uint32_t i = 0; i < count; i++) {
        const Tally *tally = night_tally(nights[i], pass);
        most = MAX(most, tally ? tally->total - tally->verdicts[VERDICT_UNCHANGED] : 0);
    }
    markup(out,
           "<svg viewBox=\"0 0 360 120\" role=img aria-label=\"Verdicts by night\"><path d=\"M56 "
           "16V100.5H356\" fill=none stroke=\"var(--line)\"/>"
           "<text x=52 y=22 text-anchor=end>%n</text><text x=52 y=100 text-anchor=end>0</text>",
           most);
    double step = width / MAX(count, 7), first = left + width - step * count;
    for (uint32_t i = 0; i < count; i++) {
        const Tally *tally = night_tally(nights[i], pass);
        double x = first + step * i, y = top + height;
        for (int verdict = VERDICT_PROVED; tally && verdict < VERDICT_COUNT; verdict++) {
            double size = MAX(height * (double)tally->verdicts[verdict] / (double)most,
                              verdict >= VERDICT_REFUTED ? 1 : 0);
            if (tally->verdicts[verdict])
                markup(out,
                       "<rect x=%g y=%g width=%g height=%g fill=\"var(--%s)\"><title>%s: %n "
                       "%s</title></rect>",
                       x + 1, y -= size, step - 2, size, colour_of(verdict), nights[i]->name,
                       tally->verdicts[verdict], verdict_names[verdict]);
        }
        if (tally && tally->new_findings)
            markup(out, "<text class=alarm x=%g y=%g text-anchor=middle>+%u</text>", x + step / 2,
                   MAX(y - 3, 10), tally->new_findings);
    }
    markup(out, "<text x=356 y=115 text-anchor=end>%s%s%s</text></svg>",
           count > 1 ? nights[0]->name : "", count > 1 ? " to " : "", nights[count - 1]->name);
}

static void put_pass(Buffer *out, const History *history, const Tally *tally, uint32_t number) {
    static const Verdict columns[] = {VERDICT_PROVED, VERDICT_BOUNDED, VERDICT_TESTED,
                                      VERDICT_UNKNOWN};
    static const char *const work_titles[WORK_COUNT] = {"corpus", "real code", "fuzzing"};
    markup(out, "<section class=card id=pass-%u><h3>%s</h3>", number, tally->pass);
    put_trend(out, history, tally->pass);
    markup(out, "<div class=scroll><table><tr><th></th>");
    put_headings(out, columns, COUNT_OF(columns));
    for (int work = 0; work < WORK_COUNT; work++) {
        markup(out, "</tr><tr><td class=left>%s</td>", work_titles[work]);
        put_counts(out, tally->by_work[work], columns, COUNT_OF(columns));
    }
    markup(out, "</tr></table></div>");
    for (uint32_t i = 0; i < MIN(tally->engines.count, REASONS_SHOWN); i++) {
        const json_t *engine = tally->engines.items[i];
        markup(out, "<p>Coverage under %s: %n edges in %n runs.</p>", record_text(engine, "engine"),
               record_count(engine, "edges"), record_count(engine, "cases"));
    }
    if (tally->reasons.count)
        markup(out, "<h4>Why verdicts were weak</h4><table>");
    for (uint32_t i = 0; i < MIN(tally->reasons.count, REASONS_SHOWN); i++)
        markup(out, "<tr><td>%n</td><td class=wrap>%s</td></tr>", tally->reasons.items[i]->count,
               tally->reasons.items[i]->text);
    markup(out, tally->reasons.count ? "</table></section>\n" : "</section>\n");
}

static void put_runs(Buffer *out, const Night *night) {
    markup(out, "<h2>What was run</h2><div class=scroll><table id=runs><tr><th "
                "class=left>shard</th><th class=left>started</th><th class=left>verify-pass</th>"
                "<th class=left>Z3</th><th class=left>passes "
                "from</th><th>seed</th><th>budget</th><th>timeout</th><th>time</th><th>case "
                "limit</th></tr>");
    for (uint32_t i = 0; i < MIN(night->shards.count, RUNS_SHOWN); i++) {
        const json_t *run = night->shards.items[i].run;
        markup(
            out,
            "<tr><td class=left>%n/%u</td><td class=left>%s</td><td class=left>%s</td><td "
            "class=left>%s</td><td class=left>%s %s</td><td>%s</td><td>%n</td><td>%g s</td><td>%g "
            "s</td><td>%n</td></tr>\n",
            record_count(run, "shard"), night->shard_count, record_text(run, "started"),
            record_text(run, "version"), record_text(run, "z3"),
            *record_text(run, "subject") ? record_text(run, "subject") : "built in",
            record_text(run, "llvm"), record_text(run, "seed"), record_count(run, "budget"),
            json_number_value(json_object_get(run, "timeout")),
            json_number_value(json_object_get(run, "seconds")), record_count(run, "cases"));
    }
    markup(out, "</table></div>");
}

void report_html(Buffer *out, const History *history) {
    const Night *night = VEC_LAST(&history->nights);
    markup(out,
           "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport "
           "content=\"width=device-width,initial-scale=1\">"
           "<meta http-equiv=Content-Security-Policy content=\"default-src 'none';style-src "
           "'unsafe-inline'\">"
           "<title>verify-pass, night %s</title><style>",
           night->name);
    buffer_puts(out, style);
    markup(out,
           "</style>\n<body><h1>Soundness report, night %s</h1><p id=headline class=\"banner %s\">",
           night->name, night->by_status[STATUS_NEW] ? "bad" : "");
    report_headline(out, night);
    Buffer gaps = {0};
    if (night_describe_gaps(&gaps, night))
        markup(out, "</p><p class=\"banner gap\">%s", buffer_text(&gaps));
    buffer_free(&gaps);
    markup(out, "</p>\n");
    for (uint32_t i = 0; i < night->omissions.count; i++)
        markup(out, "<p class=dim>%s</p>", night->omissions.items[i]);
    put_overview(out, night);
    put_findings(out, night);
    markup(out, "<h2>Trend and detail</h2><p class=dim>Changed functions by night; <span "
                "class=alarm>+N</span> marks new findings.");
    for (int verdict = VERDICT_PROVED; verdict <= VERDICT_REFUTED; verdict++)
        markup(out, " <span class=key style=\"background:var(--%s)\"></span>%s", colour_of(verdict),
               colour_of(verdict));
    markup(out, "</p><div class=cards>");
    for (uint32_t i = 0; i < MIN(night->tallies.count, PASSES_SHOWN); i++)
        put_pass(out, history, night->tallies.items[i], i);
    markup(out, "</div>");
    put_runs(out, night);
    markup(out, "</body></html>\n");
}
