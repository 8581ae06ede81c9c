#include "verify/prove/bounded/pointer.h"

#include "verify/prove/bounded/history.h"
#include "verify/prove/bounded/survey.h"
#include "verify/semantics/symbolic.h"

// How far a choice between objects is followed before the solver is left to look it up.
enum { EXTENT_NESTING = 6, LARGEST_CONSTANT = 4096 };

uint32_t pointer_width(Encoding *encoding, const Type *type) {
    uint32_t bits = (uint32_t)type_bits(type_scalar(type));
    if (bits != type_index_bits(type) || bits > 64 || bits % 8)
        encoding_refuse(encoding, "pointers with bits outside their address are not modelled");
    return bits;
}

static Term field_of(Terms *terms, Term provenance, uint32_t low, uint32_t bits, uint32_t nesting) {
    if (provenance->op != TERM_ITE || bits == provenance->bits || nesting == EXTENT_NESTING)
        return term_extract(terms, provenance, low, bits);
    return term_ite(terms, provenance->args[0],
                    field_of(terms, provenance->args[1], low, bits, nesting + 1),
                    field_of(terms, provenance->args[2], low, bits, nesting + 1));
}

Term provenance_object(const Encoding *encoding, Term provenance) {
    return field_of(encoding->terms, provenance, 0, OBJECT_BITS, 0);
}

Term provenance_tag(const Encoding *encoding, Term provenance) {
    return provenance->bits == OBJECT_BITS
               ? term_u64(encoding->terms, TAG_BITS, 0)
               : field_of(encoding->terms, provenance, OBJECT_BITS, TAG_BITS, 0);
}

Term provenance_is_local(const Encoding *encoding, Term provenance) {
    return field_of(encoding->terms, provenance, OBJECT_BITS - 1, 1, 0);
}

static Scalar pointer_into(const Encoding *encoding, Term object, Term bits, Reach reach) {
    Scalar pointer = scalar_plain(encoding, bits);
    pointer.provenance = term_zext(encoding->terms, object, encoding->provenance_bits);
    pointer.reach = reach;
    return pointer;
}

// ---- Regions

uint32_t pointer_next_region(const Side *side, Reach reach, uint32_t region) {
    while (reach > REACH_EXTERNAL && ++region < side->regions.count)
        if (reach & reach_of(region))
            return region;
    return 0;
}

Term pointer_in_region(const Side *side, Scalar pointer, uint32_t region) {
    return term_equal(side->terms, provenance_object(side->encoding, pointer.provenance),
                      side->regions.items[region]->object);
}

uint32_t pointer_sole_region(const Side *side, Scalar pointer) {
    FOR_EACH_REGION (index, side, pointer.reach)
        if (term_is_true(pointer_in_region(side, pointer, index)))
            return index;
    return 0;
}

bool pointer_is_private(const Side *side, Scalar pointer) {
    bool found = false;
    FOR_EACH_REGION (index, side, pointer.reach) {
        if (term_is_false(pointer_in_region(side, pointer, index)))
            continue;
        if (!side->regions.items[index]->is_private)
            return false;
        found = true;
    }
    return found && !(pointer.reach & REACH_EXTERNAL);
}

uint32_t pointer_partner_region(const Side *side, const Region *other) {
    for (uint32_t i = 1; other->is_paired && i < side->regions.count; i++)
        if (side->regions.items[i]->object == other->object)
            return i;
    return 0;
}

Reach pointer_closure(const Side *side, Reach reach) {
    for (Reach before = 0; before != reach;) {
        before = reach;
        FOR_EACH_REGION (index, side, before)
            reach |= side->regions.items[index]->holds;
    }
    return reach;
}

void pointer_escape(Side *side, Reach reach) {
    side->state.escaped = pointer_closure(side, side->state.escaped | reach) & ~REACH_EXTERNAL;
}

void pointer_expose(Side *side, Reach reach) {
    side->exposed |= reach & ~REACH_EXTERNAL;
    pointer_escape(side, reach);
}

