#include "verify/prove/bounded/describe.h"

#include "verify/prove/bounded/choice.h"
#include "verify/prove/bounded/chunk.h"
#include "verify/prove/bounded/history.h"
#include "verify/prove/bounded/pointer.h"

#include <stdlib.h>

typedef struct {
    Arena *arena;
    Encoding *encoding;
    const Game *game;
    const Model *model;
    TermMap cache;
    Witness *witness;
    ObjectName names[2 * FIRST_LOCAL]; // by object number
} Description;

static Wide value_of(Description *description, Term term) {
    term = strategy_apply(description->game, description->game->strategies.items[0], term);
    term = model_apply(description->encoding->terms, description->model, &description->cache, term);
    REQUIRE(term_is_constant(term));
    return term->value;
}

static uint64_t number_of(Description *description, Term term) {
    return wide_low(value_of(description, term));
}

// ---- Objects

// The name of the object that holds an address, or OBJECT_NONE.
static ObjectName object_holding(const Witness *witness, uint64_t address) {
    for (uint32_t i = 0; i < witness->objects.count; i++)
        if (address - witness->objects.items[i].address < witness->objects.items[i].size)
            return i + 1;
    return OBJECT_NONE;
}

static void add_object(Description *description, uint64_t number, WitnessObject object) {
    VEC_PUSH(description->arena, &description->witness->objects, object);
    description->names[number] = description->witness->objects.count;
}

static void describe_objects(Description *description) {
    Encoding *encoding = description->encoding;
    for (uint32_t i = 0; i < encoding->globals.count + encoding->externals.count; i++) {
        const Extent *extent = encoding_extent(encoding, i);
        uint64_t number = number_of(description, extent->object);
        uint64_t low = number_of(description, extent->low);
        if (number && number < FIRST_LOCAL && low && !description->names[number])
            add_object(description, number,
                       (WitnessObject){.global = extent->global,
                                       .address = low,
                                       .size = number_of(description, extent->high) - low,
                                       .address_space = extent->space,
                                       .read_only = !number_of(description, extent->writable)});
    }
    for (uint32_t i = 1; i < encoding->source.regions.count; i++) {
        const Region *region = encoding->source.regions.items[i];
        if (region->site)
            description->names[wide_low(region->object->value)] =
                OBJECT_SLOT + region->site->value.id;
    }
}

// An object whose bounds do not matter still tells two provenances apart.
static ObjectName name_for(Description *description, uint64_t provenance, uint64_t address) {
    uint64_t number = provenance & low_mask(OBJECT_BITS);
    if (number && number < FIRST_LOCAL && !description->names[number]) {
        bool has_room =
            address && address != UINT64_MAX && !object_holding(description->witness, address);
        add_object(description, number,
                   (WitnessObject){.address = has_room ? address : number, .size = has_room});
    }
    return description->names[number];
}

static DatumList describe_values(Description *description, Scalars lanes) {
    DatumList data = {0};
    for (uint32_t i = 0; i < lanes.count; i++) {
        Scalar lane = lanes.items[i];
        Wide undef = value_of(description, lane.undef);
        Datum datum = {.bits = wide_copy(description->arena, value_of(description, lane.bits))};
        if (number_of(description, lane.poison))
            datum.state = DATUM_POISON;
        else if (!wide_is_zero(undef))
            datum = (Datum){.state = DATUM_UNDEF,
                            .bits = datum.bits,
                            .known = undef.bits <= 64 ? ~undef.small & low_mask(undef.bits) : 0};
        else
            datum.object = name_for(description, number_of(description, lane.provenance),
                                    wide_low(datum.bits));
        VEC_PUSH(description->arena, &data, datum);
    }
    return data;
}

// ---- Memory

typedef struct {
    uint64_t event; // 0 for the initial memory, else 1 + its number
    uint64_t object;
    uint64_t at;
    uint64_t provenance;
    uint8_t bits;
    uint8_t known;
    DatumState state;
    bool written;
} KnownByte;

