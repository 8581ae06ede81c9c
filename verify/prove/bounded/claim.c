#include "verify/prove/bounded/claim.h"

#include "verify/prove/bounded/history.h"
#include "verify/prove/bounded/pointer.h"
#include "verify/prove/bounded/refine.h"
#include "verify/prove/bounded/unroll.h"

enum { PAGE_BITS = 18, PLAUSIBLE_SIZE = 1 << 16, PLAUSIBLE_SKEW = 64, TIDY_SIZE = 32 };
enum { SMALL_CONSTANT = 8 };

static Term apart(Terms *terms, Term low, Term high, Term other_low, Term other_high) {
    if (low->bits != other_low->bits)
        return term_bool(terms, true);
    return term_or(terms, term_ule(terms, high, other_low), term_ule(terms, other_high, low));
}

static Term end_of(Terms *terms, const Region *region) {
    return term_add(terms, region->address, region->size);
}

// A callee or the function may free an object, and its place may then go to another.
static Term lasts(Encoding *encoding, const Extent *extent) {
    Terms *terms = encoding->terms;
    Term lasting = term_and(terms, extent->alive, term_distinct(terms, extent->low, extent->high));
    for (size_t i = 0; i < 2 && !term_is_false(extent->on_heap); i++) {
        Side *side = i ? &encoding->target : &encoding->source;
        Term freed = pointer_freed(side, &(State){.free_count = side->frees.count}, extent->object);
        lasting =
            term_and(terms, lasting, term_not(terms, term_and(terms, extent->on_heap, freed)));
    }
    return lasting;
}

// ---- External objects

// Ties the table of objects to what is known of the globals and of object 0.
static void describe_known_objects(Encoding *encoding) {
    Terms *terms = encoding->terms;
    for (uint32_t i = 0; i < encoding->externals.count; i++) {
        const Extent *extent = encoding->externals.items[i];
        Term zero = term_u64(terms, extent->low->bits, 0);
        Extent none = {term_u64(terms, OBJECT_BITS, 0),
                       zero,
                       zero,
                       encoding->no,
                       encoding->no,
                       encoding->no,
                       NULL,
                       0};
        for (uint32_t k = 0; k <= encoding->globals.count; k++) {
            const Extent *known = k ? encoding->globals.items[k - 1] : &none;
            encoding_charge(encoding, 1);
            if (known->low->bits != zero->bits)
                continue;
            Term mine[] = {extent->low, extent->high, extent->writable, extent->alive,
                           extent->on_heap};
            Term its[] = {known->low, known->high, known->writable, known->alive, known->on_heap};
            Term is_it = term_equal(terms, extent->object, known->object);
            Term same = term_equal(terms, term_concat_all(terms, COUNT_OF(mine), mine),
                                   term_concat_all(terms, COUNT_OF(its), its));
            encoding->layout = term_and(terms, encoding->layout, term_implies(terms, is_it, same));
            if (k && !term_is_true(known->writable))
                encoding_prefer(encoding, term_not(terms, is_it));
        }
    }
}

// A pointer of unknown origin reads a constant as external memory, which must then hold it.
static void describe_small_constants(Side *side) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    for (uint32_t i = 1; encoding->externals.count && i < side->regions.count; i++) {
        const Global *global = side->regions.items[i]->global;
        uint64_t size = global ? type_store_size(global->content_type) : 0;
        if (!size || size > SMALL_CONSTANT)
            continue;
        Scalar start = pointer_to_global(side, global);
        Scalar known = history_read(side, &(State){0}, start, 1, (uint32_t)size);
        start.reach = REACH_EXTERNAL;
        Scalar seen = history_read(side, &(State){0}, start, 1, (uint32_t)size);
        if (term_is_constant(known.bits) && term_is_false(known.undef) &&
            term_is_false(known.poison))
            encoding->layout =
                term_and(terms, encoding->layout,
                         term_not(terms, refine_values_differ(&encoding->target,
                                                              scalars_of(side->arena, known),
                                                              scalars_of(side->arena, seen))));
    }
}

static bool may_be_merged(const Extent *a, const Extent *b) {
    return a->global && b->global && !term_is_true(a->writable) && !term_is_true(b->writable) &&
           (a->global->significance != ADDRESS_NAMED || b->global->significance != ADDRESS_NAMED);
}

