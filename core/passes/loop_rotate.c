// Turns a loop that tests at the top into a guarded loop that tests at the bottom.
//
//   preheader -> header -> body ... latch          preheader + header' -> body ... latch + header
//                  |  ^______________|        =>               |            ^______________|  |
//                 exit                                        exit <--------------------------'
//
// The header is copied into the preheader for the first iteration, and the SSA updater merges each
// of its values with the copy. All loops are chosen on one analysis and rotated from the outermost
// in: that order leaves the preheader, header and latch of the loops still to come as they were.
#include "core/ir/builder.h"
#include "core/ir/effects.h"
#include "core/rewrite/cfg_edit.h"
#include "core/rewrite/loop_form.h"
#include "core/rewrite/simplify.h"
#include "core/rewrite/ssa_updater.h"

// The most instructions that are copied.
enum { HEADER_LIMIT = 16 };

typedef struct {
    Block *preheader;
    Block *header;
    Block *latch;
    Block *body;
    Block *exit;
} Rotation;

typedef struct {
    Function *function;
    const PassContext *context;
    SsaUpdater *ssa;
    Map first; // by the id of a header's instruction: its value in the first iteration
    VEC(Use *) uses;
} Rotator;

static bool can_copy(const Instr *instr) {
    if (instr->opcode == OP_ALLOCA || instr->value.type->kind == TYPE_TOKEN)
        return false;
    // A copy of a scope's declaration would have to declare a new scope.
    return !instr_is_call(instr) || !(call_function_attr(instr, ATTR_NODUPLICATE) ||
                                      call_function_attr(instr, ATTR_CONVERGENT) ||
                                      instr_intrinsic(instr) == INTRINSIC_NOALIAS_SCOPE_DECL);
}

static bool can_copy_header(const Block *header, uint32_t limit) {
    uint32_t size = 0;
    for (const Instr *instr = block_first_non_phi(header); instr->next; instr = instr->next) {
        size += !instr_is_lifetime_marker(instr) && instr_intrinsic(instr) != INTRINSIC_ASSUME;
        if (size > limit || !can_copy(instr))
            return false;
    }
    return !header->address;
}

static bool plan(const LoopForest *forest, const Loop *loop, uint32_t limit, Rotation *rotation) {
    const Instr *test = loop->header->last;
    if (test->opcode != OP_BR || test->operand_count == 1 || !loop_is_simplified(forest, loop))
        return false;
    bool stays_if_true = loop_contains(forest, loop, instr_successor(test, 0));
    *rotation = (Rotation){.preheader = loop_preheader(forest, loop),
                           .header = loop->header,
                           .latch = loop_latch(forest, loop),
                           .body = instr_successor(test, !stays_if_true),
                           .exit = instr_successor(test, stays_if_true)};
    BlockSpan after_latch = cfg_successors(forest->tree->cfg, rotation->latch);
    for (uint32_t i = 0; i < after_latch.count; i++)
        if (!loop_contains(forest, loop, after_latch.items[i]))
            return false; // it tests at the bottom already
    return !loop_contains(forest, loop, rotation->exit) && can_copy_header(loop->header, limit);
}

static Value *first_value(const Rotator *rotator, const Block *header, Value *value) {
    const Instr *instr = value ? value_as_instr(value) : NULL;
    return instr && instr->block == header ? map_get(&rotator->first, value->id) : value;
}

static void copy_records(const Rotator *rotator, const Instr *original, Instr *before) {
    for (const DebugRecord *record = original->records; record; record = record->next) {
        DebugRecord *copy = debug_record_clone(function_module(rotator->function), record);
        for (uint32_t i = 0; i < copy->count; i++) {
            Use *use = &copy->operands[i].use;
            use_set(use, first_value(rotator, original->block, use->value));
        }
        debug_record_insert(copy, before);
    }
}

