// The reader and the printer: on bad input, at their limits, and against each other.
#include "core/ir/builder.h"
#include "core/support/file.h"
#include "core/support/process.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "core/text/spelling.h"
#include "core/text/stream.h"
#include "fuzz/gen/gen.h"

#include <math.h>
#include <setjmp.h>
#include <stdlib.h>

#include <cmocka.h>

static Buffer read_input(const char *name) {
    Buffer path = {0}, contents = {0};
    buffer_printf(&path, "tests/lit/text/Inputs/%s", name);
    assert_true(file_read(buffer_text(&path), &contents, &path));
    buffer_free(&path);
    return contents;
}

// The printed module, or the message. Reads an exact copy, so that a sanitizer sees any overrun.
static Buffer reprint(const char *text, size_t length) {
    Buffer out = {0};
    char *copy = memcpy(base_realloc(NULL, length), text, length);
    Module *module = parse_module("in.ll", copy, length, PARSE_CHECKED, &out);
    free(copy);
    if (module)
        print_module(&out, module);
    module_free(module);
    buffer_text(&out);
    return out;
}

static void expect_part(const char *text, size_t length, const char *part) {
    Buffer out = reprint(text, length);
    if (!strstr(out.data, part))
        fail_msg("'%s' is not in:\n%.400s\nfor:\n%.400s", part, out.data, text);
    buffer_free(&out);
}

static void expect_same(const Buffer *expected, Buffer *text) {
    Buffer out = reprint(text->data, text->length);
    assert_string_equal(out.data, expected->data);
    buffer_free(&out);
    text->length = 0;
}

// Where opt is installed, it must refuse each of them too.
static void ill_formed_bodies_are_refused(void **state) {
    (void)state;
    Buffer table = read_input("ill-formed.txt"), text = {0};
    int count = 0;
    for (char *rest = table.data, *line; (line = strsep(&rest, "\n"));) {
        const char *arrow = strstr(line, " => ");
        if (*line == '#' || !arrow)
            continue;
        text.length = 0;
        buffer_puts(&text, "define i32 @f(i32 %x, i1 %c, ptr %p) personality ptr null {\n");
        for (; line < arrow; line++)
            buffer_putc(&text, *line == '|' ? '\n' : *line);
        buffer_puts(&text, "\n}\n");
        expect_part(buffer_text(&text), text.length, arrow + strlen(" => "));
        ProcessResult result;
        if (process_run(
                &(ProcessSpec){.arguments = (const char *[]){"opt-22", "-disable-output", NULL},
                               .input = text.data,
                               .input_size = text.length},
                &result))
            fail_msg("opt accepts:\n%s", text.data);
        process_result_free(&result);
        count++;
    }
    assert_true(count > 40);
    buffer_free(&table);
    buffer_free(&text);
}

static void errors_show_their_place(void **state) {
    (void)state;
    const char text[] = "; \xc3\xa9\r\n@\"\xc3\xa9\" =\tglobal i8 1.0\r\n";
    expect_part(text, strlen(text),
                "in.ll:2:19: error: a floating-point number cannot have the type 'i8'\n"
                "@\"\xc3\xa9\" =\tglobal i8 1.0\n      \t          ^");
    const char late[] = "define i8 @f() {\n\n  ret i1 0\n}";
    expect_part(late, strlen(late), "in.ll:3:3: error: in @f, `ret i1 false` is ill-formed");
}

