// Greedy: each change stays if the replay still shows the fault.
#include "verify/interp/simplify.h"

enum { STEP_ALLOWANCE = 1 << 22, COST_OF_RUN = 2048 };

typedef struct {
    Duel *duel;
    Witness *witness;
    Round round;
    FaultKind kind;
    int64_t allowance;
} Simplifier;

static bool still_refutes(Simplifier *simplifier) {
    if (simplifier->allowance <= 0)
        return false;
    Round round = simplifier->round;
    round.keeps_witness = true;
    Bout bout = duel_decide(simplifier->duel, simplifier->witness, round);
    simplifier->allowance -= (int64_t)bout.steps + COST_OF_RUN;
    return bout.result == REPLAY_REFUTES && bout.kind == simplifier->kind;
}

// Whether `*place` could become `value`.
#define TRY(simplifier, place, ...) \
    try_bytes(simplifier, place, &(__typeof__(*(place))[]){__VA_ARGS__}, sizeof(*(place)))

static bool try_bytes(Simplifier *simplifier, void *place, const void *value, size_t size) {
    if (memcmp(place, value, size) == 0)
        return true;
    void *old = arena_copy(simplifier->duel->arena, place, size);
    memcpy(place, value, size);
    if (still_refutes(simplifier))
        return true;
    memcpy(place, old, size);
    return false;
}

static bool try_number(Simplifier *simplifier, Datum *datum, int64_t number) {
    Wide bits = wide_from_i64(simplifier->duel->arena, datum->bits.bits, number);
    if (datum->state == DATUM_DEFINED && !datum->object && wide_equal(bits, datum->bits))
        return true;
    return TRY(simplifier, datum, (Datum){.bits = bits});
}

static void simplify_datum(Simplifier *simplifier, Datum *datum) {
    if (datum->bits.bits == 0 || (datum->object && datum->state == DATUM_DEFINED))
        return;
    static const int8_t plainest[] = {0, 1, 2, -1};
    for (size_t i = 0; i < COUNT_OF(plainest); i++)
        if (try_number(simplifier, datum, plainest[i]))
            return;
    if (datum->state != DATUM_DEFINED || !wide_fits_i64(datum->bits))
        return;
    // Halves the distance between a number that fails and one that works.
    for (int64_t fails = 0, works = wide_low_signed(datum->bits); (works - fails) / 2 != 0;) {
        int64_t middle = fails + (works - fails) / 2;
        *(try_number(simplifier, datum, middle) ? &works : &fails) = middle;
    }
}

// Removes each item of a list that the fault does not need.
#define DROP_ITEMS(simplifier, list) \
    drop_items(simplifier, (char *)(list)->items, &(list)->count, sizeof(*(list)->items))

static void drop_items(Simplifier *simplifier, char *items, uint32_t *count, size_t size) {
    if (TRY(simplifier, count, 0))
        return;
    char *dropped = arena_alloc(simplifier->duel->arena, size);
    for (uint32_t i = *count; i-- > 0 && *count > 1 && simplifier->allowance > 0;) {
        char *at = items + i * size;
        size_t rest = (--*count - i) * size;
        memcpy(dropped, at, size);
        memmove(at, at + size, rest);
        if (still_refutes(simplifier))
            continue;
        memmove(at + size, at, rest);
        memcpy(at, dropped, size);
        ++*count;
    }
}

static void simplify_calls(Simplifier *simplifier) {
    Witness *witness = simplifier->witness;
    DROP_ITEMS(simplifier, &witness->answers);
    TRY(simplifier, &witness->calls.count, 0);
    for (uint32_t i = 0; i < witness->calls.count; i++) {
        WitnessCall *call = &witness->calls.items[i];
        if (TRY(simplifier, call, (WitnessCall){0}))
            continue;
        TRY(simplifier, &call->frees, 0);
        TRY(simplifier, &call->outcome, CALL_RETURNS);
        DROP_ITEMS(simplifier, &call->writes);
    }
    while (witness->calls.count) {
        const WitnessCall *last = &VEC_LAST(&witness->calls);
        if (last->outcome != CALL_RETURNS || last->frees || last->result.count ||
            last->writes.count)
            break;
        witness->calls.count--;
    }
}

// Moves an object, and all pointers into it, to an aligned address.
static void try_aligning(Simplifier *simplifier, const WitnessData *data, ObjectName name) {
    WitnessObject *object = &simplifier->witness->objects.items[name - 1];
    uint64_t shift = 0 - object->address % 16;
    for (int undo = 0; shift && !object->global && undo < 2; undo++, shift = 0 - shift) {
        object->address += shift;
        for (uint32_t i = 0; i < data->count; i++)
            if (data->items[i]->object == name)
                data->items[i]->bits.small += shift;
        if (!undo && !world_objection(simplifier->duel->question, simplifier->witness) &&
            still_refutes(simplifier))
            return;
    }
}

