#include "core/ir/module.h"

void use_set(Use *use, Value *value) {
    if (use->link) {
        *use->link = use->next;
        if (use->next)
            use->next->link = use->link;
    }
    use->value = value;
    use->next = NULL;
    use->link = NULL;
    if (!value || !value_is_local(value))
        return;
    use->link = use->user ? &value->uses : &value->debug_uses;
    use->next = *use->link;
    if (use->next)
        use->next->link = &use->next;
    *use->link = use;
}

void value_replace_uses(Value *old, Value *replacement) {
    if (old == replacement)
        return;
    while (old->uses)
        use_set(old->uses, replacement);
    while (old->debug_uses)
        use_set(old->debug_uses, replacement);
}

void value_set_name(Value *value, const char *name) {
    Module *module = value->type->module;
    Arena *arena = value_is_local(value) ? &module->bodies : &module->arena;
    value->name = name && *name ? arena_strdup(arena, name) : NULL;
}

void value_name_after(Value *value, const Value *base, const char *suffix) {
    // Chains of derived names would otherwise grow without bound.
    enum { LONGEST_STEM = 128 };
    if (!base->name || !value_is_local(value))
        return;
    size_t stem = strnlen(base->name, LONGEST_STEM), size = strlen(suffix) + 1;
    char *name = arena_alloc(&value->type->module->bodies, stem + size);
    memcpy(name, base->name, stem);
    memcpy(name + stem, suffix, size);
    value->name = name;
}
