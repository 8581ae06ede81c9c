#include "verify/prove/bounded/event.h"

#include "core/ir/library.h"
#include "verify/prove/bounded/access.h"
#include "verify/prove/bounded/attachments.h"
#include "verify/prove/bounded/choice.h"
#include "verify/prove/bounded/operand.h"
#include "verify/prove/bounded/pointer.h"
#include "verify/prove/bounded/refine.h"
#include "verify/prove/bounded/site.h"
#include "verify/prove/bounded/survey.h"
#include "verify/prove/evident.h"

// ---- What the callee may reach

static bool touches_other(const Licence *licence, uint32_t access) {
    return (memory_access(licence->memory, LOCATION_OTHER) |
            memory_access(licence->memory, LOCATION_ERRNO)) &
           access;
}

// What a call's operands let its callee reach.
typedef struct {
    Reach reach;
    TermList objects;
} Reached;

static void reach_through(Side *side, Reached *reached, Scalar pointer) {
    reached->reach |= pointer.reach;
    if (pointer.reach & REACH_EXTERNAL)
        VEC_PUSH(side->arena, &reached->objects,
                 provenance_object(side->encoding, pointer.provenance));
}

// ---- Operands

static void observe(Side *side, Event *event, Scalars lanes) {
    for (uint32_t i = 0; i < lanes.count; i++)
        VEC_PUSH(side->arena, &event->observed, lanes.items[i]);
}

// "'callees' Metadata"
static void observe_callee(Side *side, Event *event, const Site *call, Term address) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;

    observe(side, event, scalars_of(side->arena, scalar_plain(encoding, address)));

    bool present = call->callee && call->callee->global.linkage != LINKAGE_EXTERN_WEAK;
    if (!present && !call->view.callee->type->address_space &&
        !function_has_attr(side->function, ATTR_NULL_POINTER_IS_VALID))
        side_undefined(side, term_equal(terms, address, term_u64(terms, address->bits, 0)));
    const Metadata *list = instr_metadata(call->instr, MD_CALLEES);
    Term listed = term_bool(terms, !list);
    for (uint32_t i = 0; list && i < list->count; i++)
        if (list->operands[i] && list->operands[i]->value)
            listed =
                term_or(terms, listed,
                        term_equal(terms, address,
                                   operand_constant(side, list->operands[i]->value).items->bits));
    side_undefined(side, term_not(terms, listed));
}

static void observe_arguments(Side *side, Event *event, const Site *call, Reached reached[2],
                              Scalars *returned) {
    for (uint32_t i = 0; i < call->view.arguments.count; i++) {
        const Value *value = instr_operand(call->instr, call->view.arguments.first + i);
        if (value->type->kind == TYPE_METADATA)
            continue;
        if (value->type->kind == TYPE_TOKEN || site_argument_attr(call, i, ATTR_INALLOCA) ||
            site_argument_attr(call, i, ATTR_PREALLOCATED))
            encoding_refuse(side->encoding,
                            "token, inalloca and preallocated arguments are not modelled");
        ValuePromises promises = promises_of_attrs(site_argument_attrs(call, i),
                                                   attr_list_parameter(&call->declared, i));
        const Attr *byval = site_argument_attr(call, i, ATTR_BYVAL);
        promises.noundef |= byval != NULL;
        Scalars lanes = operand_use_promised(side, value, &promises);
        for (uint32_t k = 0; k < lanes.count; k++)
            VEC_PUSH(side->arena, &event->arguments, lanes.items[k]);
        if (byval) {
            uint64_t size = type_alloc_size(byval->type);
            const Attr *align = site_argument_attr(call, i, ATTR_ALIGN);
            event->signature = signature_add(event->signature, align ? align->number : 0);
            if (!size)
                continue;
            lanes.items[0] =
                access_read(side, lanes.items[0], value->type, align ? align->number : 1, size);
            pointer_escape(side, lanes.items[0].reach);
            observe(side, event, lanes);
            continue;
        }
        if (site_argument_attr(call, i, ATTR_RETURNED) && call->view.type->element == value->type)
            *returned = choice_renew_all(side, lanes);
        observe(side, event, lanes);
        for (uint32_t k = 0; k < lanes.count; k++) {
            Scalar lane = lanes.items[k];
            if (event->licence.access[i] & ACCESS_READ)
                reach_through(side, &reached[0], lane);
            if (event->licence.access[i] & ACCESS_WRITE)
                reach_through(side, &reached[1], lane);
            uint32_t only_nullness = CAPTURE_ADDRESS_IS_NULL * (1 + (1 << CAPTURE_RESULT_SHIFT));
            if (event->licence.captures[i] & ~only_nullness)
                pointer_escape(side, lane.reach);
            FOR_EACH_REGION (index, side, lane.reach)
                pointer_escape(side, side->regions.items[index]->holds);
        }
    }
}

