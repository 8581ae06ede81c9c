// What a collector needs of a function with statepoints, beyond the values that it computes. Each
// test may say yes too often.
#include "core/support/bitset.h"
#include "verify/gc/collector.h"

// Language Reference, "'llvm.experimental.gc.relocate' Intrinsic": a pointer is its own base only
// if it is a base pointer. The search goes back from all bases, and must meet no gep that moves,
// and no mask.
static bool has_derived_base(Arena *arena, const Function *function) {
    uint64_t *seen = bitset_new(arena, function->value_count);
    ValueList work = {0};
    Value *base = NULL, *derived = NULL;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (instr_intrinsic(instr) == INTRINSIC_GC_RELOCATE &&
                gc_relocated_values(instr, &base, &derived) && value_as_instr(base) &&
                bitset_add(seen, base->id))
                VEC_PUSH(arena, &work, base);
    while (work.count) {
        const Instr *instr = value_as_instr(VEC_POP(&work));
        for (uint32_t i = 1; instr->opcode == OP_GEP && i < instr->operand_count; i++)
            if (!const_is_zero(instr_operand(instr, i)))
                return true;
        if (instr_intrinsic(instr) == INTRINSIC_PTRMASK)
            return true;
        bool relocates = instr_intrinsic(instr) == INTRINSIC_GC_RELOCATE &&
                         gc_relocated_values(instr, &base, &derived);
        uint32_t count = relocates ? 1 : gc_passes_pointer_on(instr) ? instr->operand_count : 0;
        for (uint32_t i = 0; i < count; i++) {
            Value *input = relocates ? derived : instr_operand(instr, i);
            if (value_as_instr(input) && gc_is_reference(input->type) &&
                bitset_add(seen, input->id))
                VEC_PUSH(arena, &work, input);
        }
    }
    return false;
}

// Statepoints, "RewriteStatepointsForGC": a collection may read, write and free the whole heap.
static bool denies_collection(const AttrSet *set) {
    return attr_number(set, ATTR_MEMORY, MEMORY_ANY) != MEMORY_ANY || attr_has(set, ATTR_NOFREE) ||
           attr_has(set, ATTR_NOSYNC);
}

// The operands around the callee's arguments have no counterpart in a plain call.
static bool has_promise_on_own_operand(const Instr *statepoint) {
    OperandRange arguments = gc_call_view(statepoint).arguments;
    for (uint32_t i = 0; i < statepoint->call->attrs.parameter_count; i++) {
        const AttrSet *set = attr_list_parameter(&statepoint->call->attrs, i);
        if (i + 1 >= arguments.first && i + 1 < arguments.first + arguments.count)
            continue;
        for (uint32_t k = 0; set && k < set->count; k++)
            if (set->items[k].kind != ATTR_STRING &&
                attr_table[set->items[k].kind].role == ROLE_PROMISE)
                return true;
    }
    return false;
}

const char *gc_broken_rule(Arena *arena, const Function *function, bool is_rewritten) {
    const Instr *plain = is_rewritten ? gc_plain_safepoint(function) : NULL;
    if (plain) {
        const Function *callee = call_callee(plain);
        return arena_format(arena, "%s%s is a safepoint, and was not made a statepoint",
                            callee ? "the call of @" : "an indirect call",
                            callee ? function_name(callee) : "");
    }
    FOR_EACH_BLOCK (block, function) {
        FOR_EACH_INSTR (instr, block) {
            Intrinsic intrinsic = instr_intrinsic(instr);
            if (is_rewritten && (intrinsic == INTRINSIC_GC_POINTER_BASE ||
                                 intrinsic == INTRINSIC_GC_POINTER_OFFSET))
                return "a gc.get.pointer.base or .offset remains, which only the rewrite can lower";
            if (intrinsic != INTRINSIC_GC_STATEPOINT)
                continue;
            if (denies_collection(instr->call->attrs.function) ||
                denies_collection(function->global.attrs.function))
                return "memory(...), nofree or nosync rules out a collection at a statepoint";
            if (has_promise_on_own_operand(instr))
                return "a statepoint makes a promise about an operand of its own";
        }
    }
    return has_derived_base(arena, function) ? "a derived pointer may serve as a relocation's base"
                                             : NULL;
}
