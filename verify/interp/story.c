#include "verify/interp/story.h"

#include "verify/interp/callee.h"
#include "verify/interp/describe.h"
#include "verify/interp/trace.h"

#include <inttypes.h>

enum { SHOWN_PATCH_LIMIT = 12, SHOWN_CALL_LIMIT = 16 };

static const char *const side_names[] = {"source", "target"};

const char *story_take(Teller *teller) {
    const char *text = arena_strdup(teller->arena, buffer_text(&teller->text));
    teller->text.length = 0;
    return text;
}

static void put(Teller *teller, const char *text) {
    buffer_puts(&teller->text, text);
}

static void put_value(Teller *teller, Side side, const Type *type, const Cell *cells) {
    describe_value(&teller->text, teller->printers[side], teller->world->machines[side], type,
                   cells);
}

static void put_data(Teller *teller, const Type *type, const DatumList *data, uint32_t *next) {
    Machine *source = teller->world->machines[SIDE_SOURCE];
    Cell *cells = ARENA_ARRAY(teller->arena, Cell, machine_shape(source, type)->cells + 1);
    world_value(teller->world, SIDE_SOURCE, data, next, type, cells);
    put_value(teller, SIDE_SOURCE, type, cells);
}

// "i32 7 at offset 4"
static void put_patch(Teller *teller, const Patch *patch) {
    Module *module = function_module(teller->world->question->source);
    uint32_t bits = 8 * MIN(MAX(patch->size, 1), 8);
    bool whole_pointer = patch->datum.object && bits == type_bits(type_ptr(module, 0));
    const Type *type = whole_pointer ? type_ptr(module, 0) : type_int(module, bits);
    Cell cell;
    world_lane(teller->world, SIDE_SOURCE, &patch->datum, bits, whole_pointer, &cell);
    print_type(&teller->text, type);
    put(teller, " ");
    put_value(teller, SIDE_SOURCE, type, &cell);
    buffer_printf(&teller->text, " at offset %" PRId64, patch->offset);
}

static void put_place(Teller *teller, const Patch *patch) {
    const Object *object =
        patch->argument ? NULL : world_object(teller->world, SIDE_SOURCE, patch->base);
    put(teller, " of ");
    if (object)
        describe_object(&teller->text, teller->printers[SIDE_SOURCE], object);
    else if (patch->argument)
        buffer_printf(&teller->text, "argument %u", patch->argument);
    else
        put(teller, "an object that is out of its reach");
}

static void put_call(Teller *teller, Side side) {
    const Call *call = &teller->world->machines[side]->call;
    print_operand(&teller->text, teller->printers[side], call->view->callee);
    put(teller, "(");
    for (uint32_t i = 0; i < call->view->arguments.count; i++) {
        put(teller, i ? ", " : "");
        if (call->arguments[i])
            put_value(teller, side,
                      instr_operand(call->instr, call->view->arguments.first + i)->type,
                      call->arguments[i]);
    }
    put(teller, ")");
}

static void put_outcome(Teller *teller, CallOutcome outcome, const Type *type,
                        const DatumList *result) {
    static const char *const words[] = {"returns", "unwinds", "never returns",
                                        "has undefined behaviour"};
    put(teller, words[outcome]);
    if (outcome == CALL_RETURNS && type && type->kind != TYPE_VOID) {
        put(teller, " ");
        put_data(teller, type, result, &(uint32_t){0});
    }
}

static Teller begin(Arena *arena, World *world) {
    Teller teller = {.arena = arena, .world = world};
    teller.printers[SIDE_SOURCE] = printer_new(arena, world->question->source);
    return teller;
}

