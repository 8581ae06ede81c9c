// Picks the values that matter: those nearest to the difference in its backward slice, where a load
// leads to the stores that last used its object. The first point where the sides part is found by
// pairing the executions of blocks and values that have one name on both sides.
#include "core/support/bitset.h"
#include "verify/interp/describe.h"
#include "verify/interp/story.h"
#include "verify/interp/trace.h"

#include <inttypes.h>
#include <stdlib.h>

enum { SHOWN_VALUE_LIMIT = 8 };

typedef struct {
    Teller *teller;
    Side side;
    const Machine *machine;
    uint64_t *members; // by value id
    VEC(const Instr *) order;
    Map stores; // from an object's id to the stores that last wrote it
} Slice;

static const Object *object_of(const Slice *slice, const Value *pointer) {
    const Machine *machine = slice->machine;
    Register home = code_register(machine->frame->code, pointer);
    uint32_t provenance = home == REGISTER_NONE ? 0 : machine_register(machine, home)->object;
    return machine_object(machine, provenance < machine->memory.objects.count ? provenance : 0)
        ->base;
}

static void add(Slice *slice, const Value *value) {
    const Instr *instr = value_as_instr(value);
    if (instr && slice->machine->trace->visits[instr->block->value.id] &&
        bitset_add(slice->members, value->id))
        VEC_PUSH(slice->teller->arena, &slice->order, instr);
}

static void add_stores(Slice *slice, const Object *object) {
    InstrList *stores = map_get(&slice->stores, object->id);
    while (stores && stores->count)
        add(slice, &VEC_POP(stores)->value);
}

static void index_stores(Slice *slice, const Function *function) {
    Arena *arena = slice->teller->arena;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            if (instr->opcode != OP_STORE || !slice->machine->trace->visits[block->value.id])
                continue;
            uint32_t id = object_of(slice, instr_address(instr))->id;
            InstrList *stores = map_get(&slice->stores, id);
            if (!stores)
                map_put(arena, &slice->stores, id, stores = ARENA_NEW(arena, InstrList));
            VEC_PUSH(arena, stores, instr);
        }
    }
}

static Slice make_slice(Teller *teller, Side side) {
    const Account *account = &teller->story->sides[side];
    const Difference *difference = teller->difference;
    Slice slice = {.teller = teller, .side = side, .machine = teller->world->machines[side]};
    slice.members = bitset_new(teller->arena, account->function->value_count);
    index_stores(&slice, account->function);
    if (difference && difference->where == WHERE_MEMORY)
        add_stores(&slice, difference->objects[side]);
    else if (account->last)
        add(&slice, &account->last->value);
    for (uint32_t i = 0; i < slice.order.count; i++) {
        const Instr *instr = slice.order.items[i];
        bool only_value = instr->opcode == OP_STORE && instr != account->last;
        for (uint32_t j = 0; j < (only_value ? 1 : instr->operand_count); j++)
            if (instr->opcode != OP_PHI ||
                slice.machine->trace->visits[instr->incoming[j]->value.id])
                add(&slice, instr_operand(instr, j));
        if (instr->opcode == OP_LOAD)
            add_stores(&slice, object_of(&slice, instr_address(instr)));
    }
    return slice;
}

static void list_values(const Slice *slice) {
    Teller *teller = slice->teller;
    const Trace *trace = slice->machine->trace;
    const Instr *shown[SHOWN_VALUE_LIMIT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < slice->order.count && count < SHOWN_VALUE_LIMIT; i++) {
        const Instr *instr = slice->order.items[i];
        uint64_t time = trace->times[instr->value.id];
        if (!time || instr->opcode == OP_ALLOCA)
            continue;
        uint32_t at = count++;
        for (; at > 0 && trace->times[shown[at - 1]->value.id] > time; at--)
            shown[at] = shown[at - 1];
        shown[at] = instr;
    }
    for (uint32_t i = 0; i < count; i++) {
        print_instr(&teller->text, teller->printers[slice->side], shown[i]);
        const char *text = story_take(teller);
        describe_value(&teller->text, teller->printers[slice->side], slice->machine,
                       shown[i]->value.type, &trace->latest[shown[i]->value.id]);
        VEC_PUSH(teller->arena, &teller->story->sides[slice->side].values,
                 (Fact){text, story_take(teller)});
    }
}

// ---- Where the sides part

static uint64_t name_key(const Value *value) {
    return hash_mix(hash_bytes(value->name, strlen(value->name)),
                    value->kind == VALUE_BLOCK ? 0 : 1 + value->type->id);
}

