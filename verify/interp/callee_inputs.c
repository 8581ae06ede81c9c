// Makes up what callees do in a search.
#include "verify/interp/access.h"
#include "verify/interp/callee.h"
#include "verify/interp/inputs.h"

enum { FILLED_LANE_LIMIT = 16, POKE_LIMIT = 3 };

static bool chance(const World *world, uint32_t percent) {
    return random_percent(&world->generator->random, percent);
}

static uint32_t below(const World *world, uint32_t bound) {
    return random_below(&world->generator->random, bound);
}

static CallOutcome make_outcome(const Machine *machine) {
    const World *world = machine->world;
    bool caught = machine->call.instr->opcode == OP_INVOKE;
    bool may_unwind = caught || !function_has_attr(world->question->source, ATTR_NOUNWIND);
    CallOutcome wanted = CALL_RETURNS;
    if (chance(world, world->generator->style.upheaval + (caught ? 20 : 0)))
        wanted = may_unwind && chance(world, caught ? 90 : 60) ? CALL_UNWINDS : CALL_NEVER_RETURNS;
    return callee_possible_outcome(machine, wanted);
}

static DatumList make_result(Machine *machine, CallOutcome outcome, uint32_t options) {
    World *world = machine->world;
    const Call *call = &machine->call;
    const Contract *contract = callee_contract(machine);
    DatumList result = {0};
    world->generator->draws++;
    if (outcome == CALL_UNWINDS)
        VEC_PUSH(world->arena, &result, (Datum){.bits = {.bits = 32, .small = below(world, 4)}});
    if (outcome != CALL_RETURNS)
        return result;
    ValuePromises promises = machine->side == SIDE_SOURCE ? call->op->detail->promises
                             : contract->site             ? promises_of_result(contract->site)
                                                          : (ValuePromises){0};
    inputs_value(world, call->view->type->element, &promises,
                 options | (contract->fresh_result ? INPUT_UNALIASED : 0), &result);
    return result;
}

// Some object that the callee may reach without being passed it, or NULL.
static const Object *pick_object(const Machine *machine, uint32_t access, bool locals,
                                 ObjectName *name) {
    World *world = machine->world;
    uint32_t pick = below(world, world->shared.count + (locals ? world->escaped.count : 0));
    const Object *object = NULL;
    if (pick < world->shared.count) {
        *name = pick + 1;
        object = world->shared.items[pick].sides[SIDE_SOURCE];
    } else if (locals && world->escaped.count) {
        *name = OBJECT_SLOT | world->escaped.items[pick - world->shared.count]->maker->id;
        object = world_object(world, SIDE_SOURCE, *name);
    }
    return object && object->size && callee_reaches_object(machine, object, access) ? object : NULL;
}

static void add_write(World *world, PatchList *writes, Patch place, const Type *type) {
    place.size = (uint32_t)type_store_size(type);
    if (place.size < 1 || place.size > 8)
        return;
    place.datum = inputs_scalar(world, type, &(ValuePromises){0}, 0);
    VEC_PUSH(world->arena, writes, place);
}