// ---- External objects

static Term object_at(Encoding *encoding, Term address) {
    Term low =
        term_apply(encoding->terms, SYMBOL_OBJECT_AT, sort_bits(OBJECT_BITS - 1), 1, &address);
    return term_zext(encoding->terms, low, OBJECT_BITS);
}

static bool null_is_valid(const Encoding *encoding, uint32_t space) {
    return space || function_has_attr(encoding->question->source, ATTR_NULL_POINTER_IS_VALID);
}

Scalar pointer_null(Side *side, const Type *type) {
    Encoding *encoding = side->encoding;
    Term zero = term_u64(side->terms, pointer_width(encoding, type), 0);
    if (!null_is_valid(encoding, type->address_space))
        return scalar_plain(encoding, zero);
    return pointer_into(encoding, object_at(encoding, zero), zero, REACH_EXTERNAL);
}

Scalar pointer_normalize_null(Side *side, Scalar pointer, const Type *type) {
    Terms *terms = side->terms;
    Scalar null = pointer_null(side, type);
    Term is_null =
        term_and(terms, term_equal(terms, pointer.bits, null.bits),
                 term_not(terms, provenance_is_local(side->encoding, pointer.provenance)));
    pointer.provenance = term_ite(terms, is_null, null.provenance, pointer.provenance);
    return pointer;
}

Term pointer_moves(Side *side, Scalar reference) {
    Encoding *encoding = side->encoding;
    Term object = provenance_object(encoding, reference.provenance);
    Term null = object_at(encoding, term_u64(side->terms, reference.bits->bits, 0));
    if (term_is_constant(object))
        return encoding->no;
    // In a witness, null has no object, and what has none does not move.
    encoding_prefer(encoding, term_equal(side->terms, null, term_u64(side->terms, OBJECT_BITS, 0)));
    return term_distinct(side->terms, object, null);
}

static Term describe(Terms *terms, Term object, uint32_t bits) {
    return term_apply(terms, SYMBOL_OBJECT, sort_bits(2 * bits + 3), 1, &object);
}

static Term well_placed(Encoding *encoding, const Extent *extent) {
    Terms *terms = encoding->terms;
    Term zero = term_u64(terms, extent->low->bits, 0);
    Term fits = term_and(terms, term_ule(terms, extent->low, extent->high),
                         term_sle(terms, zero, term_sub(terms, extent->high, extent->low)));
    if (null_is_valid(encoding, extent->space))
        return fits;
    return term_and(terms, fits,
                    term_implies(terms, term_equal(terms, extent->low, zero),
                                 term_equal(terms, extent->high, zero)));
}

static Extent select_extent(Terms *terms, Term condition, const Extent *a, const Extent *b) {
    return (Extent){.low = term_ite(terms, condition, a->low, b->low),
                    .high = term_ite(terms, condition, a->high, b->high),
                    .writable = term_ite(terms, condition, a->writable, b->writable),
                    .alive = term_ite(terms, condition, a->alive, b->alive),
                    .on_heap = term_ite(terms, condition, a->on_heap, b->on_heap)};
}

const Extent *pointer_global_extent(const Encoding *encoding, uint64_t object) {
    return object && object <= encoding->globals.count ? encoding->globals.items[object - 1] : NULL;
}

