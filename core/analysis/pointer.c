// Walks from a pointer towards its object. Each walk has a fixed bound, which also ends it on the
// cyclic geps that unreachable code may hold.
#include "core/analysis/pointer.h"

#include "core/ir/effects.h"

enum { WALK_LIMIT = 32 };

// A scalar gep, which is an instruction or a constant expression.
typedef struct {
    const Instr *instr;
    const Constant *constant;
    Type *source_type;
    uint32_t operand_count;
} Gep;

static bool as_gep(const Value *value, Gep *gep) {
    if (!type_is_ptr(value->type))
        return false;
    const Instr *instr = value_as_op(value, OP_GEP);
    const Constant *constant = value_as_constant(value);
    if (instr)
        *gep = (Gep){instr, NULL, instr->source_type, instr->operand_count};
    else if (constant && constant->kind == CONST_EXPRESSION && constant->opcode == OP_GEP &&
             !constant->text)
        *gep = (Gep){NULL, constant, constant->source_type, constant->operand_count};
    else
        return false;
    return true;
}

static Value *gep_operand(const Gep *gep, uint32_t index) {
    return gep->instr ? instr_operand(gep->instr, index) : gep->constant->operands[index];
}

// Adds the gep's offset. Clears *ascends unless each index moves forward by a modest amount, in
// which case no flag can make a gep poison that ends inside its object.
static bool add_offset(const Gep *gep, uint64_t *offset, bool *ascends) {
    Type *type = gep->source_type;
    uint64_t sum = 0;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        const Wide *index = const_as_int(gep_operand(gep, i));
        if (!index)
            return false;
        GepStep step = gep_step(&type, gep_operand(gep, i), i == 1);
        if (step.scalable)
            return false;
        sum += step.is_field ? step.bytes : step.bytes * (uint64_t)wide_low_signed(*index);
        if (wide_is_negative(*index) || wide_saturate(*index) >> 24 || step.bytes >> 24)
            *ascends &= wide_is_zero(*index);
    }
    *offset += sum;
    return true;
}

static Value *strip_offsets(Value *pointer, uint64_t *offset, bool *ascends) {
    Gep gep;
    for (int i = 0; i < WALK_LIMIT && as_gep(pointer, &gep) && add_offset(&gep, offset, ascends);
         i++)
        pointer = gep_operand(&gep, 0);
    return pointer;
}

Value *pointer_strip_offsets(Value *pointer, int64_t *offset) {
    uint64_t sum = 0;
    bool ascends = true;
    Value *base = strip_offsets(pointer, &sum, &ascends);
    *offset = sign_extend(sum, MIN(type_index_bits(pointer->type), 64));
    return base;
}

Value *pointer_passed_through(const Instr *instr) {
    if (!type_is_ptr(instr->value.type))
        return NULL;
    if (instr->opcode == OP_BITCAST || instr->opcode == OP_ADDRSPACECAST)
        return type_is_ptr(instr_operand(instr, 0)->type) ? instr_operand(instr, 0) : NULL;
    Intrinsic intrinsic = instr_intrinsic(instr);
    bool is_barrier = intrinsic == INTRINSIC_LAUNDER_INVARIANT_GROUP ||
                      intrinsic == INTRINSIC_STRIP_INVARIANT_GROUP;
    return is_barrier ? call_argument(instr, 0) : NULL;
}

Value *pointer_object(Value *pointer) {
    for (int i = 0; i < WALK_LIMIT; i++) {
        Gep gep;
        const Instr *instr = value_as_instr(pointer);
        Value *inner = as_gep(pointer, &gep) ? gep_operand(&gep, 0)
                       : instr               ? pointer_passed_through(instr)
                                             : NULL;
        if (!inner)
            break;
        pointer = inner;
    }
    return pointer;
}

bool pointer_function_may_free(const Function *function) {
    if (function_has_attr(function, ATTR_NOFREE) && function_has_attr(function, ATTR_NOSYNC))
        return false;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            if (instr_is_call(instr) && instr_may_write(instr) &&
                !call_function_attr(instr, ATTR_NOFREE))
                return true;
        }
    }
    return false;
}

// The bytes that can be read behind an object's address, and its alignment.
static uint64_t readable_bytes(const Value *object, const Function *function, bool may_free,
                               uint64_t *align) {
    const Instr *alloca = value_as_op(object, OP_ALLOCA);
    const Global *global = value_as_global(object);
    if (alloca) {
        // A slot outside the entry block may be gone after a stackrestore.
        uint64_t size = 0;
        *align = instr_align(alloca);
        return alloca->block == function->first && alloca_size(alloca, &size) ? size : 0;
    }
    if (global) {
        Type *type = global->content_type;
        if (global->kind != GLOBAL_VARIABLE || global->linkage == LINKAGE_EXTERN_WEAK ||
            !type_is_sized(type))
            return 0;
        *align = global->align ? global->align : type_align(type);
        return type_store_size(type);
    }
    if (object->kind != VALUE_ARGUMENT)
        return 0;
    const AttrSet *attrs = attr_list_parameter(&function->global.attrs, object->id);
    const Attr *copied = attr_find(attrs, ATTR_BYVAL);
    *align = attr_number(attrs, ATTR_ALIGN, 1);
    if (copied)
        return type_store_size(copied->type);
    return may_free ? 0 : attr_number(attrs, ATTR_DEREFERENCEABLE, 0);
}

uint64_t pointer_safe_alignment(Value *pointer, uint64_t size, const Function *function,
                                bool may_free) {
    uint64_t offset = 0;
    uint64_t align = 1;
    bool ascends = true;
    Value *object = strip_offsets(pointer, &offset, &ascends);
    uint64_t bytes = readable_bytes(object, function, may_free, &align);
    if (!ascends || !bytes || size > bytes || offset > bytes - size ||
        offset > low_mask(type_index_bits(pointer->type) - 1))
        return 0;
    return align_at_offset(align, offset);
}

bool pointer_speculation_is_barred(const Function *function) {
    return function_has_attr(function, ATTR_SANITIZE_ADDRESS) ||
           function_has_attr(function, ATTR_SANITIZE_HWADDRESS) ||
           function_has_attr(function, ATTR_SANITIZE_THREAD);
}
