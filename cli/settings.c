#include "cli/settings.h"

#include "core/support/spelling.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_JOBS = 1024, LARGEST_BUDGET = 1000000 };

uint64_t settings_memory_limit(const Options *options) {
    return MIN(options->memory, UINT32_MAX) << 20;
}

const char *settings_function(const Options *options) {
    return options->function ? options->function + (*options->function == '@') : NULL;
}

uint32_t settings_jobs(const Options *options) {
    return options->jobs ? (uint32_t)MIN(options->jobs, MOST_JOBS) : pool_default_jobs();
}

SubjectSettings settings_of_subject(const Options *options, const char *passes) {
    return (SubjectSettings){.passes = passes,
                             .opt = options->opt,
                             .opt_arguments = options->opt_arguments,
                             .exec = options->exec,
                             .plugins = options->plugins,
                             .timeout = options->timeout,
                             .memory_limit = settings_memory_limit(options)};
}

const char *settings_own_corpus(const Options *options) {
    const char *installed = arena_format(options->arena, "%s/../share/verify-pass",
                                         file_program_folder(options->arena));
    const char *places[] = {installed, VERIFY_PASS_SOURCE};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char real[PATH_MAX];
        if (realpath(arena_format(options->arena, "%s/corpus/regressions", places[i]), real))
            return arena_strdup(options->arena, real);
    }
    return NULL;
}

bool settings_subject(const Options *options, const char *passes, Subject *subject) {
    SubjectSettings settings = settings_of_subject(options, passes ? passes : "exec");
    Buffer error = {0};
    if (subject_init(options->arena, subject, &settings, &error))
        return true;
    Suggestion command = {.typed = settings.passes};
    for (const Command *known = command_table + 1; known->name; known++)
        suggestion_offer(&command, known->name);
    if (!options->opt && !options->exec && command.nearest && command.distance <= 2 &&
        !strstr(buffer_text(&error), "did you mean")) {
        error.length = 0;
        buffer_printf(&error, "unknown command '%s'", settings.passes);
        suggestion_print(&error, &command, "");
    } else if (access(settings.passes, F_OK) == 0 && strchr(settings.passes, '.')) {
        buffer_puts(&error, "\nThe passes come before the file: verify-pass mem2reg FILE");
    }
    return !cli_fail_with(&error);
}

static PathList split_values(Arena *arena, const PathList *option) {
    PathList words = {0};
    for (uint32_t i = 0; i < option->count; i++)
        for (char *rest = arena_strdup(arena, option->items[i]); rest;)
            VEC_PUSH(arena, &words, strsep(&rest, ","));
    return words;
}

bool settings_lists(const PathList *option, const char *word) {
    Arena arena = {0};
    PathList words = split_values(&arena, option);
    bool found = false;
    for (uint32_t i = 0; i < words.count; i++)
        found |= !strcmp(words.items[i], word);
    arena_free(&arena);
    return found;
}

bool settings_check(const Options *options, CheckSettings *settings) {
    if (!options->budget || options->budget > LARGEST_BUDGET)
        return !cli_fail("--budget takes a number from 1 to %d", LARGEST_BUDGET);
    if (options->given.jobs && !options->jobs)
        return !cli_fail("--jobs takes a number from 1 up");
    *settings = (CheckSettings){.budget = (uint32_t)options->budget,
                                .timeout = options->timeout,
                                .seed = options->seed,
                                .dump_smt = options->dump_smt,
                                .witness = options->witness,
                                .explain = options->explain};
    PathList names = split_values(options->arena, &options->engines);
    for (uint32_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!ladder_engine(name) && strcmp(name, "libfuzzer") != 0 && strcmp(name, "afl") != 0)
            return !cli_fail("unknown engine '%s'; checking has lockstep, concrete, induction, "
                             "bounded, all and cross-check, and fuzzing also libfuzzer and afl",
                             name);
        settings->engines |= ladder_engine(name);
    }
    if (!settings->engines)
        settings->engines = ENGINES_ALL;
    Buffer error = {0};
    return !options->dump_smt || file_make_folder(options->dump_smt, &error) ||
           !cli_fail_with(&error);
}

bool settings_allowed(const Options *options, uint32_t *classes) {
    PathList names = split_values(options->arena, &options->allow);
    *classes = 0;
    for (uint32_t i = 0; i < names.count; i++) {
        uint32_t named = 0;
        for (int id = RELAX_NONE + 1; id < RELAXATION_COUNT; id++)
            if (!strcmp(names.items[i], relaxation_names[id]) || !strcmp(names.items[i], "all"))
                named |= 1U << id;
        *classes |= named;
        if (named)
            continue;
        Buffer error = {0};
        buffer_printf(&error, "unknown class '%s'; --allow takes all", names.items[i]);
        for (int id = RELAX_NONE + 1; id < RELAXATION_COUNT; id++)
            buffer_printf(&error, ", %s", relaxation_names[id]);
        return !cli_fail_with(&error);
    }
    return true;
}

bool settings_shard(const Options *options, uint32_t *index, uint32_t *count) {
    char *end = NULL;
    const char *text = options->shard ? options->shard : "1/1";
    unsigned long first = strtoul(text, &end, 10),
                  second = *end == '/' ? strtoul(end + 1, &end, 10) : 0;
    if (*end || first < 1 || first > second || second > UINT16_MAX)
        return !cli_fail("--shard takes I/N with 1 <= I <= N <= %d, not '%s'", UINT16_MAX, text);
    *index = (uint32_t)first - 1;
    *count = (uint32_t)second;
    return true;
}

bool settings_campaign(const Options *options, double default_seconds, CampaignOptions *campaign) {
    CheckSettings check;
    if (options->size > GEN_LARGEST_SIZE)
        return !cli_fail("--size takes a number up to %d", GEN_LARGEST_SIZE);
    if (options->given.cases && !options->cases)
        return !cli_fail("--cases takes a number from 1 up");
    if (!settings_check(options, &check) ||
        !settings_allowed(options, &campaign->allowed_classes) ||
        !settings_shard(options, &campaign->shard, &campaign->shard_count))
        return false;
    campaign->seed = options->seed;
    campaign->first_case = options->first_case;
    campaign->case_limit = options->cases;
    campaign->seconds = options->given.time ? MAX(options->time, 1e-3)
                        : options->cases    ? 0
                                            : default_seconds;
    campaign->jobs = settings_jobs(options);
    campaign->size = (uint32_t)options->size;
    campaign->budget = check.budget;
    campaign->engines = options->given.engines ? check.engines : 0;
    campaign->timeout = options->given.timeout ? options->timeout : 0;
    campaign->finding_limit = (uint32_t)MIN(options->findings, UINT32_MAX);
    campaign->seeds = options->seeds;
    campaign->out = options->out ? options->out : "fuzz-out";
    return true;
}
