// Induction variable simplification. Each stage runs over all the loops of the function before the
// next begins, so scalar evolution is made at most three times however many loops there are. No
// stage changes an edge: a folded exit gets a constant condition.
#include "core/passes/indvars/indvars.h"

#include "core/ir/effects.h"
#include "core/rewrite/loop_form.h"
#include "core/rewrite/simplify.h"

void indvars_note(IndVars *pass, const char *counter) {
    pass_count(pass->context, counter, 1);
    pass->changed = true;
}

static void queue(IndVars *pass, Edit edit, const char *counter) {
    VEC_PUSH(pass->arena, &pass->edits, edit);
    map_put(pass->arena, &pass->settled, edit.instr ? (uintptr_t)edit.instr : (uintptr_t)edit.use,
            edit.value);
    if (counter)
        indvars_note(pass, counter);
}

void indvars_replace(IndVars *pass, Instr *instr, Value *value, const char *counter) {
    queue(pass, (Edit){.instr = instr, .value = value}, counter);
}

void indvars_set_use(IndVars *pass, Use *use, Value *value, const char *counter) {
    queue(pass, (Edit){.use = use, .value = value}, counter);
}

Value *indvars_open_condition(const IndVars *pass, const ExitCount *exit) {
    const Instr *branch = exit->block->last;
    Value *condition = instr_operand(branch, 0);
    const Value *queued = indvars_queued(pass, condition);
    return branch->opcode != OP_BR || value_as_constant(condition) ||
                   indvars_queued(pass, branch->operands) || (queued && value_as_constant(queued))
               ? NULL
               : condition;
}

Builder indvars_after_phis(IndVars *pass, const Loop *loop) {
    Instr **last = &pass->last_phis[loop->index];
    if (!*last || !(*last)->block)
        *last = loop->header->first;
    while ((*last)->next->opcode == OP_PHI)
        *last = (*last)->next;
    return builder_before((*last)->next);
}

bool indvars_loop_is_pure(const IndVars *pass, const Loop *loop) {
    if (loop->children.count || pass->forest->irreducible)
        return false;
    for (uint32_t i = 0; i < loop->blocks.count; i++) {
        FOR_EACH_INSTR (instr, loop->blocks.items[i]) {
            if (instr->opcode != OP_BR && instr->opcode != OP_SWITCH && !instr_is_removable(instr))
                return false;
        }
    }
    return true;
}

static void queue_users(IndVars *pass, InstrList *work, const Value *value) {
    for (const Use *use = value->uses; use; use = use->next)
        VEC_PUSH(pass->arena, work, use->user);
}

// The latest edit comes first, so that its new uses of an earlier edit's instruction move on.
static void apply_edits(IndVars *pass) {
    InstrList loose = {0}, foldable = {0};
    while (pass->edits.count) {
        Edit edit = VEC_POP(&pass->edits);
        Instr *old = edit.instr ? edit.instr : value_as_instr(edit.use->value);
        if (edit.instr && value_as_constant(edit.value))
            queue_users(pass, &foldable, &old->value);
        if (edit.instr)
            value_replace_uses(&old->value, edit.value);
        else
            use_set(edit.use, edit.value);
        if (old)
            VEC_PUSH(pass->arena, &loose, old);
        if (value_as_instr(edit.value))
            VEC_PUSH(pass->arena, &loose, (Instr *)edit.value);
    }
    pass->settled = (Map){0};
    while (foldable.count) {
        Instr *instr = VEC_POP(&foldable);
        Value *value =
            instr->value.uses && instr->opcode != OP_PHI ? simplify_instr(instr, NULL) : NULL;
        if (!value)
            continue;
        if (value_as_constant(value))
            queue_users(pass, &foldable, &instr->value);
        value_replace_uses(&instr->value, value);
        VEC_PUSH(pass->arena, &loose, instr);
    }
    while (loose.count)
        dead_erase(pass->arena, &VEC_POP(&loose)->value);
}

static void erase_dead_phis(IndVars *pass) {
    InstrList phis = {0};
    for (uint32_t i = 0; i < pass->forest->loops.count; i++) {
        FOR_EACH_PHI (phi, pass->forest->loops.items[i]->header)
            VEC_PUSH(pass->arena, &phis, phi);
    }
    while (phis.count) {
        if (dead_erase_cycle(pass->arena, VEC_POP(&phis)))
            indvars_note(pass, "indvars.dead phis erased");
    }
}

static bool has_preheader_and_latch(const IndVars *pass, const Loop *loop) {
    return loop_preheader(pass->forest, loop) && loop_latch(pass->forest, loop);
}

// Later loops come first: what one sinks into the next one's preheader then moves no further.
static void for_each_loop(IndVars *pass, void (*stage)(IndVars *, const Loop *)) {
    for (uint32_t i = pass->forest->loops.count; i--;) {
        if (has_preheader_and_latch(pass, pass->forest->loops.items[i]))
            stage(pass, pass->forest->loops.items[i]);
    }
}

static void analyze(IndVars *pass) {
    arena_reset(&pass->evolution);
    pass->scev = scev_new(&pass->evolution, pass->forest);
    pass->algebra = scev_algebra(pass->scev);
}

static bool has_pure_loop(const IndVars *pass) {
    for (uint32_t i = 0; i < pass->forest->loops.count; i++) {
        const Loop *loop = pass->forest->loops.items[i];
        if (scev_trips(pass->scev, loop)->count && indvars_loop_is_pure(pass, loop))
            return true;
    }
    return false;
}

static bool run(Function *function, const PassContext *context) {
    IndVars pass = {.function = function, .context = context, .arena = context->scratch};
    pass.exit_values = pass_has_parameter(context, "exit-values=never")    ? EXIT_VALUES_NEVER
                       : pass_has_parameter(context, "exit-values=always") ? EXIT_VALUES_ALWAYS
                                                                           : EXIT_VALUES_CHEAP;
    bool prepared = false;
    pass.forest = loop_form_prepare(function, context, &prepared);
    if (!pass.forest->loops.count)
        return prepared;

    pass.last_phis = ARENA_ARRAY(pass.arena, Instr *, pass.forest->loops.count);

    for_each_loop(&pass, indvars_convert_floats);
    apply_edits(&pass);

    analyze(&pass);
    for_each_loop(&pass, indvars_merge_counters);
    if (pass.edits.count) {
        apply_edits(&pass);
        analyze(&pass);
    }
    indvars_simplify_users(&pass);
    for_each_loop(&pass, indvars_fold_exits);
    indvars_rewrite_exit_values(&pass);
    for_each_loop(&pass, indvars_rewrite_exit_tests);
    apply_edits(&pass);

    InstrList extensions = {0};
    if (!pass_has_parameter(context, "no-widen"))
        extensions = indvars_find_extensions(&pass);
    if (extensions.count || has_pure_loop(&pass)) {
        analyze(&pass);
        for_each_loop(&pass, indvars_predicate_exits);
        indvars_widen(&pass, &extensions);
        apply_edits(&pass);
    }
    arena_free(&pass.evolution);
    erase_dead_phis(&pass);
    for_each_loop(&pass, indvars_sink_invariants);
    if (pass.changed)
        loop_form_close(function, pass.forest, context);
    return pass.changed || prepared;
}

static const char *const parameters[] = {
    "exit-values=never", "exit-values=cheap", "exit-values=always", "widen", "no-widen", NULL};

const Pass pass_indvars = {
    .name = "indvars",
    .summary = "simplifies and widens loop counters, and rewrites exit tests and exit values",
    .run = run,
    .parameters = parameters,
};
