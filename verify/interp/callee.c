// Carries out what the witness says of calls, as far as the callee's contract allows.
#include "verify/interp/callee.h"

#include "core/ir/effects.h"
#include "verify/interp/access.h"
#include "verify/interp/aliasing.h"
#include "verify/interp/inputs.h"
#include "verify/interp/step.h"

enum { ANSWER_LIMIT = 64, LISTED_CALL_LIMIT = 128, EXCEPTION_ADDRESS = 0x40 };

static const Type *argument_type(const Call *call, uint32_t index) {
    return instr_operand(call->instr, call->view->arguments.first + index)->type;
}

// Marks the run where the callee means more than its attributes say.
static void note_unmodelled(Machine *machine) {
    const Call *call = &machine->call;
    const Function *callee = call->callee;
    Intrinsic intrinsic = callee ? callee->intrinsic : INTRINSIC_NONE;
    if (intrinsic && intrinsic != INTRINSIC_TRAP && intrinsic != INTRINSIC_UBSANTRAP &&
        intrinsic != INTRINSIC_DEOPTIMIZE)
        machine->unmodelled = "an intrinsic is not modelled";
    else if (call->op->detail->known_to_llvm && !callee_is_plain_output(callee))
        machine->unmodelled = "the meaning of a library function is not modelled";
    else if (callee && function_type(callee) != call->view->type &&
             callee_identity(machine)->kind == VALUE_GLOBAL)
        machine->unmodelled = "a call does not have the type of its callee";
    else if (call_function_attr(call->instr, ATTR_ALLOCKIND) ||
             call_function_attr(call->instr, ATTR_ALLOCSIZE))
        machine->unmodelled = "the meaning of an allocation function is not modelled";
    else if (call_function_attr(call->instr, ATTR_RETURNS_TWICE))
        machine->unmodelled = "a call may return twice";
    const Function *source = machine->world->question->source;
    if (machine->side == SIDE_SOURCE && function_has_attr(source, ATTR_NORECURSE) &&
        callee_identity(machine) == &source->global.value)
        machine->unmodelled = "the source calls itself against its norecurse";
    // An output function may be known to read what it is passed.
    for (uint32_t i = 0; machine->side == SIDE_SOURCE && call->op->detail->known_to_llvm &&
                         i < call->view->arguments.count;
         i++)
        if (!call->arguments[i] || call->arguments[i]->state ||
            (type_is_ptr(argument_type(call, i)) &&
             !access_resolve(machine, call->arguments[i], 1)))
            machine->unmodelled = "a library function is passed what it may not accept";
    for (uint32_t i = 0; i < call->instr->call->bundle_count; i++) {
        const char *tag = call->instr->call->bundles[i].tag;
        if (strcmp(tag, "deopt") != 0 && strncmp(tag, "gc-", 3) != 0)
            machine->unmodelled = "an operand bundle is not modelled";
    }
    for (uint32_t i = 0; i < call->view->arguments.count; i++)
        if (type_is_ptr(argument_type(call, i)) &&
            (step_argument_attr(call, i, ATTR_INITIALIZES) ||
             step_argument_attr(call, i, ATTR_DEAD_ON_RETURN) ||
             step_argument_attr(call, i, ATTR_INALLOCA) ||
             step_argument_attr(call, i, ATTR_PREALLOCATED)))
            machine->unmodelled = "a callee's promise about an argument's memory is not modelled";
    // "Parameter Attributes": a call must repeat it. LLVM reads one that does not as passing the
    // slot
    // itself or a copy, as suits it.
    for (uint32_t i = 0; callee && machine->side == SIDE_SOURCE && i < call->view->arguments.count;
         i++)
        if (attr_has(attr_list_parameter(&callee->global.attrs, i), ATTR_BYVAL) &&
            memory_is_local(machine_object(machine, call->arguments[i]->object)->base) &&
            !attr_has(
                attr_list_parameter(&call->instr->call->attrs, call->view->arguments.first - 1 + i),
                ATTR_BYVAL))
            machine->unmodelled = "a call lacks its callee's byval";
}

