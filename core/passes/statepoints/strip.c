// A collection reads, writes and frees the whole heap, and waits for other threads. So what was
// promised of memory in the abstract model no longer holds once safepoints are explicit.
#include "core/passes/statepoints/statepoints.h"

static const AttrSet *without_all(Module *module, const AttrSet *attrs, const AttrKind *kinds,
                                  size_t count) {
    for (size_t i = 0; i < count; i++)
        if (attr_has(attrs, kinds[i]))
            attrs = attr_without(module, attrs, kinds[i]);
    return attrs;
}

const AttrSet *statepoints_strip_function_attrs(Module *module, const AttrSet *attrs) {
    static const AttrKind kinds[] = {ATTR_MEMORY, ATTR_NOSYNC, ATTR_NOFREE};
    return without_all(module, attrs, kinds, COUNT_OF(kinds));
}

static const AttrSet *strip_pointer_attrs(Module *module, const AttrSet *attrs) {
    static const AttrKind kinds[] = {ATTR_DEREFERENCEABLE, ATTR_DEREFERENCEABLE_OR_NULL,
                                     ATTR_NOALIAS,         ATTR_NOFREE,
                                     ATTR_READNONE,        ATTR_READONLY,
                                     ATTR_WRITEONLY,       ATTR_WRITABLE};
    return without_all(module, attrs, kinds, COUNT_OF(kinds));
}

static bool strip_signature(Module *module, AttrList *attrs) {
    const AttrSet *result = strip_pointer_attrs(module, attrs->result);
    bool changed = result != attrs->result;
    attrs->result = result;
    for (uint32_t i = 0; i < attrs->parameter_count; i++) {
        const AttrSet *parameter = strip_pointer_attrs(module, attrs->parameters[i]);
        if (parameter == attrs->parameters[i])
            continue;
        attr_list_set_parameter(module, attrs, i, parameter);
        changed = true;
    }
    return changed;
}

// An access tag is (base, access, offset[, size][, constant]); the size is there where its types
// begin with a node (Language Reference: "'tbaa' Metadata").
static Metadata *mutable_tag(Module *module, Metadata *tag) {
    const Metadata *access = tag->count > 3 ? tag->operands[1] : NULL;
    if (!access || access->kind != METADATA_TUPLE)
        return tag;
    bool has_size =
        access->count >= 3 && access->operands[0] && access->operands[0]->kind == METADATA_TUPLE;
    uint32_t flag = has_size ? 4 : 3;
    if (tag->count <= flag || !tag->operands[flag] || !tag->operands[flag]->value ||
        const_is_zero(tag->operands[flag]->value))
        return tag;
    return metadata_tuple(module, tag->operands, flag);
}

static bool strip_metadata(Module *module, Instr *instr) {
    static const uint32_t kinds[] = {MD_DEREFERENCEABLE, MD_DEREFERENCEABLE_OR_NULL, MD_NOALIAS,
                                     MD_INVARIANT_LOAD, MD_INVARIANT_GROUP};
    const Attachment *before = instr->attachments;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (instr_metadata(instr, kinds[i]))
            instr_set_metadata(instr, kinds[i], NULL);
    Metadata *tag = instr_metadata(instr, MD_TBAA);
    Metadata *weaker = tag ? mutable_tag(module, tag) : NULL;
    if (weaker != tag)
        instr_set_metadata(instr, MD_TBAA, weaker);
    return instr->attachments != before;
}

static bool strip_instr(Module *module, Instr *instr) {
    Intrinsic intrinsic = instr->opcode == OP_CALL ? instr_intrinsic(instr) : INTRINSIC_NONE;
    if (intrinsic == INTRINSIC_INVARIANT_START) {
        instr_replace(instr, const_zero(instr->value.type));
        return true;
    }
    if (intrinsic == INTRINSIC_INVARIANT_END) {
        instr_erase(instr);
        return true;
    }
    bool changed = instr->attachments && strip_metadata(module, instr);
    return (instr_is_call(instr) && strip_signature(module, &instr->call->attrs)) || changed;
}

bool statepoints_strip(Function *function) {
    Module *module = function_module(function);
    AttrList *attrs = &function->global.attrs;
    const AttrSet *before = attrs->function;
    attrs->function = statepoints_strip_function_attrs(module, before);
    bool changed = strip_signature(module, attrs) || attrs->function != before;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            changed |= strip_instr(module, instr);
    return changed;
}
