// A batch of functions goes to the program as one module, and each result is imported back. The
// module shows no function the body of another and no variable as private, so that even a whole
// pipeline can only reason within a function.
#include "verify/subject/external.h"

#include "core/ir/clone.h"
#include "core/ir/wellformed.h"
#include "core/support/process.h"
#include "core/support/spelling.h"
#include "core/text/parse.h"
#include "core/text/print.h"

#include <stdlib.h>

// ---- Commands

// `extra` may be NULL.
static PathList command_for(Arena *arena, const Subject *subject, const char *spelling,
                            const char *extra) {
    const SubjectSettings *settings = &subject->settings;
    PathList words = {0};
    VEC_PUSH(arena, &words, settings->exec ? "/bin/sh" : settings->opt);
    VEC_PUSH(arena, &words, settings->exec ? "-c" : "-S");
    for (uint32_t i = 0; i < settings->opt_arguments.count; i++)
        VEC_PUSH(arena, &words, settings->opt_arguments.items[i]);
    VEC_PUSH(arena, &words,
             settings->exec ? settings->exec : arena_format(arena, "-passes=%s", spelling));
    if (extra)
        VEC_PUSH(arena, &words, extra);
    VEC_PUSH(arena, &words, NULL);
    return words;
}

static const char *spelling_of(const Subject *subject, uint32_t step) {
    return subject->settings.opt ? subject->spellings.items[step] : NULL;
}

void subject_print_opt_command(Buffer *out, const Subject *subject, uint32_t step) {
    Arena arena = {0};
    PathList words = command_for(&arena, subject, spelling_of(subject, step), NULL);
    for (uint32_t i = 0; words.items[i]; i++) {
        buffer_puts(out, i ? " " : "");
        buffer_shell_word(out, words.items[i]);
    }
    arena_free(&arena);
}

static bool run(const Subject *subject, const char *const *command, const Buffer *input,
                double timeout, ProcessResult *result) {
    ProcessSpec spec = {command, input->data, input->length, timeout,
                        subject->settings.memory_limit};
    return process_run(&spec, result);
}

// The top of LLVM's stack dump, below the signal's handler and the C library. A line reads
// " #8 0x00007feb93462957 llvm::SROA::run(llvm::Function&) (/usr/lib/libLLVM.so+0x8940786)", and a
// function that is not exported has only the last part.
static void print_frames(Buffer *out, const char *errors) {
    enum { SHOWN = 2 };
    bool below_handler = false;
    int shown = 0;
    for (const char *line = strstr(errors, "\n #0 0x"); line && shown < SHOWN;
         line = strchr(line + 1, '\n')) {
        const char *end = line + 1 + strcspn(line + 1, "\n");
        const char *address = memmem(line, (size_t)(end - line), " 0x", 3);
        if (!address)
            break;
        const char *name = address + 1 + strcspn(address + 1, " \n");
        size_t length = (size_t)(end - name);
        bool in_c_library = memmem(name, length, "/libc.so", 8) || memmem(name, length, ".c:", 3);
        below_handler |= in_c_library;
        if (in_c_library || !below_handler || length < 2)
            continue;
        name = name[1] == '(' && memchr(name, '/', length) ? memrchr(name, '/', length) : name;
        buffer_printf(out, "%s%.*s", shown++ ? " < " : " in ", (int)strcspn(name + 1, "()<\n"),
                      name + 1);
    }
}

// How the program ended, and the first line of its errors that says something.
static void describe_failure(Buffer *out, const Subject *subject, const ProcessResult *result) {
    buffer_printf(out, "%s ", subject->settings.opt ? subject->settings.opt : "the command");
    process_describe(out, result);
    print_frames(out, result->errors.data);
    for (const char *line = result->errors.data; *line;) {
        int length = (int)strcspn(line, "\n");
        if (length && strncmp(line, "PLEASE submit", 13) != 0 && strncmp(line, "BISECT", 6) != 0) {
            if (strncmp(line, "Stack dump", 10) != 0)
                buffer_printf(out, ": %.*s", MIN(length, 300), line);
            return;
        }
        line += length + (line[length] != 0);
    }
}

// ---- Setting up

enum { PROBE_SECONDS = 60 };

// Only a command that begins with a plain word can be judged without running it.
bool external_init_exec(Arena *arena, const Subject *subject, Buffer *error) {
    const char *command = subject->settings.exec + strspn(subject->settings.exec, " \t");
    size_t length = strcspn(command, " \t\n");
    const char *program = arena_strndup(arena, command, length);
    if (!length || strpbrk(program, "=$`'\"\\<>|&;(){}[]*?~#!") || strchr(command, '('))
        return true;
    ProcessResult result;
    run(subject, (const char *[]){"/bin/sh", "-c", "command -v -- \"$0\"", program, NULL},
        &(Buffer){0}, PROBE_SECONDS, &result);
    bool missing = result.end == PROCESS_EXITED && result.code != 0;
    if (missing)
        buffer_printf(error, "--exec: %s: command not found", program);
    process_result_free(&result);
    return !missing;
}

