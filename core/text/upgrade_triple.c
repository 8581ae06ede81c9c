// The data layouts of the common targets, as `opt -S` prints them for a module with only a triple.
#include "core/text/upgrade.h"

#define X86_SPACES "-p270:32:32-p271:32:32-p272:64:64"

// The first row that fits counts. "m:?" stands for the object format's mangling.
typedef struct {
    const char *architectures; // each between spaces; a final '*' allows any ending
    const char *system;        // a part of the triple, or NULL for any
    const char *layout;
} Target;

#define X86_64 " x86_64 x86_64h amd64 "
#define X86_32 " i386 i486 i586 i686 "
#define ARM_64 " aarch64 arm64 arm64e "
#define ARM_32 " arm armv* thumb thumbv* "

static const Target targets[] = {
    {X86_64, "x32", "e-m:e-p:32:32" X86_SPACES "-i64:64-i128:128-f80:128-n8:16:32:64-S128"},
    {X86_64, NULL, "e-m:?" X86_SPACES "-i64:64-i128:128-f80:128-n8:16:32:64-S128"},
    {X86_32, "-windows-gnu",
     "e-m:x-p:32:32" X86_SPACES "-i64:64-i128:128-f80:32-n8:16:32-a:0:32-S32"},
    {X86_32, "-win", "e-m:x-p:32:32" X86_SPACES "-i64:64-i128:128-f80:128-n8:16:32-a:0:32-S32"},
    {X86_32, "-apple", "e-m:o-p:32:32" X86_SPACES "-i128:128-f64:32:64-f80:128-n8:16:32-S128"},
    {X86_32, NULL, "e-m:e-p:32:32" X86_SPACES "-i128:128-f64:32:64-f80:32-n8:16:32-S128"},
    {ARM_64, "-apple", "e-m:o" X86_SPACES "-i64:64-i128:128-n32:64-S128-Fn32"},
    {ARM_64, "-win", "e-m:w" X86_SPACES "-p:64:64-i32:32-i64:64-i128:128-n32:64-S128-Fn32"},
    {ARM_64, NULL, "e-m:e" X86_SPACES "-i8:8:32-i16:16:32-i64:64-i128:128-n32:64-S128-Fn32"},
    {ARM_32, "-apple", "e-m:o-p:32:32-Fi8-f64:32:64-v64:32:64-v128:32:128-a:0:32-n32-S32"},
    {ARM_32, NULL, "e-m:?-p:32:32-Fi8-i64:64-v128:64:128-a:0:32-n32-S64"},
    {" riscv64 loongarch64 ", NULL, "e-m:e-p:64:64-i64:64-i128:128-n32:64-S128"},
    {" riscv32 ", NULL, "e-m:e-p:32:32-i64:64-n32-S128"},
    {" wasm32 ", NULL, "e-m:e-p:32:32-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"},
    {" wasm64 ", NULL, "e-m:e-p:64:64-p10:8:8-p20:8:8-i64:64-i128:128-n32:64-S128-ni:1:10:20"},
    {" nvptx64 ", NULL, "e-p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-n16:32:64"},
    {" powerpc64le ppc64le ", NULL, "e-m:e-Fn32-i64:64-i128:128-n32:64"},
    {" s390x ", "-linux", "E-m:e-i1:8:16-i8:8:16-i64:64-f128:64-v128:64-a:8:16-n32:64"},
    {" amdgcn ", NULL,
     "e-m:e-p:64:64-p1:64:64-p2:32:32-p3:32:32-p4:64:64-p5:32:32-p6:32:32-p7:160:256:256:32-"
     "p8:128:128:128:48-p9:192:256:256:32-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-"
     "v256:256-v512:512-v1024:1024-v2048:2048-n32:64-S32-A5-G1-ni:7:8:9"},
};

static bool names_architecture(const char *names, const char *triple) {
    size_t length = strcspn(triple, "-");
    for (const char *name = names + 1; *name; name = strchr(name, ' ') + 1) {
        size_t size = strcspn(name, " *");
        if (strncmp(name, triple, size) == 0 && (size == length || name[size] == '*'))
            return true;
    }
    return false;
}

const char *upgrade_triple_layout(Arena *arena, const char *triple) {
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        const Target *target = &targets[i];
        if (!names_architecture(target->architectures, triple) ||
            (target->system && !strstr(triple, target->system)))
            continue;
        char *layout = arena_strdup(arena, target->layout), *mangling = strchr(layout, '?');
        if (mangling &&
            (strstr(triple, "-darwin") || strstr(triple, "-macos") || strstr(triple, "-ios")))
            *mangling = 'o';
        else if (mangling)
            *mangling = strstr(triple, "-win") || strstr(triple, "-mingw") ? 'w' : 'e';
        return layout;
    }
    return NULL;
}
