// The regular integer families of SSE2 to AVX-512, known by name. x86_rules.h gives their meaning.
#pragma once

#include "core/ir/module.h"

typedef enum {
    X86_SHIFT_ALL,       // psll, psrl, psra: by the low 64 bits of a vector
    X86_SHIFT_IMMEDIATE, // pslli and so on: by a scalar
    X86_SHIFT_EACH,      // psllv and so on
    X86_AVERAGE,
    X86_SHUFFLE_BYTES,
    X86_SIGN,
    X86_HORIZONTAL,
    X86_HORIZONTAL_SATURATING,
    X86_MULTIPLY_HIGH,
    X86_MULTIPLY_HIGH_UNSIGNED,
    X86_MULTIPLY_HIGH_ROUNDED,
    X86_MULTIPLY_ADD_WORDS,
    X86_MULTIPLY_ADD_BYTES,
    X86_PACK_SIGNED,
    X86_PACK_UNSIGNED,
    X86_SUM_OF_DIFFERENCES,
    X86_BLEND_BYTES,
} X86Family;

typedef struct {
    X86Family family;
    Opcode opcode; // of a shift or a horizontal operation
    uint32_t result_bits;
} X86Operation;

bool x86_operation_of(const Instr *instr, X86Operation *operation);
