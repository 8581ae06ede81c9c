// The normal form, against Z3 and against plain arithmetic. Operands are random normal forms of
// small widths, built so that they have the shapes on which the rules fire.
#include "core/support/random.h"
#include "verify/prove/induction/polynomial.h"
#include "verify/smt/solver.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { WIDEST = 8, VARIABLES = 2, RECENT = 6, EFFORT = 50000000 };

typedef enum {
    ADD,
    SUB,
    MUL,
    UDIV,
    UREM,
    SDIV,
    SREM,
    SHL,
    LSHR,
    ASHR,
    AND,
    OR,
    XOR,
    NOT,
    EQUAL,
    ULT,
    SLT,
    OVERFLOWS,
    ITE,
    CONCAT,
    EXTRACT,
    ZEXT,
    SEXT,
    KIND_COUNT
} Kind;

typedef struct {
    Kind kind;
    uint32_t number; // the Overflow, or the lowest bit
    uint32_t bits;
} Step;

// A term with the value that it must have under the fixture's assignment.
typedef struct {
    Term term;
    uint64_t value;
} Sample;

typedef struct {
    Arena arena;
    Terms *terms;
    Question question;
    Solver *solver;
    Random random;
    Sample variables[WIDEST + 1][VARIABLES];
    Sample recent[WIDEST + 1][RECENT];
    TermMap assignment;
} Fixture;

static int set_up(void **state) {
    Fixture *f = base_realloc(NULL, sizeof(Fixture));
    *f = (Fixture){.question.deadline = clock_seconds() + 600};
    f->terms = terms_new(&f->arena);
    f->solver = solver_new(f->terms, &f->question, "test");
    *state = f;
    return 0;
}

static int tear_down(void **state) {
    Fixture *f = *state;
    solver_free(f->solver);
    arena_free(&f->arena);
    free(f);
    return 0;
}

static void restart(Fixture *f) {
    f->assignment = (TermMap){0};
    for (uint32_t bits = 1; bits <= WIDEST; bits++) {
        for (uint32_t i = 0; i < VARIABLES; i++) {
            Term variable = term_variable(f->terms, sort_bits(bits), NULL);
            uint64_t value = random_next(&f->random) & low_mask(bits);
            f->variables[bits][i] = (Sample){variable, value};
            term_map_put(f->terms, &f->assignment, variable, term_u64(f->terms, bits, value));
        }
        for (uint32_t i = 0; i < RECENT; i++)
            f->recent[bits][i] = f->variables[bits][i % VARIABLES];
    }
}

static Term build(Terms *terms, Step step, const Term *x) {
    static Term (*const binary[])(Terms *, Term, Term) = {
        [ADD] = term_add,      [SUB] = term_sub,   [MUL] = term_mul,     [UDIV] = term_udiv,
        [UREM] = term_urem,    [SDIV] = term_sdiv, [SREM] = term_srem,   [SHL] = term_shl,
        [LSHR] = term_lshr,    [ASHR] = term_ashr, [AND] = term_and,     [OR] = term_or,
        [XOR] = term_xor,      [ULT] = term_ult,   [EQUAL] = term_equal, [SLT] = term_slt,
        [CONCAT] = term_concat};
    switch (step.kind) {
    case NOT:
        return term_not(terms, x[0]);
    case OVERFLOWS:
        return term_overflows(terms, (Overflow)step.number, x[0], x[1]);
    case ITE:
        return term_ite(terms, x[2], x[0], x[1]);
    case EXTRACT:
        return term_extract(terms, x[0], step.number, step.bits);
    case ZEXT:
        return term_zext(terms, x[0], step.bits);
    case SEXT:
        return term_sext(terms, x[0], step.bits);
    default:
        return binary[step.kind](terms, x[0], x[1]);
    }
}

static bool overflows(Overflow kind, uint32_t bits, uint64_t first, uint64_t second) {
    bool is_signed = overflow_is_signed(kind);
    int64_t a = is_signed ? sign_extend(first, bits) : (int64_t)first;
    int64_t b = is_signed ? sign_extend(second, bits) : (int64_t)second;
    int64_t exact = kind <= OVERFLOW_SADD ? a + b : kind <= OVERFLOW_SSUB ? a - b : a * b;
    return exact != (is_signed ? sign_extend(exact, bits) : (int64_t)(exact & low_mask(bits)));
}

