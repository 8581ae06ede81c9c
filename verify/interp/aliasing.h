// What a function of a comparison promises about its accesses: memory(...), the attributes of its
// pointer parameters, alias scopes, !tbaa and !invariant.load.
//
// A parameter that promises something points through a view of its object, so all pointers that
// are based on it can be told from the others. Promises about pairs of accesses need a log of all
// accesses, and are checked only in a run that keeps one.
#pragma once

#include "verify/interp/machine.h"

// What a function's own memory(...) forbids at a location.
uint8_t aliasing_forbidden(const Function *function, MemoryLocation location);
// Whether a function makes promises that need the log.
bool aliasing_needs_log(const Function *function);
// The promise of the function that has no modelled meaning, or NULL.
const char *aliasing_unmodelled(const Function *function);
void aliasing_start_log(Machine *machine);

void aliasing_bind_parameter(Machine *machine, uint32_t index, Cell *pointer);
// The attributes of the parameter that a pointer is based on, or NULL.
const AttrSet *aliasing_parameter_attrs(const Machine *machine, const Cell *pointer);
// For an access by the running instruction. Stops the machine where it breaks a promise; false
// where that only makes a load of the target poison.
bool aliasing_check(Machine *machine, const Cell *pointer, const Object *object, uint64_t size,
                    uint32_t access);
void aliasing_declare_scopes(Machine *machine, const Metadata *scopes);
// No earlier access of the slot conflicts with a later one.
void aliasing_begin_lifetime(Machine *machine, const Object *slot);
