// Tables of words, and the exact conversion between a double and the narrower floats.
#include "core/text/spelling.h"

const char *const spelling_simple_types[] = {"void",   "half",     "bfloat", "float",
                                             "double", "x86_fp80", "fp128",  "ppc_fp128",
                                             "label",  "metadata", "token",  "x86_amx"};
const char *const spelling_linkages[] = {
    "external", "private", "internal",  "available_externally", "linkonce", "linkonce_odr", "weak",
    "weak_odr", "common",  "appending", "extern_weak"};
const char *const spelling_tails[] = {NULL, "tail", "musttail", "notail"};
const char *const spelling_debug_kinds[] = {"value", "declare", "declare_value", "assign", "label"};
const char *const spelling_accesses[] = {"none", "read", "write", "readwrite"};
const char *const spelling_locations[] = {"argmem", "inaccessiblemem", "errnomem",
                                          NULL,     "target_mem0",     "target_mem1"};

const MaskWord spelling_float_classes[] = {
    {"all", 0x3ff},   {"nan", 0x3},    {"snan", 0x1},  {"qnan", 0x2},   {"inf", 0x204},
    {"ninf", 0x4},    {"pinf", 0x200}, {"zero", 0x60}, {"nzero", 0x20}, {"pzero", 0x40},
    {"sub", 0x90},    {"nsub", 0x10},  {"psub", 0x80}, {"norm", 0x108}, {"nnorm", 0x8},
    {"pnorm", 0x100}, {NULL, 0}};
const MaskWord spelling_captures[] = {{"address", CAPTURE_ADDRESS},
                                      {"address_is_null", CAPTURE_ADDRESS_IS_NULL},
                                      {"provenance", CAPTURE_PROVENANCE},
                                      {"read_provenance", CAPTURE_READ_PROVENANCE},
                                      {NULL, 0}};

enum { D = CHAR_DIGIT | CHAR_WORD | CHAR_NAME, W = CHAR_WORD | CHAR_NAME, N = CHAR_NAME };
// clang-format off
const uint8_t spelling_characters[256] = {
    ['$'] = N, ['-'] = N, ['.'] = N, ['_'] = W,
    ['0'] = D, D, D, D, D, D, D, D, D, D,
    ['A'] = W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W,
    ['a'] = W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W, W,
};
// clang-format on

enum { DOUBLE_FRACTION = 52, DOUBLE_BIAS = 1023, DOUBLE_TOP = 0x7ff };

typedef struct {
    int fraction; // bits
    int exponent; // bits
    int bias;
} Format;

static Format format_of(TypeKind kind) {
    return kind == TYPE_HALF ? (Format){10, 5, 15} : (Format){kind == TYPE_FLOAT ? 23 : 7, 8, 127};
}

uint64_t float_widen(TypeKind kind, uint64_t bits) {
    if (kind == TYPE_DOUBLE)
        return bits;
    Format format = format_of(kind);
    uint64_t sign = bits >> (format.fraction + format.exponent) << 63;
    uint64_t fraction = bits & low_mask(format.fraction);
    int exponent = (int)((bits >> format.fraction) & low_mask(format.exponent));
    if (exponent == 0 && fraction == 0)
        return sign;
    if (exponent == (int)low_mask(format.exponent)) {
        exponent = DOUBLE_TOP;
    } else {
        if (exponent == 0)
            for (exponent = 1; !(fraction >> format.fraction); exponent--)
                fraction <<= 1;
        exponent += DOUBLE_BIAS - format.bias;
    }
    return sign | (uint64_t)exponent << DOUBLE_FRACTION |
           (fraction & low_mask(format.fraction)) << (DOUBLE_FRACTION - format.fraction);
}

bool float_narrow(TypeKind kind, uint64_t double_bits, uint64_t *bits) {
    *bits = double_bits;
    if (kind == TYPE_DOUBLE)
        return true;
    Format format = format_of(kind);
    uint64_t fraction = double_bits & low_mask(DOUBLE_FRACTION);
    int exponent = (int)((double_bits >> DOUBLE_FRACTION) & DOUBLE_TOP);
    int shift = DOUBLE_FRACTION - format.fraction;
    if (exponent != DOUBLE_TOP)
        exponent += format.bias - DOUBLE_BIAS;
    if (exponent <= 0) {
        fraction |= UINT64_C(1) << DOUBLE_FRACTION;
        shift = MIN(shift + 1 - exponent, 63);
        exponent = 0;
    }
    *bits = double_bits >> 63 << (format.fraction + format.exponent) |
            ((uint64_t)exponent & low_mask(format.exponent)) << format.fraction | fraction >> shift;
    return float_widen(kind, *bits) == double_bits;
}

int spelling_expression_until(Opcode opcode) {
    switch (opcode) {
    case OP_ADD:
    case OP_SUB:
    case OP_XOR:
    case OP_TRUNC:
    case OP_PTRTOINT:
    case OP_PTRTOADDR:
    case OP_INTTOPTR:
    case OP_BITCAST:
    case OP_ADDRSPACECAST:
    case OP_GEP:
    case OP_EXTRACTELEMENT:
    case OP_INSERTELEMENT:
    case OP_SHUFFLEVECTOR:
        return 0;
    case OP_MUL:
        return 20;
    case OP_SHL:
    case OP_ICMP:
    case OP_FCMP:
        return 18;
    case OP_AND:
    case OP_OR:
    case OP_LSHR:
    case OP_ASHR:
        return 17;
    case OP_SELECT:
        return 16;
    case OP_FNEG:
        return 15;
    default:
        return opcode_table[opcode].form == FORM_CAST ? 17 : 14;
    }
}
