// A query gathers the facts of the dominating blocks and keeps those that are linked to the goal
// by a short chain of shared variables. A join whose phis turn up is opened: each of its edges
// adds its own facts and the phis' values, under a variable that says which edge was taken. What
// remains is repeated for each world of the goal and goes to the solver, nonlinear operations
// first as uninterpreted functions. Answers are remembered by formula.
#include "verify/prove/induction/facts.h"

#include "verify/prove/induction/polynomial.h"
#include "verify/semantics/symbolic.h"

enum {
    POOL_LIMIT = 3000, // facts gathered for a query
    SLICE_LIMIT = 100, // facts given to the solver
    SLICE_HOPS = 3,
    JOIN_LIMIT = 6,      // joins opened for a query
    JOIN_EDGES = 8,      // of a join that is opened
    INSTANCE_LIMIT = 16, // of one fact
    INTEGER_EFFORT = 2000,
    BITS_EFFORT = 15000, // the solver's units, for each unit of the question's budget
    TOTAL_EFFORT = 60000,
    LOOP_EFFORT = 3000, // more for each loop
    QUERY_FLOOR = 2000, // what any query counts as, so that cheap ones end too
};

typedef struct {
    FactList checks;
    FactList invariants;
    Term selector; // of a join: the edge that was taken
    bool ready;
} BlockFacts;

typedef struct {
    Truth truth;
    bool is_final;
} Answered;

// A fact, or a join that may be opened. `guard` says when it holds, and is NULL for always.
typedef struct {
    Fact *fact;
    ProductBlock *join;
    Term guard;
    bool taken;
} Entry;

struct Facts {
    Product *product;
    Values *values;
    Terms *terms;
    Arena *arena;
    Solver *solver;
    BlockFacts *blocks;
    Map edges;   // the FactList of each edge
    Map answers; // the Truth of each formula

    uint32_t queries;
    uint64_t *spent;
    const char *stopped;
    bool failed;
    bool has_model;

    // The current query.
    VEC(Entry) pool;
    FactList assumptions;
    TermMap known;
    TermMap simplified;
    Support variables;
    FactList used;
    uint32_t mark;
};

Facts *facts_new(Product *product, Values *values, Terms *terms, uint64_t *spent) {
    Arena *arena = terms_arena(terms);
    Facts *facts = ARENA_NEW(arena, Facts);
    *facts = (Facts){
        .product = product, .values = values, .terms = terms, .arena = arena, .spent = spent};
    facts->solver = solver_new(terms, product->question, "induction");
    facts->blocks = ARENA_ARRAY(arena, BlockFacts, product->blocks.count);
    return facts;
}

void facts_free(Facts *facts) {
    solver_free(facts->solver);
}

// ---- The facts of blocks and edges

static Fact *new_fact(Facts *facts, Term term, uint32_t epoch) {
    Fact *fact = ARENA_NEW(facts->arena, Fact);
    *fact = (Fact){term, epoch, false};
    return fact;
}

static void add_conjuncts(Facts *facts, FactList *list, Term term, uint32_t epoch) {
    enum { CONJUNCT_LIMIT = 64 };
    Term stack[CONJUNCT_LIMIT] = {term};
    for (uint32_t count = 1, steps = 0; count; steps++) {
        Term top = stack[--count];
        bool negated = top->op == TERM_NOT;
        Term inner = negated ? top->args[0] : top;
        if (inner->op == (negated ? TERM_OR : TERM_AND) && count + inner->count <= CONJUNCT_LIMIT &&
            steps < CONJUNCT_LIMIT) {
            for (uint32_t i = 0; i < inner->count; i++)
                stack[count++] = negated ? term_not(facts->terms, inner->args[i]) : inner->args[i];
        } else if (!term_is_true(top)) {
            VEC_PUSH(facts->arena, list, new_fact(facts, top, epoch));
        }
    }
}

