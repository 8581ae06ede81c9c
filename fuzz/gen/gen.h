// The generator: a function from a stream of choices to well-formed IR that is mostly free of
// undefined behaviour.
//
//   GenOptions options = {.profiles = gen_profiles_for("sroa")};
//   Module *module = gen_module(&options, seed, 0, 100);
#pragma once

#include "core/ir/module.h"
#include "fuzz/gen/choices.h"

// The columns of profile.def.
typedef enum {
    PROFILE_MEM2REG,
    PROFILE_SROA,
    PROFILE_INDVARS,
    PROFILE_STATEPOINTS,
    PROFILE_LCSSA,
    PROFILE_LOOP_SIMPLIFY,
    PROFILE_LOOP_ROTATE,
    PROFILE_LICM,
    PROFILE_MIXED,  // slots and loops together, for pipelines
    PROFILE_SCALAR, // arithmetic and branches, for passes that have no profile
    PROFILE_COUNT,
} Profile;

enum { GEN_DEFAULT_SIZE = 36, GEN_LARGEST_SIZE = 1000000 };

typedef struct {
    uint32_t profiles; // a bit for each Profile; every function draws one of them
    int llvm_version;  // only what this LLVM reads; 0 for the newest
    uint32_t size;     // about so many instructions a function; 0 for the default
    bool spares_opt;   // leaves out two things on which LLVM 22's loop passes abort, with the whole
                       // file
} GenOptions;

// The profiles for a list of passes in LLVM's spelling. A pass without a profile of its own, or
// NULL, gets all that need no collector.
uint32_t gen_profiles_for(const char *passes);

// An empty module with one of several data layouts.
Module *gen_empty_module(const GenOptions *options, Choices *choices);
// Adds a definition under a name that must be free, with the declarations and globals it needs.
// `scratch` may be emptied afterwards.
Function *gen_function(Arena *scratch, Module *module, const char *name, const GenOptions *options,
                       Choices *choices);
// A module with the cases `first` to `first + count - 1` of a seed, named f0, f1 and so on by their
// number. The data layout depends on the seed and `first`; a case on that, the seed and its number.
Module *gen_module(const GenOptions *options, uint64_t seed, uint64_t first, uint32_t count);

// Continues `block`, which has no terminator, with about `size` instructions of fresh code over
// `values`, all of which must be available there. Returns the block, again without a terminator,
// in which that code ends.
Block *gen_extend(Arena *scratch, Block *block, Value *const *values, uint32_t value_count,
                  const GenOptions *options, Choices *choices);

// ---- Parts that the mutator shares

// An interesting constant of any first-class type; never undef or poison.
Value *gen_plain_constant(Choices *choices, Type *type);
// The flags that this LLVM version (0 for the newest) allows on the instruction and that only
// promise something: not volatile and its kin.
uint32_t gen_allowed_flags(const Instr *instr, int llvm_version);
// Each of the allowed flags with even odds.
uint32_t gen_random_flags(Choices *choices, const Instr *instr, int llvm_version);
