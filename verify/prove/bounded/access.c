#include "verify/prove/bounded/access.h"

#include "verify/gc/collector.h"
#include "verify/prove/bounded/attachments.h"
#include "verify/prove/bounded/choice.h"
#include "verify/prove/bounded/chunk.h"
#include "verify/prove/bounded/event.h"
#include "verify/prove/bounded/operand.h"
#include "verify/prove/bounded/pointer.h"
#include "verify/prove/bounded/sharing.h"
#include "verify/prove/bounded/survey.h"
#include "verify/semantics/symbolic.h"

// A longer copy is read only where its bytes are needed.
enum { LONGEST_EAGER_COPY = 64 };

// ---- Checks

static Term too_long(Terms *terms, Term length, uint32_t bits) {
    return term_distinct(terms, length,
                         term_zext(terms, term_zext(terms, length, bits), length->bits));
}

void access_require_dereferenceable(Side *side, Term condition, Scalar pointer,
                                    const Type *pointer_type, Term length) {
    Terms *terms = side->terms;
    uint32_t bits = pointer.bits->bits;
    Extent extent = pointer_extent(side, &side->state, pointer, pointer_type->address_space);
    Term fits = pointer_spans(terms, &extent, pointer.bits, term_zext(terms, length, bits));
    Term fails = term_or(terms, too_long(terms, length, bits),
                         term_not(terms, term_and(terms, fits, extent.alive)));
    side_undefined(side, term_and(terms, condition, fails));
}

Term access_based_on(const Side *side, Scalar pointer, AttrKind kind) {
    Terms *terms = side->terms;
    const uint8_t *tags = side->encoding->survey->tags;
    Term based = side->encoding->no;
    for (uint32_t i = 0; tags && i < side->function->argument_count; i++)
        if (tags[i] && attr_has(attr_list_parameter(&side->function->global.attrs, i), kind))
            based = term_or(terms, based,
                            term_equal(terms, provenance_tag(side->encoding, pointer.provenance),
                                       term_u64(terms, TAG_BITS, tags[i])));
    return based;
}

// "Pointer Capture". A test for null, or within the one parameter, is taken to show nothing.
void access_show_address(Side *side, const Scalar *pointers, uint32_t count) {
    Terms *terms = side->terms;
    Side *source = &side->encoding->source;
    if (!side->encoding->survey->risks_address || (count == 2 && term_is_false(pointers[1].bits)))
        return;
    Term shows = access_based_on(side, pointers[0], ATTR_CAPTURES);
    if (count == 2)
        shows = term_and(terms,
                         term_or(terms, shows, access_based_on(side, pointers[1], ATTR_CAPTURES)),
                         term_distinct(terms, pointers[0].provenance, pointers[1].provenance));
    if (side->is_source)
        source->shows = term_or(terms, source->shows, term_and(terms, side_guard(side), shows));
    else
        side_doubt(side, term_and(terms, shows, term_not(terms, source->shows)),
                   "the target may capture an address against its promise");
}

// Where memory(...) leaves out one of `access`. Errno may be any object, which only excuses the
// source. An object of the function's own is exempt.
static Term denied_by_memory(const Side *side, Scalar pointer, uint32_t access) {
    Terms *terms = side->terms;
    const AttrSet *attrs = side->function->global.attrs.function;
    uint32_t memory = (uint32_t)attr_number(attrs, ATTR_MEMORY, MEMORY_ANY);
    uint32_t other = memory_access(memory, LOCATION_OTHER) |
                     (side->is_source ? memory_access(memory, LOCATION_ERRNO) : 0);
    Term unbased = term_equal(terms, provenance_tag(side->encoding, pointer.provenance),
                              term_u64(terms, TAG_BITS, 0));
    Term denied = term_ite(terms, unbased, term_bool(terms, !(other & access)),
                           term_bool(terms, !(memory_access(memory, LOCATION_ARGUMENT) & access)));
    return term_and(terms, denied,
                    term_not(terms, provenance_is_local(side->encoding, pointer.provenance)));
}

// "Parameter Attributes": readnone, readonly and writeonly. "Function Attributes": memory(...).
static Term forbidden(Side *side, Place place, const Extent *extent, bool writes) {
    Terms *terms = side->terms;
    Scalar pointer = place.pointer;
    Term untouchable = access_based_on(side, pointer, ATTR_READNONE);
    if (writes)
        return term_or(terms,
                       term_or(terms, untouchable, access_based_on(side, pointer, ATTR_READONLY)),
                       denied_by_memory(side, pointer, ACCESS_WRITE));
    Term unreadable =
        term_and(terms, extent->writable, denied_by_memory(side, pointer, ACCESS_READ));
    unreadable = term_or(terms, unreadable, access_based_on(side, pointer, ATTR_WRITEONLY));
    side_doubt(side, term_and(terms, place.guard, unreadable),
               "reading memory that is promised to be only written is not modelled");
    return term_or(terms, untouchable,
                   term_and(terms, extent->writable, denied_by_memory(side, pointer, ACCESS_ANY)));
}

