// Statements that compute: arithmetic from the opcode table, intrinsics from their shapes,
// comparisons, and parts of vectors and aggregates.
#include "fuzz/gen/state.h"

// ---- Flags

uint32_t gen_allowed_flags(const Instr *instr, int llvm_version) {
    static const struct {
        uint8_t opcode;
        uint8_t since;
        uint32_t flags;
    } newcomers[] = {
        {OP_OR, 18, FLAG_DISJOINT},   {OP_ZEXT, 18, FLAG_NNEG},
        {OP_UITOFP, 19, FLAG_NNEG},   {OP_TRUNC, 19, FLAGS_WRAP},
        {OP_ICMP, 20, FLAG_SAMESIGN}, {OP_FPTRUNC, 20, FLAGS_FAST},
        {OP_FPEXT, 20, FLAGS_FAST},   {OP_GEP, 19, FLAG_NUSW | FLAG_NUW},
    };
    uint32_t flags = opcode_table[instr->opcode].flags & (FLAGS_POISON | FLAGS_FAST);
    if (instr->opcode == OP_INVOKE ||
        (instr->opcode != OP_FCMP && !type_is_float(type_scalar(instr->value.type))))
        flags &= ~FLAGS_FAST;
    for (uint32_t i = 0; llvm_version && i < COUNT_OF(newcomers); i++)
        if (newcomers[i].opcode == instr->opcode && llvm_version < newcomers[i].since)
            flags &= ~newcomers[i].flags;
    return flags;
}

uint32_t gen_random_flags(Choices *choices, const Instr *instr, int llvm_version) {
    uint32_t allowed = gen_allowed_flags(instr, llvm_version);
    // The flags that license a different result leave little to check.
    if ((allowed & FLAGS_FAST) && !choose_percent(choices, 10))
        allowed &= FLAGS_POISON;
    uint32_t flags = 0;
    for (; allowed; allowed &= allowed - 1)
        if (choose_below(choices, 2))
            flags |= allowed & -allowed;
    return flags & FLAG_INBOUNDS ? flags | FLAG_NUSW : flags;
}

Value *gen_flagged(Gen *g, Value *value) {
    Instr *instr = value_as_instr(value);
    bool is_opaque = type_is_float(type_scalar(value->type)) && !type_is_computable(value->type);
    if (instr && !is_opaque && opcode_table[instr->opcode].flags &&
        gen_sometimes(g, FEATURE_FLAGS, 55))
        instr->flags |= gen_random_flags(g->choices, instr, g->llvm_version);
    return value;
}

// ---- Operands

// The operand that decides an instruction's type.
static Value *lead_operand(Gen *g, OperandClass class, bool steady) {
    Want want = {.class = class, .steady = steady, .scalar = steady};
    want.counted = class == CLASS_INT && gen_chance(g, 45);
    const Item *item = gen_find(g, want);
    want.counted = false;
    if (!item || (item->value->type->bits == 1 && gen_chance(g, 80)))
        item = gen_find(g, want);
    if (item)
        return item->value;
    Type *type = class == CLASS_FLOAT ? g->float_type : gen_int_type(g);
    return gen_value(g, (Want){.type = type, .steady = steady});
}

Value *gen_lead_number(Gen *g, bool steady) {
    return lead_operand(g, gen_sometimes(g, FEATURE_FLOATS, 35) ? CLASS_FLOAT : CLASS_INT, steady);
}

static Value *other_operand(Gen *g, Type *type, bool steady) {
    if (gen_chance(g, 45))
        return gen_constant(g, type, steady);
    return gen_value(g, (Want){.type = type, .steady = steady, .invariant = gen_chance(g, 35)});
}

static Value *call_binary(Gen *g, Intrinsic intrinsic, Value *left, Value *right) {
    return &build_intrinsic(&g->at, intrinsic, left->type, (Value *[]){left, right}, 2)->value;
}

