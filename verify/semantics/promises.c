#include "verify/semantics/promises.h"

#include <stdlib.h>

static void add_attrs(ValuePromises *promises, const AttrSet *set) {
    if (!set)
        return;
    const Attr *range = attr_find(set, ATTR_RANGE);
    if (range)
        promises->ranges[promises->ranges[0] != NULL] = range;
    promises->excluded_classes |= (uint32_t)attr_number(set, ATTR_NOFPCLASS, 0);
    promises->nonnull |= attr_has(set, ATTR_NONNULL);
    // On a byval parameter it is the alignment of the copy, not a promise about the pointer.
    if (!attr_has(set, ATTR_BYVAL))
        promises->align = MAX(promises->align, attr_number(set, ATTR_ALIGN, 0));
    promises->dereferenceable =
        MAX(promises->dereferenceable, attr_number(set, ATTR_DEREFERENCEABLE, 0));
    promises->dereferenceable_or_null =
        MAX(promises->dereferenceable_or_null, attr_number(set, ATTR_DEREFERENCEABLE_OR_NULL, 0));
    promises->noundef |= attr_has(set, ATTR_NOUNDEF) || promises->dereferenceable ||
                         promises->dereferenceable_or_null;
}

ValuePromises promises_of_attrs(const AttrSet *first, const AttrSet *second) {
    ValuePromises promises = {0};
    add_attrs(&promises, first);
    add_attrs(&promises, second);
    return promises;
}

ValuePromises promises_of_parameter(const Function *function, uint32_t index) {
    static const AttrKind pointees[] = {ATTR_SRET, ATTR_BYREF, ATTR_INALLOCA, ATTR_PREALLOCATED};
    const AttrSet *set = attr_list_parameter(&function->global.attrs, index);
    ValuePromises promises = promises_of_attrs(set, NULL);
    // "Parameter Attributes": these point to a value of their type.
    for (size_t i = 0; set && i < COUNT_OF(pointees); i++) {
        const Attr *attr = attr_find(set, pointees[i]);
        if (!attr || !type_is_sized(attr->type) || !type_store_size(attr->type))
            continue;
        promises.dereferenceable = MAX(promises.dereferenceable, type_store_size(attr->type));
        promises.noundef = true;
        if (attr->kind == ATTR_SRET && !promises.align)
            promises.align = type_align(attr->type);
    }
    return promises;
}

ValuePromises promises_of_return(const Function *function) {
    return promises_of_attrs(function->global.attrs.result, NULL);
}

ValuePromises promises_of_argument(const Instr *call, uint32_t index) {
    const Function *callee = call_callee(call);
    return promises_of_attrs(attr_list_parameter(&call->call->attrs, index),
                             callee ? attr_list_parameter(&callee->global.attrs, index) : NULL);
}

static void raise_to_metadata(uint64_t *number, const Instr *instr, uint32_t kind) {
    const Metadata *node = instr_metadata(instr, kind);
    const Metadata *first = node && node->count ? node->operands[0] : NULL;
    const Wide *stated = first && first->value ? const_as_int(first->value) : NULL;
    if (stated)
        *number = MAX(*number, wide_saturate(*stated));
}

ValuePromises promises_of_result(const Instr *instr) {
    ValuePromises promises = {0};
    if (instr_is_call(instr)) {
        const Function *callee = call_callee(instr);
        promises = promises_of_attrs(instr->call->attrs.result,
                                     callee ? callee->global.attrs.result : NULL);
    }
    if (!instr->attachments)
        return promises;
    promises.range_list = instr_metadata(instr, MD_RANGE);
    if (instr_is_call(instr))
        return promises;
    promises.nonnull = instr_metadata(instr, MD_NONNULL) != NULL;
    raise_to_metadata(&promises.align, instr, MD_ALIGN);
    raise_to_metadata(&promises.dereferenceable, instr, MD_DEREFERENCEABLE);
    raise_to_metadata(&promises.dereferenceable_or_null, instr, MD_DEREFERENCEABLE_OR_NULL);
    promises.noundef = instr_metadata(instr, MD_NOUNDEF) || promises.dereferenceable ||
                       promises.dereferenceable_or_null;
    return promises;
}

bool promises_next_range(const char **text, int64_t *low, int64_t *high) {
    const char *open = *text ? strchr(*text, '(') : NULL;
    if (!open)
        return false;
    char *rest = NULL;
    *low = strtoll(open + 1, &rest, 10);
    *high = strtoll(rest + (*rest == ','), &rest, 10);
    *text = rest;
    return true;
}
