// Every pure instruction and intrinsic, on seeded operands, means the same to the three instances
// of the rules, to Z3, to the interpreter, and to LLVM's constant folder.
#include "core/support/process.h"
#include "core/support/random.h"
#include "core/text/parse.h"
#include "core/text/print.h"
#include "verify/interp/replay.h"
#include "verify/prove/bounded.h"
#include "verify/semantics/big.h"
#include "verify/semantics/small.h"
#include "verify/semantics/symbolic.h"
#include "verify/smt/solver.h"

#include <setjmp.h>

#include <cmocka.h>

enum { SAMPLES = 40, SOLVED_SAMPLES = 6, MOST_LANES = 64, MOST_OPERANDS = 3 };

// The module has three functions for each sample: `open` applies the operation to its arguments,
// `closed` to constants, and `value` returns what the rules give.
typedef struct {
    Function *open;
    Function *closed;
    Function *value;
    const Instr *instr;
    uint32_t count;
    BigLane operands[MOST_OPERANDS][MOST_LANES];
    BigLane result[MOST_LANES];
    bool undefined;
    bool chose;
} Sample;

typedef struct {
    Arena arena;
    Random random;
    Buffer text;
    uint32_t count;
    Module *module;
    Sample *samples;
} Suite;

// ---- The instructions

static const char *pick(Suite *suite, const char *const *choices, size_t count) {
    return choices[random_below(&suite->random, (uint32_t)count)];
}

static const char *shaped(Suite *suite, uint32_t lanes, const char *scalar) {
    return lanes ? arena_format(&suite->arena, "<%u x %s>", lanes, scalar) : scalar;
}

static const char *const integers[] = {"i1",  "i2",  "i7",  "i8",  "i16",
                                       "i32", "i33", "i64", "i65", "i128"};
static const char *const floats[] = {"half", "bfloat", "float", "double"};

static const char *some_flags(Suite *suite, uint32_t allowed) {
    const char *text = "";
    for (uint32_t bit = 0; bit < FLAG_COUNT; bit++)
        if ((allowed & (FLAGS_POISON | FLAG_NSZ) & 1U << bit) && random_percent(&suite->random, 25))
            text = arena_format(&suite->arena, "%s %s", text, flag_names[bit]);
    return text;
}

// `body` names its operands %a0, %a1 and %a2.
static void add_sample(Suite *suite, const char *result, const char *parameters, const char *body) {
    static const char *const roles[] = {"open", "closed", "value"};
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        buffer_printf(&suite->text, "define %s @%s%u(%s) {\n  %%r = %s\n  ret %s %%r\n}\n", result,
                      roles[i], suite->count, parameters, body, result);
    suite->count++;
}

#define FORMAT(...) arena_format(&suite->arena, __VA_ARGS__)

static void add_cast(Suite *suite, Opcode opcode, uint32_t lanes, const char *flags) {
    bool narrows = opcode == OP_TRUNC || opcode == OP_FPTRUNC;
    bool to_float =
        opcode == OP_FPTRUNC || opcode == OP_FPEXT || opcode == OP_UITOFP || opcode == OP_SITOFP;
    bool from_float = opcode_table[opcode].operand_class == CLASS_FLOAT;
    const char *from =
        from_float ? pick(suite, floats, 4) : pick(suite, integers, COUNT_OF(integers));
    const char *to = to_float ? pick(suite, floats, 4) : pick(suite, integers, COUNT_OF(integers));
    if (from_float == to_float) {
        const char *const *types = to_float ? floats : integers;
        uint32_t first = to_float ? 2 : 1;
        uint32_t wide =
            first + random_below(&suite->random, (to_float ? 4 : COUNT_OF(integers)) - first);
        const char *narrow = types[random_below(&suite->random, wide)];
        from = narrows ? types[wide] : narrow;
        to = narrows ? narrow : types[wide];
    }
    from = shaped(suite, lanes, from);
    to = shaped(suite, lanes, to);
    add_sample(suite, to, FORMAT("%s %%a0", from),
               FORMAT("%s%s %s %%a0 to %s", opcode_table[opcode].name, flags, from, to));
}

