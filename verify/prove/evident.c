// Language Reference, "Function Attributes" and "Parameter Attributes". Each answer is one walk
// over the function, or over the uses of a pointer.
#include "verify/prove/evident.h"

#include "core/analysis/cfg.h"
#include "core/ir/effects.h"
#include "verify/symbolic/alias.h"

// ---- Memory

// The memory(...) bits of an access through a pointer.
static uint32_t effects_through(const Value *pointer, uint32_t access) {
    enum { MOST_SOURCES = 32 };
    const uint32_t anywhere = MEMORY_AT(LOCATION_ARGUMENT, access) |
                              MEMORY_AT(LOCATION_OTHER, access) | MEMORY_AT(LOCATION_ERRNO, access);
    const Value *seen[MOST_SOURCES] = {pointer};
    uint32_t effects = MEMORY_NONE;
    for (uint32_t done = 0, count = 1; done < count; done++) {
        const Instr *instr = value_as_instr(seen[done]);
        const Global *global = value_as_global(seen[done]);
        if (seen[done]->kind == VALUE_ARGUMENT)
            effects |= MEMORY_AT(LOCATION_ARGUMENT, access);
        else if (global)
            effects |= global->is_constant && access == ACCESS_READ
                           ? 0
                           : MEMORY_AT(LOCATION_OTHER, access);
        else if (!instr || (instr->opcode != OP_ALLOCA && !alias_passes_pointer_on(instr)))
            return anywhere;
        for (uint32_t i = 0; instr && i < instr->operand_count; i++) {
            const Value *source = instr_operand(instr, i);
            uint32_t at = 0;
            while (at < count && seen[at] != source)
                at++;
            if (at < count || !type_is_ptr(source->type))
                continue;
            if (count == MOST_SOURCES)
                return anywhere;
            seen[count++] = source;
        }
    }
    return effects;
}

// What a call may do through one of its arguments.
static uint32_t access_through_argument(const Instr *call, uint32_t index) {
    if (call_argument_attr(call, index, ATTR_BYVAL))
        return ACCESS_READ;
    uint32_t access = memory_access(call_memory_effects(call), LOCATION_ARGUMENT);
    if (call_argument_attr(call, index, ATTR_READNONE))
        return 0;
    access &= call_argument_attr(call, index, ATTR_READONLY) ? ACCESS_READ : ACCESS_ANY;
    return access & (call_argument_attr(call, index, ATTR_WRITEONLY) ? ACCESS_WRITE : ACCESS_ANY);
}

static bool is_ordered(const Instr *instr) {
    Intrinsic intrinsic = instr_intrinsic(instr);
    return (instr->flags & FLAG_VOLATILE) || instr->ordering > ORDER_UNORDERED ||
           (intrinsic >= INTRINSIC_MEMCPY && intrinsic <= INTRINSIC_MEMSET_INLINE &&
            !const_is_zero(call_argument(instr, 3)));
}

static uint32_t effects_of(const Instr *instr) {
    if (is_ordered(instr))
        return MEMORY_ANY;
    if (instr->opcode == OP_LOAD || instr->opcode == OP_STORE)
        return effects_through(instr_address(instr),
                               instr->opcode == OP_LOAD ? ACCESS_READ : ACCESS_WRITE);
    if (!instr_is_call(instr))
        return instr_may_read(instr) || instr_may_write(instr) ? MEMORY_ANY : MEMORY_NONE;
    uint32_t effects = call_memory_effects(instr) & ~MEMORY_AT(LOCATION_ARGUMENT, ACCESS_ANY);
    // The callee's other memory may be this function's argument.
    effects |= MEMORY_AT(LOCATION_ARGUMENT, memory_access(effects, LOCATION_OTHER));
    for (uint32_t i = 0; i < instr->call->argument_count; i++)
        if (type_is_ptr(type_scalar(call_argument(instr, i)->type)))
            effects |= effects_through(call_argument(instr, i), access_through_argument(instr, i));
    return effects;
}

// ---- Functions

