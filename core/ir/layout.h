// A module's data layout (Language Reference: "Data Layout"). type.h answers questions about types.
#pragma once

#include "core/support/buffer.h"
#include "core/support/vec.h"

typedef struct Module Module;

typedef struct {
    char kind;          // 'i', 'f', 'v' or 'p'
    uint32_t key;       // the width, or a pointer's address space
    uint32_t align;     // bytes
    uint32_t preferred; // bytes
    uint32_t pointer_bits;
    uint32_t index_bits;
} LayoutRule;

typedef struct {
    const char *text; // NULL where the module states none
    uint32_t version; // counts the calls of layout_set
    bool big_endian;
    uint32_t alloca_space;
    uint32_t program_space;
    uint32_t global_space;
    uint32_t aggregate_align;
    uint32_t aggregate_preferred;
    VEC(LayoutRule) rules; // later ones win
    VEC(uint32_t) native_widths;
    VEC(uint32_t) non_integral_spaces;
} DataLayout;

// Sets the layout from its string, or to the default for NULL. Appends the cause of a failure.
bool layout_set(Module *module, const char *text, Buffer *error);
bool layout_is_native_width(const DataLayout *layout, uint64_t bits);