static Map index_names(Arena *arena, const Function *function) {
    Map names = {0};
    FOR_EACH_BLOCK (block, function) {
        if (block->value.name)
            map_put(arena, &names, name_key(&block->value), block);
        FOR_EACH_INSTR (instr, block)
            if (instr->value.name)
                map_put(arena, &names, name_key(&instr->value), instr);
    }
    return names;
}

static const Value *twin_in(const Map *names, const Value *value) {
    return value->name ? map_get(names, name_key(value)) : NULL;
}

static void tell_branch(Teller *teller, const Value *from, uint64_t visit,
                        const Value *const ways[2]) {
    Buffer *text = &teller->text;
    buffer_puts(text, "after ");
    print_operand(text, teller->printers[SIDE_TARGET], from);
    if (visit > 1)
        buffer_printf(text, " (visit %" PRIu64 ")", visit);
    buffer_puts(text, " the source goes to ");
    print_operand(text, teller->printers[SIDE_SOURCE], ways[SIDE_SOURCE]);
    buffer_puts(text, " and the target to ");
    print_operand(text, teller->printers[SIDE_TARGET], ways[SIDE_TARGET]);
}

static void tell_value(Teller *teller, uint64_t execution, const Moment *const moments[2]) {
    Buffer *text = &teller->text;
    print_operand(text, teller->printers[SIDE_TARGET], moments[SIDE_TARGET]->value);
    if (execution > 1)
        buffer_printf(text, " (execution %" PRIu64 ")", execution);
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        buffer_puts(text, side == SIDE_SOURCE ? " is " : " in the source and ");
        describe_value(text, teller->printers[side], teller->world->machines[side],
                       moments[side]->value->type, &moments[side]->cell);
    }
    buffer_puts(text, " in the target");
    size_t length = text->length;
    buffer_puts(text, ", at ");
    if (!describe_position(text, value_as_instr(moments[SIDE_TARGET]->value)))
        text->length = length;
}

static bool find_parting(Teller *teller, const Slice *slice) {
    Arena *arena = teller->arena;
    const Function *source = teller->world->question->source;
    const Function *target = teller->world->question->target;
    const Trace *own = teller->world->machines[SIDE_SOURCE]->trace;
    const Trace *other = slice->machine->trace;
    Map names[] = {index_names(arena, source), index_names(arena, target)};
    // For each value of the source its next execution, counted from 1, and for each the one after.
    uint32_t *upcoming = ARENA_ARRAY(arena, uint32_t, source->value_count);
    uint32_t *following = ARENA_ARRAY(own->arena, uint32_t, own->history.count);
    for (uint32_t i = own->history.count; i-- > 0;) {
        const Value *value = own->history.items[i].value;
        if (value->kind == VALUE_INSTR) {
            following[i] = upcoming[value->id];
            upcoming[value->id] = i + 1;
        }
    }
    uint64_t *counts = ARENA_ARRAY(arena, uint64_t, target->value_count + target->block_count);
    uint32_t cursor = 0;
    const Value *last_block = NULL;
    for (uint32_t i = 0; i < other->history.count; i++) {
        const Moment *moment = &other->history.items[i];
        const Value *twin = twin_in(&names[SIDE_SOURCE], moment->value);
        if (twin && twin->kind == VALUE_BLOCK) {
            while (cursor < own->history.count &&
                   (own->history.items[cursor].value->kind != VALUE_BLOCK ||
                    !twin_in(&names[SIDE_TARGET], own->history.items[cursor].value)))
                cursor++;
            const Value *way =
                cursor < own->history.count ? own->history.items[cursor++].value : twin;
            if (way != twin && last_block) {
                tell_branch(teller, last_block, counts[target->value_count + last_block->id],
                            (const Value *[]){way, moment->value});
                return true;
            }
            last_block = moment->value;
            counts[target->value_count + last_block->id]++;
        } else if (twin && upcoming[twin->id]) {
            const Moment *paired = &own->history.items[upcoming[twin->id] - 1];
            upcoming[twin->id] = following[upcoming[twin->id] - 1];
            uint64_t execution = ++counts[moment->value->id];
            bool comparable = !type_is_ptr(twin->type) || moment->cell.state;
            if (bitset_has(slice->members, moment->value->id) && comparable &&
                !refine_number(&paired->cell, &moment->cell)) {
                tell_value(teller, execution, (const Moment *[]){paired, moment});
                return true;
            }
        }
    }
    return false;
}

void story_find_values(Teller *teller) {
    Slice slice = make_slice(teller, SIDE_SOURCE);
    list_values(&slice);
    slice = make_slice(teller, SIDE_TARGET);
    list_values(&slice);
    if (find_parting(teller, &slice))
        teller->story->parting = story_take(teller);
}
