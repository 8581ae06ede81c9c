// Budgets, path conditions, and the merging of states.
#include "verify/prove/bounded/encoding.h"

#include "verify/prove/bounded/history.h"

// For each unit of the question's budget.
enum { STEPS_PER_UNIT = 1000, TERMS_PER_UNIT = 1000 };

void encoding_refuse(Encoding *encoding, const char *format, ...) {
    Buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    encoding->refusal = arena_strdup(encoding->arena, buffer_text(&text));
    buffer_free(&text);
    longjmp(encoding->escape, 1);
}

void encoding_charge(Encoding *encoding, uint32_t steps) {
    uint64_t budget = encoding->question->budget;
    encoding->steps += steps;
    if (encoding->steps > budget * STEPS_PER_UNIT ||
        terms_count(encoding->terms) - encoding->first_term > budget * TERMS_PER_UNIT)
        encoding_refuse(encoding, "the unrolled functions outgrow the budget");
}

void encoding_assume(Encoding *encoding, Term fact) {
    encoding->assumed = term_and(encoding->terms, encoding->assumed, fact);
}

void encoding_prefer(Encoding *encoding, Term condition) {
    encoding->plausible = term_and(encoding->terms, encoding->plausible, condition);
}

void side_undefined(Side *side, Term condition) {
    Term here = term_and(side->terms, side_guard(side), condition);
    side->undefined = term_or(side->terms, side->undefined, here);
}

void side_doubt(Side *side, Term condition, const char *reason) {
    Term here = term_and(side->terms, side_guard(side), condition);
    if (!side->is_source && !term_is_false(here))
        VEC_PUSH(side->arena, &side->encoding->doubts, (Doubt){here, reason});
}

void side_cut(Side *side, Term condition) {
    Terms *terms = side->terms;
    side->cut = term_or(terms, side->cut, term_and(terms, side_guard(side), condition));
    side->state.path = path_extend(side, side->state.path, term_not(terms, condition));
}

const Path *path_extend(Side *side, const Path *path, Term condition) {
    if (!path || term_is_true(condition))
        return path;
    Term whole = term_and(side->terms, path->whole, condition);
    if (term_is_false(whole))
        return NULL;
    if (whole == path->whole)
        return path;
    Path *longer = ARENA_NEW(side->arena, Path);
    *longer = (Path){path, condition, whole, path->depth + 1};
    return longer;
}

bool path_passes(const Path *path, const Path *ancestor) {
    while (path && path->depth > ancestor->depth)
        path = path->parent;
    return path == ancestor;
}

// The union of two disjoint paths. Within it, `*first` tells the one from the other.
static const Path *join_paths(Side *side, const Path *a, const Path *b, Term *first) {
    Terms *terms = side->terms;
    Term second = *first = side->encoding->yes;
    while (a != b) {
        encoding_charge(side->encoding, 1);
        if (a->depth >= b->depth) {
            *first = term_and(terms, *first, a->step);
            a = a->parent;
        } else {
            second = term_and(terms, second, b->step);
            b = b->parent;
        }
    }
    return path_extend(side, a, term_or(terms, *first, second));
}

static void join_regions(Side *side, Term condition, const State *then, State *otherwise) {
    if (then->regions == otherwise->regions)
        return;
    uint32_t count = MAX(then->region_count, otherwise->region_count);
    RegionState *regions = ARENA_ARRAY(side->arena, RegionState, count);
    encoding_charge(side->encoding, count / 16);
    for (uint32_t i = 0; i < count; i++) {
        RegionState a = history_state(side, then, i);
        RegionState b = history_state(side, otherwise, i);
        regions[i] = (RegionState){history_merge(side, condition, a.history, b.history),
                                   term_ite(side->terms, condition, a.alive, b.alive)};
    }
    otherwise->regions = regions;
    otherwise->region_count = count;
}

