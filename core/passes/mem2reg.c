// Promotes the entry block's slots to SSA values, in rounds: promoting a slot that held the address
// of another can make that one promotable.
#include "core/rewrite/promote.h"

static bool run(Function *function, const PassContext *context) {
    const DomTree *tree = NULL;
    for (InstrList slots = {0};; slots.count = 0) {
        FOR_EACH_INSTR (instr, function->first)
            if (instr->opcode == OP_ALLOCA && promote_is_possible(instr))
                VEC_PUSH(context->scratch, &slots, instr);
        if (!slots.count)
            return tree != NULL;
        if (!tree)
            tree = dom_build(context->scratch, cfg_build(context->scratch, function));
        promote_slots(tree, slots.items, slots.count, context);
    }
}

const Pass pass_mem2reg = {
    .name = "mem2reg",
    .summary = "promotes stack slots to SSA values",
    .run = run,
};
