// Simplifies the instructions that are computed from a loop's counters, in the order of dominance.
// Replacing a value by a constant needs only a proof. Adding a promise, or computing with two
// values in a new way, also needs the two to share no leaf that may be undef.
#include "core/passes/indvars/indvars.h"
#include "core/rewrite/expander.h"
#include "core/support/bitset.h"

static bool are_not_negative(const IndVars *pass, const Block *block, Value *left, Value *right) {
    return type_is_int(left->type) && scev_prove_not_negative(pass->scev, block, right) &&
           scev_prove_not_negative(pass->scev, block, left);
}

static void replace_by_new(IndVars *pass, Instr *instr, Value *value, const char *counter) {
    value_name_after(value, &instr->value, "");
    value_set_name(&instr->value, NULL);
    indvars_replace(pass, instr, value, counter);
}

// ---- Compares

// A compare of a truncation that loses nothing can compare the whole value.
static bool compare_untruncated(IndVars *pass, const Loop *loop, Instr *compare, uint32_t side) {
    Instr *trunc = value_as_op(instr_operand(compare, side), OP_TRUNC);
    Value *other = instr_operand(compare, !side), *whole = trunc ? instr_operand(trunc, 0) : NULL;
    Block *preheader = scev_trips(pass->scev, loop)->preheader;
    if (!whole || !scev_width(whole->type) || !preheader ||
        !loop_is_invariant(pass->forest, loop, other))
        return false;
    for (uint32_t is_signed = predicate_is_signed(compare->predicate); is_signed < 2; is_signed++) {
        if (scev_read(pass->scev, &trunc->value, reading_of(is_signed)) !=
            scev_read(pass->scev, whole, reading_of(is_signed)))
            continue;
        Value *operands[2];
        Builder builder = builder_before(preheader->last);
        operands[side] = whole;
        operands[!side] = indvars_extend(&builder, other, whole->type, is_signed);
        builder = builder_before(compare);
        replace_by_new(pass, compare,
                       build_compare(&builder, compare->predicate, operands[0], operands[1]),
                       "indvars.truncations removed");
        return true;
    }
    return false;
}

static void simplify_compare(IndVars *pass, const Loop *loop, Instr *compare) {
    Value *left = instr_operand(compare, 0), *right = instr_operand(compare, 1);
    if (!scev_width(left->type))
        return;
    // Its result only matters where it is used, and more may be known there.
    const Block *block = compare->block;
    if (value_has_one_use(&compare->value) &&
        loop_of(pass->forest, use_block(compare->value.uses)) == loop)
        block = use_block(compare->value.uses);
    for (uint32_t holds = 0; holds < 2; holds++) {
        Predicate claim = holds ? compare->predicate : predicate_inverse(compare->predicate);
        if (scev_prove_compare(pass->scev, block, claim, left, right) ||
            (claim > ICMP_NE && (compare->flags & FLAG_SAMESIGN) &&
             scev_prove_compare(pass->scev, block, scev_predicate_other_sign(claim), left,
                                right))) {
            indvars_replace(pass, compare, const_int(compare->value.type, holds),
                            "indvars.compares folded");
            return;
        }
    }
    if (compare_untruncated(pass, loop, compare, 0) || compare_untruncated(pass, loop, compare, 1))
        return;
    if (predicate_is_signed(compare->predicate) &&
        are_not_negative(pass, compare->block, left, right)) {
        compare->predicate = scev_predicate_other_sign(compare->predicate);
        compare->flags |= FLAG_SAMESIGN;
        indvars_note(pass, "indvars.compares made unsigned");
    }
}

// ---- Divisions

static bool simplify_division(IndVars *pass, Instr *instr) {
    Scev *scev = pass->scev;
    Value *left = instr_operand(instr, 0), *right = instr_operand(instr, 1);
    bool is_signed = instr->opcode == OP_SDIV || instr->opcode == OP_SREM;
    bool is_remainder = instr->opcode == OP_UREM || instr->opcode == OP_SREM;
    if (is_signed && !scev_prove_not_negative(scev, instr->block, left))
        return false;
    Builder builder = builder_before(instr);
    Value *zero = const_zero(left->type);
    if (scev_prove_compare(scev, instr->block, is_signed ? ICMP_SLT : ICMP_ULT, left, right)) {
        indvars_replace(pass, instr, is_remainder ? left : zero, "indvars.divisions removed");
    } else if (is_remainder && !scev_undef_leaves(scev, left) && !scev_undef_leaves(scev, right) &&
               scev_prove_compare(scev, instr->block, is_signed ? ICMP_SLE : ICMP_ULE, left,
                                  right)) {
        Value *wraps = build_compare(&builder, ICMP_EQ, left, right);
        replace_by_new(pass, instr, build_select(&builder, wraps, zero, left),
                       "indvars.divisions removed");
    } else if (is_signed && scev_prove_not_negative(scev, instr->block, right)) {
        instr->opcode = is_remainder ? OP_UREM : OP_UDIV;
        indvars_note(pass, "indvars.divisions made unsigned");
        return false;
    } else {
        return false;
    }
    return true;
}

