// With seeds, three batches of four mutate the functions of one seed file, which also gives the
// batch its data layout; the fourth is generated as without seeds.
#include "fuzz/campaign/cases.h"

#include "core/ir/clone.h"
#include "core/ir/wellformed.h"
#include "fuzz/mutate/mutate.h"
#include "verify/driver/input.h"

#include <inttypes.h>
#include <stdio.h>

static bool read_seeds(Cases *cases, const CampaignOptions *options, Buffer *error) {
    PathList paths = {0};
    if (!input_list(&cases->arena, options->seeds, &paths, error))
        return false;
    for (uint32_t i = 0; i < paths.count; i++) {
        Buffer complaint = {0};
        Module *module = input_load(paths.items[i], options->subject->settings.opt, &complaint);
        if (!module)
            fprintf(stderr, "verify-pass: skipping a seed: %.*s\n",
                    (int)strcspn(buffer_text(&complaint), "\n"), buffer_text(&complaint));
        buffer_free(&complaint);
        if (!module)
            continue;
        pairing_name_globals(module);
        VEC_PUSH(&cases->arena, &cases->modules, module);
        for (uint32_t k = 0; k < module->functions.count; k++) {
            Function *function = module->functions.items[k];
            // A copy under another name could not use the addresses of its own blocks.
            if (function->first && !function_has_taken_address(function))
                VEC_PUSH(&cases->arena, &cases->functions, function);
        }
    }
    if (!cases->functions.count)
        buffer_printf(error, "%s: no function to use as a seed", options->seeds);
    return cases->functions.count;
}

bool cases_open(Cases *cases, const CampaignOptions *options, Buffer *error) {
    const Subject *subject = options->subject;
    *cases = (Cases){.seed = options->seed};
    cases->generator = (GenOptions){gen_profiles_for(subject->settings.passes),
                                    subject->llvm_version, options->size, false};
    return !options->seeds || read_seeds(cases, options, error);
}

void cases_close(Cases *cases) {
    for (uint32_t i = 0; i < cases->modules.count; i++)
        module_free(cases->modules.items[i]);
    arena_free(&cases->arena);
}

static Choices batch_choices(const Cases *cases, uint64_t number) {
    return choices_from_seed(~cases->seed, number - number % CAMPAIGN_BATCH);
}

// The index of a function in the batch's seed file; UINT32_MAX for a generated batch.
static uint32_t batch_seed(const Cases *cases, uint64_t number) {
    if (!cases->functions.count || number / CAMPAIGN_BATCH % 4 == 3)
        return UINT32_MAX;
    Choices choices = batch_choices(cases, number);
    return choose_below(&choices, cases->functions.count);
}

Module *cases_new_module(const Cases *cases, Arena *scratch, uint64_t number) {
    uint32_t seed = batch_seed(cases, number);
    if (seed != UINT32_MAX)
        return importer_destination(
            importer_for_new_module(scratch, function_module(cases->functions.items[seed])));
    Choices choices = batch_choices(cases, number);
    return gen_empty_module(&cases->generator, &choices);
}

// A function of the same file as the one at `index`.
static const Function *neighbour(const Cases *cases, uint32_t index, Choices *choices) {
    const Function *function = cases->functions.items[index];
    uint32_t reach = function_module(function)->functions.count;
    for (uint32_t tries = 0; tries < 8; tries++) {
        uint32_t other = index + choose_below(choices, 2 * reach) - reach;
        if (other < cases->functions.count &&
            function_module(cases->functions.items[other]) == function_module(function))
            return cases->functions.items[other];
    }
    return function;
}

static Function *copy_seed(Arena *scratch, Module *module, const Function *seed) {
    Function *copy = import_function(importer_new(scratch, module, function_module(seed)), seed);
    copy->global.linkage = LINKAGE_EXTERNAL;
    copy->global.comdat = NULL;
    return copy;
}

static Function *mutate_seed(const Cases *cases, Arena *scratch, Module *module,
                             const Function *seed, Choices *choices) {
    Function *function = copy_seed(scratch, module, seed);
    if (choose_percent(choices, 15)) {
        uint32_t donor = choose_below(choices, cases->functions.count);
        mutate_crossover(scratch, function, cases->functions.items[donor], choices);
    }
    if (!choose_percent(choices, 3))
        mutate_function(scratch, function, &cases->generator, choices);
    // Real code has corners that the mutator does not know; a pass must never be blamed for them.
    Buffer fault = {0};
    bool is_valid = wellformed_function(function, &fault, NULL);
    buffer_free(&fault);
    return is_valid ? function : copy_seed(scratch, module, seed);
}

Function *cases_add(const Cases *cases, Arena *scratch, Module *module, uint64_t number) {
    Choices choices = choices_from_seed(cases->seed, number);
    uint32_t seed = batch_seed(cases, number);
    const char *name =
        arena_format(scratch, seed == UINT32_MAX ? "f%" PRIu64 : "mutant.%" PRIu64, number);
    if (seed == UINT32_MAX)
        return gen_function(scratch, module, name, &cases->generator, &choices);
    Function *function =
        mutate_seed(cases, scratch, module, neighbour(cases, seed, &choices), &choices);
    while (module_find(module, name))
        name = arena_format(scratch, "%s_", name);
    function->global.value.name = arena_strdup(&module->arena, name);
    module_add(&function->global);
    return function;
}
