// Holds scalar evolution against the interpreter. Generated loops run on generated inputs, and each
// value, range, exit and provable compare in the trace must be what the analysis says.
#include "core/analysis/evolution/evolution.h"
#include "core/ir/clone.h"
#include "core/rewrite/loop_form.h"
#include "fuzz/gen/gen.h"
#include "verify/interp/duel.h"
#include "verify/interp/inputs.h"
#include "verify/interp/trace.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { MODULES = 8, CASES = 100, RUNS = 12, STEPS = 1500 };

typedef struct {
    uint64_t recurrences; // closed forms that hold an iteration
    uint64_t exits_taken; // with an exact count
    uint64_t compares;
} Tally;

typedef struct {
    const Function *function;
    const LoopForest *forest;
    Scev *scev;
    Tally *tally;
    Cell *cells;         // by value id
    Integer *iterations; // by loop
    bool unknown;        // the last evaluation met something that has no one number
} Run;

static Integer evaluate(Run *run, const Poly *poly);

static Integer evaluate_leaf(Run *run, const Atom *atom) {
    const Cell *cell = value_is_local(atom->value) ? &run->cells[atom->value->id] : NULL;
    if (cell && (cell->state & CELL_POISON))
        return atom->range.high; // any number in the range must do
    run->unknown |= !cell || cell->state;
    return run->unknown ? 0 : integer_wrap(cell->bits, atom->width, atom->is_signed);
}

static Integer evaluate_atom(Run *run, const Atom *atom) {
    Integer left = atom->left ? evaluate(run, atom->left) : 0;
    Integer right = atom->right ? evaluate(run, atom->right) : 0, result = 1;
    switch (atom->kind) {
    case ATOM_VALUE:
        return evaluate_leaf(run, atom);
    case ATOM_ITERATION:
        return run->iterations[atom->loop->index];
    case ATOM_WRAP:
        return integer_wrap(left, atom->width, atom->is_signed);
    case ATOM_QUOTIENT:
        return right > 0 ? integer_divide(left, right) : 0;
    case ATOM_REMAINDER:
        return right > 0 ? left - right * integer_divide(left, right) : 0;
    case ATOM_MAX:
        return MAX(left, right);
    case ATOM_MIN:
        return MIN(left, right);
    case ATOM_CHOOSE:
    case ATOM_PRODUCT:
        for (uint32_t i = 0; i < atom->width; i++) {
            bool is_choose = atom->kind == ATOM_CHOOSE;
            result = integer_multiply(result,
                                      is_choose ? left - i : evaluate_atom(run, atom->factors[i]));
            run->unknown |= !integer_is_finite(result);
            result /= is_choose ? i + 1 : 1;
        }
        return result;
    }
    UNREACHABLE();
}

static void expect(const Run *run, bool holds, const char *what, const Value *value) {
    if (!holds && !run->unknown)
        fail_msg("@%s: wrong %s of %%%s", function_name(run->function), what,
                 value && value->name ? value->name : "?");
}

static Integer evaluate(Run *run, const Poly *poly) {
    Integer total = poly->sum.constant;
    for (uint32_t i = 0; i < poly->sum.count; i++) {
        const Atom *atom = poly->sum.terms[i].atom;
        Integer number = evaluate_atom(run, atom);
        expect(run, number >= atom->range.low && number <= atom->range.high, "range", atom->value);
        number = integer_multiply(number, poly->sum.terms[i].coefficient);
        run->unknown |= !integer_is_finite(number);
        total += number;
    }
    return total;
}

static void check_value(Run *run, Instr *instr, uint64_t bits) {
    uint32_t width = scev_width(instr->value.type);
    for (Reading reading = READ_UNSIGNED; width && reading <= READ_BITS; reading++) {
        const Poly *form = scev_read(run->scev, &instr->value, reading);
        run->unknown = false;
        Integer number = evaluate(run, form);
        if (reading == READ_BITS)
            number = integer_wrap(number, width, false);
        expect(run, number == integer_wrap(bits, width, reading == READ_SIGNED), "closed form",
               &instr->value);
        run->tally->recurrences += form->extent.iterates && !run->unknown;
    }
    if (instr->opcode != OP_ICMP || !scev_width(instr_operand(instr, 0)->type))
        return;
    run->unknown = false;
    for (uint32_t holds = 0; holds < 2; holds++) {
        if (scev_prove_compare(run->scev, instr->block,
                               holds ? instr->predicate : predicate_inverse(instr->predicate),
                               instr_operand(instr, 0), instr_operand(instr, 1))) {
            expect(run, bits == holds, "proof", &instr->value);
            run->tally->compares++;
        }
    }
}