// "Pointer Aliasing Rules", "Object Lifetime". A volatile access needs no external object.
static Term check(Side *side, Place place, const Type *pointer_type, bool writes,
                  bool is_volatile) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    Scalar pointer = place.pointer;
    Extent extent = pointer_extent(side, &side->state, pointer, pointer_type->address_space);
    Term is_local = provenance_is_local(encoding, pointer.provenance);
    Term dead = term_not(terms, extent.alive);
    Term dead_slot =
        term_and(terms, dead, term_and(terms, is_local, term_not(terms, extent.on_heap)));
    Term invalid = writes ? term_or(terms, dead, term_not(terms, extent.writable))
                          : term_and(terms, dead, term_not(terms, dead_slot));
    invalid = term_or(terms, invalid,
                      term_not(terms, pointer_spans(terms, &extent, pointer.bits, place.length)));
    Term guard = term_and(terms, side_guard(side), place.guard);
    if (is_volatile) {
        encoding_prefer(encoding, term_not(terms, term_and(terms, guard, invalid)));
        invalid = term_and(terms, invalid, is_local);
    }
    invalid = term_or(terms, invalid, pointer_misaligned(side, pointer, place.align));
    invalid = term_or(terms, invalid, forbidden(side, place, &extent, writes));
    side_undefined(side, term_and(terms, place.guard, invalid));
    uint32_t restarts = 0;
    FOR_EACH_REGION (index, side, pointer.reach) {
        restarts += MAX(side->regions.items[index]->starts, 1) - 1;
        Term popped = side->regions.items[index]->popped;
        if (popped)
            side_doubt(side,
                       term_and(terms, term_and(terms, place.guard, popped),
                                pointer_in_region(side, pointer, index)),
                       "the target may access a slot that llvm.stackrestore has released");
    }
    bool is_private = pointer_is_private(side, pointer);
    if (!is_private || !attachments_covered(NULL, side->instr))
        VEC_PUSH(
            side->arena, &side->accesses,
            (Access){side->instr, guard, pointer, place.length, writes, is_private, side->state.era,
                     restarts,
                     side->is_source ? NULL : sharing_is_exclusive(side, pointer, place.length)});
    return dead_slot;
}

static void doubt_tail_call(Side *side, Scalar pointer, const Type *pointer_type) {
    Terms *terms = side->terms;
    if (side->instr->call->tail != TAIL_TAIL && side->instr->call->tail != TAIL_MUST)
        return;
    Extent extent = pointer_extent(side, NULL, pointer, pointer_type->address_space);
    side_doubt(side,
               term_and(terms, provenance_is_local(side->encoding, pointer.provenance),
                        term_not(terms, extent.on_heap)),
               "a tail call that touches the stack is not modelled");
}

Term access_check_read(Side *side, Place place, const Type *pointer_type) {
    doubt_tail_call(side, place.pointer, pointer_type);
    return check(side, place, pointer_type, false, false);
}

// "noalias": what is modified through a parameter is accessed only through it.
void access_check_noalias(Side *side) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    for (uint32_t i = 0; i < side->accesses.count; i++) {
        const Access *a = &side->accesses.items[i];
        Term restricted =
            term_and(terms, a->guard, access_based_on(side, a->pointer, ATTR_NOALIAS));
        for (uint32_t k = 0; !term_is_false(restricted) && k < side->accesses.count; k++) {
            const Access *b = &side->accesses.items[k];
            Term first = a->pointer.bits;
            Term second = b->pointer.bits;
            encoding_charge(encoding, 1);
            if (!(a->writes || b->writes) || first->bits != second->bits)
                continue;
            Term apart = term_equal(terms, provenance_tag(encoding, a->pointer.provenance),
                                    provenance_tag(encoding, b->pointer.provenance));
            apart = term_or(terms, apart, provenance_is_local(encoding, a->pointer.provenance));
            apart = term_or(terms, apart, provenance_is_local(encoding, b->pointer.provenance));
            Term overlap =
                term_and(terms, term_ult(terms, first, term_add(terms, second, b->length)),
                         term_ult(terms, second, term_add(terms, first, a->length)));
            side->undefined = term_or(terms, side->undefined,
                                      term_and(terms, term_and(terms, restricted, b->guard),
                                               term_and(terms, overlap, term_not(terms, apart))));
        }
    }
}

