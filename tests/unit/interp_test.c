// The interpreter's short cuts agree with its full rules, its sets of values are right for each
// side, and witnesses survive being written out.
#include "core/support/random.h"
#include "core/text/parse.h"
#include "verify/interp/evaluate.h"
#include "verify/interp/search.h"
#include "verify/interp/witness.h"
#include "verify/semantics/big.h"

#include <setjmp.h>
#include <stdio.h>

#include <cmocka.h>

static Module *parse(Buffer *text) {
    Buffer error = {0};
    Module *module = parse_module("test", buffer_text(text), text->length, PARSE_CHECKED, &error);
    if (!module)
        fail_msg("%s", buffer_text(&error));
    buffer_free(text);
    return module;
}

// A vector of one lane always takes the full rule.
static void check_handler(const char *operation, const char *type, const char *result) {
    Buffer text = {0};
    buffer_printf(&text,
                  "define %s @fast(%s %%a, %s %%b) {\n  %%r = %s %s %%a, %%b\n  ret %s %%r\n}\n",
                  result, type, type, operation, type, result);
    buffer_printf(&text, "define %s @full(%s %%a, %s %%b) {\n", result, type, type);
    for (const char *name = "ab"; *name; name++)
        buffer_printf(&text, "  %%v%c = insertelement <1 x %s> poison, %s %%%c, i32 0\n", *name,
                      type, type, *name);
    buffer_printf(&text,
                  "  %%v = %s <1 x %s> %%va, %%vb\n  %%r = extractelement <1 x %s> %%v, i32 0\n  "
                  "ret %s %%r\n}\n",
                  operation, type, result, result);
    Module *module = parse(&text);
    for (int turn = 0; turn < 2; turn++) {
        Arena arena = {0};
        Question question = {.source = module->functions.items[turn],
                             .target = module->functions.items[1 - turn],
                             .budget = 30};
        Answer answer = concrete_search(&arena, &question);
        if (answer.verdict != VERDICT_TESTED)
            fail_msg("%s %s: %s", operation, type, answer.reason);
        arena_free(&arena);
    }
    module_free(module);
}

static void handlers_agree_with_the_full_rules(void **state) {
    (void)state;
    static const char *const integers[] = {"i1", "i7", "i32", "i33", "i64"};
    static const char *const operations[] = {
        "add",     "add nsw", "add nuw",     "sub",        "sub nsw", "sub nuw",    "mul",
        "mul nsw", "mul nuw", "udiv",        "udiv exact", "sdiv",    "sdiv exact", "urem",
        "srem",    "shl",     "shl nsw",     "shl nuw",    "lshr",    "lshr exact", "ashr",
        "and",     "or",      "or disjoint", "xor"};
    static const char *const floats[] = {"fadd", "fsub",      "fmul",    "fdiv",
                                         "frem", "fadd nnan", "fmul nsz"};
    for (size_t i = 0; i < COUNT_OF(integers); i++)
        for (size_t j = 0; j < COUNT_OF(operations); j++)
            check_handler(operations[j], integers[i], integers[i]);
    for (size_t j = 0; j < COUNT_OF(floats); j++) {
        check_handler(floats[j], "float", "float");
        check_handler(floats[j], "double", "double");
    }
    for (Predicate predicate = FCMP_FALSE; predicate <= ICMP_SLE; predicate++) {
        char operation[32];
        bool is_float = predicate < ICMP_EQ;
        snprintf(operation, sizeof(operation), "%s %s", is_float ? "fcmp" : "icmp",
                 predicate_names[predicate]);
        check_handler(operation, is_float ? "float" : "i7", "i1");
        check_handler(operation, is_float ? "double" : "i64", "i1");
    }
}

enum { SET_BITS = 6, SET_SAMPLES = 6000 };

static bool is_member(const Lane *lane, uint64_t bits) {
    uint64_t away = lane->bits.small ^ bits;
    uint64_t loose = lane->state & CELL_LOOSE ? lane->loose.small : 0;
    return lane->state & CELL_EITHER ? away == 0 || away == loose : !(away & ~loose);
}

static Lane random_set(Random *random) {
    Lane lane = {
        {.bits = SET_BITS, .small = random_below(random, 1 << SET_BITS)}, {.bits = SET_BITS}, 0, 0};
    if (random_percent(random, 65)) {
        lane.loose.small = random_percent(random, 25)
                               ? low_mask(SET_BITS)
                               : 1 + random_below(random, low_mask(SET_BITS));
        lane.state = CELL_UNDEF | (random_percent(random, 25) ? CELL_EITHER : 0);
    }
    return lane;
}

static Operation random_operation(Random *random) {
    Operation operation = {.opcode = OP_ADD + random_below(random, OP_XOR - OP_ADD + 1),
                           .from = TYPE_INT,
                           .to = TYPE_INT,
                           .result_bits = SET_BITS,
                           .operand_count = 2};
    uint32_t kind = random_below(random, 10);
    if (kind < 2) {
        operation.opcode = OP_ICMP;
        operation.predicate = ICMP_EQ + random_below(random, ICMP_SLE - ICMP_EQ + 1);
        operation.result_bits = 1;
    } else if (kind == 2) {
        operation.opcode = OP_TRUNC + random_below(random, OP_SEXT - OP_TRUNC + 1);
        operation.result_bits = operation.opcode == OP_TRUNC ? 3 : SET_BITS + 2;
        operation.operand_count = 1;
    } else if (kind == 3) {
        operation.opcode = OP_CALL;
        operation.intrinsic = random_percent(random, 50)
                                  ? INTRINSIC_SMAX + random_below(random, 4)
                                  : INTRINSIC_SADD_SAT + random_below(random, 6);
    }
    if (operation.opcode != OP_CALL && random_percent(random, 50))
        operation.flags = opcode_table[operation.opcode].flags & (uint32_t)random_next(random);
    return operation;
}