static const Extent *external_extent(Encoding *encoding, Term object, uint32_t bits, uint32_t space,
                                     uint32_t nesting) {
    Terms *terms = encoding->terms;
    uint64_t key = (uint64_t)object->id << 32 | (space & 0xffffff) << 8 | bits;
    const Extent *known = map_get(&encoding->extents, key);
    if (!known && term_is_constant(object))
        known = pointer_global_extent(encoding, wide_low(object->value));
    if (known && known->low->bits == bits)
        return known;
    Extent *extent = ARENA_NEW(encoding->arena, Extent);
    if (term_is_constant(object)) {
        Term zero = term_u64(terms, bits, 0);
        *extent =
            (Extent){object, zero, zero, encoding->no, encoding->no, encoding->no, NULL, space};
    } else if (object->op == TERM_ITE && nesting < EXTENT_NESTING) {
        const Extent *then = external_extent(encoding, object->args[1], bits, space, nesting + 1);
        const Extent *other = external_extent(encoding, object->args[2], bits, space, nesting + 1);
        *extent = select_extent(terms, object->args[0], then, other);
    } else {
        Term all = describe(terms, object, bits);
        *extent = (Extent){object,
                           term_extract(terms, all, 3 + bits, bits),
                           term_extract(terms, all, 3, bits),
                           term_extract(terms, all, 2, 1),
                           term_extract(terms, all, 1, 1),
                           term_extract(terms, all, 0, 1),
                           NULL,
                           space};
        encoding_assume(encoding, well_placed(encoding, extent));
        VEC_PUSH(encoding->arena, &encoding->externals, extent);
    }
    map_put(encoding->arena, &encoding->extents, key, extent);
    return extent;
}

static Term aligned_address(Terms *terms, Term variable, uint64_t align) {
    return term_and(terms, variable, term_u64(terms, variable->bits, ~(align - 1)));
}

static bool has_known_contents(const Global *global) {
    return global->kind == GLOBAL_VARIABLE && global->initializer &&
           !global_is_interposable(global) && !global->externally_initialized;
}

static uint64_t global_align(const Global *global) {
    bool sized = global->kind == GLOBAL_VARIABLE && type_is_sized(global->content_type);
    if (global->align || !sized)
        return MAX(global->align, 1);
    // Another module may supply the definition, with only the alignment of the type.
    bool is_own = global->linkage == LINKAGE_EXTERNAL || global->linkage == LINKAGE_INTERNAL ||
                  global->linkage == LINKAGE_PRIVATE;
    return (is_own && has_known_contents(global) ? type_preferred_align
                                                 : type_align)(global->content_type);
}

// "Global Variables". One that is defined elsewhere may be larger than its type.
static const Extent *global_extent(Encoding *encoding, const Global *global) {
    Terms *terms = encoding->terms;
    uint64_t key = UINT64_C(1) << 63 | global->value.id;
    Extent *extent = map_get(&encoding->extents, key);
    if (extent)
        return extent;
    if (encoding->globals.count == FIRST_LOCAL / 2)
        encoding_refuse(encoding, "the functions use too many globals");
    uint32_t bits = pointer_width(encoding, global->value.type);
    bool is_variable = global->kind == GLOBAL_VARIABLE;
    Term size = term_u64(terms, bits, is_variable ? type_alloc_size(global->content_type) : 1);
    Term address = term_variable(terms, sort_bits(bits), global->value.name);
    Term low = aligned_address(terms, address, global_align(global));
    extent = ARENA_NEW(encoding->arena, Extent);
    *extent = (Extent){term_u64(terms, OBJECT_BITS, encoding->globals.count + 1),
                       low,
                       term_add(terms, low, size),
                       term_bool(terms, is_variable && !global->is_constant),
                       encoding->yes,
                       encoding->no,
                       global,
                       global->value.type->address_space};
    if (!has_known_contents(global)) {
        Term more = term_variable(terms, sort_bits(bits), "excess");
        encoding_assume(encoding, term_ule(terms, low, extent->high));
        encoding_assume(encoding,
                        term_ule(terms, extent->high, term_add(terms, extent->high, more)));
        if (!term_is_false(size))
            encoding_prefer(encoding, term_equal(terms, more, term_u64(terms, bits, 0)));
        extent->high = term_add(terms, extent->high, more);
    }
    Term present = term_distinct(terms, low, term_u64(terms, bits, 0));
    if (global->linkage == LINKAGE_EXTERN_WEAK) {
        extent->high = term_ite(terms, present, extent->high, low);
        encoding_prefer(encoding, present);
    } else if (!extent->space) {
        encoding_assume(encoding, present);
    }
    encoding_assume(encoding, well_placed(encoding, extent));
    VEC_PUSH(encoding->arena, &encoding->globals, extent);
    map_put(encoding->arena, &encoding->extents, key, extent);
    return extent;
}

