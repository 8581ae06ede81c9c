#include "fuzz/reduce/hint.h"

#include "verify/interp/witness.h"

// The interpreter takes no larger argument, so beyond this the count does not matter.
enum { MOST_SCALARS = 1 << 16 };

static uint64_t scalar_count(const Type *type) {
    if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR)
        return MIN(MIN(type->count, MOST_SCALARS) * scalar_count(type->element), MOST_SCALARS);
    uint64_t count = type->kind != TYPE_STRUCT;
    for (uint64_t i = 0; type->kind == TYPE_STRUCT && i < type->count && count < MOST_SCALARS; i++)
        count += scalar_count(type->members[i]);
    return count;
}

void hint_remember(Arena *arena, Hint *hint, const char *witness, const Function *function) {
    *hint = (Hint){.witness = witness && function ? arena_strdup(arena, witness) : NULL};
    for (uint32_t i = 0; hint->witness && i < function->argument_count; i++) {
        const Value *argument = function->arguments[i];
        VEC_PUSH(arena, &hint->arguments,
                 (HintArgument){arena_strdup(arena, argument->name ? argument->name : ""),
                                scalar_count(argument->type)});
    }
}

static DatumList carry_arguments(Arena *arena, const Hint *hint, const DatumList *old,
                                 const Function *function) {
    Map starts = {0};
    uint64_t start = 0;
    for (uint32_t i = 0; i < hint->arguments.count && start < old->count;
         start += hint->arguments.items[i++].scalars)
        map_put(arena, &starts,
                hash_bytes(hint->arguments.items[i].name, strlen(hint->arguments.items[i].name)),
                &old->items[start]);
    DatumList carried = {0};
    uint32_t matched = 0;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const char *name = function->arguments[i]->name;
        const Datum *from = name ? map_get(&starts, hash_bytes(name, strlen(name))) : NULL;
        matched += from != NULL;
        for (uint64_t k = 0, count = scalar_count(function->arguments[i]->type); k < count; k++)
            VEC_PUSH(arena, &carried,
                     from && k < (uint64_t)(old->items + old->count - from)
                         ? from[k]
                         : (Datum){.bits = {.bits = 64}});
    }
    // All were renamed, and stay in their places.
    return !matched && function->argument_count == hint->arguments.count ? *old : carried;
}

const char *hint_for(Arena *arena, const Hint *hint, const Module *module) {
    const Function *function = NULL;
    for (uint32_t i = module->functions.count; i--;)
        if (module->functions.items[i]->first)
            function = module->functions.items[i];
    Buffer text = {0};
    Witness *witness =
        hint->witness && function ? witness_parse(arena, module, hint->witness, &text) : NULL;
    if (witness) {
        witness->arguments = carry_arguments(arena, hint, &witness->arguments, function);
        witness_print(&text, witness);
    }
    const char *result = witness ? arena_strdup(arena, buffer_text(&text)) : NULL;
    buffer_free(&text);
    return result;
}
