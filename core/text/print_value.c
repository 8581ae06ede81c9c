// Types, constants and operands. Ill-formed IR prints too, so that a message can show it.
#include "core/text/printer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

void printer_require(Printer *printer, int version, const char *construct) {
    if (printer->version < version && !printer->lacking)
        printer->lacking = construct;
}

static void put_types(Printer *printer, const Type *type) {
    for (uint64_t i = 0; i < type->count; i++) {
        put_comma(printer, i);
        put_type(printer, type->members[i]);
    }
}

void put_struct_body(Printer *printer, const Type *type) {
    put(printer, type->packed ? "<{" : "{");
    if (type->count) {
        put_char(printer, ' ');
        put_types(printer, type);
        put_char(printer, ' ');
    }
    put(printer, type->packed ? "}>" : "}");
}

void put_address_space(Printer *printer, uint32_t space) {
    put(printer, " addrspace(");
    put_number(printer, space);
    put_char(printer, ')');
}

static void put_target_type(Printer *printer, const Type *type) {
    printer_require(printer, 16, "target types");
    put(printer, "target(");
    put_string(printer, type->name);
    put_comma(printer, type->count);
    put_types(printer, type);
    for (uint32_t i = 0; i < type->number_count; i++)
        buffer_printf(printer->out, ", %u", type->numbers[i]);
    put_char(printer, ')');
}

void put_type(Printer *printer, const Type *type) {
    if (!type) {
        put(printer, "<no type>");
        return;
    }
    switch (type->kind) {
    case TYPE_INT:
        put_char(printer, 'i');
        put_number(printer, type->bits);
        break;
    case TYPE_PTR:
        put(printer, "ptr");
        if (type->address_space)
            put_address_space(printer, type->address_space);
        break;
    case TYPE_VECTOR:
    case TYPE_ARRAY:
        put(printer, type->kind == TYPE_ARRAY ? "[" : type->scalable ? "<vscale x " : "<");
        put_number(printer, type->count);
        put(printer, " x ");
        put_type(printer, type->element);
        put_char(printer, type->kind == TYPE_ARRAY ? ']' : '>');
        break;
    case TYPE_STRUCT:
        (type->name ? put_struct_name : put_struct_body)(printer, type);
        break;
    case TYPE_FUNCTION:
        put_type(printer, type->element);
        put(printer, " (");
        put_types(printer, type);
        put(printer, !type->variadic ? ")" : type->count ? ", ...)" : "...)");
        break;
    case TYPE_TARGET:
        put_target_type(printer, type);
        break;
    default:
        put(printer, spelling_simple_types[type->kind]);
    }
}

static void put_integer(Printer *printer, Wide bits) {
    if (bits.bits == 1) {
        put(printer, bits.small ? "true" : "false");
    } else if (bits.bits > 64) {
        wide_print(printer->out, bits, true);
    } else {
        int64_t value = sign_extend(bits.small, bits.bits);
        if (value < 0)
            put_char(printer, '-');
        put_number(printer, value < 0 ? 0 - (uint64_t)value : (uint64_t)value);
    }
}

// In decimal where six digits give the value back, as LLVM does.
static void put_double(Printer *printer, uint64_t bits) {
    double value;
    char decimal[32];
    memcpy(&value, &bits, sizeof(value));
    if (isfinite(value) && snprintf(decimal, sizeof(decimal), "%e", value) > 0 &&
        strtod(decimal, NULL) == value)
        put(printer, decimal);
    else
        buffer_printf(printer->out, "0x%016" PRIX64, bits);
}

static void put_float(Printer *printer, TypeKind kind, const uint64_t *words) {
    if (kind == TYPE_FLOAT || kind == TYPE_DOUBLE)
        put_double(printer, float_widen(kind, words[0]));
    else if (kind == TYPE_HALF || kind == TYPE_BFLOAT)
        buffer_printf(printer->out, "0x%c%04" PRIX64, kind == TYPE_HALF ? 'H' : 'R', words[0]);
    else if (kind == TYPE_X86_FP80)
        buffer_printf(printer->out, "0xK%04" PRIX64 "%016" PRIX64, words[1], words[0]);
    else
        buffer_printf(printer->out, "0x%c%016" PRIX64 "%016" PRIX64, kind == TYPE_FP128 ? 'L' : 'M',
                      words[0], words[1]);
}

static void put_operands(Printer *printer, const Constant *constant) {
    for (uint32_t i = 0; i < constant->operand_count; i++) {
        put_comma(printer, i);
        put_typed(printer, constant->operands[i]);
    }
}

enum { SPLAT_SINCE = 18 };

static void put_splat(Printer *printer, const Constant *constant) {
    printer_require(printer, SPLAT_SINCE, "splat constants of scalable vectors");
    put(printer, "splat (");
    put_typed(printer, constant->operands[0]);
    put_char(printer, ')');
}