Scalar pointer_to_global(Side *side, const Global *global) {
    Encoding *encoding = side->encoding;
    if (global->kind == GLOBAL_ALIAS || global->kind == GLOBAL_IFUNC)
        encoding_refuse(encoding, "an alias that may be replaced at link time is not modelled");
    const Extent *extent = global_extent(encoding, global);
    if (!global->is_constant || !has_known_contents(global) ||
        type_alloc_size(global->content_type) > LARGEST_CONSTANT) {
        encoding->approximate |= global->is_constant;
        return pointer_into(encoding, extent->object, extent->low, REACH_EXTERNAL);
    }
    uintptr_t index = (uintptr_t)map_get(&side->constant_regions, global->value.id);
    if (!index) {
        index = side->regions.count;
        Region region = {.object = extent->object,
                         .global = global,
                         .address = extent->low,
                         .align = global_align(global)};
        VEC_PUSH(side->arena, &side->regions, arena_copy(side->arena, &region, sizeof region));
        map_put(side->arena, &side->constant_regions, global->value.id, (void *)index);
    }
    return pointer_into(encoding, extent->object, extent->low, reach_of((uint32_t)index));
}

Term pointer_foreign_provenance(Side *side, Term raw, Reach escaped, bool keeps_tag) {
    Terms *terms = side->terms;
    Term wanted = term_extract(terms, raw, 0, OBJECT_BITS);
    Term object = term_zext(terms, term_extract(terms, raw, 0, OBJECT_BITS - 1), OBJECT_BITS);
    FOR_EACH_REGION (index, side, escaped) {
        const Region *region = side->regions.items[index];
        if (region_is_local(region) && !region->is_private)
            object =
                term_ite(terms, term_equal(terms, wanted, region->object), region->object, object);
    }
    if (!keeps_tag || raw->bits == OBJECT_BITS)
        return term_zext(terms, object, raw->bits);
    Term tag = term_extract(terms, raw, OBJECT_BITS, TAG_BITS);
    encoding_prefer(side->encoding, term_equal(terms, tag, term_u64(terms, TAG_BITS, 0)));
    return term_concat(terms, tag, object);
}

// "'inttoptr .. to' Instruction": the pointer reaches the object at its address, and may be based
// on any parameter. Where no live local object lies there, it may be meant for any that has
// escaped: it can be one past the end, or be made before the lifetime starts.
Scalar pointer_from_integer(Side *side, Scalar integer, const Type *type) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    Term address = term_zext(terms, integer.bits, pointer_width(encoding, type));
    Scalar pointer = pointer_into(encoding, object_at(encoding, address), address, REACH_EXTERNAL);
    if (encoding->survey->tags)
        pointer.provenance = term_concat(
            terms, term_apply(terms, SYMBOL_OBJECT_AT, sort_bits(TAG_BITS), 1, &address),
            object_at(encoding, address));
    pointer = pointer_normalize_null(side, pointer, type);
    Term meant =
        term_apply(terms, symbol_with(SYMBOL_OBJECT_AT, 1), sort_bits(OBJECT_BITS), 1, &address);
    Term may_stray = term_distinct(terms, address, term_u64(terms, address->bits, 0));
    FOR_EACH_REGION (index, side, side->state.escaped) {
        const Region *region = side->regions.items[index];
        if (!region_is_local(region) || region->is_private || region->size->bits != address->bits)
            continue;
        Term offset = term_sub(terms, address, region->address);
        Term inside = term_and(terms, term_ult(terms, offset, region->size),
                               history_state(side, &side->state, index).alive);
        Term strays = term_and(terms, may_stray, term_equal(terms, meant, region->object));
        may_stray = term_and(terms, may_stray, term_not(terms, inside));
        pointer =
            scalar_select(encoding, term_or(terms, inside, strays),
                          pointer_into(encoding, region->object, offset, reach_of(index)), pointer);
    }
    pointer.poison = integer.poison;
    encoding->approximate = true;
    return pointer;
}

