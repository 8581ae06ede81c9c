// Calls, returns and unwinding.
#include "core/ir/library.h"
#include "verify/interp/access.h"
#include "verify/interp/aliasing.h"
#include "verify/interp/callee.h"
#include "verify/interp/host.h"
#include "verify/interp/libc.h"
#include "verify/interp/step.h"

const Attr *step_argument_attr(const Call *call, uint32_t index, AttrKind kind) {
    return call_argument_attr(call->instr, call->view->arguments.first - 1 + index, kind);
}

uint64_t step_number(Machine *machine, const Call *call, uint32_t index) {
    access_require_defined(machine, call->arguments[index], "a call needs a number and gets");
    return call->arguments[index]->bits;
}

static Cell *result_cells(const Machine *machine, const Op *op) {
    return machine_register(machine, op->result) + (op->detail && op->detail->view.is_statepoint);
}

static void resolve_callee(Machine *machine, Call *call) {
    const Value *named = call->view->callee;
    call->callee = value_as_function(named);
    call->pointer = (Cell){0};
    if (machine->world && call->callee && call->callee->global.linkage == LINKAGE_EXTERN_WEAK &&
        !world_global(machine, &call->callee->global)->address)
        machine_fail(machine, STOP_UNDEFINED, "call of an extern_weak function that is missing");
    if (call->callee || const_is(named, CONST_INLINE_ASM))
        return;
    call->pointer = *machine_register(machine, code_register(machine->frame->code, named));
    access_require_defined(machine, &call->pointer, "call of");
    // What is called is what lies at the address, whatever the pointer's provenance.
    const Object *object = machine_object(machine, call->pointer.object)->base;
    if (!object->maker || !value_as_function(object->maker))
        object = memory_find(machine, call->pointer.bits, 0);
    const Global *global = object && object->maker ? value_as_global(object->maker) : NULL;
    if (global && object->address == call->pointer.bits)
        call->callee = value_as_function(&global->value);
    bool may_be_code = machine->world && call->pointer.bits &&
                       (!object || (object->kind == OBJECT_KIND_SHARED &&
                                    (!global || global->kind == GLOBAL_IFUNC)));
    if (!call->callee && !may_be_code)
        machine_fail(machine, STOP_UNDEFINED, "call of something that is no function");
    const Metadata *listed = instr_metadata(call->instr, MD_CALLEES);
    for (uint32_t i = 0; listed && i < listed->count; i++)
        if (call->callee && listed->operands[i] &&
            listed->operands[i]->value == &call->callee->global.value)
            return;
    if (listed)
        machine_fail(machine, STOP_UNDEFINED, "call of a function that !callees does not list");
}

static void copy_arguments(Machine *machine, Call *call) {
    OperandRange range = call->view->arguments;
    const Detail *detail = call->op->detail;
    call->arguments = ARENA_ARRAY(&machine->scratch, Cell *, range.count);
    for (uint32_t i = 0; i < range.count; i++) {
        Register home = detail->operands[range.first + i];
        if (home == REGISTER_NONE)
            continue;
        const Type *type = instr_operand(call->instr, range.first + i)->type;
        uint32_t cells = type->bits          ? cells_for_bits(type->bits)
                         : type_is_ptr(type) ? 1
                                             : machine_shape(machine, type)->cells;
        call->arguments[i] =
            arena_copy(&machine->scratch, machine_register(machine, home), cells * sizeof(Cell));
        values_keep_promises(machine, &detail->argument_promises[i], type, call->arguments[i],
                             "a noundef argument is");
        const Attr *copied =
            machine->world && type_is_ptr(type) ? step_argument_attr(call, i, ATTR_BYVAL) : NULL;
        if (copied && type_alloc_size(copied->type))
            access_check(machine, call->arguments[i], type_alloc_size(copied->type), 1,
                         ACCESS_READ);
    }
}

static const Op *finish(Machine *machine, const Op *op) {
    const Instr *instr = op->instr;
    const Detail *detail = op->detail;
    machine->op = op;
    if (call_function_attr(instr, ATTR_NORETURN))
        machine_fail(machine, STOP_UNDEFINED, "a noreturn call returns");
    if (detail && !detail->view.is_statepoint && instr->value.type->kind != TYPE_VOID) {
        Cell *result = result_cells(machine, op);
        if (instr->flags && !detail->lane_wise && !detail->combines)
            values_fast_math(machine, instr->flags, instr->value.type, result);
        values_keep_promises(machine, &detail->promises, instr->value.type, result,
                             "a noundef result is");
    }
    machine->fuel--;
    return instr->opcode == OP_INVOKE ? op->targets[0] : op + 1;
}

static const Op *conclude(Machine *machine, CallOutcome outcome) {
    const Op *op = machine->call.op;
    if (outcome == CALL_UNDEFINED)
        machine_fail(machine, STOP_UNDEFINED,
                     "a callee that is not speculatable is called outside its domain");
    if (outcome == CALL_NEVER_RETURNS) {
        if (call_function_attr(op->instr, ATTR_WILLRETURN))
            machine_fail(machine, STOP_UNDEFINED, "a willreturn call never returns");
        machine_fail(machine, STOP_ENDLESS, "a callee never returns");
    }
    return outcome == CALL_UNWINDS ? step_unwind(machine, op) : finish(machine, op);
}

