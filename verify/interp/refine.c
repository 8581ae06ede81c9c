// What must be compared at a return, at a call and at a volatile access.
#include "core/ir/effects.h"
#include "verify/interp/access.h"
#include "verify/interp/aliasing.h"
#include "verify/interp/callee.h"
#include "verify/interp/refiner.h"
#include "verify/interp/step.h"

static bool refine_exit(Refiner *refiner) {
    World *world = refiner->world;
    Machine *source = refiner->source;
    bool unwound = source->stop == STOP_UNWOUND;
    refiner->leaving = refiner->deep = true;
    const Type *type = function_type(world->question->source)->element;
    refiner->difference->where = unwound ? WHERE_EXCEPTION : WHERE_RESULT;
    if (unwound ? !refine_value(refiner, type_ptr(type->module, 0), source->exception,
                                refiner->target->exception, SEEN_CAPTURED)
                : source->result && !refine_value(refiner, type, source->result,
                                                  refiner->target->result, SEEN_RETURNED))
        return false;
    for (uint32_t i = 0; i < world->shared.count; i++) {
        const Shared *shared = &world->shared.items[i];
        if (shared->sides[SIDE_SOURCE] && !shared->fresh && !shared->abandoned[unwound])
            refiner_visit(refiner, shared->sides[SIDE_SOURCE]);
    }
    for (uint32_t i = 0; i < world->escaped.count; i++)
        if (world->escaped.items[i]->captured && world->escaped.items[i]->kind == OBJECT_KIND_HEAP)
            refiner_visit(refiner, world->escaped.items[i]);
    return refine_visited(refiner);
}

static bool refine_by_value(Refiner *refiner, const Cell *source, const Cell *target,
                            uint64_t size) {
    Object *own = access_check(refiner->source, source, size, 1, ACCESS_READ);
    Object *other = target->state ? NULL : access_resolve(refiner->target, target, size);
    if (!own || size == 0)
        return true;
    if (!other || other->dead)
        return refiner_differ(refiner, FAULT_CALL);
    return refine_range(refiner, (Object *[]){own, other}, (uint64_t[]){source->bits, target->bits},
                        size, SEEN_CAPTURED);
}

static bool passed_alike(const Call *source, const Call *target, uint32_t index) {
    static const AttrKind kinds[] = {ATTR_BYVAL, ATTR_INREG, ATTR_SIGNEXT,   ATTR_ZEROEXT,
                                     ATTR_SRET,  ATTR_NEST,  ATTR_SWIFTSELF, ATTR_INALLOCA};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const Attr *own = step_argument_attr(source, index, kinds[i]);
        const Attr *other = step_argument_attr(target, index, kinds[i]);
        if (!own != !other ||
            (own && own->type && type_alloc_size(own->type) != type_alloc_size(other->type)))
            return false;
    }
    return true;
}