static uint64_t compute(Step step, const Sample *x) {
    uint32_t bits = x[0].term->bits;
    uint64_t a = x[0].value, b = x[1].value;
    int64_t sa = sign_extend(a, bits), sb = sign_extend(b, x[1].term->bits);
    uint64_t results[KIND_COUNT] = {
        [ADD] = a + b,
        [SUB] = a - b,
        [MUL] = a * b,
        [UDIV] = b ? a / b : UINT64_MAX,
        [UREM] = b ? a % b : a,
        [SDIV] = sb       ? sa / sb
                 : sa < 0 ? 1
                          : -1,
        [SREM] = sb ? sa % sb : sa,
        [SHL] = a << MIN(b, bits),
        [LSHR] = a >> MIN(b, bits),
        [ASHR] = sa >> MIN(b, bits),
        [AND] = a & b,
        [OR] = a | b,
        [XOR] = a ^ b,
        [NOT] = ~a,
        [EQUAL] = a == b,
        [ULT] = a < b,
        [SLT] = sa < sb,
        [OVERFLOWS] = step.kind == OVERFLOWS && overflows((Overflow)step.number, bits, a, b),
        [ITE] = x[2].value ? a : b,
        [CONCAT] = a << x[1].term->bits | b,
        [EXTRACT] = a >> step.number,
        [ZEXT] = a,
        [SEXT] = sa,
    };
    return results[step.kind] & low_mask(step.bits);
}

static Sample pick(Fixture *f, uint32_t bits) {
    Random *random = &f->random;
    if (random_percent(random, 20)) {
        uint64_t power = UINT64_C(1) << random_below(random, bits);
        uint64_t shapes[] = {0,
                             UINT64_MAX,
                             power,
                             power - 1,
                             -power,
                             random_below(random, bits + 1),
                             random_next(random)};
        uint64_t value = shapes[random_below(random, COUNT_OF(shapes))] & low_mask(bits);
        return (Sample){term_u64(f->terms, bits, value), value};
    }
    if (random_percent(random, 15))
        return f->variables[bits][random_below(random, VARIABLES)];
    return f->recent[bits][random_below(random, RECENT)];
}

// Draws an operation and its operands, and keeps the result for later draws.
static Sample draw(Fixture *f, Step *step, Sample *x) {
    Random *random = &f->random;
    static const Kind common[] = {ADD, SUB, AND, OR, NOT, CONCAT, EXTRACT, ZEXT, SEXT, SHL};
    static const uint32_t widths[] = {1, 1, 2, 3, 4, 4, 4, 5, 6, 8, 8, 8};
    Kind kind = random_percent(random, 50) ? common[random_below(random, COUNT_OF(common))]
                                           : (Kind)random_below(random, KIND_COUNT);
    uint32_t bits = widths[random_below(random, COUNT_OF(widths))];
    uint32_t other = widths[random_below(random, COUNT_OF(widths))];
    if (kind == CONCAT && bits + other > WIDEST)
        bits = other = WIDEST / 2;
    *step = (Step){kind, 0, kind >= EQUAL && kind <= OVERFLOWS ? 1 : bits};
    if (kind == OVERFLOWS)
        step->number = random_below(random, OVERFLOW_SMUL + 1);
    if (kind >= CONCAT)
        step->bits = kind == CONCAT ? bits + other : kind == EXTRACT ? MIN(bits, other) : other;
    if (kind == EXTRACT)
        step->number = random_below(random, bits - step->bits + 1);
    x[0] = pick(f, bits);
    x[1] = pick(f, kind == CONCAT ? other : bits);
    x[2] = pick(f, 1);
    if (kind == CONCAT && random_percent(random, 40)) {
        Sample whole = pick(f, WIDEST);
        uint32_t low = random_below(random, WIDEST - step->bits + 1);
        x[0] = (Sample){term_extract(f->terms, whole.term, low + other, bits),
                        whole.value >> (low + other) & low_mask(bits)};
        x[1] = (Sample){term_extract(f->terms, whole.term, low, other),
                        whole.value >> low & low_mask(other)};
    }
    Sample result = {build(f->terms, *step, (Term[]){x[0].term, x[1].term, x[2].term}),
                     compute(*step, x)};
    if (!term_is_constant(result.term) && result.term->depth < 6)
        f->recent[step->bits][random_below(random, RECENT)] = result;
    return result;
}

static void fail_on(Step step, const Sample *x, Term result) {
    Buffer text = {0};
    for (uint32_t i = 0; i < 4; i++) {
        buffer_puts(&text, i == 3 ? "\n gives " : "\n  ");
        term_print(&text, i == 3 ? result : x[i].term);
    }
    fail_msg("operation %d (%u, %u bits) on%s", step.kind, step.number, step.bits,
             buffer_text(&text));
}