// What follows where the source passes the check; NULL for nothing.
static Term passed(Facts *facts, Node *check) {
    Terms *terms = facts->terms;
    if (check->kind < NODE_IS_DEFINED || check->kind == NODE_IS_PROMISED ||
        !node_is_scalar(check->operands[0]))
        return NULL;
    Node *operand = check->operands[0];
    if (check->kind == NODE_IS_SAFE) {
        Term traps = values_traps(facts->values, operand);
        return traps ? term_not(terms, traps) : NULL;
    }
    Meaning meaning = values_meaning(facts->values, operand);
    if (check->kind == NODE_IS_TRUE)
        return term_and(terms, meaning.bits, term_not(terms, meaning.poison));
    return check->kind == NODE_IS_DEFINED || check->size ? values_defined(facts->values, operand)
                                                         : NULL;
}

static Term edge_condition(Facts *facts, const ProductEdge *edge) {
    Terms *terms = facts->terms;
    const ProductBlock *from = edge->from;
    Term value = values_meaning(facts->values, from->condition[SOURCE]).bits;
    const Instr *terminator = block_terminator(VEC_LAST(&from->runs[SOURCE]));
    if (terminator->opcode == OP_BR)
        return edge->successor ? term_not(terms, value) : value;
    Term taken = term_bool(terms, true);
    for (uint32_t i = 1; terminator->opcode == OP_SWITCH && i < instr_successor_count(terminator);
         i++) {
        if (edge->successor && edge->successor != i)
            continue;
        Term is_case = term_equal(
            terms, value, term_constant(terms, *const_as_int(instr_operand(terminator, 2 * i))));
        taken = term_and(terms, taken, edge->successor ? is_case : term_not(terms, is_case));
    }
    return taken;
}

static BlockFacts *facts_of(Facts *facts, const ProductBlock *block) {
    BlockFacts *own = &facts->blocks[product_index(block)];
    if (own->ready)
        return own;
    own->ready = true;
    for (uint32_t i = 0; i < block->checks[SOURCE].count; i++) {
        const Check *check = &block->checks[SOURCE].items[i];
        Term term = passed(facts, check->node);
        if (term)
            add_conjuncts(facts, &own->checks, term, check->epoch);
    }
    const Function *source = facts->product->question->source;
    for (uint32_t i = 0; !product_index(block) && i < source->argument_count; i++) {
        ValuePromises promises = promises_of_parameter(source, i);
        Node *argument = graph_input(&facts->product->graph, source->arguments[i]);
        if (!promises_may_poison(&promises) || !node_is_scalar(argument))
            continue;
        Meaning meaning = values_meaning(facts->values, argument);
        Term broken = symbolic_breaks(&(SymbolicContext){.terms = facts->terms}, &promises,
                                      argument->type, meaning.bits);
        add_conjuncts(facts, &own->checks, term_implies(facts->terms, broken, meaning.poison), 0);
    }
    if (block->doomed)
        add_conjuncts(facts, &own->checks, term_bool(facts->terms, false), block->last_epoch);
    return own;
}

static void gather_list(Facts *facts, const FactList *list, uint32_t epoch, Term guard) {
    for (uint32_t i = list->count; i-- && facts->pool.count < POOL_LIMIT;)
        if (list->items[i]->epoch <= epoch && !list->items[i]->withdrawn)
            VEC_PUSH(facts->arena, &facts->pool, (Entry){list->items[i], NULL, guard, false});
}

static void gather_edge(Facts *facts, const ProductEdge *edge, Term guard) {
    if (!edge->from->condition[SOURCE])
        return;
    FactList *list = map_get(&facts->edges, (uintptr_t)edge);
    if (!list) {
        map_put(facts->arena, &facts->edges, (uintptr_t)edge,
                list = ARENA_NEW(facts->arena, FactList));
        add_conjuncts(facts, list, edge_condition(facts, edge), 0);
    }
    gather_list(facts, list, 0, guard);
}

static ProductBlock *dominator_of(const Facts *facts, const ProductBlock *block) {
    Block *parent = facts->product->tree->parent[product_index(block)];
    return parent ? product_block(parent) : NULL;
}