// A value that only one path has is not used after they meet.
static void join_carried(Side *side, Term condition, const State *then, State *otherwise) {
    if (then->carried == otherwise->carried)
        return;
    Held **carried = ARENA_ARRAY(side->arena, Held *, side->carried_count);
    encoding_charge(side->encoding, side->carried_count / 16);
    for (uint32_t i = 0; i < side->carried_count; i++) {
        Held *a = then->carried[i];
        Held *b = otherwise->carried[i];
        carried[i] = a == b ? a : NULL;
        if (a == b || !a || !b)
            continue;
        carried[i] = ARENA_NEW(side->arena, Held);
        *carried[i] = (Held){.lanes = scalars_select(side->encoding, condition, a->lanes, b->lanes),
                             .epoch = term_ite(side->terms, condition, a->epoch, b->epoch),
                             .used = true};
    }
    otherwise->carried = carried;
}

void arrival_add(Side *side, Arrival *arrival, State state, Scalars values) {
    Terms *terms = side->terms;
    State *old = &arrival->state;
    if (!state.path)
        return;
    if (!old->path) {
        *arrival = (Arrival){state, values};
        return;
    }
    Term is_new;
    old->path = join_paths(side, state.path, old->path, &is_new);
    join_regions(side, is_new, &state, old);
    join_carried(side, is_new, &state, old);
    old->free_count = MAX(old->free_count, state.free_count);
    old->escaped |= state.escaped;
    old->events = term_ite(terms, is_new, state.events, old->events);
    old->fewest_events = MIN(old->fewest_events, state.fewest_events);
    old->most_events = MAX(old->most_events, state.most_events);
    old->era = term_ite(terms, is_new, state.era, old->era);
    old->safepoints = term_ite(terms, is_new, state.safepoints, old->safepoints);
    old->exception = term_ite(terms, is_new, state.exception, old->exception);
    arrival->values = scalars_select(side->encoding, is_new, values, arrival->values);
}

Scalar scalar_plain(const Encoding *encoding, Term bits) {
    return (Scalar){bits, term_u64(encoding->terms, bits->bits, 0), encoding->no,
                    encoding->no_provenance, 0};
}

Scalar scalar_undef(const Encoding *encoding, uint32_t bits) {
    Scalar lane = scalar_plain(encoding, term_u64(encoding->terms, bits, 0));
    lane.undef = term_i64(encoding->terms, bits, -1);
    return lane;
}

Term scalar_spread(Terms *terms, Term field, uint32_t unit, uint32_t size) {
    if (field->bits == unit * size)
        return field;
    if (term_is_false(field))
        return term_u64(terms, unit * size, 0);
    Term *parts = ARENA_ARRAY(terms_arena(terms), Term, size);
    for (uint32_t i = 0; i < size; i++)
        parts[i] = field;
    return term_concat_all(terms, size, parts);
}

static Term select_field(Terms *terms, Term condition, Term a, Term b) {
    uint32_t unit = MIN(a->bits, b->bits);
    uint32_t size = MAX(a->bits, b->bits) / unit;
    return term_ite(terms, condition, scalar_spread(terms, a, unit, size),
                    scalar_spread(terms, b, unit, size));
}

Scalar scalar_select(Encoding *encoding, Term condition, Scalar then, Scalar otherwise) {
    Terms *terms = encoding->terms;
    if (term_is_constant(condition))
        return term_is_true(condition) ? then : otherwise;
    // Bits that mean nothing may as well be the other arm's.
    if (term_is_true(then.undef) || term_is_true(then.poison))
        then.bits = otherwise.bits;
    else if (term_is_true(otherwise.undef) || term_is_true(otherwise.poison))
        otherwise.bits = then.bits;
    return (Scalar){term_ite(terms, condition, then.bits, otherwise.bits),
                    term_ite(terms, condition, then.undef, otherwise.undef),
                    select_field(terms, condition, then.poison, otherwise.poison),
                    select_field(terms, condition, then.provenance, otherwise.provenance),
                    then.reach | otherwise.reach};
}

Scalars scalars_select(Encoding *encoding, Term condition, Scalars then, Scalars otherwise) {
    Scalars result = {0};
    for (uint32_t i = 0; i < then.count; i++) {
        if (then.count != otherwise.count ||
            then.items[i].bits->bits != otherwise.items[i].bits->bits)
            encoding_refuse(encoding, "exceptions of different types are not modelled");
        VEC_PUSH(encoding->arena, &result,
                 scalar_select(encoding, condition, then.items[i], otherwise.items[i]));
    }
    return result;
}

Scalars scalars_of(Arena *arena, Scalar lane) {
    return (Scalars){arena_copy(arena, &lane, sizeof lane), 1, 1};
}
