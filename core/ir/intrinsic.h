// The intrinsic table (intrinsic.def). Older signatures do not occur: the parser upgrades them,
// so a lifetime marker has one argument.
#pragma once

#include "core/ir/value.h"
#include "core/support/buffer.h"

typedef enum {
    INTRINSIC_NONE,  // not an intrinsic
    INTRINSIC_OTHER, // named llvm.*, but not in the table
#define INTRINSIC(id, ...) INTRINSIC_##id,
#include "core/ir/intrinsic.def"
    INTRINSIC_COUNT
} Intrinsic;

// All but the last two return, and do not unwind, free or synchronize.
typedef enum {
    INTRINSIC_KIND_PURE,          // no memory; speculatable
    INTRINSIC_KIND_READS_NOTHING, // no memory
    INTRINSIC_KIND_MARKER,        // only inaccessible memory
    INTRINSIC_KIND_ON_ARGUMENTS,  // only its arguments' memory, and captures none of them
    INTRINSIC_KIND_RETURNS,       // any memory
    INTRINSIC_KIND_STOPS,         // neither returns nor unwinds
    INTRINSIC_KIND_ARBITRARY,
} IntrinsicKind;

typedef struct {
    const char *name;
    const char *shape;
    IntrinsicKind kind;
} IntrinsicInfo;
extern const IntrinsicInfo intrinsic_table[INTRINSIC_COUNT];

// From a function's full name. function_new calls it.
Intrinsic intrinsic_lookup(const char *name);
// The name for that function type, with its suffixes: "llvm.memcpy.p0.p0.i64".
void intrinsic_name(Buffer *out, Intrinsic intrinsic, const Type *type);
// Whether a function type has the intrinsic's shape.
bool intrinsic_fits(Intrinsic intrinsic, const Type *type);
// Adds the attributes that LLVM gives this intrinsic whatever its declaration says.
void intrinsic_add_attrs(Function *declaration);
// The module's declaration for that function type, added if it is missing.
Function *intrinsic_declare(Intrinsic intrinsic, Type *type);
