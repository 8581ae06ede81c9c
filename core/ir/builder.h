// Makes instructions at a position, and works out their types. Nothing is folded.
// Flags, names and attachments are set on the result: value_as_instr(value)->flags = FLAG_NSW.
#pragma once

#include "core/ir/module.h"

typedef struct {
    Block *block;
    Instr *before;      // NULL for the block's end
    Metadata *location; // the !dbg of what is built, or NULL
} Builder;

// Takes the instruction's !dbg too.
Builder builder_before(Instr *instr);
Builder builder_at_end(Block *block);
static inline Module *builder_module(const Builder *builder) {
    return function_module(builder->block->function);
}

// Any instruction, from its operands.
Instr *build_instr(Builder *builder, Opcode opcode, Type *type, Value *const *operands,
                   uint32_t count);

Value *build_unary(Builder *builder, Opcode opcode, Value *operand);
Value *build_binary(Builder *builder, Opcode opcode, Value *left, Value *right, uint32_t flags);
Value *build_cast(Builder *builder, Opcode opcode, Value *operand, Type *type);
// trunc, sext or zext; the operand itself where it has that type.
Value *build_resize(Builder *builder, Value *operand, Type *type, bool is_signed);
// icmp or fcmp, as the predicate says.
Value *build_compare(Builder *builder, Predicate predicate, Value *left, Value *right);
Value *build_select(Builder *builder, Value *condition, Value *if_true, Value *if_false);
Value *build_gep(Builder *builder, Type *source_type, Value *base, Value *const *indices,
                 uint32_t count, uint32_t flags);
Value *build_extract_element(Builder *builder, Value *vector, Value *index);
Value *build_insert_element(Builder *builder, Value *vector, Value *element, Value *index);
// A negative index gives a poison lane.
Value *build_shuffle(Builder *builder, Value *left, Value *right, const int32_t *mask,
                     uint32_t count);
Value *build_extract_value(Builder *builder, Value *aggregate, const uint32_t *indices,
                           uint32_t count);
Value *build_insert_value(Builder *builder, Value *aggregate, Value *element,
                          const uint32_t *indices, uint32_t count);

// An alignment of 0 means the type's own.
Instr *build_alloca(Builder *builder, Type *type, uint64_t align);
Instr *build_load(Builder *builder, Type *type, Value *address, uint64_t align);
Instr *build_store(Builder *builder, Value *value, Value *address, uint64_t align);
// With no entries yet, before the first instruction of `block` that is not a phi.
Instr *build_phi(Block *block, Type *type, uint32_t expected_entries);

typedef struct {
    const char *tag;
    Value *const *operands;
    uint32_t count;
} BundleSpec;

typedef struct {
    Value *callee;
    Type *type; // NULL to take a direct callee's
    Value *const *arguments;
    uint32_t argument_count;
    const BundleSpec *bundles;
    uint32_t bundle_count;
    Block *normal; // with `unwind`, makes it an invoke
    Block *unwind;
} CallSpec;
Instr *build_call(Builder *builder, const CallSpec *spec);
// Declares the intrinsic, which must not be variadic, for these types and calls it.
Instr *build_intrinsic(Builder *builder, Intrinsic intrinsic, Type *result, Value *const *arguments,
                       uint32_t count);

Instr *build_br(Builder *builder, Block *target);
Instr *build_cond_br(Builder *builder, Value *condition, Block *if_true, Block *if_false);
Instr *build_switch(Builder *builder, Value *value, Block *otherwise);
void switch_add_case(Instr *instr, Value *constant, Block *target);
// NULL for `ret void`.
Instr *build_ret(Builder *builder, Value *value);
Instr *build_unreachable(Builder *builder);

// A path for an extractvalue or insertvalue that is made by hand.
const IndexPath *index_path_new(Module *module, const uint32_t *indices, uint32_t count);
