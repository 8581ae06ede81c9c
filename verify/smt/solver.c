// Each query gets a new solver in one context. The tactics are chosen by what the formula uses:
// Z3's default spends more on choosing and preparing than a small query takes.
#include "verify/smt/solver.h"

#include "core/support/file.h"
#include "verify/smt/integers.h"
#include "verify/smt/lower.h"
#include "verify/smt/translate.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

typedef enum {
    STRATEGY_BITS,
    STRATEGY_FLOATS,
    STRATEGY_THEORIES,
    STRATEGY_BINDERS,
    STRATEGY_INTEGERS,
    STRATEGY_COUNT
} Strategy;

// elim-uncnstr is unsound under quantifiers before Z3 5.0.
static const char *const strategy_tactics[STRATEGY_COUNT][8] = {
    [STRATEGY_BITS] = {"simplify", "propagate-values", "solve-eqs", "simplify", "bit-blast", "sat"},
    [STRATEGY_FLOATS] = {"simplify", "propagate-values", "solve-eqs", "fpa2bv", "simplify", "smt"},
    [STRATEGY_THEORIES] = {"simplify", "propagate-values", "solve-eqs", "simplify", "smt"},
    [STRATEGY_INTEGERS] = {"smt"},
    [STRATEGY_BINDERS] = {"simplify", "propagate-values", "smt"},
};

struct Solver {
    Translator translator;
    IntegerTranslator integers;
    bool was_linear;
    const Question *question;
    const char *purpose;
    const char *reason;
    const char *unavailable;
    Z3_tactic tactics[STRATEGY_COUNT];
    Z3_model model;
    SolverOptions options;
    TermMap lowered[2][2];
    uint64_t spent;
    uint32_t queries;
};

const char *solver_version(Arena *arena) {
    Z3Library z3;
    if (library_load(arena, &z3))
        return NULL;
    const char *version = z3.get_full_version();
    return strncmp(version, "Z3 ", 3) != 0 ? version : version + 3;
}

Solver *solver_new(Terms *terms, const Question *question, const char *purpose) {
    Solver *solver = ARENA_NEW(terms_arena(terms), Solver);
    solver->translator.terms = terms;
    solver->integers.translator = &solver->translator;
    solver->question = question;
    solver->purpose = purpose;
    return solver;
}

static void drop_model(Solver *solver) {
    if (solver->model)
        solver->translator.z3.model_dec_ref(solver->translator.context, solver->model);
    solver->model = NULL;
}

void solver_free(Solver *solver) {
    Translator *translator = &solver->translator;
    if (!translator->context)
        return;
    drop_model(solver);
    for (uint32_t i = 0; i < STRATEGY_COUNT; i++)
        if (solver->tactics[i])
            translator->z3.tactic_dec_ref(translator->context, solver->tactics[i]);
    translator->z3.del_context(translator->context);
    translator->context = NULL;
}

static bool start(Solver *solver) {
    Translator *translator = &solver->translator;
    if (translator->context || solver->unavailable)
        return translator->context != NULL;
    solver->unavailable = library_load(terms_arena(translator->terms), &translator->z3);
    if (solver->unavailable)
        return false;
    Z3_config config = translator->z3.mk_config();
    translator->context = translator->z3.mk_context(config);
    translator->z3.del_config(config);
    if (!translator->context) {
        solver->unavailable = "the solver cannot start";
        return false;
    }
    // The default handler ends the process. With none, each call leaves an error code.
    translator->z3.set_error_handler(translator->context, NULL);
    return true;
}

static Z3_tactic tactic_for(Solver *solver, uint32_t uses) {
    const Z3Library *z3 = &solver->translator.z3;
    Z3_context context = solver->translator.context;
    Strategy strategy = solver->options.as_integers ? STRATEGY_INTEGERS
                        : uses & USES_BINDERS       ? STRATEGY_BINDERS
                        : uses == USES_FLOATS       ? STRATEGY_FLOATS
                        : uses                      ? STRATEGY_THEORIES
                                                    : STRATEGY_BITS;
    Z3_tactic *whole = &solver->tactics[strategy];
    if (*whole)
        return *whole;
    for (const char *const *name = strategy_tactics[strategy]; *name; name++) {
        Z3_tactic step = z3->mk_tactic(context, *name);
        if (!translate_succeeded(&solver->translator))
            return NULL;
        z3->tactic_inc_ref(context, step);
        if (*whole) {
            Z3_tactic both = z3->tactic_and_then(context, *whole, step);
            z3->tactic_inc_ref(context, both);
            z3->tactic_dec_ref(context, *whole);
            z3->tactic_dec_ref(context, step);
            step = both;
        }
        *whole = step;
    }
    return *whole;
}