static bool read_version(Arena *arena, Subject *subject, Buffer *error) {
    const char *opt = subject->settings.opt;
    ProcessResult result;
    bool ran = run(subject, (const char *[]){opt, "--version", NULL}, &(Buffer){0}, PROBE_SECONDS,
                   &result);
    const char *found = ran ? strstr(result.output.data, "LLVM version ") : NULL;
    int version = 0;
    if (found) {
        found += strlen("LLVM version ");
        version = (int)strtol(found, NULL, 10);
        subject->version_text =
            arena_format(arena, "LLVM %.*s", (int)strcspn(found, " \r\n"), found);
        subject->llvm_version = MIN(version, LLVM_NEWEST);
    }
    if (!ran)
        describe_failure(error, subject, &result);
    else if (!found)
        buffer_printf(
            error,
            "%s is not LLVM's opt: its --version names no LLVM version; --exec runs any filter",
            opt);
    else if (version < LLVM_OLDEST)
        buffer_printf(error, "%s is LLVM %d; the oldest supported is %d", opt, version,
                      LLVM_OLDEST);
    process_result_free(&result);
    return version >= LLVM_OLDEST;
}

static bool accepts(Arena *arena, const Subject *subject, const char *spelling, Buffer *error) {
    ProcessResult result;
    bool ok = run(subject, command_for(arena, subject, spelling, NULL).items, &(Buffer){0},
                  PROBE_SECONDS, &result);
    if (!ok && error)
        describe_failure(error, subject, &result);
    process_result_free(&result);
    return ok;
}

// `opt --print-passes` indents each name by two spaces.
static void suggest_pass(const Subject *subject, const char *name, Buffer *error) {
    ProcessResult result;
    run(subject, (const char *[]){subject->settings.opt, "--print-passes", NULL}, &(Buffer){0},
        PROBE_SECONDS, &result);
    Suggestion suggestion = {.typed = name};
    for (char *rest = result.output.data, *line; (line = strsep(&rest, "\n"));) {
        line[strcspn(line, "<")] = 0;
        if (!strncmp(line, "  ", 2))
            suggestion_offer(&suggestion, line + 2);
    }
    if (suggestion.distance)
        suggestion_print(error, &suggestion, "");
    process_result_free(&result);
}

static const char *spell_step(Arena *arena, const Subject *subject, const Step *step) {
    if (!strcmp(step->name, "licm") || !strcmp(step->name, "lnicm"))
        return arena_format(arena, "loop-mssa(%s)", step->text);
    // Named alone, it aborts where one round reaches no fixed point; in LLVM's pipelines it does
    // not.
    if (!strcmp(step->text, "instcombine") && subject->llvm_version >= 18)
        return "instcombine<no-verify-fixpoint>";
    return step->text;
}

bool external_init_opt(Arena *arena, Subject *subject, Buffer *error) {
    if (!read_version(arena, subject, error))
        return false;
    const char *joined = "";
    for (uint32_t i = 0; i < subject->steps.count; i++) {
        const char *spelling = spell_step(arena, subject, &subject->steps.items[i]);
        if (!accepts(arena, subject, spelling, error)) {
            if (strstr(buffer_text(error), "unknown pass name"))
                suggest_pass(subject, subject->steps.items[i].name, error);
            return false;
        }
        VEC_PUSH(arena, &subject->spellings, spelling);
        joined = arena_format(arena, "%s%s%s", joined, i ? "," : "", spelling);
    }
    const char *written = subject->settings.passes;
    const char *wholes[] = {
        strchr(written, '(') && !strstr(written, "instcombine") ? written : joined,
        arena_format(arena, "function(%s)", joined), arena_format(arena, "module(%s)", joined)};
    for (size_t i = 0; subject->steps.count > 1 && i < COUNT_OF(wholes); i++) {
        if (accepts(arena, subject, wholes[i], i + 1 == COUNT_OF(wholes) ? error : NULL)) {
            VEC_PUSH(arena, &subject->spellings, wholes[i]);
            return true;
        }
    }
    return subject->steps.count == 1;
}

// ---- Batches