void story_note_call(World *world) {
    Machine *source = world->machines[SIDE_SOURCE];
    Trace *trace = source->trace;
    if (trace->calls.count >= SHOWN_CALL_LIMIT)
        return;
    Teller teller = begin(&source->arena, world);
    const WitnessCall *reply = &world->reply;
    put_call(&teller, SIDE_SOURCE);
    put(&teller, " ");
    for (uint32_t i = 0; i < MIN(reply->writes.count, SHOWN_PATCH_LIMIT); i++) {
        put(&teller, "writes ");
        put_patch(&teller, &reply->writes.items[i]);
        put_place(&teller, &reply->writes.items[i]);
        put(&teller, ", ");
    }
    if (reply->frees)
        buffer_printf(&teller.text, "frees argument %u, ", reply->frees);
    put_outcome(&teller, reply->outcome, source->call.view->type->element, &reply->result);
    VEC_PUSH(teller.arena, &trace->calls, story_take(&teller));
    buffer_free(&teller.text);
}

void story_note_halt(Arena *arena, World *world, Story *story) {
    Teller teller = begin(arena, world);
    put_call(&teller, SIDE_SOURCE);
    put(&teller, " never returns");
    VEC_PUSH(arena, &story->calls, story_take(&teller));
    buffer_free(&teller.text);
}

static void tell_answer(Teller *teller, const WitnessAnswer *row) {
    const Type *type = row->callee ? function_type(row->callee) : NULL;
    if (row->callee)
        print_operand(&teller->text, teller->printers[SIDE_SOURCE], &row->callee->global.value);
    else
        put(teller, "an indirect call");
    uint32_t next = 0;
    for (uint32_t i = 0; type && i < type->count && next < row->arguments.count; i++) {
        put(teller, i ? ", " : "(");
        if (type_is_ptr(type->members[i]) && ++next)
            put(teller, "_");
        else
            put_data(teller, type->members[i], &row->arguments, &next);
    }
    put(teller, next ? ") " : " ");
    put_outcome(teller, row->outcome, type ? type->element : NULL, &row->result);
    if (row->epoch)
        buffer_printf(&teller->text, " after %u call%s that may write hidden state", row->epoch - 1,
                      row->epoch == 2 ? "" : "s");
    for (uint32_t i = 0; i < MIN(row->reads.count, SHOWN_PATCH_LIMIT); i++) {
        put(teller, i ? " and " : " where it reads ");
        put_patch(teller, &row->reads.items[i]);
        put_place(teller, &row->reads.items[i]);
    }
    VEC_PUSH(teller->arena, &teller->story->calls, story_take(teller));
}

static void tell_object(Teller *teller, const Object *object) {
    const WitnessObject *listing = world_listing(teller->world, object);
    if (listing->global && listing->contents.count == 0)
        return;
    describe_object(&teller->text, teller->printers[SIDE_SOURCE], object);
    const char *name = story_take(teller);
    buffer_printf(&teller->text, "%" PRIu64 " %sbyte%s", object->size,
                  listing->read_only ? "read-only " : "", object->size == 1 ? "" : "s");
    if (!listing->global && object->address % 16)
        buffer_printf(&teller->text, " at an address that is %" PRIu64 " modulo 16",
                      object->address % 16);
    for (uint32_t i = 0; i < MIN(listing->contents.count, SHOWN_PATCH_LIMIT); i++) {
        put(teller, i ? ", " : ": ");
        put_patch(teller, &listing->contents.items[i]);
    }
    put(teller, listing->contents.count > SHOWN_PATCH_LIMIT ? ", ..."
                : object->size && !listing->contents.count  ? ", all zero"
                                                            : "");
    VEC_PUSH(teller->arena, &teller->story->memory, (Fact){name, story_take(teller)});
}

