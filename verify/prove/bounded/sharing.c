// The adversary picks a byte of an access of the target, and the source must access that byte in
// the same manner. What makes the source's access safe then holds for the target's.
#include "verify/prove/bounded/sharing.h"

#include "verify/prove/bounded/access.h"
#include "verify/prove/bounded/choice.h"
#include "verify/prove/bounded/pointer.h"
#include "verify/prove/bounded/survey.h"

// "writable": the dereferenceable bytes were stored to on entry. With `noalias`, only a pointer
// that the function gives away lets another thread at them.
static Term in_own_parameter(Side *side, uint32_t index, Scalar pointer, Term length) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    const Function *source = encoding->question->source;
    const AttrSet *attrs = attr_list_parameter(&source->global.attrs, index);
    if (!attr_has(attrs, ATTR_WRITABLE) || !attr_has(attrs, ATTR_NOALIAS) ||
        (side->state.most_events && encoding->survey->gives_away[index]))
        return encoding->no;
    Scalar start = side->slots[index].held->lanes.items[0];
    if (start.bits->bits != pointer.bits->bits)
        return encoding->no;
    Term size =
        term_u64(terms, start.bits->bits, promises_of_parameter(source, index).dereferenceable);
    Extent promised = {.low = start.bits, .high = term_add(terms, start.bits, size)};
    return term_and(terms, term_equal(terms, pointer.provenance, start.provenance),
                    pointer_spans(terms, &promised, pointer.bits, length));
}

Term sharing_is_exclusive(Side *side, Scalar pointer, Term length) {
    Terms *terms = side->terms;
    Term exclusive = provenance_is_local(side->encoding, pointer.provenance);
    // It takes a call or an atomic access to hand an object to another thread.
    Reach given = side->state.most_events ? side->state.escaped : 0;
    FOR_EACH_REGION (index, side, pointer.reach & given)
        if (!side->regions.items[index]->is_private)
            exclusive = term_and(terms, exclusive,
                                 term_not(terms, pointer_in_region(side, pointer, index)));
    for (uint32_t i = 0; side->encoding->survey->tags && i < side->function->argument_count; i++)
        exclusive = term_or(terms, exclusive, in_own_parameter(side, i, pointer, length));
    return exclusive;
}

// ---- Manners of access

// "Memory Model for Concurrent Operations": a plain access races where an atomic one does not.
static bool is_less_atomic(const Access *access, const Access *model) {
    return access->instr->ordering == ORDER_NONE && model->instr->ordering != ORDER_NONE;
}

// "Parameter Attributes": under `noalias` it matters through which of two equal pointers an access
// goes, and what is written through `dead_on_return` or `dead_on_unwind` is lost.
static Term takes_other_route(const Side *target, const Access *access, const Access *model) {
    Terms *terms = target->terms;
    Term matters = term_or(terms, access_based_on(target, access->pointer, ATTR_NOALIAS),
                           access_based_on(target, model->pointer, ATTR_NOALIAS));
    if (access->writes)
        matters =
            term_or(terms, matters,
                    term_or(terms, access_based_on(target, access->pointer, ATTR_DEAD_ON_RETURN),
                            access_based_on(target, access->pointer, ATTR_DEAD_ON_UNWIND)));
    if (term_is_false(matters))
        return matters;
    return term_and(terms, matters,
                    term_distinct(terms,
                                  provenance_tag(target->encoding, access->pointer.provenance),
                                  provenance_tag(target->encoding, model->pointer.provenance)));
}

static bool is_repeated_in_source(const Side *source, const Access *access) {
    for (uint32_t i = 0; i < source->accesses.count; i++) {
        const Access *model = &source->accesses.items[i];
        if ((model->writes || !access->writes) && !is_less_atomic(access, model) &&
            model->guard == access->guard && model->length == access->length &&
            model->pointer.bits == access->pointer.bits &&
            model->pointer.provenance == access->pointer.provenance && model->era == access->era)
            return true;
    }
    return false;
}

