// A pass with a bug, as a plug-in: see docs/own-passes.md. It turns a division by two into a shift.
#include "verify/subject/plugin.h"

static bool is_two(const Value *value) {
    const Wide *number = const_as_int(value);
    return number && number->bits > 2 && wide_saturate(*number) == 2;
}

static bool may_shift(const Instr *instr) {
    return (instr->opcode == OP_UDIV || instr->opcode == OP_SDIV) &&
           is_two(instr_operand(instr, 1));
}

static bool run(Function *function, const PassContext *context) {
    bool changed = false;
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            if (!may_shift(instr))
                continue;
            Builder builder = builder_before(instr);
            Opcode shift = instr->opcode == OP_UDIV ? OP_LSHR : OP_ASHR;
            Value *one = const_int(instr->value.type, 1);
            instr_replace(
                instr, build_binary(&builder, shift, instr_operand(instr, 0), one, instr->flags));
            pass_count(context, "halve.divisions replaced", 1);
            changed = true;
        }
    }
    return changed;
}

static const Pass halve = {.name = "halve", .summary = "divides by two with a shift", .run = run};

VERIFY_PASS_PLUGIN(&halve);
