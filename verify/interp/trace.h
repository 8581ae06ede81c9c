// What one side of a traced comparison did: its path, with loops folded as it goes, and its values.
#pragma once

#include "verify/interp/machine.h"

// blocks[first, first + count) of the trace, `repeats` times over.
typedef struct {
    uint32_t first;
    uint32_t count;
    uint64_t repeats;
} Stretch;

// The entry to a block, or the value of an instruction.
typedef struct {
    const Value *value;
    Cell cell;
} Moment;

enum { TRACE_TAIL = 6 };

struct Trace {
    Arena *arena;
    uint64_t *visits; // by block id
    bool detailed;    // the rest is kept
    uint64_t time;

    VEC(const Block *) blocks;
    VEC(Stretch) stretches;
    uint32_t *positions; // by block id: 1 + its latest index in `blocks`
    uint32_t matched;    // how far the path has followed the last stretch once more
    bool cut;            // the path has too many stretches to keep
    const Block *tail[TRACE_TAIL];
    uint64_t length;
    Map edges; // from trace_edge_key to how often the edge was taken

    Cell *latest;            // by value id
    uint64_t *times;         // by value id; 0 for one that was never computed
    VEC(Moment) history;     // of the beginning of the run
    VEC(const char *) calls; // the source's: what each observable call did
};

Trace *trace_new(Arena *arena, const Function *function, bool detailed);
void trace_block(Trace *trace, const Block *block);
void trace_value(Trace *trace, const Instr *instr, const Cell *cell);
// Closes the last stretch.
void trace_finish(Trace *trace);

static inline uint64_t trace_edge_key(const Block *from, const Block *to) {
    return (uint64_t)from->value.id << 32 | to->value.id;
}
