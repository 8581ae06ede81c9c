// Within a block, a load takes the value of the store before it. The last store of each block is a
// definition for the SSA updater, which answers the loads that come before any store. Nothing is
// erased until the updater has answered, as a load may be what some store defines.
#include "core/rewrite/access_promoter.h"

#include <stdlib.h>

static int by_position(const void *left, const void *right) {
    const Instr *a = *(Instr *const *)left;
    const Instr *b = *(Instr *const *)right;
    if (a->block != b->block)
        return a->block->value.id < b->block->value.id ? -1 : 1;
    return a == b ? 0 : instr_comes_before(a, b) ? -1 : 1;
}

void access_sort(Instr **accesses, uint32_t count) {
    if (count)
        qsort(accesses, count, sizeof *accesses, by_position);
}

// The value that has taken the place of a load that is gone.
static Value *resolve(Arena *scratch, Map *replaced, Value *value) {
    Value *last = value;
    for (Value *next; last->kind == VALUE_INSTR && (next = map_get(replaced, last->id));)
        last = next;
    while (value != last) {
        Value *next = map_get(replaced, value->id);
        map_put(scratch, replaced, value->id, last);
        value = next;
    }
    return last;
}

void access_promote(Arena *scratch, SsaUpdater *ssa, Instr *const *accesses, uint32_t count,
                    const AccessHooks *hooks) {
    for (uint32_t i = 0; i < count; i++)
        if (accesses[i]->opcode == OP_STORE)
            ssa_define(ssa, accesses[i]->block, instr_operand(accesses[i], 0));

    Value **values = ARENA_ARRAY(scratch, Value *, count); // what the place holds after each access
    for (uint32_t i = 0; i < count; i++) {
        if (accesses[i]->opcode == OP_STORE)
            values[i] = instr_operand(accesses[i], 0);
        else if (i && accesses[i - 1]->block == accesses[i]->block)
            values[i] = values[i - 1];
        else
            values[i] = ssa_value_in_middle(ssa, accesses[i]->block);
    }
    if (hooks->before_rewriting)
        hooks->before_rewriting(hooks->data, ssa);

    Map replaced = {0};
    for (uint32_t i = 0; i < count; i++) {
        Instr *access = accesses[i];
        if (access->opcode == OP_LOAD) {
            Value *value = resolve(scratch, &replaced, values[i]);
            // Only unreachable code can feed a load its own result.
            value = value == &access->value ? const_poison(value->type) : value;
            if (hooks->replacing_load)
                hooks->replacing_load(hooks->data, access, value);
            value_replace_uses(&access->value, value);
            map_put(scratch, &replaced, access->value.id, value);
        }
        if (!hooks->should_erase || hooks->should_erase(hooks->data, access))
            instr_erase(access);
    }
}
