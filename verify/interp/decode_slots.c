// Keeps in a register each scalar stack slot that is only loaded and stored whole. Within a block,
// a load then needs no copy until the slot changes, and a value that is only stored is computed in
// place. Unoptimized code spends most of its time on such accesses.
#include "core/ir/effects.h"
#include "verify/interp/decoder.h"

static bool is_plain_access(const Instr *access, const Instr *slot) {
    if (!instr_is_simple(access) || instr_access_type(access) != slot->source_type ||
        access->align_log2 > slot->align_log2)
        return false;

    for (const Attachment *item = access->attachments; item; item = item->next)
        if (item->kind != MD_DBG && item->kind != MD_TBAA && item->kind != MD_ASSIGN_ID)
            return false;
    return true;
}

static SlotHome home_of(const Decoder *decoder, const Instr *slot) {
    const Wide *count = const_as_int(instr_operand(slot, 0));
    if (!count || !wide_is_one(*count) || !decode_is_small(slot->source_type) ||
        type_bits(slot->source_type) > 64)
        return SLOT_IN_MEMORY;
    bool starts = false;
    bool ends = false;
    const Instr *access = NULL;
    FOR_EACH_USE (use, &slot->value) {
        const Instr *user = use->user;
        bool is_address =
            user->opcode == OP_LOAD || (user->opcode == OP_STORE && use_index(use) == 1);
        if (user->opcode == OP_CALL && instr_is_lifetime_marker(user))
            *(instr_intrinsic(user) == INTRINSIC_LIFETIME_START ? &starts : &ends) = true;
        else if (!is_address || !is_plain_access(user, slot))
            return SLOT_IN_MEMORY;
        else if (!access)
            access = user;
        // A comparison checks whether two tags may overlap.
        else if (!(decoder->mode & DECODE_PROGRAM) &&
                 instr_metadata(user, MD_TBAA) != instr_metadata(access, MD_TBAA))
            return SLOT_IN_MEMORY;
    }
    return starts ? SLOT_WITH_LIFETIME : ends ? SLOT_IN_MEMORY : SLOT_IN_REGISTER;
}

void decode_find_slots(Decoder *decoder) {
    FOR_EACH_INSTR (instr, decoder->code->function->first)
        if (instr->opcode == OP_ALLOCA)
            decoder->slot_homes[instr->value.id] = home_of(decoder, instr);
}

// The slot in a register that an instruction changes, or NULL.
static const Value *changed_slot(const Decoder *decoder, const Instr *instr) {
    const Value *pointer = NULL;
    if (instr->opcode == OP_STORE)
        pointer = instr_address(instr);
    else if (instr->opcode == OP_CALL && instr_is_lifetime_marker(instr))
        pointer = call_argument(instr, 0);
    return pointer && decode_slot_home(decoder, pointer) ? pointer : NULL;
}

static bool is_used_until(const Instr *load, const uint32_t *positions, uint32_t limit) {
    FOR_EACH_USE (use, &load->value) {
        const Instr *user = use->user;
        if (user->block != load->block || user->opcode == OP_PHI ||
            positions[user->value.id] > limit)
            return false;
    }
    return true;
}

// It reads its operands before it writes its result, in one operation.
static bool may_overwrite_operand(const Decoder *decoder, const Instr *instr) {
    OpcodeForm form = opcode_table[instr->opcode].form;
    if (instr->opcode == OP_LOAD)
        return !decode_slot_home(decoder, instr_address(instr));
    return (form == FORM_BINARY || form == FORM_CAST) &&
           decode_is_small(instr_operand(instr, 0)->type);
}

// Walks backwards. The position of a slot is that of the next change to it.
void decode_share_registers(Decoder *decoder, const Block *block, uint32_t *positions) {
    Register *registers = decoder->code->registers;
    uint32_t position = 0;
    FOR_EACH_INSTR (instr, block) {
        position++;
        if (instr->opcode != OP_ALLOCA || !decoder->slot_homes[instr->value.id])
            positions[instr->value.id] = position;
        if (instr->opcode == OP_LOAD && decode_slot_home(decoder, instr_address(instr)))
            positions[instr_address(instr)->id] = UINT32_MAX;
    }
    for (const Instr *instr = block->last; instr; instr = instr->previous, position--) {
        const Value *slot = changed_slot(decoder, instr);
        if (slot) {
            positions[slot->id] = position;
            const Instr *before = instr->previous;
            if (instr->opcode == OP_STORE && before && instr_operand(instr, 0) == &before->value &&
                decode_slot_home(decoder, slot) == SLOT_IN_REGISTER &&
                value_has_one_use(&before->value) && may_overwrite_operand(decoder, before)) {
                registers[before->value.id] = registers[slot->id];
                decoder->code->elided[instr->value.id] = true;
            }
        } else if (instr->opcode == OP_SEXT) {
            // A getelementptr extends its indices anyway.
            decoder->code->elided[instr->value.id] =
                instr->next->opcode == OP_GEP && value_has_one_use(&instr->value) &&
                instr->value.uses->user == instr->next && type_is_int(instr->value.type) &&
                instr->value.type->bits == type_index_bits(instr->next->value.type);
        } else if (instr->opcode == OP_LOAD && decode_slot_home(decoder, instr_address(instr))) {
            slot = instr_address(instr);
            if (is_used_until(instr, positions, positions[slot->id])) {
                registers[instr->value.id] = registers[slot->id];
                decoder->code->elided[instr->value.id] = true;
            }
        }
    }
}
