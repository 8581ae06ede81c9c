// Where an edit may go, and which values it may use there.
#include "fuzz/mutate/mutation.h"

#include "core/ir/effects.h"

enum { MAX_AVAILABLE = 24, MAX_SCANNED = 200 };

static bool is_rigid(const Instr *instr) {
    return instr->value.type->kind == TYPE_TOKEN || instr->opcode == OP_CALLBR ||
           instr->flags & (FLAG_INALLOCA | FLAG_SWIFTERROR) ||
           (instr_is_call(instr) && instr->call->tail == TAIL_MUST);
}

Mutation mutation_begin(Arena *scratch, Function *function, int llvm_version, Choices *choices) {
    Mutation m = {scratch,      choices, function, function_module(function),
                  llvm_version, NULL,    {0},      false};
    const Cfg *cfg = cfg_build(scratch, function);
    m.tree = dom_build(scratch, cfg);
    for (uint32_t i = 0; i < cfg->order.count; i++)
        FOR_EACH_INSTR (instr, cfg->order.items[i]) {
            VEC_PUSH(scratch, &m.instrs, instr);
            m.is_rigid |= is_rigid(instr);
        }
    return m;
}

// Nothing may come between such a call and its `ret`.
static bool ends_function(const Instr *instr) {
    return instr && instr_is_call(instr) &&
           (instr->call->tail == TAIL_MUST || instr_intrinsic(instr) == INTRINSIC_DEOPTIMIZE);
}

Instr *mutation_any_point(const Mutation *m) {
    Instr *instr = mutation_any_instr(m);
    if (instr->opcode == OP_PHI || opcode_table[instr->opcode].effects & IS_PAD)
        instr = block_insertion_point(instr->block);
    return instr && !ends_function(instr->previous) ? instr : NULL;
}

static bool is_ordinary(const Type *type) {
    return type_is_sized(type) && type->kind != TYPE_TARGET && type->kind != TYPE_X86_AMX;
}

static bool is_swift_error(const Value *value, const Function *function) {
    const Instr *instr = value_as_instr(value);
    if (instr)
        return instr->flags & FLAG_SWIFTERROR;
    return value->kind == VALUE_ARGUMENT &&
           attr_has(attr_list_parameter(&function->global.attrs, value->id), ATTR_SWIFTERROR);
}

ValueList mutation_available(const Mutation *m, const Instr *point) {
    ValueList values = {0};
    const Block *block = point->block;
    Instr *instr = point->previous;
    for (uint32_t steps = 0; steps < MAX_SCANNED && values.count < MAX_AVAILABLE; steps++) {
        if (!instr) {
            block = m->tree->parent[block->value.id];
            if (!block)
                break;
            // Not the terminator: the result of an invoke is there on one edge only.
            instr = block->last->previous;
            continue;
        }
        if (is_ordinary(instr->value.type) && !is_swift_error(&instr->value, m->function))
            VEC_PUSH(m->arena, &values, &instr->value);
        instr = instr->previous;
    }
    for (uint32_t i = 0; i < MIN(m->function->argument_count, 8); i++) {
        Value *argument = m->function->arguments[i];
        if (is_ordinary(argument->type) && !is_swift_error(argument, m->function))
            VEC_PUSH(m->arena, &values, argument);
    }
    return values;
}

Value *mutation_value(const Mutation *m, const Instr *point, Type *type) {
    ValueList values = mutation_available(m, point);
    uint32_t count = 0;
    for (uint32_t i = 0; i < values.count; i++)
        if (values.items[i]->type == type)
            values.items[count++] = values.items[i];
    if (count && (type_is_ptr(type) || !choose_percent(m->choices, 25)))
        return values.items[choose_below(m->choices, count)];
    if (!is_ordinary(type) || choose_percent(m->choices, 4))
        return const_poison(type);
    return choose_percent(m->choices, 4) ? const_undef(type) : gen_plain_constant(m->choices, type);
}

static bool is_free_argument(const Instr *call, uint32_t operand) {
    if (!operand || operand > call->call->argument_count || instr_is_lifetime_marker(call))
        return false;
    Intrinsic intrinsic = instr_intrinsic(call);
    if (intrinsic == INTRINSIC_NONE)
        return !call_argument_attr(call, operand - 1, ATTR_INALLOCA) &&
               !call_argument_attr(call, operand - 1, ATTR_PREALLOCATED);
    if (intrinsic == INTRINSIC_OTHER || intrinsic == INTRINSIC_THREADLOCAL_ADDRESS ||
        intrinsic == INTRINSIC_MEMCPY_INLINE || intrinsic == INTRINSIC_MEMSET_INLINE)
        return false;
    const char *shape = intrinsic_table[intrinsic].shape;
    return operand < strlen(shape) && !strchr("BWQ*", shape[operand]) &&
           intrinsic != INTRINSIC_GC_STATEPOINT;
}

bool mutation_is_free_use(const Use *use) {
    const Instr *user = use->user;
    uint32_t index = use_index(use);
    if (!is_ordinary(use->value->type) || is_swift_error(use->value, user->block->function) ||
        opcode_table[user->opcode].effects & IS_PAD)
        return false;
    if (instr_is_call(user))
        return is_free_argument(user, index);
    switch (user->opcode) {
    case OP_GEP: // a constant may be a field's number
        return index < 2 || value_is_local(use->value);
    case OP_SWITCH:
        return index == 0;
    case OP_SHUFFLEVECTOR:
        return index < 2;
    case OP_RET:
        return !ends_function(user->previous);
    case OP_ALLOCA:
    case OP_INDIRECTBR:
        return false;
    default:
        return true;
    }
}

bool mutation_use_value(const Mutation *m, Instr *point, Value *value) {
    Use *chosen = NULL;
    uint32_t count = 0;
    for (uint32_t steps = 0; point && steps < MAX_SCANNED; point = point->next, steps++)
        for (uint32_t i = 0; i < point->operand_count; i++) {
            Use *use = &point->operands[i];
            if (use->value->type == value->type && mutation_is_free_use(use) &&
                !choose_below(m->choices, ++count))
                chosen = use;
        }
    if (chosen)
        use_set(chosen, value);
    return chosen;
}
