// The command line, parsed by the tables in commands.def and options.def.
#pragma once

#include "verify/driver/check.h"

#define SUBJECT_COMMANDS "check opt gen fuzz reduce regress nightly minimize"
#define CHECK_COMMANDS "check compare fuzz reduce regress nightly"

enum { EXIT_FINE, EXIT_FAULT, EXIT_USAGE, EXIT_WEAK, EXIT_CHECKER_ERROR };

typedef bool OptionFLAG;
typedef const char *OptionTEXT;
typedef PathList OptionLIST;
typedef uint64_t OptionCOUNT;
typedef double OptionSECONDS;

typedef struct {
    Arena *arena;      // lives as long as the program
    PathList operands; // after the command's word
#define OPTION(field, name, letter, kind, ...) Option##kind field;
#include "cli/options.def"
    // Whether the user gave the option.
    struct {
#define OPTION(field, ...) bool field;
#include "cli/options.def"
    } given;
} Options;

// Each returns the exit code.
#define COMMAND(name, ...) int command_##name(const Options *options);
#include "cli/commands.def"

typedef struct {
    const char *name;
    const char *operands;
    const char *summary;
    int (*run)(const Options *options);
} Command;

typedef enum { KIND_FLAG, KIND_TEXT, KIND_LIST, KIND_COUNT, KIND_SECONDS } OptionKind;

typedef struct {
    const char *name;
    char letter;
    OptionKind kind;
    const char *initial;
    const char *commands;
    const char *value_name;
    const char *help;
    size_t offset;
    size_t given_offset;
} OptionInfo;

// Both end with an entry that has no name.
extern const Command command_table[];
extern const OptionInfo option_table[];

bool option_applies(const OptionInfo *option, const Command *command);
// Returns the command to run, or NULL with the exit code after help or a message.
const Command *options_parse(Options *options, int argc, char **argv, int *exit_code);

// Prints "verify-pass: ..." to standard error and returns EXIT_USAGE.
int cli_fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
// The same for a message in a buffer, which it frees.
int cli_fail_with(Buffer *error);
// For a write to standard output that failed with this errno.
int cli_fail_output(int cause);
