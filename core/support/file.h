// Whole files. On failure each call returns false and appends "PATH: cause" to `error`.
#pragma once

#include "core/support/buffer.h"
#include "core/support/vec.h"

// Larger files are refused.
#define FILE_SIZE_LIMIT ((size_t)2 << 30)

typedef VEC(const char *) PathList;

// Appends the file to `contents` and terminates it. "-" is standard input.
bool file_read(const char *path, Buffer *contents, Buffer *error);
// Replaces the file in one step, so a failed write leaves the old one. "-" is standard output.
bool file_write(const char *path, const void *bytes, size_t size, Buffer *error);
// Writes all bytes to a descriptor. On failure errno has the cause.
bool file_write_all(int descriptor, const void *bytes, size_t size);
// For refusing a path before the long work whose result goes there.
bool file_can_write(const char *path, Buffer *error);
bool file_is_folder(const char *path);
// Makes a folder and its parents. It must be writable.
bool file_make_folder(const char *path, Buffer *error);
// Appends `path` itself or, for a folder, the files below it that end in one of the
// NULL-terminated `endings`, in either case, in sorted order.
bool file_list(Arena *arena, const char *path, const char *const *endings, PathList *paths,
               Buffer *error);
bool file_has_ending(const char *name, const char *const *endings);
// The folder that holds the running program.
const char *file_program_folder(Arena *arena);