static void put_aggregate(Printer *printer, const Constant *constant) {
    const Type *type = constant->value.type;
    bool splat = type_is_vector(type) && printer->version >= SPLAT_SINCE &&
                 (const_is(constant->operands[0], CONST_INT) ||
                  const_is(constant->operands[0], CONST_FLOAT));
    for (uint32_t i = 1; splat && i < constant->operand_count; i++)
        splat = constant->operands[i] == constant->operands[0];
    if (splat) {
        put_splat(printer, constant);
        return;
    }
    put(printer, type->kind == TYPE_ARRAY ? "["
                 : type_is_vector(type)   ? "<"
                 : type->packed           ? "<{ "
                                          : "{ ");
    put_operands(printer, constant);
    put(printer, type->kind == TYPE_ARRAY ? "]"
                 : type_is_vector(type)   ? ">"
                 : type->packed           ? " }>"
                                          : " }");
}

// The flags that a version reads on an opcode. Leaving the others out only removes poison.
static uint32_t readable_flags(int version, Opcode opcode) {
    uint32_t flags = UINT32_MAX;
    if (version < 20)
        flags &= ~(FLAG_SAMESIGN | (opcode == OP_FPTRUNC || opcode == OP_FPEXT ? FLAGS_FAST : 0));
    if (version < 19 && (opcode == OP_GEP || opcode == OP_TRUNC || opcode == OP_UITOFP))
        flags &= FLAG_INBOUNDS;
    if (version < 18)
        flags &= ~(FLAG_DISJOINT | FLAG_NNEG);
    return flags;
}

void put_flags(Printer *printer, Opcode opcode, uint32_t flags) {
    flags &= readable_flags(printer->version, opcode) & low_mask(FLAG_COUNT) &
             ~(FLAG_CLEANUP | FLAG_UNWINDS);
    if (flags & FLAG_INBOUNDS)
        flags &= ~FLAG_NUSW;
    if ((flags & FLAGS_FAST) == FLAGS_FAST) {
        put(printer, " fast");
        flags &= ~FLAGS_FAST;
    }
    for (; flags; flags &= flags - 1) {
        put_char(printer, ' ');
        put(printer, flag_names[__builtin_ctz(flags)]);
    }
}

void put_operation(Printer *printer, Opcode opcode, uint32_t flags) {
    if (opcode == OP_PTRTOADDR)
        printer_require(printer, 22, "ptrtoaddr");
    put(printer, opcode_table[opcode].name);
    if (flags)
        put_flags(printer, opcode, flags);
}

static void put_expression(Printer *printer, const Constant *constant) {
    OpcodeForm form = opcode_table[constant->opcode].form;
    put_operation(printer, constant->opcode, constant->flags);
    put_char(printer, ' ');
    put_word(printer, form == FORM_COMPARE     ? predicate_names[constant->predicate]
                      : printer->version >= 19 ? constant->text
                                               : NULL);
    put_char(printer, '(');
    if (constant->opcode == OP_GEP) {
        put_type(printer, constant->source_type);
        put(printer, ", ");
    }
    put_operands(printer, constant);
    if (form == FORM_CAST) {
        put(printer, " to ");
        put_type(printer, constant->value.type);
    }
    put_char(printer, ')');
}

static void put_wrapper(Printer *printer, const Constant *constant) {
    put_word(printer, constant->text);
    if (constant->operand_count == 1) {
        put_value(printer, constant->operands[0]);
        return;
    }
    printer_require(printer, 19, "ptrauth constants");
    put_char(printer, '(');
    put_operands(printer, constant);
    put_char(printer, ')');
}

static void put_constant(Printer *printer, const Constant *constant) {
    const Type *type = constant->value.type;
    switch (constant->kind) {
    case CONST_INT:
        put_integer(printer, constant->bits);
        break;
    case CONST_FLOAT:
        put_float(printer, type->kind, wide_words(&constant->bits));
        break;
    case CONST_ZERO:
        put(printer, type_is_ptr(type)          ? "null"
                     : type->kind == TYPE_TOKEN ? "none"
                                                : "zeroinitializer");
        break;
    case CONST_UNDEF:
        put(printer, "undef");
        break;
    case CONST_POISON:
        put(printer, "poison");
        break;
    case CONST_AGGREGATE:
        put_aggregate(printer, constant);
        break;
    case CONST_BYTES:
        put_char(printer, 'c');
        put_bytes(printer, constant->text, type->count);
        break;
    case CONST_SPLAT:
        put_splat(printer, constant);
        break;
    case CONST_EXPRESSION:
        put_expression(printer, constant);
        break;
    case CONST_BLOCK_ADDRESS:
        put_block_address(printer, constant);
        break;
    case CONST_WRAPPER:
        put_wrapper(printer, constant);
        break;
    case CONST_INLINE_ASM:
        put(printer, "asm ");
        put(printer, constant->text);
        break;
    case CONST_METADATA:
        put_metadata(printer, constant->metadata);
        break;
    }
}

void put_value(Printer *printer, const Value *value) {
    if (!value) {
        put(printer, "<no value>");
    } else if (value_is_local(value)) {
        put_char(printer, '%');
        put_local(printer, &printer->names, value);
    } else if (value->kind == VALUE_GLOBAL) {
        put_global_name(printer, (const Global *)value);
    } else {
        put_constant(printer, (const Constant *)value);
    }
}

void put_typed(Printer *printer, const Value *value) {
    if (value) {
        put_type(printer, value->type);
        put_char(printer, ' ');
    }
    put_value(printer, value);
}
