// Profiles and swarm testing. Each case switches some features and some statements off or up:
// a fault that needs much of one thing and none of another is out of reach of an even mix.
#include "fuzz/gen/state.h"

static const uint8_t feature_odds[FEATURE_COUNT][PROFILE_COUNT] = {
#define FEATURE(name, ...) {__VA_ARGS__},
#define STATEMENT(...)
#include "fuzz/gen/profile.def"
};

static const struct {
    void (*write)(Gen *g);
    uint8_t weights[PROFILE_COUNT];
} statements[STATEMENT_COUNT] = {
#define FEATURE(...)
#define STATEMENT(name, ...) {gen_##name, {__VA_ARGS__}},
#include "fuzz/gen/profile.def"
};

static const char *const pass_names[] = {
    [PROFILE_MEM2REG] = "mem2reg",
    [PROFILE_SROA] = "sroa",
    [PROFILE_INDVARS] = "indvars",
    [PROFILE_STATEPOINTS] = "rewrite-statepoints-for-gc",
    [PROFILE_LCSSA] = "lcssa",
    [PROFILE_LOOP_SIMPLIFY] = "loop-simplify",
    [PROFILE_LOOP_ROTATE] = "loop-rotate",
    [PROFILE_LICM] = "licm",
};

enum {
    GENERAL_PROFILES = ((1 << PROFILE_COUNT) - 1) & ~(1 << PROFILE_STATEPOINTS),
    // A statement this heavy is what its profile is about, and is never switched off.
    ESSENTIAL_WEIGHT = 22,
    STRESSED_PERCENT = 25,
};

static uint32_t profiles_of_pass(const char *name, size_t length) {
    for (uint32_t i = 0; i < COUNT_OF(pass_names); i++)
        if (strlen(pass_names[i]) == length && !memcmp(pass_names[i], name, length))
            return 1U << i;
    return GENERAL_PROFILES;
}

uint32_t gen_profiles_for(const char *passes) {
    uint32_t profiles = 0;
    for (const char *at = passes ? passes : ""; *at;) {
        size_t length = strcspn(at, ",()<> ");
        const char *after = at + length;
        if (*after == '<')
            after += strcspn(after, ">");
        after += *after == '>';
        bool is_adaptor = *after == '(';
        if (length && !is_adaptor)
            profiles |= profiles_of_pass(at, length);
        at = after + (*after != '\0');
    }
    if (profiles & (profiles - 1))
        profiles |= 1U << PROFILE_MIXED;
    return profiles ? profiles : GENERAL_PROFILES;
}

// Each feature brings instructions of its own, so a small function has fewer of them.
static uint32_t odds_at_size(const Gen *g, uint32_t odds) {
    return odds > 90 || g->is_splice ? odds
                                     : odds * MIN(g->size, GEN_DEFAULT_SIZE) / GEN_DEFAULT_SIZE;
}

void gen_draw_profile(Gen *g, uint32_t profiles) {
    uint16_t allowed[PROFILE_COUNT];
    for (uint32_t i = 0; i < PROFILE_COUNT; i++)
        allowed[i] = ((profiles >> i) & 1) * (i >= PROFILE_MIXED ? 3 : 1);
    Profile profile = choose_weighted(g->choices, allowed, PROFILE_COUNT);
    for (uint32_t i = 0; i < FEATURE_COUNT; i++) {
        if (!gen_chance(g, odds_at_size(g, feature_odds[i][profile])))
            continue;
        g->features |= UINT64_C(1) << i;
        g->stressed |= (uint64_t)gen_chance(g, STRESSED_PERCENT) << i;
    }
    static const uint8_t factors[] = {1, 1, 1, 1, 0, 0, 0, 2, 2, 5};
    for (uint32_t i = 0; i < STATEMENT_COUNT; i++) {
        uint32_t weight = statements[i].weights[profile];
        uint32_t factor = GEN_PICK(g, factors);
        g->weights[i] = weight * MAX(factor, weight >= ESSENTIAL_WEIGHT);
    }
}

void gen_statements(Gen *g, uint32_t count) {
    // A statement that does not fit is drawn again, but not for ever.
    for (uint32_t tries = 4 * count; count && tries; tries--) {
        uint32_t before = g->function->value_count;
        if (before >= g->value_limit || choices_are_spent(g->choices))
            return;
        statements[choose_weighted(g->choices, g->weights, STATEMENT_COUNT)].write(g);
        count -= g->function->value_count != before;
    }
}
