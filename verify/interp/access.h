// Reading and writing values in memory, and the checks that come first (Language Reference:
// "Pointer Aliasing Rules", "Object Lifetime", "'load' Instruction", "'store' Instruction").
#pragma once

#include "verify/interp/memory.h"

// The object that a pointer reaches, after all checks on an access of `size` bytes. Stops the
// machine where the access is undefined. NULL for a read that gives poison.
Object *access_check(Machine *machine, const Cell *pointer, uint64_t size, uint64_t align,
                     uint32_t access);
// The object that holds those bytes, live or not, or NULL. In the source an input grows to do so.
Object *access_resolve(Machine *machine, const Cell *pointer, uint64_t size);
// Stops the machine unless the value is defined. `use` completes "... poison": "branch on".
void access_require_defined(Machine *machine, const Cell *cell, const char *use);

void access_load(Machine *machine, const Cell *pointer, uint64_t align, const Shape *shape,
                 Cell *result);
void access_store(Machine *machine, const Cell *pointer, uint64_t align, const Shape *shape,
                  const Cell *value);
// memmove, or memcpy where the ranges may not overlap unless they are one.
void access_copy(Machine *machine, const Cell *to, const Cell *from, uint64_t size,
                 bool may_overlap);
void access_set(Machine *machine, const Cell *to, const Cell *byte, uint64_t size);

// ---- Without checks (bytes.c)

// Gives an untouched byte its first contents.
Byte bytes_get(Machine *machine, Object *object, uint64_t address);
void bytes_load(Machine *machine, Object *object, uint64_t address, const Shape *shape,
                Cell *result);
// With `initial`, it writes only the untouched bytes that the object holds.
void bytes_store(Machine *machine, Object *object, uint64_t address, const Shape *shape,
                 const Cell *value, bool initial);
// One scalar of `size` bytes, at most 8, as an integer or a pointer.
Cell bytes_load_scalar(Machine *machine, Object *object, uint64_t address, uint32_t size,
                       bool is_pointer);
void bytes_store_scalar(Machine *machine, Object *object, uint64_t address, uint32_t size,
                        const Cell *value, bool initial);
void bytes_copy(Machine *machine, Object *to, uint64_t to_address, Object *from,
                uint64_t from_address, uint64_t size);
void bytes_set(Machine *machine, Object *object, uint64_t address, Byte byte, uint64_t size);
// The byte that a store of an i8 leaves.
Byte bytes_of_cell(const Cell *cell);