// Something like `value` that is not zero, and mostly not -1.
static Value *safe_divisor(Gen *g, Value *value) {
    Type *type = value->type;
    Value *one = const_int(type, 1);
    if (!value_is_local(value) || gen_facts(g, value).doubtful || type_scalar(type)->bits < 3) {
        const Wide *number = const_as_int(value);
        if (number && (!wide_is_zero(*number) || gen_sometimes(g, FEATURE_RAW_DIVISORS, 15)))
            return value;
        return const_int(type, 1 + 2 * gen_below(g, 4));
    }
    if (gen_sometimes(g, FEATURE_RAW_DIVISORS, 40))
        return value;
    switch (gen_below(g, 4)) {
    case 0:
        return gen_offer(g, build_binary(&g->at, OP_OR, value, one, 0));
    case 1:
        return gen_offer(g, call_binary(g, INTRINSIC_UMAX, value, one));
    case 2:
        value = build_binary(&g->at, OP_LSHR, value, one, 0);
        return gen_offer(g, build_binary(&g->at, OP_ADD, value, one, 0));
    default:
        value = build_select(&g->at, build_compare(&g->at, ICMP_EQ, value, const_zero(type)), one,
                             value);
        return gen_offer(g, value);
    }
}

static Value *safe_shift(Gen *g, Value *value) {
    uint32_t bits = type_scalar(value->type)->bits;
    if (!value_is_local(value))
        return const_int(value->type, gen_below(g, gen_chance(g, 50) ? bits : MIN(bits, 4)));
    if (gen_chance(g, 35))
        return value;
    uint32_t mask = (1U << (31 - __builtin_clz(bits))) - 1;
    return build_binary(&g->at, OP_AND, value, const_int(value->type, mask), 0);
}

static bool is_shift(Opcode opcode) {
    return opcode == OP_SHL || opcode == OP_LSHR || opcode == OP_ASHR;
}

Value *gen_right_operand(Gen *g, Opcode opcode, Value *value) {
    if (opcode_table[opcode].effects & TRAPS)
        return safe_divisor(g, value);
    return is_shift(opcode) ? safe_shift(g, value) : value;
}

Value *gen_binary(Gen *g, Opcode opcode, Value *left, Value *right) {
    right = gen_right_operand(g, opcode, right);
    if (!(opcode_table[opcode].effects & TRAPS) && !is_shift(opcode) && gen_chance(g, 15))
        return gen_offer(g, gen_flagged(g, build_binary(&g->at, opcode, right, left, 0)));
    return gen_offer(g, gen_flagged(g, build_binary(&g->at, opcode, left, right, 0)));
}

Opcode gen_binary_opcode(Gen *g, const Type *type) {
    static const uint8_t affine[] = {OP_ADD, OP_ADD, OP_ADD, OP_ADD,
                                     OP_SUB, OP_SUB, OP_MUL, OP_UDIV};
    OperandClass class = type_is_float(type_scalar(type)) ? CLASS_FLOAT : CLASS_INT;
    if (class == CLASS_INT && g->favourite != OPCODE_COUNT && gen_chance(g, 40))
        return g->favourite;
    if (class == CLASS_INT && !gen_chance(g, 50))
        return GEN_PICK(g, affine);
    uint8_t opcodes[OPCODE_COUNT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < OPCODE_COUNT; i++)
        if (opcode_table[i].form == FORM_BINARY && opcode_table[i].operand_class == class)
            opcodes[count++] = (uint8_t)i;
    return opcodes[gen_below(g, count)];
}

Value *gen_derive(Gen *g, Value *value) {
    Type *scalar = type_scalar(value->type);
    if (!type_is_computable(scalar))
        return value;
    if (type_is_float(scalar) && gen_chance(g, 25))
        return gen_offer(g, gen_flagged(g, build_unary(&g->at, OP_FNEG, value)));
    Opcode opcode = gen_binary_opcode(g, value->type);
    bool steady = !gen_facts(g, value).doubtful;
    Value *other = gen_chance(g, 6) ? value : other_operand(g, value->type, steady);
    return gen_binary(g, opcode, value, other);
}