// ---- Arithmetic that cannot wrap

static bool cannot_wrap(const IndVars *pass, const Instr *instr, Opcode opcode, Value *left,
                        Value *right, bool is_signed) {
    Scev *scev = pass->scev;
    Place place = {.block = instr->block};
    scev_assume_defined(scev, &place, left, reading_of(is_signed));
    scev_assume_defined(scev, &place, right, reading_of(is_signed));
    return scev_are_independent(scev, left, right) &&
           scev_prove_within(scev, &place,
                             scev_operation(scev, opcode, left, right, reading_of(is_signed)),
                             interval_of_width(left->type->bits, is_signed));
}

static void strengthen(IndVars *pass, Instr *instr) {
    Value *left = instr_operand(instr, 0), *right = instr_operand(instr, 1);
    uint32_t flags = instr->flags;
    for (uint32_t is_signed = 0; is_signed < 2; is_signed++) {
        uint32_t flag = is_signed ? FLAG_NSW : FLAG_NUW;
        // A number that is known fits its type, unless the instruction is poison anyway.
        Reading reading = reading_of(is_signed);
        if (!(flags & flag) && scev_are_independent(pass->scev, left, right) &&
            scev_read(pass->scev, &instr->value, reading) ==
                scev_operation(pass->scev, instr->opcode, left, right, reading))
            flags |= flag;
    }
    if (flags != instr->flags) {
        instr->flags = flags;
        indvars_note(pass, "indvars.flags added");
    }
}

static void mark_exact(IndVars *pass, Instr *shift) {
    const Wide *amount = const_as_int(instr_operand(shift, 1));
    if (amount && amount->small < amount->bits && !(shift->flags & FLAG_EXACT) &&
        poly_is_multiple(scev_read(pass->scev, instr_operand(shift, 0), READ_BITS),
                         integer_power((uint32_t)amount->small))) {
        shift->flags |= FLAG_EXACT;
        indvars_note(pass, "indvars.flags added");
    }
}

static void simplify_checked_arithmetic(IndVars *pass, Instr *call, Opcode opcode, bool is_signed) {
    Value *left = call_argument(call, 0), *right = call_argument(call, 1);
    if (!scev_width(left->type) || !cannot_wrap(pass, call, opcode, left, right, is_signed))
        return;
    Builder builder = builder_before(call);
    Value *result = build_binary(&builder, opcode, left, right, is_signed ? FLAG_NSW : FLAG_NUW);
    if (type_is_aggregate(call->value.type)) {
        Value *parts[] = {result, const_bool(builder_module(&builder), false)};
        for (const Use *use = call->value.uses; use; use = use->next) {
            if (use->user->opcode == OP_EXTRACTVALUE)
                indvars_replace(pass, use->user, parts[use->user->path->indices[0]], NULL);
        }
        result =
            build_insert_value(&builder, const_zero(call->value.type), result, &(uint32_t){0}, 1);
    }
    replace_by_new(pass, call, result, "indvars.overflow checks removed");
}

static void simplify_call(IndVars *pass, Instr *call) {
    Opcode opcode;
    bool is_signed;
    Predicate prefers_first = scev_extreme_predicate(call);
    if (scev_is_checked_arithmetic(call, &opcode, &is_signed))
        simplify_checked_arithmetic(pass, call, opcode, is_signed);
    for (uint32_t i = 0; prefers_first != ICMP_EQ && scev_width(call->value.type) && i < 2; i++) {
        if (scev_prove_compare(pass->scev, call->block, prefers_first, call_argument(call, i),
                               call_argument(call, !i))) {
            indvars_replace(pass, call, call_argument(call, i),
                            "indvars.minima and maxima removed");
            return;
        }
    }
}