// ---- Local objects

void pointer_revive(Side *side, uint32_t region) {
    const State *state = &side->state;
    for (uint32_t i = 1; !side->regions.items[region]->is_private && i < state->region_count; i++) {
        const Region *other = side->regions.items[i];
        Term guard = term_and(side->terms, side_guard(side), state->regions[i].alive);
        encoding_charge(side->encoding, 1);
        if (i != region && region_is_local(other) && !other->is_private && !term_is_false(guard))
            VEC_PUSH(side->arena, &side->coexisting, (Coexistence){region, i, guard});
    }
    history_set_alive(side, region, side->encoding->yes);
}

// The n-th object of a site and the n-th of its partner share a number, and so an address.
static Term local_number(Side *side, const Instr *partner, uint32_t id) {
    Encoding *encoding = side->encoding;
    bool by_source = side->is_source || partner || id < side->function->argument_count;
    uint64_t site = !side->is_source && partner ? partner->value.id : id;
    uint64_t key = site << 32 | side->slots[id].executions << 1 | by_source;
    uintptr_t number = (uintptr_t)map_get(&encoding->local_numbers, key);
    if (!number) {
        if (encoding->local_numbers.count == FIRST_LOCAL)
            encoding_refuse(encoding, "the functions allocate too many objects");
        number = FIRST_LOCAL + encoding->local_numbers.count;
        map_put(side->arena, &encoding->local_numbers, key, (void *)number);
    }
    return term_u64(side->terms, OBJECT_BITS, number);
}

Scalar pointer_allocate(Side *side, Term size, uint64_t align, bool alive, uint32_t parameter) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    const SurveySide *survey = survey_of(side);
    const Instr *site = parameter ? NULL : side->instr;
    uint32_t id = site ? site->value.id : parameter - 1;
    const Instr *partner = survey->partner[id];
    if (partner && partner->opcode == OP_ALLOCA)
        align = MAX(align, instr_align(partner));
    Region *region = ARENA_NEW(side->arena, Region);
    *region = (Region){.object = local_number(side, partner, id),
                       .site = site,
                       .size = size,
                       .align = align,
                       .is_heap = site && site->opcode != OP_ALLOCA,
                       .is_private = survey->is_private[id],
                       .is_paired = partner || parameter,
                       .born = side_guard(side)};
    region->address_variable =
        term_apply(terms, symbol_with(SYMBOL_ADDRESS, wide_low(region->object->value)),
                   sort_bits(size->bits), 0, NULL);
    region->address = aligned_address(terms, region->address_variable, align);
    uint32_t index = side->regions.count;
    VEC_PUSH(side->arena, &side->regions, region);
    if (alive)
        pointer_revive(side, index);
    return pointer_into(encoding, region->object, term_u64(terms, size->bits, 0), reach_of(index));
}

// ---- Addresses

Term pointer_origin(Side *side, Scalar pointer) {
    Term origin = term_u64(side->terms, pointer.bits->bits, 0);
    FOR_EACH_REGION (index, side, pointer.reach) {
        const Region *region = side->regions.items[index];
        if (region_is_local(region) && region->address->bits == origin->bits)
            origin = term_ite(side->terms, pointer_in_region(side, pointer, index), region->address,
                              origin);
    }
    return origin;
}

Term pointer_address(Side *side, Scalar pointer) {
    return term_add(side->terms, pointer_origin(side, pointer), pointer.bits);
}

