// A replayed witness with what the interpreter saw, and its renderings. It points into the
// question's module.
#pragma once

#include "verify/interp/witness.h"

// X(enumerator, name). The names are stable: triage and stored files use them.
#define FAULT_KINDS(X)                    \
    X(UNDEFINED, "undefined-behaviour")   \
    X(POISON, "more-poison")              \
    X(UNDEF, "more-undef")                \
    X(VALUE, "wrong-value")               \
    X(MEMORY, "wrong-memory")             \
    X(CALL, "wrong-call")                 \
    X(VOLATILE, "wrong-volatile")         \
    X(TERMINATION, "wrong-termination")   \
    X(UNWINDING, "wrong-unwinding")       \
    X(STALE_REFERENCE, "stale-reference") \
    X(WRONG_BASE, "wrong-base")

typedef enum {
#define X(id, name) FAULT_##id,
    FAULT_KINDS(X)
#undef X
} FaultKind;

typedef struct Story Story;

struct Counterexample {
    FaultKind kind;
    const char
        *summary; // a lower-case phrase: "the target returns poison where the source returns 0"
    const Witness *witness;
    const Story *story; // the paths and values, for the renderings
};

const char *counterexample_kind_name(const Counterexample *counterexample);

// For people: whole lines, each indented by two spaces. The caller adds the command that replays
// it, from witness_print.
void counterexample_print(Buffer *out, const Counterexample *counterexample);
// A new Jansson object with `kind`, `summary`, `witness`, `arguments`, `memory`, `calls`, `source`
// and `target`.
struct json_t *counterexample_json(const Counterexample *counterexample);
// A Graphviz digraph of both control-flow graphs, with the paths marked.
void counterexample_dot(Buffer *out, const Counterexample *counterexample);
