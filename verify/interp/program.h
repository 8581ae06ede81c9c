// Runs a whole program. It reaches nothing of the host but its three standard streams.
#pragma once

#include "core/ir/module.h"
#include "core/support/buffer.h"

#include <stdio.h>

typedef struct {
    const Function *function;
    const char *name; // argv[0]
    // The words of main's argv, or for any other function one literal for each parameter.
    const char *const *arguments;
    uint32_t argument_count;
    uint64_t step_limit;
    bool allows_misalignment;
    FILE *input;
    FILE *output;
    FILE *errors;
    uint64_t memory_limit; // of the bytes that it touches; 0 for the default
} Launch;

typedef enum { PROGRAM_ENDED, PROGRAM_EXHAUSTED, PROGRAM_UNDEFINED, PROGRAM_REFUSED } ProgramEnd;

typedef struct {
    ProgramEnd end;
    int status; // of one that ended
    uint64_t steps;
    int write_error; // the errno of a failed write to the output, which ends the program
} ProgramResult;

// Unless the program ends well, `report` gets the cause and a stack trace, in whole lines. The
// result of a function other than main is printed to the output.
ProgramResult program_run(const Launch *launch, Buffer *report);