// The edge by which every path first enters the block, or NULL.
static const ProductEdge *only_way_in(const Facts *facts, const ProductBlock *block) {
    const ProductEdge *only = NULL;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        const ProductEdge *edge = block->predecessors.items[i];
        if (dom_dominates(facts->product->tree, &block->block, &edge->from->block))
            continue;
        if (only)
            return NULL;
        only = edge;
    }
    return only;
}

static bool can_be_opened(const ProductBlock *join) {
    bool forward = join->predecessors.count > 1 && join->predecessors.count <= JOIN_EDGES;
    for (uint32_t i = 0; forward && i < join->predecessors.count; i++)
        forward = product_index(join->predecessors.items[i]->from) < product_index(join);
    return forward;
}

// From the place up the dominator tree, nearest first, until `stop`, which is left out.
static void gather(Facts *facts, Place place, const ProductBlock *stop, Term guard) {
    if (place.edge)
        gather_edge(facts, place.edge, guard);
    uint32_t steps = 0;
    for (ProductBlock *block = place.block;
         block != stop && facts->pool.count < POOL_LIMIT && steps++ < POOL_LIMIT;
         block = dominator_of(facts, block)) {
        const BlockFacts *own = facts_of(facts, block);
        gather_list(facts, &own->checks, block == place.block ? place.epoch : UINT32_MAX, guard);
        gather_list(facts, &own->invariants, 0, guard);
        const ProductEdge *way = only_way_in(facts, block);
        if (way)
            gather_edge(facts, way, guard);
        else if (can_be_opened(block))
            VEC_PUSH(facts->arena, &facts->pool, (Entry){NULL, block, guard, false});
    }
}

bool facts_place_dominates(const Facts *facts, Place earlier, Place later) {
    if (earlier.edge)
        return earlier.edge == later.edge;
    return earlier.block == later.block
               ? earlier.epoch <= later.epoch
               : dom_dominates(facts->product->tree, &earlier.block->block, &later.block->block);
}

Fact *facts_add_invariant(Facts *facts, const ProductBlock *block, Term term) {
    Fact *fact = new_fact(facts, term, 0);
    VEC_PUSH(facts->arena, &facts->blocks[product_index(block)].invariants, fact);
    return fact;
}

TermList facts_between(Facts *facts, const ProductBlock *from, Place to) {
    TermList list = {0};
    BlockFacts *own = facts_of(facts, from);
    FactList invariants = own->invariants;
    own->invariants.count = 0;
    facts->pool.count = 0;
    gather(facts, to, dominator_of(facts, from), NULL);
    own->invariants = invariants;
    for (uint32_t i = 0; i < facts->pool.count; i++)
        if (facts->pool.items[i].fact)
            VEC_PUSH(facts->arena, &list, facts->pool.items[i].fact->term);
    return list;
}

// ---- Simplification by what is known

static void learn(Facts *facts, Term term) {
    bool negated = term->op == TERM_NOT;
    if (!term_is_constant(term))
        term_map_put(facts->terms, &facts->known, negated ? term->args[0] : term,
                     term_bool(facts->terms, !negated));
}

static Term replace_known(void *context, Term original, Term rebuilt) {
    const Facts *facts = context;
    if (rebuilt->bits != 1)
        return rebuilt;
    Term value = term_map_get(&facts->known, original);
    if (value)
        return value;
    bool negated = rebuilt->op == TERM_NOT;
    value = term_map_get(&facts->known, negated ? rebuilt->args[0] : rebuilt);
    return !value ? rebuilt : negated ? term_not(facts->terms, value) : value;
}

Term facts_simplify(Facts *facts, Term term) {
    return term_rewrite(facts->terms, &facts->simplified, term, replace_known, facts);
}

// The same below the fact's own atom, which is known because of this very fact.
static Term simplify_fact(Facts *facts, Term term) {
    bool negated = term->op == TERM_NOT;
    Term atom = negated ? term->args[0] : term, arguments[2 * 16 + 1];
    if (atom->count > COUNT_OF(arguments))
        return term;
    for (uint32_t i = 0; i < atom->count; i++)
        arguments[i] = facts_simplify(facts, atom->args[i]);
    atom = term_rebuild(facts->terms, atom, arguments);
    return negated ? term_not(facts->terms, atom) : atom;
}

