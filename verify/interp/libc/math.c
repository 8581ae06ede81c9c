// <math.h> for float and double, by the host's functions. LLVM's intrinsics of these names too.
#include "verify/interp/libc.h"
#include "verify/interp/step.h"

// clang-format off
#define UNARY_FUNCTIONS(X) \
    X(acos) X(acosh) X(asin) X(asinh) X(atan) X(atanh) X(cbrt) X(cos) X(cosh) X(erf) X(erfc) \
    X(exp) X(exp10) X(exp2) X(expm1) X(log) X(log10) X(log1p) X(log2) X(logb) \
    X(sin) X(sinh) X(sqrt) X(tan) X(tanh) X(tgamma)
#define BINARY_FUNCTIONS(X) \
    X(atan2) X(fdim) X(fmod) X(hypot) X(nextafter) X(pow) X(remainder)
// clang-format on

enum {
#define X(name) INDEX_##name,
    UNARY_FUNCTIONS(X) BINARY_FUNCTIONS(X)
#undef X
};

static double argument(Machine *machine, const Call *call, uint32_t index) {
    return float_to_double(call_argument(call->instr, index)->type->kind,
                           step_number(machine, call, index));
}

static bool is_single(const Call *call) {
    return call_argument(call->instr, 0)->type->kind == TYPE_FLOAT;
}

static void give(const Call *call, double value) {
    libc_return(call, float_from_double(call->instr->value.type->kind, value));
}

static void run_function(Machine *machine, const Call *call) {
    double x = argument(machine, call, 0);
    double y = call->view->arguments.count > 1 ? argument(machine, call, 1) : 0;
    switch (libc_variant(call)) {
#define X(name)                                                    \
    case INDEX_##name:                                             \
        give(call, is_single(call) ? name##f((float)x) : name(x)); \
        break;
        UNARY_FUNCTIONS(X)
#undef X
#define X(name)                                                                 \
    case INDEX_##name:                                                          \
        give(call, is_single(call) ? name##f((float)x, (float)y) : name(x, y)); \
        break;
        BINARY_FUNCTIONS(X)
#undef X
    default:
        UNREACHABLE();
    }
}

// The functions that mean what an intrinsic does. The variant is that intrinsic.
static void run_as_intrinsic(Machine *machine, const Call *call) {
    const Type *type = call->instr->value.type;
    Operation operation = {.opcode = OP_CALL,
                           .intrinsic = (Intrinsic)libc_variant(call),
                           .flags = call->instr->flags,
                           .from = type->kind,
                           .to = type->kind,
                           .result_bits = type->bits,
                           .operand_count = call->view->arguments.count};
    // C leaves open which zero fmin and fmax give for two that differ.
    if (operation.intrinsic == INTRINSIC_MINNUM || operation.intrinsic == INTRINSIC_MAXNUM)
        operation.flags |= machine->side == SIDE_SOURCE ? FLAG_NSZ : 0;
    Operand operands[2];
    for (uint32_t i = 0; i < operation.operand_count; i++)
        operands[i] = (Operand){call_argument(call->instr, i), call->arguments[i]};
    values_lane_wise(machine, &operation, operands, type, call->result);
}

static void run_ldexp(Machine *machine, const Call *call) {
    give(call, ldexp(argument(machine, call, 0), (int)libc_signed(machine, call, 1)));
}

static void run_powi(Machine *machine, const Call *call) {
    double x = argument(machine, call, 0);
    int power = (int)libc_signed(machine, call, 1);
    give(call, is_single(call) ? __builtin_powif((float)x, power) : __builtin_powi(x, power));
}

static void run_frexp(Machine *machine, const Call *call) {
    int exponent = 0;
    give(call, frexp(argument(machine, call, 0), &exponent));
    libc_store(machine, call->arguments[1], sizeof(int32_t), cell_defined((uint64_t)exponent));
}

static void run_modf(Machine *machine, const Call *call) {
    double whole = 0;
    TypeKind kind = call->instr->value.type->kind;
    give(call, modf(argument(machine, call, 0), &whole));
    libc_store(machine, call->arguments[1], float_bits(kind) / 8,
               cell_defined(float_from_double(kind, whole)));
}

static void run_lround(Machine *machine, const Call *call) {
    double x = argument(machine, call, 0);
    libc_return(call, (uint64_t)(libc_variant(call) ? llrint(x) : llround(x)));
}

#define BOTH(name, wide, narrow, run, variant) \
    {name, wide, run, LIBC_HOSTED, variant}, {name "f", narrow, run, LIBC_HOSTED, variant},
#define EXACT(name, wide, narrow, intrinsic)               \
    {name, wide, run_as_intrinsic, LIBC_EXACT, intrinsic}, \
        {name "f", narrow, run_as_intrinsic, LIBC_EXACT, intrinsic},
#define UNARY(name) BOTH(#name, "dd", "ff", run_function, INDEX_##name)
#define BINARY(name) BOTH(#name, "ddd", "fff", run_function, INDEX_##name)

// clang-format off
const LibcFunction libc_math[] = {
    UNARY_FUNCTIONS(UNARY)
    BINARY_FUNCTIONS(BINARY)
    EXACT("ceil", "dd", "ff", INTRINSIC_CEIL)
    EXACT("fabs", "dd", "ff", INTRINSIC_FABS)
    EXACT("floor", "dd", "ff", INTRINSIC_FLOOR)
    EXACT("nearbyint", "dd", "ff", INTRINSIC_NEARBYINT)
    EXACT("rint", "dd", "ff", INTRINSIC_RINT)
    EXACT("round", "dd", "ff", INTRINSIC_ROUND)
    EXACT("trunc", "dd", "ff", INTRINSIC_FTRUNC)
    EXACT("copysign", "ddd", "fff", INTRINSIC_COPYSIGN)
    EXACT("fmax", "ddd", "fff", INTRINSIC_MAXNUM)
    EXACT("fmin", "ddd", "fff", INTRINSIC_MINNUM)
    BOTH("ldexp", "ddi", "ffi", run_ldexp, 0)
    BOTH("scalbn", "ddi", "ffi", run_ldexp, 0)
    BOTH("powi", "ddi", "ffi", run_powi, 0)
    BOTH("frexp", "ddp", "ffp", run_frexp, 0)
    BOTH("modf", "ddp", "ffp", run_modf, 0)
    BOTH("lround", "id", "if", run_lround, 0)
    BOTH("llround", "id", "if", run_lround, 0)
    BOTH("lrint", "id", "if", run_lround, 1)
    BOTH("llrint", "id", "if", run_lround, 1)
    {0},
};
// clang-format on
