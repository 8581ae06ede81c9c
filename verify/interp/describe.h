// Values and objects in words. All calls append to `out`.
#pragma once

#include "core/text/print.h"
#include "verify/interp/machine.h"

// "@g", "%slot" or "object 2". The printer is for the function that made a local one.
void describe_object(Buffer *out, Printer *printer, const Object *object);
// "42", "-1 (255)", "poison", "0 or -1", "&@g + 4", "<1, undef>".
void describe_value(Buffer *out, Printer *printer, const Machine *machine, const Type *type,
                    const Cell *cells);
// "a.c:12:3" from its debug information. False where it has none.
bool describe_position(Buffer *out, const Instr *instr);
