// Metadata that promises something: alias tags, facts about loaded values, and loop properties.
#include "fuzz/gen/state.h"

enum { SCOPE_COUNT = 2 };
static const char *const tag_names[] = {"char", "short", "int", "long", "real", "pointer"};

// The nodes that the accesses of one function share, made when first needed.
struct Annotations {
    Metadata *types[COUNT_OF(tag_names)];
    Metadata *tags[COUNT_OF(tag_names)];
    Metadata *scope_lists[SCOPE_COUNT];
};

static Annotations *annotations_of(Gen *g) {
    if (!g->annotations)
        g->annotations = ARENA_NEW(g->arena, Annotations);
    return g->annotations;
}

static Metadata *string_node(Gen *g, const char *text) {
    return metadata_text(g->module, METADATA_STRING, text, strlen(text));
}

static Metadata *number_node(Gen *g, int64_t number) {
    return metadata_value(const_int(type_int(g->module, 64), number));
}

// distinct !{itself, second}
static Metadata *unique_node(Gen *g, Metadata *second) {
    Metadata *node = metadata_tuple(g->module, (Metadata *[]){NULL, second}, second ? 2 : 1);
    node->operands[0] = node;
    node->distinct = true;
    return node;
}

// As in C: char is the parent of every other type.
static Metadata *type_tag(Gen *g, uint32_t kind) {
    Annotations *nodes = annotations_of(g);
    if (nodes->tags[kind])
        return nodes->tags[kind];
    Metadata *parent;
    if (kind) {
        type_tag(g, 0);
        parent = nodes->types[0];
    } else {
        parent = metadata_tuple(g->module, (Metadata *[]){string_node(g, "root")}, 1);
    }
    Metadata *zero = number_node(g, 0);
    Metadata *type = nodes->types[kind] =
        metadata_tuple(g->module, (Metadata *[]){string_node(g, tag_names[kind]), parent, zero}, 3);
    return nodes->tags[kind] = metadata_tuple(g->module, (Metadata *[]){type, type, zero}, 3);
}

static uint32_t tag_kind(const Type *type) {
    if (type_is_int(type))
        return type->bits == 16 ? 1 : type->bits == 32 ? 2 : type->bits == 64 ? 3 : 0;
    return type_is_float(type) ? 4 : type_is_ptr(type) ? 5 : 0;
}

static Metadata *scope_list(Gen *g, uint32_t scope) {
    Annotations *nodes = annotations_of(g);
    if (!nodes->scope_lists[0]) {
        Metadata *domain = unique_node(g, NULL);
        for (uint32_t i = 0; i < SCOPE_COUNT; i++)
            nodes->scope_lists[i] =
                metadata_tuple(g->module, (Metadata *[]){unique_node(g, domain)}, 1);
    }
    return nodes->scope_lists[scope];
}

void gen_tag_access(Gen *g, Instr *access, const Object *object) {
    if (gen_sometimes(g, FEATURE_TBAA, 85))
        instr_set_metadata(access, MD_TBAA, type_tag(g, tag_kind(instr_access_type(access))));
    if (gen_sometimes(g, FEATURE_SCOPES, 85)) {
        // A scope that is drawn keeps its promise on some paths only.
        uint32_t scope = object && !gen_chance(g, g->nesting > 1 ? 25 : 5)
                             ? object->scope
                             : gen_below(g, SCOPE_COUNT);
        instr_set_metadata(access, MD_ALIAS_SCOPE, scope_list(g, scope));
        instr_set_metadata(access, MD_NOALIAS, scope_list(g, !scope));
    }
}

void gen_declare_scopes(Gen *g) {
    // A scope may be declared only once along any path, so these are new ones.
    Annotations *fresh = ARENA_NEW(g->arena, Annotations);
    *fresh = *annotations_of(g);
    fresh->scope_lists[0] = NULL;
    g->annotations = fresh;
    for (uint32_t i = 0; i < SCOPE_COUNT; i++) {
        Value *scope = const_metadata(g->module, scope_list(g, i));
        build_intrinsic(&g->at, INTRINSIC_NOALIAS_SCOPE_DECL, type_simple(g->module, TYPE_VOID),
                        &scope, 1);
    }
}

void gen_restore_scopes(Gen *g, const Annotations *outer) {
    for (uint32_t i = 0; g->annotations && i < SCOPE_COUNT; i++)
        g->annotations->scope_lists[i] = outer ? outer->scope_lists[i] : NULL;
}

bool gen_promise_load(Gen *g, Instr *load, bool doubtful) {
    Type *type = load->value.type;
    if (!gen_sometimes(g, FEATURE_PROMISES, type_is_ptr(type) ? 60 : 25))
        return false;
    Metadata *empty = metadata_tuple(g->module, NULL, 0);
    bool narrows = (type_is_ptr(type) || type_is_int(type)) && gen_chance(g, 65);
    if (narrows && type_is_int(type)) {
        // All but a few values, so that the promise mostly holds.
        uint64_t high = (uint64_t)gen_number(g, type->bits);
        uint64_t low = high + (type->bits > 3 ? 1 + gen_below(g, 7) : 1);
        Metadata *bounds[] = {metadata_value(const_int(type, (int64_t)low)),
                              metadata_value(const_int(type, (int64_t)high))};
        instr_set_metadata(load, MD_RANGE, metadata_tuple(g->module, bounds, 2));
    } else if (narrows && gen_chance(g, 25)) {
        instr_set_metadata(load, MD_ALIGN,
                           metadata_tuple(g->module, (Metadata *[]){number_node(g, 2)}, 1));
    } else if (narrows) {
        instr_set_metadata(load, MD_NONNULL, empty);
    }
    if (!type_is_aggregate(type) && gen_chance(g, doubtful ? 8 : narrows ? 30 : 100))
        instr_set_metadata(load, MD_NOUNDEF, empty);
    return narrows && type_is_ptr(type) && !type_is_reference(type);
}

Metadata *gen_loop_properties(Gen *g) {
    if (!gen_sometimes(g, FEATURE_MUST_PROGRESS, 50))
        return NULL;
    Metadata *property =
        metadata_tuple(g->module, (Metadata *[]){string_node(g, "llvm.loop.mustprogress")}, 1);
    return unique_node(g, property);
}
