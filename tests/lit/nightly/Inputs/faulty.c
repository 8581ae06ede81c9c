// Takes the place of mem2reg, and turns every sub into an add.
#include "verify/subject/plugin.h"

static bool run(Function *function, const PassContext *context) {
    bool changed = pass_mem2reg.run(function, context);
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            changed |= instr->opcode == OP_SUB;
            if (instr->opcode == OP_SUB)
                instr->opcode = OP_ADD;
        }
    }
    return changed;
}

static const Pass faulty = {.name = "mem2reg", .summary = "has a fault", .run = run};

VERIFY_PASS_PLUGIN(&faulty);
