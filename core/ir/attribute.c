#include "core/ir/module.h"

#include <stdlib.h>

_Static_assert(ATTR_STRING < 128, "AttrSet.present has a bit for each kind");

const AttrInfo attr_table[ATTR_STRING] = {
#define ATTRIBUTE(id, ...) {__VA_ARGS__},
#include "core/ir/attribute.def"
};

static int compare_text(const char *a, const char *b) {
    return a == b ? 0 : strcmp(a ? a : "", b ? b : "");
}

static int compare_place(const Attr *a, const Attr *b) {
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : compare_text(a->key, b->key);
}

bool attr_equal(const Attr *a, const Attr *b) {
    return !compare_place(a, b) && a->number == b->number && a->type == b->type &&
           !compare_text(a->text, b->text) &&
           (a->kind != ATTR_RANGE || (wide_equal(a->low, b->low) && wide_equal(a->high, b->high)));
}

typedef struct {
    const Attr **items;
    uint32_t count;
} Sorted;

static bool same_set(const void *item, const void *wanted) {
    const AttrSet *set = item;
    const Sorted *sorted = wanted;
    if (set->count != sorted->count)
        return false;
    for (uint32_t i = 0; i < set->count; i++)
        if (!attr_equal(&set->items[i], sorted->items[i]))
            return false;
    return true;
}

static const char *keep_text(Module *module, const char *text) {
    return text ? module_string(module, text, strlen(text)) : NULL;
}

static const AttrSet *intern(Module *module, const Sorted *sorted) {
    uint64_t hash = 0;
    for (uint32_t i = 0; i < sorted->count; i++) {
        const Attr *attr = sorted->items[i];
        hash =
            hash_mix(hash_mix(hash, attr->kind), attr->number + (attr->type ? attr->type->id : 0));
        if (attr->kind == ATTR_RANGE)
            hash = hash_mix(hash_mix(hash, wide_hash(attr->low)), wide_hash(attr->high));
        if (attr->text && *attr->text)
            hash = hash_mix(hash, hash_bytes(attr->text, strlen(attr->text)));
    }
    AttrSet *set = map_find(&module->attr_sets, hash, same_set, sorted);
    if (set)
        return set;
    set = arena_alloc(&module->arena, sizeof *set + sorted->count * sizeof(Attr));
    set->id = module->attr_set_count++;
    set->count = sorted->count;
    for (uint32_t i = 0; i < set->count; i++) {
        Attr *attr = &set->items[i];
        *attr = *sorted->items[i];
        attr->key = keep_text(module, attr->key);
        attr->text = keep_text(module, attr->text);
        attr->low = wide_copy(&module->arena, attr->low);
        attr->high = wide_copy(&module->arena, attr->high);
        set->present[attr->kind / 64] |= UINT64_C(1) << (attr->kind % 64);
    }
    map_add(&module->arena, &module->attr_sets, hash, set);
    return set;
}

static void sorted_insert(Sorted *sorted, const Attr *attr) {
    uint32_t at = sorted->count;
    while (at && compare_place(sorted->items[at - 1], attr) > 0)
        at--;
    if (at && !compare_place(sorted->items[at - 1], attr)) {
        sorted->items[at - 1] = attr;
        return;
    }
    memmove(sorted->items + at + 1, sorted->items + at, (sorted->count++ - at) * sizeof(Attr *));
    sorted->items[at] = attr;
}

// The set of `items`, with `added` and without what stands in the place of `removed`.
static const AttrSet *edit(Module *module, const Attr *items, uint32_t count, const Attr *added,
                           const Attr *removed) {
    const Attr *few[32];
    Sorted sorted = {count < COUNT_OF(few) ? few : base_realloc(NULL, (count + 1) * sizeof(Attr *)),
                     0};
    for (uint32_t i = 0; i < count; i++)
        if (!removed || compare_place(&items[i], removed))
            sorted_insert(&sorted, &items[i]);
    if (added)
        sorted_insert(&sorted, added);
    const AttrSet *set = sorted.count ? intern(module, &sorted) : NULL;
    if (sorted.items != few)
        free(sorted.items);
    return set;
}

const AttrSet *attr_set(Module *module, const Attr *items, uint32_t count) {
    return edit(module, items, count, NULL, NULL);
}

const AttrSet *attr_with(Module *module, const AttrSet *set, Attr attr) {
    return edit(module, set ? set->items : NULL, set ? set->count : 0, &attr, NULL);
}

const AttrSet *attr_without(Module *module, const AttrSet *set, AttrKind kind) {
    return attr_has(set, kind) ? edit(module, set->items, set->count, NULL, &(Attr){.kind = kind})
                               : set;
}

const AttrSet *attr_without_string(Module *module, const AttrSet *set, const char *key) {
    const Attr *attr = attr_find_string(set, key);
    return attr ? edit(module, set->items, set->count, NULL, attr) : set;
}

const Attr *attr_find(const AttrSet *set, AttrKind kind) {
    if (!attr_has(set, kind))
        return NULL;
    const Attr *attr = set->items;
    while (attr->kind != kind)
        attr++;
    return attr;
}

const Attr *attr_find_string(const AttrSet *set, const char *key) {
    for (uint32_t i = set ? set->count : 0; i-- && set->items[i].kind == ATTR_STRING;)
        if (!compare_text(set->items[i].key, key))
            return &set->items[i];
    return NULL;
}

uint64_t attr_number(const AttrSet *set, AttrKind kind, uint64_t absent) {
    const Attr *attr = attr_find(set, kind);
    return attr ? attr->number : absent;
}

void attr_list_set_parameter(Module *module, AttrList *list, uint32_t index, const AttrSet *set) {
    if (attr_list_parameter(list, index) == set)
        return;
    uint32_t count = MAX(list->parameter_count, index + 1);
    const AttrSet **parameters = ARENA_ARRAY(&module->arena, const AttrSet *, count);
    for (uint32_t i = 0; i < count; i++)
        parameters[i] = i == index ? set : attr_list_parameter(list, i);
    list->parameters = parameters;
    list->parameter_count = count;
}

bool attr_list_equal(const AttrList *a, const AttrList *b) {
    for (uint32_t i = 0; i < MAX(a->parameter_count, b->parameter_count); i++)
        if (attr_list_parameter(a, i) != attr_list_parameter(b, i))
            return false;
    return a->function == b->function && a->result == b->result;
}