// "Operand Bundles": their operands escape. The collector's own list is not seen by the callee.
static void observe_bundles(Side *side, Event *event, const Site *call) {
    const Instr *instr = call->instr;
    uint32_t count = instr->opcode == OP_VA_ARG ? 0 : instr->call->bundle_count;
    for (uint32_t i = 0; i < count + 2; i++) {
        OperandRange range = i == count ? call->view.deopt : call->view.transition;
        if (i < count && site_is_collector_bundle(&instr->call->bundles[i]))
            continue;
        if (i < count)
            range = (OperandRange){instr->call->bundles[i].first, instr->call->bundles[i].count};
        for (uint32_t k = range.first; k < range.first + range.count; k++) {
            if (instr_operand(instr, k)->type->kind == TYPE_TOKEN)
                encoding_refuse(side->encoding, "tokens in operand bundles are not modelled");
            Scalars lanes = operand_use(side, instr_operand(instr, k));
            event->signature = signature_add(event->signature, instr_operand(instr, k)->type->id);
            observe(side, event, lanes);
            for (uint32_t lane = 0; lane < lanes.count; lane++)
                pointer_escape(side, lanes.items[lane].reach);
        }
    }
    OperandRange live = call->view.live;
    for (uint32_t i = live.first; side->collected && i < live.first + live.count; i++)
        side_doubt(side, operand_is_stale(side, instr_operand(instr, i)),
                   "a gc-live bundle holds a stale reference");
}

// ---- Effects

static Event *event_new(Side *side, uint64_t signature) {
    Event *event = ARENA_NEW(side->arena, Event);
    event->instr = side->instr;
    event->signature = signature;
    return event;
}

// What the function promises anew, its callees must keep too.
static void doubt_gains(Side *side, bool touches_external) {
    const Survey *survey = side->encoding->survey;
    if (survey->gained_promise && (touches_external || survey->gained_behaviour))
        side_doubt(side, side->encoding->yes, survey->gained_promise);
}

static void settle_reads(Side *side, Event *event, Reached read) {
    pointer_escape(side, 0);
    event->state = side->state;
    event->readable = read.reach;
    event->read_objects = read.objects;
    if (touches_other(&event->licence, ACCESS_READ)) {
        event->readable |= side->state.escaped | REACH_EXTERNAL;
        event->read_objects.count = 0;
    }
}

