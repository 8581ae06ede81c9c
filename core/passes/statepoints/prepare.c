// Decides which calls are safepoints, and makes room for relocations on the edges of invokes.
#include "core/passes/statepoints/statepoints.h"

#include "core/ir/library.h"

bool statepoints_is_safepoint(const Instr *instr) {
    if (!instr_is_call(instr) || const_is(instr_operand(instr, 0), CONST_INLINE_ASM) ||
        call_string_attr(instr, "gc-leaf-function"))
        return false;
    Intrinsic intrinsic = instr_intrinsic(instr);
    if (intrinsic != INTRINSIC_NONE)
        return intrinsic == INTRINSIC_DEOPTIMIZE || intrinsic == INTRINSIC_MEMCPY_ATOMIC ||
               intrinsic == INTRINSIC_MEMMOVE_ATOMIC;
    // Later passes make calls of the library without marking them, so all of them are leaves.
    const Function *callee = call_callee(instr);
    return !callee || !library_is_known(callee) || call_function_attr(instr, ATTR_NOBUILTIN);
}

static bool can_express(const Instr *instr) {
    if (instr_intrinsic(instr) == INTRINSIC_GC_STATEPOINT || instr->opcode == OP_CATCHSWITCH ||
        instr->opcode == OP_CLEANUPPAD)
        return false;
    if (instr->opcode == OP_CALLBR)
        return !statepoints_is_reference(instr->value.type);
    // Its copies could not be merged.
    if (instr->opcode == OP_LANDINGPAD && instr->value.type->kind == TYPE_TOKEN)
        return !instr->value.uses || block_single_predecessor(instr->block);
    if (!statepoints_is_safepoint(instr) || instr_intrinsic(instr) != INTRINSIC_NONE)
        return true;
    return instr->call->tail != TAIL_MUST &&
           (!instr->source_type->variadic || instr->value.type->kind == TYPE_VOID);
}

bool statepoints_can_express(const Function *function) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (!can_express(instr))
                return false;
    return true;
}

// Puts a block on each edge from an invoke to `join`. A landingpad moves into the new blocks.
// `detours` is scratch space by block id.
static void separate_invokes(Block *join, BlockSpan predecessors, Block **detours) {
    Instr *pad = value_as_op(&block_first_non_phi(join)->value, OP_LANDINGPAD);
    for (uint32_t i = 0; i < predecessors.count; i++) {
        Block *from = predecessors.items[i];
        detours[from->value.id] = from;
        if (from->last->opcode != OP_INVOKE)
            continue;
        Block *detour = block_new(join->function, NULL, join);
        value_name_after(&detour->value, &join->value, ".edge");
        Builder builder = {detour, NULL, instr_metadata(from->last, MD_DBG)};
        Instr *branch = build_br(&builder, join);
        if (pad)
            instr_insert(instr_clone(join->function, pad), detour, branch);
        use_set(instr_successor_use(from->last, pad != NULL), &detour->value);
        detours[from->value.id] = detour;
    }
    FOR_EACH_PHI (phi, join)
        for (uint32_t i = 0; i < phi->operand_count; i++)
            phi->incoming[i] = detours[phi->incoming[i]->value.id];
    if (pad && pad->value.uses) {
        Instr *merged = build_phi(join, pad->value.type, predecessors.count);
        for (uint32_t i = 0; i < predecessors.count; i++) {
            Block *detour = detours[predecessors.items[i]->value.id];
            phi_add(merged, &detour->first->value, detour);
        }
        instr_replace(pad, &merged->value);
    } else if (pad) {
        instr_erase(pad);
    }
}

void statepoints_prepare(Function *function, const PassContext *context) {
    const Cfg *cfg = cfg_build(context->scratch, function);
    Block **detours = ARENA_ARRAY(context->scratch, Block *, cfg->block_count);
    for (uint32_t i = 0; i < cfg->order.count; i++) {
        Block *block = cfg->order.items[i];
        BlockSpan predecessors = cfg_predecessors(cfg, block);
        if (predecessors.count > 1) {
            separate_invokes(block, predecessors, detours);
            continue;
        }
        FOR_EACH_PHI (phi, block)
            instr_replace(phi, instr_operand(phi, 0));
    }
}