void gen_arithmetic(Gen *g) {
    Value *value = gen_lead_number(g, false);
    if (gen_chance(g, 4))
        gen_offer(g, build_unary(&g->at, OP_FREEZE, value));
    else if (gen_sometimes(g, FEATURE_UNDEF, 10))
        gen_binary(g, gen_binary_opcode(g, value->type), value, const_undef(value->type));
    else
        value = gen_derive(g, value);
    // As an index is widened for an address.
    if (type_is_int(value->type) && value->type->bits < 64 && gen_facts(g, value).counted &&
        gen_chance(g, 20))
        gen_offer(g, gen_flagged(g, build_resize(&g->at, value, type_int(g->module, 64),
                                                 gen_chance(g, 50))));
}

// ---- Conversions

static void convert_bits(Gen *g, Value *value) {
    Type *from = value->type;
    uint32_t bits = (uint32_t)type_bits(from);
    Type *to = type_int(g->module, bits);
    if (from == to && (bits == 32 || bits == 64) && gen_has(g, FEATURE_FLOATS))
        to = type_simple(g->module, bits == 32 ? TYPE_FLOAT : TYPE_DOUBLE);
    else if (from == to && bits % 2 == 0 && gen_has(g, FEATURE_VECTORS))
        to = type_vector(type_int(g->module, bits / 2), 2, false);
    if (to != from)
        gen_offer(g, build_cast(&g->at, OP_BITCAST, value, to));
}

void gen_conversion(Gen *g) {
    Value *value = gen_lead_number(g, false);
    if (!value->type->scalable && gen_chance(g, 12)) {
        convert_bits(g, value);
        return;
    }
    Type *from = type_scalar(value->type);
    Type *to = gen_sometimes(g, FEATURE_FLOATS, 25) ? g->float_type : gen_int_type(g);
    if (to == from && type_is_int(from))
        to = type_int(g->module, from->bits >= 64 ? 32 : gen_chance(g, 60) ? 64 : 2 * from->bits);
    else if (to == from)
        to = type_simple(g->module, from->kind == TYPE_FLOAT ? TYPE_DOUBLE : TYPE_FLOAT);
    bool is_signed = gen_chance(g, 50);
    bool shrinks = to->bits < from->bits;
    Opcode opcode;
    if (type_is_int(from) && type_is_int(to))
        opcode = shrinks ? OP_TRUNC : is_signed ? OP_SEXT : OP_ZEXT;
    else if (type_is_int(from))
        opcode = is_signed ? OP_SITOFP : OP_UITOFP;
    else if (type_is_int(to))
        opcode = is_signed ? OP_FPTOSI : OP_FPTOUI;
    else
        opcode = shrinks ? OP_FPTRUNC : OP_FPEXT;
    to = type_with_scalar(value->type, to);
    gen_offer(g, gen_flagged(g, build_cast(&g->at, opcode, value, to)));
}

// ---- Comparisons

Predicate gen_predicate(Gen *g, const Type *type) {
    if (type_is_float(type_scalar(type)))
        return gen_below(g, FCMP_TRUE + 1);
    return ICMP_EQ + gen_below(g, ICMP_SLE - ICMP_EQ + 1);
}

Value *gen_compare(Gen *g, Predicate predicate, Value *left, Value *right) {
    Value *result = gen_chance(g, 15)
                        ? build_compare(&g->at, predicate_swapped(predicate), right, left)
                        : build_compare(&g->at, predicate, left, right);
    return gen_offer(g, gen_chance(g, 50) ? gen_flagged(g, result) : result);
}

static Value *compare_with_any(Gen *g, Value *left, bool steady) {
    Value *right =
        gen_chance(g, 20) ? const_zero(left->type) : other_operand(g, left->type, steady);
    // Tests against one bound are likely to imply one another.
    if (g->latest_bound && g->latest_bound->type == left->type && gen_chance(g, 25))
        right = g->latest_bound;
    if (right == left)
        right = gen_constant(g, left->type, steady);
    if (const_as_int(right))
        g->latest_bound = right;
    return gen_compare(g, gen_predicate(g, left->type), left, right);
}

