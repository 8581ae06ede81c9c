// Both sides start with one memory and meet one adversary, so their memories can differ only where
// one of them has written. Those places are compared, and no others.
#include "verify/prove/bounded/refine.h"

#include "verify/prove/bounded/access.h"
#include "verify/prove/bounded/attachments.h"
#include "verify/prove/bounded/choice.h"
#include "verify/prove/bounded/chunk.h"
#include "verify/prove/bounded/pointer.h"
#include "verify/prove/bounded/sharing.h"
#include "verify/prove/bounded/site.h"
#include "verify/prove/bounded/survey.h"

// Of a longer place, the adversary picks one byte.
enum { LONGEST_COMPARISON = 32 };

// ---- Values

static Term lane_differs(Side *target, Scalar s, Scalar t) {
    Encoding *encoding = target->encoding;
    Terms *terms = target->terms;
    // Only a choice of the source can match undef bits that its own mask does not cover.
    if (s.undef != t.undef && (choice_traits(encoding, s.bits) & HAS_OPEN))
        t = choice_resolve(target, t, LIFE_OPEN, NULL);
    Term pairs[] = {s.bits, t.bits, s.poison, t.poison};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        VEC_PUSH(encoding->arena, &encoding->compared, pairs[i]);
    Term zero = term_u64(terms, s.bits->bits, 0);
    Term fixed = term_not(terms, s.undef);
    Term differs = term_distinct(terms, term_and(terms, t.undef, fixed), zero);
    differs = term_or(
        terms, differs,
        term_is_false(s.undef)
            ? term_distinct(terms, s.bits, t.bits)
            : term_distinct(terms, term_and(terms, term_xor(terms, s.bits, t.bits), fixed), zero));
    // A pointer that reaches nothing is refined by one that reaches something, at its address.
    Term reaches_nothing = term_equal(terms, provenance_object(encoding, s.provenance),
                                      term_u64(terms, OBJECT_BITS, 0));
    Term may_gain = term_and(terms, reaches_nothing,
                             term_not(terms, provenance_is_local(encoding, t.provenance)));
    may_gain = term_or(terms, may_gain, term_equal(terms, fixed, zero));
    if (encoding->question->relaxation == RELAX_COPY_AS_INTEGER)
        may_gain = term_or(terms, may_gain,
                           term_and(terms, term_equal(terms, t.provenance, encoding->no_provenance),
                                    term_not(terms, provenance_is_local(encoding, s.provenance))));
    differs = term_or(terms, differs,
                      term_and(terms, term_distinct(terms, s.provenance, t.provenance),
                               term_not(terms, may_gain)));
    differs = term_and(terms, term_not(terms, s.poison), term_or(terms, t.poison, differs));
    // Nothing excuses the leak of a parameter that is promised not to be captured, or of what may
    // be a `noalias` result.
    Term leaks = access_based_on(target, t, ATTR_CAPTURES);
    if (encoding->survey->risks_noalias)
        leaks = term_or(terms, leaks, term_distinct(terms, t.provenance, encoding->no_provenance));
    leaks = term_and(terms, leaks, term_not(terms, t.poison));
    return term_or(
        terms, differs,
        term_and(terms, leaks,
                 term_or(terms, s.poison, term_distinct(terms, s.provenance, t.provenance))));
}

static bool is_uniform(const Encoding *encoding, Scalar value) {
    return value.poison->bits == 1 && value.provenance->bits == encoding->provenance_bits;
}

static bool are_identical(Scalar a, Scalar b) {
    return a.bits == b.bits && a.undef == b.undef && a.poison == b.poison &&
           a.provenance == b.provenance;
}

