// One function for each family of operations (Language Reference: "Instruction Reference").
#include "core/ir/typing.h"

static Type *refuse(const char **fault, const char *rule) {
    *fault = rule;
    return NULL;
}

bool typing_is_first_class(const Type *type) {
    return type->kind != TYPE_VOID && type->kind != TYPE_FUNCTION && type->kind != TYPE_LABEL &&
           type->kind != TYPE_METADATA && !type->opaque;
}

static bool same_shape(const Type *a, const Type *b) {
    if (!type_is_vector(a) || !type_is_vector(b))
        return !type_is_vector(a) && !type_is_vector(b);
    return a->count == b->count && a->scalable == b->scalable;
}

bool typing_in_class(const Type *type, OperandClass operand_class) {
    const Type *scalar = type_scalar(type);
    switch (operand_class) {
    case CLASS_INT:
        return type_is_int(scalar);
    case CLASS_FLOAT:
        return type_is_float(scalar);
    case CLASS_PTR:
        return type_is_ptr(scalar);
    case CLASS_ANY:
        break;
    }
    return typing_is_first_class(type);
}

static uint64_t bitcast_width(const Type *type) {
    enum { AMX_BITS = 8192 };
    return type->kind == TYPE_X86_AMX
               ? AMX_BITS
               : type_scalar(type)->bits * (type_is_vector(type) ? type->count : 1);
}

static bool bitcast_is_valid(const Type *from, const Type *to) {
    if (type_is_ptr(type_scalar(from)) || type_is_ptr(type_scalar(to))) {
        bool single = (!type_is_vector(from) && to->count == 1 && !to->scalable) ||
                      (!type_is_vector(to) && from->count == 1 && !from->scalable);
        return type_scalar(from) == type_scalar(to) && (same_shape(from, to) || single);
    }
    if (from->kind == TYPE_TARGET || to->kind == TYPE_TARGET)
        return from->kind == to->kind;
    return bitcast_width(from) && bitcast_width(from) == bitcast_width(to) &&
           from->scalable == to->scalable;
}

bool typing_cast_is_valid(Opcode opcode, const Type *from, const Type *to) {
    if (opcode == OP_BITCAST)
        return bitcast_is_valid(from, to);
    if (!same_shape(from, to) || !typing_in_class(from, opcode_table[opcode].operand_class))
        return false;
    from = type_scalar(from);
    to = type_scalar(to);
    switch (opcode) {
    case OP_TRUNC:
        return type_is_int(to) && to->bits < from->bits;
    case OP_ZEXT:
    case OP_SEXT:
        return type_is_int(to) && to->bits > from->bits;
    case OP_FPTRUNC:
        return type_is_float(to) && to->bits < from->bits;
    case OP_FPEXT:
        return type_is_float(to) && to->bits > from->bits;
    case OP_UITOFP:
    case OP_SITOFP:
        return type_is_float(to);
    case OP_PTRTOADDR:
        return type_is_int(to) && to->bits == type_index_bits(from);
    case OP_INTTOPTR:
        return type_is_ptr(to);
    case OP_ADDRSPACECAST:
        return type_is_ptr(to) && to != from;
    default:
        return type_is_int(to);
    }
}

// A field number: an i32, or a vector that repeats one.
static const Wide *field_number(const Value *index) {
    if (index->kind != VALUE_CONSTANT || type_scalar(index->type)->bits != 32 ||
        index->type->scalable)
        return NULL;
    if (!type_is_vector(index->type))
        return const_as_int(index);
    const Value *lane = const_element(index, 0);
    for (uint64_t i = 1; i < index->type->count; i++)
        if (const_element(index, i) != lane)
            return NULL;
    return lane ? const_as_int(lane) : NULL;
}

static Type *gep_result(const Operation *gep, const char **fault) {
    Type *result = gep->operands[0]->type;
    const Type *inner = gep->source_type;
    if (!inner)
        return refuse(fault, "it has no source type");
    for (uint32_t i = 1; i < gep->count; i++) {
        const Value *index = gep->operands[i];
        if (!type_is_int(type_scalar(index->type)))
            return refuse(fault, "an index must be an integer");
        if (type_is_vector(index->type)) {
            if (type_is_vector(result) && !same_shape(result, index->type))
                return refuse(fault, "its vector operands must have one length");
            result = type_with_scalar(index->type, type_scalar(result));
        }
        if (i == 1)
            continue;
        if (inner->kind == TYPE_STRUCT) {
            const Wide *field = field_number(index);
            if (!field || field->small >= inner->count)
                return refuse(fault,
                              "an index into a struct must be an i32 constant that names a field");
            inner = inner->members[field->small];
        } else if (inner->kind == TYPE_ARRAY || inner->kind == TYPE_VECTOR) {
            inner = inner->element;
        } else {
            return refuse(fault, "it has more indices than its type has levels");
        }
    }
    return result;
}

