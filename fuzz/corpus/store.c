// From a check's result to a case, and from a case to a file.
#include "core/ir/clone.h"
#include "core/text/print.h"
#include "fuzz/corpus/case.h"
#include "verify/interp/counterexample.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const char *keep(Arena *arena, Buffer *text) {
    const char *kept = arena_strdup(arena, buffer_text(text));
    buffer_free(text);
    return kept;
}

Sighting sighting_of(Arena *arena, const CheckResult *result) {
    const Answer *answer = &result->outcome.answer;
    Sighting sighting = {answer->verdict, result->outcome.known_class, NULL, NULL, NULL};
    if (answer->reason && answer->verdict > VERDICT_PROVED)
        sighting.reason = arena_strdup(arena, answer->reason);
    if (answer->counterexample) {
        Buffer witness = {0};
        witness_print(&witness, answer->counterexample->witness);
        sighting.kind = counterexample_kind_name(answer->counterexample);
        sighting.witness = keep(arena, &witness);
    }
    return sighting;
}

// A call of the function itself stays a call of its old name, which becomes a declaration.
static Module *extract_pair(const Function *source, const Function *target) {
    Arena arena = {0};
    Importer *importer = importer_for_new_module(&arena, function_module(source));
    Module *module = importer_destination(importer);
    Function *copies[] = {import_function(importer, source), import_function(importer, target)};
    import_listed(importer, NULL, 0);
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        const char *name = i ? "tgt" : "src";
        Global *other = module_find(module, name);
        if (other)
            module_rename(other, arena_format(&arena, "called.%s", name));
        value_set_name(&copies[i]->global.value, name);
        module_add(&copies[i]->global);
    }
    arena_free(&arena);
    return module;
}

// A case is replayed from any folder.
static const char *absolute(Arena *arena, const char *path) {
    char folder[PATH_MAX];
    return *path == '/' || !getcwd(folder, sizeof folder)
               ? path
               : arena_format(arena, "%s/%s", folder, path);
}

// Without a slash, a library's name is looked up in the system's folders.
static PathList portable_arguments(Arena *arena, PathList given) {
    PathList words = {0};
    for (uint32_t i = 0; i < given.count; i++) {
        const char *word = given.items[i], *value = *word == '-' ? strchrnul(word, '=') : word;
        const char *option = value == word && i ? given.items[i - 1] : word;
        value += *value == '=';
        if (!strncmp(option + strspn(option, "-"), "load", 4) && strchr(value, '/'))
            word = arena_format(arena, "%.*s%s", (int)(value - word), word, absolute(arena, value));
        VEC_PUSH(arena, &words, word);
    }
    return words;
}

void case_append_report(Buffer *out, const Subject *subject, uint32_t step,
                        const Function *target) {
    Buffer text = {0};
    buffer_printf(&text, "%s: ", subject->version_text);
    subject_print_opt_command(&text, subject, step);
    if (target) {
        buffer_puts(&text, " gives\n");
        print_function(&text, target);
    }
    buffer_text(&text);
    buffer_putc(out, '\n');
    for (char *rest = text.data, *line; (line = strsep(&rest, "\r\n"));)
        if (*line)
            buffer_printf(out, "; %s\n", line);
    buffer_free(&text);
}

static SubjectSettings portable_settings(Arena *arena, SubjectSettings settings) {
    PathList plugins = {0};
    for (uint32_t i = 0; i < settings.plugins.count; i++)
        VEC_PUSH(arena, &plugins, absolute(arena, settings.plugins.items[i]));
    settings.plugins = plugins;
    settings.opt_arguments = portable_arguments(arena, settings.opt_arguments);
    if (settings.opt && strchr(settings.opt, '/'))
        settings.opt = absolute(arena, settings.opt);
    return settings;
}

Case case_of_result(Arena *arena, const Subject *subject, const CheckResult *result) {
    const Question *question = &result->question;
    Case item = {.expected = sighting_of(arena, result)};
    Module *module = subject || !question->target
                         ? module_extract((Function *[]){(Function *)question->source}, 1)
                         : extract_pair(question->source, question->target);
    if (subject) {
        item.subject = portable_settings(arena, subject->settings);
        item.subject.passes = arena_strdup(arena, result->pass);
        // The uses are in the order that earlier passes or a generator left. Another program
        // got the function as text, so it never saw that order.
        for (uint32_t i = 0; !subject_is_external(subject) && i < module->functions.count; i++)
            module->functions.items[i]->global.keeps_use_order = true;
    }
    Buffer text = {0};
    print_module(&text, module);
    if (subject && subject->version_text)
        case_append_report(&text, subject, result->step,
                           item.expected.verdict == VERDICT_REFUTED ? question->target : NULL);
    module_free(module);
    item.text = keep(arena, &text);
    return item;
}

const char *case_pass_label(Arena *arena, const Case *item) {
    enum { LONGEST_LABEL = 48 };
    const char *passes = item->subject.passes ? item->subject.passes : "compare";
    char *label = arena_strndup(arena, passes, strnlen(passes, LONGEST_LABEL));
    for (char *at = label; *at; at++)
        if (!isalnum((unsigned char)*at) && (*at != '-' || at == label))
            *at = '_';
    return label;
}

Filed case_file(Arena *arena, const char *folder, const Case *item, const char **path,
                Buffer *error) {
    Buffer text = {0};
    case_print(&text, item);
    uint64_t hash = item->signature ? hash_bytes(item->signature, strlen(item->signature))
                                    : hash_bytes(text.data, text.length);
    *path = arena_format(arena, "%s/%s-%s-%012" PRIx64 ".ll", folder, case_pass_label(arena, item),
                         verdict_names[item->expected.verdict], hash >> 16);
    // link() publishes the finished file, and fails where the name is taken.
    const char *draft = arena_format(arena, "%s.%ld.new", *path, (long)getpid());
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    Filed filed = FILED_NOT;
    if (access(*path, F_OK) == 0) {
        filed = FILED_BEFORE;
    } else if (file_make_folder(folder, error) &&
               file_write(draft, text.data, text.length, error)) {
        filed = link(draft, *path) == 0 ? FILED_NEW : errno == EEXIST ? FILED_BEFORE : FILED_NOT;
        if (filed == FILED_NOT)
            buffer_printf(error, "%s: %s", *path, strerror(errno));
        unlink(draft);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    buffer_free(&text);
    return filed;
}