static void add_opcode(Suite *suite, Opcode opcode, uint32_t lanes) {
    const OpcodeInfo *info = &opcode_table[opcode];
    bool is_float = info->operand_class == CLASS_FLOAT;
    const char *type =
        shaped(suite, lanes,
               is_float ? pick(suite, floats, 4) : pick(suite, integers, COUNT_OF(integers)));
    const char *flags = some_flags(suite, info->flags);
    const char *both = FORMAT("%s %%a0, %s %%a1", type, type);
    Predicate predicate =
        is_float ? random_below(&suite->random, 16) : ICMP_EQ + random_below(&suite->random, 10);
    if (opcode == OP_FNEG)
        add_sample(suite, type, FORMAT("%s %%a0", type), FORMAT("fneg%s %s %%a0", flags, type));
    else if (info->form == FORM_BINARY)
        add_sample(suite, type, both, FORMAT("%s%s %s %%a0, %%a1", info->name, flags, type));
    else if (info->form == FORM_COMPARE)
        add_sample(
            suite, shaped(suite, lanes, "i1"), both,
            FORMAT("%s%s %s %s %%a0, %%a1", info->name, flags, predicate_names[predicate], type));
    else if (opcode >= OP_TRUNC && opcode <= OP_SITOFP)
        add_cast(suite, opcode, lanes, flags);
}

static const char *shape_type(Suite *suite, const IntrinsicInfo *info, char letter, uint32_t lanes,
                              const char *const *scalars) {
    const char *overloaded = scalars[strchr(info->shape, 'F') != NULL];
    switch (letter) {
    case 'e':
        return overloaded;
    case 'o':
        return FORMAT("{ %s, %s }", shaped(suite, lanes, overloaded), shaped(suite, lanes, "i1"));
    case 'c':
        return shaped(suite, lanes, "i1");
    case 'N':
        return shaped(suite, lanes, scalars[2]);
    default:
        return shaped(suite, lanes, overloaded);
    }
}

static void add_intrinsic(Suite *suite, Intrinsic intrinsic, uint32_t lanes) {
    static const char *const words[] = {"i16", "i32", "i48", "i64", "i128"};
    const IntrinsicInfo *info = &intrinsic_table[intrinsic];
    const char *scalars[] = {
        intrinsic == INTRINSIC_BSWAP ? pick(suite, words, COUNT_OF(words))
                                     : pick(suite, integers, COUNT_OF(integers)),
        pick(suite, floats, 4), pick(suite, integers + 1, COUNT_OF(integers) - 1)};
    if (strchr(info->shape, 'e'))
        lanes = 1 + random_below(&suite->random, 4);
    const char *parameters = "";
    const char *constants = "";
    for (uint32_t i = 0; info->shape[i + 1]; i++) {
        char letter = info->shape[i + 1];
        if (letter == 'B' || letter == 'W')
            constants = FORMAT(", %s %u", letter == 'B' ? "i1" : "i32",
                               random_below(&suite->random, letter == 'B' ? 2 : 1024));
        else
            parameters = FORMAT("%s%s%s %%a%u", parameters, i ? ", " : "",
                                shape_type(suite, info, letter, lanes, scalars), i);
    }
    const char *result = shape_type(suite, info, info->shape[0], lanes, scalars);
    bool takes_flags = strchr(info->shape, 'F') && strchr("Fe", info->shape[0]);
    add_sample(suite, result, parameters,
               FORMAT("call%s %s @llvm.%s(%s%s)", some_flags(suite, takes_flags ? FLAGS_FAST : 0),
                      result, info->name, parameters, constants));
}

