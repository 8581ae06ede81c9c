// Dominators, frontiers and loops against their definitions, on random graphs.
#include "core/analysis/liveness.h"
#include "core/analysis/loops.h"
#include "core/analysis/sites.h"
#include "core/ir/builder.h"
#include "core/rewrite/cfg_edit.h"
#include "core/support/random.h"

#include <setjmp.h>

#include <cmocka.h>

enum { BLOCKS = 14 };

typedef struct {
    Block *blocks[BLOCKS];
    uint32_t successors[BLOCKS]; // sets of blocks, as bits
} Graph;

static Function *make_graph(Module *module, Random *random, Graph *graph) {
    Type *i8 = type_int(module, 8);
    Function *function = function_new(module, "f", type_function(i8, &i8, 1, false), 0);
    for (int i = 0; i < BLOCKS; i++)
        graph->blocks[i] = block_new(function, NULL, NULL);
    for (int i = 0; i < BLOCKS; i++) {
        Builder builder = builder_at_end(graph->blocks[i]);
        Instr *branch = NULL;
        for (uint32_t edges = 1 + random_below(random, 5) / 2; edges--;) {
            uint32_t to = 1 + (random_percent(random, 60) ? i + random_below(random, 2)
                                                          : random_below(random, BLOCKS)) %
                                  (BLOCKS - 1);
            graph->successors[i] |= 1U << to;
            if (branch)
                switch_add_case(branch, const_int(i8, edges), graph->blocks[to]);
            else
                branch = build_switch(&builder, function->arguments[0], graph->blocks[to]);
        }
    }
    return function;
}

static uint32_t reach(const Graph *graph, uint32_t from, uint32_t avoided) {
    uint32_t reached = from & ~avoided;
    for (int round = 0; round < BLOCKS * BLOCKS; round++)
        if (reached >> (round % BLOCKS) & 1)
            reached |= graph->successors[round % BLOCKS] & ~avoided;
    return reached;
}

static uint32_t dominated_by(const Graph *graph, int block) {
    return reach(graph, 1, 0) & ~reach(graph, 1, 1U << block);
}

static uint32_t as_set(BlockSpan blocks) {
    uint32_t set = 0;
    for (uint32_t i = 0; i < blocks.count; i++)
        set |= 1U << blocks.items[i]->value.id;
    assert_int_equal(__builtin_popcount(set), blocks.count);
    return set;
}

static void check_sites(const Graph *graph, const Sites *sites, uint32_t definitions,
                        uint32_t joins) {
    for (int i = 0; i < BLOCKS; i++) {
        const Block *above = graph->blocks[i];
        if (!cfg_is_reachable(sites->tree->cfg, above))
            continue;
        while (above && !((definitions | joins) >> above->value.id & 1))
            above = sites->tree->parent[above->value.id];
        const Site *site = sites_nearest(sites, graph->blocks[i]);
        assert_ptr_equal(site ? site->block : NULL, above);
        if (!site || !above)
            continue;
        assert_int_equal(site->joins, joins >> above->value.id & 1);
        assert_int_equal(site->definition != 0, definitions >> above->value.id & 1);
    }
}

static void check_frontier(Arena *arena, const Graph *graph, const DomTree *tree,
                           Frontier *frontier, uint32_t definitions) {
    uint32_t expected = 0;
    for (int round = 0; round < BLOCKS * BLOCKS; round++) {
        int block = round % BLOCKS;
        uint32_t dominated = (definitions | expected) >> block & 1 ? dominated_by(graph, block) : 0;
        for (int inner = 0; inner < BLOCKS; inner++)
            if (dominated >> inner & 1)
                expected |= graph->successors[inner] & (~dominated | 1U << block);
    }
    BlockSpan span = {(Block *[BLOCKS]){0}, 0};
    for (int i = 0; i < BLOCKS; i++)
        if (definitions >> i & 1)
            span.items[span.count++] = graph->blocks[i];
    assert_int_equal(as_set(frontier_iterated(frontier, span, NULL, 0)), expected);
    Sites sites = {0};
    sites_find(arena, &sites, tree, frontier, span);
    check_sites(graph, &sites, definitions, expected);
}

