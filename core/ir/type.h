// Types and their layout. Types belong to a module and are interned there, so equal types are one
// pointer. Named structs are the exception: each name is a type of its own.
#pragma once

#include "core/support/base.h"

typedef struct Module Module;
typedef struct Type Type;

typedef enum {
    TYPE_VOID,
    TYPE_HALF,
    TYPE_BFLOAT,
    TYPE_FLOAT,
    TYPE_DOUBLE,
    TYPE_X86_FP80,
    TYPE_FP128,
    TYPE_PPC_FP128,
    TYPE_LABEL,
    TYPE_METADATA,
    TYPE_TOKEN,
    TYPE_X86_AMX,
    TYPE_INT, // the first kind with parameters
    TYPE_PTR,
    TYPE_VECTOR,
    TYPE_ARRAY,
    TYPE_STRUCT,
    TYPE_FUNCTION,
    TYPE_TARGET,
} TypeKind;

struct Type {
    TypeKind kind;
    uint32_t id;             // dense in the module
    uint32_t bits;           // integers and floats; 0 for all others (see type_bits)
    uint32_t address_space;  // pointers
    bool packed;             // structs
    bool opaque;             // a named struct with no body
    bool scalable;           // vectors
    bool variadic;           // functions
    uint64_t count;          // vector or array elements; otherwise the length of `members`
    Type *element;           // vector or array element; function result
    Type **members;          // struct fields; function or target type parameters
    const char *name;        // target types and named structs ("" for a numbered one); else NULL
    const uint32_t *numbers; // integer parameters of a target type
    uint32_t number_count;
    Module *module;
    struct TypeLayout *layout; // cached by layout.c
};

// Any kind before TYPE_INT.
Type *type_simple(Module *module, TypeKind kind);
Type *type_int(Module *module, uint32_t bits);
Type *type_ptr(Module *module, uint32_t address_space);
Type *type_vector(Type *element, uint64_t count, bool scalable);
Type *type_array(Type *element, uint64_t count);
Type *type_struct(Module *module, Type *const *fields, uint32_t count, bool packed);
Type *type_function(Type *result, Type *const *parameters, uint32_t count, bool variadic);
Type *type_target(Module *module, const char *name, Type *const *types, uint32_t type_count,
                  const uint32_t *numbers, uint32_t number_count);
// A new opaque struct, appended to the module's named types.
Type *type_named_struct(Module *module, const char *name);
void type_set_body(Type *named, Type *const *fields, uint32_t count, bool packed);

static inline bool type_is_int(const Type *type) {
    return type->kind == TYPE_INT;
}
static inline bool type_is_ptr(const Type *type) {
    return type->kind == TYPE_PTR;
}
static inline bool type_is_float(const Type *type) {
    return type->kind >= TYPE_HALF && type->kind <= TYPE_PPC_FP128;
}
static inline bool type_is_vector(const Type *type) {
    return type->kind == TYPE_VECTOR;
}
static inline bool type_is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}
// A vector's element, or the type itself.
static inline Type *type_scalar(const Type *type) {
    return type->kind == TYPE_VECTOR ? type->element : (Type *)type;
}
// Element `index` of a struct, array or vector.
static inline Type *type_member(const Type *type, uint64_t index) {
    return type->kind == TYPE_STRUCT ? type->members[index] : type->element;
}
// `scalar`, or a vector of it where `shape` is a vector.
Type *type_with_scalar(const Type *shape, Type *scalar);

// ---- Layout, under the module's data layout. Sizes saturate at UINT64_MAX; those of scalable
// types are for vscale = 1; those of unsized types are 0.

bool type_is_sized(const Type *type);
// Is, or holds, a scalable vector.
bool type_is_scalable(const Type *type);
// 11 for i11, the pointer width for a pointer, 4 for <4 x i1>.
uint64_t type_bits(const Type *type);
// The bytes that a store writes.
uint64_t type_store_size(const Type *type);
// The distance between array elements.
uint64_t type_alloc_size(const Type *type);
uint64_t type_align(const Type *type);
uint64_t type_preferred_align(const Type *type);
// The byte offset of element `index` in a struct or array.
uint64_t type_member_offset(const Type *type, uint64_t index);
// The width of address arithmetic on a pointer or a vector of pointers.
uint32_t type_index_bits(const Type *pointer);
bool type_is_non_integral(const Type *pointer);
