// The decoded form of a function: a list of operations on the registers of a frame.
//
// Every operation has one meaning, which step.c gives from its instruction. A handler other than
// H_STEP is a short cut for defined operands and results, and leaves all else to step.c.
#pragma once

#include "verify/gc/collector.h"
#include "verify/interp/cell.h"
#include "verify/semantics/operation.h"
#include "verify/semantics/promises.h"

// clang-format off
#define INTEGER_OPCODES(X) \
    X(ADD) X(SUB) X(MUL) X(UDIV) X(SDIV) X(UREM) X(SREM) X(SHL) X(LSHR) X(ASHR) X(AND) X(OR) X(XOR)
#define WRAPPING_OPCODES(X) X(ADD) X(SUB) X(MUL)
#define FLOAT_OPCODES(X) X(ADD) X(SUB) X(MUL) X(DIV) // each with F before it
#define INTEGER_PREDICATES(X) X(EQ) X(NE) X(UGT) X(UGE) X(ULT) X(ULE) X(SGT) X(SGE) X(SLT) X(SLE)
#define ACCESS_SIZES(X) X(1) X(2) X(4) X(8)
#define SINGLE_HANDLERS(X) \
    X(STEP) X(SCALAR) X(MOVE) X(COPY) X(STORE_SLOT) X(SELECT) X(TRUNC) X(ZEXT) X(SEXT) \
    X(COMPARE_POINTERS) X(FCMP_32) X(FCMP_64) X(FMULADD_32) X(FMULADD_64) \
    X(OFFSET) X(OFFSET_INBOUNDS) X(INDEX) X(INDEX_INBOUNDS) X(LOAD_POINTER) X(STORE_POINTER) \
    X(JUMP) X(MOVE_AND_JUMP) X(BRANCH) X(SWITCH) X(CALL) X(RETURN) X(NOTE_BLOCK) X(NOTE_VALUE)

// Each family lists its variants in the order of its opcodes, predicates or sizes.
typedef enum {
#define X(name) H_##name,
    SINGLE_HANDLERS(X)
#undef X
#define X(name) H_##name##_ANY, H_##name##_32, H_##name##_64,
    INTEGER_OPCODES(X)
#undef X
#define X(name) H_##name##_NSW_32, H_##name##_NSW_64,
    WRAPPING_OPCODES(X)
#undef X
#define X(name) H_F##name##_32, H_F##name##_64,
    FLOAT_OPCODES(X)
#undef X
#define X(name) H_TEST_##name, H_BRANCH_##name, H_BRANCH_##name##_32, H_BRANCH_##name##_64,
    INTEGER_PREDICATES(X)
#undef X
#define X(size) H_LOAD_##size, H_STORE_##size,
    ACCESS_SIZES(X)
#undef X
    HANDLER_COUNT
} Handler;
// clang-format on

// A register is a byte offset into a frame's cells.
typedef uint32_t Register;
#define REGISTER_NONE UINT32_MAX

static inline Cell *register_at(Cell *cells, Register offset) {
    return (Cell *)((char *)cells + offset);
}

typedef struct Op Op;
typedef struct Code Code;
typedef struct Frame Frame;

// What step.c works out about an instruction when it first runs it.
typedef struct {
    Register *operands;
    const Value **values; // the operands, but for an index's extension that was left out
    const Shape *shape;   // of the result, or of what a store writes
    bool lane_wise;
    Operation operation;
    ValuePromises promises; // of the result
    bool examined;          // the fields below are filled in
    // Allocas.
    uint64_t element_size;
    bool starts_dead;
    // Calls.
    CallView view;
    ValuePromises *argument_promises;
    bool is_safepoint;
    bool combines; // operation_covers holds
    const Function *last_callee;
    const struct LibcFunction *libc; // what that is in the C library, or NULL
    bool known_to_llvm;
    uint32_t token_cells[2]; // of a gc.relocate's base and derived pointer
} Detail;

typedef struct {
    uint64_t value;
    const Op *target;
} SwitchCase;

// The cases of a switch on at most 64 bits are sorted by value.
typedef struct {
    const Op **successors;
    SwitchCase *cases;
    uint32_t case_count;
} Targets;

struct Op {
    uint8_t handler;
    uint8_t bits;        // of the first operand, or of an index
    uint8_t result_bits; // of a cast
    uint8_t span;        // the operations that its instruction still has, this one included
    Register result;
    Register a;
    Register b;
    union {
        Register c;
        uint32_t flags;
        uint32_t count;
    };
    union {
        struct {
            int64_t offset;
            int64_t stride;
        };
        uint64_t misalignment; // the bits of an address that must be zero
        const Op *targets[2];  // of a branch, or of an invoke
        Targets *table;
        struct {
            Code *callee;
            Register *arguments;
        };
        const Operation *operation;
        const Block *block;
    };
    const Instr *instr;
    Detail *detail;
};

typedef struct {
    const Value *value;
    Register home;
} ConstantRegister;

enum {
    // Keeps scalar stack slots in registers, and joins instructions.
    DECODE_OPTIMIZED = 1,
    // Notes each block and value in the machine's trace.
    DECODE_TRACED = 2,
    // For a whole program: calls enter their callee, and addresses are plain numbers.
    DECODE_PROGRAM = 4,
    // Loads and stores may be less aligned than they say.
    DECODE_MISALIGNED = 8,
};

struct Code {
    const Function *function;
    Op *ops; // NULL until it is decoded
    uint32_t op_count;
    const char *unsupported; // why it cannot run at all, or NULL
    uint32_t cell_count;
    uint32_t value_cells; // the first so many belong to arguments and instructions
    // NULL until cycle.c has worked them out.
    uint64_t *idle_cells;
    const struct Loop **plain_loops; // by block id: its innermost loop, if that only computes
    Register *registers;             // by value id; the arguments come first, in order
    Map constant_homes;              // from a constant or global to its register plus one
    VEC(ConstantRegister) constants;
    VEC(Register) references; // the cells that hold one
    ValuePromises *parameter_promises;
    // By value id. The instruction has no operation: a load whose users read the slot's register, a
    // store whose value is computed there, or the sign extension of an index.
    bool *elided;
    bool jumps_back;
    bool plain_arguments; // its parameters are single cells that promise no more than noundef
    bool plain_result;    // the same for its result, and it may return
    Frame *spare_frames;  // their constants are in place
};

// Fills in `code`, whose function is set. All is kept in the arena of `shapes`.
void code_decode(Code *code, Shapes *shapes, uint32_t mode);
// REGISTER_NONE for an operand that is no value: a block, metadata, or a direct callee.
Register code_register(const Code *code, const Value *value);

// What an instruction really reads for that operand.
const Value *code_operand(const Code *code, const Instr *instr, uint32_t index);

// A statepoint's token holds a count of the collections so far, then the call's result, then the
// values of its gc-live bundle. Gives the first cell of live value `index`, or the total.
uint32_t code_token_cell(Shapes *shapes, const Instr *statepoint, uint32_t index);
