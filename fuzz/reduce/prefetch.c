// Candidates whose text is the same outside their function share their globals, which keeps the
// names that a witness uses. Any other gets copies of its own.
#include "fuzz/reduce/prefetch.h"

#include "core/ir/clone.h"
#include "core/ir/library.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "fuzz/reduce/edit.h"

typedef struct {
    Prefetch *prefetch;
    uint64_t context; // of the first candidate
    VEC(const Function *) sources;
    VEC(uint64_t) hashes;
} Batch;

static Function *only_definition(const Module *module) {
    Function *only = NULL;
    FOR_EACH_DEFINITION(function, module) {
        if (only || function_has_taken_address(function))
            return NULL;
        only = function;
    }
    return only;
}

static uint64_t hash_context(const Module *module, const Function *function, Arena *arena) {
    Module rest = *module;
    rest.functions = (FunctionList){0};
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i] != function)
            VEC_PUSH(arena, &rest.functions, module->functions.items[i]);
    Buffer text = {0};
    print_module(&text, &rest);
    uint64_t hash = hash_bytes(buffer_text(&text), text.length);
    buffer_free(&text);
    return hash;
}

static bool same_text(const char *a, const char *b) {
    return a && b ? !strcmp(a, b) : a == b;
}

// An intrinsic's name gives its type and attributes. A library function's gives its meaning.
static bool copy_globals_apart(Arena *arena, Importer *importer, const Module *module,
                               uint32_t number) {
    for (uint32_t i = 0; i < module->functions.count; i++)
        if (library_is_known(module->functions.items[i]))
            return false;
    for (uint32_t i = 0; i < module_listed_count(module); i++) {
        const Global *global = module_listed(module, i);
        const Function *function = value_as_function(&global->value);
        if (!function || (!function->first && function->intrinsic == INTRINSIC_NONE))
            import_global_apart(
                importer, global,
                arena_format(arena, "%s.of.candidate%u", global->value.name, number));
    }
    return true;
}

static void add(Batch *batch, Module *module, uint64_t hash) {
    Prefetch *prefetch = batch->prefetch;
    Arena *arena = &prefetch->arena;
    Function *function = only_definition(module);
    if (!function || module->named_metadata.count)
        return;
    pairing_name_globals(module);
    uint64_t context = hash_context(module, function, arena);
    if (!prefetch->module) {
        prefetch->module = importer_destination(importer_for_new_module(arena, module));
        batch->context = context;
    }
    Importer *importer = importer_new(arena, prefetch->module, module);
    if (!same_text(module->triple, prefetch->module->triple) ||
        !same_text(module->layout.text, prefetch->module->layout.text) ||
        (context != batch->context &&
         !copy_globals_apart(arena, importer, module, batch->sources.count)))
        return;
    Function *copy = import_function(importer, function);
    AttrList *attrs = &copy->global.attrs;
    attrs->function = attr_without(prefetch->module, attrs->function, ATTR_OPTNONE);
    value_set_name(
        &copy->global.value,
        arena_format(arena, "%s.as.candidate%u", function_name(function), batch->sources.count));
    if (module_find(prefetch->module, function_name(copy)))
        return;
    module_add(&copy->global);
    VEC_PUSH(arena, &batch->sources, copy);
    VEC_PUSH(arena, &batch->hashes, hash);
}

void prefetch_run(Prefetch *prefetch, const Subject *subject, const Buffer *texts, uint32_t count) {
    prefetch_free(prefetch);
    Arena *arena = &prefetch->arena;
    Batch batch = {.prefetch = prefetch};
    Buffer error = {0};
    for (uint32_t i = 0; i < count; i++) {
        Module *module =
            parse_module("candidate", texts[i].data, texts[i].length, PARSE_UNCHECKED, &error);
        REQUIRE(module);
        add(&batch, module, hash_bytes(texts[i].data, texts[i].length));
        module_free(module);
    }
    Transformed *results = ARENA_ARRAY(arena, Transformed, batch.sources.count);
    subject_apply(arena, subject, MAX(subject->spellings.count, 1) - 1, batch.sources.items,
                  batch.sources.count, NULL, results);
    for (uint32_t i = 0; i < batch.sources.count; i++)
        map_put(arena, &prefetch->results, batch.hashes.items[i],
                arena_copy(arena, &(Prefetched){batch.sources.items[i], results[i]},
                           sizeof(Prefetched)));
}

const Prefetched *prefetch_find(const Prefetch *prefetch, const Buffer *text) {
    return map_get(&prefetch->results, hash_bytes(text->data, text->length));
}

void prefetch_free(Prefetch *prefetch) {
    module_free(prefetch->module);
    arena_free(&prefetch->arena);
    *prefetch = (Prefetch){0};
}
