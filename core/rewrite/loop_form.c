// How a loop pass gets its loops in form, and learns which of them could not be.
#include "core/rewrite/loop_form.h"

LoopForest *loop_form_analyze(Arena *arena, const Function *function) {
    return loops_build(arena, dom_build(arena, cfg_build(arena, function)));
}

bool loop_has_dedicated_exit(const LoopForest *forest, const Loop *loop, const Block *exit) {
    BlockSpan sources = cfg_predecessors(forest->tree->cfg, exit);
    for (uint32_t i = 0; i < sources.count; i++) {
        if (!loop_contains(forest, loop, sources.items[i]))
            return false;
    }
    return true;
}

bool loop_is_simplified(const LoopForest *forest, const Loop *loop) {
    if (!loop_preheader(forest, loop) || !loop_latch(forest, loop))
        return false;
    const Cfg *cfg = forest->tree->cfg;
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        BlockSpan targets = cfg_successors(cfg, loop->blocks.items[i]);
        for (uint32_t k = 0; k < targets.count; k++) {
            // An exit that is entered many times is checked for only the first of its edges, and
            // where that one is from outside the loop the check fails at once.
            const Block *exit = targets.items[k], *first = cfg_predecessors(cfg, exit).items[0];
            if (!loop_contains(forest, loop, exit) &&
                (first == loop->blocks.items[i] || !loop_contains(forest, loop, first)) &&
                !loop_has_dedicated_exit(forest, loop, exit))
                return false;
        }
    }
    return true;
}

LoopForest *loop_form_prepare(Function *function, const PassContext *context, bool *changed) {
    LoopForest *forest = loop_form_simplify(function, context, changed);
    *changed |= loop_form_close(function, forest, context);
    return forest;
}
