#include "core/ir/opcode.h"

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define OPCODE(id, ...) {__VA_ARGS__},
#include "core/ir/opcode.def"
};

const char *const flag_names[FLAG_COUNT] = {
    "inbounds", "nusw",    "nuw",      "nsw",      "exact",      "disjoint", "nneg",
    "samesign", "reassoc", "nnan",     "ninf",     "nsz",        "arcp",     "contract",
    "afn",      "weak",    "volatile", "inalloca", "swifterror", "cleanup",  "unwind",
};

const char *const predicate_names[PREDICATE_COUNT] = {
    "false", "oeq", "ogt",  "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult",
    "ule",   "une", "true", "eq",  "ne",  "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
};

const char *const ordering_names[ORDERING_COUNT] = {
    "", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst",
};

const char *const rmw_names[RMW_COUNT] = {
    "xchg", "add",      "sub",      "and",       "nand",      "or",        "xor",
    "max",  "min",      "umax",     "umin",      "fadd",      "fsub",      "fmax",
    "fmin", "fmaximum", "fminimum", "uinc_wrap", "udec_wrap", "usub_cond", "usub_sat",
};

// The integer orderings come in fours: greater, greater or equal, less, less or equal.
Predicate predicate_inverse(Predicate predicate) {
    if (predicate <= FCMP_TRUE)
        return predicate ^ FCMP_TRUE;
    if (predicate <= ICMP_NE)
        return predicate == ICMP_EQ ? ICMP_NE : ICMP_EQ;
    return ICMP_UGT + ((predicate - ICMP_UGT) ^ 3);
}

Predicate predicate_swapped(Predicate predicate) {
    if (predicate <= FCMP_TRUE)
        return (predicate & FCMP_UEQ) | (predicate & FCMP_OGT) << 1 | (predicate & FCMP_OLT) >> 1;
    return predicate <= ICMP_NE ? predicate : ICMP_UGT + ((predicate - ICMP_UGT) ^ 2);
}