// A lane, or a run of bytes.
static Term value_differs(Side *target, Scalar s, Scalar t) {
    Encoding *encoding = target->encoding;
    if (are_identical(s, t) || s.bits->bits != t.bits->bits)
        return term_bool(target->terms, s.bits->bits != t.bits->bits);
    encoding_charge(encoding, 4);
    if (is_uniform(encoding, s) && is_uniform(encoding, t))
        return lane_differs(target, s, t);
    Term differs = encoding->no;
    for (uint32_t i = 0; i < chunk_size(s); i++)
        differs = term_or(
            target->terms, differs,
            value_differs(target, chunk_slice(encoding, s, i, 1), chunk_slice(encoding, t, i, 1)));
    return differs;
}

// The target may show other undef bits at each look, so the source needs new choices to answer.
static Scalars for_one_look(Encoding *encoding, Scalars source_values, Scalars target_values) {
    uint32_t traits = 0;
    bool varies = false;
    for (uint32_t i = 0; i < source_values.count; i++)
        traits |= choice_traits(encoding, source_values.items[i].bits);
    for (uint32_t i = 0; i < target_values.count; i++)
        varies |= !term_is_false(target_values.items[i].undef) ||
                  (choice_traits(encoding, target_values.items[i].bits) & HAS_OPEN);
    bool answers = (traits & HAS_OPEN) && (traits & HAS_SOURCE_CHOICE);
    return answers && varies ? choice_renew_all(&encoding->source, source_values) : source_values;
}

Term refine_values_differ(Side *target, Scalars source_values, Scalars target_values) {
    source_values = for_one_look(target->encoding, source_values, target_values);
    Term differs = term_bool(target->terms, source_values.count != target_values.count);
    for (uint32_t i = 0; i < source_values.count && !term_is_true(differs); i++)
        differs = term_or(target->terms, differs,
                          value_differs(target, source_values.items[i], target_values.items[i]));
    return differs;
}

// ---- Memory

typedef struct {
    Side *sides[2]; // the source, then the target
    const State *states[2];
    Event *events[2]; // or NULL
    TermList objects; // the only external ones that matter, if any are listed
    bool at_exit;
    bool ignores_bytes; // only which objects live, and their sizes
    AttrKind dead;      // at an exit: the parameter attribute whose memory does not matter
} Comparison;

static Term bytes_differ(const Comparison *comparison, const uint32_t *regions, Place place) {
    Side *target = comparison->sides[1];
    Terms *terms = target->terms;
    Term inside = target->encoding->yes;
    uint32_t size = 1;
    if (term_is_constant(place.length) && wide_low(place.length->value) <= LONGEST_COMPARISON) {
        size = (uint32_t)wide_low(place.length->value);
    } else {
        Term offset = choice_location(target->encoding, place.length->bits);
        inside = term_ult(terms, offset, place.length);
        place.pointer = pointer_offset(target, place.pointer, offset);
        place.align = 1;
    }
    if (!size)
        return target->encoding->no;
    Scalar bytes[2];
    for (size_t i = 0; i < 2; i++) {
        Scalar pointer = place.pointer;
        pointer.reach = reach_of(regions[i]);
        if (regions[i])
            pointer.provenance =
                term_zext(terms, comparison->sides[i]->regions.items[regions[i]]->object,
                          pointer.provenance->bits);
        bytes[i] =
            history_read(comparison->sides[i], comparison->states[i], pointer, place.align, size);
        Event *event = comparison->events[i];
        if (event && event->version) {
            VEC_PUSH(target->arena, &event->contents, pointer);
            VEC_PUSH(target->arena, &event->contents, bytes[i]);
        }
    }
    Term differs = refine_values_differ(&target->encoding->target, (Scalars){&bytes[0], 1, 1},
                                        (Scalars){&bytes[1], 1, 1});
    if (comparison->sides[0] == target)
        differs =
            term_or(terms, differs, value_differs(&target->encoding->target, bytes[1], bytes[0]));
    return term_and(terms, inside, differs);
}