void callee_give_result(Machine *machine, CallOutcome outcome, const DatumList *result) {
    World *world = machine->world;
    const Call *call = &machine->call;
    const Type *type = call->view->type->element;
    if (outcome == CALL_UNWINDS) {
        machine->exception[0] = cell_defined(EXCEPTION_ADDRESS);
        world_lane(world, machine->side, result->count ? result->items : NULL, 32, false,
                   &machine->exception[1]);
        machine->exception[1].state = 0;
    }
    if (outcome != CALL_RETURNS || type->kind == TYPE_VOID)
        return;
    uint32_t next = 0;
    world_value(world, machine->side, result, &next, type, call->result);
    const Instr *site = callee_contract(machine)->site;
    for (uint32_t i = 0; i < call->view->arguments.count; i++) {
        const AttrSet *declared =
            call->callee ? attr_list_parameter(&call->callee->global.attrs, i) : NULL;
        bool returned =
            attr_has(declared, ATTR_RETURNED) || step_argument_attr(call, i, ATTR_RETURNED) ||
            (site && i < site->call->argument_count && call_argument_attr(site, i, ATTR_RETURNED));
        if (returned && argument_type(call, i) == type)
            memcpy(call->result, call->arguments[i],
                   machine_shape(machine, type)->cells * sizeof(Cell));
    }
}

// ---- Callees that write no memory

typedef enum { FIT_NO, FIT_YES, FIT_POISON } Fit;

// What the callee can tell of a lane. All local objects look alike to it. False for poison, and
// in the source for any set, as the result might then be anything.
static bool observe(Machine *machine, const Cell *cells, uint32_t bits, bool is_pointer,
                    Datum *datum) {
    if (cells->state && (machine->side == SIDE_SOURCE || (cells->state & CELL_POISON))) {
        machine->coarse |= !(cells->state & CELL_POISON);
        return false;
    }
    const Object *object = machine_object(machine, is_pointer ? cells->object : 0)->base;
    *datum = (Datum){.bits = lane_read(machine->world->arena, cells, bits).bits};
    if (memory_is_local(object) || (is_pointer && cells->object <= PROVENANCE_ANY &&
                                    memory_may_be_local(machine, cells->bits, bits)))
        *datum = (Datum){.object = OBJECT_SLOT, .bits = {.bits = bits}};
    return true;
}

static bool same_datum(const Datum *seen, const Datum *listed) {
    if ((seen->object | listed->object) & OBJECT_SLOT)
        return seen->object & listed->object & OBJECT_SLOT;
    if (listed->state != DATUM_DEFINED || listed->bits.bits == 0)
        return false;
    return seen->bits.bits == listed->bits.bits
               ? wide_equal(seen->bits, listed->bits)
               : wide_saturate(seen->bits) == wide_saturate(listed->bits);
}

// Compares the arguments with a row, or with `record` writes them into it.
static Fit fit_arguments(Machine *machine, WitnessAnswer *row, bool record) {
    const Call *call = &machine->call;
    uint64_t unplaced = callee_contract(machine)->unplaced;
    uint32_t next = 0;
    for (uint32_t i = 0; i < call->view->arguments.count; i++) {
        const Shape *shape =
            call->arguments[i] ? machine_shape(machine, argument_type(call, i)) : NULL;
        for (uint32_t lane = 0; shape && lane < shape->lanes.count; lane++, next++) {
            const LaneSlot *slot = &shape->lanes.items[lane];
            bool ignored = type_is_ptr(slot->type) && contract_has(unplaced, i);
            Datum datum = {.bits = {.bits = 1}};
            if (!record && next >= row->arguments.count)
                return FIT_YES;
            if (!ignored && !observe(machine, call->arguments[i] + shape->first[lane], slot->bits,
                                     type_is_ptr(slot->type), &datum))
                return FIT_POISON;
            if (record)
                VEC_PUSH(machine->world->arena, &row->arguments, datum);
            else if (!ignored && !same_datum(&datum, &row->arguments.items[next]))
                return FIT_NO;
        }
    }
    return FIT_YES;
}

