#include "verify/interp/witness.h"

#define COPY_LIST(arena, list)                                                                    \
    ((list)->items =                                                                              \
         (list)->count ? arena_copy(arena, (list)->items, (list)->count * sizeof(*(list)->items)) \
                       : NULL,                                                                    \
     (list)->capacity = (list)->count)

Witness *witness_copy(Arena *arena, const Witness *witness) {
    Witness *copy = arena_copy(arena, witness, sizeof(*witness));
    COPY_LIST(arena, &copy->arguments);
    COPY_LIST(arena, &copy->objects);
    COPY_LIST(arena, &copy->calls);
    COPY_LIST(arena, &copy->answers);
    COPY_LIST(arena, &copy->choices);
    for (uint32_t i = 0; i < copy->objects.count; i++)
        COPY_LIST(arena, &copy->objects.items[i].contents);
    for (uint32_t i = 0; i < copy->calls.count; i++) {
        COPY_LIST(arena, &copy->calls.items[i].result);
        COPY_LIST(arena, &copy->calls.items[i].writes);
    }
    for (uint32_t i = 0; i < copy->answers.count; i++) {
        COPY_LIST(arena, &copy->answers.items[i].arguments);
        COPY_LIST(arena, &copy->answers.items[i].reads);
        COPY_LIST(arena, &copy->answers.items[i].result);
    }
    for (uint32_t i = 0; i < copy->choices.count; i++)
        copy->choices.items[i].bits = wide_copy(arena, copy->choices.items[i].bits);
    WitnessData data = witness_data(arena, copy);
    for (uint32_t i = 0; i < data.count; i++)
        data.items[i]->bits = wide_copy(arena, data.items[i]->bits);
    return copy;
}

static void add_data(Arena *arena, WitnessData *data, DatumList *list) {
    for (uint32_t i = 0; i < list->count; i++)
        VEC_PUSH(arena, data, &list->items[i]);
}

static void add_patches(Arena *arena, WitnessData *data, PatchList *list) {
    for (uint32_t i = 0; i < list->count; i++)
        VEC_PUSH(arena, data, &list->items[i].datum);
}

WitnessData witness_data(Arena *arena, Witness *witness) {
    WitnessData data = {0};
    add_data(arena, &data, &witness->arguments);
    for (uint32_t i = 0; i < witness->objects.count; i++)
        add_patches(arena, &data, &witness->objects.items[i].contents);
    for (uint32_t i = 0; i < witness->calls.count; i++) {
        add_data(arena, &data, &witness->calls.items[i].result);
        add_patches(arena, &data, &witness->calls.items[i].writes);
    }
    for (uint32_t i = 0; i < witness->answers.count; i++) {
        add_data(arena, &data, &witness->answers.items[i].arguments);
        add_patches(arena, &data, &witness->answers.items[i].reads);
        add_data(arena, &data, &witness->answers.items[i].result);
    }
    return data;
}
