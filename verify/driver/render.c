#include "verify/driver/render.h"

#include "verify/interp/counterexample.h"

static void append_escaped(Buffer *out, const char *text, bool keep_high_bytes) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at >= 0x80 ? keep_high_bytes : (*at >= ' ' && *at != 0x7f) || *at == '\n')
            buffer_putc(out, (char)*at);
        else
            buffer_printf(out, "\\%02X", *at);
    }
}

json_t *json_text(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (string)
        return string;
    Buffer escaped = {0};
    append_escaped(&escaped, text, false);
    string = json_string(buffer_text(&escaped));
    buffer_free(&escaped);
    return string;
}

static int append_bytes(const char *bytes, size_t size, void *out) {
    buffer_write(out, bytes, size);
    return 0;
}

void json_append_line(Buffer *out, json_t *value) {
    json_dump_callback(value, append_bytes, out, JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    buffer_putc(out, '\n');
    json_decref(value);
}

void render_plain(Buffer *out, const char *text) {
    append_escaped(out, text, true);
}

void render_verdict(Buffer *out, Verdict verdict, int width, bool colour) {
    const char *code = verdict == VERDICT_UNCHANGED ? "2"
                       : verdict == VERDICT_PROVED  ? "32"
                       : verdict <= VERDICT_UNKNOWN ? "33"
                                                    : "1;31";
    if (colour)
        buffer_printf(out, "\033[%sm", code);
    buffer_printf(out, "%-*s%s", width, verdict_names[verdict], colour ? "\033[0m" : "");
}

void render_command(Buffer *out, const Subject *subject, const Origin *origin,
                    const CheckResult *result) {
    Buffer word = {0};
    // The steps before this one make its input.
    for (uint32_t i = 0; subject && i <= result->step && result->step < subject->steps.count; i++)
        buffer_printf(&word, "%s%s", i ? "," : "", subject->steps.items[i].text);
    buffer_puts(out, "verify-pass ");
    buffer_shell_word(out, word.length ? buffer_text(&word) : result->pass);
    const char *paths[] = {origin->input->path, origin->input->target_path};
    for (size_t i = 0; i < COUNT_OF(paths) && paths[i]; i++) {
        buffer_puts(out, *paths[i] == '-' && paths[i][1] ? " ./" : " ");
        buffer_shell_word(out, paths[i]);
    }
    if (subject)
        subject_print_options(out, subject);
    buffer_puts(out, " --function ");
    buffer_shell_word(out, origin->function);
    const Counterexample *counterexample = result->outcome.answer.counterexample;
    if (counterexample) {
        word.length = 0;
        witness_print(&word, counterexample->witness);
        buffer_puts(out, " --witness ");
        buffer_shell_word(out, buffer_text(&word));
    }
    buffer_free(&word);
}

static json_t *take_text(Buffer *text) {
    json_t *string = json_text(buffer_text(text));
    text->length = 0;
    return string;
}

static void add_fault(json_t *object, const Subject *subject, const Origin *origin,
                      const CheckResult *result) {
    Buffer text = {0};
    render_command(&text, subject, origin, result);
    json_object_set_new(object, "command", take_text(&text));
    if (subject && subject->version_text) {
        json_object_set_new(object, "version", json_text(subject->version_text));
        subject_print_opt_command(&text, subject, result->step);
        json_object_set_new(object, "opt_command", take_text(&text));
    }
    buffer_free(&text);
}

json_t *render_json(const Subject *subject, const Origin *origin, const CheckResult *result) {
    const Answer *answer = &result->outcome.answer;
    json_t *object =
        json_pack("{so so so ss sf}", "file", json_text(origin->input->path), "function",
                  json_text(origin->function), "pass", json_text(result->pass), "verdict",
                  verdict_names[answer->verdict], "seconds", result->seconds);
    const struct {
        const char *key;
        const char *text;
    } optional[] = {
        {"target_file", origin->input->target_path},
        {"reason", answer->verdict > VERDICT_PROVED ? answer->reason : NULL},
        {"engine", result->outcome.engine},
        {"class", relaxation_names[result->outcome.known_class]},
        {"guilty_pass", result->guilty},
        {"explanation", result->explanation},
    };
    for (size_t i = 0; i < COUNT_OF(optional); i++)
        if (optional[i].text)
            json_object_set_new(object, optional[i].key, json_text(optional[i].text));
    if (answer->verdict == VERDICT_BOUNDED || answer->verdict == VERDICT_TESTED)
        json_object_set_new(object, answer->verdict == VERDICT_BOUNDED ? "iterations" : "runs",
                            json_integer(answer->count));
    if (answer->vacuous)
        json_object_set_new(object, "vacuous", json_true());
    if (answer->counterexample)
        json_object_set_new(object, "counterexample", counterexample_json(answer->counterexample));
    if (answer->verdict >= VERDICT_REFUTED)
        add_fault(object, subject, origin, result);
    return object;
}

static void print_details(Buffer *out, const Subject *subject, const Origin *origin,
                          const CheckResult *result) {
    const Answer *answer = &result->outcome.answer;
    const char *known = relaxation_names[result->outcome.known_class];
    if (answer->counterexample)
        counterexample_print(out, answer->counterexample);
    if (result->guilty)
        buffer_printf(out, "  guilty pass: %s\n", result->guilty);
    if (known)
        buffer_printf(
            out, "  class: %s, a known way in which LLVM breaks the rules; --allow %s accepts it\n",
            known, known);
    if (subject && subject->version_text) {
        buffer_printf(out, "  %s: ", subject->version_text);
        subject_print_opt_command(out, subject, result->step);
        buffer_putc(out, '\n');
    }
    buffer_puts(out, answer->counterexample ? "  replay: " : "  repeat: ");
    render_command(out, subject, origin, result);
    buffer_puts(out, "\n\n");
}

void render_text(Buffer *out, const Subject *subject, const Origin *origin,
                 const CheckResult *result, bool colour) {
    const Answer *answer = &result->outcome.answer;
    Buffer text = {0};
    buffer_printf(&text, "%s  @%s  (%s", result->pass, origin->function, origin->input->path);
    if (result->question.source && !result->step)
        buffer_printf(&text, ":%u", result->question.source->global.line);
    buffer_puts(&text, ")\n");
    if (answer->verdict > VERDICT_PROVED &&
        !(answer->counterexample && answer->verdict == VERDICT_REFUTED))
        buffer_printf(&text, "  %s\n", answer->reason);
    if (result->explanation)
        buffer_puts(&text, result->explanation);
    if (answer->verdict >= VERDICT_REFUTED)
        print_details(&text, subject, origin, result);
    render_verdict(out, answer->verdict, (int)strlen("unchanged  "), colour);
    render_plain(out, buffer_text(&text));
    buffer_free(&text);
}
