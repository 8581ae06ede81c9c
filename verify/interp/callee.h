// The adversary that both sides of a comparison call. witness.h states the model.
#pragma once

#include "verify/interp/world.h"

// What a callee is bound to: all that its declaration and any of the source's calls of it promise.
typedef struct {
    uint32_t memory; // memory(...) bits
    bool nounwind;
    bool noreturn;
    bool willreturn;
    bool nofree;
    bool speculatable;
    bool tail;         // it leaves the caller's stack slots alone
    bool fresh_result; // noalias
    // Bit i is for argument i; those past the last bit are treated as the last.
    uint64_t unreadable;
    uint64_t unwritable;
    uint64_t uncaptured; // it keeps no pointer with which it could read and write
    uint64_t unplaced;   // it does not look at the address
    const Instr *site;   // one of the source's calls, or NULL
    uint32_t site_count;
    bool complete;
} Contract;

static inline bool contract_is_blind(const Contract *contract) {
    return (contract->memory & MEMORY_WRITES) && !(contract->memory & MEMORY_READS);
}

static inline bool contract_has(uint64_t arguments, uint32_t index) {
    return (arguments >> MIN(index, 63)) & 1;
}

Contracts *callee_study(Arena *arena, const Question *question);
// For the call that the machine is making.
const Contract *callee_contract(const Machine *machine);
// Identifies the callee, where that is no plain pointer; otherwise NULL.
const Value *callee_identity(const Machine *machine);
// A library function that only talks to the outside, which passes leave alone or replace whole.
bool callee_is_plain_output(const Function *callee);

// Whether the callee may do `access` through the pointer in argument `index` of the source's call.
bool callee_reaches_argument(const Machine *machine, uint32_t index, uint32_t access);
// The same for an object that it is not passed.
bool callee_reaches_object(const Machine *machine, const Object *object, uint32_t access);

// Answers a call that writes no memory. False for an observable one.
bool callee_answer(Machine *machine, CallOutcome *outcome);
// Gives the call its result, or the machine its exception.
void callee_give_result(Machine *machine, CallOutcome outcome, const DatumList *result);
// The outcome nearest to `wanted` that the callee of the source's call may have.
CallOutcome callee_possible_outcome(const Machine *machine, CallOutcome wanted);

// Does what the next observable call does, to the source and, with `both`, to the target, and
// gives them their reply. Returns the promise of the target's call that this breaks, or NULL.
const char *callee_reply(World *world, bool both);

// ---- In a search (callee_inputs.c)

WitnessCall callee_make_call(World *world);
// All but the row's arguments and the values that it reads.
WitnessAnswer callee_make_answer(Machine *machine, const WitnessAnswer *sibling);