static bool refine_argument(Refiner *refiner, uint32_t index) {
    const Call *source = &refiner->source->call;
    const Call *target = &refiner->target->call;
    Difference *difference = refiner->difference;
    const Type *type = instr_operand(source->instr, source->view->arguments.first + index)->type;
    difference->index = index;
    difference->where = WHERE_PASSING;
    if (type != instr_operand(target->instr, target->view->arguments.first + index)->type ||
        (source->instr->call->attrs.parameters != target->instr->call->attrs.parameters &&
         !passed_alike(source, target, index)))
        return refiner_differ(refiner, FAULT_CALL);
    if (!source->arguments[index] || type->kind == TYPE_TOKEN)
        return true;
    const Attr *copied = type_is_ptr(type) ? step_argument_attr(source, index, ATTR_BYVAL) : NULL;
    const Contract *contract = callee_contract(refiner->source);
    if (copied)
        return !(memory_access(contract->memory, LOCATION_ARGUMENT) & ACCESS_READ) ||
               contract_has(contract->unreadable, index) ||
               refine_by_value(refiner, source->arguments[index], target->arguments[index],
                               type_alloc_size(copied->type));
    bool keeps = (memory_access(contract->memory, LOCATION_OTHER) & ACCESS_WRITE) &&
                 memory_access(contract->memory, LOCATION_ARGUMENT) == ACCESS_ANY &&
                 !contract_has(contract->uncaptured, index);
    difference->where = WHERE_ARGUMENT;
    if (!refine_value(refiner, type, source->arguments[index], target->arguments[index],
                      keeps ? SEEN_CAPTURED : SEEN_IN_PASSING))
        return refiner_differ(refiner,
                              difference->kind == FAULT_VALUE ? FAULT_CALL : difference->kind);
    if (!callee_reaches_argument(refiner->source, index, ACCESS_READ))
        return true;
    Object *object = machine_object(refiner->source, source->arguments[index]->object)->base;
    refiner_visit(refiner, object);
    // The callee needs no leave from the witness to read or to keep a pointer.
    if (object->dead || !memory_holds(object, source->arguments[index]->bits, 1) ||
        target->view->is_statepoint || source->op->detail->known_to_llvm)
        return true;
    if (step_argument_attr(target, index, ATTR_READNONE) ||
        !memory_access(call_memory_effects(target->instr), LOCATION_ARGUMENT))
        return refiner_break_promise(refiner,
                                     "a callee reads memory that its call promises it does not");
    return !keeps || aliasing_parameter_attrs(refiner->source, source->arguments[index]) ||
           (call_argument_captures(target->instr, index) & CAPTURE_PROVENANCE) ||
           refiner_break_promise(refiner, "a callee captures what its call promises it does not");
}

static const Cell *bundle_cells(const Machine *machine, uint32_t operand) {
    const Call *call = &machine->call;
    return call->bundle_cells ? call->bundle_cells[operand]
                              : machine_register(machine, call->op->detail->operands[operand]);
}

static bool refine_bundle(Refiner *refiner, OperandRange own, OperandRange other) {
    const Call *source = &refiner->source->call;
    const Call *target = &refiner->target->call;
    refiner->difference->where = WHERE_BUNDLE;
    refiner->difference->type = NULL;
    if (own.count != other.count)
        return refiner_differ(refiner, FAULT_CALL);
    for (uint32_t i = 0; i < own.count; i++) {
        const Value *value = instr_operand(source->instr, own.first + i);
        refiner->difference->index = i;
        refiner->difference->type = NULL;
        if (value->type != instr_operand(target->instr, other.first + i)->type)
            return refiner_differ(refiner, FAULT_CALL);
        if (!const_is(value, CONST_METADATA) &&
            !refine_value(refiner, value->type, bundle_cells(refiner->source, own.first + i),
                          bundle_cells(refiner->target, other.first + i), SEEN_IN_PASSING))
            return refiner_differ(refiner, refiner->difference->kind == FAULT_VALUE
                                               ? FAULT_CALL
                                               : refiner->difference->kind);
    }
    return true;
}

static bool refine_call(Refiner *refiner) {
    World *world = refiner->world;
    Machine *machine = refiner->source;
    const Call *source = &machine->call;
    const Call *target = &refiner->target->call;
    refiner->difference->where = WHERE_CALLEE;
    if (callee_identity(machine) != callee_identity(refiner->target) ||
        (!callee_identity(machine) && source->pointer.bits != target->pointer.bits) ||
        source->view->arguments.count != target->view->arguments.count ||
        !step_same_convention(source->instr->call->convention, target->instr->call->convention))
        return refiner_differ(refiner, FAULT_CALL);
    refiner->deep = memory_access(callee_contract(machine)->memory, LOCATION_OTHER) & ACCESS_READ;
    // Passing a pointer makes its object reachable only later, unless the argument may be read.
    bool deep = refiner->deep;
    for (uint32_t i = 0; i < source->view->arguments.count; i++) {
        refiner->deep = false;
        if (!refine_argument(refiner, i))
            return false;
    }
    refiner->deep = deep;
    if (!refine_bundle(refiner, source->view->deopt, target->view->deopt) ||
        !refine_bundle(refiner, source->view->transition, target->view->transition))
        return false;
    for (uint32_t i = 0; deep && i < world->shared.count + world->escaped.count; i++) {
        Object *object = i < world->shared.count ? world->shared.items[i].sides[SIDE_SOURCE]
                                                 : world->escaped.items[i - world->shared.count];
        if (object && callee_reaches_object(machine, object, ACCESS_READ))
            refiner_visit(refiner, object);
    }
    for (uint32_t i = 0; step_is_tail(target->instr) && i < refiner->work.count; i++)
        if (refiner->work.items[i]->kind == OBJECT_KIND_STACK && !refiner->work.items[i]->dead &&
            refiner->work.items[i]->size)
            return refiner_break_promise(
                refiner, "the callee of a tail call reads a stack slot of its caller");
    return refine_visited(refiner);
}

