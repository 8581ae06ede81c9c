// Z3 decides pure bit vectors far faster than it does functions of them, so each application
// becomes a variable here (Ackermann's reduction). A query is first tried in weaker forms, which
// are often enough for a proof: with products and floats as unknown functions, and without the
// constraints that make the variables a function.
#include "verify/prove/bounded/oracle.h"

#include "core/support/map.h"
#include "verify/smt/lower.h"

// The constraints that are cheaper to state than to try without, and those that are too many.
enum { FEW_CONSTRAINTS = 40, MOST_CONSTRAINTS = 20000, MOST_APPLICATIONS = 600 };
// What one query costs beyond the solver's own count.
enum { QUERY_EFFORT = 5000, TERM_EFFORT = 10, GATE_EFFORT = 10 };
// The solver's units take longer in a larger circuit.
enum { GATES_PER_WEIGHT = 40000 };

typedef struct {
    Term application; // on reduced arguments
    Term variable;
} Application;

typedef struct {
    Terms *terms;
    VEC(Application) uses;
    TermList variables;
    bool is_hard;
    uint64_t gates;
} Reduction;

static bool same_function(Term a, Term b) {
    bool same = a->detail == b->detail && a->bits == b->bits && a->count == b->count;
    for (uint32_t i = 0; same && i < a->count; i++)
        same = a->args[i]->bits == b->args[i]->bits;
    return same;
}

static Term same_arguments(Terms *terms, Term a, Term b) {
    Term same = term_bool(terms, true);
    for (uint32_t i = a->count; i-- && !term_is_false(same);)
        same = term_and(terms, same, term_equal(terms, a->args[i], b->args[i]));
    return same;
}

// Roughly, the size of the term's own circuit.
static uint64_t gates_of(Term term) {
    uint64_t bits = term->count ? MAX(term->bits, term->args[term->count - 1]->bits) : 0;
    switch (term->op) {
    case TERM_CONCAT:
    case TERM_EXTRACT:
    case TERM_SEXT:
    case TERM_NOT:
    case TERM_APPLY:
        return 0;
    case TERM_SUM: {
        uint64_t additions = 0;
        for (uint32_t i = 1; i < term->count; i += 2)
            additions += term_is_true(term->args[i]) ? 1 : wide_popcount(term->args[i]->value);
        return 3 * bits * additions;
    }
    case TERM_SHL:
    case TERM_LSHR:
    case TERM_ASHR:
    case TERM_OVERFLOW:
        return 6 * bits;
    case TERM_FLOAT:
        return 10 * bits * bits;
    default:
        return term->op >= TERM_MUL && term->op <= TERM_SREM ? 3 * bits * bits : bits;
    }
}

static Term reduce_term(void *context, Term original, Term term) {
    Reduction *reduction = context;
    Arena *arena = terms_arena(reduction->terms);
    reduction->gates += gates_of(original);
    reduction->is_hard |=
        (original->op >= TERM_MUL && original->op <= TERM_SREM) || original->op == TERM_FLOAT;
    if (original->op == TERM_VARIABLE || (original->op == TERM_APPLY && !original->count))
        VEC_PUSH(arena, &reduction->variables, original);
    if (original->op != TERM_APPLY || !original->count)
        return term;
    Term variable =
        term_apply(reduction->terms, UINT64_C(0xacce) << 48 | term->id, term_sort(term), 0, NULL);
    VEC_PUSH(arena, &reduction->uses, (Application){term, variable});
    return variable;
}

// NULL where there are too many.
static Term congruence(const Reduction *reduction, uint32_t *count) {
    Terms *terms = reduction->terms;
    Term all = term_bool(terms, true);
    if (reduction->uses.count > MOST_APPLICATIONS)
        return NULL;
    for (uint32_t i = 0; i < reduction->uses.count; i++)
        for (uint32_t k = 0; k < i; k++) {
            Application a = reduction->uses.items[i];
            Application b = reduction->uses.items[k];
            if (!same_function(a.application, b.application))
                continue;
            Term same = same_arguments(terms, a.application, b.application);
            *count += !term_is_false(same);
            if (*count > MOST_CONSTRAINTS)
                return NULL;
            all = term_and(terms, all,
                           term_implies(terms, same, term_equal(terms, a.variable, b.variable)));
        }
    return all;
}

void oracle_charge(Oracle *oracle, uint32_t term_count) {
    oracle->effort -= MIN(oracle->effort, (uint64_t)term_count * TERM_EFFORT);
}

static SolverResult ask(Oracle *oracle, Term formula, uint32_t share, uint64_t gates) {
    uint64_t overhead = QUERY_EFFORT + gates * GATE_EFFORT;
    uint64_t weight = 1 + gates / GATES_PER_WEIGHT;
    uint64_t granted = oracle->effort / share;
    if (term_is_false(formula))
        return SOLVER_UNSAT;
    if (granted <= 2 * overhead) {
        oracle->ran_out = true;
        oracle->reason = "the solver's budget ran out";
        return SOLVER_UNKNOWN;
    }
    uint64_t before = solver_spent(oracle->solver);
    SolverResult result = solver_check(oracle->solver, formula,
                                       (SolverOptions){.effort = (granted - overhead) / weight});
    oracle->effort -=
        MIN(oracle->effort, overhead + (solver_spent(oracle->solver) - before) * weight);
    if (result == SOLVER_UNKNOWN || result == SOLVER_ERROR)
        oracle->reason = solver_reason(oracle->solver);
    oracle->ran_out = result == SOLVER_UNKNOWN;
    oracle->failed |= result == SOLVER_ERROR;
    return result;
}

static Term value_or_zero(Oracle *oracle, Term term) {
    Term value = solver_value(oracle->solver, term);
    return value ? value : term_u64(oracle->terms, term->bits, 0);
}

