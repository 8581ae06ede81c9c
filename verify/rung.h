// What the rungs of the ladder share: the question, and the form of an answer.
#pragma once

#include "core/ir/module.h"
#include "core/support/buffer.h"

// VERDICT(enumerator, name), from the strongest claim to the faults.
#define VERDICTS(X)           \
    X(UNCHANGED, "unchanged") \
    X(PROVED, "proved")       \
    X(BOUNDED, "bounded")     \
    X(TESTED, "tested")       \
    X(UNKNOWN, "unknown")     \
    X(REFUTED, "refuted")     \
    X(INVALID, "invalid")     \
    X(CRASHED, "crashed")     \
    X(ERROR, "error")

typedef enum {
#define X(id, name) VERDICT_##id,
    VERDICTS(X)
#undef X
} Verdict;
enum { VERDICT_COUNT = VERDICT_ERROR + 1 };
extern const char *const verdict_names[VERDICT_COUNT];

// The known ways in which LLVM breaks the rules: X(enumerator, class name, the relaxed rule).
// A refutation carries the class under whose rule it disappears.
#define RELAXATIONS(X)                                                                            \
    X(LIFETIME_RESTART, "lifetime-restart", "a slot keeps its contents over a lifetime restart")  \
    X(UNDEF_DUPLICATED, "undef-duplicated", "all uses of an undef input or result see one value") \
    X(COPY_AS_INTEGER, "copy-as-integer", "bytes may be copied through an integer or a float")    \
    X(POISON_WIDENED, "poison-widened", "poison in part of a stack slot may spread to all of it") \
    X(UNDEF_STORE_ELIDED, "undef-store-elided", "writing undef or padding may leave poison there")

typedef enum {
    RELAX_NONE,
#define X(id, name, rule) RELAX_##id,
    RELAXATIONS(X)
#undef X
        RELAXATION_COUNT
} Relaxation;
extern const char *const relaxation_names[RELAXATION_COUNT];

enum { BUDGET_DEFAULT = 100 };

// Does `target` refine `source`? Both are well-formed definitions of one type in one module, so
// they share types, constants and globals. Rungs change neither.
typedef struct {
    const Function *source;
    const Function *target;
    Relaxation relaxation;
    uint32_t also_relaxed; // a bit for each further one; only the interpreter applies these
    bool moving_collector; // the target runs under the moving collector
    uint32_t budget;       // effort; a rung scales its steps and solver units by it
    double deadline;       // the backstop, on clock_seconds()
    uint64_t seed;         // of the generated inputs
    const char *dump_smt;  // a folder for the solver's queries, or NULL
    Buffer *explanation;   // where a prover describes its proof or its failure, or NULL
} Question;

// Inputs and an environment for both functions: see verify/interp/witness.h.
typedef struct Witness Witness;
// A witness that the interpreter has replayed, with what it saw: see
// verify/interp/counterexample.h.
typedef struct Counterexample Counterexample;

// All that it points to is in the arena that the rung was given.
typedef struct {
    Verdict verdict;
    const char *reason; // a lower-case phrase; required unless proved or unchanged
    uint32_t count;     // bounded: the iterations covered; tested: the defined runs
    bool vacuous;       // the source had undefined behaviour on every input that was tried
    const Counterexample *counterexample; // refuted
} Answer;

typedef Answer (*Rung)(Arena *arena, const Question *question);