static void other_files_are_named(void **state) {
    (void)state;
    static const char *const rows[][2] = {
        {"BC\xc0\xde", "LLVM bitcode"},
        {"\177ELF", "machine code"},
        {"\x1f\x8b", "compressed"},
        {"#include <stdio.h>\n", "C or C++ source"},
        {"/* a comment */\nint f(int x) {\n}\n", "C or C++ source"},
        {"fn main() {}\n", "Rust source"},
        {"define void @f() {\n  ret", "the file ends here"},
        {"@s = global [1 x i8] c\"a", "ends inside this string"},
        {"\033[1mdefine", "colour code"},
        {"%t = type { %t }", "contains itself"},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_part(rows[i][0], strlen(rows[i][0]), rows[i][1]);
    expect_part("d\0e\0f\0", 6, "UTF-16 with no byte-order mark");
}

static void saved_forms_read_alike(void **state) {
    (void)state;
    Buffer clean = read_input("everything.ll"), expected = reprint(clean.data, clean.length),
           text = {0};
    assert_null(strstr(expected.data, "error"));
    buffer_puts(&text, "\xef\xbb\xbf");
    buffer_write(&text, clean.data, clean.length - 1);
    expect_same(&expected, &text);
    for (int form = 0; form < 3; form++) {
        for (size_t i = 0; i < clean.length; i++)
            if (clean.data[i] == '\n')
                buffer_puts(&text, (const char *[]){"\r\n", "\r", " \t\n\t"}[form]);
            else
                buffer_putc(&text, clean.data[i]);
        expect_same(&expected, &text);
    }
    for (int big = 0; big < 2; big++) {
        buffer_puts(&text, big ? "\xfe\xff" : "\xff\xfe");
        for (const unsigned char *at = (unsigned char *)clean.data; *at; at++) {
            unsigned unit = *at < 0x80 ? *at : (*at & 0x1fU) << 6 | (at[1] & 0x3fU);
            at += *at >= 0x80;
            buffer_write(
                &text, (char[]){(char)(big ? unit >> 8 : unit), (char)(big ? unit : unit >> 8)}, 2);
        }
        expect_same(&expected, &text);
    }
    buffer_free(&clean);
    buffer_free(&expected);
    buffer_free(&text);
}

// Whatever is accepted prints as text that reads back to itself.
static void expect_calm(const char *text, size_t length) {
    Buffer out = reprint(text, length), again = {0};
    if (strncmp(out.data, "in.ll:", strlen("in.ll:")) != 0) {
        buffer_write(&again, out.data, out.length);
        buffer_text(&again);
        expect_same(&out, &again);
    }
    buffer_free(&out);
    buffer_free(&again);
}

static void damaged_files_are_survived(void **state) {
    (void)state;
    Buffer clean = read_input("everything.ll");
    Random random = {1};
    for (size_t length = 0; length < clean.length; length += 1 + random_below(&random, 12))
        expect_calm(clean.data, length);
    for (int round = 0; round < 1500; round++) {
        char *at = clean.data + random_below(&random, (uint32_t)clean.length), old = *at;
        *at = clean.data[random_below(&random, (uint32_t)clean.length)];
        expect_calm(clean.data, clean.length);
        *at = old;
    }
    buffer_free(&clean);
}

static void limits_are_refusals(void **state) {
    (void)state;
    enum { DEEP = 20000 };
    static const char *const nests[][2] = {{"@g = global ", "[1 x "},
                                           {"@g = global ", "{ "},
                                           {"declare void @f(", "i8 ("},
                                           {"!0 = ", "!{"},
                                           {"@g = global i8 ", "add (i8 "}};
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(nests); i++) {
        text.length = 0;
        buffer_puts(&text, nests[i][0]);
        for (int depth = 0; depth < DEEP; depth++)
            buffer_puts(&text, nests[i][1]);
        expect_part(buffer_text(&text), text.length, "nests deeper than the limit of 256");
    }
    for (int forwards = 0; forwards < 2; forwards++) {
        text.length = 0;
        for (int i = 0; i < DEEP; i++)
            buffer_printf(&text, "%%t%d = type { %%t%d }\n", forwards ? i : i + 1,
                          forwards ? i + 1 : i);
        buffer_printf(&text, "%%t%d = type {}\n", forwards ? DEEP : 0);
        expect_part(buffer_text(&text), text.length, "nests deeper than the limit of 256");
    }
    // A chain of metadata is not nesting.
    text.length = 0;
    buffer_puts(&text, "!chain = !{!0}\n");
    for (int i = 0; i < DEEP; i++)
        buffer_printf(&text, "!%d = !{!%d}\n", i, (i + 1) % DEEP);
    expect_part(buffer_text(&text), text.length, "!19999 = !{!0}");
    buffer_free(&text);
    static const char *const rows[][2] = {
        {"@g = global i8388609 0", "limit of 8388608 bits"},
        {"@g = global <65537 x i8> poison", "limit of 65536"},
        {"@g = global [99999999999999999999 x i8] poison", "above the limit"},
        {"@g = global [999999999999 x i64] zeroinitializer", "zeroinitializer"}};
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        expect_part(rows[i][0], strlen(rows[i][0]), rows[i][1]);
}

static void narrow_floats_convert_exactly(void **state) {
    (void)state;
    uint64_t back;
    for (uint64_t bits = 0; bits <= UINT16_MAX; bits++)
        for (TypeKind kind = TYPE_HALF; kind <= TYPE_BFLOAT; kind++)
            assert_true(float_narrow(kind, float_widen(kind, bits), &back) && back == bits);
    Random random = {2};
    for (int round = 0; round < 100000; round++) {
        union {
            uint32_t bits;
            float value;
        } narrow = {(uint32_t)random_next(&random) >> random_below(&random, 32)};
        union {
            double value;
            uint64_t bits;
        } wide = {narrow.value};
        if (isnan(narrow.value))
            continue;
        assert_int_equal(float_widen(TYPE_FLOAT, narrow.bits), wide.bits);
        assert_true(float_narrow(TYPE_FLOAT, wide.bits, &back) && back == narrow.bits);
        assert_false(float_narrow(TYPE_FLOAT, wide.bits + 1, &back));
    }
    assert_int_equal(float_widen(TYPE_HALF, 1), UINT64_C(0x3e70000000000000));
}