// Each object starts near the beginning of the page that its number names, which leaves the solver
// no order of objects to search for.
static Term in_own_page(Encoding *encoding, const Extent *extent) {
    Terms *terms = encoding->terms;
    uint32_t bits = extent->low->bits;
    const Global *global = extent->global;
    if (bits < 32 || (global && global->kind == GLOBAL_VARIABLE &&
                      type_alloc_size(global->content_type) > PLAUSIBLE_SIZE))
        return encoding->yes;
    Term page =
        term_shl(terms, term_zext(terms, extent->object, bits), term_u64(terms, bits, PAGE_BITS));
    Term near = term_equal(
        terms, term_and(terms, extent->low, term_i64(terms, bits, -PLAUSIBLE_SKEW)), page);
    return term_and(
        terms, near,
        term_equal(terms, term_and(terms, extent->high, term_i64(terms, bits, -PLAUSIBLE_SIZE * 2)),
                   page));
}

static void prefer_ordinary(Encoding *encoding, const Extent *extent) {
    Terms *terms = encoding->terms;
    Term ordinary =
        term_and(terms, extent->alive, term_implies(terms, extent->on_heap, extent->writable));
    Term absent = term_equal(terms, extent->object, term_u64(terms, OBJECT_BITS, 0));
    encoding_prefer(
        encoding, term_or(terms, absent, term_and(terms, ordinary, in_own_page(encoding, extent))));
    if (!extent->global)
        encoding->tidy = term_and(terms, encoding->tidy,
                                  term_ule(terms, term_sub(terms, extent->high, extent->low),
                                           term_u64(terms, extent->low->bits, TIDY_SIZE)));
    // A witness can free only an argument.
    for (size_t i = 0; i < 2 && !extent->global; i++) {
        EventList events = i ? encoding->target.events : encoding->source.events;
        for (uint32_t k = 0; k < events.count; k++) {
            const Event *event = events.items[k];
            Term passed =
                term_not(terms, pointer_callee_frees(terms, event->state.events, extent->object));
            encoding_charge(encoding, 1);
            for (uint32_t j = 0; !event->licence.only_others_free && j < event->arguments.count;
                 j++)
                passed = term_or(
                    terms, passed,
                    term_equal(terms, extent->object,
                               provenance_object(encoding, event->arguments.items[j].provenance)));
            if (event->licence.frees)
                encoding_prefer(encoding, passed);
        }
    }
}

static void lay_out_externals(Encoding *encoding) {
    Terms *terms = encoding->terms;
    uint32_t count = encoding->globals.count + encoding->externals.count;
    Term *lasting = ARENA_ARRAY(encoding->arena, Term, count);
    describe_known_objects(encoding);
    describe_small_constants(&encoding->source);
    for (uint32_t i = 0; i < count; i++) {
        const Extent *a = encoding_extent(encoding, i);
        lasting[i] = lasts(encoding, a);
        prefer_ordinary(encoding, a);
        for (uint32_t k = 0; k < i; k++) {
            const Extent *b = encoding_extent(encoding, k);
            encoding_charge(encoding, 1);
            Term separate = term_or(terms, term_equal(terms, a->object, b->object),
                                    apart(terms, a->low, a->high, b->low, b->high));
            encoding_prefer(encoding, separate);
            if (a->space == b->space && !may_be_merged(a, b))
                encoding->layout = term_and(
                    terms, encoding->layout,
                    term_implies(terms, term_and(terms, lasting[i], lasting[k]), separate));
        }
    }
}

// ---- Local objects

static Term clear_of_externals(Encoding *encoding, const Region *region) {
    Terms *terms = encoding->terms;
    Term low = region->address;
    Term high = end_of(terms, region);
    Term clear = term_and(terms, term_distinct(terms, low, term_u64(terms, low->bits, 0)),
                          term_ule(terms, low, high));
    uint32_t count = encoding->globals.count + (region->is_mortal ? 0 : encoding->externals.count);
    for (uint32_t i = 0; !region->is_private && i < count; i++) {
        const Extent *extent = encoding_extent(encoding, i);
        encoding_charge(encoding, 1);
        clear = term_and(terms, clear,
                         term_implies(terms, lasts(encoding, extent),
                                      apart(terms, low, high, extent->low, extent->high)));
    }
    return clear;
}

// The source may put an object of its own anywhere, and so away from the arguments.
static Term clear_of_arguments(Encoding *encoding, const Region *region) {
    Terms *terms = encoding->terms;
    Term clear = encoding->yes;
    for (uint32_t i = 0; i < encoding->arguments.count; i++) {
        Scalar argument = encoding->arguments.items[i];
        if (argument.reach && argument.bits->bits == region->address->bits)
            clear = term_and(
                terms, clear,
                term_ult(terms, region->size, term_sub(terms, argument.bits, region->address)));
    }
    return clear;
}

static bool are_partnered(const Side *side, Coexistence pair) {
    const Side *target = &side->encoding->target;
    return pointer_partner_region(target, side->regions.items[pair.first]) &&
           pointer_partner_region(target, side->regions.items[pair.second]);
}