static Type *shuffle_result(Value *const *operands, const char **fault) {
    const Type *type = operands[0]->type;
    const Value *mask = operands[2];
    if (!type_is_vector(type) || operands[1]->type != type)
        return refuse(fault, "it takes two vectors of one type");
    if (mask->kind != VALUE_CONSTANT || !type_is_vector(mask->type) ||
        !type_is_int(mask->type->element) || mask->type->element->bits != 32 ||
        mask->type->scalable != type->scalable)
        return refuse(fault, "the mask must be a constant vector of i32");
    bool uniform =
        const_is(mask, CONST_ZERO) || const_is(mask, CONST_UNDEF) || const_is(mask, CONST_POISON);
    for (uint64_t i = 0; !uniform && i < mask->type->count; i++) {
        const Value *lane = const_is(mask, CONST_AGGREGATE) ? const_element(mask, i) : mask;
        const Wide *number = const_as_int(lane);
        if (number ? number->small >= 2 * type->count
                   : !const_is(lane, CONST_UNDEF) && !const_is(lane, CONST_POISON))
            return refuse(fault, "a lane of the mask is out of range");
    }
    return type_vector(type->element, mask->type->count, type->scalable);
}

static Type *aggregate_result(const Operation *operation, const char **fault) {
    Type *type = operation->operands[0]->type, *inner = type;
    if (!operation->path || operation->path->count == 0)
        return refuse(fault, "it needs an index");
    for (uint32_t i = 0; i < operation->path->count; i++) {
        if (!type_is_aggregate(inner) || operation->path->indices[i] >= inner->count)
            return refuse(fault, "its indices name no member of the aggregate");
        inner = type_member(inner, operation->path->indices[i]);
    }
    if (operation->opcode == OP_EXTRACTVALUE)
        return inner;
    return operation->operands[1]->type == inner
               ? type
               : refuse(fault, "the new member has the wrong type");
}

static Type *compare_result(const Operation *compare, const char **fault) {
    const Type *type = compare->operands[0]->type;
    bool is_int = compare->opcode == OP_ICMP;
    if (is_int && !typing_in_class(type, CLASS_INT) && !typing_in_class(type, CLASS_PTR))
        return refuse(fault, "it takes integers or pointers");
    if ((int)compare->predicate >= PREDICATE_COUNT || is_int != (compare->predicate >= ICMP_EQ))
        return refuse(fault, "its predicate is of the wrong kind");
    return type_with_scalar(type, type_int(type->module, 1));
}

static Type *select_result(Value *const *operands, const char **fault) {
    const Type *condition = operands[0]->type;
    Type *type = operands[1]->type;
    if (type != operands[2]->type || !typing_is_first_class(type) || type->kind == TYPE_TOKEN)
        return refuse(fault, "its arms must be values of one type, which is not token");
    if (type_scalar(condition)->bits != 1 ||
        (type_is_vector(condition) && !same_shape(condition, type)))
        return refuse(fault, "its condition must be i1, or a vector of i1 as long as its arms");
    return type;
}

static Type *lane_result(const Operation *operation, const char **fault) {
    Type *type = operation->operands[0]->type;
    if (!type_is_vector(type) || !type_is_int(operation->operands[operation->count - 1]->type))
        return refuse(fault, "it takes a vector and an integer index");
    if (operation->opcode == OP_EXTRACTELEMENT)
        return type->element;
    return operation->operands[1]->type == type->element
               ? type
               : refuse(fault, "the new element has the wrong type");
}

// How many operands it takes (a gep: at least); 0 for an opcode that is not covered.
static uint32_t arity(Opcode opcode) {
    switch (opcode) {
    case OP_GEP:
    case OP_EXTRACTVALUE:
        return 1;
    case OP_EXTRACTELEMENT:
    case OP_INSERTVALUE:
        return 2;
    case OP_SELECT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR:
        return 3;
    default:
        break;
    }
    OpcodeForm form = opcode_table[opcode].form;
    return form == FORM_UNARY || form == FORM_CAST       ? 1
           : form == FORM_BINARY || form == FORM_COMPARE ? 2
                                                         : 0;
}

bool typing_covers(Opcode opcode) {
    return arity(opcode) != 0;
}

Type *typing_result(const Operation *operation, const char **fault) {
    static const char *const class_rules[] = {"its operand cannot have that type",
                                              "it takes integers", "it takes floats",
                                              "it takes a pointer"};
    Opcode opcode = operation->opcode;
    const OpcodeInfo *info = &opcode_table[opcode];
    if (opcode == OP_GEP ? operation->count == 0 : operation->count != arity(opcode))
        return refuse(fault, "it has the wrong number of operands");
    Type *type = operation->operands[0]->type;
    if (!typing_in_class(type, info->operand_class))
        return refuse(fault, class_rules[info->operand_class]);
    if ((info->form == FORM_BINARY || info->form == FORM_COMPARE) &&
        operation->operands[1]->type != type)
        return refuse(fault, "its operands must have one type");
    if (info->form == FORM_CAST)
        return typing_cast_is_valid(opcode, type, operation->type)
                   ? (Type *)operation->type
                   : refuse(fault, "it cannot convert between these types");
    switch (opcode) {
    case OP_ICMP:
    case OP_FCMP:
        return compare_result(operation, fault);
    case OP_GEP:
        return gep_result(operation, fault);
    case OP_SELECT:
        return select_result(operation->operands, fault);
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
        return lane_result(operation, fault);
    case OP_SHUFFLEVECTOR:
        return shuffle_result(operation->operands, fault);
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE:
        return aggregate_result(operation, fault);
    default:
        return type;
    }
}