static void clashing_names_become_unique(void **state) {
    (void)state;
    static const char *const names[] = {"x", "x", "x1", "x1", "x", NULL, "1", "x1.1"};
    Module *module = module_new();
    Type *i8 = type_int(module, 8);
    Function *function = module_declare(module, "f", type_function(i8, &i8, 1, false));
    Builder builder = builder_at_end(block_new(function, "x", NULL));
    Value *value = function->arguments[0];
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        value = build_unary(&builder, OP_FREEZE, value);
        value_set_name(value, names[i]);
    }
    build_ret(&builder, value);
    Buffer text = {0};
    print_module(&text, module);
    expect_part(buffer_text(&text), text.length,
                "x:\n  %x2 = freeze i8 %0\n  %x3 = freeze i8 %x2\n  %x1 = freeze i8 %x3\n  %x1.2 = "
                "freeze i8 %x1\n"
                "  %x4 = freeze i8 %x1.2\n  %1 = freeze i8 %x4\n  %\"1\" = freeze i8 %1\n  %x1.1 = "
                "freeze i8 %\"1\"\n");
    buffer_free(&text);
    module_free(module);
}

static void list_uses(Buffer *out, const Value *value) {
    for (const Use *use = value->uses; use; use = use->next)
        buffer_printf(out, "%u.%u ", use->user->value.id, use_index(use));
    buffer_putc(out, '\n');
}

// Setting an operand again moves its use to the front.
static Buffer shuffle_and_list_uses(Module *module, Random *random) {
    Buffer out = {0};
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        function->global.keeps_use_order = true;
        function_renumber(function);
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INSTR (instr, block)
                if (random && instr->operand_count && random_percent(random, 30))
                    instr_set_operand(instr, 0, instr_operand(instr, 0));
        FOR_EACH_BLOCK (block, function) {
            if (!block->address)
                list_uses(&out, &block->value);
            FOR_EACH_INSTR (instr, block)
                list_uses(&out, &instr->value);
        }
    }
    buffer_text(&out);
    return out;
}

static void use_order_survives_text(void **state) {
    (void)state;
    Module *module = gen_module(&(GenOptions){.profiles = gen_profiles_for(NULL)}, 5, 0, 40);
    Buffer before = shuffle_and_list_uses(module, &(Random){3}), text = {0};
    print_module(&text, module);
    assert_non_null(strstr(buffer_text(&text), "uselistorder"));
    Module *copy = parse_module("in.ll", text.data, text.length, PARSE_CHECKED, &text);
    assert_non_null(copy);
    Buffer after = shuffle_and_list_uses(copy, NULL);
    assert_string_equal(before.data, after.data);
    buffer_free(&before);
    buffer_free(&after);
    buffer_free(&text);
    module_free(module);
    module_free(copy);
}

static bool accept_module(void *context, Module *module) {
    return context || module;
}

static bool accept_function(void *context, Function *function) {
    return context || function;
}

static bool streams(const char *text, size_t length) {
    Buffer out = {0}, whole = reprint(text, length);
    bool done =
        stream_module(text, length, &(StreamSpec){accept_module, accept_function, NULL}, &out);
    assert_string_equal(buffer_text(&out), done ? whole.data : "");
    buffer_free(&out);
    buffer_free(&whole);
    return done;
}

static void streaming_gives_the_same_text(void **state) {
    (void)state;
    static const char *const refused[] = {
        "define void @f() { ret void }\ndefine void @g() {\n ret void\n}\n",
        "define void @f() {\n call void asm \"\n}\", \"\"()\n ret void\n}\n",
        "define void @f() {\n call void @llvm.trap()\n ret void\n}\n",
        "define i8 @f() {\n ret void\n}\n",
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        assert_false(streams(refused[i], strlen(refused[i])));
    const char old[] =
        "define void @f() #0 {\n %s = alloca i8\n call void @llvm.lifetime.end.p0i8(i64 1, i8* "
        "%s)\n call void @f() #0\n ret void, !x !0\n}\n"
        "declare void @llvm.lifetime.end.p0i8(i64, i8*)\nattributes #0 = { cold }\n!0 = !{}\n";
    assert_true(streams(old, strlen(old)));
    int streamed = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        Module *module = gen_module(&(GenOptions){.profiles = gen_profiles_for(NULL)}, seed, 0, 5);
        Buffer text = {0};
        print_module(&text, module);
        streamed += streams(text.data, text.length);
        buffer_free(&text);
        module_free(module);
    }
    assert_true(streamed >= 15);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ill_formed_bodies_are_refused),
        cmocka_unit_test(errors_show_their_place),
        cmocka_unit_test(other_files_are_named),
        cmocka_unit_test(saved_forms_read_alike),
        cmocka_unit_test(damaged_files_are_survived),
        cmocka_unit_test(limits_are_refusals),
        cmocka_unit_test(narrow_floats_convert_exactly),
        cmocka_unit_test(clashing_names_become_unique),
        cmocka_unit_test(use_order_survives_text),
        cmocka_unit_test(streaming_gives_the_same_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
