// A fault that looks new is filed as it is before it is reduced, and that file is removed once the
// small one is there. So no interruption, of whatever kind, loses a finding.
#include "fuzz/campaign/filing.h"

#include "core/text/parse.h"

#include <inttypes.h>
#include <unistd.h>

enum { LONGEST_REDUCTION_SECONDS = 90 };

typedef enum { NOTICE_FILED, NOTICE_UNREDUCED, NOTICE_WITHDRAWN, NOTICE_FAILED } NoticeKind;

// A message is this, then the finding's path, signature, pass and reason, each with its zero.
typedef struct {
    NoticeKind kind;
    CampaignFinding finding;
} Notice;

// ---- In the campaign's process

bool filing_open(Filing *filing, const CampaignOptions *options, double began, Buffer *error) {
    *filing = (Filing){.options = options, .began = began, .error = error};
    filing->folder = arena_format(&filing->arena, "%s/findings", options->out);
    return file_make_folder(filing->folder, error);
}

static void report(Filing *filing, const CampaignFinding *finding) {
    for (uint32_t i = 0; i < filing->signatures.count; i++)
        if (!strcmp(filing->signatures.items[i], finding->signature))
            return;
    VEC_PUSH(&filing->arena, &filing->signatures, finding->signature);
    filing->checker_faults += finding->verdict == VERDICT_ERROR;
    if (filing->options->on_finding)
        filing->options->on_finding(filing->options->context, finding);
}

void filing_receive(Filing *filing, const char *message, size_t size) {
    Notice notice;
    memcpy(&notice, message, sizeof notice);
    CampaignFinding *finding = &notice.finding;
    const char *text = arena_copy(&filing->arena, message + sizeof notice, size - sizeof notice);
    const char **fields[] = {&finding->path, &finding->signature, &finding->pass, &finding->reason};
    for (uint32_t i = 0; i < COUNT_OF(fields); text += strlen(text) + 1)
        *fields[i++] = text;
    switch (notice.kind) {
    case NOTICE_FILED:
        report(filing, finding);
        break;
    case NOTICE_UNREDUCED:
        VEC_PUSH(&filing->arena, &filing->unreduced, *finding);
        break;
    case NOTICE_WITHDRAWN:
        for (uint32_t i = filing->unreduced.count; i-- > 0;)
            if (!strcmp(filing->unreduced.items[i].path, finding->path))
                filing->unreduced.items[i] = VEC_POP(&filing->unreduced);
        break;
    case NOTICE_FAILED:
        if (!filing->failed)
            buffer_printf(filing->error, "cannot file a finding: %s", finding->path);
        filing->failed = true;
    }
}

void filing_finish(Filing *filing) {
    while (filing->unreduced.count) {
        CampaignFinding finding = VEC_POP(&filing->unreduced);
        if (access(finding.path, F_OK) == 0)
            report(filing, &finding);
    }
}

void filing_close(Filing *filing) {
    arena_free(&filing->arena);
}

// ---- In a worker

static void send_notice(Worker *worker, NoticeKind kind, const CampaignFinding *finding) {
    Buffer message = {0};
    buffer_write(&message, &(Notice){kind, *finding}, sizeof(Notice));
    const char *fields[] = {finding->path, finding->signature, finding->pass, finding->reason};
    for (uint32_t i = 0; i < COUNT_OF(fields); i++) {
        buffer_puts(&message, fields[i] ? fields[i] : "");
        buffer_putc(&message, '\0');
    }
    worker_send(worker, message.data, message.length);
    buffer_free(&message);
}

// The finding's path is NULL where the file could not be written.
static CampaignFinding file_case(Arena *arena, const Filing *filing, Worker *worker,
                                 const Case *item, uint64_t case_number, NoticeKind kind) {
    Buffer error = {0};
    CampaignFinding finding = {.pass = item->subject.passes,
                               .verdict = item->expected.verdict,
                               .known_class = item->expected.known_class,
                               .reason = item->expected.reason,
                               .case_number = case_number,
                               .seconds = clock_seconds() - filing->began};
    Filed filed = case_file(arena, filing->folder, item, &finding.path, &error);
    finding.is_new = filed == FILED_NEW;
    if (filed == FILED_NOT)
        finding.path = buffer_text(&error);
    finding.signature = item->signature ? item->signature : basename(finding.path);
    send_notice(worker, filed == FILED_NOT ? NOTICE_FAILED : kind, &finding);
    if (filed == FILED_NOT)
        finding.path = NULL;
    buffer_free(&error);
    return finding;
}

