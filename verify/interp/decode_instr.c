// Picks the handler of each instruction. H_STEP is always right; any other must agree with it on
// the operands that it accepts.
#include "core/ir/effects.h"
#include "verify/interp/decoder.h"

static Register operand(Decoder *decoder, const Instr *instr, uint32_t index) {
    return decode_operand(decoder, instr_operand(instr, index));
}

static bool promises_more_than_noundef(ValuePromises promises) {
    return promises_may_poison(&promises) || promises.dereferenceable ||
           promises.dereferenceable_or_null;
}

static bool call_is_plain(const Instr *call) {
    if (call->call->bundle_count || promises_more_than_noundef(promises_of_result(call)))
        return false;
    for (uint32_t i = 0; i < call->call->argument_count; i++)
        if (!decode_is_small(call_argument(call, i)->type) ||
            promises_more_than_noundef(promises_of_argument(call, i)))
            return false;
    return true;
}

static Handler integer_handler(const Operation *operation) {
    uint32_t width = operation->result_bits == 32 ? 1 : operation->result_bits == 64 ? 2 : 0;
    uint32_t index = operation->opcode - OP_ADD;
    if (width && operation->flags == FLAG_NSW && operation->opcode <= OP_MUL)
        return H_ADD_NSW_32 + 2 * index + width - 1;
    return H_ADD_ANY + 3 * index + (operation->flags ? 0 : width);
}

static Handler float_handler(const Operation *operation, bool program) {
    if (operation->flags || (operation->from != TYPE_FLOAT && operation->from != TYPE_DOUBLE))
        return H_SCALAR;
    uint32_t wide = operation->from == TYPE_DOUBLE;
    if (operation->opcode >= OP_FADD && operation->opcode <= OP_FDIV)
        return H_FADD_32 + 2 * (operation->opcode - OP_FADD) + wide;
    if (operation->intrinsic == INTRINSIC_FMULADD)
        return program ? H_FMULADD_32 + wide : H_STEP;
    return operation->opcode == OP_FCMP ? H_FCMP_32 + wide : H_SCALAR;
}

static Handler scalar_handler(const Decoder *decoder, const Operation *operation) {
    bool program = decoder->mode & DECODE_PROGRAM;
    if (!program && operation_allows_rewrites(operation->flags))
        return H_STEP;
    if (operation->opcode == OP_SELECT)
        return operation->flags ? H_STEP : H_SELECT;
    if (operation->from == TYPE_PTR && (!program || operation->opcode != OP_ICMP))
        return operation->opcode == OP_ICMP && !operation->flags &&
                       !predicate_is_signed(operation->predicate) &&
                       !(decoder->mode & DECODE_TRACED)
                   ? H_COMPARE_POINTERS
                   : H_STEP;
    if (operation->opcode >= OP_ADD && operation->opcode <= OP_XOR)
        return integer_handler(operation);
    switch (operation->opcode) {
    case OP_ICMP:
        return H_TEST_EQ + (H_TEST_NE - H_TEST_EQ) * (operation->predicate - ICMP_EQ);
    case OP_TRUNC:
        return H_TRUNC;
    case OP_ZEXT:
        return H_ZEXT;
    case OP_SEXT:
        return H_SEXT;
    default:
        return float_handler(operation, program);
    }
}

static bool decode_scalar(Decoder *decoder, const Instr *instr) {
    Operation operation;
    if (!decode_is_small(instr->value.type) || !operation_of(instr, &operation))
        return false;
    uint32_t first = instr->opcode == OP_CALL;
    const Type *type = instr_operand(instr, first)->type;
    if (!decode_is_small(type) || (first && !call_is_plain(instr)))
        return false;
    Handler handler = scalar_handler(decoder, &operation);
    uint32_t last = first + operation.operand_count - 1;
    // H_SCALAR knows two widths: that of the first operand, and that of all others.
    Register a = operand(decoder, instr, first);
    Register b = operand(decoder, instr, MIN(first + 1, last));
    Register c = operand(decoder, instr, last);
    Op *op = decode_emit(decoder, handler, instr);
    op->bits = (uint8_t)type_bits(type);
    op->result_bits = (uint8_t)operation.result_bits;
    op->a = a;
    op->b = b;
    op->flags = instr->flags;
    if (handler == H_SCALAR) {
        op->result_bits = (uint8_t)type_bits(instr_operand(instr, last)->type);
        op->operation = arena_copy(decoder->arena, &operation, sizeof(operation));
    }
    if (handler == H_SCALAR || operation.operand_count == 3)
        op->c = c;
    if (handler == H_COMPARE_POINTERS || handler == H_FCMP_32 || handler == H_FCMP_64)
        op->flags = instr->predicate;
    return true;
}

static bool is_modest(int64_t number) {
    return number == (int32_t)number;
}