static void normal_forms_keep_their_values(void **state) {
    Fixture *f = *state;
    for (uint32_t i = 0; i < 300000; i++) {
        if (i % 300 == 0)
            restart(f);
        Step step;
        Sample x[3], result = draw(f, &step, x);
        Term value = term_substitute(f->terms, &f->assignment, result.term);
        if (value != term_u64(f->terms, step.bits, result.value))
            fail_on(step, x, result.term);
    }
}

static SolverResult check(Fixture *f, Term formula) {
    return solver_check(f->solver, formula, (SolverOptions){.effort = EFFORT});
}

// No rule fires on new variables, so the operation on them is its definition. Each combination of
// an operation, its operands' kinds and its result's kind is proved once.
static void z3_proves_each_rule(void **state) {
    Fixture *f = *state;
    Terms *terms = f->terms;
    Map proved = {0};
    for (uint32_t i = 0; i < 40000; i++) {
        if (i % 100 == 0)
            restart(f);
        Step step;
        Sample x[3], result = draw(f, &step, x);
        bool unary = step.kind == NOT || step.kind >= EXTRACT, kept = false;
        uint64_t shape = hash_mix(hash_mix(step.kind + 1, x[0].term->op), result.term->op);
        for (uint32_t k = 0; k < result.term->count; k++)
            kept |= result.term->args[k] == x[0].term;
        shape = hash_mix(shape, unary                            ? 0
                                : x[1].term->op == x[0].term->op ? 1
                                                                 : 2 + term_is_constant(x[1].term));
        if (kept || map_get(&proved, shape))
            continue;
        map_put(&f->arena, &proved, shape, f);
        Term plain[3], differs = term_bool(terms, true);
        for (uint32_t k = 0; k < 3; k++) {
            plain[k] = term_variable(terms, term_sort(x[k].term), NULL);
            differs = term_and(terms, differs, term_equal(terms, plain[k], x[k].term));
        }
        Term named = term_variable(terms, term_sort(result.term), NULL);
        differs = term_and(terms, differs, term_equal(terms, named, result.term));
        differs = term_and(terms, differs, term_distinct(terms, named, build(terms, step, plain)));
        if (check(f, differs) != SOLVER_UNSAT)
            fail_on(step, x, result.term);
    }
    assert_true(proved.count > 500);
}

// The integers must allow the true value of each term, and where they claim to be exact, no other.
static void integers_keep_every_solution(void **state) {
    Fixture *f = *state;
    Terms *terms = f->terms;
    SolverOptions options = {.effort = EFFORT, .as_integers = true};
    uint32_t exact = 0;
    for (uint32_t round = 0; round < 150; round++) {
        restart(f);
        Term given = term_bool(terms, true), right = given;
        for (uint32_t bits = 1; bits <= WIDEST; bits++)
            for (uint32_t i = 0; i < VARIABLES; i++)
                given = term_and(terms, given,
                                 term_equal(terms, f->variables[bits][i].term,
                                            term_u64(terms, bits, f->variables[bits][i].value)));
        for (uint32_t i = 0; i < 60; i++) {
            Step step;
            Sample x[3], result = draw(f, &step, x);
            Term value = term_u64(terms, step.bits, result.value);
            // Through both readings.
            Term holds = term_and(terms, term_sle(terms, result.term, value),
                                  term_ule(terms, value, result.term));
            holds = term_and(terms, holds, term_equal(terms, result.term, value));
            right = term_and(terms, right, holds);
            if (i % 10 != 9 || term_is_constant(holds))
                continue;
            SolverResult other =
                solver_check(f->solver, term_and(terms, given, term_not(terms, holds)), options);
            assert_true(other == SOLVER_UNSAT || !solver_was_linear(f->solver));
            exact += solver_was_linear(f->solver);
        }
        assert_int_equal(solver_check(f->solver, term_and(terms, given, right), options),
                         SOLVER_SAT);
    }
    assert_true(exact > 200);
}

