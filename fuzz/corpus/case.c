// A case's header: a first line with the format, then "; key: value" lines up to an empty one.
// Values are one line each: a control character or a backslash is written \XX, as in IR.
#include "fuzz/corpus/case.h"

#include "core/text/lexer.h"
#include "core/text/source.h"

#include <stdlib.h>
#include <wordexp.h>

static const char first_line[] = "; verify-pass case, format ";

static void print_field(Buffer *out, const char *key, const char *value) {
    if (!value)
        return;
    buffer_printf(out, "; %s: ", key);
    for (const unsigned char *at = (const unsigned char *)value; *at; at++) {
        Token rest = {.text = (const char *)at, .length = (uint32_t)strnlen((const char *)at, 3)};
        char plain[3];
        // A backslash stays readable wherever it could not be taken for an escape.
        bool ambiguous =
            *at == '\\' && (at[1] < ' ' || at[1] == 0x7f ||
                            lexer_unescape(rest.text, rest.length, plain) < rest.length);
        if (*at < ' ' || *at == 0x7f || ambiguous)
            buffer_printf(out, "\\%02X", *at);
        else
            buffer_putc(out, (char)*at);
    }
    buffer_putc(out, '\n');
}

static void print_command(Buffer *out, const Case *item) {
    buffer_puts(out, "verify-pass ");
    buffer_shell_word(out, item->subject.passes ? item->subject.passes : "compare");
    buffer_puts(out, " %s");
    subject_print_options(out, &(Subject){.settings = item->subject});
    if (item->function) {
        buffer_puts(out, " --function ");
        buffer_shell_word(out, item->function);
    }
    if (item->engines & ENGINE_CROSS_CHECK)
        buffer_puts(out, " --engine cross-check");
}

static const char *next_line(const char *line) {
    line += strcspn(line, "\r\n");
    line += *line == '\r';
    return line + (*line == '\n');
}

bool case_has_header(const char *text) {
    return strncmp(text, first_line, strlen(first_line)) == 0;
}

const char *case_body(const Case *item) {
    const char *text = item->text ? item->text : "";
    if (!case_has_header(text))
        return text;
    while (*text == ';')
        text = next_line(text);
    return text + strspn(text, "\r\n");
}

void case_print(Buffer *out, const Case *item) {
    Buffer command = {0};
    print_command(&command, item);
    buffer_printf(out, "%s%d\n", first_line, CASE_FORMAT);
    print_field(out, "command", buffer_text(&command));
    print_field(out, "expect", verdict_names[item->expected.verdict]);
    print_field(out, "class", relaxation_names[item->expected.known_class]);
    print_field(out, "kind", item->expected.kind);
    print_field(out, "reason", item->expected.reason);
    print_field(out, "witness", item->expected.witness);
    print_field(out, "signature", item->signature);
    print_field(out, "known", item->known);
    print_field(out, "note", item->note);
    buffer_putc(out, '\n');
    buffer_puts(out, case_body(item));
    buffer_free(&command);
}

static const char *read_option(Arena *arena, Case *item, const char *name, const char *value) {
    SubjectSettings *subject = &item->subject;
    if (!strcmp(name, "--opt"))
        subject->opt = value;
    else if (!strcmp(name, "--exec"))
        subject->exec = value;
    else if (!strcmp(name, "--opt-arg"))
        VEC_PUSH(arena, &subject->opt_arguments, value);
    else if (!strcmp(name, "--load"))
        VEC_PUSH(arena, &subject->plugins, value);
    else if (!strcmp(name, "--function"))
        item->function = value;
    else if (!strcmp(name, "--engine") && ladder_engine(value))
        item->engines |= ladder_engine(value);
    else
        return arena_format(arena, "the command cannot have '%s %s'", name, value);
    return NULL;
}

// Each of these returns what is wrong, or NULL.
static const char *read_command(Arena *arena, Case *item, const char *command) {
    wordexp_t words;
    if (wordexp(command, &words, WRDE_NOCMD) != 0)
        return "the command is not a list of shell words";
    const char *fault = "the command must read: verify-pass PASSES %s [--OPTION VALUE]...";
    if (words.we_wordc >= 3 && words.we_wordc % 2 && !strcmp(words.we_wordv[2], "%s")) {
        fault = NULL;
        if (strcmp(words.we_wordv[1], "compare") != 0)
            item->subject.passes = arena_strdup(arena, words.we_wordv[1]);
    }
    for (size_t i = 3; !fault && i < words.we_wordc; i += 2)
        fault =
            read_option(arena, item, words.we_wordv[i], arena_strdup(arena, words.we_wordv[i + 1]));
    wordfree(&words);
    return fault;
}

static int find_name(const char *name, const char *const *names, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (names[i] && !strcmp(name, names[i]))
            return (int)i;
    return -1;
}

static const char *read_field(Arena *arena, Case *item, const char *key, const char *value) {
    static const char *const keys[] = {"kind", "reason", "witness", "signature", "known", "note"};
    const char **texts[] = {&item->expected.kind, &item->expected.reason, &item->expected.witness,
                            &item->signature,     &item->known,           &item->note};
    int index = find_name(key, keys, COUNT_OF(keys));
    if (index >= 0) {
        *texts[index] = value;
    } else if (!strcmp(key, "command")) {
        return read_command(arena, item, value);
    } else if (!strcmp(key, "expect")) {
        if ((index = find_name(value, verdict_names, VERDICT_COUNT)) < 0)
            return arena_format(arena, "'%s' is not a verdict", value);
        item->expected.verdict = (Verdict)index;
    } else if (!strcmp(key, "class")) {
        if ((index = find_name(value, relaxation_names, RELAXATION_COUNT)) < 0)
            return arena_format(arena, "'%s' is not a class", value);
        item->expected.known_class = (Relaxation)index;
    } else {
        return arena_format(arena, "'%s' is not a field of a case; comments go after an empty line",
                            key);
    }
    return NULL;
}

bool case_parse(Arena *arena, const char *path, const Buffer *contents, Case *item, Buffer *error) {
    Source source;
    if (!source_open(&source, path, contents->data, contents->length, error))
        return false;
    *item = (Case){.text = arena_strndup(arena, source.text, source.length)};
    source_close(&source);
    const char *line = item->text, *fault = NULL;
    unsigned number = 1;
    if (!case_has_header(line))
        fault = "this is not a case: its first line must be '; verify-pass case, format 1'";
    else if (strtol(line + strlen(first_line), NULL, 10) != CASE_FORMAT)
        fault = "this case has a format that this version of verify-pass does not read";
    bool has_command = false, has_verdict = false;
    while (!fault && *(line = next_line(line)) == ';') {
        number++;
        size_t length = strcspn(line, "\r\n");
        while (line[length - 1] == ' ' || line[length - 1] == '\t')
            length--;
        char *value = arena_alloc(arena, length + 1);
        lexer_unescape(line, length, value);
        value += 1 + strspn(value + 1, " \t");
        const char *key = strsep(&value, ":");
        has_command |= !strcmp(key, "command");
        has_verdict |= !strcmp(key, "expect");
        fault = read_field(arena, item, key, value ? value + strspn(value, " \t") : "");
    }
    if (!fault && !(has_command && has_verdict))
        fault = "a case's header needs the fields 'command' and 'expect'";
    if (fault)
        buffer_printf(error, "%s:%u: error: %s", path, number, fault);
    return !fault;
}
