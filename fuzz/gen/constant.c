// Types and constants. A case keeps to a few types, and its constants echo one another, because
// optimizations fire on coincidences that independent draws would almost never give.
#include "fuzz/gen/state.h"

#include <float.h>
#include <math.h>

enum { MAX_DRAWN_ELEMENTS = 16 };

void gen_draw_types(Gen *g) {
    static const uint8_t usual[] = {32, 8, 8, 8, 16, 16, 32, 32, 64};
    static const uint8_t odd[] = {1, 2, 3, 4, 5, 7, 9, 11, 12, 17, 24, 31, 33, 40, 48, 63, 65, 128};
    for (uint32_t i = 0; i < COUNT_OF(g->int_types); i++) {
        bool is_odd = gen_sometimes(g, FEATURE_ODD_WIDTHS, 45);
        uint32_t bits = is_odd ? GEN_PICK(g, odd) : GEN_PICK(g, usual);
        if (i == 1 && gen_chance(g, 40))
            bits = 64;
        g->int_types[i] = type_int(g->module, bits);
    }
    g->favourite = OPCODE_COUNT;
    if (gen_chance(g, 50))
        g->favourite = gen_binary_opcode(g, g->int_types[0]);
    g->float_type = type_simple(g->module, gen_chance(g, 30) ? TYPE_DOUBLE : TYPE_FLOAT);
}

Type *gen_int_type(Gen *g) {
    static const uint8_t ranks[] = {0, 0, 0, 0, 0, 0, 1, 1, 1, 2};
    return g->int_types[GEN_PICK(g, ranks)];
}

static Type *scalar_number_type(Gen *g) {
    return gen_sometimes(g, FEATURE_FLOATS, 45) ? g->float_type : gen_int_type(g);
}

static Type *vector_of(Gen *g, Type *element) {
    static const uint8_t lanes[] = {2, 2, 2, 4, 4, 4, 1, 3, 8};
    uint32_t count = GEN_PICK(g, lanes);
    return type_vector(element, type_bits(element) * count > 256 ? 2 : count, false);
}

Type *gen_number_type(Gen *g) {
    Type *type = scalar_number_type(g);
    return gen_sometimes(g, FEATURE_VECTORS, 30) ? vector_of(g, type) : type;
}

Type *gen_simple_type(Gen *g) {
    static const uint8_t rare_floats[] = {TYPE_X86_FP80, TYPE_X86_FP80, TYPE_HALF, TYPE_FP128};
    if (gen_has(g, FEATURE_FLOATS) && gen_sometimes(g, FEATURE_ODD_WIDTHS, 20))
        return type_simple(g->module, GEN_PICK(g, rare_floats));
    if (!gen_sometimes(g, FEATURE_POINTER_VALUES, 25))
        return gen_number_type(g);
    Type *pointer = type_ptr(g->module, 0);
    return gen_sometimes(g, FEATURE_VECTORS, 20) ? vector_of(g, pointer) : pointer;
}

static Type *aggregate_type(Gen *g, bool may_nest) {
    Type *members[4];
    bool is_array = gen_chance(g, 40);
    uint32_t count = is_array ? 1 : 1 + gen_below(g, 3);
    count += !is_array && gen_chance(g, 50);
    uint32_t nested_percent = !may_nest ? 0 : gen_chance(g, 20) ? 50 : 10;
    for (uint32_t i = 0; i < count; i++)
        members[i] = gen_chance(g, nested_percent) ? aggregate_type(g, false) : gen_simple_type(g);
    if (gen_chance(g, 3))
        return is_array ? type_array(members[0], 0) : type_struct(g->module, members, 0, false);
    if (!is_array)
        return type_struct(g->module, members, count, gen_chance(g, 15));
    if (gen_chance(g, 25))
        return type_array(type_int(g->module, 8), 1 + gen_below(g, 16));
    return type_array(members[0], 1 + gen_below(g, 4));
}

Type *gen_type(Gen *g) {
    return gen_sometimes(g, FEATURE_AGGREGATES, 55) ? aggregate_type(g, true) : gen_simple_type(g);
}

static int64_t plain_number(Choices *choices, uint32_t bits) {
    bits = MIN(bits, 64);
    uint32_t kind = choose_below(choices, 20);
    if (kind < 4)
        return kind / 2;
    if (kind < 10)
        return choose_below(choices, 9);
    if (kind < 13)
        return -1 - (int64_t)choose_below(choices, kind == 12 ? 8 : 2);
    if (kind < 15)
        return (int64_t)choose_below(choices, 200) - 80;
    if (kind == 19)
        return sign_extend(choose_bits(choices), bits);
    // Near the signed limits, or near another power of two.
    uint32_t shift = kind < 17 ? bits - 1 : choose_below(choices, bits);
    static const int8_t nudges[] = {0, 0, 0, -1, -1, -1, 1, -2, -3, 2};
    return sign_extend((UINT64_C(1) << shift) + (uint64_t)CHOOSE_FROM(choices, nudges), bits);
}

static double plain_float(Choices *choices) {
    static const double special[] = {0.0,       -0.0,    1.0,     -1.0,   0.5,    INFINITY, NAN,
                                     -INFINITY, FLT_MAX, FLT_MIN, 0x1p24, 0x1p31, 0x1p-149, 0x1p53};
    if (choose_percent(choices, 40))
        return CHOOSE_FROM(choices, special);
    double number = (double)plain_number(choices, 8);
    return choose_percent(choices, 25) ? number / 4 : number;
}

static Value *plain_aggregate(Choices *choices, Type *type) {
    Value *elements[MAX_DRAWN_ELEMENTS];
    if (type->count > MAX_DRAWN_ELEMENTS || !type->count || type->scalable)
        return const_zero(type);
    bool is_splat = type_is_vector(type) && choose_percent(choices, 50);
    for (uint32_t i = 0; i < type->count; i++)
        elements[i] =
            is_splat && i ? elements[0] : gen_plain_constant(choices, type_member(type, i));
    return const_aggregate(type, elements);
}

Value *gen_plain_constant(Choices *choices, Type *type) {
    if (type_is_int(type))
        return const_int(type, plain_number(choices, type->bits));
    if (type->kind == TYPE_FLOAT || type->kind == TYPE_DOUBLE)
        return const_double(type, plain_float(choices));
    if (type_is_vector(type) || type_is_aggregate(type))
        return plain_aggregate(choices, type);
    return const_zero(type);
}

void gen_remember(Gen *g, int64_t number) {
    g->numbers[g->number_count++ % COUNT_OF(g->numbers)] = number;
}

int64_t gen_number(Gen *g, uint32_t bits) {
    if (g->number_count && gen_chance(g, 35)) {
        uint64_t echo = g->numbers[gen_below(g, MIN(g->number_count, COUNT_OF(g->numbers)))];
        static const int8_t nudges[] = {0, 0, 0, 0, 1, -1};
        echo += (uint64_t)GEN_PICK(g, nudges);
        return sign_extend(gen_chance(g, 12) ? -echo : echo, MIN(bits, 64));
    }
    int64_t number = plain_number(g->choices, bits);
    gen_remember(g, number);
    return number;
}

Value *gen_constant(Gen *g, Type *type, bool steady) {
    if (!steady && gen_sometimes(g, FEATURE_UNDEF, 18))
        return gen_chance(g, 35) ? const_poison(type) : const_undef(type);
    if (type_is_int(type))
        return const_int(type, gen_number(g, type->bits));
    return gen_plain_constant(g->choices, type);
}