static bool keeps(const Instr *instr, const Attr *attr) {
    bool is_call = instr_is_call(instr);
    switch (attr->kind) {
    case ATTR_NOUNWIND:
        return !instr_may_unwind(instr);
    case ATTR_NOFREE:
        return !is_call || call_function_attr(instr, ATTR_NOFREE) || !instr_may_write(instr);
    case ATTR_NOSYNC:
        return !is_ordered(instr) && (!is_call || call_function_attr(instr, ATTR_NOSYNC) ||
                                      (instr_intrinsic(instr) >= INTRINSIC_MEMCPY &&
                                       instr_intrinsic(instr) <= INTRINSIC_MEMSET_INLINE));
    case ATTR_NORECURSE:
        return !is_call || call_function_attr(instr, ATTR_NOCALLBACK);
    case ATTR_WILLRETURN:
    case ATTR_MUSTPROGRESS:
        return !is_ordered(instr) && (!is_call || call_function_attr(instr, ATTR_WILLRETURN));
    case ATTR_NORETURN:
        return instr->opcode != OP_RET;
    case ATTR_MEMORY:
        return !(effects_of(instr) & ~attr->number);
    default:
        return false;
    }
}

static bool has_cycle(Arena *arena, const Function *function) {
    const Cfg *cfg = cfg_build(arena, function);
    for (uint32_t i = 0; i < cfg->order.count; i++) {
        BlockSpan successors = cfg_successors(cfg, cfg->order.items[i]);
        for (uint32_t k = 0; k < successors.count; k++)
            if (cfg_is_retreating(cfg, cfg->order.items[i], successors.items[k]))
                return true;
    }
    return false;
}

bool evident_of_function(Arena *arena, const Function *function, const Attr *attr) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INSTR (instr, block)
            if (!keeps(instr, attr))
                return false;
    return (attr->kind != ATTR_WILLRETURN && attr->kind != ATTR_MUSTPROGRESS) ||
           !has_cycle(arena, function);
}

// ---- Parameters and results

typedef struct {
    uint32_t access;
    uint32_t captures; // as in captures(...)
} PointerUses;

static void add_use(PointerUses *uses, const Use *use) {
    const Instr *user = use->user;
    uint32_t index = use_index(use);
    if (user->opcode == OP_RET) {
        uses->captures |= (CAPTURE_ADDRESS | CAPTURE_PROVENANCE) << CAPTURE_RESULT_SHIFT;
    } else if (user->opcode == OP_ICMP) {
        uses->captures |= CAPTURE_ADDRESS | CAPTURE_ADDRESS << CAPTURE_RESULT_SHIFT;
    } else if ((user->opcode == OP_LOAD || (user->opcode == OP_STORE && index)) &&
               !is_ordered(user)) {
        uses->access |= user->opcode == OP_LOAD ? ACCESS_READ : ACCESS_WRITE;
    } else if (instr_is_call(user) && index && index <= user->call->argument_count &&
               !is_ordered(user) && call_argument_captures(user, index - 1) == CAPTURE_NONE) {
        uses->access |= access_through_argument(user, index - 1);
    } else {
        *uses = (PointerUses){ACCESS_ANY, CAPTURE_ALL};
    }
}

static PointerUses uses_of(Arena *arena, const Value *pointer) {
    PointerUses uses = {0};
    VEC(const Value *) work = {0};
    Map seen = {0};
    VEC_PUSH(arena, &work, pointer);
    while (work.count) {
        for (const Use *use = VEC_POP(&work)->uses; use; use = use->next) {
            Instr *user = use->user;
            if (!alias_passes_pointer_on(user)) {
                add_use(&uses, use);
            } else if (!map_get(&seen, user->value.id)) {
                map_put(arena, &seen, user->value.id, user);
                VEC_PUSH(arena, &work, &user->value);
            }
        }
    }
    return uses;
}

bool evident_hides_address(Arena *arena, const Use *use) {
    PointerUses uses = {0};
    if (alias_passes_pointer_on(use->user))
        uses = uses_of(arena, &use->user->value);
    else
        add_use(&uses, use);
    return !uses.captures;
}

static bool always_returns(const Function *function, const Value *value) {
    FOR_EACH_BLOCK (block, function)
        if (block->last->opcode == OP_RET &&
            (!block->last->operand_count || instr_operand(block->last, 0) != value))
            return false;
    return true;
}

