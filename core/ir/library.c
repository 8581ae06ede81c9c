#include "core/ir/library.h"

#include <stdlib.h>

typedef struct {
    const char *name;
    uint32_t parameter_count; // not counting variadic arguments
} Known;

// clang-format off
// Both lists are sorted. These also come with f and l at the end.
static const Known mathematical[] = {
    {"acos", 1}, {"acosh", 1}, {"asin", 1}, {"asinh", 1}, {"atan", 1}, {"atan2", 2}, {"atanh", 1},
    {"cabs", 1}, {"cbrt", 1}, {"ceil", 1}, {"copysign", 2}, {"cos", 1}, {"cosh", 1}, {"erf", 1},
    {"exp", 1}, {"exp10", 1}, {"exp2", 1}, {"expm1", 1}, {"fabs", 1}, {"fdim", 2}, {"floor", 1},
    {"fmax", 2}, {"fmaximum_num", 2}, {"fmin", 2}, {"fminimum_num", 2}, {"fmod", 2}, {"frexp", 2},
    {"hypot", 2}, {"ilogb", 1}, {"ldexp", 2}, {"log", 1}, {"log10", 1}, {"log1p", 1}, {"log2", 1},
    {"logb", 1}, {"modf", 2}, {"nan", 1}, {"nearbyint", 1}, {"nextafter", 2}, {"nexttoward", 2},
    {"pow", 2}, {"remainder", 2}, {"remquo", 3}, {"rint", 1}, {"round", 1}, {"roundeven", 1},
    {"scalbln", 2}, {"scalbn", 2}, {"sin", 1}, {"sincos", 3}, {"sinh", 1}, {"sqrt", 1}, {"tan", 1},
    {"tanh", 1}, {"tgamma", 1}, {"trunc", 1},
};
static const Known others[] = {
    {"_Exit", 1}, {"_IO_getc", 1}, {"_IO_putc", 2}, {"_ZSt9terminatev", 0}, {"__atomic_load", 4},
    {"__atomic_store", 4}, {"__cxa_atexit", 3}, {"__cxa_guard_abort", 1},
    {"__cxa_guard_acquire", 1}, {"__cxa_guard_release", 1}, {"__cxa_throw", 3},
    {"__isoc99_scanf", 1}, {"__isoc99_sscanf", 2}, {"__kmpc_alloc_shared", 1},
    {"__kmpc_free_shared", 2}, {"__memccpy_chk", 5}, {"__memcpy_chk", 4}, {"__memmove_chk", 4},
    {"__mempcpy_chk", 4}, {"__memset_chk", 4}, {"__snprintf_chk", 5}, {"__sprintf_chk", 4},
    {"__stpcpy_chk", 3}, {"__stpncpy_chk", 4}, {"__strcat_chk", 3}, {"__strcpy_chk", 3},
    {"__strdup", 1}, {"__strlcat_chk", 4}, {"__strlcpy_chk", 4}, {"__strlen_chk", 2},
    {"__strncat_chk", 4}, {"__strncpy_chk", 4}, {"__strndup", 2}, {"__strtok_r", 3},
    {"__vsnprintf_chk", 6}, {"__vsprintf_chk", 5}, {"abort", 0}, {"abs", 1}, {"access", 2},
    {"aligned_alloc", 2}, {"atexit", 1}, {"atof", 1}, {"atoi", 1}, {"atol", 1}, {"atoll", 1},
    {"bcmp", 3}, {"bcopy", 3}, {"bzero", 2}, {"calloc", 2}, {"chmod", 2}, {"chown", 3},
    {"clearerr", 1}, {"closedir", 1}, {"ctermid", 1}, {"execl", 2}, {"execle", 2}, {"execlp", 2},
    {"execv", 2}, {"execvP", 3}, {"execve", 3}, {"execvp", 2}, {"execvpe", 3}, {"exit", 1},
    {"fclose", 1}, {"fdopen", 2}, {"feof", 1}, {"ferror", 1}, {"fflush", 1}, {"ffs", 1},
    {"ffsl", 1}, {"ffsll", 1}, {"fgetc", 1}, {"fgetc_unlocked", 1}, {"fgetpos", 2}, {"fgets", 3},
    {"fgets_unlocked", 3}, {"fileno", 1}, {"fiprintf", 2}, {"flockfile", 1}, {"fls", 1},
    {"flsl", 1}, {"flsll", 1}, {"fopen", 2}, {"fopen64", 2}, {"fork", 0}, {"fprintf", 2},
    {"fputc", 2}, {"fputc_unlocked", 2}, {"fputs", 2}, {"fputs_unlocked", 2}, {"fread", 4},
    {"fread_unlocked", 4}, {"free", 1}, {"fscanf", 2}, {"fseek", 3}, {"fseeko", 3}, {"fseeko64", 3},
    {"fsetpos", 2}, {"fstat", 2}, {"fstat64", 2}, {"fstatvfs", 2}, {"fstatvfs64", 2}, {"ftell", 1},
    {"ftello", 1}, {"ftello64", 1}, {"ftrylockfile", 1}, {"funlockfile", 1}, {"fwrite", 4},
    {"fwrite_unlocked", 4}, {"getc", 1}, {"getc_unlocked", 1}, {"getchar", 0},
    {"getchar_unlocked", 0}, {"getenv", 1}, {"getitimer", 2}, {"getlogin_r", 2}, {"getpwnam", 1},
    {"gets", 1}, {"gettimeofday", 2}, {"htonl", 1}, {"htons", 1}, {"iprintf", 1}, {"isascii", 1},
    {"isdigit", 1}, {"labs", 1}, {"lchown", 3}, {"llabs", 1}, {"lstat", 2}, {"lstat64", 2},
    {"malloc", 1}, {"memalign", 2}, {"memccpy", 4}, {"memchr", 3}, {"memcmp", 3}, {"memcpy", 3},
    {"memmove", 3}, {"mempcpy", 3}, {"memrchr", 3}, {"memset", 3}, {"memset_pattern16", 3},
    {"memset_pattern4", 3}, {"memset_pattern8", 3}, {"mkdir", 2}, {"mktime", 1}, {"ntohl", 1},
    {"ntohs", 1}, {"open", 2}, {"open64", 2}, {"opendir", 1}, {"pclose", 1}, {"perror", 1},
    {"popen", 2}, {"posix_memalign", 3}, {"pread", 4}, {"printf", 1}, {"putc", 2},
    {"putc_unlocked", 2}, {"putchar", 1}, {"putchar_unlocked", 1}, {"puts", 1}, {"pvalloc", 1},
    {"pwrite", 4}, {"qsort", 4}, {"read", 3}, {"readlink", 3}, {"realloc", 2}, {"reallocarray", 3},
    {"reallocf", 2}, {"realpath", 2}, {"remove", 1}, {"rename", 2}, {"rewind", 1}, {"rmdir", 1},
    {"scanf", 1}, {"setbuf", 2}, {"setitimer", 3}, {"setvbuf", 4}, {"siprintf", 2}, {"snprintf", 3},
    {"sprintf", 2}, {"sscanf", 2}, {"stat", 2}, {"stat64", 2}, {"statvfs", 2}, {"statvfs64", 2},
    {"stpcpy", 2}, {"stpncpy", 3}, {"strcasecmp", 2}, {"strcat", 2}, {"strchr", 2}, {"strcmp", 2},
    {"strcoll", 2}, {"strcpy", 2}, {"strcspn", 2}, {"strdup", 1}, {"strlcat", 3}, {"strlcpy", 3},
    {"strlen", 1}, {"strncasecmp", 3}, {"strncat", 3}, {"strncmp", 3}, {"strncpy", 3},
    {"strndup", 2}, {"strnlen", 2}, {"strpbrk", 2}, {"strrchr", 2}, {"strspn", 2}, {"strstr", 2},
    {"strtod", 2}, {"strtof", 2}, {"strtok", 2}, {"strtok_r", 3}, {"strtol", 3}, {"strtold", 2},
    {"strtoll", 3}, {"strtoul", 3}, {"strtoull", 3}, {"strxfrm", 3}, {"system", 1}, {"times", 1},
    {"tmpfile", 0}, {"tmpfile64", 0}, {"toascii", 1}, {"uname", 1}, {"ungetc", 2}, {"unlink", 1},
    {"unsetenv", 1}, {"utime", 2}, {"utimes", 2}, {"valloc", 1}, {"vec_calloc", 2}, {"vec_free", 1},
    {"vec_malloc", 1}, {"vec_realloc", 2}, {"vfprintf", 3}, {"vfscanf", 3}, {"vprintf", 2},
    {"vscanf", 2}, {"vsnprintf", 4}, {"vsprintf", 3}, {"vsscanf", 3}, {"wcslen", 1}, {"write", 3},
};
// clang-format on

