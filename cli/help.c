#include "cli/help.h"

static const char about[] =
    "checks that a compiler pass leaves LLVM IR with the meaning that it had";

static const char *const verdict_help[VERDICT_COUNT] = {
    "the pass changed nothing that has meaning",
    "the target refines the source for every input and any number of iterations",
    "the same up to a stated number of iterations, and no concrete run differed",
    "no difference in a stated number of concrete runs",
    "nothing could be established; the reason is named",
    "a miscompilation, with a replayed counterexample",
    "the pass produced ill-formed IR",
    "the pass crashed or hung",
    "the checker or Z3 failed: our fault, not the pass's",
};

static const char *const exit_help[] = {
    "every verdict is acceptable; a campaign found nothing",
    "something is refuted, invalid or crashed",
    "bad usage or unreadable input",
    "no fault, but some verdict is weaker than --accept",
    "no fault, but some verdict is error",
};

typedef struct {
    FILE *out;
    bool roff;
    Arena arena;
} Page;

static void put_text(const Page *page, const char *text) {
    for (; *text; text++) {
        if (page->roff && (*text == '-' || *text == '\\'))
            fputc('\\', page->out);
        fputc(*text, page->out);
    }
}

static void heading(const Page *page, const char *title) {
    fprintf(page->out, page->roff ? ".SH \"%s\"\n" : "\n%s:\n", title);
}

static void entry(const Page *page, const char *term, const char *meaning) {
    enum { COLUMN = 22 };
    fputs(page->roff ? ".TP\n.B " : "  ", page->out);
    put_text(page, term);
    if (page->roff)
        fputs("\n\\&", page->out);
    else if (strlen(term) < COLUMN - 1)
        fprintf(page->out, "%*s", COLUMN - (int)strlen(term), "");
    else
        fprintf(page->out, "\n  %*s", COLUMN, "");
    put_text(page, meaning);
    fputc('\n', page->out);
}

static void list_commands(Page *page, const Command *only) {
    heading(page, page->roff ? "SYNOPSIS" : "Usage");
    for (const Command *command = command_table; command->name; command++) {
        const char *word =
            command == command_table ? "" : arena_format(&page->arena, "%s ", command->name);
        if (!only || command == only)
            entry(page, arena_format(&page->arena, "verify-pass %s%s", word, command->operands),
                  command->summary);
    }
}

static void list_options(Page *page, const char *title, const Command *command,
                         const Command *unless) {
    bool first = true;
    for (const OptionInfo *option = option_table; option->name; option++) {
        if (!option_applies(option, command) || (unless && option_applies(option, unless)))
            continue;
        if (first)
            heading(page, title);
        first = false;
        Arena *arena = &page->arena;
        const char *letter = option->letter ? arena_format(arena, "-%c, ", option->letter) : "";
        const char *value =
            option->value_name ? arena_format(arena, " %s", option->value_name) : "";
        entry(page, arena_format(arena, "%s--%s%s", letter, option->name, value),
              option->initial
                  ? arena_format(arena, "%s (default: %s)", option->help, option->initial)
                  : option->help);
    }
}

static void list_reference(Page *page) {
    heading(page,
            page->roff ? "PASSES" : "Passes (a comma-separated list; a FILE may be a folder or -)");
    PassRegistry registry = registry_builtin(&page->arena);
    for (uint32_t i = 0; i < registry.count; i++)
        entry(page, registry.items[i]->name, registry.items[i]->summary);
    heading(page, page->roff ? "VERDICTS" : "Verdicts");
    for (int i = 0; i < VERDICT_COUNT; i++)
        entry(page, verdict_names[i], verdict_help[i]);
    heading(page, page->roff
                      ? "KNOWN CLASSES"
                      : "Known classes (the relaxed rule under which a refutation disappears)");
#define X(id, name, rule) entry(page, name, rule);
    RELAXATIONS(X)
#undef X
    heading(page, page->roff ? "EXIT STATUS" : "Exit codes");
    for (size_t i = 0; i < COUNT_OF(exit_help); i++)
        entry(page, arena_format(&page->arena, "%zu", i), exit_help[i]);
}

void help_print(FILE *out, const Command *command) {
    Page page = {.out = out};
    fprintf(out, "verify-pass %s.\n", about);
    list_commands(&page, command);
    list_options(&page,
                 command ? "Options"
                         : "Options for checking (for the others: verify-pass COMMAND --help)",
                 command ? command : command_table, NULL);
    if (!command)
        list_reference(&page);
    arena_free(&page.arena);
}

static void generate_manual(Page *page) {
    fprintf(page->out,
            ".TH VERIFY-PASS 1 \"\" \"verify-pass " VERIFY_PASS_VERSION
            "\"\n.SH NAME\nverify-pass \\- %s\n",
            about);
    list_commands(page, NULL);
    list_options(page, "OPTIONS", command_table, NULL);
    for (const Command *command = command_table + 1; command->name; command++)
        list_options(page, arena_format(&page->arena, "FURTHER OPTIONS OF %s", command->name),
                     command, command_table);
    list_reference(page);
}

static void generate_completion(Page *page) {
    FILE *out = page->out;
    PassRegistry registry = registry_builtin(&page->arena);
    fputs("# shellcheck shell=bash\n_verify_pass() {\n  local word=${COMP_WORDS[COMP_CWORD]} words "
          "passes='",
          out);
    for (uint32_t i = 0; i < registry.count; i++)
        fprintf(out, "%s ", registry.items[i]->name);
    fputs("'\n  case $COMP_CWORD:${COMP_WORDS[1]}:$word in\n", out);
    for (size_t i = 1;; i++) {
        const Command *command = command_table[i].name ? &command_table[i] : command_table;
        fprintf(out, "    *:%s:-*) words='--help", command == command_table ? "*" : command->name);
        for (const OptionInfo *option = option_table; option->name; option++)
            if (option_applies(option, command))
                fprintf(out, " --%s", option->name);
        fputs("' ;;\n", out);
        if (command == command_table)
            break;
        if (!strncmp(command->operands, "PASS", 4))
            fprintf(out, "    2:%s:*) words=$passes ;;\n", command->name);
    }
    fputs("    1:*) words=\"$passes", out);
    for (const Command *command = command_table + 1; command->name; command++)
        fprintf(out, " %s", command->name);
    fputs("\" ;;\n  esac\n  mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n}\n"
          "complete -o default -F _verify_pass verify-pass\n",
          out);
}

bool help_generate(FILE *out, const char *kind) {
    Page page = {.out = out, .roff = !strcmp(kind, "man")};
    if (page.roff)
        generate_manual(&page);
    else if (!strcmp(kind, "bash"))
        generate_completion(&page);
    arena_free(&page.arena);
    return page.roff || !strcmp(kind, "bash");
}