// A chain of operations that each add one variable index, and the constants that follow it. Under
// inbounds every step must stay inside, so constants join only while they move one way.
static bool decode_gep(Decoder *decoder, const Instr *gep) {
    enum { LONGEST = 16 };
    const Type *pointer = gep->value.type;
    bool inbounds = gep->flags & FLAG_INBOUNDS;
    if (!type_is_ptr(pointer) || type_bits(pointer) != 64 || type_index_bits(pointer) != 64 ||
        (gep->flags && !inbounds) || gep->operand_count > LONGEST)
        return false;
    Op chain[LONGEST] = {{0}};
    uint32_t count = 0;
    Type *type = gep->source_type;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        const Value *index = code_operand(decoder->code, gep, i);
        GepStep step = gep_step(&type, index, i == 1);
        const Wide *number = const_as_int(index);
        if (step.scalable || step.bytes > INT32_MAX || !decode_is_small(index->type) ||
            (number && !is_modest(wide_low_signed(*number))))
            return false;
        if (!number) {
            chain[count++] = (Op){.b = decode_operand(decoder, index),
                                  .bits = (uint8_t)index->type->bits,
                                  .stride = (int64_t)step.bytes};
            continue;
        }
        int64_t offset = (int64_t)step.bytes * (step.is_field ? 1 : wide_low_signed(*number));
        if (!is_modest(offset) || (wide_is_negative(*number) && (gep->flags & FLAG_NUW)))
            return false;
        if (offset == 0)
            continue;
        if (count == 0 || offset < 0 || chain[count - 1].offset < 0)
            count++;
        chain[count - 1].offset += offset;
    }
    Register base = operand(decoder, gep, 0);
    if (count == 0)
        decode_emit(decoder, H_MOVE, gep)->a = base;
    for (uint32_t i = 0; i < count; i++) {
        Op *op = decode_emit(decoder, (chain[i].bits ? H_INDEX : H_OFFSET) + inbounds, gep);
        op->span = (uint8_t)(count - i);
        op->a = i == 0 ? base : op->result;
        op->b = chain[i].b;
        op->bits = chain[i].bits;
        op->flags = gep->flags & FLAG_NUW;
        op->offset = chain[i].offset;
        op->stride = chain[i].stride;
    }
    return true;
}

static bool decode_access(Decoder *decoder, const Instr *instr) {
    bool stores = instr->opcode == OP_STORE;
    const Type *type = instr_access_type(instr);
    Register address = decode_operand(decoder, instr_address(instr));
    Register value = stores ? operand(decoder, instr, 0) : 0;
    SlotHome home = decode_slot_home(decoder, instr_address(instr));
    if (home) {
        Op *op = decode_emit(decoder, stores && home == SLOT_WITH_LIFETIME ? H_STORE_SLOT : H_MOVE,
                             instr);
        op->a = stores ? value : address;
        op->result = stores ? address : op->result;
        return true;
    }
    bool observed = !instr_is_simple(instr) && !(decoder->mode & DECODE_PROGRAM);
    uint64_t bits = decode_is_small(type) ? type_bits(type) : 0;
    if (bits < 8 || bits > 64 || (bits & (bits - 1)) || (type_is_ptr(type) && bits != 64) ||
        observed || (type->module->layout.big_endian != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__)) ||
        (!stores && instr->attachments && promises_more_than_noundef(promises_of_result(instr))))
        return false;
    Handler load = type_is_ptr(type) ? H_LOAD_POINTER : H_LOAD_1 + 2 * (__builtin_ctzll(bits) - 3);
    Op *op = decode_emit(decoder, load + stores, instr);
    op->a = address;
    op->b = value;
    op->misalignment = decoder->mode & DECODE_MISALIGNED ? 0 : instr_align(instr) - 1;
    return true;
}

static void set_slot(Decoder *decoder, const Instr *instr, const Instr *slot, bool alive) {
    Register content = alive ? decode_operand(decoder, const_undef(slot->source_type)) : 0;
    Op *op = decode_emit(decoder, alive ? H_MOVE : H_STORE_SLOT, instr);
    op->result = decoder->code->registers[slot->value.id];
    op->a = alive ? content : REGISTER_NONE;
}

static bool decode_call(Decoder *decoder, const Instr *call) {
    if (instr_is_lifetime_marker(call) && decode_slot_home(decoder, call_argument(call, 0))) {
        set_slot(decoder, call, value_as_instr(call_argument(call, 0)),
                 instr_intrinsic(call) == INTRINSIC_LIFETIME_START);
        return true;
    }
    const Function *callee = call_callee(call);
    if (!(decoder->mode & DECODE_PROGRAM) || !callee || !callee->first || !call_is_plain(call) ||
        callee->convention != call->call->convention || call_function_attr(call, ATTR_NORETURN))
        return decode_scalar(decoder, call);
    uint32_t count = call->call->argument_count;
    Register *arguments = ARENA_ARRAY(decoder->arena, Register, count);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = operand(decoder, call, i + 1);
    Op *op = decode_emit(decoder, H_CALL, call);
    op->arguments = arguments;
    op->count = count;
    return true;
}

static bool decode_special(Decoder *decoder, const Instr *instr) {
    switch (instr->opcode) {
    case OP_ALLOCA:
        if (decoder->slot_homes[instr->value.id]) {
            set_slot(decoder, instr, instr,
                     decoder->slot_homes[instr->value.id] == SLOT_IN_REGISTER);
            return true;
        }
        return false;
    case OP_GEP:
        return decode_gep(decoder, instr);
    case OP_LOAD:
    case OP_STORE:
        return decode_access(decoder, instr);
    case OP_CALL:
        return decode_call(decoder, instr);
    case OP_RET: {
        Register value = instr->operand_count ? operand(decoder, instr, 0) : REGISTER_NONE;
        decode_emit(decoder, H_RETURN, instr)->a = value;
        return true;
    }
    default:
        return decode_scalar(decoder, instr);
    }
}

void decode_instr(Decoder *decoder, const Instr *instr) {
    // Any handler may hand over to step.c, which finds its operands in registers.
    bool direct = instr_is_call(instr) && (value_as_function(instr_operand(instr, 0)) ||
                                           const_is(instr_operand(instr, 0), CONST_INLINE_ASM));
    for (uint32_t i = direct; i < instr->operand_count; i++)
        decode_operand(decoder, code_operand(decoder->code, instr, i));
    if (!decode_special(decoder, instr))
        decode_emit(decoder, H_STEP, instr);
}
