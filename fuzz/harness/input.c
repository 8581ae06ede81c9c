// Inputs of the coverage-guided targets. This file needs no checker, so that AFL++'s mutator
// library stays small.
#include "fuzz/harness/input.h"

#include "core/text/parse.h"
#include "core/text/print.h"
#include "fuzz/mutate/mutate.h"

#include <stdio.h>
#include <stdlib.h>

enum { LONGEST_PIPELINE = 4 };
static const char passes_mark[] = "; passes: ";

static const FuzzTarget targets[] = {
#define TARGET(name, kind, passes) {name, TARGET_##kind, passes},
#include "fuzz/harness/targets.def"
};

const FuzzTarget *target_find(const char *name) {
    for (uint32_t i = 0; i < COUNT_OF(targets); i++)
        if (!strcmp(targets[i].name, name))
            return &targets[i];
    return NULL;
}

FuzzTarget target_from_environment(const char *name) {
    FuzzTarget target = *target_find(name && target_find(name) ? name : "pipeline");
    if (getenv(PASSES_VARIABLE))
        target.passes = getenv(PASSES_VARIABLE);
    return target;
}

const FuzzTarget *target_for_passes(const char *passes) {
    for (uint32_t i = 0; i < COUNT_OF(targets); i++)
        if (targets[i].passes && !strcmp(targets[i].passes, passes))
            return &targets[i];
    return target_find("pipeline");
}

bool input_is_text(Input input) {
    return input.size && memmem(input.bytes, input.size, "define", strlen("define"));
}

static void draw_passes(Choices *choices, Decoded *decoded) {
    size_t length = 0;
    for (uint32_t left = 1 + choose_below(choices, LONGEST_PIPELINE); left; left--) {
        uint16_t weights[COUNT_OF(targets)];
        // The statepoint rewrite comes last, as it does in a compiler.
        for (uint32_t i = 0; i < COUNT_OF(targets); i++)
            weights[i] =
                targets[i].passes && (left == 1 || strcmp(targets[i].name, "statepoints") != 0);
        const char *pass = targets[choose_weighted(choices, weights, COUNT_OF(targets))].passes;
        length += snprintf(decoded->passes + length, sizeof decoded->passes - length, "%s%s",
                           length ? "," : "", pass);
    }
}

static bool read_passes(Input input, Decoded *decoded) {
    const uint8_t *mark = memmem(input.bytes, input.size, passes_mark, strlen(passes_mark));
    if (!mark)
        return false;
    const uint8_t *first = mark + strlen(passes_mark);
    const uint8_t *end = memchr(first, '\n', input.bytes + input.size - first);
    return end &&
           snprintf(decoded->passes, sizeof decoded->passes, "%.*s", (int)(end - first), first) > 0;
}

Decoded input_decode(const FuzzTarget *target, Input input) {
    Decoded decoded = {0};
    bool is_text = input_is_text(input);
    Choices choices =
        is_text ? choices_from_seed(input.size, 0) : choices_from_bytes(input.bytes, input.size);
    if (target->passes)
        snprintf(decoded.passes, sizeof decoded.passes, "%s", target->passes);
    else if (!is_text || !read_passes(input, &decoded))
        draw_passes(&choices, &decoded);
    if (is_text) {
        Buffer error = {0};
        decoded.module =
            parse_module("input", (const char *)input.bytes, input.size, PARSE_CHECKED, &error);
        buffer_free(&error);
        return decoded;
    }
    GenOptions options = {.profiles = gen_profiles_for(decoded.passes)};
    Arena scratch = {0};
    decoded.module = gen_empty_module(&options, &choices);
    gen_function(&scratch, decoded.module, "f", &options, &choices);
    arena_free(&scratch);
    return decoded;
}

void input_print(Buffer *out, const FuzzTarget *target, const Decoded *decoded) {
    if (!target->passes)
        buffer_printf(out, "%s%s\n", passes_mark, decoded->passes);
    print_module(out, decoded->module);
}

// NULL where the module has none.
static Function *any_definition(const Module *module, Choices *choices) {
    Function *chosen = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; module && i < module->functions.count; i++)
        if (module->functions.items[i]->first && !choose_below(choices, ++count))
            chosen = module->functions.items[i];
    return chosen;
}

static bool mutate_module(const FuzzTarget *target, Decoded *decoded, Input other,
                          Choices *choices) {
    Function *function = any_definition(decoded->module, choices);
    if (!function)
        return false;
    if (!target->passes && choose_percent(choices, 10))
        draw_passes(choices, decoded);
    Arena scratch = {0};
    Module *second = other.size ? input_decode(target, other).module : NULL;
    const Function *donor = any_definition(second, choices);
    GenOptions options = {.profiles = gen_profiles_for(decoded->passes)};
    bool changed = (donor && mutate_crossover(&scratch, function, donor, choices)) ||
                   mutate_function(&scratch, function, &options, choices);
    arena_free(&scratch);
    if (second)
        module_free(second);
    return changed;
}

bool input_mutate(const FuzzTarget *target, Input input, Input other, uint64_t seed, Buffer *out) {
    Choices choices = choices_from_seed(seed, 0);
    // Byte mutations suit a stream of choices, and the parser; other text they only break.
    uint32_t percent = !input_is_text(input) ? 10 : target->kind == TARGET_PARSER ? 30 : 97;
    if (target->kind == TARGET_SSA_UPDATER || !choose_percent(&choices, percent))
        return false;
    Decoded decoded = input_decode(target, input);
    if (!decoded.module)
        return false;
    bool changed = mutate_module(target, &decoded, other, &choices);
    if (changed)
        input_print(out, target, &decoded);
    module_free(decoded.module);
    return changed;
}
