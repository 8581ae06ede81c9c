#include "core/ir/module.h"

Module *module_new(void) {
    Arena arena = {0};
    Module *module = ARENA_NEW(&arena, Module);
    module->arena = arena;
    layout_set(module, NULL, NULL);
    return module;
}

void module_free(Module *module) {
    if (!module)
        return;
    arena_free(&module->bodies);
    Arena arena = module->arena;
    arena_free(&arena);
}

typedef struct {
    const char *text;
    size_t length;
} Slice;

static bool same_text(const void *item, const void *wanted) {
    const Slice *a = item, *b = wanted;
    return a->length == b->length && (!a->length || !memcmp(a->text, b->text, a->length));
}

const char *module_string(Module *module, const char *text, size_t length) {
    uint64_t hash = hash_bytes(text, length);
    Slice *kept = map_find(&module->strings, hash, same_text, &(Slice){text, length});
    if (!kept) {
        kept = ARENA_NEW(&module->arena, Slice);
        *kept = (Slice){arena_strndup(&module->arena, text, length), length};
        map_add(&module->arena, &module->strings, hash, kept);
    }
    return kept->text;
}

// A symbol outlives its global, since a Map cannot forget.
typedef struct {
    const char *name;
    Global *global;
} Symbol;

static bool has_name(const void *item, const void *name) {
    return !strcmp(((const Symbol *)item)->name, name);
}

static Symbol *find_symbol(const Module *module, const char *name) {
    return map_find(&module->symbols, hash_bytes(name, strlen(name)), has_name, name);
}

static void bind_name(Module *module, const char *name, Global *global) {
    if (!name)
        return;
    Symbol *symbol = find_symbol(module, name);
    if (!symbol) {
        symbol = ARENA_NEW(&module->arena, Symbol);
        symbol->name = name;
        map_add(&module->arena, &module->symbols, hash_bytes(name, strlen(name)), symbol);
    }
    REQUIRE(!global || !symbol->global);
    symbol->global = global;
}

Global *module_find(const Module *module, const char *name) {
    const Symbol *symbol = find_symbol(module, name);
    return symbol ? symbol->global : NULL;
}

Function *module_find_function(const Module *module, const char *name) {
    Global *global = module_find(module, name);
    return global ? value_as_function(&global->value) : NULL;
}

Global *global_new(Module *module, GlobalKind kind, const char *name, Type *content_type,
                   uint32_t address_space) {
    Global *global =
        arena_alloc(&module->arena, kind == GLOBAL_FUNCTION ? sizeof(Function) : sizeof(Global));
    global->value.kind = VALUE_GLOBAL;
    global->value.id = module->global_count++;
    global->value.type = type_ptr(module, address_space);
    value_set_name(&global->value, name);
    global->kind = kind;
    global->content_type = content_type;
    global->module = module;
    return global;
}

Function *function_new(Module *module, const char *name, Type *type, uint32_t address_space) {
    Function *function = (Function *)global_new(module, GLOBAL_FUNCTION, name, type, address_space);
    function->intrinsic = intrinsic_lookup(function_name(function));
    if (type)
        function_set_type(function, type);
    return function;
}

void function_set_type(Function *function, Type *type) {
    Arena *arena = &function_module(function)->arena;
    uint32_t count = (uint32_t)type->count;
    Argument *arguments = ARENA_ARRAY(arena, Argument, count);
    function->global.content_type = type;
    function->arguments = ARENA_ARRAY(arena, Value *, count);
    function->argument_count = function->value_count = count;
    for (uint32_t i = 0; i < count; i++) {
        arguments[i] =
            (Argument){{.kind = VALUE_ARGUMENT, .id = i, .type = type->members[i]}, function};
        function->arguments[i] = &arguments[i].value;
    }
}

void module_add(Global *global) {
    Module *module = global->module;
    bind_name(module, global->value.name, global);
    if (global->kind == GLOBAL_FUNCTION)
        VEC_PUSH(&module->arena, &module->functions, (Function *)global);
    else
        VEC_PUSH(&module->arena, &module->globals, global);
}

#define REMOVE_FROM(vec, item)                          \
    do {                                                \
        uint32_t kept = 0;                              \
        for (uint32_t i = 0; i < (vec)->count; i++)     \
            if ((vec)->items[i] != (item))              \
                (vec)->items[kept++] = (vec)->items[i]; \
        (vec)->count = kept;                            \
    } while (0)

static bool owns_name(const Global *global) {
    return global->value.name && module_find(global->module, global->value.name) == global;
}

void module_remove(Global *global) {
    Module *module = global->module;
    if (owns_name(global))
        bind_name(module, global->value.name, NULL);
    if (global->kind == GLOBAL_FUNCTION)
        REMOVE_FROM(&module->functions, (Function *)global);
    else
        REMOVE_FROM(&module->globals, global);
}

void module_rename(Global *global, const char *name) {
    if (owns_name(global))
        bind_name(global->module, global->value.name, NULL);
    value_set_name(&global->value, name);
    bind_name(global->module, global->value.name, global);
    Function *function = value_as_function(&global->value);
    if (function)
        function->intrinsic = intrinsic_lookup(function_name(function));
}

Function *module_declare(Module *module, const char *name, Type *type) {
    Function *function = module_find_function(module, name);
    if (!function) {
        function = function_new(module, name, type, module->layout.program_space);
        module_add(&function->global);
    }
    return function;
}
