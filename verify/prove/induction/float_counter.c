#include "verify/prove/induction/float_counter.h"

#include "core/ir/builder.h"
#include "core/ir/clone.h"
#include "verify/semantics/float.h"

typedef struct {
    Instr *phi;
    Instr *next;

    int64_t start;
    int64_t step;
} FloatCounter;
typedef VEC(FloatCounter) CounterList;

// Integers up to this magnitude are exact, and fit 32 bits.
static int64_t exact_limit(const Type *type) {
    return MIN(INT64_C(2) << float_fraction_bits(type->kind), INT32_MAX);
}

// Negative zero is not one: no integer converts to it.
static bool is_integer(const Value *value, int64_t *integer) {
    if (!const_is(value, CONST_FLOAT))
        return false;
    double number = float_to_double(value->type->kind, wide_low(value_as_constant(value)->bits));
    if (!(fabs(number) <= (double)exact_limit(value->type)) || number != trunc(number) ||
        (number == 0 && signbit(number)))
        return false;
    *integer = (int64_t)number;
    return true;
}

static bool is_counter(Instr *phi, FloatCounter *counter) {
    if (!float_is_modelled(phi->value.type->kind))
        return false;
    Value *inputs[2] = {0}; // the next value and the start
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        Value *input = instr_operand(phi, i), **known = &inputs[const_is(input, CONST_FLOAT)];
        if (*known && *known != input)
            return false;
        *known = input;
    }
    Instr *next = inputs[0] && inputs[1] ? value_as_instr(inputs[0]) : NULL;
    *counter = (FloatCounter){.phi = phi, .next = next};
    if (!next || (next->opcode != OP_FADD && next->opcode != OP_FSUB))
        return false;
    uint32_t own = next->opcode == OP_FADD && instr_operand(next, 1) == &phi->value;
    if (instr_operand(next, own) != &phi->value ||
        !is_integer(instr_operand(next, !own), &counter->step))
        return false;
    counter->step = next->opcode == OP_FADD ? counter->step : -counter->step;
    return is_integer(inputs[1], &counter->start);
}

static uint64_t key_of(const FloatCounter *counter) {
    return hash_mix(hash_mix(counter->phi->value.type->kind, counter->start), counter->step);
}

// Neither operand is NaN, so ordered and unordered agree. False for the constant predicates.
static bool integer_predicate(Predicate from, Predicate *to) {
    static const Predicate by_outcomes[] = {[1] = ICMP_EQ, ICMP_SGT, ICMP_SGE,
                                            ICMP_SLT,      ICMP_SLE, ICMP_NE};
    uint32_t outcomes = (from - FCMP_FALSE) & 7;
    if (outcomes == 0 || outcomes == 7)
        return false;
    *to = by_outcomes[outcomes];
    return true;
}

// Flags are dropped on the way, and the poison of a conversion that does not fit. That only takes
// behaviours from the source.
static void replace_float(Instr *old, Value *integer, Instr *before) {
    FOR_EACH_USE (use, &old->value) {
        Instr *user = use->user;
        Builder builder = builder_before(user);
        Predicate predicate;
        int64_t limit;
        if (user->opcode == OP_FPTOSI || user->opcode == OP_FPTOUI)
            value_replace_uses(&user->value, build_resize(&builder, integer, user->value.type,
                                                          user->opcode == OP_FPTOSI));
        else if (user->opcode == OP_FCMP &&
                 is_integer(instr_operand(user, !use_index(use)), &limit) &&
                 integer_predicate(use_index(use) ? predicate_swapped(user->predicate)
                                                  : user->predicate,
                                   &predicate))
            value_replace_uses(&user->value, build_compare(&builder, predicate, integer,
                                                           const_int(integer->type, limit)));
    }
    Builder builder = builder_before(before);
    value_replace_uses(&old->value, build_cast(&builder, OP_SITOFP, integer, old->value.type));
}

// Returns the test that the counter and its successor are exact.
static const Instr *convert(const FloatCounter *counter) {
    Block *header = counter->phi->block;
    Module *module = function_module(header->function);
    Type *narrow = type_int(module, 32), *wide = type_int(module, 64);
    Instr *phi = build_phi(header, narrow, counter->phi->operand_count),
          *body = block_insertion_point(header);
    phi->value.name = counter->phi->value.name;
    Builder builder = builder_before(body);
    int64_t limit = exact_limit(counter->phi->value.type);
    int64_t least = -limit - MIN(counter->step, 0), most = limit - MAX(counter->step, 0);
    Value *extended = build_cast(&builder, OP_SEXT, &phi->value, wide);
    Value *above = build_binary(&builder, OP_SUB, extended, const_int(wide, least), 0);
    Instr *exact =
        value_as_instr(build_compare(&builder, ICMP_ULE, above, const_int(wide, most - least)));
    // The product may run the header in several places, and tells them apart only for a used value.
    build_binary(&builder, OP_AND, &exact->value, &exact->value, 0);
    builder = builder_before(counter->next);
    Value *next = build_binary(&builder, OP_ADD, &phi->value, const_int(narrow, counter->step), 0);
    for (uint32_t i = 0; i < counter->phi->operand_count; i++)
        phi_add(phi,
                instr_operand(counter->phi, i) == &counter->next->value
                    ? next
                    : const_int(narrow, counter->start),
                counter->phi->incoming[i]);
    replace_float(counter->next, next, counter->next);
    replace_float(counter->phi, &phi->value, exact);
    instr_erase(counter->next);
    instr_erase(counter->phi);
    return exact;
}

static CounterList counters_not_among(Arena *arena, const Function *function, const Map *others) {
    CounterList found = {0};
    FloatCounter counter;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_PHI (phi, block)
            if (is_counter(phi, &counter) && !map_get(others, key_of(&counter)) &&
                block_insertion_point(block))
                VEC_PUSH(arena, &found, counter);
    return found;
}

IntegerCounters float_counters_convert(Arena *arena, const Function *source,
                                       const Function *target) {
    Map kept = {0};
    CounterList list = counters_not_among(arena, target, &kept);
    for (uint32_t i = 0; i < list.count; i++)
        map_put(arena, &kept, key_of(&list.items[i]), &list.items[i]);
    IntegerCounters result = {0};
    if (!counters_not_among(arena, source, &kept).count)
        return result;
    result.source = function_clone(source);
    list = counters_not_among(arena, result.source, &kept);
    for (uint32_t i = 0; i < list.count; i++)
        VEC_PUSH(arena, &result.exact, convert(&list.items[i]));
    return result;
}
