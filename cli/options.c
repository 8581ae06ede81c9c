#include "cli/options.h"

#include "cli/help.h"
#include "core/support/spelling.h"
#include "verify/driver/input.h"
#include "verify/driver/render.h"

#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const Command command_table[] = {
#define COMMAND(name, operands, summary) {#name, operands, summary, command_##name},
#include "cli/commands.def"
    {0},
};

const OptionInfo option_table[] = {
#define OPTION(field, name, letter, kind, ...) \
    {name,                                     \
     letter,                                   \
     KIND_##kind,                              \
     __VA_ARGS__,                              \
     offsetof(Options, field),                 \
     offsetof(Options, given.field)},
#include "cli/options.def"
    {0},
};

enum { OPTION_COUNT = COUNT_OF(option_table) - 1, FIRST_LONG = 256 };
enum { LONG_VERSION = FIRST_LONG + OPTION_COUNT, LONG_GENERATE };

int cli_fail_with(Buffer *error) {
    Buffer safe = {0};
    while (error->length && error->data[error->length - 1] == '\n')
        error->length--;
    render_plain(&safe, buffer_text(error));
    // A located diagnostic starts with its file, where editors look for it.
    bool located = strstr(buffer_text(&safe), ": error: ");
    fflush(stdout);
    fprintf(stderr, "%s%s\n", located ? "" : "verify-pass: ", safe.data);
    buffer_free(&safe);
    buffer_free(error);
    return EXIT_USAGE;
}

int cli_fail(const char *format, ...) {
    Buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    return cli_fail_with(&message);
}

int cli_fail_output(int cause) {
    int code = cli_fail("standard output: %s", cause ? strerror(cause) : "a write failed");
    clearerr(stdout);
    return code;
}

bool option_applies(const OptionInfo *option, const Command *command) {
    size_t length = strlen(command->name);
    for (const char *at = option->commands; (at = strstr(at, command->name)); at += length)
        if ((at == option->commands || at[-1] == ' ') && (!at[length] || at[length] == ' '))
            return true;
    return false;
}

static bool set_option(Options *options, const OptionInfo *option, const char *text) {
    void *field = (char *)options + option->offset;
    char *end = NULL;
    errno = 0;
    switch (option->kind) {
    case KIND_FLAG:
        return *(bool *)field = true;
    case KIND_TEXT:
        *(const char **)field = text;
        return *text || !cli_fail("--%s needs a value", option->name);
    case KIND_LIST:
        VEC_PUSH(options->arena, (PathList *)field, text);
        return true;
    case KIND_COUNT:
        *(uint64_t *)field = strtoull(text, &end, 10);
        return (*text >= '0' && *text <= '9' && !*end && !errno) ||
               !cli_fail("--%s takes a whole number, not '%s'", option->name, text);
    case KIND_SECONDS:
        *(double *)field = strtod(text, &end);
        return (!*end && *(double *)field > 0 && isfinite(*(double *)field)) ||
               !cli_fail("--%s takes a positive number of seconds, not '%s'", option->name, text);
    }
    UNREACHABLE();
}

static const OptionInfo *find_option(int code) {
    for (const OptionInfo *option = option_table; option->name; option++)
        if (code == option->letter || code == FIRST_LONG + (option - option_table))
            return option;
    return NULL;
}

static void refuse_option(const char *word) {
    Buffer message = {0}, name = {0};
    const char *bare = word + strspn(word, "-");
    buffer_write(&name, bare, strcspn(bare, "="));
    Suggestion suggestion = {.typed = buffer_text(&name)};
    for (const OptionInfo *option = option_table; option->name; option++)
        suggestion_offer(&suggestion, option->name);
    buffer_printf(&message, "unknown option '%s'", word);
    suggestion_print(&message, &suggestion, "--");
    if (!suggestion.nearest && bare == word + 1)
        buffer_puts(&message,
                    "; options for LLVM's opt, or for a program that is run, go after --");
    buffer_free(&name);
    cli_fail_with(&message);
}

