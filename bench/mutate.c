// mutate SEED: copies a module from standard input to standard output, with one instruction of each
// function changed.
#include "fuzz/mutate/mutate.h"
#include "core/support/file.h"
#include "core/text/parse.h"
#include "core/text/print.h"

#include <stdio.h>
#include <stdlib.h>

static bool print_mutated(Module *module, uint64_t seed, Buffer *error) {
    for (uint32_t i = 0; i < module->functions.count; i++) {
        Arena scratch = {0};
        Choices choices = choices_from_seed(seed, i);
        if (module->functions.items[i]->first)
            mutate_instr(&scratch, module->functions.items[i], 0, &choices);
        arena_free(&scratch);
    }
    Buffer text = {0};
    print_module(&text, module);
    bool written = file_write("-", text.data, text.length, error);
    buffer_free(&text);
    module_free(module);
    return written;
}

int main(int count, char **arguments) {
    Buffer text = {0}, error = {0};
    Module *module = file_read("-", &text, &error)
                         ? parse_module("-", text.data, text.length, PARSE_CHECKED, &error)
                         : NULL;
    uint64_t seed = count > 1 ? strtoull(arguments[1], NULL, 10) : 0;
    bool written = module && print_mutated(module, seed, &error);
    if (!written)
        fprintf(stderr, "%s\n", buffer_text(&error));
    buffer_free(&text);
    buffer_free(&error);
    return written ? 0 : 2;
}