// Where a patch lies on one side; no provenance where it lies nowhere.
static Cell locate(Machine *machine, const Patch *patch) {
    Cell pointer = {0};
    const Call *call = &machine->call;
    if (patch->argument) {
        if (patch->argument <= call->view->arguments.count &&
            type_is_ptr(argument_type(call, patch->argument - 1)))
            pointer = *call->arguments[patch->argument - 1];
    } else {
        const Object *object = world_object(machine->world, machine->side, patch->base);
        if (object)
            pointer = (Cell){.bits = object->anchor,
                             .object = world_provenance(machine->world, machine->side, object)};
    }
    pointer.bits += patch->offset;
    return pointer;
}

// Whether the contract lets the callee read there. That must not depend on the side.
static bool may_read(Machine *machine, const Patch *patch) {
    const Contract *contract = callee_contract(machine);
    if (patch->size < 1 || patch->size > 8)
        return false;
    if (patch->argument)
        return (memory_access(contract->memory, LOCATION_ARGUMENT) & ACCESS_READ) &&
               !contract_has(contract->unreadable, patch->argument - 1);
    const Object *object = world_object(machine->world, SIDE_SOURCE, patch->base);
    return object && callee_reaches_object(machine, object, ACCESS_READ);
}

static Fit fit_reads(Machine *machine, WitnessAnswer *row, bool record) {
    for (uint32_t i = 0; i < row->reads.count; i++) {
        Patch *patch = &row->reads.items[i];
        if (!may_read(machine, patch)) {
            // Whether it could may change as the run goes on, and the two sides are not in step.
            if (patch->base & OBJECT_SLOT)
                return FIT_POISON;
            continue;
        }
        Cell pointer = locate(machine, patch);
        Object *object = pointer.state ? NULL : access_resolve(machine, &pointer, patch->size);
        if (!object || object->dead ||
            (object->kind == OBJECT_KIND_STACK && callee_contract(machine)->tail))
            return FIT_POISON;
        if (machine->side == SIDE_SOURCE)
            aliasing_check(machine, &pointer, object, patch->size, ACCESS_READ);
        Cell cell = bytes_load_scalar(machine, object, pointer.bits, patch->size, true);
        Datum datum;
        if (!observe(machine, &cell, 8 * patch->size, true, &datum))
            return FIT_POISON;
        if (record)
            patch->datum = datum;
        else if (!same_datum(&datum, &patch->datum))
            return FIT_NO;
    }
    return FIT_YES;
}

static Fit fit(Machine *machine, WitnessAnswer *row, bool record) {
    uint32_t epoch = 1 + machine->world->hidden_writes;
    if (row->epoch && record)
        row->epoch = epoch;
    if (row->epoch && row->epoch != epoch &&
        (memory_access(callee_contract(machine)->memory, LOCATION_INACCESSIBLE) & ACCESS_READ))
        return FIT_NO;
    Fit arguments = fit_arguments(machine, row, record);
    return arguments == FIT_YES ? fit_reads(machine, row, record) : arguments;
}

// A row for inputs that no row fits. One whose inputs are not defined serves for all others too.
static const WitnessAnswer *add_row(Machine *machine, const Function *callee,
                                    const WitnessAnswer *sibling) {
    World *world = machine->world;
    WitnessAnswer row = callee_make_answer(machine, sibling);
    row.callee = callee;
    bool constant = !sibling && random_percent(&world->generator->random, 15);
    if (constant || fit(machine, &row, true) == FIT_POISON)
        row.arguments.count = row.reads.count = row.epoch = 0;
    VEC_PUSH(world->arena, &world->witness.answers, row);
    return &VEC_LAST(&world->witness.answers);
}

