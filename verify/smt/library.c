#include "verify/smt/library.h"

#include "core/support/base.h"

#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>
#include <string.h>

// For builds without CMake: Debian's name.
#ifndef VERIFY_PASS_Z3_LIBRARY
#define VERIFY_PASS_Z3_LIBRARY "libz3.so.4"
#endif

static const struct {
    const char *name;
    size_t offset;
} entries[] = {
#define X(name) {"Z3_" #name, offsetof(Z3Library, name)},
    Z3_FUNCTIONS(X)
#undef X
};

const char *library_load(Arena *arena, Z3Library *library) {
    // Each context allocates a few large tables. Were they given back to the system in between,
    // faulting them in again would cost more than a small query.
    enum { KEPT_BYTES = 32 << 20 };
    mallopt(M_MMAP_THRESHOLD, KEPT_BYTES / 2);
    mallopt(M_TRIM_THRESHOLD, KEPT_BYTES);
    const char *path = getenv("VERIFY_PASS_Z3");
    void *handle = dlopen(path && *path ? path : VERIFY_PASS_Z3_LIBRARY, RTLD_LAZY | RTLD_LOCAL);
    bool complete = handle != NULL;
    for (size_t i = 0; complete && i < COUNT_OF(entries); i++) {
        void *function = dlsym(handle, entries[i].name);
        memcpy((char *)library + entries[i].offset, &function, sizeof(function));
        complete = function != NULL;
    }
    return complete ? NULL
                    : arena_format(arena, "cannot load Z3 (%s); set VERIFY_PASS_Z3 to its library",
                                   dlerror());
}