static int compare_names(const void *name, const void *entry) {
    return strcmp(name, ((const Known *)entry)->name);
}

#define FIND(name, list) \
    ((const Known *)bsearch(name, list, COUNT_OF(list), sizeof(Known), compare_names))

static const Known *find(const char *name) {
    const Known *known = FIND(name, others);
    known = known ? known : FIND(name, mathematical);
    char stem[24];
    size_t length = strlen(name);
    if (known || length == 0 || length > sizeof(stem) || !strchr("fl", name[length - 1]))
        return known;
    memcpy(stem, name, length);
    stem[length - 1] = 0;
    return FIND(stem, mathematical);
}

// Any overload of C++'s operator new or operator delete, in the Itanium mangling.
static bool is_new_or_delete(const char *name) {
    static const char *const prefixes[] = {"_Znw", "_Zna", "_Zdl", "_Zda"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++)
        if (strncmp(name, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

bool library_is_known(const Function *function) {
    Linkage linkage = function->global.linkage;
    if (linkage == LINKAGE_PRIVATE || linkage == LINKAGE_INTERNAL)
        return false;
    const char *name = function_name(function);
    const Known *known = find(name);
    // cabs takes its complex number whole or in two parts.
    return known ? known->parameter_count == function->argument_count ||
                       strcmp(known->name, "cabs") == 0
                 : is_new_or_delete(name);
}
