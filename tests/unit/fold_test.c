// The prover's identities, tried on every input at three bits: each operation over operands of
// several forms must be refined by what it folds to, and equal to what it folds to exactly.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "verify/semantics/big.h"
#include "verify/symbolic/fold.h"

enum { BITS = 3, NUMBERS = 1 << BITS }; // NUMBERS itself stands for poison

typedef struct {
    Graph graph;
    Type *type;
    uint32_t inputs[2];
    uint32_t folded;
} Bench;

static BigResult evaluate(Bench *bench, const Node *node) {
    Arena *arena = bench->graph.arena;
    if (node->kind == NODE_RESULT) {
        uint32_t input = bench->inputs[node->number];
        return (BigResult){wide_from_u64(arena, BITS, input), input == NUMBERS, false};
    }
    if (node->kind == NODE_INPUT)
        return node_as_int(node)
                   ? (BigResult){*node_as_int(node), false, false}
                   : (BigResult){wide_from_u64(arena, node->type->bits, 0), true, false};
    BigLane lanes[2];
    bool undefined = false;
    for (uint32_t i = 0; i < node->count; i++) {
        BigResult operand = evaluate(bench, node->operands[i]);
        lanes[i] = (BigLane){operand.bits, operand.poison};
        undefined |= operand.undefined;
    }
    Operation operation;
    assert_true(operation_of(node->instr, &operation));
    BigResult result = big_apply(&(BigContext){.arena = arena}, operation, lanes);
    result.undefined |= undefined;
    return result;
}

static void check_fold(Bench *bench, const Node *node, const Node *folded, bool is_exact) {
    bench->folded += folded != node;
    for (uint32_t i = 0; folded != node && i < (NUMBERS + 1) * (NUMBERS + 1); i++) {
        bench->inputs[0] = i % (NUMBERS + 1);
        bench->inputs[1] = i / (NUMBERS + 1);
        BigResult before = evaluate(bench, node), after = evaluate(bench, folded);
        if (before.undefined || (before.poison && !is_exact))
            continue;
        assert_false(after.undefined);
        assert_int_equal(before.poison, after.poison);
        assert_true(before.poison || wide_equal(before.bits, after.bits));
    }
}

static Node *operation(Bench *bench, Instr model, Node *left, Node *right) {
    model.value.type = model.opcode == OP_ICMP ? bench->graph.truth[0]->type : bench->type;
    return graph_invented(&bench->graph, &model, (Node *[]){left, right}, 2);
}

static void check_operation(Bench *bench, Instr model, const NodeList *simple,
                            const NodeList *all) {
    for (uint32_t i = 0; i < 2 * all->count; i++) {
        for (uint32_t k = 0; k < simple->count; k++) {
            Node *operands[] = {all->items[i / 2], simple->items[k]};
            Node *node = operation(bench, model, operands[i % 2], operands[!(i % 2)]);
            check_fold(bench, node, fold_exactly(&bench->graph, node), true);
            check_fold(bench, node, fold_refining(&bench->graph, node), false);
        }
    }
}

static void folds_refine(void **state) {
    (void)state;
    Arena arena = {0};
    Module *module = module_new();
    Bench bench = {.type = type_int(module, BITS)};
    graph_init(&bench.graph, &arena, module, 0);
    NodeList simple = {0}, all = {0};
    for (int64_t i = 0; i < 2 + NUMBERS; i++) {
        Node model = {.kind = NODE_RESULT, .type = bench.type, .number = i};
        Node *node = i < 2 ? graph_leaf(&bench.graph, &model)
                           : graph_input(&bench.graph, const_int(bench.type, i));
        VEC_PUSH(&arena, &simple, node);
        VEC_PUSH(&arena, &all, node);
    }
    Node *x = simple.items[0], *y = simple.items[1], *three = simple.items[3];
    Node *small = operation(&bench, (Instr){.opcode = OP_AND}, x, three);
    for (Opcode opcode = OP_ADD; opcode <= OP_XOR; opcode++) {
        Node *pairs[][2] = {{x, y}, {y, x}, {x, three}, {three, small}, {small, simple.items[2]}};
        for (size_t i = 0; i < COUNT_OF(pairs); i++)
            VEC_PUSH(&arena, &all,
                     operation(&bench, (Instr){.opcode = opcode}, pairs[i][0], pairs[i][1]));
    }
    for (Opcode opcode = OP_ADD; opcode <= OP_XOR; opcode++) {
        check_operation(&bench, (Instr){.opcode = opcode}, &simple, &all);
        check_operation(&bench, (Instr){.opcode = opcode, .flags = opcode_table[opcode].flags},
                        &simple, &all);
    }
    for (Predicate predicate = ICMP_EQ; predicate <= ICMP_SLE; predicate++)
        check_operation(&bench, (Instr){.opcode = OP_ICMP, .predicate = predicate}, &simple, &all);
    assert_true(bench.folded > 10000);
    module_free(module);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(folds_refine)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