const TermMap *facts_begin(Facts *facts, Place place, Term assumption) {
    facts->pool.count = facts->assumptions.count = 0;
    term_map_clear(&facts->known);
    term_map_clear(&facts->simplified);
    if (assumption)
        add_conjuncts(facts, &facts->assumptions, assumption, 0);
    gather_list(facts, &facts->assumptions, 0, NULL);
    gather(facts, place, NULL, NULL);
    for (uint32_t i = 0; i < facts->pool.count; i++) {
        const Fact *fact = facts->pool.items[i].fact;
        if (!fact)
            continue;
        learn(facts, fact->term);
        learn(facts, values_collapse(facts->values, fact->term, 0));
    }
    return &facts->known;
}

// ---- Slicing

static void mark_variables(Facts *facts, Term term) {
    Support support = values_support(facts->values, term);
    for (uint32_t i = 0; i < support.families.count; i++) {
        Family *family = support.families.items[i];
        if (family->mark != facts->mark)
            VEC_PUSH(facts->arena, &facts->variables.families, family);
        family->mark = facts->mark;
    }
    facts->variables.worlds |= support.worlds & ~low_mask(WORLDS_MOVING);
}

// Facts about addresses are many and costly, and say little about an index.
static bool is_linked(const Facts *facts, Term term, bool pointers_matter, bool inside_only) {
    Support support = values_support(facts->values, term);
    uint32_t shared = 0;
    for (uint32_t i = 0; i < support.families.count; i++) {
        const Family *family = support.families.items[i];
        if (!pointers_matter && family->copies[0]->bits > 1 && type_is_ptr(family->node->type))
            return false;
        shared += family->mark == facts->mark;
    }
    return shared == support.families.count || (shared && !inside_only);
}

static bool has_pointer(const Support *support) {
    for (uint32_t i = 0; i < support->families.count; i++) {
        const Family *family = support->families.items[i];
        if (family->copies[0]->bits > 1 && type_is_ptr(family->node->type))
            return true;
    }
    return false;
}

static Term edge_taken(Facts *facts, Entry entry, uint32_t edge) {
    Terms *terms = facts->terms;
    BlockFacts *own = facts_of(facts, entry.join);
    if (!own->selector)
        own->selector = term_apply(terms, product_index(entry.join),
                                   sort_bits(__builtin_ctz(JOIN_EDGES)), 0, NULL);
    Term number = term_u64(terms, own->selector->bits, edge);
    Term taken = edge + 1 < entry.join->predecessors.count
                     ? term_equal(terms, own->selector, number)
                     : term_ule(terms, number, own->selector);
    return entry.guard ? term_and(terms, entry.guard, taken) : taken;
}

static void define_phi(Facts *facts, Entry entry, const Family *family) {
    Terms *terms = facts->terms;
    Term variable = family->copies[0];
    for (uint32_t edge = 0; edge < entry.join->predecessors.count; edge++) {
        Term value = values_translate(facts->values, variable, entry.join, edge);
        Fact *fact = new_fact(facts, term_equal(terms, variable, value), 0);
        VEC_PUSH(facts->arena, &facts->pool,
                 (Entry){fact, NULL, edge_taken(facts, entry, edge), false});
    }
}

// Opens the joins that hold the phis among the variables from `first` on.
static void open_joins(Facts *facts, uint32_t first, uint32_t *opened) {
    for (uint32_t i = first; i < facts->variables.families.count; i++) {
        const Family *family = facts->variables.families.items[i];
        Node *phi = family->node;
        if (phi->kind != NODE_PHI || !can_be_opened(facts->product->blocks.items[phi->anchor]) ||
            values_is_cut(facts->values, phi))
            continue;
        for (uint32_t k = 0, count = facts->pool.count; k < count; k++) {
            Entry entry = facts->pool.items[k];
            if (!entry.join || product_index(entry.join) != phi->anchor ||
                (!entry.taken && *opened == JOIN_LIMIT))
                continue;
            define_phi(facts, entry, family);
            if (entry.taken)
                continue;
            facts->pool.items[k].taken = true;
            ++*opened;
            for (uint32_t edge = 0; edge < entry.join->predecessors.count; edge++)
                gather(facts, place_on_edge(entry.join->predecessors.items[edge]),
                       dominator_of(facts, entry.join), edge_taken(facts, entry, edge));
        }
    }
}

