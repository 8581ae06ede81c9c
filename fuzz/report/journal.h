// The results of one shard of one night, as JSON Lines: docs/nightly.md gives the records. Each
// record is appended by one write, so a killed run leaves at most an unfinished last line, which
// readers ignore and the next writer cuts off.
#pragma once

#include "verify/driver/render.h"

enum { JOURNAL_FORMAT = 1 };

typedef struct {
    const char *path;
    int descriptor;
    int failure; // errno of the first write that failed
} Journal;

// Opens it for appending, and locks it against a second writer.
bool journal_open(Journal *journal, const char *path, Buffer *error);
// Adds the type and the format to a record, appends it to `out` and releases it.
void journal_format(Buffer *out, const char *type, json_t *record);
// Appends whole lines.
void journal_append(Journal *journal, const char *lines, size_t size);
void journal_write(Journal *journal, const char *type, json_t *record);
// Returns false if any write failed.
bool journal_close(Journal *journal, Buffer *error);

// Gets each record, and keeps it only by taking a reference. Returning false ends the reading.
typedef bool (*RecordVisitor)(void *context, const char *type, json_t *record);
// A line with no type, as checking prints with --json, counts as a "result".
bool journal_read(const char *path, RecordVisitor visit, void *context, Buffer *error);

// A record's fields: "" and 0 where they are missing.
const char *record_text(const json_t *record, const char *key);
uint64_t record_count(const json_t *record, const char *key);