// Writes whole fields where the object has a type, and otherwise one byte that is no pointer's.
// `place` has its base, which lies at `origin`.
static void make_writes(World *world, PatchList *writes, Patch place, const Object *object,
                        uint64_t origin) {
    Machine *source = world->machines[SIDE_SOURCE];
    const Instr *slot = object->maker ? value_as_op(object->maker, OP_ALLOCA) : NULL;
    const Global *global = object->maker ? value_as_global(object->maker) : NULL;
    const Type *type = slot ? slot->source_type : global ? global->content_type : NULL;
    if (type && lanes_count(type) <= FILLED_LANE_LIMIT && chance(world, 85)) {
        const Shape *shape = machine_shape(source, type);
        bool all = slot && chance(world, 70);
        for (uint32_t i = 0; shape && i < shape->lanes.count; i++) {
            const LaneSlot *lane = &shape->lanes.items[i];
            place.offset = (int64_t)(object->address + lane->offset - origin);
            if (lane->shift == 0 && (all || below(world, shape->lanes.count) == 0))
                add_write(world, writes, place, lane->type);
        }
        return;
    }
    uint64_t address = inputs_place(world->generator, object);
    const Page *page = memory_existing_page(source, object, address);
    Module *module = function_module(world->question->source);
    Type *written = type_int(module, 8);
    if (page && address - page->start < page->size &&
        (page->state[address - page->start] & BYTE_POINTER)) {
        const Object *pointee = machine_object(source, page->origin[address - page->start])->base;
        written =
            type_ptr(module, pointee->name ? world_listing(world, pointee)->address_space : 0);
        address -= address % type_store_size(written);
    }
    place.offset = (int64_t)(address - origin);
    add_write(world, writes, place, written);
}

WitnessCall callee_make_call(World *world) {
    Machine *source = world->machines[SIDE_SOURCE];
    const Call *call = &source->call;
    const Style *style = &world->generator->style;
    WitnessCall made = {.outcome = make_outcome(source)};
    for (uint32_t i = 0; i < call->view->arguments.count; i++) {
        if (!callee_reaches_argument(source, i, ACCESS_WRITE))
            continue;
        const Object *object = machine_object(source, call->arguments[i]->object)->base;
        // A slot that is passed is mostly there to be filled.
        if (chance(world, memory_is_local(object) ? 50 + style->writes / 2 : style->writes) &&
            (object->size || object->growable))
            make_writes(world, &made.writes, (Patch){.argument = i + 1}, object,
                        call->arguments[i]->bits);
        if (chance(world, style->upheaval / 2))
            made.frees = i + 1;
    }
    for (uint32_t i = 0; i < POKE_LIMIT && chance(world, style->writes); i++) {
        ObjectName name = OBJECT_NONE;
        const Object *object = pick_object(source, ACCESS_WRITE, true, &name);
        if (object)
            make_writes(world, &made.writes, (Patch){.base = name}, object, object->anchor);
    }
    made.result = make_result(source, made.outcome, 0);
    return made;
}

// In one run a callee reads one byte, in the same place each time.
static bool make_probe(Machine *machine, Patch *probe) {
    World *world = machine->world;
    const Call *call = &machine->call;
    uint32_t index = below(world, call->view->arguments.count);
    *probe = (Patch){.size = 1};
    if (chance(world, 70) && callee_reaches_argument(machine, index, ACCESS_READ)) {
        const Cell *pointer = call->arguments[index];
        const Object *object = machine_object(machine, pointer->object)->base;
        probe->argument = index + 1;
        if (chance(world, 50) && object->size)
            probe->offset = (int64_t)(inputs_place(world->generator, object) - pointer->bits);
        return true;
    }
    const Object *object = pick_object(machine, ACCESS_READ, false, &probe->base);
    if (object)
        probe->offset = (int64_t)(inputs_place(world->generator, object) - object->anchor);
    return object != NULL;
}

WitnessAnswer callee_make_answer(Machine *machine, const WitnessAnswer *sibling) {
    World *world = machine->world;
    WitnessAnswer row = {.outcome = make_outcome(machine),
                         .epoch = sibling ? sibling->epoch : chance(world, 30)};
    // The source has made no such call so far.
    if (machine->side == SIDE_TARGET && chance(world, 25))
        row.outcome = callee_possible_outcome(machine, CALL_UNDEFINED);
    Patch probe = sibling && sibling->reads.count ? sibling->reads.items[0] : (Patch){0};
    if (sibling ? sibling->reads.count > 0 : make_probe(machine, &probe))
        VEC_PUSH(world->arena, &row.reads, probe);
    row.result = make_result(machine, row.outcome, INPUT_DEFINED | INPUT_UNALIASED);
    return row;
}