bool evident_of_parameter(Arena *arena, const Function *function, uint32_t index,
                          const Attr *attr) {
    const Value *argument = function->arguments[index];
    if (attr->kind == ATTR_RETURNED || !type_is_ptr(argument->type))
        return attr->kind == ATTR_RETURNED && always_returns(function, argument);
    PointerUses uses = uses_of(arena, argument);
    switch (attr->kind) {
    case ATTR_CAPTURES:
        return !(uses.captures & ~attr->number);
    case ATTR_READNONE:
        return !uses.access;
    case ATTR_READONLY:
        return !(uses.access & ACCESS_WRITE);
    case ATTR_WRITEONLY:
        return !(uses.access & ACCESS_READ);
    default:
        return false;
    }
}

// Each result is null, or derived from an allocation that leaves the function in no other way.
static bool returns_only_allocations(Arena *arena, const Function *function) {
    VEC(const Value *) work = {0};
    Map seen = {0};
    FOR_EACH_BLOCK (block, function)
        if (block->last->opcode == OP_RET)
            VEC_PUSH(arena, &work, instr_operand(block->last, 0));
    while (work.count) {
        const Value *value = VEC_POP(&work);
        Instr *instr = value_as_instr(value);
        if (!instr && !const_is(value, CONST_UNDEF) && !const_is(value, CONST_POISON) &&
            (!const_is(value, CONST_ZERO) || value->type->address_space ||
             function_has_attr(function, ATTR_NULL_POINTER_IS_VALID)))
            return false;
        if (!instr || map_get(&seen, value->id))
            continue;
        map_put(arena, &seen, value->id, instr);
        if (!alias_passes_pointer_on(instr) &&
            (!instr_is_call(instr) || !call_result_attr(instr, ATTR_NOALIAS) ||
             (uses_of(arena, value).captures & CAPTURE_PROVENANCE)))
            return false;
        for (uint32_t i = 0; alias_passes_pointer_on(instr) && i < instr->operand_count; i++)
            if (type_is_ptr(instr_operand(instr, i)->type))
                VEC_PUSH(arena, &work, instr_operand(instr, i));
    }
    return true;
}

bool evident_of_result(Arena *arena, const Function *function, const Attr *attr) {
    if (attr->kind == ATTR_NOALIAS)
        return returns_only_allocations(arena, function);
    // Any other promise about the result could make it poison.
    const AttrSet *set = function->global.attrs.result;
    for (uint32_t i = 0; i < set->count; i++)
        if (set->items[i].kind != ATTR_NOUNDEF &&
            (set->items[i].kind == ATTR_STRING || attr_table[set->items[i].kind].role != ROLE_ABI))
            return false;
    FOR_EACH_BLOCK (block, function)
        if (block->last->opcode == OP_RET &&
            !value_is_never_undef_or_poison(instr_operand(block->last, 0)))
            return false;
    return attr->kind == ATTR_NOUNDEF;
}

// ---- Promises at risk

bool evident_within_memory(const Instr *instr) {
    const Attr *promise = attr_find(instr->block->function->global.attrs.function, ATTR_MEMORY);
    return !promise || keeps(instr, promise);
}

// "Pointer Capture": provenance is captured by an access after the return, which no caller makes
// through what the source leaves undef. An address is captured as soon as it shows.
bool evident_risks_address(Arena *arena, const Function *function, uint32_t index) {
    const Attr *promise =
        attr_find(attr_list_parameter(&function->global.attrs, index), ATTR_CAPTURES);
    return promise && (promise->number & CAPTURE_ADDRESS) != CAPTURE_ADDRESS &&
           !evident_of_parameter(arena, function, index, promise);
}

bool evident_risks_noalias(Arena *arena, const Function *function) {
    return attr_has(function->global.attrs.result, ATTR_NOALIAS) &&
           !returns_only_allocations(arena, function);
}

bool evident_risks_returned(const Function *function) {
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (attr_has(attr_list_parameter(&function->global.attrs, i), ATTR_RETURNED))
            return !always_returns(function, function->arguments[i]);
    return false;
}
