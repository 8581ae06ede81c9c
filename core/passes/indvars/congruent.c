// Merges the counters of a loop that have one closed form; a narrower one becomes a truncation.
// The counter that stays takes over the other's uses, so it must be poison no more often: its start
// and step must be defined where the other's are, and it keeps only the flags that both have.
#include "core/passes/indvars/indvars.h"

enum { WIDE_COUNTER_LIMIT = 16 };

// Its increment, if that is one instruction on the phi itself.
static Instr *simple_increment(const IndVars *pass, Instr *phi) {
    Instr *next = value_as_instr(scev_recurrence(pass->scev, &phi->value)->next);
    return next && next->opcode != OP_PHI && next->operand_count == 2 &&
                   instr_operand(next, 0) == &phi->value
               ? next
               : NULL;
}

static bool is_same_step(const Instr *a, const Instr *b) {
    return b && a->opcode == b->opcode && instr_operand(a, 1) == instr_operand(b, 1) &&
           a->value.type == b->value.type &&
           (a->opcode != OP_GEP || a->source_type == b->source_type);
}

static bool try_merge(IndVars *pass, Instr *kept, Instr *dropped) {
    Scev *scev = pass->scev;
    Instr *next = simple_increment(pass, kept), *other_next = simple_increment(pass, dropped);
    if (!next || scev_base(scev, &kept->value) != scev_base(scev, &dropped->value))
        return false;
    bool same_step = is_same_step(next, other_next);
    DefinedValues defined = {0};
    scev_add_defined(scev, &defined, &dropped->value);
    if (!scev_is_defined(&defined, scev_recurrence(scev, &kept->value)->start) ||
        !(same_step || scev_is_defined(&defined, instr_operand(next, 1))))
        return false;
    next->flags &= same_step ? other_next->flags : 0;
    if (next->opcode == OP_OR && !next->flags)
        next->opcode = OP_ADD;

    Value *value = &kept->value;
    if (kept->value.type != dropped->value.type) {
        Builder builder = indvars_after_phis(pass, loop_of(pass->forest, kept->block));
        value = build_cast(&builder, OP_TRUNC, value, dropped->value.type);
        value_name_after(value, &dropped->value, ".trunc");
    }
    indvars_replace(pass, dropped, value, "indvars.counters merged");
    if (same_step && other_next != next) {
        // Both dominate the latch, so one dominates the other.
        if (!dom_value_dominates(pass->forest->tree, &next->value, other_next))
            instr_insert(next, other_next->block, other_next);
        indvars_replace(pass, other_next, &next->value, NULL);
    }
    return true;
}

void indvars_merge_counters(IndVars *pass, const Loop *loop) {
    InstrList counters = {0};
    Map by_form = {0};
    FOR_EACH_PHI (phi, loop->header) {
        if (!scev_recurrence(pass->scev, &phi->value))
            continue;
        uint64_t key = (uintptr_t)scev_read(pass->scev, &phi->value, READ_BITS);
        Instr *twin = map_get(&by_form, key);
        if (twin && twin->value.type == phi->value.type && try_merge(pass, twin, phi))
            continue;
        map_put(pass->arena, &by_form, key, phi);
        VEC_PUSH(pass->arena, &counters, phi);
    }
    for (uint32_t i = 0; i < MIN(counters.count, WIDE_COUNTER_LIMIT); i++) {
        Instr *wide = counters.items[i];
        for (uint32_t k = 0; k < counters.count && !indvars_queued(pass, wide); k++) {
            Instr *narrow = counters.items[k];
            uint32_t width = narrow->value.type->bits;
            if (width && width < wide->value.type->bits && !indvars_queued(pass, narrow) &&
                poly_reduce(pass->algebra, scev_read(pass->scev, &wide->value, READ_BITS), width) ==
                    scev_read(pass->scev, &narrow->value, READ_BITS))
                try_merge(pass, wide, narrow);
        }
    }
}
