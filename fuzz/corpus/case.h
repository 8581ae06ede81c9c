// A case: one .ll file whose leading comments say how to check it and what was seen. The format is
// described in docs/corpus.md.
#pragma once

#include "verify/driver/check.h"

enum { CASE_FORMAT = 1 };

// What a check gave. It points into no module, so it outlives the check.
typedef struct {
    Verdict verdict;
    Relaxation known_class;
    const char *kind;    // of a counterexample, such as "more-poison"; or NULL
    const char *reason;  // or NULL
    const char *witness; // as witness_print gives it; or NULL
} Sighting;

typedef struct {
    SubjectSettings subject; // `passes` is NULL where the file holds a pair, @src and @tgt
    const char *function;    // or NULL for all
    uint32_t engines;        // 0 for the default
    Sighting expected;
    const char *signature; // equal for cases of one fault, across campaigns too; or NULL
    const char *known;     // why it may go on failing without failing a run; or NULL
    const char *note;      // for people, such as where it was found; or NULL
    const char *text;      // the IR
} Case;

Sighting sighting_of(Arena *arena, const CheckResult *result);
// The step's input alone, with the step's pass. `subject` is NULL for a comparison.
Case case_of_result(Arena *arena, const Subject *subject, const CheckResult *result);
// For a case of an opt: its version, its command and `target`, which may be NULL, as comments.
void case_append_report(Buffer *out, const Subject *subject, uint32_t step, const Function *target);

bool case_has_header(const char *text);
// The text without a header.
const char *case_body(const Case *item);
// The whole file.
void case_print(Buffer *out, const Case *item);
// `contents` must be terminated. The case's `text` is all of it, so that lines keep their numbers.
bool case_parse(Arena *arena, const char *path, const Buffer *contents, Case *item, Buffer *error);

// The passes, fit to be part of a file's name.
const char *case_pass_label(Arena *arena, const Case *item);

typedef enum { FILED_NEW, FILED_BEFORE, FILED_NOT } Filed;
// Writes FOLDER/PASS-VERDICT-HASH.ll, where the hash is of the signature or, without one, of the
// file. A file appears whole or not at all, and of several processes that file one fault exactly
// one hears FILED_NEW. Makes the folder. FILED_NOT appends the cause to `error`.
Filed case_file(Arena *arena, const char *folder, const Case *item, const char **path,
                Buffer *error);