// A loop is what its header dominates and what can get back to the header within that.
static void check_loop(const Graph *graph, const LoopForest *forest, int header) {
    uint32_t dominated = dominated_by(graph, header), expected = 0;
    for (int i = 0; i < BLOCKS; i++)
        if ((dominated >> i & 1) && (reach(graph, graph->successors[i], ~dominated) >> header & 1))
            expected |= 1U << i;
    const Loop *loop = loop_of(forest, graph->blocks[header]);
    bool is_header = loop && loop->header == graph->blocks[header];
    assert_int_equal(is_header ? as_set(loop->blocks) : 0, expected);
    for (int i = 0; is_header && i < BLOCKS; i++)
        assert_int_equal(loop_contains(forest, loop, graph->blocks[i]), expected >> i & 1);
}

static void test_random_graphs(void **state) {
    (void)state;
    Random random = {7};
    for (int round = 0; round < 300; round++) {
        Module *module = module_new();
        Arena *arena = &module->arena;
        Graph graph = {0};
        const DomTree *tree =
            dom_build(arena, cfg_build(arena, make_graph(module, &random, &graph)));
        const LoopForest *forest = loops_build(arena, tree);
        Frontier *frontier = frontier_new(arena, tree);
        assert_int_equal(as_set(tree->cfg->order), reach(&graph, 1, 0));
        for (int a = 0; a < BLOCKS; a++) {
            uint32_t dominated = dominated_by(&graph, a) | ~reach(&graph, 1, 0);
            for (int b = 0; b < BLOCKS; b++)
                assert_int_equal(dom_dominates(tree, graph.blocks[a], graph.blocks[b]),
                                 dominated >> b & 1);
            check_loop(&graph, forest, a);
        }
        for (int query = 0; query < 3; query++) {
            uint32_t some = random_below(&random, 1 << BLOCKS);
            check_frontier(arena, &graph, tree, frontier,
                           some & random_below(&random, 1 << BLOCKS));
        }
        module_free(module);
    }
}

static bool is_any_type(const Type *type) {
    return type->kind != TYPE_VOID;
}

static void test_liveness_at_sites(void **state) {
    (void)state;
    Random random = {7};
    for (int round = 0; round < 300; round++) {
        Module *module = module_new();
        Arena *arena = &module->arena;
        Function *function = make_graph(module, &random, &(Graph){0});
        edit_remove_unreachable(arena, function);
        const DomTree *tree = dom_build(arena, cfg_build(arena, function));
        BlockList asked = {0};
        for (uint32_t i = 0; i < tree->preorder.count; i++) {
            Block *block = tree->preorder.items[i], *above = tree->parent[block->value.id];
            while (above && random_percent(&random, 60))
                above = tree->parent[above->value.id];
            Builder builder = builder_before(block->last);
            build_binary(&builder, OP_ADD, above ? &above->first->value : function->arguments[0],
                         const_int(function->arguments[0]->type, 1), 0);
            if (random_percent(&random, 25))
                VEC_PUSH(arena, &asked, block);
        }
        Sites sites = {0};
        sites_find(arena, &sites, tree, frontier_new(arena, tree),
                   (BlockSpan){asked.items, asked.count});
        Liveness *dense = liveness_build(arena, tree->cfg, is_any_type);
        Liveness *sparse = liveness_build_at(arena, &sites, is_any_type);
        for (uint32_t i = 0; i < asked.count; i++) {
            liveness_enter(dense, asked.items[i]);
            liveness_enter(sparse, asked.items[i]);
            const ValueList *expected = liveness_current(dense), *got = liveness_current(sparse);
            assert_int_equal(got->count, expected->count);
            for (uint32_t k = 0; k < got->count; k++)
                assert_ptr_equal(got->items[k], expected->items[k]);
        }
        module_free(module);
    }
}

// Many insertions at few places use up the gaps between the order numbers.
static void test_order_in_a_block(void **state) {
    (void)state;
    Random random = {7};
    Module *module = module_new();
    Block *block = make_graph(module, &random, &(Graph){0})->first;
    Instr *before = NULL;
    for (int count = 1; count < 20000; count++) {
        Instr *instr = instr_new(block->function, OP_FENCE, type_simple(module, TYPE_VOID), 0);
        instr_insert(instr, block, before);
        assert_true(!instr->previous || instr_comes_before(instr->previous, instr));
        assert_true(!before || instr_comes_before(instr, before));
        if (random_percent(&random, 50))
            before = count % 97 ? instr : count % 2 ? block->first : NULL;
    }
    for (const Instr *instr = block->first; instr->next; instr = instr->next)
        assert_true(instr_comes_before(instr, instr->next));
    module_free(module);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_graphs),
                                       cmocka_unit_test(test_liveness_at_sites),
                                       cmocka_unit_test(test_order_in_a_block)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