// An integer that is converted to a float without rounding, and back.
static void simplify_round_trip(IndVars *pass, Instr *there) {
    Value *integer = instr_operand(there, 0);
    TypeKind kind = there->value.type->kind;
    bool is_signed = there->opcode == OP_SITOFP;
    if (!scev_width(integer->type) || (kind != TYPE_FLOAT && kind != TYPE_DOUBLE))
        return;
    Place place = {.block = there->block};
    scev_assume_defined(pass->scev, &place, integer, reading_of(is_signed));
    if (!scev_prove_within(pass->scev, &place,
                           scev_read(pass->scev, integer, reading_of(is_signed)),
                           interval_of_width(kind == TYPE_FLOAT ? 25 : 54, true)))
        return;
    for (const Use *use = there->value.uses; use; use = use->next) {
        Instr *back = use->user;
        if (back->opcode != OP_FPTOSI && back->opcode != OP_FPTOUI)
            continue;
        Builder builder = builder_before(back);
        indvars_replace(pass, back, build_resize(&builder, integer, back->value.type, is_signed),
                        "indvars.float conversions removed");
    }
}

// ---- Values that are there already

static bool fold_invariant(IndVars *pass, const Loop *loop, Instr *instr, const Poly *bits) {
    Block *preheader = scev_trips(pass->scev, loop)->preheader;
    if (!preheader || !poly_is_invariant(pass->algebra, bits, loop))
        return false;
    Expansion expansion;
    expansion_start(&expansion, pass->scev, preheader->last, instr->block, &instr->value);
    Value *value =
        expand_value(&expansion, bits, instr->value.type, scev_base(pass->scev, &instr->value));
    if (value)
        indvars_replace(pass, instr, value, "indvars.invariants folded");
    return value != NULL;
}

// Looks among its operands and theirs. The result is poison if they are, so none adds poison.
static bool fold_identity(IndVars *pass, Instr *instr, const Poly *bits) {
    enum { REACH = 3 };
    const Instr *link = instr;
    for (uint32_t i = 0; i < REACH && link; i++) {
        OpcodeForm form = opcode_table[link->opcode].form;
        if ((form != FORM_BINARY && form != FORM_CAST && link->opcode != OP_GEP) ||
            !scev_width(instr_operand(link, 0)->type))
            return false;
        Value *value = instr_operand(link, 0);
        if (value->type == instr->value.type && scev_read(pass->scev, value, READ_BITS) == bits &&
            scev_base(pass->scev, value) == scev_base(pass->scev, &instr->value)) {
            indvars_replace(pass, instr, value, "indvars.identities folded");
            return true;
        }
        link = value_as_instr(value);
    }
    return false;
}

// Returns whether its users are to be looked at too.
static bool simplify_user(IndVars *pass, const Loop *loop, Instr *instr) {
    Opcode opcode = instr->opcode;
    if (opcode == OP_ICMP)
        simplify_compare(pass, loop, instr);
    else if (opcode == OP_CALL)
        simplify_call(pass, instr);
    else if (opcode == OP_SITOFP || opcode == OP_UITOFP)
        simplify_round_trip(pass, instr);
    if (opcode == OP_ICMP || opcode == OP_LOAD || !scev_width(instr->value.type))
        return opcode == OP_CALL && instr_intrinsic(instr) != INTRINSIC_NONE;
    if (indvars_queued(pass, instr) ||
        (opcode >= OP_UDIV && opcode <= OP_SREM && simplify_division(pass, instr)))
        return true;
    const Poly *bits = scev_read(pass->scev, &instr->value, READ_BITS);
    if (fold_invariant(pass, loop, instr, bits) || fold_identity(pass, instr, bits))
        return true;
    if (opcode == OP_ADD || opcode == OP_SUB || opcode == OP_MUL || opcode == OP_SHL)
        strengthen(pass, instr);
    else if (opcode == OP_LSHR || opcode == OP_ASHR)
        mark_exact(pass, instr);
    return bits->extent.iterates;
}

void indvars_simplify_users(IndVars *pass) {
    uint32_t old_count = pass->function->value_count;
    uint64_t *wanted = bitset_new(pass->arena, old_count);
    BlockSpan order = pass->forest->tree->cfg->order;
    for (uint32_t i = 0; i < order.count; i++) {
        const Loop *loop = loop_of(pass->forest, order.items[i]);
        for (Instr *instr = order.items[i]->first; loop && instr; instr = instr->next) {
            if (instr->value.id >= old_count || !instr->value.uses)
                continue;
            if (instr->opcode == OP_PHI && instr->block == loop->header) {
                if (!scev_width(instr->value.type))
                    continue;
                fold_invariant(pass, loop, instr, scev_read(pass->scev, &instr->value, READ_BITS));
            } else if (!bitset_has(wanted, instr->value.id) || !simplify_user(pass, loop, instr)) {
                continue;
            }
            for (const Use *use = instr->value.uses; use; use = use->next) {
                if (use->user->value.id < old_count)
                    bitset_add(wanted, use->user->value.id);
            }
        }
    }
}
