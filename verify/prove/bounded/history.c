#include "verify/prove/bounded/history.h"

#include "verify/prove/bounded/choice.h"
#include "verify/prove/bounded/chunk.h"
#include "verify/prove/bounded/operand.h"
#include "verify/prove/bounded/pointer.h"

typedef enum { WRITE_RUN, WRITE_FILL, WRITE_COPY, WRITE_CALLEE, WRITE_MERGE } WriteKind;

struct History {
    WriteKind kind;
    const History *before;
    const History *otherwise; // a merge's
    Term condition;
    Place place;
    Scalar bytes; // the run or the filling byte; for a copy, the pointer that it reads
    uint64_t from_align;
    State from;
    TermMap *renewed; // a copy is a use of the bytes
    Term event;
    TermList objects;
    bool replaces_all;
};

typedef struct {
    uint32_t region;
    Term object;
    Term at;
    uint64_t align;
    uint32_t size;
} Read;

RegionState history_state(const Side *side, const State *state, uint32_t region) {
    return region < state->region_count ? state->regions[region]
                                        : (RegionState){NULL, side->encoding->no};
}

static RegionState *change(Side *side, uint32_t region) {
    State *state = &side->state;
    uint32_t count = MAX(state->region_count, region + 1);
    RegionState *regions = ARENA_ARRAY(side->arena, RegionState, count);
    encoding_charge(side->encoding, 1 + count / 16);
    for (uint32_t i = 0; i < count; i++)
        regions[i] = history_state(side, state, i);
    state->regions = regions;
    state->region_count = count;
    return &regions[region];
}

void history_set_alive(Side *side, uint32_t region, Term alive) {
    change(side, region)->alive = alive;
}

static const History *keep(Side *side, History write) {
    return arena_copy(side->arena, &write, sizeof write);
}

const History *history_merge(Side *side, Term condition, const History *then,
                             const History *otherwise) {
    if (then == otherwise || term_is_constant(condition))
        return term_is_true(condition) ? then : otherwise;
    return keep(side, (History){.kind = WRITE_MERGE,
                                .before = then,
                                .otherwise = otherwise,
                                .condition = condition});
}

// ---- Writing

static void write_region(Side *side, uint32_t region, Term condition, History write) {
    if (term_is_false(condition))
        return;
    RegionState *state = change(side, region);
    write.before = state->history;
    write.place.guard = term_and(side->terms, side_guard(side), condition);
    state->history = history_merge(side, condition, keep(side, write), write.before);
}

static void write_through(Side *side, Term condition, History write, Reach stored) {
    Terms *terms = side->terms;
    Scalar pointer = write.place.pointer;
    Term external = condition;
    FOR_EACH_REGION (index, side, pointer.reach) {
        Region *region = side->regions.items[index];
        Term inside = pointer_in_region(side, pointer, index);
        external = term_and(terms, external, term_not(terms, inside));
        if (region_is_local(region) && !term_is_false(inside)) {
            region->holds |= stored;
            write_region(side, index, term_and(terms, condition, inside), write);
        }
    }
    if (pointer.reach & REACH_EXTERNAL)
        write_region(side, 0, external, write);
    if (stored > REACH_EXTERNAL)
        pointer_escape(side, pointer.reach & REACH_EXTERNAL ? stored : 0);
}

void history_store(Side *side, Term condition, Scalar pointer, uint64_t align, Scalar bytes) {
    Place place = {pointer, align, term_u64(side->terms, pointer.bits->bits, chunk_size(bytes)),
                   NULL};
    write_through(side, condition, (History){.kind = WRITE_RUN, .place = place, .bytes = bytes},
                  bytes.reach);
}

void history_fill(Side *side, Place place, Scalar byte) {
    write_through(side, side->encoding->yes,
                  (History){.kind = WRITE_FILL, .place = place, .bytes = byte}, 0);
}

