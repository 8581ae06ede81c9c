// What the statepoint rewrite takes for granted about its input. Each test may say yes too often.
#include "core/analysis/cfg.h"
#include "core/support/bitset.h"
#include "verify/gc/collector.h"

typedef struct {
    Arena *arena;
    const Function *function;
    const Cfg *cfg;
    uint32_t *safepoints_before; // by value id: those earlier in its block
    uint32_t *safepoints_in;     // by block id
    uint32_t *visited;           // by block id: the value whose liveness has reached its end
} Survey;

// Marks all values that are computed from the marked ones, where `passes` lets the mark through.
static void spread(Survey *survey, uint64_t *marked, InstrList *work,
                   bool (*passes)(const Use *use)) {
    while (work->count) {
        const Instr *instr = VEC_POP(work);
        FOR_EACH_USE (use, &instr->value)
            if (passes(use) && bitset_add(marked, use->user->value.id))
                VEC_PUSH(survey->arena, work, use->user);
    }
}

static bool carries_pointer(const Use *use) {
    return gc_passes_pointer_on(use->user) && type_is_ptr(type_scalar(use->value->type));
}

static uint64_t *pointers_from(Survey *survey, Opcode opcode) {
    uint64_t *marked = bitset_new(survey->arena, survey->function->value_count);
    InstrList work = {0};
    FOR_EACH_BLOCK (block, survey->function) {
        FOR_EACH_INSTR (instr, block) {
            int64_t offset = 1;
            if (instr->opcode != opcode ||
                (opcode == OP_GEP && gep_constant_offset(instr, &offset) && offset == 0))
                continue;
            bitset_add(marked, instr->value.id);
            VEC_PUSH(survey->arena, &work, instr);
        }
    }
    spread(survey, marked, &work, carries_pointer);
    return marked;
}

static bool is_marked(const uint64_t *marked, const Value *value) {
    return value->kind == VALUE_INSTR && bitset_has(marked, value->id);
}

static bool has_derived_in_deopt(Survey *survey) {
    const uint64_t *derived = pointers_from(survey, OP_GEP);
    FOR_EACH_BLOCK (block, survey->function) {
        FOR_EACH_INSTR (instr, block) {
            const Bundle *deopt = instr_is_call(instr) ? call_bundle(instr, "deopt") : NULL;
            for (uint32_t i = 0; deopt && i < deopt->count; i++) {
                const Value *value = instr_operand(instr, deopt->first + i);
                if (gc_is_reference(value->type) && is_marked(derived, value))
                    return true;
            }
        }
    }
    return false;
}

// Whether a safepoint can follow a store of a reference into a stack slot.
static bool has_reference_in_slot(Survey *survey) {
    const uint64_t *slots = pointers_from(survey, OP_ALLOCA);
    uint64_t *reached = bitset_new(survey->arena, survey->function->block_count);
    BlockList work = {0};
    FOR_EACH_BLOCK (block, survey->function) {
        FOR_EACH_INSTR (instr, block) {
            bool holds = instr->opcode == OP_ALLOCA && gc_holds_reference(instr->source_type);
            if (!holds && (instr->opcode != OP_STORE || !is_marked(slots, instr_address(instr)) ||
                           !gc_holds_reference(instr_access_type(instr))))
                continue;
            if (survey->safepoints_in[block->value.id] > survey->safepoints_before[instr->value.id])
                return true;
            VEC_PUSH(survey->arena, &work, block);
        }
    }
    while (work.count) {
        BlockSpan next = cfg_successors(survey->cfg, VEC_POP(&work));
        for (uint32_t i = 0; i < next.count; i++) {
            if (survey->safepoints_in[next.items[i]->value.id])
                return true;
            if (bitset_add(reached, next.items[i]->value.id))
                VEC_PUSH(survey->arena, &work, next.items[i]);
        }
    }
    return false;
}

static bool is_safepoint(const Instr *instr) {
    return instr_is_call(instr) && gc_is_safepoint(instr);
}

// Walks back from each use to the definition.
static bool crosses_safepoint(Survey *survey, const Value *value) {
    const Instr *definition = value_as_instr(value);
    const Block *home = definition ? definition->block : survey->function->first;
    uint32_t before =
        definition ? survey->safepoints_before[value->id] + is_safepoint(definition) : 0;
    typedef struct {
        const Block *block;
        uint32_t safepoints; // up to the point where the value is needed
    } Need;
    VEC(Need) work = {0};
    FOR_EACH_USE (use, value) {
        const Block *block = use_block(use);
        VEC_PUSH(survey->arena, &work,
                 (Need){block, use->user->opcode == OP_PHI
                                   ? survey->safepoints_in[block->value.id]
                                   : survey->safepoints_before[use->user->value.id]});
    }
    while (work.count) {
        Need need = VEC_POP(&work);
        if (need.safepoints > (need.block == home ? before : 0))
            return true;
        BlockSpan from = cfg_predecessors(survey->cfg, need.block);
        for (uint32_t i = 0; need.block != home && i < from.count; i++) {
            uint32_t id = from.items[i]->value.id;
            if (survey->visited[id] != value->id + 1)
                VEC_PUSH(survey->arena, &work, (Need){from.items[i], survey->safepoints_in[id]});
            survey->visited[id] = value->id + 1;
        }
    }
    return false;
}

static bool is_live_aggregate(Survey *survey, const Value *value) {
    return type_is_aggregate(value->type) && gc_holds_reference(value->type) &&
           crosses_safepoint(survey, value);
}

static bool has_reference_in_aggregate(Survey *survey) {
    for (uint32_t i = 0; i < survey->function->argument_count; i++)
        if (is_live_aggregate(survey, survey->function->arguments[i]))
            return true;
    FOR_EACH_BLOCK (block, survey->function)
        FOR_EACH_INSTR (instr, block)
            if (is_live_aggregate(survey, &instr->value))
                return true;
    return false;
}

const char *gc_broken_precondition(Arena *arena, const Function *source) {
    Survey survey = {arena,
                     source,
                     cfg_build(arena, source),
                     ARENA_ARRAY(arena, uint32_t, source->value_count),
                     ARENA_ARRAY(arena, uint32_t, source->block_count),
                     ARENA_ARRAY(arena, uint32_t, source->block_count)};
    FOR_EACH_BLOCK (block, source) {
        FOR_EACH_INSTR (instr, block) {
            survey.safepoints_before[instr->value.id] = survey.safepoints_in[block->value.id];
            survey.safepoints_in[block->value.id] += is_safepoint(instr);
        }
    }
    return has_derived_in_deopt(&survey)         ? "derived-reference-in-deopt"
           : has_reference_in_slot(&survey)      ? "reference-in-stack-slot"
           : has_reference_in_aggregate(&survey) ? "reference-in-aggregate"
                                                 : NULL;
}