// Within a local object that is aligned well enough, any address with the same low bits will do.
// That keeps the object's real address out of the formula.
static Term surrogate(Side *side, Scalar pointer, uint64_t align, bool tests_zero) {
    Terms *terms = side->terms;
    Term address = pointer.bits;
    uint32_t bits = address->bits;
    FOR_EACH_REGION (index, side, pointer.reach) {
        const Region *region = side->regions.items[index];
        if (!region_is_local(region) || region->size->bits != bits)
            continue;
        Term real = term_add(terms, region->address, pointer.bits);
        Term alike = term_or(terms, pointer.bits, term_u64(terms, bits, UINT64_C(1) << (bits - 1)));
        Term inside =
            tests_zero ? term_ule(terms, pointer.bits, region->size) : side->encoding->yes;
        address =
            term_ite(terms, pointer_in_region(side, pointer, index),
                     region->align >= align ? term_ite(terms, inside, alike, real) : real, address);
    }
    return address;
}

Term pointer_address_for_tests(Side *side, Scalar pointer, uint64_t align) {
    return surrogate(side, pointer, align, true);
}

Term pointer_misaligned(Side *side, Scalar pointer, uint64_t align) {
    uint32_t bits = MIN((uint32_t)__builtin_ctzll(align), pointer.bits->bits - 1);
    if (!bits)
        return side->encoding->no;
    return term_distinct(side->terms,
                         term_extract(side->terms, surrogate(side, pointer, align, false), 0, bits),
                         term_u64(side->terms, bits, 0));
}

void pointer_comparable(Side *side, Predicate predicate, uint32_t flags, Scalar *a, Scalar *b) {
    Terms *terms = side->terms;
    bool equality = !flags && (predicate == ICMP_EQ || predicate == ICMP_NE);
    Term first = pointer_address(side, *a);
    Term second = pointer_address(side, *b);
    uint32_t index = pointer_sole_region(side, *a);
    const Region *region = side->regions.items[index];
    if (equality && term_is_false(first)) {
        second = pointer_address_for_tests(side, *b, 1);
    } else if (equality && term_is_false(second)) {
        first = pointer_address_for_tests(side, *a, 1);
    } else if (!flags && predicate_is_unsigned(predicate) && region_is_local(region) &&
               index == pointer_sole_region(side, *b)) {
        Term inside = term_and(terms, term_ule(terms, a->bits, region->size),
                               term_ule(terms, b->bits, region->size));
        first = term_ite(terms, inside, a->bits, first);
        second = term_ite(terms, inside, b->bits, second);
    }
    a->bits = first;
    b->bits = second;
}

// ---- Bounds

Term pointer_callee_frees(Terms *terms, Term event, Term object) {
    return term_apply(terms, SYMBOL_FREES, sort_bits(1), 2, (Term[]){event, object});
}

// Frees are listed with their path conditions, so one list serves all paths.
Term pointer_freed(Side *side, const State *state, Term object) {
    Terms *terms = side->terms;
    TermList *prefixes = map_get(&side->freed, object->id);
    if (!prefixes) {
        prefixes = ARENA_NEW(side->arena, TermList);
        VEC_PUSH(side->arena, prefixes, side->encoding->no);
        map_put(side->arena, &side->freed, object->id, prefixes);
    }
    while (prefixes->count <= state->free_count) {
        const Free *free = &side->frees.items[prefixes->count - 1];
        Term hit = free->object ? term_equal(terms, object, free->object)
                                : pointer_callee_frees(terms, free->event, object);
        encoding_charge(side->encoding, 1);
        VEC_PUSH(side->arena, prefixes,
                 term_or(terms, VEC_LAST(prefixes), term_and(terms, free->guard, hit)));
    }
    return prefixes->items[state->free_count];
}

