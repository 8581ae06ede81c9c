// Users' IR files: finding them, and reading text or bitcode.
#pragma once

#include "core/ir/module.h"
#include "core/support/file.h"

bool input_is_named_as_ir(const char *path);
// Expands folders to the .ll, .ir and .bc files below them.
bool input_list(Arena *arena, const char *path, PathList *paths, Buffer *error);
// Parses what was read from `path`. Bitcode goes through llvm-dis: the one beside `opt`, where that
// is not NULL and can read it, or else the newest in PATH.
Module *input_parse(const char *path, const Buffer *contents, const char *opt, Buffer *error);
Module *input_load(const char *path, const char *opt, Buffer *error);
// The same without the well-formedness check, for a pass's output.
Module *input_parse_unchecked(const char *path, const Buffer *contents, const char *opt,
                              Buffer *error);