// ---- Loads and stores

static Place place_of(Side *side, Scalar pointer, uint64_t align, uint64_t size) {
    if (size > LONGEST_RUN)
        encoding_refuse(side->encoding, "a value of more than %d bytes is not modelled",
                        LONGEST_RUN);
    return (Place){pointer, align, term_u64(side->terms, pointer.bits->bits, size),
                   side->encoding->yes};
}

static Term holds_poison(Terms *terms, Scalar bytes) {
    return term_distinct(terms, bytes.poison, term_u64(terms, bytes.poison->bits, 0));
}

// Where a small stack slot has poison in any byte.
static Term slot_is_tainted(Side *side, Scalar pointer) {
    const Region *region = side->regions.items[pointer_sole_region(side, pointer)];
    if (!region_is_local(region) || region->is_heap || !term_is_constant(region->size) ||
        wide_low(region->size->value) - 1 >= LONGEST_EAGER_COPY)
        return side->encoding->no;
    pointer.bits = term_u64(side->terms, pointer.bits->bits, 0);
    return holds_poison(side->terms, history_read(side, &side->state, pointer, 1,
                                                  (uint32_t)wide_low(region->size->value)));
}

static Scalar read_checked(Side *side, Place place, Term dead_slot) {
    Terms *terms = side->terms;
    if (side_is_relaxed(side, RELAX_POISON_WIDENED))
        dead_slot = term_or(terms, dead_slot, slot_is_tainted(side, place.pointer));
    Scalar bytes = history_read(side, &side->state, place.pointer, place.align,
                                (uint32_t)wide_low(place.length->value));
    bytes = choice_renew(side, &(TermMap){0}, bytes, LIFE_OPEN);
    bytes.poison = term_or(terms, bytes.poison, term_sext(terms, dead_slot, bytes.poison->bits));
    return bytes;
}

Scalar access_read(Side *side, Scalar pointer, const Type *pointer_type, uint64_t align,
                   uint64_t size) {
    Place place = place_of(side, pointer, align, size);
    return read_checked(side, place, check(side, place, pointer_type, false, false));
}

static void keep_references_off_the_stack(Side *side, Scalar pointer) {
    if (side->collected && !term_is_false(provenance_is_local(side->encoding, pointer.provenance)))
        encoding_refuse(side->encoding, "references in stack slots are not modelled");
}

bool access_is_ragged(const Instr *instr) {
    return instr->opcode == OP_LOAD && !type_is_aggregate(instr->value.type) &&
           type_bits(instr->value.type) % 8;
}

// "'load' Instruction": only a store of the same type may have written it, and that leaves undef
// in the rest of the last byte.
static void doubt_padding(Side *side, const Type *type, Scalar bytes) {
    Terms *terms = side->terms;
    uint32_t used = (uint32_t)(type_bits(type) % 8);
    Scalar top = chunk_slice(side->encoding, bytes,
                             type->module->layout.big_endian ? 0 : chunk_size(bytes) - 1, 1);
    Term padded = term_equal(terms, term_extract(terms, top.undef, used, 8 - used),
                             term_i64(terms, 8 - used, -1));
    side_doubt(side, term_not(terms, term_or(terms, padded, top.poison)),
               "a load of part of a byte that was stored as another type is not modelled");
}

// What an atomicrmw or a cmpxchg stores, where it does, and its result.
static Term update(Side *side, Scalars operands, Scalars *value, Scalars *stored) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    const Instr *instr = side->instr;
    const Type *type = instr_access_type(instr);
    if (instr->opcode == OP_ATOMICRMW && instr->predicate == RMW_XCHG) {
        *stored = operands;
        return encoding->yes;
    }
    if (!type_is_int(type) && instr->opcode == OP_ATOMICRMW)
        encoding_refuse(encoding, "atomic arithmetic on floats is not modelled");
    Scalar old = choice_resolve(side, choice_renew_all(side, *value).items[0], LIFE_OPEN, NULL);
    Scalar given = choice_resolve(side, operands.items[0], LIFE_OPEN, NULL);
    if (instr->opcode == OP_ATOMICRMW) {
        SymbolicResult result = symbolic_update(
            &(SymbolicContext){.terms = terms}, instr->predicate, type,
            (SymbolicLane){old.bits, old.poison}, (SymbolicLane){given.bits, given.poison});
        *stored = scalars_of(side->arena, scalar_plain(encoding, result.bits));
        stored->items[0].poison = result.poison;
        return encoding->yes;
    }
    // "'cmpxchg' Instruction" does not say what comparing poison does: here it spreads.
    Term equal = term_equal(terms, pointer_address(side, old), pointer_address(side, given));
    Term unsure = term_or(terms, old.poison, given.poison);
    Scalar outcome = choice_renew(side, &(TermMap){0}, scalar_plain(encoding, equal), LIFE_FROZEN);
    outcome.poison = unsure;
    if (instr->flags & FLAG_WEAK)
        outcome.bits = term_and(
            terms, outcome.bits,
            term_not(terms, choice_new(side, CHOSEN_LIBRARY, LIFE_FROZEN, given.bits, 1, NULL)));
    VEC_PUSH(side->arena, value, outcome);
    *stored = scalars_of(side->arena, operands.items[1]);
    stored->items[0].poison = term_or(terms, stored->items[0].poison, unsure);
    encoding->approximate = true;
    return term_or(terms, outcome.bits, unsure);
}

