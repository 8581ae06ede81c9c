// The shapes of the attachments that the checker reads, or that a pass must keep up to date.
#include "core/ir/wellformed_rules.h"

static bool holds_integers(const Metadata *node, const Type *type) {
    for (uint32_t i = 0; i < node->count; i++) {
        const Metadata *item = node->operands[i];
        if (!item || item->kind != METADATA_VALUE || !const_as_int(item->value) ||
            item->value->type != type)
            return false;
    }
    return node->count > 0;
}

static bool is_tuple(const Metadata *node) {
    return node && node->kind == METADATA_TUPLE;
}

static bool is_scope_list(const Metadata *list) {
    for (uint32_t i = 0; i < list->count; i++) {
        const Metadata *scope = list->operands[i];
        if (!is_tuple(scope) || scope->count < 2 || !is_tuple(scope->operands[1]))
            return false;
    }
    return true;
}

static bool is_string(const Metadata *node, const char *text) {
    return node && node->kind == METADATA_STRING && node->count == strlen(text) &&
           !memcmp(node->text, text, node->count);
}

static Wide range_bound(const Metadata *range, uint32_t index) {
    return *const_as_int(range->operands[index]->value);
}

// Whether the interval that starts at that operand holds the value or ends just before it.
static bool range_touches(const Metadata *range, uint32_t index, Wide value) {
    Wide low = range_bound(range, index), high = range_bound(range, index + 1);
    bool from_low = wide_compare_signed(low, value) <= 0,
         to_high = wide_compare_signed(value, high) <= 0;
    return wide_compare_signed(low, high) < 0 ? from_low && to_high : from_low || to_high;
}

static const char *range_rule(const Metadata *range) {
    for (uint32_t i = 0; i < range->count; i += 2) {
        uint32_t next = (i + 2) % range->count;
        if (wide_equal(range_bound(range, i), range_bound(range, i + 1)))
            return "an interval of its !range is empty or full";
        if ((next && wide_compare_signed(range_bound(range, i), range_bound(range, next)) >= 0) ||
            (next != i && (range_touches(range, i, range_bound(range, next)) ||
                           range_touches(range, next, range_bound(range, i)))))
            return "the intervals of its !range must be in signed order, with gaps between them";
    }
    return NULL;
}

static const char *weights_rule(const Instr *instr, const Metadata *node) {
    if (!node->count || !is_string(node->operands[0], "branch_weights"))
        return NULL;
    uint32_t weights =
        node->count - 1 - (node->count > 1 && is_string(node->operands[1], "expected"));
    bool fits = instr->opcode == OP_SELECT   ? weights == 2
                : instr->opcode == OP_CALL   ? weights == 1
                : instr->opcode == OP_INVOKE ? weights == 1 || weights == 2
                                             : instr_is_terminator(instr) && weights &&
                                                   weights == instr_successor_count(instr);
    return fits ? NULL : "its branch weights are not one for each way that it can go";
}

static bool is_access_group(const Metadata *node) {
    return is_tuple(node) && node->distinct && !node->count;
}

const char *wellformed_attachment_rule(const Instr *instr, const Attachment *attachment) {
    const Metadata *node = attachment->node;
    Type *type = instr->value.type;
    bool is_access = instr->opcode == OP_LOAD || instr->opcode == OP_STORE ||
                     instr->opcode == OP_CMPXCHG || instr->opcode == OP_ATOMICRMW;
    if (!node || (node->kind != METADATA_TUPLE && node->kind != METADATA_SPECIAL))
        return "an attachment is not a node";
    switch (attachment->kind) {
    case MD_RANGE:
        if (instr->opcode != OP_LOAD && !instr_is_call(instr))
            return "only loads and calls take !range";
        return node->count % 2 == 0 && holds_integers(node, type_scalar(type))
                   ? range_rule(node)
                   : "its !range must be pairs of integers of its own type";
    case MD_PROF:
        return weights_rule(instr, node);
    case MD_ACCESS_GROUP:
        for (uint32_t i = 0; i < node->count; i++)
            if (!is_access_group(node->operands[i]))
                return "an access group must be a distinct empty node";
        return NULL;
    case MD_ALIAS_SCOPE:
    case MD_NOALIAS:
        return is_scope_list(node)
                   ? NULL
                   : "its alias scopes must be a list of nodes that each name a domain";
    case MD_TBAA:
        if (!node->count)
            return "its !tbaa is empty";
        return is_access || instr_is_call(instr) || instr->opcode == OP_VA_ARG
                   ? NULL
                   : "only accesses and calls take !tbaa";
    case MD_INVARIANT_GROUP:
        return instr->opcode == OP_LOAD || instr->opcode == OP_STORE
                   ? NULL
                   : "only loads and stores take !invariant.group";
    case MD_FPMATH:
        return wellformed_holds_floats(type) ? NULL : "only a float result takes !fpmath";
    case MD_NONNULL:
        if (node->count)
            return "!nonnull takes an empty node";
        return instr->opcode == OP_LOAD && type_is_ptr(type)
                   ? NULL
                   : "only loads of pointers take !nonnull";
    case MD_ALIGN:
    case MD_DEREFERENCEABLE:
    case MD_DEREFERENCEABLE_OR_NULL:
        if (!type_is_ptr(type) || (instr->opcode != OP_LOAD &&
                                   (instr->opcode != OP_INTTOPTR || attachment->kind == MD_ALIGN)))
            return "only loads of pointers take !align and !dereferenceable";
        if (node->count != 1 || !holds_integers(node, type_int(type->module, 64)))
            return "!align and !dereferenceable take one i64";
        return attachment->kind != MD_ALIGN ||
                       wide_popcount(*const_as_int(node->operands[0]->value)) == 1
                   ? NULL
                   : "its !align must be a power of two";
    default:
        return NULL;
    }
}