bool callee_answer(Machine *machine, CallOutcome *outcome) {
    World *world = machine->world;
    const Contract *contract = callee_contract(machine);
    note_unmodelled(machine);
    if (contract->memory & MEMORY_WRITES)
        return false;
    const Value *identity = callee_identity(machine);
    const Function *callee = identity ? value_as_function(identity) : NULL;
    const WitnessAnswer *row = NULL;
    const WitnessAnswer *sibling = NULL;
    Fit found = FIT_NO;
    bool always_returns = true;
    for (uint32_t i = 0; i < world->witness.answers.count; i++) {
        WitnessAnswer *candidate = &world->witness.answers.items[i];
        if (candidate->callee != callee)
            continue;
        sibling = candidate;
        always_returns &= callee_possible_outcome(machine, candidate->outcome) == CALL_RETURNS;
        if (found == FIT_NO && (found = fit(machine, candidate, false)) == FIT_YES)
            row = candidate;
    }
    if (found == FIT_NO && world->generator && world->witness.answers.count < ANSWER_LIMIT)
        row = add_row(machine, callee, sibling);
    const Call *call = &machine->call;
    *outcome = callee_possible_outcome(machine, row ? row->outcome : CALL_RETURNS);
    callee_give_result(machine, *outcome, row ? &row->result : &(DatumList){0});
    if (found == FIT_POISON) {
        if (!always_returns || call_function_attr(call->instr, ATTR_NOCREATEUNDEFORPOISON) ||
            call_function_attr(call->instr, ATTR_SPECULATABLE))
            machine_fail(machine, STOP_UNSUPPORTED,
                         "a callee depends on a value that is not defined");
        cells_fill(call->result, machine_shape(machine, call->view->type->element), CELL_POISON);
    }
    if (contract->fresh_result && *outcome == CALL_RETURNS &&
        type_is_ptr(call->view->type->element))
        machine->unmodelled = "a callee that writes nothing gives a noalias result";
    return true;
}

// ---- Observable calls

// The promise of the target's call that a write breaks, or NULL.
static const char *target_objection(const Machine *target, const Patch *patch) {
    const Call *call = &target->call;
    MemoryLocation location = patch->argument ? LOCATION_ARGUMENT : LOCATION_OTHER;
    uint32_t effects = call->view->is_statepoint ? MEMORY_ANY : call_memory_effects(call->instr);
    if (!(memory_access(effects, location) & ACCESS_WRITE) ||
        (patch->argument && (step_argument_attr(call, patch->argument - 1, ATTR_READONLY) ||
                             step_argument_attr(call, patch->argument - 1, ATTR_READNONE))))
        return "a callee writes memory that its call promises it does not";
    return NULL;
}

static const char *apply_write(World *world, const Patch *patch, bool both) {
    Machine *source = world->machines[SIDE_SOURCE];
    Cell pointer = locate(source, patch);
    if (patch->size < 1 || patch->size > 8 || pointer.object <= PROVENANCE_ANY)
        return NULL;
    Object *object = machine_object(source, pointer.object)->base;
    bool reaches = patch->argument
                       ? callee_reaches_argument(source, patch->argument - 1, ACCESS_WRITE)
                       : callee_reaches_object(source, object, ACCESS_WRITE);
    if (!reaches || !access_resolve(source, &pointer, patch->size))
        return NULL;
    access_check(source, &pointer, patch->size, 1, ACCESS_WRITE);
    for (Side side = SIDE_SOURCE; side <= (both ? SIDE_TARGET : SIDE_SOURCE); side++) {
        Machine *machine = world->machines[side];
        pointer = locate(machine, patch);
        object = access_resolve(machine, &pointer, patch->size);
        if (!object || object->dead)
            return "a callee writes to memory that the target does not keep";
        Cell cell;
        world_lane(world, side, &patch->datum, 8 * patch->size, true, &cell);
        bytes_store_scalar(machine, object, pointer.bits, patch->size, &cell, false);
    }
    return both ? target_objection(world->machines[SIDE_TARGET], patch) : NULL;
}