static Translated translate(Solver *solver, Term term, bool is_formula) {
    SolverOptions options = solver->options;
    if (options.as_integers)
        return (Translated){integers_translate(&solver->integers, term, is_formula), 0};
    TermMap *done = &solver->lowered[options.abstract_floats][options.abstract_nonlinear];
    return translate_term(&solver->translator,
                          lower_term(solver->translator.terms, done, term, options));
}

// The name of a file holds the hash of its text, so that workers never overwrite each other.
static bool dump(Solver *solver, Z3_ast formula) {
    const Question *question = solver->question;
    const Translator *translator = &solver->translator;
    const char *text = translator->z3.benchmark_to_smtlib_string(
        translator->context, solver->purpose, "", "unknown", "", 0, NULL, formula);
    Buffer path = {0}, error = {0};
    buffer_printf(&path, "%s/", question->dump_smt);
    const char *name = question->source ? function_name(question->source) : "";
    for (size_t i = 0; name[i] && i < 100; i++)
        buffer_putc(&path, name[i] == '/' || name[i] <= ' ' ? '_' : name[i]);
    buffer_printf(&path, "-%s-%03" PRIu32 "-%08" PRIx32 ".smt2", solver->purpose, solver->queries,
                  (uint32_t)hash_bytes(text, strlen(text)));
    bool written = file_make_folder(question->dump_smt, &error) &&
                   file_write(buffer_text(&path), text, strlen(text), &error);
    if (!written)
        solver->reason = arena_format(terms_arena(translator->terms), "cannot dump a query: %s",
                                      buffer_text(&error));
    buffer_free(&path);
    buffer_free(&error);
    return written;
}

static void set_limits(Solver *solver, Z3_solver query, double seconds) {
    const Z3Library *z3 = &solver->translator.z3;
    Z3_context context = solver->translator.context;
    Z3_params limits = z3->mk_params(context);
    z3->params_inc_ref(context, limits);
    // To Z3, 0 means no limit.
    z3->params_set_uint(context, limits, z3->mk_string_symbol(context, "rlimit"),
                        (unsigned)MIN(MAX(solver->options.effort, 1), INT_MAX));
    z3->params_set_uint(context, limits, z3->mk_string_symbol(context, "timeout"),
                        (unsigned)MIN(seconds * 1000 + 1, INT_MAX));
    z3->params_set_bool(context, limits, z3->mk_string_symbol(context, "ctrl_c"), false);
    // The default arithmetic solver can cut for seconds without counting any units.
    if (solver->options.as_integers) {
        z3->params_set_uint(context, limits, z3->mk_string_symbol(context, "arith.solver"), 2);
        z3->params_set_bool(context, limits, z3->mk_string_symbol(context, "auto_config"), false);
    }
    z3->solver_set_params(context, query, limits);
    translate_succeeded(&solver->translator);
    z3->params_dec_ref(context, limits);
}

// The count is that of the whole context.
static void note_spent(Solver *solver, Z3_solver query) {
    const Z3Library *z3 = &solver->translator.z3;
    Z3_context context = solver->translator.context;
    Z3_stats stats = z3->solver_get_statistics(context, query);
    if (!translate_succeeded(&solver->translator))
        return;
    z3->stats_inc_ref(context, stats);
    for (unsigned i = 0; i < z3->stats_size(context, stats); i++)
        if (strcmp(z3->stats_get_key(context, stats, i), "rlimit count") == 0)
            solver->spent = z3->stats_is_uint(context, stats, i)
                                ? z3->stats_get_uint_value(context, stats, i)
                                : (uint64_t)z3->stats_get_double_value(context, stats, i);
    z3->stats_dec_ref(context, stats);
}

