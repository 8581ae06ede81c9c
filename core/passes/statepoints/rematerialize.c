// A reference that a few geps derive from its base is cheaper to compute again than to relocate.
// The function is cut into stretches, which end at each safepoint and at each block's end. Each
// stretch that uses such a reference, other than the one that defines it, gets one copy of the
// geps.
#include "core/passes/statepoints/statepoints.h"

#include "core/rewrite/simplify.h"
#include "core/support/bitset.h"

// A constant offset folds into an address for free; a variable index takes a multiply and an add.
enum { CHAIN_LIMIT = 10, VARIABLE_INDEX_COST = 2, COST_THRESHOLD = 6 };

typedef struct {
    Value *copy; // the latest; at first the reference itself. NULL for other values.
    uint32_t stretch;
} Candidate;

typedef VEC(Use *) UseList;

typedef struct {
    Function *function;
    const PassContext *context;
    Candidate *candidates; // by id
    uint32_t count;
    uint32_t stretch;
} Rematerializer;

static bool is_cheap(Bases *bases, Value *reference) {
    uint32_t cost = 0;
    for (int length = 0; length <= CHAIN_LIMIT && cost < COST_THRESHOLD; length++) {
        if (statepoints_is_base(bases, reference))
            return length > 0;
        const Instr *link = value_as_instr(reference);
        reference = statepoints_derived_from(reference);
        if (!reference || instr_is_call(link))
            return false;
        bool is_variable = false;
        for (uint32_t i = 1; i < link->operand_count; i++)
            is_variable |= value_is_local(instr_operand(link, i));
        cost += is_variable ? VARIABLE_INDEX_COST : 0;
    }
    return false;
}

// The depth is at most CHAIN_LIMIT.
static Value *copy_chain(Function *function, Value *reference, Instr *before) {
    Value *inner = statepoints_derived_from(reference);
    if (!inner)
        return reference;
    Instr *copy = instr_clone(function, value_as_instr(reference));
    instr_set_operand(copy, 0, copy_chain(function, inner, before));
    instr_insert(copy, before->block, before);
    value_name_after(&copy->value, reference, ".remat");
    return &copy->value;
}

static Candidate *candidate_of(const Rematerializer *state, const Value *value) {
    bool is_known = value->kind == VALUE_INSTR && value->id < state->count;
    return is_known && state->candidates[value->id].copy ? &state->candidates[value->id] : NULL;
}

static void serve(Rematerializer *state, Use *use, Instr *before) {
    Candidate *candidate = candidate_of(state, use->value);
    if (!candidate)
        return;
    if (candidate->stretch != state->stretch) {
        *candidate = (Candidate){copy_chain(state->function, use->value, before), state->stretch};
        pass_count(state->context, "rewrite-statepoints-for-gc.references rematerialized", 1);
    }
    use_set(use, candidate->copy);
}

static void serve_block(Rematerializer *state, Block *block, const UseList *phi_uses) {
    state->stretch++;
    FOR_EACH_INSTR (instr, block) {
        for (uint32_t i = 0; instr->opcode != OP_PHI && i < instr->operand_count; i++)
            serve(state, &instr->operands[i], instr);
        Candidate *defined = candidate_of(state, &instr->value);
        if (defined)
            *defined = (Candidate){&instr->value, state->stretch};
        state->stretch += statepoints_is_safepoint(instr);
    }
    for (uint32_t i = 0; i < phi_uses->count; i++)
        serve(state, phi_uses->items[i], block->last);
}

void statepoints_rematerialize(Function *function, Bases *bases, uint64_t *crosses,
                               const PassContext *context) {
    Arena *arena = context->scratch;
    Rematerializer state = {.function = function,
                            .context = context,
                            .candidates = ARENA_ARRAY(arena, Candidate, function->value_count),
                            .count = function->value_count};
    UseList *phi_uses = ARENA_ARRAY(arena, UseList, function->block_count);
    InstrList chosen = {0};
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            if (!bitset_has(crosses, instr->value.id) || !is_cheap(bases, &instr->value))
                continue;
            state.candidates[instr->value.id].copy = &instr->value;
            VEC_PUSH(arena, &chosen, instr);
            FOR_EACH_USE (use, &instr->value)
                if (use->user->opcode == OP_PHI)
                    VEC_PUSH(arena, &phi_uses[use_block(use)->value.id], use);
        }
    }
    if (!chosen.count)
        return;
    FOR_EACH_BLOCK (block, function)
        serve_block(&state, block, &phi_uses[block->value.id]);
    for (uint32_t i = 0; i < chosen.count; i++) {
        Instr *original = chosen.items[i];
        bitset_remove(crosses, original->value.id);
        dead_erase(arena, &original->value);
    }
}
