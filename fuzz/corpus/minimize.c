// Workers list each file's features. Then, from the smallest file up, a file is kept if it has a
// feature that no kept one has; a second walk, from the largest down, drops those that the others
// have made redundant.
#include "fuzz/corpus/minimize.h"

#include "core/analysis/loops.h"
#include "fuzz/corpus/shape.h"
#include "fuzz/harness/input.h"
#include "verify/driver/input.h"
#include "verify/driver/pool.h"

#include <stdatomic.h>
#include <stdlib.h>

typedef enum { SEED_MISSING, SEED_READ, SEED_UNREADABLE, SEED_FAILING } SeedState;

typedef struct {
    uint32_t index;
    SeedState state;
    uint64_t size;
    uint64_t hash;
    uint64_t count;
    const uint64_t *features; // in a message, they follow instead
} Seed;

typedef struct {
    Arena *arena;
    const MinimizeSpec *spec;
    _Atomic uint32_t *next; // shared
    Seed *seeds;
} Minimizer;

typedef struct {
    Arena arena;
    Map seen;
    VEC(uint64_t) items;
} Features;

static void add_feature(Features *features, uint64_t feature) {
    if (map_get(&features->seen, feature))
        return;
    map_put(&features->arena, &features->seen, feature, features);
    VEC_PUSH(&features->arena, &features->items, feature);
}

static uint64_t magnitude(uint64_t count) {
    return count ? 64 - (uint64_t)__builtin_clzll(count) : 0;
}

static void add_flow_features(Features *features, uint64_t step, const Function *function) {
    Arena *arena = &features->arena;
    const LoopForest *forest = loops_build(arena, dom_build(arena, cfg_build(arena, function)));
    const Cfg *cfg = forest->tree->cfg;
    FOR_EACH_BLOCK (block, function) {
        const Loop *loop = loop_of(forest, block);
        uint64_t place = !cfg_is_reachable(cfg, block) ? 0
                         : !loop                       ? 1
                                 : 2 * magnitude(loop->depth) + (loop->header == block);
        uint64_t feature =
            hash_mix(hash_mix(step, 2 * place + forest->irreducible), block->last->opcode);
        add_feature(features, hash_mix(feature, magnitude(cfg_predecessors(cfg, block).count)));
    }
}

static void add_step_features(Features *features, const Subject *subject, uint32_t step,
                              const Function **function) {
    Stats *stats = ARENA_NEW(&features->arena, Stats);
    Transformed result;
    subject_apply(&features->arena, subject, step, function, 1, stats, &result);
    uint64_t salt = hash_mix(step + 1, result.target ? 0 : result.verdict);
    add_feature(features, salt);
    for (uint32_t i = 0; i < stats->count; i++)
        add_feature(features, hash_mix(salt ^ hash_bytes(stats->counters[i].name,
                                                         strlen(stats->counters[i].name)),
                                       magnitude(stats->counters[i].count)));
    ShapeChanges changes = result.target ? shape_changes(&features->arena, *function, result.target)
                                         : (ShapeChanges){0};
    for (uint32_t i = 0; i < changes.count; i++)
        add_feature(features,
                    hash_mix(salt ^ changes.items[i].form, changes.items[i].difference > 0));
    if (changes.count)
        add_flow_features(features, salt, *function);
    *function = result.target;
}

static void measure(const MinimizeSpec *spec, Watch *watch, Seed *seed, Features *features) {
    Buffer bytes = {0}, error = {0};
    Module *module = NULL;
    const char *path = spec->paths.items[seed->index];
    if (file_read(path, &bytes, &error)) {
        FuzzTarget target = {.kind = TARGET_PASSES, .passes = spec->subject->settings.passes};
        seed->size = bytes.length;
        seed->hash = hash_bytes(bytes.data, bytes.length);
        module =
            input_is_named_as_ir(path)
                ? input_parse(path, &bytes, spec->subject->settings.opt, &error)
                : input_decode(&target, (Input){(const uint8_t *)bytes.data, bytes.length}).module;
    }
    seed->state = module ? SEED_READ : SEED_UNREADABLE;
    // A pass may declare more functions.
    for (uint32_t i = 0, count = module ? module->functions.count : 0; i < count; i++) {
        const Function *function = module->functions.items[i];
        for (uint32_t step = 0; function && function->first && step < spec->subject->steps.count;
             step++) {
            watch->deadline = clock_seconds() + 2 * spec->subject->settings.timeout;
            add_step_features(features, spec->subject, step, &function);
        }
    }
    watch->deadline = 0;
    module_free(module);
    buffer_free(&bytes);
    buffer_free(&error);
}

