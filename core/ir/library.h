// The functions of the C and C++ libraries that LLVM knows by name. Its passes may rely on what
// they do, whatever their attributes say.
#pragma once

#include "core/ir/module.h"

// Whether the function has such a name, as many parameters, and is not local to its module.
bool library_is_known(const Function *function);