static const char *why_unknown(Solver *solver, Z3_solver query, uint64_t spent_before) {
    const Translator *translator = &solver->translator;
    if (solver->spent - spent_before >= solver->options.effort)
        return "the solver's budget ran out";
    if (clock_seconds() >= solver->question->deadline)
        return "the time ran out";
    return arena_format(terms_arena(translator->terms), "the solver gave up: %s",
                        translator->z3.solver_get_reason_unknown(translator->context, query));
}

static SolverResult run(Solver *solver, Z3_solver query) {
    Translator *translator = &solver->translator;
    const Z3Library *z3 = &translator->z3;
    uint64_t spent_before = solver->spent;
    Z3_lbool answer = z3->solver_check(translator->context, query);
    // Some tactics report a limit as an exception.
    Z3_error_code code = z3->get_error_code(translator->context);
    bool stopped = code == Z3_EXCEPTION || code == Z3_MEMOUT_FAIL;
    if (!stopped && !translate_succeeded(translator))
        return SOLVER_ERROR;
    note_spent(solver, query);
    if (stopped || answer == Z3_L_UNDEF) {
        solver->reason = why_unknown(solver, query, spent_before);
        return SOLVER_UNKNOWN;
    }
    if (answer == Z3_L_FALSE)
        return SOLVER_UNSAT;
    solver->model = z3->solver_get_model(translator->context, query);
    if (!translate_succeeded(translator))
        return SOLVER_ERROR;
    z3->model_inc_ref(translator->context, solver->model);
    return SOLVER_SAT;
}

SolverResult solver_check(Solver *solver, Term formula, SolverOptions options) {
    REQUIRE(formula->bits == 1 && !formula->index_bits);
    Translator *translator = &solver->translator;
    drop_model(solver);
    if (term_is_false(formula))
        return SOLVER_UNSAT;
    double seconds = solver->question->deadline - clock_seconds();
    if (seconds <= 0 || !start(solver)) {
        solver->reason = seconds <= 0 ? "the time ran out" : solver->unavailable;
        return SOLVER_UNKNOWN;
    }
    options.as_integers =
        options.as_integers && integers_apply(&solver->integers, formula, &solver->was_linear);
    solver->was_linear &= options.as_integers;
    solver->options = options;
    solver->queries++;
    Translated goal = translate(solver, formula, true);
    Z3_tactic tactic = goal.ast ? tactic_for(solver, goal.uses) : NULL;
    if (tactic && solver->question->dump_smt && !dump(solver, goal.ast))
        return SOLVER_ERROR;
    SolverResult result = SOLVER_ERROR;
    if (tactic) {
        Z3_solver query = options.as_integers
                              ? translator->z3.mk_simple_solver(translator->context)
                              : translator->z3.mk_solver_from_tactic(translator->context, tactic);
        translator->z3.solver_inc_ref(translator->context, query);
        set_limits(solver, query, seconds);
        translator->z3.solver_assert(translator->context, query, goal.ast);
        if (translate_succeeded(translator))
            result = run(solver, query);
        translator->z3.solver_dec_ref(translator->context, query);
    }
    if (!translator->error)
        return result;
    solver->reason = translator->error;
    return SOLVER_ERROR;
}

bool solver_was_linear(const Solver *solver) {
    return solver->was_linear;
}

const char *solver_reason(const Solver *solver) {
    return solver->reason;
}

uint64_t solver_spent(const Solver *solver) {
    return solver->spent;
}

Term solver_value(Solver *solver, Term term) {
    REQUIRE(solver->model && term->bits && !term->index_bits);
    REQUIRE(term->bits == 1 || !solver->options.as_integers);
    if (term_is_constant(term))
        return term;
    Translator *translator = &solver->translator;
    const Z3Library *z3 = &translator->z3;
    Z3_ast value = NULL, wanted = translate(solver, term, false).ast;
    if (!wanted || !z3->model_eval(translator->context, solver->model, wanted, true, &value))
        return NULL;
    if (term->bits == 1) {
        Z3_lbool truth = z3->get_bool_value(translator->context, value);
        return truth == Z3_L_UNDEF ? NULL : term_bool(translator->terms, truth == Z3_L_TRUE);
    }
    if (!z3->is_numeral_ast(translator->context, value))
        return NULL;
    const char *digits = z3->get_numeral_string(translator->context, value);
    return term_constant(translator->terms, wide_parse(terms_arena(translator->terms), term->bits,
                                                       digits, strlen(digits), 10));
}
