// The opcode table (opcode.def), and the flags, predicates and orderings of instructions.
#pragma once

#include "core/support/base.h"

typedef enum {
#define OPCODE(id, ...) OP_##id,
#include "core/ir/opcode.def"
} Opcode;
enum { OPCODE_COUNT = OP_CLEANUPPAD + 1 };

// In the order in which they are printed.
enum {
    FLAG_INBOUNDS = 1 << 0, // always comes with FLAG_NUSW
    FLAG_NUSW = 1 << 1,
    FLAG_NUW = 1 << 2,
    FLAG_NSW = 1 << 3,
    FLAG_EXACT = 1 << 4,
    FLAG_DISJOINT = 1 << 5,
    FLAG_NNEG = 1 << 6,
    FLAG_SAMESIGN = 1 << 7,
    FLAG_REASSOC = 1 << 8,
    FLAG_NNAN = 1 << 9,
    FLAG_NINF = 1 << 10,
    FLAG_NSZ = 1 << 11,
    FLAG_ARCP = 1 << 12,
    FLAG_CONTRACT = 1 << 13,
    FLAG_AFN = 1 << 14,
    FLAG_WEAK = 1 << 15,
    FLAG_VOLATILE = 1 << 16,
    FLAG_INALLOCA = 1 << 17,
    FLAG_SWIFTERROR = 1 << 18,
    FLAG_CLEANUP = 1 << 19,
    FLAG_UNWINDS = 1 << 20, // a catchswitch's last block is its unwind destination
    FLAG_COUNT = 21,

    FLAGS_WRAP = FLAG_NUW | FLAG_NSW,
    FLAGS_GEP = FLAG_INBOUNDS | FLAG_NUSW | FLAG_NUW,
    FLAGS_FAST =
        FLAG_REASSOC | FLAG_NNAN | FLAG_NINF | FLAG_NSZ | FLAG_ARCP | FLAG_CONTRACT | FLAG_AFN,
    // Those that can make a result poison.
    FLAGS_POISON = FLAGS_WRAP | FLAGS_GEP | FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG | FLAG_SAMESIGN |
                   FLAG_NNAN | FLAG_NINF,
};
// By bit number.
extern const char *const flag_names[FLAG_COUNT];

typedef enum { FORM_UNARY, FORM_BINARY, FORM_CAST, FORM_COMPARE, FORM_CALL, FORM_OTHER } OpcodeForm;
// What the first operand, or each of its lanes, must be.
typedef enum { CLASS_ANY, CLASS_INT, CLASS_FLOAT, CLASS_PTR } OperandClass;
// A call's effects come from its attributes: see effects.h.
enum { TERMINATES = 1, READS = 2, WRITES = 4, TRAPS = 8, COMMUTES = 16, IS_PAD = 32 };

typedef struct {
    const char *name;
    OpcodeForm form;
    OperandClass operand_class;
    uint32_t flags;
    uint32_t effects;
} OpcodeInfo;
extern const OpcodeInfo opcode_table[OPCODE_COUNT];

// The bits of a float predicate say where it holds: 1 equal, 2 greater, 4 less, 8 unordered.
typedef enum {
    FCMP_FALSE,
    FCMP_OEQ,
    FCMP_OGT,
    FCMP_OGE,
    FCMP_OLT,
    FCMP_OLE,
    FCMP_ONE,
    FCMP_ORD,
    FCMP_UNO,
    FCMP_UEQ,
    FCMP_UGT,
    FCMP_UGE,
    FCMP_ULT,
    FCMP_ULE,
    FCMP_UNE,
    FCMP_TRUE,
    ICMP_EQ,
    ICMP_NE,
    ICMP_UGT,
    ICMP_UGE,
    ICMP_ULT,
    ICMP_ULE,
    ICMP_SGT,
    ICMP_SGE,
    ICMP_SLT,
    ICMP_SLE,
} Predicate;
enum { PREDICATE_COUNT = ICMP_SLE + 1 };
extern const char *const predicate_names[PREDICATE_COUNT];
// Holds exactly where `predicate` does not.
Predicate predicate_inverse(Predicate predicate);
// The same test with the operands exchanged.
Predicate predicate_swapped(Predicate predicate);
static inline bool predicate_is_signed(Predicate predicate) {
    return predicate >= ICMP_SGT;
}
static inline bool predicate_is_unsigned(Predicate predicate) {
    return predicate >= ICMP_UGT && predicate <= ICMP_ULE;
}

typedef enum {
    ORDER_NONE,
    ORDER_UNORDERED,
    ORDER_MONOTONIC,
    ORDER_ACQUIRE,
    ORDER_RELEASE,
    ORDER_ACQ_REL,
    ORDER_SEQ_CST,
} Ordering;
enum { ORDERING_COUNT = ORDER_SEQ_CST + 1 };
extern const char *const ordering_names[ORDERING_COUNT];

typedef enum {
    RMW_XCHG,
    RMW_ADD,
    RMW_SUB,
    RMW_AND,
    RMW_NAND,
    RMW_OR,
    RMW_XOR,
    RMW_MAX,
    RMW_MIN,
    RMW_UMAX,
    RMW_UMIN,
    RMW_FADD,
    RMW_FSUB,
    RMW_FMAX,
    RMW_FMIN,
    RMW_FMAXIMUM,
    RMW_FMINIMUM,
    RMW_UINC_WRAP,
    RMW_UDEC_WRAP,
    RMW_USUB_COND,
    RMW_USUB_SAT,
} RmwOperation;
enum { RMW_COUNT = RMW_USUB_SAT + 1 };
extern const char *const rmw_names[RMW_COUNT];