// Returns its number.
static Term commit(Side *side, Event *event, Reached written) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    State *state = &side->state;
    Term number = state->events;
    VEC_PUSH(side->arena, &side->events, event);
    if (touches_other(&event->licence, ACCESS_WRITE))
        written = (Reached){written.reach | state->escaped | REACH_EXTERNAL, {0}};
    event->writable = written.reach;
    event->overwrites =
        touches_other(&event->licence, ACCESS_WRITE) && touches_other(&event->licence, ACCESS_READ);
    if (written.reach & REACH_EXTERNAL)
        history_clobber(side, 0, number, written.objects, event->overwrites);
    if (event->licence.frees) {
        VEC_PUSH(side->arena, &side->frees, (Free){side_guard(side), NULL, number});
        state->free_count = side->frees.count;
    }
    FOR_EACH_REGION (index, side, written.reach) {
        Region *region = side->regions.items[index];
        if (!region_is_local(region) || region->is_private)
            continue;
        encoding->approximate = true;
        region->holds |= state->escaped;
        history_clobber(side, index, number, (TermList){0}, false);
        if (!region->is_heap || !event->licence.frees)
            continue;
        Term freed = pointer_callee_frees(terms, number, region->object);
        encoding_prefer(encoding, term_not(terms, freed));
        region->is_mortal = true;
        history_set_alive(
            side, index,
            term_and(terms, history_state(side, state, index).alive, term_not(terms, freed)));
    }
    state->events = term_add(terms, number, term_u64(terms, EVENT_BITS, 1));
    if (event->overwrites)
        state->era = term_add(terms, state->era, term_u64(terms, EVENT_BITS, 1));
    state->fewest_events++;
    if (++state->most_events >> EVENT_BITS)
        encoding_refuse(encoding, "the functions make too many calls");
    return number;
}

// Ends the paths on which the callee does not return. "Function Attributes": a promise of the
// declaration binds the adversary, and one of the site is the side's own to keep.
static void split_on_outcome(Side *side, Event *event, const Site *call, Term outcome,
                             bool may_be_undefined, State *unwound) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    Term ends[4];
    for (uint32_t end = 0; end < COUNT_OF(ends); end++)
        ends[end] = term_equal(terms, outcome, term_u64(terms, 2, end));
    const AttrSet *declared = call->declared.function;
    bool is_va_arg = call->instr->opcode == OP_VA_ARG;
    Term unwinds =
        attr_has(declared, ATTR_NOUNWIND) || is_va_arg ? encoding->no : ends[OUTCOME_UNWINDS];
    Term hangs =
        attr_has(declared, ATTR_WILLRETURN) || is_va_arg ? encoding->no : ends[OUTCOME_HANGS];
    if (attr_has(declared, ATTR_NORETURN))
        hangs = attr_has(declared, ATTR_WILLRETURN) ? encoding->no : term_not(terms, unwinds);
    Term returns = term_not(terms, term_or(terms, unwinds, hangs));
    event->unwinds = unwinds;
    event->hangs = hangs;
    if (may_be_undefined && side->is_source) {
        side_undefined(side, ends[OUTCOME_UNDEFINED]);
        encoding_prefer(encoding, term_not(terms, ends[OUTCOME_UNDEFINED]));
    } else if (may_be_undefined) {
        side_doubt(
            side, ends[OUTCOME_UNDEFINED],
            "the target makes a call that the source does not, and its callee is not speculatable");
    }
    if (site_has_attr(call, ATTR_NORETURN))
        side_undefined(side, returns);
    if (site_has_attr(call, ATTR_WILLRETURN) || function_has_attr(side->function, ATTR_WILLRETURN))
        side_undefined(side, hangs);
    if (site_has_attr(call, ATTR_NOUNWIND))
        side_undefined(side, unwinds);
    *unwound = side->state;
    unwound->path =
        site_has_attr(call, ATTR_NOUNWIND) ? NULL : path_extend(side, side->state.path, unwinds);
    side->state.path =
        site_has_attr(call, ATTR_NORETURN) ? NULL : path_extend(side, side->state.path, returns);
}

// ---- Calls that write nothing

