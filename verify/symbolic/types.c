// A tag is (base type, access type, offset). Two accesses may alias if the path from the base type
// and offset of one, through fields and then parents, meets the base type of the other at its
// offset, or if their types have different roots. Tags of any other format promise nothing here.
#include "verify/symbolic/types.h"

enum { LONGEST_PATH = 256 };

typedef struct {
    const Metadata *type;
    uint64_t offset;
} Position;

static bool read_number(const Metadata *node, uint64_t *number) {
    const Wide *value = node && node->kind == METADATA_VALUE ? const_as_int(node->value) : NULL;
    *number = value ? wide_saturate(*value) : 0;
    return value;
}

static bool is_type(const Metadata *node) {
    return node && node->kind == METADATA_TUPLE && node->count && node->operands[0] &&
           node->operands[0]->kind == METADATA_STRING;
}

static bool read_tag(const Instr *instr, Position *position) {
    const Metadata *tag = instr_metadata(instr, MD_TBAA);
    if (!tag || tag->kind != METADATA_TUPLE || tag->count < 3)
        return false;
    position->type = tag->operands[0];
    return is_type(position->type) && read_number(tag->operands[2], &position->offset);
}

// To the field at the offset, or a scalar's parent. False at the root and for what is ill-formed.
static bool step(Position *position) {
    const Metadata *type = position->type, *next = NULL;
    uint64_t start = 0;
    for (uint32_t i = 1; i < type->count; i += 2) {
        uint64_t offset = 0;
        if (i + 1 < type->count && !read_number(type->operands[i + 1], &offset))
            return false;
        if (offset <= position->offset) {
            next = type->operands[i];
            start = offset;
        }
    }
    if (is_type(next))
        *position = (Position){next, position->offset - start};
    return is_type(next);
}

// The root that the path ends in; NULL if it meets `other`, or ends in no root.
static const Metadata *root_avoiding(Position position, Position other) {
    for (uint32_t steps = 0; steps < LONGEST_PATH; steps++) {
        if (position.offset == other.offset && metadata_equal(position.type, other.type))
            return NULL;
        if (!step(&position))
            return position.type->count == 1 ? position.type : NULL;
    }
    return NULL;
}

bool types_are_apart(const Instr *a, const Instr *b) {
    Position first, second;
    if (!read_tag(a, &first) || !read_tag(b, &second))
        return false;
    const Metadata *root = root_avoiding(first, second), *other = root_avoiding(second, first);
    return root && other && metadata_equal(root, other);
}
