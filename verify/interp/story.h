// A difference in words, taken down while both machines still stand where they stopped.
#pragma once

#include "core/text/print.h"
#include "verify/interp/refine.h"

typedef struct {
    const char *name;
    const char *text;
} Fact;
typedef VEC(Fact) FactList;

typedef struct {
    const Function *function;
    const char *path;
    const char *outcome; // "returns 3"
    const Instr *last;   // where it stopped
    const char *last_text;
    const char *position; // in the source program, or NULL
    FactList values;      // an instruction and its latest value
    uint64_t *visits;     // by block id
    Map edges;            // as in a Trace
} Account;

struct Story {
    const char *summary;
    FactList arguments;
    bool *irrelevant; // by argument
    FactList memory;
    VEC(const char *) calls;
    Account sides[2];
    const char *parting; // the first point where the sides part, or NULL
};

// With no difference, it tells of two runs that a solver has told apart.
Story *story_tell(Arena *arena, World *world, const Difference *difference);
// Takes down the observable call that has just got its reply.
void story_note_call(World *world);
// Adds that the call at which the source stands never returns.
void story_note_halt(Arena *arena, World *world, Story *story);

// ---- Between story.c and story_values.c

typedef struct {
    Arena *arena;
    World *world;
    const Difference *difference;
    Story *story;
    Printer *printers[2];
    Buffer text;
} Teller;

// Moves the text so far into the arena.
const char *story_take(Teller *teller);
// The values that lead to the difference, and the first point where the sides part.
void story_find_values(Teller *teller);