static void check_edge(Run *run, const Block *from, const Block *to) {
    const ExitCount *exit = scev_exit(run->scev, from);
    if (exit) {
        Integer iteration = run->iterations[loop_of(run->forest, from)->index];
        bool taken = to == exit->exit;
        run->unknown = false;
        if (exit->count)
            expect(run, taken == (evaluate(run, exit->count) == iteration), "count", &from->value);
        run->tally->exits_taken += exit->count && taken && !run->unknown;
        if (exit->most)
            expect(run, iteration + !taken <= evaluate(run, exit->most), "bound", &from->value);
        if (exit->taken_at && taken)
            expect(run, evaluate(run, exit->taken_at) == iteration, "last iteration", &from->value);
    }
    const Loop *loop = loop_of(run->forest, to);
    if (loop && loop->header == to) {
        Integer *iteration = &run->iterations[loop->index];
        *iteration = loop_contains(run->forest, loop, from) ? *iteration + 1 : 0;
        run->unknown = false;
        expect(run, *iteration <= scev_trips(run->scev, loop)->most, "greatest count", &to->value);
    }
}

static void check_trace(Run *run, const Trace *trace, const Witness *witness) {
    for (uint32_t i = 0; i < run->function->value_count; i++)
        run->cells[i] = (Cell){.state = CELL_UNDEF};
    for (uint32_t i = 0; i < run->function->argument_count && i < witness->arguments.count; i++) {
        const Type *type = run->function->arguments[i]->type;
        const Datum *datum = &witness->arguments.items[i];
        if (type_is_vector(type) || type_is_aggregate(type))
            break;
        if (datum->state != DATUM_UNDEF && scev_width(type))
            run->cells[i] = (Cell){.bits = wide_low(datum->bits),
                                   .state = datum->state == DATUM_POISON ? CELL_POISON : 0};
    }
    const Block *block = NULL;
    for (uint32_t i = 0; i < trace->history.count; i++) {
        const Moment *moment = &trace->history.items[i];
        Instr *instr = value_as_instr(moment->value);
        if (instr) {
            run->cells[instr->value.id] = moment->cell;
            if (!moment->cell.state)
                check_value(run, instr, moment->cell.bits);
            continue;
        }
        if (block)
            check_edge(run, block, value_as_block(moment->value));
        block = value_as_block(moment->value);
    }
}

static void check_function(Function *function, Tally *tally) {
    Arena arena = {0};
    Run run = {.function = function, .tally = tally};
    run.forest = loop_form_prepare(function, &(PassContext){&arena, "", NULL}, &(bool){false});
    run.scev = scev_new(&arena, run.forest);
    run.cells = ARENA_ARRAY(&arena, Cell, function->value_count);
    run.iterations = ARENA_ARRAY(&arena, Integer, run.forest->loops.count);
    Question question = {.source = function, .target = function_clone(function), .budget = 1};
    Duel *duel = duel_new(&arena, &question, true);
    Generator generator = {0};
    inputs_study(&generator, function);
    duel->world.generator = &generator;
    for (uint32_t number = 0; number < RUNS; number++) {
        inputs_begin(&generator, number, false);
        duel->machines[SIDE_SOURCE].forks = (Forks){0};
        duel_run(duel, &(Round){.step_limit = STEPS, .target_step_limit = STEPS, .tells = true});
        if (duel->machines[SIDE_SOURCE].trace)
            check_trace(&run, duel->machines[SIDE_SOURCE].trace,
                        world_freeze(&arena, &duel->world));
    }
    duel_free(duel);
    arena_free(&arena);
}

// EVOLUTION_MODULES asks for a longer run.
static void agrees_with_traces(void **state) {
    (void)state;
    const char *setting = getenv("EVOLUTION_MODULES");
    uint64_t modules = setting ? strtoull(setting, NULL, 10) : MODULES;
    Tally tally = {0};
    for (uint64_t seed = 0; seed < modules; seed++) {
        Module *module =
            gen_module(&(GenOptions){.profiles = 1 << PROFILE_INDVARS}, seed, seed * CASES, CASES);
        for (uint32_t i = 0; i < module->functions.count; i++) {
            if (module->functions.items[i]->first)
                check_function(module->functions.items[i], &tally);
        }
        module_free(module);
    }
    print_message("%llu values of recurrences, %llu counted exits, %llu proved compares\n",
                  (unsigned long long)tally.recurrences, (unsigned long long)tally.exits_taken,
                  (unsigned long long)tally.compares);
    assert_true(tally.recurrences > 100000);
    assert_true(tally.exits_taken > 2000);
    assert_true(tally.compares > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_traces)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