Value *gen_combine(Gen *g, Opcode opcode, Value *a, Value *b) {
    if (gen_chance(g, 50))
        return build_binary(&g->at, opcode, a, b, 0);
    bool both = opcode == OP_AND;
    Value *fixed = const_int(a->type, both ? 0 : -1);
    return build_select(&g->at, a, both ? b : fixed, both ? fixed : b);
}

static Value *combine(Gen *g, Value *a, Value *b) {
    Opcode opcode = gen_chance(g, 50) ? OP_OR : OP_AND;
    return gen_offer(g, gen_combine(g, opcode, a, b));
}

Value *gen_condition(Gen *g) {
    Want want = {.type = type_int(g->module, 1), .steady = true};
    const Item *old = gen_chance(g, 40) ? gen_find(g, want) : NULL;
    Value *echo = old && gen_chance(g, 30) ? gen_echo_test(g, old->value) : NULL;
    if (echo)
        return gen_chance(g, 20) ? combine(g, old->value, echo) : echo;
    if (old && !gen_chance(g, 20))
        return old->value;
    if (gen_chance(g, 4))
        return const_bool(g->module, gen_chance(g, 50));
    Value *fresh = compare_with_any(g, gen_lead_number(g, true), true);
    return old ? combine(g, old->value, fresh) : fresh;
}

void gen_comparison(Gen *g) {
    Value *result = compare_with_any(g, gen_lead_number(g, false), false);
    if (!gen_chance(g, 50))
        return;
    Type *type = type_with_scalar(result->type, gen_int_type(g));
    gen_offer(g, build_resize(&g->at, result, type, gen_chance(g, 30)));
}

void gen_select_between(Gen *g, Value *a, Value *b, uint32_t decided_percent) {
    Value *condition = gen_chance(g, decided_percent) ? const_bool(g->module, gen_chance(g, 50))
                       : gen_chance(g, 15) ? gen_existing(g, (Want){.type = type_int(g->module, 1)})
                                           : gen_condition(g);
    bool swap = gen_chance(g, 50);
    gen_offer(g, gen_flagged(g, build_select(&g->at, condition, swap ? b : a, swap ? a : b)));
}

void gen_selection(Gen *g) {
    Value *a = gen_lead_number(g, false);
    Value *b = other_operand(g, a->type, false);
    if (gen_chance(g, 25)) // a minimum or a maximum, spelt out
        gen_offer(g, build_select(&g->at, gen_compare(g, gen_predicate(g, a->type), a, b), a, b));
    else
        gen_select_between(g, a, b, 2);
}

void gen_assumption(Gen *g) {
    Type *nothing = type_simple(g->module, TYPE_VOID);
    const Item *pointer =
        gen_find(g, (Want){.type = type_ptr(g->module, 0), .size = 1, .steady = true});
    if (!pointer || gen_chance(g, 30)) {
        // Only about an input: an assumption about anything else may never hold.
        const Item *input = g->root_count ? g->roots[gen_below(g, g->root_count)] : NULL;
        if (!input || !type_is_int(input->value->type) || input->facts.doubtful)
            return;
        Value *holds = compare_with_any(g, input->value, true);
        build_intrinsic(&g->at, INTRINSIC_ASSUME, nothing, &holds, 1);
        return;
    }
    Value *truth = const_bool(g->module, true);
    Value *operands[] = {pointer->value, const_int(type_int(g->module, 64), pointer->facts.align)};
    BundleSpec bundle = gen_chance(g, 50) ? (BundleSpec){"align", operands, 2}
                                          : (BundleSpec){"nonnull", operands, 1};
    Type *type = type_function(nothing, &truth->type, 1, false);
    build_call(&g->at,
               &(CallSpec){.callee = &intrinsic_declare(INTRINSIC_ASSUME, type)->global.value,
                           .arguments = &truth,
                           .argument_count = 1,
                           .bundles = &bundle,
                           .bundle_count = 1});
}

// ---- What loops can hoist