static void slice(Facts *facts, Term goal, bool one_world) {
    facts->mark++;
    facts->variables = (Support){0};
    facts->used = (FactList){0};
    mark_variables(facts, goal);
    bool pointers_matter = has_pointer(&facts->variables);
    // A goal of `false` asks whether the place can be reached: the nearest facts tell most.
    for (uint32_t i = 0, seeds = 0; term_is_false(goal) && i < facts->pool.count && seeds < 8;
         i++) {
        const Fact *fact = facts->pool.items[i].fact;
        seeds += fact != NULL;
        if (fact)
            mark_variables(facts, fact->term);
        pointers_matter = has_pointer(&facts->variables);
    }
    uint32_t opened = 0, expanded = 0;
    for (uint32_t hop = 0; hop <= SLICE_HOPS; hop++) {
        open_joins(facts, expanded, &opened);
        expanded = facts->variables.families.count;
        uint32_t first = facts->used.count;
        for (uint32_t i = 0; i < facts->pool.count && facts->used.count < SLICE_LIMIT; i++) {
            Entry *entry = &facts->pool.items[i];
            if (!entry->fact || entry->taken)
                continue;
            Term term = entry->fact->term;
            if (one_world)
                term = values_collapse(facts->values, term, 0);
            if (!term_is_true(term) && is_linked(facts, term, pointers_matter, hop == SLICE_HOPS)) {
                entry->taken = true;
                VEC_PUSH(facts->arena, &facts->used, entry->fact);
            }
        }
        for (uint32_t i = first; i < facts->used.count; i++)
            mark_variables(facts, facts->used.items[i]->term);
    }
}

// The conjunction of the fact in each way to place its worlds among `worlds`.
static Term instances(Facts *facts, Term fact, uint32_t worlds) {
    Values *values = facts->values;
    uint8_t choices[WORLDS], to[WORLDS_MOVING] = {0};
    uint32_t count = 0, own = values_support(values, fact).worlds & low_mask(WORLDS_MOVING);
    for (uint32_t world = 0; world < WORLDS; world++)
        if (worlds >> world & 1)
            choices[count++] = world;
    uint32_t total = 1;
    for (uint32_t world = 0; world < WORLDS_MOVING; world++)
        total *= own >> world & 1 ? count : 1;
    Term all = (own & ~worlds) == 0 ? fact : term_bool(facts->terms, true);
    for (uint32_t i = 0; i < (total <= INSTANCE_LIMIT ? total : count); i++) {
        for (uint32_t world = 0, digits = i; world < WORLDS_MOVING; world++) {
            to[world] = choices[digits % count];
            digits /= total <= INSTANCE_LIMIT && (own >> world & 1) ? count : 1;
        }
        all = term_and(facts->terms, all, values_move(values, fact, to));
    }
    return all;
}

static Term formula_for(Facts *facts, Term goal) {
    Terms *terms = facts->terms;
    uint32_t worlds = values_support(facts->values, goal).worlds | 1;
    slice(facts, goal, worlds == 1);
    worlds |= facts->variables.worlds;
    Term formula = term_not(terms, goal);
    for (uint32_t i = 0; i < facts->pool.count; i++) {
        const Entry *entry = &facts->pool.items[i];
        if (!entry->fact || !entry->taken)
            continue;
        Term fact = instances(facts, simplify_fact(facts, entry->fact->term), worlds);
        formula =
            term_and(terms, formula, entry->guard ? term_implies(terms, entry->guard, fact) : fact);
    }
    return formula;
}

// ---- Solving