// The result, the parameters, and the instruction or the name of an x86 intrinsic.
static const char *const listed[][3] = {
    {"i8", "i1 %a0, i8 %a1, i8 %a2", "select i1 %a0, i8 %a1, i8 %a2"},
    {"<2 x half>", "<2 x i1> %a0, <2 x half> %a1, <2 x half> %a2",
     "select nnan <2 x i1> %a0, <2 x half> %a1, <2 x half> %a2"},
    {"<3 x i10>", "<6 x i5> %a0", "bitcast <6 x i5> %a0 to <3 x i10>"},
    {"double", "<4 x i16> %a0", "bitcast <4 x i16> %a0 to double"},
    {"<2 x i64>", "i128 %a0", "bitcast i128 %a0 to <2 x i64>"},
    {"i8", "<3 x i8> %a0, i2 %a1", "extractelement <3 x i8> %a0, i2 %a1"},
    {"<3 x i8>", "<3 x i8> %a0, i8 %a1, i2 %a2", "insertelement <3 x i8> %a0, i8 %a1, i2 %a2"},
    {"<3 x i8>", "<2 x i8> %a0, <2 x i8> %a1",
     "shufflevector <2 x i8> %a0, <2 x i8> %a1, <3 x i32> <i32 3, i32 poison, i32 0>"},
    {"{ i8, i1 }", "{ i4, [2 x { i8, i1 }] } %a0",
     "extractvalue { i4, [2 x { i8, i1 }] } %a0, 1, 1"},
    {"{ i4, [2 x i8] }", "{ i4, [2 x i8] } %a0, i8 %a1",
     "insertvalue { i4, [2 x i8] } %a0, i8 %a1, 1, 0"},
    {"<8 x i16>", "<8 x i16> %a0, <8 x i16> %a1", "x86.sse2.psra.w"},
    {"<4 x i32>", "<4 x i32> %a0, i32 %a1", "x86.sse2.pslli.d"},
    {"<2 x i64>", "<2 x i64> %a0, <2 x i64> %a1", "x86.avx2.psrlv.q"},
    {"<8 x i16>", "<8 x i16> %a0, <8 x i16> %a1", "x86.sse2.pavg.w"},
    {"<32 x i8>", "<32 x i8> %a0, <32 x i8> %a1", "x86.avx2.pshuf.b"},
    {"<4 x i32>", "<4 x i32> %a0, <4 x i32> %a1", "x86.ssse3.psign.d.128"},
    {"<8 x i32>", "<8 x i32> %a0, <8 x i32> %a1", "x86.avx2.phsub.d"},
    {"<8 x i16>", "<8 x i16> %a0, <8 x i16> %a1", "x86.ssse3.phadd.sw.128"},
    {"<8 x i16>", "<8 x i16> %a0, <8 x i16> %a1", "x86.sse2.pmulh.w"},
    {"<8 x i16>", "<8 x i16> %a0, <8 x i16> %a1", "x86.sse2.pmulhu.w"},
    {"<8 x i16>", "<8 x i16> %a0, <8 x i16> %a1", "x86.ssse3.pmul.hr.sw.128"},
    {"<4 x i32>", "<8 x i16> %a0, <8 x i16> %a1", "x86.sse2.pmadd.wd"},
    {"<8 x i16>", "<16 x i8> %a0, <16 x i8> %a1", "x86.ssse3.pmadd.ub.sw.128"},
    {"<32 x i8>", "<16 x i16> %a0, <16 x i16> %a1", "x86.avx2.packsswb"},
    {"<8 x i16>", "<4 x i32> %a0, <4 x i32> %a1", "x86.sse41.packusdw"},
    {"<2 x i64>", "<16 x i8> %a0, <16 x i8> %a1", "x86.sse2.psad.bw"},
    {"<16 x i8>", "<16 x i8> %a0, <16 x i8> %a1, <16 x i8> %a2", "x86.sse41.pblendvb"},
};

static void add_instructions(Suite *suite, uint32_t lanes) {
    for (uint32_t opcode = 0; opcode < OPCODE_COUNT; opcode++)
        add_opcode(suite, opcode, lanes);
    for (Intrinsic intrinsic = INTRINSIC_ABS; intrinsic <= INTRINSIC_REDUCE_FMINIMUM; intrinsic++)
        add_intrinsic(suite, intrinsic, lanes);
    add_intrinsic(suite, INTRINSIC_EXPECT, 0);
    for (size_t i = 0; i < COUNT_OF(listed); i++) {
        const char *const *row = listed[i];
        add_sample(suite, row[0], row[1],
                   strchr(row[2], ' ') ? row[2]
                                       : FORMAT("call %s @llvm.%s(%s)", row[0], row[2], row[1]));
    }
}

// ---- The operands

static Wide some_bits(Suite *suite, const Type *type) {
    Arena *arena = &suite->arena;
    uint64_t words[] = {random_next(&suite->random), random_next(&suite->random)};
    Wide any = wide_from_words(arena, type->bits, words, 2);
    Wide near = wide_from_i64(arena, type->bits, (int64_t)random_below(&suite->random, 5) - 2);
    uint32_t kind = random_below(&suite->random, 6);
    if (type_is_int(type)) {
        Wide power = wide_shl(arena, wide_from_u64(arena, type->bits, 1), words[0] % type->bits);
        Wide choices[] = {near, wide_add(arena, near, wide_signed_min(arena, type->bits)),
                          wide_add(arena, near, power),
                          wide_from_u64(arena, type->bits, words[0] % (type->bits + 2))};
        return kind < COUNT_OF(choices) ? choices[kind] : any;
    }
    static const uint32_t exponents[] = {0, 1, 6, 7, 8, 15, 16, 31, 32, 63, 64};
    uint64_t choices[] = {0, float_infinity(type->kind),
                          float_power_of_two(type->kind, exponents[words[0] % COUNT_OF(exponents)]),
                          float_from_double(type->kind, (double)(words[0] % 64) / 4)};
    if (kind >= COUNT_OF(choices))
        return any;
    uint64_t nudge = words[1] & 2 ? near.small : 0;
    return wide_from_u64(arena, type->bits,
                         (choices[kind] + nudge) ^ (words[1] & float_sign(type->kind)));
}