// A number that two calls share if they read the same memory. A call of the target also takes the
// number of one call of the source whose memory it refines.
static Term memory_version(Side *side, Event *query) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    Side *source = &encoding->source;
    Term version =
        term_u64(terms, EVENT_BITS, source->queries.count + encoding->target.queries.count);
    Term taken = encoding->no;
    for (uint32_t round = 0; round < (side->is_source ? 1 : 2); round++) {
        Side *other = round ? source : side;
        for (uint32_t i = 0; i < other->queries.count; i++) {
            Event *earlier = other->queries.items[i];
            encoding_charge(encoding, 1);
            if (earlier->signature != query->signature || earlier->callee != query->callee)
                continue;
            Term shares = term_and(terms, earlier->state.path->whole,
                                   term_equal(terms, earlier->state.events, query->state.events));
            shares = term_and(terms, shares, term_not(terms, taken));
            if (round)
                shares = term_and(terms, shares, term_not(terms, earlier->lent));
            if (term_is_false(shares))
                continue;
            shares = term_and(terms, shares,
                              term_not(terms, refine_memory_differs(other, earlier, side, query)));
            // The arguments say which memory was compared.
            Term apart =
                refine_values_differ(&encoding->target, earlier->observed, query->observed);
            if (!round)
                apart = term_or(
                    terms, apart,
                    refine_values_differ(&encoding->target, query->observed, earlier->observed));
            shares = term_and(terms, shares, term_not(terms, apart));
            version = term_ite(terms, shares, earlier->version, version);
            taken = term_or(terms, taken, shares);
            if (round)
                earlier->lent =
                    term_or(terms, earlier->lent, term_and(terms, side_guard(side), shares));
        }
    }
    return version;
}

// Two samples tell a callee that an argument is undef. For poison the source may pass anything,
// since the result for poison is at most less defined.
static Term query_argument(Side *side, Scalar lane, uint64_t place) {
    Terms *terms = side->terms;
    Scalar samples[2];
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        samples[i] = choice_resolve(side, choice_renew(side, &(TermMap){0}, lane, LIFE_FROZEN),
                                    LIFE_FROZEN, NULL);
    Term fields[] = {samples[0].poison, samples[0].provenance, samples[0].bits,
                     term_xor(terms, samples[0].bits, samples[1].bits)};
    Term whole = term_concat_all(terms, COUNT_OF(fields), fields);
    Term poison = samples[0].poison;
    Term about = term_u64(terms, 64, place);
    if (!side->is_source)
        choice_offer(side, CHOSEN_ARGUMENT, about, whole);
    if (!side->is_source || poison->bits > 1 || term_is_false(poison))
        return whole;
    return term_ite(terms, poison,
                    choice_new(side, CHOSEN_ARGUMENT, LIFE_FROZEN, about, whole->bits, NULL),
                    whole);
}

static TermList query_key(Side *side, Event *query, const Site *call) {
    Encoding *encoding = side->encoding;
    query->signature = signature_add(site_promise_signature(query->signature, call), query->pad);
    TermList key = {0};
    for (uint32_t i = 0; i < query->observed.count; i++) {
        uint64_t place = signature_add(signature_add(query->signature, i),
                                       call->callee ? call->callee->global.value.id : 0);
        if (i || !call->callee)
            VEC_PUSH(side->arena, &key, query_argument(side, query->observed.items[i], place));
    }
    if (call->callee)
        query->signature = signature_add(query->signature, call->callee->global.value.id);
    query->version = query->lent = encoding->no;
    if (!attachments_covered(NULL, call->instr))
        side_doubt(side, encoding->yes, "metadata on a call that writes nothing is not modelled");
    if (query->sees_stack && call->instr->call->tail != TAIL_NONE &&
        call->instr->call->tail != TAIL_NO)
        side_doubt(side, encoding->yes, "a tail call that touches the stack is not modelled");
    if (query->licence.memory) {
        query->version = memory_version(side, query);
        VEC_PUSH(side->arena, &key, query->version);
    }
    encoding->approximate = true;
    VEC_PUSH(side->arena, &side->queries, query);
    return key;
}

// ---- Entry points