static Scalars load_or_store(Side *side) {
    Encoding *encoding = side->encoding;
    const Instr *instr = side->instr;
    const Type *type = instr_access_type(instr);
    const Type *pointer_type = instr_address(instr)->type;
    bool reads = instr->opcode != OP_STORE;
    bool writes = instr->opcode != OP_LOAD;
    Scalars operands = {0};
    for (uint32_t i = 0; i < instr->operand_count; i++) {
        Scalars lanes = i == !reads ? (Scalars){0} : operand_use(side, instr_operand(instr, i));
        for (uint32_t k = 0; k < lanes.count; k++)
            VEC_PUSH(side->arena, &operands, lanes.items[k]);
    }
    operand_layout(encoding, type);
    Scalars value = {0};
    // An access of no size does nothing. The target is still held to a defined, aligned pointer.
    if (!type_store_size(type) && side->is_source)
        return value;
    Scalar pointer = operand_settled(side, instr_address(instr));
    if (!type_store_size(type)) {
        side_doubt(side, pointer_misaligned(side, pointer, instr_align(instr)),
                   "a misaligned access of no size is not modelled");
        return value;
    }
    Place place = place_of(side, pointer, instr_align(instr), type_store_size(type));
    Term dead_slot = check(side, place, pointer_type, writes, instr->flags & FLAG_VOLATILE);
    Term event = event_access(side, scalars_of(side->arena, pointer), operands);
    if (reads) {
        Scalar bytes = read_checked(side, place, dead_slot);
        if (event)
            bytes = event_loaded(side, event, bytes);
        if (access_is_ragged(instr) && pointer_is_private(side, pointer))
            doubt_padding(side, type, bytes);
        ValuePromises promises = promises_of_result(instr);
        value = operand_promise(side, type, chunk_to_value(side, type, bytes), &promises);
    }
    if (writes) {
        Term condition = reads ? update(side, operands, &value, &operands) : encoding->yes;
        if (gc_holds_reference(type))
            keep_references_off_the_stack(side, pointer);
        history_store(side, condition, pointer, place.align, chunk_of_value(side, type, operands));
    }
    return value;
}

// "'alloca' Instruction"
static Scalar allocate(Side *side) {
    Terms *terms = side->terms;
    const Instr *instr = side->instr;
    if (type_is_scalable(instr->source_type) || instr->flags)
        encoding_refuse(side->encoding, "scalable, inalloca and swifterror slots are not modelled");
    uint32_t bits = pointer_width(side->encoding, instr->value.type);
    Term count = operand_settled(side, instr_operand(instr, 0)).bits;
    uint64_t each = type_alloc_size(instr->source_type);
    uint64_t most = each ? low_mask(bits - 1) / each : UINT64_MAX;
    uint32_t wide = MAX(count->bits, 64);
    side_undefined(side,
                   term_ult(terms, term_u64(terms, wide, most), term_zext(terms, count, wide)));
    Term size = term_mul(terms, term_zext(terms, count, bits), term_u64(terms, bits, each));
    return pointer_allocate(side, size, instr_align(instr),
                            !survey_of(side)->has_lifetime[instr->value.id], 0);
}

Scalars access_instruction(Side *side) {
    if (side->instr->opcode == OP_ALLOCA)
        return scalars_of(side->arena, allocate(side));
    if (side->instr->opcode != OP_FENCE)
        return load_or_store(side);
    event_access(side, (Scalars){0}, (Scalars){0});
    return (Scalars){0};
}

// ---- Blocks

