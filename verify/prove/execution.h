// The symbolic execution behind product.h. Both sides run each product block up to their next
// event, where they meet. execute.c runs values and control, transfer.c memory, events.c the
// events.
#pragma once

#include "verify/prove/slots.h"

// What holds while an arm of a select or of a small `if` runs.
typedef struct Guard {
    const struct Guard *outer;
    Node *condition;
    bool holds;
} Guard;

typedef struct Execution Execution;

// One side.
typedef struct {
    Execution *execution;
    Graph *graph;
    Side side;
    const Function *function;
    Slots slots;
    Node **values;        // by id, for what is defined in one place of the product
    Variable **variables; // by id, for all else; NULL if there is no such value
    Variable *memory;
    Variable *allocations; // changes where an object may begin or end
    Variable *hidden;      // memory that only callees reach, where calls are narrowed
    Value **by_block;      // scratch, by block id

    ProductBlock *block;
    uint32_t run;      // the index of the block that is running
    const Instr *next; // NULL at the end of the run
    const Guard *guard;
    const Instr *fork; // the branch of the small `if` that is running
    Guard arm;
    bool has_invoked;
    uint32_t choices; // in this product block
    NodeList operands;
    Map wrapped;  // by the id of a statepoint: the source's call
    Map partners; // by the id of a call that may have only one: the other side's
} Runner;

// Where the two sides of a block stopped agreeing.
typedef struct {
    const char *reason;
    uint32_t epoch;
} Mismatch;

struct Execution {
    Product *product;
    Arena *arena;
    Runner runners[SIDE_COUNT];
    Frontiers *frontiers;
    Mismatch *mismatches; // by block
    uint32_t serial;      // numbers events, choices and stores
    bool tracks_lifetimes;
    Map translations;
    // The running block collects its obligations in these, and then gets copies of the right size.
    BlockGoals goals;
    BlockChecks checks[SIDE_COUNT];
};

// ---- execute.c

// Makes the side's variables and declares their writes.
void runner_prepare(Runner *runner);
void runner_enter(Runner *runner, ProductBlock *block);
// Runs up to the next event, which it returns; NULL at the end of the block.
const Instr *runner_advance(Runner *runner);
// In the block that is running, or at the end of one that has run.
Node *runner_value_in(Runner *runner, const Value *value, const ProductBlock *block);
void runner_define(Runner *runner, const Instr *instr, Node *value);
// Both act only where the guard holds.
void runner_check(Runner *runner, const Instr *instr, Node *check);
void runner_write(Runner *runner, Variable *variable, Node *content);
// Its value is neither undef nor poison.
void runner_require_defined(Runner *runner, const Instr *instr, Node *value);
// The addresses in it may be observed from now on.
void runner_escape(Runner *runner, Node *node);
// The reason is a lower-case phrase; the instruction's line is added.
void execution_mismatch(Execution *execution, const Instr *instr, const char *reason);
void execution_goal(Execution *execution, GoalKind kind, Node *source, Node *target,
                    const Instr *instr);

static inline Node *runner_operand(Runner *runner, const Instr *instr, uint32_t index) {
    return runner_value_in(runner, instr_operand(instr, index), runner->block);
}

// ---- transfer.c

void transfer_prepare(Runner *runner);
// Declares the writes to cells. Returns whether the instruction touches private slots alone.
bool transfer_declare(Runner *runner, const Instr *instr, const ProductBlock *block);
// Runs a load, a store, a copy, a fill or a lifetime marker, unless it is an event.
bool transfer_run(Runner *runner, const Instr *instr);
// Runs a volatile access if it is to a private slot, and returns the value that it moves.
Node *transfer_run_volatile(Runner *runner, const Instr *instr);

// ---- events.c

// Whether a call that touches no private slot is an event, and not an operation.
bool call_is_event(const Runner *runner, const Instr *call);
// Appends what a call that is no event depends on, beside its operands.
void call_add_inputs(Runner *runner, const Instr *call, NodeList *operands);
// Either may be NULL, where its side has reached the end of the block.
void events_pair(Execution *execution, const Instr *source, const Instr *target);
// The terminators of a block, if they are no events.
void events_finish_block(Execution *execution);
// Runs a gc.result or gc.relocate of a statepoint that only the target has.
bool events_run_projection(Runner *runner, const Instr *call);