static const Function *function_at(const Encoding *encoding, Scalar pointer) {
    Term object = provenance_object(encoding, pointer.provenance);
    const Extent *extent =
        term_is_constant(object) ? pointer_global_extent(encoding, wide_low(object->value)) : NULL;
    return extent && extent->low == pointer.bits ? value_as_function(&extent->global->value) : NULL;
}

// "allocsize": the result is null or has that many bytes.
static void require_allocation(Side *side, const Event *event, uint64_t positions, Scalar *result,
                               const Type *type) {
    Terms *terms = side->terms;
    Term size = term_u64(terms, 64, 1);
    for (uint32_t shift = 0; shift <= 32; shift += 32) {
        uint32_t index = (uint32_t)(positions >> shift);
        if (index >= event->arguments.count)
            continue;
        Scalar factor = event->arguments.items[index];
        if (!term_is_false(factor.poison) || !term_is_false(factor.undef) ||
            factor.bits->bits > 64 || choice_traits(side->encoding, factor.bits) & HAS_OPEN)
            return;
        size = term_mul(terms, size, term_zext(terms, factor.bits, 64));
    }
    *result = choice_settle(side, *result, side->encoding->yes);
    Term address = pointer_address_for_tests(side, *result, 1);
    Term promised =
        term_and(terms, term_distinct(terms, address, term_u64(terms, address->bits, 0)),
                 term_distinct(terms, size, term_u64(terms, 64, 0)));
    access_require_dereferenceable(side, promised, *result, type, size);
}

static bool makes_promises(const AttrList *attrs) {
    bool found = survey_extra_promise(attrs->function, NULL, NULL) ||
                 survey_extra_promise(attrs->result, NULL, NULL);
    for (uint32_t i = 0; i < attrs->parameter_count; i++)
        found |= survey_extra_promise(attrs->parameters[i], NULL, NULL) != NULL;
    return found;
}

static bool is_plain_declaration(const Function *callee) {
    return callee && !callee->first && !callee->intrinsic && !library_is_known(callee);
}