static Term external_matters(const Comparison *comparison, Scalar pointer) {
    Side *source = comparison->sides[0];
    Terms *terms = source->terms;
    Term object = provenance_object(source->encoding, pointer.provenance);
    Term matters = term_bool(terms, !comparison->objects.count);
    for (uint32_t i = 0; i < comparison->objects.count; i++)
        matters = term_or(terms, matters, term_equal(terms, object, comparison->objects.items[i]));
    // Only the function's own frees excuse a difference: an object that a callee freed was
    // compared.
    for (uint32_t i = 0; i < comparison->states[0]->free_count; i++) {
        const Free *free = &source->frees.items[i];
        if (free->object)
            matters = term_and(terms, matters,
                               term_not(terms, term_and(terms, free->guard,
                                                        term_equal(terms, object, free->object))));
    }
    if (comparison->at_exit)
        matters = term_and(terms, matters,
                           term_not(terms, access_based_on(source, pointer, comparison->dead)));
    return matters;
}

static Term region_differs(const Comparison *comparison, const uint32_t *regions) {
    Side *source = comparison->sides[0];
    Terms *terms = source->terms;
    Term differs = source->encoding->no;
    if (comparison->ignores_bytes)
        return differs;
    if (source == comparison->sides[1] &&
        history_state(source, comparison->states[0], *regions).history ==
            history_state(source, comparison->states[1], *regions).history)
        return differs;
    PlaceList places = {0};
    for (size_t i = 0; i < 2; i++)
        history_writes(comparison->sides[i], comparison->states[i], regions[i], &places);
    Map compared = {0};
    for (uint32_t i = 0; i < places.count; i++) {
        Place place = places.items[i];
        uint64_t fields[] = {place.pointer.bits->id, place.pointer.provenance->id, place.length->id,
                             place.align};
        uint64_t key = hash_bytes(fields, sizeof fields);
        Term here = map_get(&compared, key);
        if (!here) {
            here = *regions ? source->encoding->yes : external_matters(comparison, place.pointer);
            if (!term_is_false(here))
                here = term_and(terms, here, bytes_differ(comparison, regions, place));
            map_put(source->arena, &compared, key, (void *)here);
        }
        differs = term_or(terms, differs, term_and(terms, place.guard, here));
    }
    return differs;
}

static Term frees_differ(const Comparison *comparison) {
    Terms *terms = comparison->sides[0]->terms;
    Term differs = term_bool(terms, false);
    for (size_t i = 0; i < 2; i++)
        for (uint32_t k = 0; k < comparison->states[i]->free_count; k++) {
            Free free = comparison->sides[i]->frees.items[k];
            if (!free.object)
                continue;
            Term matched = term_bool(terms, false);
            for (uint32_t j = 0; j < comparison->states[!i]->free_count; j++) {
                Free other = comparison->sides[!i]->frees.items[j];
                encoding_charge(comparison->sides[i]->encoding, 1);
                if (other.object)
                    matched = term_or(
                        terms, matched,
                        term_and(terms, other.guard, term_equal(terms, free.object, other.object)));
            }
            differs =
                term_or(terms, differs, term_and(terms, free.guard, term_not(terms, matched)));
        }
    return differs;
}

// A pointer to an object that has no partner differs wherever it is seen. Its address need not.
static Term local_differs(const Comparison *comparison, uint32_t index) {
    Side *source = comparison->sides[0];
    Side *target = comparison->sides[1];
    Terms *terms = source->terms;
    const Region *region = source->regions.items[index];
    uint32_t regions[] = {index, source == target ? index : pointer_partner_region(target, region)};
    Term alive = history_state(source, comparison->states[0], index).alive;
    if (!regions[1])
        return source->exposed & reach_of(index) ? alive : source->encoding->no;
    Term still_alive = history_state(target, comparison->states[1], regions[1]).alive;
    Term differs =
        term_or(terms, term_not(terms, still_alive),
                term_distinct(terms, region->size, target->regions.items[regions[1]]->size));
    if (!term_is_false(alive))
        differs = term_or(terms, differs, region_differs(comparison, regions));
    bool must_die = region->is_heap || source == target;
    return term_ite(terms, alive, differs, must_die ? still_alive : source->encoding->no);
}