static void work(void *context, Worker *worker) {
    const Minimizer *minimizer = context;
    uint32_t *index = worker_state(worker);
    Watch *watch = worker_watch(worker);
    if (watch->losses)
        worker_send(worker, &(Seed){.index = *index, .state = SEED_FAILING}, sizeof(Seed));
    watch->losses = 0;
    while ((*index = atomic_fetch_add(minimizer->next, 1)) < minimizer->spec->paths.count) {
        Seed seed = {.index = *index};
        Features features = {0};
        measure(minimizer->spec, watch, &seed, &features);
        seed.count = features.items.count;
        Buffer message = {0};
        buffer_write(&message, &seed, sizeof seed);
        buffer_write(&message, features.items.items, seed.count * sizeof(uint64_t));
        worker_send(worker, message.data, message.length);
        buffer_free(&message);
        arena_free(&features.arena);
    }
}

static void receive(void *context, const char *message, size_t size) {
    Minimizer *minimizer = context;
    Seed seed;
    memcpy(&seed, message, sizeof seed);
    seed.features = arena_copy(minimizer->arena, message + sizeof seed, size - sizeof seed);
    minimizer->seeds[seed.index] = seed;
}

static int by_size(const void *left, const void *right) {
    const Seed *a = left, *b = right;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// How many kept seeds have the feature.
static uint32_t *holders(Arena *arena, Map *counts, uint64_t feature) {
    if (!map_get(counts, feature))
        map_put(arena, counts, feature, ARENA_NEW(arena, uint32_t));
    return map_get(counts, feature);
}

// Whether some feature of the seed has just that many holders.
static bool has_rare_feature(Arena *arena, Map *counts, const Seed *seed, uint32_t rarity) {
    for (uint64_t i = 0; i < seed->count; i++)
        if (*holders(arena, counts, seed->features[i]) == rarity)
            return true;
    return false;
}

static void count_holder(Arena *arena, Map *counts, const Seed *seed, int change) {
    for (uint64_t i = 0; i < seed->count; i++)
        *holders(arena, counts, seed->features[i]) += (uint32_t)change;
}

static void choose(Arena *arena, const MinimizeSpec *spec, Seed *seeds, Minimized *result) {
    Map counts = {0};
    VEC(const Seed *) chosen = {0};
    qsort(seeds, spec->paths.count, sizeof *seeds, by_size);
    for (const Seed *seed = seeds; seed < seeds + spec->paths.count; seed++) {
        result->unreadable += seed->state == SEED_UNREADABLE;
        result->failing += seed->state == SEED_FAILING;
        if (seed->state != SEED_FAILING && !has_rare_feature(arena, &counts, seed, 0))
            continue;
        count_holder(arena, &counts, seed, 1);
        VEC_PUSH(arena, &chosen, seed);
    }
    result->features = counts.count;
    while (chosen.count) {
        const Seed *seed = VEC_POP(&chosen);
        if (seed->state == SEED_FAILING || has_rare_feature(arena, &counts, seed, 1))
            VEC_PUSH(arena, &result->kept, spec->paths.items[seed->index]);
        else
            count_holder(arena, &counts, seed, -1);
    }
}

int minimize_run(Arena *arena, const MinimizeSpec *spec, Minimized *result) {
    Minimizer minimizer = {arena, spec, shared_memory_new(sizeof *minimizer.next),
                           ARENA_ARRAY(arena, Seed, spec->paths.count)};
    int status = pool_run(&(PoolSpec){.jobs = spec->jobs,
                                      .memory_limit = spec->subject->settings.memory_limit,
                                      .shared_queue = true,
                                      .state_size = sizeof(uint32_t),
                                      .context = &minimizer,
                                      .work = work,
                                      .receive = receive});
    shared_memory_free((void *)minimizer.next, sizeof *minimizer.next);
    *result = (Minimized){0};
    if (status == 0)
        choose(arena, spec, minimizer.seeds, result);
    return status;
}
