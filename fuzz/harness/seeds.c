// Seeds and the dictionary are computed, so they follow the generator and the IR's tables.
#include "fuzz/harness/seeds.h"

#include "core/support/file.h"
#include "core/text/print.h"

enum { SEED_COUNT = 24, STREAM_BYTES = 700 };

bool seeds_write(const FuzzTarget *target, const char *folder, Buffer *error) {
    bool written = file_make_folder(folder, error);
    for (uint32_t i = 0; written && i < SEED_COUNT; i++) {
        Buffer seed = {0}, path = {0};
        Choices choices = choices_from_seed(0, i);
        while (seed.length < STREAM_BYTES)
            buffer_putc(&seed, (char)choose_below(&choices, 256));
        bool is_text = i % 2 && target->kind != TARGET_SSA_UPDATER;
        if (is_text) {
            Decoded decoded =
                input_decode(target, (Input){(const uint8_t *)seed.data, seed.length});
            seed.length = 0;
            input_print(&seed, target, &decoded);
            module_free(decoded.module);
        }
        buffer_printf(&path, "%s/seed-%02u%s", folder, i, is_text ? ".ll" : "");
        written = file_write(buffer_text(&path), seed.data, seed.length, error);
        buffer_free(&seed);
        buffer_free(&path);
    }
    return written;
}

static void add_words(Buffer *out, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (words[i] && *words[i])
            buffer_printf(out, "\"%s \"\n", words[i]);
}

bool seeds_write_dictionary(const char *path, Buffer *error) {
    static const char *const syntax[] = {
        "define",
        "declare",
        "global",
        "constant",
        "alias",
        "ifunc",
        "type",
        "attributes",
        "comdat",
        "internal",
        "private",
        "weak",
        "label",
        "metadata",
        "token",
        "void",
        "half",
        "bfloat",
        "float",
        "double",
        "x86_fp80",
        "fp128",
        "i1",
        "i128",
        "ptr",
        "i8*",
        "to",
        "addrspace(1)",
        "<vscale x",
        "<{",
        "undef",
        "poison",
        "null",
        "none",
        "zeroinitializer",
        "splat",
        "asm",
        "distinct",
        "personality",
        "blockaddress",
        "atomic",
        "syncscope",
        "musttail",
        "catch",
        "filter",
        "within",
        "unwind",
        "gc",
        "uselistorder",
        "#dbg_value",
        "!DIExpression()",
        "!DILocation(",
        "target datalayout =",
        "...",
    };
    Buffer text = {0};
    add_words(&text, syntax, COUNT_OF(syntax));
    add_words(&text, flag_names, FLAG_COUNT);
    add_words(&text, predicate_names, PREDICATE_COUNT);
    add_words(&text, ordering_names, ORDERING_COUNT);
    add_words(&text, rmw_names, RMW_COUNT);
    for (uint32_t i = 0; i < OPCODE_COUNT; i++)
        add_words(&text, &opcode_table[i].name, 1);
    for (uint32_t i = 0; i < ATTR_STRING; i++)
        add_words(&text, &attr_table[i].name, 1);
    for (uint32_t i = INTRINSIC_OTHER + 1; i < INTRINSIC_COUNT; i++)
        buffer_printf(&text, "\"@llvm.%s\"\n", intrinsic_table[i].name);
#define X(id, name) buffer_puts(&text, "\", !" name " !\"\n");
    ATTACHMENT_KINDS(X)
#undef X
    bool written = file_write(path, text.data, text.length, error);
    buffer_free(&text);
    return written;
}
