// Reads LLVM's textual IR, of versions 14 to 22, and upgrades it to 22's.
#pragma once

#include "core/ir/module.h"
#include "core/support/buffer.h"

typedef enum { PARSE_CHECKED, PARSE_UNCHECKED } ParseMode;

// Returns a module that does not point into `text`, or NULL with "NAME:line:column: error: ...",
// the line and a caret appended to `error`. PARSE_CHECKED also refuses ill-formed IR, in the same
// form. The text needs no terminating zero.
Module *parse_module(const char *name, const char *text, size_t length, ParseMode mode,
                     Buffer *error);
