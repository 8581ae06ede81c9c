// Where each attribute may stand, on which types, and beside which others.
#include "core/ir/wellformed_rules.h"

enum { ON_FUNCTION = 1, ON_PARAMETER = 2, ON_RESULT = 4 };

static uint32_t places_of(AttrKind kind) {
    switch (kind) {
    case ATTR_DEREFERENCEABLE:
    case ATTR_DEREFERENCEABLE_OR_NULL:
    case ATTR_INREG:
    case ATTR_NOALIAS:
    case ATTR_NOEXT:
    case ATTR_NOFPCLASS:
    case ATTR_NONNULL:
    case ATTR_NOUNDEF:
    case ATTR_RANGE:
    case ATTR_SIGNEXT:
    case ATTR_ZEROEXT:
        return ON_PARAMETER | ON_RESULT;
    case ATTR_ALLOCALIGN:
    case ATTR_ALLOCPTR:
    case ATTR_BYREF:
    case ATTR_BYVAL:
    case ATTR_CAPTURES:
    case ATTR_DEAD_ON_RETURN:
    case ATTR_DEAD_ON_UNWIND:
    case ATTR_ELEMENTTYPE:
    case ATTR_IMMARG:
    case ATTR_INALLOCA:
    case ATTR_INITIALIZES:
    case ATTR_NEST:
    case ATTR_READNONE:
    case ATTR_READONLY:
    case ATTR_RETURNED:
    case ATTR_SRET:
    case ATTR_SWIFTASYNC:
    case ATTR_SWIFTERROR:
    case ATTR_SWIFTSELF:
    case ATTR_WRITABLE:
    case ATTR_WRITEONLY:
        return ON_PARAMETER;
    case ATTR_NOFREE:
    case ATTR_PREALLOCATED:
        return ON_FUNCTION | ON_PARAMETER;
    case ATTR_ALIGN:
    case ATTR_ALIGNSTACK:
    case ATTR_STRING:
        return ON_FUNCTION | ON_PARAMETER | ON_RESULT;
    default:
        return ON_FUNCTION;
    }
}

static bool attr_fits(const Attr *attr, const Type *type) {
    switch (attr->kind) {
    case ATTR_ZEROEXT:
    case ATTR_SIGNEXT:
    case ATTR_ALLOCALIGN:
        return type_is_int(type_scalar(type));
    case ATTR_RANGE:
        return attr->type == type_scalar(type);
    case ATTR_ALIGN:
        return type_is_ptr(type_scalar(type));
    case ATTR_BYVAL:
    case ATTR_BYREF:
    case ATTR_INALLOCA:
    case ATTR_PREALLOCATED:
        return type_is_ptr(type) && type_is_sized(attr->type);
    case ATTR_NONNULL:
    case ATTR_NOALIAS:
    case ATTR_CAPTURES:
    case ATTR_DEREFERENCEABLE:
    case ATTR_DEREFERENCEABLE_OR_NULL:
    case ATTR_READNONE:
    case ATTR_READONLY:
    case ATTR_SRET:
    case ATTR_ELEMENTTYPE:
    case ATTR_WRITABLE:
    case ATTR_DEAD_ON_UNWIND:
    case ATTR_DEAD_ON_RETURN:
    case ATTR_INITIALIZES:
    case ATTR_NEST:
    case ATTR_SWIFTERROR:
    case ATTR_ALLOCPTR:
        return type_is_ptr(type);
    case ATTR_NOUNDEF:
        return type->kind != TYPE_VOID;
    case ATTR_NOFPCLASS:
        return wellformed_holds_floats(type);
    default:
        return true;
    }
}

// `type` is NULL on a function.
static bool attrs_fit(const AttrSet *set, uint32_t place, const Type *type) {
    for (uint32_t i = 0; set && i < set->count; i++)
        if (!(places_of(set->items[i].kind) & place) || (type && !attr_fits(&set->items[i], type)))
            return false;
    return true;
}

static bool attrs_agree(const AttrSet *set) {
    if (!set || set->count < 2)
        return true;
    int unwritten = attr_has(set, ATTR_READNONE) + attr_has(set, ATTR_READONLY);
    int passings = attr_has(set, ATTR_BYVAL) + attr_has(set, ATTR_BYREF) +
                   attr_has(set, ATTR_INALLOCA) + attr_has(set, ATTR_PREALLOCATED) +
                   attr_has(set, ATTR_NEST) +
                   (attr_has(set, ATTR_SRET) || attr_has(set, ATTR_INREG));
    return unwritten + (attr_has(set, ATTR_WRITEONLY) || attr_has(set, ATTR_WRITABLE)) < 2 &&
           passings < 2 && !(attr_has(set, ATTR_ZEROEXT) && attr_has(set, ATTR_SIGNEXT));
}

const char *wellformed_attrs_rule(const AttrList *attrs, const Type *function_type,
                                  const Instr *call) {
    uint64_t count = call ? call->call->argument_count : function_type->count;
    if (!attrs_fit(attrs->function, ON_FUNCTION, NULL))
        return "an attribute of parameters stands on the function";
    if (!attrs_fit(attrs->result, ON_RESULT, function_type->element) || !attrs_agree(attrs->result))
        return "an attribute does not fit the result";
    uint32_t returned = 0, results_in_memory = 0;
    for (uint32_t i = 0; i < attrs->parameter_count; i++) {
        const AttrSet *set = attrs->parameters[i];
        if (!set)
            continue;
        const Type *type = i >= count ? NULL
                           : call     ? call_argument(call, i)->type
                                      : function_type->members[i];
        if (!type || !attrs_fit(set, ON_PARAMETER, type))
            return "an attribute does not fit its parameter";
        if (!attrs_agree(set))
            return "two attributes of a parameter exclude one another";
        if (attr_has(set, ATTR_RETURNED) && returned++)
            return "only one parameter can be 'returned'";
        if (attr_has(set, ATTR_SRET) && (results_in_memory++ || i > 1))
            return "only one parameter can be 'sret', and only the first or second";
        if (attr_has(set, ATTR_WRITABLE) &&
            !(memory_access((uint32_t)attr_number(attrs->function, ATTR_MEMORY, MEMORY_ANY),
                            LOCATION_ARGUMENT) &
              ACCESS_WRITE))
            return "a 'writable' parameter needs a memory attribute that lets arguments be written";
        if (attr_has(set, ATTR_RETURNED) && type != function_type->element &&
            type_bits(type) != type_bits(function_type->element))
            return "a 'returned' parameter must have the result's type";
    }
    return NULL;
}
