// On random graphs, irreducible ones too, the value that the updater names must be the one that the
// variable holds on every walk.
#include "core/ir/builder.h"
#include "core/ir/wellformed.h"
#include "core/rewrite/loop_form.h"
#include "core/rewrite/ssa_updater.h"
#include "core/support/random.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum { BLOCK_LIMIT = 96, PHI_LIMIT = 256 };

typedef struct {
    Arena arena;
    Module *module;
    Function *function;
    Type *type;
    uint32_t count;
    Block **blocks;
    Value *defined[BLOCK_LIMIT];
    Value *on_entry[BLOCK_LIMIT];
} Case;

static void start_case(Case *c, uint32_t count) {
    *c = (Case){.module = module_new(), .count = count};
    c->type = type_simple(c->module, TYPE_DOUBLE);
    Type *flag = type_int(c->module, 1);
    c->function = module_declare(c->module, "f",
                                 type_function(type_simple(c->module, TYPE_VOID), &flag, 1, false));
    c->blocks = ARENA_ARRAY(&c->arena, Block *, count);
    for (uint32_t i = 0; i < count; i++)
        c->blocks[i] = block_new(c->function, NULL, NULL);
}

static void end_case(Case *c) {
    module_free(c->module);
    arena_free(&c->arena);
}

static void branch(const Case *c, uint32_t from, uint32_t left, uint32_t right) {
    Builder builder = builder_at_end(c->blocks[from]);
    if (left >= c->count || right >= c->count)
        build_ret(&builder, NULL);
    else
        build_cond_br(&builder, c->function->arguments[0], c->blocks[left], c->blocks[right]);
}

static void make_random_case(Case *c, Random *random) {
    // Long walks between few definitions go from site to site.
    bool is_sparse = random_percent(random, 30);
    start_case(c, 2 + random_below(random, is_sparse ? BLOCK_LIMIT - 1 : BLOCK_LIMIT / 4));
    for (uint32_t i = 0; i < c->count; i++) {
        uint32_t near = i + 1 + random_below(random, 2);
        branch(c, i, near,
               random_percent(random, is_sparse ? 95 : 60)
                   ? i + 1
                   : 1 + random_below(random, c->count - 1));
        if (random_percent(random, is_sparse ? 4 : 20))
            c->defined[i] = const_double(c->type, random_below(random, 4));
    }
}

static void ask_all(Case *c, SsaUpdater *ssa, Random *random) {
    ssa_begin(ssa, c->type, "x");
    for (uint32_t i = 0; i < c->count; i++) {
        if (c->defined[i])
            ssa_define(ssa, c->blocks[i], c->defined[i]);
    }
    uint32_t first = random_below(random, c->count);
    for (uint32_t i = 0; i < c->count; i++) {
        uint32_t k = (first + i) % c->count;
        c->on_entry[k] = ssa_value_in_middle(ssa, c->blocks[k]);
        assert_ptr_equal(ssa_value_at_end(ssa, c->blocks[k]),
                         c->defined[k] ? c->defined[k] : c->on_entry[k]);
    }
}

static void walk(const Case *c, Random *random) {
    Value *phis[PHI_LIMIT] = {0}, *variable = const_poison(c->type);
    const Block *block = c->function->first;
    for (uint32_t step = 0; step < 60; step++) {
        Value *named = c->on_entry[block->value.id];
        assert_ptr_equal(value_as_instr(named) ? phis[named->id] : named, variable);
        if (c->defined[block->value.id])
            variable = c->defined[block->value.id];
        if (block->last->opcode == OP_RET)
            return;
        const Block *next = instr_successor(block->last, random_below(random, 2));
        Value *before[PHI_LIMIT];
        memcpy(before, phis, sizeof(phis));
        FOR_EACH_PHI (phi, next) {
            Value *value = phi_value_for(phi, block);
            phis[phi->value.id] = value_as_instr(value) ? before[value->id] : value;
        }
        block = next;
    }
}

static void assert_merges_two_values(const Instr *phi) {
    const Value *first = NULL;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        const Value *value = instr_operand(phi, i);
        if (value != &phi->value && first && value != first)
            return;
        first = value == &phi->value ? first : value;
    }
    fail_msg("a phi merges only one value");
}

static void names_the_value_on_every_walk(void **state) {
    (void)state;
    Random random = {1};
    for (uint32_t round = 0; round < 3000; round++) {
        Case c;
        make_random_case(&c, &random);
        SsaUpdater *ssa = ssa_new(&c.arena, c.function);
        if (round % 2)
            ssa_use_dominators(ssa, loop_form_analyze(&c.arena, c.function)->tree);
        ask_all(&c, ssa, &random);
        Buffer error = {0};
        assert_true(wellformed_function(c.function, &error, NULL));
        for (uint32_t i = 0; i < ssa_inserted_phis(ssa)->count; i++)
            assert_merges_two_values(ssa_inserted_phis(ssa)->items[i]);
        for (uint32_t i = 0; i < 8; i++)
            walk(&c, &random);
        end_case(&c);
    }
}

static void reuses_only_phis_without_flags(void **state) {
    (void)state;
    Case c;
    start_case(&c, 5);
    branch(&c, 0, 1, 1);
    branch(&c, 1, 2, 3);
    branch(&c, 2, 3, 3);
    branch(&c, 3, 1, 4);
    branch(&c, 4, 5, 5);
    c.defined[0] = const_double(c.type, 1);
    c.defined[2] = const_double(c.type, 2);
    SsaUpdater *ssa = ssa_new(&c.arena, c.function);
    Random random = {1};
    ask_all(&c, ssa, &random);
    assert_int_equal(ssa_inserted_phis(ssa)->count, 2);
    ask_all(&c, ssa, &random);
    assert_int_equal(ssa_inserted_phis(ssa)->count, 0);
    c.blocks[3]->first->flags = FLAG_NNAN;
    ask_all(&c, ssa, &random);
    assert_int_equal(ssa_inserted_phis(ssa)->count, 2);
    end_case(&c);
}

static void needs_no_stack_for_a_long_chain(void **state) {
    (void)state;
    Case c;
    start_case(&c, 200000);
    for (uint32_t i = 0; i < c.count; i++)
        branch(&c, i, i + 1, i ? i : 1);
    SsaUpdater *ssa = ssa_new(&c.arena, c.function);
    ssa_begin(ssa, c.type, NULL);
    ssa_define(ssa, c.blocks[0], const_double(c.type, 1));
    assert_ptr_equal(ssa_value_at_end(ssa, c.function->last), const_double(c.type, 1));
    assert_int_equal(ssa_inserted_phis(ssa)->count, 0);
    end_case(&c);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_the_value_on_every_walk),
        cmocka_unit_test(reuses_only_phis_without_flags),
        cmocka_unit_test(needs_no_stack_for_a_long_chain),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