static void chain_offsets(Gen *g, Value *pointer, Value *varying) {
    Value *offsets[] = {varying, gen_existing(g, (Want){.type = varying->type, .invariant = true})};
    Type *element = type_int(g->module, 8U << gen_below(g, 3));
    for (uint32_t i = 0; i < 2; i++)
        pointer = gen_flagged(g, build_gep(&g->at, element, pointer, &offsets[i], 1, 0));
    gen_offer(g, pointer);
}

// A varying value meets two invariant ones in turn, which invites reassociation.
void gen_chain(Gen *g) {
    Value *varying = gen_lead_number(g, false);
    const Item *base =
        type_is_int(varying->type) && gen_chance(g, 15)
            ? gen_find(g,
                       (Want){.type = type_ptr(g->module, 0), .invariant = true, .lasting = true})
            : NULL;
    if (base) {
        chain_offsets(g, base->value, varying);
        return;
    }
    Value *fixed[2];
    for (uint32_t i = 0; i < 2; i++)
        fixed[i] = gen_chance(g, 50)
                       ? gen_constant(g, varying->type, true)
                       : gen_existing(g, (Want){.type = varying->type, .invariant = true});
    Opcode opcode = gen_binary_opcode(g, varying->type);
    uint32_t way = gen_below(g, 5);
    if (way == 4) {
        Predicate predicate = gen_predicate(g, varying->type);
        Value *a = gen_compare(g, predicate, varying, fixed[0]);
        combine(g, a, gen_compare(g, predicate, varying, fixed[1]));
        return;
    }
    Value *middle = gen_binary(g, opcode, varying, fixed[0]);
    if (way < 2)
        gen_binary(g, opcode, middle, fixed[1]);
    else
        gen_compare(g, gen_predicate(g, varying->type), middle, fixed[1]);
}

void gen_invariant(Gen *g) {
    static void (*const kinds[])(Gen *) = {gen_arithmetic, gen_arithmetic, gen_arithmetic, gen_load,
                                           gen_load,       gen_intrinsic,  gen_conversion, gen_call,
                                           gen_selection,  gen_pointer};
    void (*write)(Gen *) = GEN_PICK(g, kinds);
    const Item *before = g->pool;
    g->only_invariants = write != gen_call;
    write(g);
    g->only_invariants = false;
    if (g->pool != before && g->pool && gen_chance(g, 40))
        gen_derive(g, g->pool->value);
}

// ---- Intrinsics

static bool intrinsic_is_usable(const Gen *g, Intrinsic intrinsic, const Type *type) {
    const IntrinsicInfo *info = &intrinsic_table[intrinsic];
    const Type *scalar = type_scalar(type);
    const char *letters = type_is_int(scalar) ? "IBNoe" : "FWNce";
    if (info->kind != INTRINSIC_KIND_PURE || !strchr(info->shape + 1, letters[0]) ||
        info->shape[strspn(info->shape, letters)])
        return false;
    if (info->shape[0] == 'e' && !type_is_vector(type))
        return false;
    if (intrinsic == INTRINSIC_SCMP || intrinsic == INTRINSIC_UCMP)
        return g->llvm_version >= 19;
    if (intrinsic == INTRINSIC_REDUCE_FMAXIMUM || intrinsic == INTRINSIC_REDUCE_FMINIMUM)
        return g->llvm_version >= 17;
    return intrinsic != INTRINSIC_BSWAP || scalar->bits % 16 == 0;
}

static Type *shape_type(Gen *g, char letter, Type *overloaded) {
    Type *bit = type_int(g->module, 1);
    switch (letter) {
    case 'B':
        return bit;
    case 'W':
        return type_int(g->module, 32);
    case 'e':
        return type_scalar(overloaded);
    case 'c':
        return type_with_scalar(overloaded, bit);
    case 'o':
        return type_struct(g->module, (Type *[]){overloaded, type_with_scalar(overloaded, bit)}, 2,
                           false);
    case 'N': {
        Type *type = gen_int_type(g);
        return type_with_scalar(overloaded, type->bits < 2 ? type_int(g->module, 8) : type);
    }
    default:
        return overloaded;
    }
}