static Value *constant_of(Arena *arena, Type *type, const BigLane **lanes) {
    if (!type_is_vector(type) && !type_is_aggregate(type)) {
        BigLane lane = *(*lanes)++;
        return lane.poison ? const_poison(type) : const_bits(type, lane.bits);
    }
    Value **elements = ARENA_ARRAY(arena, Value *, type->count);
    for (uint64_t i = 0; i < type->count; i++)
        elements[i] = constant_of(arena, type_member(type, i), lanes);
    return const_aggregate(type, elements);
}

static const Value *operand_of(const Sample *sample, uint32_t index) {
    return instr_operand(sample->instr, index + (sample->instr->opcode == OP_CALL));
}

static uint64_t choose_zero(void *state, ChoiceKind kind, uint32_t bits) {
    (void)kind;
    (void)bits;
    ((Sample *)state)->chose = true;
    return 0;
}

static void fill_sample(Suite *suite, Sample *sample) {
    const Instr *instr = sample->instr = sample->open->first->first;
    assert_true(operation_covers(instr));
    sample->count = instr->opcode == OP_CALL ? instr->call->argument_count : instr->operand_count;
    bool has_poison = random_percent(&suite->random, 15);
    for (uint32_t i = 0; i < sample->count; i++) {
        const Value *operand = operand_of(sample, i);
        LaneLayout layout = lanes_layout(&suite->arena, operand->type);
        for (uint32_t k = 0; k < layout.count; k++)
            sample->operands[i][k] =
                const_as_int(operand) ? (BigLane){*const_as_int(operand), false}
                                      : (BigLane){some_bits(suite, layout.items[k].type),
                                                  has_poison && random_percent(&suite->random, 30)};
        if (operand->kind == VALUE_ARGUMENT)
            value_replace_uses(
                sample->closed->arguments[i],
                constant_of(&suite->arena, operand->type, &(const BigLane *){sample->operands[i]}));
    }
    const BigLane *operands[] = {sample->operands[0], sample->operands[1], sample->operands[2]};
    sample->undefined = big_evaluate(&(BigContext){&suite->arena, choose_zero, sample}, instr,
                                     operands, sample->result);
    instr_replace(sample->value->first->first, constant_of(&suite->arena, instr->value.type,
                                                           &(const BigLane *){sample->result}));
}

static int make_suite(void **state) {
    static Suite storage = {.random = {20260101}};
    Suite *suite = *state = &storage;
    buffer_puts(&suite->text, "target triple = \"x86_64-unknown-linux-gnu\"\n");
    for (uint32_t i = 0; i < SAMPLES; i++)
        add_instructions(suite, i % 4 == 3 ? 2 : 0);
    Buffer error = {0};
    suite->module = parse_module("samples", buffer_text(&suite->text), suite->text.length,
                                 PARSE_CHECKED, &error);
    if (!suite->module)
        fail_msg("%s", buffer_text(&error));
    suite->samples = ARENA_ARRAY(&suite->arena, Sample, suite->count);
    for (uint32_t i = 0; i < suite->count; i++) {
        Sample *sample = &suite->samples[i];
        sample->open = module_find_function(suite->module, FORMAT("open%u", i));
        sample->closed = module_find_function(suite->module, FORMAT("closed%u", i));
        sample->value = module_find_function(suite->module, FORMAT("value%u", i));
        fill_sample(suite, sample);
    }
    return 0;
}

static int free_suite(void **state) {
    Suite *suite = *state;
    module_free(suite->module);
    buffer_free(&suite->text);
    arena_free(&suite->arena);
    return 0;
}

// ---- The judges

// Returns 1 for a disagreement, which it prints.
static uint32_t judged(const Sample *sample, bool agrees, const char *judge) {
    if (agrees)
        return 0;
    Buffer text = {0};
    print_function(&text, sample->closed);
    print_function(&text, sample->value);
    print_error("%s disagrees%s:\n%s", judge, sample->undefined ? " (undefined)" : "",
                buffer_text(&text));
    buffer_free(&text);
    return 1;
}

