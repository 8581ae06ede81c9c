#include "verify/prove/bounded/compute.h"

#include "verify/gc/collector.h"
#include "verify/prove/bounded/access.h"
#include "verify/prove/bounded/choice.h"
#include "verify/prove/bounded/operand.h"
#include "verify/prove/bounded/pointer.h"
#include "verify/prove/bounded/survey.h"
#include "verify/semantics/symbolic.h"

// An instruction or a constant expression.
typedef struct {
    Side *side;
    const Instr *instr; // or NULL
    const Type *type;
    uint32_t flags;
    uint32_t first; // the operand index of values[0]
    uint32_t count;
    const Value **values;
    Scalars *operands;
    // For the choices of the lane in hand.
    uint32_t lane;
    Term about;
} Work;

// An operation on a set of values makes its choices for each of them, so there the source may wait
// to see which element the target takes.
static Term choose(void *state, ChoiceKind kind, uint32_t bits) {
    Work *work = state;
    Side *side = work->side;
    const Origin *origin = kind == CHOICE_NAN ? choice_origin(side, 0, work->lane) : NULL;
    Term once = choice_new(side, CHOSEN_FLOAT, LIFE_FROZEN, work->about, bits, origin);
    Term varies = side->is_source ? choice_varies(side->encoding, work->about) : side->encoding->no;
    if (term_is_false(varies))
        return once;
    // What was computed from an undef may still be one value. So one element is set apart, and
    // only the others wait.
    Scalar element =
        choice_renew(side, &(TermMap){0}, scalar_plain(side->encoding, work->about), LIFE_FROZEN);
    varies = term_and(side->terms, varies, term_distinct(side->terms, work->about, element.bits));
    return term_ite(side->terms, varies,
                    choice_new(side, CHOSEN_FLOAT, LIFE_PINNED, work->about, bits, NULL), once);
}

static SymbolicContext context_of(Work *work) {
    return (SymbolicContext){work->side->terms, choose, work};
}

static void use_operands(Work *work) {
    work->operands = ARENA_ARRAY(work->side->arena, Scalars, work->count);
    for (uint32_t i = 0; i < work->count; i++) {
        ValuePromises promises =
            work->first ? promises_of_argument(work->instr, i) : (ValuePromises){0};
        work->operands[i] = operand_use_promised(work->side, work->values[i], &promises);
    }
}

// A scalar operand serves every lane.
static Scalar *lane_of(const Work *work, uint32_t operand, uint32_t lane) {
    return &work->operands[operand].items[work->operands[operand].count > 1 ? lane : 0];
}

static Scalar resolved(const Work *work, uint32_t operand, uint32_t lane) {
    Scalar *value = lane_of(work, operand, lane);
    if (!term_is_false(value->undef))
        *value = choice_resolve(work->side, *value, LIFE_OPEN,
                                choice_origin(work->side, work->first + operand + 1, lane));
    return *value;
}

static Scalar from_lane(const Encoding *encoding, Term bits, Term poison) {
    Scalar lane = scalar_plain(encoding, bits);
    lane.poison = poison;
    return lane;
}

// ---- Lane-wise operations

// The result's undef bits, where they are independent of each other; else NULL.
static Term mask_after(Work *work, Operation operation, Scalar a, Scalar b) {
    Terms *terms = work->side->terms;
    SymbolicContext context = context_of(work);
    if (operation.flags || !work->side->encoding->keeps_masks)
        return NULL;
    switch (operation.opcode) {
    case OP_AND:
    case OP_OR: {
        // A known bit that decides the result hides the other operand's.
        bool is_or = operation.opcode == OP_OR;
        Term a_yields = term_or(terms, a.undef, is_or ? term_not(terms, a.bits) : a.bits);
        Term b_yields = term_or(terms, b.undef, is_or ? term_not(terms, b.bits) : b.bits);
        return term_or(terms, term_and(terms, a.undef, b_yields),
                       term_and(terms, b.undef, a_yields));
    }
    case OP_XOR:
        return term_or(terms, a.undef, b.undef);
    case OP_ADD:
    case OP_SUB:
        return term_is_true(a.undef) ? a.undef : term_is_true(b.undef) ? b.undef : NULL;
    case OP_SHL:
    case OP_LSHR:
        return term_is_false(b.undef) ? symbolic_binary(&context, operation.opcode, a.undef, b.bits)
                                      : NULL;
    case OP_TRUNC:
    case OP_ZEXT:
        return term_zext(terms, a.undef, operation.result_bits);
    default:
        return NULL;
    }
}

