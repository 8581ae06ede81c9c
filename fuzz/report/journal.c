#include "fuzz/report/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

static bool cut_unfinished_line(int descriptor) {
    off_t end = lseek(descriptor, 0, SEEK_END);
    for (char last = 0; end > 0 && pread(descriptor, &last, 1, end - 1) == 1 && last != '\n';)
        end--;
    return end >= 0 && ftruncate(descriptor, end) == 0;
}

bool journal_open(Journal *journal, const char *path, Buffer *error) {
    *journal = (Journal){path, open(path, O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666), 0};
    // Unlike flock's, this lock does not pass to the workers, which may outlive a kill for a
    // moment.
    bool busy = journal->descriptor >= 0 && lockf(journal->descriptor, F_TLOCK, 0) != 0 &&
                (errno == EACCES || errno == EAGAIN);
    if (!busy && journal->descriptor >= 0 && cut_unfinished_line(journal->descriptor))
        return true;
    buffer_printf(error, "%s: %s", path, busy ? "another run is writing it" : strerror(errno));
    close(journal->descriptor);
    return false;
}

void journal_format(Buffer *out, const char *type, json_t *record) {
    json_t *line = json_pack("{si ss}", "format", JOURNAL_FORMAT, "type", type);
    json_object_update(line, record);
    json_decref(record);
    json_append_line(out, line);
}

void journal_append(Journal *journal, const char *lines, size_t size) {
    if (!journal->failure && !file_write_all(journal->descriptor, lines, size))
        journal->failure = errno;
}

void journal_write(Journal *journal, const char *type, json_t *record) {
    Buffer line = {0};
    journal_format(&line, type, record);
    journal_append(journal, line.data, line.length);
    buffer_free(&line);
}

bool journal_close(Journal *journal, Buffer *error) {
    if (close(journal->descriptor) != 0 && !journal->failure)
        journal->failure = errno;
    if (journal->failure)
        buffer_printf(error, "%s: %s", journal->path, strerror(journal->failure));
    return !journal->failure;
}

const char *record_text(const json_t *record, const char *key) {
    const char *text = json_string_value(json_object_get(record, key));
    return text ? text : "";
}

uint64_t record_count(const json_t *record, const char *key) {
    // Some tools write every number with a point.
    const json_t *value = json_object_get(record, key);
    double real = json_real_value(value);
    return real > 0 && real < 0x1p63 ? (uint64_t)real : (uint64_t)json_integer_value(value);
}

bool journal_read(const char *path, RecordVisitor visit, void *context, Buffer *error) {
    FILE *file = fopen(path, "re");
    char *line = NULL;
    size_t capacity = 0, number = 0;
    bool ok = true, more = file != NULL;
    for (ssize_t length; ok && more && (length = getline(&line, &capacity, file)) > 0;) {
        size_t start = !number++ && !strncmp(line, "\xef\xbb\xbf", 3) ? 3 : 0;
        if (!line[start + strspn(line + start, " \t\r\n")])
            continue;
        json_error_t problem;
        json_t *record = json_loadb(line + start, (size_t)length - start, 0, &problem);
        if (!record && line[length - 1] != '\n')
            break;
        ok = json_is_object(record) && record_count(record, "format") <= JOURNAL_FORMAT;
        if (!ok)
            buffer_printf(error, "%s:%zu: error: %s", path, number,
                          !record ? problem.text
                          : json_is_object(record)
                              ? "a later release of verify-pass wrote this record"
                              : "expected a JSON object");
        else
            more = visit(context,
                         *record_text(record, "type") ? record_text(record, "type") : "result",
                         record);
        json_decref(record);
    }
    if (!file || ferror(file)) {
        buffer_printf(error, "%s: %s", path, strerror(errno));
        ok = false;
    }
    free(line);
    if (file)
        fclose(file);
    return ok;
}