static int compare_bytes(const void *first, const void *second) {
    const KnownByte *a = first;
    const KnownByte *b = second;
    uint64_t keys[3][2] = {{a->event, b->event}, {a->object, b->object}, {a->at, b->at}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return keys[i][0] < keys[i][1] ? -1 : 1;
    return 0;
}

typedef VEC(KnownByte) KnownBytes;

static KnownBytes known_bytes(Description *description) {
    Encoding *encoding = description->encoding;
    KnownBytes bytes = {0};
    for (uint32_t i = 0; i < description->model->applications.count; i++) {
        Term entry = description->model->applications.items[i];
        if (entry->detail != SYMBOL_INITIAL_BYTE && entry->detail != SYMBOL_WRITTEN_BYTE)
            continue;
        ForeignByte fields =
            history_unpack(encoding->terms, term_map_get(&description->model->values, entry));
        bool by_callee = entry->detail == SYMBOL_WRITTEN_BYTE;
        KnownByte byte = {by_callee ? 1 + wide_low(entry->args[2]->value) : 0,
                          by_callee ? wide_low(entry->args[1]->value) : 0,
                          wide_low(entry->args[0]->value),
                          wide_low(fields.provenance->value) & low_mask(OBJECT_BITS),
                          (uint8_t)wide_low(fields.bits->value),
                          (uint8_t)~wide_low(fields.undef->value),
                          DATUM_DEFINED,
                          term_is_true(fields.written)};
        if (!by_callee || !description->names[byte.provenance])
            byte.provenance &= FIRST_LOCAL - 1;
        if (term_is_true(fields.poison))
            byte.state = DATUM_POISON;
        else if (encoding->undef_inputs && !term_is_false(fields.undef))
            byte.state = DATUM_UNDEF;
        VEC_PUSH(encoding->arena, &bytes, byte);
    }
    if (bytes.count)
        qsort(bytes.items, bytes.count, sizeof(KnownByte), compare_bytes);
    return bytes;
}

// The patch that begins at `bytes`: a whole pointer if they hold one, else one byte.
static Patch patch_at(Description *description, const KnownByte *bytes, uint32_t available) {
    Encoding *encoding = description->encoding;
    Module *module = function_module(encoding->question->source);
    uint32_t size = (uint32_t)type_store_size(type_ptr(module, 0));
    bool is_pointer = bytes->provenance && size <= available && size <= 8;
    uint64_t address = 0;
    for (uint32_t i = 0; is_pointer && i < size; i++) {
        KnownByte next = *bytes;
        next.at += i;
        is_pointer = compare_bytes(&next, &bytes[i]) == 0 &&
                     bytes[i].provenance == bytes->provenance && bytes[i].state == DATUM_DEFINED;
        address |= (uint64_t)bytes[i].bits << 8 * (module->layout.big_endian ? size - 1 - i : i);
    }
    if (!is_pointer)
        return (Patch){.size = 1,
                       .datum = {.state = bytes->state,
                                 .object = bytes->provenance < FIRST_LOCAL
                                               ? name_for(description, bytes->provenance, 0)
                                               : OBJECT_NONE,
                                 .bits = wide_from_u64(NULL, 8, bytes->bits),
                                 .known = bytes->state == DATUM_UNDEF ? bytes->known : 0}};
    for (uint32_t i = 1; i < encoding->source.regions.count; i++) {
        const Region *region = encoding->source.regions.items[i];
        if (region_is_local(region) && wide_low(region->object->value) == bytes->provenance)
            address -= number_of(description, region->address);
    }
    return (Patch){.size = size,
                   .datum = {.object = name_for(description, bytes->provenance, address),
                             .bits = wide_from_u64(NULL, 8 * size, address)}};
}

// A callee may reach through an argument what it cannot reach otherwise. The patch has its base.
static Patch through_argument(Description *description, const Event *event, Patch patch) {
    uint64_t start =
        patch.base < OBJECT_SLOT ? description->witness->objects.items[patch.base - 1].address : 0;
    for (uint32_t i = 0;
         event->arguments.count == event->licence.count && i < event->arguments.count; i++) {
        Scalar argument = event->arguments.items[i];
        uint64_t object =
            number_of(description, provenance_object(description->encoding, argument.provenance));
        if (description->names[object] == patch.base && event->licence.access[i] &&
            !number_of(description, argument.poison)) {
            patch.offset += (int64_t)(start - number_of(description, argument.bits));
            patch.argument = i + 1;
            break;
        }
    }
    return patch;
}

// `calls` gives the index of each event among the witness's calls, plus one; `events` the event.
static void describe_memory(Description *description, const uint32_t *calls, const Event **events,
                            uint32_t event_count) {
    Witness *witness = description->witness;
    KnownBytes bytes = known_bytes(description);
    for (uint32_t i = 0; i < bytes.count;) {
        const KnownByte *byte = &bytes.items[i];
        Patch patch = patch_at(description, byte, bytes.count - i);
        i += patch.size;
        ObjectName name =
            byte->object ? description->names[byte->object] : object_holding(witness, byte->at);
        if (!name)
            continue;
        patch.offset =
            (int64_t)(byte->at - (byte->object ? 0 : witness->objects.items[name - 1].address));
        if (!byte->event) {
            VEC_PUSH(description->arena, &witness->objects.items[name - 1].contents, patch);
            continue;
        }
        uint64_t event = byte->event - 1;
        patch.base = name;
        if (event < event_count && calls[event] &&
            (byte->written || (events[event]->overwrites && !byte->object)))
            VEC_PUSH(description->arena, &witness->calls.items[calls[event] - 1].writes,
                     through_argument(description, events[event], patch));
    }
}

// ---- Calls

static CallOutcome outcome_of(Description *description, const Event *event) {
    return number_of(description, event->unwinds) ? CALL_UNWINDS
           : number_of(description, event->hangs) ? CALL_NEVER_RETURNS
                                                  : CALL_RETURNS;
}

static uint32_t freed_argument(Description *description, const Event *event) {
    Encoding *encoding = description->encoding;
    for (uint32_t i = 0; event->licence.frees && i < event->arguments.count; i++) {
        Term object = provenance_object(encoding, event->arguments.items[i].provenance);
        if (number_of(description,
                      pointer_callee_frees(encoding->terms, event->state.events, object)))
            return i + 1;
    }
    return 0;
}

static void describe_events(Description *description) {
    Encoding *encoding = description->encoding;
    Witness *witness = description->witness;
    uint32_t count = MAX(encoding->source.events.count, encoding->target.events.count);
    const Event **events = ARENA_ARRAY(encoding->arena, const Event *, count);
    uint32_t *calls = ARENA_ARRAY(encoding->arena, uint32_t, count);
    for (uint32_t round = 0; round < 2; round++) {
        EventList list = round ? encoding->source.events : encoding->target.events;
        for (uint32_t i = 0; i < list.count; i++)
            if (number_of(description, list.items[i]->state.path->whole))
                events[number_of(description, list.items[i]->state.events)] = list.items[i];
    }
    for (uint32_t i = 0; i < count; i++) {
        if (!events[i] || !events[i]->is_call)
            continue;
        WitnessCall call = {.outcome = outcome_of(description, events[i]),
                            .result = describe_values(description, events[i]->result),
                            .frees = freed_argument(description, events[i])};
        VEC_PUSH(description->arena, &witness->calls, call);
        calls[i] = witness->calls.count;
    }
    describe_memory(description, calls, events, count);
}

// What tells apart calls that have the same arguments.
static PatchList describe_reads(Description *description, const Event *query) {
    Encoding *encoding = description->encoding;
    PatchList reads = {0};
    for (uint32_t i = 0; i < query->contents.count; i += 2) {
        Scalar pointer = query->contents.items[i];
        Scalar bytes = query->contents.items[i + 1];
        ObjectName name =
            description
                ->names[number_of(description, provenance_object(encoding, pointer.provenance))];
        uint64_t offset = number_of(description, pointer.bits);
        if (name && name < OBJECT_SLOT)
            offset -= description->witness->objects.items[name - 1].address;
        for (uint32_t k = 0; name && k < chunk_size(bytes); k++) {
            DatumList byte = describe_values(
                description, (Scalars){(Scalar[]){chunk_slice(encoding, bytes, k, 1)}, 1, 1});
            VEC_PUSH(description->arena, &reads,
                     through_argument(description, query,
                                      (Patch){.base = name,
                                              .offset = (int64_t)(offset + k),
                                              .size = 1,
                                              .datum = *byte.items}));
        }
    }
    return reads;
}

static void describe_queries(Description *description, const Side *side) {
    for (uint32_t i = 0; i < side->queries.count; i++) {
        const Event *query = side->queries.items[i];
        if (!number_of(description, query->state.path->whole))
            continue;
        WitnessAnswer answer = {.callee = query->callee,
                                .arguments = describe_values(description, query->arguments),
                                .reads = describe_reads(description, query),
                                .outcome = outcome_of(description, query),
                                .result = describe_values(description, query->result)};
        VEC_PUSH(description->arena, &description->witness->answers, answer);
    }
}

// ---- The target's choices

// The interpreter chooses once where a value is computed, so of several copies one must do: the
// last, which is the likeliest to be the one observed.
static void describe_choices(Description *description) {
    Encoding *encoding = description->encoding;
    Map indices = {0};
    Map executions = {0};
    for (uint32_t i = 0; i < encoding->choices.count; i++) {
        const Choice *choice = &encoding->choices.items[i];
        const Origin *origin = choice->origin;
        if (!origin || !number_of(description, origin->guard))
            continue;
        uintptr_t index = (uintptr_t)map_get(&indices, (uintptr_t)origin);
        if (!index) {
            uint64_t place =
                (uint64_t)origin->instr->value.id << 32 | origin->operand << 16 | origin->lane;
            uintptr_t earlier = (uintptr_t)map_get(&executions, place);
            map_put(encoding->arena, &executions, place, (void *)(earlier + 1));
            VEC_PUSH(description->arena, &description->witness->choices,
                     (WitnessChoice){origin->instr->value.id,
                                     origin->operand,
                                     origin->lane,
                                     (uint32_t)earlier,
                                     {0}});
            index = description->witness->choices.count;
            map_put(encoding->arena, &indices, (uintptr_t)origin, (void *)index);
        } else if (!description->game->mentioned[i]) {
            continue;
        }
        description->witness->choices.items[index - 1].bits =
            wide_copy(description->arena, value_of(description, choice->value));
    }
}

Witness *describe_model(Arena *arena, const Game *game, const Model *model) {
    Encoding *encoding = game->claim->encoding;
    Description *description = ARENA_NEW(encoding->arena, Description);
    description->arena = arena;
    description->encoding = encoding;
    description->game = game;
    description->model = model;
    Witness *witness = description->witness = ARENA_NEW(arena, Witness);
    describe_objects(description);
    witness->arguments = describe_values(description, encoding->arguments);
    describe_events(description);
    describe_queries(description, &encoding->source);
    describe_queries(description, &encoding->target);
    describe_choices(description);
    return witness;
}