static Model *take_model(Oracle *oracle, const Reduction *reduction) {
    Terms *terms = oracle->terms;
    Arena *arena = terms_arena(terms);
    Model *model = ARENA_NEW(arena, Model);
    for (uint32_t i = 0; i < reduction->variables.count; i++) {
        Term variable = reduction->variables.items[i];
        term_map_put(terms, &model->values, variable, value_or_zero(oracle, variable));
    }
    TermMap cache = {0};
    for (uint32_t i = 0; i < reduction->uses.count; i++) {
        Application use = reduction->uses.items[i];
        Term *arguments = ARENA_ARRAY(arena, Term, use.application->count);
        for (uint32_t k = 0; k < use.application->count; k++)
            arguments[k] = model_apply(terms, model, &cache, use.application->args[k]);
        Term entry = term_rebuild(terms, use.application, arguments);
        Term value = value_or_zero(oracle, use.variable);
        term_map_put(terms, &model->values, use.variable, value);
        if (!term_map_get(&model->values, entry)) {
            term_map_put(terms, &model->values, entry, value);
            VEC_PUSH(arena, &model->applications, entry);
        }
    }
    return model;
}

static SolverResult check_reduced(Oracle *oracle, Term reduced, const Reduction *reduction,
                                  uint64_t size, uint32_t share) {
    uint32_t count = 0;
    if (term_is_false(reduced))
        return SOLVER_UNSAT;
    Term functional = congruence(reduction, &count);
    if (count > FEW_CONSTRAINTS || !functional) {
        SolverResult result = ask(oracle, reduced, 2 * share, size);
        if (result != SOLVER_SAT)
            return result;
    }
    if (functional)
        return ask(oracle, term_and(oracle->terms, reduced, functional), share, size + 100 * count);
    oracle->reason = "the functions read too much memory for the solver";
    return SOLVER_UNKNOWN;
}

// Simplifies each conjunct by the others. Most of what makes the target undefined also makes the
// source so, and goes here.
static Term propagate(Terms *terms, Term formula) {
    Arena *arena = terms_arena(terms);
    TermMap known = {0};
    TermList atoms = {0};
    TermList work = {0};
    VEC_PUSH(arena, &work, formula);
    while (work.count) {
        Term literal = VEC_POP(&work);
        bool holds = literal->op != TERM_NOT;
        Term atom = holds ? literal : literal->args[0];
        Term value = term_map_get(&known, atom);
        if (term_is_false(literal) || (value && term_is_true(value) != holds))
            return term_bool(terms, false);
        if (value)
            continue;
        term_map_put(terms, &known, atom, term_bool(terms, holds));
        if (atom->op != (holds ? TERM_AND : TERM_OR))
            VEC_PUSH(arena, &atoms, atom);
        else
            for (uint32_t i = 0; i < atom->count; i++)
                VEC_PUSH(arena, &work, holds ? atom->args[i] : term_not(terms, atom->args[i]));
    }
    Term all = term_bool(terms, true);
    for (uint32_t i = 0; i < atoms.count; i++) {
        Term atom = atoms.items[i];
        work.count = 0;
        for (uint32_t k = 0; k < atom->count; k++)
            VEC_PUSH(arena, &work, term_substitute(terms, &known, atom->args[k]));
        all = term_and(
            terms, all,
            term_equal(terms, term_rebuild(terms, atom, work.items), term_map_get(&known, atom)));
    }
    return all;
}

SolverResult oracle_check(Oracle *oracle, Term formula, uint32_t share, Model **model) {
    Terms *terms = oracle->terms;
    formula = propagate(terms, propagate(terms, formula));
    Reduction exact = {.terms = terms};
    TermMap done = {0};
    Term reduced = term_rewrite(terms, &done, formula, reduce_term, &exact);
    if (exact.is_hard) {
        SolverOptions weaker = {.abstract_floats = true, .abstract_nonlinear = true};
        Reduction loose = {.terms = terms};
        Term abstract = lower_term(terms, &(TermMap){0}, formula, weaker);
        abstract = term_rewrite(terms, &(TermMap){0}, abstract, reduce_term, &loose);
        if (check_reduced(oracle, abstract, &loose, loose.gates, 4 * share) == SOLVER_UNSAT)
            return SOLVER_UNSAT;
    }
    SolverResult result = check_reduced(oracle, reduced, &exact, exact.gates, share);
    if (result == SOLVER_SAT && model)
        *model = take_model(oracle, &exact);
    return result;
}

SolverResult oracle_check_quantified(Oracle *oracle, Term formula, uint32_t share) {
    return ask(oracle, formula, share, 0);
}

// ---- Models

typedef struct {
    Terms *terms;
    const Model *model;
} Evaluation;

static Term evaluate_term(void *context, Term original, Term term) {
    const Evaluation *evaluation = context;
    Terms *terms = evaluation->terms;
    if (original->op != TERM_VARIABLE && original->op != TERM_APPLY)
        return term;
    Term value = term_map_get(&evaluation->model->values, term);
    if (value)
        return value;
    value = term_u64(terms, term->bits, 0);
    bool is_ground = true;
    for (uint32_t i = 0; i < term->count; i++)
        is_ground &= term_is_constant(term->args[i]);
    TermList table = evaluation->model->applications;
    for (uint32_t i = 0; !is_ground && i < table.count; i++)
        if (same_function(table.items[i], term))
            value = term_ite(terms, same_arguments(terms, table.items[i], term),
                             term_map_get(&evaluation->model->values, table.items[i]), value);
    return value;
}

Term model_apply(Terms *terms, const Model *model, TermMap *cache, Term term) {
    return term_rewrite(terms, cache, term, evaluate_term, &(Evaluation){terms, model});
}