// "'llvm.memcpy' Intrinsic": with a length of zero, only the attributes constrain a pointer.
static Place block_operand(Side *side, uint32_t index, Term length) {
    Terms *terms = side->terms;
    const Value *value = call_argument(side->instr, index);
    ValuePromises promises = promises_of_argument(side->instr, index);
    Term needed = term_distinct(terms, length, term_u64(terms, length->bits, 0));
    uint64_t align = MAX(promises.align, 1);
    if (term_is_true(needed)) {
        promises.noundef = true;
        promises.align = 0;
    }
    Scalar pointer =
        choice_settle(side, operand_use_promised(side, value, &promises).items[0], needed);
    side_undefined(side, too_long(terms, length, pointer.bits->bits));
    doubt_tail_call(side, pointer, value->type);
    return (Place){pointer, align, term_zext(terms, length, pointer.bits->bits), needed};
}

static void copy_block(Side *side, Place to, Place from, bool may_overlap, Term dead_slot) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    if (!may_overlap && to.length->bits == from.length->bits) {
        Term ahead = term_sub(terms, to.pointer.bits, from.pointer.bits);
        Term near = term_or(terms, term_ult(terms, ahead, to.length),
                            term_ult(terms, term_neg(terms, ahead), to.length));
        Term same_space = term_equal(terms, provenance_object(encoding, to.pointer.provenance),
                                     provenance_object(encoding, from.pointer.provenance));
        Term shifted = term_distinct(terms, to.pointer.bits, from.pointer.bits);
        side_undefined(side, term_and(terms, same_space, term_and(terms, near, shifted)));
    }
    keep_references_off_the_stack(side, to.pointer);
    if (term_is_constant(to.length) && wide_low(to.length->value) <= LONGEST_EAGER_COPY) {
        Scalar bytes = read_checked(side, from, dead_slot);
        if (side_is_relaxed(side, RELAX_COPY_AS_INTEGER))
            bytes.poison = holds_poison(terms, bytes);
        history_store(side, encoding->yes, to.pointer, to.align, bytes);
        return;
    }
    history_copy(side, to, from.pointer, from.align);
    if (!term_is_false(dead_slot)) {
        Scalar poison = scalar_undef(encoding, 8);
        poison.poison = encoding->yes;
        to.length = term_ite(terms, dead_slot, to.length, term_u64(terms, to.length->bits, 0));
        history_fill(side, to, poison);
    }
}

// A private slot is not compared at an event, so the bytes that a volatile copy takes from one are.
static void observe_copied(Side *side, Place from, Term dead_slot, Scalars *values) {
    bool is_private = false;
    FOR_EACH_REGION (index, side, from.pointer.reach)
        is_private |= side->regions.items[index]->is_private;
    if (!is_private || term_is_false(from.length))
        return;
    if (!term_is_constant(from.length) || wide_low(from.length->value) > LONGEST_RUN)
        encoding_refuse(side->encoding,
                        "a volatile copy of a long or unknown part of a slot is not modelled");
    Scalar bytes = read_checked(side, from, dead_slot);
    VEC_PUSH(side->arena, values, bytes);
}

Scalar access_block(Side *side, bool copies, bool may_overlap, bool is_volatile) {
    const Instr *instr = side->instr;
    ValuePromises promises = promises_of_argument(instr, 2);
    promises.noundef = true;
    Scalar length = operand_use_promised(side, call_argument(instr, 2), &promises).items[0];
    Place to = block_operand(side, 0, length.bits);
    Scalars pointers = scalars_of(side->arena, to.pointer);
    Scalars values = scalars_of(side->arena, length);
    Place from = {0};
    Term dead_slot = NULL;
    if (copies) {
        from = block_operand(side, 1, length.bits);
        dead_slot = check(side, from, call_argument(instr, 1)->type, false, is_volatile);
        VEC_PUSH(side->arena, &pointers, from.pointer);
    } else {
        promises = promises_of_argument(instr, 1);
        Scalar byte = operand_use_promised(side, call_argument(instr, 1), &promises).items[0];
        byte.bits = term_zext(side->terms, byte.bits, 8);
        byte.undef = term_zext(side->terms, byte.undef, 8);
        VEC_PUSH(side->arena, &values, byte);
    }
    check(side, to, call_argument(instr, 0)->type, true, is_volatile);
    if (is_volatile && copies)
        observe_copied(side, from, dead_slot, &values);
    if (is_volatile)
        event_access(side, pointers, values);
    if (term_is_false(to.length))
        return to.pointer;
    if (copies)
        copy_block(side, to, from, may_overlap, dead_slot);
    else
        history_fill(side, to, VEC_LAST(&values));
    return to.pointer;
}
