#include "verify/driver/input.h"

#include "core/support/process.h"
#include "core/text/parse.h"
#include "core/text/print.h"

static const char *const endings[] = {".ll", ".ir", ".bc", NULL};

bool input_is_named_as_ir(const char *path) {
    return file_has_ending(path, endings);
}

bool input_list(Arena *arena, const char *path, PathList *paths, Buffer *error) {
    uint32_t before = paths->count;
    if (!file_list(arena, path, endings, paths, error))
        return false;
    if (paths->count == before)
        buffer_printf(error, "%s: the folder holds no .ll, .ir or .bc file", path);
    return paths->count > before;
}

static bool is_bitcode(const Buffer *contents) {
    return contents->length >= 4 && (!memcmp(contents->data, "BC\xc0\xde", 4) ||
                                     !memcmp(contents->data, "\xde\xc0\x17\x0b", 4));
}

// A newer llvm-dis reads all older bitcode.
static PathList disassemblers(Arena *arena, const char *opt) {
    PathList names = {0};
    const char *base = opt ? strstr(basename(opt), "opt") : NULL;
    if (base)
        VEC_PUSH(arena, &names,
                 arena_format(arena, "%.*sllvm-dis%s", (int)(base - opt), opt, base + 3));
    for (int version = LLVM_NEWEST; version >= LLVM_OLDEST; version--)
        VEC_PUSH(arena, &names, arena_format(arena, "llvm-dis-%d", version));
    VEC_PUSH(arena, &names, "llvm-dis");
    return names;
}

static Module *parse_bitcode(const char *path, const Buffer *contents, const char *opt,
                             ParseMode mode, Buffer *error) {
    Arena arena = {0};
    PathList names = disassemblers(&arena, opt);
    ProcessResult result = {.end = PROCESS_NOT_STARTED};
    bool ok = false;
    // The one beside an old opt cannot read newer bitcode, so the newest gets a turn after it.
    for (uint32_t i = 0, turns = opt ? 2 : 1; i < names.count && !ok && turns; i++) {
        ProcessResult attempt;
        ok = process_run(
            &(ProcessSpec){.arguments = (const char *[]){names.items[i], "-o", "-", NULL},
                           .input = contents->data,
                           .input_size = contents->length},
            &attempt);
        bool started = attempt.end != PROCESS_NOT_STARTED;
        process_result_free(started ? &result : &attempt);
        result = started ? attempt : result;
        turns -= started;
    }
    if (result.end == PROCESS_NOT_STARTED)
        buffer_printf(error, "%s: error: this is bitcode, which needs llvm-dis in PATH", path);
    else if (!ok)
        buffer_printf(error, "%s: error: cannot read the bitcode: %.*s", path,
                      (int)strcspn(result.errors.data, "\n"), result.errors.data);
    Module *module =
        ok ? parse_module(path, result.output.data, result.output.length, mode, error) : NULL;
    process_result_free(&result);
    arena_free(&arena);
    return module;
}

static Module *parse(const char *path, const Buffer *contents, const char *opt, ParseMode mode,
                     Buffer *error) {
    const char *name = strcmp(path, "-") ? path : "<stdin>";
    if (!contents->length) {
        buffer_printf(error, "%s is empty", strcmp(path, "-") ? path : "standard input");
        return NULL;
    }
    return is_bitcode(contents) ? parse_bitcode(name, contents, opt, mode, error)
                                : parse_module(name, contents->data, contents->length, mode, error);
}

Module *input_parse(const char *path, const Buffer *contents, const char *opt, Buffer *error) {
    return parse(path, contents, opt, PARSE_CHECKED, error);
}

Module *input_parse_unchecked(const char *path, const Buffer *contents, const char *opt,
                              Buffer *error) {
    return parse(path, contents, opt, PARSE_UNCHECKED, error);
}

Module *input_load(const char *path, const char *opt, Buffer *error) {
    Buffer contents = {0};
    Module *module =
        file_read(path, &contents, error) ? input_parse(path, &contents, opt, error) : NULL;
    buffer_free(&contents);
    return module;
}
