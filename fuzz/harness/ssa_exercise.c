// The graph is arbitrary: irreducible, with repeated edges and unreachable blocks, and with phis
// that the updater may mistake for its own. The judge shares nothing with the updater: it walks
// back from each query along every path, following phis, to the definition that the path meets.
#include "fuzz/harness/ssa_exercise.h"

#include "core/ir/builder.h"
#include "core/ir/wellformed.h"
#include "core/rewrite/ssa_updater.h"
#include "core/text/print.h"

enum { MAX_BLOCKS = 24 };

typedef struct {
    Arena arena;
    Choices *choices;
    Function *function;
    Block *blocks[MAX_BLOCKS];
    uint32_t block_count;
    const DomTree *tree;
    Type *type;
    Value *definitions[MAX_BLOCKS];
    Value *initial;
} Exercise;

static Block *any_later_block(Exercise *e) {
    return e->blocks[1 + choose_below(e->choices, e->block_count - 1)];
}

static void build_graph(Exercise *e) {
    for (uint32_t i = 0; i < e->block_count; i++)
        e->blocks[i] = block_new(e->function, NULL, NULL);
    for (uint32_t i = 0; i < e->block_count; i++) {
        Builder at = builder_at_end(e->blocks[i]);
        uint32_t edges = choose_below(e->choices, 8) / 2 + (i + 1 < e->block_count);
        if (!edges) {
            build_ret(&at, NULL);
            continue;
        }
        bool goes_on = i + 1 < e->block_count && !choose_percent(e->choices, 15);
        Value *subject = e->function->arguments[0];
        Instr *branch = build_switch(&at, subject, goes_on ? e->blocks[i + 1] : any_later_block(e));
        for (uint32_t n = 2; n < edges; n++)
            switch_add_case(branch, const_int(subject->type, n), any_later_block(e));
    }
    e->tree = dom_build(&e->arena, cfg_build(&e->arena, e->function));
}

// The definition in the nearest dominator: often right, which makes a convincing decoy.
static Value *plausible_value(const Exercise *e, const Block *block) {
    while (block && !e->definitions[block->value.id])
        block = e->tree->parent[block->value.id];
    return block ? e->definitions[block->value.id] : e->initial;
}

static void define_variable(Exercise *e, SsaUpdater *ssa) {
    ssa_begin(ssa, e->type, choose_percent(e->choices, 50) ? "v" : NULL);
    e->initial = const_poison(e->type);
    if (choose_percent(e->choices, 50)) {
        e->initial =
            choose_percent(e->choices, 50) ? const_undef(e->type) : const_double(e->type, 9);
        ssa_set_initial(ssa, e->initial);
    }
    uint32_t density = 10 + choose_below(e->choices, 50);
    for (uint32_t i = 0; i < e->block_count; i++) {
        e->definitions[i] = NULL;
        if (!choose_percent(e->choices, density))
            continue;
        Builder at = builder_before(e->blocks[i]->last);
        Value *constant = const_double(e->type, choose_below(e->choices, 2));
        e->definitions[i] =
            choose_percent(e->choices, 30) ? constant : build_unary(&at, OP_FNEG, constant);
        if (choose_percent(e->choices, 10))
            ssa_define(ssa, e->blocks[i], const_double(e->type, 7));
        ssa_define(ssa, e->blocks[i], e->definitions[i]);
    }
    for (uint32_t i = 1; i < e->block_count; i++) {
        BlockSpan sources = cfg_predecessors(e->tree->cfg, e->blocks[i]);
        if (!sources.count || !choose_percent(e->choices, 25))
            continue;
        Instr *decoy = build_phi(e->blocks[i], e->type, sources.count);
        decoy->flags = choose_percent(e->choices, 30) ? FLAG_NNAN : 0;
        for (uint32_t n = 0; n < sources.count; n++)
            phi_add(decoy, plausible_value(e, sources.items[n]), sources.items[n]);
    }
}

// That the variable holds `value` on entry to `block`, or at its end.
typedef struct {
    const Block *block;
    const Value *value;
    bool at_end;
} Claim;