const Op *step_take_reply(Machine *machine) {
    const WitnessCall *reply = machine->reply;
    machine->reply = NULL;
    callee_give_result(machine, reply->outcome, &reply->result);
    return conclude(machine, reply->outcome);
}

static void copy_by_value(Machine *machine, const Value *parameter, const AttrSet *attrs,
                          Cell *cell) {
    const Type *type = attr_find(attrs, ATTR_BYVAL)->type;
    uint64_t size = type_alloc_size(type);
    Cell copy = machine_pointer(
        step_make_slot(machine, parameter, size, attr_number(attrs, ATTR_ALIGN, type_align(type))));
    access_require_defined(machine, cell, "a byval argument is");
    Object *from = access_resolve(machine, cell, size);
    if (size && (!from || from->dead))
        machine_fail(machine, STOP_UNDEFINED, "a byval argument points to no object of its size");
    machine_charge(machine, size);
    bytes_copy(machine, machine_object(machine, copy.object), copy.bits, from, cell->bits, size);
    *cell = copy;
}

void step_bind_parameters(Machine *machine) {
    const Code *code = machine->frame->code;
    const Function *function = code->function;
    for (uint32_t i = 0; i < function->argument_count; i++) {
        const AttrSet *attrs = attr_list_parameter(&function->global.attrs, i);
        const Value *parameter = function->arguments[i];
        Cell *cell = machine_register(machine, code->registers[i]);
        if (attr_has(attrs, ATTR_BYVAL))
            copy_by_value(machine, parameter, attrs, cell);
        if (attrs)
            values_keep_promises(machine, &code->parameter_promises[i], parameter->type, cell,
                                 "a noundef parameter is");
        if (machine->world && type_is_ptr(parameter->type))
            aliasing_bind_parameter(machine, i, cell);
    }
}

static const Op *enter(Machine *machine, Op *op, const Call *call) {
    const Function *callee = call->callee;
    const Type *type = function_type(callee);
    uint32_t count = call->view->arguments.count;
    // C calls a function without a prototype as if it were variadic.
    bool fits = count >= type->count && type->element == call->view->type->element;
    for (uint32_t i = 0; fits && i < type->count; i++)
        fits = type->members[i] == instr_operand(op->instr, call->view->arguments.first + i)->type;
    if (!fits)
        machine_fail(machine, STOP_UNDEFINED, "a call does not have the type of its callee");
    if (machine->depth >= CALL_DEPTH_LIMIT)
        machine_fail(machine, STOP_EXHAUSTED, "the stack is full");
    Code *code = machine_code(machine, callee);
    if (op->handler == H_CALL && code->plain_arguments)
        op->callee = code;
    Frame *frame = machine_frame(machine, code);
    for (uint32_t i = 0; i < type->count; i++)
        memcpy(register_at(frame->cells, code->registers[i]), call->arguments[i],
               machine_shape(machine, type->members[i])->cells * sizeof(Cell));
    frame->caller = machine->frame;
    frame->call = op;
    machine->frame = frame;
    machine->op = code->ops;
    machine->depth++;
    machine->fuel--;
    if (type->variadic)
        frame->variadic = program_pack_variadic(machine, call, (uint32_t)type->count);
    step_bind_parameters(machine);
    return code->ops;
}

