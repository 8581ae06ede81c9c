// Only what reduction cannot bring in counts: it does change widths, constants and predicates.
#include "fuzz/campaign/ingredients.h"

#include "core/support/bitset.h"

enum { KIND_OPCODE, KIND_FLAG, KIND_INTRINSIC, KIND_METADATA, KIND_TYPE, KIND_UNDEF };

static void add(Ingredients *set, uint32_t kind, uint64_t value) {
    bitset_add(set->bits, hash_mix(hash_mix(1, kind), value) % (8 * sizeof set->bits));
}

static void add_instr(Ingredients *set, const Instr *instr) {
    // Reduction makes these three out of any other.
    if (instr->opcode != OP_RET && instr->opcode != OP_BR && instr->opcode != OP_UNREACHABLE)
        add(set, KIND_OPCODE, instr->opcode == OP_INVOKE ? OP_CALL : instr->opcode);
    for (uint32_t flags = instr->flags; flags; flags &= flags - 1)
        add(set, KIND_FLAG, (uint64_t)instr->opcode << 32 | (flags & -flags));
    if (instr_intrinsic(instr) != INTRINSIC_NONE)
        add(set, KIND_INTRINSIC, instr_intrinsic(instr));
    for (const Attachment *attachment = instr->attachments; attachment;
         attachment = attachment->next)
        add(set, KIND_METADATA, attachment->kind);
    if (instr->value.type->kind != TYPE_VOID && !type_is_int(instr->value.type))
        add(set, KIND_TYPE,
            type_is_float(instr->value.type) ? TYPE_FLOAT : instr->value.type->kind);
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (const_is(instr_operand(instr, i), CONST_UNDEF))
            add(set, KIND_UNDEF, 0);
}

Ingredients ingredients_of(const Function *function) {
    Ingredients set = {0};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            add_instr(&set, instr);
    return set;
}

bool ingredients_contain(const Ingredients *whole, const Ingredients *part) {
    for (uint32_t i = 0; i < COUNT_OF(whole->bits); i++)
        if (part->bits[i] & ~whole->bits[i])
            return false;
    return true;
}