// The same function on both sides, and no more is known. A float also depends on a choice, since
// two executions need not agree.
static Term opaque(Work *work, uint64_t detail, uint32_t bits, const SymbolicLane *lanes) {
    Term arguments[4];
    uint32_t count = MIN(work->count, 3);
    for (uint32_t i = 0; i < count; i++)
        arguments[i] = lanes[i].bits;
    if (bits > 1 && type_is_float(type_scalar(work->type)))
        arguments[count++] =
            choice_new(work->side, CHOSEN_FLOAT, LIFE_FROZEN, lanes[0].bits, 8, NULL);
    const Instr *instr = work->instr;
    uint64_t fields[] = {detail,
                         instr->opcode,
                         instr->predicate,
                         instr_intrinsic(instr),
                         type_scalar(work->type)->id,
                         type_scalar(work->values[0]->type)->id};
    work->side->encoding->approximate = true;
    return term_apply(work->side->terms,
                      symbol_with(SYMBOL_OPAQUE, hash_bytes(fields, sizeof fields)),
                      sort_bits(bits), count, arguments);
}

// "Rewrite-based flags" allow results that no rule lists. The source may also keep the exact one.
static Term allow_rewrites(Work *work, Operation operation, const SymbolicLane *lanes, Term exact) {
    Side *side = work->side;
    bool inexact = work->instr && instr_metadata(work->instr, MD_FPMATH);
    if (!work->instr || operation.to == TYPE_INT || operation.opcode == OP_FNEG ||
        !(inexact || operation_allows_rewrites(operation.flags)))
        return exact;
    uint64_t licence = operation.flags & ~(FLAGS_POISON | FLAG_NSZ);
    if (inexact)
        side_doubt(side, side->encoding->yes, "!fpmath is not modelled");
    Term rewritten = opaque(work, licence << 2 | 2, exact->bits, lanes);
    if (!side->is_source)
        return rewritten;
    return term_ite(side->terms, choice_new(side, CHOSEN_LIBRARY, LIFE_FROZEN, exact, 1, NULL),
                    exact, rewritten);
}

static void take_addresses(Work *work, Operation operation, Scalar *inputs) {
    Side *side = work->side;
    if (operation.to == TYPE_INT)
        access_show_address(side, inputs, operation.operand_count);
    if (operation.opcode == OP_ICMP) {
        pointer_comparable(side, operation.predicate, operation.flags, &inputs[0], &inputs[1]);
        return;
    }
    if (side->collected && operation.to == TYPE_INT && gc_is_reference(work->values[0]->type))
        side_doubt(side, pointer_moves(side, inputs[0]),
                   "the address of a reference that may move is not modelled");
    // "'ptrtoaddr .. to' Instruction": it does not let an inttoptr reach the object.
    if (operation.opcode == OP_PTRTOADDR && survey_of(&side->encoding->source)->exposes)
        side_doubt(side, side->encoding->yes, "a ptrtoaddr may have taken the place of a ptrtoint");
    if (operation.opcode == OP_PTRTOINT)
        pointer_expose(side, inputs[0].reach);
    inputs[0].bits = pointer_address(side, inputs[0]);
}

