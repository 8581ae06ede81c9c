// Each test is one walk over the text of the functions, and may object too often.
#include "verify/objection.h"

#include "verify/gc/collector.h"
#include "verify/prove/contract.h"
#include "verify/prove/initializes.h"

// ---- Inline copies

typedef struct {
    bool is_inline;
    const Value *object; // the global or the source's parameter that it writes to, or NULL
} Copy;

typedef VEC(Copy) CopyList;

static const Value *object_of(const Function *source, const Value *pointer) {
    enum { LONGEST_CHAIN = 8 };
    for (uint32_t i = 0; i < LONGEST_CHAIN && value_as_op(pointer, OP_GEP); i++)
        pointer = instr_operand(value_as_instr(pointer), 0);
    return pointer->kind == VALUE_ARGUMENT ? source->arguments[pointer->id]
           : value_as_global(pointer)      ? pointer
                                           : NULL;
}

// The copies and fills in the text. Counts the plain ones and the inline ones.
static CopyList list_copies(Arena *arena, const Function *source, const Function *function,
                            uint32_t counts[2]) {
    CopyList list = {0};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block) {
            Intrinsic intrinsic = instr_intrinsic(instr);
            if (intrinsic < INTRINSIC_MEMCPY || intrinsic > INTRINSIC_MEMSET_INLINE)
                continue;
            bool is_inline =
                intrinsic == INTRINSIC_MEMCPY_INLINE || intrinsic == INTRINSIC_MEMSET_INLINE;
            VEC_PUSH(arena, &list, (Copy){is_inline, object_of(source, call_argument(instr, 0))});
            counts[is_inline]++;
        }
    return list;
}

static bool is_subsequence(CopyList part, CopyList whole) {
    uint32_t found = 0;
    for (uint32_t i = 0; i < whole.count && found < part.count; i++) {
        Copy a = whole.items[i], b = part.items[found];
        found += a.is_inline == b.is_inline && (!a.object || !b.object || a.object == b.object);
    }
    return found == part.count;
}

// No plain copy of the target writes to an object that an inline one of the source may write to.
static bool are_apart(Arena *arena, CopyList source, CopyList target) {
    Map written = {0};
    for (uint32_t i = 0; i < source.count; i++) {
        if (source.items[i].is_inline && !source.items[i].object)
            return false;
        if (source.items[i].is_inline)
            map_put(arena, &written, (uintptr_t)source.items[i].object, &written);
    }
    for (uint32_t i = 0; i < target.count; i++)
        if (!target.items[i].is_inline &&
            (!target.items[i].object || map_get(&written, (uintptr_t)target.items[i].object)))
            return false;
    return true;
}

// "'llvm.memcpy.inline' Intrinsic": it calls no external function, and a plain copy may. So either
// all inline copies stay and no plain one is new, or the plain ones are about other objects.
static bool keeps_copies_inline(Arena *arena, const Question *question) {
    uint32_t before[2] = {0}, after[2] = {0};
    CopyList source = list_copies(arena, question->source, question->source, before);
    if (!before[true])
        return true;
    CopyList target = list_copies(arena, question->source, question->target, after);
    return !after[false] || (after[true] == before[true] && is_subsequence(target, source)) ||
           are_apart(arena, source, target);
}

// ---- The collector

// A collection reads and writes the object, and frees its old place.
static bool pins_object(const Type *type, const AttrSet *set) {
    static const AttrKind pins[] = {ATTR_DEREFERENCEABLE, ATTR_DEREFERENCEABLE_OR_NULL,
                                    ATTR_NOALIAS,         ATTR_NOFREE,
                                    ATTR_READNONE,        ATTR_READONLY,
                                    ATTR_WRITEONLY};
    for (size_t i = 0; gc_is_reference(type) && i < COUNT_OF(pins); i++)
        if (attr_has(set, pins[i]))
            return true;
    return false;
}

static bool pins_argument(const Instr *instr) {
    if (!instr_is_call(instr))
        return false;
    CallView view = gc_call_view(instr);
    for (uint32_t i = view.arguments.first;
         view.is_statepoint && i < view.arguments.first + view.arguments.count; i++)
        if (pins_object(instr_operand(instr, i)->type,
                        attr_list_parameter(&instr->call->attrs, i - 1)))
            return true;
    return false;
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
            if (pins_result(instr) || pins_argument(instr))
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
    if (!initializes_is_kept(arena, question->target))
        return "the target is not seen to store to all that 'initializes' promises";
    return question->target->gc ? broken_collector_rule(arena, question) : NULL;
}