static void tell_inputs(Teller *teller) {
    World *world = teller->world;
    const Function *source = world->question->source;
    Story *story = teller->story;
    story->irrelevant = ARENA_ARRAY(teller->arena, bool, source->argument_count);
    uint32_t next = 0;
    for (uint32_t i = 0; i < source->argument_count; i++) {
        print_operand(&teller->text, teller->printers[SIDE_SOURCE], source->arguments[i]);
        const char *name = story_take(teller);
        put_data(teller, source->arguments[i]->type, &world->witness.arguments, &next);
        VEC_PUSH(teller->arena, &story->arguments, (Fact){name, story_take(teller)});
    }
    const Trace *trace = world->machines[SIDE_SOURCE]->trace;
    for (uint32_t i = 0; i < trace->calls.count; i++)
        VEC_PUSH(teller->arena, &story->calls, arena_strdup(teller->arena, trace->calls.items[i]));
    if (world->call_count > trace->calls.count)
        VEC_PUSH(
            teller->arena, &story->calls,
            arena_format(teller->arena, "%u more calls", world->call_count - trace->calls.count));
    for (uint32_t i = 0; i < MIN(world->witness.answers.count, SHOWN_CALL_LIMIT); i++)
        tell_answer(teller, &world->witness.answers.items[i]);
    for (uint32_t i = 0; i < world->shared.count; i++)
        if (world->shared.items[i].sides[SIDE_SOURCE])
            tell_object(teller, world->shared.items[i].sides[SIDE_SOURCE]);
        else if (world->witness.objects.items[i].global &&
                 !world->witness.objects.items[i].address) {
            print_operand(&teller->text, teller->printers[SIDE_SOURCE],
                          &world->witness.objects.items[i].global->value);
            VEC_PUSH(teller->arena, &story->memory,
                     (Fact){story_take(teller), "missing, so its address is null"});
        }
}

static void put_block(Teller *teller, Side side, const char *before, const Block *block) {
    put(teller, before);
    print_operand(&teller->text, teller->printers[side], &block->value);
}

static void put_path(Teller *teller, Side side, Trace *trace) {
    trace_finish(trace);
    for (uint32_t i = 0; i < trace->stretches.count; i++) {
        const Stretch *stretch = &trace->stretches.items[i];
        put(teller, i ? " " : "");
        for (uint32_t j = 0; j < stretch->count; j++)
            put_block(teller, side,
                      j                      ? " "
                      : stretch->repeats > 1 ? "("
                                             : "",
                      trace->blocks.items[stretch->first + j]);
        if (stretch->repeats > 1)
            buffer_printf(&teller->text, ") x %" PRIu64, stretch->repeats);
    }
    for (uint64_t i = trace->length - TRACE_TAIL; trace->cut && i < trace->length; i++)
        put_block(teller, side, i + TRACE_TAIL == trace->length ? " ... " : " ",
                  trace->tail[i % TRACE_TAIL]);
    put(teller, teller->world->machines[side]->repeats ? " ..." : "");
}

static const Instr *instr_with_id(const Function *function, uint64_t id) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (instr->value.id == id)
                return instr;
    return NULL;
}

// "the safepoint %token (a call of @poll)"
static void put_safepoint(Teller *teller, const Instr *safepoint) {
    Printer *printer = teller->printers[SIDE_TARGET];
    put(teller, "the safepoint ");
    if (safepoint->value.type->kind != TYPE_VOID) {
        print_operand(&teller->text, printer, &safepoint->value);
        put(teller, " ");
    }
    put(teller, "that calls ");
    print_operand(&teller->text, printer, gc_call_view(safepoint).callee);
    put_block(teller, SIDE_TARGET, " in ", safepoint->block);
}

static void put_stop(Teller *teller, Side side) {
    const Machine *machine = teller->world->machines[side];
    const VolatileAccess *access = &machine->volatile_access;
    const Function *function = machine->frame->code->function;
    switch (machine->stop) {
    case STOP_RETURNED:
        put(teller, machine->result ? "returns " : "returns");
        if (machine->result)
            put_value(teller, side, function_type(function)->element, machine->result);
        break;
    case STOP_UNWOUND:
        put(teller, "unwinds");
        break;
    case STOP_CALL:
        put(teller, "calls ");
        put_call(teller, side);
        break;
    case STOP_VOLATILE:
        buffer_printf(&teller->text, "makes a volatile %s of %" PRIu64 " bytes at ",
                      access->access == ACCESS_READ    ? "load"
                      : access->access == ACCESS_WRITE ? "store"
                                                       : "update",
                      access->size);
        put_value(teller, side, instr_address(access->instr)->type, &access->pointer);
        break;
    case STOP_ENDLESS:
        put(teller, machine->repeats ? "loops forever" : "makes a call that never returns");
        break;
    default:
        put(teller, "has undefined behaviour (");
        machine_describe_stop(&teller->text, machine);
        if (!machine->misuse && machine->culprit.object > PROVENANCE_ANY) {
            put(teller, " at ");
            put_value(teller, side, type_ptr(function_module(function), 0), &machine->culprit);
        }
        put(teller, ")");
    }
}