// Whether it frees anything.
static bool apply_free(World *world, uint32_t index) {
    Machine *source = world->machines[SIDE_SOURCE];
    if (callee_contract(source)->nofree ||
        function_has_attr(world->question->source, ATTR_NOFREE) ||
        !callee_reaches_argument(source, index, ACCESS_WRITE) ||
        step_argument_attr(&source->call, index, ATTR_NOFREE))
        return false;
    Object *object = machine_object(source, source->call.arguments[index]->object);
    if (object->kind != OBJECT_KIND_SHARED || object->maker ||
        world_shared(world, object)->pinned || world_listing(world, object)->address_space != 0 ||
        world->question->source->gc || (object->constant && !world_unprotect(source, object)))
        return false;
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++)
        memory_release(world->machines[side], world_shared(world, object)->sides[side]);
    return true;
}

// A noalias result is null, or points to an object that nothing has pointed to.
static void keep_result_fresh(World *world, WitnessCall *reply) {
    if (reply->outcome != CALL_RETURNS || reply->result.count != 1)
        return;
    ObjectName name = reply->result.items->object;
    Shared *shared = name && name <= world->shared.count ? &world->shared.items[name - 1] : NULL;
    if (shared && !shared->sides[SIDE_SOURCE] && !world->witness.objects.items[name - 1].global) {
        shared->fresh = true;
        world->witness.objects.items[name - 1].read_only = false;
    } else if (reply->result.items->state == DATUM_DEFINED) {
        reply->result.count = 0;
    }
}

const char *callee_reply(World *world, bool both) {
    Machine *source = world->machines[SIDE_SOURCE];
    uint32_t index = world->call_count++;
    if (world->generator && index < LISTED_CALL_LIMIT) {
        WitnessCall made = callee_make_call(world);
        // A loop of calls is cut short.
        if (index == LISTED_CALL_LIMIT - 1 && !world->generator->style.long_run &&
            source->frame->code->jumps_back)
            made.outcome = CALL_NEVER_RETURNS;
        VEC_PUSH(world->arena, &world->witness.calls, made);
    }
    WitnessCall *reply = &world->reply;
    *reply =
        index < world->witness.calls.count ? world->witness.calls.items[index] : (WitnessCall){0};
    CallOutcome outcome = callee_possible_outcome(source, reply->outcome);
    reply->result.count = outcome == reply->outcome ? reply->result.count : 0;
    reply->outcome = outcome;
    if (callee_contract(source)->fresh_result)
        keep_result_fresh(world, reply);
    if ((memory_access(callee_contract(source)->memory, LOCATION_INACCESSIBLE) & ACCESS_WRITE) &&
        !aliasing_forbidden(world->question->source, LOCATION_INACCESSIBLE))
        world->hidden_writes++;
    world->blind_calls += contract_is_blind(callee_contract(source));
    source->reply = reply;
    world->machines[SIDE_TARGET]->reply = both ? reply : NULL;
    for (uint32_t i = 0; i < reply->writes.count && outcome != CALL_NEVER_RETURNS; i++) {
        const char *objection = apply_write(world, &reply->writes.items[i], both);
        if (objection)
            return objection;
    }
    const Call *call = &world->machines[SIDE_TARGET]->call;
    if (reply->frees && apply_free(world, reply->frees - 1) && both &&
        (function_has_attr(world->question->target, ATTR_NOFREE) ||
         step_argument_attr(call, reply->frees - 1, ATTR_NOFREE) ||
         call_function_attr(call->instr, ATTR_NOFREE)))
        return "a callee frees memory against a promise";
    return NULL;
}
