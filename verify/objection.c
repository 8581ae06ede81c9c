// Each test is one walk over the text of the functions, and may object too often.
#include "verify/objection.h"

#include "verify/gc/collector.h"
#include "verify/prove/contract.h"

// ---- Inline copies

typedef VEC(bool) InlineList;

// For each copy and fill in the text, whether it is an inline one. Counts both kinds.
static InlineList list_copies(Arena *arena, const Function *function, uint32_t counts[2]) {
    InlineList list = {0};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block) {
            Intrinsic intrinsic = instr_intrinsic(instr);
            if (intrinsic < INTRINSIC_MEMCPY || intrinsic > INTRINSIC_MEMSET_INLINE)
                continue;
            VEC_PUSH(arena, &list,
                     intrinsic == INTRINSIC_MEMCPY_INLINE || intrinsic == INTRINSIC_MEMSET_INLINE);
            counts[VEC_LAST(&list)]++;
        }
    return list;
}

static bool is_subsequence(InlineList part, InlineList whole) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < whole.count && found < part.count; i++)
        found += whole.items[i] == part.items[found];
    return found == part.count;
}

// "'llvm.memcpy.inline' Intrinsic": it calls no external function, and a plain copy may. Where
// both kinds occur, the target may only add copies or only remove them.
static bool keeps_copies_inline(Arena *arena, const Question *question) {
    uint32_t before[2] = {0}, after[2] = {0};
    InlineList source = list_copies(arena, question->source, before);
    if (!before[true])
        return true;
    InlineList target = list_copies(arena, question->target, after);
    return !after[false] || is_subsequence(source, target) || is_subsequence(target, source);
}

// ---- The collector

// A collection reads the object and frees its old place.
static bool pins_object(const Type *type, const AttrSet *set) {
    return gc_is_reference(type) &&
           (attr_has(set, ATTR_DEREFERENCEABLE) || attr_has(set, ATTR_DEREFERENCEABLE_OR_NULL) ||
            attr_has(set, ATTR_NOALIAS) || attr_has(set, ATTR_NOFREE));
}

// It also rewrites each reference in the heap.
static bool pins_result(const Instr *instr) {
    if (instr_is_call(instr))
        return pins_object(instr->value.type, instr->call->attrs.result);
    return instr->opcode == OP_LOAD && instr->attachments &&
           gc_holds_reference(instr->value.type) &&
           (contract_has_metadata(instr, ABOUT_POINTEE) || contract_claims_constant(instr) ||
            instr_metadata(instr, MD_INVARIANT_LOAD) || instr_metadata(instr, MD_INVARIANT_GROUP));
}

// What held of a reference while nothing moved lets a later pass move loads over a statepoint.
static bool pins_a_reference(const Function *function) {
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (pins_object(function->arguments[i]->type,
                        attr_list_parameter(&function->global.attrs, i)))
            return true;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (pins_result(instr))
                return true;
    return false;
}

static const char *broken_collector_rule(Arena *arena, const Question *question) {
    const char *broken = gc_broken_rule(arena, question->target, question->moving_collector);
    if (!question->moving_collector)
        return broken && !gc_broken_rule(arena, question->source, false) ? broken : NULL;
    return !broken && pins_a_reference(question->target) && gc_holds_statepoint(question->target)
               ? "a promise about a reference remains that a collection breaks"
               : broken;
}

const char *objection_find(Arena *arena, const Question *question) {
    if (!contract_keeps_parallel_accesses(question))
        return "the target adds 'llvm.loop.parallel_accesses'";
    if (!keeps_copies_inline(arena, question))
        return "an inline copy or fill may have become one that calls a function";
    return question->target->gc ? broken_collector_rule(arena, question) : NULL;
}