// `state` is NULL where only the bounds matter.
Extent pointer_extent(Side *side, const State *state, Scalar pointer, uint32_t space) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    uint32_t bits = pointer.bits->bits;
    Term object = provenance_object(encoding, pointer.provenance);
    Term external = pointer.reach & REACH_EXTERNAL ? object : term_u64(terms, OBJECT_BITS, 0);
    Extent extent = *external_extent(encoding, external, bits, space, 0);
    if (state && !term_is_false(extent.on_heap)) {
        Term gone = term_and(terms, extent.on_heap, pointer_freed(side, state, object));
        extent.alive = term_and(terms, extent.alive, term_not(terms, gone));
    }
    FOR_EACH_REGION (index, side, pointer.reach) {
        const Region *region = side->regions.items[index];
        if (region->address->bits != bits)
            continue;
        Extent own = {.low = term_u64(terms, bits, 0),
                      .high = region->size,
                      .writable = encoding->yes,
                      .alive = state ? history_state(side, state, index).alive : encoding->yes,
                      .on_heap = term_bool(terms, region->is_heap)};
        extent =
            select_extent(terms, pointer_in_region(side, pointer, index),
                          region->global ? global_extent(encoding, region->global) : &own, &extent);
    }
    return extent;
}

Term pointer_spans(Terms *terms, const Extent *extent, Term bits, Term length) {
    Term offset = term_sub(terms, bits, extent->low);
    Term size = term_sub(terms, extent->high, extent->low);
    if (term_is_constant(size) && term_is_constant(length))
        return term_and(terms, term_ule(terms, length, size),
                        term_ule(terms, offset, term_sub(terms, size, length)));
    Term end = term_add(terms, bits, length);
    return term_and(
        terms, term_ule(terms, extent->low, bits),
        term_and(terms, term_ule(terms, bits, end), term_ule(terms, end, extent->high)));
}

Scalar pointer_offset(Side *side, Scalar pointer, Term bytes) {
    pointer.bits =
        term_add(side->terms, pointer.bits, term_zext(side->terms, bytes, pointer.bits->bits));
    return pointer;
}

// "'getelementptr' Instruction". An address that stays within its object cannot wrap, so under
// inbounds the rules for wrapping may be applied to the offset into a local object.
Scalar pointer_gep(Side *side, Scalar base, const Type *pointer_type, Type *source_type,
                   uint32_t flags, uint32_t count, const Value *const *operands,
                   const Scalar *indices) {
    Terms *terms = side->terms;
    SymbolicContext context = {.terms = terms};
    uint32_t bits = pointer_width(side->encoding, pointer_type);
    Term zero = term_u64(terms, bits, 0);
    bool inbounds = flags & FLAG_INBOUNDS;
    Term origin = flags && !inbounds ? pointer_origin(side, base) : zero;
    Term address = term_add(terms, origin, base.bits);
    Term total = zero;
    Term moves = side->encoding->no;
    TermList stops = {0};
    VEC_PUSH(side->arena, &stops, address);
    for (uint32_t i = 0; i < count; i++) {
        GepStep step = gep_step(&source_type, operands[i], i == 0);
        if (step.scalable)
            encoding_refuse(side->encoding, "scalable vectors are not modelled");
        Term index = indices[i].bits;
        moves = term_or(terms, moves, term_distinct(terms, index, term_u64(terms, index->bits, 0)));
        SymbolicResult moved =
            symbolic_gep_step(&context, flags, address, &total,
                              step.is_field ? term_u64(terms, bits, 1) : index, step.bytes);
        base.poison = term_or(terms, base.poison, term_or(terms, indices[i].poison, moved.poison));
        VEC_PUSH(side->arena, &stops, address = moved.bits);
    }
    if (inbounds && !term_is_false(moves)) {
        Extent extent = pointer_extent(side, NULL, base, type_scalar(pointer_type)->address_space);
        for (uint32_t i = 0; i < stops.count; i++) {
            Term outside = term_not(terms, pointer_spans(terms, &extent, stops.items[i], zero));
            base.poison = term_or(terms, base.poison, term_and(terms, moves, outside));
        }
    }
    base.bits = term_add(terms, base.bits, total);
    return base;
}
