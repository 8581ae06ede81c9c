// Metadata. Nodes are not interned and may form cycles: compare them with metadata_equal.
#pragma once

#include "core/ir/value.h"

typedef enum {
    METADATA_STRING,  // !"text"
    METADATA_VALUE,   // a constant or global with its type
    METADATA_TUPLE,   // !{operands}
    METADATA_SPECIAL, // !text(fields[i]: operands[i], ...), such as !DILocation; a field name may
                      // be NULL
    METADATA_WORD, // a field of a special node, kept as written: 42, "name", DW_TAG_member, A | B
} MetadataKind;

struct Metadata {
    MetadataKind kind;
    uint32_t id; // dense in the module
    bool distinct;
    uint32_t count; // of operands, or of the bytes in a string or word
    const char *text;
    Value *value;
    Metadata **operands; // NULL stands for `null`
    const char **fields;
};

// The attachments that have a meaning here. The module numbers all others as it meets them.
#define ATTACHMENT_KINDS(X)                               \
    X(DBG, "dbg")                                         \
    X(TBAA, "tbaa")                                       \
    X(PROF, "prof")                                       \
    X(FPMATH, "fpmath")                                   \
    X(RANGE, "range")                                     \
    X(TBAA_STRUCT, "tbaa.struct")                         \
    X(INVARIANT_LOAD, "invariant.load")                   \
    X(ALIAS_SCOPE, "alias.scope")                         \
    X(NOALIAS, "noalias")                                 \
    X(NONTEMPORAL, "nontemporal")                         \
    X(NONNULL, "nonnull")                                 \
    X(DEREFERENCEABLE, "dereferenceable")                 \
    X(DEREFERENCEABLE_OR_NULL, "dereferenceable_or_null") \
    X(INVARIANT_GROUP, "invariant.group")                 \
    X(ALIGN, "align")                                     \
    X(LOOP, "llvm.loop")                                  \
    X(CALLEES, "callees")                                 \
    X(ACCESS_GROUP, "llvm.access.group")                  \
    X(NOUNDEF, "noundef")                                 \
    X(ASSIGN_ID, "DIAssignID")

enum {
#define X(id, name) MD_##id,
    ATTACHMENT_KINDS(X)
#undef X
        MD_KNOWN_COUNT
};

// An immutable list, shared between copies of an instruction.
typedef struct Attachment {
    const struct Attachment *next;
    Metadata *node;
    uint32_t kind;
} Attachment;

// A node with `count` null operands.
Metadata *metadata_new(Module *module, MetadataKind kind, uint32_t count);
Metadata *metadata_text(Module *module, MetadataKind string_or_word, const char *text,
                        size_t length);
Metadata *metadata_value(Value *constant);
Metadata *metadata_tuple(Module *module, Metadata *const *operands, uint32_t count);
// A special node's field, or NULL.
Metadata *metadata_field(const Metadata *node, const char *field);
// Whether the two have one shape. A distinct node, or one that lists itself, equals only itself.
bool metadata_equal(const Metadata *a, const Metadata *b);
bool metadata_has_identity(const Metadata *node);

uint32_t attachment_kind(Module *module, const char *name, size_t length);
const char *attachment_kind_name(const Module *module, uint32_t kind);
Metadata *attachment_find(const Attachment *list, uint32_t kind);
// Replaces the attachment of that kind; a NULL node removes it.
void attachment_set(Module *module, const Attachment **list, uint32_t kind, Metadata *node);
// Appends, even where the kind is present: a global may have several !type and !dbg.
void attachment_add(Module *module, const Attachment **list, uint32_t kind, Metadata *node);
