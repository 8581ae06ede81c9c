// What the bytes of a coverage-guided engine mean, and how to mutate them.
//
// An input that holds the word "define" is IR text; a line "; passes: A,B" in it names the passes
// of a target that has none of its own. Any other input is a stream of choices for the generator,
// so that an engine with nothing but byte mutations still makes valid IR.
#pragma once

#include "fuzz/gen/gen.h"

// A target's program, and AFL++'s mutator library, read these from the environment.
#define TARGET_VARIABLE "VERIFY_PASS_TARGET" // the library's target
#define PASSES_VARIABLE "VERIFY_PASS_PASSES" // fixes the passes
// Begins the line in which a target's program says why it fails.
#define TARGET_FAILURE_MARK "verify-pass fault: "

enum { LONGEST_INPUT = 16384 };

typedef enum { TARGET_PARSER, TARGET_PASSES, TARGET_SSA_UPDATER, TARGET_CHECKER } TargetKind;

typedef struct {
    const char *name;
    TargetKind kind;
    const char *passes; // NULL where the input chooses them
} FuzzTarget;

// NULL for an unknown name.
const FuzzTarget *target_find(const char *name);
// The same under PASSES_VARIABLE. An unknown name, or NULL, gives the target for pipelines.
FuzzTarget target_from_environment(const char *name);
// The target that is fixed to these passes, or else the one for pipelines.
const FuzzTarget *target_for_passes(const char *passes);

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Input;

typedef struct {
    Module *module; // NULL for text that is not well-formed; the caller frees it
    char passes[160];
} Decoded;

bool input_is_text(Input input);
Decoded input_decode(const FuzzTarget *target, Input input);
// Appends the text that decodes to the same.
void input_print(Buffer *out, const FuzzTarget *target, const Decoded *decoded);

// Appends a well-formed variation of `input`, crossed with `other` where that is not empty. Returns
// false where the engine's own byte mutations are the better choice. Depends only on its arguments.
bool input_mutate(const FuzzTarget *target, Input input, Input other, uint64_t seed, Buffer *out);
