#include "verify/prove/bounded/operand.h"

#include "verify/gc/collector.h"
#include "verify/prove/bounded/access.h"
#include "verify/prove/bounded/choice.h"
#include "verify/prove/bounded/compute.h"
#include "verify/prove/bounded/pointer.h"
#include "verify/semantics/symbolic.h"

enum { MOST_LANES = 4096, WIDEST_LANE = 4096 };

LaneLayout operand_layout(Encoding *encoding, const Type *type) {
    if (type->kind == TYPE_TOKEN)
        return (LaneLayout){0};
    if (type_is_scalable(type))
        encoding_refuse(encoding, "scalable vectors are not modelled");
    if (lanes_count(type) > MOST_LANES)
        encoding_refuse(encoding, "a value of more than %d elements is not modelled", MOST_LANES);
    LaneLayout layout = lanes_layout(encoding->arena, type);
    for (uint32_t i = 0; i < layout.count; i++) {
        const Type *lane = layout.items[i].type;
        if (type_is_ptr(lane))
            pointer_width(encoding, lane);
        else if (!type_is_int(lane) && !type_is_float(lane))
            encoding_refuse(encoding, "values of target-specific types are not modelled");
        else if (lane->bits > WIDEST_LANE)
            encoding_refuse(encoding, "integers of more than %d bits are not modelled",
                            WIDEST_LANE);
    }
    encoding_charge(encoding, layout.count);
    return layout;
}

// ---- Constants

static Scalar scalar_constant(Side *side, const Value *value) {
    Encoding *encoding = side->encoding;
    const Global *global = value_as_global(value);
    if (global && global->kind == GLOBAL_ALIAS && !global_is_interposable(global))
        return operand_constant(side, global->initializer).items[0];
    if (global)
        return pointer_to_global(side, global);
    const Constant *constant = value_as_constant(value);
    uint32_t bits = (uint32_t)type_bits(value->type);
    Scalar lane = scalar_plain(encoding, term_u64(side->terms, bits, 0));
    switch (constant->kind) {
    case CONST_INT:
    case CONST_FLOAT:
        return scalar_plain(encoding, term_constant(side->terms, constant->bits));
    case CONST_ZERO:
        return type_is_ptr(value->type) ? pointer_null(side, value->type) : lane;
    case CONST_UNDEF:
        return scalar_undef(encoding, bits);
    case CONST_POISON:
        lane.poison = encoding->yes;
        return lane;
    case CONST_EXPRESSION:
        return operand_constant(side, value).items[0];
    default:
        encoding_refuse(encoding, "block addresses and wrapped constants are not modelled");
    }
}

Scalars operand_constant(Side *side, const Value *constant) {
    Encoding *encoding = side->encoding;
    uint32_t count = operand_layout(encoding, constant->type).count;
    Scalars lanes = {0};
    if (!count)
        return lanes;
    if (++encoding->nesting > DEEPEST_NESTING)
        encoding_refuse(encoding, "a constant is nested too deeply");
    Value **elements = ARENA_ARRAY(side->arena, Value *, count);
    if (const_is(constant, CONST_EXPRESSION))
        lanes = compute_expression(side, value_as_constant(constant));
    else if (!lanes_of_constant(constant, elements))
        encoding_refuse(encoding, "a constant with an expression for a vector is not modelled");
    while (lanes.count < count)
        VEC_PUSH(side->arena, &lanes, scalar_constant(side, elements[lanes.count]));
    encoding->nesting--;
    return lanes;
}

// ---- Inputs

Term operand_input_mask(Encoding *encoding, Term mask) {
    Terms *terms = encoding->terms;
    Term none = term_u64(terms, mask->bits, 0);
    encoding->has_inputs = true;
    if (!encoding->undef_inputs)
        return none;
    if (mask->bits > 64)
        encoding_prefer(encoding, term_or(terms, term_equal(terms, mask, none),
                                          term_equal(terms, mask, term_not(terms, none))));
    return mask;
}

