// From the options that several commands share to what the libraries take. Each call prints its
// own message on failure, after which the command returns EXIT_USAGE.
#pragma once

#include "cli/options.h"
#include "fuzz/campaign/campaign.h"

SubjectSettings settings_of_subject(const Options *options, const char *passes);
// The regression corpus that came with the program, installed or in its source tree; or NULL.
const char *settings_own_corpus(const Options *options);
// `passes` may be NULL with --exec.
bool settings_subject(const Options *options, const char *passes, Subject *subject);
// Leaves the names "libfuzzer" and "afl" in --engine to the caller.
bool settings_check(const Options *options, CheckSettings *settings);
// A bit for each Relaxation that --allow names.
bool settings_allowed(const Options *options, uint32_t *classes);
// Whether a repeatable option with comma-separated values holds the word.
bool settings_lists(const PathList *option, const char *word);
// --shard I/N, with the index counted from 0. Without the option, 0 of 1.
bool settings_shard(const Options *options, uint32_t *index, uint32_t *count);
uint64_t settings_memory_limit(const Options *options);
// The name in --function, less the @ that IR writes before it; or NULL.
const char *settings_function(const Options *options);
uint32_t settings_jobs(const Options *options);
// All but the subject and the callbacks. `default_seconds` holds without --time and --cases.
bool settings_campaign(const Options *options, double default_seconds, CampaignOptions *campaign);