static uint32_t result_count(const Sample *sample) {
    return lanes_count(sample->instr->value.type);
}

static void test_machine_words_agree(void **state) {
    Suite *suite = *state;
    uint32_t faults = 0;
    for (Sample *sample = suite->samples; sample < suite->samples + suite->count; sample++) {
        SmallLane lanes[MOST_OPERANDS + 1][MOST_LANES] = {0};
        bool fits = sample->result[0].bits.bits <= 64;
        for (uint32_t i = 0; i < sample->count; i++)
            for (uint32_t k = 0; k < lanes_count(operand_of(sample, i)->type); k++) {
                BigLane lane = sample->operands[i][k];
                fits &= lane.bits.bits <= 64;
                lanes[i][k] = (SmallLane){{wide_low(lane.bits), lane.bits.bits}, lane.poison};
            }
        if (!fits)
            continue;
        SmallLane *result = lanes[MOST_OPERANDS];
        const SmallLane *operands[] = {lanes[0], lanes[1], lanes[2]};
        bool agrees = small_evaluate(&(SmallContext){choose_zero, sample}, sample->instr, operands,
                                     result) == sample->undefined;
        for (uint32_t k = 0; k < result_count(sample); k++)
            agrees &= result[k].poison == sample->result[k].poison &&
                      result[k].bits.value == sample->result[k].bits.small;
        faults += judged(sample, agrees, "the rule for machine words");
    }
    assert_int_equal(faults, 0);
}

static Term choose_zero_term(void *state, ChoiceKind kind, uint32_t bits) {
    (void)kind;
    return term_u64(state, bits, 0);
}

// The operands are variables that only the query fixes, so that it is Z3 that computes.
static Term differs_in_z3(Terms *terms, const Sample *sample) {
    SymbolicLane lanes[MOST_OPERANDS + 1][MOST_LANES] = {0};
    Term fixed = term_bool(terms, true);
    for (uint32_t i = 0; i < sample->count; i++)
        for (uint32_t k = 0; k < lanes_count(operand_of(sample, i)->type); k++) {
            BigLane lane = sample->operands[i][k];
            lanes[i][k] = (SymbolicLane){term_variable(terms, sort_bits(lane.bits.bits), NULL),
                                         term_bool(terms, lane.poison)};
            fixed = term_and(terms, fixed,
                             term_equal(terms, lanes[i][k].bits, term_constant(terms, lane.bits)));
        }
    SymbolicLane *result = lanes[MOST_OPERANDS];
    const SymbolicLane *operands[] = {lanes[0], lanes[1], lanes[2]};
    Term undefined = symbolic_evaluate(&(SymbolicContext){terms, choose_zero_term, terms},
                                       sample->instr, operands, result);
    Term differs = term_distinct(terms, undefined, term_bool(terms, sample->undefined));
    for (uint32_t k = 0; k < result_count(sample); k++) {
        differs = term_or(
            terms, differs,
            term_distinct(terms, result[k].poison, term_bool(terms, sample->result[k].poison)));
        differs = term_or(
            terms, differs,
            term_distinct(terms, result[k].bits, term_constant(terms, sample->result[k].bits)));
    }
    return term_and(terms, fixed, differs);
}

static Question question_of(const Function *source, const Function *target) {
    return (Question){.source = source,
                      .target = target,
                      .budget = BUDGET_DEFAULT,
                      .deadline = clock_seconds() + 600};
}

static void test_z3_agrees(void **state) {
    Suite *suite = *state;
    Question question = question_of(NULL, NULL);
    Terms *terms = terms_new(&suite->arena);
    Solver *solver = solver_new(terms, &question, "test");
    uint32_t faults = 0;
    for (uint32_t i = 0; i < suite->count / SAMPLES * SOLVED_SAMPLES; i++) {
        const Sample *sample = &suite->samples[i];
        // To Z3, frem is an unknown function.
        if (sample->instr->opcode != OP_FREM)
            faults += judged(sample,
                             solver_check(solver, differs_in_z3(terms, sample),
                                          (SolverOptions){.effort = 100000000}) == SOLVER_UNSAT,
                             "Z3");
    }
    solver_free(solver);
    assert_int_equal(faults, 0);
}

