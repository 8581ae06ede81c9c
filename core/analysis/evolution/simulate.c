// Runs the first iterations of a loop on constants, for values that have no closed form: those that
// multiply, shift or compute with floats. It takes only the few instructions that one value needs.
#include "core/analysis/evolution/internal.h"
#include "core/rewrite/simplify.h"

enum { ITERATION_LIMIT = 100, SLICE_LIMIT = 24, OPERAND_LIMIT = 3 };

typedef struct {
    Scev *scev;
    const Loop *loop;
    const TripCounts *trips;
    Instr *slice[SLICE_LIMIT]; // each after its operands, but for the phis
    Value *values[SLICE_LIMIT];
    uint32_t count;
} Simulation;

static bool is_number(const Value *value) {
    return value && (const_is(value, CONST_INT) || const_is(value, CONST_FLOAT));
}

static uint32_t place_of(const Simulation *s, const Value *value) {
    uint32_t place = 0;
    while (place < s->count && &s->slice[place]->value != value)
        place++;
    return place;
}

static Value *current(const Simulation *s, Value *value) {
    uint32_t place = place_of(s, value);
    return place < s->count ? s->values[place] : value;
}

static bool take(Simulation *s, Value *value, uint32_t depth) {
    Instr *instr = value_as_instr(value);
    if (!instr || place_of(s, value) < s->count)
        return instr || is_number(value);
    if (!depth || !loop_contains(s->scev->forest, s->loop, instr->block))
        return false;
    if (instr->opcode == OP_PHI) {
        if (instr->block != s->loop->header ||
            !is_number(phi_value_for(instr, s->trips->preheader)))
            return false;
    } else if (opcode_table[instr->opcode].form > FORM_COMPARE && instr->opcode != OP_SELECT) {
        return false;
    }
    for (uint32_t i = 0; instr->opcode != OP_PHI && i < instr->operand_count; i++) {
        if (!take(s, instr_operand(instr, i), depth - 1))
            return false;
    }
    if (s->count == SLICE_LIMIT)
        return false;
    s->slice[s->count++] = instr;
    return true;
}

static bool start(Simulation *s, Scev *scev, const Loop *loop, Value *wanted) {
    s->scev = scev;
    s->loop = loop;
    s->trips = scev_trips(scev, loop);
    s->count = 0;
    bool taken = s->trips->latch && take(s, wanted, SLICE_LIMIT);
    for (uint32_t i = 0; taken && i < s->count; i++) {
        if (s->slice[i]->opcode == OP_PHI)
            taken = take(s, phi_value_for(s->slice[i], s->trips->latch), SLICE_LIMIT);
    }
    return taken;
}

// What cannot be folded is NULL, and so is all that depends on it.
static void run_iteration(Simulation *s, bool is_first) {
    Value *carried[SLICE_LIMIT] = {0};
    for (uint32_t i = 0; i < s->count; i++) {
        if (s->slice[i]->opcode == OP_PHI)
            carried[i] = is_first ? phi_value_for(s->slice[i], s->trips->preheader)
                                  : current(s, phi_value_for(s->slice[i], s->trips->latch));
    }
    for (uint32_t i = 0; i < s->count; i++) {
        const Instr *instr = s->slice[i];
        Value *operands[OPERAND_LIMIT] = {0};
        bool folds = instr->opcode != OP_PHI;
        for (uint32_t k = 0; folds && k < instr->operand_count; k++) {
            operands[k] = current(s, instr_operand(instr, k));
            folds = is_number(operands[k]);
        }
        s->values[i] = folds ? simplify_with_operands(instr, operands) : carried[i];
    }
}

const Poly *simulate_exit(Scev *scev, const Loop *loop, Value *condition, bool stays_if) {
    Simulation s;
    if (!start(&s, scev, loop, condition))
        return NULL;
    for (uint32_t iteration = 0; iteration <= ITERATION_LIMIT; iteration++) {
        run_iteration(&s, !iteration);
        const Value *result = current(&s, condition);
        if (!is_number(result))
            return NULL;
        if (const_is_zero(result) == stays_if)
            return poly_constant(&scev->algebra, iteration);
    }
    return NULL;
}

Value *scev_simulate(Scev *scev, const Loop *loop, Value *value, const Poly *iteration) {
    Simulation s;
    if (!poly_is_constant(iteration) || iteration->sum.constant < 0 ||
        iteration->sum.constant > ITERATION_LIMIT || !start(&s, scev, loop, value))
        return NULL;
    for (uint32_t i = 0; i <= iteration->sum.constant; i++)
        run_iteration(&s, !i);
    Value *result = current(&s, value);
    return is_number(result) ? result : NULL;
}
