// A block that comes again within the last, unrepeated stretch splits it and starts a repetition.
#include "verify/interp/trace.h"

enum { HISTORY_LIMIT = 1 << 20, STRETCH_LIMIT = 24, PATH_LIMIT = 160 };

Trace *trace_new(Arena *arena, const Function *function, bool detailed) {
    Trace *trace = ARENA_NEW(arena, Trace);
    trace->arena = arena;
    trace->detailed = detailed;
    trace->visits = ARENA_ARRAY(arena, uint64_t, function->block_count);
    if (detailed) {
        trace->positions = ARENA_ARRAY(arena, uint32_t, function->block_count);
        trace->latest = ARENA_ARRAY(arena, Cell, function->value_count);
        trace->times = ARENA_ARRAY(arena, uint64_t, function->value_count);
    }
    return trace;
}

static void append(Trace *trace, const Block *block) {
    if (trace->stretches.count == 0 || VEC_LAST(&trace->stretches).repeats > 1)
        VEC_PUSH(trace->arena, &trace->stretches, (Stretch){trace->blocks.count, 0, 1});
    VEC_PUSH(trace->arena, &trace->blocks, block);
    trace->positions[block->value.id] = trace->blocks.count;
    VEC_LAST(&trace->stretches).count++;
}

void trace_finish(Trace *trace) {
    uint32_t matched = trace->matched;
    uint32_t first = matched ? VEC_LAST(&trace->stretches).first : 0;
    trace->matched = 0;
    for (uint32_t i = 0; i < matched; i++)
        append(trace, trace->blocks.items[first + i]);
}

static void extend_path(Trace *trace, const Block *block) {
    Stretch *last = trace->stretches.count ? &VEC_LAST(&trace->stretches) : NULL;
    bool repeating = last && (trace->matched || last->repeats > 1);
    if (repeating && trace->blocks.items[last->first + trace->matched] != block) {
        trace_finish(trace);
        last = &VEC_LAST(&trace->stretches);
        repeating = false;
    }
    uint32_t seen = trace->positions[block->value.id];
    if (!repeating && last && last->repeats == 1 && seen > last->first) {
        uint32_t before = seen - 1 - last->first;
        Stretch cycle = {seen - 1, last->count - before, 1};
        last->count = before;
        trace->stretches.count -= before == 0;
        VEC_PUSH(trace->arena, &trace->stretches, cycle);
        last = &VEC_LAST(&trace->stretches);
        repeating = true;
    }
    if (!repeating) {
        append(trace, block);
        trace->cut = trace->stretches.count > STRETCH_LIMIT || trace->blocks.count > PATH_LIMIT;
    } else if (++trace->matched == last->count) {
        trace->matched = 0;
        last->repeats++;
    }
}

void trace_block(Trace *trace, const Block *block) {
    trace->visits[block->value.id]++;
    if (!trace->detailed)
        return;
    if (trace->length) {
        uint64_t key = trace_edge_key(trace->tail[(trace->length - 1) % TRACE_TAIL], block);
        uint64_t *count = map_get(&trace->edges, key);
        if (!count)
            map_put(trace->arena, &trace->edges, key, count = ARENA_NEW(trace->arena, uint64_t));
        ++*count;
    }
    trace->tail[trace->length++ % TRACE_TAIL] = block;
    if (!trace->cut)
        extend_path(trace, block);
    if (trace->history.count < HISTORY_LIMIT)
        VEC_PUSH(trace->arena, &trace->history, (Moment){.value = &block->value});
}

void trace_value(Trace *trace, const Instr *instr, const Cell *cell) {
    if (!trace->detailed)
        return;
    trace->latest[instr->value.id] = *cell;
    trace->times[instr->value.id] = ++trace->time;
    if (trace->history.count < HISTORY_LIMIT)
        VEC_PUSH(trace->arena, &trace->history, (Moment){&instr->value, *cell});
}