static Scalar apply_to_lane(Work *work, Operation operation, uint32_t lane) {
    Side *side = work->side;
    Terms *terms = side->terms;
    uint32_t count = operation.operand_count;
    Scalar a = *lane_of(work, 0, lane);
    Scalar b = *lane_of(work, count > 1, lane);
    Term mask =
        term_is_false(a.undef) && term_is_false(b.undef) ? NULL : mask_after(work, operation, a, b);
    Scalar inputs[3];
    for (uint32_t i = 0; i < count; i++)
        inputs[i] = mask ? *lane_of(work, i, lane) : resolved(work, i, lane);
    if (operation.from == TYPE_PTR)
        take_addresses(work, operation, inputs);
    SymbolicLane lanes[3] = {{0}};
    for (uint32_t i = 0; i < count; i++)
        lanes[i] = (SymbolicLane){inputs[i].bits, inputs[i].poison};
    // In one order, so that both sides name a NaN's payload in the same way.
    if ((operation.opcode == OP_FADD || operation.opcode == OP_FMUL) &&
        lanes[0].bits->id > lanes[1].bits->id) {
        SymbolicLane first = lanes[1];
        lanes[1] = lanes[0];
        lanes[0] = first;
    }
    work->lane = lane;
    work->about = lanes[0].bits;
    for (uint32_t i = 1; i < count && float_is_modelled(operation.to); i++)
        work->about = work->about == lanes[i].bits ? work->about
                                                   : term_xor(terms, work->about, lanes[i].bits);
    SymbolicContext context = context_of(work);
    SymbolicResult result = symbolic_apply(&context, operation, lanes);
    side_undefined(side, result.undefined);
    Scalar value = from_lane(side->encoding, allow_rewrites(work, operation, lanes, result.bits),
                             result.poison);
    if (mask) {
        value.undef = mask;
        side->encoding->kept_mask = true;
    }
    if (operation.to == TYPE_PTR) {
        value.provenance = a.provenance;
        value.reach = a.reach;
        value.bits = term_sub(terms, value.bits, pointer_origin(side, value));
    }
    return value;
}

// Arithmetic in formats or modes that the rules do not describe.
static Scalar apply_opaquely(Work *work, uint32_t lane) {
    Terms *terms = work->side->terms;
    Opcode opcode = work->instr->opcode;
    SymbolicLane lanes[3];
    Term poison = work->side->encoding->no;
    for (uint32_t i = 0; i < work->count; i++) {
        Scalar input = resolved(work, i, lane);
        lanes[i] = (SymbolicLane){input.bits, input.poison};
        poison = term_or(terms, poison, input.poison);
    }
    uint64_t flags = work->flags;
    if ((flags & FLAGS_POISON) || opcode == OP_FPTOSI || opcode == OP_FPTOUI)
        poison = term_or(terms, poison, opaque(work, (flags & FLAGS_POISON) << 2 | 1, 1, lanes));
    uint32_t bits = type_scalar(work->type)->bits;
    return from_lane(work->side->encoding, opaque(work, (flags & ~FLAGS_POISON) << 2, bits, lanes),
                     poison);
}

// "'select' Instruction"
static Scalar select_lane(Work *work, uint32_t lane) {
    Scalar condition = resolved(work, 0, lane);
    Scalar value = scalar_select(work->side->encoding, condition.bits,
                                 work->operands[1].items[lane], work->operands[2].items[lane]);
    value.poison = term_or(work->side->terms, condition.poison, value.poison);
    return value;
}

// "'freeze' Instruction". What it makes of poison reaches nothing.
static Scalar freeze_lane(Work *work, TermMap *frozen, uint32_t lane) {
    Side *side = work->side;
    Terms *terms = side->terms;
    const Origin *origin = choice_origin(side, 0, lane);
    Scalar value = choice_renew(side, frozen, *lane_of(work, 0, lane), LIFE_FROZEN);
    Term about = term_concat(terms, value.poison, value.bits);
    uint32_t bits = value.bits->bits;
    Term free = term_or(terms, value.undef, term_sext(terms, value.poison, bits));
    if (term_is_false(free))
        return value;
    Term chosen = choice_new(side, CHOSEN_FREEZE, LIFE_FROZEN, about, bits, origin);
    Term mixed = term_or(terms, term_and(terms, value.bits, term_not(terms, value.undef)),
                         term_and(terms, chosen, value.undef));
    Scalar result = scalar_plain(side->encoding, term_ite(terms, value.poison, chosen, mixed));
    result.provenance = term_ite(terms, value.poison, result.provenance, value.provenance);
    result.reach = value.reach;
    side->encoding->approximate |= type_is_ptr(type_scalar(work->type));
    return result;
}

static Scalar gep_lane(Work *work, Type *source_type, uint32_t lane) {
    Scalar *inputs = ARENA_ARRAY(work->side->arena, Scalar, work->count);
    for (uint32_t i = 0; i < work->count; i++)
        inputs[i] = resolved(work, i, lane);
    return pointer_gep(work->side, inputs[0], work->type, source_type, work->flags, work->count - 1,
                       work->values + 1, inputs + 1);
}

// ---- Operations across lanes

typedef enum { FIELD_BITS, FIELD_UNDEF, FIELD_PROVENANCE } Field;