void filing_submit(const Filing *filing, Worker *worker, const Case *item, uint64_t case_number) {
    Arena arena = {0};
    file_case(&arena, filing, worker, item, case_number, NOTICE_FILED);
    arena_free(&arena);
}

// 0 for no limit, which keeps the result of a campaign with a case limit off the clock.
static double seconds_to_reduce(const Filing *filing, bool looks_known) {
    if (filing->options->seconds <= 0)
        return 0;
    double left = filing->began + filing->options->seconds - clock_seconds();
    if (!looks_known)
        left += FILING_GRACE_SECONDS - 1;
    return MAX(MIN(left, LONGEST_REDUCTION_SECONDS), 0.01);
}

static Ingredients ingredients_of_case(const Case *item) {
    Ingredients ingredients = {0};
    Buffer error = {0};
    Module *module =
        parse_module("finding", item->text, strlen(item->text), PARSE_UNCHECKED, &error);
    for (uint32_t i = 0; module && i < module->functions.count; i++)
        if (module->functions.items[i]->first)
            ingredients = ingredients_of(module->functions.items[i]);
    module_free(module);
    buffer_free(&error);
    return ingredients;
}

Ingredients filing_reduce(const Failure *failure, const Module *module, Case found,
                          bool looks_known) {
    const Filing *filing = failure->filing;
    Worker *worker = failure->worker;
    const CampaignOptions *options = filing->options;
    Arena arena = {0};

    found.engines = found.expected.verdict == VERDICT_ERROR ? failure->settings->engines : 0;
    found.note = arena_format(&arena, "case %" PRIu64 " of seed %" PRIu64, failure->case_number,
                              options->seed);
    CampaignFinding unreduced = {0};
    if (!looks_known)
        unreduced =
            file_case(&arena, filing, worker, &found, failure->case_number, NOTICE_UNREDUCED);

    FindingSettings settings = {.subject = options->subject,
                                .check = *failure->settings,

                                .witness = found.expected.witness,
                                .allowed_classes = options->allowed_classes,
                                .seconds = seconds_to_reduce(filing, looks_known)};

    double began = clock_seconds();
    Finding finding;
    bool shows = finding_reduce(&arena, &settings, module, &finding);
    bool is_cut = settings.seconds > 0 && clock_seconds() - began >= settings.seconds;
    // What does not show again stays filed as it is, unless it was only a slow moment of the
    // machine.
    bool is_settled = !shows && failure->settings->watch->losses &&
                      failure->settings->watch->loss.end == PROCESS_TIMED_OUT;
    // The campaign may end this worker as soon as it has the finding, which would leave both files.
    sigset_t interrupts, before;
    process_interrupt_signals(&interrupts);
    sigprocmask(SIG_BLOCK, &interrupts, &before);
    bool is_unfinished = is_cut || finding.interrupt;
    bool has_shrunk = finding.instructions < finding.instructions_before;
    // The signature of a case that is still large could be that of another fault.
    if (is_unfinished)
        finding.item.signature = NULL;
    if (shows && !(is_unfinished && (looks_known || !has_shrunk))) {
        finding.item.note = found.note;
        const char *path =
            file_case(&arena, filing, worker, &finding.item, failure->case_number, NOTICE_FILED)
                .path;
        is_settled = path && !(unreduced.path && !strcmp(path, unreduced.path));
    }
    if (unreduced.path && is_settled) {
        if (unreduced.is_new)
            unlink(unreduced.path);
        send_notice(worker, NOTICE_WITHDRAWN, &unreduced);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    // The reduction took the signal that was meant to end this worker.
    if (finding.interrupt)
        raise(finding.interrupt);
    Ingredients ingredients = shows ? ingredients_of_case(&finding.item) : (Ingredients){0};

    arena_free(&arena);
    return ingredients;
}