Scalars operand_input(Side *side, const Type *type, uint64_t symbol, TermList arguments,
                      bool noundef) {
    Encoding *encoding = side->encoding;
    LaneLayout layout = operand_layout(encoding, type);
    Scalars lanes = {0};
    for (uint32_t i = 0; i < layout.count; i++) {
        const LaneSlot *slot = &layout.items[i];
        uint32_t widths[] = {slot->bits, slot->bits, 1, encoding->provenance_bits};
        Term fields[COUNT_OF(widths)];
        for (uint32_t k = 0; k < COUNT_OF(widths); k++)
            fields[k] = term_apply(side->terms,
                                   symbol_with(SYMBOL_RESULT, signature_add(symbol, 4 * i + k)),
                                   sort_bits(widths[k]), arguments.count, arguments.items);
        Scalar lane = scalar_plain(encoding, fields[0]);
        if (!noundef) {
            lane.undef = operand_input_mask(encoding, fields[1]);
            lane.poison = fields[2];
            if (side->instr)
                encoding->tidy =
                    term_and(side->terms, encoding->tidy, term_not(side->terms, lane.poison));
        }
        if (type_is_ptr(slot->type)) {
            lane.reach = side->state.escaped | REACH_EXTERNAL;
            lane.provenance = pointer_foreign_provenance(side, fields[3], side->state.escaped,
                                                         side->instr != NULL);
            lane = pointer_normalize_null(side, lane, slot->type);
            if (encoding->target.collected && gc_is_reference(slot->type)) {
                Term start = pointer_extent(side, NULL, lane, GC_ADDRESS_SPACE).low;
                encoding->tidy = term_and(side->terms, encoding->tidy,
                                          term_equal(side->terms, lane.bits, start));
            }
        }
        VEC_PUSH(side->arena, &lanes, lane);
    }
    return lanes;
}

// ---- Instructions and arguments

void operand_define(Side *side, const Value *value, Scalars lanes) {
    Slot *slot = &side->slots[value->id];
    Held *held = ARENA_NEW(side->arena, Held);
    *held = (Held){.lanes = lanes, .epoch = side->state.safepoints};
    slot->held = held;
    slot->executions++;
    if (slot->carry) {
        Held **carried =
            arena_copy(side->arena, side->state.carried, side->carried_count * sizeof(Held *));
        encoding_charge(side->encoding, side->carried_count / 16);
        carried[slot->carry - 1] = held;
        side->state.carried = carried;
    }
    if (lanes.count <= 4)
        for (uint32_t i = 0; i < lanes.count; i++)
            VEC_PUSH(side->arena, &side->computed, lanes.items[i].bits);
}

// Any other value is used only in the pass that defines it.
static Held *held_value(const Side *side, const Value *value) {
    const Slot *slot = &side->slots[value->id];
    Held *held = slot->carry ? side->state.carried[slot->carry - 1] : slot->held;
    REQUIRE(held);
    return held;
}

static bool is_settled(const Side *side, const Held *held) {
    return held->settled_at && path_passes(side->state.path, held->settled_at);
}

Term operand_epoch(const Side *side, const Value *value) {
    return held_value(side, value)->epoch;
}

static void poison_stale(Side *side, const Type *type, Scalars lanes, Term stale) {
    LaneLayout layout = operand_layout(side->encoding, type);
    for (uint32_t i = 0; i < layout.count; i++) {
        if (!gc_is_reference(layout.items[i].type))
            continue;
        Term moved = term_and(side->terms, stale, pointer_moves(side, lanes.items[i]));
        lanes.items[i].poison = term_or(side->terms, lanes.items[i].poison, moved);
    }
}

Term operand_is_stale(Side *side, const Value *value) {
    Terms *terms = side->terms;
    Term moves = side->encoding->no;
    if (!value_is_local(value) || !gc_is_reference(value->type))
        return moves;
    const Held *held = held_value(side, value);
    for (uint32_t i = 0; i < held->lanes.count; i++)
        moves = term_or(terms, moves, pointer_moves(side, held->lanes.items[i]));
    return term_and(terms, moves, term_distinct(terms, held->epoch, side->state.safepoints));
}

