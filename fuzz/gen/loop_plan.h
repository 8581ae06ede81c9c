// What is decided about a loop before it is written.
#pragma once

#include "fuzz/gen/state.h"

enum { MAX_COUNTERS = 4 };

typedef enum {
    UPDATE_STEP,    // counter = counter `opcode` step
    UPDATE_FOLLOW,  // counter = counter `opcode` the value that `leader` had in this trip
    UPDATE_LAG,     // counter = that value `opcode` step; the value itself where there is no step
    UPDATE_CHECKED, // counter = counter + step, by an intrinsic that reports overflow
} UpdateKind;

typedef struct {
    uint32_t variable;
    UpdateKind kind;
    Opcode opcode;
    uint32_t flags;
    uint32_t leader;
    Value *start;
    Value *step;
} Counter;

struct LoopPlan {
    Label *header;
    Label *exit;
    Label *bypass; // for the guard and for breaks, where they do not share the exit; or NULL
    Metadata *properties;
    Counter counters[MAX_COUNTERS];
    uint32_t counter_count;
    uint32_t trips; // at most, where the bound is not an input
    bool is_exact;  // and then no fewer, unless a jump leaves it
    bool is_open;   // has no lead counter
    bool exports;   // what its body computes is used only after it
    bool tests_first;
    bool tests_old_value; // of a test at the bottom
    // The loop goes on while `widen(lead + offset) predicate bound`.
    Value *offset;
    uint32_t offset_flags;
    Type *test_type;
    Predicate predicate;
    Value *bound;
    Facts body_facts; // of the lead counter, once the test has passed
};

// Declares the counters, and writes what their starts and the bound need.
void plan_counters(Gen *g, LoopPlan *plan);
// One under which a counter that rises, or falls, goes on.
Predicate plan_predicate(Gen *g, bool rises, bool may_be_equality);
// Its value in that trip, if nothing rounds; NULL unless it starts and steps by constants.
Value *counter_in_trip(const Counter *counter, uint32_t trip);
// The counter's value for the next trip, from its own and its leader's in this one.
Value *counter_next(Gen *g, const Counter *counter, Value *old, Value *leader);
