// Counts with an integer where a float counter starts, steps and ends at whole numbers, and stays
// so small that no addition rounds.
#include "core/passes/indvars/indvars.h"
#include "core/rewrite/simplify.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    Instr *phi;
    Instr *next;
    int64_t start;
    int64_t step;
} FloatCounter;

// Negative zero is not one: no integer converts to it.
static bool read_whole(const Value *value, int64_t *whole) {
    double number;
    if (!fold_read_float(value, &number) || !(fabs(number) <= INT32_MAX) ||
        (number == 0 && signbit(number)))
        return false;
    *whole = (int64_t)number;
    return (double)*whole == number;
}

// Whether the compare decides an exit in every iteration, and for which result the loop goes on.
static bool is_exit_test(const IndVars *pass, const Loop *loop, const Instr *compare,
                         bool *stays_if) {
    const LoopForest *forest = pass->forest;
    const Instr *branch = value_has_one_use(&compare->value) ? compare->value.uses->user : NULL;
    if (!branch || branch->opcode != OP_BR || !loop_contains(forest, loop, branch->block) ||
        !dom_dominates(forest->tree, branch->block, loop_latch(forest, loop)))
        return false;
    *stays_if = loop_contains(forest, loop, instr_successor(branch, 0));
    return *stays_if != loop_contains(forest, loop, instr_successor(branch, 1));
}

// `stays` has the bits of an ordered float predicate.
static bool ends_exactly(const FloatCounter *counter, int64_t first, uint32_t stays,
                         int64_t bound) {
    int64_t exact = counter->phi->value.type->kind == TYPE_FLOAT ? 1 << 24 : INT32_MAX;
    if (MAX(llabs(counter->start), llabs(bound)) + 2 * llabs(counter->step) > exact)
        return false;
    if (stays == FCMP_ONE)
        return (bound - first) % counter->step == 0 && (bound - first) / counter->step >= 0;
    return !(stays & (counter->step > 0 ? FCMP_OGT : FCMP_OLT));
}

static void convert(IndVars *pass, const Loop *loop, const FloatCounter *counter, Instr *compare,
                    int64_t bound) {
    static const Predicate predicates[] = {
        [FCMP_OEQ] = ICMP_EQ,  [FCMP_OGT] = ICMP_SGT, [FCMP_OGE] = ICMP_SGE,
        [FCMP_OLT] = ICMP_SLT, [FCMP_OLE] = ICMP_SLE, [FCMP_ONE] = ICMP_NE};
    Type *type = type_int(function_module(pass->function), 32);
    Instr *phi = instr_new(pass->function, OP_PHI, type, 0);
    instr_insert(phi, loop->header, counter->phi);
    value_name_after(&phi->value, &counter->phi->value, ".int");
    Builder builder = builder_before(counter->next);
    Value *next =
        build_binary(&builder, OP_ADD, &phi->value, const_int(type, counter->step), FLAG_NSW);
    value_name_after(next, &counter->next->value, ".int");
    phi_add(phi, const_int(type, counter->start), loop_preheader(pass->forest, loop));
    phi_add(phi, next, loop_latch(pass->forest, loop));

    builder = builder_before(compare);
    Value *tested = instr_operand(compare, 0) == &counter->phi->value ? &phi->value : next;
    Value *test = build_compare(&builder, predicates[compare->predicate & FCMP_ORD], tested,
                                const_int(type, bound));
    value_name_after(test, &compare->value, ".int");
    indvars_replace(pass, compare, test, NULL);

    builder = indvars_after_phis(pass, loop);
    Value *converted = build_cast(&builder, OP_SITOFP, &phi->value, counter->phi->value.type);
    value_set_name(converted, "indvar.conv");
    indvars_replace(pass, counter->phi, converted, "indvars.float counters converted");
}

static bool try_tests_of(IndVars *pass, const Loop *loop, const FloatCounter *counter,
                         const Instr *tested, int64_t first) {
    for (const Use *use = tested->value.uses; use; use = use->next) {
        Instr *compare = use->user;
        uint32_t holds = compare->predicate & FCMP_ORD;
        int64_t bound;
        bool stays_if;
        if (compare->opcode == OP_FCMP && holds != FCMP_FALSE && holds != FCMP_ORD &&
            read_whole(instr_operand(compare, 1), &bound) &&
            is_exit_test(pass, loop, compare, &stays_if) &&
            ends_exactly(counter, first, stays_if ? holds : holds ^ FCMP_ORD, bound)) {
            convert(pass, loop, counter, compare, bound);
            return true;
        }
    }
    return false;
}

void indvars_convert_floats(IndVars *pass, const Loop *loop) {
    FOR_EACH_PHI (phi, loop->header) {
        if (!type_is_float(phi->value.type))
            continue;
        FloatCounter counter = {
            .phi = phi, .next = value_as_instr(phi_value_for(phi, loop_latch(pass->forest, loop)))};
        const Instr *next = counter.next;
        if (!next || (next->opcode != OP_FADD && next->opcode != OP_FSUB))
            continue;
        uint32_t own = next->opcode == OP_FADD && instr_operand(next, 1) == &phi->value;
        if (instr_operand(next, own) != &phi->value ||
            !read_whole(instr_operand(next, !own), &counter.step) || !counter.step ||
            !read_whole(phi_value_for(phi, loop_preheader(pass->forest, loop)), &counter.start))
            continue;
        if (next->opcode == OP_FSUB)
            counter.step = -counter.step;
        if (!try_tests_of(pass, loop, &counter, next, counter.start + counter.step))
            try_tests_of(pass, loop, &counter, phi, counter.start);
    }
}
