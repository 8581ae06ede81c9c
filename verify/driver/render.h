// A check's result, for people and as JSON.
#pragma once

#include "verify/driver/batch.h"

#include <jansson.h>

// A JSON string from any bytes: what is not UTF-8 is written as \XX, as in IR.
json_t *json_text(const char *text);
// Appends the value as one line, and releases it.
void json_append_line(Buffer *out, json_t *value);
// Appends users' text with control characters as \XX, so that it cannot steer a terminal.
void render_plain(Buffer *out, const char *text);
// The verdict's name, padded to `width`, in its colour where `colour` is set.
void render_verdict(Buffer *out, Verdict verdict, int width, bool colour);

// `subject` is NULL for a comparison.
json_t *render_json(const Subject *subject, const Origin *origin, const CheckResult *result);
void render_text(Buffer *out, const Subject *subject, const Origin *origin,
                 const CheckResult *result, bool colour);
// The command that checks this function again, with its witness where it has one.
void render_command(Buffer *out, const Subject *subject, const Origin *origin,
                    const CheckResult *result);