static void polynomials_keep_their_solutions(void **state) {
    Fixture *f = *state;
    Terms *terms = f->terms;
    Term x = term_variable(terms, sort_bits(64), "x"), y = term_variable(terms, sort_bits(64), "y"),
         z = term_variable(terms, sort_bits(64), "z");
    Term squares = term_sub(terms, term_mul(terms, x, x), term_mul(terms, y, y));
    Term differs = term_distinct(terms, term_mul(terms, z, term_sub(terms, x, y)), squares);
    assert_true(term_is_false(polynomial_simplify(
        terms, term_and(terms, differs, term_equal(terms, z, term_add(terms, x, y))))));
    // With no equation to solve, the value stays.
    for (uint32_t i = 0; i < 30000; i++) {
        if (i % 300 == 0)
            restart(f);
        Step step;
        Sample operands[3], result = draw(f, &step, operands);
        if (step.bits > 1 && result.term->op != TERM_AND)
            assert_ptr_equal(
                term_substitute(terms, &f->assignment, polynomial_simplify(terms, result.term)),
                term_u64(terms, step.bits, result.value));
    }
}

static void z3_proves_the_overflow_tests(void **state) {
    Fixture *f = *state;
    Terms *terms = f->terms;
    for (uint32_t bits = 1; bits <= 4; bits++) {
        for (Overflow kind = OVERFLOW_UADD; kind <= OVERFLOW_SMUL; kind++) {
            Term (*extend)(Terms *, Term, uint32_t) =
                overflow_is_signed(kind) ? term_sext : term_zext;
            Term (*apply)(Terms *, Term, Term) = kind <= OVERFLOW_SADD   ? term_add
                                                 : kind <= OVERFLOW_SSUB ? term_sub
                                                                         : term_mul;
            Term a = term_variable(terms, sort_bits(bits), "a"), wrong = term_bool(terms, false);
            for (uint32_t i = 0; i <= 1U << bits; i++) {
                Term b = i >> bits ? term_variable(terms, sort_bits(bits), "b")
                                   : term_u64(terms, bits, i);
                Term exact = apply(terms, extend(terms, a, 9), extend(terms, b, 9));
                Term lost = term_distinct(terms, exact, extend(terms, apply(terms, a, b), 9));
                wrong =
                    term_or(terms, wrong, term_xor(terms, lost, term_overflows(terms, kind, a, b)));
            }
            assert_int_equal(check(f, wrong), SOLVER_UNSAT);
        }
    }
}

static void packing_becomes_concatenation(void **state) {
    Terms *terms = ((Fixture *)*state)->terms;
    Term old = term_variable(terms, sort_bits(64), "old"),
         x = term_variable(terms, sort_bits(16), "x");
    Term field = term_add(terms, x, term_u64(terms, 16, 3)), by = term_u64(terms, 64, 16);
    Term packed = term_or(terms, term_and(terms, old, term_u64(terms, 64, ~UINT64_C(0xffff0000))),
                          term_shl(terms, term_zext(terms, field, 64), by));
    assert_ptr_equal(term_zext(terms, term_lshr(terms, packed, by), 16), field);
    assert_ptr_equal(term_extract(terms, packed, 32, 32), term_extract(terms, old, 32, 32));
    Term wholes[] = {packed, term_sext(terms, field, 64), term_mul(terms, old, packed),
                     term_sub(terms, old, packed), term_not(terms, old)};
    for (uint32_t k = 0; k < COUNT_OF(wholes); k++) {
        Term bytes[8];
        for (uint32_t i = 0; i < 8; i++)
            bytes[i] = term_extract(terms, wholes[k], 56 - 8 * i, 8);
        assert_ptr_equal(term_concat_all(terms, 8, bytes), wholes[k]);
    }
}

static void sums_are_canonical(void **state) {
    Terms *terms = ((Fixture *)*state)->terms;
    Term x = term_variable(terms, sort_bits(128), "x"),
         y = term_variable(terms, sort_bits(128), "y");
    Term one = term_u64(terms, 128, 1), two = term_u64(terms, 128, 2),
         four = term_u64(terms, 128, 4);
    assert_ptr_equal(term_sub(terms, term_add(terms, x, y), y), x);
    assert_ptr_equal(term_add(terms, term_not(terms, x), one), term_neg(terms, x));
    assert_ptr_equal(term_add(terms, term_mul(terms, four, x), one),
                     term_or(terms, term_shl(terms, x, two), one));
    assert_ptr_equal(term_shl(terms, term_add(terms, x, y), two),
                     term_add(terms, term_mul(terms, y, four), term_shl(terms, x, two)));
    assert_ptr_equal(term_equal(terms, term_add(terms, x, one), term_add(terms, one, y)),
                     term_equal(terms, y, x));
}