static void hide_callees(Arena *arena, Importer *importer, const Function *const *sources,
                         uint32_t count) {
    Map exported = {0};
    for (uint32_t i = 0; i < count; i++) {
        Function *listed =
            module_find_function(function_module(sources[i]), function_name(sources[i]));
        if (listed && !function_has_taken_address(listed))
            map_put(arena, &exported, (uintptr_t)listed, listed);
    }
    for (uint32_t i = 0; i < count; i++)
        FOR_EACH_BLOCK (block, sources[i])
            FOR_EACH_INSTR (instr, block)
                for (uint32_t k = 0; k < instr->operand_count; k++) {
                    Function *callee = value_as_function(instr_operand(instr, k));
                    if (!callee || map_get(&exported, (uintptr_t)callee) != callee)
                        continue;
                    map_put(arena, &exported, (uintptr_t)callee, &exported);
                    import_global_apart(
                        importer, &callee->global,
                        arena_format(arena, "%s" PAIRING_CALLEE_SUFFIX, function_name(callee)));
                }
}

static bool export_batch(const Subject *subject, const Function *const *sources, uint32_t count,
                         Buffer *text, Buffer *error) {
    Arena arena = {0};
    Importer *importer = importer_for_new_module(&arena, function_module(sources[0]));
    Module *module = importer_destination(importer);
    if (subject->settings.opt)
        hide_callees(&arena, importer, sources, count);
    import_listed(importer, sources, count);
    // Nothing here calls them, so a pipeline would delete those that are not visible outside.
    for (uint32_t i = 0; i < count; i++)
        module_find(module, function_name(sources[i]))->linkage = LINKAGE_EXTERNAL;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        Global *global = module->globals.items[i];
        if (!global->is_constant &&
            (global->linkage == LINKAGE_INTERNAL || global->linkage == LINKAGE_PRIVATE))
            global->linkage = LINKAGE_EXTERNAL;
    }
    bool printed = print_module_for(text, module, subject->llvm_version, error);
    module_free(module);
    arena_free(&arena);
    return printed;
}

typedef struct {
    Arena *arena;
    const Subject *subject;
    const char *const *command;
    Buffer *log; // receives the program's errors, or is NULL
    // Repeats the crash of one function with names in its stack dump, or is NULL. Finding those
    // names takes ten times as long as the run.
    const char *const *naming_command;
} Call;

static Verdict failure_verdict(const Subject *subject, const ProcessResult *result) {
    const char *errors = result->errors.data;
    if (strstr(errors, "Broken module found") || strstr(errors, "Broken function found"))
        return VERDICT_INVALID;
    bool refused =
        strstr(errors, "input module is broken") ||
        (result->end == PROCESS_EXITED && strstr(errors, "<stdin>:") && strstr(errors, "error:"));
    if (refused && subject->settings.opt)
        return VERDICT_UNKNOWN;
    // The shell's codes for a command that it cannot find or execute.
    bool missing = result->end == PROCESS_EXITED && (result->code == 126 || result->code == 127);
    return missing || result->end == PROCESS_NOT_STARTED ? VERDICT_ERROR : VERDICT_CRASHED;
}

// They are those of the batch's output, which the user never sees.
static void forget_lines(const Function *function) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            instr->line = 0;
}

static void import_results(Arena *arena, const Subject *subject, Module *output,
                           const Function *const *sources, uint32_t count, Transformed *results) {
    Pairing *pairing =
        pairing_new(arena, function_module(sources[0]), output, subject->settings.exec != NULL);
    for (uint32_t i = 0; i < count; i++) {
        const Function *target = module_find_function(output, function_name(sources[i]));
        Buffer fault = {0};
        if (!target || !target->first)
            results[i] = (Transformed){.verdict = VERDICT_UNKNOWN,
                                       .reason = "the output lacks the function"};
        else if (!wellformed_function(target, &fault, NULL))
            results[i] = (Transformed){.verdict = VERDICT_INVALID,
                                       .reason = arena_strdup(arena, buffer_text(&fault))};
        else
            results[i] = pairing_import(pairing, sources[i], target);
        if (results[i].target) {
            ((Function *)results[i].target)->global.linkage = sources[i]->global.linkage;
            forget_lines(results[i].target);
        }
        buffer_free(&fault);
    }
}

static void name_frames(const Call *call, const Buffer *input, ProcessResult *crash) {
    ProcessResult again;
    run(call->subject, call->naming_command, input, call->subject->settings.timeout, &again);
    bool repeats = again.end == PROCESS_SIGNALLED;
    process_result_free(repeats ? crash : &again);
    if (repeats)
        *crash = again;
}