static bool refine_volatile(Refiner *refiner) {
    const VolatileAccess *source = &refiner->source->volatile_access;
    const VolatileAccess *target = &refiner->target->volatile_access;
    Object *objects[] = {access_resolve(refiner->source, &source->pointer, source->size),
                         access_resolve(refiner->target, &target->pointer, target->size)};
    refiner->difference->where = WHERE_VOLATILE;
    if (source->access != target->access || source->size != target->size)
        return refiner_differ(refiner, FAULT_VOLATILE);
    if (!objects[0] || !objects[1])
        return true;
    bool unescaped =
        memory_is_local(objects[0]) && !objects[0]->partner && memory_is_local(objects[1]);
    if (!unescaped &&
        (source->instr->ordering > target->instr->ordering ||
         !refine_pointer(refiner, &source->pointer, &target->pointer, SEEN_IN_PASSING)))
        return refiner_differ(refiner, FAULT_VOLATILE);
    return !(source->access & ACCESS_WRITE) ||
           refine_range(refiner, objects, (uint64_t[]){source->pointer.bits, target->pointer.bits},
                        source->size, SEEN_IN_PASSING);
}

static FaultKind fault_of_stops(const Machine *source, const Machine *target) {
    if (target->stop == STOP_UNDEFINED)
        return target->misuse && (target->culprit.state & CELL_STALE) ? FAULT_STALE_REFERENCE
                                                                      : FAULT_UNDEFINED;
    static const struct {
        Stop stop;
        FaultKind kind;
    } kinds[] = {{STOP_ENDLESS, FAULT_TERMINATION},
                 {STOP_VOLATILE, FAULT_VOLATILE},
                 {STOP_CALL, FAULT_CALL}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (source->stop == kinds[i].stop || target->stop == kinds[i].stop)
            return kinds[i].kind;
    return FAULT_UNWINDING;
}

// Pairs end only here, as one side runs ahead of the other.
static void end_pairs(World *world) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->escaped.count; i++) {
        Object *object = world->escaped.items[i];
        if (object->partner && (!object->captured || object->ended))
            memory_unpair(object);
        if (object->partner)
            world->escaped.items[kept++] = object;
    }
    world->escaped.count = kept;
}

bool refine_stops(World *world, Difference *difference) {
    Refiner refiner = {
        world, world->machines[SIDE_SOURCE], world->machines[SIDE_TARGET], difference, false, false,
        {0}};
    *difference = (Difference){.where = WHERE_STOP};
    world->comparisons++;
    refine_note_result(world);
    end_pairs(world);
    Stop stop = refiner.source->stop;
    bool refines = stop != refiner.target->stop
                       ? refiner_differ(&refiner, fault_of_stops(refiner.source, refiner.target))
                   : stop == STOP_CALL     ? refine_call(&refiner)
                   : stop == STOP_VOLATILE ? refine_volatile(&refiner)
                                           : stop == STOP_ENDLESS || refine_exit(&refiner);
    if (!refines && refiner.target->misplaced && difference->kind != FAULT_STALE_REFERENCE)
        difference->kind = FAULT_WRONG_BASE;
    return refines;
}
