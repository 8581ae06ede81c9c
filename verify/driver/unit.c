#include "verify/driver/unit.h"

#include "verify/driver/input.h"

static Module *load(const BatchSpec *spec, const char *path, const Buffer *kept, bool is_target,
                    Buffer *error) {
    const char *opt = spec->subject ? spec->subject->settings.opt : NULL;
    Buffer contents = {0};
    Module *module = NULL;
    if (kept || file_read(path, &contents, error))
        module = (is_target ? input_parse_unchecked : input_parse)(path, kept ? kept : &contents,
                                                                   opt, error);
    buffer_free(&contents);
    if (module)
        pairing_name_globals(module);
    return module;
}

static Function *find_definition(const Module *module, const char *name) {
    Function *function = module_find_function(module, name);
    return function && function->first ? function : NULL;
}

static void add(Unit *unit, const BatchSpec *spec, UnitItem item) {
    if (!spec->function ||
        !strcmp(spec->function + (*spec->function == '@' && *item.name != '@'), item.name))
        VEC_PUSH(&unit->arena, &unit->items, item);
}

// For a name that starts with "src" or "tgt", the same with the other of the two.
static const char *twin_name(Arena *arena, const char *name) {
    if (!strncmp(name, "src", 3) || !strncmp(name, "tgt", 3))
        return arena_format(arena, "%s%s", *name == 's' ? "tgt" : "src", name + 3);
    return NULL;
}

static void list_pairs_in_one_module(Unit *unit, const BatchSpec *spec) {
    for (uint32_t i = 0; i < unit->module->functions.count; i++) {
        Function *function = unit->module->functions.items[i];
        const char *name = function_name(function),
                   *other = function->first ? twin_name(&unit->arena, name) : NULL;
        Function *twin = other ? find_definition(unit->module, other) : NULL;
        if (twin && *name == 's')
            add(unit, spec, (UnitItem){name, function, twin, NULL});
        else if (other && !twin && (!name[3] || name[3] == '_'))
            add(unit, spec,
                (UnitItem){name, NULL, NULL, arena_format(&unit->arena, "there is no @%s", other)});
    }
}

static void list_pairs_in_two_modules(Unit *unit, const BatchSpec *spec) {
    Module *source = unit->module, *target = unit->target_module;
    for (uint32_t i = 0; i < source->functions.count; i++) {
        Function *function = source->functions.items[i];
        const Function *twin = find_definition(target, function_name(function));
        if (function->first)
            add(unit, spec,
                (UnitItem){function_name(function), function, twin,
                           twin ? NULL : "the target lacks the function"});
    }
    for (uint32_t i = 0; i < target->functions.count; i++) {
        const char *name = function_name(target->functions.items[i]);
        if (target->functions.items[i]->first && !find_definition(source, name))
            add(unit, spec, (UnitItem){name, NULL, NULL, "the source lacks the function"});
    }
    for (uint32_t i = 0; i < source->globals.count; i++) {
        const char *name = source->globals.items[i]->value.name;
        if (name && pairing_is_exported(source->globals.items[i]) && !module_find(target, name))
            add(unit, spec, (UnitItem){name, NULL, NULL, "the target lacks the variable"});
    }
    unit->pairing = pairing_new(&unit->arena, source, target, true);
    for (uint32_t i = 0; i < target->globals.count; i++) {
        const char *difference = pairing_unseen_difference(unit->pairing, target->globals.items[i]);
        if (difference)
            add(unit, spec,
                (UnitItem){target->globals.items[i]->value.name, NULL, NULL, difference});
    }
}

bool unit_load(Unit *unit, const BatchSpec *spec, const BatchInput *input,
               const Buffer *const contents[2], Buffer *error) {
    *unit = (Unit){.module = load(spec, input->path, contents[0], false, error)};
    if (!unit->module)
        return false;
    if (input->target_path) {
        unit->target_module = load(spec, input->target_path, contents[1], true, error);
        if (unit->target_module)
            list_pairs_in_two_modules(unit, spec);
        return unit->target_module != NULL;
    }
    if (!spec->subject)
        list_pairs_in_one_module(unit, spec);
    for (uint32_t i = 0; spec->subject && i < unit->module->functions.count; i++) {
        Function *function = unit->module->functions.items[i];
        if (function->first)
            add(unit, spec, (UnitItem){function_name(function), function, NULL, NULL});
    }
    return true;
}

Transformed unit_target(Unit *unit, const UnitItem *item) {
    if (item->obstacle)
        return (Transformed){.verdict = VERDICT_UNKNOWN, .reason = item->obstacle};
    if (!unit->pairing)
        return (Transformed){.target = item->target};
    return pairing_import(unit->pairing, item->source, item->target);
}

void unit_free(Unit *unit) {
    module_free(unit->module);
    module_free(unit->target_module);
    arena_free(&unit->arena);
    *unit = (Unit){0};
}
