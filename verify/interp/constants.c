#include "verify/interp/constants.h"

#include "verify/interp/access.h"
#include "verify/interp/evaluate.h"
#include "verify/interp/host.h"
#include "verify/interp/world.h"

enum { ALIAS_CHAIN_LIMIT = 64, BLOCK_ADDRESS_BASE = 0x100 };

bool constants_may_hold_address(const Value *constant) {
    return constant->kind == VALUE_GLOBAL || value_as_constant(constant)->operand_count > 0;
}

static const Shape *required_shape(Machine *machine, const Type *type) {
    const Shape *shape = machine_shape(machine, type);
    if (!shape)
        machine_fail(machine, STOP_UNSUPPORTED, "a constant is too large to interpret");
    return shape;
}

static void rearrange(Machine *machine, const Constant *constant, const Operand *operands,
                      Cell *result) {
    Use uses[3] = {{0}};
    for (uint32_t i = 0; i < constant->operand_count; i++)
        uses[i].value = constant->operands[i];
    Instr instr = {
        .value.type = constant->value.type, .opcode = constant->opcode, .operands = uses};
    values_rearrange(machine, &instr, operands, result);
}

static void evaluate_expression(Machine *machine, const Constant *constant, Cell *result) {
    Operand *operands = ARENA_ARRAY(&machine->scratch, Operand, constant->operand_count);
    for (uint32_t i = 0; i < constant->operand_count; i++) {
        const Value *value = constant->operands[i];
        Cell *cells =
            ARENA_ARRAY(&machine->scratch, Cell, required_shape(machine, value->type)->cells);
        constants_evaluate(machine, value, cells);
        operands[i] = (Operand){value, cells};
    }
    const Type *type = constant->value.type;
    Operation operation;
    if (constant->opcode == OP_GEP)
        pointers_gep(machine, constant->flags, constant->source_type, operands,
                     constant->operand_count, type, result);
    else if (operation_of_constant(constant, &operation))
        values_lane_wise(machine, &operation, operands, type, result);
    else if (constant->opcode == OP_BITCAST || constant->opcode == OP_INTTOPTR ||
             constant->opcode == OP_ADDRSPACECAST)
        values_cast(machine, constant->opcode, operands[0], type, result);
    else if (constant->opcode >= OP_EXTRACTELEMENT && constant->opcode <= OP_SHUFFLEVECTOR)
        rearrange(machine, constant, operands, result);
    else
        machine_fail(machine, STOP_UNSUPPORTED, "a constant expression is not modelled");
    if (constant->text)
        machine->unmodelled = "inrange is not modelled";
}

static void evaluate_global(Machine *machine, const Global *global, Cell *result) {
    if (global->kind != GLOBAL_ALIAS) {
        *result = machine_pointer(machine->world ? world_global(machine, global)
                                                 : program_global(machine, global));
        return;
    }
    if (machine->alias_depth++ > ALIAS_CHAIN_LIMIT)
        machine_fail(machine, STOP_UNSUPPORTED, "aliases form a cycle");
    constants_evaluate(machine, global->initializer, result);
    machine->alias_depth--;
}

void constants_evaluate(Machine *machine, const Value *value, Cell *result) {
    const Constant *constant = value_as_constant(value);
    if (!constant) {
        evaluate_global(machine, value_as_global(value), result);
        return;
    }
    const Type *type = value->type;
    switch (constant->kind) {
    case CONST_INT:
    case CONST_FLOAT:
        lane_write(result, &(Lane){.bits = constant->bits});
        return;
    case CONST_ZERO:
    case CONST_UNDEF:
    case CONST_POISON:
        cells_fill(result, required_shape(machine, type),
                   constant->kind == CONST_ZERO    ? 0
                   : constant->kind == CONST_UNDEF ? CELL_UNDEF
                                                   : CELL_POISON);
        return;
    case CONST_AGGREGATE:
        for (uint32_t i = 0; i < constant->operand_count; i++) {
            constants_evaluate(machine, constant->operands[i], result);
            result += required_shape(machine, constant->operands[i]->type)->cells;
        }
        return;
    case CONST_BYTES:
        for (uint64_t i = 0; i < type->count; i++)
            result[i] = cell_defined((uint8_t)constant->text[i]);
        return;
    case CONST_EXPRESSION:
        evaluate_expression(machine, constant, result);
        return;
    case CONST_BLOCK_ADDRESS:
        *result = cell_defined(BLOCK_ADDRESS_BASE + (uint64_t)value->id);
        return;
    case CONST_WRAPPER:
        constants_evaluate(machine, constant->operands[0], result);
        return;
    case CONST_SPLAT:
    case CONST_INLINE_ASM:
    case CONST_METADATA:
        break;
    }
    machine_fail(machine, STOP_UNSUPPORTED, "a constant is not modelled");
}

typedef struct {
    Machine *machine;
    Object *object;
    uint64_t start;
    uint64_t end;
} Span;

static void initialize(const Span *span, const Value *value, uint64_t offset) {
    Machine *machine = span->machine;
    const Type *type = value->type;
    uint64_t start = MAX(offset, span->start);
    uint64_t end = MIN(offset + type_store_size(type), span->end);
    const Constant *constant = value_as_constant(value);
    uint64_t address = span->object->address;
    if (start >= end)
        return;
    if (!type_is_aggregate(type) || !constant || constant->kind == CONST_EXPRESSION) {
        const Shape *shape = required_shape(machine, type);
        Cell *cells = ARENA_ARRAY(&machine->scratch, Cell, shape->cells);
        constants_evaluate(machine, value, cells);
        bytes_store(machine, span->object, address + offset, shape, cells, true);
    } else if (constant->kind == CONST_AGGREGATE) {
        uint64_t i =
            type->kind == TYPE_ARRAY ? (start - offset) / type_alloc_size(type->element) : 0;
        for (; i < type->count && offset + type_member_offset(type, i) < end; i++)
            initialize(span, constant->operands[i], offset + type_member_offset(type, i));
    } else {
        Cell byte = {.state = constant->kind == CONST_UNDEF    ? CELL_UNDEF
                              : constant->kind == CONST_POISON ? CELL_POISON
                                                               : 0,
                     .loose = 0xff};
        for (uint64_t at = start; at < end; at++) {
            byte.bits = constant->kind == CONST_BYTES ? (uint8_t)constant->text[at - offset] : 0;
            bytes_store_scalar(machine, span->object, address + at, 1, &byte, true);
        }
    }
}

void constants_initialize(Machine *machine, Object *object, uint64_t start, uint64_t end) {
    initialize(&(Span){machine, object, start, end}, value_as_global(object->maker)->initializer,
               0);
}