static bool is_negative_number(const char *word) {
    return word[0] == '-' && word[1] && strchr("0123456789.", word[1]);
}

// Returns 0, or the code of --help, --version or --generate, or '?' after a message.
static int read_words(Options *options, int argc, char **argv, const char **generate) {
    struct option longs[OPTION_COUNT + 4] = {{"help", no_argument, NULL, 'h'},
                                             {"version", no_argument, NULL, LONG_VERSION},
                                             {"generate", required_argument, NULL, LONG_GENERATE}};
    char shorts[2 * OPTION_COUNT + 4] = "-:h", *next = shorts + 3;
    for (int i = 0; i < OPTION_COUNT; i++) {
        const OptionInfo *option = &option_table[i];
        longs[3 + i] =
            (struct option){option->name, option->kind != KIND_FLAG, NULL, FIRST_LONG + i};
        if (option->letter)
            next += sprintf(next, "%c%s", option->letter, option->kind == KIND_FLAG ? "" : ":");
        if (option->initial)
            set_option(options, option, option->initial);
    }
    int request = 0;
    while (optind < argc) {
        const char *word = argv[optind];
        if (is_negative_number(word)) {
            VEC_PUSH(options->arena, &options->operands, argv[optind++]);
            continue;
        }
        int code = getopt_long(argc, argv, shorts, longs, NULL);
        const OptionInfo *option = find_option(code);
        if (code == -1)
            break;
        if (code == 1) {
            VEC_PUSH(options->arena, &options->operands, optarg);
        } else if (code == ':' || code == '?') {
            if (code == ':')
                cli_fail("%s needs a value", word);
            else
                refuse_option(word);
            return '?';
        } else if (!option) {
            request = code;
            *generate = optarg;
        } else if (set_option(options, option, optarg)) {
            *((bool *)options + option->given_offset) = true;
        } else {
            return '?';
        }
    }
    // After an option for opt may come its value.
    for (int i = optind; i < argc; i++) {
        bool is_value = i > optind && argv[i - 1][0] == '-' && !strchr(argv[i - 1], '=') &&
                        !input_is_named_as_ir(argv[i]) && !file_is_folder(argv[i]);
        VEC_PUSH(options->arena,
                 options->opt && (argv[i][0] == '-' || is_value) ? &options->opt_arguments
                                                                 : &options->operands,
                 argv[i]);
    }
    return request;
}

static const Command *take_command(Options *options) {
    for (const Command *command = command_table; options->operands.count && command->name;
         command++) {
        if (!strcmp(command->name, options->operands.items[0])) {
            options->operands.items++;
            options->operands.count--;
            options->operands.capacity--;
            return command;
        }
    }
    return NULL;
}

const Command *options_parse(Options *options, int argc, char **argv, int *exit_code) {
    const char *generate = NULL;
    int request = read_words(options, argc, argv, &generate);
    const Command *named = take_command(options), *command = named ? named : command_table;
    *exit_code = request == '?' || argc < 2 ? EXIT_USAGE : EXIT_FINE;
    if (request == 'h' || argc < 2)
        help_print(argc < 2 ? stderr : stdout, named);
    else if (request == LONG_VERSION)
        puts("verify-pass " VERIFY_PASS_VERSION);
    else if (request == LONG_GENERATE && !help_generate(stdout, generate))
        *exit_code = cli_fail("--generate takes man or bash");
    if (request || argc < 2)
        return NULL;
    for (const OptionInfo *option = option_table; option->name; option++) {
        if (*((bool *)options + option->given_offset) && !option_applies(option, command)) {
            *exit_code = cli_fail("--%s does not apply to %s; see `verify-pass %s --help`",
                                  option->name, named ? command->name : "checking", command->name);
            return NULL;
        }
    }
    return command;
}