// It says where a row of a callee's table applies.
static bool is_condition(const Witness *witness, const Datum *datum) {
    for (uint32_t i = 0; i < witness->answers.count; i++) {
        const WitnessAnswer *row = &witness->answers.items[i];
        if ((uintptr_t)datum - (uintptr_t)row->arguments.items <
                row->arguments.count * sizeof(Datum) ||
            (uintptr_t)datum - (uintptr_t)row->reads.items < row->reads.count * sizeof(Patch))
            return true;
    }
    return false;
}

static void rename_bases(PatchList *patches, ObjectName *names, uint32_t count, bool marks) {
    for (uint32_t i = 0; i < patches->count; i++) {
        ObjectName *base = &patches->items[i].base;
        if (*base <= count)
            *(marks ? &names[*base] : base) = marks ? 1 : names[*base];
    }
}

// With `marks` it sets names[n] for each name in use; otherwise it replaces each by names[n].
static void rename_objects(Arena *arena, Witness *witness, ObjectName *names, uint32_t count,
                           bool marks) {
    WitnessData data = witness_data(arena, witness);
    for (uint32_t i = 0; i < data.count; i++) {
        ObjectName *name = &data.items[i]->object;
        if (*name <= count)
            *(marks ? &names[*name] : name) = marks ? 1 : names[*name];
    }
    for (uint32_t i = 0; i < witness->calls.count; i++)
        rename_bases(&witness->calls.items[i].writes, names, count, marks);
    for (uint32_t i = 0; i < witness->answers.count; i++)
        rename_bases(&witness->answers.items[i].reads, names, count, marks);
}

static void drop_unused_objects(Simplifier *simplifier) {
    Arena *arena = simplifier->duel->arena;
    Witness *copy = witness_copy(arena, simplifier->witness);
    uint32_t count = copy->objects.count;
    ObjectName *names = ARENA_ARRAY(arena, ObjectName, count + 1);
    rename_objects(arena, copy, names, count, true);
    names[OBJECT_NONE] = copy->objects.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const WitnessObject *object = &copy->objects.items[i];
        if (!names[i + 1] && object->address && !(object->global && object->contents.count))
            continue;
        copy->objects.items[copy->objects.count++] = *object;
        names[i + 1] = copy->objects.count;
    }
    rename_objects(arena, copy, names, count, false);
    if (copy->objects.count < count)
        TRY(simplifier, simplifier->witness, *copy);
}

static bool is_irrelevant(Simplifier *simplifier, Datum *datum) {
    static const int64_t others[] = {0, 1, -1, 7, INT64_C(0x5a3c96e1d2b4780f), -100};
    Datum kept = *datum;
    bool irrelevant = datum->bits.bits > 0;
    for (size_t i = 0; irrelevant && i < COUNT_OF(others); i++)
        irrelevant = try_number(simplifier, datum, others[i]);
    *datum = kept;
    if (irrelevant)
        try_number(simplifier, datum, 0);
    return irrelevant;
}

void simplify_witness(Duel *duel, Witness *witness, Round round, FaultKind kind, uint64_t cost,
                      bool *irrelevant) {
    round.step_limit = round.target_step_limit = MIN(round.step_limit, 4 * cost + 4096);
    Simplifier simplifier = {duel, witness, round, kind,
                             cost < STEP_ALLOWANCE ? STEP_ALLOWANCE : 0};
    TRY(&simplifier, &witness->choice_seed, 0);
    for (uint32_t i = 0; i < witness->arguments.count; i++)
        simplify_datum(&simplifier, &witness->arguments.items[i]);
    simplify_calls(&simplifier);
    for (uint32_t i = 0; i < witness->answers.count; i++)
        TRY(&simplifier, &witness->answers.items[i].epoch, 0);
    for (uint32_t i = 0; i < witness->objects.count; i++) {
        TRY(&simplifier, &witness->objects.items[i].read_only, false);
        DROP_ITEMS(&simplifier, &witness->objects.items[i].contents);
    }
    WitnessData data = witness_data(duel->arena, witness);
    for (uint32_t i = 0; i < witness->objects.count; i++)
        try_aligning(&simplifier, &data, i + 1);
    for (uint32_t i = 0; i < data.count; i++)
        if (!is_condition(witness, data.items[i]))
            simplify_datum(&simplifier, data.items[i]);
    DROP_ITEMS(&simplifier, &witness->answers);
    const Function *function = duel->question->source;
    simplifier.allowance += cost < STEP_ALLOWANCE ? STEP_ALLOWANCE / 4 : 0;
    for (uint32_t i = 0, next = 0; i < function->argument_count; i++) {
        uint32_t end = next + lanes_count(function->arguments[i]->type);
        irrelevant[i] = end <= witness->arguments.count;
        for (; irrelevant[i] && next < end; next++)
            irrelevant[i] = is_irrelevant(&simplifier, &witness->arguments.items[next]);
        next = end;
    }
    drop_unused_objects(&simplifier);
}