// False where the machine stops with undefined behaviour.
static bool evaluate(Machine *machine, const Operation *operation, const Lane *given,
                     Lane *result) {
    jmp_buf escape;
    machine->escape = &escape;
    if (setjmp(escape))
        return false;
    Lane operands[] = {given[0], given[1]};
    *result = evaluate_lane(machine, operation, operands, 0);
    return true;
}

typedef struct {
    bool values[1 << (SET_BITS + 2)];
    bool poison;
    bool undefined;
} Possible;

static Possible all_results(Arena *arena, const Operation *operation, const Lane *sets) {
    Possible possible = {0};
    for (uint64_t pair = 0; pair < 1 << 2 * SET_BITS; pair++) {
        BigLane lanes[] = {{{.bits = SET_BITS, .small = pair >> SET_BITS}, false},
                           {{.bits = SET_BITS, .small = pair & low_mask(SET_BITS)}, false}};
        if (!is_member(&sets[0], lanes[0].bits.small) || !is_member(&sets[1], lanes[1].bits.small))
            continue;
        BigResult result = big_apply(&(BigContext){.arena = arena}, *operation, lanes);
        possible.poison |= result.poison;
        possible.undefined |= result.undefined;
        possible.values[result.bits.small] |= !result.poison;
    }
    return possible;
}

static void check_set(Side side, const Operation *operation, const Possible *possible,
                      const Lane *result) {
    bool source = side == SIDE_SOURCE;
    if (result->state & CELL_POISON) {
        assert_true(source || possible->poison);
        return;
    }
    assert_false(source && possible->poison);
    for (uint64_t value = 0; value <= low_mask(operation->result_bits); value++)
        if (source ? possible->values[value] : is_member(result, value))
            assert_true(source ? is_member(result, value) : possible->values[value]);
}

static void the_source_covers_and_the_target_picks(void **state) {
    (void)state;
    Module *module = module_new();
    Shapes shapes = {.arena = &module->arena};
    Random random = {7};
    for (Side side = SIDE_SOURCE; side <= SIDE_TARGET; side++) {
        Machine machine;
        machine_init(&machine, module, side, &shapes);
        machine_reset(&machine);
        for (int sample = 0; sample < SET_SAMPLES; sample++) {
            Operation operation = random_operation(&random);
            Lane sets[] = {random_set(&random), random_set(&random)};
            Possible possible = all_results(&machine.scratch, &operation, sets);
            Lane result;
            machine.choices.state = sample % 2 ? random_next(&random) : 0;
            if (!evaluate(&machine, &operation, sets, &result)) {
                assert_true(side == SIDE_SOURCE || possible.undefined);
                continue;
            }
            assert_false(side == SIDE_SOURCE && possible.undefined);
            check_set(side, &operation, &possible, &result);
        }
        machine_free(&machine);
    }
    module_free(module);
}

static void witnesses_are_read_back(void **state) {
    (void)state;
    static const char written[] =
        "w1/a,i1:1,i200:-5,i8:poison,i8:undef,i16:undef:255:7,i64:0x1004@2/"
        "o,a%20b,0x800,4,0,0,0.0.0.4=i32:9/o,,0x1000,8,1,1"
        "/o,+0,0x2000,1,0,0/c,1,2,i32:3,1.0.-4.1=i8:1/f,f,3:2,1,i32:1,i32:2,0.1.0.1=i8:0/"
        "x,3,1,0,2,i8:5/s,9";
    Buffer text = {0};
    buffer_puts(&text, "@\"a b\" = global i32 0\n@0 = global i8 0\ndeclare i32 @f(i32)\n");
    Module *module = parse(&text);
    Arena arena = {0};
    Buffer error = {0};
    Buffer again = {0};
    const Witness *witness = witness_parse(&arena, module, written, &error);
    assert_non_null(witness);
    assert_ptr_equal(witness->objects.items[0].global, module_find(module, "a b"));
    witness_print(&again, witness_copy(&arena, witness));
    assert_string_equal(buffer_text(&again), written);
    static const char *const malformed[] = {"",
                                            "w2",
                                            "w11",
                                            "w1/",
                                            "w1/a,i8",
                                            "w1/a,i8:x",
                                            "w1/o,,1,2",
                                            "w1/c,7,0",
                                            "w1/c,0,0,1.0.0.9=i8:0",
                                            "w1/f,f,0,2,i8:0",
                                            "w1/a,i99999999:0"};
    for (size_t i = 0; i < COUNT_OF(malformed); i++) {
        error.length = 0;
        assert_null(witness_parse(&arena, module, malformed[i], &error));
        assert_true(error.length > 0);
    }
    buffer_free(&error);
    buffer_free(&again);
    arena_free(&arena);
    module_free(module);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(handlers_agree_with_the_full_rules),
        cmocka_unit_test(the_source_covers_and_the_target_picks),
        cmocka_unit_test(witnesses_are_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