void gen_intrinsic(Gen *g) {
    Value *lead = gen_lead_number(g, false);
    Intrinsic intrinsic = INTRINSIC_OTHER + 1 + gen_below(g, INTRINSIC_PTRMASK - INTRINSIC_OTHER);
    for (uint32_t tries = 0; !intrinsic_is_usable(g, intrinsic, lead->type); tries++) {
        if (tries == 6)
            return;
        intrinsic = INTRINSIC_OTHER + 1 + gen_below(g, INTRINSIC_PTRMASK - INTRINSIC_OTHER);
    }
    const char *shape = intrinsic_table[intrinsic].shape;
    Value *arguments[4];
    uint32_t count = 0;
    for (const char *letter = shape + 1; *letter; letter++, count++) {
        Type *type = shape_type(g, *letter, lead->type);
        if (*letter == 'B' || *letter == 'W')
            arguments[count] = const_int(type, gen_below(g, *letter == 'B' ? 2 : 1024));
        else if (type == lead->type && (!count || arguments[0]->type != type))
            arguments[count] = lead;
        else
            arguments[count] = other_operand(g, type, false);
    }
    Type *result = shape_type(g, shape[0], lead->type);
    Value *call =
        gen_flagged(g, &build_intrinsic(&g->at, intrinsic, result, arguments, count)->value);
    if (shape[0] != 'o') {
        gen_offer(g, call);
        return;
    }
    uint32_t parts = 1 + gen_below(g, 3);
    for (uint32_t i = 0; i < 2; i++)
        if ((parts >> i) & 1)
            gen_offer(g, build_extract_value(&g->at, call, &i, 1));
}

// ---- Vectors and aggregates

static void vector_element(Gen *g, Value *vector) {
    Type *type = vector->type;
    uint32_t lanes = (uint32_t)type->count;
    Value *index = gen_chance(g, 15) ? lead_operand(g, CLASS_INT, true)
                                     : const_int(type_int(g->module, 32), gen_below(g, lanes));
    uint32_t way = gen_below(g, 5);
    if (way < 2) {
        gen_offer(g, build_extract_element(&g->at, vector, index));
    } else if (way < 4) {
        Value *element = gen_value(g, (Want){.type = type->element, .lasting = true});
        gen_offer(g, build_insert_element(&g->at, vector, element, index));
    } else {
        int32_t mask[4];
        uint32_t count = lanes <= 4 && !gen_chance(g, 30) ? lanes : 1 + gen_below(g, 4);
        for (uint32_t i = 0; i < count; i++)
            mask[i] = gen_sometimes(g, FEATURE_UNDEF, 10) ? -1 : (int32_t)gen_below(g, 2 * lanes);
        Value *other = other_operand(g, type, false);
        gen_offer(g, build_shuffle(&g->at, vector, other, mask, count));
    }
}

void gen_element(Gen *g) {
    const Item *item = NULL;
    for (uint32_t tries = 0; tries < 3 && (!item || item->value->type->kind < TYPE_VECTOR); tries++)
        item = gen_find(g, (Want){0});
    Type *type = item && item->value->type->kind >= TYPE_VECTOR ? item->value->type : gen_type(g);
    if ((!type_is_vector(type) && !type_is_aggregate(type)) || !type->count || type->scalable ||
        type_is_reference(type))
        return;
    Value *whole = gen_existing(g, (Want){.type = type});
    if (type_is_vector(type)) {
        vector_element(g, whole);
        return;
    }
    uint32_t index = gen_below(g, (uint32_t)MIN(type->count, 64));
    if (value_is_local(whole) && !gen_chance(g, 40)) {
        gen_offer(g, build_extract_value(&g->at, whole, &index, 1));
        return;
    }
    Value *element = gen_value(g, (Want){.type = type_member(type, index), .lasting = true});
    gen_offer(g, build_insert_value(&g->at, whole, element, &index, 1));
}
