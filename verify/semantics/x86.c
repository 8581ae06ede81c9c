#include "verify/semantics/x86.h"

#include <string.h>

typedef struct {
    const char *stem; // after "llvm.x86.EXTENSION."; the first that matches counts
    X86Family family;
    Opcode opcode;
    uint32_t operand_bits; // of a lane; 0 for 8 to 64, the same as the result's
    uint32_t result_bits;
} Family;

static const Family families[] = {
    {"psll.", X86_SHIFT_ALL, OP_SHL, 0, 0},
    {"psrl.", X86_SHIFT_ALL, OP_LSHR, 0, 0},
    {"psra.", X86_SHIFT_ALL, OP_ASHR, 0, 0},
    {"pslli.", X86_SHIFT_IMMEDIATE, OP_SHL, 0, 0},
    {"psrli.", X86_SHIFT_IMMEDIATE, OP_LSHR, 0, 0},
    {"psrai.", X86_SHIFT_IMMEDIATE, OP_ASHR, 0, 0},
    {"psllv.", X86_SHIFT_EACH, OP_SHL, 0, 0},
    {"psrlv.", X86_SHIFT_EACH, OP_LSHR, 0, 0},
    {"psrav.", X86_SHIFT_EACH, OP_ASHR, 0, 0},
    {"pavg.", X86_AVERAGE, OP_CALL, 0, 0},
    {"pshuf.b", X86_SHUFFLE_BYTES, OP_CALL, 8, 8},
    {"psign.", X86_SIGN, OP_CALL, 0, 0},
    {"phadd.sw", X86_HORIZONTAL_SATURATING, OP_ADD, 16, 16},
    {"phsub.sw", X86_HORIZONTAL_SATURATING, OP_SUB, 16, 16},
    {"phadd.", X86_HORIZONTAL, OP_ADD, 0, 0},
    {"phsub.", X86_HORIZONTAL, OP_SUB, 0, 0},
    {"pmulh.w", X86_MULTIPLY_HIGH, OP_CALL, 16, 16},
    {"pmulhu.w", X86_MULTIPLY_HIGH_UNSIGNED, OP_CALL, 16, 16},
    {"pmul.hr.sw", X86_MULTIPLY_HIGH_ROUNDED, OP_CALL, 16, 16},
    {"pmadd.wd", X86_MULTIPLY_ADD_WORDS, OP_CALL, 16, 32},
    {"pmaddw.d", X86_MULTIPLY_ADD_WORDS, OP_CALL, 16, 32},
    {"pmadd.ub.sw", X86_MULTIPLY_ADD_BYTES, OP_CALL, 8, 16},
    {"pmaddubs.w", X86_MULTIPLY_ADD_BYTES, OP_CALL, 8, 16},
    {"packsswb", X86_PACK_SIGNED, OP_CALL, 16, 8},
    {"packssdw", X86_PACK_SIGNED, OP_CALL, 32, 16},
    {"packuswb", X86_PACK_UNSIGNED, OP_CALL, 16, 8},
    {"packusdw", X86_PACK_UNSIGNED, OP_CALL, 32, 16},
    {"psad.bw", X86_SUM_OF_DIFFERENCES, OP_CALL, 8, 64},
    {"pblendvb", X86_BLEND_BYTES, OP_CALL, 8, 8},
};

// The bits of a vector of whole 128-bit parts whose lanes are integers of that width, or 0.
static uint64_t register_bits(const Type *type, uint32_t lane_bits) {
    bool fits = type_is_vector(type) && !type->scalable && type_is_int(type->element) &&
                type->element->bits == lane_bits && type->count <= 64;
    return fits && type_bits(type) % 128 == 0 ? type_bits(type) : 0;
}

static bool has_shape(const Instr *call, const Family *family) {
    uint32_t bits = family->result_bits ? family->result_bits : type_scalar(call->value.type)->bits;
    uint32_t operand_bits = family->operand_bits ? family->operand_bits : bits;
    uint64_t size = register_bits(call->value.type, bits);
    uint32_t count = family->family == X86_BLEND_BYTES ? 3 : 2;
    if (!size || bits < 8 || 64 % bits || call->call->argument_count != count)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = call_argument(call, i)->type;
        bool fits = register_bits(type, operand_bits) == size;
        if (i == 1 && family->family == X86_SHIFT_IMMEDIATE)
            fits = type_is_int(type) && type->bits == 32;
        if (i == 1 && family->family == X86_SHIFT_ALL)
            fits = register_bits(type, operand_bits) == 128;
        if (!fits)
            return false;
    }
    return true;
}

bool x86_operation_of(const Instr *instr, X86Operation *operation) {
    static const char prefix[] = "llvm.x86.";
    if (instr->opcode != OP_CALL || instr_intrinsic(instr) != INTRINSIC_OTHER)
        return false;
    const char *name = function_name(call_callee(instr));
    const char *stem =
        strncmp(name, prefix, strlen(prefix)) == 0 ? strchr(name + strlen(prefix), '.') : NULL;
    // The .dq shifts move whole bytes across lanes.
    if (!stem || strstr(stem, ".dq"))
        return false;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const Family *family = &families[i];
        if (strncmp(stem + 1, family->stem, strlen(family->stem)) == 0) {
            *operation = (X86Operation){family->family, family->opcode,
                                        type_scalar(instr->value.type)->bits};
            return has_shape(instr, family);
        }
    }
    return false;
}