void history_copy(Side *side, Place place, Scalar from, uint64_t from_align) {
    Reach held = from.reach & REACH_EXTERNAL ? side->state.escaped : 0;
    FOR_EACH_REGION (index, side, from.reach)
        held |= side->regions.items[index]->holds | side->state.escaped;
    History write = {.kind = WRITE_COPY,
                     .place = place,
                     .bytes = from,
                     .from_align = from_align,
                     .from = side->state,
                     .renewed = ARENA_NEW(side->arena, TermMap)};
    write_through(side, side->encoding->yes, write, held);
}

void history_reset(Side *side, uint32_t region) {
    Encoding *encoding = side->encoding;
    const Region *own = side->regions.items[region];
    Scalar start = scalar_plain(encoding, term_u64(side->terms, own->size->bits, 0));
    start.provenance = term_zext(side->terms, own->object, encoding->provenance_bits);
    History write = {.kind = WRITE_FILL,
                     .place = {start, 1, own->size, side_guard(side)},
                     .bytes = scalar_undef(encoding, 8)};
    change(side, region)->history = keep(side, write);
}

void history_clobber(Side *side, uint32_t region, Term event, TermList objects, bool all) {
    History write = {.kind = WRITE_CALLEE,
                     .from = side->state,
                     .event = event,
                     .objects = objects,
                     .replaces_all = all};
    write_region(side, region, side->encoding->yes, write);
}

void history_writes(Side *side, const State *state, uint32_t region, PlaceList *places) {
    Map seen = {0};
    VEC(const History *) work = {0};
    VEC_PUSH(side->arena, &work, history_state(side, state, region).history);
    while (work.count) {
        const History *write = VEC_POP(&work);
        if (!write || write->replaces_all || map_get(&seen, (uintptr_t)write))
            continue;
        encoding_charge(side->encoding, 1);
        map_put(side->arena, &seen, (uintptr_t)write, side);
        VEC_PUSH(side->arena, &work, write->before);
        VEC_PUSH(side->arena, &work, write->otherwise);
        if (write->kind <= WRITE_COPY)
            VEC_PUSH(side->arena, places, write->place);
    }
}

// ---- Reading

ForeignByte history_unpack(Terms *terms, Term packed) {
    return (ForeignByte){term_extract(terms, packed, 0, 8), term_extract(terms, packed, 8, 8),
                         term_extract(terms, packed, 16, 1),
                         term_extract(terms, packed, 18, packed->bits - 18),
                         term_extract(terms, packed, 17, 1)};
}

static Read part_of(Terms *terms, Read read, uint32_t from, uint32_t size) {
    read.at = term_add(terms, read.at, term_u64(terms, read.at->bits, from));
    read.align = align_at_offset(read.align, from);
    read.size = size;
    return read;
}

// One byte that was there on entry, or that `callee` may have written.
static Scalar foreign_byte(Side *side, const History *callee, Read read, Term *written) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    Term region =
        read.region ? side->regions.items[read.region]->object : term_u64(terms, OBJECT_BITS, 0);
    Term key[] = {read.at, region, callee ? callee->event : NULL};
    if (read.at->bits < 64)
        key[0] = term_zext(terms, read.at, 64);
    ForeignByte byte = history_unpack(
        terms, term_apply(terms, callee ? SYMBOL_WRITTEN_BYTE : SYMBOL_INITIAL_BYTE,
                          sort_bits(18 + encoding->provenance_bits), callee ? 3 : 1, key));
    Reach escaped = callee ? callee->from.escaped : 0;
    *written = byte.written;
    encoding->tidy = term_and(terms, encoding->tidy, term_not(terms, byte.poison));
    encoding_charge(encoding, 4);
    return (Scalar){byte.bits, operand_input_mask(encoding, byte.undef), byte.poison,
                    pointer_foreign_provenance(side, byte.provenance, escaped, callee != NULL),
                    escaped | REACH_EXTERNAL};
}

static Scalar read_history(Side *side, const History *history, Read read);

