// Passes with faults of different kinds and rates.
#include "verify/subject/plugin.h"

#include <stdlib.h>

// A common fault, and a rare one.
static bool run_wrong(Function *function, const PassContext *context) {
    (void)context;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            if (instr->opcode == OP_SUB)
                instr->opcode = OP_ADD;
            if (instr->opcode == OP_STORE && instr->flags & FLAG_VOLATILE)
                instr_erase(instr);
        }
    }
    return true;
}

static bool run_fragile(Function *function, const PassContext *context) {
    (void)context;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (instr->opcode == OP_SREM)
                abort();
    return false;
}

static const Pass wrong = {.name = "wrong", .summary = "miscompiles", .run = run_wrong};
static const Pass fragile = {.name = "fragile", .summary = "crashes", .run = run_fragile};

VERIFY_PASS_PLUGIN(&wrong, &fragile);