Scalars operand_use_at(Side *side, const Value *value, Term epoch) {
    if (!value_is_local(value))
        return operand_constant(side, value);
    Held *held = held_value(side, value);
    Scalars lanes = is_settled(side, held) ? held->settled : held->lanes;
    encoding_charge(side->encoding, lanes.count);
    // The first use takes the definition's own choices.
    if (held->used)
        lanes = choice_renew_all(side, lanes);
    else if (lanes.count)
        lanes = (Scalars){arena_copy(side->arena, lanes.items, lanes.count * sizeof(Scalar)),
                          lanes.count, lanes.count};
    held->used = true;
    if (held->epoch != epoch)
        poison_stale(side, value->type, lanes, term_distinct(side->terms, held->epoch, epoch));
    return lanes;
}

Scalars operand_use(Side *side, const Value *value) {
    return operand_use_at(side, value, side->state.safepoints);
}

static Scalars use_settled(Side *side, const Value *value) {
    Scalars lanes = operand_use(side, value);
    for (uint32_t i = 0; i < lanes.count; i++)
        lanes.items[i] = choice_settle(side, lanes.items[i], side->encoding->yes);
    Held *held = value_is_local(value) ? held_value(side, value) : NULL;
    if (held && !is_settled(side, held)) {
        held->settled = choice_renew_all(side, lanes);
        held->settled_at = side->state.path;
    }
    return lanes;
}

Scalar operand_settled(Side *side, const Value *value) {
    return use_settled(side, value).items[0];
}

// ---- Promises

static Scalar promise_lane(Side *side, const Type *type, Scalar lane, const ValuePromises *promises,
                           uint32_t index) {
    Encoding *encoding = side->encoding;
    Terms *terms = side->terms;
    if (promises->noundef)
        lane = choice_settle(side, lane, encoding->yes);
    if (promises_may_poison(promises)) {
        if (type_is_float(type) && !float_is_modelled(type->kind))
            encoding_refuse(encoding, "nofpclass on long floating-point types is not modelled");
        lane = choice_resolve(side, lane, LIFE_OPEN, choice_origin(side, 0, index));
        Term tested =
            type_is_ptr(type) ? pointer_address_for_tests(side, lane, promises->align) : lane.bits;
        Term broken = symbolic_breaks(&(SymbolicContext){.terms = terms}, promises, type, tested);
        if (promises->noundef)
            side_undefined(side, broken);
        else
            lane.poison = term_or(terms, lane.poison, broken);
    }
    if (type_is_ptr(type) && promises->dereferenceable)
        access_require_dereferenceable(side, encoding->yes, lane, type,
                                       term_u64(terms, 64, promises->dereferenceable));
    if (type_is_ptr(type) && promises->dereferenceable_or_null) {
        Term address = pointer_address_for_tests(side, lane, 1);
        access_require_dereferenceable(
            side, term_distinct(terms, address, term_u64(terms, address->bits, 0)), lane, type,
            term_u64(terms, 64, promises->dereferenceable_or_null));
    }
    return lane;
}

Scalars operand_promise(Side *side, const Type *type, Scalars lanes,
                        const ValuePromises *promises) {
    if (!promises_any(promises))
        return lanes;
    LaneLayout layout = operand_layout(side->encoding, type);
    Scalars kept = {0};
    for (uint32_t i = 0; i < layout.count; i++)
        VEC_PUSH(side->arena, &kept,
                 promise_lane(side, layout.items[i].type, lanes.items[i], promises, i));
    return kept;
}

Scalars operand_use_promised(Side *side, const Value *value, const ValuePromises *promises) {
    Scalars lanes = promises->noundef ? use_settled(side, value) : operand_use(side, value);
    return operand_promise(side, value->type, lanes, promises);
}