static Term memory_differs(const Comparison *comparison, Reach visible) {
    Side *source = comparison->sides[0];
    Terms *terms = source->terms;
    Term differs = source->encoding->no;
    if (visible & REACH_EXTERNAL)
        differs = term_or(terms, frees_differ(comparison),
                          region_differs(comparison, (uint32_t[]){0, 0}));
    FOR_EACH_REGION (index, source, visible) {
        const Region *region = source->regions.items[index];
        if (region_is_local(region) && (!region->is_private || source == comparison->sides[1]) &&
            (region->is_heap || !comparison->at_exit))
            differs = term_or(terms, differs, local_differs(comparison, index));
    }
    return differs;
}

Term refine_memory_differs(Side *source, Event *event, Side *target, Event *other) {
    Comparison comparison = {.sides = {source, target},
                             .states = {&event->state, &other->state},
                             .events = {event, other},
                             .objects = event->read_objects};
    return memory_differs(&comparison, event->readable);
}

// ---- Runs

// What the callee only writes must still be there. And where only the target's call is taken to
// replace all external memory, no later comparison finds the stores before it.
static Term unread_memory_differs(Encoding *encoding, const Event *source, const Event *target) {
    Comparison comparison = {.sides = {&encoding->source, &encoding->target},
                             .states = {&source->state, &target->state}};
    Term differs = target->overwrites && !source->overwrites
                       ? memory_differs(&comparison, REACH_EXTERNAL)
                       : encoding->no;
    comparison.ignores_bytes = true;
    return term_or(encoding->terms, differs, memory_differs(&comparison, source->writable));
}

static Term event_differs(Encoding *encoding, Event *source, Event *target) {
    Terms *terms = encoding->terms;
    if (source->signature != target->signature ||
        (source->callee && target->callee && source->callee != target->callee) ||
        !site_promises_covered(source, target))
        return encoding->yes;
    Term differs = refine_values_differ(&encoding->target, source->observed, target->observed);
    if (source->pad != target->pad)
        differs = term_or(terms, differs, source->unwinds);
    differs = term_or(terms, differs, unread_memory_differs(encoding, source, target));
    return term_or(terms, differs,
                   refine_memory_differs(&encoding->source, source, &encoding->target, target));
}

static Term events_differ(Encoding *encoding) {
    Terms *terms = encoding->terms;
    EventList sources = encoding->source.events;
    EventList targets = encoding->target.events;
    Term differs = encoding->no;
    Term *matched = ARENA_ARRAY(encoding->arena, Term, sources.count + targets.count);
    for (uint32_t i = 0; i < sources.count + targets.count; i++)
        matched[i] = encoding->no;
    for (uint32_t s = 0; s < sources.count; s++)
        for (uint32_t t = 0; t < targets.count; t++) {
            const State *before = &sources.items[s]->state;
            const State *after = &targets.items[t]->state;
            if (before->fewest_events > after->most_events ||
                after->fewest_events > before->most_events)
                continue;
            encoding_charge(encoding, 1);
            Term both = term_and(terms, term_and(terms, before->path->whole, after->path->whole),
                                 term_equal(terms, before->events, after->events));
            if (term_is_false(both))
                continue;
            matched[s] = term_or(terms, matched[s], both);
            matched[sources.count + t] = term_or(terms, matched[sources.count + t], both);
            differs = term_or(
                terms, differs,
                term_and(terms, both, event_differs(encoding, sources.items[s], targets.items[t])));
        }
    for (uint32_t i = 0; i < sources.count + targets.count; i++) {
        const Event *event =
            i < sources.count ? sources.items[i] : targets.items[i - sources.count];
        differs = term_or(terms, differs,
                          term_and(terms, event->state.path->whole, term_not(terms, matched[i])));
    }
    return differs;
}