static uint64_t pair_key(const Side *side, Coexistence pair) {
    uint64_t first = wide_low(side->regions.items[pair.first]->object->value);
    uint64_t second = wide_low(side->regions.items[pair.second]->object->value);
    return MIN(first, second) << OBJECT_BITS | MAX(first, second);
}

// The source's objects take their partners' addresses. They cannot where two of them are alive
// together and their partners never are, and so may overlap.
static Term partners_may_overlap(Encoding *encoding) {
    Terms *terms = encoding->terms;
    Map together = {0};
    for (uint32_t i = 0; i < encoding->target.coexisting.count; i++) {
        Coexistence pair = encoding->target.coexisting.items[i];
        uint64_t key = pair_key(&encoding->target, pair);
        Term known = map_get(&together, key);
        map_put(encoding->arena, &together, key,
                (void *)(known ? term_or(terms, known, pair.guard) : pair.guard));
    }
    Term overlap = encoding->no;
    for (uint32_t i = 0; i < encoding->source.coexisting.count; i++) {
        Coexistence pair = encoding->source.coexisting.items[i];
        Term known = map_get(&together, pair_key(&encoding->source, pair));
        if (known != pair.guard && are_partnered(&encoding->source, pair))
            overlap = term_or(
                terms, overlap,
                term_and(terms, pair.guard, known ? term_not(terms, known) : encoding->yes));
    }
    return overlap;
}

// The adversary places local objects, and only those whose address matters get constraints.
static void lay_out_locals(Side *side, const TermMap *mentioned) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;

    for (uint32_t i = 1; i < side->regions.count; i++) {
        const Region *region = side->regions.items[i];
        if (!region_is_local(region) || !term_map_get(mentioned, region->address_variable))
            continue;
        encoding->approximate = true;
        Term clear = clear_of_externals(encoding, region);
        if (side->is_source && !region->is_paired)
            clear = term_and(terms, clear, clear_of_arguments(encoding, region));
        encoding_assume(encoding, term_implies(terms, region->born, clear));
    }
    for (uint32_t i = 0; i < side->coexisting.count; i++) {
        Coexistence pair = side->coexisting.items[i];
        const Region *a = side->regions.items[pair.first];
        const Region *b = side->regions.items[pair.second];
        if (!term_map_get(mentioned, a->address_variable) ||
            !term_map_get(mentioned, b->address_variable))
            continue;
        Term both = term_and(terms, pair.guard, term_and(terms, a->born, b->born));
        Term separate = term_implies(
            terms, both, apart(terms, a->address, end_of(terms, a), b->address, end_of(terms, b)));
        if (!side->is_source || !are_partnered(side, pair))
            encoding_assume(encoding, separate);
    }
}

static void state_claim(Encoding *encoding, Claim *claim) {
    Terms *terms = encoding->terms;
    Side *source = &encoding->source;
    Side *target = &encoding->target;
    Term differs = refine_runs_differ(encoding);
    Term overlap = partners_may_overlap(encoding);
    if (!term_is_false(overlap))
        VEC_PUSH(
            encoding->arena, &encoding->doubts,
            (Doubt){overlap,
                    "two objects that are apart in the source may share an address in the target"});
    for (uint32_t i = 0; i < encoding->doubts.count; i++) {
        differs = term_or(terms, differs, encoding->doubts.items[i].condition);
        encoding_prefer(encoding, term_not(terms, encoding->doubts.items[i].condition));
    }
    Term fails =
        term_or(terms, target->undefined, term_and(terms, term_not(terms, target->cut), differs));
    Term cut = term_or(terms, source->cut, target->cut);
    Term defined = term_not(terms, source->undefined);
    encoding->layout = encoding->yes;
    if (!term_is_false(term_and(terms, defined, term_or(terms, fails, cut)))) {
        TermMap mentioned = {0};
        TermList order = {0};
        Term roots[] = {fails, cut, defined};
        for (size_t i = 0; i < COUNT_OF(roots); i++)
            term_collect(terms, roots[i], &mentioned, &order);
        lay_out_locals(target, &mentioned);
        lay_out_locals(source, &mentioned);
        lay_out_externals(encoding);
    }
    defined = term_and(terms, defined, encoding->assumed);
    *claim = (Claim){encoding,
                     defined,
                     cut,
                     term_and(terms, defined, term_and(terms, term_not(terms, source->cut), fails)),
                     encoding->layout,
                     encoding->plausible,
                     encoding->tidy};
}

bool claim_encode(Encoding *encoding, Claim *claim) {
    if (setjmp(encoding->escape))
        return false;
    unroll_functions(encoding);
    state_claim(encoding, claim);
    return true;
}
