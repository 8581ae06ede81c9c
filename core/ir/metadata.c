#include "core/ir/module.h"

static const char *const known_names[MD_KNOWN_COUNT] = {
#define X(id, name) name,
    ATTACHMENT_KINDS(X)
#undef X
};

Metadata *metadata_new(Module *module, MetadataKind kind, uint32_t count) {
    Metadata *node = ARENA_NEW(&module->arena, Metadata);
    node->kind = kind;
    node->id = module->metadata_count++;
    node->count = count;
    if (count)
        node->operands = ARENA_ARRAY(&module->arena, Metadata *, count);
    return node;
}

Metadata *metadata_text(Module *module, MetadataKind string_or_word, const char *text,
                        size_t length) {
    Metadata *node = metadata_new(module, string_or_word, 0);
    node->text = arena_strndup(&module->arena, text, length);
    node->count = (uint32_t)length;
    return node;
}

Metadata *metadata_value(Value *constant) {
    Metadata *node = metadata_new(constant->type->module, METADATA_VALUE, 0);
    node->value = constant;
    return node;
}

Metadata *metadata_tuple(Module *module, Metadata *const *operands, uint32_t count) {
    Metadata *node = metadata_new(module, METADATA_TUPLE, count);
    for (uint32_t i = 0; i < count; i++)
        node->operands[i] = operands[i];
    return node;
}

static const char *field_name(const Metadata *node, uint32_t index) {
    return node->fields && node->fields[index] ? node->fields[index] : "";
}

Metadata *metadata_field(const Metadata *node, const char *field) {
    for (uint32_t i = 0; node && node->kind == METADATA_SPECIAL && i < node->count; i++)
        if (!strcmp(field_name(node, i), field))
            return node->operands[i];
    return NULL;
}

bool metadata_has_identity(const Metadata *node) {
    return node->distinct ||
           (node->kind == METADATA_TUPLE && node->count && node->operands[0] == node);
}

// Compares all but the operands.
static bool same_label(const Metadata *a, const Metadata *b) {
    if (!a || !b || a->kind != b->kind || a->count != b->count || metadata_has_identity(a) ||
        metadata_has_identity(b))
        return false;
    switch (a->kind) {
    case METADATA_STRING:
    case METADATA_WORD:
        return !memcmp(a->text, b->text, a->count);
    case METADATA_VALUE:
        return a->value == b->value;
    case METADATA_TUPLE:
        return true;
    case METADATA_SPECIAL:
        for (uint32_t i = 0; i < a->count; i++)
            if (strcmp(field_name(a, i), field_name(b, i)) != 0)
                return false;
        return !strcmp(a->text, b->text);
    }
    UNREACHABLE();
}

// A pair that was met before is assumed equal, which ends cycles.
bool metadata_equal(const Metadata *a, const Metadata *b) {
    if (a == b)
        return true;
    Arena arena = {0};
    Map seen = {0};
    VEC(const Metadata *) work = {0};
    VEC_PUSH(&arena, &work, a);
    VEC_PUSH(&arena, &work, b);
    bool equal = true;
    while (equal && work.count) {
        b = VEC_POP(&work);
        a = VEC_POP(&work);
        if (a == b)
            continue;
        equal = same_label(a, b);
        if (!equal || !a->operands || map_get(&seen, (uint64_t)a->id << 32 | b->id))
            continue;
        map_put(&arena, &seen, (uint64_t)a->id << 32 | b->id, &seen);
        for (uint32_t i = 0; i < a->count; i++) {
            VEC_PUSH(&arena, &work, a->operands[i]);
            VEC_PUSH(&arena, &work, b->operands[i]);
        }
    }
    arena_free(&arena);
    return equal;
}

const char *attachment_kind_name(const Module *module, uint32_t kind) {
    return kind < MD_KNOWN_COUNT ? known_names[kind]
                                 : module->attachment_names.items[kind - MD_KNOWN_COUNT];
}

uint32_t attachment_kind(Module *module, const char *name, size_t length) {
    uint32_t count = MD_KNOWN_COUNT + module->attachment_names.count;
    for (uint32_t kind = 0; kind < count; kind++) {
        const char *known = attachment_kind_name(module, kind);
        if (strlen(known) == length && !memcmp(known, name, length))
            return kind;
    }
    VEC_PUSH(&module->arena, &module->attachment_names, module_string(module, name, length));
    return count;
}

Metadata *attachment_find(const Attachment *list, uint32_t kind) {
    for (; list; list = list->next)
        if (list->kind == kind)
            return list->node;
    return NULL;
}

// Copies the list in the order of kinds, with `node` after the others of its kind or in their
// place.
static void rebuild(Module *module, const Attachment **list, uint32_t kind, Metadata *node,
                    bool replace) {
    const Attachment *rest = *list;
    for (; rest && rest->kind <= kind; rest = rest->next) {
        if (replace && rest->kind == kind)
            continue;
        Attachment *copy = arena_copy(&module->arena, rest, sizeof *rest);
        *list = copy;
        list = &copy->next;
    }
    *list = node ? arena_copy(&module->arena, &(Attachment){rest, node, kind}, sizeof *rest) : rest;
}

void attachment_set(Module *module, const Attachment **list, uint32_t kind, Metadata *node) {
    if (attachment_find(*list, kind) != node)
        rebuild(module, list, kind, node, true);
}

void attachment_add(Module *module, const Attachment **list, uint32_t kind, Metadata *node) {
    rebuild(module, list, kind, node, false);
}