// The shared rule, on one field of the operands that are data. An index is always its bits.
static SymbolicLane *evaluate_field(Work *work, Field field, uint32_t data_count) {
    Side *side = work->side;
    const SymbolicLane **operands = ARENA_ARRAY(side->arena, const SymbolicLane *, work->count);
    for (uint32_t i = 0; i < work->count; i++) {
        SymbolicLane *lanes = ARENA_ARRAY(side->arena, SymbolicLane, work->operands[i].count + 1);
        for (uint32_t k = 0; k < work->operands[i].count; k++) {
            Scalar lane = i < data_count ? work->operands[i].items[k] : resolved(work, i, k);
            Term fields[] = {lane.bits, lane.undef, lane.provenance};
            lanes[k] = (SymbolicLane){fields[i < data_count ? field : FIELD_BITS], lane.poison};
        }
        operands[i] = lanes;
    }
    SymbolicLane *result = ARENA_ARRAY(side->arena, SymbolicLane, lanes_count(work->type));
    SymbolicContext context = context_of(work);
    work->about = side->encoding->no;
    for (uint32_t i = 0; !data_count && type_is_float(work->type) && i < work->count; i++)
        for (uint32_t k = 0; k < work->operands[i].count; k++)
            work->about = term_concat(side->terms, work->about, operands[i][k].bits);
    side_undefined(side, symbolic_evaluate(&context, work->instr, operands, result));
    return result;
}

static uint32_t data_operands(Opcode opcode) {
    switch (opcode) {
    case OP_BITCAST:
    case OP_EXTRACTELEMENT:
    case OP_EXTRACTVALUE:
        return 1;
    case OP_INSERTELEMENT:
    case OP_INSERTVALUE:
    case OP_SHUFFLEVECTOR:
        return 2;
    default:
        return 0;
    }
}

static Scalars across_lanes(Work *work) {
    Side *side = work->side;
    Opcode opcode = work->instr->opcode;
    uint32_t data_count = data_operands(opcode);
    Reach reach = 0;
    for (uint32_t i = 0; i < data_count; i++)
        for (uint32_t k = 0; k < work->operands[i].count; k++)
            reach |= work->operands[i].items[k].reach;
    const SymbolicLane *bits = evaluate_field(work, FIELD_BITS, data_count);
    const SymbolicLane *undef = data_count ? evaluate_field(work, FIELD_UNDEF, data_count) : NULL;
    const SymbolicLane *provenance =
        reach ? evaluate_field(work, FIELD_PROVENANCE, data_count) : NULL;
    Scalars result = {0};
    for (uint32_t i = 0, count = lanes_count(work->type); i < count; i++) {
        Scalar lane = from_lane(side->encoding, bits[i].bits, bits[i].poison);
        if (undef)
            lane.undef = undef[i].bits;
        if (provenance && !term_is_false(provenance[i].bits)) {
            lane.provenance = provenance[i].bits;
            lane.reach = reach;
        }
        VEC_PUSH(side->arena, &result, lane);
    }
    return result;
}

// ---- Entry points

static bool involves_floats(const Work *work) {
    return type_is_float(type_scalar(work->type)) ||
           (work->count && type_is_float(type_scalar(work->values[0]->type)));
}

static Scalars each_lane(Work *work, Opcode opcode, const Operation *operation, Type *source_type) {
    Side *side = work->side;
    Scalars result = {0};
    TermMap frozen = {0};
    uint32_t count = operand_layout(side->encoding, work->type).count;
    use_operands(work);
    for (uint32_t i = 0; i < count; i++) {
        Scalar lane;
        if (opcode == OP_SELECT)
            lane = select_lane(work, i);
        else if (opcode == OP_FREEZE)
            lane = freeze_lane(work, &frozen, i);
        else if (opcode == OP_GEP)
            lane = gep_lane(work, source_type, i);
        else if (opcode == OP_INTTOPTR)
            lane = pointer_from_integer(side, resolved(work, 0, i), type_scalar(work->type));
        else if (opcode == OP_BITCAST)
            lane = work->operands[0].items[i];
        else
            lane = operation ? apply_to_lane(work, *operation, i) : apply_opaquely(work, i);
        VEC_PUSH(side->arena, &result, lane);
    }
    return result;
}