Scalars event_call(Side *side, State *unwound) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    const Instr *instr = side->instr;
    Site call = site_of(instr, NULL);
    Term address = NULL;
    if (call.view.callee && !const_is(call.view.callee, CONST_INLINE_ASM)) {
        Scalar pointer = operand_settled(side, call.view.callee);
        address = pointer_address(side, pointer);
        access_show_address(side, &pointer, 1);
        call = site_of(instr, function_at(encoding, pointer));
    }
    if (site_has_attr(&call, ATTR_RETURNS_TWICE) || site_has_attr(&call, ATTR_CONVERGENT))
        encoding_refuse(encoding, "calls that return twice or are convergent are not modelled");
    if (site_has_attr(&call, ATTR_NODUPLICATE))
        encoding_refuse(encoding, "noduplicate is not modelled");
    uint32_t element_size = 0;
    Intrinsic replaced = call.callee && side->collected
                             ? gc_runtime_intrinsic(call.callee, &element_size)
                             : INTRINSIC_NONE;
    if (replaced)
        side_doubt(side, encoding->yes,
                   "the runtime functions that replace intrinsics at safepoints are not modelled");
    Event *event = event_new(side, site_signature(&call));
    event->is_call = true;
    event->callee = call.callee;
    event->licence = site_licence(side->arena, &call);
    if (instr->opcode == OP_INVOKE)
        event->pad = site_pad_signature(block_first_non_phi(instr_successor(instr, 1)));
    Reached reached[2] = {{0}};
    Scalars returned = {0};
    if (address)
        observe_callee(side, event, &call, address);
    observe_arguments(side, event, &call, reached, &returned);
    observe_bundles(side, event, &call);
    settle_reads(side, event, reached[0]);
    doubt_gains(side, (event->licence.memory & ~MEMORY_AT(LOCATION_ARGUMENT, ACCESS_ANY)) ||
                          ((reached[0].reach | reached[1].reach) & REACH_EXTERNAL));
    Reach touched = event->readable | reached[1].reach |
                    (touches_other(&event->licence, ACCESS_WRITE) ? side->state.escaped : 0);
    FOR_EACH_REGION (index, side, touched)
        event->sees_stack |=
            region_is_local(side->regions.items[index]) && !side->regions.items[index]->is_heap;
    if (instr_metadata(instr, MD_FPMATH))
        side_doubt(side, encoding->yes, "!fpmath is not modelled");
    if (survey_has_timed_scope(encoding->survey, instr))
        side_doubt(side, encoding->yes, "a call in a declared alias scope is not modelled");
    encoding->approximate |=
        !is_plain_declaration(call.callee) || makes_promises(&call.site) ||
        makes_promises(&call.declared) || (touched | side->state.escaped) > REACH_EXTERNAL ||
        encoding->survey->tags || makes_promises(&side->function->global.attrs);

    bool writes = event->licence.memory & MEMORY_WRITES;
    TermList key = {0};
    if (writes)
        VEC_PUSH(side->arena, &key, commit(side, event, reached[1]));
    else
        key = query_key(side, event, &call);
    uint64_t name = writes ? 0 : event->signature;
    if (side->collected && instr->opcode != OP_VA_ARG && gc_is_safepoint(instr))
        side->state.safepoints =
            term_add(terms, side->state.safepoints, term_u64(terms, EVENT_BITS, 1));
    Term outcome =
        term_apply(terms, symbol_with(SYMBOL_OUTCOME, name), sort_bits(2), key.count, key.items);
    bool is_safe =
        attr_has(call.declared.function, ATTR_SPECULATABLE) && evident_within_memory(instr);
    split_on_outcome(side, event, &call, outcome, !writes && !is_safe, unwound);
    unwound->exception = term_apply(terms, symbol_with(SYMBOL_EXCEPTION, name),
                                    sort_bits(EVENT_BITS), key.count, key.items);

    const Type *type = call.view.type ? call.view.type->element : instr->value.type;
    if (type->kind == TYPE_TOKEN)
        encoding_refuse(encoding, "calls that return a token are not modelled");
    ValuePromises promises = call.view.is_statepoint ? promises_of_attrs(call.declared.result, NULL)
                                                     : promises_of_result(instr);
    // "Behavior of Floating-Point NaN values", "Fast-Math Flags": two executions need not agree.
    bool may_be_float = type_is_float(type_scalar(type)) || type_is_aggregate(type);
    if (!writes && key.count && (instr->flags || (instr_intrinsic(instr) && may_be_float)))
        VEC_PUSH(side->arena, &key,
                 choice_new(side, CHOSEN_FLOAT, LIFE_FROZEN, key.items[0], 8, NULL));
    event->result =
        operand_input(side, type, name, key, attr_has(call.declared.result, ATTR_NOUNDEF));
    Scalars result =
        operand_promise(side, type, returned.count ? returned : event->result, &promises);
    if (attr_has(call.declared.function, ATTR_ALLOCSIZE) && type_is_ptr(type) &&
        call.view.arguments.count == event->arguments.count)
        require_allocation(side, event, attr_number(call.declared.function, ATTR_ALLOCSIZE, 0),
                           result.items, type);
    return result;
}

// "'landingpad' Instruction": only a cleanup or a catch of null takes every exception.
Term event_is_caught(Side *side, const State *unwound) {
    const Instr *pad = block_first_non_phi(instr_successor(side->instr, 1));
    bool takes_all = pad->flags & FLAG_CLEANUP;
    for (uint32_t i = 0; i < pad->operand_count; i++)
        takes_all |=
            type_is_ptr(instr_operand(pad, i)->type) && const_is(instr_operand(pad, i), CONST_ZERO);
    if (takes_all)
        return side->encoding->yes;
    Term caught = term_apply(side->terms, symbol_with(SYMBOL_EXCEPTION, site_pad_signature(pad)),
                             sort_bits(1), 1, &unwound->exception);
    encoding_prefer(side->encoding, caught);
    return caught;
}