static Scalar read_foreign(Side *side, const History *callee, Read read) {
    Terms *terms = side->terms;
    bool partial = callee && !callee->replaces_all;
    Term touched = term_bool(terms, !partial || !callee->objects.count);
    for (uint32_t i = 0; partial && i < callee->objects.count; i++)
        touched = term_or(terms, touched, term_equal(terms, read.object, callee->objects.items[i]));
    Scalar old = partial ? read_history(side, callee->before, read) : (Scalar){0};
    if (term_is_false(touched))
        return old;
    Scalar *bytes = ARENA_ARRAY(side->arena, Scalar, read.size);
    for (uint32_t i = 0; i < read.size; i++) {
        Term written;
        bytes[i] = foreign_byte(side, callee, part_of(terms, read, i, 1), &written);
        if (partial)
            bytes[i] = scalar_select(side->encoding, term_and(terms, touched, written), bytes[i],
                                     chunk_slice(side->encoding, old, i, 1));
    }
    return chunk_join(side->encoding, bytes, read.size);
}

static Term distance_to(Terms *terms, Term at, Term start) {
    uint32_t bits = MAX(at->bits, start->bits);
    return term_sub(terms, term_zext(terms, at, bits), term_zext(terms, start, bits));
}

static bool surely_misses(Side *side, const History *write, Read read) {
    Term object = provenance_object(side->encoding, write->place.pointer.provenance);
    if (term_is_constant(object) && term_is_constant(read.object) && object != read.object)
        return true;
    Term distance = distance_to(side->terms, read.at, write->place.pointer.bits);
    if (!term_is_constant(distance))
        return false;
    int64_t start = wide_low_signed(distance->value);
    Term length = write->place.length;
    return start <= -(int64_t)read.size ||
           (start >= 0 && term_is_constant(length) && (uint64_t)start >= wide_low(length->value));
}

// The read begins `start` bytes after the run. The rest of it comes from `old`, or the history.
static Scalar overlay(Side *side, const History *write, Read read, int64_t start,
                      const Scalar *old) {
    Encoding *encoding = side->encoding;
    uint32_t edges[4] = {0, (uint32_t)MAX(-start, 0),
                         (uint32_t)MIN((int64_t)read.size, chunk_size(write->bytes) - start),
                         read.size};
    Scalar parts[3];
    uint32_t count = 0;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t size = edges[i + 1] - edges[i];
        if (size && i == 1)
            parts[count++] = chunk_slice(encoding, write->bytes, (uint32_t)MAX(start, 0), size);
        else if (size)
            parts[count++] =
                old ? chunk_slice(encoding, *old, edges[i], size)
                    : read_history(side, write->before, part_of(side->terms, read, edges[i], size));
    }
    return chunk_join(encoding, parts, count);
}

// The distance between two aligned addresses is aligned, which leaves few ways to overlap.
static Scalar read_run(Side *side, const History *write, Read read) {
    Terms *terms = side->terms;
    Term distance = distance_to(terms, read.at, write->place.pointer.bits);
    if (term_is_constant(distance))
        return overlay(side, write, read, wide_low_signed(distance->value), NULL);
    Scalar old = read_history(side, write->before, read);
    Scalar result = old;
    int64_t stride = (int64_t)MIN(read.align, write->place.align);
    for (int64_t start = -((int64_t)(read.size - 1) / stride * stride);
         start < chunk_size(write->bytes); start += stride) {
        encoding_charge(side->encoding, 2);
        result = scalar_select(side->encoding,
                               term_equal(terms, distance, term_i64(terms, distance->bits, start)),
                               overlay(side, write, read, start, &old), result);
    }
    return result;
}