static void tell_side(Teller *teller, Side side) {
    const Machine *machine = teller->world->machines[side];
    Account *account = &teller->story->sides[side];
    Trace *trace = machine->trace;
    account->function = machine->frame->code->function;
    put_path(teller, side, trace);
    account->path = story_take(teller);
    put_stop(teller, side);
    account->outcome = story_take(teller);
    account->last = machine->stop == STOP_VOLATILE       ? machine->volatile_access.instr
                    : machine->repeats || !trace->length ? NULL
                                                         : machine->op->instr;
    if (account->last) {
        print_instr(&teller->text, teller->printers[side], account->last);
        account->last_text = story_take(teller);
        account->position =
            describe_position(&teller->text, account->last) ? story_take(teller) : NULL;
    }
    account->visits =
        arena_copy(teller->arena, trace->visits, account->function->block_count * sizeof(uint64_t));
    for (uint32_t i = 0; i < trace->edges.capacity; i++)
        if (trace->edges.slots[i].value)
            map_put(teller->arena, &account->edges, trace->edges.slots[i].key,
                    arena_copy(teller->arena, trace->edges.slots[i].value, sizeof(uint64_t)));
}

// "is X in the source and Y in the target"
static void put_both(Teller *teller, const Type *type, const Cell *const values[2]) {
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        put(teller, side == SIDE_SOURCE ? " is " : " and ");
        put_value(teller, side, type, values[side]);
        buffer_printf(&teller->text, " in the %s", side_names[side]);
    }
}

static void put_memory_difference(Teller *teller) {
    const Difference *difference = teller->difference;
    const Machine *source = teller->world->machines[SIDE_SOURCE];
    Module *module = function_module(teller->world->question->source);
    if (source->stop == STOP_CALL) {
        put(teller, "at the call of ");
        print_operand(&teller->text, teller->printers[SIDE_SOURCE], source->call.view->callee);
    } else {
        put(teller, source->stop == STOP_VOLATILE  ? "after a volatile store"
                    : source->stop == STOP_UNWOUND ? "on unwinding"
                                                   : "on return");
    }
    if (difference->where == WHERE_FREED)
        put(teller, ", ");
    else
        buffer_printf(&teller->text, ", %s %" PRIu64 " of ",
                      difference->pointers ? "the pointer at offset" : "byte", difference->offset);
    describe_object(&teller->text, teller->printers[SIDE_SOURCE], difference->objects[SIDE_SOURCE]);
    const Cell *bytes = difference->bytes;
    if (difference->where == WHERE_FREED)
        put(teller, " is alive in the source and dead in the target");
    else if (!difference->pointers && bytes[0].object && !bytes[1].state &&
             bytes[0].bits == bytes[1].bits)
        put(teller, " is part of a pointer in the source, and lacks its provenance in the target");
    else
        put_both(teller, difference->pointers ? type_ptr(module, 0) : type_int(module, 8),
                 (const Cell *[]){&bytes[0], &bytes[1]});
}