static void deep_terms_need_no_stack(void **state) {
    Terms *terms = ((Fixture *)*state)->terms;
    Term x = term_variable(terms, sort_bits(32), "x"), chain = x, total = x, any = x;
    uint32_t expected = 3, expected_total = 3;
    for (uint32_t i = 0; i < 50000; i++) {
        chain = term_add(terms, term_mul(terms, chain, x), term_u64(terms, 32, i));
        total = term_add(terms, total, chain);
        any = term_or(terms, any, chain);
        expected = expected * 3 + i;
        expected_total += expected;
    }
    TermMap map = {0};
    term_map_put(terms, &map, x, term_u64(terms, 32, 3));
    assert_ptr_equal(term_substitute(terms, &map, term_extract(terms, total, 0, 8)),
                     term_u64(terms, 8, expected_total));
    assert_true(term_is_true(term_substitute(terms, &map, any)));
}

static void z3_agrees_on_floats(void **state) {
    Fixture *f = *state;
    Terms *terms = f->terms;
    static const uint64_t edges[] = {0,      0x8000, 0x7c00, 0xfc00, 0x7e01,
                                     0x3e00, 0xd800, 0x5800, 0xb800, 1};
    for (FloatOperator kind = FLOAT_ADD; kind <= FLOAT_TO_UNSIGNED; kind++) {
        bool to_integer = kind >= FLOAT_TO_SIGNED,
             from_integer = kind > FLOAT_CONVERT && !to_integer;
        FloatStep step = {kind, from_integer ? TYPE_INT : TYPE_HALF,
                          to_integer              ? TYPE_INT
                          : kind == FLOAT_CONVERT ? TYPE_BFLOAT
                                                  : TYPE_HALF,
                          to_integer ? 8 : 16};
        Term wrong = term_bool(terms, false), given = term_bool(terms, true);
        for (uint32_t i = 0; i < COUNT_OF(edges) && kind != FLOAT_REM; i++) {
            Term values[3], variables[3];
            for (uint32_t k = 0; k < 3; k++) {
                values[k] = term_u64(terms, 16, k ? random_next(&f->random) : edges[i]);
                variables[k] = term_variable(terms, sort_bits(16), NULL);
                given = term_and(terms, given, term_equal(terms, variables[k], values[k]));
            }
            wrong = term_or(terms, wrong,
                            term_distinct(terms, term_float(terms, step, variables),
                                          term_float(terms, step, values)));
        }
        assert_int_equal(check(f, term_and(terms, given, wrong)), SOLVER_UNSAT);
    }
}

static void solver_handles_arrays_binders_and_limits(void **state) {
    Fixture *f = *state;
    Terms *terms = f->terms;
    Term x = term_variable(terms, sort_bits(64), "x"), y = term_variable(terms, sort_bits(64), "y");
    Term bound = term_variable(terms, sort_bits(64), "bound"), one = term_u64(terms, 64, 1);
    Term array = term_store(terms, term_lambda(terms, bound, term_add(terms, bound, one)), x, y);
    assert_ptr_equal(term_select(terms, array, x), y);
    assert_ptr_equal(term_select(terms, array, term_sub(terms, x, one)), x);
    assert_int_equal(check(f, term_equal(terms, term_select(terms, array, y), y)), SOLVER_SAT);
    assert_ptr_equal(solver_value(f->solver, x), solver_value(f->solver, y));

    assert_int_equal(check(f, term_forall(terms, 1, &bound, term_ule(terms, bound, x))),
                     SOLVER_SAT);
    assert_true(term_is_true(solver_value(f->solver, x)));

    Term square = term_mul(terms, term_add(terms, x, y), term_sub(terms, x, y));
    Term hard = term_distinct(terms, term_udiv(terms, square, y), term_urem(terms, square, x));
    hard = term_and(terms, hard, term_equal(terms, square, term_u64(terms, 64, 0x123456789abcdef)));
    assert_int_equal(solver_check(f->solver, hard, (SolverOptions){.effort = 1000}),
                     SOLVER_UNKNOWN);
    assert_string_equal(solver_reason(f->solver), "the solver's budget ran out");
    f->question.deadline = 0;
    assert_int_equal(check(f, hard), SOLVER_UNKNOWN);
    assert_string_equal(solver_reason(f->solver), "the time ran out");
}

int main(void) {
#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        TEST(normal_forms_keep_their_values),
        TEST(z3_proves_each_rule),
        TEST(integers_keep_every_solution),
        TEST(polynomials_keep_their_solutions),
        TEST(z3_proves_the_overflow_tests),
        TEST(packing_becomes_concatenation),
        TEST(sums_are_canonical),
        TEST(deep_terms_need_no_stack),
        TEST(z3_agrees_on_floats),
        TEST(solver_handles_arrays_binders_and_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