static Scalar read_range(Side *side, const History *write, Read read) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    Term distance = distance_to(terms, read.at, write->place.pointer.bits);
    Term length = term_zext(terms, write->place.length, distance->bits);
    Term *inside = ARENA_ARRAY(side->arena, Term, read.size);
    bool all = true;
    for (uint32_t i = 0; i < read.size; i++) {
        inside[i] =
            term_ult(terms, term_add(terms, distance, term_u64(terms, length->bits, i)), length);
        all &= term_is_true(inside[i]);
    }
    Scalar fresh;
    if (write->kind == WRITE_FILL) {
        fresh = chunk_repeat(encoding, write->bytes, read.size);
    } else {
        uint64_t align = MIN(read.align, MIN(write->place.align, write->from_align));
        fresh = history_read(side, &write->from, pointer_offset(side, write->bytes, distance),
                             align, read.size);
        fresh = choice_renew(side, write->renewed, fresh, LIFE_OPEN);
    }
    if (all)
        return fresh;
    Scalar old = read_history(side, write->before, read);
    Scalar *bytes = ARENA_ARRAY(side->arena, Scalar, read.size);
    for (uint32_t i = 0; i < read.size; i++)
        bytes[i] = scalar_select(encoding, inside[i], chunk_slice(encoding, fresh, i, 1),
                                 chunk_slice(encoding, old, i, 1));
    return chunk_join(encoding, bytes, read.size);
}

static Scalar read_write(Side *side, const History *write, Read read) {
    if (!write)
        return read.region ? scalar_undef(side->encoding, 8 * read.size)
                           : read_foreign(side, NULL, read);
    switch (write->kind) {
    case WRITE_RUN:
        return read_run(side, write, read);
    case WRITE_FILL:
    case WRITE_COPY:
        return read_range(side, write, read);
    case WRITE_CALLEE:
        return read_foreign(side, write, read);
    case WRITE_MERGE: {
        Scalar then = read_history(side, write->before, read);
        return scalar_select(side->encoding, write->condition, then,
                             read_history(side, write->otherwise, read));
    }
    }
    UNREACHABLE();
}

static Scalar read_history(Side *side, const History *history, Read read) {
    Encoding *encoding = side->encoding;
    while (history && history->kind <= WRITE_COPY && surely_misses(side, history, read)) {
        encoding_charge(encoding, 1);
        history = history->before;
    }
    uint64_t fields[] = {(uintptr_t)history, read.region, read.object->id,
                         read.at->id,        read.align,  read.size};
    uint64_t key = hash_bytes(fields, sizeof fields);
    const Scalar *known = map_get(&side->reads, key);
    if (known)
        return *known;
    encoding_charge(encoding, 1);
    if (++encoding->nesting > DEEPEST_NESTING)
        encoding_refuse(encoding, "a load may read from too many stores");
    Scalar bytes = read_write(side, history, read);
    encoding->nesting--;
    map_put(side->arena, &side->reads, key, arena_copy(side->arena, &bytes, sizeof bytes));
    return bytes;
}

static const History *constant_history(Side *side, Region *region) {
    const Value *initializer = region->global->initializer;
    if (region->constant || !type_store_size(initializer->type))
        return region->constant;
    Scalar bytes = chunk_of_value(side, initializer->type, operand_constant(side, initializer));
    Scalar start = pointer_to_global(side, region->global);
    Place place = {start, region->align, term_u64(side->terms, start.bits->bits, chunk_size(bytes)),
                   NULL};
    return region->constant = keep(side, (History){.place = place, .bytes = bytes});
}

Scalar history_read(Side *side, const State *state, Scalar pointer, uint64_t align, uint32_t size) {
    Encoding *encoding = side->encoding;
    Read read = {0, provenance_object(encoding, pointer.provenance), pointer.bits, align, size};
    Scalar result = {0};
    if ((pointer.reach & REACH_EXTERNAL) && !pointer_sole_region(side, pointer))
        result = read_history(side, history_state(side, state, 0).history, read);
    FOR_EACH_REGION (index, side, pointer.reach) {
        Region *region = side->regions.items[index];
        Term inside = pointer_in_region(side, pointer, index);
        if (term_is_false(inside))
            continue;
        read.region = index;
        read.object = region->object;
        const History *history = region->global ? constant_history(side, region)
                                                : history_state(side, state, index).history;
        Scalar bytes = read_history(side, history, read);
        result = result.bits ? scalar_select(encoding, inside, bytes, result) : bytes;
    }
    return result.bits ? result : scalar_undef(encoding, 8 * size);
}
