// The passes `lcssa` and `loop-simplify`. The work is in core/rewrite, for all loop passes to
// share.
#include "core/rewrite/loop_form.h"

static bool run_lcssa(Function *function, const PassContext *context) {
    return loop_form_close(function, loop_form_analyze(context->scratch, function), context);
}

static bool run_loop_simplify(Function *function, const PassContext *context) {
    bool changed = false;
    loop_form_simplify(function, context, &changed);
    return changed;
}

const Pass pass_lcssa = {
    .name = "lcssa",
    .summary = "passes the values that leave a loop through phis in its exits",
    .run = run_lcssa,
};

const Pass pass_loop_simplify = {
    .name = "loop-simplify",
    .summary = "gives each loop a preheader, one back edge and exits of its own",
    .run = run_loop_simplify,
};