static ReplayResult replayed(Arena *arena, const Sample *sample, const Function *source,
                             const Function *target) {
    Witness witness = {0};
    for (uint32_t i = 0; i < sample->open->argument_count; i++)
        for (uint32_t k = 0; k < lanes_count(operand_of(sample, i)->type); k++) {
            BigLane lane = sample->operands[i][k];
            VEC_PUSH(
                arena, &witness.arguments,
                (Datum){.state = lane.poison ? DATUM_POISON : DATUM_DEFINED, .bits = lane.bits});
        }
    Question question = question_of(source, target);
    return replay_witness(arena, &question, &witness, 0).result;
}

// Two functions that refine each other are equal. With a choice, only one direction holds.
static void test_the_interpreter_agrees(void **state) {
    Suite *suite = *state;
    Arena arena = {0};
    uint32_t faults = 0;
    for (const Sample *sample = suite->samples; sample < suite->samples + suite->count; sample++) {
        ReplayResult forward = replayed(&arena, sample, sample->open, sample->value);
        ReplayResult backward = replayed(&arena, sample, sample->value, sample->open);
        bool agrees = sample->undefined ? forward == REPLAY_UNDEFINED && backward == REPLAY_REFUTES
                      : sample->chose   ? forward == REPLAY_AGREES || forward == REPLAY_COARSE
                                        : forward == REPLAY_AGREES && backward == REPLAY_AGREES;
        faults += judged(sample, agrees, "the interpreter");
        arena_reset(&arena);
    }
    arena_free(&arena);
    assert_int_equal(faults, 0);
}

static Verdict searched(Arena *arena, const Function *source, const Function *target) {
    Question question = question_of(source, target);
    return bounded_search(arena, &question).verdict;
}

static void test_the_encoding_agrees(void **state) {
    Suite *suite = *state;
    Arena arena = {0};
    uint32_t faults = 0;
    for (const Sample *sample = suite->samples; sample < suite->samples + suite->count; sample++) {
        bool agrees = searched(&arena, sample->closed, sample->value) == VERDICT_PROVED;
        if (!sample->chose && !sample->undefined)
            agrees &= searched(&arena, sample->value, sample->closed) == VERDICT_PROVED;
        faults += judged(sample, agrees, "bounded search");
        arena_reset(&arena);
    }
    arena_free(&arena);
    assert_int_equal(faults, 0);
}

// LLVM may fold to any refinement. Where it folds to less than the rules give, they are wrong.
static bool allows(const Sample *sample, const Value *folded) {
    Value *lanes[MOST_LANES];

    bool allowed = lanes_of_constant(folded, lanes);
    for (uint32_t k = 0; allowed && k < result_count(sample); k++) {
        const Constant *lane = value_as_constant(lanes[k]);
        bool is_number = lane->kind == CONST_INT || lane->kind == CONST_FLOAT;
        allowed = sample->result[k].poison ||
                  (is_number && wide_equal(lane->bits, sample->result[k].bits));
    }
    return allowed;
}

static void test_llvm_agrees(void **state) {
    Suite *suite = *state;
    Buffer text = {0};
    print_module(&text, suite->module);
    const char *arguments[] = {"opt-22", "-S", "-passes=instcombine<no-verify-fixpoint>", NULL};
    ProcessResult run;
    bool ran = process_run(
        &(ProcessSpec){.arguments = arguments, .input = text.data, .input_size = text.length},
        &run);
    Module *module = ran ? parse_module("folded", buffer_text(&run.output), run.output.length,
                                        PARSE_CHECKED, &text)
                         : NULL;
    bool absent = run.end == PROCESS_NOT_STARTED;
    process_result_free(&run);
    buffer_free(&text);
    if (absent)
        skip();
    assert_non_null(module);
    uint32_t faults = 0;
    uint32_t folded = 0;
    for (const Sample *sample = suite->samples; sample < suite->samples + suite->count; sample++) {
        const Instr *last =
            module_find_function(module, function_name(sample->closed))->first->last;
        if (sample->undefined || sample->chose || last->opcode != OP_RET ||
            value_is_local(instr_operand(last, 0)) ||
            const_is(instr_operand(last, 0), CONST_EXPRESSION))
            continue;
        folded++;
        faults += judged(sample, allows(sample, instr_operand(last, 0)), "LLVM");
    }
    module_free(module);
    assert_int_equal(faults, 0);
    assert_true(folded > suite->count / 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_machine_words_agree),
        cmocka_unit_test(test_z3_agrees),
        cmocka_unit_test(test_llvm_agrees),
        cmocka_unit_test(test_the_encoding_agrees),
        cmocka_unit_test(test_the_interpreter_agrees),
    };
    return cmocka_run_group_tests(tests, make_suite, free_suite);
}