static bool claim_holds(Exercise *e, Claim first) {
    Arena arena = {0};
    Map seen = {0};
    VEC(Claim) work = {0};
    VEC_PUSH(&arena, &work, first);
    bool holds = true;
    while (work.count && holds) {
        Claim claim = VEC_POP(&work);
        uint32_t id = claim.block->value.id;
        uint64_t key = (uintptr_t)claim.value << 6 | id << 1 | claim.at_end;
        if (!cfg_is_reachable(e->tree->cfg, claim.block) || map_get(&seen, key))
            continue;
        map_put(&arena, &seen, key, e);
        const Instr *phi = value_as_op(claim.value, OP_PHI);
        BlockSpan sources = cfg_predecessors(e->tree->cfg, claim.block);
        if (claim.at_end && e->definitions[id]) {
            holds = claim.value == e->definitions[id];
        } else if (!sources.count) {
            holds = claim.value == e->initial || const_is(e->initial, CONST_POISON);
        } else if (phi && phi->block == claim.block) {
            holds = !phi->flags;
            for (uint32_t i = 0; i < phi->operand_count; i++)
                VEC_PUSH(&arena, &work, (Claim){phi->incoming[i], instr_operand(phi, i), true});
        } else {
            for (uint32_t i = 0; i < sources.count; i++)
                VEC_PUSH(&arena, &work, (Claim){sources.items[i], claim.value, true});
        }
    }
    arena_free(&arena);
    return holds;
}

// Asks in one of the interface's ways, and leaves a use of the answer for the dominance check.
static Claim query(Exercise *e, SsaUpdater *ssa) {
    Block *block = e->blocks[choose_below(e->choices, e->block_count)];
    uint32_t way = choose_below(e->choices, 5);
    BlockSpan sources = cfg_predecessors(e->tree->cfg, block);
    if (way == 4 && sources.count == 1) {
        Instr *phi = build_phi(block, e->type, 1);
        phi_add(phi, const_double(e->type, 5), sources.items[0]);
        ssa_rewrite_use(ssa, &phi->operands[0]);
        return (Claim){sources.items[0], instr_operand(phi, 0), true};
    }
    bool at_end = way % 2;
    Builder at = builder_before(at_end ? block->last : block_first_non_phi(block));
    Use *use = value_as_instr(build_unary(&at, OP_FREEZE, const_zero(e->type)))->operands;
    if (way < 2)
        use_set(use, (at_end ? ssa_value_at_end : ssa_value_in_middle)(ssa, block));
    else
        (at_end ? ssa_rewrite_use_after_insertions : ssa_rewrite_use)(ssa, use);
    return (Claim){block, use->value, at_end};
}

static bool run_queries(Exercise *e, Buffer *error) {
    SsaUpdater *ssa = ssa_new(&e->arena, e->function);
    for (uint32_t variables = 1 + choose_below(e->choices, 3); variables; variables--) {
        ssa_use_dominators(ssa, choose_percent(e->choices, 50) ? e->tree : NULL);
        define_variable(e, ssa);
        for (uint32_t queries = 1 + choose_below(e->choices, 8); queries; queries--) {
            Claim claim = query(e, ssa);
            if (!claim_holds(e, claim)) {
                buffer_printf(error, "the latest query has a wrong value %s block number %u",
                              claim.at_end ? "at the end of" : "on entry to",
                              claim.block->value.id);
                return false;
            }
        }
    }
    return wellformed_function(e->function, error, NULL);
}

bool ssa_exercise(Choices *choices, Buffer *error) {
    Module *module = module_new();
    Type *word = type_int(module, 32);
    Exercise e = {.choices = choices, .type = type_simple(module, TYPE_FLOAT)};
    e.function =
        module_declare(module, "f", type_function(type_simple(module, TYPE_VOID), &word, 1, false));
    e.block_count = 2 + choose_below(choices, MAX_BLOCKS - 1);
    build_graph(&e);
    bool is_right = run_queries(&e, error);
    if (!is_right) {
        buffer_putc(error, '\n');
        print_function(error, e.function);
    }
    arena_free(&e.arena);
    module_free(module);
    return is_right;
}