// Returns false, with the cause in the first result, where the batch fails as a whole.
static bool try_batch(const Call *call, const Function *const *sources, uint32_t count,
                      Transformed *results) {
    const Subject *subject = call->subject;
    Buffer input = {0}, error = {0};
    ProcessResult process = {0};
    Module *output = NULL;
    Verdict verdict = VERDICT_UNKNOWN;
    if (export_batch(subject, sources, count, &input, &error)) {
        // Giving up early on a batch costs only a split, and keeps the search for a hang short.
        double timeout = subject->settings.timeout;
        if (count > 1)
            timeout = MIN(timeout, 2 + (double)input.length / 1e5);
        if (run(subject, call->command, &input, timeout, &process)) {
            buffer_puts(&error, "the output is not valid IR: ");
            output = parse_module("output", process.output.data, process.output.length,
                                  PARSE_UNCHECKED, &error);
            error.length = strcspn(buffer_text(&error), "\n");
            verdict = VERDICT_INVALID;
        } else {
            verdict = failure_verdict(subject, &process);
            if (count == 1 && verdict == VERDICT_CRASHED && process.end == PROCESS_SIGNALLED &&
                call->naming_command)
                name_frames(call, &input, &process);
            describe_failure(&error, subject, &process);
        }
    }
    if (call->log)
        buffer_write(call->log, process.errors.data, process.errors.length);
    if (output)
        import_results(call->arena, subject, output, sources, count, results);
    else
        results[0] = (Transformed){.verdict = verdict,
                                   .reason = arena_strdup(call->arena, buffer_text(&error))};
    bool done = output != NULL;
    module_free(output);
    process_result_free(&process);
    buffer_free(&input);
    buffer_free(&error);
    return done;
}

static void bisect(const Call *call, const Function *const *sources, uint32_t count,
                   Transformed *results) {
    double began = clock_seconds();
    if (try_batch(call, sources, count, results) || count == 1) {
        for (uint32_t i = 0; i < count; i++)
            results[i].seconds = (clock_seconds() - began) / count;
        return;
    }
    bisect(call, sources, count / 2, results);
    bisect(call, sources + count / 2, count - count / 2, results + count / 2);
}

void external_apply(Arena *arena, const Subject *subject, uint32_t step,
                    const Function *const *sources, uint32_t count, Transformed *results) {
    if (!count)
        return;
    pairing_name_globals(function_module(sources[0]));
    const char *spelling = spelling_of(subject, step);
    Call call = {.arena = arena,
                 .subject = subject,
                 .command = command_for(arena, subject, spelling, NULL).items};
    if (subject->settings.opt) {
        call.naming_command = call.command;
        call.command = command_for(arena, subject, spelling, "-disable-symbolication").items;
    }
    bisect(&call, sources, count, results);
}

Transformed subject_apply_limited(Arena *arena, const Subject *subject, uint32_t step,
                                  const Function *source, uint32_t limit, uint32_t *passes,
                                  const char **last) {
    static const char ran[] = "BISECT: running pass (";
    const char *option = arena_format(arena, "-opt-bisect-limit=%u", limit);
    Buffer log = {0};
    Transformed result;
    try_batch(&(Call){arena, subject,
                      command_for(arena, subject, spelling_of(subject, step), option).items, &log,
                      NULL},
              &source, 1, &result);
    *passes = 0;
    for (const char *line = buffer_text(&log); (line = strstr(line, ran)); ++*passes) {
        line += strcspn(line, ")");
        line += strspn(line, ") ");
        *last = arena_strndup(arena, line, strcspn(line, " \n"));
    }
    buffer_free(&log);
    return result;
}

static bool is_valid_output(const Buffer *output, Buffer *error) {
    if (!output->length) {
        buffer_puts(error, "the command printed nothing");
        return false;
    }
    Module *module =
        parse_module("the command's output", output->data, output->length, PARSE_CHECKED, error);
    bool valid = module != NULL;
    module_free(module);
    return valid;
}

bool subject_filter_module(const Subject *subject, const Module *module, Buffer *out,
                           Buffer *error) {
    Arena arena = {0};
    Buffer input = {0};
    ProcessResult result = {0};
    const char *whole = subject->settings.opt ? VEC_LAST(&subject->spellings) : NULL;
    double seconds = subject_module_timeout(subject, module);
    bool ok = print_module_for(&input, module, subject->llvm_version, error);
    if (ok &&
        !run(subject, command_for(&arena, subject, whole, NULL).items, &input, seconds, &result)) {
        describe_failure(error, subject, &result);
        ok = false;
    }
    ok = ok && (!subject->settings.exec || is_valid_output(&result.output, error));
    buffer_write(out, result.output.data, result.output.length);
    process_result_free(&result);
    buffer_free(&input);
    arena_free(&arena);
    return ok;
}