static SolverResult ask(Facts *facts, Term formula, SolverOptions options) {
    if (term_is_false(formula))
        return SOLVER_UNSAT;
    const Question *question = facts->product->question;
    uint64_t spent = *facts->spent, before = solver_spent(facts->solver),
             total = (uint64_t)question->budget *
                     (TOTAL_EFFORT +
                      LOOP_EFFORT * (uint64_t)product_loops(facts->product)->loops.count);
    if (!facts->stopped && spent >= total)
        facts->stopped = "the solver's budget ran out";
    if (facts->stopped)
        return SOLVER_UNKNOWN;
    facts->queries++;

    options.effort = MIN(total - spent, question->budget * options.effort);
    SolverResult result = solver_check(facts->solver, formula, options);
    *facts->spent += solver_spent(facts->solver) - before + QUERY_FLOOR;
    facts->failed |= result == SOLVER_ERROR;
    if (facts->failed || (result == SOLVER_UNKNOWN && (solver_spent(facts->solver) == before ||
                                                       clock_seconds() >= question->deadline)))
        facts->stopped = solver_reason(facts->solver);
    return result;
}

// The formula as it stands comes last, since a model of it is of use.
static SolverResult ask_linear(Facts *facts, Term formula) {
    SolverOptions options = {INTEGER_EFFORT, .as_integers = true};
    if (!polynomial_has_product(facts->terms, formula, true)) {
        SolverResult result = ask(facts, formula, options);
        if (result != SOLVER_UNKNOWN)
            return result;
        Term simpler = polynomial_simplify(facts->terms, formula);
        return simpler != formula && ask(facts, simpler, options) == SOLVER_UNSAT ? SOLVER_UNSAT
                                                                                  : result;
    }
    Term simpler = polynomial_simplify(facts->terms, formula);
    return simpler != formula && ask(facts, simpler, options) == SOLVER_UNSAT
               ? SOLVER_UNSAT
               : ask(facts, formula, options);
}

Truth facts_imply(Facts *facts, Term goal, bool insists) {
    facts->has_model = false;
    goal = facts_simplify(facts, goal);
    if (term_is_true(goal)) {
        facts->used = (FactList){0};
        facts->variables = (Support){0};
        return TRUTH_PROVED;
    }
    Term formula = formula_for(facts, goal);
    if (term_is_false(formula))
        return TRUTH_PROVED;
    Answered *answer = map_get(&facts->answers, formula->id);
    if (answer && (answer->is_final || !insists))
        return answer->truth;
    SolverResult result = SOLVER_UNKNOWN;
    if (!answer)
        result = ask_linear(facts, formula);
    bool is_final =
        result == SOLVER_UNSAT || (result == SOLVER_SAT && solver_was_linear(facts->solver));
    if (!is_final && insists)
        result = ask(facts, formula, (SolverOptions){.effort = BITS_EFFORT});
    facts->has_model = result == SOLVER_SAT;
    map_put(facts->arena, &facts->answers, formula->id, answer = ARENA_NEW(facts->arena, Answered));
    answer->is_final = is_final || insists;
    return answer->truth = result == SOLVER_UNSAT ? TRUTH_PROVED
                           : result == SOLVER_SAT ? TRUTH_REFUTED
                                                  : TRUTH_OPEN;
}

Support facts_variables(const Facts *facts) {
    return facts->variables;
}

bool facts_model_refutes(Facts *facts, Term term) {
    Term value = facts->has_model ? solver_value(facts->solver, facts_simplify(facts, term)) : NULL;
    return value && term_is_false(value);
}

const char *facts_stopped(const Facts *facts) {
    return facts->stopped;
}

void facts_stop(Facts *facts, const char *reason) {
    facts->stopped = facts->stopped ? facts->stopped : reason;
}

bool facts_solver_failed(const Facts *facts) {
    return facts->failed;
}

uint32_t facts_query_count(const Facts *facts) {
    return facts->queries;
}

void place_print(Buffer *out, const ProductBlock *block) {
    const Block *source = block->position[SOURCE];
    if (source && source->value.name)
        buffer_printf(out, "%%%s", source->value.name);
    else
        buffer_puts(out, "the block");
    if (source && source->first->line)
        buffer_printf(out, " (line %u)", source->first->line);
}
