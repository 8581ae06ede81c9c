// Brings target functions from another module into the source's, where the rungs can compare them,
// and compares what lies outside the functions: the data layout, globals and declarations.
#pragma once

#include "verify/rung.h"

// A function after a pass.
typedef struct {
    const Function *target; // in the source's module; NULL if there is none to check
    Verdict verdict;        // without a target: unknown, invalid or crashed
    const char *reason;     // for that verdict
    const char *no_proof;   // why a proof of the pair would not hold for the two modules, or NULL
    const char *no_refutation; // the same for a refutation
    double seconds;
} Transformed;

// A declaration of the target whose name is a source function's plus this stands for that function.
#define PAIRING_CALLEE_SUFFIX ".as.callee"

typedef struct Pairing Pairing;

// Gives the unnamed globals names by their position, so that they can be paired.
void pairing_name_globals(Module *module);
// Both modules must outlive it. `whole_modules` says that the pass could see the bodies of callees.
Pairing *pairing_new(Arena *arena, Module *source, Module *target, bool whole_modules);
Transformed pairing_import(Pairing *pairing, const Function *source, const Function *target);
// The module must keep this definition, even if it does not use it.
bool pairing_is_exported(const Global *variable);
// Why a variable of the target differs from the source's although no function refers to it; or
// NULL.
const char *pairing_unseen_difference(Pairing *pairing, const Global *target);