bool step_same_convention(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static bool is_built_in(const Instr *instr, const Function *callee) {
    const AttrSet *caller = instr->block->function->global.attrs.function;
    char key[64];
    snprintf(key, sizeof(key), "no-builtin-%s", function_name(callee));
    return call_function_attr(instr, ATTR_BUILTIN) ||
           !(call_function_attr(instr, ATTR_NOBUILTIN) || attr_find_string(caller, "no-builtins") ||
             attr_find_string(caller, key));
}

static void examine_callee(const Machine *machine, Op *op, const Call *call) {
    Detail *detail = op->detail;
    if (!detail->examined) {
        detail->is_safepoint = gc_is_safepoint(op->instr);
        detail->combines = !detail->lane_wise && operation_covers(op->instr);
    } else if (detail->last_callee == call->callee) {
        return;
    }
    detail->examined = true;
    detail->last_callee = call->callee;
    bool named = call->callee && !call->callee->intrinsic;
    detail->known_to_llvm =
        named && library_is_known(call->callee) && is_built_in(op->instr, call->callee);
    bool looked_up = machine->world
                         ? detail->known_to_llvm
                         : named || (call->callee && call->callee->intrinsic == INTRINSIC_OTHER);
    detail->libc = looked_up ? libc_find(call->callee, call->view->type) : NULL;
}

static void apply_operation(Machine *machine, const Call *call) {
    const Detail *detail = call->op->detail;
    uint32_t count = call->view->arguments.count;
    Operand *operands = ARENA_ARRAY(&machine->scratch, Operand, count);
    for (uint32_t i = 0; i < count; i++)
        operands[i] = (Operand){call_argument(call->instr, i), call->arguments[i]};
    if (detail->lane_wise)
        values_lane_wise(machine, &detail->operation, operands, call->instr->value.type,
                         call->result);
    else
        values_combine(machine, call->instr, operands, count, call->result);
}

static const Op *leave_library(Machine *machine, const Op *op) {
    if (machine->host && machine->host->jump) {
        op = machine->host->jump;
        machine->host->jump = NULL;
    }
    return machine->stop == STOP_UNWOUND ? step_unwind(machine, op) : finish(machine, op);
}

const Op *step_call(Machine *machine, Op *op) {
    const Detail *detail = op->detail;
    Call *call = &machine->call;
    call->op = op;
    call->instr = op->instr;
    call->view = &detail->view;
    call->bundle_cells = NULL;
    call->result = result_cells(machine, op);
    resolve_callee(machine, call);
    examine_callee(machine, op, call);
    call->begun = false;
    copy_arguments(machine, call);
    call->begun = true;
    if (detail->lane_wise || detail->combines) {
        apply_operation(machine, call);
        return finish(machine, op);
    }
    const Function *callee = call->callee;
    uint32_t element_size = 0;
    Intrinsic runtime = callee ? gc_runtime_intrinsic(callee, &element_size) : INTRINSIC_NONE;
    if (callee && !callee->intrinsic && !runtime &&
        !step_same_convention(callee->convention, op->instr->call->convention))
        machine_fail(machine, STOP_UNDEFINED, "a call does not have its callee's convention");
    if (detail->view.is_statepoint || (machine->collects && detail->is_safepoint))
        step_safepoint(machine, call);
    if (callee && callee->intrinsic && step_intrinsic(machine, call, callee->intrinsic))
        return finish(machine, op);

    if (element_size) {
        step_runtime_copy(machine, call, runtime, element_size);
        return finish(machine, op);
    }
    if (!machine->world && callee && callee->first)
        return enter(machine, op, call);
    if (libc_run(machine, call, detail->libc))
        return leave_library(machine, op);
    if (!machine->world)
        program_refuse_call(machine, call);
    CallOutcome outcome = CALL_RETURNS;
    if (callee_answer(machine, &outcome))
        return conclude(machine, outcome);
    machine->stop = STOP_CALL;
    return NULL;
}

// "Parameter Attributes": the function always returns an argument that is marked `returned`.
static void keep_returned(Machine *machine, const Cell *result) {
    const Code *code = machine->frame->code;
    for (uint32_t i = 0; i < code->function->argument_count; i++) {
        if (!attr_has(attr_list_parameter(&code->function->global.attrs, i), ATTR_RETURNED))
            continue;
        const Cell *argument = machine_register(machine, code->registers[i]);
        const Shape *shape = machine_shape(machine, code->function->arguments[i]->type);
        for (uint32_t k = 0; k < shape->cells; k++)
            if (!(result[k].state & CELL_POISON) &&
                (argument[k].state != result[k].state || argument[k].bits != result[k].bits))
                machine_fail(machine, STOP_UNDEFINED, "a `returned` argument is not the result");
    }
}

const Op *step_return(Machine *machine, const Op *op) {
    Frame *frame = machine->frame;
    const Function *function = frame->code->function;
    const Type *type = function_type(function)->element;
    if (function_has_attr(function, ATTR_NORETURN))
        machine_fail(machine, STOP_UNDEFINED, "a noreturn function returns");
    Cell *value = NULL;
    size_t size = 0;
    if (type->kind != TYPE_VOID) {
        size = machine_shape(machine, type)->cells * sizeof(Cell);
        value = arena_copy(&machine->scratch, machine_register(machine, op->a), size);
        values_keep_promises(machine, &op->detail->promises, type, value, "a noundef result is");
    }
    if (!frame->caller) {
        if (machine->side == SIDE_SOURCE && value)
            keep_returned(machine, value);
        machine->result = value;
        machine->stop = STOP_RETURNED;
        return NULL;
    }
    const Op *call = frame->call;
    step_leave_frame(machine);
    if (size)
        memcpy(result_cells(machine, call), value, size);
    return finish(machine, call);
}

const Op *step_unwind(Machine *machine, const Op *op) {
    machine->stop = STOP_NONE;
    for (;;) {
        machine->op = op;
        const Instr *instr = op->instr;
        if (instr_is_call(instr) && call_function_attr(instr, ATTR_NOUNWIND))
            machine_fail(machine, STOP_UNDEFINED, "a nounwind call unwinds");
        if (instr->opcode == OP_INVOKE &&
            (machine->world || program_lands(machine, instr_successor(instr, 1)))) {
            machine->fuel--;
            return op->targets[1];
        }
        Frame *frame = machine->frame;
        if (function_has_attr(frame->code->function, ATTR_NOUNWIND))
            machine_fail(machine, STOP_UNDEFINED, "a nounwind function unwinds");
        if (!frame->caller) {
            machine->stop = STOP_UNWOUND;
            return NULL;
        }
        op = frame->call;
        step_leave_frame(machine);
    }
}
