// Makes up inputs: small numbers, boundary values, the constants of both functions and their
// neighbours, poison and undef, and pointers that are null, misaligned or aliased.
#pragma once

#include "verify/interp/world.h"

// How one run draws, in percent.
typedef struct {
    uint8_t small;     // integers from 0 to `small_bound`
    uint8_t constants; // of the rest; what remains are boundaries and random bits
    uint8_t poison;
    uint8_t undef;
    uint8_t null;
    uint8_t alias;
    uint8_t misaligned;
    uint8_t read_only;
    uint8_t upheaval; // callees that unwind, free or never return
    uint8_t writes;   // of callees
    uint8_t small_bound;
    bool long_run; // arguments are trip counts of hundreds or more
} Style;

enum { CONSTANT_POOL_SIZE = 64, RECENT_COUNT = 8 };

struct Generator {
    Random random;
    Style style;
    const Value *integers[CONSTANT_POOL_SIZE];
    const Value *floats[CONSTANT_POOL_SIZE];
    uint32_t integer_count; // of all that were seen: the pools hold a sample
    uint32_t float_count;
    uint64_t recent[RECENT_COUNT];
    uint32_t recent_count;
    uint32_t draws; // in this run
};

// Gathers the constants of a function.
void inputs_study(Generator *generator, const Function *function);
// Picks the style of the run with that number.
void inputs_begin(Generator *generator, uint32_t run, bool long_run);

enum {
    INPUT_UNALIASED = 1, // a pointer is null or points to a new object
    INPUT_DEFINED = 2,
    INPUT_ARGUMENT = 4,
};
// Appends the scalars of a value, which mostly keeps the promises.
void inputs_value(World *world, const Type *type, const ValuePromises *promises, uint32_t options,
                  DatumList *data);
Datum inputs_scalar(World *world, const Type *type, const ValuePromises *promises,
                    uint32_t options);
// Whether an extern_weak global is to be missing.
bool inputs_omits_weak(World *world);
// Contents that cover the byte at `address`, where `lane`, if not NULL, is being loaded.
Patch inputs_contents(World *world, const Object *object, uint64_t address, const LaneSlot *lane);
// The address of some byte of an object that has any, with a liking for those in use.
uint64_t inputs_place(Generator *generator, const Object *object);