static bool has_own_rule(Opcode opcode, const Type *type) {
    return opcode == OP_SELECT || opcode == OP_FREEZE || opcode == OP_GEP ||
           opcode == OP_INTTOPTR || (opcode == OP_BITCAST && type_is_ptr(type_scalar(type)));
}

Scalars compute_fast_math(Side *side, const Instr *instr, Scalars lanes) {
    if (!(instr->flags & (FLAG_NNAN | FLAG_NINF | FLAG_NSZ)))
        return lanes;
    LaneLayout layout = operand_layout(side->encoding, instr->value.type);
    Scalars result = {0};
    for (uint32_t i = 0; i < lanes.count; i++) {
        TypeKind format = layout.items[i].type->kind;
        if (!float_is_modelled(format))
            encoding_refuse(side->encoding, "fast-math flags on long floats are not modelled");
        Scalar lane = choice_resolve(side, lanes.items[i], LIFE_OPEN, choice_origin(side, 0, i));
        Work work = {.side = side, .lane = i, .about = lane.bits};
        SymbolicContext context = context_of(&work);
        SymbolicLane flagged = symbolic_fast_math(&context, instr->flags, format,
                                                  (SymbolicLane){lane.bits, lane.poison});
        VEC_PUSH(side->arena, &result, from_lane(side->encoding, flagged.bits, flagged.poison));
    }
    return result;
}

bool compute_instruction(Side *side, Scalars *result) {
    const Instr *instr = side->instr;
    Opcode opcode = instr->opcode;
    OpcodeForm form = opcode_table[opcode].form;
    bool is_call = opcode == OP_CALL;
    Work work = {.side = side,
                 .instr = instr,
                 .type = instr->value.type,
                 .flags = instr->flags,
                 .first = is_call,
                 .count = is_call ? instr->call->argument_count : instr->operand_count};
    work.values = ARENA_ARRAY(side->arena, const Value *, work.count);
    for (uint32_t i = 0; i < work.count; i++)
        work.values[i] = instr_operand(instr, work.first + i);
    Operation operation;
    bool exact = !side->encoding->survey->unusual_floats || !involves_floats(&work) ||
                 opcode == OP_FNEG || data_operands(opcode);
    if (has_own_rule(opcode, work.type)) {
        *result = each_lane(&work, opcode, NULL, instr->source_type);
        if (opcode == OP_SELECT)
            *result = compute_fast_math(side, instr, *result);
    } else if (exact && operation_of(instr, &operation)) {
        *result = each_lane(&work, opcode, &operation, NULL);
    } else if (exact && operation_covers(instr) && !operation_allows_rewrites(instr->flags)) {
        operand_layout(side->encoding, work.type);
        use_operands(&work);
        *result = across_lanes(&work);
    } else if (form != FORM_CALL && form != FORM_OTHER && opcode != OP_BITCAST &&
               involves_floats(&work)) {
        *result = each_lane(&work, opcode, NULL, NULL);
    } else {
        return false;
    }
    if (is_call || opcode == OP_INTTOPTR) {
        ValuePromises promises = promises_of_result(instr);
        *result = operand_promise(side, work.type, *result, &promises);
    }
    return true;
}

// The shared rule for a bitcast needs only types, so a loose instruction can stand for a constant.
static Scalars bitcast_expression(Work *work) {
    Use operand = {.value = (Value *)work->values[0]};
    Instr loose = {.value.type = (Type *)work->type,
                   .opcode = OP_BITCAST,
                   .operand_count = 1,
                   .operands = &operand};
    work->instr = &loose;
    use_operands(work);
    Scalars result = across_lanes(work);
    work->instr = NULL;
    return result;
}

Scalars compute_expression(Side *side, const Constant *expression) {
    Opcode opcode = expression->opcode;
    Work work = {.side = side,
                 .type = expression->value.type,
                 .flags = expression->flags,
                 .count = expression->operand_count,
                 .values = (const Value **)expression->operands};
    Operation operation;
    if (has_own_rule(opcode, work.type) && !expression->text)
        return each_lane(&work, opcode, NULL, expression->source_type);
    if (operation_of_constant(expression, &operation))
        return each_lane(&work, opcode, &operation, NULL);
    if (opcode == OP_BITCAST)
        return bitcast_expression(&work);
    encoding_refuse(side->encoding, "a constant %s%s is not modelled", opcode_table[opcode].name,
                    expression->text ? " with inrange" : "");
}
