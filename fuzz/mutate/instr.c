// Edits of one instruction. Each returns false, having changed nothing, where it does not apply.
#include "fuzz/mutate/mutation.h"

enum { ATTEMPTS = 60 };

static bool toggle_flag(const Mutation *m, Instr *instr) {
    uint32_t allowed = gen_allowed_flags(instr, m->llvm_version);
    if (!allowed)
        return false;
    for (uint32_t skip = choose_below(m->choices, __builtin_popcount(allowed)); skip; skip--)
        allowed &= allowed - 1;
    uint32_t flag = allowed & -allowed;
    if (flag == FLAG_INBOUNDS)
        instr->flags = instr->flags & flag ? instr->flags & ~(flag | FLAG_NUSW)
                                           : instr->flags | flag | FLAG_NUSW;
    else if (flag == FLAG_NUSW && instr->flags & FLAG_INBOUNDS)
        instr->flags &= ~FLAG_INBOUNDS;
    else
        instr->flags ^= flag;
    return true;
}

static bool change_opcode(const Mutation *m, Instr *instr) {
    static const uint8_t pairs[][2] = {
        {OP_ZEXT, OP_SEXT}, {OP_FPTOUI, OP_FPTOSI}, {OP_UITOFP, OP_SITOFP}};
    const OpcodeInfo *old = &opcode_table[instr->opcode];
    uint8_t opcodes[OPCODE_COUNT];
    uint32_t count = 0;
    for (uint32_t i = 0; i < OPCODE_COUNT && old->form == FORM_BINARY; i++)
        if (i != instr->opcode && opcode_table[i].form == FORM_BINARY &&
            opcode_table[i].operand_class == old->operand_class)
            opcodes[count++] = (uint8_t)i;
    for (uint32_t i = 0; i < 2 * COUNT_OF(pairs); i++)
        if (pairs[i / 2][i % 2] == instr->opcode)
            opcodes[count++] = pairs[i / 2][!(i % 2)];
    if (!count)
        return false;
    instr->opcode = opcodes[choose_below(m->choices, count)];
    instr->flags &= gen_allowed_flags(instr, m->llvm_version);
    return true;
}

static bool change_predicate(const Mutation *m, Instr *instr) {
    if (opcode_table[instr->opcode].form != FORM_COMPARE)
        return false;
    uint32_t first = instr->opcode == OP_ICMP ? ICMP_EQ : FCMP_FALSE;
    uint32_t count = (instr->opcode == OP_ICMP ? ICMP_SLE : FCMP_TRUE) + 1 - first;
    uint32_t shift = 1 + choose_below(m->choices, count - 1);
    instr->predicate = (uint8_t)(first + (instr->predicate - first + shift) % count);
    return true;
}

static bool exchange_operands(const Mutation *m, Instr *instr) {
    (void)m;
    const OpcodeInfo *info = &opcode_table[instr->opcode];
    bool has_arms =
        instr->operand_count == 3 && (instr->opcode == OP_SELECT || instr->opcode == OP_BR);
    if (!has_arms && info->form != FORM_COMPARE &&
        (info->form != FORM_BINARY || info->effects & COMMUTES))
        return false;
    Value *left = instr_operand(instr, has_arms);
    Value *right = instr_operand(instr, has_arms + 1);
    instr_set_operand(instr, has_arms, right);
    instr_set_operand(instr, has_arms + 1, left);
    return left != right;
}

static Use *free_use(const Mutation *m, Instr *instr) {
    if (!instr->operand_count)
        return NULL;
    Use *use = &instr->operands[choose_below(m->choices, instr->operand_count)];
    return mutation_is_free_use(use) ? use : NULL;
}

// The entries of a phi for one block must agree.
static bool replace_use(Use *use, Value *value) {
    Instr *user = use->user;
    if (value == use->value)
        return false;
    for (uint32_t i = 0; user->opcode == OP_PHI && i < user->operand_count; i++)
        if (user->incoming[i] == use_block(use))
            instr_set_operand(user, i, value);
    use_set(use, value);
    return true;
}

static bool replace_operand(const Mutation *m, Instr *instr) {
    Use *use = free_use(m, instr);
    if (!use || !cfg_is_reachable(m->tree->cfg, use_block(use)))
        return false;
    const Instr *point = instr->opcode == OP_PHI ? use_block(use)->last : instr;
    return replace_use(use, mutation_value(m, point, use->value->type));
}

static bool nudge_constant(const Mutation *m, Instr *instr) {
    Use *use = free_use(m, instr);
    const Wide *number = use ? const_as_int(use->value) : NULL;
    if (!number)
        return false;
    Wide nudge = wide_from_i64(m->arena, number->bits, choose_percent(m->choices, 50) ? 1 : -1);
    Wide changed = choose_percent(m->choices, 15) ? wide_neg(m->arena, *number)
                                                  : wide_add(m->arena, *number, nudge);
    return replace_use(use, const_bits(use->value->type, changed));
}

static bool change_access(const Mutation *m, Instr *instr) {
    if ((instr->opcode != OP_LOAD && instr->opcode != OP_STORE) || instr->ordering != ORDER_NONE)
        return false;
    uint32_t way = choose_below(m->choices, 4);
    if (way == 0)
        instr->flags ^= FLAG_VOLATILE;
    else if (way == 1 && instr->align_log2 < 6)
        instr->align_log2++;
    else if (way == 2 && instr->align_log2)
        instr->align_log2--;
    else if (instr->opcode == OP_LOAD && type_is_ptr(instr->value.type) &&
             !instr_metadata(instr, MD_NONNULL))
        instr_set_metadata(instr, MD_NONNULL, metadata_tuple(m->module, NULL, 0));
    else if (instr->opcode == OP_LOAD && !instr_metadata(instr, MD_NOUNDEF))
        instr_set_metadata(instr, MD_NOUNDEF, metadata_tuple(m->module, NULL, 0));
    else
        return false;
    return true;
}

static bool drop_effect(const Mutation *m, Instr *instr) {
    (void)m;
    if ((instr->opcode != OP_STORE && instr->opcode != OP_CALL) || instr->value.uses)
        return false;
    instr_erase(instr);
    return true;
}

bool mutate_instr(Arena *scratch, Function *function, int llvm_version, Choices *choices) {
    static bool (*const edits[])(const Mutation *, Instr *) = {
        replace_operand,  toggle_flag,      toggle_flag,       change_opcode,
        change_opcode,    drop_effect,      nudge_constant,    nudge_constant,
        change_predicate, change_predicate, exchange_operands, change_access,
    };
    Mutation m = mutation_begin(scratch, function, llvm_version, choices);
    for (uint32_t i = 0; i < ATTEMPTS; i++) {
        Instr *instr = mutation_any_instr(&m);
        if (CHOOSE_FROM(choices, edits)(&m, instr))
            return true;
    }
    return false;
}