// Where the source makes that access, and it includes the byte at `offset` of the target's.
static Term includes(Encoding *encoding, const Access *model, const Access *access, Term offset) {
    Terms *terms = encoding->terms;
    Scalar own = access->pointer, other = model->pointer;
    encoding_charge(encoding, 1);
    if (own.bits->bits != other.bits->bits)
        return encoding->no;
    Term comparable = term_ite(terms, provenance_is_local(encoding, own.provenance),
                               term_equal(terms, provenance_object(encoding, own.provenance),
                                          provenance_object(encoding, other.provenance)),
                               term_not(terms, provenance_is_local(encoding, other.provenance)));
    Term distance = term_sub(terms, term_add(terms, own.bits, offset), other.bits);
    return term_and(terms, term_and(terms, model->guard, comparable),
                    term_ult(terms, distance, model->length));
}

// Between two steps that may synchronize, the target may write only where the source does.
// Elsewhere even the old value may race with another thread.
static Term writes_alone(Encoding *encoding, const Access *access, Term offset) {
    Terms *terms = encoding->terms;
    Term alone = encoding->yes;
    for (uint32_t i = 0; i < encoding->source.accesses.count; i++) {
        const Access *model = &encoding->source.accesses.items[i];
        if (!model->writes || is_less_atomic(access, model))
            continue;
        Term alike = term_and(terms, term_equal(terms, access->era, model->era),
                              term_not(terms, takes_other_route(&encoding->target, access, model)));
        alike = term_and(terms, alike, includes(encoding, model, access, offset));
        alone = term_and(terms, alone, term_not(terms, alike));
    }
    return alone;
}

// A new load may give undef or poison. That shows only where the source knows the value, from an
// access in another manner.
static Term reads_otherwise(Encoding *encoding, const Access *access, Term offset) {
    Terms *terms = encoding->terms;
    Term rerouted = encoding->no, atomic = encoding->no;
    Term same_route = encoding->no, plain = encoding->no;
    for (uint32_t i = 0; i < encoding->source.accesses.count; i++) {
        const Access *model = &encoding->source.accesses.items[i];
        Term there = includes(encoding, model, access, offset);
        Term other = takes_other_route(&encoding->target, access, model);
        rerouted = term_or(terms, rerouted, term_and(terms, there, other));
        same_route = term_or(terms, same_route, term_and(terms, there, term_not(terms, other)));
        if (is_less_atomic(access, model))
            atomic = term_or(terms, atomic, there);
        else
            plain = term_or(terms, plain,
                            term_and(terms, there, term_equal(terms, access->era, model->era)));
    }
    return term_or(terms, term_and(terms, rerouted, term_not(terms, same_route)),
                   term_and(terms, atomic, term_not(terms, plain)));
}

static bool has_manners(const Encoding *encoding) {
    const Function *target = encoding->question->target;
    bool found = false;
    for (uint32_t i = 0; i < target->argument_count; i++)
        found |= attr_has(attr_list_parameter(&target->global.attrs, i), ATTR_NOALIAS);
    for (uint32_t i = 0; i < encoding->source.accesses.count; i++)
        found |= encoding->source.accesses.items[i].instr->ordering != ORDER_NONE;
    return found;
}

void sharing_doubt_accesses(Encoding *encoding) {
    Terms *terms = encoding->terms;
    bool reads_matter = has_manners(encoding);
    for (uint32_t i = 0; i < encoding->target.accesses.count; i++) {
        const Access *access = &encoding->target.accesses.items[i];
        Term shared = term_and(terms, access->guard, term_not(terms, access->exclusive));
        if (!(access->writes || reads_matter) || term_is_false(shared) ||
            is_repeated_in_source(&encoding->source, access))
            continue;
        Term offset = choice_location(encoding, access->length->bits);
        shared = term_and(terms, shared, term_ult(terms, offset, access->length));
        Doubt doubt =
            access->writes
                ? (Doubt){writes_alone(encoding, access, offset),
                          "a store that only the target makes may race with another thread"}
                : (Doubt){reads_otherwise(encoding, access, offset),
                          "a load replaces an atomic access, or one through another parameter"};
        doubt.condition = term_and(terms, shared, doubt.condition);
        if (!term_is_false(doubt.condition))
            VEC_PUSH(encoding->arena, &encoding->doubts, doubt);
    }
}
