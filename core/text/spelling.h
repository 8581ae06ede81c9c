// The words that the parser and the printer share, beside those of the opcode and attribute tables.
#pragma once

#include "core/ir/module.h"

extern const char *const spelling_simple_types[TYPE_INT];
extern const char *const spelling_linkages[LINKAGE_EXTERN_WEAK + 1];
extern const char *const spelling_tails[TAIL_NO + 1];
extern const char *const spelling_debug_kinds[DEBUG_LABEL + 1];
extern const char *const spelling_accesses[ACCESS_ANY + 1];
// NULL for LOCATION_OTHER, which only the default access reaches.
extern const char *const spelling_locations[LOCATION_COUNT];

// A name for some bits of a mask. Each table has the larger groups first and ends with a NULL name.
typedef struct {
    const char *name;
    uint32_t bits;
} MaskWord;
extern const MaskWord spelling_float_classes[];
extern const MaskWord spelling_captures[];

// By character: where it may stand.
enum { CHAR_DIGIT = 1, CHAR_WORD = 2, CHAR_NAME = 4 };
extern const uint8_t spelling_characters[256];
static inline bool char_is(char c, uint8_t kind) {
    return spelling_characters[(uint8_t)c] & kind;
}

// The text writes a half, bfloat or float as the double of the same value. NaNs keep their payload.
uint64_t float_widen(TypeKind kind, uint64_t bits);
// False where the type does not hold that value exactly.
bool float_narrow(TypeKind kind, uint64_t double_bits, uint64_t *bits);

// The last LLVM that reads a constant expression with this opcode; 0 where the newest does.
int spelling_expression_until(Opcode opcode);