static bool promises_about_result(const Function *function) {
    bool found = survey_extra_promise(function->global.attrs.result, NULL, NULL);
    for (uint32_t i = 0; i < function->argument_count; i++)
        found |= attr_has(attr_list_parameter(&function->global.attrs, i), ATTR_RETURNED);
    return found;
}

static Term exit_differs(Encoding *encoding, ExitKind kind) {
    Terms *terms = encoding->terms;
    const Arrival *source = &encoding->source.exits[kind];
    const Arrival *target = &encoding->target.exits[kind];
    Term taken = source->state.path ? source->state.path->whole : encoding->no;
    Term differs =
        term_xor(terms, taken, target->state.path ? target->state.path->whole : encoding->no);
    if (!source->state.path || !target->state.path)
        return differs;
    Comparison comparison = {.sides = {&encoding->source, &encoding->target},
                             .states = {&source->state, &target->state},
                             .at_exit = true,
                             .dead =
                                 kind == EXIT_RETURN ? ATTR_DEAD_ON_RETURN : ATTR_DEAD_ON_UNWIND};
    Term left =
        term_or(terms, refine_values_differ(&encoding->target, source->values, target->values),
                memory_differs(&comparison, source->state.escaped | REACH_EXTERNAL));
    // A promise about the result holds of the source's, and so of the target's if they are equal.
    if (kind == EXIT_RETURN && promises_about_result(encoding->question->target))
        left = term_or(terms, left,
                       refine_values_differ(&encoding->source, target->values, source->values));
    return term_or(terms, differs, term_and(terms, taken, left));
}

// ---- Aliasing metadata

// The target's metadata holds wherever the source's does, if the source makes the same access with
// the same metadata. Scopes that are declared, groups, and promises about contents also depend on
// when. A load of part of a byte likewise promises that its own type was stored there.
static void doubt_metadata(Encoding *encoding) {
    Terms *terms = encoding->terms;
    const Side *source = &encoding->source;
    const Side *target = &encoding->target;
    for (uint32_t i = 0; i < target->accesses.count; i++) {
        const Access *access = &target->accesses.items[i];
        const Instr *instr = access->instr;
        bool timed =
            attachments_are_timed(instr) || survey_has_timed_scope(encoding->survey, instr);
        bool ragged = !access->is_private && access_is_ragged(instr);
        Term backed = term_bool(terms, !timed && !ragged && attachments_covered(NULL, instr));
        for (uint32_t k = 0; !timed && !term_is_true(backed) && k < source->accesses.count; k++) {
            const Access *model = &source->accesses.items[k];
            encoding_charge(encoding, 1);
            if ((access->writes && !model->writes) || access->length != model->length ||
                access->restarts != model->restarts ||
                (ragged && (instr_is_call(model->instr) ||
                            instr_access_type(model->instr) != instr->value.type)) ||
                !attachments_covered(model->instr, instr))
                continue;
            Term same =
                term_and(terms, term_equal(terms, access->pointer.bits, model->pointer.bits),
                         term_equal(terms, access->pointer.provenance, model->pointer.provenance));
            backed = term_or(terms, backed, term_and(terms, model->guard, same));
        }
        Term unbacked = term_and(terms, access->guard, term_not(terms, backed));
        if (!term_is_false(unbacked))
            VEC_PUSH(encoding->arena, &encoding->doubts,
                     (Doubt){unbacked, ragged ? "a new load of part of a byte is not modelled"
                                              : "metadata that the source does not have on the "
                                                "same access is not modelled"});
    }
}

Term refine_runs_differ(Encoding *encoding) {
    Term differs = events_differ(encoding);
    for (ExitKind kind = 0; kind < EXIT_COUNT; kind++)
        differs = term_or(encoding->terms, differs, exit_differs(encoding, kind));
    doubt_metadata(encoding);
    sharing_doubt_accesses(encoding);
    return differs;
}
