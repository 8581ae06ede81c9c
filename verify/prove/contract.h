// What the target promises beyond its instructions: attributes, metadata and progress. It may drop
// a promise of the source and must keep all else. Each comparison gives NULL, or the name of what
// the target adds or changes.
#pragma once

#include "verify/prove/product.h"

// The target may also add what its own text shows to hold.
const char *contract_compare_functions(Arena *arena, const Function *source,
                                       const Function *target);
// The attributes, the convention, the tail mark and the metadata of two calls. The target may be a
// statepoint around its call.
const char *contract_compare_calls(const Instr *source, const Instr *target);
// The same for what a gc.result says about the result of the source's call.
const char *contract_compare_results(const Instr *source, const Instr *projection);
// A call has no mark and no function attribute that its callee lacks.
bool contract_adds_nothing(const Instr *call);
// It makes a promise about its callee that the declaration does not.
bool contract_site_promises(const Instr *call);

// What an attachment makes a promise about.
typedef enum {
    ABOUT_VALUE = 1,   // the result, which is poison otherwise
    ABOUT_DEFINED = 2, // !noundef
    ABOUT_POINTEE = 4, // what the result points to
    ABOUT_TYPE = 8,    // the type of the bytes that are accessed
    ABOUT_SCOPE = 16,  // what else may access them
    ABOUT_OTHER = 32,  // all else about them; and any kind that is unknown here
    ABOUT_PLACE = ABOUT_SCOPE | ABOUT_OTHER,
    ABOUT_ACCESS = ABOUT_TYPE | ABOUT_PLACE,
    ABOUT_ALL = 63,
} MetadataTopic;
const char *contract_compare_metadata(const Instr *source, const Instr *target,
                                      MetadataTopic topic);
bool contract_has_metadata(const Instr *instr, MetadataTopic topic);
// The same about accesses, where the target's covers `size` bytes from `offset` of the source's.
const char *contract_compare_accesses(const Instr *source, const Instr *target, uint64_t offset,
                                      uint64_t size);
// It has a promise that may depend on what the memory holds: !invariant.group, or a kind with no
// rule here, such as !captures. The same promise at the same place at another time is no help.
bool contract_is_about_contents(const Instr *access);
// Its !tbaa says that the memory is constant.
bool contract_claims_constant(const Instr *access);

// NULL, or a phrase that says what a loop of the target promises and the source does not.
const char *contract_compare_loops(Product *product);
// Which accesses may run in any order is taken over only with a whole list of loop properties.
bool contract_keeps_parallel_accesses(const Question *question);