static void put_difference(Teller *teller) {
    const Difference *difference = teller->difference;
    const Account *sides = teller->story->sides;
    const Call *call = &teller->world->machines[SIDE_SOURCE]->call;
    switch (difference->where) {
    case WHERE_MEMORY:
    case WHERE_FREED:
        put_memory_difference(teller);
        break;
    case WHERE_PROMISE:
        buffer_printf(&teller->text, "the target has undefined behaviour (%s)",
                      difference->promise);
        break;
    case WHERE_EXCEPTION:
        put(teller, "the exception");
        put_both(teller, difference->type, difference->values);
        break;
    case WHERE_ARGUMENT:
    case WHERE_PASSING:
    case WHERE_BUNDLE:
        buffer_printf(&teller->text, "%s %u of the call of ",
                      difference->where == WHERE_BUNDLE ? "bundle operand" : "argument",
                      difference->index + 1);
        print_operand(&teller->text, teller->printers[SIDE_SOURCE], call->view->callee);
        if (difference->where == WHERE_PASSING || !difference->type)
            put(teller, " is passed in another way in the target");
        else
            put_both(teller, difference->type, difference->values);
        break;
    default:
        buffer_printf(&teller->text, "the target %s where the source %s",
                      sides[SIDE_TARGET].outcome, sides[SIDE_SOURCE].outcome);
    }
}

// Finds the reference that went stale, through what was computed from it.
static void put_stale_reference(Teller *teller) {
    const Machine *target = teller->world->machines[SIDE_TARGET];
    const Code *code = target->frame->code;
    const Instr *instr = teller->story->sides[SIDE_TARGET].last;
    if (teller->difference->where == WHERE_MEMORY && target->stale_store)
        instr = target->stale_store;
    for (uint32_t depth = 0; instr && depth < code->function->value_count; depth++) {
        const Instr *next = NULL;
        for (uint32_t i = 0; i < instr->operand_count; i++) {
            const Value *value = instr_operand(instr, i);
            if (value->kind > VALUE_ARGUMENT || !machine_shape(target, value->type))
                continue;
            const Cell *cells = machine_register(target, code->registers[value->id]);
            for (uint32_t at = 0; at < machine_shape(target, value->type)->cells; at++) {
                const Instr *safepoint = cells[at].state & CELL_STALE
                                             ? instr_with_id(code->function, cells[at].loose)
                                             : NULL;
                if (safepoint) {
                    put(teller, ": ");
                    print_operand(&teller->text, teller->printers[SIDE_TARGET], value);
                    put(teller, " is not relocated at ");
                    put_safepoint(teller, safepoint);
                    return;
                }
                next = cells[at].state & CELL_STALE ? value_as_instr(value) : next;
            }
        }
        instr = next;
    }
}

static void put_wrong_base(Teller *teller, const Instr *relocate) {
    Value *base = NULL;
    Value *derived = NULL;
    gc_relocated_values(relocate, &base, &derived);
    put(teller, ": ");
    print_operand(&teller->text, teller->printers[SIDE_TARGET], derived);
    put(teller, " is relocated against ");
    print_operand(&teller->text, teller->printers[SIDE_TARGET], base);
    put(teller, ", which is not its base, at ");
    put_safepoint(teller, gc_statepoint_of(relocate));
}

Story *story_tell(Arena *arena, World *world, const Difference *difference) {
    Teller teller = begin(arena, world);
    teller.printers[SIDE_TARGET] = printer_new(arena, world->question->target);
    teller.difference = difference;
    Story *story = teller.story = ARENA_NEW(arena, Story);
    tell_side(&teller, SIDE_SOURCE);
    tell_side(&teller, SIDE_TARGET);
    tell_inputs(&teller);
    story_find_values(&teller);
    if (difference)
        put_difference(&teller);
    else
        buffer_printf(&teller.text,
                      "the target %s, and no choice of the source matches all that it does",
                      story->sides[SIDE_TARGET].outcome);
    if (difference && difference->kind == FAULT_STALE_REFERENCE)
        put_stale_reference(&teller);
    if (difference && difference->kind == FAULT_WRONG_BASE)
        put_wrong_base(&teller, world->machines[SIDE_TARGET]->misplaced);
    story->summary = story_take(&teller);
    buffer_free(&teller.text);
    return story;
}