Scalars event_exception(Side *side) {
    TermList key = {0};
    VEC_PUSH(side->arena, &key, side->state.exception);
    side->encoding->approximate = true;
    return operand_input(side, side->instr->value.type, site_pad_signature(side->instr), key,
                         false);
}

// "Volatile Memory Accesses", "Atomic Memory Ordering Constraints": an access that acquires or
// releases lets other threads read and write all that has escaped.
Term event_access(Side *side, Scalars pointers, Scalars values) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    const Instr *instr = side->instr;
    bool is_call = instr_is_call(instr);
    bool is_volatile = is_call || (instr->flags & FLAG_VOLATILE);
    bool shared = instr->opcode == OP_FENCE;
    for (uint32_t i = 0; i < pointers.count; i++)
        shared |= !pointer_is_private(side, pointers.items[i]);
    if (!is_volatile && (!shared || instr->ordering == ORDER_NONE))
        return NULL;
    uint64_t signature =
        signature_add(instr->opcode, is_call ? instr_intrinsic(instr) : instr->flags);
    if (!is_call && instr->opcode != OP_FENCE)
        signature = signature_add(signature, instr_access_type(instr)->id);
    if (instr->opcode == OP_ATOMICRMW || shared)
        signature = signature_add(signature, instr->predicate);
    if (shared && !is_call)
        signature =
            signature_add_text(signature_add(signature, instr->ordering), instr->sync_scope);
    Event *event = event_new(side, signature);
    for (uint32_t i = 0; i < pointers.count; i++)
        if (!pointer_is_private(side, pointers.items[i]))
            observe(side, event, scalars_of(side->arena, pointers.items[i]));
    observe(side, event, values);
    for (uint32_t i = 0; i < values.count; i++)
        pointer_escape(side, values.items[i].reach);
    Reached read = {0};
    if (is_call && pointers.count == 2)
        reach_through(side, &read, pointers.items[1]);
    if (shared && (instr->ordering > ORDER_MONOTONIC ||
                   (instr->opcode == OP_CMPXCHG && instr->predicate > ORDER_MONOTONIC))) {
        event->licence = (Licence){.memory = MEMORY_ANY, .frees = true};
        encoding->approximate = true;
    }
    settle_reads(side, event, read);
    doubt_gains(side, true);
    Term number = commit(side, event, (Reached){0});
    event->unwinds = event->hangs = encoding->no;
    if (shared && is_volatile && instr->opcode != OP_LOAD) {
        // Execution need not continue after a volatile store.
        Term hangs = term_apply(terms, SYMBOL_VOLATILE, sort_bits(1), 1, &number);
        encoding_prefer(encoding, term_not(terms, hangs));
        if (function_has_attr(side->function, ATTR_WILLRETURN))
            side_undefined(side, hangs);
        side->state.path = path_extend(side, side->state.path, term_not(terms, hangs));
    }
    return shared ? number : NULL;
}

Scalar event_loaded(Side *side, Term event, Scalar bytes) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    uint32_t widths[] = {1, bytes.bits->bits, encoding->provenance_bits};
    Term fields[COUNT_OF(widths)];
    for (uint32_t i = 0; i < COUNT_OF(widths); i++)
        fields[i] =
            term_apply(terms, symbol_with(SYMBOL_VOLATILE, i + 1), sort_bits(widths[i]), 1, &event);
    encoding_prefer(encoding, term_not(terms, fields[0]));
    Scalar foreign = scalar_plain(encoding, fields[1]);
    foreign.provenance = pointer_foreign_provenance(side, fields[2], side->state.escaped, true);
    foreign.reach = side->state.escaped | REACH_EXTERNAL;
    return scalar_select(encoding, fields[0], foreign, bytes);
}
