// Only what reduction cannot bring in counts: it does change widths, constants and predicates.
#include "fuzz/campaign/ingredients.h"

#include "core/support/bitset.h"
#include "fuzz/corpus/shape.h"

enum { KIND_OPCODE, KIND_FLAG, KIND_INTRINSIC, KIND_METADATA, KIND_TYPE, KIND_UNDEF };

static size_t bit_of(uint32_t kind, uint64_t value) {
    return hash_mix(hash_mix(1, kind), value) % (8 * sizeof(Ingredients));
}

// A flag on a counter's step is another ingredient than the same flag elsewhere.
static size_t flag_bit(const Instr *instr, uint32_t flag) {
    return bit_of(KIND_FLAG, (uint64_t)(2 * instr->opcode + shape_is_step(instr)) << 32 | flag);
}

static void add_instr(uint64_t *set, const Instr *instr) {
    const Type *type = instr->value.type;
    // Reduction makes these three out of any other.
    if (instr->opcode != OP_RET && instr->opcode != OP_BR && instr->opcode != OP_UNREACHABLE)
        bitset_add(set, bit_of(KIND_OPCODE, instr->opcode == OP_INVOKE ? OP_CALL : instr->opcode));
    for (uint32_t flags = instr->flags; flags; flags &= flags - 1)
        bitset_add(set, flag_bit(instr, flags & -flags));
    if (instr_intrinsic(instr) != INTRINSIC_NONE)
        bitset_add(set, bit_of(KIND_INTRINSIC, instr_intrinsic(instr)));
    for (const Attachment *item = instr->attachments; item; item = item->next)
        bitset_add(set, bit_of(KIND_METADATA, item->kind));
    if (type->kind != TYPE_VOID && !type_is_int(type))
        bitset_add(set, bit_of(KIND_TYPE, type_is_float(type) ? TYPE_FLOAT : type->kind));
    for (uint32_t i = 0; i < instr->operand_count; i++)
        if (const_is(instr_operand(instr, i), CONST_UNDEF))
            bitset_add(set, bit_of(KIND_UNDEF, 0));
}

Ingredients ingredients_of(const Function *function) {
    Ingredients set = {0};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            add_instr(set.bits, instr);
    return set;
}

bool ingredients_contain(const Ingredients *whole, const Ingredients *part) {
    for (uint32_t i = 0; i < COUNT_OF(whole->bits); i++)
        if (part->bits[i] & ~whole->bits[i])
            return false;
    return true;
}

void ingredients_add(Ingredients *set, const Ingredients *more) {
    for (uint32_t i = 0; i < COUNT_OF(set->bits); i++)
        set->bits[i] |= more->bits[i];
}

static bool strip_instr(Instr *instr, const uint64_t *unwanted) {
    uint32_t old_flags = instr->flags;
    for (uint32_t flags = instr->flags & (FLAGS_POISON | FLAGS_FAST); flags; flags &= flags - 1)
        if (bitset_has(unwanted, flag_bit(instr, flags & -flags)))
            instr->flags &= ~(flags & -flags);
    if (!(instr->flags & FLAG_NUSW))
        instr->flags &= ~FLAG_INBOUNDS;
    bool changed = instr->flags != old_flags;
    for (uint32_t kind = MD_DBG + 1; kind < MD_KNOWN_COUNT; kind++) {
        if (instr_metadata(instr, kind) && bitset_has(unwanted, bit_of(KIND_METADATA, kind))) {
            instr_set_metadata(instr, kind, NULL);
            changed = true;
        }
    }
    for (uint32_t i = 0; i < instr->operand_count && bitset_has(unwanted, bit_of(KIND_UNDEF, 0));
         i++) {
        const Value *operand = instr_operand(instr, i);
        if (const_is(operand, CONST_UNDEF) && type_is_sized(operand->type)) {
            instr_set_operand(instr, i, const_zero(operand->type));
            changed = true;
        }
    }
    return changed;
}

bool ingredients_strip(Function *function, const Ingredients *unwanted) {
    bool changed = false;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            changed |= strip_instr(instr, unwanted->bits);
    return changed;
}
