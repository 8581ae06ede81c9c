// Writes FOLDER/ir.dict, and FOLDER/fuzz-TARGET/ with the seeds of each target.
#include "core/support/file.h"
#include "fuzz/harness/seeds.h"

#include <stdio.h>

int main(int argc, char **argv) {
    static const char *const names[] = {
#define TARGET(name, ...) name,
#include "fuzz/harness/targets.def"
    };
    if (argc != 2) {
        fputs("usage: write-seeds FOLDER\n", stderr);
        return 2;
    }
    Arena arena = {0};
    Buffer error = {0};
    bool written = true;
    for (size_t i = 0; written && i < COUNT_OF(names); i++)
        written = seeds_write(target_find(names[i]),
                              arena_format(&arena, "%s/fuzz-%s", argv[1], names[i]), &error);
    written =
        written && seeds_write_dictionary(arena_format(&arena, "%s/ir.dict", argv[1]), &error);
    if (!written)
        fprintf(stderr, "write-seeds: %s\n", buffer_text(&error));
    buffer_free(&error);
    arena_free(&arena);
    return !written;
}