// Puts the header's first iteration, with its test, in the place of the preheader's branch.
static void copy_header(Rotator *rotator, const Rotation *rotation) {
    Arena *scratch = rotator->context->scratch;
    Block *header = rotation->header;
    Block *preheader = rotation->preheader;
    FOR_EACH_PHI (phi, header)
        map_put(scratch, &rotator->first, phi->value.id, phi_value_for(phi, preheader));
    // An instruction that is to go waits for the next one, which inherits its debug records.
    Instr *unwanted = preheader->last;
    for (Instr *instr = block_first_non_phi(header); instr; instr = instr->next) {
        Instr *copy = instr_clone(rotator->function, instr);
        for (uint32_t i = 0; i < copy->operand_count; i++)
            instr_set_operand(copy, i, first_value(rotator, header, instr_operand(instr, i)));
        instr_insert(copy, preheader, NULL);
        if (unwanted)
            instr_erase(unwanted);
        copy_records(rotator, instr, copy);
        Value *simpler = instr_is_removable(copy) ? simplify_instr(copy, NULL) : NULL;
        map_put(scratch, &rotator->first, instr->value.id, simpler ? simpler : &copy->value);
        unwanted = simpler ? copy : NULL;
    }
    Block *successors[] = {rotation->body, rotation->exit};
    for (size_t i = 0; i < COUNT_OF(successors); i++)
        FOR_EACH_PHI (phi, successors[i])
            phi_add(phi, first_value(rotator, header, phi_value_for(phi, header)), preheader);
    edit_remove_edge(preheader, header);
}

static void merge_with_copy(Rotator *rotator, const Rotation *rotation, Value *value) {
    Arena *scratch = rotator->context->scratch;
    ssa_begin(rotator->ssa, value->type, value->name);
    ssa_define(rotator->ssa, rotation->header, value);
    ssa_define(rotator->ssa, rotation->preheader, first_value(rotator, rotation->header, value));
    rotator->uses.count = 0;
    FOR_EACH_USE (use, value)
        if (use_block(use) != rotation->header)
            VEC_PUSH(scratch, &rotator->uses, use);
    // The loop is closed, so the body's first block dominates all these uses.
    for (uint32_t i = 0; i < rotator->uses.count; i++)
        use_set(rotator->uses.items[i], ssa_value_at_end(rotator->ssa, rotation->body));
    rotator->uses.count = 0;
    for (Use *use = value->debug_uses; use; use = use->next)
        if (debug_record_of(use)->instr->block != rotation->header)
            VEC_PUSH(scratch, &rotator->uses, use);
    for (uint32_t i = 0; i < rotator->uses.count; i++)
        ssa_rewrite_debug_use(rotator->ssa, rotator->uses.items[i]);
}

static void rotate(Rotator *rotator, const Rotation *rotation) {
    Block *header = rotation->header;
    copy_header(rotator, rotation);
    FOR_EACH_INSTR (instr, header)
        if (instr->value.uses || instr->value.debug_uses)
            merge_with_copy(rotator, rotation, &instr->value);

    // The loop's properties go with its back edge.
    Instr *guard = rotation->preheader->last;
    instr_set_metadata(header->last, MD_LOOP, instr_metadata(rotation->latch->last, MD_LOOP));
    instr_set_metadata(rotation->latch->last, MD_LOOP, NULL);
    instr_set_metadata(guard, MD_LOOP, NULL);
    const Wide *outcome = const_as_int(instr_operand(guard, 0));
    if (outcome && instr_successor(guard, wide_is_zero(*outcome)) == rotation->body)
        edit_fold_branch(rotation->preheader);
    if (!edit_merge_into_predecessor(header))
        block_move(header, rotation->latch->next);
    pass_count(rotator->context, "loop-rotate.loops rotated", 1);
}

static bool run(Function *function, const PassContext *context) {
    bool changed = false;
    const LoopForest *forest = loop_form_prepare(function, context, &changed);
    bool may_grow = !function_has_attr(function, ATTR_MINSIZE) &&
                    !pass_has_parameter(context, "no-header-duplication");
    VEC(Rotation) rotations = {0};
    for (uint32_t i = 0; i < forest->loops.count; i++) {
        Rotation rotation;
        if (plan(forest, forest->loops.items[i], may_grow ? HEADER_LIMIT : 0, &rotation))
            VEC_PUSH(context->scratch, &rotations, rotation);
    }
    if (!rotations.count)
        return changed;
    Rotator rotator = {
        .function = function, .context = context, .ssa = ssa_new(context->scratch, function)};
    for (uint32_t i = 0; i < rotations.count; i++)
        rotate(&rotator, &rotations.items[i]);
    // Each guard is an edge into a loop and an edge into one of its exits.
    loop_form_prepare(function, context, &changed);
    return true;
}

static const char *const parameters[] = {"header-duplication", "no-header-duplication",
                                         "no-prepare-for-lto", NULL};

const Pass pass_loop_rotate = {
    .name = "loop-rotate",
    .summary = "moves the test of a loop from its top to its bottom",
    .run = run,
    .parameters = parameters,
};
